"""An event's flights: their settings and tables, bagging, and the next day's draw."""

import re
from string import ascii_uppercase
from typing import Any

from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from tournaments.models import Flight, Tournament
from tournaments.rules.errors import RuleError
from tournaments.rules.names import counted
from tournaments.rules.seating import write_tables
from tournaments.services.accounts.venue import current_venue
from tournaments.services.core.roles import Duty
from tournaments.services.entries.flight_rules import barred_players
from tournaments.services.flights import bagging, flight_setup, next_day
from tournaments.services.floor import venue_tables
from tournaments.services.floor.seating_room import seated
from tournaments.services.payouts.figures import Figures
from tournaments.web.core.actions import event_action, event_page, flight_action, flight_page, needs
from tournaments.web.core.forms import ListForm, showing_refusal
from tournaments.web.core.frame import framed, link
from tournaments.web.core.language import for_phones
from tournaments.web.core.links import Showing
from tournaments.web.core.pdf import event_sheet, pdf_response, public_sheet, request_letterhead
from tournaments.web.flights.forms import BagsForm, FlightForm, NextDayForm, TablesForm
from tournaments.web.flights.presenters import flight_row
from tournaments.web.flights.sheets import bag_tags, chip_count_sheet

_NEAR = 12  # tables listed on either side of the one that is open


@event_page(Duty.VIEW)
def flights(request: HttpRequest, event: Tournament) -> HttpResponse:
    return _list(request, event, FlightForm(None, **_suggestion(event)))


@event_page(flight_setup.ADD_FLIGHT)
def add(request: HttpRequest, event: Tournament) -> HttpResponse:
    form = FlightForm(request.POST or None, **_suggestion(event))
    if form.is_valid():
        with showing_refusal(form):
            flight = flight_setup.add_flight(request.user, event, **form.settings())
            messages.success(request, f"Added {flight}.")
            return redirect(link(request, "flights", event.pk))
    return _list(request, event, form)


def _suggestion(event: Tournament) -> dict[str, Any]:
    """Suggests a new flight: the next letter, and the same ending as the flight before it."""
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
        event=event,
        figures=figures,
        form=form,
        rows=[flight_row(figures, flight) for flight in event.flight_list if event.has_flights],
        to_draw=None if event.is_over else next_day.day_to_draw(event),
        refusal=next_day.draw_refusal(event),
        shares_tables=bool(venue_tables.venue_tables()),
    )


@flight_page(flight_setup.CHANGE_FLIGHT)
def settings(request: HttpRequest, event: Tournament, flight: Flight) -> HttpResponse:
    form = FlightForm(request.POST or None, flight)
    if form.is_valid():
        with showing_refusal(form):
            flight = flight_setup.update_flight(request.user, flight, form.settings())
            messages.success(request, f"Saved {flight}.")
            return redirect(link(request, "flights", flight.url_key))
    return framed(request, "flights/flight.html", f"Settings of {flight}", event=event, form=form)


@flight_action(flight_setup.REMOVE_FLIGHT)
def remove(request: HttpRequest, event: Tournament, flight: Flight) -> HttpResponse:
    name = str(flight)
    flight_setup.remove_flight(request.user, flight)
    messages.success(request, f"Removed {name}.")
    return redirect(link(request, "flights", event.pk))


@event_action(next_day.NEXT_DAY)
def draw_next_day(request: HttpRequest, event: Tournament) -> HttpResponse:
    day = next_day.draw_next_day(request.user, event, **NextDayForm(request.POST).read())
    shown = "Players find their seats on their phones." if event.published_at else "Print the draw."
    messages.success(
        request, f"{day} is drawn for {counted(day.players_brought, 'player')}. {shown}"
    )
    for warning in barred_players(day):
        messages.warning(request, warning)
    return redirect(link(request, "console", day.url_key))


