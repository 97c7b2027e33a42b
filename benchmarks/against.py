"""Registering and eliminating on a club night, in turns with a checkout of release 1.1.0.

python -m benchmarks.against FOLDER
"""

import argparse
import os
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import ExitStack
from itertools import product
from pathlib import Path
from statistics import median

ROUNDS = 40
MOST_OF_THE_TIME = 0.5
JOBS = ("register", "eliminate")


def work() -> None:
    """Does each job that it is sent, with the code of the checkout that is on its path."""
    from django.db import connection

    from benchmarks.festival import CLUB, Desk
    from benchmarks.scratch import scratch_installation

    queries = []

    def count(execute, sql, *rest):  # type: ignore[no-untyped-def]
        queries.append(sql)
        return execute(sql, *rest)

    with scratch_installation() as home:
        desk = Desk(home / "club.sqlite3", CLUB)
        for job in sys.stdin:
            queries.clear()
            with connection.execute_wrapper(count):
                began, began_cpu = time.perf_counter(), time.process_time()
                status = getattr(desk, job.strip())().status_code
                spent = (time.perf_counter() - began, time.process_time() - began_cpu)
            if status >= 300:
                raise SystemExit(f"{job} failed with {status}.")
            print(*spent, len(queries), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the earlier checkout")
    checkouts = [parser.parse_args().folder.resolve(), Path(__file__).resolve().parent.parent]
    command = [sys.executable, "-P", "-c", f"import runpy; runpy.run_path({__file__!r})['work']()"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    figures = defaultdict(list)
    with ExitStack() as stack:
        desks = [
            stack.enter_context(
                subprocess.Popen(command, env=os.environ | {"PYTHONPATH": str(one)}, **pipes)
            )
            for one in checkouts
        ]
        for _, job, desk in product(range(ROUNDS), JOBS, desks):
            print(job, file=desk.stdin, flush=True)
            figures[job, desk].append(list(map(float, desk.stdout.readline().split())))
    missed = False
    for job in JOBS:
        then, now = (
            [median(column) for column in zip(*figures[job, d], strict=True)] for d in desks
        )
        missed |= now[0] > MOST_OF_THE_TIME * then[0]
        print(
            f"{job}: {then[0] * 1000:.1f} ms then, {now[0] * 1000:.1f} ms now, "
            f"{now[0] / then[0]:.2f} of the time ({now[1] / then[1]:.2f} of the processor's); "
            f"{then[2]:.0f} and {now[2]:.0f} queries"
        )
    raise SystemExit(missed)


if __name__ == "__main__":
    main()
