"""Taking a person's details out of everything that staff have typed, and out of what undo keeps.

The columns are found from the models, so a new one is searched without being listed here.
"""

import json
import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from django.apps import apps
from django.db import IntegrityError, transaction
from django.db.models import CharField, F, Field, JSONField, Model, TextField, Value

from tournaments.models import IdempotencyKey, Player, Tournament
from tournaments.rules.limits import MAX_NAME, MAX_NOTES
from tournaments.rules.names import WHOLE_PHONE, is_redaction_of, redact
from tournaments.services.players.search import phone_ending

_SHORTEST_PART = 3
_LONG_TEXTS = {"notes": MAX_NOTES, "house_notes": MAX_NOTES, "summary": None}
# These columns are typed in a hurry and about people, so in them even a lower-case first name is
# probably the person's.
_REMARKS = {"reason", "message"}
# A nickname such as "Turbo" must not take a word out of an event's name.
_TITLES = {"name", "charity_name", "summary"}
# The colours of chips, such as Green, and the rule of a series are chosen from lists.
_NOT_TYPED = {"chips", "chip_set", "rule"}
_PLAYER_MENTION = re.compile(r"(\{player:\d+\})")


class Redactor:
    """Removes one person's details from text.

    A single word may be someone else's name, or no name, so it goes only from their own events.
    """

    def __init__(self, records: Sequence[Player]) -> None:
        self.details = details_of(records)
        records = _with_former(records)
        self.anywhere = [text for text in self.details if not (text.isalpha() and text.isascii())]
        nicknames = {record.nickname for record in records} - {record.name for record in records}
        self.in_titles = [text for text in self.anywhere if text not in nicknames]
        parts = [part for record in records for part in f"{record.name} {record.full_name}".split()]
        self.words = self.details + [part for part in parts if len(part) >= _SHORTEST_PART]

    def text(self, text: str, column: str, in_own_event: bool) -> str:
        if column in _TITLES:
            pieces = _PLAYER_MENTION.split(text)
            pieces[::2] = [redact(piece, self.in_titles) for piece in pieces[::2]]
            return "".join(pieces)
        if not in_own_event:
            return redact(text, self.anywhere)
        if column in _REMARKS:
            return redact(text, self.words)
        # House rules keep their "will" and "king" when Will King is erased.
        return re.sub(r"\w+", self._if_capitalised, redact(text, self.anywhere))

    def json(self, value: Any, key: str, in_own_event: bool) -> Any:
        """Redacts JSON. A setting in undo data is treated like its column, so it still undoes."""
        if key in _untyped_names():
            return value
        if isinstance(value, dict):
            return {name: self.json(inner, name, in_own_event) for name, inner in value.items()}
        if isinstance(value, list):
            return [self.json(inner, key, in_own_event) for inner in value]
        if not isinstance(value, str):
            return value
        if key not in _typed_lengths() and not any(map(str.isalpha, value)):
            return value  # An amount, which could look like a short phone number.
        longest = _typed_lengths().get(key, max(len(value), MAX_NAME))
        redacted = self.text(value, key, in_own_event)
        return value if redacted == value else redacted[:longest]

    def _if_capitalised(self, word: re.Match[str]) -> str:
        return redact(word[0], self.words) if word[0][0].isupper() else word[0]


def details_of(records: Sequence[Player]) -> list[str]:
    records = _with_former(records)
    details = [text for r in records for text in (r.name, r.nickname, r.email, r.phone) if text]
    details += [r.full_name for r in records if r.first_name and r.last_name]
    details += [r.payment_handle for r in records if r.payment_handle]
    endings = [phone_ending(record.phone) for record in records]
    return details + [ending for ending in endings if len(ending) >= WHOLE_PHONE]


def _with_former(records: Sequence[Player]) -> list[Player]:
    """Adds an unsaved record for each earlier set of details, and for each other name."""
    former = [Player(**details) for one in records for details in one.former_details or ()]
    others = {name for one in records for name in one.other_names.splitlines()}
    others -= {one.nickname for one in (*records, *former)}
    return [*records, *former, *(Player(name=name) for name in others)]


