"""Reads a scenario from typed text, for the page, the API and the command alike."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial

from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.limits import MAX_ENTRIES, MAX_PLACES
from tournaments.rules.money import DEFAULT_LOCALE, check_currency, format_count, major_unit
from tournaments.rules.number_lists import Kind, split_numbers
from tournaments.rules.parsing import (
    link_locale,
    parse_amount,
    parse_number,
    parse_percent,
    quoted,
    take_apart,
    typed_number,
)
from tournaments.rules.payouts import PayoutPlan
from tournaments.rules.payouts.plan import USUAL_SHARE, places_for_share
from tournaments.rules.payouts.typed import read_ladder
from tournaments.rules.planner import Scenario, check_scenario
from tournaments.rules.pool import Split

MAX_COMPARED = 12
# Typed as the places paid, this is what a new event pays.
USUAL = "usual"


@dataclass(frozen=True)
class Allowance:
    """How much one request may ask for."""

    listed: int = MAX_PLACES  # weights or percentages
    compared_places: int = MAX_COMPARED * MAX_PLACES  # in all the tables side by side


UNLIMITED = Allowance()


@dataclass(frozen=True)
class Typed:
    """Named pieces of text. One that is empty was not given."""

    texts: Mapping[str, str]
    currency: str
    locale: str = DEFAULT_LOCALE
    most_listed: int = MAX_PLACES

    def text(self, name: str) -> str:
        return self.texts.get(name, "").strip()

    def amount(self, name: str) -> int | None:
        text = self.text(name)
        return parse_amount(text, self.currency, self.locale, name) if text else None

    def count(self, name: str, most: int = MAX_ENTRIES) -> int:
        return self.whole(self.text(name) or "0", name, 0, most)

    def whole(self, text: str, name: str, least: int, most: int) -> int:
        written = take_apart(text, name)
        number = parse_number(text, self.locale, name)
        if written.ambiguous and not (written.power or written.negative):
            # A count has no decimals, so 1.000 is a thousand in every locale.
            number = Decimal(written.digits.replace(",", "").replace(".", ""))
        if number != int(number) or not least <= number <= most:
            top = format_count(most, self.locale)
            raise invalid(name, f"{quoted(text)} is not a whole number from {least} to {top}.")
        return int(number)

    def words(self, name: str, kind: Kind = "amounts") -> list[str]:
        return split_numbers(self.text(name), self.locale, name, most=MAX_COMPARED, kind=kind)

    def numbers(self, name: str) -> tuple[Decimal, ...]:
        read = parse_percent if name == "percentages" else parse_number
        parse = partial(read, locale=self.locale, field=name)
        return read_ladder(self.text(name), parse, name, self.locale, self.most_listed)

    def entry(self) -> Split:
        """The buy-in and its parts. `50+5` is a buy-in of 55 with a fee of 5."""
        text, fee = self.text("buy_in"), self.amount("fixed_fee")
        parts = text.split("+", 2)
        if len(parts) > 2:
            raise invalid("buy_in", "Write it like 50+5, and give a bounty in its own box.")
        if len(parts) == 2 and parts[0] and not parts[0].lower().endswith("e"):
            stake, plus = (parse_amount(one, self.currency, self.locale, "buy_in") for one in parts)
            if fee not in (None, plus):
                raise invalid("fixed_fee", f"{quoted(text)} gives another fee. Leave this empty.")
            price, fee = stake + plus, plus
        else:
            price = self.amount("buy_in") or 0
        aside = (self.amount(name) or 0 for name in ("bounty", "entry_charity", "entry_staff"))
        return Split(price, fee or 0, *aside)

    def paid(self, plan: PayoutPlan) -> PayoutPlan:
        text = self.text("paid")
        if text.lower() == USUAL:
            return replace(plan, paid_percent=USUAL_SHARE, paid_as_usual=True)
        if "%" in text:
            share = parse_percent(text, self.locale, "paid")
            return replace(plan, paid_percent=share, paid_as_usual=False)
        return replace(plan, paid_places=self.whole(text, "paid", 1, MAX_PLACES)) if text else plan

    def plan(self) -> PayoutPlan:
        """The mode follows from what is given: a seat value, weights, percentages, or none."""
        weights, seat_value = self.numbers("weights"), self.amount("seat_value")
        percentages = self.numbers("percentages")
        if percentages and (weights or seat_value is not None):
            raise invalid("percentages", "Give percentages, weights or a seat value: only one.")
        mode = "curve"
        if seat_value is not None:
            mode = "satellite"
        elif weights:
            mode = "weights"
        elif percentages:
            mode = "percentages"
        if weights and seat_value is not None:
            raise invalid("weights", "A satellite pays equal seats, so it takes no weights.")
        unit = self.amount("rounding_unit")
        multiple = self.text("min_cash_multiple").lower().removesuffix("x").removesuffix("×")
        plan = PayoutPlan(
            mode=mode,
            percentages=percentages,
            paid_of_players=bool(self.text("paid_of_players")),
            curve=self.text("curve") or "balanced",
            weights=weights,
            min_cash_multiple=parse_number(multiple or "0", self.locale, "min_cash_multiple"),
            first_prize=self.amount("first_prize"),
            last_prize=self.amount("last_prize"),
            min_first_prize=self.amount("min_first_prize") or None,
            paid_round_down=bool(self.text("paid_round_down")),
            seat_value=seat_value or 0,
            unit=major_unit(self.currency) if unit is None else unit,
            table_size=self.whole(self.text("seats_per_table") or "9", "seats_per_table", 2, 12),
        )
        return self.paid(plan)


def typed_paid(plan: PayoutPlan, locale: str) -> str:
    """The text that `Typed.paid` reads as this plan's places paid."""
    if plan.paid_places:
        return str(plan.paid_places)
    return USUAL if plan.paid_as_usual else f"{typed_number(plan.paid_percent, locale)}%"


