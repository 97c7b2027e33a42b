"""An event's flights: the list, one flight's settings, its tables, and the next day's draw."""

from string import ascii_uppercase
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from tournaments.models import Flight, Tournament
from tournaments.rules.errors import RuleError
from tournaments.rules.names import counted
from tournaments.rules.table_lists import write_tables
from tournaments.services.core.roles import Duty
from tournaments.services.entries.who_may_play import barred_players
from tournaments.services.flights import flight_setup, next_day
from tournaments.services.flights.flight_setup import ADD_FLIGHT, CHANGE_FLIGHT, REMOVE_FLIGHT
from tournaments.services.flights.next_day import NEXT_DAY
from tournaments.services.floor import venue_tables
from tournaments.services.floor.venue_tables import GIVE_TABLES
from tournaments.services.payouts.figures import Figures
from tournaments.web.core.access import needs
from tournaments.web.core.actions import event_action, event_page, flight_action, flight_page
from tournaments.web.core.forms.fields import show_refusal
from tournaments.web.core.frame import framed, link
from tournaments.web.flights.forms.flights import FlightForm, NextDayForm, TablesForm
from tournaments.web.flights.presenters import flight_row


@event_page(Duty.VIEW)
def flights(request: HttpRequest, event: Tournament) -> HttpResponse:
    return _list(request, event, FlightForm(None, **_suggestion(event)))


@event_page(ADD_FLIGHT)
def add(request: HttpRequest, event: Tournament) -> HttpResponse:
    form = FlightForm(request.POST or None, **_suggestion(event))
    if form.is_valid():
        try:
            flight = flight_setup.add_flight(request.user, event, **form.settings())
        except RuleError as error:
            show_refusal(form, error)
        else:
            messages.success(request, f"Added {flight}.")
            return redirect(link(request, "flights", event.pk))
    return _list(request, event, form)


def _suggestion(event: Tournament) -> dict[str, Any]:
    """The next letter, ending as the flight before it does."""
    planned = [flight for flight in event.flight_list if flight.qualifies]
    name = f"Day 1{ascii_uppercase[len(planned) % 26]}"
    if not planned:
        return {"name": name, "starts_at": event.starts_at}
    return {"name": name} | {n: getattr(planned[-1], n) for n in ("advance_percent", "last_level")}


def _list(request: HttpRequest, event: Tournament, form: FlightForm) -> HttpResponse:
    figures = Figures(event)
    return framed(
        request,
        "flights/flights.html",
        "Flights",
        400 if form.errors else 200,
        event=event,
        figures=figures,
        form=form,
        rows=[flight_row(figures, flight) for flight in event.flight_list if event.has_flights],
        to_draw=None if event.is_over else next_day.day_to_draw(event),
        refusal=next_day.draw_refusal(event),
        shares_tables=bool(venue_tables.venue_tables()),
    )


@flight_page(CHANGE_FLIGHT)
def settings(request: HttpRequest, event: Tournament, flight: Flight) -> HttpResponse:
    form = FlightForm(request.POST or None, flight)
    if form.is_valid():
        try:
            flight = flight_setup.update_flight(request.user, flight, form.settings())
        except RuleError as error:
            show_refusal(form, error)
        else:
            messages.success(request, f"Saved {flight}.")
            return redirect(link(request, "flights", flight.url_key))
    status, title = 400 if form.errors else 200, f"Settings of {flight}"
    return framed(request, "flights/flight.html", title, status, event=event, form=form)


@flight_action(REMOVE_FLIGHT)
def remove(request: HttpRequest, event: Tournament, flight: Flight) -> HttpResponse:
    name = str(flight)
    flight_setup.remove_flight(request.user, flight)
    messages.success(request, f"Removed {name}.")
    return redirect(link(request, "flights", event.pk))


@event_action(NEXT_DAY)
def draw_next_day(request: HttpRequest, event: Tournament) -> HttpResponse:
    day = next_day.draw_next_day(request.user, event, **NextDayForm(request.POST).read())
    shown = "Players find their seats on their phones." if event.published_at else "Print the draw."
    messages.success(
        request, f"{day} is drawn for {counted(day.players_brought, 'player')}. {shown}"
    )
    for warning in barred_players(day):
        messages.warning(request, warning)
    return redirect(link(request, "console", day.url_key))


@flight_action(GIVE_TABLES)
def give_tables(request: HttpRequest, event: Tournament, flight: Flight) -> str:
    numbers = TablesForm(request.POST).numbers()
    warnings = venue_tables.give_tables(request.user, event, numbers, flight=flight)
    said = (
        f"The tables break in this order: {write_tables(numbers)}."
        if numbers
        else "It takes any free tables."
    )
    return " ".join([said, *warnings])


@needs(Duty.VIEW)
def room(request: HttpRequest) -> HttpResponse:
    """Which event each of the venue's tables is serving."""
    used = venue_tables.tables_in_use()
    rows = [
        (number, used.get(number), number in used and used[number].title)
        for number in venue_tables.venue_tables()
    ]
    return framed(request, "flights/room.html", "The room", rows=rows)
