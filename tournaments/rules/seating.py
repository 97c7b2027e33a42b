"""Seat draws, when to balance, break or redraw, and typed lists of tables such as 1-12, 20.

Tables and seats are numbered from 1.
"""

import heapq
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import chain
from random import Random
from typing import NamedTuple

from tournaments.rules.errors import RuleError, invalid

MAX_TABLE = 32_000
HALT_GAP = 3  # tables this far apart should stop play until they are balanced
MOST_TABLES = 2_000
_PART = re.compile(r"([0-9]{1,9})(?:-([0-9]{1,9}))?")


class Seat(NamedTuple):
    table: int
    seat: int


class Step(StrEnum):
    BALANCE = "balance"
    BREAK = "break"
    REDRAW = "redraw"
    FINAL_TABLE = "final_table"


@dataclass(frozen=True)
class Proposal:
    step: Step
    from_table: int | None = None
    to_table: int | None = None
    gap: int = 0  # between the two tables of a balancing move
    to_held: bool = False  # a table that was opened for late entries has no play to halt

    @property
    def halt(self) -> bool:
        return self.gap >= HALT_GAP and not self.to_held


class Room:
    """The seats that can be used. `tables` are in the order that they fill; None is 1, 2, 3…"""

    def __init__(
        self,
        seats_per_table: int,
        closed: Collection[Seat] = (),
        tables: Sequence[int] | None = None,
    ) -> None:
        self.tables = tables
        self.seats_per_table = seats_per_table
        self.closed = frozenset(seat for seat in closed if seat.seat <= seats_per_table)
        self._closed_at = Counter(seat.table for seat in self.closed)

    def size(self, table: int) -> int:
        return self.seats_per_table - self._closed_at.get(table, 0)

    def open_seats(self, table: int, taken: Collection[Seat]) -> list[Seat]:
        seats = (Seat(table, number) for number in range(1, self.seats_per_table + 1))
        return [seat for seat in seats if seat not in self.closed and seat not in taken]

    def new_table(self, in_use: Collection[int]) -> int:
        return next(table for table in self._in_order() if table not in in_use and self.size(table))

    def tables_for(
        self, players: int, keep: Iterable[int] = (), prefer: Iterable[int] = ()
    ) -> list[int]:
        """The tables in `keep`, and as few more as hold `players`, preferred ones first."""
        tables = set(keep)
        seats = sum(map(self.size, tables))
        spare = (t for t in chain(prefer, self._in_order()) if t not in tables and self.size(t))
        while seats < players:
            table = next(spare)
            tables.add(table)
            seats += self.size(table)
        return sorted(tables)

    def table_for(self, players: int, prefer: Iterable[int] = ()) -> int:
        """The first table that holds this many players."""
        return next(
            table for table in chain(prefer, self._in_order()) if self.size(table) >= players
        )

    def turn(self, table: int) -> int:
        """The table's position in the order of filling. The table with the highest breaks first."""
        return table if self.tables is None else self._turns.get(table, MAX_TABLE + table)

    @cached_property
    def _turns(self) -> dict[int, int]:
        return {table: turn for turn, table in enumerate(self.tables or ())}

    def _in_order(self) -> Iterator[int]:
        yield from range(1, MAX_TABLE + 1) if self.tables is None else self.tables
        raise RuleError(
            "no_free_table",
            "There are not enough free tables for that. Give this event more on its Tables page, "
            "or wait until another event breaks one.",
        )


def usual_final_table(seats_per_table: int) -> int:
    """Six- and eight-handed events seat one more player at the final table."""
    return {6: 7, 8: 9}.get(seats_per_table, seats_per_table)


def draw(
    room: Room, tables: Iterable[int], taken: Collection[Seat], players: int, rng: Random
) -> list[Seat]:
    """A seat for each of `players`, in random order, filling the shortest of `tables` first."""
    seated = Counter(seat.table for seat in taken)
    free = {table: room.open_seats(table, taken) for table in tables}
    shortest = [(seated[table], rng.random(), table) for table in free if free[table]]
    heapq.heapify(shortest)
    drawn = []
    for _ in range(players):
        length, _, table = heapq.heappop(shortest)
        drawn.append(free[table].pop(rng.randrange(len(free[table]))))
        if free[table]:
            heapq.heappush(shortest, (length + 1, rng.random(), table))
    rng.shuffle(drawn)
    return drawn


