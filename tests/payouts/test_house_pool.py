"""A least first prize, expenses, and places rounded down."""

from decimal import Decimal

import pytest
from django.urls import reverse
from hypothesis import given, strategies

from icm.services.saves import make_save
from tests.factories import (
    enter,
    in_play,
    make_event,
)
from tournaments.rules.payouts import GridRow, PayoutPlan, payout_table
from tournaments.services.cash.report import report_of
from tournaments.services.events import event_setup
from tournaments.services.payouts.figures import Figures

pytestmark = pytest.mark.django_db

SHARES = tuple(map(Decimal, (50, 30, 15, 5)))
WAYS = {
    "percentages": {"percentages": SHARES},
    "weights": {"weights": SHARES},
    "grid": {"grid": tuple(GridRow(1, 99, n, n, share) for n, share in enumerate(SHARES, 1))},
    "amounts": {"amounts": (750, 450, 225, 75)},
}


def table(pool, field=20, **plan):
    plan = PayoutPlan(**plan)
    return payout_table(plan, pool=pool, entries=field, players=field, buy_in=10, currency="JPY")


@pytest.mark.parametrize("mode", WAYS)
def test_first_gets_at_least_1000_and_the_rest_keep_their_proportions(mode):
    plan = WAYS[mode] | {"mode": mode, "min_first_prize": 1_000}
    assert table(1_500, **plan).prizes == (1_000, 300, 150, 50)
    assert mode == "amounts" or table(3_000, **plan).prizes == (1_500, 900, 450, 150)


@given(*(strategies.integers(1, most) for most in (100_000, 100_000, 60, 100)))
def test_a_raised_table_still_adds_up_and_never_rises(pool, least, places, unit):
    prizes = table(pool, 60, paid_places=places, min_first_prize=least, unit=unit).prizes
    assert (sum(prizes), prizes[0] >= min(least, pool), min(prizes) > 0) == (pool, True, True)
    assert list(prizes) == sorted(prizes, reverse=True)


def test_what_cannot_be_met_is_said():
    assert "still under its minimum" in table(900, min_first_prize=1_000).warnings[0]
    pinned = table(1_500, mode="percentages", percentages=SHARES, first_prize=900)
    assert (pinned.prizes[0], "is ignored" in pinned.warnings[0]) == (750, True)


def test_a_save_may_take_first_under_its_minimum_but_a_copy_keeps_it():
    event, _ = in_play(5, paid_places=2, min_first_prize=400)
    make_save(None, event, 3, 50_00)
    assert Figures(event).table.prizes == (350_00, 100_00, 50_00)
    assert event_setup.copy_event(None, event).min_first_prize == 400_00


@pytest.mark.parametrize(
    ("percent", "field", "places"),
    [("33.33", 11, 3), ("33.33", 12, 4), ("33", 12, 3), ("15", 5, 1)],
)
def test_paid_places_can_round_down(percent, field, places):
    rounded = table(1_000, field, paid_percent=Decimal(percent), paid_round_down=True)
    assert len(rounded.prizes) == places


@pytest.mark.parametrize(
    ("entries", "guarantee", "pool", "overlay"), [(7, 0, 115, 0), (7, 130, 130, 15), (1, 0, 0, 0)]
)
def test_expenses_come_off_before_any_overlay(web, entries, guarantee, pool, overlay):
    event = make_event(buy_in=20, guarantee=guarantee, expenses=[{"name": "Food", "amount": 25_00}])
    enter(event, entries)
    report = report_of(event)
    assert (report.prize_pool, report.overlay, report.difference) == (pool * 100, overlay * 100, 0)
    assert "Expense: Food" in web.get(reverse("cash-report", args=[event.pk])).text
