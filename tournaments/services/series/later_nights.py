"""Deciding whether a change to one night of a series is for that night, or for later ones too.

A night is changed like any event, from whichever page, file or program. What has changed since it
was made is worked out afterwards, so no way of changing an event needs to know about series.
"""

from dataclasses import dataclass

from tournaments.models import SeriesDate, Tournament
from tournaments.rules.errors import RuleError
from tournaments.rules.limits import MAX_NAME
from tournaments.rules.names import counted, next_name
from tournaments.services.core import conversation, history
from tournaments.services.core.actions import Action
from tournaments.services.core.roles import Actor, Duty
from tournaments.services.series.dates import changed_by_the_series, has_begun
from tournaments.services.series.making import changing_series, take_as_it_is, today
from tournaments.services.series.pattern import (
    Setup,
    apply_changes,
    changes_between,
    create_night,
    labels_of,
    setup_of,
    start_on,
)

DECIDE_CHANGE = Action("series_change_decided", Duty.DIRECT)


@dataclass(frozen=True)
class Undecided:
    row: SeriesDate
    changes: Setup

    @property
    def labels(self) -> list[str]:
        return labels_of(self.changes)


def undecided_changes(event: Tournament) -> Undecided | None:
    """What was changed on a night of a series, and has been neither kept to it nor passed on."""
    if not event.setup_revision:
        return None
    rows = SeriesDate.objects.filter(tournament=event).select_related("series")
    row = rows.exclude(decided_revision=event.setup_revision).first()
    if row is None or row.date == row.series.last_date:
        return None
    changes = changes_between(row.decided, setup_of(event))
    return Undecided(row, changes) if changes else None


def decide_change(actor: Actor, event: Tournament, *, later: bool, seen: int | None = None) -> None:
    """Keeps the night's changes to itself, or applies them to the `later` nights too.

    `seen` is the setup revision that the screen showed.
    """
    DECIDE_CHANGE.check(actor)
    if not (row := SeriesDate.objects.filter(tournament=event).first()):
        raise RuleError("not_in_series", f"{event} is not a night of a series.")
    series = row.series
    with changing_series(actor, series, DECIDE_CHANGE):
        event.refresh_from_db()
        if seen not in {None, event.setup_revision}:
            raise RuleError("stale", f"{event} has just changed again. Look at what has changed.")
        if not (undecided := undecided_changes(event)):
            raise RuleError("nothing_changed", f"{event} has no change to pass on to later nights.")
        row, labels = undecided.row, ", ".join(undecided.labels)
        row.series = series
        if later:
            _change_pattern(actor, row, undecided.changes)
            _change_later_nights(actor, row, undecided.changes)
            summary = f"Applied to the later nights of the series: {labels}"
        else:
            summary = f"Kept to this night: {labels}"
        take_as_it_is(row, event)
        history.record(actor, event, DECIDE_CHANGE, summary)


def _change_pattern(actor: Actor, row: SeriesDate, changes: Setup) -> None:
    series = row.series
    series.pattern |= changes
    if "name" in changes:
        series.named_on = row.date
    # A change that suits this night may not suit the pattern, such as a fee above its buy-in.
    with conversation.rehearsal():
        try:
            create_night(actor, series.pattern, start_on(row.date, series.pattern))
        except RuleError as error:
            raise RuleError(error.code, f"Later nights cannot take it. {error.detail}") from error


def _change_later_nights(actor: Actor, source: SeriesDate, changes: Setup) -> None:
    changed, left_alone, changes = 0, [], dict(changes)
    for row in source.series.dates.filter(date__gt=source.date).select_related("tournament"):
        if "name" in changes:
            changes["name"] = next_name(changes["name"])[:MAX_NAME]
        if row.open_night is None or row.date < today():
            continue
        if has_begun(row.open_night):
            left_alone += [] if row.is_skipped else [row.open_night]
            continue
        with changed_by_the_series(actor, row) as night, conversation.about(str(night)):
            try:
                apply_changes(actor, night, changes)
            except RuleError as error:
                raise RuleError(error.code, f"{night} cannot take it. {error.detail}") from error
        changed += 0 if row.is_skipped else 1
    conversation.tell(f"Changed {counted(changed, 'later night')}, and those still to be made.")
    for night in left_alone:
        conversation.warn(f"{night} has started or sold an entry, so it is as it was.")
