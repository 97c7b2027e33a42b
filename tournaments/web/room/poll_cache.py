"""Keeps what a room full of phones asks for, so that it is worked out once and not for each."""

import json
import re
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from hashlib import blake2s
from typing import Any, Generic, TypeVar

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from tournaments.models import NameChange, Tournament
from tournaments.rules.words import language
from tournaments.services.accounts.venue import current_venue
from tournaments.web.core.language import polled_language
from tournaments.web.core.links import Showing
from tournaments.web.room.presenters.screen_state import clock_state, epoch_ms, full_state
from tournaments.web.room.presenters.tv_state import tv_state

T = TypeVar("T")

# A TV's calls and its season's leaders change with no new revision of the event.
MAX_AGE = 5.0
MAX_SLOTS = 128
# For this long after a poll has read the event, others are answered without reading it, unless
# this process has served a write since.
FRESH_SECONDS = 0.3
TV_COOKIE = f"{settings.SESSION_COOKIE_NAME}_tv"
RELOAD = 205

_written_at = 0.0
_PAIRED_POLL = re.compile(r"/tv/[0-9]+/state/")
_POLL = re.compile(r"/t/([\w-]+)/(tv/)?state/")


@dataclass(frozen=True)
class Kept(Generic[T]):
    value: T
    revision: int
    names_revision: int
    event_id: int
    made_at: float
    followed: object


@dataclass
class _Public:
    """What a poll found out, so that the next ones need not go on to the view."""

    until: float  # when the value must be compared with the event again
    checked_at: float  # when the check that it is published began
    trusted_until: float


@dataclass
class _Slot(Generic[T]):
    kept: Kept[T] | None = None
    lock: threading.Lock = field(default_factory=threading.Lock)
    # Set only by a public poll, so that an unpublished event is never served from here.
    public: _Public | None = None


class PollCache(Generic[T]):
    """One value for each event or flight, made again when the event's revision changes.

    `grace` gives the seconds for which a costly value may lag behind the event. It never lags
    behind a player's name. A value that is `worded` is kept for each language. `follows` gives
    what the value shows of rows that the event's revision misses.
    """

    def __init__(
        self,
        make: Callable[[Showing], T],
        grace: Callable[[T], float] = lambda value: 0,
        *,
        worded: bool = False,
        follows: Callable[[Tournament], object] = lambda event: None,
    ) -> None:
        self.make, self.grace, self.worded, self.follows = make, grace, worded, follows
        self.slots: dict[tuple[str, str | None], _Slot[T]] = {}

    def get(self, showing: Showing) -> T:
        return self.kept(showing).value

    def kept(self, showing: Showing) -> Kept[T]:
        event = showing.event
        key = (showing.key, language() if self.worded else None)
        if key not in self.slots and len(self.slots) >= MAX_SLOTS:
            self.slots.clear()
        slot = self.slots.setdefault(key, _Slot())
        names, followed = current_venue().names_revision, self.follows(event)
        # Those who queue for the lock find that the first of them has done the work.
        with slot.lock:
            if (
                slot.kept is None
                or (slot.kept.names_revision, slot.kept.followed) != (names, followed)
                or self._is_stale(slot.kept, event)
            ):
                slot.kept = Kept(
                    self.make(showing), event.revision, names, event.pk, time.monotonic(), followed
                )
            return slot.kept

    def _is_stale(self, kept: Kept[T], event: Tournament) -> bool:
        lasts = MAX_AGE if kept.revision == event.revision else 0
        return time.monotonic() - kept.made_at >= max(lasts, self.grace(kept.value))


