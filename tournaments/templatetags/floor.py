"""What the floor's parts of the console need, whichever page includes them."""

from django import template

from tournaments.models import Tournament
from tournaments.rules.seating import Proposal, Seat
from tournaments.services.seating_draw import seats_of
from tournaments.services.seating_room import proposal_for, read_floor, seated
from tournaments.views.floor.screens import clock_snapshots

register = template.Library()


@register.simple_tag
def clock_for_page(event: Tournament) -> str:
    return clock_snapshots.get(event).as_json()


@register.simple_tag
def in_hand_for_hand(event: Tournament) -> bool:
    return bool(clock_snapshots.get(event).state["clock"]["hand_for_hand"])


@register.simple_tag
def floor_proposal(event: Tournament) -> Proposal | None:
    return proposal_for(event)


@register.simple_tag
def some_open_seats(event: Tournament) -> list[tuple[int, list[Seat]]]:
    """At the three shortest tables that have any."""
    floor = read_floor(event)
    with_room = [table for table, n in floor.players_at.items() if n < floor.room.size(table)]
    tables = sorted(with_room, key=lambda table: (floor.players_at[table], table))[:3]
    taken = seats_of(seated(event).filter(table__in=tables).values_list("table", "seat"))
    return [(table, floor.room.open_seats(table, taken)) for table in tables]
