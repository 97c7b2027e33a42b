"""The fields and base forms that every subject's forms are built on."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from decimal import Decimal
from typing import Any

from django import forms

from tournaments.models import Method
from tournaments.rules import parsing
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.seating import MAX_TABLE
from tournaments.services.accounts.venue import current_venue

_FAULTS = ["required", "invalid", "min_value", "max_value"]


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
        with as_field_error():
            return self.parse(str(value), current_venue().locale)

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


@contextmanager
def showing_refusal(form: forms.BaseForm) -> Iterator[None]:
    """A RuleError ends the block and becomes an error of the form, which the view draws again."""
    try:
        yield
    except RuleError as error:
        show_refusal(form, error)


@contextmanager
def as_field_error() -> Iterator[None]:
    """While a field is cleaned, a RuleError becomes an error of that field."""
    try:
        yield
    except RuleError as error:
        raise forms.ValidationError(error.detail, code=error.code) from error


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


class IdField(forms.IntegerField):
    """The id of a row that was chosen from a list."""

    def __init__(self, what: str = "player", **options: Any) -> None:
        faults = dict.fromkeys(_FAULTS, f"Choose a {what} from the list.")
        super().__init__(min_value=1, max_value=2**63 - 1, error_messages=faults, **options)


class NumberedField(forms.IntegerField):
    """The number of a table or a seat. The service says which numbers there are."""

    def __init__(self, what: str) -> None:
        faults = dict.fromkeys(_FAULTS, f"Give the number of the {what}.")
        super().__init__(min_value=0, max_value=10**9, error_messages=faults)


class TextField(forms.Field):
    """Any text at all, since the service cleans it."""

    def __init__(self) -> None:
        super().__init__(required=False)

    def to_python(self, value: Any) -> str:
        return str(value or "")


class YesField(TextField):
    """True for a ticked box, or for a button whose value is not "no"."""

    def to_python(self, value: Any) -> Any:
        return value is not None and value != "no"


class EntriesField(TextsField):
    """The ids of the entries that were ticked."""

    def to_python(self, value: Any) -> list[int]:
        return [IdField().clean(text) for text in super().to_python(value) if text]


def to_id(text: str | None, field: str) -> int:
    """An id that comes alone, with no form round it."""
    try:
        return int(IdField(field).clean(text))
    except forms.ValidationError as error:
        raise invalid(field, error.messages[0]) from error


class MethodForm(ActionForm):
    method = forms.CharField(required=False, empty_value=Method.CASH.value)


class ReasonForm(ActionForm):
    reason = TextField()


class ListForm(forms.Form):
    """What a list's address asks for. A value that cannot be read counts as not given."""

    q = TextField()
    show = forms.CharField(required=False)
    kind = forms.CharField(required=False)
    page = forms.IntegerField(required=False)
    earlier = forms.IntegerField(required=False)
    season = forms.IntegerField(required=False)
    table = forms.IntegerField(required=False, min_value=1, max_value=MAX_TABLE)

    def read(self) -> dict[str, Any]:
        self.full_clean()
        return {name: str(self.cleaned_data.get(name) or "").strip() for name in self.fields}


class RevisionForm(ActionForm):
    """`seen` is the revision that the page showed, if it says."""

    seen = forms.IntegerField(required=False)


def box_text(field: forms.Field, value: Any) -> str:
    """A value as its box holds it, alike for one that is shown and one that is sent back."""
    if isinstance(field, forms.BooleanField):
        return "ticked" if field.to_python(value) else ""
    shown = field.widget.format_value(field.prepare_value(value)) or ""
    text = " ".join(sorted(shown)) if isinstance(shown, list) else str(shown)
    return "\n".join(text.strip().splitlines())


class ChangesForm(forms.Form):
    """Carries in `shown` what each box held when the page was opened.

    A subclass calls `track` once its fields are set up, and `keep_changes` in `clean`.
    """

    shown = forms.CharField(widget=forms.HiddenInput, required=False)

    def track(self, names: Iterable[str]) -> None:
        self.stored = {
            name: box_text(self.fields[name], self[name].initial)
            for name in names
            if name in self.fields
        }
        self.initial["shown"] = json.dumps(self.stored)
        self.opened_with: dict[str, str] = {}
        with suppress(ValueError, TypeError, KeyError, RecursionError):
            sent = json.loads(self.data.get("shown", ""))
            self.opened_with = {name: str(sent[name]) for name in self.stored}

    def first_shown(self, name: str) -> str:
        return (self.opened_with or self.stored)[name]

    def typed(self, name: str) -> str:
        return box_text(self.fields[name], self[name].data)

    def edited(self) -> set[str]:
        return {name for name in self.stored if self.typed(name) != self.first_shown(name)}

    def keep_changes(self, names: set[str]) -> None:
        """Only `names` will be saved. One that someone else changed too needs a second Save."""
        self.changes = names
        for name in self.stored.keys() - names:
            self.errors.pop(name, None)
        clashes = {
            name: now
            for name, now in self.stored.items()
            if name in names and now not in (self.first_shown(name), self.typed(name))
        }
        for name, now in clashes.items():
            self.add_error(
                name,
                f"Someone {f'changed this to “{now}”' if now else 'cleared this'} after you opened "
                "the page, so nothing was saved. Save again to replace their change with yours.",
            )
        if clashes:
            self.data = self.data.copy()  # type: ignore[attr-defined]
            self.data["shown"] = json.dumps(self.opened_with | clashes)
