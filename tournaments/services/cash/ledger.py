"""Every movement of an event's money, in order."""

import heapq
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from typing import Any

from django.contrib.auth.models import User
from django.db.models import F

from tournaments.models import Donation, Payment, Purchase, Tournament, Void
from tournaments.models.purchases import METHOD_NAMES, TICKET
from tournaments.models.row_order import Moment, moment
from tournaments.rules.names import shown_name
from tournaments.rules.pool import Split
from tournaments.services.core.together import for_each, once

DUES = "dues"  # of a season: in the takings, but in no event's ledger
ITEM_NAMES = dict(Purchase.Kind.choices) | dict(Donation.Kind.choices) | {DUES: "Season dues"}
_COLLECTING = {Payment.Kind.DEBT, Payment.Kind.PART}
_WHAT = {
    "sale": "{}",
    "refund": "{} refunded",
    "collection": "{} collected",
    "correction": "{}: way of paying corrected",
}


@dataclass(frozen=True, slots=True)
class LedgerLine:
    """One movement of money. Some actions make two lines.

    A collection or a correction has one line off the old way of paying and one onto the new. A sale
    or refund that was part ticket and part money has a line for each part.
    """

    at: datetime
    kind: str  # sale, refund, collection, correction, prize or bounty
    item: str  # the kind of purchase or donation; empty for winnings
    receipt: int | None
    slip: int | None
    entry: int | None  # None for a donation
    player: str
    method: str
    amount: int  # positive when the house receives it, negative when the house pays
    cashier: str  # whose takings it counts in
    split: Split = Split()  # noqa: RUF009 (frozen)
    note: str = ""
    revision: int | None = None  # of the event, when the row was written
    flight: int | None = None  # of a sale
    by_ticket: int = 0  # the part of a sale's price that a ticket paid, if on its own line
    is_part: bool = False  # the ticket's line, which is not another sale

    @property
    def moment(self) -> Moment:
        return moment(self.revision, self.at)

    @property
    def what(self) -> str:
        if self.item:
            return _WHAT[self.kind].format(ITEM_NAMES[self.item])
        return str(Payment.Kind(self.kind).label)

    @property
    def method_name(self) -> str:
        return METHOD_NAMES[self.method]


def ledger_of(tournament: Tournament) -> list[LedgerLine]:
    """The event's ledger in the order of writing, even if the computer's clock was set back."""
    cashiers = once(cashier_names)
    sales = dict(_sales(tournament, cashiers))
    slips, refunds = _payments(tournament, sales, cashiers), _refunds(tournament, sales, cashiers)
    gifts = _donations(tournament, cashiers)
    merged = heapq.merge(sales.values(), slips, refunds, gifts, key=lambda line: line.moment)
    return [part for line in merged for part in _with_ticket(line)]


def _with_ticket(line: LedgerLine) -> list[LedgerLine]:
    if not line.by_ticket or line.kind not in {"sale", "refund"}:
        return [line]
    amount = line.by_ticket if line.kind == "sale" else -line.by_ticket
    return [line, replace(line, method=TICKET, amount=amount, split=Split(), is_part=True)]


def cashier_name(user: User | None) -> str:
    return (user.get_full_name() or user.get_username()) if user else "Final Table"


def cashier_names() -> dict[int | None, str]:
    """Names by user id. Namesakes get their username added, so that they never share a total."""
    users = list(User.objects.all())
    names = [cashier_name(user) for user in users]
    return {None: cashier_name(None)} | {
        user.pk: name if names.count(name) == 1 else f"{name} ({user.get_username()})"
        for user, name in zip(users, names, strict=True)
    }


def _sales(
    tournament: Tournament, cashiers: dict[int | None, str]
) -> Iterator[tuple[int, LedgerLine]]:
    rows = _sale_rows(tournament)
    for pk, at, revision, item, number, entry, method, cashier, name, namesake, *rest in rows:
        flight, by_ticket, *parts = rest
        by_ticket = 0 if method == TICKET else by_ticket
        player, split, taker = shown_name(name, namesake), Split(*parts), cashiers[cashier]
        sale = (item, number, None, entry, player, method, split.price - by_ticket, taker, split)
        yield (
            pk,
            LedgerLine(at, "sale", *sale, revision=revision, flight=flight, by_ticket=by_ticket),
        )


