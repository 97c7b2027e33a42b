"""Receipts and payment slips, for an 80 mm roll."""

from collections import Counter
from collections.abc import Callable, Sequence

from tournaments.models import Elimination, Entry, Method, Payment, Purchase, Ticket, Venue, Void
from tournaments.models.purchases import TICKET
from tournaments.printing.blocks import Column, Row
from tournaments.printing.document import Letterhead, Printed, Receipt, for_players
from tournaments.rules.money import format_count, format_money
from tournaments.rules.names import ordinal
from tournaments.rules.words import labelled, language, tr
from tournaments.services.cash.ledger import cashier_name
from tournaments.services.cash.payments import method_of, open_part
from tournaments.web.core.labels import METHODS, SALES
from tournaments.web.core.times import date_and_time

ROOM_TO_SIGN = 46
_AMOUNTS = [Column("", 1), Column("", 1, "right")]


@for_players
def receipt(purchase: Purchase, head: Letterhead, venue: Venue, link: str = "") -> Printed:
    event, entry = purchase.tournament, purchase.entry
    void = Void.objects.filter(purchase=purchase).first()

    def money(amount: int) -> str:
        return format_money(amount, event.currency, venue.locale, exact=True)

    title = tr("Receipt {number}", number=purchase.number)
    roll = Receipt(head, labelled(title, tr("VOID")) if void else title)
    roll.paragraph(event.flight_by(purchase.flight_id).title, align="center")
    roll.paragraph(date_and_time(purchase.created_at, venue), size=8, align="center")
    roll.space()
    roll.paragraph(str(entry.player), size=12, bold=True, align="center")
    if not void:
        day = labelled(entry.playing_in, "") if entry.playing_in_id != purchase.flight_id else ""
        roll.paragraph(day + _seat(entry), size=14 if entry.table else 9, bold=True, align="center")
    roll.space()
    chips = [tr("Chips"), format_count(purchase.chips, venue.locale)]
    roll.table(
        _AMOUNTS,
        [
            Row([tr(SALES[purchase.kind]), money(purchase.price)], bold=True),
            *([label, money(amount)] for label, amount in _parts(purchase)),
            *([chips] if purchase.chips else []),
            [tr("Entry number"), str(entry.number)],
            *_paid_apart(purchase, money),
            *[Row([tr("Paid by"), _how_paid(purchase)], bold=True)] * (purchase.method != TICKET),
            [tr("Cashier"), cashier_name(purchase.cashier)],
        ],
    )
    if void:
        moved = void.method not in {Method.OWED, Method.COMP}
        way = tr(METHODS[void.method])
        returned = [tr("Ticket {number} was given back.", number=n) for n in purchase.ticket_ids]
        way = way.lower() if language() == "en" else way
        label = tr("Refund ({way})", way=way) if moved else tr("Voided")
        roll.space()
        roll.table(
            _AMOUNTS,
            [
                Row([label, money(-(purchase.rest or purchase.price))], bold=True),
                *(Row([sentence]) for sentence in returned),
                [tr("Voided by"), cashier_name(void.cashier)],
                Row([date_and_time(void.created_at, venue)]),
                Row([tr("Reason: {reason}", reason=void.reason)]),
            ],
        )
    elif link:
        roll.qr_code(link)
        roll.paragraph(tr("Clock, seats and payouts"), size=8, align="center")
    return roll.render()


