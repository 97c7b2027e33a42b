"""The payouts that a copy of an event starts with."""

from dataclasses import replace

from tournaments.models import Tournament
from tournaments.rules.payouts import PayoutPlan
from tournaments.services.payouts.figures import Figures
from tournaments.services.payouts.payout_plan import plan_from_json, plan_of
from tournaments.services.payouts.saves import saves_in_force


def plan_to_copy(source: Tournament) -> PayoutPlan:
    """The director's plan, without any save: that was agreed by one night's players."""
    plan, saves = plan_of(source), saves_in_force(source)
    if not saves:
        return plan
    before = plan_from_json((saves[-1].undo or {})["before"])
    overridden = ("mode", "percentages", "amounts", "first_prize", "last_prize", "min_first_prize")
    return replace(plan, **{name: getattr(before, name) for name in overridden})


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
