"""The public standings and their PDF, for a usual season and for one ten times its size.

python -m benchmarks.standings
"""

import random
import sys
import time
import tracemalloc
from datetime import date, timedelta
from typing import Any

from benchmarks.scratch import scratch_installation

FORMULA = "round(10 * sqrt(n) / sqrt(r)) - 9"
PLAYERS_A_NIGHT = 100
MOST_PAGE_GROWTH, MOST_PDF_GROWTH, MOST_PDF_MB = 3, 12, 200


def imported_season(nights: int, players: int) -> Any:
    """Each night is played by a hundred of the players, drawn at random."""
    from tests.seasons.leagues import read_files
    from tournaments.services.imports.history_import import Decisions, import_history
    from tournaments.services.seasons.season_setup import create_season

    rng, rows = random.Random(1), ["Date,Player,Place"]
    for night in range(nights):
        day = date(2016, 1, 5) + timedelta(weeks=night)
        field = rng.sample(range(players), PLAYERS_A_NIGHT)
        rows += [f"{day},Sample {players} {n},{place}" for place, n in enumerate(field, 1)]
    season = create_season(None, name=f"League of {players}", formula=FORMULA, best=40)
    past = read_files([("league.csv", "\n".join(rows).encode())], season)
    import_history(None, past, Decisions(season))
    return season


def first_answer(path: str) -> tuple[float, int]:
    """The CPU seconds and the bytes of an answer that has to be built."""
    from django.test import Client

    from tournaments.web.core.middleware.kept_answers import forget_all

    forget_all()
    began = time.process_time()
    answer = Client(headers={"Host": "localhost"}).get(path)
    assert answer.status_code == 200
    return time.process_time() - began, len(answer.content)


def main() -> bool:
    seasons = [imported_season(52, 100), imported_season(520, 1_000)]
    growth = {}
    for name, ending in {"Page": "", "PDF": "standings.pdf"}.items():
        paths = [season.public_path + ending for season in seasons]
        (less, small), (more, large) = (min(first_answer(p) for _ in range(3)) for p in paths)
        growth[name] = large / small if name == "Page" else more / less
        print(
            f"{name}: {less:.2f} s and {more:.2f} s, {more / less:.1f} times; "
            f"{small / 1000:.0f} kB and {large / 1000:.0f} kB, {large / small:.1f} times"
        )
    tracemalloc.start()
    first_answer(f"{seasons[1].public_path}standings.pdf")
    megabytes = tracemalloc.get_traced_memory()[1] / 10**6
    print(f"The larger PDF allocates {megabytes:.0f} MB at its peak")
    return (
        growth["Page"] <= MOST_PAGE_GROWTH
        and growth["PDF"] <= MOST_PDF_GROWTH
        and megabytes <= MOST_PDF_MB
    )


if __name__ == "__main__":
    with scratch_installation():
        sys.exit(not main())
