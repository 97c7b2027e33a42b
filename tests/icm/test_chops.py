from fractions import Fraction
from itertools import combinations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from icm import chop
from icm.engine.calls import all_in
from icm.engine.chops import FORMULAS
from icm.engine.saves import save
from tests.icm.oracles import exact_equity

LADDER = [500, 300, 200]
few_stacks = st.lists(st.integers(0, 6) | st.integers(1, 999), min_size=1, max_size=6).filter(any)
a_ladder = st.lists(st.integers(1, 5000), min_size=1, max_size=7).map(lambda p: sorted(p)[::-1])


@pytest.mark.parametrize(
    ("stacks", "prizes", "options", "amounts"),
    [
        ([60, 30, 10], [50_000, 30_000, 20_000], {}, [41_238, 33_833, 24_929]),
        ([5000, 2000, 2000, 1000], [5000, 3000, 2000], {}, [3718, 2433, 2433, 1416]),
        ([80, 10, 10], LADDER, {"method": "chip"}, [520, 240, 240]),
        ([80, 10, 10], LADDER, {"method": "chip_capped"}, [500, 250, 250]),
        ([70, 25, 3, 2], [300, 300, 300, 100], {"method": "chip_capped"}, [300, 300, 220, 180]),
        ([9, 0, 0], LADDER, {"method": "chip_capped"}, [500, 250, 250]),
        ([3, 2, 1], [8800, 5000, 3800], {"method": "even", "left_to_play_for": 800}, [5600] * 3),
        ([1, 3, 2], LADDER, {"method": "even"}, [333, 334, 333]),
        ([1, 1, 1], LADDER, {}, [334, 333, 333]),
        ([3, 1], [500, 300, 200], {"method": "chip"}, [450, 350]),
        ([3, 1, 0], [400], {"method": "chip"}, [300, 100, 0]),
        ([600, 399, 1], [500, 300, 205], {"unit": 100}, [400, 400, 205]),
        ([60, 30, 10], [505, 300, 200], {"unit": 10}, [415, 340, 250]),
        ([3, 2, 1], [550, 300, 200], {"method": "even", "unit": 100}, [350, 400, 300]),
        ([10, 9, 4, 1], [775, 775, 325, 300], {"unit": 100}, [675, 700, 500, 300]),
        ([80, 10, 10], [502, 305, 200], {"method": "chip_capped", "unit": 5}, [502, 255, 250]),
        ([80, 10, 10], [525, 300, 200], {"method": "chip_capped", "unit": 100}, [525, 300, 200]),
        ([5, 5], [650, 400], {"unit": 100}, [525, 525]),
        ([3, 2, 1], LADDER, {"method": "custom", "amounts": [400, 350, 250]}, [400, 350, 250]),
    ],
)
def test_worked_deals(stacks, prizes, options, amounts):
    assert chop(stacks, prizes, **options).amounts == amounts


@pytest.mark.parametrize(
    ("left", "split"),
    [(100, [400, 300, 200]), (240, [280, 280, 200]), (241, [280, 279, 200]), (400, [200] * 3)],
)
def test_money_left_to_play_for_comes_off_the_top(left, split):
    assert chop([3, 2, 1], LADDER, left_to_play_for=left).split == split


def test_warns_of_more_than_first_prize_less_than_the_lowest_and_a_rising_ladder():
    assert chop([80, 10, 10], LADDER, "chip").warnings == [
        "Player 1 gets 520, more than first prize (500)."
    ]
    assert chop([80, 10, 10], LADDER, "chip_capped").warnings == []
    assert "after the money left" in chop([80, 10, 10], LADDER, "chip", 100).warnings[0]
    short = chop([3, 2, 1], LADDER, "custom", amounts=[450, 400, 150], names=["A", "B", "Cy"])
    assert short.warnings == ["Cy gets 150, less than the 200 that they have already locked up."]
    assert "shorter stack more" in chop([4, 3, 4], [300, 200, 150], unit=50).warnings[0]
    assert "place 2 pays more than place 1" in chop([2, 1], [100, 200]).warnings[0]


@given(
    few_stacks, a_ladder, st.sampled_from(FORMULAS), st.sampled_from([1, 7, 100, 9999]), st.data()
)
def test_every_deal_adds_up_and_keeps_the_lowest_prize(stacks, prizes, method, unit, data):
    remaining = (prizes + [0] * len(stacks))[: len(stacks)]
    left = data.draw(st.integers(0, sum(remaining) - remaining[-1] * len(stacks)))
    deal = chop(stacks, prizes, method, left, unit)
    amounts, cap = deal.amounts, max(deal.split)
    assert sum(amounts) + left == sum(remaining)
    assert min(amounts) >= remaining[-1]
    if method == "chip_capped":
        assert max(amounts) <= cap
    held_to_cap = method == "chip_capped" and cap in amounts
    for stack, amount in zip(stacks, amounts, strict=True):
        assert type(amount) is int
        assert held_to_cap or stack == max(stacks) or amount % unit == 0 or amount == remaining[-1]


