"""The takings of a period, over every event.

It balances as a night's report does. The events that moved money in the period are taken whole: one
side adds up their ledgers, and the other comes from their pools, results and tickets.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from functools import reduce
from operator import or_
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from django.db.models import Q, QuerySet, Sum

from tournaments.models import (
    BuyBack,
    Donation,
    DuesPayment,
    FundPayment,
    Method,
    Payment,
    Purchase,
    Season,
    Ticket,
    Tournament,
    Venue,
    Void,
)
from tournaments.models.purchases import METHOD_NAMES
from tournaments.rules.errors import invalid
from tournaments.rules.names import shown_name
from tournaments.services.accounts.venue import current_venue
from tournaments.services.cash.ledger import DUES, LedgerLine, cashier_names, ledger_of
from tournaments.services.cash.payments import MONEY_METHODS
from tournaments.services.cash.report import (
    Report,
    Takings,
    cashiers_in,
    of_one_moment,
    summed_figures,
    tally,
    unless_torn,
)
from tournaments.services.cash.winnings import all_winnings
from tournaments.services.core.roles import Actor, Duty, require
from tournaments.services.core.together import for_each, reading_together, total
from tournaments.services.payouts.figures import Figures

LONGEST_PERIOD = 366  # days
BOUGHT_BACK, FROM_FUND = "Tickets bought back", "Prizes from a season’s fund"


class _Night(NamedTuple):
    """What a period needs of one event."""

    lines: list[LedgerLine]
    sums: dict[str, int]


@dataclass
class Books:
    """One currency's part of a period."""

    currency: str
    sums: Counter[str] = field(default_factory=Counter)
    # Each line in the period, with its gaming day and the name of its event.
    rows: list[tuple[date, str, LedgerLine]] = field(default_factory=list)

    # So that events of one name get a line each.
    names: Counter[str] = field(default_factory=Counter)

    @property
    def lines(self) -> list[LedgerLine]:
        return [line for *_, line in self.rows]

    def _money_by(self, column: int) -> dict[str, Takings]:
        totals: dict[str, Takings] = {}
        for row in self.rows:
            name = str(row[column])
            if row[2].method in MONEY_METHODS:
                if name not in totals:
                    totals[name] = Takings(name)
                totals[name].add(row[2])
        return totals

    @property
    def by_day(self) -> dict[str, Takings]:
        return dict(sorted(self._money_by(0).items()))

    @property
    def by_event(self) -> dict[str, Takings]:
        return self._money_by(1)

    @property
    def by_cashier(self) -> dict[str, Takings]:
        money = [line for line in self.lines if line.method in MONEY_METHODS]
        return tally(money, lambda line: line.cashier, cashiers_in(money))

    @property
    def by_method(self) -> dict[str, Takings]:
        return tally(self.lines, lambda line: line.method, METHOD_NAMES)

    @property
    def money_in(self) -> int:
        return self.sums["money_in"]

    @property
    def paid_out(self) -> int:
        return self.sums["paid_out"]

    @property
    def tickets_net(self) -> int:
        """How much more the house owes in tickets than it did before these events."""
        return self.sums["tickets_issued"] - self.sums["tickets_spent"] - self.sums["bought_back"]

    @property
    def fund_net(self) -> int:
        return self._sum("to_fund", "dues") - self._sum("from_fund", "fund_prizes")

    @property
    def house_result(self) -> int:
        return self.sums["fees"] - self._sum("comps", "overlay", "added")

    @property
    def total_in(self) -> int:
        return self._sum(
            "money_in", "in_other_days", "owed_by_players", "comps", "overlay", "added"
        )

    @property
    def total_out(self) -> int:
        paid = self._sum("paid_out", "out_other_days", "bought_back", "fund_prizes", "other_seats")
        owed = self._sum("owed_to_players", "held_for_alternates") - self.sums["overpaid"]
        in_play = self._sum("prizes_to_come", "prizes_unassigned", "bounties_on_heads")
        kept = self._sum("fees", "staff", "expenses", "charity", "donated")
        return paid + owed + in_play + kept + self.tickets_net + self.fund_net

    @property
    def difference(self) -> int:
        """Zero when the books balance."""
        return self.total_in - self.total_out

    def _sum(self, *names: str) -> int:
        return sum(self.sums[name] for name in names)


