"""Donations and raffle sales, which go into the same cash box and wholly to the charity."""

from typing import Any

from tournaments.models import Donation, Method, Tournament
from tournaments.models.purchases import check_method
from tournaments.rules.errors import invalid
from tournaments.rules.limits import MAX_AMOUNT
from tournaments.rules.names import clean_reason
from tournaments.services.cash.payments import MONEY_METHODS
from tournaments.services.core.actions import Action
from tournaments.services.core.change import Actor, Change, Duty, changing
from tournaments.services.core.roles import account_of
from tournaments.services.payouts.figures import Figures

DONATE = Action("donation", Duty.DESK, undo_duty=Duty.DESK, if_cancelled=True, cash_only=True)


def record_donation(
    actor: Actor,
    tournament: Tournament,
    amount: int,
    kind: str = Donation.Kind.DONATION,
    method: str = Method.CASH,
    note: str = "",
) -> Donation:
    """The note is stored only in the history, where erasing a person can remove their name."""
    if not 0 < amount <= MAX_AMOUNT:
        raise invalid("amount", "Give an amount above zero.")
    if kind not in Donation.Kind.values:
        raise invalid("kind", "Choose a donation or a raffle sale.")
    check_method(method, MONEY_METHODS)
    note = clean_reason(note, required=False)
    with changing(actor, tournament, DONATE) as change:
        row = tournament.donations.create(
            kind=kind, amount=amount, method=method, cashier=account_of(actor)
        )
        summary = f"{row.get_kind_display()} of {Figures(tournament).money(amount)} ({method})"
        change.log(DONATE, summary, reason=note, undo={"donation": row.pk})
        return row


@DONATE.undone_by
def _undo(change: Change, data: dict[str, Any]) -> None:
    donations = change.tournament.donations
    row = donations.get(pk=data["donation"])
    same = {name: getattr(row, name) for name in ("kind", "amount", "method")}
    donations.create(reverses=row, cashier=account_of(change.actor), **same)