def erase_as_before(column: "Field[Any, Any]", erased: dict[Any, Any]) -> None:
    """`erased` has what an erasure left, by row. A row that said the same otherwise gets it."""
    rows = column.model._base_manager.values_list("pk", column.name)
    for pk, value in rows if erased else ():
        if pk in erased and is_redaction_of(_as_text(erased[pk]), _as_text(value)):
            _store(column.model, pk, column.name, erased[pk])


def _as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    return json.dumps(value, sort_keys=True, ensure_ascii=False)


def erase_mentions(records: Sequence[Player], events: Sequence[Tournament]) -> None:
    redactor, own, changed = Redactor(records), {event.pk for event in events}, set()
    for column in searched_columns():
        model, name = column.model, column.name
        rows = model._base_manager.order_by().values_list("pk", name, _event_of(model))
        if isinstance(column, JSONField):
            clean, longest, rows = redactor.json, None, rows.exclude(**{f"{name}__isnull": True})
        else:
            clean = cache(redactor.text)  # Many lines of the history are alike.
            longest, rows = _longest(column), rows.exclude(**{name: ""})
        for pk, value, event_id in rows:
            if (redacted := clean(value, name, event_id in own)) != value:
                _store(model, pk, name, redacted[:longest] if longest else redacted)
                changed.add(event_id)
    # Screens that show the old text must load again.
    Tournament.objects.filter(pk__in=changed - own - {None}).update(revision=F("revision") + 1)


@cache
def searched_columns() -> list["Field[Any, Any]"]:
    """The columns to search. Players' names are left alone, and `erasure` does stored answers."""
    return [
        column
        for column in _all_columns()
        if (_is_typed(column) or isinstance(column, JSONField))
        and (column.model is not Player or column.name == "note")
        and column.model is not IdempotencyKey
    ]


def _all_columns() -> list["Field[Any, Any]"]:
    ours = [m for m in apps.get_models() if m._meta.app_label in {"tournaments", "icm"}]
    return [column for model in ours if not model._meta.proxy for column in model._meta.fields]


def _is_typed(column: "Field[Any, Any]") -> bool:
    """Whether people type this column. Keys, digests and codes are short, or are primary keys."""
    if isinstance(column, TextField):
        return column.name in _LONG_TEXTS
    is_long = isinstance(column, CharField) and (column.max_length or 0) >= MAX_NAME
    return is_long and not column.primary_key and column.name not in _NOT_TYPED


def _longest(column: "Field[Any, Any]") -> int | None:
    return column.max_length or _LONG_TEXTS[column.name]


@cache
def _typed_lengths() -> dict[str, int | None]:
    """The longest text of each typed column, by name. Of two with one name, the shorter counts."""
    typed = sorted(filter(_is_typed, _all_columns()), key=lambda column: -(_longest(column) or 0))
    return {column.name: _longest(column) for column in typed}


@cache
def _untyped_names() -> set[str]:
    """Codes, currencies and formulas, which must stay as they are to mean anything."""
    texts = {column.name for column in _all_columns() if isinstance(column, CharField | TextField)}
    return (texts - set(_typed_lengths())) | _NOT_TYPED


def _event_of(model: type[Model]) -> Any:
    if model is Tournament:
        return F("id")
    names = {column.name for column in model._meta.fields}
    if "tournament" in names:
        return F("tournament")
    return F("flight__tournament") if "flight" in names else Value(0)


def _store(model: type[Model], pk: Any, name: str, value: Any) -> None:
    row = model._base_manager.filter(pk=pk)
    try:
        with transaction.atomic():
            row.update(**{name: value})
    except IntegrityError:
        # Two saved structures, each named after an erased person, still need different names.
        row.update(**{name: f"{value[: MAX_NAME - 20]} {pk}"})
