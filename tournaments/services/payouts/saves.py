"""Finding the saves that the players agreed, and asking before one is dropped."""

from collections.abc import Iterator
from contextlib import contextmanager

from tournaments.models import AuditLine, Tournament
from tournaments.rules.names import ordinal
from tournaments.services.core.actions import Action
from tournaments.services.core.change import Change, Duty
from tournaments.services.payouts.figures import Figures
from tournaments.services.payouts.payout_plan import plan_of

SET_PAYOUTS = Action("payouts", Duty.DIRECT, undo_duty=Duty.DIRECT)
# A save is stored as typed amounts. Only the start of its reason tells the two apart.
SAVE_REASON = "Save: "


def saves_in_force(event: Tournament) -> list[AuditLine]:
    """The history lines of the saves that made the present prizes, latest first.

    Typing over the amounts, as a void or a change of rake requires, leaves a save standing.
    """
    saves: list[AuditLine] = []
    amounts = list(plan_of(event).amounts)
    for line in event.history.filter(kind=SET_PAYOUTS.kind, undone_at=None).order_by("-pk"):
        if not (amounts and line.undo and line.undo["after"]["amounts"] == amounts):
            break
        if line.reason.startswith(SAVE_REASON):
            saves.append(line)
        amounts = line.undo["before"]["amounts"]
    return saves


@contextmanager
def asking_before_a_save_is_dropped(change: Change) -> Iterator[None]:
    """Wrap it round a change of the payouts. The last paid place is the one that was saved."""
    event = change.tournament
    by_amounts = event.payout_mode == Tournament.PayoutMode.AMOUNTS
    agreed = Figures(event).table.prizes if by_amounts and saves_in_force(event) else ()
    yield
    if not agreed:
        return
    figures, place = Figures(event), len(agreed)
    now = sum(figures.table.prizes[place - 1 : place])
    if now < agreed[-1]:
        change.ask(
            f"This drops the save that the players agreed: {ordinal(place)} place goes from "
            f"{figures.money(agreed[-1])} to {figures.money(now)}."
        )
    elif event.payout_mode != Tournament.PayoutMode.AMOUNTS:
        change.ask("This drops the save that the players agreed.")
