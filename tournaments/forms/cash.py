"""The cash desk's forms, and a player's details."""

from typing import Any

from django import forms

from tournaments.forms.fields import AmountField, ChipsField, set_currency
from tournaments.models import Method, Tournament
from tournaments.rules.errors import invalid
from tournaments.rules.limits import MAX_NAME, MAX_REASON


class ActionForm(forms.Form):
    """What a button posts. Services check the words, so that the API refuses in the same way."""

    def read(self) -> dict[str, Any]:
        """The cleaned values, or a RuleError with the first fault."""
        for field, faults in self.errors.items():
            raise invalid(field, str(faults[0]))
        return self.cleaned_data


class ShownField(forms.IntegerField):
    """The amount, in minor units, that the form was drawn with."""

    default_error_messages = dict.fromkeys(
        ["required", "invalid"], "The form did not say what amount it showed. Reload the page."
    )


class TextsField(forms.Field):
    """Every value that was posted under one name."""

    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> list[Any]:
        return list(value or [])


class EntriesField(TextsField):
    """The ids of the entries that were ticked."""

    def to_python(self, value: Any) -> list[int]:
        faults = dict.fromkeys(
            ["required", "invalid", "min_value", "max_value"], "Choose a player from the list."
        )
        one = forms.IntegerField(min_value=1, max_value=2**63 - 1, error_messages=faults)
        return [one.clean(text) for text in super().to_python(value)]


class MethodForm(ActionForm):
    method = forms.CharField(required=False, empty_value=Method.CASH.value)


class PaymentForm(MethodForm):
    """Without an amount, all that is open. An amount that was emptied is a fault."""

    shown = ShownField()
    amount = AmountField(error_messages={"required": "Type the amount."})

    def __init__(self, currency: str, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["amount"].required = "amount" in self.data
        set_currency(self, currency)


class CorrectionForm(ActionForm):
    method = forms.CharField(required=False)
    was = forms.CharField(required=False)


class VoidForm(ActionForm):
    reason = forms.CharField(required=False)


class SellingForm(MethodForm):
    kind = forms.CharField(required=False)
    entry = EntriesField(required=False)
    shown = ShownField()


class ConfirmationForm(ActionForm):
    """The warnings that were on the screen when its user went ahead, each after its event's id."""

    accepted = TextsField(required=False)
    from_run_page = forms.BooleanField(required=False)

    def accepted_for(self, event: Tournament) -> list[str]:
        pairs = (text.partition(":") for text in self.read()["accepted"])
        return [warning for event_id, _, warning in pairs if event_id == str(event.pk)]


class ListForm(forms.Form):
    """What a list's address asks for. A value that cannot be read counts as not given."""

    q = forms.Field(required=False)  # any text at all, since the search cleans it
    show = forms.CharField(required=False)
    kind = forms.CharField(required=False)
    page = forms.IntegerField(required=False)
    earlier = forms.IntegerField(required=False)

    def read(self) -> dict[str, Any]:
        self.full_clean()
        return {name: str(self.cleaned_data.get(name) or "").strip() for name in self.fields}


class CountForm(forms.Form):
    """It starts empty, so that only a figure which was typed now is saved and dated now."""

    opening_float = AmountField(
        label="Float", required=False, help_text="Cash that the house put in."
    )
    cash = AmountField(label="Cash counted", required=False, help_text="With the float.")
    chips = ChipsField(label="Chips counted", required=False, help_text="All that are in play.")

    def __init__(self, currency: str, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        set_currency(self, currency)

    def clean(self) -> dict[str, Any]:
        typed = {name: value for name, value in self.cleaned_data.items() if value is not None}
        if not typed and not self.errors:
            raise forms.ValidationError("Type the cash or the chips you counted, or the float.")
        return typed


class PlayerForm(forms.Form):
    name = forms.CharField(max_length=MAX_NAME)
    nickname = forms.CharField(max_length=MAX_NAME, required=False)
    email = forms.CharField(max_length=254, required=False, widget=forms.EmailInput)
    phone = forms.CharField(max_length=40, required=False, widget=forms.TelInput)
    note = forms.CharField(
        max_length=MAX_REASON,
        required=False,
        help_text="Shown in the search, to tell namesakes apart.",
    )
    nickname_only = forms.BooleanField(label="Show only the nickname in public", required=False)

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        for field in self.fields.values():
            field.show_hidden_initial = True

    def changes(self) -> dict[str, Any]:
        """Only what was typed over, so that an old page does not undo another desk's edit."""
        return {name: self.cleaned_data[name] for name in self.changed_data}
