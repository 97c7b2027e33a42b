"""Finishing order and what each place wins."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from tournaments.rules.money import share_evenly


@dataclass(frozen=True)
class Finisher:
    number: int  # of the entry
    stack: int | None = None
    table: int | None = None


@dataclass(frozen=True)
class Placing:
    number: int
    place: int
    prize: int
    tied: bool
    shared_by: int = field(default=1, compare=False)


def rank_hand(out: Iterable[Finisher], *, by_table: bool = False) -> list[list[Finisher]]:
    """Ranks one hand's players in groups that tie, best first. Those with no stack tie for last."""
    ranks: dict[int, list[Finisher]] = defaultdict(list)
    for rivals in _rivals(out, by_table):
        stacks = sorted({_stack(finisher) for finisher in rivals}, reverse=True)
        for finisher in rivals:
            ranks[stacks.index(_stack(finisher))].append(finisher)
    return [ranks[rank] for rank in sorted(ranks)]


def missing_stacks(
    out: Sequence[Finisher], best_place: int, prizes: Sequence[int], *, by_table: bool = False
) -> list[Finisher]:
    """The players who have no stack given, although a prize depends on it."""
    if len(set(prizes_from(best_place, len(out), prizes))) == 1:
        return []
    contested = (rivals for rivals in _rivals(out, by_table) if len(rivals) > 1)
    return [finisher for rivals in contested for finisher in rivals if finisher.stack is None]


def award(
    groups: Iterable[Sequence[Finisher]], best_place: int, prizes: Sequence[int]
) -> Iterator[Placing]:
    """Gives places and prizes. A tie takes the best place it covers, and shares their prizes."""
    place = best_place
    for group in groups:
        shares = share_evenly(sum(prizes_from(place, len(group), prizes)), len(group))
        for number, share in zip(sorted(f.number for f in group), shares, strict=True):
            yield Placing(number, place, share, tied=len(group) > 1, shared_by=len(group))
        place += len(group)


def extras_won(placing: Placing | None, extras: Iterable[tuple[int, str]]) -> tuple[str, ...]:
    """The non-cash prizes that a placing wins. A tie shares those of every place that it covers."""
    if placing is None:
        return ()
    covered = range(placing.place, placing.place + placing.shared_by)
    suffix = " (shared)" if placing.tied else ""
    return tuple(what + suffix for place, what in extras if place in covered)


def prizes_from(place: int, count: int, prizes: Sequence[int]) -> list[int]:
    """
    >>> prizes_from(2, 3, [500, 300, 200])
    [300, 200, 0]
    """
    paid = list(prizes[place - 1 : place - 1 + count])
    return paid + [0] * (count - len(paid))


def _rivals(out: Iterable[Finisher], by_table: bool) -> Iterable[list[Finisher]]:
    tables: dict[int | None, list[Finisher]] = defaultdict(list)
    for finisher in out:
        tables[finisher.table if by_table else None].append(finisher)
    return tables.values()


def _stack(finisher: Finisher) -> int:
    return -1 if finisher.stack is None else finisher.stack
