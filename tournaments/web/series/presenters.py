"""A series' dates, as its page lists them."""

from dataclasses import dataclass
from datetime import date, datetime
from itertools import islice

from tournaments.models import Series, SeriesDate, Tournament
from tournaments.rules.recurrence import A_YEAR
from tournaments.services.series.dates import day_played
from tournaments.services.series.making import days_between, today
from tournaments.services.series.pattern import start_on

MOST_FURTHER = 26
MOST_PAST = 26


@dataclass(frozen=True)
class ListedDate:
    date: date
    start: datetime
    night: Tournament | None = None
    is_skipped: bool = False
    is_moved: bool = False
    is_fixed: bool = False  # it has passed, started or sold an entry


@dataclass(frozen=True)
class Dates:
    coming: list[ListedDate]
    further: list[ListedDate]  # whose nights are still to be made
    past: list[ListedDate]  # latest first


def dates_of(series: Series) -> Dates:
    now, rows = today(), list(series.dates.select_related("tournament"))
    with_sales = series.dates.filter(tournament__purchases__isnull=False)
    sold = set(with_sales.values_list("date", flat=True).distinct())

    def listed(row: SeriesDate) -> ListedDate:
        night, usual_start = row.tournament, start_on(row.date, series.pattern)
        return ListedDate(
            row.date,
            (night and night.starts_at) or usual_start,
            night,
            row.is_skipped,
            is_moved=day_played(row) != row.date,
            is_fixed=day_played(row) < now or row.date in sold or bool(night and night.started_at),
        )

    coming = sorted((listed(row) for row in rows if day_played(row) >= now), key=_by_start)
    past = [listed(row) for row in reversed(rows) if day_played(row) < now]
    made = {row.date for row in rows}
    days = (day for day in days_between(series, now, now + A_YEAR) if day not in made)
    further = [ListedDate(day, start_on(day, series.pattern)) for day in islice(days, MOST_FURTHER)]
    return Dates(coming, further, past[:MOST_PAST])


def _by_start(one: ListedDate) -> datetime:
    return one.start
