"""Runs each command once, in a process of its own and on a copy of a venue's data."""

import io
import os
import shutil
import sys
import tempfile
import time
from multiprocessing import get_context
from pathlib import Path
from typing import Any
from unittest import mock

import psutil

from benchmarks.costs import Cost, QueryCounter

# A folder is named in braces. The files are written by `benchmarks.routes`.
LINES = {
    "backup": "backup {scratch}/copy.sqlite3",
    "changepassword": "changepassword director",
    "createsuperuser": "createsuperuser --no-input --username second --email a@example.org",
    "drf_create_token": "drf_create_token director",
    "icm": "icm --stacks 60k 30k 10k --prizes 500 300 200",
    "import_file": "import_file players {home}/players.csv",
    "load_demo": "load_demo",
    "migrate": "migrate",
    "payouts": "payouts --entrants 120 --buy-in 100 --paid 15%",
    "restore": "restore {home}/venue.backup",
    "serve": "serve --port 0",
    "shortcut": "shortcut",
    "site": "site {scratch}/site",
}


def every_command() -> set[str]:
    from django.core.management import get_commands

    return {name for name, app in get_commands().items() if app in {"tournaments", "icm"}}


def cost_of(name: str, home: Path) -> Cost | str:
    """Its cost, with that of starting Python, or why it failed."""
    spawn = get_context("spawn")
    ours, theirs = spawn.Pipe()
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(home, Path(scratch, "home"))
        line = [word.format(scratch=scratch, home=copy) for word in LINES[name].split()]
        process = spawn.Process(target=_run, args=[line, copy, theirs])
        process.start()
        theirs.close()
        try:
            return ours.recv()
        except EOFError:
            return "It failed, as printed above."
        finally:
            process.join()


def _run(line: list[str], home: Path, pipe: Any) -> None:
    from django.db.backends.signals import connection_created

    from tournaments.project import cli

    os.environ["FINALTABLE_HOME"] = str(home)
    os.environ.pop("FINALTABLE_URL", None)  # with it, `shortcut` makes no icon
    if line[0] == "load_demo":
        os.environ["FINALTABLE_DEMO"] = "1"
        sys.argv = ["finaltable", "migrate", "--verbosity", "0"]
        cli.main()
    counter = QueryCounter()

    def count_on(connection: Any, **_: Any) -> None:
        if counter not in connection.execute_wrappers:
            connection.execute_wrappers.append(counter)

    def report() -> None:
        size = len(sys.stdout.getvalue().encode())
        pipe.send(Cost(time.process_time(), len(counter.queries), size, _peak_memory()))

    class Output(io.StringIO):
        def write(self, text: str) -> int:
            written = super().write(text)
            if line[0] == "serve" and "http://" in text:  # it is ready, and would never end
                report()
                os._exit(0)
            return written

    connection_created.connect(count_on)
    sys.argv, sys.stdout = ["finaltable", *line], Output()
    with (
        mock.patch("getpass.getpass", return_value="another-long-password"),
        mock.patch("platformdirs.user_desktop_path", return_value=home.parent),
    ):
        cli.main()
    report()


def _peak_memory() -> int:
    if sys.platform == "win32":
        return psutil.Process().memory_info().peak_wset
    if sys.platform == "linux":  # where `getrusage` would give the peak of the parent
        return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
