"""The saves and deals in force, and what a save forbids.

A save is agreed by the players who are left, so whoever went out before it must gain nothing.
"""

from collections.abc import Iterable
from typing import Any

from tournaments.models import AgreedPrize, Agreement, AuditLine, Elimination, Tournament
from tournaments.rules.errors import RuleError
from tournaments.services.core.actions import Action
from tournaments.services.core.change import Duty
from tournaments.services.core.together import for_each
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


@for_each
def agreed_shares(events: list[Tournament]) -> Iterable[Any]:
    """Each agreed share as (entry id, amount, chips, by count), earliest deal first."""
    deals = Agreement.objects.in_force().filter(tournament__in=events)
    shares = AgreedPrize.objects.filter(agreement__in=deals).order_by("agreement", "pk")
    return shares.values_list(
        "agreement__tournament", "entry", "amount", "chips", "agreement__by_count"
    )


def chips_at_the_deal(event: Tournament) -> dict[int, int]:
    """The stacks by entry id, as the latest deal counted them."""
    return {entry: chips for entry, _, chips, _ in agreed_shares(event)}


def latest_save(tournament: Tournament) -> AuditLine | None:
    if tournament.payout_mode != Tournament.PayoutMode.AMOUNTS:
        return None
    return next(iter(saves_in_force(tournament)), None)


def saves_since(elimination: Elimination) -> int:
    """How many of the saves in force were made after this player went out."""
    event = elimination.tournament
    if latest_save(event) is None:
        return 0
    saves = saves_in_force(event)
    later = event.history.filter(undo__has_key="eliminations", pk__gt=saves[-1].pk).values_list(
        "pk", "undo"
    )
    recorded = max(
        (pk for pk, undo in later if undo and elimination.pk in undo["eliminations"]), default=0
    )
    return sum(save.pk > recorded for save in saves)


def refuse_if_field_shrank(tournament: Tournament) -> None:
    """Refuses to shrink the field after a save: those who are out would move up to saved places."""
    if save := latest_save(tournament):
        version = tournament.payout_versions.filter(reason=save.reason).last()
        if version and tournament.entries.counted().count() < version.entries:
            raise RuleError(
                "save_agreed", "The players agreed a save on the field as it stands. Undo it first."
            )
