"""The shape of a real payout table before rounding, and the ways to bend one."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from itertools import accumulate, groupby, pairwise

from tournaments.rules.payouts.tiering import tier_sizes

Points = Sequence[tuple[int, float]]

SHORT_TABLES = {
    "top-heavy": [(100,), (72, 28), (58, 27, 15), (49, 26, 15, 10), (42, 25, 15, 10, 8)],
    "balanced": [(100,), (65, 35), (50, 30, 20), (42, 28, 18, 12), (36, 25, 17, 12, 10)],
    "flat": [(100,), (60, 40), (44, 32, 24), (36, 28, 21, 15), (31, 24, 19, 15, 11)],
}
# First prize as a share of the pool, by places paid.
FIRST_SHARE: dict[str, Points] = {
    "top-heavy": [(5, 0.42), (12, 0.30), (30, 0.275), (70, 0.26), (1000, 0.16), (20_000, 0.102)],
    "balanced": [(5, 0.36), (12, 0.26), (30, 0.24), (70, 0.22), (1000, 0.13), (20_000, 0.075)],
    "flat": [(5, 0.31), (12, 0.21), (30, 0.19), (70, 0.175), (1000, 0.11), (20_000, 0.056)],
}
# Last prize as a share of the average prize, by places paid, and each curve's multiple of it.
LAST_SHARE: Points = [(6, 0.45), (12, 0.30), (30, 0.25)]
LAST_FACTOR = {"top-heavy": 0.8, "balanced": 1.0, "flat": 1.25}

# Real tables fall by a nearly steady ratio through the final table, then bend into a slower
# power law. These place the bend and shape the two parts; docs/payout-method.md has the formula.
BEND_PLACE = 10
BEND_IN_SHORT_TABLES = 0.75  # of the way down
HEAD_SHIFT = 6
TAIL_EASE = 1.2
# How much of the fall from first to last, in logarithms, may come before the bend.
LEAST_HEAD, MOST_HEAD = 0.3, 0.9


@dataclass(frozen=True)
class Ladder:
    """Each of the `sizes[i]` places of a tier gets `amounts[i]`. First is a tier of its own."""

    sizes: Sequence[int]
    amounts: Sequence[float]

    @classmethod
    def of_shares(cls, shares: Sequence[Decimal | int]) -> "Ladder":
        runs = [(float(share), len(list(run))) for share, run in groupby(shares[1:])]
        return cls([1, *(size for _, size in runs)], [float(shares[0]), *(one for one, _ in runs)])

    @property
    def places(self) -> int:
        return sum(self.sizes)

    @property
    def total(self) -> float:
        return sum(size * amount for size, amount in zip(self.sizes, self.amounts, strict=True))

    def by_place(self) -> list[float]:
        tiers = zip(self.sizes, self.amounts, strict=True)
        return [amount for size, amount in tiers for _ in range(size)]

    def on_top_of(self, base: int, pool: int) -> "Ladder":
        """Give every place the base, and share the rest of the pool in proportion."""
        scale = (pool - base * self.places) / self.total
        return Ladder(self.sizes, [base + amount * scale for amount in self.amounts])

    def lifted_to(self, floor: int, pool: int) -> "Ladder":
        """Scale to the pool, raising prizes under the floor at the cost of all those above."""
        money, weight = pool, self.total
        for size, amount in zip(self.sizes[:0:-1], self.amounts[:0:-1], strict=True):
            if amount * money >= floor * weight:
                break
            money, weight = money - floor * size, weight - amount * size
        return Ladder(self.sizes, [max(floor, one * money / weight) for one in self.amounts])

    def with_last(self, last: int, pool: int) -> "Ladder":
        steps = Ladder(self.sizes, [amount - self.amounts[-1] for amount in self.amounts])
        if not steps.total:
            steps = Ladder.of_shares([1] * (self.places - 1) + [0])
        return steps.on_top_of(last, pool)

    def with_first(self, first: int, floor: int, *, keep_last: bool = False) -> "Ladder":
        """Slide towards winner-takes-all, or towards an even split, until first is as asked."""
        if first >= self.amounts[0]:
            limit = [self.total - floor * (self.places - 1)] + [floor] * (len(self.sizes) - 1)
        elif keep_last:
            even = (self.total - floor * self.sizes[-1]) / (self.places - self.sizes[-1])
            limit = [even] * (len(self.sizes) - 1) + [floor]
        else:
            limit = [self.total / self.places] * len(self.sizes)
        span = limit[0] - self.amounts[0]
        way = min(max((first - self.amounts[0]) / span, 0), 1) if span else 0
        amounts = [now + (end - now) * way for now, end in zip(self.amounts, limit, strict=True)]
        return Ladder(self.sizes, amounts)


@lru_cache(maxsize=256)
def named_curve(curve: str, places: int, table_size: int) -> Ladder:
    """A named curve's ladder, in proportions only. The caller scales it to a pool."""
    if places <= len(SHORT_TABLES[curve]):
        return Ladder.of_shares(SHORT_TABLES[curve][places - 1])
    first = _between(FIRST_SHARE[curve], places)
    last = _between(LAST_SHARE, places) * LAST_FACTOR[curve] / places
    return pinned_curve(1, first, last, places, table_size)


def pinned_curve(pool: float, first: float, last: float, places: int, table_size: int) -> Ladder:
    """Fall from first to last, with the prize at the bend solved so that the pool is paid."""
    sizes = tier_sizes(places, table_size)
    middles = [end - (size - 1) / 2 for end, size in zip(accumulate(sizes), sizes, strict=True)]
    bend = min(BEND_PLACE, 1 + BEND_IN_SHORT_TABLES * (middles[-1] - 1))
    heads = [_height(at + HEAD_SHIFT, 1 + HEAD_SHIFT, bend + HEAD_SHIFT) for at in middles]
    tails = [_height(at, bend, middles[-1]) ** TAIL_EASE for at in middles]

    def ladder(head: float, sag: float = 0) -> Ladder:
        power, ratio = math.exp(sag), first / last
        heights = (tail + head * (top - tail) for top, tail in zip(heads, tails, strict=True))
        return Ladder(sizes, [last * ratio**height**power for height in heights])

    # Pins that no bend can meet make the whole curve sag or bulge.
    if ladder(MOST_HEAD).total > pool:
        return _solve(lambda sag: ladder(MOST_HEAD, sag), 0, 8, pool)
    if ladder(LEAST_HEAD).total < pool:
        return _solve(lambda sag: ladder(LEAST_HEAD, sag), -12, 0, pool)
    return _solve(ladder, LEAST_HEAD, MOST_HEAD, pool)


def _height(at: float, start: float, end: float) -> float:
    """Falls from 1 at `start` to 0 at `end`, in a straight line against the logarithm of `at`."""
    return min(max(math.log(end / at) / math.log(end / start), 0), 1)


def _solve(ladder: Callable[[float], Ladder], low: float, high: float, pool: float) -> Ladder:
    """Bisects for the ladder that pays the pool. Its total must fall as its argument grows."""
    for _ in range(36):
        middle = (low + high) / 2
        low, high = (middle, high) if ladder(middle).total > pool else (low, middle)
    return ladder(high)


def _between(points: Points, places: int) -> float:
    """Interpolates between the points on log-log scales. Beyond the ends, the value is constant."""
    if places <= points[0][0]:
        return points[0][1]
    for (left, low), (right, high) in pairwise(points):
        if places <= right:
            return low * (high / low) ** (math.log(places / left) / math.log(right / left))
    return points[-1][1]
