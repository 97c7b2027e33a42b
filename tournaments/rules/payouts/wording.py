"""A payout rule and its tables in words. A published version stores them as they were shown."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import groupby, pairwise

from tournaments.rules.money import format_count, format_money, major_unit
from tournaments.rules.parsing import decimal_mark
from tournaments.rules.payouts.plan import GridRow, PayoutPlan, bands
from tournaments.rules.payouts.tiering import span, tiers
from tournaments.rules.words import grouped, later, tr, tr_count

LISTED_PERCENTAGES = 20
_SHARES = {  # by whether players are counted, and whether it rounds down
    (False, False): later("{share} of entries, rounded up."),
    (False, True): later("{share} of entries, rounded down."),
    (True, False): later("{share} of players, rounded up."),
    (True, True): later("{share} of players, rounded down."),
}


@dataclass(frozen=True)
class Grid:
    """Several tables side by side. A row is its places, then a cell for each table."""

    heads: list[str]
    rows: list[list[str]]
    pools: Sequence[str] = ()


def has_cents(amounts: Sequence[int], currency: str) -> bool:
    """Whether a column of amounts needs decimals. If one amount shows them, all do."""
    major = major_unit(currency)
    return any(amount % major for amount in amounts)


def format_percent(percent: Decimal, locale: str) -> str:
    return f"{percent.normalize():f}%".replace(".", decimal_mark(locale))


def plan_summary(plan: PayoutPlan, locale: str) -> str:
    """How many are paid, in a sentence."""
    if plan.mode == "grid":
        fields = bands(plan.grid)
        ends = {"least": grouped(fields[0].entries_from), "most": grouped(fields[-1].entries_to)}
        if plan.paid_of_players:
            return tr("By a grid, for {least} to {most} players.", **ends)
        return tr("By a grid, for {least} to {most} entries.", **ends)
    if plan.mode == "satellite":
        return tr("As many seats as the pool buys.")
    if plan.places is None:
        sentence = _SHARES[plan.paid_of_players, plan.paid_round_down]
        share = tr(sentence, share=format_percent(plan.paid_percent, locale))
        if plan.paid_as_usual:
            share += " " + tr("At least two places from a field of five, and three from eight.")
        return share
    places = tr_count("{count} place", "{count} places", plan.places)
    if plan.mode != "percentages":
        return f"{places}."
    if plan.places <= LISTED_PERCENTAGES:
        return f"{places}: {' / '.join(format_percent(one, locale) for one in plan.percentages)}."
    return tr("{places}, by fixed percentages.", places=places)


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
    """Lays tables of (last place, text) side by side. A row ends where any prize changes."""
    ends = sorted({end for column in columns for end, _ in column})
    return [
        [
            span(above + 1, end),
            *(next((text for last, text in column if last >= end), "") for column in columns),
        ]
        for above, end in pairwise([0, *ends])
    ]
