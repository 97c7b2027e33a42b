"""What makes an event's settings sound."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import permutations
from typing import Any

from django.core.exceptions import ValidationError
from django.db import models

from tournaments.models import Season, Tournament
from tournaments.models.fields import ChipsField, MoneyField
from tournaments.models.prices import EXTRA_NAMES, PARTS, PRICE_SETTINGS, price_list_from
from tournaments.rules.errors import invalid
from tournaments.rules.games import MAX_GAME, MAX_HANDS_PER_GAME
from tournaments.rules.limits import MAX_AMOUNT, MAX_CHIPS, MAX_ENTRIES, MAX_LISTED
from tournaments.rules.money import check_currency
from tournaments.rules.names import clean_notes, clean_text, one_line
from tournaments.rules.payouts import check_plan
from tournaments.rules.pool import check_percent, check_split
from tournaments.rules.seasons.points import check_formula, check_multiplier, counts_knockouts
from tournaments.services.events.as_usual import implied_by_usual
from tournaments.services.floor.levels import seats_for
from tournaments.services.payouts.payout_plan import plan_of

SETTINGS: dict[str, models.Field[Any, Any]] = {
    field.name: field
    for field in Tournament._meta.fields
    if field.editable and not field.primary_key
} | PRICE_SETTINGS
MONEY_SETTINGS = [name for name, field in SETTINGS.items() if isinstance(field, MoneyField)]
_LARGEST: dict[type, int] = {MoneyField: MAX_AMOUNT, ChipsField: MAX_CHIPS}

# Each extra's price, then its name, its chips and the parts set aside from the price.
EXTRAS = {
    "rebuy_price": ("rebuy", "rebuy_chips", *(f"rebuy_{part}" for part in PARTS)),
    "addon_price": ("add-on", "addon_chips", *(f"addon_{part}" for part in PARTS)),
    "dealer_addon_price": ("dealer add-on", "dealer_addon_chips"),
}

SIZES = {"rebuy_price": "rebuy_sizes", "addon_price": "addon_sizes"}
# The settings that are lists of rows, and which part of a row is money.
MONEY_LISTS = {"expenses": "amount", "rebuy_sizes": "price", "addon_sizes": "price"}


# The settings that name a row, and what it is called.
_ROWS: dict[str, tuple[Any, str]] = {
    "season": (Season, "season"),
    "ticket_for": (Tournament, "event"),
}
Mode = Tournament.PayoutMode


def with_implied(event: Tournament, given: Mapping[str, Any]) -> dict[str, Any]:
    """The given settings, with what they mean for others.

    A seat value makes a satellite, and clearing it ends one, unless only the top places win a
    ticket. A price of None takes that extra off sale, whereas 0 makes it free.
    """
    settings = dict(given)
    settings |= {name: stored_value(name, settings[name]) for name in _ROWS if name in settings}
    settings |= _implied_by_ticket_places(event, settings) | implied_by_usual(event, settings)
    if isinstance(game := settings.get("game"), str) and game != event.game:
        settings.setdefault("seats_per_table", seats_for(event, game[:MAX_GAME]))
    if target := settings.get("ticket_for"):
        value, was = settings.get("seat_value", event.seat_value), event.ticket_for
        followed = was and was != target and value == event.seat_value == was.buy_in
        # Once play has begun, another value would be other prizes.
        if not value or (followed and not event.started_at):
            settings["seat_value"] = target.buy_in
    if "seat_value" in settings:
        settings["seat_value"] = settings["seat_value"] or 0
        if settings["seat_value"]:
            settings.setdefault("payout_mode", Tournament.PayoutMode.SATELLITE)
        elif event.is_satellite:
            settings.setdefault("payout_mode", Tournament.PayoutMode.CURVE)
            settings.setdefault("ticket_for", None)
    _imply_for_milestone(event, settings)
    for price, (extra, *parts) in EXTRAS.items():
        if settings.get(price, 0) is None:
            if any(settings.get(part) not in (None, 0, getattr(event, part)) for part in parts):
                raise invalid(price, f"Give the {extra} a price, or 0 if it is free.")
            settings |= dict.fromkeys([price, *parts], 0)
            if price in SIZES:
                settings[SIZES[price]] = []
    for rule, other in permutations(["rank_across_tables", "hands_share_alike"]):
        if settings.get(rule):
            settings.setdefault(other, False)
    return settings


def _implied_by_ticket_places(event: Tournament, given: Mapping[str, Any]) -> dict[str, Any]:
    """Ticket places use a satellite's settings for their ticket, and keep the way of paying."""
    implied: dict[str, Any] = {}
    places = given.get("ticket_places", event.ticket_places) or 0
    if not places:
        if event.prize_ticket_value and not (given.get("ticket_for") or given.get("seat_value")):
            implied = {"ticket_for": None, "seat_value": 0}
    elif places != event.ticket_places and event.is_satellite:
        implied = {"payout_mode": Mode.CURVE}
    elif not event.is_satellite:
        implied = {"payout_mode": event.payout_mode}
    if places and "seat_value" in given:
        implied["ticket_for"] = event.ticket_for  # An empty value means that event's buy-in.
    implied = {name: value for name, value in implied.items() if name not in given}
    return implied | ({"ticket_places": places} if "ticket_places" in given else {})


