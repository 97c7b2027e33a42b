"""What the safe checkpoints cost a desk, against SQLite's own: python -m benchmarks.checkpoints

Registrations go through the service, on the real disk. The two ways take turns within one run.
"""

import sqlite3
import statistics
import time

from benchmarks.scratch import scratch_installation

ROUNDS, REGISTRATIONS = 8, 150


def main() -> None:
    from django.db import connection

    from tournaments.services.entries.registration import register
    from tournaments.services.events.event_setup import create_event
    from tournaments.services.players.profiles import create_player

    ours = connection.settings_dict["OPTIONS"]
    pragmas = "; PRAGMA wal_autocheckpoint=1000; PRAGMA journal_size_limit=-1"
    own = ours | {"factory": sqlite3.Connection, "init_command": ours["init_command"] + pragmas}
    ways = {"SQLite's own": own, "Under the write lock": ours}
    players = [create_player(None, name=f"Sample Player {n}") for n in range(REGISTRATIONS)]
    times: dict[str, list[float]] = {name: [] for name in ways}
    for _ in range(ROUNDS):
        for name, options in ways.items():
            connection.close()
            connection.settings_dict["OPTIONS"] = options
            event = create_event(None, name="Sample", buy_in=10_000, starting_stack=10_000)
            for player in players:
                began = time.perf_counter()
                register(None, event, player)
                times[name].append(1000 * (time.perf_counter() - began))
    print(f"SQLite {sqlite3.sqlite_version}, {ROUNDS * REGISTRATIONS:,} registrations each, in ms")
    for name, taken in times.items():
        slow = statistics.quantiles(taken, n=100)[-1]
        median, mean = statistics.median(taken), statistics.mean(taken)
        print(f"{name:22} median {median:.1f}  mean {mean:.1f}  99th percentile {slow:.1f}")


if __name__ == "__main__":
    with scratch_installation():
        main()