@dataclass(frozen=True)
class Period:
    first: date
    last: date
    turns_at: int
    books: list[Books]


def gaming_day(moment: datetime, venue: Venue) -> date:
    local = moment.astimezone(ZoneInfo(venue.time_zone))
    return local.date() - timedelta(days=local.hour < venue.day_turns_at)


def check_period(first: date, last: date) -> None:
    if not (first.year >= 1900 and last.year <= 9000 and first <= last):
        raise invalid("last", "Give a first and a last day, in that order.")
    if (last - first).days >= LONGEST_PERIOD:
        raise invalid("last", f"A period has at most {LONGEST_PERIOD} days.")


def around_period(first: date, last: date, venue: Venue) -> list[datetime]:
    """A range of moments with an extra day on each side.

    `gaming_day` then picks the rows, which is right even on the nights when the clocks change.
    """
    zone, day = ZoneInfo(venue.time_zone), timedelta(days=1)
    return [datetime.combine(one, time(), zone) for one in (first - day, last + 2 * day)]


def takings_of(actor: Actor, first: date, last: date) -> Period:
    """The takings from the first gaming day to the last, both included."""
    require(actor, Duty.DESK)
    check_period(first, last)
    venue = current_venue()
    books: dict[str, Books] = {}
    around = Q(created_at__range=around_period(first, last, venue))

    def books_in(currency: str) -> Books:
        return books.setdefault(currency, Books(currency))

    for event, night in _nights(around).items():
        days = [gaming_day(line.at, venue) for line in night.lines]
        if any(first <= one <= last for one in days):
            due = event.starts_at or event.started_at
            name = f"{event.name}, {gaming_day(due, venue) if due else days[0]}"
            in_period = [one if first <= one <= last else None for one in days]
            _add_event(books_in(event.currency), name, night, in_period)
    for currency, name, key, line in _outside_events(around):
        if first <= (on := gaming_day(line.at, venue)) <= last:
            books_in(currency).rows.append((on, name, line))
            books_in(currency).sums[key] -= line.amount
    for season, line in _dues(around):
        if first <= (on := gaming_day(line.at, venue)) <= last:
            books_in(season.currency).rows.append((on, f"Dues of {season}", line))
            books_in(season.currency).sums.update(money_in=line.amount, dues=line.amount)
    unspent = Ticket.objects.outstanding().order_by().values_list("event__currency")
    for currency, value in unspent.annotate(Sum("value")):
        books_in(currency).sums["tickets_unspent"] = int(value)
    return Period(first, last, venue.day_turns_at, [books[code] for code in sorted(books)])


def _events(written: Q) -> QuerySet[Tournament]:
    moved = [
        model.objects.filter(written).values("tournament")
        for model in (Purchase, Void, Payment, Donation)
    ]
    return Tournament.objects.filter(reduce(or_, (Q(pk__in=ids) for ids in moved))).order_by("pk")


def _nights(written: Q) -> dict[Tournament, _Night]:
    """Reads the events together, and then again, alone, any that changed meanwhile."""
    events = list(_events(written).select_related("ticket_for").prefetch_related("flights"))
    with reading_together(events):
        found = [unless_torn(event, _night_of) for event in events]
    revisions = dict(
        Tournament.objects.filter(pk__in=[event.pk for event in events]).values_list(
            "pk", "revision"
        )
    )
    nights = {}
    for event, night in zip(events, found, strict=True):
        if night is None or revisions[event.pk] != event.revision:
            night = of_one_moment(event, _night_of)
        nights[event] = night
    return nights


