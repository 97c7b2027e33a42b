"""Issuing and spending tickets. Writes here need an open change, and take the tickets' lock."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from django.db.models import F, Q, QuerySet

from tournaments.models import Payment, Player, Purchase, Ticket, Tournament
from tournaments.models.prepared import prepared
from tournaments.models.purchases import TICKET
from tournaments.models.tickets import OUTSTANDING
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.ticket_prizes import best_fit
from tournaments.services.core.row_locks import lock_tables_and_tickets
from tournaments.services.payouts.figures import Figures

Status = Ticket.Status


def tickets_held(event: Tournament, player_ids: Iterable[int]) -> dict[int, list[Ticket]]:
    """Each player's unspent tickets for this event, oldest first, by player id."""
    held = defaultdict(list)
    for ticket in _unspent(event, list(player_ids)):
        held[ticket.player_id].append(ticket)
    return dict(held)


@prepared
def _unspent(event_id: int, player_ids: list[int]) -> QuerySet[Ticket]:
    return Ticket.objects.unspent().filter(event=event_id, player__in=player_ids).order_by("pk")


def tickets_within(price: int, held: Sequence[Ticket]) -> list[Ticket]:
    """Those of a player's tickets that together pay the most of `price`. They give no change."""
    return [held[index] for index in best_fit([ticket.value for ticket in held], price)]


def tickets_to_spend(
    event: Tournament, player: Player, numbers: Sequence[int], price: int
) -> list[Ticket]:
    """The tickets with these numbers, whose holder `spend` checks, or else the player's best."""
    if len(set(numbers)) < len(numbers):
        raise invalid("tickets", "A ticket is listed twice.")
    tickets = Ticket.objects.filter(event=event).order_by("pk")
    if numbers:
        chosen = list(tickets.filter(pk__in=numbers))
    else:
        theirs = list(tickets.outstanding().filter(player=player))
        unspent = [ticket for ticket in theirs if ticket.status == Status.UNSPENT]
        # One that is too large or on hold is chosen only as a last resort, so the refusal says why.
        chosen = tickets_within(price, unspent) or unspent[:1] or theirs[:1]
    if unknown := sorted(set(numbers) - {ticket.pk for ticket in chosen}):
        why = f"{player} holds no unspent ticket for {event} with the number {unknown[0]}."
        raise RuleError("no_ticket", why)
    if not chosen:
        raise RuleError("no_ticket", f"{player} holds no unspent ticket for {event}.")
    return chosen


def in_words(numbers: Sequence[int]) -> str:
    """Such as "ticket 3", or "tickets 3, 4 and 7"."""
    *first, last = map(str, numbers)
    return f"tickets {', '.join(first)} and {last}" if first else f"ticket {last}"


def purchase_paid_by(ticket: Ticket) -> Purchase | None:
    """The receipt that the ticket is spent on, alone or with others."""
    by_tickets = ticket.event.purchases.not_voided().exclude(ticket=None)
    may_be = by_tickets.filter(Q(ticket=ticket) | Q(by_ticket__gt=F("ticket__value")))
    return next((purchase for purchase in may_be if ticket.pk in purchase.ticket_ids), None)


def as_now(player_id: int) -> int:
    """The player's id after any merge. Tickets follow a merge, but finished entries do not."""
    return Player.objects.get(pk=player_id).merged_into_id or player_id


def seat_value_of(event: Tournament) -> int:
    """What one seat or ticket stands for, or 0 if the event gives none."""
    if event.ticket_for:
        return event.seat_value or event.ticket_for.buy_in
    return event.seat_value if event.is_satellite else 0


def lock_outstanding(ticket: Ticket, holder: int | None = None) -> None:
    """Locks and reloads a ticket, and refuses if it is gone. An event's lock does not cover it."""
    lock_tables_and_tickets()
    ticket.refresh_from_db()
    if ticket.status not in OUTSTANDING:
        raise RuleError("ticket_gone", f"{ticket} has been {ticket.get_status_display().lower()}.")
    if holder not in {None, ticket.player_id}:
        raise RuleError("ticket_gone", f"{ticket} is now held by {ticket.player}.")


