import signal
import socket
import sys
import threading
import webbrowser
from argparse import ArgumentTypeError
from importlib import import_module
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser, call_command
from django.db import connection, transaction
from django.template.loader import get_template
from django.urls import reverse

from tournaments.management import DJANGO_OPTIONS
from tournaments.models import Tournament
from tournaments.project import lan, room, server
from tournaments.project.page_process import PageProcess
from tournaments.rules.errors import RuleError
from tournaments.services.accounts import staff_accounts
from tournaments.services.backups import backup_store
from tournaments.services.backups.automatic_backups import scheduler
from tournaments.services.backups.backup_file import clear_abandoned
from tournaments.services.backups.storage import where_data_is
from tournaments.services.core.locks import mark_as_server


def port_number(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise ArgumentTypeError("give a whole number up to 65535, such as 8000")
    return int(text)


class Command(BaseCommand):
    help = "Bring the database up to date, start the server and print where to go."
    requires_system_checks: list[str] = []
    suppressed_base_arguments = DJANGO_OPTIONS

    def add_arguments(self, parser: CommandParser) -> None:
        # The entry point looks for --demo and --home, spelt in full, before the settings are read.
        parser.allow_abbrev = False
        parser.add_argument(
            "--port", type=port_number, default=8000, help="Default 8000; 0 takes any free port."
        )
        parser.add_argument(
            "--lan", action="store_true", help="Open it to the phones and screens in the room."
        )
        parser.add_argument("--open", action="store_true", help="Open it in the browser too.")
        parser.add_argument("--home", metavar="FOLDER", help="The data folder, as FINALTABLE_HOME.")
        parser.add_argument(
            "--demo", action="store_true", help="Sample events, kept apart from your own data."
        )

    def handle(self, *args: Any, **options: Any) -> None:
        if options["demo"] and not settings.DEMO:
            raise CommandError('Start the demo with "finaltable serve --demo".')
        if options["open"] and options["port"] and server.is_running_here(options["port"]):
            self.say("Final Table is already running. Opening it in the browser.")
            webbrowser.open(f"http://127.0.0.1:{options['port']}/")
            return
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        with server.take_port("0.0.0.0" if options["lan"] else "127.0.0.1", options["port"]) as tcp:
            port = tcp.getsockname()[1]
            has_own_address = bool(settings.ROOM_URL)
            addresses = self.open_to_room(port) if options["lan"] else []
            connection.ensure_connection()
            mark_as_server(connection)
            call_command("migrate", verbosity=0, interactive=False)
            application = PageProcess(import_module("tournaments.project.wsgi").application)
            # The secret key is made now, so that the first two requests cannot each make one.
            str(settings.SECRET_KEY)
            call_command("clearsessions")
            if settings.DEMO:
                self.load_demo()
            local = f"http://127.0.0.1:{port}"
            here = settings.ROOM_URL if settings.BEHIND_HTTPS else local
            way_in = self.way_in(here)
            lines = [f"Final Table is running at {here}/", *way_in]
            if not has_own_address:
                room.door = room.Door(application, port, on_every_network=options["lan"])
                lines += self.open_door(room.door)
            is_open = options["lan"] or (room.door and room.door.address)
            lines += self.room(addresses) if is_open else self.reach(local)
            # This connection stays open, so that even an idle server keeps a restore out.
            connection.ensure_connection()
            for folder in (settings.FINALTABLE_HOME, backup_store.folder()):
                clear_abandoned(folder)
            # Templates are loaded now, so that the first visitor does not slow a sale by loading
            # them.
            get_template("accounts/login.html")
            get_template("base.html")
            if settings.ROOM_URL:
                application.start()  # The room's first phone then need not wait for it.
            running = server.listen(application, tcp)
            with scheduler.running():
                self.say(*lines, "", where_data_is(), "Press Ctrl+C to stop.")
                if options["open"]:
                    # In a thread, as some browsers do not return until they are closed.
                    page = way_in[-1].strip() if way_in else f"{here}/"
                    threading.Thread(target=webbrowser.open, args=[page], daemon=True).start()
                running.run()
        self.say("Final Table has stopped. Everything confirmed is saved.")

    def open_to_room(self, port: int) -> list[str]:
        addresses = lan.room_addresses()
        name = socket.gethostname()
        settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, *addresses, name, f"{name}.local"]
        urls = [f"http://{address}:{port}" for address in addresses]
        settings.ROOM_URL = settings.ROOM_URL or next(iter(urls), "")
        return urls

    def open_door(self, door: room.Door) -> list[str]:
        if door.on_every_network:
            door.address = next(iter(lan.room_addresses()), "")
            return []
        try:
            door.open_as_last_time()
        except RuleError as error:
            return ["", f"It could not be opened to the room as before. {error.detail}"]
        return []

    def load_demo(self) -> None:
        with transaction.atomic():
            staff_accounts.demo_director()
            if not Tournament.objects.exists():
                self.say("Setting up the sample events...")
                call_command("load_demo", verbosity=0)

    def way_in(self, here: str) -> list[str]:
        if settings.DEMO:
            purpose = "Open this link to sign in to the demo. It works once:"
            token = staff_accounts.issue(staff_accounts.demo_director())
        elif staff_accounts.needs_first_account():
            purpose = "Open this link to create the first account. It works once:"
            token = staff_accounts.issue()
        else:
            return []
        return ["", purpose, f"  {here}{reverse('welcome', args=[token])}"]

    def room(self, addresses: list[str]) -> list[str]:
        url = settings.ROOM_URL
        if not url:
            return ["", "This computer is on no network. Join the room's Wi-Fi and start it again."]
        lines = ["", f"Phones and screens in the room go to {url}/", ""]
        lines.append(lan.terminal_qr(f"{url}/", sys.stdout.encoding or "ascii"))
        lines += [f"On another network it is {other}/" for other in addresses if other != url]
        events = Tournament.objects.filter(published_at__isnull=False, finished_at=None)
        for event in events.order_by("-id")[:5]:
            lines.append(f"Players' page for {event.name}: {url}{event.public_path}")
        return [*lines, "If a phone cannot connect, let Python through this computer's firewall."]

    def reach(self, local: str) -> list[str]:
        if settings.BEHIND_HTTPS:
            return ["", f"It waits for the HTTPS proxy at {local}"]
        return ["", "Only this computer can reach it. Use More > Open to the room, or add --lan."]

    def say(self, *lines: str) -> None:
        self.stdout.write("\n".join(lines))
        self.stdout.flush()
