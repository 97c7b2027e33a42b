"""A player's page and the standings as a league grows, and importing a folder of its nights."""

import random
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks.scratch import scratch_installation

ROUNDS = 15
SAMPLE = Path(__file__).parent.parent / "tests/seasons/files/made_up_3_7.tdt"
FORMULA = "round(10 * sqrt(n) / sqrt(r)) - 9 + numberOfHits"


def play(season: Any, players: list[int]) -> None:
    """A whole night, through the services. Players go out nine to a hand, to be quick."""
    from tournaments.services.entries import registration, registration_window
    from tournaments.services.events import event_setup, lifecycle
    from tournaments.services.play.eliminations import Out, eliminate

    event = event_setup.create_event(
        None, name="League night", buy_in=2_000, starting_stack=10_000, season=season
    )
    winner, *rest = registration.register_many(None, event, random.sample(players, len(players)))
    lifecycle.start(None, event)
    registration_window.close_registration(None, event)
    for first in range(0, len(rest), 9):
        out = [Out(entry.pk, entry.pk, [winner.pk]) for entry in rest[first : first + 9]]
        eliminate(None, event, out)


def league(nights: int, size: int) -> tuple[Any, int]:
    """Its latest season, of up to 52 nights, and a player who never missed one."""
    from django.db import transaction

    from tournaments.services.players.profiles import create_player
    from tournaments.services.seasons.season_setup import create_season

    with transaction.atomic():
        players = [create_player(None, name=f"Sample {nights} {n}").pk for n in range(size)]
        for night in range(nights):
            if night % 52 == 0:
                season = create_season(None, name="Season", formula=FORMULA, best=40)
            play(season, players)
    return season, players[0]


def compare(what: str, small: Callable[[], Any], large: Callable[[], Any], limit: float) -> bool:
    """In turns, so that both meet the same load."""
    from django.db import connection
    from django.test.utils import CaptureQueriesContext

    times: list[list[float]] = [[], []]
    queries = [0, 0]
    for _ in range(ROUNDS):
        for side, step in enumerate((small, large)):
            with CaptureQueriesContext(connection) as asked:
                began = time.perf_counter()
                assert step().status_code == 200
                times[side].append(time.perf_counter() - began)
            queries[side] = len(asked)
    less, more = map(statistics.median, times)
    print(
        f"{what}: {less * 1000:.0f} ms and {more * 1000:.0f} ms, {more / less:.2f}x "
        f"(limit {limit}); {queries[0]} and {queries[1]} queries"
    )
    return more / less <= limit and queries[0] == queries[1]


def import_folder(files: int) -> float:
    """Seconds a file, each with as much screen layout as a real one."""
    from tests.seasons.leagues import read_files
    from tournaments.services.imports.history_import import Decisions, import_history
    from tournaments.services.seasons.season_setup import create_season

    layout = b'new LO.Cell({Text: "x", Size: [1, 2], Bold: false}), ' * 3_500
    night = SAMPLE.read_bytes().replace(b"LO.Layout({})", b"LO.Layout({Cells: [%b]})" % layout)
    folder = [
        (f"{n}.tdt", night.replace(b"StartTime: 1768", b"StartTime: %d" % (files * 3 + n + 1000)))
        for n in range(files)
    ]
    season, began = create_season(None, name="Past", formula=FORMULA), time.perf_counter()
    outcome = import_history(None, read_files(folder, season), Decisions(season))
    assert len(outcome.imported) == files
    return (time.perf_counter() - began) / files


def main() -> bool:
    from django.contrib.auth.models import User
    from django.test import Client

    random.seed(1)
    web = Client(headers={"Host": "localhost"})
    web.force_login(User.objects.create_superuser("director"))

    def pages(*paths: str) -> list[Callable[[], Any]]:
        return [lambda path=path: web.get(path) for path in paths]  # type: ignore[misc]

    regulars = pages(*(f"/players/{league(nights, 4)[1]}/" for nights in (50, 500)))
    met = compare("A player's page at 50 and 500 events", *regulars, limit=2)
    seasons = [league(nights, 100)[0] for nights in (5, 52)]
    by_api = pages(*(f"/api/v1/seasons/{season.pk}/standings/" for season in seasons))
    met &= compare("Standings of 5 and 52 nights, by API", *by_api, limit=12)
    few, many = import_folder(17), import_folder(170)
    print(f"Importing 170 .tdt files: {many * 170:.1f} s, {many / few:.2f}x the time a file of 17")
    return met


if __name__ == "__main__":
    with scratch_installation():
        sys.exit(not main())
