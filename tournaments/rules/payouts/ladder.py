"""A payout table before rounding, and the ways to bend one without changing its total."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import groupby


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
