"""The box in which a payout grid is edited."""

from decimal import Decimal

from tournaments.rules.limits import MAX_ENTRIES
from tournaments.rules.payouts.plan import GridRow, PayoutPlan
from tournaments.web.payouts.forms import PlanForm


def test_an_open_range_is_written_with_a_plus_and_read_back(db):
    grid = (
        GridRow(2, 11, 1, 1, Decimal(100)),
        GridRow(12, MAX_ENTRIES, 1, 1, Decimal(70)),
        GridRow(12, MAX_ENTRIES, 2, 2, Decimal(30)),
    )
    typed = PlanForm(plan=PayoutPlan(mode="grid", grid=grid), currency="USD").initial["grid"]
    assert typed.splitlines()[1:] == ["2,11,1,1,100", "12+,,1,1,70", "12+,,2,2,30"]
    given = {"mode": "grid", "grid": typed, "rounding_unit": "1"}
    form = PlanForm(given, plan=PayoutPlan(), currency="USD")
    assert form.is_valid(), form.errors
    assert form.plan.grid == grid