def shortest_tables(room: Room, players_at: Mapping[int, int]) -> list[int]:
    """The tables in play that have an open seat and the fewest players."""
    with_room = {table: n for table, n in players_at.items() if n < room.size(table)}
    fewest = min(with_room.values(), default=0)
    return [table for table, players in with_room.items() if players == fewest]


def propose(
    room: Room,
    players_at: Mapping[int, int],
    pinned_at: Mapping[int, int],
    *,
    final_table: int = 0,
    redraw_due: bool = False,
    held: Collection[int] = (),
) -> Proposal | None:
    """The one thing the floor should do next. `held` tables are waiting for late entries."""
    if len(players_at) < 2:
        return None
    if sum(players_at.values()) <= final_table:
        return Proposal(Step.FINAL_TABLE)
    if redraw_due:
        return Proposal(Step.REDRAW)
    # Breaking a table into one that was just opened would only renumber it.
    spare = spare_seats(room, {t: n for t, n in players_at.items() if t not in held})
    breakable = (table for table in players_at if table not in held and room.size(table) <= spare)
    # Tables break in a fixed order that the floor knows, with those that have pinned players last.
    table = max(
        breakable, key=lambda table: (-pinned_at.get(table, 0), room.turn(table)), default=None
    )
    return Proposal(Step.BREAK, table) if table else _balance(room, players_at, pinned_at, held)


def spare_seats(room: Room, players_at: Mapping[int, int]) -> int:
    return sum(map(room.size, players_at)) - sum(players_at.values())


def _balance(
    room: Room, players_at: Mapping[int, int], pinned_at: Mapping[int, int], held: Collection[int]
) -> Proposal | None:
    if max(players_at.values()) - min(players_at.values()) < 2:
        return None
    short = min(shortest_tables(room, players_at), default=None)
    movable = ((n, table) for table, n in players_at.items() if n > pinned_at.get(table, 0))
    most, long = max(movable, default=(0, 0))
    if short is None or most - players_at[short] < 2:
        return None
    return Proposal(Step.BALANCE, long, short, most - players_at[short], short in held)


def read_tables(text: str, field: str = "tables") -> list[int]:
    """Reads table numbers and ranges, in the order written.

    >>> read_tables("7 – 5, 12")
    [7, 6, 5, 12]
    """
    numbers: list[int] = []
    for part in re.sub(
        r"\s*(?:[-–—]|to)\s*", "-", " ".join(text.replace(",", " ").split())
    ).split():
        if not (found := _PART.fullmatch(part)):
            raise invalid(field, "Give table numbers and ranges, such as 1-12, 20.")
        first, last = int(found[1]), int(found[2] or found[1])
        step = 1 if first <= last else -1
        numbers += range(first, last + step, step)[: MOST_TABLES + 1]
        check_tables(numbers, field)
    return numbers


def check_tables(numbers: Sequence[int], field: str = "tables") -> None:
    if len(numbers) > MOST_TABLES:
        raise invalid(field, f"List at most {MOST_TABLES:,} tables.")
    if not all(1 <= number <= MAX_TABLE for number in numbers):
        raise invalid(field, f"Tables are numbered from 1 to {MAX_TABLE:,}.")
    if len(set(numbers)) < len(numbers):
        twice = next(number for number in numbers if numbers.count(number) > 1)
        raise invalid(field, f"Table {twice} is listed twice.")


def write_tables(numbers: Sequence[int]) -> str:
    """
    >>> write_tables([7, 6, 5, 12, 13])
    '7-5, 12-13'
    """
    runs: list[list[int]] = []
    for number in numbers:
        if runs and abs(number - runs[-1][-1]) == 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    return ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
