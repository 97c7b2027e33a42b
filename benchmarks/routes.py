"""Every route and every command, on a usual venue and on one ten times its size, worst first.

It fails for a route or a command that it does not cover, for one whose queries grow with the venue,
and for a public route that slows a sale too much.

    python -m benchmarks.routes [--only PATTERN] [--no-visitors]
"""

import argparse
import os
import re
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from datetime import UTC, datetime
from multiprocessing import get_context

import time_machine

from benchmarks import commands, visitors
from benchmarks.costs import Cost
from benchmarks.scratch import scratch_installation

Key = tuple[str, str]  # a method, or "run", and a route or a command


@dataclass
class Survey:
    costs: dict[Key, Cost]
    uncovered: dict[Key, list[str]]
    slowing: dict[str, tuple[float, float]] = field(default_factory=dict)  # by path


# The public site has a page for each night. `benchmarks.public_site` measures how it grows.
WRITES_EVERY_NIGHT = r"\bsite(\.zip)?$"


def survey(scale: int, only: str, plan: dict[Key, Cost] | None, with_visitors: bool) -> Survey:
    os.environ["FINALTABLE_URL"] = "http://127.0.0.1:8000"  # so that there are QR codes to draw
    with scratch_installation() as home:
        from django.db import connection

        from benchmarks.route_inputs import player_list
        from benchmarks.route_walk import Walk
        from benchmarks.venue import build_venue
        from tournaments.services.backups import backup_store

        # With time standing still, no clock notes its time or ends a level during a request.
        with time_machine.travel(datetime.now(UTC), tick=False):
            scenes = build_venue(scale)
            walk = Walk(scenes, only, plan)
            walk.run()
        found, running = Survey(walk.costs, walk.uncovered()), scenes["running"]
        (home / "players.csv").write_bytes(player_list(running)["file"][1])
        backup_store.save_as(home / "venue.backup")
        connection.close()
        for name in sorted(commands.every_command() | commands.LINES.keys()):
            if re.search(only, name):
                cost = commands.cost_of(name, home) if name in commands.LINES else "It has no line."
                if isinstance(cost, Cost):
                    found.costs["run", name] = cost
                else:
                    found.uncovered["run", name] = [cost]
        if with_visitors:
            paths = [cost.path for cost in found.costs.values() if cost.public]
            desk = (scenes["unstarted"]["event_id"], running["api_token"])
            found.slowing = visitors.slowing_of_a_sale(home, paths, *desk)
        return found


def report(usual: Survey, large: Survey) -> list[str]:
    """Prints the table, and returns what missed its limit."""
    misses = [
        f"Not covered: {' '.join(key)}: {' | '.join(reasons[:2]) or 'no page leads to it'}"
        for key, reasons in (usual.uncovered | large.uncovered).items()
    ]
    pairs = {
        key: (usual.costs[key], cost) for key, cost in large.costs.items() if key in usual.costs
    }

    def badness(key: Key) -> tuple[int, float]:
        small, big = pairs[key]
        return max(big.queries - small.queries, 0), big.seconds

    print(f"{'CPU ms':>14}{'queries':>12}{'kB':>14}{'peak MB':>14}{'sale slowed':>13}")
    print("     1x    10x    1x   10x     1x    10x     1x    10x  first  then")
    for key in sorted(pairs, key=badness, reverse=True):
        small, big = pairs[key]
        name, slowed = " ".join(key), " " * 13
        if small.public and small.path in usual.slowing:
            steady, first = usual.slowing[small.path]
            slowed = f"{first:>7.1f}{steady:>6.1f}"
            if steady > visitors.MOST_SLOWING or first > visitors.MOST_AT_FIRST:
                misses.append(f"Slows a sale {first:.1f} times at first, then {steady:.1f}: {name}")
        if big.queries > small.queries and not re.search(WRITES_EVERY_NIGHT, name):
            misses.append(f"Queries grow from {small.queries} to {big.queries}: {name}")
        print(
            f"{small.seconds * 1000:>7.0f}{big.seconds * 1000:>7.0f}"
            f"{small.queries:>6}{big.queries:>6}"
            f"{small.size / 1000:>7.0f}{big.size / 1000:>7.0f}"
            f"{small.memory / 2**20:>7.1f}{big.memory / 2**20:>7.1f}{slowed}  {name}"
        )
    print(f"{len(pairs)} requests and commands were measured.")
    return misses


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", metavar="PATTERN", help="of routes and commands")
    parser.add_argument(
        "--no-visitors", action="store_true", help="leave out the slowing of a sale"
    )
    given = parser.parse_args()
    # Each venue has a process, and so a data folder and caches, of its own.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        usual = pool.submit(survey, 1, given.only, None, not given.no_visitors).result()
        large = pool.submit(survey, 10, given.only, usual.costs, False).result()
    if misses := report(usual, large):
        raise SystemExit("\n".join(misses))


if __name__ == "__main__":
    main()
