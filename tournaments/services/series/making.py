"""Keeping each series' next nights made.

Nothing runs on a timer, since the computer is often off. Whatever lists the events that are coming
calls `make_due_nights` first. A date's row is unique, so two servers cannot both make its night.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date, datetime, timedelta
from itertools import islice

from django.db import OperationalError
from django.utils import timezone

from tournaments.models import Series, SeriesDate, Tournament
from tournaments.rules.errors import RuleError
from tournaments.rules.limits import MAX_NAME
from tournaments.rules.names import next_name
from tournaments.rules.recurrence import A_YEAR, days_of
from tournaments.services.core import conversation
from tournaments.services.core.actions import Action
from tournaments.services.core.roles import Actor
from tournaments.services.core.row_locks import (
    lock_rows,
    lock_seasons,
    only_reading,
    without_waiting,
)
from tournaments.services.events import lifecycle
from tournaments.services.series.pattern import (
    create_night,
    on_the_wall,
    setup_of,
    start_on,
)

A_DAY = timedelta(days=1)


def today() -> date:
    return on_the_wall(timezone.now()).date()


def day_in_words(day: date) -> str:
    return f"{day:%a} {day.day} {day:%b %Y}"


def days_between(series: Series, first: date, last: date) -> Iterator[date]:
    return days_of(series.rule, series.counted_from, first, min(last, series.last_date or last))


def days_ahead(series: Series) -> list[date]:
    """The days that should have their nights by now. The next one is always among them."""
    now, ahead = today(), timedelta(weeks=series.weeks_ahead)
    # A series that has not begun counts its weeks from its first night.
    horizon = max(now + ahead, series.counted_from + ahead - A_DAY)
    days = list(days_between(series, now, horizon))
    if days or series.dates.filter(date__gte=now, tournament__cancelled=False).exists():
        return days
    return list(islice(days_between(series, now, now + A_YEAR), 1))


def make_due_nights() -> None:
    """Takes one query unless a series has not yet been looked at today."""
    for series in Series.objects.filter(due_on__lte=today()):
        # A page that only reads does not wait for a desk. The next one tries again.
        passing = [OperationalError] if only_reading.get() else []
        with (
            suppress(*passing),
            without_waiting(),
            conversation.listening(),  # Advice about a new night is not for whoever is looking.
            conversation.confirmed(),
            conversation.one_step(),
        ):
            _lock(series)
            make_nights(None, series)


def _lock(series: Series) -> None:
    lock_seasons()
    lock_rows(Series.objects.filter(pk=series.pk))
    series.refresh_from_db()


@contextmanager
def changing_series(
    actor: Actor, series: Series, action: Action, seen: int | None = None
) -> Iterator[None]:
    """Reloads the series under its lock, and makes any night that is missing afterwards."""
    action.check(actor)
    try:
        with conversation.one_step():
            lock_rows(Tournament.objects.filter(pk__in=series.dates.values("tournament")))
            _lock(series)
            if seen not in {None, series.revision}:
                raise RuleError(
                    "stale", "The series has just changed, so nothing was done. Look at it again."
                )
            yield
            series.revision += 1
            make_nights(actor, series)
            conversation.warn(series.fault)
    except RuleError:
        series.refresh_from_db()
        raise


def make_nights(actor: Actor, series: Series) -> None:
    """Makes the missing nights of a locked series, and saves it.

    A night that cannot be made must not break the page that asked, so the reason is kept to show.
    """
    made = set(series.dates.filter(date__gte=today()).values_list("date", flat=True))
    series.fault = ""
    for day in (one for one in days_ahead(series) if one not in made):
        try:
            with conversation.one_step():
                make_night(actor, SeriesDate(series=series, date=day))
        except RuleError as error:
            series.fault = f"The night of {day_in_words(day)} was not made. {error.detail}"
            break
    is_over = series.last_date is not None and series.last_date <= today()
    series.due_on = None if is_over else today() + A_DAY
    series.save()


def make_night(actor: Actor, row: SeriesDate) -> Tournament:
    series = row.series
    starts_at = start_on(row.date, series.pattern)
    night = _made_by_hand(series, starts_at)
    if night is None:
        _refuse_after_final(series, starts_at)
        night = create_night(actor, series.pattern | {"name": name_on(row)}, starts_at)
        if series.publish:
            lifecycle.publish(actor, night)
    take_as_it_is(row, night)
    return night


def take_as_it_is(row: SeriesDate, night: Tournament) -> None:
    """Gives a date its night, with no change left to decide on."""
    row.tournament, row.decided, row.decided_revision = night, setup_of(night), night.setup_revision
    row.save()


def name_on(row: SeriesDate) -> str:
    """The pattern's name, with its week number raised once for each date since it was given."""
    series = row.series
    name = series.pattern["name"]
    if row.date > series.named_on:
        between = series.dates.filter(date__gt=series.named_on, date__lt=row.date)
        for _ in range(between.count() + 1):
            name = next_name(name)
    return name[:MAX_NAME]


def _made_by_hand(series: Series, starts_at: datetime) -> Tournament | None:
    """A night that the season already has at this very time joins the series, as it is."""
    if not series.pattern["season"]:
        return None
    return Tournament.objects.filter(
        season=series.pattern["season"],
        starts_at=starts_at,
        series_date=None,
        cancelled=False,
        is_season_final=False,
    ).last()


def _refuse_after_final(series: Series, starts_at: datetime) -> None:
    if not series.pattern["season"]:
        return
    finals = Tournament.objects.filter(is_season_final=True, cancelled=False)
    final = finals.filter(season=series.pattern["season"]).first()
    if final and (final.is_over or (final.starts_at and final.starts_at <= starts_at)):
        raise RuleError(
            "after_final",
            f"It would come after the final of {final.season}. End this series, or give its next "
            "night another season and apply that to the later nights.",
        )
