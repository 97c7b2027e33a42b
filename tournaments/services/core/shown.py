"""Refusing a press whose screen was out of date.

A screen posts a token for each fact that its button relies on, such as who is waiting for a seat.
`changing` works the tokens out again under the event's lock, and refuses if one differs. The facts
are declared in `facts.py`.
"""

import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from tournaments.rules.errors import RuleError
from tournaments.services.core.roles import Actor, Duty, require

STALE = "stale"
FACTS: dict[str, "Fact"] = {}
_TOKEN = re.compile(r"([a-z_]+):([0-9]{1,18}):[0-9a-f]+")


@dataclass(frozen=True)
class Fact:
    """Something that a screen shows about one row, such as an entry, a flight or an event."""

    name: str
    # Takes the ids of such rows, and returns tuples that each start with one of those ids.
    read: Callable[[Collection[int]], Iterable[tuple[Any, ...]]]
    # Takes one id, and says what has changed.
    change: Callable[[int], str]
    duty: Duty = Duty.VIEW  # needed to check the fact, since a refusal can reveal its value

    def __post_init__(self) -> None:
        FACTS[self.name] = self

    def tokens(self, ids: Collection[int]) -> dict[int, str]:
        found = defaultdict(list)
        for pk, *values in self.read(ids):
            found[pk].append(values)
        return {pk: self.token_of(pk, found[pk]) for pk in ids}

    def token_of(self, pk: int, rows: Iterable[list[Any]]) -> str:
        text = "\n".join(sorted(str([str(value) for value in row]) for row in rows))
        return f"{self.name}:{pk}:{hashlib.sha256(text.encode()).hexdigest()[:12]}"


@dataclass
class _Press:
    actor: Actor
    unchecked: list[str]


_press: ContextVar[_Press | None] = ContextVar("press", default=None)


@contextmanager
def as_shown(actor: Actor, tokens: Iterable[str]) -> Iterator[None]:
    """Inside this block, the actor's first change is refused unless the tokens still hold."""
    reset = _press.set(_Press(actor, list(tokens)))
    try:
        yield
    finally:
        _press.reset(reset)


def refuse_unless_as_shown(actor: Actor) -> None:
    """Refuses a press whose tokens are out of date. Call it under the lock, before any write.

    Tokens that hold are not checked again, since the press itself goes on to change the facts.
    """
    press = _press.get()
    if press is None or not press.unchecked or press.actor != actor:
        return
    wanted: dict[str, dict[str, int]] = defaultdict(dict)
    for token in press.unchecked:
        parts = _TOKEN.fullmatch(token)
        if parts is None or parts[1] not in FACTS:
            raise RuleError(STALE, "The form did not say what it showed. Reload the page.")
        wanted[parts[1]][token] = int(parts[2])
    for name, ids in wanted.items():
        require(actor, FACTS[name].duty)
        now = FACTS[name].tokens(set(ids.values()))
        for token, pk in ids.items():
            if token != now[pk]:
                raise stale(FACTS[name].change(pk))
    press.unchecked = []


def stale(change: str) -> RuleError:
    return RuleError(STALE, f"{change}, so nothing was done. Look again before you press.")
