"""Finding the saves that the players agreed."""

from tournaments.models import AuditLine, Tournament
from tournaments.services.core.actions import Action
from tournaments.services.core.change import Duty
from tournaments.services.payouts.payout_plan import plan_of

SET_PAYOUTS = Action("payouts", Duty.DIRECT, undo_duty=Duty.DIRECT)
# A save is stored as typed amounts. Only the start of its reason tells the two apart.
SAVE_REASON = "Save: "


def saves_in_force(event: Tournament) -> list[AuditLine]:
    """The history lines of the saves that made the present prizes, latest first.

    Typing over the amounts, as a void or a change of rake requires, leaves a save standing.
    """
    saves: list[AuditLine] = []
    lines = event.history.filter(kind=SET_PAYOUTS.kind, undone_at=None).order_by("-pk")
    if not any(line.reason.startswith(SAVE_REASON) for line in lines):
        return []
    amounts = list(plan_of(event).amounts)
    for line in lines:
        if not (amounts and line.undo and line.undo["after"]["amounts"] == amounts):
            break
        if line.reason.startswith(SAVE_REASON):
            saves.append(line)
        amounts = line.undo["before"]["amounts"]
    return saves
