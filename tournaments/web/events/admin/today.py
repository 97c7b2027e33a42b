"""The admin's home page: today's events, each with what to do next."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Q
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone

from tournaments.models import Flight, Tournament
from tournaments.services.cash.winnings import all_winnings
from tournaments.services.core.roles import Duty, duties_of
from tournaments.services.entries.registration_window import close_registration_if_due
from tournaments.services.flights.bagging import is_time_to_bag
from tournaments.services.flights.next_day import draw_refusal
from tournaments.services.payouts.figures import Figures
from tournaments.services.series.making import make_due_nights

_MOST = 15
_DAY = timedelta(hours=24)


@dataclass(frozen=True)
class Today:
    figures: Figures
    step: str
    link: str


def todays_events(request: HttpRequest) -> list[Today]:
    """In play, due within a day or undated, or finished within a day with the books still open."""
    make_due_nights()
    now, status = timezone.now(), Tournament.Status
    soon = Q(starts_at__range=(now - _DAY, now + _DAY)) | Q(starts_at=None)
    soon |= Q(pk__in=Flight.objects.filter(starts_at__range=(now, now + _DAY)).values("tournament"))
    events = Tournament.objects.filter(
        Q(status=status.RUNNING)
        | Q(soon, status=status.OPEN)
        | Q(status=status.FINISHED, finished_at__gte=now - _DAY)
    )
    # A night that was called off before anyone entered leaves nothing to do.
    events = events.exclude(cancelled=True, purchases=None, payments=None)
    rows = []
    for event in events.order_by("-status", "starts_at", "-id")[:_MOST]:
        figures = Figures(close_registration_if_due(event))
        step, route, duty = _next_step(figures)
        route = route if duty in duties_of(request.user) else "run"
        rows.append(Today(figures, step, reverse(f"admin:{route}", args=[figures.flight.url_key])))
    return rows


def _next_step(figures: Figures) -> tuple[str, str, Duty]:
    event, flight = figures.tournament, figures.flight
    if event.is_over:
        if any(one.due or one.overpaid for one in all_winnings(figures)):
            return "Pay out", "tournaments_payment_desk", Duty.DESK
        return "Close the books", "run", Duty.VIEW
    if flight.awaits_draw and not draw_refusal(event):
        return f"Draw {flight}", "flights", Duty.VIEW
    name = f" {flight}" * event.has_flights
    if not flight.started_at:
        if figures.flight_field.left < 2 and flight.takes_entries:
            return "Register players", "register", Duty.DESK
        return f"Start{name or ' the event'}", "run", Duty.VIEW
    if event.has_flights and is_time_to_bag(figures, flight):
        return f"Bag{name}", "bags", Duty.FLOOR
    if flight.registration_open and figures.flight_field.left == 1:
        return "Close registration", "run", Duty.VIEW
    return "Record who goes out", "eliminate", Duty.FLOOR
