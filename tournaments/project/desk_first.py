"""The order in which the server takes requests. Only someone who is signed in is a desk.

Every other request waits in a lane, which gives way to the desks. The room's polls, static files
and signing in are cheap, and are served in this process. All else goes to `page_process`.
"""

import re
import threading
import time
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.db import Error, close_old_connections
from django.http import parse_cookie
from rest_framework.authtoken.models import Token
from waitress.task import ThreadedTaskDispatcher

from tournaments.project import page_process
from tournaments.rules.errors import RuleError

DESK_THREADS = 8
# Python runs one thread at a time, so more would only take turns away from the desks.
PHONE_THREADS = 2
# The TVs, signing in and the look-up of credentials have a thread each.
DATABASE_THREADS = DESK_THREADS + PHONE_THREADS + 3
LONGEST_REST = 0.25

REMEMBERED_SECONDS = 60
MOST_REMEMBERED = 1_000
_PHONE_POLL = re.compile(r"/t/[\w-]+/state/")
_TV_POLL = re.compile(r"/(t/[\w-]+/tv|tv/\d+)/state/")
# These have a lane of their own, so that no crowd on another page keeps staff from signing in.
_SIGNING_IN = re.compile(r"/(sign-in/|admin/login/|welcome/[\w-]+/|installation/)?")
_PERSONAL_LINKS = "/me/"


class Credentials(NamedTuple):
    session: str
    token: str

    @classmethod
    def of(cls, headers: Mapping[str, str]) -> "Credentials":
        """Reads the credentials from a request's headers, as waitress names them."""
        session = parse_cookie(headers.get("COOKIE", "")).get(settings.SESSION_COOKIE_NAME, "")
        scheme, _, token = " ".join(headers.get("AUTHORIZATION", "").split()).partition(" ")
        return cls(session, token if scheme.lower() == "token" else "")


class SignedIn:
    """Remembers real credentials for a minute, so that a desk seldom waits for the look-up.

    This only chooses the queue that a request waits in. Django still decides what it may do.
    """

    def __init__(self) -> None:
        self._until: dict[Credentials, float] = {}

    def remembers(self, credentials: Credentials) -> bool:
        return time.monotonic() < self._until.get(credentials, 0)

    def look_up(self, credentials: Credentials) -> bool:
        if not _are_real(credentials):
            return False
        if len(self._until) >= MOST_REMEMBERED:
            self._until.clear()
        self._until[credentials] = time.monotonic() + REMEMBERED_SECONDS
        return True


def _are_real(credentials: Credentials) -> bool:
    session, token = credentials
    try:
        close_old_connections()
        if token and Token.objects.filter(key=token, user__is_active=True).exists():
            return True
        return bool(session) and SESSION_KEY in SessionStore(session)
    except (Error, RuleError):
        # Django meets the same fault when it serves the request, and explains it.
        return False
    finally:
        close_old_connections()


@dataclass(frozen=True)
class _Task:
    """What a waitress dispatcher runs."""

    service: Callable[[], None]
    cancel: Callable[[], None]


@dataclass(frozen=True)
class _Waiting:
    channel: Any
    arrived: float


def _dispatcher(threads: int) -> ThreadedTaskDispatcher:
    dispatcher = ThreadedTaskDispatcher()
    dispatcher.set_thread_count(threads)
    return dispatcher


class Lane:
    """Serves each path to one visitor at a time, so a crowd on one page takes only one thread.

    Those who wait for a path take turns by network address. A request gives way to the desks
    until `seconds` after it arrived, so none is starved. In a lane that `rests`, a path is left
    idle for as long as its last answer took, which limits its rate without refusing anyone.
    """

    def __init__(
        self,
        desks: ThreadedTaskDispatcher,
        threads: int,
        seconds: float,
        *,
        rests: bool = False,
        apart: bool = False,
    ) -> None:
        self.desks, self.seconds, self.rests, self.apart = desks, seconds, rests, apart
        self.dispatcher = _dispatcher(threads)
        # By path, then by address. A path is here for as long as the dispatcher has a task for it.
        self.waiting: dict[str, dict[str, deque[_Waiting]]] = {}
        self._lock = threading.Lock()

    def add_task(self, channel: Any, request: Any) -> None:
        with self._lock:
            is_idle = request.path not in self.waiting
            by_address = self.waiting.setdefault(request.path, {})
            queue = by_address.setdefault(_address(channel, request), deque())
            queue.append(_Waiting(channel, time.monotonic()))
            if is_idle:
                self._schedule(request.path)

    def _schedule(self, path: str) -> None:
        # Nothing is cancelled here: a server that stops closes every channel itself.
        task: Any = _Task(lambda: self._take_turn(path), lambda: None)
        self.dispatcher.add_task(task)

    def _take_turn(self, path: str) -> None:
        with self._lock:
            by_address = self.waiting[path]
            address = next(iter(by_address))
            queue = by_address.pop(address)
            first = queue.popleft()
            if queue:
                by_address[address] = queue  # This address goes to the back.
        try:
            self._serve(first)
        finally:
            with self._lock:
                if by_address:
                    self._schedule(path)
                else:
                    del self.waiting[path]

    def _serve(self, request: _Waiting) -> None:
        until = request.arrived + self.seconds
        while self._desks_are_busy() and time.monotonic() < until:
            time.sleep(0.01)
        began = time.monotonic()
        page_process.serves_this_thread.set(self.apart)
        request.channel.service()
        # In a long queue every request is overdue, so without a rest none would give way.
        if self.rests or self._desks_are_busy():
            time.sleep(min(time.monotonic() - began, LONGEST_REST))

    def _desks_are_busy(self) -> bool:
        return bool(self.desks.active_count or self.desks.queue)


