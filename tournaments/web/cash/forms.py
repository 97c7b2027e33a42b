"""The cash desk's forms."""

from typing import Any

from django import forms

from tournaments.web.core.forms import (
    ActionForm,
    AmountField,
    ChipsField,
    DayField,
    EntriesField,
    MethodForm,
    ShownField,
    TextField,
    set_currency,
)
from tournaments.web.entries.forms import SaleForm


class AmountsForm(forms.Form):
    """Reads its amounts in the event's currency."""

    def __init__(self, currency: str, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        set_currency(self, currency)


class PaymentForm(AmountsForm, MethodForm):
    """With no `amount` field, everything due is paid. An empty `amount` is refused."""

    shown = ShownField()
    amount = AmountField(error_messages={"required": "Type the amount."})

    def __init__(self, currency: str, *args: Any, **options: Any) -> None:
        super().__init__(currency, *args, **options)
        self.fields["amount"].required = "amount" in self.data


class NetPaymentForm(MethodForm):
    shown = ShownField()


class PayingForm(PaymentForm):
    shown_in_money = ShownField(required=False)


class CorrectionForm(ActionForm):
    method = forms.CharField(required=False)
    was = forms.CharField(required=False)


class SellingForm(SaleForm):
    """The price that was on the screen comes in `kind`, or else in `shown`."""

    entry = EntriesField(required=False)
    shown = ShownField(required=False)

    def clean(self) -> dict[str, Any]:
        given = super().clean()
        given["price"] = given["price"] if given.get("shown") is None else given["shown"]
        if given["price"] is None:
            self.add_error("shown", ShownField.default_error_messages["required"])
        return given


class DonationForm(AmountsForm, MethodForm):
    amount = AmountField(error_messages={"required": "Type the amount."})
    kind = TextField()
    note = TextField()


class CountForm(AmountsForm):
    """The boxes start empty, so that an earlier count is not saved again with today's time."""

    opening_float = AmountField(
        label="Float", required=False, help_text="Cash that the house put in."
    )
    cash = AmountField(label="Cash counted", required=False, help_text="With the float.")
    chips = ChipsField(label="Chips counted", required=False, help_text="All that are in play.")

    def clean(self) -> dict[str, Any]:
        typed = {name: value for name, value in self.cleaned_data.items() if value is not None}
        if not typed and not self.errors:
            raise forms.ValidationError("Type the cash or the chips you counted, or the float.")
        return typed


class PeriodForm(forms.Form):
    first = DayField(label="First day")
    last = DayField(label="Last day")
