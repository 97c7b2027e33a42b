"""The payouts that a copy of an event starts with."""

from dataclasses import replace
from typing import Any

from tournaments.models import Tournament
from tournaments.rules.payouts import PayoutPlan
from tournaments.services.core.actions import Action
from tournaments.services.core.change import Duty
from tournaments.services.payouts.figures import Figures
from tournaments.services.payouts.payout_plan import plan_from_json, plan_of
from tournaments.services.payouts.saves import saves_in_force

SETTLE_TICKET_PRIZES = Action("settle_ticket_prizes", Duty.DIRECT, undo_duty=Duty.DIRECT)


def plan_to_copy(source: Tournament) -> PayoutPlan:
    """The director's plan, without any save or raised ticket prize: those were for one night."""
    plan = plan_of(source)
    if saves := saves_in_force(source):
        before = plan_from_json((saves[-1].undo or {})["before"])
        pins = ("first_prize", "last_prize", "min_first_prize")
        plan = _with_parts_of(plan, before, *pins)
    for settled in _settlings(source):
        if plan.amounts and list(plan.amounts) == settled["after"]["plan"]["amounts"]:
            plan = _with_parts_of(plan, plan_from_json(settled["before"]["plan"]))
    return plan


def _with_parts_of(plan: PayoutPlan, before: PayoutPlan, *more: str) -> PayoutPlan:
    names = ("mode", "percentages", "amounts", *more)
    return replace(plan, **{name: getattr(before, name) for name in names})


def settings_before_settling(source: Tournament) -> dict[str, Any]:
    """The settings that settling a short ticket prize changed, as the director had set them."""
    planned: dict[str, Any] = {}
    for settled in _settlings(source):
        for name, after in settled["after"].items():
            if name == "plan" or settled["before"][name] == after:
                continue
            if planned.get(name, getattr(source, name)) == after:
                planned[name] = settled["before"][name]
    if target_id := planned.pop("ticket_for_id", None):
        target = Tournament.objects.filter(pk=target_id, currency=source.currency).first()
        planned |= {"ticket_for": target} if target else {"ticket_places": 0, "seat_value": 0}
    return planned


def _settlings(source: Tournament) -> list[dict[str, Any]]:
    """The terms before and after each settling of ticket prizes that stands, latest first."""
    lines = source.history.filter(kind=SETTLE_TICKET_PRIZES.kind, undone_at=None).order_by("-pk")
    return [line.undo for line in lines if line.undo]


def copy_notes(source: Tournament, copy: Tournament) -> list[str]:
    """Sentences on what a director should know of the copy's payouts."""
    notes = []
    if saves_in_force(source):
        notes.append("The save is left out, so it pays as planned before the save.")
    if source.prize_ticket_value and not copy.ticket_places:
        notes.append(f"{source.ticket_for} is over, so its prizes include no tickets.")
    if amounts := plan_of(copy).amounts:
        total = Figures(copy).money(sum(amounts))
        notes.append(f"Its typed prizes come to {total}: change them if its pool differs.")
    return notes
