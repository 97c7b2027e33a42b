"""The desk, the takings and the file readers, in turns with a checkout of release 1.1.0.

python -m benchmarks.against FOLDER [--only WORD]
"""

import argparse
import io
import os
import runpy
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path
from statistics import median
from typing import Any

# For each job: its rounds, and the most that it may take of the earlier release's time.
JOBS = {
    "register": (40, 0.5),
    "eliminate": (40, 0.5),
    "takings 52": (5, 0.2),
    "takings 520": (3, 0.2),
    "read csv": (15, 1),
    "read xlsx": (15, 1),
}


class Worker:
    """Runs with the code of whichever checkout is on its path, so it uses only what both have."""

    def __init__(self, home: Path, shared: Path) -> None:
        from benchmarks.festival import CLUB, Desk

        class PlainDesk(Desk):
            """The night that the earlier release's desk plays, so that both do the same work."""

            is_plain = True

        self.desk, self.shared = PlainDesk(home / "club.sqlite3", CLUB), shared
        self.register, self.eliminate = self.desk.register, self.desk.eliminate

    def build_year(self, nights: str) -> None:
        """Nights of 100 players, played and paid. The earlier release builds them."""
        from django.contrib.auth.models import User
        from django.db import connection, transaction
        from rest_framework.authtoken.models import Token

        from benchmarks.seasons import league
        from tournaments.models import Tournament
        from tournaments.services.cash import payments, winnings
        from tournaments.services.payouts.figures import Figures

        copier = runpy.run_path(str(Path(__file__).with_name("venue_history.py")))
        self._open(self.shared / f"{nights}.sqlite3")
        with transaction.atomic():
            league(nights=1, size=100)
            for one in winnings.all_winnings(Figures(Tournament.objects.get())):
                payments.pay(None, one.entry)
            copier["copy_the_only_event"](int(nights) - 1, members=100, days=360)
            token = Token.objects.create(user=User.objects.create_superuser("director"))
        (self.shared / "token").write_text(token.key)
        connection.close()

    def upgrade_year(self, nights: str) -> None:
        self._open(
            shutil.copy(self.shared / f"{nights}.sqlite3", self.shared / f"new {nights}.sqlite3")
        )

    def _open(self, path: Path) -> None:
        from django.core.management import call_command

        self.desk.path = path
        self.desk.take_over()
        call_command("migrate", verbosity=0, stdout=io.StringIO())

    def takings(self, _nights: str) -> Any:
        from django.test import Client

        last = datetime.now(UTC).date() + timedelta(days=1)
        headers = {
            "Host": "localhost",
            "Authorization": f"Token {(self.shared / 'token').read_text()}",
        }
        period = {"first": last - timedelta(days=365), "last": last}
        return Client(headers=headers).get("/api/v1/takings/", period)

    def read(self, file_format: str) -> None:
        from tournaments.files.reading import read_file

        read_file("players", _player_list(file_format)).checked()


@cache
def _player_list(file_format: str) -> bytes:
    from benchmarks.files import players
    from tournaments.files.writing import write_table

    return write_table(players(10_000), file_format)


def processor_time() -> float:
    """With that of the child process in which a workbook is read."""
    spent = os.times()
    return time.process_time() + spent.children_user + spent.children_system


def work() -> None:
    """Does each job that it is sent, and prints its time, processor time and queries."""
    from django.db import connection

    from benchmarks.scratch import scratch_installation

    queries = []

    def count(execute: Any, sql: str, *rest: Any) -> Any:
        queries.append(sql)
        return execute(sql, *rest)

    with scratch_installation() as home:
        worker = Worker(home, Path(sys.argv[1]))
        for job, *arguments in map(str.split, sys.stdin):
            queries.clear()
            with connection.execute_wrapper(count):
                began = (time.perf_counter(), processor_time())
                response = getattr(worker, job)(*arguments)
                seconds = (time.perf_counter() - began[0], processor_time() - began[1])
            if response is not None and response.status_code >= 300:
                raise SystemExit(f"{job} failed with {response.status_code}.")
            print(*seconds, len(queries), flush=True)


def ask(worker: Any, job: str) -> list[float]:
    print(job, file=worker.stdin, flush=True)
    return list(map(float, worker.stdout.readline().split()))


def compare(job: str, workers: list[Any]) -> bool:
    rounds, limit = JOBS[job]
    if job.startswith("takings"):
        ask(workers[0], job.replace("takings", "build_year"))
        ask(workers[1], job.replace("takings", "upgrade_year"))
    turns = [[*ask(workers[0], job), *ask(workers[1], job)] for _ in range(rounds)]
    then, work_then, many, now, work_now, few = map(median, zip(*turns, strict=True))
    print(
        f"{job}: {then * 1000:,.1f} ms then and {now * 1000:,.1f} ms now, {now / then:.2f} of the "
        f"time (limit {limit}) and {work_now / work_then:.2f} of the processor's; "
        f"{many:,.0f} and {few:,.0f} queries",
        flush=True,
    )
    return now <= limit * then


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the earlier checkout")
    parser.add_argument("--only", nargs="+", default=[""], metavar="WORD", help="of the jobs")
    given = parser.parse_args()
    script = f"import runpy; runpy.run_path({__file__!r})['work']()"
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with ExitStack() as stack:
        command = [
            sys.executable,
            "-P",
            "-c",
            script,
            stack.enter_context(tempfile.TemporaryDirectory()),
        ]
        workers = []
        for checkout in (given.folder.resolve(), Path(__file__).resolve().parent.parent):
            environment = os.environ | {"PYTHONPATH": str(checkout)}
            workers.append(stack.enter_context(subprocess.Popen(command, env=environment, **pipes)))
        held = [compare(job, workers) for job in JOBS if any(word in job for word in given.only)]
    raise SystemExit(not all(held))


if __name__ == "__main__":
    main()
