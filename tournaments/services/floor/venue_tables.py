"""The venue's tables, shared between the events and flights that run at once."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet, prefetch_related_objects

from tournaments.models import Entry, Flight, Table, Tournament, VenueTable
from tournaments.models.prepared import prepared
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.seating import check_tables, write_tables
from tournaments.services.core import history
from tournaments.services.core.actions import Action
from tournaments.services.core.change import Actor, Change, Duty, changing
from tournaments.services.core.row_locks import lock_tables_and_tickets

NUMBER_TABLES = Action("venue_tables", Duty.DIRECT)
GIVE_TABLES = Action("give_tables", Duty.FLOOR, undo_duty=Duty.FLOOR, of_flight=True)
_NOT_OVER = [Tournament.Status.OPEN, Tournament.Status.RUNNING]


def venue_tables(*, lock: bool = False) -> list[int]:
    """The numbers of the venue's tables. With `lock`, events that need a table take turns."""
    if lock:
        lock_tables_and_tickets()
    return _table_numbers()


@prepared
def _table_numbers() -> QuerySet[VenueTable, Any]:
    return VenueTable.objects.values_list("number", flat=True)


def _current() -> QuerySet[Flight]:
    return Flight.objects.filter(tournament__status__in=_NOT_OVER, ended_at=None)


def tables_in_use(besides: Flight | None = None) -> dict[int, Flight]:
    """Each table's flight: the one that has players at it, or keeps it for late entries."""
    flights = _current().exclude(pk=besides.pk if besides else 0).select_related("tournament")
    others = {flight.pk: flight for flight in flights}
    events = {flight.tournament_id for flight in others.values()}
    sitting = Entry.objects.filter(tournament__in=events, playing_in__in=others).exclude(table=None)
    kept = Table.objects.filter(
        held=True, flight__in=[f for f in others.values() if f.registration_open]
    )
    rows = [
        *kept.values_list("number", "flight"),
        *sitting.order_by().values_list("table", "playing_in").distinct(),
    ]
    return {number: others[pk] for number, pk in rows if number}


def usable_tables(flight: Flight, *, lock: bool = False) -> list[int] | None:
    """The tables free for this flight, last to break first. None if the venue lists no tables."""
    tables = venue_tables(lock=lock)
    if not tables:
        return None
    taken = set(tables_in_use(flight))
    if flight.table_numbers:
        taken |= set(flight.table_numbers) - set(tables)
        tables = flight.table_numbers[::-1]
    else:
        seating = _current().filter(Q(seats_drawn=True) | ~Q(started_at=None))
        taken.update(*seating.values_list("table_numbers", flat=True))
    return [table for table in tables if table not in taken]


def refuse_unless_free(flight: Flight, tables: Collection[int]) -> None:
    """Refuses tables that another flight uses. Call it in an open change, before seating anyone."""
    if not (tables and (known := venue_tables(lock=True))):
        return
    own = flight.participants.filter(table__in=tables).values_list("table", flat=True)
    used = tables_in_use(flight)
    for table in sorted(set(tables) - set(own)):
        if table not in known:
            raise invalid("table", f"The venue’s tables are {write_tables(known)}.")
        if other := used.get(table):
            raise RuleError("table_in_use", f"Table {table} is in use by {other.title}.")


def seated_elsewhere(flight: Flight, player_ids: Iterable[int]) -> dict[int, str]:
    """Where each of these players already has a seat outside this flight, by player id."""
    entries = _seated_elsewhere(flight, list(player_ids))
    prefetch_related_objects([entry.playing_in.tournament for entry in entries], "flights")
    return {entry.player_id: f"{entry.playing_in.title} ({entry.seat_label})" for entry in entries}


@prepared
def _seated_elsewhere(flight_id: int, player_ids: list[int]) -> QuerySet[Entry]:
    theirs = Entry.objects.filter(player__in=player_ids, tournament__status__in=_NOT_OVER)
    entries = theirs.exclude(table=None).exclude(playing_in=flight_id).order_by()
    return entries.select_related("playing_in__tournament")


@transaction.atomic
def number_tables(actor: Actor, numbers: Sequence[int]) -> None:
    """Sets the venue's table numbers. With none, every event numbers its own tables from 1."""
    NUMBER_TABLES.check(actor)
    check_tables(numbers)
    before = venue_tables(lock=True)
    if before == sorted(numbers):
        return
    for table, flight in tables_in_use().items():
        if numbers and table in before and table not in numbers:
            raise invalid("tables", f"Table {table} is in use by {flight.title}.")
    _refuse_if_shared(set(numbers) - set(before))
    VenueTable.objects.exclude(number__in=numbers).delete()
    VenueTable.objects.bulk_create(VenueTable(number=n) for n in set(numbers) - set(before))
    listed = write_tables(sorted(numbers)) or "none"
    history.record(actor, None, NUMBER_TABLES, f"Set the venue’s tables: {listed}")


def _refuse_if_shared(numbers: set[int]) -> None:
    """Refuses a number that two events both use, as they can while each numbers its own tables."""
    for flight in set(tables_in_use().values()):
        others = tables_in_use(flight)
        if both := flight.participants.filter(table__in=numbers & others.keys()).first():
            raise invalid(
                "tables",
                f"{flight.title} and {others[both.table or 0].title} both have a table "
                f"{both.table}. Move one of them to another number, or wait until one is over.",
            )


def give_tables(
    actor: Actor, tournament: Tournament, numbers: Sequence[int], *, flight: Flight | None = None
) -> list[str]:
    """Gives a flight its tables in breaking order, or any free ones if none. Returns warnings."""
    check_tables(numbers)
    with changing(actor, tournament, GIVE_TABLES, flight=flight) as change:
        known, flight = venue_tables(), change.flight
        if numbers and not known:
            raise invalid("tables", "A director must first number the tables, under Venue.")
        if not set(numbers) <= set(known):
            raise invalid("tables", f"The venue’s tables are {write_tables(known)}.")
        if list(numbers) != flight.table_numbers:
            undo = {"before": flight.table_numbers, "after": list(numbers)}
            change.set_flight(table_numbers=list(numbers))
            change.log(GIVE_TABLES, f"Set the tables: {write_tables(numbers) or 'any'}", undo=undo)
        busy: dict[Flight, list[int]] = {}
        for table, other in sorted(tables_in_use(flight).items()):
            if table in numbers:
                busy.setdefault(other, []).append(table)
        return [
            f"In use by {other.title} for now: {write_tables(tables)}."
            for other, tables in busy.items()
        ]


@GIVE_TABLES.undone_by
def _undo(change: Change, data: dict[str, list[int]]) -> None:
    if change.flight.table_numbers != data["after"]:
        raise RuleError("changed_since", "The tables have changed again since. Undo that first.")
    change.set_flight(table_numbers=data["before"])