def lock_unspent(ticket: Ticket, holder: int | None = None) -> None:
    """Locks a ticket that is to be spent, passed on or bought back. Refuses one on hold."""
    lock_outstanding(ticket, holder)
    if ticket.status == Status.HELD:
        satellite = ticket.issued_by.tournament
        why = "which was cancelled" if satellite.cancelled else "where its seat is not won now"
        raise RuleError(
            "ticket_held",
            f"{ticket} is on hold. It is from {satellite}, {why}. Take it back at that cash desk, "
            "or take its price there.",
        )


def mark(ticket: Ticket, status: str) -> None:
    ticket.status = status
    ticket.save()


def spend(ticket: Ticket, holder: int) -> None:
    lock_unspent(ticket, holder)
    mark(ticket, Status.SPENT)


def give_back(ticket_ids: list[int]) -> None:
    if ticket_ids:
        lock_tables_and_tickets()
        tickets = Ticket.objects.filter(pk__in=ticket_ids)
        tickets.update(status=Status.UNSPENT)
        tickets.filter(is_won=False).update(status=Status.HELD)


def follow_payment(payment: Payment) -> None:
    """A seat that is handed over issues tickets. Taking it back, or an undo, withdraws them."""
    event, player = payment.tournament, payment.entry.player_id
    if payment.method != TICKET or payment.kind != Payment.Kind.PRIZE:
        return
    lock_tables_and_tickets()
    if payment.reverses and payment.incoming:
        _withdraw(payment.reverses.tickets.exclude(status=Status.WITHDRAWN), payment)
    elif payment.reverses:
        payment.reverses.withdrawn.update(status=Status.UNSPENT, withdrawn_by=None)
    elif payment.incoming:
        theirs = event.payments.filter(entry__player=player)
        _withdraw(tickets_to_return(theirs, player, payment.amount), payment)
    elif event.ticket_for:
        _issue(payment, event.ticket_for)


def _issue(payment: Payment, target: Tournament) -> None:
    """Issues the tickets for a payment, which must be exactly what they are worth."""
    event = payment.tournament
    if target.is_over:
        raise RuleError(
            "target_over",
            f"{target} is over, so its ticket would buy nothing. Pay in money, or "
            "choose another event for the tickets in Settings.",
        )
    value = seat_value_of(event)
    if not value or payment.amount % value:
        money = Figures(event).money
        raise invalid(
            "method",
            f"A ticket for {target} is worth {money(value)}, so tickets cannot pay "
            f"{money(payment.amount)}. Settle this in money.",
        )
    for _ in range(payment.amount // value):
        payment.tickets.create(player_id=as_now(payment.entry.player_id), value=value, event=target)
    event.has_issued_tickets = True
    event.save(update_fields=["has_issued_tickets"])


def ticket_warnings(payment: Payment) -> list[str]:
    """Warns of tickets worth more than their event's buy-in, which may have been lowered."""
    return [
        f"{ticket} is worth more than an entry to {ticket.event} now costs, so that desk will "
        "refuse it. Buy it back, or undo this and change the value of a seat."
        for ticket in payment.tickets.all()
        if ticket.value > ticket.event.buy_in
    ]


def tickets_to_return(prizes: Iterable[Payment], winner: int, amount: int) -> list[Ticket]:
    """Tickets from these payments that together cover `amount`, unspent ones first."""
    issued = Ticket.objects.filter(issued_by__in=prizes).exclude(status=Status.WITHDRAWN)
    holder, chosen = as_now(winner), []

    def ease_of_return(ticket: Ticket) -> tuple[bool, bool, bool, int]:
        is_used = ticket.status not in OUTSTANDING
        return is_used, ticket.player_id != holder, ticket.status != Status.HELD, ticket.pk

    for ticket in sorted(issued, key=ease_of_return):
        if amount > 0:
            chosen.append(ticket)
            amount -= ticket.value
    return chosen


def _withdraw(tickets: Iterable[Ticket], payment: Payment) -> None:
    for ticket in tickets:
        try:
            lock_outstanding(ticket, as_now(payment.entry.player_id))
        except RuleError as error:
            why = f"{error.detail} Undo that first, or settle the difference in money."
            raise RuleError(error.code, why) from error
        ticket.withdrawn_by = payment
        mark(ticket, Status.WITHDRAWN)
