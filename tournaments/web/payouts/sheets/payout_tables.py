"""The two ways that prizes are laid out on paper: one table, or several side by side."""

from collections.abc import Sequence
from math import ceil

from tournaments.printing.blocks import TINT, Blocks, Column, Row
from tournaments.rules.payouts.wording import Grid
from tournaments.rules.words import tr
from tournaments.services.payouts.figures import Figures
from tournaments.web.payouts.presenters.payout_lines import PrizeLine, table_lines

GRID_COLUMNS = 14


def add_prizes(blocks: Blocks, figures: Figures, *, pad: float = 2.5, brief: bool = False) -> None:
    pool, prizes = figures.pool.prize_pool, figures.table.prizes
    lines = table_lines(prizes, pool, figures.tournament.currency, figures.locale)
    add_lines(blocks, lines, figures.money(sum(prizes)), pad=pad, brief=brief)


def add_lines(
    blocks: Blocks, lines: Sequence[PrizeLine], total: str, *, pad: float = 2.5, brief: bool = False
) -> None:
    if not lines:
        blocks.paragraph(tr("There is no prize pool yet."))
        return
    titles = [tr("Prize"), tr("Of the pool")] + ([] if brief else [tr("Pay jump"), tr("In all")])
    columns = [Column(tr("Place"), 0.8), *(Column(title, 1, "right") for title in titles)]
    rows = [
        Row([one.places, one.prize, one.percent, one.jump, one.total][: len(columns)], bold=not at)
        for at, one in enumerate(lines)
    ]
    sums = [tr("Total"), total, ""] if brief else [tr("Total"), "", "", "", total]
    blocks.table(columns, [*rows, Row(sums, bold=True, shade=TINT)], pad=pad)


def add_grid(blocks: Blocks, grid: Grid, *, pad: float = 2.5) -> None:
    across = ceil(len(grid.heads) / ceil(len(grid.heads) / GRID_COLUMNS))
    for start in range(0, len(grid.heads), across):
        part = slice(start, start + across)
        rows = [Row([row[0], *row[1:][part]]) for row in grid.rows if any(row[1:][part])]
        if grid.pools:
            rows.append(Row([tr("Pool"), *grid.pools[part]], bold=True, shade=TINT))
        heads = Row([tr("Place"), *grid.heads[part]], bold=True)
        if start:
            blocks.space()
        columns = [
            Column(title, blocks.widest([heads, *rows], at), "right" if at else "left")
            for at, title in enumerate(heads.cells)
        ]
        blocks.table(columns, rows, pad=pad)
