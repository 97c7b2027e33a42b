"""The forms for an event's payouts, for house structures and for the planner."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import partial
from typing import Any

from django import forms

from tournaments.files.layout import Options
from tournaments.files.reading import check_size, read_file
from tournaments.models import Tournament
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.limits import MAX_ENTRIES, MAX_NAME, MAX_REASON
from tournaments.rules.parsing import (
    decimal_name,
    link_locale,
    parse_amount,
    parse_number,
    parse_percent,
    typed_amount,
    typed_number,
)
from tournaments.rules.payouts import GridRow, PayoutPlan, check_plan
from tournaments.rules.payouts.typed import read_ladder, write_ladder
from tournaments.rules.planner_input import Typed, typed_paid
from tournaments.services.accounts.venue import current_venue
from tournaments.services.payouts import house_structures
from tournaments.web.core.forms import (
    ActionForm,
    AmountField,
    ChangesForm,
    NumberField,
    TextField,
    set_currency,
)

Mode = Tournament.PayoutMode
GRID_HEADER = "Entries from,Entries to,Place from,Place to,Percent"
# The boxes that each mode reads. The rest are hidden, so a slip in one must not stop a save.
_SHARED_OUT = "min_cash_multiple min_first_prize rounding_unit"
READS = {
    "curve": f"curve paid paid_of_players paid_round_down first_prize last_prize {_SHARED_OUT}",
    "weights": f"weights first_prize last_prize {_SHARED_OUT}",
    "percentages": f"percentages {_SHARED_OUT}",
    "amounts": "amounts min_first_prize",
    "grid": f"grid grid_file paid_of_players {_SHARED_OUT}",
    "satellite": "seat_value",
}
_PINS = ("first_prize", "last_prize", "min_first_prize")
_ALL_READ = {name for names in READS.values() for name in names.split()}
SHAPES = [
    *Tournament.Curve.choices,
    ("percentages", "Percentages"),
    ("weights", "Own weights"),
    ("satellite", "Satellite"),
]
EXAMPLE = {"entrants": "120", "buy_in": "100", "rake_percent": "10", "paid": "15%"}
# Boxes that a shape does not read. They are hidden, and keep their text for when it changes back.
_LISTS = {"weights", "percentages"}
_CURVE = {"curve", "paid", "paid_percents", "seats_per_table"}
_PLANNER_PINS = {"first_prize", "last_prize"}
_UNREAD = {
    "weights": _CURVE | {"percentages", "seat_value"},
    "percentages": _CURVE | _PLANNER_PINS | {"weights", "seat_value"},
    "satellite": _CURVE | _PLANNER_PINS | _LISTS | {"min_cash_multiple", "min_first_prize"},
}
_NEEDED = {
    "weights": ("weights", "Type a weight for each place, like 5 3 2."),
    "percentages": ("percentages", "Type a percentage for each place, like 50 30 20."),
    "satellite": ("seat_value", "A satellite needs the value of a seat."),
}


def _lines(label: str, help_text: str) -> forms.CharField:
    widget = forms.Textarea({"rows": 7, "spellcheck": "false"})
    return forms.CharField(label=label, help_text=help_text, required=False, widget=widget)


def _entries_as_typed(row: GridRow) -> str:
    """The two cells for a row's range of entries. An open range has no second cell."""
    if row.entries_to == MAX_ENTRIES:
        return f"{row.entries_from}+,"
    return f"{row.entries_from},{row.entries_to}"


