"""What ten times the rows costs to read, import and export, and how soon a huge file is refused."""

import argparse
import gc
import io
import os
import random
import time
import tracemalloc
import zipfile
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from benchmarks.scratch import scratch_installation
from tournaments.files.reading import read_file
from tournaments.files.writing import Table, write_table
from tournaments.rules.errors import RuleError
from tournaments.rules.limits import MAX_FILE_BYTES, MAX_FILE_ROWS

ALLOWED_RATIO = 12
ROUNDS = 3
SYLLABLES = [
    "ba",
    "cé",
    "do",
    "fü",
    "ga",
    "ki",
    "lo",
    "mu",
    "ne",
    "pa",
    "ri",
    "so",
    "tu",
    "vo",
    "za",
]

Job = Callable[[], object]


def players(count: int) -> Table:
    draw = random.Random(count)

    def word() -> str:
        return "".join(draw.choices(SYLLABLES, k=3)).title()

    rows = [(f"{word()} {word()}", f"p{number}@example.org") for number in range(count)]
    return Table("Players", ["Name", "Email"], rows)


def reading(file_format: str, count: int) -> Job:
    content = write_table(players(count), file_format)
    return lambda: read_file("players", content).checked()


def writing(file_format: str, count: int) -> Job:
    return partial(write_table, players(count), file_format)


def importing(count: int, *, twice: bool = False, register: bool = False) -> Job:
    """Reads, matches and writes, then rolls back so that each round starts alike."""
    from django.db import transaction

    from tournaments.services.events import event_setup
    from tournaments.services.imports import file_import

    content = write_table(players(count), "csv")

    def job() -> None:
        with transaction.atomic():
            event = None
            if register:
                event = event_setup.create_event(
                    None, name="Sample", buy_in=100, starting_stack=10_000
                )
            for _ in range(1 + twice):
                file_import.run_import(None, read_file("players", content), event)
            transaction.set_rollback(True)

    return job


def processor_time() -> float:
    """With that of the child processes in which workbooks and large files are read."""
    spent = os.times()
    return time.process_time() + spent.children_user + spent.children_system


def seconds(job: Job, times: int = 1) -> float:
    gc.collect()
    start = processor_time()
    for _ in range(times):
        job()
    return (processor_time() - start) / times


def megabytes(job: Job) -> float:
    gc.collect()
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20


def compare(name: str, make: Callable[[int], Job], rows: int) -> float:
    small, large = make(rows // 10), make(rows)
    small()
    # In turn, and for as long each, so that a busy machine slows both alike.
    rounds = [(seconds(small, 10), seconds(large)) for _ in range(ROUNDS)]
    quick, slow = map(min, zip(*rounds, strict=True))
    light, heavy = megabytes(small), megabytes(large)
    figures = f"{slow:>8.2f}{slow / quick:>7.1f}{heavy:>9.1f}{heavy / light:>7.1f}"
    print(f"{name:<26}{rows:>8,}{figures}", flush=True)
    return max(slow / quick, heavy / light)


def refusals() -> None:
    bomb = io.BytesIO()
    with zipfile.ZipFile(bomb, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", bytes(200 << 20))
    too_many = players(MAX_FILE_ROWS + 1)
    for name, content in {
        "over 10 MB": bytes(MAX_FILE_BYTES + 1),
        "100,001 rows of CSV": write_table(too_many, "csv"),
        "100,001 rows of XLSX": write_table(too_many, "xlsx"),
        "unpacks to 200 MB": bomb.getvalue(),
    }.items():
        start = processor_time()
        with suppress(RuleError):
            read_file("players", content)
            raise SystemExit(f"Not refused: {name}.")
        print(f"Refused in {processor_time() - start:.3f} s: {name}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000, help=f"up to {MAX_FILE_ROWS}")
    rows = parser.parse_args().rows
    with scratch_installation():
        print(
            f"{'Against a tenth the rows':<26}{'rows':>8}{'CPU s':>8}{'x':>7}{'peak MB':>9}{'x':>7}"
        )
        jobs: dict[str, Callable[[int], Job]] = {
            "read CSV": partial(reading, "csv"),
            "read XLSX": partial(reading, "xlsx"),
            "import": importing,
            "import, then again": partial(importing, twice=True),
            "import and register": partial(importing, register=True),
            "write CSV": partial(writing, "csv"),
            "write XLSX": partial(writing, "xlsx"),
        }
        worst = max(compare(name, make, rows) for name, make in jobs.items())
        refusals()
    print(f"Worst ratio {worst:.1f}; at most {ALLOWED_RATIO} is allowed.")
    raise SystemExit(worst > ALLOWED_RATIO)


if __name__ == "__main__":
    main()