def _night_of(event: Tournament) -> _Night:
    figures, lines = Figures(event), ledger_of(event)
    winnings = all_winnings(figures, amounts_only=True)
    issued = total(_tickets_issued(event))
    tickets = {
        "tickets_issued": issued,
        "tickets_spent": total(_tickets_spent(event)),
        # A seat in an event that is run elsewhere is paid without issuing a ticket here.
        "other_seats": sum(one.seat_held for one in winnings) - issued,
    }
    return _Night(lines, summed_figures(figures, lines, winnings) | tickets)


@for_each
def _tickets_issued(events: list[Tournament]) -> Iterable[Any]:
    tickets = Ticket.objects.exclude(status=Ticket.Status.WITHDRAWN).order_by()
    issued = tickets.filter(issued_by__tournament__in=events)
    return issued.values_list("issued_by__tournament").annotate(Sum("value"))


@for_each
def _tickets_spent(events: list[Tournament]) -> Iterable[Any]:
    spent = Ticket.objects.filter(event__in=events, status=Ticket.Status.SPENT).order_by()
    return spent.values_list("event").annotate(Sum("value"))


def _add_event(books: Books, name: str, night: _Night, days: list[date | None]) -> None:
    sums = books.sums
    books.names[name] += 1
    name = shown_name(name, books.names[name])
    for on, line in zip(days, night.lines, strict=True):
        if on:
            books.rows.append((on, name, line))
        if line.method in MONEY_METHODS and line.item:
            sums["money_in" if on else "in_other_days"] += line.amount
        elif line.method in MONEY_METHODS:
            sums["paid_out" if on else "out_other_days"] -= line.amount
    sums.update(night.sums)


def _dues(written: Q) -> Iterator[tuple[Season, LedgerLine]]:
    """Dues belong to no event. They are taken like a sale, and all go to the season's fund."""
    cashiers = cashier_names()
    paid = DuesPayment.objects.filter(written, method__in=MONEY_METHODS)
    for row in paid.select_related("season", "player"):
        yield (
            row.season,
            LedgerLine(
                at=row.created_at,
                kind="refund" if row.reverses_id else "sale",
                item=DUES,
                receipt=None,
                slip=None,
                entry=None,
                player=str(row.player),
                method=row.method,
                amount=-row.amount if row.reverses_id else row.amount,
                cashier=cashiers[row.cashier_id],
            ),
        )


def cash_dues_beside(report: Report) -> int:
    """The season's dues that were taken in cash on the days when this night's money moved."""
    if not (report.tournament.season_id and report.lines):
        return 0
    venue = current_venue()
    days = {gaming_day(line.at, venue) for line in report.lines}
    around = Q(created_at__range=around_period(min(days), max(days), venue))
    dues = _dues(around & Q(season=report.tournament.season_id, method=Method.CASH))
    return sum(line.amount for _, line in dues if gaming_day(line.at, venue) in days)


def _outside_events(written: Q) -> Iterator[tuple[str, str, str, LedgerLine]]:
    """Money that is paid from no event's box: each line with its currency, heading and figure."""
    cashiers = cashier_names()

    def line(row: BuyBack | FundPayment, amount: int, method: str) -> LedgerLine:
        amount = amount if row.reverses_id else -amount
        taker = cashiers[row.cashier_id]
        return LedgerLine(row.created_at, "prize", "", None, None, None, "", method, amount, taker)

    for row in BuyBack.objects.filter(written).select_related("ticket__event"):
        yield (
            row.ticket.currency,
            BOUGHT_BACK,
            "bought_back",
            line(row, row.ticket.value, row.method),
        )
    for paid in FundPayment.objects.filter(written).select_related("season"):
        yield paid.season.currency, FROM_FUND, "fund_prizes", line(paid, paid.amount, Method.CASH)
