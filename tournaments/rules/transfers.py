"""Who pays whom, so that everyone's balance ends at zero in few transfers.

A group whose balances add up to zero settles in one transfer less than it has members. The fewest
transfers therefore come from splitting the parties into the most such groups.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from math import prod
from typing import NamedTuple

Party = int | None  # a player's id, or None for the house
HOUSE: Party = None

# The best split is searched for while there are no more than this many ways to choose a group.
# That is 14 parties with different balances, and many more where balances repeat.
_MOST_CHOICES = 2**14
# With more, each balance gets this many tries at finding others that cancel it exactly.
_MOST_TRIES = 200


class Transfer(NamedTuple):
    payer: Party
    payee: Party
    amount: int


def through_the_house(balances: Mapping[int, int]) -> list[Transfer]:
    """`balances` is by player id, and is positive for a player who is owed money."""
    paying = [Transfer(player, HOUSE, -net) for player, net in balances.items() if net < 0]
    return paying + [Transfer(HOUSE, player, net) for player, net in balances.items() if net > 0]


def fewest_transfers(balances: Mapping[int, int]) -> list[Transfer]:
    """Settles the players' balances. The house takes or makes up what they do not add up to.

    >>> [tuple(one) for one in fewest_transfers({1: 50, 2: -20, 3: -30, 4: -10})]
    [(4, None, 10), (3, 1, 30), (2, 1, 20)]
    """
    parties: dict[int, list[Party]] = defaultdict(list)
    for player in sorted(balances, reverse=True):
        parties[balances[player]].append(player)
    parties[-sum(balances.values())].append(HOUSE)
    counts = tuple(sorted((net, len(alike)) for net, alike in parties.items() if net))
    transfers: list[Transfer] = []
    for group in _zero_sum_groups(counts):
        transfers += _within([(parties[net].pop(), net) for net in group])
    return transfers


def amended(told: Sequence[Transfer], balances: Mapping[int, int]) -> list[Transfer]:
    """Settles the balances, keeping the transfers that players were told of where they still fit.

    The house can both receive and pay, so it covers for a player who has settled at the desk.
    """
    while True:
        kept, left = _those_that_fit(told, balances)
        added = fewest_transfers(left)
        transfers = _joined([*kept, *added])
        if not kept or len(transfers) < len(_parties_to(transfers)):
            return transfers
        # Together they would be too many, so those around the change are planned again.
        changed = _parties_to(added)
        told = [one for one in kept if not changed & {one.payer, one.payee}]
        if len(told) == len(kept):
            told = []


def _those_that_fit(
    told: Iterable[Transfer], balances: Mapping[int, int]
) -> tuple[list[Transfer], dict[int, int]]:
    """The transfers that pay nobody too much, and the balances that they leave."""
    kept, left = [], Counter(balances)
    for payer, payee, amount in told:
        still_owes = payer is None or -left[payer] >= amount
        still_owed = payee is None or left[payee] >= amount
        if still_owes and still_owed:
            kept.append(Transfer(payer, payee, amount))
            left.update(movements(kept[-1:], sign=-1))
    return kept, left


def movements(transfers: Iterable[Transfer], sign: int = 1) -> Counter[int]:
    """What each player receives from these transfers. It is negative for one who pays."""
    received: Counter[int] = Counter()
    for payer, payee, amount in transfers:
        if payer is not None:
            received[payer] -= sign * amount
        if payee is not None:
            received[payee] += sign * amount
    return received


def _parties_to(transfers: Iterable[Transfer]) -> set[Party]:
    return {party for one in transfers for party in (one.payer, one.payee)}


def _joined(transfers: Iterable[Transfer]) -> list[Transfer]:
    sums: Counter[tuple[Party, Party]] = Counter()
    for payer, payee, amount in transfers:
        sums[payer, payee] += amount
    return [Transfer(payer, payee, amount) for (payer, payee), amount in sums.items()]


def _within(group: list[tuple[Party, int]]) -> Iterator[Transfer]:
    """Each transfer finishes its payer or its payee, and the last one finishes both."""
    payers = sorted((one for one in group if one[1] < 0), key=lambda one: one[1])
    payees = sorted((one for one in group if one[1] > 0), key=lambda one: one[1])
    payee, due = HOUSE, 0
    for payer, net in payers:
        owes = -net
        while owes:
            if not due:
                payee, due = payees.pop()
            amount = min(owes, due)
            yield Transfer(payer, payee, amount)
            owes, due = owes - amount, due - amount


@lru_cache(maxsize=32)  # Each player's own page asks for the same night's transfers.
def _zero_sum_groups(counts: tuple[tuple[int, int], ...]) -> list[list[int]]:
    """Splits balances, given with how many parties have each, into groups that add up to zero."""
    left = Counter(dict(counts))
    groups = []
    # Two balances that cancel each other are a group in some best split.
    for net in [net for net in left if net > 0]:
        pairs = min(left[net], left[-net])
        groups += [[net, -net]] * pairs
        left.subtract({net: pairs, -net: pairs})
    left = +left
    if not _can_search(left):
        groups += _take_easy_groups(left)
        left = +left
    if _can_search(left):
        return groups + _best_split(left)
    return [*groups, list(left.elements())]


def _can_search(left: Counter[int]) -> bool:
    return prod(count + 1 for count in left.values()) <= _MOST_CHOICES


def _take_easy_groups(left: Counter[int]) -> list[list[int]]:
    """Takes out of `left` the groups in which several parties exactly cancel one."""
    groups = []
    smallest_first = sorted(left, key=abs)
    opposite: dict[bool, list[int]] = {True: [], False: []}
    for net in smallest_first:
        smaller = opposite[net > 0]
        while left[net] and (others := _adding_up_to(-net, smaller, left)):
            groups.append([net, *others])
            left.subtract(groups[-1])
        if left[net]:
            opposite[net < 0].append(net)
    return groups


def _adding_up_to(target: int, smallest_first: list[int], left: Counter[int]) -> list[int]:
    """Some of the balances that are left, or none if a short search finds no exact sum."""
    tries: list[tuple[int, int, tuple[tuple[int, int], ...]]] = [(target, len(smallest_first), ())]
    for _ in range(_MOST_TRIES):
        if not tries:
            break
        rest, untried, chosen = tries.pop()
        if not rest:
            return [net for net, count in chosen for _ in range(count)]
        if untried:
            net = smallest_first[untried - 1]
            most = min(left[net], rest // net)
            # The last one added is tried first, and it takes as many of this balance as fit.
            for count in range(max(most - 3, 0), most + 1):
                taken = (*chosen, (net, count)) if count else chosen
                tries.append((rest - net * count, untried - 1, taken))
    return []


def _best_split(left: Counter[int]) -> list[list[int]]:
    """The split with the most groups, by dynamic programming over every choice of parties.

    A choice is numbered like an odometer, with a wheel for how many it takes of each balance.
    """
    wheels, totals = [], [0]
    for net, count in sorted(left.items()):
        wheels.append((net, len(totals), count + 1))
        totals = [total + net * taken for taken in range(count + 1) for total in totals]

    def with_one_less(choice: int) -> list[int]:
        return [choice - step for _, step, size in wheels if choice // step % size]

    most_groups = [0]
    for choice in range(1, len(totals)):
        best = max(map(most_groups.__getitem__, with_one_less(choice)))
        most_groups.append(best + (totals[choice] == 0))
    groups: list[list[int]] = []
    choice = len(totals) - 1
    while choice:
        if totals[choice] == 0:
            groups.append([])
        smaller = max(with_one_less(choice), key=most_groups.__getitem__)
        groups[-1].append(totals[choice] - totals[smaller])
        choice = smaller
    return groups
