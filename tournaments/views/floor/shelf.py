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


@dataclass
class _Place(Generic[T]):
    kept: tuple[int, float, T] | None = None  # revision, when it was made, value
    lock: threading.Lock = field(default_factory=threading.Lock)

    def good_for(self, revision: int) -> T | None:
        kept = self.kept
        if kept and kept[0] == revision and time.monotonic() - kept[1] < MAX_AGE:
            return kept[2]
        return None


class Shelf(Generic[T]):
    def __init__(self, make: Callable[[Tournament], T]) -> None:
        self.make = make
        self.places: dict[str, _Place[T]] = {}

    def get(self, event: Tournament) -> T:
        if event.public_key not in self.places and len(self.places) >= MAX_EVENTS:
            self.places.clear()
        place = self.places.setdefault(event.public_key, _Place())
        if (value := place.good_for(event.revision)) is not None:
            return value
        with place.lock:
            # Those who queued for the lock find that the first of them has done the work.
            if (value := place.good_for(event.revision)) is None:
                value = self.make(event)
                place.kept = (event.revision, time.monotonic(), value)
            return value
