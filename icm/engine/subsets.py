"""Expected prizes from a table over who is still unplaced: the quickest way at a final table."""

from functools import cache

import numpy as np

from icm.engine.checks import Floats

MOST_PLAYERS = 10


def expected_prizes(chips: Floats, ladders: Floats) -> Floats:
    """Expected prizes as [player, ladder]. Stacks are above zero; ladders are [place, ladder]."""
    chips = chips / chips.max()
    chance = np.ones(1)
    per_chip = []
    for unplaced, before, just_placed in _layers(len(chips))[: len(ladders)]:
        flow = chance / (unplaced @ chips)
        per_chip.append(flow @ unplaced)
        chance = np.vecdot(flow[before], chips[just_placed])
    expected = (np.array(per_chip) * chips).T @ ladders
    # Equal stacks get the very same float, whatever order their terms were added in.
    return expected[(chips[:, None] == chips).argmax(axis=1)]


@cache
def _layers(players: int) -> list[tuple[Floats, np.ndarray, np.ndarray]]:
    """For each place: who is unplaced in each set, and the ways into each set of the next place."""
    sets = np.arange(1 << players)
    placed = (sets[:, None] >> np.arange(players)) & 1
    by_size = [sets[placed.sum(axis=1) == size] for size in range(players + 1)]
    layers = []
    for size in range(players):
        following = by_size[size + 1]
        just_placed = np.nonzero(placed[following])[1].reshape(len(following), -1)
        before = np.searchsorted(by_size[size], following[:, None] - (1 << just_placed))
        layers.append((1.0 - placed[by_size[size]], before, just_placed))
    return layers
