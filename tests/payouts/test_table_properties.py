import math
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from tournaments.rules.money import major_unit
from tournaments.rules.payouts import CURVES, PayoutPlan, check_plan, payout_table


def any_size(low, high):
    """Every order of magnitude is as likely as the next."""
    tops = [min(low * 10**power, high) for power in range(1, len(str(high // low)) + 1)]
    return st.sampled_from(tops).flatmap(lambda top: st.integers(max(low, top // 10), top))


@st.composite
def events(draw):
    currency = draw(st.sampled_from(["JPY", "USD", "KWD"]))
    major = major_unit(currency)
    pool = draw(any_size(10 * major, 100_000_000 * major))
    places = draw(any_size(1, 5_000))
    average = max(pool // places, 1)
    plan = PayoutPlan(
        paid_places=places,
        unit=draw(st.sampled_from([1, major, 5 * major, 25 * major, 1_000 * major, average])),
        min_cash_multiple=Decimal(draw(st.sampled_from(["0", "1", "1.5", "2"]))),
        table_size=draw(st.sampled_from([9, 2, 6, 8, 10])),
    )
    buy_in = draw(st.integers(0, average))
    field = {"entries": places * 7, "players": places * 6}
    return plan, {"pool": pool, "buy_in": buy_in, "currency": currency, **field}


def assert_right(plan, event):
    check_plan(plan)
    table = payout_table(plan, **event)
    prizes, pool, said = table.prizes, event["pool"], " ".join(table.warnings)
    places = min(plan.paid_places, pool)
    assert sum(prizes) == pool
    assert len(prizes) == places
    assert all(above >= below > 0 for above, below in pairwise(prizes))
    minimum = math.ceil(plan.min_cash_multiple * event["buy_in"])
    if minimum * places <= pool:
        assert prizes[-1] >= minimum
    else:
        assert f" for {pool // minimum:,} place" in said
        minimum = 0
    if plan.first_prize:
        assert (prizes[0] == plan.first_prize) != ("A first prize" in said)
    if plan.last_prize:
        assert prizes[-1] == plan.last_prize or "A last prize" in said
    if "multiples of" not in said:
        odd_places = 2 if prizes[0] == plan.first_prize else 1
        if plan.mode == "weights":
            odd_places = max(odd_places, plan.weights.count(plan.weights[0]))
        assert all(prize % plan.unit == 0 for prize in prizes[odd_places:])
    elif not (plan.first_prize or plan.last_prize):
        assert -(-max(minimum, 1) // plan.unit) * plan.unit * places > pool
    return prizes


@given(events())
def test_every_curve_gives_a_right_table_and_they_stay_in_order(case):
    plan, event = case
    top_heavy, balanced, flat = (assert_right(replace(plan, curve=c), event) for c in CURVES)
    assert top_heavy[0] >= balanced[0] >= flat[0]


@given(events(), st.data())
def test_pinned_prizes_are_paid_exactly_or_warned_of(case, data):
    plan, event = case
    average = max(event["pool"] // plan.paid_places, 1)
    first = data.draw(st.none() | any_size(average, event["pool"] + 1))
    last = data.draw(st.none() | st.integers(1, average))
    plan = replace(plan, first_prize=first, last_prize=last)
    top_heavy, balanced, flat = (assert_right(replace(plan, curve=c), event) for c in CURVES)
    assert top_heavy[0] >= balanced[0] >= flat[0]


@given(events(), st.lists(any_size(1, 10_000), min_size=1, max_size=30), st.data())
def test_any_falling_weights_give_a_right_table(case, weights, data):
    plan, event = case
    average = max(event["pool"] // len(weights), 1)
    plan = replace(
        plan,
        mode="weights",
        weights=tuple(Decimal(weight) for weight in sorted(weights, reverse=True)),
        paid_places=len(weights),
        first_prize=data.draw(st.none() | any_size(average, event["pool"] + 1)),
        last_prize=data.draw(st.none() | st.integers(1, average)),
    )
    assert_right(plan, {**event, "players": 30})
