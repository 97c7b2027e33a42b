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


# Who went out, and who split the pot. Nobody does after a forfeit.
Pot = tuple[int, Sequence[int]]


def in_playing_order(knockouts: Sequence[Pot]) -> list[Pot]:
    """As given, except that a player goes out only after every pot that they won.

    Knockouts that form a circle have no such order, and are left out.

    >>> in_playing_order([(1, [3]), (2, [1])])
    [(2, [1]), (1, [3])]
    """
    pots_to_win = Counter(winner for _, pot in knockouts for winner in pot)
    waiting: dict[int, Sequence[int]] = {}
    ordered: list[Pot] = []
    for out, pot in knockouts:
        waiting[out] = pot
        to_try = [out]
        while to_try:
            player = to_try.pop()
            if player in waiting and not pots_to_win[player]:
                winners = waiting.pop(player)
                ordered.append((player, winners))
                for winner in winners:
                    pots_to_win[winner] -= 1
                to_try += winners
    return ordered


def replay(
    bought: Mapping[int, int],
    knockouts: Iterable[Pot],
    cash_percent: Decimal = Decimal(100),
) -> Bounties:
    """Only those in `bought` have a head or can win one. Put out by another, they keep theirs."""
    bounties = Bounties(heads=dict(bought), bought=bought)
    for out, pot in in_playing_order(list(knockouts)):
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
