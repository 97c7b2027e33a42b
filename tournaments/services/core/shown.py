"""Refusing a press whose screen was out of date.

A screen posts a token for each fact that its button relies on, such as who is waiting for a seat,
with `{% saw "name" row %}`. `changing` works the tokens out again under the event's lock, and
refuses if one differs. The facts are declared at the end of this module.
"""

import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Count, Max, Model

from tournaments.models import (
    AuditLine,
    Clock,
    Donation,
    Elimination,
    Entry,
    Exclusion,
    ExtraPrize,
    Flight,
    HouseStructure,
    Penalty,
    Player,
    Purchase,
    Tournament,
    Venue,
)
from tournaments.rules.errors import RuleError
from tournaments.services.core.roles import Actor, Duty, require

STALE = "stale"
FACTS: dict[str, "Fact"] = {}
_TOKEN = re.compile(r"([a-z_]+):([0-9]{1,18}):[0-9a-f]+")
Rows = Iterable[tuple[Any, ...]]
_CLOCK_FIELDS = ("position", "remaining_ms", "running_since")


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


def _columns(
    model: type[Model], owner: str, *fields: str, **only: Any
) -> Callable[[Collection[int]], Rows]:
    """Reads these fields of every row whose `owner` is one of the ids."""

    def read(ids: Collection[int]) -> Rows:
        rows = model._default_manager.filter(**{f"{owner}__in": ids}, **only)
        return rows.order_by().values_list(owner, *fields)

    return read


def _of_player(sentence: str) -> Callable[[int], str]:
    """A sentence about the player of an entry."""
    return lambda pk: sentence.format(Player.objects.filter(entries=pk).first() or "that player")


def _history(owner: str, *kinds: str) -> Callable[[Collection[int]], Rows]:
    """Makes a reader whose rows change whenever an action of these kinds is done or undone."""

    def read(ids: Collection[int]) -> Rows:
        lines = AuditLine.objects.filter(**{f"{owner}__in": ids}, kind__in=kinds).order_by()
        return lines.values_list(owner).annotate(Max("pk"), Count("undone_at"))

    return read


def _detail_changed(field: str, player_id: int) -> str:
    now = Player.objects.filter(pk=player_id).values_list(field, flat=True).first()
    field = field.replace("_", " ")
    if now:
        return f"Someone has just changed this player’s {field} to “{now}”"
    return f"Someone has just cleared this player’s {field}"


def _donations(event_ids: Collection[int]) -> Rows:
    rows = Donation.objects.filter(tournament__in=event_ids).order_by()
    return rows.values_list("tournament").annotate(Max("pk"))


def _last_donation(event_id: int) -> str:
    lines = AuditLine.objects.filter(tournament=event_id, kind="donation", undone_at=None)
    if latest := lines.order_by("pk").last():
        return f"The donations have just changed, and the latest is “{latest.summary}”"
    return "The donations have just changed"


# About an entry

Fact(
    "purchases",
    _columns(Purchase, "entry", "pk", "void", "payments"),
    _of_player("What {} has bought or paid has just changed"),
)
Fact(
    "rebuys",
    _columns(Purchase, "entry", "pk", kind=Purchase.Kind.REBUY),
    _of_player("A rebuy has just been sold to {}"),
)
Fact(
    "elimination",
    _columns(Elimination, "entry", "pk"),
    _of_player("Someone has just put {} back in play, or out"),
)
Fact("stack", _columns(Entry, "pk", "chips"), _of_player("The stack of {} has just changed"))
Fact("seat", _columns(Entry, "pk", "table", "seat"), _of_player("The seat of {} has just changed"))

# About a flight

Fact(
    "alternates",
    _columns(Entry, "playing_in", "pk", "purchases__payments", status=Entry.Status.WAITING),
    lambda _: "The list of alternates has just changed",
)
Fact(
    "seat_moves",
    _history("flight", "seats"),
    lambda _: "Someone has just moved players or drawn new seats",
)
Fact(
    "tables",
    _columns(Flight, "pk", "table_numbers"),
    lambda _: "Someone has just changed which tables are used",
)
Fact(
    "published",
    _columns(Flight, "pk", "tournament__published_at"),
    lambda _: "Someone has just published this event",
)
Fact(
    "message",
    _columns(Clock, "flight", "message"),
    lambda _: "Someone has just changed the message",
)
CLOCK = Fact(
    "clock",
    _columns(Clock, "flight", *_CLOCK_FIELDS),
    lambda _: "The clock has just been changed",
)


def clock_token(clock: Clock) -> str:
    """The token of a clock that is already loaded, so that it matches what the page shows."""
    return CLOCK.token_of(clock.flight_id, [[getattr(clock, name) for name in _CLOCK_FIELDS]])


# About an event

Fact("donations", _donations, _last_donation, Duty.DESK)
Fact(
    "cash_counts",
    _history("tournament", "cash_count"),
    lambda _: "Someone has just saved or undone a count",
)
Fact(
    "finishing_order",
    _history("tournament", "move_elimination", "swap_winner"),
    lambda _: "Someone has just corrected the finishing order",
)
Fact(
    "payouts",
    _history("tournament", "payouts"),
    lambda _: "Someone has just changed the event’s payouts",
)
Fact(
    "flights",
    _columns(Flight, "tournament", "pk"),
    lambda _: "Someone has just added or removed a flight",
)
Fact(
    "envelopes",
    _columns(Tournament, "pk", "typed_envelopes"),
    lambda _: "Someone has just changed the envelopes’ amounts",
)
Fact(
    "extra_prizes",
    _columns(ExtraPrize, "tournament", "place", "description"),
    lambda _: "The non-cash prizes have just changed",
)

# About a player

Fact(
    "exclusions",
    _columns(Exclusion, "player", "pk", "lifted_at"),
    lambda _: "An exclusion of this player has just been recorded or lifted",
    Duty.DESK,
)
Fact(
    "penalties",
    _columns(Penalty, "entry__player", "pk"),
    lambda _: "A penalty of this player has just been given or undone",
)
PLAYER_DETAILS: tuple[str, ...] = ("name", "nickname", "email", "phone", "note")
PLAYER_DETAILS += ("first_name", "last_name", "country", "payment_handle")
for _field in PLAYER_DETAILS:
    Fact(_field, _columns(Player, "pk", _field), partial(_detail_changed, _field), Duty.DESK)

# About the venue's own records

Fact(
    "win_thresholds",
    lambda _: [(1, Venue.objects.current().win_thresholds)],
    lambda _: "Someone has just changed the threshold",
    Duty.DESK,
)
Fact("chip_case", _columns(Venue, "pk", "chips"), lambda _: "Someone has just changed the chips")
Fact(
    "house_structure",
    _columns(HouseStructure, "pk", "name", "plan"),
    lambda _: "Someone has just changed this house structure",
)
Fact(
    "account",
    _columns(User, "pk", "first_name", "last_name", "groups"),
    lambda _: "Someone has just changed this account’s name or role",
    Duty.DIRECT,
)
