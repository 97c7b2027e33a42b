"""Issuing and spending tickets. Writes here need an open change, and lock the ticket's row."""

from collections.abc import Iterable

from tournaments.models import Payment, Player, Ticket, Tournament
from tournaments.models.purchases import TICKET
from tournaments.rules.errors import RuleError

Status = Ticket.Status


def tickets_held(event: Tournament, player_ids: Iterable[int]) -> dict[int, Ticket]:
    """By player id, the oldest unspent ticket of each for this event."""
    theirs = Ticket.objects.unspent().filter(event=event, player__in=player_ids)
    return {ticket.player_id: ticket for ticket in theirs.order_by("-pk")}


def ticket_to_spend(event: Tournament, player: Player, number: int | None = None) -> Ticket:
    """The one of that number, which `spend` checks, or else their oldest."""
    tickets = Ticket.objects.filter(event=event)
    tickets = tickets.filter(pk=number) if number else tickets.unspent().filter(player=player)
    if ticket := tickets.last():
        return ticket
    raise RuleError("no_ticket", f"{player} holds no unspent ticket for {event}.")


def as_now(player_id: int) -> int:
    """Tickets follow a merge, though a finished satellite's entries do not."""
    return Player.objects.get(pk=player_id).merged_into_id or player_id


def lock_unspent(ticket: Ticket, holder: int | None = None) -> None:
    """Another event's desk holds another lock, so the ticket needs its own."""
    ticket.refresh_from_db(from_queryset=Ticket.objects.select_for_update())
    if ticket.status != Status.UNSPENT:
        raise RuleError("ticket_gone", f"{ticket} has been {ticket.get_status_display().lower()}.")
    if holder not in {None, ticket.player_id}:
        raise RuleError("ticket_gone", f"{ticket} is now held by {ticket.player}.")


def mark(ticket: Ticket, status: str) -> None:
    ticket.status = status
    ticket.save()


def refuse_if_called_off(ticket: Ticket) -> None:
    """Unless its winner has since paid for it, and so owes no more than their other tickets."""
    satellite, winner = ticket.issued_by.tournament, ticket.issued_by.entry.player_id
    if not satellite.cancelled:
        return
    prizes = satellite.payments.filter(entry__player=winner, kind=Payment.Kind.PRIZE)
    others = Ticket.objects.unspent().filter(issued_by__in=prizes).exclude(pk=ticket.pk)
    if sum(payment.paid_out for payment in prizes) > sum(one.value for one in others):
        raise RuleError(
            "ticket_gone",
            f"{ticket} is from {satellite}, which was cancelled. Take it back at that cash desk.",
        )


def spend(ticket: Ticket, holder: int) -> None:
    refuse_if_called_off(ticket)
    lock_unspent(ticket, holder)
    mark(ticket, Status.SPENT)


def give_back(ticket_ids: list[int]) -> None:
    if ticket_ids:
        Ticket.objects.filter(pk__in=ticket_ids).update(status=Status.UNSPENT)


def follow_payment(payment: Payment) -> None:
    """A seat that is handed over issues tickets. Taking it back, or an undo, withdraws them."""
    event, player = payment.tournament, payment.entry.player_id
    if payment.method != TICKET or payment.kind != Payment.Kind.PRIZE:
        return
    if payment.reverses and payment.incoming:
        _withdraw(payment.reverses.tickets.exclude(status=Status.WITHDRAWN), payment)
    elif payment.reverses:
        payment.reverses.withdrawn.update(status=Status.UNSPENT, withdrawn_by=None)
    elif payment.incoming:
        theirs = event.payments.filter(entry__player=player)
        _withdraw(tickets_to_return(theirs, player, payment.amount), payment)
    elif event.is_satellite and event.ticket_for:
        if event.ticket_for.is_over:
            raise RuleError(
                "target_over",
                f"{event.ticket_for} is over, so its ticket would buy nothing. Pay in money, or "
                "choose another event for the tickets in Settings.",
            )
        for _ in range(payment.amount // event.seat_value):
            payment.tickets.create(
                player_id=as_now(player), value=event.seat_value, event=event.ticket_for
            )


def ticket_warnings(payment: Payment) -> list[str]:
    """An event's price can have changed since its satellite was set up."""
    return [
        f"{ticket} is worth more than an entry to {ticket.event} now costs, so that desk will "
        "refuse it. Buy it back, or undo this and change the value of a seat."
        for ticket in payment.tickets.all()
        if ticket.value > ticket.event.buy_in
    ]


def tickets_to_return(prizes: Iterable[Payment], winner: int, amount: int) -> list[Ticket]:
    """Enough of those that these payments issued to cover `amount`, any still in hand first."""
    issued = Ticket.objects.filter(issued_by__in=prizes).exclude(status=Status.WITHDRAWN)
    in_hand, chosen = (Status.UNSPENT, as_now(winner)), []
    for ticket in sorted(issued, key=lambda one: ((one.status, one.player_id) != in_hand, one.pk)):
        if amount > 0:
            chosen.append(ticket)
            amount -= ticket.value
    return chosen


def _withdraw(tickets: Iterable[Ticket], payment: Payment) -> None:
    for ticket in tickets:
        try:
            lock_unspent(ticket, as_now(payment.entry.player_id))
        except RuleError as error:
            why = f"{error.detail} Undo that first, or settle the difference in money."
            raise RuleError(error.code, why) from error
        ticket.withdrawn_by = payment
        mark(ticket, Status.WITHDRAWN)
