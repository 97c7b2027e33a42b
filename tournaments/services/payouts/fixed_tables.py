"""A payout table that was fixed stays as it is, though a later release would round it otherwise.

Such a version notes the prizes that today's rounding makes of its pool and plan. Whenever the
event works out to those prizes, its pool and plan are as they were, and the fixed table is used.
"""

from dataclasses import replace

from tournaments.models import PayoutVersion, Tournament
from tournaments.rules.payouts import PayoutTable, tiers
from tournaments.services.payouts.figures import Figures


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
