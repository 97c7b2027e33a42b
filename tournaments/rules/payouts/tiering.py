"""Which places share a prize."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import TypeVar

from tournaments.rules.seating import usual_final_table

# Past the last few tables, a tier holds about this share of the places above it.
GROWTH = 0.2


@dataclass(frozen=True)
class Tier:
    place_from: int
    place_to: int
    amount: int

    @property
    def places(self) -> int:
        return self.place_to - self.place_from + 1


def tiers(prizes: Iterable[int]) -> list[Tier]:
    """Runs of equal prizes."""
    found, place = [], 1
    for amount, run in groupby(prizes):
        count = len(list(run))
        found.append(Tier(place, place + count - 1, amount))
        place += count
    return found


def tier_sizes(places: int, table_size: int) -> list[int]:
    """The final table place by place, the second table in threes, then whole tables."""
    final = usual_final_table(table_size)
    second_table = 2 * table_size - final
    parts = max(1, round(second_table / 3))
    ends = list(range(final + 1))
    ends += [final + second_table * part // parts for part in range(1, parts + 1)]
    while ends[-1] < places:
        tables = max(1, round(ends[-1] * GROWTH / table_size))
        # A long list ends on one wide tier, not on a stub.
        if tables > 1 and places - ends[-1] < 1.5 * tables * table_size:
            break
        ends.append(ends[-1] + tables * table_size)
    ends = [end for end in ends if end < places] + [places]
    return [end - start for start, end in pairwise(ends)]


Value = TypeVar("Value")


def span(first: int, last: int) -> str:
    return str(first) if first == last else f"{first}–{last}"


def runs(values: Iterable[Value]) -> Iterator[tuple[str, Value]]:
    """Each run of equal values, with the places that it covers."""
    last = 0
    for value, run in groupby(values):
        first, last = last + 1, last + len(list(run))
        yield span(first, last), value
