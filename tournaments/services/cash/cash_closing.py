"""What is still open at the cash desk: during the event, and when the books are about to close."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import Count, Sum

from tournaments.rules.money import format_count, format_money
from tournaments.rules.names import counted
from tournaments.services.cash.payments import debts
from tournaments.services.cash.report import Report
from tournaments.services.cash.winnings import balances_of
from tournaments.services.payouts.figures import Figures


@dataclass(frozen=True)
class OpenItem:
    warning: str
    brief: str  # for the history, which every role reads, so without the figures of the box


def open_items(report: Report, locale: str) -> list[OpenItem]:
    """Lists each kind of open item separately, so that a debt never cancels an overpayment."""
    return [*_money(report, locale), *_counts(report, locale)]


def _money(report: Report, locale: str) -> Iterator[OpenItem]:
    def money(amount: int) -> str:
        return format_money(abs(amount), report.tournament.currency, locale)

    if report.difference:
        side = "more" if report.difference > 0 else "less"
        yield OpenItem(
            f"The books do not balance: {money(report.difference)} {side} came in than is "
            "accounted for.",
            "a report that does not balance",
        )
    if waiting := sum(bool(one.due) for one in report.unsettled):
        amount, whom = money(report.owed_to_players), counted(waiting, "player")
        yield OpenItem(f"{amount} is still to be paid to {whom}.", f"{amount} to pay to {whom}")
    if overpaid := sum(bool(one.overpaid) for one in report.unsettled):
        amount, whom = money(report.overpaid), counted(overpaid, "player")
        yield OpenItem(f"{amount} was overpaid to {whom}.", f"{amount} overpaid to {whom}")
    if lost := sum(bool(one.seat_to_return) and not one.overpaid for one in report.unsettled):
        tickets = counted(lost, "ticket")
        yield OpenItem(f"Take back {tickets} that a correction put on hold.", f"{tickets} on hold")
    if report.tournament.mystery and report.bounties_on_heads:
        undrawn = f"{money(report.bounties_on_heads)} in mystery envelopes"
        yield OpenItem(f"{undrawn} is still to be drawn.", f"{undrawn} not drawn")
    if report.debts:
        amount = money(sum(purchase.owed for purchase in report.debts))
        owed = f"owed to the house on {counted(len(report.debts), 'receipt')}"
        yield OpenItem(f"{amount} is still {owed}.", f"{amount} {owed}")


def _counts(report: Report, locale: str) -> Iterator[OpenItem]:
    if off := report.cash_difference:
        gap = format_money(abs(off), report.tournament.currency, locale)
        yield _count_differs("cash", gap, off, stale=report.count_is_stale)
    if off := report.chips_difference:
        gap = format_count(abs(off), locale)
        yield _count_differs("chip", gap, off, stale=report.chip_count_is_stale)


def _count_differs(what: str, gap: str, off: int, *, stale: bool) -> OpenItem:
    if stale:
        return OpenItem(
            f"The {what} count is out of date, and differs from the records by {gap}.",
            f"the {what} count out of date",
        )
    side = "over" if off > 0 else "short"
    return OpenItem(f"The {what} count is {gap} {side}.", f"the {what} count {side}")


@dataclass(frozen=True)
class Alerts:
    to_pay: int
    overpaid: int
    debts: int
    owed: int

    def __bool__(self) -> bool:
        return bool(self.to_pay or self.overpaid or self.debts)


def alerts_of(figures: Figures) -> Alerts:
    """The desk's alerts. Bounties count only after the event, as they take a replay to work out."""
    event = figures.tournament
    balances = balances_of(figures, with_bounties=event.is_over)
    owed = debts(event).aggregate(count=Count("*"), total=Sum("owed", default=0))
    return Alerts(
        to_pay=sum(one.due for one in balances),
        overpaid=sum(one.overpaid for one in balances),
        debts=owed["count"],
        owed=owed["total"],
    )
