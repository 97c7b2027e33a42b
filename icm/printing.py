"""A deal's agreement, and the calculator's results, on paper."""

from functools import partial

from reportlab.graphics.shapes import Drawing, Rect
from reportlab.platypus import Table

from icm.engine import answers
from icm.engine.analysis import Analysis, Terms, warnings_of
from icm.engine.calls import AllIn
from icm.models import Deal
from icm.services.summary import DealSummary
from tournaments.printing import Column, Document, Letterhead, Printed, Row
from tournaments.printing.blocks import FELT, GOLD
from tournaments.printing.document import for_players
from tournaments.rules.names import ordinal
from tournaments.rules.payouts import tiers
from tournaments.rules.words import ENGLISH, labelled, language, later, tr, tr_count
from tournaments.services.accounts.venue import current_venue
from tournaments.web.core.times import short_date
from tournaments.web.payouts.presenters.ticket_prizes import ticket_rule

ROOM_TO_SIGN = 26
_STATUS = {  # in a word, and in full
    Deal.Status.PROPOSED: (
        later("Proposed"),
        later("Proposed: it holds once the director records that all agreed"),
    ),
    Deal.Status.STALE: (
        later("Out of date"),
        later("OUT OF DATE: the players, stacks or prizes have changed. Do not sign"),
    ),
    Deal.Status.DECLINED: (
        later("Declined"),
        later("DECLINED: not everyone agreed to this deal. Do not sign"),
    ),
    Deal.Status.ACCEPTED: (later("Accepted"), later("Accepted")),
    Deal.Status.UNDONE: (later("Undone"), later("UNDONE: this deal no longer holds")),
}
# More places than this do not fit across a page.
FINAL_TABLE = 10


@for_players
def agreement(summary: DealSummary, letterhead: Letterhead) -> Printed:
    deal, analysis = summary.deal, summary.analysis
    when = deal.agreement.created_at if deal.agreement else deal.created_at
    name = tr("{event} · deal {number}", event=deal.tournament.name, number=deal.number)
    brief, status = map(tr, _STATUS[deal.status])
    sheet = Document(
        letterhead,
        tr("Deal agreement"),
        f"{name} · {short_date(when, 'minute')}",
        footer=f"{name} · {brief}",
    )
    sheet.paragraph(f"{status}.", bold=True)
    sheet.space(6)
    sheet.figures(
        [
            (tr("Players"), analysis.count(len(deal.shares))),
            (tr("Prizes remaining"), analysis.money(analysis.pool)),
            (tr("Shared now"), analysis.money(analysis.pool - deal.left_to_play_for)),
            (tr("Left to play for"), analysis.money(deal.left_to_play_for)),
        ]
    )
    sheet.heading(tr("Terms"))
    facts = [(tr("Method"), f"{summary.method}. {summary.meaning}")]
    if deal.method != "custom":
        facts.append((tr("Rounded to"), analysis.money(deal.rounding_unit)))
    facts += [(tr("Prizes replaced"), prize_list(analysis)), (tr("Afterwards"), summary.ending)]
    if deal.left_to_play_for and deal.is_counted:
        facts.append((tr("By ICM"), tr("For comparison, with the same money left to play for.")))
    if summary.follows_a_deal:
        facts.append((tr("Earlier deal"), tr("These amounts are on top of those already agreed.")))
    if deal.tournament.bounty:
        facts.append((tr("Bounties"), summary.about_bounties))
    if rule := ticket_rule(deal.tournament, current_venue().locale):
        facts.append((tr("Tickets"), rule))
    facts += [(tr("Note"), note) for note in [summary.miscount, *summary.warnings[:10]] if note]
    sheet.facts(facts)

    sheet.heading(tr("Amounts"))
    if deal.is_counted:
        sheet.paragraph(
            tr("By signing, each player agrees to these stacks and to the amount shown.")
        )
    else:
        sheet.paragraph(tr("By signing, each player agrees to the amount shown."))
    sheet.space(4)
    sheet.table(*_amounts(summary))
    sheet.space(10)
    sheet.table(
        [
            Column(tr("Witness"), 2),
            Column(tr("Name"), 3),
            Column(tr("Signature"), 3),
            Column(tr("Date and time"), 2),
        ],
        [Row([tr("Tournament director"), "_" * 28, "_" * 28, "_" * 18], height=ROOM_TO_SIGN)],
    )
    return sheet.render()


# The title and width of each column that the table of amounts can have.
_COLUMNS = {
    "player": (later("Player"), 2.6),
    "chips": (later("Chips"), 1.5),
    "percent": (later("Chip %"), 1),
    "icm": (later("By ICM"), 1.7),
    "agreed": (later("Agreed"), 1.7),
    "bounty": (later("Bounty"), 1.6),
    "together": (later("Together"), 1.7),
    "signature": (later("Signature"), 3.2),
}


def _columns_of(summary: DealSummary) -> list[str]:
    left_out = set()
    if not summary.deal.is_counted:
        left_out |= {"chips", "percent", "icm"}
    if not summary.adds_bounties:
        left_out.add("together")
    # The percentage gives way to the bounty, so that there is still room to sign.
    left_out.add("percent" if summary.shows_bounties else "bounty")
    return [name for name in _COLUMNS if name not in left_out]


def _amounts(summary: DealSummary) -> tuple[list[Column], list[Row]]:
    analysis, names = summary.analysis, _columns_of(summary)
    money = partial(analysis.money, exact=True)

    def cells(**texts: str) -> list[str]:
        return [texts.get(name, "") for name in names]

    rows = []
    for line, by_icm in zip(summary.lines, summary.by_icm, strict=True):
        player = line.share.name
        if line.ticket:
            player += "\n" + tr("including a {value} ticket", value=analysis.money(line.ticket))
        theirs = cells(
            player=player,
            chips=analysis.count(line.share.stack),
            percent=analysis.percent(line.share.chip_percent),
            icm=money(by_icm),
            agreed=money(line.amount),
            bounty=tr("Envelope") if line.bounty is None else money(line.bounty),
            together=money(line.with_bounty),
            signature="_" * (21 if summary.shows_bounties else 27),
        )
        rows.append(Row(theirs, height=ROOM_TO_SIGN))
    if left := summary.deal.left_to_play_for:
        rows.append(Row(cells(player=tr("Left to play for"), icm=money(left), agreed=money(left))))
    on_heads = sum(line.bounty or 0 for line in summary.lines)
    totals = cells(
        player=tr("In all"),
        chips=analysis.count(analysis.chips),
        icm=money(analysis.pool),
        agreed=money(analysis.pool),
        bounty=money(on_heads) if on_heads else "",
        together=money(analysis.pool + on_heads),
    )
    columns = [
        Column(tr(title), width, "left" if name == "player" else "right")
        for name, (title, width) in _COLUMNS.items()
        if name in names
    ]
    return columns, [*rows, Row(totals, bold=True)]


def prize_list(analysis: Analysis, most: int = 40) -> str:
    # Other languages get a colon after the place, or the German “1. 378” would read as one number.
    colon = labelled("", "").removesuffix(" ") * (language() != ENGLISH)
    listed = [
        ordinal(tier.place_from)
        + (f"–{ordinal(tier.place_to)}" if tier.place_to > tier.place_from else "")
        + colon
        + f"\N{NO-BREAK SPACE}{analysis.money(tier.amount)}"
        for tier in tiers(analysis.prizes)
    ]
    return " · ".join(listed[:most]) + (" · …" if listed[most:] else "")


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
