"""Counting the box and the chips."""

from typing import Any

from tournaments.models import CashCount, Tournament
from tournaments.rules.errors import invalid
from tournaments.rules.limits import MAX_AMOUNT, MAX_CHIPS
from tournaments.services.change import Actor, Change, Duty, changing
from tournaments.services.roles import account_of


def record_count(
    actor: Actor,
    tournament: Tournament,
    *,
    opening_float: int = 0,
    cash: int | None = None,
    chips: int | None = None,
) -> CashCount:
    """None stands for what was not counted."""
    for field, value, most in (
        ("opening_float", opening_float, MAX_AMOUNT),
        ("cash", cash, MAX_AMOUNT),
        ("chips", chips, MAX_CHIPS),
    ):
        if value is not None and not 0 <= value <= most:
            raise invalid(field, f"That count is {'negative' if value < 0 else 'too large'}.")
    with changing(actor, tournament, Duty.DESK) as change:
        counted = [name for name, n in (("the cash", cash), ("the chips", chips)) if n is not None]
        if not (counted or opening_float or tournament.cash_counts.exists()):
            raise invalid("cash", "Give the cash or the chips that you counted, or the float.")
        count = CashCount.objects.create(
            tournament=tournament,
            opening_float=opening_float,
            cash=cash,
            chips=chips,
            cashier=account_of(actor),
        )
        # No figures here: every role reads the history.
        summary = f"Counted {' and '.join(counted)}" if counted else "Set the float"
        change.log("cash_count", summary, undo={"count": count.pk})
        return count


def _undo(change: Change, data: dict[str, Any]) -> None:
    change.tournament.cash_counts.filter(pk=data["count"]).delete()


UNDO_DUTY = Duty.DESK
UNDOERS = {"cash_count": _undo}
