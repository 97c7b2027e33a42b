"""Reads a scenario from typed text, for the page, the API and the command alike."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from decimal import Decimal

from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.limits import MAX_ENTRIES, MAX_PLACES
from tournaments.rules.money import DEFAULT_LOCALE, check_currency, major_unit
from tournaments.rules.parsing import (
    parse_amount,
    parse_number,
    parse_percent,
    quoted,
)
from tournaments.rules.payouts import PayoutPlan
from tournaments.rules.payouts.plan import places_for_share
from tournaments.rules.payouts.typed import split_list
from tournaments.rules.planner import Scenario, check_scenario
from tournaments.rules.pool import Split

MAX_COMPARED = 12


@dataclass(frozen=True)
class Typed:
    """Named pieces of text. One that is empty was not given."""

    texts: Mapping[str, str]
    currency: str
    locale: str = DEFAULT_LOCALE

    def text(self, name: str) -> str:
        return self.texts.get(name, "").strip()

    def amount(self, name: str) -> int | None:
        text = self.text(name)
        return parse_amount(text, self.currency, self.locale, name) if text else None

    def count(self, name: str, most: int = MAX_ENTRIES) -> int:
        return self.whole(self.text(name) or "0", name, 0, most)

    def whole(self, text: str, name: str, least: int, most: int) -> int:
        number = parse_number(text, self.locale, name)
        if number != int(number) or not least <= number <= most:
            raise invalid(name, f"{quoted(text)} is not a whole number from {least} to {most:,}.")
        return int(number)

    def words(self, name: str) -> list[str]:
        return split_list(self.text(name), self.locale)

    def numbers(self, name: str) -> tuple[Decimal, ...]:
        return tuple(parse_number(word, self.locale, name) for word in self.words(name))

    def paid(self, plan: PayoutPlan) -> PayoutPlan:
        text = self.text("paid")
        if "%" in text:
            return replace(plan, paid_percent=parse_percent(text, self.locale, "paid"))
        return replace(plan, paid_places=self.whole(text, "paid", 1, MAX_PLACES)) if text else plan

    def plan(self) -> PayoutPlan:
        """The mode follows from what is given: a seat value, weights, or neither."""
        weights, seat_value = self.numbers("weights"), self.amount("seat_value")
        if weights and seat_value is not None:
            raise invalid("weights", "A satellite pays equal seats, so it takes no weights.")
        unit = self.amount("rounding_unit")
        multiple = self.text("min_cash_multiple").lower().removesuffix("x").removesuffix("×")
        plan = PayoutPlan(
            mode="weights" if weights else "curve" if seat_value is None else "satellite",
            curve=self.text("curve") or "balanced",
            weights=weights,
            min_cash_multiple=parse_number(multiple or "0", self.locale, "min_cash_multiple"),
            first_prize=self.amount("first_prize"),
            last_prize=self.amount("last_prize"),
            seat_value=seat_value or 0,
            unit=major_unit(self.currency) if unit is None else unit,
            table_size=self.whole(self.text("seats_per_table") or "9", "seats_per_table", 2, 12),
        )
        return self.paid(plan)


def read_scenario(texts: Mapping[str, str], locale: str = DEFAULT_LOCALE) -> Scenario:
    typed = Typed(texts, check_currency(texts.get("currency") or "USD"), locale)
    scenario = Scenario(
        entrants=typed.count("entrants"),
        reentries=typed.count("reentries"),
        entry=Split(typed.amount("buy_in") or 0, typed.amount("fixed_fee") or 0),
        addons=typed.count("addons", 10 * MAX_ENTRIES),
        addon=Split(typed.amount("addon_price") or 0),
        rake_percent=parse_percent(typed.text("rake_percent") or "0", locale, "rake_percent"),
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
    texts: Mapping[str, str], scenario: Scenario
) -> tuple[list[int], list[Decimal]]:
    """The field sizes and paid percentages to set side by side."""
    typed = Typed(texts, scenario.currency, scenario.locale)
    # `50,100` could be two fields or one. Two is likelier; only `1,500` is taken as thousands.
    sizes = [
        size
        for word in typed.words("field_sizes")
        for size in ([word] if re.fullmatch(r"\d,\d{3}|\d\d,000", word) else word.split(","))
    ]
    fields = sorted({typed.whole(size, "field_sizes", 1, MAX_ENTRIES) for size in sizes})
    shares = sorted(
        {
            parse_percent(word, typed.locale, "paid_percents")
            for word in typed.words("paid_percents")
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
    return fields, shares
