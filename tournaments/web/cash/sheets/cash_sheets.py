"""The sheet that winners sign, the end-of-night report and the takings of a period."""

from collections.abc import Callable

from django.utils import timezone
from reportlab.platypus import CondPageBreak

from tournaments.models import Tournament, Venue
from tournaments.printing.blocks import TINT, Blocks, Column, Row
from tournaments.printing.document import Document, Letterhead, Printed, for_players
from tournaments.rules.money import format_money
from tournaments.rules.names import ordinal
from tournaments.rules.words import labelled, tr
from tournaments.services.cash.ledger import cashier_name
from tournaments.services.cash.report import Report
from tournaments.services.cash.takings import Books, Period
from tournaments.services.cash.winnings import Winnings, all_winnings, prize_refusal
from tournaments.services.payouts.figures import Figures
from tournaments.services.play.milestones import count_wanted
from tournaments.web.cash.presenters.report_tables import Section, sections_of, verdict, written
from tournaments.web.cash.presenters.takings_tables import takings_sections, takings_verdict
from tournaments.web.core.times import date_and_time
from tournaments.web.payouts.presenters.ticket_prizes import ticket_and_cash

ROOM_TO_SIGN = 30
_KEPT_WHOLE = 10  # lines of a table that is not split over two pages


def report_sheet(report: Report, head: Letterhead, venue: Venue) -> Printed:
    event, sections = report.tournament, sections_of(report)
    printed = date_and_time(timezone.now(), venue)
    subtitle = f"End-of-night report · {event.get_status_display()} · {printed}"
    sheet = Document(head, event.name, subtitle, footer=f"End-of-night report · {printed}")

    def draw(blocks: Blocks, *chosen: Section) -> None:
        for section in chosen:
            draw_section(blocks, section, event.currency, venue.locale)

    headline = [
        ("Total in", report.total_in),
        ("Prize pool", report.prize_pool),
        *([("Bounties", report.bounties)] if event.bounty else []),
        ("House result", report.house_result),
        ("Should be in the box", report.cash_expected),
    ]
    sheet.figures([(name, format_money(n, event.currency, venue.locale)) for name, n in headline])
    sheet.space()
    sheet.paragraph(verdict(report, venue.locale), bold=True)
    left = [sections.pop(name) for name in ("in", "house", "cash")]
    right = [sections.pop(name) for name in ("out", "chips")]
    if not sheet.side_by_side(lambda side: draw(side, *left), lambda side: draw(side, *right)):
        draw(sheet, *left, *right)
    draw(sheet, *sections.values())
    if report.count:
        when = date_and_time(report.count.created_at, venue)
        sheet.note(f"Count entered by {cashier_name(report.count.cashier)}, {when}.")
    sheet.space(10)
    signatures = Row(["Cashier’s signature", "Director’s signature"], height=ROOM_TO_SIGN)
    sheet.table([Column(""), Column("")], [signatures])
    return sheet.render()


