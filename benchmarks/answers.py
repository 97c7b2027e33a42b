"""Two hundred players answer at once, while the desk sells entries for the same night.

Each opens their link, presses "I'm in" and loads the page again. There are places for 150 of them.

    python -m benchmarks.answers
"""

import multiprocessing
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from statistics import mean, median
from typing import Any

from benchmarks.scratch import scratch_installation
from benchmarks.visitors import PATIENCE, SALES, Desk, _serving

PLAYERS, PLACES, MOST_SLOWING = 200, 150, 3
# These have reserved already, and are the ones to whom the desk sells.
BUYERS = 200
PAUSE_BETWEEN_SALES = 0.1
_FORM = {"Content-Type": "application/x-www-form-urlencoded"}


def _answer(port: int, path: str, flight_id: int, together: threading.Barrier) -> tuple[str, float]:
    """The page that the player ends on, and the seconds from their press until it has loaded."""

    def fetch(method: str, body: str | None, wanted: int) -> str:
        with closing(HTTPConnection("127.0.0.1", port, timeout=PATIENCE)) as connection:
            connection.request(method, path, body, _FORM if body else {})
            answer = connection.getresponse()
            if answer.status != wanted:
                raise RuntimeError(f"A player's {method} failed with {answer.status}.")
            return answer.read().decode()

    together.wait()
    fetch("GET", None, 200)
    pressed = time.perf_counter()
    fetch("POST", f"flight={flight_id}&answer=in", 303)
    return fetch("GET", None, 200), time.perf_counter() - pressed


def _crowd(port: int, paths: list[str], flight_id: int, pipe: Any) -> None:
    """In a process of its own, so that the desk's stopwatch does not wait for these threads."""
    together = threading.Barrier(len(paths) + 1)
    with ThreadPoolExecutor(len(paths)) as pool:
        players = [pool.submit(_answer, port, path, flight_id, together) for path in paths]
        pipe.send("ready")
        pipe.recv()
        together.wait()
        pipe.send([player.result() for player in players])


def main(home: Path) -> bool:
    from django.contrib.auth.models import User
    from rest_framework.authtoken.models import Token

    from tournaments.services.coming import links, reservations, roll
    from tournaments.services.events import event_setup, lifecycle
    from tournaments.services.players.profiles import create_player

    token = Token.objects.create(user=User.objects.create_superuser("director")).key
    event = event_setup.create_event(
        None, name="Tonight", buy_in=2_000, starting_stack=10_000, capacity=BUYERS + PLACES
    )
    lifecycle.publish(None, event)
    buyers = [create_player(None, name=f"Sample Buyer {n}").pk for n in range(BUYERS)]
    reservations.reserve_many(None, event, buyers)
    players = [create_player(None, name=f"Sample Player {n}") for n in range(PLAYERS)]
    paths = [links.make_link(None, player) for player in players]

    spawn = multiprocessing.get_context("spawn")
    ours, theirs = spawn.Pipe()
    with _serving(home) as port:
        arguments = [port, paths, event.current_flight.pk, theirs]
        spawn.Process(target=_crowd, args=arguments, daemon=True).start()
        theirs.close()
        ours.recv()
        desk = Desk(port, event.pk, token)
        desk.connection.request("GET", paths[0])  # The first page and the first sales load code.
        desk.connection.getresponse().read()
        alone = [desk.sell(buyers.pop(), PAUSE_BETWEEN_SALES) for _ in range(2 * SALES)][SALES:]
        ours.send("go")
        beside = []
        while buyers and not ours.poll():
            beside.append(desk.sell(buyers.pop(), PAUSE_BETWEEN_SALES))
        pages, waits = zip(*ours.recv(), strict=True)

    event.refresh_from_db()
    listed = roll.roll_of(event.current_flight)
    stored = event.reservations.filter(player__in=players, withdrawn=False).count()
    told_in = sum("You are in." in page for page in pages)
    slowing, mean_slowing = median(beside) / median(alone), mean(beside) / mean(alone)
    print(f"{stored} of {PLAYERS} answers stored; {told_in} were told that they have a place")
    print(f"{len(listed.coming)} hold one of {event.capacity} places; {len(listed.waiting)} wait")
    print(f"A sale took {median(alone) * 1000:.0f} ms alone. Over {len(beside)} sales beside them:")
    print(f"{slowing:.2f} times by the median, {mean_slowing:.2f} by the mean")
    print(f"From press to page: {median(waits):.1f} s in the middle, {max(waits):.1f} s at most")
    is_exact = (stored, told_in, len(listed.coming)) == (PLAYERS, PLACES, event.capacity)
    return is_exact and max(slowing, mean_slowing) <= MOST_SLOWING


if __name__ == "__main__":
    with scratch_installation() as scratch:
        sys.exit(not main(scratch))
