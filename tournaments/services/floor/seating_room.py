"""Who sits where, and what the floor should do about it. Writes here need an open change."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random, SystemRandom

from django.db import connection
from django.db.models import Count, QuerySet

from tournaments.models import Clock, Entry, Table, Tournament
from tournaments.rules import seating as rules
from tournaments.rules.seating import Proposal, Room, Seat

rng: Random = SystemRandom()


@dataclass(frozen=True)
class Floor:
    room: Room
    closed: frozenset[Seat]
    held: frozenset[int]
    players_at: dict[int, int]  # every table in play, even a held one that is empty


def seated(tournament: Tournament) -> QuerySet[Entry]:
    return Entry.objects.filter(tournament=tournament, table__isnull=False).order_by()


def read_floor(tournament: Tournament) -> Floor:
    tables = list(Table.objects.filter(tournament=tournament))
    closed = frozenset(Seat(table.number, seat) for table in tables for seat in table.closed_seats)
    held = frozenset(t.number for t in tables if t.held and tournament.registration_open)
    players_at = dict.fromkeys(held, 0) | _count_by_table(seated(tournament))
    return Floor(Room(tournament.seats_per_table, closed), closed, held, players_at)


def _count_by_table(entries: QuerySet[Entry]) -> dict[int, int]:
    return dict(entries.values_list("table").annotate(players=Count("*")))


def final_table_size(tournament: Tournament) -> int:
    return tournament.final_table_size or rules.usual_final_table(tournament.seats_per_table)


def seats_at_a_table(tournament: Tournament, floor: Floor) -> int:
    """The final table may have a chair or two more than the others had."""
    is_final = tournament.started_at and not tournament.registration_open
    if is_final and len(floor.players_at) == 1:
        return max(tournament.seats_per_table, final_table_size(tournament))
    return tournament.seats_per_table


def proposal_for(tournament: Tournament, floor: Floor | None = None) -> Proposal | None:
    """What the floor should do now, if anything."""
    if not tournament.has_seats or tournament.is_over or tournament.hands.half_recorded().exists():
        return None
    floor = floor or read_floor(tournament)
    field_is_set = not tournament.registration_open
    redraw_due = field_is_set and _redraw_due(tournament, sum(floor.players_at.values()))

    def propose(pinned_at: dict[int, int]) -> Proposal | None:
        return rules.propose(
            floor.room,
            floor.players_at,
            pinned_at,
            final_table=final_table_size(tournament) if field_is_set else 0,
            redraw_due=redraw_due,
            held=floor.held,
        )

    # Counting all pins reads every entry, and only a pin at the chosen table changes the answer.
    proposal = propose({})
    pinned = seated(tournament).filter(pinned=True)
    if proposal and proposal.from_table and pinned.filter(table=proposal.from_table).exists():
        return propose(_count_by_table(pinned))
    return proposal


def _redraw_due(tournament: Tournament, players: int) -> bool:
    reached = [mark for mark in tournament.redraw_at if players <= mark]
    if not reached:
        return False
    drawn_with = Clock.objects.get(tournament=tournament).redrawn_with
    return min(reached) < (drawn_with or tournament.entries.counted().filter(previous=None).count())


def write_seats(seats: Mapping[int, Sequence[int] | None]) -> None:
    """Give each entry id its (table, seat, pinned), or no seat."""
    # bulk_update takes seconds to build its SQL for a field of thousands.
    sql = f'UPDATE {Entry._meta.db_table} SET "table" = %s, seat = %s, pinned = %s WHERE id = %s'
    with connection.cursor() as cursor:
        # Everyone stands first, or two who swap would break the one-player-a-seat constraint.
        cursor.executemany(sql, [(None, None, False, pk) for pk in seats])
        cursor.executemany(sql, [(*seat, pk) for pk, seat in seats.items() if seat])
