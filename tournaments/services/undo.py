"""Undoing a line of the history, with the undoer that its action declares."""

from collections.abc import Mapping
from functools import cache
from importlib import import_module
from pkgutil import walk_packages

from django.utils import timezone

from tournaments import services
from tournaments.models import AuditLine
from tournaments.rules.errors import RuleError
from tournaments.services.cash.money_sentences import money_sentences
from tournaments.services.core import conversation, history
from tournaments.services.core.actions import UNDO, UNDOABLE, Action
from tournaments.services.core.change import Actor, changing
from tournaments.services.core.roles import duties_of


@cache
def undoable_actions() -> Mapping[str, Action]:
    """Every action that can be undone, by kind. Importing a service declares its actions."""
    for module in walk_packages(services.__path__, f"{services.__name__}."):
        import_module(module.name)
    return UNDOABLE


def may_undo(actor: Actor, line: AuditLine) -> bool:
    action = undoable_actions().get(line.kind)
    if action is None or not line.undoable:
        return False
    if line.tournament and line.tournament.cancelled and not action.if_cancelled:
        return False
    return action.undo_duty in duties_of(actor)


def undo(actor: Actor, line: AuditLine) -> str:
    """Undoes a line of the history. Returns the text of the line that records the undo."""
    action = undoable_actions().get(line.kind)
    if not (action and action.undoer and action.undo_duty and line.tournament) or line.undo is None:
        raise RuleError("cannot_undo", "That line of the history has nothing to undo.")
    with changing(
        actor,
        line.tournament,
        action.undo_duty,
        even_if_closed=action.if_closed,
        even_if_cancelled=action.if_cancelled,
        cash_only=action.cash_only,
    ) as change:
        if not AuditLine.objects.filter(pk=line.pk, undone_at=None).update(
            undone_at=timezone.now()
        ):
            raise RuleError("already_undone", "That has already been undone.")
        # Another action may have rewritten what this line undoes since it was read.
        line.refresh_from_db(fields=["undo"])
        if action.of_flight:
            # A line from before there were flights belongs to the first.
            change.flight_id = line.flight_id or change.tournament.flight_list[0].pk
        also = action.undoer(change, line.undo)
        if also:
            change.warn(history.render([AuditLine(summary=also)])[0].text)
        said = " ".join([also or "", *money_sentences(conversation.money_rows())]).strip()
        return change.log(UNDO, f"Undid: {line.summary}" + (f". {said}" if said else "")).summary
