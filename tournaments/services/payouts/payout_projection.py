"""The payouts that players are shown while registration is open: a rule, and tables by field."""

from dataclasses import asdict, replace
from typing import Any

from tournaments.models import Tournament
from tournaments.rules.money import format_count, format_money
from tournaments.rules.payouts import PayoutPlan
from tournaments.rules.payouts.bags import MODES_THAT_FIT, plan_for_bags
from tournaments.rules.payouts.plan import places_for_share
from tournaments.rules.payouts.wording import Grid, percent_grid, plan_summary, prize_rows
from tournaments.rules.planner import Forecast, Scenario, forecast
from tournaments.rules.words import speaking, tr, tr_count
from tournaments.services.payouts.figures import Figures
from tournaments.services.payouts.likely_fields import has_begun_in_full, likely_fields
from tournaments.services.payouts.paid_bags import promises_bags
from tournaments.services.payouts.payout_plan import plan_of

Mode = Tournament.PayoutMode


def payout_rule(event: Tournament, plan: PayoutPlan, locale: str) -> str:
    """Who is paid, in a sentence or two."""
    if plan.mode == Mode.SATELLITE:
        rule = tr(
            "One seat worth {value} for each such sum in the pool. "
            "What is left goes to the next place.",
            value=format_money(plan.seat_value, event.currency, locale),
        )
        return " ".join(filter(None, [rule, milestone_rule(event, locale)]))
    rule = plan_summary(plan, locale)
    if _pays_bags(event, plan):
        rule = tr("Every bag that takes a place is paid: there are as many prizes as bags.")
    if event.surrendered_bag_prize and event.pk and event.has_flights:
        amount = format_money(event.surrendered_bag_prize, event.currency, locale)
        rule += " " + tr("Each surrendered bag first wins {amount} from the pool.", amount=amount)
    if plan.min_cash_multiple and plan.mode != Mode.AMOUNTS:
        minimum = format_money(plan.min_cash(event.buy_in), event.currency, locale)
        rule += " " + tr("Minimum cash {amount}, if the pool allows.", amount=minimum)
    if plan.min_first_prize:
        least = format_money(plan.min_first_prize, event.currency, locale)
        rule += " " + tr("First prize is at least {amount}, if the pool allows.", amount=least)
    return rule


def milestone_rule(event: Tournament, locale: str) -> str:
    if not event.milestone_chips:
        return ""
    return tr(
        "Once registration has closed, end a hand with {chips} chips to win a seat. Your whole "
        "stack then leaves play. In one hand, the larger stack qualifies first. Play ends when the "
        "seats are gone, or there is one for each player left.",
        chips=format_count(event.milestone_chips, locale),
    )


def _pays_bags(event: Tournament, plan: PayoutPlan) -> bool:
    return plan.mode in MODES_THAT_FIT and promises_bags(event)


def _forecast_for(event: Tournament, scenario: Scenario, size: int) -> Forecast:
    """For a field that has not come yet, the share that bags stands in for the bags."""
    plan = scenario.plan
    if _pays_bags(event, plan):
        share = event.flight_list[0].advance_percent or plan.paid_percent
        scenario = replace(scenario, plan=plan_for_bags(plan, places_for_share(share, size), size))
    return forecast(scenario.with_field(size))


@speaking(None)
def projection_of(figures: Figures) -> dict[str, Any]:
    """The rule and the table by field size in the words shown, as a version stores them."""
    event, plan = figures.tournament, plan_of(figures.tournament)
    grid = table_by_field(figures, plan, figures.locale)
    rule = payout_rule(event, plan, figures.locale)
    return asdict(grid) | {"pools": list(grid.pools), "rule": rule}


def is_as_published(figures: Figures) -> bool:
    """Whether the latest version holds exactly the projection that is on show."""
    version, table = figures.version, figures.planned_table
    now = (figures.field.entries, figures.pool.prize_pool, table.prizes, table.seats)
    return (
        version is not None
        and (version.entries, version.pool, version.prizes, version.seats) == now
        and version.projection == projection_of(figures)
    )


def table_by_field(figures: Figures, plan: PayoutPlan, locale: str) -> Grid:
    """What the plan pays at the likely fields, and now if enough have entered for that to tell."""
    event, now = figures.tournament, figures.field.entries
    if plan.mode == Mode.AMOUNTS:
        return Grid([tr("Prize")], prize_rows([plan.amounts], event.currency, locale))
    scenario = scenario_of(event, plan, locale)
    fields = likely_fields(event, scenario, now)
    if plan.mode == Mode.GRID and fields.sizes and not _pays_bags(event, plan):
        return percent_grid(plan.grid, locale)
    heads = [format_count(size, locale) for size in fields.sizes]
    if len(heads) == 1 and not fields.shows_now:
        # A lone column stands under no heading that says what its number is.
        heads = [tr_count("{count} entry", "{count} entries", fields.sizes[0])]
    tables = [_forecast_for(event, scenario, size).prizes for size in fields.sizes]
    if fields.shows_now:
        heads.insert(0, tr("{entries} now", entries=format_count(now, locale)))
        tables.insert(0, figures.table_by(plan).prizes)
    pools = [format_money(sum(prizes), event.currency, locale) for prizes in tables]
    return Grid(heads, prize_rows(tables, event.currency, locale), pools)


def expected_payouts(figures: Figures) -> Forecast | None:
    """The table for the expected field, for a screen with room for one table.

    It is None once the entries so far give the better idea, or if no field is expected.
    """
    event = figures.tournament
    if event.cancelled or not event.registration_open or has_begun_in_full(event):
        return None
    scenario = scenario_of(event, figures.plan, figures.locale)
    fields = likely_fields(event, scenario, figures.field.entries)
    if fields.shows_now or fields.is_guess:
        return None
    expected = _forecast_for(event, scenario, fields.expected)
    return expected if expected.prizes else None


def scenario_of(event: Tournament, plan: PayoutPlan, locale: str) -> Scenario:
    """The event's prices and deductions, with nobody entered."""
    return Scenario(
        entry=event.entry_split,
        rake_percent=event.rake_percent,
        staff_percent=event.staff_percent,
        guarantee=event.guarantee,
        added=event.added_money,
        expenses=event.total_expenses,
        from_fund=event.from_fund,
        plan=plan,
        currency=event.currency,
        locale=locale,
    )
