from decimal import Decimal

import pytest

from icm.services.saves import make_save
from tests.factories import in_play, undo_last
from tournaments.services.payouts import prize_table
from tournaments.services.payouts.payout_copy import plan_to_copy

pytestmark = pytest.mark.django_db
SPLIT = (Decimal(50), Decimal(30), Decimal(20))


def test_saves_are_left_out_of_a_copy():
    event, _ = in_play(10)
    prize_table.set_percentages(None, event, SPLIT)
    for place in (4, 5, 6):
        make_save(None, event, place, 20_00)
    undo_last(event)
    plan = plan_to_copy(event)
    assert (plan.mode, plan.percentages, plan.amounts) == ("percentages", SPLIT, ())


def test_typed_amounts_are_copied_as_they_were_before_a_save():
    event, _ = in_play(10)
    prize_table.set_amounts(None, event, [700_00, 300_00])
    assert plan_to_copy(event).amounts == (700_00, 300_00)
    make_save(None, event, 3, 100_00)
    assert plan_to_copy(event).amounts == (700_00, 300_00)
