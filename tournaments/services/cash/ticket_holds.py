"""Puts a ticket on hold while the results say that its seat is not won."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from django.db import transaction

from tournaments.models import Ticket, Tournament
from tournaments.models.purchases import TICKET
from tournaments.services.cash.winnings import all_winnings
from tournaments.services.core import conversation
from tournaments.services.core.change import Change, lock
from tournaments.services.core.row_locks import lock_tables_and_tickets
from tournaments.services.payouts.figures import Figures

Status = Ticket.Status


@contextmanager
def tickets_follow_results(change: Change) -> Iterator[None]:
    yield
    if change.tournament.has_issued_tickets:
        hold_or_release(change.tournament)


def hold_or_release(satellite: Tournament) -> None:
    """Matches tickets to the results. A spent one is marked too, in case a void gives it back."""
    lock_tables_and_tickets()
    lost = {
        ticket.pk
        for winnings in all_winnings(Figures(satellite))
        for ticket in winnings.tickets_not_won
    }
    issued = Ticket.objects.filter(issued_by__tournament=satellite).exclude(status=Status.WITHDRAWN)
    for ticket in issued.order_by("pk"):
        is_won, status = ticket.pk not in lost, ticket.status
        if status in {Status.UNSPENT, Status.HELD}:
            status = Status.UNSPENT if is_won else Status.HELD
        if (is_won, status) != (ticket.is_won, ticket.status):
            _say(ticket, status, is_won)
            ticket.is_won, ticket.status = is_won, status
            ticket.save(update_fields=["is_won", "status"])


def ask_about_seats_paid(change: Change) -> None:
    """Asks before a satellite's target changes, since seats already paid get no new ticket."""
    event = change.tournament
    if paid := sum(one.paid_out for one in event.payments.winnings().filter(method=TICKET)):
        later = f"a ticket for {event.ticket_for}" if event.ticket_for else "no ticket"
        change.ask(
            f"{Figures(event).money(paid)} has already been paid as seats, and no ticket is issued "
            f"or changed for that until it is undone and paid again. Later seats get {later}."
        )


def ask_about_ticket_places(change: Change, before: Mapping[str, Any]) -> None:
    """Asks before ticket places end a satellite that is under way. `before` has the old values."""
    event = change.tournament
    if event.started_at and before.get("payout_mode") == Tournament.PayoutMode.SATELLITE:
        change.ask(
            "This event will no longer be a satellite. It plays on to a winner and pays by a "
            "curve, with a ticket as a part of each top prize."
        )


def hold_older_tickets() -> None:
    """Checks tickets from older releases, which did not record whether a seat was still won."""
    unknown = Ticket.objects.filter(is_won=None).exclude(status=Status.WITHDRAWN)
    for satellite in Tournament.objects.filter(pk__in=unknown.values("issued_by__tournament")):
        with transaction.atomic():
            lock(satellite)
            hold_or_release(satellite)


def _say(ticket: Ticket, status: str, is_won: bool) -> None:
    if status == Status.HELD:
        conversation.warn(
            f"{ticket}, which {ticket.player} has, is on hold while its seat is not won."
        )
    elif ticket.status == Status.HELD:
        conversation.tell(f"{ticket}, which {ticket.player} has, can be used again.")
    elif not is_won:
        conversation.warn(
            f"{ticket} is no longer won, but has already been "
            f"{ticket.get_status_display().lower()}. Settle that at the cash desk."
        )
