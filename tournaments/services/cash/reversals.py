"""Undoing slips, by writing the opposite of each of their rows."""

from collections.abc import Collection, Hashable
from itertools import count

from tournaments.models import Payment, Tournament
from tournaments.rules.errors import RuleError
from tournaments.services.core.change import Change
from tournaments.services.core.roles import account_of
from tournaments.services.entries.purchases import already_void, next_number
from tournaments.services.tickets import holding


def reverse_slips(change: Change, numbers: Collection[int]) -> None:
    """Undoes these slips, which one action wrote in a row. Each is undone by a slip of its own."""
    event, cashier = change.tournament, account_of(change.actor)
    written = event.payments.filter(number__range=(min(numbers), max(numbers)))
    rows = list(written.select_related("entry", "purchase__void"))
    _refuse_if_built_on(event, rows)
    new_numbers = dict(zip(sorted(numbers), count(next_number(Payment, event))))
    reversals = Payment.objects.bulk_create(
        Payment(
            tournament=event,
            number=new_numbers[row.number],
            cashier=cashier,
            entry=row.entry,
            purchase_id=row.purchase_id,
            kind=row.kind,
            amount=row.amount,
            incoming=not row.incoming,
            method=row.method,
            was=row.was,
            reverses=row,
        )
        for row in rows
    )
    for reversal in reversals:
        holding.follow_payment(reversal)


def _refuse_if_built_on(event: Tournament, rows: list[Payment]) -> None:
    """Undoing a payment that was since taken back would return the money twice."""
    later = event.payments.in_force().filter(number__gt=rows[-1].number).select_related("entry")
    latest = {_subject(row, row.incoming): row.number for row in later}
    for row in rows:
        if row.purchase and hasattr(row.purchase, "void"):
            raise already_void(row.purchase)
        if newer := latest.get(_subject(row, not row.incoming)):
            raise RuleError("changed_since", f"Slip {newer} builds on this one. Undo that first.")


def _subject(row: Payment, incoming: bool) -> Hashable:
    """A row is about one purchase, or about one kind of a player's winnings in one direction."""
    return row.purchase_id or (row.entry.player_id, row.kind, incoming)
