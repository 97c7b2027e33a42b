"""Rounding a payout table to the unit: one from the curve, and one of typed shares.

A typed share goes to the multiple of the unit just below it or just above it. Equal shares stay
equal. The top share takes what is left, and equal top shares split that.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from tournaments.rules.money import share_evenly
from tournaments.rules.payouts.curves import Ladder

# An exact amount is a float, so a whole number of units can come out a hair to either side.
_HAIR = 1e-6


def round_shares(
    exact: Sequence[float], pool: int, unit: int, floor: int, least_top: float = 0
) -> list[int] | None:
    """Rounds each place's `exact` amount to the unit, with no prize under `floor`.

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


@dataclass(frozen=True)
class Terms:
    """What the finished table must meet. It has two places or more."""

    pool: int
    places: int
    minimum: int = 1
    first: int | None = None
    last: int | None = None
    unit: int = 1

    @property
    def floor(self) -> int:
        """The least prize that the unit allows."""
        return self.last or -(-self.minimum // self.unit) * self.unit

    @property
    def ceiling(self) -> int:
        """The most units that a place can get under a pinned first. Second also gets odd money."""
        assert self.first
        return (self.first - (self.pool - self.first) % self.unit) // self.unit

    def can_be_met(self) -> bool:
        if self.floor % self.unit or self.floor < self.minimum:
            return False
        if self.first is None:
            return self.floor * self.places <= self.pool
        free = self.places - 1 - bool(self.last)
        rest = self.pool - self.first - (self.last or 0)
        if not free:
            return rest == 0
        return self.floor * free <= rest and rest // self.unit <= self.ceiling * free


def units_from(unit: int) -> Iterator[int]:
    """The unit, then ever finer ones: 25.00, 10.00, 5.00, 1.00, 0.50 ..."""
    yield unit
    for power in range(len(str(unit)), -1, -1):
        yield from (finer for finer in (5 * 10**power, 10**power) if finer < unit)


def round_ladder(ladder: Ladder, terms: Terms, *, hold_first: bool) -> list[int]:
    """Round from the bottom, carrying each tier's error to those above it.

    With `hold_first`, or a pinned first, first is settled beforehand and the others absorb all the
    rounding. That keeps the named curves in order however coarse the unit. Otherwise the ladder is
    rounded as typed shares are.
    """
    unit, pool = terms.unit, terms.pool
    if not (hold_first or terms.first):
        return _as_shares(ladder, terms)
    steps = [
        (size, amount / unit)
        for size, amount in zip(ladder.sizes[1:], ladder.amounts[1:], strict=True)
    ]
    tail = [terms.last] if terms.last else []
    if tail:
        size, amount = steps.pop()
        if size > 1:
            steps.append((size - 1, amount))
    free, floor = terms.places - 1 - len(tail), terms.floor // unit
    money = pool - sum(tail)
    if terms.first:
        budget, odd = divmod(money - terms.first, unit)
        rest = [count * unit for count in _fill(steps, budget, floor, terms.ceiling)]
        if rest:
            rest[0] += odd
        return [terms.first, *rest, *tail]
    whole = money // unit
    budget = _round((money - ladder.amounts[0]) / unit)
    budget = max(floor * free, min(budget, whole * free // (free + 1)))
    counts = _fill(steps, budget, floor, whole - budget)
    return [money - sum(counts) * unit, *(count * unit for count in counts), *tail]


def _as_shares(ladder: Ladder, terms: Terms) -> list[int]:
    # If too many shares are under one unit, every better place must help to pay them.
    for choice in (ladder, ladder.lifted_to(terms.floor, terms.pool)):
        if prizes := round_shares(choice.by_place(), terms.pool, terms.unit, terms.floor):
            return prizes
    return share_evenly(terms.pool, terms.places)


def _fill(steps: list[tuple[int, float]], budget: int, floor: int, ceiling: int) -> list[int]:
    """Units for each place below first. The budget is spent exactly."""
    counts: list[int] = []
    places = sum(size for size, _ in steps)
    wanted = sum(size * ideal for size, ideal in steps)
    for size, ideal in reversed(steps):
        low = max(floor, -((ceiling * (places - size) - budget) // size))
        high = budget // places
        if low > high:
            # So near an even split that no one prize suits the whole tier.
            return share_evenly(budget, places) + counts[::-1]
        # A tier takes what carry it can by rounding the other way, and at least its own share.
        carry = budget - wanted
        share = ideal / wanted if wanted > ideal * size else 1 / size
        nudge = max(abs(carry) * share, min(abs(carry) / size, 0.499))
        floor = min(max(_round(ideal + math.copysign(nudge, carry)), low), high)
        counts += [floor] * size
        budget, places, wanted = budget - floor * size, places - size, wanted - ideal * size
    return counts[::-1]


def _round(number: float) -> int:
    """Rounds to the nearest whole. Halves go down, which leaves the odd unit to a better place."""
    return math.ceil(number - 0.5 - 1e-9)
