"""What buttons post and what lists ask for, in any subject."""

from typing import Any

from django import forms

from tournaments.models import Method
from tournaments.rules.errors import invalid
from tournaments.rules.seating import MAX_TABLE

_FAULTS = ["required", "invalid", "min_value", "max_value"]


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
