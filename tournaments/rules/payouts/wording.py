"""A payout rule and its tables in words. A published version stores them as they were shown."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import groupby, pairwise

from tournaments.rules.money import format_count, format_money, major_unit
from tournaments.rules.names import counted
from tournaments.rules.parsing import decimal_mark
from tournaments.rules.payouts.plan import GridRow, PayoutPlan, bands
from tournaments.rules.payouts.tiering import span, tiers

LISTED_PERCENTAGES = 20


@dataclass(frozen=True)
class Grid:
    """Several tables side by side. A row is its places, then a cell for each table."""

    heads: list[str]
    rows: list[list[str]]
    pools: Sequence[str] = ()


def has_cents(amounts: Sequence[int], currency: str) -> bool:
    """If one amount of a column shows its decimals, all do."""
    major = major_unit(currency)
    return any(amount % major for amount in amounts)


def format_percent(percent: Decimal, locale: str) -> str:
    return f"{percent.normalize():f}%".replace(".", decimal_mark(locale))


def plan_summary(plan: PayoutPlan, locale: str) -> str:
    """How many are paid, in a sentence."""
    field = "players" if plan.paid_of_players else "entries"
    if plan.mode == "grid":
        fields = bands(plan.grid)
        return f"By a grid, for {fields[0].entries_from:,} to {fields[-1].entries_to:,} {field}."
    if plan.mode == "satellite":
        return "As many seats as the pool buys."
    if plan.places is None:
        way = "down" if plan.paid_round_down else "up"
        return f"{format_percent(plan.paid_percent, locale)} of {field}, rounded {way}."
    places = counted(plan.places, "place")
    if plan.mode != "percentages":
        return f"{places}."
    if plan.places <= LISTED_PERCENTAGES:
        return f"{places}: {' / '.join(format_percent(one, locale) for one in plan.percentages)}."
    return f"{places}, by fixed percentages."


def prize_rows(tables: Sequence[Sequence[int]], currency: str, locale: str) -> list[list[str]]:
    columns = []
    for prizes in tables:
        found = tiers(prizes)
        exact = has_cents([tier.amount for tier in found], currency)
        columns.append(
            [
                (tier.place_to, format_money(tier.amount, currency, locale, exact=exact))
                for tier in found
            ]
        )
    return _rows(columns)


def percent_grid(grid: Sequence[GridRow], locale: str) -> Grid:
    fields = bands(grid)
    heads = [
        "–".join(format_count(end, locale) for end in sorted({one.entries_from, one.entries_to}))
        for one in fields
    ]
    columns = [
        [
            (list(run)[-1].place_to, format_percent(percent, locale))
            for percent, run in groupby(band.rows, lambda row: row.percent)
        ]
        for band in fields
    ]
    return Grid(heads, _rows(columns))


def _rows(columns: Sequence[Sequence[tuple[int, str]]]) -> list[list[str]]:
    """From each table's (last place, text) runs: a row ends wherever any table's prize changes."""
    ends = sorted({end for column in columns for end, _ in column})
    return [
        [
            span(above + 1, end),
            *(next((text for last, text in column if last >= end), "") for column in columns),
        ]
        for above, end in pairwise([0, *ends])
    ]
