from typing import Any

from django import forms

from icm.engine.analysis import LABELS
from icm.engine.chops import FORMULAS
from icm.services.position import Position
from tournaments.models import Entry
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.names import ordinal
from tournaments.rules.parsing import example
from tournaments.rules.words import later, tr
from tournaments.web.core.forms import AmountField, ChipsField, set_currency


class DeskForm(forms.Form):
    def __init__(self, position: Position, data: Any = None, **options: Any) -> None:
        super().__init__(data, **{"auto_id": "deal-%s", "label_suffix": "", **options})
        self.position = position
        self.add_fields()
        set_currency(self, position.event.currency)

    def add_fields(self) -> None:
        """Adds the fields that depend on who is left."""

    def values(self) -> dict[str, Any]:
        """The cleaned data, or a refusal that names the first field at fault."""
        for name, errors in self.errors.items():
            raise invalid(name, f"{self[name].label}: {errors[0]}")
        return self.cleaned_data


class SeenForm(DeskForm):
    seen = forms.IntegerField(required=False, widget=forms.HiddenInput)


class TermsForm(SeenForm):
    method = forms.ChoiceField(choices=[(m, LABELS[m]) for m in FORMULAS], required=False)
    left_to_play_for = AmountField(label="Left to play for", required=False, empty_value=0)
    rounding_unit = AmountField(label="Round to", required=False, empty_value=1)
    play_on = forms.BooleanField(label="Play on for the trophy or the points", required=False)

    def add_fields(self) -> None:
        for name in ("left_to_play_for", "rounding_unit"):
            field = self.fields[name]
            assert isinstance(field, AmountField)
            field.currency = self.position.event.currency
            shown = field.show(field.empty_value, self.position.figures.locale)
            field.widget.attrs["placeholder"] = shown


class StacksForm(DeskForm):
    """A box for each stack. One that is blank, or sent back unchanged, keeps the last count.

    Beside each `stack-<id>`, the page sends the count that it showed as `was-<id>`.
    """

    def add_fields(self) -> None:
        # Sorted by seat, as the floor counts them, so that rows stay put when the counts change.
        self.entries = sorted(
            self.position.entries, key=lambda e: (e.table or 0, e.seat or 0, e.number)
        )
        for entry in self.entries:
            counted = None if entry.chips is None else self.position.count(entry.chips)
            self.fields[f"stack-{entry.pk}"] = ChipsField(
                label=self.position.names[entry.pk], required=False, initial=counted
            )

    @property
    def hint(self) -> str:
        return example("Type 350k, 1.25m or 1,250,000.", self.position.figures.locale)

    def rows(self) -> list[tuple[Entry, forms.BoundField]]:
        return [(entry, self[f"stack-{entry.pk}"]) for entry in self.entries]

    def typed(self) -> dict[Entry, int]:
        """The stacks that the user changed, where they can be read and are not yet recorded."""
        read = self.cleaned_data if self.is_bound and self.errors is not None else {}
        counts = {entry: read.get(f"stack-{entry.pk}") for entry in self.entries}
        return {
            entry: chips
            for entry, chips in counts.items()
            if chips is not None and chips != entry.chips and str(chips) != self._was(entry)
        }

    def counts(self) -> dict[Entry, int | None]:
        """Each stack as typed, else as last recorded."""
        return {entry: entry.chips for entry in self.entries} | self.typed()

    def changes(self) -> list[tuple[int, int]]:
        self.values()
        for entry in self.typed():
            if self._was(entry) != _plain(entry.chips):
                now = "cleared" if entry.chips is None else self.position.count(entry.chips)
                raise RuleError(
                    "changed_since",
                    f"Someone else has just changed the stack of {entry.player}: it is now {now}. "
                    "Nothing was recorded. Press again to record your count instead.",
                )
        return [(entry.pk, chips) for entry, chips in self.typed().items()]

    def again(self) -> "StacksForm":
        """The form to show after a refusal: what the user typed, over the latest counts."""
        data = {name: field.initial for name, field in self.fields.items()}
        for name in [*(f"stack-{entry.pk}" for entry in self.typed()), *self.errors]:
            data[name] = self.data[name]
        return StacksForm(self.position, data)

    def _was(self, entry: Entry) -> str:
        return self.data.get(f"was-{entry.pk}", _plain(entry.chips))


def _plain(chips: int | None) -> str:
    return "" if chips is None else str(chips)


class CustomForm(TermsForm):
    def add_fields(self) -> None:
        super().add_fields()
        for entry, name in self.position.names.items():
            self.fields[f"amount-{entry}"] = AmountField(
                label=name, error_messages={"required": "Enter an amount."}
            )

    def amounts(self) -> dict[int, int]:
        values = self.values()
        return {entry: values[f"amount-{entry}"] for entry in self.position.names}


class SaveForm(SeenForm):
    amount = AmountField(label="Everyone gets", error_messages={"required": "Enter an amount."})
    place = forms.TypedChoiceField(label="Down to", coerce=int)
    from_top = forms.IntegerField(label="Top prizes paying", min_value=1, initial=1)

    def add_fields(self) -> None:
        figures, place = self.position.figures, self.fields["place"]
        assert isinstance(place, forms.ChoiceField)
        place.choices = [(n, f"{ordinal(n)} place") for n in range(2, figures.field.left + 1)]
        place.initial = min(len(figures.table.prizes) + 1, figures.field.left)


def _text(label: str, help_text: str = "", rows: int = 0, **attrs: str) -> forms.CharField:
    attrs = {"autocomplete": "off", "spellcheck": "false", **attrs}
    widget = forms.Textarea({"rows": rows, **attrs}) if rows else forms.TextInput(attrs)
    return forms.CharField(label=label, help_text=help_text, required=False, widget=widget)


class CalculatorForm(forms.Form):
    """The calculator's boxes. `icm.engine.typed` parses their text, as it does the command's."""

    stacks = _text(later("Stacks"), later("One a line, such as 350k or Avery 1.25m."), rows=6)
    prizes = _text(later("Prizes"), later("From first place down, with spaces between."), rows=2)
    pool = _text(later("Pool"), inputmode="decimal")
    percentages = _text(later("Percentages"), placeholder="50 30 20")
    left_to_play_for = _text(later("Left to play for"), inputmode="decimal", placeholder="0")
    rounding_unit = _text(later("Round to"), inputmode="decimal", placeholder=later("no rounding"))
    currency = _text(later("Currency"), maxlength="3", autocapitalize="characters")
    decimal = forms.CharField(required=False, widget=forms.HiddenInput)
    caller = forms.CharField(label=later("Player deciding"), required=False, widget=forms.Select)
    shover = forms.CharField(label=later("Player all in"), required=False, widget=forms.Select)
    posted = _text(
        later("Caller’s blind"), later("Already in the pot, out of their stack."), placeholder="0"
    )
    dead = _text(
        later("Rest of the pot"), later("Others’ blinds and antes, in no stack."), placeholder="0"
    )

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        for field in self.fields.values():
            field.label = field.label and tr(str(field.label))
            field.help_text = field.help_text and tr(str(field.help_text))
            if hint := field.widget.attrs.get("placeholder"):
                field.widget.attrs["placeholder"] = tr(hint)

    def offer_players(self, names: list[str]) -> None:
        for name in ("caller", "shover"):
            self.fields[name].widget.choices = [("", tr("Choose…")), *enumerate(names, 1)]
        # These sit among the results, outside the form's own element.
        for name in ("caller", "shover", "posted", "dead"):
            self.fields[name].widget.attrs["form"] = "calculator"
