"""Random draws for one player or for all. Each needs an open change."""

from collections.abc import Iterable, Sequence

from django.db.models import QuerySet

from tournaments.models import Clock, Entry, Flight, Tournament
from tournaments.rules.seating import Room, Seat, draw, shortest_tables
from tournaments.services.floor import seating_room
from tournaments.services.floor.seating_room import (
    read_floor,
    seated,
    seats_at_a_table,
    write_seats,
)
from tournaments.services.players.exclusions import exclusions_of, may_be_excluded_in


def draw_seats(flight: Flight) -> None:
    """The opening draw. Pinned players keep their seats."""
    write_seats(dict.fromkeys(_excluded(flight).values_list("pk", flat=True)))
    floor = read_floor(flight, to_seat=True)
    pins = pins_of(flight)
    players = to_be_seated(flight).count()
    tables = floor.room.tables_for(players, keep=floor.held | {s.table for s in pins.values()})
    draw_all(flight, floor.room, tables, pins)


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
    free = floor.room.tables
    short = shortest_tables(floor.room, floor.players_at)
    wanted = Seat(*prefer) if prefer and all(prefer) else None
    if wanted and (
        wanted in floor.closed
        or wanted.seat > seats_at_a_table(flight, floor)
        or (short and not flight.bagging and wanted.table not in floor.players_at)  # it has broken
        or (free is not None and wanted.table not in {*free, *floor.players_at})
        or seated(flight).filter(table=wanted.table, seat=wanted.seat).exists()
    ):
        wanted = None
    if wanted is None:
        rng = seating_room.rng
        table = rng.choice(short) if short else floor.room.new_table(floor.players_at)
        taken = seats_of(seating_room.seats_taken(tournament, flight, table))
        wanted = rng.choice(floor.room.open_seats(table, taken))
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
    tables = floor.room.tables_for(len(taken) + len(entries), keep=floor.players_at)
    seats = draw(floor.room, tables, taken, len(entries), seating_room.rng)
    for entry, seat in zip(entries, seats, strict=True):
        entry.table, entry.seat, entry.pinned = *seat, False
    write_seats({entry.pk: (*seat, False) for entry, seat in zip(entries, seats, strict=True)})


def seats_of(rows: Iterable[tuple[int | None, int | None]]) -> set[Seat]:
    return {Seat(table, seat) for table, seat in rows if table and seat}


def pins_of(flight: Flight) -> dict[int, Seat]:
    rows = seated(flight).filter(pinned=True).values_list("pk", "table", "seat")
    return {pk: Seat(table, seat) for pk, table, seat in rows if table and seat}


def draw_all(flight: Flight, room: Room, tables: list[int], pins: dict[int, Seat]) -> None:
    """Everyone draws but those in `pins`."""
    everyone = to_be_seated(flight).values_list("pk", flat=True)
    drawing = [pk for pk in everyone if pk not in pins]
    seats = draw(room, tables, set(pins.values()), len(drawing), seating_room.rng)
    write_seats({pk: (*seat, False) for pk, seat in zip(drawing, seats, strict=True)})
