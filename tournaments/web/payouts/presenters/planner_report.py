"""A forecast in words and figures, for the page, the sheet and the terminal alike."""

from collections.abc import Sequence

from tournaments.rules.money import format_count, format_money
from tournaments.rules.names import counted
from tournaments.rules.payouts.wording import Grid, format_percent, prize_rows
from tournaments.rules.planner import Forecast
from tournaments.web.payouts.presenters.payout_lines import PrizeLine, table_lines

Pair = tuple[str, str]


def money(forecast: Forecast, amount: int) -> str:
    return format_money(amount, forecast.scenario.currency, forecast.scenario.locale)


def headline(forecast: Forecast) -> list[Pair]:
    paid = format_count(len(forecast.prizes), forecast.scenario.locale)
    return [
        ("Prize pool", money(forecast, forecast.pool.prize_pool)),
        ("Places paid", paid),
        ("Top prize", money(forecast, forecast.prizes[0])),
        ("Minimum cash", money(forecast, forecast.prizes[-1])),
    ]


def workings(forecast: Forecast) -> list[Pair]:
    scenario, pool = forecast.scenario, forecast.pool
    rows = [("Entries", format_count(pool.entries, scenario.locale))] if pool.entries else []
    if scenario.pool is None:
        staff = pool.staff + pool.flat_staff
        aside = {"Bounties": pool.bounties, "Charity": pool.charity, "Staff": staff}
        aside["Expenses"] = pool.expenses
        sums = {"Gross": pool.gross, "Fees": pool.fees}
        sums |= {label: amount for label, amount in aside.items() if amount}
        sums |= {"Net": pool.net, "Overlay": pool.overlay}
        sums |= {"Added": pool.added} if pool.added else {}
        rows += [(label, money(forecast, amount)) for label, amount in sums.items()]
    if scenario.guarantee:
        needed = forecast.entries_for_guarantee
        text = "Never" if needed is None else format_count(needed, scenario.locale)
        rows.append(("Entries to meet the guarantee", text))
    if scenario.plan.mode == "satellite":
        rows.append(("Seats", format_count(forecast.table.seats, scenario.locale)))
    return [*rows, ("Average cash", money(forecast, forecast.average_cash))]


def lines(forecast: Forecast) -> list[PrizeLine]:
    scenario = forecast.scenario
    return table_lines(
        forecast.prizes, forecast.pool.prize_pool, scenario.currency, scenario.locale
    )


def comparison(forecasts: Sequence[Forecast]) -> Grid:
    scenario = forecasts[0].scenario
    heads = []
    for one in forecasts:
        plan, paid = one.scenario.plan, f"{len(one.prizes):,} paid"
        if plan.mode == "curve" and not plan.paid_places:
            paid = f"{format_percent(plan.paid_percent, scenario.locale)}\n{paid}"
        heads.append(f"{counted(one.pool.entries, 'entry', 'entries')}\n{paid}")
    rows = prize_rows([one.prizes for one in forecasts], scenario.currency, scenario.locale)
    return Grid(heads, rows, [money(one, one.pool.prize_pool) for one in forecasts])


def comparison_warnings(forecasts: Sequence[Forecast]) -> list[str]:
    found = (
        f"With {counted(one.pool.entries, 'entry', 'entries')}: {warning}"
        for one in forecasts
        for warning in one.table.warnings
    )
    return list(dict.fromkeys(found))


def description(forecast: Forecast) -> str:
    scenario, plan = forecast.scenario, forecast.scenario.plan
    kinds = {"weights": "Own weights", "percentages": "Percentages", "satellite": "Satellite"}
    parts = [kinds.get(plan.mode) or f"{plan.curve.capitalize()} curve"]
    if scenario.entry.price:
        parts.append(f"buy-in {money(forecast, scenario.entry.price)}")
    if scenario.guarantee:
        parts.append(f"{money(forecast, scenario.guarantee)} guaranteed")
    return ", ".join(parts)
