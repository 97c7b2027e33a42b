"""The forms of the admin's pages for running an event."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.http import QueryDict

from tournaments.models import Entry
from tournaments.web.core.forms.buttons import ActionForm, EntriesField, TextsField
from tournaments.web.core.forms.fields import ChipsField


class TickedForm(forms.Form):
    entry = EntriesField(required=False)

    def ids(self) -> list[int]:
        return self.cleaned_data["entry"] if self.is_valid() else []


class KeptForm(TickedForm):
    """What was ticked and typed for each of these entries, to show it again after a refusal."""

    out = EntriesField(required=False)

    def __init__(self, entries: Iterable[Entry], data: QueryDict) -> None:
        super().__init__(data)
        self.entries = list(entries)
        for entry in self.entries:
            self.fields[f"stack-{entry.pk}"] = forms.Field(required=False)
            self.fields[f"by-{entry.pk}"] = TextsField(required=False)

    def rows(self) -> list[dict[str, Any]]:
        self.full_clean()
        typed = self.cleaned_data
        ticked = {*typed.get("entry", []), *typed.get("out", [])}
        return [
            {
                "entry": entry,
                "ticked": entry.pk in ticked,
                "stack": typed[f"stack-{entry.pk}"],
                "by": typed[f"by-{entry.pk}"],
            }
            for entry in self.entries
        ]


class StacksForm(ActionForm):
    """A box for each of these entries, filled with its last count."""

    def __init__(self, entries: Iterable[Entry], *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.entries = {f"stack-{entry.pk}": entry for entry in entries}
        for name, entry in self.entries.items():
            self.fields[name] = ChipsField(
                label=str(entry.player),
                required=False,
                initial=entry.chips,
                show_hidden_initial=True,
                widget=forms.TextInput({"size": 12}),
            )

    def rows(self) -> list[tuple[Entry, forms.BoundField]]:
        return [(entry, self[name]) for name, entry in self.entries.items()]

    def changes(self) -> list[tuple[int, int]]:
        """Only what was typed over, so that an old page does not undo another device's count."""
        typed = self.read()
        changed = (name for name in self.changed_data if typed[name] is not None)
        return [(self.entries[name].pk, typed[name]) for name in changed]
