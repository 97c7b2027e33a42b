"""The forms for the clock, the tables and the blind levels."""

import re
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any, ClassVar

from django import forms
from django.http import QueryDict

from tournaments.rules.blinds import (
    AMOUNTS,
    GAME_FIELDS,
    MAX_CHIP_VALUES,
    BlindLevel,
    check_chip_set,
    fault_in,
)
from tournaments.rules.blinds_generator import Plan
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.games import ANTE_FROM, BETTING
from tournaments.rules.limits import MAX_LEVELS
from tournaments.rules.names import one_line
from tournaments.rules.number_lists import split_numbers
from tournaments.rules.parsing import parse_chips, parse_minutes, parse_number
from tournaments.web.core.forms import (
    ActionForm,
    ChipsField,
    IdField,
    NumberedField,
    RevisionForm,
    TextField,
    TypedField,
    YesField,
)
from tournaments.web.core.game_field import GameField

_BUTTONS = [
    "pause",
    "resume",
    "next",
    "previous",
    "add",
    "remove",
    "start-hands",
    "end-hands",
    "hand",
    "game",
]
_CHIPS = (*AMOUNTS, "colour_up")
_WORDS = ("note", "game", "betting", "ante_from")
_CELLS = ("kind", *_CHIPS, "minutes", *_WORDS)


class ClockPressForm(ActionForm):
    """A clock button, with the row of the structure and the hand that its screen showed."""

    do = forms.ChoiceField(
        choices=[(button, button) for button in _BUTTONS],
        error_messages=dict.fromkeys(
            ["required", "invalid_choice"], "Choose what the clock should do."
        ),
    )
    minutes = forms.CharField(required=False)
    row = forms.IntegerField(required=False)
    hand = forms.IntegerField(required=False)
    turn = forms.IntegerField(required=False)


class MessageForm(ActionForm):
    message = TextField()
    clear = YesField()


class TableForm(ActionForm):
    table = NumberedField("table")
    held = YesField()


class SeatForm(ActionForm):
    table = NumberedField("table")
    seat = NumberedField("seat")
    closed = YesField()


class MoveForm(SeatForm):
    entry = IdField()
    swap = YesField()


class PinForm(ActionForm):
    entry = IdField()
    pinned = YesField()


class RedrawForm(ActionForm):
    proposed = YesField()


class SaveStructureForm(ActionForm):
    name = TextField()
    replace = YesField()


class SeenForm(ActionForm):
    """The setup revision that the level editor was filled from."""

    seen = forms.IntegerField(
        error_messages=dict.fromkeys(["required", "invalid"], "Reload the page, and save again.")
    )
    anyway = YesField()

    def revision(self) -> int | None:
        return None if self["anyway"].data is not None else self.read()["seen"]


class ShortenForm(RevisionForm):
    minutes = forms.IntegerField(min_value=1)


class SavedStructureForm(ActionForm):
    do = forms.ChoiceField(choices=[(name, name) for name in ("keep", "use", "delete")])
    structure = IdField(required=False)
    event = IdField(required=False)
    name = TextField()
    replace = forms.BooleanField(required=False)


@dataclass
class TypedRow:
    """A row as it was typed, so that a refusal gives it back unchanged."""

    cells: dict[str, str] = field(default_factory=dict)
    fault: str = ""

    # For the row's template.
    GAME_CELLS: ClassVar = GAME_FIELDS
    BETTING: ClassVar = BETTING
    ANTE_FROM: ClassVar = ANTE_FROM

    @classmethod
    def of(cls, level: BlindLevel) -> "TypedRow":
        cells = {name: str(getattr(level, name) or "") for name in _CELLS[1:]}
        return cls(cells | {"kind": "break" if level.is_break else "level"})

    @property
    def is_break(self) -> bool:
        return self.cells.get("kind") == "break"

    @property
    def has_game(self) -> bool:
        return any(self.cells.get(name) for name in GAME_FIELDS)

    def read(self, locale: str) -> BlindLevel:
        typed = {name: text for name in _CHIPS if (text := self.cells[name].strip())}
        chips: dict[str, Any] = {name: parse_chips(text, locale) for name, text in typed.items()}
        words: dict[str, Any] = {name: one_line(self.cells[name]) for name in _WORDS}
        return BlindLevel(
            minutes=parse_minutes(self.cells["minutes"], locale),
            is_break=self.is_break,
            **words,
            **chips,
        )