@flight_action(venue_tables.GIVE_TABLES)
def give_tables(request: HttpRequest, event: Tournament, flight: Flight) -> str:
    numbers = TablesForm(request.POST).numbers()
    warnings = venue_tables.give_tables(request.user, event, numbers, flight=flight)
    said = "It takes any free tables."
    if numbers:
        said = f"The tables break in this order: {write_tables(numbers)}."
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


@flight_page(bagging.BAG)
def bags(request: HttpRequest, event: Tournament, flight: Flight) -> HttpResponse:
    asked = int(ListForm(request.GET).read()["table"] or 0)
    if request.method != "POST":
        return _page(request, flight, asked)
    # Use the players who were on the page, since the table may hold others by now.
    ids = [int(name[4:]) for name in request.POST if re.fullmatch("bag-[0-9]{1,18}", name)][:100]
    had = list(flight.bags.filter(entry__in=ids).select_related("entry__player"))
    others = event.entries.filter(pk__in=set(ids) - {bag.entry_id for bag in had})
    form = BagsForm(others.select_related("player"), had, request.POST)
    if form.is_valid():
        with showing_refusal(form):
            return _store(request, flight, form, asked)
    return _page(request, flight, asked, form)


def _store(request: HttpRequest, flight: Flight, form: BagsForm, table: int) -> HttpResponse:
    if not (stacks := form.changes()):
        raise RuleError("unchanged", "No count was typed, so nothing was saved.")
    warnings = bagging.bag(request.user, flight.tournament, stacks, seen=form.seen(), flight=flight)
    total = Figures(flight.tournament).count(sum(chips for _, chips in stacks))
    ended = f" Everyone left in {flight} has a bag." if flight.ended_at else ""
    messages.success(request, f"Saved {counted(len(stacks), 'bag')}: {total} chips.{ended}")
    for warning in warnings:
        messages.warning(request, warning)
    waiting = seated(flight).order_by("table").values_list("table", flat=True)
    onward = waiting.filter(table__gte=table).first() or waiting.first() or table
    return redirect(f"{link(request, 'bags', flight.url_key)}?table={onward}")


def _page(
    request: HttpRequest, flight: Flight, table: int, form: BagsForm | None = None
) -> HttpResponse:
    figures = Figures(flight.tournament)
    to_count = dict(seated(flight).values_list("table").annotate(Count("pk")))
    numbers = sorted({*to_count, *flight.bags.order_by().values_list("table", flat=True)})
    if table not in numbers:
        table = min(to_count or numbers or [0])
    at = numbers.index(table) if numbers else 0
    bagged = next_day.chips_bagged(flight)
    row = flight_row(figures, flight)
    return framed(
        request,
        "flights/bags.html",
        f"Bag {flight}",
        400 if form else 200,
        event=flight.tournament,
        row=row,
        bagged=bagged,
        difference=bagged - row.chips,
        table=table,
        tables=[
            (number, number in to_count) for number in numbers[max(at - _NEAR, 0) : at + _NEAR]
        ],
        has_more=len(numbers) > _NEAR,
        tables_to_count=len(to_count),
        form=form or _form(flight, table),
    )


def _form(flight: Flight, table: int) -> BagsForm:
    sitting = seated(flight).filter(table=table).select_related("player")
    return BagsForm(sitting, flight.bags.filter(table=table).select_related("entry__player"))


@flight_page(Duty.VIEW)
def tags(request: HttpRequest, event: Tournament, flight: Flight) -> HttpResponse:
    table = int(ListForm(request.GET).read()["table"] or 0) or None
    printed = bag_tags(flight, current_venue(), request_letterhead(request), table)
    return pdf_response(request, printed, f"{flight.title} bag tags")


@flight_page(Duty.VIEW)
def counts(request: HttpRequest, event: Tournament, flight: Flight) -> HttpResponse:
    return event_sheet(request, Showing.of(flight), chip_count_sheet, "chip counts")


@for_phones
def public_counts(request: HttpRequest, public_key: str) -> HttpResponse:
    return public_sheet(request, public_key, chip_count_sheet, "chip counts")
