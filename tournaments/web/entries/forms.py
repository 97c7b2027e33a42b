"""What the registration desk's buttons post."""

import re
from collections.abc import Mapping
from typing import Any

from django import forms

from tournaments.rules.ticket_prizes import MAX_COMBINED
from tournaments.web.core.forms import (
    ActionForm,
    ChipsField,
    EntriesField,
    IdField,
    MethodForm,
    ShownField,
    TextField,
    YesField,
)


def counts_shown(posted: Mapping[str, Any], name: str) -> dict[int, int]:
    """The numbers that a screen posted as `name-ID`, by that id."""
    counts = {}
    for field, text in posted.items():
        if found := re.fullmatch(rf"{name}-([0-9]{{1,18}})", field):
            counts[int(found[1])] = ShownField().clean(text)
    return counts


class EntryPriceForm(MethodForm):
    """An entry's terms. `price` is what the screen showed for it, with or without the bounty."""

    no_bounty = YesField()
    price = ShownField(required=False)
    price_without_bounty = ShownField(required=False)

    def clean(self) -> dict[str, Any]:
        if self.cleaned_data["no_bounty"]:
            self.cleaned_data["price"] = self.cleaned_data.get("price_without_bounty")
        return self.cleaned_data


_ID = "[1-9][0-9]{0,17}"
_IDS = f"{_ID}(,{_ID}){{0,{MAX_COMBINED - 1}}}"


class TicketsField(forms.Field):
    """Ticket numbers, from a box that is ticked for each or as "3,4" from one button."""

    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> list[int]:
        numbers = ",".join(filter(None, value or ()))
        if numbers and not re.fullmatch(_IDS, numbers):
            raise forms.ValidationError("Choose the tickets from the list.")
        return [int(number) for number in numbers.split(",") if number]


class RegistrationForm(EntryPriceForm):
    """A known player, or else a typed name. `unseen` says that no match was on the screen."""

    player = IdField(required=False)
    name = TextField()
    note = TextField()
    unseen = YesField()
    chips = ChipsField(required=False)
    ticket = TicketsField(required=False)
    # The player and the tickets as "player:3,4", from one button on a page with no script.
    ticket_of = forms.RegexField(rf"^{_ID}:{_IDS}$", required=False)

    def clean(self) -> dict[str, Any]:
        if both := self.cleaned_data.get("ticket_of"):
            player, _, tickets = both.partition(":")
            self.cleaned_data |= {"player": int(player), "ticket": TicketsField().clean([tickets])}
        entered = counts_shown(self.data, "entered").get(self.cleaned_data.get("player", 0))
        return super().clean() | {"entered": entered}


class RegularsForm(EntryPriceForm):
    player = EntriesField(required=False)


class SaleForm(MethodForm):
    """`kind` may name the price, which chooses the size, and then the chips: "addon:2000:5000".

    Each `receipts-ID` is how many receipts that entry had when the screen was drawn.
    """

    kind = forms.RegexField(r"^\w*(:[0-9]{1,18}){0,2}$", required=False)

    def clean(self) -> dict[str, Any]:
        kind, *numbers = self.cleaned_data.get("kind", "").split(":")
        price, chips, *_ = [*map(int, numbers), None, None]
        shown = {"price": price, "chips": chips, "receipts": counts_shown(self.data, "receipts")}
        return self.cleaned_data | {"kind": kind} | shown


class OneSaleForm(SaleForm):
    """A form for one buyer posts plain `receipts`."""

    receipts = forms.IntegerField(required=False)

    def __init__(self, entry_id: int, *args: Any) -> None:
        super().__init__(*args)
        self.entry_id = entry_id

    def clean(self) -> dict[str, Any]:
        alone, given = self.cleaned_data.get("receipts"), super().clean()
        return given | {"receipts": given["receipts"].get(self.entry_id, alone)}


class AlternateForm(ActionForm):
    entry = IdField(required=False)
