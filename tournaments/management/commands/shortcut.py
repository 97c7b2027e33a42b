import os
import sys
from typing import Any

import platformdirs
from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser

from tournaments.management import DJANGO_OPTIONS
from tournaments.management.commands.serve import port_number
from tournaments.project.shortcuts import make_shortcut

_ELSEWHERE = ["DATABASE_URL", "FINALTABLE_URL"]


class Command(BaseCommand):
    help = "Put an icon on the desktop that starts the server and opens it in the browser."
    requires_system_checks: list[str] = []
    suppressed_base_arguments = DJANGO_OPTIONS

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=port_number, help="In place of 8000.")

    def handle(self, *args: Any, **options: Any) -> None:
        for name in filter(os.environ.get, _ELSEWHERE):
            raise CommandError(f"An icon would start it without {name}, so none was made.")
        desktop = platformdirs.user_desktop_path()
        if not desktop.is_dir():
            raise CommandError(f"There is no desktop folder at {desktop}.")
        home = settings.FINALTABLE_HOME
        command = [sys.executable, "-m", "finaltable", "serve", "--open", "--home", str(home)]
        if options["port"]:
            command += ["--port", str(options["port"])]
        self.stdout.write(f"Made {make_shortcut(desktop, command, home, sys.platform)}")
        self.stdout.write("Double-click it to start. Closing its window stops Final Table.")
