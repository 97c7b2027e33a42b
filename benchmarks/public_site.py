"""Writing the public site of a league with 52 published nights, and then with 520."""

import random
import sys
import tempfile
import time
from io import StringIO
from pathlib import Path
from typing import Any

from benchmarks.scratch import scratch_installation
from benchmarks.seasons import FORMULA, play

PLAYERS, ROUNDS, LIMIT = 18, 2, 12


def add_nights(season: Any, players: list[int], nights: int) -> None:
    from django.db import transaction

    from tournaments.services.events import lifecycle

    with transaction.atomic():
        for _ in range(nights):
            play(season, players)
            lifecycle.publish(None, season.events.first())


def cost() -> float:
    """The least processor time of a few runs, so that other work on the machine does not count."""
    from django.core.management import call_command

    seconds = []
    for _ in range(ROUNDS):
        with tempfile.TemporaryDirectory() as folder:
            began = time.process_time()
            call_command("site", folder, stdout=StringIO())
            seconds.append(time.process_time() - began)
            nights = len(list(Path(folder).glob("event-*.html")))
            size = sum(path.stat().st_size for path in Path(folder).iterdir())
    print(f"{nights} nights: {min(seconds):.2f} s, {size / 1e6:.1f} MB")
    return min(seconds)


def main() -> bool:
    from tournaments.models import Night, Tournament
    from tournaments.services.players.profiles import create_player
    from tournaments.services.seasons.season_setup import create_season
    from tournaments.services.seasons.standings import keep_standings

    random.seed(1)
    players = [create_player(None, name=f"Sample {n}").pk for n in range(PLAYERS)]
    first = create_season(None, name="Year 1", formula=FORMULA)
    add_nights(first, players, 52)
    small = cost()
    for year in range(2, 11):
        add_nights(create_season(None, name=f"Year {year}", formula=FORMULA), players, 52)
    ratios = {"ten seasons": cost() / small}
    for model in (Tournament, Night):
        model.objects.update(season=first)
    keep_standings([first.pk])
    ratios["one season"] = cost() / small
    for name, ratio in ratios.items():
        print(f"520 nights in {name} against 52: {ratio:.1f}x (limit {LIMIT})")
    return max(ratios.values()) <= LIMIT


if __name__ == "__main__":
    with scratch_installation():
        sys.exit(not main())