class PlanForm(forms.Form):
    mode = forms.ChoiceField(label="Pay by", choices=Mode.choices)
    curve = forms.ChoiceField(choices=Tournament.Curve.choices, initial="balanced")
    paid = forms.CharField(
        label="Places paid",
        help_text="A count, like 18, or a share, like 15%. “Usual” is 15%, but at least two places "
        "from five entries and three from eight.",
        required=False,
    )
    weights = _lines("Weights", "First to last, like 5 3 2.")
    percentages = _lines("Percentages", "Like 50 30 20, or a line a tier: “4-6: 5” pays 5% each.")
    amounts = _lines("Amounts", "They must add up to the pool. “4-6: 200” pays 200 each.")
    grid = _lines("Grid", f"Paste a spreadsheet of: {GRID_HEADER.replace(',', ', ').lower()}.")
    seat_value = AmountField(label="Value of a seat", required=False, empty_value=0)
    min_cash_multiple = NumberField(
        label="Minimum cash",
        help_text="In buy-ins, like 1.5.",
        required=False,
        empty_value=Decimal(0),
    )
    rounding_unit = AmountField(label="Round prizes to")
    min_first_prize = AmountField(label="First prize at least", required=False)
    first_prize = AmountField(label="Pin first prize", required=False)
    last_prize = AmountField(label="Pin last prize", required=False)
    paid_of_players = forms.BooleanField(label="Count players, not entries", required=False)
    paid_round_down = forms.BooleanField(label="Round the places paid down", required=False)

    def __init__(self, *args: Any, plan: PayoutPlan, currency: str, **options: Any) -> None:
        self.plan, self.currency, self.locale = plan, currency, current_venue().locale
        super().__init__(*args, **options)
        self.initial = {**self._shown(), **self.initial}
        set_currency(self, currency)
        # A pin that is set stays in view in every mode, or its warning could not be cleared.
        pins = [name for name in _PINS if getattr(plan, name)]
        self.reads = {mode: [*names.split(), *pins] for mode, names in READS.items()}

    def boxes(self) -> list[tuple[forms.BoundField, str]]:
        """Each box, with the modes that show it."""
        return [
            (box, " ".join(mode for mode, names in self.reads.items() if box.name in names))
            for box in self.visible_fields()
        ]

    def clean(self) -> None:
        read = self.reads.get(self.cleaned_data.get("mode", ""), [])
        for name in _ALL_READ.difference(read):
            self.errors.pop(name, None)
            self.cleaned_data.pop(name, None)
        if self.errors:
            return
        try:
            self.plan = self._read(self.cleaned_data)
            check_plan(self.plan)
        except RuleError as error:
            name = "paid" if error.field.startswith("paid_") else error.field
            self.add_error(name if name in self.fields else None, error.detail)

    def _shown(self) -> dict[str, Any]:
        plan, number = self.plan, partial(typed_number, locale=self.locale)
        rows = [
            f"{_entries_as_typed(row)},{row.place_from},{row.place_to},{typed_number(row.percent)}"
            for row in plan.grid
        ]
        return vars(plan) | {
            "paid": typed_paid(plan, self.locale),
            "rounding_unit": plan.unit,
            "weights": " ".join(map(number, plan.weights)),
            "percentages": write_ladder(plan.percentages, number),
            "amounts": self._amounts_as_typed(plan.amounts),
            "grid": "\n".join([GRID_HEADER, *rows]) if rows else "",
        }

    def _amounts_as_typed(self, amounts: Sequence[int]) -> str:
        return write_ladder(amounts, lambda one: typed_amount(one, self.currency, self.locale))

    def _read(self, given: dict[str, Any]) -> PayoutPlan:
        mode, locale = given["mode"], self.locale
        values = {name: value for name, value in given.items() if name in vars(self.plan)}
        if "rounding_unit" in given:
            values["unit"] = given["rounding_unit"]
        parsers: dict[str, Any] = {
            "weights": partial(parse_number, locale=locale, field=mode),
            "percentages": partial(parse_percent, locale=locale, field=mode),
            "amounts": partial(parse_amount, currency=self.currency, locale=locale, field=mode),
        }
        if mode in parsers:
            values[mode] = read_ladder(given[mode], parsers[mode], mode, locale)
        if mode == Mode.GRID:
            values["grid"] = self._grid(given)
        plan = replace(self.plan, **values)
        if mode != Mode.CURVE:
            return plan
        if not given["paid"]:
            raise invalid("paid", "Give a count, like 18, or a share, like 15%.")
        return Typed(given, self.currency, locale).paid(replace(plan, paid_places=None))

    def _grid(self, given: dict[str, Any]) -> tuple[GridRow, ...]:
        upload = given.get("grid_file")
        field = "grid_file" if upload else "grid"
        if not upload and not given["grid"]:
            return ()
        try:
            check_size(upload.size if upload else 0)
            content = upload.read() if upload else given["grid"].encode()
            rows = read_file("payouts", content, Options(locale=self.locale)).checked().rows
        except RuleError as error:
            raise invalid(field, error.detail) from error
        if not all(row.entries and row.percent for row in rows):
            raise invalid(field, "A grid gives a percentage for each place and range of entries.")
        return tuple(
            GridRow(row.entries[0], row.entries[1], row.place_from, row.place_to, row.percent)
            for row in rows
        )


