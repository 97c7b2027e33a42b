"""Skipping one date of a series, bringing it back and moving it."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime

from django.utils import timezone

from tournaments.models import Reservation, Series, SeriesDate, Tournament
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.names import counted
from tournaments.rules.recurrence import A_YEAR
from tournaments.services.core import conversation, history
from tournaments.services.core.actions import Action
from tournaments.services.core.roles import Actor, Duty
from tournaments.services.events import cancelling, event_setup
from tournaments.services.events.fixed_by_play import has_taken_money
from tournaments.services.series.making import (
    changing_series,
    day_in_words,
    days_between,
    make_night,
    name_on,
    today,
)
from tournaments.services.series.pattern import (
    changes_between,
    on_the_wall,
    reschedule,
    setup_of,
    start_on,
)
from tournaments.services.undo import undo

SKIP_DATE = Action("date_skipped", Duty.DIRECT)
RESTORE_DATE = Action("date_restored", Duty.DIRECT)
MOVE_DATE = Action("date_moved", Duty.DIRECT)
SKIPPED = "Skipped"


def has_begun(night: Tournament) -> bool:
    """A series never changes a night that has sold an entry, even one that was refunded."""
    return bool(night.started_at) or has_taken_money(night)


def day_played(row: SeriesDate) -> date:
    """The day that the night is on now, which is not the rule's if it was moved."""
    if row.tournament and row.tournament.starts_at:
        return on_the_wall(row.tournament.starts_at).date()
    return row.date


def skip_date(actor: Actor, series: Series, day: date, *, seen: int | None = None) -> None:
    """Skips a date, whether or not its night has been made yet."""
    with changing_series(actor, series, SKIP_DATE, seen):
        row = _row_for(series, day)
        if row.pk and row.is_skipped:
            raise RuleError("already_skipped", f"{day_in_words(day)} is already skipped.")
        if row.tournament:
            _refuse_if_begun(
                row.tournament, "skipped. Cancel it on its own page to refund everyone"
            )
            call_off(actor, row, SKIPPED, is_announced=bool(row.tournament.published_at))
        else:
            row.save()
        history.record(actor, None, SKIP_DATE, f"Skipped {day_in_words(day)} of “{series}”")


def call_off(actor: Actor, row: SeriesDate, reason: str, *, is_announced: bool) -> None:
    """Deletes a night that nobody expects and that could be made again. Cancels any other.

    A cancelled night keeps its answers and its own changes, and tells its players that it is off.
    """
    night = row.tournament
    assert night is not None
    ask_if_expected(night, "is called off")
    if not is_announced and _holds_nothing(row, night):
        event_setup.delete_event(actor, night)
        row.tournament, row.decided, row.decided_revision = None, {}, 0
        row.save()
    else:
        cancelling.cancel_event(actor, night, reason)


def _holds_nothing(row: SeriesDate, night: Tournament) -> bool:
    pattern = row.series.pattern
    is_published_alone = night.published_at and not row.series.publish
    own = (night.points_multiplier != 1, night.points_formula, night.from_fund, is_published_alone)
    others = (night.reservations, night.place_requests, night.satellites, night.tickets)
    return not (
        night.starts_at != start_on(row.date, pattern)
        or any(own)
        or changes_between(pattern | {"name": name_on(row)}, setup_of(night))
        or any(rows.exists() for rows in others)
    )


def ask_if_expected(night: Tournament, what_happens: str) -> None:
    if expected := Reservation.objects.filter(tournament=night).expected().count():
        conversation.ask(
            f"{night} {what_happens}, with {counted(expected, 'player')} on its list. "
            "They are sent no message, so tell them."
        )


def restore_date(actor: Actor, series: Series, day: date, *, seen: int | None = None) -> Tournament:
    """Undoes a skip. A night that was cancelled comes back with its list of players."""
    with changing_series(actor, series, RESTORE_DATE, seen):
        row = _row_for(series, day)
        if not (row.pk and row.is_skipped):
            raise RuleError("not_skipped", f"{day_in_words(day)} is not skipped.")
        if day_played(row) < today():
            raise invalid("date", f"{day_in_words(day)} has passed.")
        if night := row.tournament:
            _refuse_if_begun(night, "brought back here. Undo its cancelling in its history")
            _undo_cancelling(actor, night)
        else:
            night = make_night(actor, row)
        history.record(actor, night, RESTORE_DATE, "Brought the night back into its series")
    return night