def _imply_for_milestone(event: Tournament, settings: dict[str, Any]) -> None:
    """A target needs a seat to win, so it goes when the event stops being a satellite."""
    if settings.get("seat_value", event.is_satellite):
        return
    if settings.get("milestone_chips") not in (None, 0, event.milestone_chips):
        raise invalid("milestone_chips", "A target wins a seat. Give the value of a seat too.")
    if "seat_value" in settings and event.milestone_chips:
        settings["milestone_chips"] = None


def stored_value(name: str, value: Any) -> Any:
    """Converts a setting from JSON to the event's value. A season or event may be given by id."""
    if name not in _ROWS:
        return SETTINGS[name].to_python(value)
    model, called = _ROWS[name]
    if value is None or isinstance(value, model):
        return value
    if row := model.objects.filter(pk=value).first():
        return row
    raise invalid(name, f"There is no {called} with the id {value}.")


def put_setting(event: Tournament, name: str, value: Any) -> None:
    """Sets a setting in memory. `tidy_and_check` then builds the price list from the settings."""
    if name in PRICE_SETTINGS:
        # A new dictionary, as a copy of the event may hold the old one.
        event.price_settings = event.price_settings | {name: value}
    else:
        setattr(event, SETTINGS[name].name, value)


def tidy_and_check(event: Tournament) -> None:
    """Fills in what follows from other settings, and refuses what cannot work."""
    event.name = clean_text(event.name, "name", required=True)
    event.game = clean_text(event.game, "game", MAX_GAME)
    event.charity_name = clean_text(event.charity_name, "charity_name")
    event.notes = clean_notes(event.notes, "notes")
    event.currency = check_currency(event.currency)
    for name, field in SETTINGS.items():
        put_setting(event, name, _clean(event, field))
    for price in SIZES:
        chips = EXTRAS[price][1]
        if getattr(event, price) and not getattr(event, chips):
            put_setting(event, chips, event.starting_stack)
    if event.starting_stack < 1:
        raise invalid("starting_stack", "The starting stack must be at least one chip.")
    event.min_first_prize = event.min_first_prize or None
    _check_arrivals(event)
    _tidy_lists(event)
    event.price_list = price_list_from(event.price_settings)
    del event.price_settings  # They are read back from the rows, in their stored form.
    _check_prices(event)
    _check_seating(event)
    _check_season(event)
    _check_festival(event)
    _check_milestone(event)
    check_plan(plan_of(event))


