"""The forms of the chip case's page."""

from typing import Any

from django import forms

from tournaments.rules.blinds import MAX_CHIP_VALUES
from tournaments.rules.chip_case import Chip
from tournaments.rules.colours import CHIP_COLOURS
from tournaments.web.core.forms import ChipsField

_ROWS_AT_FIRST, _SPARE_ROWS = 5, 1


class ChipForm(forms.Form):
    value = ChipsField(required=False)
    colour = forms.ChoiceField(
        required=False, choices=[("", "None"), *((name, name.title()) for name in CHIP_COLOURS)]
    )
    owned = forms.IntegerField(label="How many", required=False)

    def clean(self) -> None:
        if self.cleaned_data.get("owned") and self.cleaned_data.get("value", 0) is None:
            self.add_error("value", "Give the value of these chips.")


def case_form(chips: list[Chip], posted: Any = None) -> Any:
    """A row for each chip, and empty rows for more."""
    rows = forms.formset_factory(
        ChipForm,
        extra=max(_ROWS_AT_FIRST - len(chips), _SPARE_ROWS),
        max_num=MAX_CHIP_VALUES,
        absolute_max=MAX_CHIP_VALUES,
    )
    return rows(posted, initial=[chip._asdict() | {"owned": chip.owned or None} for chip in chips])


def typed_chips(rows: Any) -> list[Chip]:
    filled = [row for row in rows.cleaned_data if row.get("value") is not None]
    return [Chip(row["value"], row["colour"], row["owned"] or 0) for row in filled]


class NightForm(forms.Form):
    players = forms.IntegerField()
    stack = ChipsField(label="Starting stack")
    rebuys = forms.IntegerField(label="Rebuys and re-entries", required=False)
    addon_chips = ChipsField(label="Add-on chips each", required=False)
