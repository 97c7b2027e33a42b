"""What the screens post to record or correct a hand, count stacks or end an event."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.http import QueryDict

from tournaments.models import Entry
from tournaments.rules.limits import MAX_OUT_IN_A_HAND
from tournaments.services.play.eliminations import Out
from tournaments.web.core.forms import (
    ActionForm,
    ChipsField,
    EntriesField,
    IdField,
    ReasonForm,
    RevisionForm,
    TextField,
    TextsField,
)


class HandForm(ActionForm):
    """Those who are out, each with `stack-ID` and `by-ID`."""

    out = EntriesField(required=False)
    hand = forms.IntegerField(required=False)
    find = TextField()

    def __init__(self, data: QueryDict) -> None:
        super().__init__(data)
        for pk in self.listed():
            self.fields[f"stack-{pk}"] = self.stack_field()
            self.fields[f"by-{pk}"] = EntriesField(required=False)

    def stack_field(self) -> forms.Field:
        return ChipsField(required=False)

    def listed(self) -> list[int]:
        return self.ids("out")

    def ids(self, name: str) -> list[int]:
        try:
            return list(self.fields[name].clean(self[name].data[: MAX_OUT_IN_A_HAND + 1]))
        except forms.ValidationError:
            return []  # `read` names the fault.

    def out_now(self) -> list[Out]:
        given = self.read()
        return [Out(pk, given[f"stack-{pk}"], given[f"by-{pk}"]) for pk in self.listed()]


class HandDraftForm(HandForm):
    """The dialog as it stands, when a player is added, dropped or looked for."""

    add = EntriesField(required=False)
    drop = EntriesField(required=False)

    def stack_field(self) -> forms.Field:
        return TextField()

    def listed(self) -> list[int]:
        return [pk for pk in self.ids("out") + self.ids("add") if pk not in self.ids("drop")]


class RemovalForm(ReasonForm):
    kind = TextField()
    chips = ChipsField(required=False)


class ReorderForm(ActionForm):
    other = IdField()
    side = TextField()


class CancelForm(RevisionForm, ReasonForm):
    pass


class PotWinnersForm(ActionForm):
    """`seen` is the winners that the page was drawn with."""

    by = EntriesField(required=False)
    seen = EntriesField(required=False)
    rebuy = IdField(required=False)


class SwapForm(ActionForm):
    runner_up = IdField()
    winner = IdField()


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


class EndOfHandForm(forms.Form):
    """An empty box for each of these entries. `hand` is the page's hand-for-hand hand."""

    hand = forms.IntegerField(widget=forms.HiddenInput, required=False)

    def __init__(self, entries: Iterable[Entry], *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.entries = {f"stack-{entry.pk}": entry for entry in entries}
        for name, entry in self.entries.items():
            self.fields[name] = ChipsField(label=str(entry.player), required=False)
            self.fields[name].widget.attrs["data-bag"] = True  # Enter goes to the next box.

    def rows(self) -> list[tuple[Entry, forms.BoundField]]:
        return [(entry, self[name]) for name, entry in self.entries.items()]

    def typed_stacks(self) -> list[tuple[int, int]]:
        typed = ((entry.pk, self.cleaned_data[name]) for name, entry in self.entries.items())
        return [(pk, chips) for pk, chips in typed if chips is not None]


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
        """The counts that were edited, so that an old page does not undo another device's."""
        typed = self.read()
        changed = (name for name in self.changed_data if typed[name] is not None)
        return [(self.entries[name].pk, typed[name]) for name in changed]
