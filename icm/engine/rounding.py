"""Round exact shares to a unit so that they still add up."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

Group = list[int]  # players who are rounded the same way
# Errors are compared in billionths of a unit, so that float noise cannot break a tie.
GRAIN = 10**9


def round_shares(
    shares: Sequence[Fraction],
    stacks: Sequence[float],
    total: int,
    unit: int,
    floor: int,
    cap: int | None = None,
) -> list[int]:
    """Rounds each place's `exact` amount to the unit, with no prize under `floor`.

    Equal stacks stay equal if any rounding allows it. Less than a unit goes to the chip leader.
    What that would put above `cap` goes to the next stacks that have room.
    """
    down = [max(share // unit * unit, floor) for share in shares]
    up = [-(-share // unit) * unit for share in shares]
    rounding = _Rounding(shares, down, up, total, unit)

    by_chips = sorted(range(len(stacks)), key=lambda player: -stacks[player])
    equals: dict[float, Group] = defaultdict(list)
    for player in by_chips:
        equals[stacks[player]].append(player)
    amounts = rounding.best(list(equals.values())) or rounding.best([[one] for one in by_chips])
    if cap is not None:
        excess = sum(max(amount - cap, 0) for amount in amounts)
        for player in by_chips:
            taken = min(excess, max(cap - amounts[player], 0))
            amounts[player] = min(amounts[player], cap) + taken
            excess -= taken
    return amounts


class _Raises:
    """For each number of players, the whole groups that are cheapest to round up: a knapsack."""

    def __init__(self, groups: list[tuple[int, Group]]) -> None:
        by_size: dict[int, list[tuple[int, Group]]] = defaultdict(list)
        for cost, group in sorted(groups, key=lambda priced: priced[0]):
            by_size[len(group)].append((cost, group))
        self.cost = np.zeros(1)
        self._steps = []
        # Among groups of one size the cheapest go first, so the only choice is how many.
        for size, priced in sorted(by_size.items()):
            before = self.cost
            self.cost = np.concatenate([before, np.full(size * len(priced), np.inf)])
            taken = np.zeros(len(self.cost), dtype=int)
            running = 0
            for count, (cost, _) in enumerate(priced, 1):
                running += cost
                reach = slice(count * size, count * size + len(before))
                cheaper = before + running < self.cost[reach]
                np.copyto(self.cost[reach], before + running, where=cheaper)
                np.copyto(taken[reach], count, where=cheaper)
            self._steps.append((size, priced, taken))

    def players(self, count: int) -> Group:
        chosen = []
        for size, priced, taken in reversed(self._steps):
            chosen += [player for _, group in priced[: taken[count]] for player in group]
            count -= size * taken[count]
        return chosen


@dataclass
class _Rounding:
    shares: Sequence[Fraction]
    down: list[int]
    up: list[int]
    total: int
    unit: int

    def best(self, groups: list[Group]) -> list[int]:
        """The best amounts that treat each group alike, or []. The leaders' group comes first."""
        leaders, *others = groups
        # Someone held at a floor that is off the unit goes up by less than a whole one.
        whole = [group for group in others if self._step(group) == self.unit]
        short = [group for group in others if 0 < self._step(group) < self.unit]
        by_unit, off_floor = self._raises(whole), self._raises(short)
        short_step = self._step(short[0]) if short else 0

        options = []
        for lead in (self.up[leaders[0]], self.down[leaders[0]]):
            spare = self.total - sum(self.down) - (lead - self.down[leaders[0]]) * len(leaders)
            plans = []
            for lifted, lift_cost in enumerate(off_floor.cost):
                raised, odd = divmod(spare - lifted * short_step, self.unit)
                if 0 <= raised < len(by_unit.cost):
                    error = lift_cost + by_unit.cost[raised] + self._lead_error(leaders, lead, odd)
                    plans.append((error, lifted, raised, odd))
            error, lifted, raised, odd = min(plans, default=(np.inf, 0, 0, 0))
            if error == np.inf:
                continue
            amounts = list(self.down)
            for player in off_floor.players(lifted) + by_unit.players(raised):
                amounts[player] = self.up[player]
            for player, extra in zip(leaders, _odd_shares(odd, len(leaders)), strict=True):
                amounts[player] = lead + extra
            options.append((error, amounts))
        return min(options, key=lambda option: option[0])[1] if options else []

    def _step(self, group: Group) -> int:
        return self.up[group[0]] - self.down[group[0]]

    def _error(self, player: int, amount: int) -> int:
        return round(abs(amount - self.shares[player]) * GRAIN / self.unit)

    def _lead_error(self, leaders: Group, lead: int, odd: int) -> int:
        extras = _odd_shares(odd, len(leaders))
        first, rest = (self._error(leaders[0], lead + extra) for extra in (extras[0], extras[-1]))
        return first + rest * (len(leaders) - 1)

    def _raises(self, groups: list[Group]) -> _Raises:
        def cost(player: int) -> int:
            return self._error(player, self.up[player]) - self._error(player, self.down[player])

        return _Raises([(cost(group[0]) * len(group), group) for group in groups])


def _odd_shares(odd: int, leaders: int) -> list[int]:
    """Joint leaders share the odd money if that keeps them equal; otherwise the first has it."""
    return [odd] + [0] * (leaders - 1) if odd % leaders else [odd // leaders] * leaders
