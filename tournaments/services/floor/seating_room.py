"""Who sits where, and what the floor should do about it. Writes here need an open change."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random, SystemRandom
from typing import Any

from django.db import connection
from django.db.models import Count, Q, QuerySet

from tournaments.models import Clock, Entry, Flight, Table, Tournament
from tournaments.models.prepared import prepared
from tournaments.rules import seating as rules
from tournaments.rules.seating import Proposal, Room, Seat
from tournaments.services.floor.venue_tables import usable_tables

rng: Random = SystemRandom()


@dataclass(frozen=True)
class Floor:
    room: Room
    closed: frozenset[Seat]
    held: frozenset[int]
    players_at: dict[int, int]  # every table in play, even a held one that is empty


def seated(flight: Flight) -> QuerySet[Entry]:
    return flight.tournament.entries.filter(_is_seated_in(flight.pk)).order_by()


def _is_seated_in(flight_id: int) -> Q:
    return Q(playing_in=flight_id, table__isnull=False)


@prepared
def seats_taken(event_id: int, flight_id: int, table: int) -> QuerySet[Entry, Any]:
    at_it = Entry.objects.filter(_is_seated_in(flight_id), tournament=event_id, table=table)
    return at_it.order_by().values_list("table", "seat")


@prepared
def _players_at_each_table(event_id: int, flight_id: int) -> QuerySet[Entry, Any]:
    return _count_by_table(Entry.objects.filter(_is_seated_in(flight_id), tournament=event_id))


@prepared
def _tables_of(flight_id: int) -> QuerySet[Table]:
    return Table.objects.filter(flight=flight_id)


def read_floor(flight: Flight, *, to_seat: bool = False) -> Floor:
    """`to_seat` is for an open change that may need another of the venue's tables."""
    tables = _tables_of(flight)
    closed = frozenset(Seat(table.number, seat) for table in tables for seat in table.closed_seats)
    held = frozenset(t.number for t in tables if t.held and flight.registration_open)
    players_at = dict.fromkeys(held, 0) | dict(_players_at_each_table(flight.tournament_id, flight))
    room = Room(flight.tournament.seats_per_table, closed, usable_tables(flight, lock=to_seat))
    return Floor(room, closed, held, players_at)


def _count_by_table(entries: QuerySet[Entry]) -> QuerySet[Entry, Any]:
    return entries.order_by().values_list("table").annotate(players=Count("*"))


def final_table_size(tournament: Tournament) -> int:
    return tournament.final_table_size or rules.usual_final_table(tournament.seats_per_table)


def plays_to_a_winner(flight: Flight) -> bool:
    """Only then is a final table due."""
    return not (flight.registration_open or flight.qualifies)


def seats_at_a_table(flight: Flight, floor: Floor) -> int:
    """The final table may have a chair or two more than the others had."""
    event = flight.tournament
    if event.started_at and plays_to_a_winner(flight) and len(floor.players_at) == 1:
        return max(event.seats_per_table, final_table_size(event))
    return event.seats_per_table


def proposal_for(flight: Flight, floor: Floor | None = None) -> Proposal | None:
    """What the floor should do now, if anything."""
    event = flight.tournament
    if not flight.has_seats or flight.bagging or event.is_over:
        return None
    if flight.hands.half_recorded().exists():
        return None
    floor = floor or read_floor(flight)
    field_is_set = plays_to_a_winner(flight)
    redraw_due = field_is_set and _redraw_due(flight, sum(floor.players_at.values()))

    def propose(pinned_at: dict[int, int]) -> Proposal | None:
        return rules.propose(
            floor.room,
            floor.players_at,
            pinned_at,
            final_table=final_table_size(event) if field_is_set else 0,
            redraw_due=redraw_due,
            held=floor.held,
        )

    # Counting all pins reads every entry, and only a pin at the chosen table changes the answer.
    proposal = propose({})
    pinned = seated(flight).filter(pinned=True)
    if proposal and proposal.from_table and pinned.filter(table=proposal.from_table).exists():
        return propose(dict(_count_by_table(pinned)))
    return proposal


def _redraw_due(flight: Flight, players: int) -> bool:
    reached = [mark for mark in flight.tournament.redraw_at if players <= mark]
    if not reached:
        return False
    drawn_with = Clock.objects.get(flight=flight).redrawn_with or flight.players_brought
    return min(reached) < (
        drawn_with or flight.participants.counted().filter(previous=None).count()
    )


def write_seats(seats: Mapping[int, Sequence[int] | None]) -> None:
    """Give each entry id its (table, seat, pinned), or no seat."""
    # bulk_update takes seconds to build its SQL for a field of thousands.
    sql = f'UPDATE {Entry._meta.db_table} SET "table" = %s, seat = %s, pinned = %s WHERE id = %s'
    with connection.cursor() as cursor:
        # Everyone stands first, or two who swap would break the one-player-a-seat constraint.
        cursor.executemany(sql, [(None, None, False, pk) for pk in seats])
        cursor.executemany(sql, [(*seat, pk) for pk, seat in seats.items() if seat])
