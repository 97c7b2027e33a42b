"""Bounties are replayed from the knockouts, so undoing any one of them mends the whole chain."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from tournaments.rules.money import percent_of, share_evenly


@dataclass
class Bounties:
    """By entry. Always: what was bought = heads + won + forfeited."""

    heads: dict[int, int] = field(default_factory=dict)
    won: Counter[int] = field(default_factory=Counter)
    forfeited: int = 0
    taken: dict[int, int] = field(default_factory=dict)  # the head that each went out with

    def collect_own(self) -> None:
        self.won.update(self.heads)
        self.heads = {}


def replay(
    bought: Mapping[int, int],
    knockouts: Iterable[tuple[int, Sequence[int]]],
    cash_percent: Decimal = Decimal(100),
) -> Bounties:
    """Each knockout is (who went out, who split the pot); nobody for a forfeit."""
    bounties = Bounties(heads=dict(bought))
    for out, winners in knockouts:
        head = bounties.taken[out] = bounties.heads.pop(out)
        if not winners:
            bounties.forfeited += head
            continue
        for winner, share in zip(winners, share_evenly(head, len(winners)), strict=True):
            cash = percent_of(share, cash_percent)
            bounties.won[winner] += cash
            bounties.heads[winner] += share - cash
    return bounties
