"""The report laid out once, so that the screen, the PDF and the CSV cannot differ."""

from dataclasses import dataclass

from tournaments.models import Method, Tournament
from tournaments.models.purchases import METHOD_NAMES
from tournaments.rules.money import format_count, format_money
from tournaments.services.cash.report import Report, Takings
from tournaments.services.cash.takings import cash_dues_beside


class Amount(int):
    """Money, where a plain int is a count."""


@dataclass(frozen=True)
class ReportLine:
    label: str
    values: tuple[int, ...]
    total: bool = False


@dataclass(frozen=True)
class Section:
    title: str
    columns: tuple[str, ...]  # the label's first
    lines: list[ReportLine]
    note: str = ""

    def cells(self, line: ReportLine) -> list[tuple[str, int]]:
        return list(zip(self.columns[1:], line.values, strict=True))


def written(value: int, currency: str, locale: str) -> str:
    if isinstance(value, Amount):
        return format_money(value, currency, locale, exact=True)
    return format_count(value, locale)


def verdict(report: Report, locale: str) -> str:
    if not report.difference and (off := report.cash_difference) and not report.count_is_stale:
        gap = format_money(abs(off), report.tournament.currency, locale)
        sentence = f"The records add up, but the box is {gap} {'over' if off > 0 else 'short'}."
        if off > 0 and (dues := cash_dues_beside(report)) > 0:
            taken = format_money(dues, report.tournament.currency, locale)
            sentence += (
                f" Dues of {taken} were taken in cash that day. If they are in the box, move them "
                "to the season’s fund and count again."
            )
        return sentence
    if not report.difference:
        return "The books balance: what came in equals where it goes."
    gap = format_money(abs(report.difference), report.tournament.currency, locale)
    return (
        f"The books do not balance: {gap} {'more' if report.difference > 0 else 'less'} came in "
        "than is accounted for. The stored records disagree, so keep a backup before going on."
    )


def sections_of(report: Report) -> dict[str, Section]:
    sections = {
        "in": _came_in(report),
        "out": _went_out(report),
        "cash": _cash(report),
        "house": _house(report),
        "chips": _chips(report),
        "kinds": _by_sale("Sales by kind", "Kind", report.by_kind),
        "flights": _by_sale("Sales by flight", "Flight", report.by_flight),
        "methods": _by_method(report),
        "cashiers": _by_cashier(report),
        "unsettled": _unsettled(report),
    }
    return {name: section for name, section in sections.items() if section.lines}


def expense_lines(event: Tournament, covered: int) -> list[tuple[str, int]]:
    """Each expense in turn, as far as the sales cover it."""
    lines = []
    for expense in event.expenses:
        lines.append((f"Expense: {expense['name']}", min(expense["amount"], covered)))
        covered -= lines[-1][1]
    return lines


def amount_lines(*lines: tuple[str, int], always: int = 1) -> list[ReportLine]:
    """Without the lines that are zero, other than the first few."""
    shown = [line for at, line in enumerate(lines) if line[1] or at < always]
    return [ReportLine(label, (Amount(amount),)) for label, amount in shown]


def total_line(label: str, amount: int) -> ReportLine:
    return ReportLine(label, (Amount(amount),), total=True)


def _came_in(report: Report) -> Section:
    lines = amount_lines(
        ("Taken, less refunds", report.money_in),
        ("Tickets spent", report.tickets_in),
        ("Still owed by players", report.owed_by_players),
        ("Comps, paid by the house", report.comps),
        ("Overlay, paid by the house", report.overlay),
        ("Added by the house", report.added),
        ("From the season’s fund", report.from_fund),
    )
    return Section("Money in", ("", "Amount"), [*lines, total_line("Total in", report.total_in)])


def _went_out(report: Report) -> Section:
    charity = report.tournament.charity_name
    lines = amount_lines(
        ("Prizes paid", report.prizes_paid),
        ("Bounties paid", report.bounties_paid),
        ("Still to pay to players", report.owed_to_players),
        ("Overpaid, to take back", -report.overpaid),
        ("Prizes not yet decided", report.prizes_to_come),
        ("Prize money not assigned to a player", report.prizes_unassigned),
        (
            "Envelopes not yet drawn" if report.tournament.mystery else "Bounties still on heads",
            report.bounties_on_heads,
        ),
        ("Held for alternates", report.held_for_alternates),
        ("Fees", report.fees),
        ("Staff", report.staff),
        *expense_lines(report.tournament, report.expenses),
        ("Held for the season’s fund", report.to_fund),
        (f"Charity: {charity}" if charity else "Charity", report.charity),
        ("Donations and raffle, for the charity", report.donated),
    )
    return Section(
        "Where it goes", ("", "Amount"), [*lines, total_line("Total out", report.total_out)]
    )