def _donations(tournament: Tournament, cashiers: dict[int | None, str]) -> Iterator[LedgerLine]:
    for (row,) in _donation_rows(tournament):
        amount = -row.amount if row.reverses_id else row.amount
        yield LedgerLine(
            at=row.created_at,
            kind="refund" if row.reverses_id else "sale",
            item=row.kind,
            receipt=None,
            slip=None,
            entry=None,
            player="",
            method=row.method,
            amount=amount,
            cashier=cashiers[row.cashier_id],
            split=Split(amount, charity=amount),
            revision=row.revision,
        )


def _refunds(
    tournament: Tournament, sales: dict[int, LedgerLine], cashiers: dict[int | None, str]
) -> Iterator[LedgerLine]:
    for (void,) in _void_rows(tournament):
        sale = sales[void.purchase_id]
        yield replace(
            sale,
            at=void.created_at,
            revision=void.revision,
            kind="refund",
            method=void.method,
            amount=-sale.amount,
            cashier=cashiers[void.cashier_id],
            split=sale.split * -1,
            note=void.reason,
        )


def _payments(
    tournament: Tournament, sales: dict[int, LedgerLine], cashiers: dict[int | None, str]
) -> Iterator[LedgerLine]:
    written: dict[int, list[LedgerLine]] = {}
    takers = {pk: sale.cashier for pk, sale in sales.items()}
    for (payment,) in _payment_rows(tournament):
        cashier = cashiers[payment.cashier_id]
        on_this_slip = partial(
            replace, at=payment.created_at, revision=payment.revision, slip=payment.number
        )
        if payment.reverses_id:
            # An undo means that the payment never happened, so it counts for the original cashier.
            lines = [
                on_this_slip(one, amount=-one.amount, note=f"Undoes slip {one.slip}")
                for one in reversed(written[payment.reverses_id])
            ]
        elif payment.purchase_id:
            collected, taker = payment.kind in _COLLECTING, takers[payment.purchase_id]
            kind = "collection" if collected else "correction"
            line = on_this_slip(sales[payment.purchase_id], kind=kind, split=Split())
            line = replace(line, amount=payment.amount)
            lines = [
                replace(line, method=payment.was, amount=-payment.amount, cashier=taker),
                replace(line, method=payment.method, cashier=cashier if collected else taker),
            ]
        else:
            lines = [_winnings_line(payment, cashier)]
        if payment.purchase_id and payment.kind != Payment.Kind.PART:
            takers[payment.purchase_id] = lines[-1].cashier
        written[payment.pk] = lines
        yield from lines


def _winnings_line(payment: Any, cashier: str) -> LedgerLine:
    return LedgerLine(
        at=payment.created_at,
        kind=payment.kind,
        item="",
        receipt=None,
        slip=payment.number,
        entry=payment.entry_id,
        player=shown_name(payment.player_name, payment.namesake),
        method=payment.method,
        amount=-payment.paid_out,
        cashier=cashier,
        note="Overpayment taken back" if payment.incoming else "",
        revision=payment.revision,
    )


@for_each
def _sale_rows(events: list[Tournament]) -> Iterable[Any]:
    sales = Purchase.objects.filter(tournament__in=events).order_by("tournament", "number")
    return sales.values_list(
        *("tournament", "pk", "created_at", "revision", "kind", "number", "entry", "method"),
        *("cashier", "entry__player__name", "entry__player__namesake", "flight", "by_ticket"),
        *("price", "fee", "bounty", "charity", "staff", "fund"),
    )


@for_each
def _donation_rows(events: list[Tournament]) -> Iterable[Any]:
    return [(row.tournament_id, row) for row in Donation.objects.filter(tournament__in=events)]


@for_each
def _void_rows(events: list[Tournament]) -> Iterable[Any]:
    return [(row.tournament_id, row) for row in Void.objects.filter(tournament__in=events)]


@for_each
def _payment_rows(events: list[Tournament]) -> Iterable[Any]:
    payments = Payment.objects.filter(tournament__in=events).annotate(
        player_name=F("entry__player__name"), namesake=F("entry__player__namesake")
    )
    return [(row.tournament_id, row) for row in payments]
