"""The takings of a period."""

from django.utils import timezone

from tournaments.models import Venue
from tournaments.printing.blocks import Blocks
from tournaments.printing.document import Document, Letterhead, Printed
from tournaments.rules.money import format_money
from tournaments.services.cash.takings import Books, Period
from tournaments.web.cash.presenters.report_tables import Section
from tournaments.web.cash.presenters.takings_tables import sections_of, verdict
from tournaments.web.cash.sheets.cash_sheets import draw_section
from tournaments.web.core.times import date_and_time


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
    sheet.paragraph(verdict(books, locale), bold=True)
    sections = sections_of(books)
    left = [sections.pop(name) for name in ("in", "house")]
    right = [sections.pop(name) for name in ("out", "tickets") if name in sections]
    if not sheet.side_by_side(lambda side: draw(side, left), lambda side: draw(side, right)):
        draw(sheet, left + right)
    draw(sheet, list(sections.values()))
