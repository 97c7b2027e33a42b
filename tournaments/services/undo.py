"""Undoing a line of the history, with the undoer that its service provides."""

from collections.abc import Callable
from typing import Any

from django.utils import timezone

from tournaments.models import AuditLine
from tournaments.rules.errors import RuleError
from tournaments.services import (
    agreements,
    alternates,
    cash_counts,
    clock,
    closing,
    corrections,
    events,
    levels,
    lifecycle,
    payments,
    payouts,
    seating,
    stacks,
    voids,
)
from tournaments.services.change import Actor, Change, Duty, changing
from tournaments.services.roles import duties_of

# It may return a sentence on what else follows, such as a refund.
Undoer = Callable[[Change, dict[str, Any]], str | None]
_SERVICES: list[Any] = [
    agreements,
    cash_counts,
    clock,
    closing,
    corrections,
    events,
    levels,
    lifecycle,
    payments,
    payouts,
    alternates,
    seating,
    stacks,
    voids,
]
_UNDOERS: dict[str, tuple[Undoer, Duty]] = {
    kind: (undoer, service.UNDO_DUTY)
    for service in _SERVICES
    for kind, undoer in service.UNDOERS.items()
}


def may_undo(actor: Actor, line: AuditLine) -> bool:
    if line.undo is None or line.undone_at or line.kind not in _UNDOERS:
        return False
    return _UNDOERS[line.kind][1] in duties_of(actor)


def undo(actor: Actor, line: AuditLine) -> str:
    """Returns the sentence that the history now ends with."""
    if line.tournament is None or line.undo is None or line.kind not in _UNDOERS:
        raise RuleError("cannot_undo", "That line of the history has nothing to undo.")
    undoer, duty = _UNDOERS[line.kind]
    with changing(actor, line.tournament, duty) as change:
        if not AuditLine.objects.filter(pk=line.pk, undone_at=None).update(
            undone_at=timezone.now()
        ):
            raise RuleError("already_undone", "That has already been undone.")
        # Another action may have rewritten what this line undoes since it was read.
        line.refresh_from_db(fields=["undo"])
        also = undoer(change, line.undo)
        return change.log("undo", f"Undid: {line.summary}" + (f". {also}" if also else "")).summary
