"""Rounding typed shares: each goes to the multiple of the unit just below it or just above it.

Equal shares stay equal. The top share takes what is left, and equal top shares split that.
"""

import math
from collections.abc import Sequence
from itertools import groupby

from tournaments.rules.money import share_evenly

# An exact amount is a float, so a whole number of units can come out a hair to either side.
_HAIR = 1e-6


def round_shares(
    exact: Sequence[float], pool: int, unit: int, floor: int, least_top: float = 0
) -> list[int] | None:
    """`exact` has each place's amount, and adds up to the pool. No prize is under `floor`.

    Returns None if the top prize would be under `least_top`, or under the next prize, even with
    every other share rounded down.

    >>> round_shares([175, 175, 100, 50], pool=500, unit=10, floor=10)
    [175, 175, 100, 50]
    """
    tied = exact.count(exact[0])
    wanted = [amount / unit for amount in exact[tied:]]
    units = [max(math.floor(one + _HAIR), floor // unit) for one in wanted]
    if not units:
        return share_evenly(pool, tied)

    def top_stays_ahead(spent: int, next_prize: int) -> bool:
        return (pool - spent * unit) // tied >= max(next_prize * unit, least_top)

    spent = sum(units)
    if not top_stays_ahead(spent, units[0]):
        return None
    # The units that the places already rounded have had too few of. Those above make it up.
    carry = _nearest(sum(wanted)) - sum(wanted)
    end = len(units)
    for low, run in groupby(units[::-1]):
        start = end - len(list(run))
        carry += sum(wanted[start:end]) - low * (end - start)
        next_prize = max(units[0], low + 1)
        choices = [
            count
            for count in _ways_to_round_up(wanted[start:end], low)
            if top_stays_ahead(spent + count, next_prize)
        ]
        raised = _nearest_of([0, *choices], carry)
        units[start : start + raised] = [low + 1] * raised
        spent, carry, end = spent + raised, carry - raised, start
    return share_evenly(pool - spent * unit, tied) + [count * unit for count in units]


def _ways_to_round_up(wanted: Sequence[float], low: int) -> list[int]:
    """How many of these places may get a unit more than `low`: the best ones, and whole ties."""
    counts = [0]
    for amount, tie in groupby(wanted):
        if amount > low + _HAIR:
            counts.append(counts[-1] + len(list(tie)))
    return counts[1:]


def _nearest_of(choices: Sequence[int], number: float) -> int:
    """Halves go down, which leaves the odd unit to a better place."""
    return min(choices, key=lambda choice: abs(number - _HAIR - choice))


def _nearest(number: float) -> int:
    return _nearest_of([math.floor(number), math.ceil(number)], number)
