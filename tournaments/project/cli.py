"""The `finaltable` command: Django's own, with a short help and sentences for tracebacks."""

import io
import os
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from importlib import import_module, metadata
from typing import Any

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line
from django.db import DatabaseError, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created

from tournaments.project import home
from tournaments.rules.errors import RuleError
from tournaments.services.backups import schema, wal
from tournaments.services.backups.storage import explain

HELP = """\
Final Table runs a poker tournament, from registration to an ICM deal.

Usage: finaltable COMMAND [options]

Run an event
  serve             Start the server and print where to go
  serve --open      The same, and open it in the browser
  shortcut          Put an icon for that on the desktop
  serve --demo      Try it on sample events, kept apart from your own
  serve --lan       Open it to the phones and screens in the room

Work something out
  icm               ICM equity and a deal, from stacks and prizes
  payouts           A prize pool and its payout table

Files
  import_file       Read players, blinds, payouts or a league's past results
  site FOLDER       Write the public site: dates, standings and results
  backup FILE       Copy everything to one file, also during play
  restore FILE      Put a backup back, keeping what it replaces

Accounts and upkeep
  changepassword    Set a new password for an account
  createsuperuser   Add a director
  drf_create_token  Print an account's API token
  migrate           Bring the database up to this release (serve does it too)

"finaltable COMMAND --help" gives the options; "finaltable help --commands" lists every command.
Every command takes --home FOLDER for the data folder, which FINALTABLE_HOME also sets.
DATABASE_URL selects PostgreSQL.
"""
HOME_HELP = (
    "\nAdd --home FOLDER to use that data folder, in place of FINALTABLE_HOME or the usual one."
)
# These can run with no data folder, so they never make one.
CALCULATORS = {"icm", "payouts", "import_file", "help", "check"}
BACK_UP_THEMSELVES = {"serve", "migrate", "restore"}
# These commands must run on data from a newer release, since they are how to get out of that.
FOR_ANY_DATA = {
    "backup",
    "restore",
    "shortcut",
    "dbshell",
    "shell",
    "showmigrations",
    "makemigrations",
}


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A Windows code page lacks many of the letters in players' names.
            stream.reconfigure(errors="replace", line_buffering=True)
    arguments = _take_home(sys.argv[1:])
    if arguments in ([], ["help"], ["--help"], ["-h"]):
        sys.stdout.write(HELP)
    elif arguments in (["version"], ["--version"]):
        print(f"Final Table {_version()}")
    else:
        try:
            _run(arguments)
        except BrokenPipeError:
            # Whoever was reading, such as `head`, has had enough; the last flush must not fail too.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except (ImproperlyConfigured, RuleError, DatabaseError, OSError) as error:
            if "--traceback" in arguments:
                raise
            sys.exit(_sentence(error))
        except KeyboardInterrupt:
            sys.exit("Stopped.")


def _take_home(arguments: list[str]) -> list[str]:
    """Takes --home out of the arguments, since the settings need it before any command runs."""
    parser = ArgumentParser(add_help=False, allow_abbrev=False, prog="finaltable")
    parser.add_argument("--home", action="append", default=[], metavar="FOLDER")
    given, others = parser.parse_known_args(arguments)
    # An empty name, as from a shell variable that is not set, would mean the usual folder.
    if len(set(given.home)) > 1 or not all(folder.strip() for folder in given.home):
        parser.error("--home needs the name of one folder")
    if given.home:
        os.environ["FINALTABLE_HOME"] = given.home[0]
    return others


def _run(arguments: list[str]) -> None:
    command = arguments[0]
    if command == "serve" and "--demo" in arguments:
        # The settings choose the data folder before any command reads its options.
        os.environ["FINALTABLE_DEMO"] = "1"
    # Imported here because Django would hide a refusal behind "unknown command".
    import_module(os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tournaments.project.settings"))
    wants_help = not {"--help", "-h"}.isdisjoint(arguments)
    if command in CALCULATORS or wants_help:
        home.close_to_others(settings.FINALTABLE_HOME)
    else:
        home.prepare(settings.FINALTABLE_HOME)
    if command not in FOR_ANY_DATA:
        connection_created.connect(_refuse_newer_data)
    try:
        with nullcontext() if command in BACK_UP_THEMSELVES else _backed_up_afterwards():
            execute_from_command_line(["finaltable", *arguments])
    finally:
        if wants_help and command != "serve":
            print(HOME_HELP)


@contextmanager
def _backed_up_afterwards() -> Iterator[None]:
    """Backs up after a command that wrote to the embedded database, even if it then failed."""
    wal.Connection.has_written = False
    try:
        yield
    finally:
        connections.close_all()
        if wal.Connection.has_written:
            from tournaments.services.backups.automatic_backups import back_up_now

            if failure := back_up_now():
                print(f"The automatic backup failed. {failure}", file=sys.stderr)


def _refuse_newer_data(connection: BaseDatabaseWrapper, **_: Any) -> None:
    connection_created.disconnect(_refuse_newer_data)
    schema.refuse_newer(connection, "The data")


def _sentence(error: Exception) -> str:
    if isinstance(error, DatabaseError | OSError):
        return explain(error)
    return str(error)


def _version() -> str:
    try:
        return metadata.version("finaltable")
    except metadata.PackageNotFoundError:
        return "(not installed)"
