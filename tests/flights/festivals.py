"""Short ways to play flights and satellites."""

from decimal import Decimal
from io import BytesIO

from pypdf import PdfReader

from tests.factories import (
    enter,
    event_and_flight,
    in_play,
    knock_out,
    make_event,
)
from tournaments.services.entries import (
    registration,
    registration_window,
)
from tournaments.services.events import lifecycle
from tournaments.services.flights import bagging, flight_setup, next_day
from tournaments.services.payouts import prize_table
from tournaments.services.payouts.figures import Figures


def add_flights(event, count=2, **ending):
    ending = ending or {"advance_percent": Decimal(20)}
    names = [f"Day 1{letter}" for letter in "ABCD"[:count]]
    return [flight_setup.add_flight(None, event, name=name, **ending) for name in names]


def join(where, player, method="cash", **terms):
    event, flight = event_and_flight(where)
    return registration.register(None, event, player, method, flight=flight, **terms)


def play(where, players, *also):
    """Enters new players after those in `also`, starts, and closes registration."""
    event, flight = event_and_flight(where)
    entries = [join(where, player) for player in also] + enter(where, players)
    lifecycle.start(None, event, flight=flight)
    registration_window.close_registration(None, event, flight=flight)
    return entries


def down_to(event, entries, left, by=()):
    """The last entries go out first."""
    knock_out(event, *entries[: left - 1 : -1], by=by)


def bag_all(where, entries, *chips):
    event, flight = event_and_flight(where)
    return bagging.bag(
        None, event, zip([entry.pk for entry in entries], chips, strict=False), flight=flight
    )


def day_two(event):
    day = next_day.draw_next_day(None, event)
    lifecycle.start(None, day.tournament, flight=day)
    event.refresh_from_db()
    return day


def worked_example(**settings):
    """Flights of 10 and 15, bagged. The first entry of each is one player's."""
    event = make_event(buy_in=110, fixed_fee=10, **settings)
    prize_table.set_percentages(None, event, [Decimal(n) for n in (40, 25, 15, 12, 8)])
    one, two = add_flights(event)
    first = play(one, 10)
    down_to(event, first, 2)
    bag_all(one, first, 60_000, 40_000)
    second = play(two, 14, first[0].player)
    down_to(event, second, 3)
    bag_all(two, second, 45_000, 55_000, 50_000)
    event.refresh_from_db()
    return event, first, second


def satellite_for(target, players=24, **settings):
    """Played out. Its first entries have won the seats."""
    settings = {"name": "Satellite", "buy_in": 110, "ticket_for": target} | settings
    event, entries = in_play(players, **settings)
    down_to(event, entries, Figures(event).table.seats)
    return event, entries


def pdf_text(response):
    assert response["Content-Type"] == "application/pdf"
    return " ".join(
        " ".join(p.extract_text() for p in PdfReader(BytesIO(response.content)).pages).split()
    )
