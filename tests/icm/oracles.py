"""Slow, plain ways to the same answers, sharing no code with the engine."""

from collections import defaultdict
from fractions import Fraction

import numpy as np


def exact_chances(stacks):
    """[player][place] in fractions, from a table over who has been placed."""
    chances = [[Fraction(0)] * len(stacks) for _ in stacks]
    placed = {frozenset(): Fraction(1)}
    for place in range(len(stacks)):
        following = defaultdict(Fraction)
        for done, chance in placed.items():
            waiting = [player for player in range(len(stacks)) if player not in done]
            chips = sum(stacks[player] for player in waiting)
            for player in waiting:
                share = Fraction(stacks[player], chips) if chips else Fraction(1, len(waiting))
                chances[player][place] += chance * share
                following[done | {player}] += chance * share
        placed = following
    return chances


def exact_equity(stacks, prizes):
    return [
        sum(chance * prize for chance, prize in zip(row, prizes, strict=False))
        for row in exact_chances(stacks)
    ]


def linear_equity(stacks, players):
    """For prizes n, n - 1, ..., 1 a player gets 1, and 1 more for each rival they outlast."""
    stacks = np.array(stacks, dtype=float)
    return [0.5 + (stacks[player] / (stacks[player] + stacks)).sum() for player in players]


def two_size_equity(big, bigs, small, smalls, prizes):
    """(a big stack's equity, a small one's), from a table over how many bigs are placed."""
    chance = np.zeros(bigs + 1, dtype=np.longdouble)
    chance[0] = 1
    placed = np.arange(bigs + 1, dtype=np.longdouble)
    to_bigs = np.longdouble(0)
    for place, prize in enumerate(prizes):
        big_chips = (bigs - placed) * big
        small_chips = np.maximum(smalls - (place - placed), 0) * small
        big_next = chance * big_chips / np.maximum(big_chips + small_chips, 1)
        to_bigs += prize * big_next.sum()
        chance -= big_next
        chance[1:] += big_next[:-1]
    return float(to_bigs / bigs), float((sum(prizes) - to_bigs) / smalls)
