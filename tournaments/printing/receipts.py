"""Receipts and payment slips, for an 80 mm roll."""

from collections.abc import Callable, Sequence

from tournaments.models import Elimination, Entry, Method, Payment, Purchase, Venue, Void
from tournaments.models.cash import METHOD_NAMES
from tournaments.models.purchases import TICKET
from tournaments.printing.blocks import Column, Row
from tournaments.printing.document import Letterhead, Printed, Receipt
from tournaments.printing.venue import date_and_time
from tournaments.rules.money import format_count, format_money
from tournaments.rules.names import ordinal
from tournaments.services.cash.ledger import cashier_name
from tournaments.services.cash.payments import method_of
from tournaments.services.floor.venue_tables import full_name

ROOM_TO_SIGN = 46
_AMOUNTS = [Column("", 1), Column("", 1, "right")]


def receipt(purchase: Purchase, head: Letterhead, venue: Venue, link: str = "") -> Printed:
    event, entry = purchase.tournament, purchase.entry
    void = Void.objects.filter(purchase=purchase).first()

    def money(amount: int) -> str:
        return format_money(amount, event.currency, venue.locale, exact=True)

    roll = Receipt(head, f"Receipt {purchase.number}" + (": VOID" if void else ""))
    roll.paragraph(full_name(event.flight_by(purchase.flight_id)), align="center")
    roll.paragraph(date_and_time(purchase.created_at, venue), size=8, align="center")
    roll.space()
    roll.paragraph(str(entry.player), size=12, bold=True, align="center")
    if not void:
        roll.paragraph(_seat(entry), size=14 if entry.table else 9, bold=True, align="center")
    roll.space()
    roll.table(
        _AMOUNTS,
        [
            Row([purchase.get_kind_display(), money(purchase.price)], bold=True),
            *([label, money(amount)] for label, amount in _parts(purchase)),
            ["Chips", format_count(purchase.chips, venue.locale)],
            ["Entry number", str(entry.number)],
            *_with_ticket(purchase, money),
            *[Row(["Paid by", _how_paid(purchase)], bold=True)] * (purchase.method != TICKET),
            ["Cashier", cashier_name(purchase.cashier)],
        ],
    )
    if void:
        moved = void.method not in {Method.OWED, Method.COMP}
        label = f"Refund ({METHOD_NAMES[void.method].lower()})" if moved else "Cancelled"
        roll.space()
        roll.table(
            _AMOUNTS,
            [
                Row([label, money(-(purchase.rest or purchase.price))], bold=True),
                *[Row([f"Ticket {purchase.ticket_id} was given back."])] * bool(purchase.ticket_id),
                ["Voided by", cashier_name(void.cashier)],
                Row([date_and_time(void.created_at, venue)]),
                Row([f"Reason: {void.reason}"]),
            ],
        )
    elif link:
        roll.qr_code(link)
        roll.paragraph("Clock, seats and payouts", size=8, align="center")
    return roll.render()


def slip(rows: Sequence[Payment], head: Letterhead, venue: Venue) -> Printed:
    """`rows` share one slip number."""
    first, event = rows[0], rows[0].tournament
    undone = Payment.objects.filter(reverses=first).first()

    def money(amount: int) -> str:
        return format_money(amount, event.currency, venue.locale, exact=True)

    roll = Receipt(head, f"Slip {first.number}" + (": UNDONE" if undone else ""))
    roll.paragraph(event.name, align="center")
    roll.paragraph(date_and_time(first.created_at, venue), size=8, align="center")
    roll.space()
    roll.paragraph(str(first.entry.player), size=12, bold=True, align="center")
    if first.place and first.kind == Payment.Kind.PRIZE:
        roll.paragraph(f"{ordinal(first.place)} place", bold=True, align="center")
    roll.space()
    total = money(sum(row.amount for row in rows))
    lines: list[Sequence[str] | Row] = [[_what(row), money(row.amount)] for row in rows]
    if first.kind == Payment.Kind.CORRECTION:
        lines.append(["Was", METHOD_NAMES[first.was]])
    elif not first.reverses:
        lines.append(Row(["Received" if first.incoming else "Paid out", total], bold=True))
    for ticket in first.tickets.all():
        lines.append(Row([f"{ticket}, for {ticket.event}"], bold=True))
    lines += [["Paid by", METHOD_NAMES[first.method]], ["Cashier", cashier_name(first.cashier)]]
    roll.table(_AMOUNTS, lines)
    roll.space()
    if first.reverses or undone:
        words = f"Undoes slip {first.reverses.number}." if first.reverses else ""
        roll.paragraph(f"Undone by slip {undone.number}." if undone else words, bold=True)
    elif first.kind != Payment.Kind.CORRECTION:
        roll.paragraph(f"{'The desk has' if first.incoming else 'I have'} received {total}.")
        signers = ["Cashier’s signature", "Player’s signature"][:: 1 if first.incoming else -1]
        roll.table([Column("")], [Row([signer], height=ROOM_TO_SIGN) for signer in signers])
    return roll.render()


def _with_ticket(purchase: Purchase, money: Callable[[int], str]) -> list[Sequence[str]]:
    if not purchase.ticket_id:
        return []
    rest = [["The rest", money(purchase.rest)]] if purchase.rest else []
    return [[f"Ticket {purchase.ticket_id}", money(purchase.by_ticket)], *rest]


def _what(payment: Payment) -> str:
    if payment.purchase:
        return f"Receipt {payment.purchase.number}"
    overpaid = payment.incoming != bool(payment.reverses_id)
    return payment.get_kind_display() + (" overpaid" if overpaid else "")


def _seat(entry: Entry) -> str:
    if entry.table:
        return entry.seat_label.capitalize()
    if entry.status == Entry.Status.WAITING:
        ahead = entry.playing_in.participants.waiting().filter(number__lt=entry.number).count()
        return f"Alternate number {ahead + 1}"
    if entry.status in {Entry.Status.BAGGED, Entry.Status.SURRENDERED}:
        return entry.get_status_display()
    out = Elimination.objects.filter(entry=entry).first()
    if out:
        return f"Out, from table {out.table}, seat {out.seat}" if out.table else "Out"
    return "Seats are drawn at the start"


def _parts(purchase: Purchase) -> list[tuple[str, int]]:
    """Only where the price is split."""
    split, event = purchase.split, purchase.tournament
    before_cuts = event.rake_percent or event.staff_percent
    parts = [
        ("Prizes, before cuts" if before_cuts else "Prize pool", split.to_prizes),
        ("Bounty", split.bounty),
        ("Fee", split.fee),
        ("Charity", split.charity),
        ("Staff", split.staff),
        ("Season’s fund", split.fund),
    ]
    return [] if split.to_prizes == split.price else [part for part in parts if part[1]]


def _how_paid(purchase: Purchase) -> str:
    method = method_of(purchase)
    later = purchase.method == Method.OWED and method not in {Method.OWED, Method.COMP}
    return METHOD_NAMES[method] + (", later" if later else "")
