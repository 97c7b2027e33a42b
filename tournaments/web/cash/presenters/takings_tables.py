"""A period's takings laid out once, so that the screen, the PDF and the workbook cannot differ."""

from collections.abc import Iterable

from django.utils.timezone import localtime

from tournaments.files.writing import Table, Value
from tournaments.rules.money import format_money, to_major
from tournaments.services.cash.payments import MONEY_METHODS
from tournaments.services.cash.report import Takings
from tournaments.services.cash.takings import Books, Period
from tournaments.web.cash.presenters.report_tables import (
    Amount,
    ReportLine,
    Section,
    amount_lines,
    summed,
    total_line,
)


def takings_verdict(books: Books, locale: str) -> str:
    if not books.difference:
        return "The takings balance: what came in equals where it goes."
    gap = format_money(abs(books.difference), books.currency, locale)
    side = "more" if books.difference > 0 else "less"
    return f"The takings do not balance: {gap} {side} came in than is accounted for."


def takings_sections(books: Books) -> dict[str, Section]:
    sections = {
        "in": _came_in(books),
        "out": _went_out(books),
        "house": _house(books),
        "tickets": _tickets(books),
        "days": _money("By gaming day", "Day", books.by_day.values()),
        "events": _money("By event", "Event", books.by_event.values()),
        "cashiers": _money("By cashier", "Cashier", books.by_cashier.values()),
        "methods": _by_method(books),
    }
    return {name: section for name, section in sections.items() if section.lines}


def _came_in(books: Books) -> Section:
    sums = books.sums
    lines = amount_lines(
        ("Taken, less refunds", books.money_in),
        ("Taken for these events on other days", sums["in_other_days"]),
        ("Still owed by players", sums["owed_by_players"]),
        ("Comps, paid by the house", sums["comps"]),
        ("Overlay, paid by the house", sums["overlay"]),
        ("Added by the house", sums["added"]),
    )
    note = "Each event that moved money in the period is taken whole, as it stands now."
    return Section(
        "Money in", ("", "Amount"), [*lines, total_line("Total in", books.total_in)], note
    )


def _went_out(books: Books) -> Section:
    sums = books.sums
    lines = amount_lines(
        ("Prizes and bounties paid", books.paid_out),
        ("Paid for these events on other days", sums["out_other_days"]),
        ("Seats given for events elsewhere", sums["other_seats"]),
        ("Paid for tickets bought back", sums["bought_back"]),
        ("Tickets, net", books.tickets_net),
        ("Prizes paid from a season’s fund", sums["fund_prizes"]),
        ("Season funds, net", books.fund_net),
        ("Still to pay to players", sums["owed_to_players"]),
        ("Overpaid, to take back", -sums["overpaid"]),
        ("Prizes not yet decided", sums["prizes_to_come"]),
        ("Prize money not assigned to a player", sums["prizes_unassigned"]),
        ("Bounties not yet won", sums["bounties_on_heads"]),
        ("Held for alternates", sums["held_for_alternates"]),
        ("Fees", sums["fees"]),
        ("Staff", sums["staff"]),
        ("Expenses", sums["expenses"]),
        ("Charity, donations and raffles", sums["charity"] + sums["donated"]),
    )
    return Section(
        "Where it goes", ("", "Amount"), [*lines, total_line("Total out", books.total_out)]
    )


def _house(books: Books) -> Section:
    sums = books.sums
    lines = amount_lines(
        ("Fees", sums["fees"]),
        ("Comps", -sums["comps"]),
        ("Overlay", -sums["overlay"]),
        ("Added money", -sums["added"]),
    )
    return Section("The house", ("", "Amount"), [*lines, total_line("Result", books.house_result)])


def _tickets(books: Books) -> Section:
    sums = books.sums
    moved = [
        ("Issued", sums["tickets_issued"]),
        ("Spent", -sums["tickets_spent"]),
        ("Bought back", -sums["bought_back"]),
    ]
    lines = [
        *amount_lines(*moved, always=2),
        total_line("Net", books.tickets_net),
        *amount_lines(("All unspent tickets, which the house owes now", sums["tickets_unspent"])),
    ]
    return Section(
        "Tickets", ("", "Amount"), lines if any(line.values[0] for line in lines) else []
    )


def _money(title: str, label: str, rows: Iterable[Takings]) -> Section:
    def line(one: Takings) -> ReportLine:
        by_method = (one.net_by_method[method] for method in MONEY_METHODS)
        return ReportLine(one.name, tuple(map(Amount, (one.money_in, -one.paid_out, *by_method))))

    nets = (f"Net: {method}" for method in MONEY_METHODS)
    return Section(title, (label, "Taken", "Paid out", *nets), summed([line(one) for one in rows]))


def _by_method(books: Books) -> Section:
    lines = [
        ReportLine(one.name, tuple(map(Amount, (one.taken, -one.refunded, -one.paid_out, one.net))))
        for one in books.by_method.values()
    ]
    return Section(
        "By way of paying", ("Method", "Sales", "Refunds", "Paid out", "Net"), summed(lines)
    )


def workbook_tables(period: Period) -> list[Table]:
    """For each currency: the balance, a sheet for each breakdown, and every movement."""
    tables = []
    for books in period.books:
        code, sections = books.currency, takings_sections(books).values()
        balance: list[list[Value]] = [
            [section.title, line.label, to_major(line.values[0], code)]
            for section in sections
            if not section.columns[0]
            for line in section.lines
        ]
        balance.append(["Balance", "Total in less total out", to_major(books.difference, code)])
        tables.append(Table(f"{code} Balance", ["Section", "Line", f"Amount ({code})"], balance))
        for section in (one for one in sections if one.columns[0]):
            rows = [
                [n.label, *(to_major(value, code) for value in n.values)] for n in section.lines
            ]
            tables.append(Table(f"{code} {section.title}", section.columns, rows))  # type: ignore[arg-type]
        headers = ["Gaming day", "Time", "Event", "What", "Paid by", "Cashier", f"Amount ({code})"]
        moves: list[list[Value]] = [
            [day, localtime(n.at), name, n.what, n.method_name, n.cashier, to_major(n.amount, code)]
            for day, name, n in sorted(books.rows, key=lambda row: row[2].at)
        ]
        tables.append(Table(f"{code} Movements", headers, moves))
    return tables or [Table("Takings", ["No money moved in this period."], [])]
