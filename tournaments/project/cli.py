"""The `finaltable` command: Django's own, with a short help and sentences for tracebacks."""

import io
import os
import sys
from argparse import ArgumentParser
from importlib import import_module, metadata
from typing import Any

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line
from django.db import DatabaseError
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created

from tournaments.project import home
from tournaments.rules.errors import RuleError
from tournaments.services.backups import schema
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
  backup FILE       Copy everything to one file, also during play
  restore FILE      Put a backup back, keeping what it replaces

Accounts and upkeep
  changepassword    Set a new password for an account
  createsuperuser   Add a director
  drf_create_token  Print an account's API token
  migrate           Bring the database up to this release (serve does it too)

"finaltable COMMAND --help" gives the options; "finaltable help --commands" lists every command.
FINALTABLE_HOME sets the data folder, and DATABASE_URL selects PostgreSQL.
"""
# These can run with no data folder, so they never make one.
CALCULATORS = {"icm", "payouts", "import_file", "help", "check"}
# These are how one gets out of having data from a newer release.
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
    arguments = sys.argv[1:]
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


def _run(arguments: list[str]) -> None:
    command = arguments[0]
    if command == "serve" and "--demo" in arguments:
        # The settings choose the data folder before any command reads its options.
        os.environ["FINALTABLE_DEMO"] = "1"
    if command == "serve":
        early = ArgumentParser(add_help=False, allow_abbrev=False, prog="finaltable serve")
        early.add_argument("--home")
        if folder := early.parse_known_args(arguments)[0].home:
            os.environ["FINALTABLE_HOME"] = folder
    # Imported here because Django would hide a refusal behind "unknown command".
    import_module(os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tournaments.project.settings"))
    if command not in CALCULATORS and "--help" not in arguments:
        home.prepare(settings.FINALTABLE_HOME)
    if command not in FOR_ANY_DATA:
        connection_created.connect(_refuse_newer_data)
    execute_from_command_line(["finaltable", *arguments])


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
