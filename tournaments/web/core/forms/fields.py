"""Fields that read amounts as people type them, in the venue's locale."""

from decimal import Decimal
from typing import Any

from django import forms

from tournaments.rules import parsing
from tournaments.rules.errors import RuleError
from tournaments.services.accounts.venue import current_venue


class TypedField(forms.Field):
    """Empty input gives `empty_value`. Write the numbers in `help_text` the English way."""

    def __init__(self, *, empty_value: Any = None, **options: Any) -> None:
        super().__init__(**options)
        self.empty_value = empty_value

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        return {"inputmode": "decimal", "autocomplete": "off"}

    def get_bound_field(self, form: forms.BaseForm, field_name: str) -> forms.BoundField:
        bound = super().get_bound_field(form, field_name)
        if self.help_text:
            bound.help_text = parsing.example(str(self.help_text), current_venue().locale)
        return bound

    def to_python(self, value: Any) -> Any:
        if value is None or not str(value).strip():
            return None if self.required else self.empty_value
        try:
            return self.parse(str(value), current_venue().locale)
        except RuleError as error:
            raise forms.ValidationError(error.detail, code=error.code) from error

    def prepare_value(self, value: Any) -> Any:
        if value is None or isinstance(value, str):
            return value
        return "" if value == self.empty_value else self.show(value, current_venue().locale)

    def parse(self, text: str, locale: str) -> Any:
        return parsing.parse_number(text, locale)

    def show(self, value: Any, locale: str) -> str:
        return parsing.typed_number(Decimal(value), locale)


class NumberField(TypedField):
    """Gives a Decimal."""


class AmountField(TypedField):
    """Gives minor units of `currency`, which the form sets."""

    currency = "USD"

    def parse(self, text: str, locale: str) -> int:
        return parsing.parse_amount(text, self.currency, locale)

    def show(self, value: int, locale: str) -> str:
        return parsing.typed_amount(value, self.currency, locale)


class ChipsField(TypedField):
    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        # A full keyboard, for the k and m of "350k".
        return {"autocomplete": "off", "autocapitalize": "off"}

    def parse(self, text: str, locale: str) -> int:
        return parsing.parse_chips(text, locale)


class PercentField(TypedField):
    def parse(self, text: str, locale: str) -> Decimal:
        return parsing.parse_percent(text, locale)


def set_currency(form: forms.BaseForm, currency: str) -> None:
    for field in form.fields.values():
        if isinstance(field, AmountField):
            field.currency = currency


def show_refusal(form: forms.BaseForm, error: RuleError) -> None:
    """Beside the field that it names, if the form shows that field; else above the form."""
    shown = error.field in form.fields and not form[error.field].is_hidden
    form.add_error(error.field if shown else None, error.detail)


class DayField(forms.DateField):
    widget = forms.DateInput({"type": "date"}, "%Y-%m-%d")
