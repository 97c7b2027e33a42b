from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from tournaments.management import DJANGO_OPTIONS
from tournaments.rules.errors import RuleError
from tournaments.rules.names import counted
from tournaments.web.room.site.pages import site_files
from tournaments.web.room.site.writing import write_folder


class Command(BaseCommand):
    help = "Write the public site: what is coming up, a calendar, standings and results."
    requires_system_checks: list[str] = []
    suppressed_base_arguments = DJANGO_OPTIONS

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("folder", help="Made if need be. Files of your own in it are kept.")

    def handle(self, *args: Any, **options: Any) -> None:
        if not options["folder"].strip():
            raise CommandError("Name a folder for the site.")
        folder, files = Path(options["folder"]).expanduser(), site_files()
        try:
            removed = write_folder(folder, files)
        except RuleError as error:
            raise CommandError(error.detail) from error
        except OSError as error:
            raise CommandError(f"Could not write to {folder}: {error.strerror}.") from error
        self.stdout.write(f"Wrote {counted(len(files), 'file')}. Open {folder / 'index.html'}")
        if removed:
            self.stdout.write(f"Removed {counted(removed, 'file')} that the site no longer has.")
