"""The arithmetic of flights: how many bag, and how those who did not are placed."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from math import ceil
from typing import NamedTuple

from tournaments.rules import clock
from tournaments.rules.blinds import BlindLevel, level_numbers


class FlightFinish(NamedTuple):
    number: int  # of the entry
    player: int
    place: int  # in the flight
    entries: int  # that the flight had


def bags_due(entries: int, percent: Decimal) -> int:
    """
    >>> bags_due(101, Decimal("12.5")), bags_due(15, Decimal(20))
    (13, 3)
    """
    return ceil(entries * Fraction(percent) / 100)


def rank_finishes(finishes: Iterable[FlightFinish]) -> list[list[int]]:
    """Entry numbers in groups that tie, best first. Only a player's best finish counts.

    >>> rank_finishes([FlightFinish(1, 1, 5, 20), FlightFinish(2, 2, 9, 40)])
    [[2], [1]]
    """
    best: dict[int, tuple[float, int]] = {}
    for number, player, place, entries in finishes:
        # Floats are safe here: equal fractions give equal floats, and no field is large enough for
        # unequal fractions to do so.
        mark = (place / entries, number)
        best[player] = min(mark, best.get(player, mark))
    groups = defaultdict(list)
    for share, number in best.values():
        groups[share].append(number)
    return [groups[share] for share in sorted(groups)]


def levels_up_to(levels: Sequence[BlindLevel], last_level: int | None) -> list[BlindLevel]:
    """The levels that a flight plays, which end with its last level."""
    numbers = level_numbers(levels)
    if last_level is None or last_level >= numbers[-1]:
        return list(levels)
    return list(levels[: numbers.index(last_level) + 1])


def play_order(stop: clock.Position) -> tuple[int, int]:
    """A key that sorts positions of the clock, earliest first."""
    return stop.row, -stop.ms_left


def resuming_at(levels: Sequence[BlindLevel], stops: Iterable[clock.Position]) -> clock.Position:
    """Where the next day starts: at the earliest stop, or the next level if it was between two."""
    first = min(stops, key=play_order)
    if first.ms_left and not levels[first.row].is_break:
        return first
    later = (row for row in range(first.row + 1, len(levels)) if not levels[row].is_break)
    return clock.start_of(levels, next(later, clock.last_row(levels)))
