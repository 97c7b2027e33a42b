"""A second process, which builds the pages of visitors who are not signed in.

Python runs one thread of a process at a time. A sale gives up its turn at every query, so beside a
thread that is building a PDF it would take a hundred times as long, whichever queue each came from.
"""

import logging
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from contextvars import ContextVar
from io import BytesIO
from queue import SimpleQueue
from typing import Any, NamedTuple

from django.conf import settings

from tournaments.rules.limits import MAX_REQUEST_BYTES

THREADS = 3
# A process that has not answered by then is taken to have hung, and is replaced.
PATIENCE_SECONDS = 180
# The server learns these as it starts, or when it is opened to the room.
_SHARED_SETTINGS = ("ALLOWED_HOSTS", "ROOM_URL")

Application = Callable[[dict[str, Any], Any], Iterable[bytes]]
logger = logging.getLogger(__name__)

# Set by the lane that a request waited in.
serves_this_thread: ContextVar[bool] = ContextVar("page_process", default=False)


class Request(NamedTuple):
    environ: dict[str, str]
    body: bytes
    settings: dict[str, Any]


class Answer(NamedTuple):
    status: str
    headers: list[tuple[str, str]]
    body: bytes


_UNAVAILABLE = Answer(
    "503 Service Unavailable",
    [("Content-Type", "text/plain"), ("Retry-After", "5"), ("Cache-Control", "no-store")],
    b"This page could not be made just now. Try again in a moment.",
)


class _Child:
    """The process, with a pipe to each of its threads. It ends by itself when the server does."""

    def __init__(self) -> None:
        # Only "spawn" works on Windows, and a fork would copy the server's sockets and locks.
        context = multiprocessing.get_context("spawn")
        ours, theirs = zip(*(context.Pipe() for _ in range(THREADS)), strict=True)
        self.process = context.Process(
            target=_run_child, args=[theirs, str(settings.SECRET_KEY)], daemon=True
        )
        self.process.start()
        self.free_pipes: SimpleQueue[Any] = SimpleQueue()
        for our_end, their_end in zip(ours, theirs, strict=True):
            their_end.close()
            self.free_pipes.put(our_end)

    def answer(self, request: Request) -> Answer:
        pipe = self.free_pipes.get()
        try:
            pipe.send(request)
            if not pipe.poll(PATIENCE_SECONDS):
                raise TimeoutError("It did not answer.")
            return pipe.recv()
        except (OSError, EOFError):
            self.process.kill()
            self.process.join()
            raise
        finally:
            self.free_pipes.put(pipe)


class PageProcess:
    """Wraps the server's WSGI application, and passes the visitors' requests to the child."""

    def __init__(self, application: Application) -> None:
        self.application = application
        self._child: _Child | None = None
        self._lock = threading.Lock()

    def __call__(self, environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        if not serves_this_thread.get():
            return self.application(environ, start_response)
        request = Request(
            {name: value for name, value in environ.items() if isinstance(value, str)},
            # Only staff may send more than this, so the rest of a body is never needed.
            environ["wsgi.input"].read(MAX_REQUEST_BYTES),
            {name: getattr(settings, name) for name in _SHARED_SETTINGS},
        )
        try:
            answer = self.start().answer(request)
        except (OSError, EOFError) as error:
            logger.error("The process for public pages failed, and will be replaced: %r", error)
            answer = _UNAVAILABLE
        start_response(answer.status, answer.headers)
        return [answer.body]

    def start(self) -> _Child:
        """Returns the child process, starting it if it has not been started or has ended."""
        with self._lock:
            if self._child is None or not self._child.process.is_alive():
                self._child = _Child()
            return self._child


def _run_child(pipes: list[Any], secret_key: str) -> None:
    # Ctrl+C reaches every process of the terminal. The server stops this one when it is ready to.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    from django.core.wsgi import get_wsgi_application

    application: Any = get_wsgi_application()
    settings.SECRET_KEY = secret_key
    _lower_priority()
    for pipe in pipes:
        threading.Thread(target=_answer_requests, args=[application, pipe], daemon=True).start()
    server: Any = multiprocessing.parent_process()
    server.join()  # This also returns if the server is killed.


def _lower_priority() -> None:
    """On a computer with no core to spare, the desks go first."""
    if sys.platform == "win32":
        import win32process

        priority = win32process.BELOW_NORMAL_PRIORITY_CLASS
        win32process.SetPriorityClass(win32process.GetCurrentProcess(), priority)
    else:
        os.nice(5)


def _answer_requests(application: Application, pipe: Any) -> None:
    # However the loop ends, the pipe is closed, so the server is not left waiting on it.
    with closing(pipe), suppress(EOFError, ConnectionError):
        while request := pipe.recv():
            pipe.send(_answer(application, request))


def _answer(application: Application, request: Request) -> Answer:
    for name, value in request.settings.items():
        setattr(settings, name, value)
    environ = request.environ | {"wsgi.input": BytesIO(request.body), "wsgi.errors": sys.stderr}
    started: list[Any] = []
    response: Any = application(environ, lambda status, headers: started.extend([status, headers]))
    with closing(response):
        status, headers = started
        return Answer(status, headers, b"".join(response))
