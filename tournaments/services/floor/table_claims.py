"""A table serves one flight at a time, also when an event that had given its tables up resumes."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db.models import Case, When

from tournaments.models import Flight, Tournament
from tournaments.services.core.change import Change
from tournaments.services.floor.seating_room import read_floor, seated
from tournaments.services.floor.venue_tables import tables_in_use, venue_tables

# The two ways in which a flight holds a table.
KEPT, SEATS = "kept", "seats"


@contextmanager
def a_table_serves_one_flight(change: Change) -> Iterator[None]:
    """Gives up tables that another flight took while this one was not using them.

    A finished event's winner keeps their seat, and a table stays marked as kept for late entries
    after registration closes. Neither holds the table until play or registration resumes.
    """
    event = change.tournament
    before = _claims(event)
    yield
    resumed = _claims(event) - before
    if resumed and venue_tables(lock=True):
        for flight_id, claim in sorted(resumed):
            give_way = _release_kept_tables if claim == KEPT else _move_to_free_tables
            give_way(change, event.flight_by(flight_id))


def _claims(event: Tournament) -> set[tuple[int, str]]:
    flights = [] if event.is_over else [one for one in event.flight_list if not one.ended_at]
    seats = {(flight.pk, SEATS) for flight in flights}
    return seats | {(flight.pk, KEPT) for flight in flights if flight.registration_open}


def _release_kept_tables(change: Change, flight: Flight) -> None:
    used = tables_in_use(flight)
    for kept in flight.tables.filter(held=True, number__in=used):
        kept.held = False
        kept.save(update_fields=["held"])
        change.warn(
            f"Table {kept.number} is in use by {used[kept.number].title}, so it is no "
            "longer kept for late entries."
        )


def _move_to_free_tables(change: Change, flight: Flight) -> None:
    """Moves players off tables now in use, to the same seat numbers. Refuses if none is free."""
    used = tables_in_use(flight)
    floor = read_floor(flight, to_seat=True)
    unfit = {*floor.players_at, *(seat.table for seat in floor.closed)}
    moves = {}
    for table in sorted(floor.players_at.keys() & used.keys()):
        free = moves[table] = floor.room.new_table(unfit)
        unfit.add(free)
        change.warn(
            f"Table {table} is in use by {used[table].title}, so its players in "
            f"{flight.title} are now at table {free}."
        )
    moved_to = Case(*(When(table=table, then=free) for table, free in moves.items()))
    if moves:
        seated(flight).filter(table__in=moves).update(table=moved_to)
