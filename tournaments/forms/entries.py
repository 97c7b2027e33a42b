"""What the registration desk's buttons post."""

from typing import Any

from django import forms

from tournaments.forms.buttons import (
    ActionForm,
    EntriesField,
    IdField,
    MethodForm,
    TextField,
    YesField,
)
from tournaments.forms.fields import ChipsField


class RegistrationForm(MethodForm):
    """A known player, or else a typed name. `unseen` says that no match was on the screen."""

    player = IdField(required=False)
    name = TextField()
    note = TextField()
    unseen = YesField()
    no_bounty = YesField()
    chips = ChipsField(required=False)
    ticket = IdField("ticket", required=False)
    # Both of them from one button, for a page with no script.
    ticket_of = forms.RegexField(r"^[1-9][0-9]{0,17}:[1-9][0-9]{0,17}$", required=False)

    def clean(self) -> dict[str, Any]:
        if both := self.cleaned_data.get("ticket_of"):
            self.cleaned_data["player"], self.cleaned_data["ticket"] = map(int, both.split(":"))
        return self.cleaned_data


class RegularsForm(MethodForm):
    player = EntriesField(required=False)
    no_bounty = YesField()


class SaleForm(MethodForm):
    """`kind` may name the price too, as "addon:2000", which chooses the size."""

    kind = forms.RegexField(r"^\w*(:[0-9]{1,18})?$", required=False)

    def clean(self) -> dict[str, Any]:
        kind, _, price = self.cleaned_data.get("kind", "").partition(":")
        return self.cleaned_data | {"kind": kind, "price": int(price) if price else None}


class OneSaleForm(SaleForm):
    receipts = forms.IntegerField(required=False)


class AlternateForm(ActionForm):
    entry = IdField(required=False)