class EventPlanForm(PlanForm, ChangesForm):
    """A box that its user left alone takes whatever is stored now."""

    reason = forms.CharField(
        label="Reason",
        help_text="Kept with the new version of the table.",
        required=False,
        max_length=MAX_REASON,
    )
    seen = forms.IntegerField(widget=forms.HiddenInput, required=False)

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.track(["mode", *_ALL_READ])
        if self.opened_with:
            untouched = self.stored.keys() - self.edited() - {"mode"}
            now = {name: self.stored[name] for name in untouched}
            shown = json.dumps(self.opened_with | now)
            self.data = {name: self.data[name] for name in self.data} | now | {"shown": shown}
            self.opened_with |= now

    def suggest_amounts(self, prizes: Sequence[int]) -> None:
        """Fills an empty Amounts box with these prizes, so that typing starts from them.

        They are kept out of `shown`, or a save would take them for amounts that someone cleared.
        """
        if not self.plan.amounts:
            # `initial` is a cached property, which the stubs take to be read-only.
            self["amounts"].initial = self._amounts_as_typed(prizes)  # type: ignore[misc]

    def clean(self) -> Any:
        super().clean()
        if self.opened_with:
            # The other boxes mean nothing if the way of paying has changed, as it does in a save.
            errors = dict(self.errors)
            self.keep_changes(self.edited() | {"mode"})
            self.errors.update(errors)


class HouseStructureForm(PlanForm):
    name = forms.CharField(max_length=MAX_NAME)
    grid_file = forms.FileField(label="Or choose a CSV or Excel file", required=False)
    field_order = ("name", "mode", "curve", "paid", "weights", "percentages", "grid", "grid_file")

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        modes = [choice for choice in Mode.choices if choice[0] in house_structures.MODES]
        self.fields["mode"] = forms.ChoiceField(label="Pay by", choices=modes)
        for name in ("amounts", "seat_value", *_PINS, "rounding_unit"):
            del self.fields[name]


class ExtraPrizeForm(ActionForm):
    place = TextField()
    description = TextField()


def _box(label: str, placeholder: str = "", mode: str = "decimal") -> forms.Field:
    attrs = {"inputmode": mode, "autocomplete": "off", "placeholder": placeholder}
    return forms.CharField(label=label, required=False, widget=forms.TextInput(attrs))


class PlannerForm(forms.Form):
    entrants = _box("Entrants", mode="numeric")
    reentries = _box("Re-entries", "0", "numeric")
    buy_in = _box("Buy-in, with fee", "55 or 50+5", "text")
    fixed_fee = _box("Fixed fee", "0")
    rake_percent = _box("Rake %", "0")
    guarantee = _box("Guarantee", "None")
    addons = _box("Add-ons sold", "0", "numeric")
    addon_price = _box("Add-on price", "0")
    rebuys = _box("Rebuys sold", "0", "numeric")
    rebuy_price = _box("Rebuy price", "0")
    bounty = _box("Bounty, in the buy-in", "0")
    entry_charity = _box("Charity, in the buy-in", "0")
    entry_staff = _box("Staff, in the buy-in", "0")
    staff_percent = _box("Staff %", "0")
    added_money = _box("Added by the house", "0")
    expenses = _box("Expenses", "0")
    pool = _box("Or just a prize pool")
    currency = _box("Currency", "USD", "text")
    curve = forms.ChoiceField(label="Shape", choices=SHAPES, widget=forms.RadioSelect)
    paid = _box("Places paid", "18 or 15%", "text")
    weights = _box("Weights, first to last", "5 3 2", "text")
    paid_of_players = forms.BooleanField(label="Count players, not entries", required=False)
    paid_round_down = forms.BooleanField(label="Round the places down", required=False)
    percentages = _box("Percentages, first to last", "50 30 20", "text")
    seat_value = _box("Value of a seat")
    min_cash_multiple = _box("Minimum cash", "× the buy-in")
    rounding_unit = _box("Round prizes to", "1")
    seats_per_table = _box("Seats a table", "9", "numeric")
    min_first_prize = _box("First prize at least", "No minimum")
    first_prize = _box("Pin first prize", "No pin")
    last_prize = _box("Pin last prize", "No pin")
    field_sizes = _box("Field sizes", "50 100 200", "text")
    paid_percents = _box("Paid percentages", "10 15", "text")
    decimal = forms.CharField(widget=forms.HiddenInput, required=False)


def texts_of(query: Mapping[str, object], currency: str, locale: str = "") -> dict[str, str]:
    """What the boxes hold: an example, until something is typed."""
    typed = {name: str(query[name]) for name in PlannerForm.base_fields if name in query}
    texts = {"curve": "balanced"} | (typed or EXAMPLE)
    if locale:
        texts["decimal"] = decimal_name(link_locale(texts.get("decimal", ""), locale))
    return texts | {"currency": texts.get("currency", "").strip() or currency}


def for_shape(texts: Mapping[str, str]) -> dict[str, str]:
    """Only what the chosen shape reads."""
    shape = texts["curve"]
    if shape in _NEEDED and not texts.get(_NEEDED[shape][0], "").strip():
        raise invalid(*_NEEDED[shape])
    unread = _UNREAD.get(shape, _LISTS | {"seat_value"})
    return {name: text for name, text in texts.items() if name not in unread}
