"""Bounties are replayed from the knockouts, so undoing any one of them mends the whole chain."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from tournaments.rules.money import percent_of, share_evenly


@dataclass
class Bounties:
    """By entry. Always: what was bought = heads + won + forfeited + in_envelopes."""

    heads: dict[int, int] = field(default_factory=dict)
    won: Counter[int] = field(default_factory=Counter)
    forfeited: int = 0
    taken: dict[int, int] = field(default_factory=dict)  # the head that each went out with

    bought: Mapping[int, int] = field(default_factory=dict)

    in_envelopes: int = 0  # mystery bounties that are not yet drawn

    def collect_own(self) -> None:
        self.won.update(self.heads)
        self.heads = {}


def replay(
    bought: Mapping[int, int],
    knockouts: Iterable[tuple[int, Sequence[int]]],
    cash_percent: Decimal = Decimal(100),
) -> Bounties:
    """Each knockout is (who went out, who split the pot); nobody for a forfeit.

    Only those in `bought` have a head or can win one. Put out by anyone else, they keep their own.
    """
    bounties = Bounties(heads=dict(bought), bought=bought)
    for out, pot in knockouts:
        if out not in bought:
            continue
        head = bounties.taken[out] = bounties.heads.pop(out)
        winners = [winner for winner in pot if winner in bought]
        if not pot:
            bounties.forfeited += head
            continue
        if not winners:
            bounties.won[out] += head
            continue
        for winner, share in zip(winners, share_evenly(head, len(winners)), strict=True):
            cash = percent_of(share, cash_percent)
            bounties.won[winner] += cash
            bounties.heads[winner] += share - cash
    return bounties
