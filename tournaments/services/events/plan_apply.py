"""Giving an event a plan from the planner, and showing first what that would replace."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from tournaments.models import Tournament
from tournaments.rules.errors import RuleError
from tournaments.rules.payouts.wording import Grid, format_percent, prize_rows
from tournaments.rules.planner import Scenario
from tournaments.services.core.change import Actor, lock
from tournaments.services.core.conversation import Said, one_step, rehearsal
from tournaments.services.events import event_setup
from tournaments.services.events.event_rules import MONEY_SETTINGS, SETTINGS
from tournaments.services.payouts import prize_table
from tournaments.services.payouts.figures import Figures
from tournaments.services.payouts.payout_plan import plan_of
from tournaments.services.payouts.payout_projection import payout_rule
from tournaments.services.payouts.saves import saves_in_force

Mode = Tournament.PayoutMode
# The settings that the planner's tick box names. Changing any other has to be confirmed.
_EXPECTED = {"buy_in", "fixed_fee", "rake_percent", "guarantee", "addon_price", "rebuy_price"}


@dataclass(frozen=True)
class Replacement:
    warnings: list[str]
    changes: list[tuple[str, str, str]]  # (setting, now, after)
    grid: Grid
    seen: int
    needs_confirming: bool
    questions: list[str]  # what the services ask, which the page's button confirms
    reason_wanted: str  # why a reason must be typed, if one must


def apply_plan(
    actor: Actor,
    event: Tournament,
    scenario: Scenario,
    settings: Mapping[str, Any],
    *,
    seen: int | None = None,
    reason: str = "",
) -> None:
    """Stores the plan and `settings` together, or neither."""
    with one_step():
        prize_table.apply_scenario(actor, event, scenario, seen=seen, keep_counting=False)
        if any(getattr(event, name) != value for name, value in settings.items()):
            event_setup.update_event(actor, event, settings, reason=reason)


def replacement(
    actor: Actor, event: Tournament, scenario: Scenario, settings: Mapping[str, Any]
) -> Replacement:
    """Applies the plan and takes it back, so that what is shown is what would be stored."""
    with rehearsal() as said:
        return _rehearsed(actor, event, scenario, settings, said)


def _rehearsed(
    actor: Actor, event: Tournament, scenario: Scenario, settings: Mapping[str, Any], said: Said
) -> Replacement:
    lock(event)
    now, trial = Figures(event), Tournament.objects.get(pk=event.pk)
    prizes, rule = now.table.prizes, payout_rule(event, plan_of(event), now.locale)
    warnings = _warnings(event, scenario)
    reason_wanted = ""
    try:
        apply_plan(actor, trial, scenario, settings)
    except RuleError as error:
        if error.field != "reason":
            raise
        reason_wanted = error.detail
        apply_plan(actor, trial, scenario, settings, reason="A rehearsal")
    after = Figures(trial)
    changed = [name for name in settings if getattr(event, name) != getattr(trial, name)]
    changes = [("Paid", rule, payout_rule(trial, plan_of(trial), now.locale))]
    changes += [
        (str(SETTINGS[name].verbose_name).capitalize(), _shown(now, name), _shown(after, name))
        for name in changed
    ]
    tables = [prizes, after.table.prizes]
    grid = Grid(
        ["Now", "With the plan"],
        prize_rows(tables, event.currency, now.locale),
        [now.money(sum(table)) for table in tables],
    )
    ask = bool(warnings or said.questions or reason_wanted) or not _EXPECTED.issuperset(changed)
    if now.field.entries:
        warnings += after.table.warnings
    return Replacement(
        warnings, changes, grid, event.setup_revision, ask, said.questions, reason_wanted
    )


def _warnings(event: Tournament, scenario: Scenario) -> list[str]:
    found = []
    if not event.registration_open:
        found.append("Registration has closed, so this replaces the final table.")
    elif event.started_at:
        found.append("This event is being played.")
    # The service that sets the payouts asks about a save.
    if event.payout_mode not in (Mode.CURVE, scenario.plan.mode) and not saves_in_force(event):
        found.append(f"It stops paying by {Mode(event.payout_mode).label.lower()}.")
    return found


def _shown(figures: Figures, name: str) -> str:
    value = getattr(figures.tournament, name)
    if name in MONEY_SETTINGS:
        return figures.money(value)
    return format_percent(value, figures.locale) if name.endswith("percent") else str(value)
