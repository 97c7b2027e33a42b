"""An event's settings, for the console and the admin alike."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from django import forms
from django.db import models
from django.utils import timezone

from tournaments.models import Tournament
from tournaments.models import fields as columns
from tournaments.rules.errors import RuleError
from tournaments.rules.games import USUAL_GAME
from tournaments.rules.limits import MAX_REASON
from tournaments.rules.local_time import in_zone
from tournaments.rules.money import check_currency, major_unit, unit_to_suit
from tournaments.rules.number_lists import split_numbers
from tournaments.rules.parsing import read_number
from tournaments.services.accounts.venue import current_venue
from tournaments.services.events.as_usual import USUAL_FLAGS
from tournaments.services.events.event_rules import (
    EXTRAS,
    MONEY_LISTS,
    MONEY_SETTINGS,
    SETTINGS,
    SIZES,
)
from tournaments.services.events.ignored_settings import not_shown
from tournaments.services.floor.chip_case import stack_to_suit
from tournaments.services.payouts.milestone_target import target_for
from tournaments.web.core.forms import (
    AmountField,
    ChangesForm,
    ChipsField,
    NumberField,
    PercentField,
    as_field_error,
    set_currency,
)
from tournaments.web.core.game_field import GameField
from tournaments.web.events.forms.money_lists import ExpensesField, SizesField

FORMATS = {
    "rebuys": ("Rebuys", "rebuy_price rebuy_fee rebuy_chips max_rebuys rebuy_level rebuy_sizes"),
    "bounties": (
        "Bounties",
        "bounty bounty_optional bounty_for_anyone progressive bounty_cash_percent "
        "mystery mystery_from mystery_on_day_two rebuy_bounty addon_bounty",
    ),
    "satellite": (
        "Satellite or ticket prizes",
        "seat_value milestone_chips ticket_for ticket_places",
    ),
    "added": ("Freeroll or added money", "added_money"),
    "charity": ("Charity", "charity_name entry_charity rebuy_charity addon_charity charity_goal"),
    "staff": (
        "Staff share",
        "staff_percent entry_staff rebuy_staff addon_staff dealer_addon_price dealer_addon_chips",
    ),
}
SEASON = "Season"  # the fold that shows only once there is one
FLIGHTS = "Flights"  # the fold that shows only once the event has some
FOLDS = {
    "Payouts": (
        "paid_percent paid_places curve min_cash_multiple min_first_prize rounding_unit "
        "paid_of_players paid_round_down"
    ),
    "Re-entries and late registration": (
        "max_reentries late_registration_level reentry_level capacity close_after_break "
        "takes_requests"
    ),
    "Add-ons": "addon_price addon_fee addon_chips max_addons max_extras addon_level addon_sizes",
    "Tables and knockouts": (
        "seats_per_table final_table_size redraw_at rank_across_tables hands_share_alike "
        "record_knockouts hands_per_game"
    ),
    FLIGHTS: (
        "max_flights bag_bars_entry surrendered_take_no_place pay_every_bag surrendered_bag_prize"
    ),
    SEASON: "season points_multiplier season_fund season_fund_percent from_fund points_formula",
    "House notes": "notes",
    "Rake, guarantee, expenses and currency": "rake_percent guarantee currency expenses",
    "Stacks for early and late arrivals": (
        "early_bonus_chips early_bonus_level late_stack full_stack_level"
    ),
}
BASICS = "name game buy_in fixed_fee starting_stack starts_at finish_by expected_players"
MAX_REDRAWS = 100
_AS_TYPED = timezone.get_fixed_timezone(0)

_LABELS = {
    "max_reentries": "Re-entries allowed per player",
    "max_rebuys": "Rebuys allowed per entry",
    "max_addons": "Add-ons allowed per entry",
    "max_extras": "Rebuys and add-ons together",
    "seats_per_table": "Seats at each table",
    "paid_places": "Number of places paid",
    "max_flights": "Flights allowed per player",
    "capacity": "Most players seated at once",
}
_HELP = {
    "buy_in": "All that a player pays. “100 + 10” sets the fee too.",
    "fixed_fee": "The house’s part of each buy-in.",
    "rake_percent": "Of all sales, after bounty, charity and staff parts.",
    "guarantee": "Of the prize pool, without bounties.",
    "currency": "Three letters, such as USD or EUR.",
    "max_reentries": "0 for a freezeout; empty for no limit.",
    "late_registration_level": "Empty to close it by hand.",
    "capacity": "The rest wait as alternates.",
    "takes_requests": "From the published page. The desk accepts each one under Who is coming.",
    "addon_price": "Empty if there is no add-on. For a free one, give 0 and its chips.",
    "rebuy_price": "For a free one, give 0 and its chips.",
    "paid_percent": "Empty pays 15%, but at least two places from five entries and three from "
    "eight.",
    "seats_per_table": "Empty for nine, or fewer if the game needs it. Up to ten then share one "
    "table, except at stud and draw games.",
    "paid_places": "A fixed number, in place of the share.",
    "min_cash_multiple": "Every paid place gets at least this.",
    "bounty": "The part of each buy-in on the player’s head.",
    "bounty_optional": "They can still buy it while registration is open.",
    "bounty_for_anyone": "A winner who has no bounty of their own takes it all in cash.",
    "seat_value": "In a satellite the pool buys seats, and the rest goes to the next place.",
    "ticket_places": "0 for a satellite. With 2, the top two win a ticket and the rest in cash.",
    "ticket_for": "An event that is run here. Its desk takes the tickets.",
    "mystery": "The bounties make a pool, and a knockout draws an envelope from it.",
    "milestone_chips": "For a milestone satellite. Empty to play down to the seats.",
    "pay_every_bag": "The places paid are the bags, however many each flight leaves.",
    "surrendered_bag_prize": "It comes out of the pool first, and that bag takes no place.",
    "mystery_from": "For mystery bounties.",
    "added_money": "For a freeroll, make the buy-in 0.",
    "dealer_addon_price": "Optional for players, and wholly for staff. Empty if there is none.",
    "expected_players": "Optional. The levels are fitted to it.",
    "early_bonus_chips": "On top of the starting stack, for a first entry.",
    "late_stack": "In place of the starting stack, for a first entry.",
    "expenses": "One a line. They come off the pool before any guarantee tops it up.",
    "min_first_prize": "The other places share the rest.",
    "charity_goal": "Shown on the screens, with the total raised.",
    **dict.fromkeys(
        SIZES.values(),
        "One a line: the price, then the chips. For a price that takes over from a player’s second "
        "purchase, write “20 for 25k from 2”.",
    ),
    **dict.fromkeys(["rebuy_fee", "addon_fee"], "The house’s part of the price."),
    "rebuy_bounty": "Part of its price. With none, a rebuy takes the knockout back.",
    "addon_bounty": "Part of its price. It adds to the player’s head.",
    "max_extras": "One limit for both, per entry.",
    "season_fund_percent": "Of the whole price of each entry, rebuy and add-on.",
    "record_knockouts": "Always asked if there are bounties, or points for knockouts.",
    "season": "If this night counts, its results appear on the season’s public page once it has "
    "finished, published or not. Nothing else of an unpublished event is public.",
    "points_multiplier": "2 for double points; 0 for a night that does not count.",
    "points_formula": "Empty for the season’s.",
    "from_fund": "It joins the prize pool, and costs the house nothing.",
    "notes": "Shown on the players’ page and the structure sheet.",
}
_WHEN_EMPTY = {
    "game": USUAL_GAME,
    "reentry_level": "With registration",
    "rebuy_level": "With registration",
    **dict.fromkeys(["final_table_size", *USUAL_FLAGS], "The usual"),
    "mystery_from": "The paid places",
    **dict.fromkeys(["max_flights", "max_extras"], "No limit"),
    **dict.fromkeys(["early_bonus_level", "full_stack_level"], "Until play starts"),
    "redraw_at": "Such as 27, 18",
    **dict.fromkeys(["rebuy_chips", "addon_chips"], "A starting stack"),
    **dict.fromkeys(
        ["max_reentries", "max_rebuys", "max_addons", "addon_level", "capacity"], "No limit"
    ),
}


class BuyInField(AmountField):
    """“100 + 10” is a buy-in of 110 with a fee of 10."""

    fee: int | None = None

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        return {"autocomplete": "off"}  # A number pad has no plus sign.

    def parse(self, text: str, locale: str) -> int:
        price, plus, fee = text.partition("+")
        self.fee = super().parse(fee, locale) if plus else None
        return super().parse(price, locale) + (self.fee or 0)


class NumbersField(forms.CharField):
    def prepare_value(self, value: Any) -> Any:
        return ", ".join(map(str, value)) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[int]:
        text, locale = super().clean(value), current_venue().locale
        wanted = "Give whole numbers, such as 27, 18."
        try:
            words = split_numbers(text, locale, "redraw_at", most=MAX_REDRAWS, kind="field_sizes")
            counts = [read_number(word, "") for word in words]
        except RuleError as error:
            raise forms.ValidationError(f"{wanted} {error.detail}") from error
        if any(count != int(count) for count in counts):
            raise forms.ValidationError(wanted)
        return [int(count) for count in counts]


class StartField(forms.DateTimeField):
    def to_python(self, value: Any) -> datetime | None:
        if value in self.empty_values:
            return None
        with as_field_error():
            # In a zone with no clock changes, Django reads any time that is typed.
            with timezone.override(_AS_TYPED):
                typed: Any = super().to_python(value)
            typed = typed.replace(tzinfo=None) if typed.tzinfo is _AS_TYPED else typed
            return in_zone(typed, timezone.get_current_timezone())


class TargetField(forms.ModelChoiceField):
    def label_from_instance(self, event: Tournament) -> str:
        day = f", {timezone.localtime(event.starts_at):%d %b %Y}" if event.starts_at else ""
        return f"{event}{day}"


def form_field(column: "models.Field[Any, Any]") -> forms.Field:
    """The field that reads a column as people type it."""
    label = _LABELS.get(column.name) or str(column.verbose_name).capitalize()
    options: dict[str, Any] = {"label": label, "help_text": _HELP.get(column.name, "")}
    optional: dict[str, Any] = {
        "required": not (column.has_default() or column.blank),
        # Where the default is not zero, empty means the default and zero must be typed.
        "empty_value": 0 if column.default == 0 and column.name not in EXTRAS else None,
    }
    field: forms.Field | None
    if column.name == "buy_in":
        field = BuyInField(**options)
    elif isinstance(column, columns.MoneyField):
        field = AmountField(**options, **optional)
    elif isinstance(column, columns.ChipsField):
        field = ChipsField(**options, **optional)
    elif column.name in {"min_cash_multiple", "points_multiplier"}:
        field = NumberField(**options, **optional)
    elif isinstance(column, columns.PercentField):
        field = PercentField(**options | {"label": f"{label}, %"}, **optional)
    elif column.name == "game":
        field = GameField(**options)
    elif column.name == "redraw_at":
        field = NumbersField(**options, required=False)
    elif column.name in MONEY_LISTS:
        kind = ExpensesField if column.name == "expenses" else SizesField
        field = kind(**options, required=False)
    elif column.name == "finish_by":
        clock = forms.TimeInput({"type": "time"}, "%H:%M")
        field = forms.TimeField(**options, required=False, widget=clock)
    elif column.name == "starts_at":
        widget = forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M")
        field = StartField(**options, required=False, widget=widget)
    elif column.name == "ticket_for":
        field = TargetField(Tournament.objects.all(), **options, required=False, empty_label="None")
    else:
        field = column.formfield(**options, required=optional["required"])
    assert field is not None
    if isinstance(column, models.TextField):
        field.widget.attrs["rows"] = 4 if column.name == "notes" else 2
    if column.name in _WHEN_EMPTY:
        field.widget.attrs["placeholder"] = _WHEN_EMPTY[column.name]
    return field


FORM_SETTINGS = " ".join([BASICS, *FOLDS.values(), *(f for _, f in FORMATS.values())]).split()


def read_in_currency(form: forms.BaseForm, usual: str, typed: str | None) -> None:
    """Amounts are typed in the currency that is typed beside them."""
    try:
        currency = check_currency(typed or usual)
    except RuleError:
        currency = usual  # The service names the fault.
    set_currency(form, currency)


def left_off_the_page(event: Tournament, data: Mapping[str, Any]) -> set[str]:
    """The payout settings that had no box, by how the event paid when the page was drawn."""
    mode = data.get("pays_by")
    if mode not in Tournament.PayoutMode.values:
        mode = event.payout_mode
    return {name for name in not_shown(event, str(mode)) if name not in data}


class SettingsForm(ChangesForm):
    """What the console's and the admin's forms share. Each calls `show_event` when it is made."""

    seen = forms.IntegerField(widget=forms.HiddenInput, required=False)
    pays_by = forms.CharField(widget=forms.HiddenInput, required=False)
    reason = forms.CharField(
        max_length=MAX_REASON,
        required=False,
        help_text="Needed to lower a published guarantee, or to change a percentage after a sale.",
    )

    def show_event(self, event: Tournament, *also_tracked: str) -> None:
        self.event = event
        self.initial["seen"] = event.setup_revision
        self.initial["pays_by"] = event.payout_mode
        if not event.pk:
            self.initial["game"] = ""  # A browser suggests only the games that match the box.
            self.initial["rounding_unit"] = None
            self.fields["rounding_unit"].widget.attrs["placeholder"] = "To suit the buy-in"
        for name, flag in USUAL_FLAGS.items():
            if getattr(event, flag):
                self.initial[name] = None
        self.left_off = left_off_the_page(event, self.data)
        if isinstance(target := self.fields.get("ticket_for"), TargetField):
            to_play = models.Q(status__in=[Tournament.Status.OPEN, Tournament.Status.RUNNING])
            events = Tournament.objects.filter(to_play | models.Q(pk=event.ticket_for_id or 0))
            target.queryset = events.exclude(pk=event.pk or 0)
        for price, (_, chips, *_) in EXTRAS.items():
            if not (getattr(event, price) or getattr(event, chips)):
                self.initial[price] = None
        box = self.fields.get("milestone_chips")
        if box and event.is_satellite and (suggested := target_for(event)):
            box.widget.attrs["placeholder"] = f"Such as {suggested}"
        set_currency(self, event.currency)
        self.track([*FORM_SETTINGS, *also_tracked])
        read_in_currency(self, event.currency, self.data.get("currency"))

    def clean(self) -> dict[str, Any]:
        if (fee := getattr(self.fields["buy_in"], "fee", None)) is not None:
            self.cleaned_data["fixed_fee"] = fee
        self.keep_changes(self.to_save())
        return self.cleaned_data

    def to_save(self) -> set[str]:
        """The boxes that were edited, and those without which they would be misread."""
        if not self.event.pk:
            return set(FORM_SETTINGS)
        names = self.edited() & set(FORM_SETTINGS) - self.left_off
        names |= {price for price, (_, chips, *_) in EXTRAS.items() if chips in names}
        if "ticket_places" in names:
            names |= {"seat_value", "ticket_for"}  # With no such places, these make a satellite.
        if getattr(self.fields.get("buy_in"), "fee", None) is not None:
            names.add("fixed_fee")
        return names | {"currency"} if names & {*MONEY_SETTINGS, *MONEY_LISTS} else names

    def settings(self) -> dict[str, Any]:
        """What the services take. An empty field that cannot be empty gets its default."""
        names = [name for name in FORM_SETTINGS if name in self.changes]
        settings = {name: self.cleaned_data[name] for name in names if name in self.cleaned_data}
        currency = check_currency(settings.get("currency") or self.event.currency)
        buy_in = settings.get("buy_in", self.event.buy_in) or 0
        settings["currency"], defaults = currency, {"rounding_unit": unit_to_suit(buy_in, currency)}
        for name, flag in USUAL_FLAGS.items():
            if name in settings and settings[name] is None:
                del settings[name]
                settings[flag] = True
        for name, value in settings.items():
            if value in (None, "") and not SETTINGS[name].null and name not in EXTRAS:
                settings[name] = defaults.get(name, SETTINGS[name].get_default())
        return settings

    def revision(self) -> int | None:
        """The `seen` for `update_event`: the revision that the changes were checked against."""
        return self.initial["seen"] if self.opened_with else self.cleaned_data["seen"]


def blank_event() -> Tournament:
    venue = current_venue()
    return Tournament(
        currency=venue.currency,
        rounding_unit=major_unit(venue.currency),
        notes=venue.house_notes,
        starting_stack=stack_to_suit(venue),
        paid_as_usual=True,
        seats_as_usual=True,
    )
