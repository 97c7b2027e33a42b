"""Who sits where, random draws of seats, and what the floor should do next.

Every write here needs an open change.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from random import Random, SystemRandom
from typing import Any

from django.db import connection
from django.db.models import Count, Q, QuerySet

from tournaments.models import Clock, Entry, Flight, Table, Tournament
from tournaments.models.prepared import prepared
from tournaments.rules import seating as rules
from tournaments.rules.games import most_at_one_table
from tournaments.rules.seating import Proposal, Room, Seat, draw, shortest_tables
from tournaments.services.floor.venue_tables import usable_tables
from tournaments.services.players.exclusions import exclusions_of, may_be_excluded_in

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
    """Reads who sits where. `to_seat` also locks the venue's tables, for a change that seats."""
    tables = _tables_of(flight)
    closed = frozenset(Seat(table.number, seat) for table in tables for seat in table.closed_seats)
    held = frozenset(t.number for t in tables if t.held and flight.registration_open)
    players_at = dict.fromkeys(held, 0) | dict(_players_at_each_table(flight.tournament_id, flight))
    room = Room(flight.tournament.seats_per_table, closed, usable_tables(flight, lock=to_seat))
    return Floor(room, closed, held, players_at)


def _count_by_table(entries: QuerySet[Entry]) -> QuerySet[Entry, Any]:
    return entries.order_by().values_list("table").annotate(players=Count("*"))


def final_table_size(tournament: Tournament) -> int:
    """The usual extra chair is left out if one deck could not deal to it."""
    seats = tournament.seats_per_table
    most = max(seats, most_at_one_table(tournament.game))
    return tournament.final_table_size or min(rules.usual_final_table(seats), most)


def plays_to_a_winner(flight: Flight) -> bool:
    """Whether this flight's field is fixed and plays to a winner, so a final table can be due."""
    return not (flight.registration_open or flight.qualifies)


def seats_at_a_table(flight: Flight, floor: Floor) -> int:
    """The final table may have a chair or two more than the others had."""
    event = flight.tournament
    if event.started_at and plays_to_a_winner(flight) and len(floor.players_at) == 1:
        return max(event.seats_per_table, final_table_size(event))
    return event.seats_per_table


def most_sharing_a_table(event: Tournament) -> int:
    """Unless the director chose the seats, a small field pulls up a chair or two."""
    if not event.seats_as_usual or event.has_flights:
        return event.seats_per_table
    return max(event.seats_per_table, most_at_one_table(event.game))


def _most_at_the_only_table(flight: Flight, floor: Floor) -> int:
    if len(floor.players_at) > 1 or floor.closed:
        return flight.tournament.seats_per_table
    return most_sharing_a_table(flight.tournament)


def highest_seat(flight: Flight, floor: Floor) -> int:
    """The highest seat that a player can be put in by name."""
    return max(seats_at_a_table(flight, floor), _most_at_the_only_table(flight, floor))


def room_for(flight: Flight, floor: Floor, players: int) -> Room:
    """The room to seat this many in all. It has extra chairs if they save a second table."""
    if floor.room.seats_per_table < players <= _most_at_the_only_table(flight, floor):
        return Room(players, floor.closed, floor.room.tables)
    return floor.room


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
        # Clear the seats first, or two who swap would break the one-player-a-seat constraint.
        cursor.executemany(sql, [(None, None, False, pk) for pk in seats])
        cursor.executemany(sql, [(*seat, pk) for pk, seat in seats.items() if seat])


def draw_seats(flight: Flight) -> None:
    """The opening draw. Pinned players keep their seats."""
    write_seats(dict.fromkeys(_excluded(flight).values_list("pk", flat=True)))
    floor = read_floor(flight, to_seat=True)
    pins = pins_of(flight)
    players = to_be_seated(flight).count()
    room = room_for(flight, floor, players)
    tables = room.tables_for(players, keep=floor.held | {s.table for s in pins.values()})
    draw_all(flight, room, tables, pins)


def to_be_seated(flight: Flight) -> QuerySet[Entry]:
    """Everyone in play, except that an excluded player who has no seat is not given one."""
    return flight.participants.active().exclude(pk__in=_excluded(flight).filter(table=None))


def _excluded(flight: Flight) -> QuerySet[Entry]:
    barred = exclusions_of(may_be_excluded_in(flight.tournament), flight)
    return flight.participants.active().filter(player__in=barred)


def clear_seats(flight: Flight) -> None:
    seated(flight).filter(pinned=False).update(table=None, seat=None)
    Clock.objects.filter(flight=flight).update(redrawn_with=None)


def seat_entry(tournament: Tournament, entry: Entry, prefer: tuple[int, int] | None = None) -> None:
    """Seat an active entry at a shortest table, or in `prefer` if that seat is still to be had."""
    flight = tournament.flight_by(entry.playing_in_id)
    floor = read_floor(flight, to_seat=True)
    room = room_for(flight, floor, sum(floor.players_at.values()) + 1)
    free = room.tables
    short = shortest_tables(room, floor.players_at)
    wanted = Seat(*prefer) if prefer and all(prefer) else None
    if wanted and (
        wanted in floor.closed
        or wanted.seat > highest_seat(flight, floor)
        or (short and not flight.bagging and wanted.table not in floor.players_at)  # it has broken
        or (free is not None and wanted.table not in {*free, *floor.players_at})
        or seated(flight).filter(table=wanted.table, seat=wanted.seat).exists()
    ):
        wanted = None
    if wanted is None:
        table = rng.choice(short) if short else room.new_table(floor.players_at)
        taken = seats_of(seats_taken(tournament, flight, table))
        wanted = rng.choice(room.open_seats(table, taken))
        entry.pinned = False
    entry.table, entry.seat = wanted
    entry.save(update_fields=["table", "seat", "pinned"])


def seat_entries(tournament: Tournament, entries: Sequence[Entry]) -> None:
    """Seat one flight's active entries in one draw, at as few new tables as they need."""
    if len(entries) < 2:
        for entry in entries:
            seat_entry(tournament, entry)
        return
    flight = tournament.flight_by(entries[0].playing_in_id)
    floor = read_floor(flight, to_seat=True)
    taken = seats_of(seated(flight).values_list("table", "seat"))
    room = room_for(flight, floor, len(taken) + len(entries))
    tables = room.tables_for(len(taken) + len(entries), keep=floor.players_at)
    seats = draw(room, tables, taken, len(entries), rng)
    for entry, seat in zip(entries, seats, strict=True):
        entry.table, entry.seat, entry.pinned = *seat, False
    write_seats({entry.pk: (*seat, False) for entry, seat in zip(entries, seats, strict=True)})


def seats_of(rows: Iterable[tuple[int | None, int | None]]) -> set[Seat]:
    return {Seat(table, seat) for table, seat in rows if table and seat}


def pins_of(flight: Flight) -> dict[int, Seat]:
    rows = seated(flight).filter(pinned=True).values_list("pk", "table", "seat")
    return {pk: Seat(table, seat) for pk, table, seat in rows if table and seat}


def draw_all(flight: Flight, room: Room, tables: list[int], pins: dict[int, Seat]) -> None:
    """Draws seats at these tables for everyone except the entries in `pins`."""
    everyone = to_be_seated(flight).values_list("pk", flat=True)
    drawing = [pk for pk in everyone if pk not in pins]
    seats = draw(room, tables, set(pins.values()), len(drawing), rng)
    write_seats({pk: (*seat, False) for pk, seat in zip(drawing, seats, strict=True)})
