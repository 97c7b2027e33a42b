"""The end-of-night report.

Its two sides are worked out apart. What came in and went out is added up from the ledger's lines.
What the money is for comes from the pool, the payout table, the results and the bounties.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from django.db import transaction
from django.db.models import Sum

from tournaments.models import CashCount, Entry, Method, Payment, Ticket, Tournament
from tournaments.models.purchases import METHOD_NAMES
from tournaments.models.row_order import moment
from tournaments.services.cash.cash_counts import Counts, counts_of
from tournaments.services.cash.ledger import ITEM_NAMES, LedgerLine, ledger_of
from tournaments.services.cash.payments import MONEY_METHODS, debts
from tournaments.services.cash.winnings import Winnings, all_winnings, prize_refusal
from tournaments.services.core import change
from tournaments.services.flights.next_day import chips_bagged
from tournaments.services.payouts.figures import Figures
from tournaments.services.play.agreements import remaining_prizes
from tournaments.services.play.hand_order import places_of

Kind = Payment.Kind
T = TypeVar("T")


@dataclass
class Takings:
    """The totals of one kind of purchase, one way of paying or one cashier."""

    name: str
    sold: int = 0
    voided: int = 0
    taken: int = 0
    refunded: int = 0
    paid_out: int = 0
    net_by_method: Counter[str] = field(default_factory=Counter)

    @property
    def money_in(self) -> int:
        return self.taken - self.refunded

    @property
    def net(self) -> int:
        return self.money_in - self.paid_out

    def add(self, line: LedgerLine) -> None:
        self.net_by_method[line.method] += line.amount
        if line.kind == "refund":
            self.voided += not line.is_part
            self.refunded -= line.amount
        elif line.item:
            self.sold += line.kind == "sale" and not line.is_part
            self.taken += line.amount
        else:
            self.paid_out -= line.amount


@dataclass(frozen=True)
class Report:
    tournament: Tournament
    by_kind: dict[str, Takings]
    by_method: dict[str, Takings]
    by_cashier: dict[str, Takings]

    money_in: int  # cash, card and transfer, less refunds
    owed_by_players: int  # for purchases
    comps: int
    overlay: int
    added: int

    prizes_paid: int
    bounties_paid: int
    owed_to_players: int
    overpaid: int
    prizes_to_come: int  # still played for, or not yet fixed
    prizes_unassigned: int
    bounties_on_heads: int
    fees: int
    staff: int
    charity: int
    held_for_alternates: int

    prize_pool: int
    bounties: int
    unsettled: list[Winnings]
    debts: list[Any]  # purchases, each with the amount that is `owed`
    chips_issued: int
    chips_in_play: int
    count: CashCount | None
    counts: Counts = field(default_factory=Counts)
    count_is_stale: bool = False  # cash has moved since it was counted
    donated: int = 0  # donations and raffle sales, which are not in `charity`
    expenses: int = 0
    to_fund: int = 0
    from_fund: int = 0
    tickets_in: int = 0  # spent on entries here
    by_flight: dict[str, Takings] = field(default_factory=dict)  # sales, if there are flights
    chips_surrendered: int = 0
    chips_qualified: int = 0  # of `chips_removed`, those that left with a milestone's seats
    chips_drift: int = 0  # how many more chips the bags held than the records say
    lines: list[LedgerLine] = field(default_factory=list, repr=False)

    @property
    def total_in(self) -> int:
        put_in = self.comps + self.overlay + self.added + self.from_fund
        return self.money_in + self.tickets_in + self.owed_by_players + put_in

    @property
    def total_out(self) -> int:
        paid = self.prizes_paid + self.bounties_paid
        owed = self.owed_to_players - self.overpaid + self.held_for_alternates
        in_play = self.prizes_to_come + self.prizes_unassigned + self.bounties_on_heads
        kept = self.fees + self.staff + self.expenses + self.charity + self.donated
        return paid + owed + in_play + kept + self.to_fund

    @property
    def difference(self) -> int:
        """Zero when the books balance."""
        return self.total_in - self.total_out

    @property
    def house_result(self) -> int:
        return self.fees - self.comps - self.overlay - self.added

    @property
    def opening_float(self) -> int:
        return self.count.opening_float if self.count else 0

    @property
    def cash(self) -> Takings:
        return self.by_method.get(Method.CASH) or Takings(Method.CASH.label)

    @property
    def cash_expected(self) -> int:
        return self.opening_float + self.cash.net

    @property
    def cash_counted(self) -> int | None:
        return self.count.cash if self.count else None

    @property
    def cash_difference(self) -> int | None:
        return None if self.cash_counted is None else self.cash_counted - self.cash_expected

    @property
    def chip_count_is_stale(self) -> bool:
        """Chips were sold or taken out of play after they were counted."""
        count = self.counts.chips
        if count is None or count.chips is None:
            return False
        return count.chips_in_play not in {None, self.chips_in_play}

    @property
    def chips_removed(self) -> int:
        """The chips that forfeits, disqualifications and qualifiers took out of play."""
        return self.chips_issued - self.chips_surrendered + self.chips_drift - self.chips_in_play

    @property
    def chips_counted(self) -> int | None:
        return self.count.chips if self.count else None

    @property
    def chips_difference(self) -> int | None:
        return None if self.chips_counted is None else self.chips_counted - self.chips_in_play


def report_of(tournament: Tournament) -> Report:
    return of_one_moment(tournament, _read)


def of_one_moment(tournament: Tournament, read: Callable[[Tournament], T]) -> T:
    """Runs `read` on one revision of the event: a sale in mid-read would unbalance the report."""
    tournament.refresh_from_db()
    revision = tournament.revision
    found = unless_torn(tournament, read)
    if found and Tournament.objects.filter(pk=tournament.pk, revision=revision).exists():
        return found
    with transaction.atomic():
        change.lock(tournament)
        return read(tournament)


def unless_torn(tournament: Tournament, read: Callable[[Tournament], T]) -> T | None:
    try:
        return read(tournament)
    except LookupError:
        return None  # A row that was read refers to one written after its table was read.


def summed_figures(
    figures: Figures, lines: list[LedgerLine], winnings: list[Winnings]
) -> dict[str, Any]:
    """The figures of a report that the takings of a period add up, by their names in `Report`."""
    pool, unpaid = figures.pool, [line for line in lines if line.method not in MONEY_METHODS]
    not_money = defaultdict(lambda: Takings(""), tally(unpaid, lambda n: n.method, METHOD_NAMES))
    return {
        "owed_by_players": not_money[Method.OWED].money_in,
        "comps": not_money[Method.COMP].money_in,
        # From here on, nothing comes from the ledger.
        "overlay": pool.overlay,
        "added": pool.added,
        "owed_to_players": sum(one.due for one in winnings),
        "overpaid": sum(one.overpaid for one in winnings),
        "prizes_to_come": _prizes_to_come(figures, winnings),
        "prizes_unassigned": _prizes_unassigned(figures),
        "bounties_on_heads": sum(figures.bounties.heads.values()) + figures.bounties.in_envelopes,
        "held_for_alternates": figures.held_for_alternates,
        "fees": pool.fees,
        "staff": pool.staff + pool.flat_staff,
        "expenses": pool.expenses,
        "charity": pool.charity,
        "donated": figures.donated,
        "to_fund": pool.to_fund,
        "from_fund": pool.from_fund,
    }


def _read(event: Tournament) -> Report:
    figures, lines = Figures(event), ledger_of(event)
    pool, winnings = figures.pool, all_winnings(figures)
    sales = [line for line in lines if line.item]
    by_method = tally(lines, lambda line: line.method, METHOD_NAMES)
    came_in = Counter({method: takings.money_in for method, takings in by_method.items()})
    paid = tally(lines, lambda line: line.kind, dict(Kind.choices))
    moved = [line for line in lines if line.method == Method.CASH and line.kind != "correction"]
    counts = counts_of(event)
    flights = {str(flight.pk): str(flight) for flight in event.flight_list if event.has_flights}
    surrendered = event.entries.filter(status=Entry.Status.SURRENDERED)
    chips_surrendered = int(surrendered.aggregate(sum=Sum("chips", default=0))["sum"])
    return Report(
        **summed_figures(figures, lines, winnings),
        tournament=event,
        by_kind=tally(sales, lambda line: line.item, ITEM_NAMES),
        by_method=by_method,
        by_cashier=tally(lines, lambda line: line.cashier, cashiers_in(lines)),
        money_in=sum(came_in[method] for method in MONEY_METHODS),
        prizes_paid=paid[Kind.PRIZE].paid_out if Kind.PRIZE in paid else 0,
        bounties_paid=paid[Kind.BOUNTY].paid_out if Kind.BOUNTY in paid else 0,
        prize_pool=pool.prize_pool,
        bounties=pool.bounties,
        unsettled=[one for one in winnings if one.due or one.overpaid or one.seat_to_return],
        debts=list(debts(event).select_related("entry__player")),
        chips_issued=figures.sold.chips,
        chips_in_play=figures.chips_in_play,
        count=counts.combined,
        counts=counts,
        tickets_in=_tickets_spent(event),
        by_flight=tally(sales, lambda line: str(line.flight), flights),
        chips_surrendered=chips_surrendered,
        chips_qualified=_chips_qualified(figures),
        chips_drift=_drift(figures),
        lines=lines,
        count_is_stale=bool(moved) and _counted_before(counts.cash, moved[-1]),
    )


def _tickets_spent(event: Tournament) -> int:
    spent = event.tickets.filter(status=Ticket.Status.SPENT)
    return int(spent.aggregate(sum=Sum("value", default=0))["sum"])


def _chips_qualified(figures: Figures) -> int:
    if not figures.qualified:
        return 0
    left = figures.tournament.eliminations.filter(entry__status=Entry.Status.QUALIFIED)
    return int(left.aggregate(sum=Sum("chips_removed", default=0))["sum"])


def _drift(figures: Figures) -> int:
    carried = [one for one in figures.tournament.flight_list if one.is_carried_on]
    drift = sum(chips_bagged(flight) - figures.chips_of(flight) for flight in carried)
    return 0 if figures.tournament.cancelled else drift


def _counted_before(count: CashCount | None, line: LedgerLine) -> bool:
    if count is None or count.cash is None:
        return False
    return moment(count.revision, count.created_at) < line.moment


def tally(
    lines: Iterable[LedgerLine], key: Callable[[LedgerLine], str], names: dict[str, str]
) -> dict[str, Takings]:
    """Adds up the lines by `key`. Returns only the keys that are in `names`, in that order."""
    totals: dict[str, Takings] = defaultdict(lambda: Takings(""))
    for line in lines:
        totals[key(line)].add(line)
    for code, takings in totals.items():
        takings.name = names.get(code, "")
    return {code: totals[code] for code in names if code in totals}


def cashiers_in(lines: Iterable[LedgerLine]) -> dict[str, str]:
    return {name: name for name in sorted({line.cashier for line in lines}, key=str.casefold)}


def _prizes_to_come(figures: Figures, winnings: list[Winnings]) -> int:
    played_for = 0 if figures.tournament.is_over else sum(remaining_prizes(figures))
    if figures.tournament.places_pending:
        paid = sum(map(_paid_in_advance, winnings))
        return sum(figures.table.prizes[: figures.field.players]) + figures.table.for_bags - paid
    if prize_refusal(figures) is None:
        return played_for
    return played_for + sum(one.prize - _paid_in_advance(one) for one in winnings)


def _paid_in_advance(winnings: Winnings) -> int:
    """What has been paid of a prize that is not yet fixed. Any more counts as overpaid."""
    return min(winnings.paid_as(Kind.PRIZE), winnings.prize_so_far)


def _prizes_unassigned(figures: Figures) -> int:
    """Typed amounts that miss the pool, and prizes for places that nobody will fill."""
    if not figures.field.players:
        return figures.pool.prize_pool
    return figures.table.unassigned + sum(figures.table.prizes[places_of(figures) :])
