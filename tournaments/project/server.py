"""waitress, set up for a room full of phones."""

import errno
import os
import socket
import sys
from contextlib import closing, suppress
from hashlib import sha256
from http.client import HTTPConnection, HTTPException
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from waitress.server import create_server

from tournaments.project.desk_first import shared_queues
from tournaments.rules.limits import MAX_FILE_BYTES, MAX_HISTORY_BYTES

MOST_CONNECTIONS = 500  # Windows can watch 512 sockets
WANTED_FILES = 4096
# For the database, templates, static files and uploads.
SPARE_FILES = 100
# A connection that has been idle this long is closed, to make room for another phone.
IDLE_SECONDS = 10
# After each query, a sale waits this long for a busy thread to hand Python back. The default is
# five milliseconds, which over a sale's queries comes to many times its own length.
SWITCH_SECONDS = 0.0005


def raise_open_files() -> int:
    """Raises this process's limit on open files as far as is useful and allowed, and gives it."""
    if sys.platform == "win32":
        return WANTED_FILES
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY or soft >= WANTED_FILES:
        return WANTED_FILES
    wanted = WANTED_FILES if hard == resource.RLIM_INFINITY else min(WANTED_FILES, hard)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
    return resource.getrlimit(resource.RLIMIT_NOFILE)[0]


def answers(host: str, port: int) -> bool:
    """Whether something is listening on this port. `host` is an address of this computer."""
    with socket.socket() as probe:
        probe.settimeout(0.5)
        return probe.connect_ex((host, port)) == 0


def installation() -> str:
    """A digest that tells this server's data from another's, without revealing where it is."""
    where = f"{settings.FINALTABLE_HOME} {settings.DATABASES['default']['NAME']}"
    return sha256(where.encode(errors="replace")).hexdigest()[:16]


def is_running_here(port: int) -> bool:
    """Whether a server for this same data has the port."""
    with closing(HTTPConnection("127.0.0.1", port, timeout=20)) as connection:
        try:
            connection.request("GET", "/installation/")
            return connection.getresponse().read(100).decode("latin-1") == installation()
        except (OSError, HTTPException):
            return False


def take_port(host: str, port: int) -> socket.socket:
    # On Windows and macOS, one server can take a port on loopback and another on every address.
    if port and answers("127.0.0.1" if host == "0.0.0.0" else host, port):
        raise _port_refusal(port, OSError(errno.EADDRINUSE, "in use"))
    listener = socket.socket()
    if os.name == "posix":
        # This allows an immediate restart. On Windows it would let two servers share a port.
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((host, port))
        listener.listen()  # At once, so that the next server to start finds the port answering.
    except OSError as error:
        listener.close()
        raise _port_refusal(port, error) from error
    return listener


def listen(
    application: Any, listener: socket.socket, channels: dict[int, Any] | None = None
) -> Any:
    sys.setswitchinterval(SWITCH_SECONDS)
    options: dict[str, Any] = {
        "ident": "Final Table",
        "threads": 0,  # They belong to the queues that every listener shares.
        "connection_limit": min(MOST_CONNECTIONS, max(raise_open_files() - SPARE_FILES, 20)),
        "channel_timeout": IDLE_SECONDS,
        "cleanup_interval": 1,
        "asyncore_use_poll": True,
        # Well above the stated limit, so that a file a little too large gets our own sentence.
        "max_request_body_size": MAX_HISTORY_BYTES + MAX_FILE_BYTES,
    }
    if settings.BEHIND_HTTPS:
        options["trusted_proxy"] = settings.PROXY_ADDRESS
        options["trusted_proxy_headers"] = {"x-forwarded-for", "x-forwarded-proto"}
    try:
        running: Any = create_server(application, channels, sockets=[listener], **options)
    except OSError as error:
        raise _port_refusal(listener.getsockname()[1], error) from error
    running.task_dispatcher = shared_queues()
    return running


def _port_refusal(port: int, error: OSError) -> CommandError:
    if error.errno == errno.EADDRINUSE:
        cause = "is in use, perhaps by a Final Table that is already running"
    else:
        cause = f"cannot be used ({error.strerror})"
    other = port + 1 if 1024 <= port < 65535 else 8000
    return CommandError(f"Port {port} {cause}. Choose another, as in --port {other}.")