def typed_rows(data: QueryDict) -> list[TypedRow]:
    columns = zip_longest(*(data.getlist(name) for name in _CELLS), fillvalue="")
    return [TypedRow(dict(zip(_CELLS, cells, strict=True))) for cells in columns]


def read_rows(rows: list[TypedRow], locale: str, game: str = "") -> list[BlindLevel]:
    """Marks every row that is wrong, then refuses with the first."""
    levels = []
    for row in rows[: MAX_LEVELS + 1]:
        try:
            levels.append(row.read(locale))
            row.fault = fault_in(levels[-1], game)
            row.fault = row.fault and f"{row.fault[0].upper()}{row.fault[1:]}."
        except RuleError as error:
            row.fault = error.detail
    if faults := [row.fault for row in rows if row.fault]:
        marked = "The row is" if len(faults) == 1 else f"{len(faults)} rows are"
        raise invalid("levels", f"Nothing was saved. {faults[0]} {marked} marked below.")
    return levels


class HoursField(TypedField):
    """Gives minutes. A bare number is hours."""

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        return {"autocomplete": "off"}

    def parse(self, text: str, locale: str) -> int:
        if clock := re.fullmatch(r"\s*([0-9]{1,3}):([0-5][0-9])\s*", text):
            return int(clock[1]) * 60 + int(clock[2])
        if re.search(r"[a-z]", text.lower()):
            return parse_minutes(text, locale)
        return round(parse_number(text, locale) * 60)


class ChipSetField(TypedField):
    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        return {"autocomplete": "off", "placeholder": "25 100 500 1000 5000"}

    def parse(self, text: str, locale: str) -> tuple[int, ...]:
        words = split_numbers(text, locale, "chip_set", most=MAX_CHIP_VALUES, kind="chip_values")
        return tuple(check_chip_set([parse_chips(word, locale) for word in words]))


class ChipSetForm(forms.Form):
    chip_set = ChipSetField(
        label="Chip values",
        required=False,
        empty_value=(),
        help_text="Blinds are filled in so that these chips can pay them. Empty for a casino set.",
    )


class GameForm(forms.Form):
    event_game = GameField(
        label="The event’s game",
        help_text="For a mix of your own, list its games in order, with commas between them.",
    )


class PlanForm(forms.Form):
    game = GameField(label="Game")
    players = forms.IntegerField(label="Players")
    stack = ChipsField(label="Starting stack")
    minutes = HoursField(
        label="Wanted length, in hours", help_text="With breaks: 4 or 4.5 or 4:30."
    )
    chips = ChipSetField(
        label="Chip values", required=False, empty_value=(), help_text="Empty for a casino set."
    )
    reentries = forms.IntegerField(label="Re-entries and rebuys", required=False)
    addons = forms.IntegerField(label="Add-ons", required=False)
    addon_chips = ChipsField(label="Chips in an add-on", required=False)
    level_minutes = forms.IntegerField(
        label="Minutes a level", required=False, help_text="Empty to have it chosen."
    )
    depth = forms.IntegerField(
        label="Big blinds at the start",
        required=False,
        help_text="In a limit game, four make a big bet.",
    )
    break_every = forms.IntegerField(
        label="Levels between breaks", required=False, help_text="0 for no breaks."
    )
    break_minutes = forms.IntegerField(label="Minutes a break", required=False)
    big_blind_ante = forms.BooleanField(label="Big-blind ante", required=False)

    def plan(self) -> Plan:
        return Plan(**{name: v for name, v in self.cleaned_data.items() if v is not None})
