"""What the pages for envelopes, tickets, exclusions and takings post."""

from datetime import date
from typing import Any

from django import forms

from tournaments.models import Exclusion
from tournaments.rules.limits import MAX_PLACES, MAX_REASON
from tournaments.rules.parsing import parse_amount
from tournaments.rules.payouts.typed import split_by_place
from tournaments.services.accounts.venue import current_venue
from tournaments.services.players.exclusions import today
from tournaments.web.core.forms.buttons import (
    ActionForm,
    IdField,
    MethodForm,
    ReasonForm,
    TextField,
)


def _day(**options: Any) -> forms.DateField:
    return forms.DateField(widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"), **options)


class DrawForm(ActionForm):
    """Without an amount, the draw is made on screen."""

    head = IdField(required=False)
    paper = forms.BooleanField(required=False)
    amount = forms.IntegerField(required=False, min_value=1)

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        if given.pop("paper", False) != (given.get("amount") is not None):
            self.add_error("amount", "For a draw on paper, choose its amount and press Record.")
        return given


class EnvelopesForm(ActionForm):
    amounts = TextField()

    def in_currency(self, currency: str) -> list[int]:
        locale = current_venue().locale
        words = split_by_place(self.read()["amounts"], locale, "amounts", most=MAX_PLACES)
        return [parse_amount(word, currency, locale, "amounts") for word in words]


class PassTicketForm(ReasonForm):
    player = IdField()
    holder = IdField(required=False)


class BuyBackForm(ReasonForm, MethodForm):
    holder = IdField(required=False)


class ExclusionForm(forms.Form):
    kind = forms.ChoiceField(choices=[("", "Choose"), *Exclusion.Kind.choices])
    starts = _day(label="First day", required=False, help_text="Empty for today.")
    until = _day(label="Last day", required=False, help_text="Empty for no end.")
    reason = forms.CharField(max_length=MAX_REASON, required=False)

    def clean_until(self) -> date | None:
        until = self.cleaned_data["until"]
        if until and until < today():
            raise forms.ValidationError("That day has passed.")
        return until


class PeriodForm(forms.Form):
    first = _day(label="First day")
    last = _day(label="Last day")