@given(few_stacks, a_ladder, st.sampled_from([1, 10]))
def test_no_other_rounding_is_closer_or_keeps_equal_stacks_equal(stacks, prizes, unit):
    prizes = [prize * unit for prize in prizes]
    exact = exact_equity(stacks, prizes)

    def faults(amounts):
        players = combinations(zip(stacks, amounts, strict=True), 2)
        unequal = any(one[0] == other[0] and one[1] != other[1] for one, other in players)
        return unequal, sum(abs(got - due) for got, due in zip(amounts, exact, strict=True))

    roundings = product(*({due // unit * unit, -(-due // unit) * unit} for due in exact))
    unequal, error = min(faults(amounts) for amounts in roundings if sum(amounts) == sum(exact))
    found = faults(chop(stacks, prizes, unit=unit).amounts)
    assert found[0] == unequal
    assert abs(found[1] - error) < Fraction(1, 10**6)


@pytest.mark.parametrize("method", FORMULAS)
def test_a_large_field_and_a_vast_pool_add_up(method):
    stacks = [1 + player * player % 701 for player in range(2000)]
    prizes = [10**18 // place for place in range(1, 2001)]
    assert sum(chop(stacks, prizes, method, unit=5).amounts) == sum(prizes)


@pytest.mark.parametrize(
    ("options", "field", "cause"),
    [
        ({"left_to_play_for": 401}, "left_to_play_for", "At most 400 can be left"),
        ({"left_to_play_for": -1}, "left_to_play_for", "negative"),
        ({"unit": 0}, "rounding_unit", "above zero"),
        ({"unit": 0.5}, "rounding_unit", "whole number"),
        ({"method": "coin"}, "method", "not a method"),
        ({"prizes": [10.5]}, "prizes", "Prize 1 must be a whole number"),
        ({"method": "custom"}, "amounts", "one amount a player"),
        ({"method": "custom", "amounts": [500, 300, 190]}, "amounts", "10 is still unassigned"),
        ({"method": "custom", "amounts": [500, 300, 210]}, "amounts", "10 too much"),
        ({"method": "custom", "amounts": [900, 300, -200]}, "amounts", "Amount 3 is negative"),
        ({"amounts": LADDER}, "amounts", "go with the custom method"),
    ],
)
def test_a_bad_deal_names_the_field_and_the_cause(options, field, cause):
    with pytest.raises(ValueError, match=cause) as refusal:
        chop(**{"stacks": [3, 2, 1], "prizes": LADDER, **options})
    assert refusal.value.field == field


@pytest.mark.parametrize(
    ("options", "ladder"),
    [
        ({"place": 4, "amount": 100}, [400, 300, 200, 100]),
        ({"place": 5, "amount": 50, "from_top": 3}, [450, 270, 180, 50, 50]),
        ({"place": 4, "amount": 110, "from_top": 3, "unit": 10}, [440, 270, 180, 110]),
        ({"place": 3, "amount": 250}, [450, 300, 250]),
    ],
)
def test_a_save_moves_money_down_the_ladder(options, ladder):
    assert save(LADDER, 5, **options) == ladder


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"place": 6, "amount": 10}, "from 2 to 5"),
        ({"place": 3, "amount": 200}, "already pays 200"),
        ({"place": 5, "amount": 150}, "place 1 paying less than place 2"),
        ({"place": 4, "amount": 600}, "No prize is above 600"),
        ({"place": 4, "amount": 50, "from_top": 4}, "1 to 3 top prizes"),
    ],
)
def test_a_save_that_cannot_work_says_why(options, cause):
    with pytest.raises(ValueError, match=cause):
        save(LADDER, 5, **options)


def test_a_call_on_the_bubble_needs_more_than_the_chips_say():
    hand = all_in([100] * 4, [50, 30, 20], caller=0, shover=1)
    assert (hand.caller.fold, hand.caller.win, hand.caller.lose) == pytest.approx((25, 115 / 3, 0))
    assert hand.caller.break_even == pytest.approx(15 / 23)
    assert hand.chips.break_even == 0.5


def test_winner_takes_all_needs_only_the_pot_odds():
    hand = all_in([1000, 400, 600], [90], caller=0, shover=1, posted=100, dead=50)
    assert (hand.chips.fold, hand.chips.win, hand.chips.lose) == (900, 1450, 600)
    assert hand.caller.break_even == pytest.approx(300 / 850)


def test_the_loser_finishes_ahead_of_a_stack_that_was_already_empty():
    assert all_in([5, 5, 0], LADDER, caller=0, shover=1).caller.lose == 300


def test_there_is_no_break_even_when_every_place_pays_the_same():
    assert all_in([5, 5], [100, 100], caller=0, shover=1).caller.break_even is None


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"shover": 0}, "two different players"),
        ({"shover": 2}, "has no chips"),
        ({"shover": 3}, "from 1 to 3"),
        ({"shover": 1, "posted": 5}, "nothing to call"),
    ],
)
def test_an_impossible_hand_says_why(options, cause):
    with pytest.raises(ValueError, match=cause):
        all_in([9, 5, 0], LADDER, caller=0, **options)
