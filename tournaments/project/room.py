"""Opening a running server to one of its computer's networks, and closing it again."""

import socket
import threading
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from waitress import wasyncore

from tournaments.project import lan, server
from tournaments.rules.errors import RuleError, invalid


class Door:
    """Opens the server to the room on a listener of its own, so that shutting it blocks all."""

    def __init__(self, application: Any, port: int, *, on_every_network: bool = False) -> None:
        self.application, self.port, self.on_every_network = application, port, on_every_network
        self.address = ""
        self._lock = threading.RLock()
        self._shutting = threading.Event()
        self._serving: threading.Thread | None = None

    @property
    def _note(self) -> Path:
        return Path(settings.FINALTABLE_HOME, "room-address")

    def open(self, address: str) -> None:
        if address not in lan.room_addresses():
            raise invalid("address", "This computer is no longer on that network. Choose again.")
        with self._lock:
            if address != self.address and not self.on_every_network:
                try:
                    listener = server.take_port(address, self.port)
                except CommandError as error:
                    raise RuleError("port_in_use", str(error)) from error
                self._stop()
                self._serving = threading.Thread(target=self._serve, args=[listener], daemon=True)
                self._serving.start()
            name = socket.gethostname()
            settings.ALLOWED_HOSTS = list({*settings.ALLOWED_HOSTS, address, name, f"{name}.local"})
            settings.ROOM_URL, self.address = f"http://{address}:{self.port}", address
            if not self.on_every_network:
                self._note.write_text(address, "ascii")

    def shut(self) -> None:
        if self.on_every_network:
            raise RuleError("fixed", "It was started with --lan. Start it without, to close it.")
        with self._lock:
            self._stop()
            settings.ROOM_URL = self.address = ""
            self._note.unlink(missing_ok=True)

    def open_as_last_time(self) -> None:
        """Reopens the last address, so that after a restart the TVs and phones find the server."""
        address = self._note.read_text("latin-1") if self._note.exists() else ""
        if address in lan.room_addresses():
            self.open(address)

    def _serve(self, listener: socket.socket) -> None:
        channels: dict[int, Any] = {}
        running = server.listen(self.application, listener, channels)
        while not self._shutting.is_set():
            wasyncore.loop(timeout=0.5, use_poll=True, map=channels, count=1)
        running.task_dispatcher.shutdown()
        wasyncore.close_all(channels)

    def _stop(self) -> None:
        if self._serving:
            self._shutting.set()
            self._serving.join()
            self._shutting.clear()
            self._serving = None


# Set by `serve`, unless FINALTABLE_URL says where the room reaches the server.
door: Door | None = None
