"""Paying money to a player whose prize includes a ticket, or did before a correction."""

from typing import NamedTuple

from tournaments.models import Payment
from tournaments.models.tickets import OUTSTANDING
from tournaments.services.cash.winnings import Winnings
from tournaments.services.core.change import Change
from tournaments.services.payouts.figures import Figures


class TicketPart(NamedTuple):
    not_in_money: int = 0  # of the prize that is due
    handed_over: int = 0  # as a ticket, on the same slip as the money


def ticket_part(change: Change, winnings: Winnings, amount: int | None) -> TicketPart:
    """Keeps a ticket's value out of a payment of `amount` in money, or asks before it goes in.

    With no amount, everything is paid: the ticket as a ticket, and the rest in money.
    """
    kept = winnings.due - winnings.cash_due
    if not (winnings.by_ticket_places and kept):
        return TicketPart()
    event, player = change.tournament, winnings.entry.player
    target = event.ticket_for
    if amount is not None and amount <= winnings.cash_due:
        return TicketPart(kept)
    if target and target.is_over:
        change.ask(f"{target} is over, so this pays {player} money in place of its ticket.")
        return TicketPart()
    if amount is None and winnings.gets_ticket_and_cash:
        return TicketPart(kept, kept)
    if amount is None and winnings.cash_due:
        return TicketPart(kept)
    wins = "wins" if winnings.seat_to_give else "may yet win"
    value = Figures(event).money(event.prize_ticket_value)
    change.ask(f"{player} {wins} a {value} ticket for {target}. This pays money in its place.")
    return TicketPart()


def keeps_lost_ticket(change: Change, winnings: Winnings, paid_out: int) -> bool:
    """Whether this money squares the prize of a player who still has a ticket that they lost."""
    is_square = paid_out == winnings.balance(Payment.Kind.PRIZE)
    if not (winnings.by_ticket_places and is_square and winnings.tickets_not_won):
        return False
    if paid_out > 0:
        change.ask(
            *(
                f"{ticket} is no longer won. Paying {winnings.entry.player} the rest in money "
                "leaves it with them, as a part of their prize."
                for ticket in winnings.tickets_not_won
                if ticket.status in OUTSTANDING
            )
        )
    return True
