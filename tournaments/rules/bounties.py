"""Bounties, and the amounts in mystery envelopes.

Bounties are replayed from the knockouts, so undoing any one of them mends the whole chain.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple, TypeVar

from tournaments.rules.money import percent_of, share_evenly

# With these, the top 7 of 949 envelopes hold 55%, as they did at the 2024 WSOP.
_SHARED_EVENLY = 0.35
_STEEPNESS = 1.7


@dataclass
class Bounties:
    """The bounties by entry id. What was bought = heads + won + forfeited + in_envelopes."""

    heads: dict[int, int] = field(default_factory=dict)
    won: Counter[int] = field(default_factory=Counter)
    forfeited: int = 0
    # By `Pot.key`: what the head was worth, and the entries that were paid it.
    taken: dict[tuple[int, int], int] = field(default_factory=dict)
    paid_to: dict[tuple[int, int], list[int]] = field(default_factory=dict)

    in_envelopes: int = 0  # mystery bounties that are not yet drawn

    def collect_own(self) -> None:
        self.won.update(self.heads)
        self.heads = {}


class Bought(NamedTuple):
    """A bounty that was put on an entry's head. Moments are the event's revisions."""

    entry: int
    bounty: int
    moment: int = 0


class Pot(NamedTuple):
    """Who went out, and who split the pot. `by` is None after a forfeit."""

    out: int
    by: Sequence[int] | None
    moment: int = 1
    rebought: bool = False  # they then bought a new head, and played on

    @property
    def key(self) -> tuple[int, int]:
        """Names the head that was lost. An entry's last head is (its id, 0)."""
        return self.out, self.moment if self.rebought else 0


_Head = TypeVar("_Head", bound=Hashable)


def in_playing_order(
    knockouts: Sequence[tuple[_Head, Sequence[_Head]]],
) -> list[tuple[_Head, Sequence[_Head]]]:
    """Reorders knockouts so that each player goes out only after every pot that they won.

    Knockouts that form a circle have no such order, and are left out.

    >>> in_playing_order([(1, [3]), (2, [1])])
    [(2, [1]), (1, [3])]
    """
    pots_to_win = Counter(winner for _, pot in knockouts for winner in pot)
    waiting: dict[_Head, Sequence[_Head]] = {}
    ordered = []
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
    bought: Iterable[Bought], pots: Sequence[Pot], cash_percent: Decimal = Decimal(100)
) -> Bounties:
    """Replays the pots. A player put out only by players who bought no head keeps their own."""
    lost_at = defaultdict(list)
    for pot in pots:
        if pot.rebought:
            lost_at[pot.out].append(pot.moment)

    def head_at(entry: int, moment: int) -> tuple[int, int]:
        """A player who rebuys carries one head after another. This names the one at a moment."""
        if entry not in lost_at:
            return entry, 0
        return entry, min((lost for lost in lost_at[entry] if lost > moment), default=0)

    heads: dict[tuple[int, int], int] = defaultdict(int)
    first_bought: dict[int, int] = {}
    for entry, bounty, moment in bought:
        heads[head_at(entry, moment)] += bounty
        first_bought[entry] = min(moment, first_bought.get(entry, moment))
    winners_of = {
        pot.key: [
            head_at(winner, pot.moment)
            for winner in pot.by or ()
            if first_bought.get(winner, pot.moment) < pot.moment
        ]
        for pot in pots
    }
    forfeits = {pot.key for pot in pots if pot.by is None}

    bounties = Bounties()
    for out, winners in in_playing_order(list(winners_of.items())):
        if out not in heads:
            continue
        head = bounties.taken[out] = heads.pop(out)
        bounties.paid_to[out] = [entry for entry, _ in winners]
        if out in forfeits:
            bounties.forfeited += head
        elif not winners:
            bounties.won[out[0]] += head
        else:
            for winner, share in zip(winners, share_evenly(head, len(winners)), strict=True):
                cash = percent_of(share, cash_percent)
                bounties.won[winner[0]] += cash
                heads[winner] += share - cash
    for (entry, _), head in heads.items():
        bounties.heads[entry] = bounties.heads.get(entry, 0) + head
    return bounties


def usual_envelopes(pool: int, count: int, unit: int) -> list[int]:
    """The usual amounts: round numbers that add up to the pool, largest first.

    >>> usual_envelopes(1500, 6, 1)
    [670, 260, 180, 140, 130, 120]
    """
    if count < 1:
        return []
    weights = [rank**-_STEEPNESS for rank in range(1, count + 1)]
    steep = pool * (1 - _SHARED_EVENLY) / sum(weights)
    amounts, meant, given = [], 0.0, 0
    for weight in weights[:-1]:
        # What rounding takes from one envelope goes to the next.
        meant += pool * _SHARED_EVENLY / count + steep * weight
        amounts.append(_rounded_down(int(meant) - given, unit))
        given += amounts[-1]
    return sorted([*amounts, pool - given], reverse=True)


def fit_envelopes(typed: Sequence[int], pool: int, count: int) -> list[int] | None:
    """The typed amounts, if they make the pool. With fewer players, the smallest are joined.

    >>> fit_envelopes([600, 300, 100, 100], 1100, 3)
    [600, 300, 200]
    """
    if sum(typed) != pool or not 0 < count <= len(typed):
        return None
    amounts = sorted(typed, reverse=True)
    kept, spare = amounts[:count], amounts[count:]
    ways = min(len(spare), count)
    for back, part in enumerate(share_evenly(sum(spare), ways) if ways else (), 1):
        kept[-back] += part
    return sorted(kept, reverse=True)


def _rounded_down(amount: int, unit: int) -> int:
    """Rounds down to two significant figures, or to the event's unit if that is coarser."""
    step = 10 ** max(len(str(amount)) - 2, 0)
    if step < unit <= amount:
        step = unit
    return amount - amount % step
