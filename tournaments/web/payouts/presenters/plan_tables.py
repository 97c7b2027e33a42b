"""The planner's answers as spreadsheet tables."""

from collections.abc import Sequence
from decimal import Decimal

from tournaments.files.writing import Table, Value
from tournaments.rules.money import to_major
from tournaments.rules.payouts import tiers
from tournaments.rules.planner import Forecast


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