@for_players
def signing_sheet(event: Tournament, head: Letterhead, venue: Venue) -> Printed:
    figures, printed = Figures(event), date_and_time(timezone.now(), venue)
    sheet = Document(head, event.name, f"{tr('Winnings to sign for')} · {printed}", footer=printed)
    if refusal := prize_refusal(figures):
        sheet.paragraph(refusal.detail, bold=True)
    if uncounted := count_wanted(figures):
        sheet.paragraph(uncounted, bold=True)

    def money(amount: int) -> str:
        return format_money(amount, event.currency, venue.locale, exact=True) if amount else ""

    names = [tr("Prize"), *([tr("Bounties")] if event.bounty else []), tr("Paid"), tr("To pay")]
    rows, notes = [], []
    for one in all_winnings(figures):
        prize, bounties = one.prize if one.prizes_fixed else 0, [one.bounties] * bool(event.bounty)
        if not (prize or one.bounties or one.payments):
            continue
        slips = ", ".join(map(str, one.slips))
        remark = tr("Slip {number}", number=slips)
        remark = tr("Overpaid {amount}", amount=money(one.overpaid)) if one.overpaid else remark
        name = str(one.entry.player)
        if note := _note_on(one, money):
            notes.append(f"* {labelled(name, note)}")
            name += " *"
        cells = [ordinal(one.place) if one.place else "", name]
        cells += map(money, (prize, *bounties, one.paid))
        if one.gets_ticket_and_cash:
            # On one line, the narrow column would shrink the figure.
            to_pay = ticket_and_cash(one.cash_due, event.currency, venue.locale)
            cells.append(to_pay.replace(" + ", "\n+ "))
        else:
            cells.append(money(one.due))
        rows.append(Row([*cells, remark if slips and not one.due else ""], height=ROOM_TO_SIGN))
    if not rows:
        sheet.paragraph(tr("Nobody has won anything yet."))
        return sheet.render()
    amounts = [Column(name, 1.4, "right") for name in names]
    columns = [
        Column(tr("Place"), 0.9),
        Column(tr("Player"), 2.8),
        *amounts,
        Column(tr("Signature"), 3, "center"),
    ]
    sheet.table(columns, rows)
    for note in notes:
        sheet.note(note)
    return sheet.render()


def _note_on(one: Winnings, money: Callable[[int], str]) -> str:
    notes = []
    if one.bag_prize and one.prizes_fixed:
        notes.append(tr("with {amount} for a surrendered bag", amount=money(one.bag_prize)))
    if one.ticket_prize and one.prizes_fixed:
        notes.append(tr("including a {value} ticket", value=money(one.ticket_prize)))
    if one.envelopes_to_draw:
        notes.append(tr("envelopes still to draw: {count}", count=one.envelopes_to_draw))
    return "; ".join(notes)


def draw_section(blocks: Blocks, section: Section, currency: str, locale: str) -> None:
    label, *figures = section.columns
    rows = [
        Row(
            [line.label, *(written(value, currency, locale) for value in line.values)],
            bold=line.total,
            shade=TINT if line.total else None,
        )
        for line in section.lines
    ]
    if len(rows) <= _KEPT_WHOLE:
        blocks.add(CondPageBreak((len(rows) + 4) * blocks.size * 1.85))
    blocks.heading(section.title)
    if label:
        first = Column(label, 3 if len(figures) < 3 else 1.5)
        blocks.table([first, *(Column(name, 1, "right") for name in figures)], rows)
    else:
        blocks.table([Column("", 2.2), Column("", 1, "right")], rows)
    if section.note:
        blocks.note(section.note)


def takings_sheet(period: Period, head: Letterhead, venue: Venue) -> Printed:
    days = f"Gaming days {period.first} to {period.last}, which turn at {period.turns_at:02}:00"
    sheet = Document(head, "Takings", days, footer=date_and_time(timezone.now(), venue))
    for books in period.books:
        if books is not period.books[0]:
            sheet.page_break()
        _add_books(sheet, books, venue.locale)
    if not period.books:
        sheet.paragraph("No money moved in this period.")
    return sheet.render()


def _add_books(sheet: Document, books: Books, locale: str) -> None:
    def draw(blocks: Blocks, chosen: list[Section]) -> None:
        for section in chosen:
            draw_section(blocks, section, books.currency, locale)

    headline = [
        (f"Taken in {books.currency}", books.money_in),
        ("Winnings paid", books.paid_out),
        ("House result", books.house_result),
    ]
    sheet.figures([(name, format_money(n, books.currency, locale)) for name, n in headline])
    sheet.space()
    sheet.paragraph(takings_verdict(books, locale), bold=True)
    sections = takings_sections(books)
    left = [sections.pop(name) for name in ("in", "house")]
    right = [sections.pop(name) for name in ("out", "tickets") if name in sections]
    if not sheet.side_by_side(lambda side: draw(side, left), lambda side: draw(side, right)):
        draw(sheet, left + right)
    draw(sheet, list(sections.values()))
