"""Passing a ticket on, and buying it back. Both are kept in its satellite's history."""

from typing import Any

from tournaments.models import BuyBack, Method, Player, Ticket
from tournaments.models.purchases import check_method
from tournaments.rules.errors import invalid
from tournaments.rules.names import clean_reason
from tournaments.services.core.actions import Action
from tournaments.services.core.change import Actor, Change, Duty, changing
from tournaments.services.core.history import mention
from tournaments.services.core.roles import account_of
from tournaments.services.core.row_locks import lock_tables_and_tickets, locked
from tournaments.services.payouts.figures import Figures
from tournaments.services.players.exclusions import refuse_if_excluded
from tournaments.services.players.player_records import refuse_if_gone
from tournaments.services.tickets.holding import as_now, lock_outstanding, lock_unspent, mark

# A ticket outlives its satellite's books, and moves no money in them.
_ANY_TIME: dict[str, Any] = {"if_closed": True, "if_cancelled": True, "cash_only": True}
PASS_TICKET = Action("pass_ticket", Duty.DIRECT, undo_duty=Duty.DIRECT, **_ANY_TIME)
BUY_BACK = Action("buy_back", Duty.DIRECT, undo_duty=Duty.DIRECT, **_ANY_TIME)
KINDS = [PASS_TICKET.kind, BUY_BACK.kind]
BUY_BACK_METHODS = [Method.CASH, Method.CARD, Method.TRANSFER]


def pass_ticket(
    actor: Actor, ticket: Ticket, to: Player, reason: str, *, holder: int | None = None
) -> None:
    """Gives a ticket to another player. `holder` is the id of the holder that the screen showed."""
    reason = clean_reason(reason)
    with changing(actor, ticket.issued_by.tournament, PASS_TICKET) as change:
        to.refresh_from_db(from_queryset=locked(Player.objects.all()))
        refuse_if_gone(to)
        refuse_if_excluded([to.pk])
        lock_unspent(ticket, holder)
        if ticket.player_id == to.pk:
            raise invalid("player", f"{to} already holds {str(ticket).lower()}.")
        undo = {"ticket": ticket.pk, "from": ticket.player_id, "to": to.pk}
        summary = f"Passed ticket {ticket.pk} from {mention(ticket.player_id)} to {mention(to.pk)}"
        ticket.player = to
        ticket.save()
        change.log(PASS_TICKET, summary, reason=reason, undo=undo)


def buy_back(
    actor: Actor,
    ticket: Ticket,
    reason: str,
    method: str = Method.CASH,
    *,
    holder: int | None = None,
) -> None:
    """Buys a ticket back at its whole value."""
    reason = clean_reason(reason)
    check_method(method, BUY_BACK_METHODS)
    with changing(actor, ticket.issued_by.tournament, BUY_BACK) as change:
        lock_unspent(ticket, holder)
        mark(ticket, Ticket.Status.BOUGHT_BACK)
        row = ticket.buy_backs.create(method=method, cashier=account_of(actor))
        paid = f"{Figures(change.tournament).money(ticket.value)} ({method})"
        summary = f"Bought ticket {ticket.pk} back from {mention(ticket.player_id)} for {paid}"
        change.log(BUY_BACK, summary, reason=reason, undo={"buy_back": row.pk})


@PASS_TICKET.undone_by
def _undo_pass(change: Change, data: dict[str, Any]) -> None:
    ticket = Ticket.objects.get(pk=data["ticket"])
    lock_outstanding(ticket, as_now(data["to"]))
    ticket.player_id = as_now(data["from"])
    ticket.save()


@BUY_BACK.undone_by
def _undo_buy_back(change: Change, data: dict[str, Any]) -> None:
    lock_tables_and_tickets()
    row = BuyBack.objects.get(pk=data["buy_back"])
    row.ticket.buy_backs.create(method=row.method, reverses=row, cashier=account_of(change.actor))
    mark(row.ticket, Ticket.Status.UNSPENT)
