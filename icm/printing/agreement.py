"""The sheet that the players sign."""

from dataclasses import replace

from django.utils import dateformat, timezone

from icm.engine.analysis import Analysis
from icm.models import Deal
from icm.services.summary import DealSummary
from tournaments.printing import Column, Document, Letterhead, Printed, Row
from tournaments.rules.names import ordinal
from tournaments.rules.payouts import tiers

ROOM_TO_SIGN = 26
_STATUS = {
    Deal.Status.PROPOSED: "Proposed: it holds once the director records that all agreed",
    Deal.Status.STALE: "OUT OF DATE: the players, stacks or prizes have changed. Do not sign",
    Deal.Status.ACCEPTED: "Accepted",
    Deal.Status.UNDONE: "UNDONE: this deal no longer holds",
}


def agreement(summary: DealSummary, letterhead: Letterhead) -> Printed:
    deal, analysis = summary.deal, summary.analysis
    when = deal.agreement.created_at if deal.agreement else deal.created_at
    stamp = dateformat.format(timezone.localtime(when), "j F Y, H:i")
    sheet = Document(
        letterhead,
        "Deal agreement",
        f"{deal.tournament.name} · deal {deal.number} · {stamp}",
        footer=f"{deal.tournament.name} · deal {deal.number} · {deal.status.label}",
    )
    sheet.paragraph(f"{_STATUS[deal.status]}.", bold=True)
    sheet.space(6)
    sheet.figures(
        [
            ("Players", analysis.count(len(deal.shares))),
            ("Prizes remaining", analysis.money(analysis.pool)),
            ("Shared now", analysis.money(analysis.pool - deal.left_to_play_for)),
            ("Left to play for", analysis.money(deal.left_to_play_for)),
        ]
    )
    sheet.heading("Terms")
    facts = [("Method", f"{deal.get_method_display()}. {summary.meaning}")]
    if deal.method != "custom":
        facts.append(("Rounded to", analysis.money(deal.rounding_unit)))
    facts += [("Prizes replaced", prize_list(analysis)), ("Afterwards", summary.ending)]
    if deal.left_to_play_for and deal.is_counted:
        facts.append(("By ICM", "For comparison, with the same money left to play for."))
    if summary.follows_a_deal:
        facts.append(("Earlier deal", "These amounts are on top of those already agreed."))
    if deal.tournament.bounty:
        facts.append(("Bounties", "They stay outside this deal."))
    facts += [("Note", note) for note in [summary.miscount, *summary.warnings[:10]] if note]
    sheet.facts(facts)

    sheet.heading("Amounts")
    stacks = "to these stacks and " * deal.is_counted
    sheet.paragraph(f"By signing, each player agrees {stacks}to the amount shown.")
    sheet.space(4)
    figures = [Column(title, width, "right") for title, width in _FIGURES]
    columns, rows = (
        [Column("Player", 2.6), *figures, Column("Signature", 3.2, "right")],
        _rows(summary),
    )
    if not deal.is_counted:
        columns = [columns[0], *columns[-2:]]
        rows = [replace(row, cells=[row.cells[0], *row.cells[-2:]]) for row in rows]
    sheet.table(columns, rows)
    sheet.space(10)
    sheet.table(
        [
            Column("Witness", 2),
            Column("Name", 3),
            Column("Signature", 3),
            Column("Date and time", 2),
        ],
        [Row(["Tournament director", "_" * 28, "_" * 28, "_" * 18], height=ROOM_TO_SIGN)],
    )
    return sheet.render()


_FIGURES = [("Chips", 1.5), ("Chip %", 1), ("By ICM", 1.7), ("Agreed", 1.7)]


def _rows(summary: DealSummary) -> list[Row]:
    analysis = summary.analysis
    rows = [
        Row(
            [
                line.share.name,
                analysis.count(line.share.stack),
                analysis.percent(line.share.chip_percent),
                analysis.money(by_icm, exact=True),
                analysis.money(line.amount, exact=True),
                "_" * 27,
            ],
            height=ROOM_TO_SIGN,
        )
        for line, by_icm in zip(summary.lines, summary.by_icm, strict=True)
    ]
    if left := summary.deal.left_to_play_for:
        shown = analysis.money(left, exact=True)
        rows.append(Row(["Left to play for", "", "", shown, shown, ""]))
    pool = analysis.money(analysis.pool, exact=True)
    return [*rows, Row(["In all", analysis.count(analysis.chips), "", pool, pool, ""], bold=True)]


def prize_list(analysis: Analysis, most: int = 40) -> str:
    listed = [
        ordinal(tier.place_from)
        + (f"–{ordinal(tier.place_to)}" if tier.place_to > tier.place_from else "")
        + f"\N{NO-BREAK SPACE}{analysis.money(tier.amount)}"
        for tier in tiers(analysis.prizes)
    ]
    return " · ".join(listed[:most]) + (" · …" if listed[most:] else "")
