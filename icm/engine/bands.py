"""Stand-ins for a large field: a few stack sizes that speak for a crowd of similar ones.

Everything that the integral needs from a player is a smooth function of the logarithm of their
stack. So a crowded band of sizes is replaced by Chebyshev points, and a polynomial through those
points carries sums one way and results the other, to the precision of a float.
"""

from dataclasses import dataclass

import numpy as np
from numpy.polynomial import chebyshev

from icm.engine.checks import Floats

BAND_WIDTH = 0.5
POINTS = 16
# The functions are rough only at frequencies that this many similar players damp to nothing.
CROWD = 32

_NODES = chebyshev.chebpts1(POINTS)
_TO_COEFFICIENTS = np.linalg.inv(chebyshev.chebvander(_NODES, POINTS - 1))


@dataclass(frozen=True)
class Field:
    """The columns of the integral: real stack sizes first, then each band's stand-ins."""

    shares: Floats
    players: Floats  # how many each column speaks for; fractional for a stand-in
    centres: Floats  # the middle of the column's band, or its own share
    kept: np.ndarray  # which of the distinct sizes have a column of their own
    bands: list[tuple[slice, Floats]]  # a band's sizes, and the weights that interpolate them

    def spread(self, by_column: Floats) -> Floats:
        """Turn a row for each column into a row for each distinct stack size."""
        if not self.bands:
            return by_column
        by_size = np.empty((len(self.kept), by_column.shape[1]))
        start = int(self.kept.sum())
        by_size[self.kept] = by_column[:start]
        for sizes, weights in self.bands:
            by_size[sizes] = weights @ by_column[start : start + POINTS]
            start += POINTS
        return by_size


def condense(shares: Floats, players: Floats) -> Field:
    """Replaces crowded bands with stand-ins. `players` hold the distinct, ascending `shares`."""
    kept = np.ones(len(shares), dtype=bool)
    if len(shares) <= CROWD:
        return Field(shares, players, shares, kept, [])

    position = np.log(shares / shares[0]) / BAND_WIDTH
    bands, stand_ins, crowds, centres = [], [], [], []
    for band, start, count in zip(
        *np.unique(position.astype(int), return_index=True, return_counts=True), strict=True
    ):
        if count <= CROWD:
            continue
        sizes = slice(start, start + count)
        centre = shares[0] * np.exp((band + 0.5) * BAND_WIDTH)
        within = np.log(shares[sizes] / centre) * (2 / BAND_WIDTH)
        weights = chebyshev.chebvander(within, POINTS - 1) @ _TO_COEFFICIENTS
        kept[sizes] = False
        bands.append((sizes, weights))
        stand_ins.append(centre * np.exp(_NODES * (BAND_WIDTH / 2)))
        crowds.append(players[sizes] @ weights)
        centres.append(np.full(POINTS, centre))
    return Field(
        shares=np.concatenate([shares[kept], *stand_ins]),
        players=np.concatenate([players[kept], *crowds]),
        centres=np.concatenate([shares[kept], *centres]),
        kept=kept,
        bands=bands,
    )
