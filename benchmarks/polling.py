"""Does a room full of phones slow the desk?

Starts `serve` on this machine with a scratch data folder. A director registers players in an
event that is in play, in rounds: alone, then while the phones poll every five seconds.
A quarter of them also keep a search for their seat up to date. Paired TVs poll beside them.

    python -m benchmarks.polling [--phones 1000] [--seconds 20] [--rounds 3]
"""

import argparse
import json
import multiprocessing
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection
from statistics import median, quantiles
from typing import Any
from urllib.parse import urlsplit

from benchmarks.polling_phones import POLL_SECONDS, TVS, watch

MOST_SLOWDOWN = 3
PLAYERS_AT_THE_START = 1_000
PAUSE_BETWEEN_PLAYERS = 0.2

_MANAGE = [sys.executable, "manage.py"]
_MAKE_DIRECTOR = """
from django.contrib.auth.models import User
from django.test import Client
from rest_framework.authtoken.models import Token
user, client = User.objects.create_superuser("director"), Client()
client.force_login(user)
print(Token.objects.create(user=user).key, client.cookies.output(attrs=[], header="").strip())
"""

# The last TV stays on the lobby.
_PAIR_TVS = f"""
from django.contrib.auth.models import User
from tournaments.models import Tournament
from tournaments.services.floor import screens
user = User.objects.get()
tvs = [screens.pair(user, screens.new_code(secret, None)) for secret in {TVS}]
for tv in tvs[:-1]:
    screens.point(user, tv, Tournament.objects.get(), rotates=True)
"""


class Director:
    def __init__(self, port: int, env: dict[str, str], token: str, cookie: str) -> None:
        self.port, self.env = port, env
        self.headers = {
            "Authorization": f"Token {token}",
            "Cookie": cookie,
            "Content-Type": "application/json",
        }
        self.connection = HTTPConnection("127.0.0.1", port, timeout=30)
        self.players = 0

    def ask(self, method: str, path: str, body: str | None = None) -> bytes:
        self.connection.request(method, path, body, self.headers)
        response = self.connection.getresponse()
        content = response.read()
        if response.status >= 300:
            raise SystemExit(f"The director's {method} {path} failed with {response.status}.")
        return content

    def post(self, path: str, **body: Any) -> Any:
        return json.loads(self.ask("POST", f"/api/v1/{path}", json.dumps(body)))

    def register(self, event: int) -> None:
        self.players += 1
        player = self.post("players/", name=f"Sample Player {self.players}")
        self.post(f"tournaments/{event}/entries/", player=player["id"])

    def work(self, event: int, seconds: float, times: dict[str, list[float]]) -> None:
        self.connection.close()  # the server may have dropped it while it was idle
        end = time.monotonic() + seconds
        while (began := time.monotonic()) < end:
            self.register(event)
            registered = time.monotonic()
            self.ask("GET", f"/events/{event}/")
            times["register a new player"].append(registered - began)
            times["load the console"].append(time.monotonic() - registered)
            time.sleep(PAUSE_BETWEEN_PLAYERS)


@contextmanager
def serving() -> Iterator[Director]:
    with tempfile.TemporaryDirectory() as home:
        env = os.environ | {"FINALTABLE_HOME": home, "DATABASE_URL": ""}
        subprocess.run([*_MANAGE, "migrate", "-v0"], env=env, check=True)
        made = _shell(env, _MAKE_DIRECTOR)
        with socket.create_server(("127.0.0.1", 0)) as spare:
            port = spare.getsockname()[1]
        command = [*_MANAGE, "serve", "--port", str(port)]
        with subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL) as server:
            try:
                _wait_for(port)
                yield Director(port, env, *made.split())
            finally:
                server.terminate()


def _shell(env: dict[str, str], script: str) -> str:
    return subprocess.check_output([*_MANAGE, "shell", "-v0", "-c", script], env=env, text=True)


def _wait_for(port: int) -> None:
    for _ in range(300):
        try:
            return socket.create_connection(("127.0.0.1", port)).close()
        except ConnectionError:
            time.sleep(0.1)
    raise SystemExit("The server did not start.")


def p95(seconds: list[float]) -> float:
    return quantiles(seconds, n=20)[-1] * 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--phones", type=int, default=1000)
    parser.add_argument("--seconds", type=int, default=20)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    idle: dict[str, list[float]] = defaultdict(list)
    busy: dict[str, list[float]] = defaultdict(list)
    answers, failures = [], []
    spawn = multiprocessing.get_context("spawn")
    with serving() as director, ProcessPoolExecutor(1, spawn) as room:
        event = director.post("tournaments/", name="Crowd", buy_in="100", starting_stack=30_000)
        for _ in range(PLAYERS_AT_THE_START):
            director.register(event["id"])
        for step in ("publish", "start"):
            director.post(f"tournaments/{event['id']}/{step}/")
        _shell(director.env, _PAIR_TVS)
        path = urlsplit(event["public_url"]).path
        director.work(event["id"], 1, defaultdict(list))
        for _ in range(options.rounds):
            director.work(event["id"], options.seconds, idle)
            lasting = POLL_SECONDS + options.seconds
            phones = room.submit(watch, director.port, path, options.phones, lasting)
            time.sleep(POLL_SECONDS)  # until every phone has connected
            director.work(event["id"], options.seconds, busy)
            answers += phones.result().seconds
            failures += phones.result().failures

    print(f"{options.phones:,} phones: {len(answers):,} answers, {len(failures):,} failed")
    print(f"  answered in {median(answers) * 1000:.1f} ms (median), {p95(answers):.1f} ms (p95)")
    for failure in sorted(set(failures)):
        print(f"  {failures.count(failure):,} x {failure}")
    ratios = {task: p95(busy[task]) / p95(idle[task]) for task in idle}
    for task, ratio in ratios.items():
        print(
            f"Director, {task}: p95 {p95(idle[task]):.1f} ms idle, {p95(busy[task]):.1f} ms "
            f"with the phones: {ratio:.2f} times ({len(idle[task])} and {len(busy[task])} samples)"
        )
    if failures or max(ratios.values()) > MOST_SLOWDOWN:
        raise SystemExit(f"Missed: no request may fail, and no ratio exceed {MOST_SLOWDOWN}.")


if __name__ == "__main__":
    main()
