"""Bounties, and the amounts in mystery envelopes.

Bounties are replayed from the knockouts, so undoing any one of them mends the whole chain.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from tournaments.rules.money import percent_of, share_evenly

# With these, the top 7 of 949 envelopes hold 55%, as they did at the 2024 WSOP.
_SHARED_EVENLY = 0.35
_STEEPNESS = 1.7

# A player who rebuys carries one head after another. Each is named by the entry's id and the moment
# of the rebuy that replaced it, which is 0 for the last.
Head = tuple[int, int]


@dataclass
class Bounties:
    """The bounties by entry id. What was bought = heads + won + forfeited + in_envelopes."""

    heads: dict[int, int] = field(default_factory=dict)
    won: Counter[int] = field(default_factory=Counter)
    forfeited: int = 0
    # By `Pot.key`: what the head was worth, and the entries that were paid it.
    taken: dict[Head, int] = field(default_factory=dict)
    paid_to: dict[Head, list[int]] = field(default_factory=dict)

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
    rebought: int = 0  # the moment at which they then bought a new head, and played on

    @property
    def key(self) -> Head:
        return self.out, self.rebought


def _head_at(pots: Sequence[Pot]) -> Callable[[int, int], Head]:
    """Makes the function that names an entry's head at a moment.

    All that was recorded before a rebuy belongs to the head before it, so a rebuy moves no money.
    """
    rebuys = defaultdict(list)
    for pot in pots:
        rebuys[pot.out].append(pot.rebought)
    return lambda entry, moment: (
        entry,
        min((at for at in rebuys[entry] if at > moment), default=0),
    )


def has_circle(pots: Sequence[Pot]) -> bool:
    """Whether a head won the pot in which it was lost, directly or through others."""
    head_at = _head_at(pots)
    knockouts = {pot.key: [head_at(by, pot.moment) for by in pot.by or ()] for pot in pots}
    return len(_in_playing_order(knockouts)) < len(pots)


def _in_playing_order(knockouts: dict[Head, list[Head]]) -> list[Head]:
    """Orders lost heads so that each follows every pot that it won. Circles are left out."""
    pots_to_win = Counter(winner for pot in knockouts.values() for winner in pot)
    ordered = [out for out in knockouts if not pots_to_win[out]]
    for out in ordered:  # The list grows as it is read.
        for winner in knockouts[out]:
            pots_to_win[winner] -= 1
            if winner in knockouts and not pots_to_win[winner]:
                ordered.append(winner)
    return ordered


def replay(
    bought: Iterable[Bought],
    pots: Sequence[Pot],
    cash_percent: Decimal = Decimal(100),
    *,
    for_anyone: bool = False,
) -> Bounties:
    """Replays the pots. A player put out only by players who bought no head keeps their own.

    With `for_anyone`, a winner needs no head of their own, and without one is paid all in cash.
    """
    head_at = _head_at(pots)
    heads: dict[Head, int] = defaultdict(int)
    first_bought: dict[int, int] = {}
    for entry, bounty, moment in bought:
        heads[head_at(entry, moment)] += bounty
        first_bought[entry] = min(moment, first_bought.get(entry, moment))
    moments = {pot.key: pot.moment for pot in pots}

    def had_bounty(entry: int, moment: int) -> bool:
        return first_bought.get(entry, moment) < moment

    winners_of = {
        pot.key: [
            head_at(winner, pot.moment)
            for winner in pot.by or ()
            if for_anyone or had_bounty(winner, pot.moment)
        ]
        for pot in pots
    }
    forfeits = {pot.key for pot in pots if pot.by is None}

    bounties = Bounties()
    for out in _in_playing_order(winners_of):
        if out not in heads:
            continue
        winners = winners_of[out]
        head = bounties.taken[out] = heads.pop(out)
        bounties.paid_to[out] = [entry for entry, _ in winners]
        if out in forfeits:
            bounties.forfeited += head
        elif not winners:
            bounties.won[out[0]] += head
        else:
            for winner, share in zip(winners, share_evenly(head, len(winners)), strict=True):
                cash = share
                if had_bounty(winner[0], moments[out]):
                    cash = percent_of(share, cash_percent)
                    heads[winner] += share - cash
                bounties.won[winner[0]] += cash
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
