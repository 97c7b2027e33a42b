"""Payout plans kept for use in any event, whatever its currency."""

from dataclasses import replace

from django.db import transaction

from tournaments.models import HouseStructure, Tournament
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.names import clean_text
from tournaments.rules.payouts import PayoutPlan, check_plan
from tournaments.services.core import history
from tournaments.services.core.actions import Action
from tournaments.services.core.roles import Actor, Duty
from tournaments.services.core.row_locks import lock_rows
from tournaments.services.core.shown import refuse_unless_as_shown
from tournaments.services.payouts import prize_table
from tournaments.services.payouts.payout_plan import plan_from_json, plan_to_json

EDIT_HOUSE_STRUCTURE = Action("house_structure", Duty.DIRECT)


MODES = ("curve", "weights", "percentages", "grid")


def save(
    actor: Actor, name: str, plan: PayoutPlan, structure: HouseStructure | None = None
) -> HouseStructure:
    """Saves a house structure. Events that already use it keep their own copy."""
    EDIT_HOUSE_STRUCTURE.check(actor)
    name = clean_text(name, "name", required=True)
    if plan.mode not in MODES:
        raise RuleError(
            "not_reusable", "Amounts belong to one event. Keep a curve, percentages or a grid."
        )
    plan = replace(plan, amounts=(), first_prize=None, last_prize=None, seat_value=0, unit=1)
    plan = replace(plan, min_first_prize=None)
    check_plan(plan)
    structure = structure or HouseStructure()
    with transaction.atomic():
        lock_rows(HouseStructure.objects.filter(pk=structure.pk))
        refuse_unless_as_shown(actor)
        if HouseStructure.objects.filter(name=name).exclude(pk=structure.pk).exists():
            raise invalid("name", f"A house structure is already called “{name}”.")
        structure.name, structure.plan = name, plan_to_json(plan)
        structure.save()
        history.record(actor, None, EDIT_HOUSE_STRUCTURE, f"Saved the house structure “{name}”")
    return structure


def delete(actor: Actor, structure: HouseStructure) -> None:
    EDIT_HOUSE_STRUCTURE.check(actor)
    with transaction.atomic():
        structure.delete()
        summary = f"Deleted the house structure “{structure.name}”"
        history.record(actor, None, EDIT_HOUSE_STRUCTURE, summary)


def apply(
    actor: Actor, tournament: Tournament, structure_id: int, *, reason: str = ""
) -> HouseStructure:
    """Gives an event a house structure. It keeps its own rounding unit and least first prize."""
    structure = HouseStructure.objects.filter(pk=structure_id).first()
    if structure is None:
        raise invalid("house_structure", "That house structure no longer exists.")
    plan = replace(
        plan_from_json(structure.plan),
        unit=tournament.rounding_unit,
        min_first_prize=tournament.min_first_prize,
    )
    prize_table.set_plan(
        actor, tournament, plan, reason=reason or f"House structure: {structure.name}"
    )
    return structure
