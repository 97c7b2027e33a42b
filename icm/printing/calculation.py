"""The calculator's results on paper."""

from reportlab.graphics.shapes import Drawing, Rect
from reportlab.platypus import Table

from icm.engine import answers
from icm.engine.analysis import Analysis, Terms, warnings_of
from icm.engine.calls import AllIn
from icm.printing.agreement import prize_list
from tournaments.printing import Column, Document, Letterhead, Printed, Row
from tournaments.printing.blocks import FELT, GOLD
from tournaments.printing.document import for_players
from tournaments.rules.words import tr, tr_count

# More places than this do not fit across a page.
FINAL_TABLE = 10


@for_players
def calculation(
    analysis: Analysis, terms: Terms, call: AllIn | None, letterhead: Letterhead
) -> Printed:
    players = len(analysis.stacks)
    chops = analysis.compare(terms) | {terms.method: analysis.chop(terms)}
    subtitle = tr_count(
        "{count} player · {pool} in prizes",
        "{count} players · {pool} in prizes",
        players,
        pool=analysis.money(analysis.pool),
    )
    sheet = Document(letterhead, tr("ICM and chops"), subtitle)
    sheet.facts(
        [(tr("Prizes"), prize_list(analysis)), (tr("Rounded to"), analysis.money(terms.unit))]
    )
    _table(sheet, tr("Equity"), answers.equity_grid(analysis))
    sheet.note(analysis.explanation)
    _table(sheet, tr("Chops"), answers.chops_grid(analysis, chops))
    for warning in warnings_of(chops)[:10]:
        sheet.note(warning)
    if call:
        _table(sheet, tr("Should I call?"), answers.call_grid(analysis, call))
        sheet.note(answers.call_verdict(analysis, call))
    _chart(sheet, analysis)
    if players <= FINAL_TABLE:
        _table(sheet, tr("Chance of each place"), answers.chances_grid(analysis), first=2.4)
    return sheet.render()


def _table(sheet: Document, title: str, grid: answers.Grid, first: float = 1.7) -> None:
    sheet.heading(title)
    columns = [Column(grid.headers[0], first), *(Column(h, 1, "right") for h in grid.headers[1:])]
    sheet.table(columns, [*grid.rows, *(Row(cells, bold=True) for cells in grid.totals)])


def _chart(sheet: Document, analysis: Analysis) -> None:
    leaders = sorted(analysis.shares, key=lambda share: -share.stack)[:FINAL_TABLE]
    widest = max(max(share.chip_percent, share.icm_percent) for share in leaders)
    widths = [sheet.width * part for part in (0.26, 0.54, 0.2)]
    rows = []
    for share in leaders:
        bars = Drawing(widths[1] - 12, 11)
        for y, percent, colour in ((6, share.chip_percent, GOLD), (0, share.icm_percent, FELT)):
            bar = Rect(0, y, bars.width * percent / widest, 5)
            bar.fillColor, bar.strokeColor = colour, None
            bars.add(bar)
        both = f"{analysis.percent(share.chip_percent)} → {analysis.percent(share.icm_percent)}"
        rows.append([sheet.text(share.name), bars, sheet.text(both, align="right")])
    sheet.heading(tr("Share of chips (upper bar) and of money (lower bar)"))
    sheet.add(Table(rows, widths, style=[("VALIGN", (0, 0), (-1, -1), "MIDDLE")]))
