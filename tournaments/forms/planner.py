"""The planner's boxes. They only hold text: the rules read it, as they do for the command."""

from collections.abc import Mapping

from django import forms

from tournaments.models import Tournament
from tournaments.rules.errors import invalid

LONGEST_LIST = 4_000
SHAPES = [*Tournament.Curve.choices, ("weights", "Own weights"), ("satellite", "Satellite")]
EXAMPLE = {"entrants": "120", "buy_in": "100", "rake_percent": "10", "paid": "15%"}
# Boxes that a shape does not read. They are hidden, and keep their text for when it changes back.
_UNREAD = {
    "weights": {"curve", "paid", "paid_percents", "seat_value"},
    "satellite": {"curve", "paid", "paid_percents", "weights", "min_cash_multiple"}
    | {"first_prize", "last_prize"},
}


def _box(label: str, placeholder: str = "", mode: str = "decimal") -> forms.Field:
    attrs = {"inputmode": mode, "autocomplete": "off", "placeholder": placeholder}
    return forms.CharField(label=label, required=False, widget=forms.TextInput(attrs))


class PlannerForm(forms.Form):
    entrants = _box("Entrants", mode="numeric")
    reentries = _box("Re-entries", "0", "numeric")
    buy_in = _box("Buy-in, with fee")
    fixed_fee = _box("Fixed fee", "0")
    rake_percent = _box("Rake %", "0")
    guarantee = _box("Guarantee", "None")
    addons = _box("Add-ons sold", "0", "numeric")
    addon_price = _box("Add-on price", "0")
    pool = _box("Or just a prize pool")
    currency = _box("Currency", "USD", "text")
    curve = forms.ChoiceField(label="Shape", choices=SHAPES, widget=forms.RadioSelect)
    paid = _box("Places paid", "18 or 15%", "text")
    weights = _box("Weights, first to last", "5 3 2", "text")
    seat_value = _box("Value of a seat")
    min_cash_multiple = _box("Minimum cash", "× the buy-in")
    rounding_unit = _box("Round prizes to", "1")
    seats_per_table = _box("Seats a table", "9", "numeric")
    first_prize = _box("Pin first prize", "No pin")
    last_prize = _box("Pin last prize", "No pin")
    field_sizes = _box("Field sizes", "50 100 200", "text")
    paid_percents = _box("Paid percentages", "10 15", "text")


def texts_of(query: Mapping[str, object], currency: str) -> dict[str, str]:
    """What the boxes hold: an example, until something is typed."""
    typed = {name: str(query[name]) for name in PlannerForm.base_fields if name in query}
    texts = {"curve": "balanced"} | (typed or EXAMPLE)
    return texts | {"currency": texts.get("currency", "").strip() or currency}


def for_shape(texts: Mapping[str, str]) -> dict[str, str]:
    """Only what the chosen shape reads."""
    shape = texts["curve"]
    if shape == "weights" and not 0 < len(texts.get("weights", "").strip()) <= LONGEST_LIST:
        raise invalid(
            "weights", f"Type a weight for each place, like 5 3 2, in {LONGEST_LIST:,} characters."
        )
    unread = _UNREAD.get(shape, {"weights", "seat_value"})
    kept = {name: text for name, text in texts.items() if name not in unread}
    if shape == "satellite" and not kept.get("seat_value", "").strip():
        raise invalid("seat_value", "A satellite needs the value of a seat.")
    return kept
