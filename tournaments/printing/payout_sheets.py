"""The payout sheet and the results, for the wall: no house figures, and public names only."""

from tournaments.models import Tournament, Venue
from tournaments.printing.blocks import TINT, Column, Row
from tournaments.printing.document import Document, Letterhead, Printed
from tournaments.printing.payout_tables import add_grid, add_prizes
from tournaments.rules.money import format_count, format_money
from tournaments.rules.names import counted, ordinal
from tournaments.rules.payouts import tiers
from tournaments.rules.payouts.lines import has_cents
from tournaments.services.figures import Figures
from tournaments.services.results import Result, results_of
from tournaments.services.sheet import payout_status, payouts_by_field
from tournaments.services.times import date_and_time


def payout_sheet(event: Tournament, venue: Venue, letterhead: Letterhead, link: str) -> Printed:
    figures = Figures(event)
    table, status = figures.table, payout_status(figures, venue)
    lines = len(tiers(table.prizes))
    size, pad = (13, 5.5) if lines <= 14 else (11, 3.5) if lines <= 22 else (9, 1.6)
    document = _start("Payouts", figures, venue, letterhead, link, size)
    document.paragraph(status, size=10, bold=True)
    if table.seats:
        seats = counted(table.seats, "seat")
        document.paragraph(f"The pool buys {seats} worth {figures.money(event.seat_value)}.")
    if table.unassigned:
        document.paragraph(
            f"These prizes differ from the prize pool by {figures.money(abs(table.unassigned))} "
            "and will be corrected."
        )
    document.space(3)
    if figures.field.entries:
        add_prizes(document, figures, pad=pad)
    else:
        document.size = 9
        document.heading("By number of entries")
        add_grid(document, payouts_by_field(figures, venue))
    if extras := list(event.extra_prizes.all()):
        document.heading("Also won")
        document.facts((ordinal(extra.place), extra.description) for extra in extras)
    if event.bounty:
        document.note("Bounties are paid on top of these prizes.")
    if event.agreements.standing().exists():
        document.note("The last players made a deal. The results show what each was paid.")
    return document.render()


def results_sheet(event: Tournament, venue: Venue, letterhead: Letterhead, link: str) -> Printed:
    figures, results = Figures(event), results_of(event)
    title = "Final results" if event.is_over else "Results so far"
    document = _start(title, figures, venue, letterhead, link, 10 if len(results) <= 30 else 9)
    if not results:
        document.paragraph("Nobody has entered yet.")
        return document.render()
    if event.registration_open:
        document.paragraph("Places and prizes are provisional until registration closes.")
    dealt = any(result.in_deal for result in results)
    amounts = {"Scheduled": [one.scheduled for one in results]} if dealt else {}
    amounts["Prize"] = [one.prize for one in results]
    if event.bounty:
        amounts["Bounties"] = [one.bounties for one in results]
        amounts["Total"] = [one.total for one in results]
    exact = any(has_cents(column, event.currency) for column in amounts.values())

    def money(amount: int) -> str:
        return format_money(amount, event.currency, venue.locale, exact=exact) if amount else ""

    rows = [
        Row([_place(one), _name(one), *map(money, won)], bold=one.place == 1)
        for one, *won in zip(results, *amounts.values(), strict=True)
    ]
    sums = Row(["Total", "", *(money(sum(won)) for won in amounts.values())], True, TINT)
    columns = [Column("Place", 0.7), Column("Player", 3.6)]
    document.table(columns + [Column(name, 1.2, "right") for name in amounts], [*rows, sums])
    if dealt:
        document.note("* Prize agreed in a deal.")
    document.note(f"Payouts: {payout_status(figures, venue)}")
    return document.render()


def _start(
    title: str, figures: Figures, venue: Venue, letterhead: Letterhead, link: str, size: float
) -> Document:
    event, subtitle = figures.tournament, title
    if start := event.starts_at or event.started_at:
        subtitle += f" · {date_and_time(start, venue, 'long')}"
    document = Document(letterhead, event.name, subtitle, footer=title, link=link, size=size)
    document.figures(
        [
            ("Buy-in", figures.money(event.buy_in)),
            ("Entries", format_count(figures.field.entries, venue.locale)),
            ("Prize pool", figures.money(figures.pool.prize_pool)),
            ("Places paid", format_count(len(figures.table.prizes), venue.locale)),
        ]
    )
    document.space(9)
    return document


def _place(result: Result) -> str:
    if result.place is None:
        return "In play"
    return f"{result.place} (tie)" if result.tied else str(result.place)


def _name(result: Result) -> str:
    name = result.entry.player.public_name + " *" * result.in_deal
    return "\n".join([name, *(f"Also wins: {extra}" for extra in result.extras)])