def _clean(event: Tournament, field: models.Field[Any, Any]) -> Any:
    value, label = getattr(event, field.name), field.verbose_name
    if isinstance(field, models.IntegerField) and isinstance(value, int):
        largest = _LARGEST.get(type(field), MAX_ENTRIES)
        if value < 0:
            raise invalid(field.name, f"“{str(label).capitalize()}” cannot be negative.")
        if value > largest:
            raise invalid(field.name, f"“{str(label).capitalize()}” is too large.")
    if field.is_relation or (field.blank and value in field.empty_values):
        return value
    try:
        return field.clean(value, event)
    except ValidationError as error:
        raise invalid(field.name, f"{str(label).capitalize()}: {error.messages[0]}") from error


def _check_arrivals(event: Tournament) -> None:
    if event.expected_players is not None and event.expected_players < 2:
        raise invalid("expected_players", "Expect at least two players, or leave it empty.")
    if event.starting_stack + event.early_bonus_chips > MAX_CHIPS:
        raise invalid("early_bonus_chips", "With the bonus, the stack is too large.")
    if event.late_stack >= event.starting_stack:
        raise invalid("late_stack", "The late stack must be smaller than the starting stack.")
    both = event.late_stack and event.early_bonus_chips
    if both and (event.full_stack_level or 0) < (event.early_bonus_level or 0):
        raise invalid("full_stack_level", "The late stack cannot begin before the bonus ends.")


def _tidy_lists(event: Tournament) -> None:
    for name, money in MONEY_LISTS.items():
        rows = getattr(event, name)
        if len(rows) > MAX_LISTED:
            raise invalid(name, f"List at most {MAX_LISTED}.")
        if not all(0 < row[money] <= MAX_AMOUNT for row in rows):
            raise invalid(name, f"Each {money} must be above zero.")
    if not all(one_line(row["name"]) for row in event.expenses):
        raise invalid("expenses", "Give each expense a name, such as Food.")
    event.expenses = [
        {"name": clean_text(row["name"], "expenses"), "amount": row["amount"]}
        for row in event.expenses
    ]
    for price, name in SIZES.items():
        (extra, chips, *_), sizes = EXTRAS[price], getattr(event, name)
        if sizes and not getattr(event, chips):
            raise invalid(name, f"Give the {extra} its first price before other sizes.")
        if not all(0 < size["chips"] <= MAX_CHIPS for size in sizes):
            raise invalid(name, f"Each size gives from 1 to {MAX_CHIPS:,} chips.")
        if not all(1 <= size.get("from_purchase", 1) <= MAX_ENTRIES for size in sizes):
            raise invalid(name, f"A size begins with a purchase from 1 to {MAX_ENTRIES:,}.")
        others = {(size["price"], size.get("from_purchase", 1)) for size in sizes}
        if len(others - {(getattr(event, price), 1)}) < len(sizes):
            raise invalid(name, f"Two sizes of {extra} have the same price.")


def _check_prices(event: Tournament) -> None:
    check_percent(event.rake_percent, "rake_percent", "rake")
    check_percent(event.staff_percent, "staff_percent", "staff share")
    check_percent(event.bounty_cash_percent, "bounty_cash_percent", "share paid at once")
    check_percent(event.season_fund_percent, "season_fund_percent", "fund’s share")
    check_split(event.entry_split, event.rake_percent, "bounty" if event.bounty else "buy_in")
    for row in event.price_list:
        if row.bounty and not event.bounty:
            raise invalid(f"{row.kind}_bounty", "Give the buy-in a bounty too, or clear this one.")
        if row.kind != "dealer_addon":
            split, name = event.with_fund(row.split), f"{EXTRA_NAMES[row.kind]} price"
            check_split(split, event.rake_percent, f"{row.kind}_price", name, f"{row.kind}_fee")
    if event.progressive and not event.bounty:
        raise invalid("bounty", "Progressive bounties need a bounty to start from.")
    if event.bounty_optional and not event.bounty:
        raise invalid("bounty", "Give the amount of the optional bounty.")
    if event.bounty_for_anyone and not event.bounty_optional:
        raise invalid(
            "bounty_for_anyone",
            "This is only for a bounty that players may leave out. Tick that too, or clear this.",
        )


