"""What is being played now, and what is coming."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from tournaments.models import Flight, SeriesDate, Tournament
from tournaments.models.prices import with_prices
from tournaments.services.entries.registration_window import close_registration_if_due
from tournaments.services.series.making import make_due_nights
from tournaments.services.series.pattern import on_the_wall

MOST_RUNNING = 12


@dataclass(frozen=True)
class Coming:
    event: Tournament
    title: str
    start: datetime | None
    flight: Flight | None  # if the event has several

    @property
    def buy_in(self) -> int | None:
        """The price of an entry, or None for a later day, which nobody can buy into."""
        return self.event.buy_in if (self.flight or self.event).registration_open else None


def running(events: QuerySet[Tournament]) -> list[Flight]:
    """The flights of these events that are in play, latest first."""
    flights = Flight.objects.filter(
        tournament__in=events.filter(status=Tournament.Status.RUNNING), ended_at=None
    ).prefetch_related(with_prices("tournament__prices"))
    found = []
    for flight in flights.exclude(started_at=None).order_by("-started_at", "-id")[:MOST_RUNNING]:
        event = close_registration_if_due(flight.tournament)
        found += [] if event.is_over else [event.flight_by(flight.pk)]
    return found


def coming(events: QuerySet[Tournament], most: int) -> list[Coming]:
    """Events and flights still to start, soonest first, unless they are over a day late."""
    make_due_nights()
    overdue = timezone.now() - timedelta(days=1)
    not_over = events.filter(status__in=[Tournament.Status.OPEN, Tournament.Status.RUNNING])
    played_later = Flight.objects.filter(starts_at__gte=overdue).values("tournament")
    stale = Q(status=Tournament.Status.OPEN, starts_at__lt=overdue) & ~Q(pk__in=played_later)
    soonest = not_over.exclude(stale).order_by(F("starts_at").asc(nulls_last=True), "-id")
    found = [
        Coming(event, flight.title, flight.start, flight if event.has_flights else None)
        for event in soonest.prefetch_related("flights")[: most + MOST_RUNNING]
        for flight in event.flight_list
        if not flight.started_at and (flight.start or overdue) >= overdue
    ]
    found.sort(key=lambda one: one.start.timestamp() if one.start else float("inf"))
    return found[:most]


@dataclass
class NextOfSeries:
    row: SeriesDate
    later: list[int]  # the ids of the events that follow it


def next_of_each_series() -> dict[int, NextOfSeries]:
    """By the event's id. A list shows that night, and leaves the later ones to the series' page."""
    make_due_nights()
    rows = SeriesDate.objects.filter(
        tournament__status=Tournament.Status.OPEN,
        tournament__starts_at__gte=on_the_wall(timezone.now()).replace(hour=0, minute=0, second=0),
    )
    rows = rows.select_related("series").defer("decided", "series__pattern")
    found: dict[int, NextOfSeries] = {}
    for row in rows.order_by("tournament__starts_at"):
        if row.series_id in found:
            found[row.series_id].later.append(row.tournament_id or 0)
        else:
            found[row.series_id] = NextOfSeries(row, [])
    return {one.row.tournament_id or 0: one for one in found.values()}
