"""Expected prizes as one integral over time. docs/icm-method.md derives it.

Each player has an exponential clock whose rate is their share of the chips, and the first to ring
takes first place. A player who rings at time t wins the prize indexed by how many rang before.
"""

import math

import numpy as np

from icm.engine.bands import condense
from icm.engine.checks import Floats

# exp(-36) is the precision of a float: anything less likely than that is left out.
NEGLIGIBLE = 36
# Once share × time passes this, even a whole field of a band's smallest stacks has rung.
SURELY_RUNG = 60
# Times by columns in one batch: enough to hide NumPy's overhead, few enough to stay in the cache.
BATCH_CELLS = 2048
# Wider products make BLAS start threads, which on a busy server is ten times slower.
LADDERS_AT_ONCE = 16


def expected_prizes(chips: Floats, ladders: Floats) -> Floats:
    """Expected prizes as [player, ladder]. Stacks are above zero; ladders are [place, ladder]."""
    sizes, size_of, holders = np.unique(
        chips / chips.max(), return_inverse=True, return_counts=True
    )
    shares = sizes / (sizes @ holders)
    field = condense(shares, holders.astype(float))
    times, weights = _nodes(np.repeat(shares, holders), paid=len(ladders))
    # Counts outside the ladder are sent to this last row.
    ladders = np.concatenate([ladders, np.zeros((1, ladders.shape[1]))])

    total = np.zeros((len(field.shares), ladders.shape[1]))
    start = 0
    while start < len(times):
        # Players who have surely rung leave the field, and take the top places with them.
        still_in = times[start] * field.centres < SURELY_RUNG
        columns = field.shares[still_in], field.players[still_in], field.centres[still_in]
        left = round(columns[1].sum())
        if not left or len(chips) - left >= len(ladders):
            break
        now = slice(start, start + max(8, BATCH_CELLS // len(columns[0])))
        total[still_in] += _integrate(
            *columns, ladders[len(chips) - left :], times[now], weights[now]
        )
        start = now.stop
    return field.spread(total * field.shares[:, None])[size_of]


def _nodes(ascending_shares: Floats, paid: int) -> tuple[Floats, Floats]:
    """The trapezoid rule in u, where t = scale * exp(u - exp(-u))."""
    step = 0.68 / math.sqrt(paid + 9)
    # While few have rung the integrand changes slowly, so the sparse early nodes can reach further.
    scale = max(1.0, paid / 16)
    outsiders = ascending_shares[: len(ascending_shares) - paid + 1]
    every_prize_gone = min(
        (paid + 9 * math.sqrt(paid) + NEGLIGIBLE) / outsiders.sum(),
        (math.log(paid) + NEGLIGIBLE) / outsiders[-1],
    )
    first, last = -3.7, math.log(every_prize_gone / scale) + 0.2
    u = first + step * np.arange(math.ceil((last - first) / step) + 1)
    squeeze = np.exp(-u)
    times = scale * np.exp(u - squeeze)
    return times, step * times * (1 + squeeze)


def _integrate(
    shares: Floats,
    players: Floats,
    centres: Floats,
    ladders: Floats,
    times: Floats,
    weights: Floats,
) -> Floats:
    """[column, ladder]: over these times, the sum of weight * P(silent) * E[prize on ringing]."""
    exposure = times[:, None] * shares
    silent, rung = np.exp(-exposure), -np.expm1(-exposure)
    doubt = silent * rung
    lowest, width, angles = _window(rung @ players, doubt @ players, round(players.sum()))
    sine, versine = np.sin(angles)[:, None], 2 * np.sin(angles / 2)[:, None] ** 2

    # The only large arrays, [time, angle, column]. Reusing them halves the running time.
    one, other = np.empty((2, len(times), len(angles), len(shares)))

    # A player's factor in the transform of the count is silent + rung * z. Those who have probably
    # rung are counted outright and keep the factor rung + silent / z, so that phases stay small
    # and lose no digits in a large field.
    early = times[:, None] * centres > math.log(2)
    unlikely = np.where(early, silent, rung)[:, None, :]
    real = np.subtract(1, np.multiply(unlikely, versine, out=one), out=one)
    turns = np.arctan2(np.multiply(unlikely, sine, out=other), real, out=other)
    phase = (turns @ np.where(early, -players, players)[:, :, None])[:, :, 0]
    offset = np.rint(early @ players).astype(int) - lowest
    phase += angles * (offset % width)[:, None]
    shrink = np.multiply(doubt[:, None, :], -2 * versine, out=one)  # squared size, less 1
    everyone = np.exp(np.log1p(shrink, out=other) @ players / 2 + 1j * phase)

    # Dividing by a player's own factor leaves their rivals. That is multiplying by its conjugate,
    # silent + rung / z, over its squared size, which keeps the large arrays real.
    inverse = np.divide(1, np.add(shrink, 1, out=one), out=one).transpose(0, 2, 1)
    everyone *= (weights / width)[:, None]
    everyone[:, 1:] *= 2  # each angle stands for its negative too

    places = np.minimum(lowest[:, None] + np.arange(width), len(ladders) - 1)
    paying = np.flatnonzero(ladders[places.min() : places.max() + 1].any(axis=0))
    total = np.zeros((len(shares), ladders.shape[1]))
    for start in range(0, len(paying), LADDERS_AT_ONCE):
        some = paying[start : start + LADDERS_AT_ONCE]
        spectrum = np.fft.rfft(ladders[:, some][places], axis=1)[:, : len(angles)]
        terms = spectrum * everyone[:, :, None]
        if_silent = inverse @ terms.real
        if_rung = inverse @ (terms.real * (1 - versine) + terms.imag * sine)
        total[:, some] = np.einsum("tc,tcl->cl", silent * silent, if_silent)
        total[:, some] += np.einsum("tc,tcl->cl", doubt, if_rung)
    return total


def _window(mean: Floats, variance: Floats, players: int) -> tuple[np.ndarray, int, Floats]:
    """The lowest likely count at each time, a width that holds the rest, and the angles needed."""
    reach = math.ceil(8 * math.sqrt(max(variance.max(), 0)) + 12)
    # An odd width never asks for z = -1, where a factor can be zero.
    width = min(2 * reach, players) | 1
    lowest = np.maximum(np.minimum(np.rint(mean).astype(int) - reach, players - width), 0)
    angles = np.arange(width // 2 + 1) * (2 * math.pi / width)
    return lowest, width, angles[(variance.min() - 0.25) * (1 - np.cos(angles)) < NEGLIGIBLE]