def _undo_cancelling(actor: Actor, night: Tournament) -> str:
    """Returns the reason for which it was cancelled."""
    line = night.history.filter(kind=cancelling.CANCEL_EVENT.kind, undone_at=None).latest("pk")
    undo(actor, line)
    night.refresh_from_db()
    return line.reason or SKIPPED


def move_date(
    actor: Actor, series: Series, day: date, starts_at: datetime, *, seen: int | None = None
) -> Tournament:
    """Moves one night to another day or time. The other nights stay where they are."""
    with changing_series(actor, series, MOVE_DATE, seen):
        row = _row_for(series, day)
        if row.pk and row.is_skipped:
            raise RuleError("already_skipped", f"{day_in_words(day)} is skipped. Bring it back.")
        if starts_at < timezone.now():
            raise invalid("starts_at", "That time has passed. Choose one that is still to come.")
        night = row.tournament or make_night(actor, row)
        _refuse_if_begun(night, "moved with the series. Change its start in its own settings")
        _refuse_if_taken(row, starts_at)
        move_night(actor, row, starts_at)
        history.record(actor, night, MOVE_DATE, f"Moved the night from {day_in_words(day)}")
    return night


def _refuse_if_taken(row: SeriesDate, starts_at: datetime) -> None:
    series, day = row.series, on_the_wall(starts_at).date()
    others = series.dates.exclude(pk=row.pk)
    is_made = others.filter(tournament__starts_at=starts_at, tournament__cancelled=False).exists()
    is_to_be_made = (
        starts_at == start_on(day, series.pattern)
        and any(days_between(series, day, day))
        and not series.dates.filter(date=day).exists()
    )
    if is_made or is_to_be_made:
        raise invalid("starts_at", "The series already has a night at that time.")


def move_night(actor: Actor, row: SeriesDate, starts_at: datetime) -> None:
    if row.tournament and not row.is_skipped:
        ask_if_expected(row.tournament, f"moves to {day_in_words(on_the_wall(starts_at).date())}")
    with changed_by_the_series(actor, row) as night:
        reschedule(actor, night, starts_at)


@contextmanager
def changed_by_the_series(actor: Actor, row: SeriesDate) -> Iterator[Tournament]:
    """What changes inside this block is not offered to the later nights. Earlier changes are.

    A skipped night keeps up with its series, since it may be brought back. A cancelled event takes
    no change, so it is on again for the length of the block.
    """
    night = row.tournament
    assert night is not None
    why_cancelled = _undo_cancelling(actor, night) if night.cancelled else ""
    before, was_decided = setup_of(night), row.decided_revision == night.setup_revision
    yield night
    row.decided |= changes_between(before, setup_of(night))
    if was_decided:
        row.decided_revision = night.setup_revision
    row.save()
    if why_cancelled:
        cancelling.cancel_event(actor, night, why_cancelled)


def _refuse_if_begun(night: Tournament, cannot_be: str) -> None:
    if has_begun(night):
        raise RuleError(
            "has_sales", f"{night} has started or sold an entry, so it cannot be {cannot_be}."
        )


def _row_for(series: Series, day: date) -> SeriesDate:
    """The date's row, unsaved if its night is still to be made.

    A moved night is found by the date that the rule gave it, and also by the day that it is on.
    """
    rows = list(series.dates.select_related("tournament"))
    by_rule = [row for row in rows if row.date == day]
    if found := by_rule or [row for row in rows if day_played(row) == day]:
        return found[0]
    if day < today():
        raise invalid("date", f"{day_in_words(day)} has passed.")
    if day > max(today(), series.counted_from) + A_YEAR:
        raise invalid("date", f"{day_in_words(day)} is more than a year ahead.")
    if not any(days_between(series, day, day)):
        raise invalid("date", f"The series has no night on {day_in_words(day)}.")
    return SeriesDate(series=series, date=day)
