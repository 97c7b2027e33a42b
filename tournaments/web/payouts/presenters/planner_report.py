"""A forecast in words and figures, for the page, the sheet and the terminal alike."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from tournaments.files.writing import Table, Value
from tournaments.rules.money import format_count, format_money, to_major
from tournaments.rules.names import counted
from tournaments.rules.payouts import CURVES, tiers
from tournaments.rules.payouts.wording import Grid, format_percent, prize_rows
from tournaments.rules.planner import Forecast, forecast
from tournaments.rules.words import grouped, later, tr, tr_count
from tournaments.web.payouts.presenters.event_details import PrizeLine, table_lines

Pair = tuple[str, str]
WIDTH, HEIGHT = 1000, 400
# Past this many places an even axis squeezes the final table into a corner.
EVEN_AXIS = 20
_SHAPES = {
    "weights": later("Own weights"),
    "percentages": later("Percentages"),
    "satellite": later("Satellite"),
    "top-heavy": later("Top-heavy curve"),
    "balanced": later("Balanced curve"),
    "flat": later("Flat curve"),
}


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
        plan, paid = one.scenario.plan, tr("{places} paid", places=grouped(len(one.prizes)))
        if plan.mode == "curve" and not (plan.paid_places or plan.paid_as_usual):
            paid = f"{format_percent(plan.paid_percent, scenario.locale)}\n{paid}"
        entries = tr_count("{count} entry", "{count} entries", one.pool.entries)
        heads.append(f"{entries}\n{paid}")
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
    parts = [tr(_SHAPES.get(plan.mode) or _SHAPES[plan.curve])]
    if scenario.entry.price:
        parts.append(tr("buy-in {amount}", amount=money(forecast, scenario.entry.price)))
    if scenario.guarantee:
        parts.append(tr("{amount} guaranteed", amount=money(forecast, scenario.guarantee)))
    return ", ".join(parts)


def plan_table(forecast: Forecast) -> Table:
    """Its first three columns import again as an event's typed amounts."""
    currency, found = forecast.scenario.currency, tiers(forecast.prizes)
    rows: list[list[Value]] = [
        [
            tier.place_from,
            tier.place_to,
            to_major(tier.amount, currency),
            round(Decimal(tier.amount * 100) / forecast.pool.prize_pool, 4),
            to_major(tier.amount - below.amount, currency) if below else None,
        ]
        for tier, below in zip(found, [*found[1:], None], strict=True)
    ]
    return Table("Payouts", ["Place from", "Place to", "Amount", "Percent", "Pay jump"], rows)


def comparison_table(forecasts: Sequence[Forecast]) -> Table:
    rows: list[list[Value]] = [
        [
            one.pool.entries,
            len(one.prizes),
            to_major(one.pool.prize_pool, one.scenario.currency),
            tier.place_from,
            tier.place_to,
            to_major(tier.amount, one.scenario.currency),
        ]
        for one in forecasts
        for tier in tiers(one.prizes)
    ]
    headers = ["Entries", "Places paid", "Prize pool", "Place from", "Place to", "Amount"]
    return Table("Payouts by field size", headers, rows)


@dataclass(frozen=True)
class Series:
    name: str
    points: str
    first: str
    last: str
    chosen: bool


@dataclass(frozen=True)
class Chart:
    series: list[Series]
    places: list[tuple[str, str]]  # (percent across, label)
    amounts: list[tuple[str, str]]  # (percent down, label)


def curve_chart(answer: Forecast) -> Chart | None:
    scenario, count = answer.scenario, len(answer.prizes)
    if count < 2 or scenario.plan.mode == "satellite":
        return None
    tables = {
        curve: forecast(scenario.with_plan(mode="curve", curve=curve, paid_places=count)).prizes
        for curve in CURVES
    }
    chosen = scenario.plan.curve if scenario.plan.mode == "curve" else "weights"
    tables[chosen] = answer.prizes
    highest = max(prizes[0] for prizes in tables.values())
    step = next(size for size in _round_numbers(highest) if size * 4 >= highest)
    top = math.ceil(highest / step) * step

    def across(place: int) -> float:
        return (place - 1) / (count - 1) if count <= EVEN_AXIS else math.log(place, count)

    def points(prizes: tuple[int, ...]) -> str:
        return " ".join(
            f"{across(place) * WIDTH:.1f},{(1 - tier.amount / top) * HEIGHT:.1f}"
            for tier in tiers(prizes)
            for place in sorted({tier.place_from, tier.place_to})
        )

    series = [
        Series(name, points(one), money(answer, one[0]), money(answer, one[-1]), name == chosen)
        for name, one in tables.items()
    ]
    marks = [1]
    for place in range(2, count) if count <= EVEN_AXIS else _round_numbers(count):
        if across(marks[-1]) + 0.11 <= across(place) <= 0.86:
            marks.append(place)
    return Chart(
        series,
        [(f"{across(at):.1%}", format_count(at, scenario.locale)) for at in [*marks, count]],
        [(f"{1 - at / top:.1%}", money(answer, at)) for at in range(step, top + 1, step)],
    )


def _round_numbers(up_to: int) -> list[int]:
    return [digit * 10**power for power in range(len(str(up_to))) for digit in (1, 2, 5)]
