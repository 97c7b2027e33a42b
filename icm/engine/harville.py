"""Malmuth-Harville equity: the best open place goes by share of the chips not yet placed."""

from collections.abc import Iterable

import numpy as np

from icm.engine import integral, subsets
from icm.engine.checks import MAX_MATRIX_PLAYERS, Floats, Number, check_prizes, check_stacks


def equity(stacks: Iterable[Number], prizes: Iterable[Number]) -> list[float]:
    """Each player's expected prize, within 1e-12 of the pool. Prizes count in the order given.

    >>> [round(share, 2) for share in equity([60_000, 30_000, 10_000], [500, 300, 200])]
    [412.38, 338.33, 249.29]
    """
    chips = check_stacks(stacks)
    return _expected(chips, check_prizes(prizes, len(chips))[:, None])[:, 0].tolist()


def finish_probabilities(stacks: Iterable[Number]) -> list[list[float]]:
    """Each player's chance of each place, as [player][place].

    >>> [round(chance, 2) for chance in finish_probabilities([3, 1])[0]]
    [0.75, 0.25]
    """
    chips = check_stacks(stacks, MAX_MATRIX_PLAYERS)
    return _expected(chips, np.eye(len(chips))).tolist()


def _expected(chips: Floats, ladders: Floats) -> Floats:
    alive = chips > 0
    places = np.count_nonzero(alive)
    contested, behind = ladders[:places], ladders[places:]
    expected = np.empty(ladders.shape)
    expected[alive] = _contest(chips[alive], contested)
    if len(behind):
        expected[~alive] = (behind / len(behind)).sum(axis=0)
    return expected


def _contest(chips: Floats, ladders: Floats) -> Floats:
    # Everyone is sure of the lowest prize, so only the places that pay more need the integral.
    sure = ladders.min(axis=0)
    extra = ladders - sure
    top = extra.max()
    if not top:
        return sure
    paid = np.flatnonzero(extra.any(axis=1))[-1] + 1
    extra = extra[:paid] / top
    method = subsets if len(chips) <= subsets.MOST_PLAYERS else integral
    won = method.expected_prizes(chips, extra)
    # Nothing is scaled to fit the pool, so this is a real check of the whole calculation.
    if not abs(won.sum() / extra.sum() - 1) < 1e-10:
        raise ArithmeticError("The equities do not add up to the prizes.")
    return sure + top * won.clip(0, 1)
