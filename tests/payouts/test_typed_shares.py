"""How typed percentages and weights are rounded."""

import random
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise

import pytest

from tournaments.rules.payouts import PayoutPlan, payout_table


def prizes_of(shares, pool, mode="percentages", **plan):
    plan = PayoutPlan(mode=mode, **{mode: tuple(map(Decimal, shares))}, **plan)
    return payout_table(plan, pool=pool, entries=99, players=99, buy_in=1, currency="USD").prizes


def test_second_is_near_its_share_under_a_raised_first_prize():
    prizes = prizes_of([40, 25, 15, 12, 8], 36000, unit=1000, min_first_prize=25000)
    assert prizes == (25000, 5000, 3000, 2000, 1000)


@pytest.mark.parametrize("mode", ["percentages", "weights"])
def test_equal_top_shares_split_the_remainder_to_the_minor_unit(mode):
    assert prizes_of([35, 35, 20, 10], 50000, mode, unit=1000) == (17500, 17500, 10000, 5000)
    assert prizes_of([35, 35, 20, 10], 50001, mode, unit=1000) == (17501, 17500, 10000, 5000)
    assert prizes_of([25] * 4, 50200, mode, unit=1000) == (12550,) * 4


def random_cases(count):
    chance = random.Random(7)
    for _ in range(count):
        most = chance.choice([4, 12, 60])
        shares = [chance.randint(1, most) for _ in range(chance.randint(2, 14))]
        unit = chance.choice([1, 100, 500, 1000, 2500])
        pool = chance.randint(2 * len(shares), 400) * max(unit, 50) + chance.choice([0, 0, 37, 250])
        least = chance.choice([None, chance.randint(pool // 10, pool * 8 // 10)])
        yield sorted(shares, reverse=True), pool, unit, least


def test_every_share_below_first_is_paid_within_a_unit_and_equal_shares_alike():
    for case in random_cases(2000):
        shares, pool, unit, least = case
        prizes = prizes_of(shares, pool, unit=unit, min_first_prize=least)
        raised = prizes_of(shares, pool, unit=unit)[0] < (least or 0)
        exact = [Fraction(pool * share, sum(shares)) for share in shares]
        if raised:
            exact = [least, *(Fraction((pool - least) * s, sum(shares[1:])) for s in shares[1:])]
        top = 1 if raised else shares.count(shares[0])
        assert sum(prizes) == pool, case
        assert prizes[0] >= (least or 0), case
        assert all(above >= below > 0 for above, below in pairwise(prizes)), case
        for place in range(top, len(shares)):
            assert abs(prizes[place] - exact[place]) <= unit, case
        for place in range(1 + raised, len(shares)):
            if shares[place] == shares[place - 1]:
                assert prizes[place - 1] - prizes[place] <= 1, case