def _address(channel: Any, request: Any) -> str:
    address = channel.addr[0]
    if settings.BEHIND_HTTPS and address == settings.PROXY_ADDRESS:
        return request.headers.get("X_FORWARDED_FOR", "").rpartition(",")[2]
    return address


class DeskFirst:
    """Takes the place of waitress's one queue, in which a desk would stand behind the room."""

    def __init__(self) -> None:
        self.listeners = 0
        self.signed_in = SignedIn()
        self.desks = _dispatcher(DESK_THREADS)
        self.look_ups = _dispatcher(1)
        self.phones = Lane(self.desks, PHONE_THREADS, 0.25)
        # A pause must still reach a TV within a second.
        self.tvs = Lane(self.desks, 1, 0.15)
        self.sign_ins = Lane(self.desks, 1, 0.25, rests=True)
        # Each personal link is a path of its own, and an answer takes the write lock. With more
        # threads, a crowd of answers would keep that lock from the desks.
        self.personal = Lane(self.desks, 1, 0.25, apart=True)
        self.pages = Lane(self.desks, page_process.THREADS, 0.25, rests=True, apart=True)

    def add_task(self, channel: Any) -> None:
        request = channel.requests[0]
        if request.error:
            # waitress answers a malformed request by itself, and it may have no path.
            self.look_ups.add_task(channel)
            return
        credentials = Credentials.of(request.headers)
        if lane := self._lane_of_poll(request):
            lane.add_task(channel, request)
        elif not any(credentials):
            self._add_visitor(channel, request)
        elif self.signed_in.remembers(credentials):
            self.desks.add_task(channel)
        else:
            # This is called on the thread that reads every socket, which must not wait for a query.
            task: Any = _Task(lambda: self._look_up(channel, request, credentials), channel.cancel)
            self.look_ups.add_task(task)

    def _lane_of_poll(self, request: Any) -> Lane | None:
        if request.command == "GET" and _PHONE_POLL.fullmatch(request.path):
            return self.phones
        if request.command == "GET" and _TV_POLL.fullmatch(request.path):
            return self.tvs
        return None

    def _look_up(self, channel: Any, request: Any, credentials: Credentials) -> None:
        is_desk = False
        try:
            is_desk = self.signed_in.look_up(credentials)
        finally:
            if is_desk:
                self.desks.add_task(channel)
            else:
                self._add_visitor(channel, request)

    def _add_visitor(self, channel: Any, request: Any) -> None:
        if request.command == "GET" and request.path.startswith(settings.STATIC_URL):
            self.phones.add_task(channel, request)
        elif request.path.startswith(_PERSONAL_LINKS):
            self.personal.add_task(channel, request)
        elif _SIGNING_IN.fullmatch(request.path):
            self.sign_ins.add_task(channel, request)
        else:
            self.pages.add_task(channel, request)

    def shutdown(self) -> None:
        """waitress calls this as each listener stops. The threads end with the last."""
        with _sharing:
            self.listeners -= 1
            if self.listeners:
                return
            _in_use.remove(self)
        lanes = (self.phones, self.tvs, self.sign_ins, self.personal, self.pages)
        for dispatcher in (self.look_ups, self.desks, *(lane.dispatcher for lane in lanes)):
            dispatcher.shutdown()


_in_use: list[DeskFirst] = []
_sharing = threading.Lock()


def shared_queues() -> DeskFirst:
    """The queues for a new listener. The laptop's and the room's listeners share one set."""
    with _sharing:
        if not _in_use:
            _in_use.append(DeskFirst())
        _in_use[0].listeners += 1
        return _in_use[0]