def _cash(report: Report) -> Section:
    lines = amount_lines(
        ("Float", report.opening_float),
        ("Cash taken", report.cash.taken),
        ("Cash refunded", -report.cash.refunded),
        ("Cash paid out", -report.cash.paid_out),
        always=4,
    )
    lines.append(total_line("Should be in the box", report.cash_expected))
    if report.cash_counted is not None and report.cash_difference is not None:
        lines.append(ReportLine("Counted", (Amount(report.cash_counted),)))
        lines.append(total_line(_over_or_short(report.cash_difference), report.cash_difference))
    notes = [
        f"Before fees, {'expenses, ' * bool(report.expenses)}staff and charity money are taken out."
    ]
    if report.to_fund:
        notes.append("The box also holds this night’s part of the season’s fund.")
    if report.from_fund:
        notes.append("Cash brought from the season’s fund goes into the box as part of the float.")
    if report.cash_expected < 0:
        notes.append("More cash went out than came in: enter what the house put in as the float.")
    if report.count_is_stale:
        notes.append("Cash has moved since it was counted, so count it again.")
    return Section("Cash box", ("", "Amount"), lines, " ".join(notes))


def _house(report: Report) -> Section:
    lines = amount_lines(
        ("Fees", report.fees),
        ("Comps", -report.comps),
        ("Overlay", -report.overlay),
        ("Added money", -report.added),
        always=3,
    )
    return Section("The house", ("", "Amount"), [*lines, total_line("Result", report.house_result)])


def _chips(report: Report) -> Section:
    seldom = [
        ("Over or short in the bags", report.chips_drift),
        ("In surrendered bags", -report.chips_surrendered),
        ("Left with those who reached the target", -report.chips_qualified),
    ]
    lines = [
        ReportLine("Issued", (report.chips_issued,)),
        ReportLine("Forfeited or disqualified", (report.chips_qualified - report.chips_removed,)),
        *(ReportLine(label, (chips,)) for label, chips in seldom if chips),
        ReportLine("Should be in play", (report.chips_in_play,), total=True),
    ]
    if report.chips_counted is not None and report.chips_difference is not None:
        lines.append(ReportLine("Counted", (report.chips_counted,)))
        lines.append(
            ReportLine(_over_or_short(report.chips_difference), (report.chips_difference,), True)
        )
    note = ""
    if report.chip_count_is_stale:
        note = "Chips have come into play or left it since they were counted, so count them again."
    elif (report.chips_difference or 0) > 0:
        note = "Rounding up at colour-ups adds a few chips."
    return Section("Chips", ("", "Chips"), lines, note)


def _over_or_short(difference: int) -> str:
    if not difference:
        return "Difference"
    return "Difference: over" if difference > 0 else "Difference: short"


def summed(lines: list[ReportLine]) -> list[ReportLine]:
    if len(lines) < 2:
        return lines
    columns = zip(*(line.values for line in lines), strict=True)
    sums = tuple(type(column[0])(sum(column)) for column in columns)
    return [*lines, ReportLine("Total", sums, total=True)]


def _by_sale(title: str, label: str, takings: dict[str, Takings]) -> Section:
    lines = [
        ReportLine(
            one.name, (one.sold, one.voided, *map(Amount, (one.taken, -one.refunded, one.money_in)))
        )
        for one in takings.values()
    ]
    columns = (label, "Sold", "Voided", "Sales", "Refunds", "Net")
    return Section(title, columns, summed(lines))


def _by_method(report: Report) -> Section:
    lines = [
        ReportLine(one.name, tuple(map(Amount, (one.taken, -one.refunded, -one.paid_out, one.net))))
        for one in report.by_method.values()
    ]
    columns = ("Method", "Sales", "Refunds", "Paid out", "Net")
    return Section("By way of paying", columns, summed(lines))


def _by_cashier(report: Report) -> Section:
    others = [method for method in report.by_method if method != Method.CASH]

    def line(one: Takings) -> ReportLine:
        by_method = [one.net_by_method[method] for method in (Method.CASH, *others)]
        return ReportLine(one.name, tuple(map(Amount, (one.money_in, -one.paid_out, *by_method))))

    nets = [f"Net: {METHOD_NAMES[method].lower()}" for method in (Method.CASH, *others)]
    lines = summed([line(one) for one in report.by_cashier.values()])
    return Section("By cashier", ("Cashier", "Net sales", "Paid out", *nets), lines)


def _unsettled(report: Report) -> Section:
    lines = []
    for one in report.unsettled:
        name = str(one.entry.player)
        if one.due:
            lines.append(ReportLine(f"{name}: winnings", (Amount(one.due), Amount(0))))
        if one.overpaid:
            seat = ", holds a seat" if one.seat_to_return else ""
            lines.append(ReportLine(f"{name}: overpaid{seat}", (Amount(0), Amount(one.overpaid))))
    for debt in report.debts:
        what = f"{debt.get_kind_display().lower()}, receipt {debt.number}"
        lines.append(ReportLine(f"{debt.entry.player}: {what}", (Amount(0), Amount(debt.owed))))
    return Section("Still owed", ("Player", "The house owes", "The player owes"), summed(lines))
