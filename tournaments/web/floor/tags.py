"""What the floor's parts of the console need, whichever page includes them."""

from django import template

from tournaments.models import Entry, Flight, Tournament
from tournaments.rules.seating import Proposal, Seat
from tournaments.services.entries.alternates import just_called
from tournaments.services.flights.bagging import is_time_to_bag
from tournaments.services.flights.next_day import day_to_draw, draw_refusal
from tournaments.services.floor.finish_time import estimate_finish
from tournaments.services.floor.seating_room import proposal_for, read_floor, seated, seats_of
from tournaments.services.payouts.figures import Figures
from tournaments.services.play.envelopes import draws_due
from tournaments.web.flights.presenters import flight_row

register = template.Library()

_CALLS_SHOWN = 8


@register.simple_tag
def called_alternates(flight: Flight) -> list[Entry]:
    return just_called(flight, _CALLS_SHOWN)


@register.simple_tag(takes_context=True)
def floor_proposal(context: template.Context, flight: Flight) -> Proposal | None:
    event = flight.tournament
    if event.has_flights and is_time_to_bag(context.get("figures") or Figures(event), flight):
        return None
    return proposal_for(flight)


@register.simple_tag
def some_open_seats(flight: Flight) -> list[tuple[int, list[Seat]]]:
    """The open seats at the three tables that have room and the fewest players."""
    floor = read_floor(flight)
    with_room = [table for table, n in floor.players_at.items() if n < floor.room.size(table)]
    tables = sorted(with_room, key=lambda table: (floor.players_at[table], table))[:3]
    taken = seats_of(seated(flight).filter(table__in=tables).values_list("table", "seat"))
    return [(table, floor.room.open_seats(table, taken)) for table in tables]


register.simple_tag(estimate_finish)
register.simple_tag(flight_row)


@register.simple_tag
def day_ready_to_draw(event: Tournament) -> Flight | None:
    played = [flight for flight in event.flight_list if flight.day == event.current_day]
    if any(flight.in_play for flight in played) or draw_refusal(event):
        return None
    return day_to_draw(event)


@register.simple_tag
def envelopes_to_draw(event: Tournament) -> int:
    return len(draws_due(event))
