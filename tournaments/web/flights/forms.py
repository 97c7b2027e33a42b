"""A flight's settings, its bags, and its tables."""

import re
from collections.abc import Iterable
from typing import Any

from django import forms

from tournaments.models import Bag, Entry, Flight
from tournaments.rules.limits import MAX_LEVELS, MAX_NAME
from tournaments.rules.seating import read_tables
from tournaments.web.core.forms import ActionForm, ChangesForm, ChipsField, PercentField, TextField
from tournaments.web.events.forms.settings import StartField


class FlightForm(ChangesForm):
    """For a new flight, or for one that is changed."""

    name = forms.CharField(max_length=MAX_NAME)
    starts_at = StartField(
        label="Starts",
        required=False,
        widget=forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M"),
    )
    advance_percent = PercentField(
        label="Share of its entries that bag, %", required=False, help_text="Rounded up."
    )
    last_level = forms.IntegerField(
        label="Or its last level", required=False, min_value=1, max_value=MAX_LEVELS
    )
    entry_level = forms.IntegerField(
        label="Last level of late entry",
        help_text="Empty if nobody may enter on this day.",
        required=False,
        min_value=1,
        max_value=MAX_LEVELS,
    )

    def __init__(self, data: Any, flight: Flight | None = None, **initial: Any) -> None:
        super().__init__(data, initial=initial)
        day = flight.day if flight else 1
        if day != 2:
            del self.fields["entry_level"]
        if day > 1:
            del self.fields["advance_percent"]
            self.fields["last_level"].label = "Last level"
            self.fields["last_level"].help_text = "Empty to play to a winner."
        self.names = [name for name in self.fields if name != "shown"]
        if flight:
            self.initial.update(
                {name: getattr(flight, name) for name in self.names}, name=str(flight)
            )
        self.is_new = flight is None
        self.track(self.names)

    def clean(self) -> dict[str, Any]:
        if self.is_new:
            self.changes = set(self.names)
        else:
            self.keep_changes(self.edited())
        return self.cleaned_data

    def settings(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in self.changes}


class BagsForm(ActionForm):
    """A box for each of these entries, which holds its bag if it has one."""

    def __init__(self, entries: Iterable[Entry], bags: Iterable[Bag], data: Any = None) -> None:
        super().__init__(data)
        seats = [(entry.seat or 0, entry, None) for entry in entries]
        seats += [(bag.seat, bag.entry, bag.chips) for bag in bags]
        self.seats = {f"bag-{seat[1].pk}": seat for seat in sorted(seats, key=lambda seat: seat[0])}
        for name, (_, entry, chips) in self.seats.items():
            self.fields[name] = ChipsField(
                label=str(entry.player),
                required=False,
                initial=chips,
                show_hidden_initial=True,
                widget=forms.TextInput({"enterkeyhint": "next", "data-bag": ""}),
            )
            self.fields[name].widget.attrs["inputmode"] = "numeric"

    def rows(self) -> list[tuple[int, bool, forms.BoundField]]:
        return [(seat, bool(chips), self[name]) for name, (seat, _, chips) in self.seats.items()]

    def clean(self) -> dict[str, Any]:
        for name in self.changed_data:
            if name not in self.errors and self.cleaned_data[name] is None:
                self.add_error(name, "To take a bag back, undo it in the history.")
            elif name not in self.errors:
                self._check_unchanged(name)
        return self.cleaned_data

    def _check_unchanged(self, name: str) -> None:
        stored = self.seats[name][2]
        if stored and stored not in {self.cleaned_data[name], self._shown(name)}:
            self.add_error(
                name, f"Someone else has just bagged {stored:,}. Save again to replace it."
            )
            self.data = self.data.copy()
            self.data[self.add_initial_prefix(name)] = str(stored)

    def _shown(self, name: str) -> int | None:
        text = self.data.get(self.add_initial_prefix(name), str(self.seats[name][2]))
        digits = re.sub("[^0-9]", "", text)[:18]
        return int(digits) if digits else None

    def seen(self) -> dict[int, int | None]:
        """By entry id, the bag that was in each box when the page was drawn."""
        return {entry.pk: self._shown(name) for name, (_, entry, _) in self.seats.items()}

    def changes(self) -> list[tuple[int, int]]:
        """The counts that were edited, so that an old page does not undo another device's."""
        return [(self.seats[name][1].pk, self.cleaned_data[name]) for name in self.changed_data]


class NextDayForm(ActionForm):
    day = forms.IntegerField(required=False)


class TablesForm(ActionForm):
    tables = TextField()

    def numbers(self) -> list[int]:
        return read_tables(self.read()["tables"])
