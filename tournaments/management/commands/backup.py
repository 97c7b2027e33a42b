import signal
import sys
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from tournaments.management import DJANGO_OPTIONS
from tournaments.rules.errors import RuleError
from tournaments.services.backups import backup_store


class Command(BaseCommand):
    help = "Copy everything to one file, as of one moment. The server can keep running."
    requires_system_checks: list[str] = []
    suppressed_base_arguments = DJANGO_OPTIONS

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", help="The file, or a folder for a dated file.")

    def run_from_argv(self, argv: list[str]) -> None:
        # On SIGTERM, exit normally, so that the unfinished file is removed.
        signal.signal(signal.SIGTERM, lambda *_: sys.exit("Stopped."))
        super().run_from_argv(argv)

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            path = backup_store.save_as(options["file"])
        except RuleError as error:
            raise CommandError(error.detail) from error
        self.stdout.write(f"Backed up everything to {path}")
