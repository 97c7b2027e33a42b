"""A payout rule and its tables in words. A published version stores them as they were shown."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import groupby, pairwise

from tournaments.rules.money import format_count, format_money, major_unit
from tournaments.rules.parsing import decimal_mark
from tournaments.rules.payouts.plan import Band, GridRow, PayoutPlan, bands
from tournaments.rules.payouts.tiering import span, tiers
from tournaments.rules.words import grouped, later, tr, tr_count

LISTED_PERCENTAGES = 20
_SHARES = {  # by whether players are counted, and whether it rounds down
    (False, False): later("{share} of entries, rounded up."),
    (False, True): later("{share} of entries, rounded down."),
    (True, False): later("{share} of players, rounded up."),
    (True, True): later("{share} of players, rounded down."),
}
_GRIDS = {  # by whether players are counted, and whether the last range is open-ended
    (False, False): later("By a grid, for {least} to {most} entries."),
    (False, True): later("By a grid, for {least} or more entries."),
    (True, False): later("By a grid, for {least} to {most} players."),
    (True, True): later("By a grid, for {least} or more players."),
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
        return tr(
            _GRIDS[plan.paid_of_players, fields[-1].is_open_ended],
            least=grouped(fields[0].entries_from),
            most=grouped(fields[-1].entries_to),
        )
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
    heads = [_band_head(band, locale) for band in fields]
    columns = [
        [
            (list(run)[-1].place_to, format_percent(percent, locale))
            for percent, run in groupby(band.rows, lambda row: row.percent)
        ]
        for band in fields
    ]
    return Grid(heads, _rows(columns))


def _band_head(band: Band, locale: str) -> str:
    if band.is_open_ended:
        return f"{format_count(band.entries_from, locale)}+"
    ends = sorted({band.entries_from, band.entries_to})
    return "–".join(format_count(end, locale) for end in ends)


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