def read_scenario(
    texts: Mapping[str, str], locale: str = DEFAULT_LOCALE, allowance: Allowance = UNLIMITED
) -> Scenario:
    """Reads a scenario. `texts["decimal"]`, from a link, names its numbers' decimal mark."""
    currency = check_currency(texts.get("currency") or "USD")
    typed = Typed(texts, currency, link_locale(texts.get("decimal", ""), locale), allowance.listed)
    scenario = Scenario(
        entrants=typed.count("entrants"),
        reentries=typed.count("reentries"),
        entry=typed.entry(),
        rebuys=typed.count("rebuys", 10 * MAX_ENTRIES),
        rebuy=Split(typed.amount("rebuy_price") or 0),
        staff_percent=parse_percent(
            typed.text("staff_percent") or "0", typed.locale, "staff_percent"
        ),
        added=typed.amount("added_money") or 0,
        expenses=typed.amount("expenses") or 0,
        addons=typed.count("addons", 10 * MAX_ENTRIES),
        addon=Split(typed.amount("addon_price") or 0),
        rake_percent=parse_percent(typed.text("rake_percent") or "0", typed.locale, "rake_percent"),
        guarantee=typed.amount("guarantee") or 0,
        pool=typed.amount("pool"),
        plan=typed.plan(),
        currency=typed.currency,
        locale=locale,
    )
    try:
        check_scenario(scenario)
    except RuleError as error:
        # The plan has two settings where the planner has one box.
        error.field = "paid" if error.field.startswith("paid_") else error.field
        raise
    plan = scenario.plan
    if plan.weights and typed.text("paid"):
        places = plan.paid_places or places_for_share(plan.paid_percent, scenario.entries)
        if places != len(plan.weights):
            raise invalid(
                "weights",
                f"The weights pay {len(plan.weights):,} places, but {places:,} are asked for. "
                "Give one weight a place, or leave the paid places out.",
            )
    return scenario


def read_comparison(
    texts: Mapping[str, str], scenario: Scenario, allowance: Allowance = UNLIMITED
) -> tuple[list[int], list[Decimal]]:
    """The field sizes and paid percentages to set side by side."""
    typed = Typed(texts, scenario.currency, link_locale(texts.get("decimal", ""), scenario.locale))
    sizes = typed.words("field_sizes", "field_sizes")
    fields = sorted({typed.whole(size, "field_sizes", 1, MAX_ENTRIES) for size in sizes})
    shares = sorted(
        {
            parse_percent(word, typed.locale, "paid_percents")
            for word in typed.words("paid_percents", "percentages")
        }
    )
    if 0 in shares:
        raise invalid("paid_percents", "A share paid must be above 0%.")
    if shares and not fields:
        fields = [scenario.entries]
    if fields and not scenario.entries:
        raise invalid("entrants", "To compare fields, say how many entrants the pool is for.")
    if len(fields) * max(len(shares), 1) > MAX_COMPARED:
        raise invalid("field_sizes", f"At most {MAX_COMPARED} tables fit side by side.")
    plans = [replace(scenario.plan, paid_places=None, paid_percent=share) for share in shares]
    places = (_places(scenario, plan, size) for size in fields for plan in plans or [scenario.plan])
    if sum(places) > allowance.compared_places:
        most = format_count(allowance.compared_places, scenario.locale)
        raise invalid("field_sizes", f"Sign in to compare more than {most} paid places in all.")
    return fields, shares


def _places(scenario: Scenario, plan: PayoutPlan, entries: int) -> int:
    """An upper bound on the places that a field of this size pays, without making its table."""
    if plan.mode == "satellite":
        wanted = scenario.with_field(entries).pool_at(entries).prize_pool // plan.seat_value + 1
    else:
        wanted = plan.places or plan.places_by_share(entries, entries)
    return min(wanted, entries, MAX_PLACES)
