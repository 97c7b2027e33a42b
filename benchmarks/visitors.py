"""How much do twelve visitors who are not signed in slow a sale?

`benchmarks.routes` calls `slowing_of_a_sale` for every public route. By itself, this measures the
costliest of them, or the paths given, on a season of 52 nights and 100 players.

    python -m benchmarks.visitors [PATH ...]
"""

import json
import multiprocessing
import os
import re
import secrets
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from statistics import mean, median
from typing import Any

from benchmarks.scratch import scratch_installation
from benchmarks.standings import imported_season

VISITORS = 12
MOST_SLOWING, MOST_AT_FIRST = 2, 5
SALES = 15
PAUSE_BETWEEN_SALES = 0.03
PATIENCE = 120
_MANAGE = Path(__file__).resolve().parent.parent / "manage.py"


class Desk:
    def __init__(self, port: int, event_id: int, token: str) -> None:
        self.connection = HTTPConnection("127.0.0.1", port, timeout=PATIENCE)
        self.entries = f"tournaments/{event_id}/entries/"
        self.headers = {"Authorization": f"Token {token}", "Content-Type": "application/json"}

    def post(self, path: str, **body: Any) -> Any:
        self.connection.request("POST", f"/api/v1/{path}", json.dumps(body), self.headers)
        answer = self.connection.getresponse()
        content = answer.read()
        if answer.status >= 300:
            raise SystemExit(f"The desk's POST {path} failed with {answer.status}: {content!r}")
        return json.loads(content)

    def new_players(self, count: int) -> list[int]:
        names = (f"Sample {secrets.token_hex(5)}" for _ in range(count))
        return [self.post("players/", name=name)["id"] for name in names]

    def sell(self, player: int, pause: float = PAUSE_BETWEEN_SALES) -> float:
        """The seconds that an entry takes, after a pause in which the visitors are served."""
        time.sleep(pause)
        began = time.perf_counter()
        self.post(self.entries, player=player)
        return time.perf_counter() - began


def _visit(port: int, path: str, number: int, answered: Any, stop: Any) -> set[int]:
    """Asks again as soon as it is answered. Some make up a session, or a query to dodge a cache."""
    statuses = set()
    deadline = time.monotonic() + PATIENCE
    with closing(HTTPConnection("127.0.0.1", port, timeout=PATIENCE)) as connection:
        while not stop.is_set() and time.monotonic() < deadline:
            made_up = secrets.token_hex(16)
            headers = {"Cookie": f"sessionid={made_up}"} if number % 3 == 1 else {}
            joiner = "&" if "?" in path else "?"
            query = f"{joiner}x={made_up}" if number % 3 == 2 else ""
            connection.request("GET", path + query, headers=headers)
            answer = connection.getresponse()
            answer.read()
            statuses.add(answer.status)
            answered.set()
    return statuses


def _crowd(port: int, orders: Any, answered: Any, stop: Any) -> None:
    """In a process of its own, so that the desk's stopwatch does not wait for these threads."""
    with ThreadPoolExecutor(VISITORS) as pool:
        while path := orders.recv():
            visits = [pool.submit(_visit, port, path, n, answered, stop) for n in range(VISITORS)]
            orders.send("begun")
            orders.send(set().union(*(visit.result() for visit in visits)))


@contextmanager
def _serving(home: Path) -> Iterator[int]:
    env = os.environ | {"FINALTABLE_HOME": str(home), "DATABASE_URL": ""}
    # With an address for the room there are QR codes to draw. The server stays on loopback.
    env["FINALTABLE_URL"] = "http://127.0.0.1:8000"
    command = [sys.executable, str(_MANAGE), "serve", "--port", "0"]
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as server:
        try:
            started = re.search(r":(\d+)/", server.stdout.readline())
            if not started:
                raise SystemExit("The server did not start.")
            yield int(started[1])
        finally:
            server.terminate()


def slowing_of_a_sale(
    home: Path, paths: list[str], event_id: int, token: str
) -> dict[str, tuple[float, float]]:
    """For each path, the factor once it has been answered, and during its first request.

    The first is of medians. The second is of the mean, so that one stalled sale counts in full.
    """
    spawn = multiprocessing.get_context("spawn")
    (orders, theirs), answered, stop = spawn.Pipe(), spawn.Event(), spawn.Event()
    factors = {}
    with _serving(home) as port:
        crowd = spawn.Process(target=_crowd, args=[port, theirs, answered, stop], daemon=True)
        crowd.start()
        theirs.close()
        desk = Desk(port, event_id, token)
        for player in desk.new_players(SALES):
            desk.sell(player)  # The server's first sales load code.
        for path in paths:
            desk.connection.close()  # The server may have dropped it while the visitors left.
            players = desk.new_players(2 * SALES + 1)
            alone = median(desk.sell(players.pop()) for _ in range(SALES))
            answered.clear()
            stop.clear()
            orders.send(path)
            orders.recv()
            at_first = [desk.sell(players.pop(), pause=0)]
            while not answered.is_set():
                at_first.append(desk.sell(*desk.new_players(1)))
            beside = median(desk.sell(player) for player in players)
            stop.set()
            if faults := [status for status in orders.recv() if status >= 500]:
                raise SystemExit(f"{path} failed with {faults}.")
            factors[path] = beside / alone, mean(at_first) / alone
        orders.send("")
        crowd.join()
    return factors


def main(home: Path) -> bool:
    from django.contrib.auth.models import User
    from rest_framework.authtoken.models import Token

    from tournaments.models import Player
    from tournaments.services.accounts.venue import change_venue
    from tournaments.services.entries import registration
    from tournaments.services.events import event_setup, lifecycle

    season = imported_season(52, 100)
    token = Token.objects.create(user=User.objects.create_superuser("director")).key
    change_venue(None, has_public_page=True)
    event = event_setup.create_event(
        None, name="Tonight", buy_in=2_000, starting_stack=10_000, season=season
    )
    regulars = Player.objects.values_list("pk", flat=True)[:20]
    registration.register_many(None, event, list(regulars))
    lifecycle.publish(None, event)
    lifecycle.start(None, event)
    paths = sys.argv[1:] or [
        f"{season.public_path}standings.pdf",
        "/api/v1/schema/",
        season.public_path,
        f"{event.public_path}structure-sheet.pdf",
        f"{season.public_path}standings.xlsx",
        f"{season.public_path}?q=sample",
        f"{event.public_path}state/",
        f"{event.public_path}tv/state/",
        "/live/",
        "/icm/results.pdf?stacks=60+30+10&prizes=500+300+200",
        "/tv/",
        "/sign-in/",
        "/t/made-up/state/",
    ]
    factors = slowing_of_a_sale(home, paths, event.pk, token)
    for path, (steady, at_first) in factors.items():
        print(f"{steady:5.2f} times, {at_first:5.2f} at first  {path}")
    return all(s <= MOST_SLOWING and first <= MOST_AT_FIRST for s, first in factors.values())


if __name__ == "__main__":
    with scratch_installation() as scratch:
        sys.exit(not main(scratch))
