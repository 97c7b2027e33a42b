"""Makes a plan pay exactly one place for each bag."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from tournaments.rules.limits import MAX_PLACES
from tournaments.rules.payouts.plan import PayoutPlan, band_for

# Typed amounts and a satellite's seats are sums of money, so they cannot be shared out anew.
MODES_THAT_FIT = frozenset({"curve", "weights", "percentages", "grid"})


def plan_for_bags(plan: PayoutPlan, bags: int, field_size: int) -> PayoutPlan:
    """The plan with that many places. `field_size` chooses a grid's table."""
    places = min(bags, MAX_PLACES)
    if plan.mode == "curve":
        return replace(plan, paid_places=places)
    if plan.mode == "weights":
        return replace(plan, weights=_fitted(plan.weights, places))
    shares: Sequence[Decimal] = plan.percentages
    if plan.mode == "grid":
        shares = band_for(plan.grid, field_size).percentages
    return replace(plan, mode="percentages", percentages=_fitted(shares, places))


def _fitted(shares: Sequence[Decimal], places: int) -> tuple[Decimal, ...]:
    """Further places get the last share. The table then scales all the shares to the pool."""
    return (*shares[:places], *[shares[-1]] * (places - len(shares)))
