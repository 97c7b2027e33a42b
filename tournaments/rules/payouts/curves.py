"""The shape of a real payout table."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, pairwise

from tournaments.rules.payouts.ladder import Ladder
from tournaments.rules.payouts.tiering import tier_sizes

Points = Sequence[tuple[int, float]]

SHORT_TABLES = {
    "top-heavy": [(100,), (72, 28), (58, 27, 15), (49, 26, 15, 10), (42, 25, 15, 10, 8)],
    "balanced": [(100,), (65, 35), (50, 30, 20), (42, 28, 18, 12), (36, 25, 17, 12, 10)],
    "flat": [(100,), (60, 40), (44, 32, 24), (36, 28, 21, 15), (31, 24, 19, 15, 11)],
}
# First prize as a share of the pool, by places paid.
FIRST_SHARE: dict[str, Points] = {
    "top-heavy": [(5, 0.42), (12, 0.30), (30, 0.275), (70, 0.26), (1000, 0.16), (20_000, 0.093)],
    "balanced": [(5, 0.36), (12, 0.26), (30, 0.24), (70, 0.22), (1000, 0.13), (20_000, 0.075)],
    "flat": [(5, 0.31), (12, 0.21), (30, 0.19), (70, 0.175), (1000, 0.11), (20_000, 0.063)],
}
# Last prize as a share of the average prize, by places paid, and each curve's multiple of it.
LAST_SHARE: Points = [(6, 0.45), (12, 0.30), (30, 0.25)]
LAST_FACTOR = {"top-heavy": 0.8, "balanced": 1.0, "flat": 1.25}
# The q of (place + q)^-a, by places paid. Short tables fall by a steady ratio, which a large q
# gives; long ones fall like a power law.
SHIFT: Points = [(15, 10.0), (1000, 0.7)]
STEEPEST = 60.0


@lru_cache(maxsize=256)
def named_curve(curve: str, places: int, table_size: int) -> Ladder:
    """In proportion only: scale it to a pool."""
    if places <= len(SHORT_TABLES[curve]):
        return Ladder.of_shares(SHORT_TABLES[curve][places - 1])
    first = _between(FIRST_SHARE[curve], places)
    last = _between(LAST_SHARE, places) * LAST_FACTOR[curve] / places
    return pinned_curve(1, first, last, places, table_size)


def pinned_curve(pool: float, first: float, last: float, places: int, table_size: int) -> Ladder:
    """Fall from first to last along (place + q)^-a, with `a` solved so that the pool is paid."""
    sizes = tier_sizes(places, table_size)
    shift = _between(SHIFT, places)
    middles = [end - (size - 1) / 2 for end, size in zip(accumulate(sizes), sizes, strict=True)]
    logs = [math.log((middle + shift) / (1 + shift)) for middle in middles]

    def ladder(power: float) -> Ladder:
        falls = [math.expm1(-power * log) for log in logs]
        return Ladder(sizes, [first - (first - last) * fall / falls[-1] for fall in falls])

    # Lopsided, so that halving never lands on a power of zero.
    low, high = -STEEPEST / math.pi, STEEPEST
    for _ in range(40):
        power = (low + high) / 2
        low, high = (power, high) if ladder(power).total > pool else (low, power)
    return ladder(high)


def _between(points: Points, places: int) -> float:
    """Straight lines on log-log paper, level beyond the ends."""
    if places <= points[0][0]:
        return points[0][1]
    for (left, low), (right, high) in pairwise(points):
        if places <= right:
            return low * (high / low) ** (math.log(places / left) / math.log(right / left))
    return points[-1][1]
