"""Changing an event's payout table, and keeping its versions.

A fixed table stays as it is, even if a later release would round it differently. Such a version
stores, in `stands_for`, the prizes that this release makes of its pool and plan. While the event
works out to those prizes, nothing has changed, so the fixed table is used.
"""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any

from django.db import transaction

from tournaments.models import ExtraPrize, Payment, PayoutVersion, Tournament
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.limits import MAX_PLACES
from tournaments.rules.names import clean_reason, clean_text
from tournaments.rules.payouts import PayoutPlan, PayoutTable, check_plan, tiers
from tournaments.rules.planner import Scenario
from tournaments.services.core.actions import Action
from tournaments.services.core.change import Actor, Change, Duty, changing, deal_in_force, lock
from tournaments.services.payouts.figures import Figures
from tournaments.services.payouts.payout_plan import (
    plan_from_json,
    plan_of,
    plan_to_json,
    store_plan,
)
from tournaments.services.payouts.payout_projection import is_as_published, projection_of
from tournaments.services.payouts.saves import SET_PAYOUTS

SET_EXTRA_PRIZES = Action("extra_prizes", Duty.DIRECT, undo_duty=Duty.DIRECT)


Mode = Tournament.PayoutMode
MAX_EXTRA_PRIZES = 100
# Settings that move the table by field size, though not the prizes for what is already sold.
MOVES_PROJECTION = frozenset(
    {"buy_in", "fixed_fee", "bounty", "entry_charity", "entry_staff", "capacity", "currency"}
    | {"season_fund", "season_fund_percent", "milestone_chips"}
)


def set_plan(
    actor: Actor,
    tournament: Tournament,
    plan: PayoutPlan,
    *,
    reason: str = "",
    seen: int | None = None,
) -> None:
    reason = clean_reason(reason, required=False)
    with changing(actor, tournament, SET_PAYOUTS) as change:
        change.setup_changed(seen)
        before = plan_to_json(plan_of(tournament))
        _apply_plan(change, plan, reason or "Payouts changed")
        if plan.mode == Mode.AMOUNTS:
            _check_amounts_match(Figures(tournament), plan.amounts)
        summary = f"Set the payouts: {Mode(plan.mode).label.lower()}"
        after = plan_to_json(plan_of(tournament))
        change.log(SET_PAYOUTS, summary, reason=reason, undo={"before": before, "after": after})


def set_percentages(
    actor: Actor, tournament: Tournament, percentages: Sequence[Decimal], **options: Any
) -> None:
    plan = replace(plan_of(tournament), mode=Mode.PERCENTAGES, percentages=tuple(percentages))
    set_plan(actor, tournament, plan, **options)


def set_amounts(
    actor: Actor, tournament: Tournament, amounts: Sequence[int], **options: Any
) -> None:
    plan = replace(plan_of(tournament), mode=Mode.AMOUNTS, amounts=tuple(amounts))
    set_plan(actor, tournament, plan, **options)


def apply_scenario(
    actor: Actor,
    tournament: Tournament,
    scenario: Scenario,
    *,
    seen: int | None = None,
    keep_counting: bool = True,
) -> None:
    """Applies a planner's plan. `keep_counting` keeps the event's `paid_of_players` setting."""
    if scenario.currency != tournament.currency:
        raise RuleError(
            "other_currency",
            f"This plan is in {scenario.currency}, but {tournament} is in {tournament.currency}. "
            "Change the plan's currency first.",
        )
    plan = scenario.plan
    if keep_counting:
        plan = replace(plan, paid_of_players=tournament.paid_of_players)
    set_plan(actor, tournament, plan, reason="Applied from the planner", seen=seen)


def set_extra_prizes(
    actor: Actor, tournament: Tournament, prizes: Sequence[tuple[int, str]]
) -> None:
    """Replace the non-cash prizes with these (place, description) pairs."""
    with changing(actor, tournament, SET_EXTRA_PRIZES) as change:
        before = list(tournament.extra_prizes.values_list("place", "description"))
        _store_extra_prizes(change, {"prizes": prizes})
        change.log(SET_EXTRA_PRIZES, "Changed the non-cash prizes", undo={"prizes": before})