@dataclass(frozen=True)
class Snapshot:
    """The screens' state at one moment, ready to send."""

    state: dict[str, Any]
    text: str
    tag: str  # a display sends this back, and is told no more than the time if it still holds

    @classmethod
    def of(cls, state: dict[str, Any]) -> "Snapshot":
        text = json.dumps(state, separators=(",", ":"))
        return cls(state, text, blake2s(text.encode(), digest_size=8).hexdigest())

    def as_json(self, known_tag: str | None = None, *, rotates: bool | None = None) -> str:
        news = "" if known_tag == self.tag else f',"tag":"{self.tag}","state":{self.text}'
        news += "" if rotates is None else f',"rotates":{json.dumps(rotates)}'
        return f'{{"now":{epoch_ms(timezone.now())}{news}}}'


class PollAnswer(HttpResponse):
    def __init__(
        self, request: HttpRequest, snapshot: Snapshot, *, rotates: bool | None = None
    ) -> None:
        body = snapshot.as_json(request.GET.get("tag"), rotates=rotates)
        super().__init__(body, "application/json", headers={"Cache-Control": "no-store"})


def _phones_grace(snapshot: Snapshot) -> float:
    """How long phones may see old figures: a big field changes too often to rebuild each time."""
    return min(snapshot.state["field"] // 250, 3)


def _for_tv(showing: Showing) -> Snapshot:
    """The TV's state. It may reuse the phones' figures, but its clock and calls are always new."""
    if showing.event.registration_open:
        state = snapshots.get(showing).state | clock_snapshots.get(showing).state
    else:
        state = full_state(showing.flight)
    turn = state["clock"]["turn"]
    return Snapshot.of(state | tv_state(showing.flight, state["field"], showing.path, turn))


snapshots = PollCache(lambda on: Snapshot.of(full_state(on.flight)), _phones_grace, worded=True)
tv_snapshots = PollCache(_for_tv, worded=True)
clock_snapshots = PollCache(lambda on: Snapshot.of(clock_state(on.flight)), worded=True)


def _still_holds(public: _Public | None, kept: Kept[Snapshot]) -> bool:
    """A big field's figures may lag, but never an erasure or the end of its publication."""
    began = time.monotonic()
    if public is None or began >= public.until:
        return False
    if public.checked_at > _written_at and began < public.trusted_until:
        return True
    is_published = Tournament.objects.filter(pk=kept.event_id).exclude(published_at=None).exists()
    if not is_published or NameChange.objects.count() != kept.names_revision:
        return False
    public.checked_at, public.trusted_until = began, time.monotonic() + FRESH_SECONDS
    return True


def answer_polls(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    """Middleware that answers public polls from `snapshots`, ahead of sessions and routing."""

    def middleware(request: HttpRequest) -> HttpResponse:
        global _written_at
        poll = _POLL.fullmatch(request.path_info)
        if request.method == "GET" and poll:
            return answer(request, tv_snapshots if poll[2] else snapshots, poll[1])
        is_tv = request.method == "GET" and _PAIRED_POLL.fullmatch(request.path_info)
        if is_tv and TV_COOKIE not in request.COOKIES:
            return HttpResponse(status=RELOAD)  # It cannot be paired, so nothing is looked up.
        response = get_response(request)
        if request.method != "GET":
            # It may have erased a player or unpublished the event, so the next poll must look.
            _written_at = time.monotonic()
        return response

    def answer(request: HttpRequest, cache: PollCache[Snapshot], public_key: str) -> HttpResponse:
        request.get_host()  # refuses a host that is not allowed, as the usual route does
        key, began = (public_key, polled_language(request)), time.monotonic()
        slot = cache.slots.get(key)
        if slot and (kept := slot.kept) and _still_holds(slot.public, kept):
            # With no Content-Length, waitress hangs up after answering. That is wanted: it
            # looks at every open connection on each turn, and a phone's would sit idle.
            return PollAnswer(request, kept.value)
        response = get_response(request)
        if slot := cache.slots.get(key):
            slot.public = None
            if isinstance(response, PollAnswer) and slot.kept:
                fresh = time.monotonic() + FRESH_SECONDS
                in_grace = slot.kept.made_at + cache.grace(slot.kept.value)
                slot.public = _Public(max(fresh, in_grace), began, fresh)
        return response

    return middleware
