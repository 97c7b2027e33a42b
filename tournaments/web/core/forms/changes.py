"""Forms that save only what their user changed, whatever other devices have saved meanwhile."""

import json
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from django import forms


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
