"""Keeps what a room full of phones asks for, so that it is worked out once and not for each."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from tournaments.models import Tournament

T = TypeVar("T")

# Renaming a player or the venue changes no event's revision, so nothing is kept for long.
MAX_AGE = 5.0
MAX_EVENTS = 32


@dataclass(frozen=True)
class Kept(Generic[T]):
    value: T
    revision: int
    made_at: float


@dataclass
class _Place(Generic[T]):
    kept: Kept[T] | None = None
    lock: threading.Lock = field(default_factory=threading.Lock)


class Shelf(Generic[T]):
    """`grace` gives the seconds for which a costly value may lag behind the event."""

    def __init__(
        self, make: Callable[[Tournament], T], grace: Callable[[T], float] = lambda value: 0
    ) -> None:
        self.make, self.grace = make, grace
        self.places: dict[str, _Place[T]] = {}

    def get(self, event: Tournament) -> T:
        return self.kept(event).value

    def kept(self, event: Tournament) -> Kept[T]:
        if event.public_key not in self.places and len(self.places) >= MAX_EVENTS:
            self.places.clear()
        place = self.places.setdefault(event.public_key, _Place())
        # Those who queue for the lock find that the first of them has done the work.
        with place.lock:
            if place.kept is None or self._is_stale(place.kept, event):
                place.kept = Kept(self.make(event), event.revision, time.monotonic())
            return place.kept

    def _is_stale(self, kept: Kept[T], event: Tournament) -> bool:
        lasts = MAX_AGE if kept.revision == event.revision else 0
        return time.monotonic() - kept.made_at >= max(lasts, self.grace(kept.value))
