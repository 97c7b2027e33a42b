"""Equity's speed as a multiple of pokerkit's for nine players, all paid, and its memory."""

import sys
import time
import tracemalloc
from collections.abc import Callable
from functools import partial

import numpy as np
from pokerkit import calculate_icm

from icm import equity

# players, paid, most time as a multiple of pokerkit's
TARGETS = [(9, 9, 0.001), (1_000, 150, 0.05), (1_000, 1_000, 0.2), (10_000, 1_500, 1.0)]
MOST_MEGABYTES = 300


def event(players: int, paid: int) -> tuple[list[int], list[float]]:
    """Stacks spread as in a real field, and a ladder with a different prize for every place."""
    stacks = np.random.default_rng(players).lognormal(13, 0.9, players).astype(int)
    return stacks.tolist(), (1e6 / np.arange(1, paid + 1)).tolist()


def best_seconds(work: Callable[[], object], repeats: int) -> float:
    """CPU time, which other work on the machine disturbs least."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def peak_megabytes(work: Callable[[], object]) -> float:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def main() -> int:
    stacks, prizes = event(9, 9)
    peer = best_seconds(lambda: calculate_icm(prizes, stacks), 3)
    print(f"pokerkit, 9 / 9: {peer * 1000:.0f} ms\n")
    print(f"{'Players / paid':<28}{'ms':>9}{'x pokerkit':>12}{'target':>8}{'MB':>7}")

    cases: list[tuple[str, Callable[[], object], float | None]] = [
        (f"{players:,} / {paid:,}", partial(equity, *event(players, paid)), target)
        for players, paid, target in TARGETS
    ]
    widest = np.geomspace(1, 1e9, 20_000).tolist()
    cases.append(("20,000 / 20,000, 1 to 1e9", partial(equity, widest, widest[::-1]), None))
    missed = False
    for name, work, target in cases:
        seconds = best_seconds(work, 30 if target else 2)
        megabytes = peak_megabytes(work)
        miss = megabytes > MOST_MEGABYTES or (target is not None and seconds / peer > target)
        missed |= miss
        print(
            f"{name:<28}{seconds * 1000:>9.2f}{seconds / peer:>12.5f}{target or '':>8}"
            f"{megabytes:>7.1f}{'  MISSED' if miss else ''}"
        )
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