@transaction.atomic
def add_extra_prize(
    actor: Actor, tournament: Tournament, places: Sequence[int], description: str
) -> None:
    lock(tournament)
    prizes = list(tournament.extra_prizes.values_list("place", "description"))
    set_extra_prizes(actor, tournament, prizes + [(place, description) for place in places])


@transaction.atomic
def remove_extra_prize(actor: Actor, tournament: Tournament, prize_id: int) -> None:
    lock(tournament)
    prizes = list(tournament.extra_prizes.all())
    kept = [(one.place, one.description) for one in prizes if one.pk != prize_id]
    if len(kept) == len(prizes):
        raise RuleError("changed_since", "The non-cash prizes have just changed. Try again.")
    set_extra_prizes(actor, tournament, kept)


def pool_changed(change: Change, reason: str) -> None:
    """Call after anything that may move the pool or the number of players."""
    refuse_after_deal(change.tournament)
    change.play_changed()
    if not change.tournament.registration_open:
        save_version(change, reason)


def plan_changed(change: Change, reason: str) -> None:
    """Call after the plan changes. It also stores a projection if players saw the old plan."""
    pool_changed(change, reason)
    if change.tournament.registration_open and change.tournament.was_ever_published:
        save_version(change, reason, always=True)


def projection_changed(change: Change, reason: str) -> None:
    """Call after a change of any setting in MOVES_PROJECTION."""
    if change.tournament.published_at and change.tournament.registration_open:
        save_version(change, reason)


def bounty_forfeited(change: Change, reason: str) -> None:
    """Updates the prizes for a forfeited bounty. Under a deal, only the best prize left changes."""
    if not change.tournament.agreements.in_force().exists():
        pool_changed(change, reason)
        return
    figures = Figures(change.tournament)
    prizes = list(figures.table.prizes or (0,))
    if difference := figures.pool.prize_pool - figures.table.for_bags - sum(prizes):
        prizes[figures.qualified] += difference
        _store_version(figures, replace(figures.table, prizes=tuple(prizes)), reason)


def save_version(change: Change, reason: str, *, always: bool = False) -> None:
    """Keep the table as a new version, if it differs from the last."""
    figures = Figures(change.tournament)
    table, last = table_to_store(figures), figures.version
    if change.tournament.registration_open:
        same = is_as_published(figures)
    else:
        now = (False, figures.pool.prize_pool, table.prizes, table.seats)
        same = last is not None and now == (last.is_projection, last.pool, last.prizes, last.seats)
        same = same and figures.table.for_bags == table.for_bags
    if always or not same:
        _store_version(figures, table, reason)
        change.play_changed()


def refuse_after_deal(tournament: Tournament) -> None:
    if deal := deal_in_force(tournament):
        if deal.by_count:
            detail = "The event was finished by chip count. Undo that first."
        else:
            detail = (
                "The players have accepted a deal on the pool as it stands. Undo the deal first."
            )
        raise RuleError("deal_accepted", detail)


def refuse_if_unassigned(figures: Figures) -> None:
    if difference := figures.table.unassigned:
        raise RuleError(
            "payouts_unassigned",
            f"The typed prizes are {figures.money(abs(difference))} "
            f"{'short of' if difference > 0 else 'more than'} the prize pool. "
            "Correct the payouts first.",
        )


def _store_version(figures: Figures, table: PayoutTable, reason: str) -> None:
    tournament, warnings = figures.tournament, list(table.warnings)
    if tournament.payments.in_force().filter(kind=Payment.Kind.PRIZE).exists():
        warnings.append(
            "Some prizes were paid from an earlier version of this table. "
            "The cash desk shows who is now owed or was overpaid."
        )
    PayoutVersion.objects.create(
        tournament=tournament,
        number=figures.version.number + 1 if figures.version else 1,
        is_projection=tournament.registration_open,
        entries=figures.field.entries,
        pool=figures.pool.prize_pool,
        tiers=tier_rows(table.prizes),
        seats=table.seats,
        for_bags=table.for_bags,
        warnings=list(dict.fromkeys(warnings)),
        projection=projection_of(figures) if tournament.registration_open else None,
        reason=reason,
    )