@for_players
def slip(rows: Sequence[Payment], head: Letterhead, venue: Venue) -> Printed:
    """`rows` share one slip number."""
    first, event = rows[0], rows[0].tournament
    undone = Payment.objects.filter(reverses=first).first()

    def money(amount: int) -> str:
        return format_money(amount, event.currency, venue.locale, exact=True)

    title = tr("Slip {number}", number=first.number)
    roll = Receipt(head, labelled(title, tr("UNDONE")) if undone else title)
    roll.paragraph(event.name, align="center")
    roll.paragraph(date_and_time(first.created_at, venue), size=8, align="center")
    roll.space()
    roll.paragraph(str(first.entry.player), size=12, bold=True, align="center")
    if first.place and first.kind == Payment.Kind.PRIZE:
        roll.paragraph(
            tr("{ordinal} place", ordinal=ordinal(first.place)), bold=True, align="center"
        )
    roll.space()
    total = money(sum(row.amount for row in rows))
    lines: list[Sequence[str] | Row] = []
    # A prize that is part ticket and part money has two rows, and is one line here.
    amounts: Counter[str] = Counter()
    for row in rows:
        if row.amount > row.for_bags or not row.for_bags:
            amounts[_what(row)] += row.amount - row.for_bags
        if row.for_bags:
            amounts[tr("Bag surrendered")] += row.for_bags
    lines += [[label, money(amount)] for label, amount in amounts.items()]
    if first.kind == Payment.Kind.CORRECTION:
        lines.append([tr("Was"), tr(METHODS[first.was])])
    elif not first.reverses:
        lines.append(Row([tr("Received") if first.incoming else tr("Paid out"), total], bold=True))
    if first.kind == Payment.Kind.PART and first.purchase:
        lines.append([tr(METHODS[Method.OWED]), money(_owed_after(first, first.purchase))])
    for ticket in Ticket.objects.filter(issued_by__in=rows).order_by("pk"):
        lines.append(
            Row(
                [tr("Ticket {number}, for {event}", number=ticket.pk, event=ticket.event)],
                bold=True,
            )
        )
    by_method: Counter[str] = Counter()
    for row in rows:
        by_method[row.method] += row.amount
    if len(by_method) > 1:
        lines += [[tr(METHODS[method]), money(amount)] for method, amount in by_method.items()]
    else:
        lines.append([tr("Paid by"), tr(METHODS[first.method])])
    lines += [
        [tr("Cashier"), cashier_name(first.cashier)],
    ]
    roll.table(_AMOUNTS, lines)
    roll.space()
    if undone:
        roll.paragraph(tr("Undone by slip {number}.", number=undone.number), bold=True)
    elif first.reverses:
        roll.paragraph(tr("Undoes slip {number}.", number=first.reverses.number), bold=True)
    elif first.kind != Payment.Kind.CORRECTION:
        if first.incoming:
            roll.paragraph(tr("The desk has received {amount}.", amount=total))
        else:
            roll.paragraph(tr("I have received {amount}.", amount=total))
        signers = [tr("Cashier’s signature"), tr("Player’s signature")][
            :: 1 if first.incoming else -1
        ]
        roll.table([Column("")], [Row([signer], height=ROOM_TO_SIGN) for signer in signers])
    return roll.render()


def _paid_apart(purchase: Purchase, money: Callable[[int], str]) -> list[Sequence[str]]:
    """Tickets and part payments, and then the rest, which the receipt's way of paying covers."""
    lines: list[Sequence[str]] = []
    for ticket in Ticket.objects.filter(pk__in=purchase.ticket_ids).order_by("pk"):
        lines.append([tr("Ticket {number}", number=ticket.pk), money(ticket.value)])
    for part in purchase.payments.parts():
        lines.append([tr("Slip {number}", number=part.number), money(part.amount)])
    if lines and (rest := open_part(purchase)):
        lines.append([tr("The rest"), money(rest)])
    return lines


def _owed_after(part: Payment, purchase: Purchase) -> int:
    """Later payments are left out, so that a slip reprints as it was signed."""
    so_far = purchase.payments.filter(kind=Payment.Kind.PART, number__lte=part.number)
    return purchase.rest + sum(one.paid_out for one in so_far)


def _what(payment: Payment) -> str:
    if payment.purchase:
        return tr("Receipt {number}", number=payment.purchase.number)
    overpaid = payment.incoming != bool(payment.reverses_id)
    if payment.kind == Payment.Kind.BOUNTY:
        return tr("Bounties overpaid") if overpaid else tr("Bounties")
    return tr("Prize overpaid") if overpaid else tr("Prize")


def _seat(entry: Entry) -> str:
    if entry.table:
        return tr("Table {table}, seat {seat}", table=entry.table, seat=entry.seat)
    if entry.status == Entry.Status.WAITING:
        ahead = entry.playing_in.participants.waiting().filter(number__lt=entry.number).count()
        return tr("Alternate number {number}", number=ahead + 1)
    if entry.status in {Entry.Status.BAGGED, Entry.Status.SURRENDERED}:
        return tr("Bagged") if entry.status == Entry.Status.BAGGED else tr("Bag surrendered")
    if entry.status == Entry.Status.QUALIFIED:
        return tr("Reached the target")
    out = Elimination.objects.filter(entry=entry).first()
    if out and out.table:
        return tr("Out, from table {table}, seat {seat}", table=out.table, seat=out.seat)
    return tr("Out") if out else tr("Seats are drawn at the start")


def _parts(purchase: Purchase) -> list[tuple[str, int]]:
    """The parts of the price, or nothing if the price is not split."""
    split, event = purchase.split, purchase.tournament
    before_cuts = event.rake_percent or event.staff_percent
    parts = [
        (tr("Prizes, before cuts") if before_cuts else tr("Prize pool"), split.to_prizes),
        (tr("Bounty"), split.bounty),
        (tr("Fee"), split.fee),
        (tr("Charity"), split.charity),
        (tr("Staff"), split.staff),
        (tr("Season’s fund"), split.fund),
    ]
    if split.to_prizes == split.price or purchase.kind == Purchase.Kind.LATE_BOUNTY:
        return []
    return [part for part in parts if part[1]]


def _how_paid(purchase: Purchase) -> str:
    method = method_of(purchase)
    way = tr(METHODS[method])
    collected = purchase.method == Method.OWED and method not in {Method.OWED, Method.COMP}
    return tr("{way}, later", way=way) if collected else way
