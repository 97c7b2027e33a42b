"""The planner's boxes. They only hold text: the rules read it, as they do for the command."""

from collections.abc import Mapping

from django import forms

from tournaments.models import Tournament
from tournaments.rules.errors import invalid
from tournaments.rules.parsing import decimal_name, link_locale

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
_PINS = {"first_prize", "last_prize"}
_UNREAD = {
    "weights": _CURVE | {"percentages", "seat_value"},
    "percentages": _CURVE | _PINS | {"weights", "seat_value"},
    "satellite": _CURVE | _PINS | _LISTS | {"min_cash_multiple", "min_first_prize"},
}
_NEEDED = {
    "weights": ("weights", "Type a weight for each place, like 5 3 2."),
    "percentages": ("percentages", "Type a percentage for each place, like 50 30 20."),
    "satellite": ("seat_value", "A satellite needs the value of a seat."),
}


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
