from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from tournaments.management import DJANGO_OPTIONS
from tournaments.models import Player, Tournament
from tournaments.rules.errors import RuleError
from tournaments.rules.names import counted
from tournaments.services.backups.storage import where_data_is
from tournaments.services.cash.ticket_holds import hold_older_tickets
from tournaments.services.payouts.prize_table import note_older_tables
from tournaments.services.restore.restoring import restore
from tournaments.services.seasons.nights import store_missing_nights


class Command(BaseCommand):
    help = "With the server stopped, put a backup in place of the present data, which is kept."
    requires_system_checks: list[str] = []
    suppressed_base_arguments = DJANGO_OPTIONS

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="A backup made on either kind of database.")

    def handle(self, *args: Any, **options: Any) -> None:
        carried_over: list[str] = []
        try:
            replaced = restore(options["file"], carried_over.append)
        except RuleError as error:
            raise CommandError(error.detail) from error
        note_older_tables()
        store_missing_nights()
        hold_older_tickets()
        events = counted(Tournament.objects.count(), "event")
        players = counted(Player.objects.known().count(), "player")
        self.stdout.write(f"Restored {events} and {players}. Everyone must sign in again.")
        self.stdout.write(where_data_is())
        if replaced:
            self.stdout.write(f"What it replaced is kept in {replaced}")
        if carried_over:
            self.stdout.write("\n".join(["", *carried_over]))