def _check_season(event: Tournament) -> None:
    check_multiplier(event.points_multiplier, "points_multiplier")
    event.points_formula = event.points_formula.replace("\r\n", "\n").strip()
    if event.points_formula:
        check_formula(event.points_formula, "points_formula")
    of_the_fund = ("season_fund", "season_fund_percent", "from_fund")
    uses_fund = next((name for name in of_the_fund if getattr(event, name)), "")
    if event.season is None:
        if uses_fund:
            raise invalid(uses_fund, "A fund belongs to a season. Choose one, or clear this.")
        return
    if uses_fund and event.currency != event.season.currency:
        kept_in = f"The fund of {event.season} is in {event.season.currency}"
        raise invalid(uses_fund, f"{kept_in}, and this event is in {event.currency}.")
    # A formula that counts knockouts turns their recording on, or the points would miss them.
    event.record_knockouts |= counts_knockouts(event.points_formula or event.season.formula)


def _check_festival(event: Tournament) -> None:
    if event.mystery and not event.bounty:
        raise invalid("bounty", "Give the part of each buy-in that goes into the envelopes.")
    if event.mystery and (event.progressive or event.bounty_optional):
        raise invalid("mystery", "Mystery bounties cannot also be progressive, or optional.")
    if event.mystery_from is not None and event.mystery_from < 2:
        raise invalid("mystery_from", "Draws begin with at least two left. Or leave it empty.")
    if event.mystery_from and event.mystery_on_day_two:
        raise invalid("mystery_from", "Draws begin with a number left, or with Day 2. Choose one.")
    if event.max_flights == 0:
        raise invalid("max_flights", "Allow at least one flight, or leave it empty.")
    if event.ticket_places and not event.is_satellite:
        if not event.ticket_for:
            raise invalid("ticket_for", "Choose the event that the top places win a ticket for.")
        if not event.seat_value:
            raise invalid("seat_value", f"{event.ticket_for} is free, so its ticket has no value.")
    if target := event.ticket_for:
        if target.pk == event.pk:
            raise invalid("ticket_for", "A satellite’s tickets are for another event.")
        if target.currency != event.currency:
            priced = f"{target} is in {target.currency}, and this event is in {event.currency}."
            raise invalid("ticket_for", priced)


def _check_milestone(event: Tournament) -> None:
    event.milestone_chips = event.milestone_chips or None
    if not (event.milestone_chips and event.is_satellite):
        return
    if event.milestone_chips <= event.starting_stack + event.early_bonus_chips:
        raise invalid("milestone_chips", "The target must be more than a player starts with.")
    if event.mystery:
        raise invalid(
            "milestone_chips",
            "A milestone satellite cannot have mystery bounties. Use fixed or progressive ones.",
        )


def _check_seating(event: Tournament) -> None:
    if event.rank_across_tables and event.hands_share_alike:
        raise invalid("hands_share_alike", "Choose one rule for hand-for-hand, not both.")
    if event.hands_per_game is not None and not 1 <= event.hands_per_game <= MAX_HANDS_PER_GAME:
        raise invalid("hands_per_game", f"Each game lasts from 1 to {MAX_HANDS_PER_GAME} hands.")
    if not 2 <= event.seats_per_table <= 12:
        raise invalid("seats_per_table", "A table has from 2 to 12 seats.")
    if event.capacity is not None and event.capacity < 2:
        raise invalid("capacity", "The capacity must be at least 2, or empty for no limit.")
    if event.final_table_size is not None and not 2 <= event.final_table_size <= 12:
        raise invalid("final_table_size", "A final table has from 2 to 12 players.")
    redraws = event.redraw_at
    if not isinstance(redraws, list) or not all(
        type(n) is int and 1 < n <= MAX_ENTRIES for n in redraws
    ):
        raise invalid("redraw_at", "Further redraws are whole numbers from 2, such as 27, 18.")