def _apply_plan(change: Change, plan: PayoutPlan, reason: str) -> None:
    check_plan(plan)
    store_plan(change.tournament, plan)
    # Storing rounds to the columns' decimals, and what is stored must still add up.
    check_plan(plan_of(change.tournament))
    plan_changed(change, reason)


def _check_amounts_match(figures: Figures, amounts: Sequence[int]) -> None:
    for_bags = figures.planned_table.for_bags
    if sum(amounts) != figures.pool.prize_pool - for_bags:
        after_bags = ", once surrendered bags are paid" if for_bags else ""
        raise RuleError(
            "amounts_do_not_match",
            f"The prizes add up to {figures.money(sum(amounts))}, but the prize pool is "
            f"{figures.money(figures.pool.prize_pool - for_bags)}{after_bags}.",
        )
    if 0 < figures.field.players < len(amounts) and not figures.tournament.registration_open:
        raise RuleError(
            "too_many_places",
            f"{len(amounts)} places cannot be paid to {figures.field.players} players.",
        )


def _store_extra_prizes(change: Change, data: dict[str, Any]) -> None:
    rows = []
    if len(data["prizes"]) > MAX_EXTRA_PRIZES:
        raise invalid("description", f"An event can have {MAX_EXTRA_PRIZES} non-cash prizes.")
    for place, description in data["prizes"]:
        if not 1 <= place <= MAX_PLACES:
            raise invalid("place", f"A place is a number from 1 to {MAX_PLACES:,}.")
        description = clean_text(description, "description", required=True)
        rows.append(ExtraPrize(tournament=change.tournament, place=place, description=description))
    change.tournament.extra_prizes.all().delete()
    ExtraPrize.objects.bulk_create(rows)
    change.setup_changed()


@SET_PAYOUTS.undone_by
def _undo_plan(change: Change, data: dict[str, Any]) -> None:
    if plan_of(change.tournament) != plan_from_json(data["after"]):
        raise RuleError("changed_since", "The payouts have changed again since. Undo that first.")
    change.setup_changed()
    _apply_plan(change, plan_from_json(data["before"]), "Change of payouts undone")


@SET_EXTRA_PRIZES.undone_by
def _undo_extra_prizes(change: Change, data: dict[str, Any]) -> None:
    # Each line holds the whole list as it was before, so it would wipe out any later change.
    for line in change.tournament.history.filter(kind=SET_EXTRA_PRIZES.kind).order_by("-pk"):
        if line.undone_at is None:
            raise RuleError(
                "changed_since", "The non-cash prizes have changed again since. Undo that first."
            )
        if line.undo == data:
            break
    _store_extra_prizes(change, data)


def table_to_store(figures: Figures) -> PayoutTable:
    event, planned = figures.tournament, figures.planned_table
    if event.registration_open:
        return planned
    same_pool = event.payout_versions.filter(pool=figures.pool.prize_pool)
    for version in same_pool.exclude(stands_for=[]).exclude(stands_for__isnull=True):
        if version.stands_for == tier_rows(planned.prizes):
            return replace(planned, prizes=version.prizes, warnings=tuple(version.warnings))
    return planned


def tier_rows(prizes: tuple[int, ...]) -> list[list[int]]:
    return [[tier.place_from, tier.place_to, tier.amount] for tier in tiers(prizes)]


def note_older_tables() -> None:
    """After an upgrade, looks once at each version that an earlier release stored."""
    unchecked = PayoutVersion.objects.filter(stands_for__isnull=True)
    for event in Tournament.objects.filter(pk__in=unchecked.values("tournament")):
        figures = Figures(event)
        version = figures.version
        if not version or event.registration_open or version.pool != figures.pool.prize_pool:
            continue
        if version.prizes != figures.planned_table.prizes:
            rows = tier_rows(figures.planned_table.prizes)
            unchecked.filter(pk=version.pk).update(stands_for=rows)
    unchecked.update(stands_for=[])
