"""What to type in the planner to get an event's own pool and prizes."""

from collections.abc import Callable, Iterable
from decimal import Decimal
from functools import partial

from tournaments.rules.errors import RuleError
from tournaments.rules.parsing import decimal_name, typed_amount, typed_number
from tournaments.rules.payouts.plan import bands
from tournaments.rules.payouts.tiering import Value
from tournaments.rules.payouts.typed import write_ladder
from tournaments.rules.planner_input import read_scenario, typed_paid
from tournaments.services.payouts.figures import Figures
from tournaments.services.payouts.payout_plan import plan_of
from tournaments.services.payouts.payout_projection import scenario_of

ENTRANTS_SUPPOSED = 50
LISTED_ONE_BY_ONE = 12


def planner_texts(figures: Figures) -> dict[str, str]:
    """The planner's boxes, filled in for this event. With no entries, it supposes a full field."""
    event, field = figures.tournament, figures.field
    entrants = field.players or event.capacity or ENTRANTS_SUPPOSED
    texts = {"currency": event.currency, "decimal": decimal_name(figures.locale)}
    texts |= _typed(figures, entrants=entrants, reentries=field.reentries)
    texts |= _amounts(figures, buy_in=event.buy_in, bounty=event.bounty)
    sales = _sales(figures)
    if field.entries and not _gives(texts | sales, figures):
        # Prices changed between sales, or an extra has parts that the planner has no box for.
        sales = _amounts(figures, pool=figures.pool.prize_pool)
    elif not field.entries and (event.entry_split.fund or event.from_fund):
        # The planner has no box for a season's fund.
        supposed = scenario_of(event, plan_of(event), figures.locale).pool_at(entrants)
        sales = _amounts(figures, pool=supposed.prize_pool)
    size = field.entries if field.entries and not event.paid_of_players else entrants
    return texts | sales | _plan(figures, size)


def _sales(figures: Figures) -> dict[str, str]:
    event = figures.tournament
    names = ("fixed_fee", "entry_charity", "entry_staff", "guarantee", "added_money")
    prices = {name: getattr(event, name) for name in (*names, "addon_price", "rebuy_price")}
    return _amounts(figures, **prices, expenses=event.total_expenses) | _typed(
        figures,
        rake_percent=event.rake_percent,
        staff_percent=event.staff_percent,
        addons=figures.sales["addon"].count if event.addon_price else 0,
        rebuys=figures.sales["rebuy"].count if event.rebuy_price else 0,
    )


def _gives(texts: dict[str, str], figures: Figures) -> bool:
    try:
        scenario = read_scenario(texts, figures.locale)
    except RuleError:
        return False
    return scenario.pool_at(scenario.entries).prize_pool == figures.pool.prize_pool


def _plan(figures: Figures, field_size: int) -> dict[str, str]:
    """A grid opens as its percentages for this field, and typed amounts as weights."""
    plan, number = plan_of(figures.tournament), partial(typed_number, locale=figures.locale)
    amount = partial(typed_amount, currency=figures.tournament.currency, locale=figures.locale)
    texts = _typed(figures, seats_per_table=plan.table_size) | {
        "paid": typed_paid(plan, figures.locale),
        "paid_of_players": "on" if plan.paid_of_players else "",
        "paid_round_down": "on" if plan.paid_round_down else "",
    }
    texts |= _amounts(figures, min_first_prize=plan.min_first_prize)
    if plan.mode == "amounts":
        weights = _listed(plan.amounts, amount)
        return texts | {"curve": "weights", "weights": weights, "rounding_unit": amount(1)}
    percentages = list(plan.percentages)
    if plan.mode == "grid":
        fields = bands(plan.grid)
        band = next((one for one in fields if field_size <= one.entries_to), fields[-1])
        percentages = band.percentages
    texts |= _typed(figures, min_cash_multiple=plan.min_cash_multiple)
    seat_value = plan.seat_value if plan.mode == "satellite" else 0
    texts |= _amounts(figures, seat_value=seat_value, rounding_unit=plan.unit)
    texts |= _amounts(figures, first_prize=plan.first_prize, last_prize=plan.last_prize)
    return texts | {
        "curve": {"curve": plan.curve, "grid": "percentages"}.get(plan.mode, plan.mode),
        "weights": _listed(plan.weights, number),
        "percentages": _listed(percentages, number),
    }


def _listed(values: Iterable[Value], show: Callable[[Value], str]) -> str:
    values = list(values)
    if len(values) <= LISTED_ONE_BY_ONE:
        return "; ".join(map(show, values))
    return write_ladder(values, show).replace("\n", "; ")


def _amounts(figures: Figures, **amounts: int | None) -> dict[str, str]:
    currency, locale = figures.tournament.currency, figures.locale
    return {name: typed_amount(one, currency, locale) for name, one in amounts.items() if one}


def _typed(figures: Figures, **given: Decimal | int) -> dict[str, str]:
    return {name: typed_number(Decimal(one), figures.locale) for name, one in given.items() if one}
