"""Keeps what is costly to build in this process's memory, until its revision changes."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from hashlib import blake2s
from typing import Any, Generic, TypeVar
from weakref import WeakValueDictionary

from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse

from tournaments.rules.words import language
from tournaments.services.accounts.venue import current_venue

T = TypeVar("T")

MOST_BYTES = 32 * 2**20
# Counted for each answer besides its body, so that many small ones are bounded too.
_OVERHEAD_BYTES = 2_000

_keepers: list["Keeper[Any]"] = []


@dataclass(frozen=True)
class _Kept(Generic[T]):
    value: T
    revision: bytes
    size: int


class Keeper(Generic[T]):
    """One value for each key. Past `most` in total size, the least recently used are dropped."""

    def __init__(self, most: int, size_of: Callable[[T], int]) -> None:
        self.most, self.size_of = most, size_of
        self.size = 0
        self._kept: OrderedDict[Hashable, _Kept[T]] = OrderedDict()
        self._building: WeakValueDictionary[Hashable, threading.Lock] = WeakValueDictionary()
        self._lock = threading.Lock()
        _keepers.append(self)

    def get(self, key: Hashable, revision: object, build: Callable[[], T]) -> T:
        """`revision` is any plain data. Read it before the rows that `build` reads."""
        digest = blake2s(repr(revision).encode()).digest()
        with self._lock:
            building = self._building.setdefault(key, threading.Lock())
        # Those who queue for this lock find that the first of them has done the work.
        with building:
            kept = self._kept.get(key)
            if kept is None or kept.revision != digest:
                value = build()
                kept = _Kept(value, digest, self.size_of(value))
            self._store(key, kept)
            return kept.value

    def _store(self, key: Hashable, kept: _Kept[T]) -> None:
        with self._lock:
            if replaced := self._kept.pop(key, None):
                self.size -= replaced.size
            self._kept[key] = kept
            self.size += kept.size
            while self.size > self.most and len(self._kept) > 1:
                self.size -= self._kept.popitem(last=False)[1].size

    def clear(self) -> None:
        with self._lock:
            self._kept.clear()
            self.size = 0


def forget_all() -> None:
    for keeper in _keepers:
        keeper.clear()


answers: Keeper[HttpResponse] = Keeper(
    MOST_BYTES, lambda response: len(response.content) + _OVERHEAD_BYTES
)


def kept_answer(key: Hashable, revision: object, build: Callable[[], HttpResponse]) -> HttpResponse:
    """Returns a copy of the kept response, because middleware adds headers and cookies to it."""
    first = answers.get(key, revision, build)
    return HttpResponse(first.content, status=first.status_code, headers=dict(first.headers))


def for_visitors(
    request: HttpRequest, key: Hashable, revision: object, build: Callable[[], HttpResponse]
) -> HttpResponse:
    """A public answer, built once for each revision and language however many ask.

    Call it once the view has found that the thing is still public. `key` holds all that `build`
    reads from the request, so a made-up query gets the same copy. The venue's settings and the
    players' names are part of every revision.
    """
    if request.user.is_authenticated:
        return build()  # Staff are also told of any letter that could not be printed.
    venue = current_venue()
    shared = model_to_dict(venue, exclude=["logo"]), venue.names_revision
    return kept_answer((key, language()), (revision, shared), build)
