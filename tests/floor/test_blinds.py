from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.random_runs import RUNS
from tournaments.rules.blinds import PRESETS, BlindLevel, check_levels, default_structure
from tournaments.rules.blinds_generator import Plan, forecast_depths, forecast_finish, generate
from tournaments.rules.errors import RuleError

# The big blinds of a $500 event with 30,000 chips: Wynn 2026, as listed in
# ethanibennett/wsop-2026-scheduler on GitHub.
CARD_ROOM = [
    *(200, 300, 400, 500, 600, 800, 1_000, 1_200, 1_500, 2_000, 3_000, 4_000, 5_000, 6_000),
    *(8_000, 10_000, 12_000, 15_000, 20_000, 30_000, 40_000, 50_000, 60_000, 80_000),
    *(100_000, 125_000, 150_000, 200_000),
]
CASINO = (100, 500, 1_000, 5_000, 25_000)
LEVEL = BlindLevel(100, 200)
BREAK = BlindLevel(is_break=True)


def big_blinds(levels):
    return [level.big_blind for level in levels if not level.is_break]


@pytest.mark.parametrize(
    "levels",
    [
        default_structure(30_000),
        generate(Plan(130, 30_000, 915, CASINO, level_minutes=30, break_minutes=15)).levels,
    ],
    ids=["preset", "generated"],
)
def test_30000_chips_rise_like_a_card_room(levels):
    ours = big_blinds(levels)[:28]
    assert levels[0] == BlindLevel(100, 200, 200, levels[0].minutes)
    assert all(1.2 <= after / before <= 1.5 for before, after in pairwise(ours))
    assert (ours[-1] / ours[0]) ** (1 / 27) == pytest.approx(1.28, abs=0.02)
    assert all(3 / 4 <= mine / real <= 4 / 3 for mine, real in zip(ours, CARD_ROOM, strict=True))


def test_small_blind_is_over_half_where_the_chips_cannot_make_half():
    blinds = {(level.small_blind, level.big_blind) for level in default_structure(30_000)}
    assert {(200, 300), (1_000, 1_500)} <= blinds


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("stack", [1, 2, 19, 100, 1_500, 7_777, 30_000, 10**6, 10**12])
def test_presets_suit_any_stack(preset, stack):
    levels = default_structure(stack, preset)
    check_levels(levels)
    assert levels[0].big_blind <= max(stack // 10, 1)
    assert levels[-1].big_blind >= min(stack * 10, 8 * 10**11)
    assert any(level.is_break for level in levels)


def test_turbo_ends_before_standard_and_standard_before_deep():
    turbo, standard, deep = (
        forecast_finish(default_structure(20_000, preset), 50 * 20_000).likely.minutes
        for preset in ("turbo", "standard", "deep")
    )
    assert turbo * 1.5 < standard < deep / 1.5


@settings(max_examples=40 * RUNS)
@given(
    players=st.integers(2, 2_000),
    stack=st.integers(1_000, 500_000),
    minutes=st.integers(30, 2_000),
    chips=st.sets(st.sampled_from([1, 3, 5, 10, 20, 25, 50, 75, 100, 250, 500, 1_000]), min_size=1),
    ante=st.booleans(),
)
def test_every_blind_can_be_paid_with_the_chips_then_in_play(players, stack, minutes, chips, ante):
    levels = generate(Plan(players, stack, minutes, tuple(chips), big_blind_ante=ante)).levels
    check_levels(levels)
    for level in levels:
        chips = {chip for chip in chips if chip > level.colour_up}
        for amount in (level.small_blind, level.big_blind, level.ante):
            assert any(amount % chip == 0 for chip in chips)
        assert level.ante == (level.big_blind if ante else 0)
    assert all(before < after for before, after in pairwise(big_blinds(levels)))
    small = [level.small_blind for level in levels if not level.is_break]
    assert small == sorted(small)


@pytest.mark.parametrize(
    ("players", "stack", "minutes"),
    [(6, 5_000, 120), (10, 10_000, 240), (40, 20_000, 330), (300, 30_000, 900)],
)
def test_likely_finish_is_near_the_wanted_length_with_levels_to_spare(players, stack, minutes):
    plan = Plan(players, stack, minutes)
    made = generate(plan)
    finish = forecast_finish(made.levels, plan.total_chips)
    assert finish.likely.minutes == pytest.approx(minutes, rel=0.05)
    assert finish.early.minutes < finish.likely.minutes < finish.late.minutes
    assert len(big_blinds(made.levels)) >= finish.late.level + 2
    assert made.warnings == []


def test_reentries_and_addons_put_more_chips_in_play():
    plain = Plan(20, 10_000, 240)
    busy = Plan(20, 10_000, 240, reentries=10, addons=20, addon_chips=15_000)
    assert busy.total_chips == 600_000
    assert generate(busy).levels[-1].big_blind > 2 * generate(plain).levels[-1].big_blind


def test_play_is_forecast_to_end_with_twenty_big_blinds_left():
    levels = [BlindLevel(0, blind, minutes=20) for blind in (100, 250, 500, 1_200)]
    finish = forecast_finish(levels, 10_000)
    assert [(m.level, m.minutes) for m in vars(finish).values()] == [(2, 20), (3, 50), (4, 80)]
    assert forecast_finish(levels[:2], 10_000).likely is None


def test_average_stack_runs_from_the_opening_depth_to_heads_up():
    depths = forecast_depths(default_structure(30_000), 100, 3_000_000)
    assert (depths[0].players, depths[0].big_blinds) == (100, 150)
    assert (depths[-1].players, depths[-1].big_blinds) == (2, 10)


@pytest.mark.parametrize(
    ("plan", "warning"),
    [
        (Plan(10, 10_000, 900, level_minutes=10), "Try longer levels"),
        (Plan(500, 30_000, 60, level_minutes=30), "Try shorter levels"),
        (Plan(10, 5_000, 180, (100, 500)), "only 25 big blinds"),
        (Plan(200, 10_000, 480, (25, 100)), "largest chip, 100"),
    ],
)
def test_generator_says_when_the_wish_cannot_be_met(plan, warning):
    assert warning in " ".join(generate(plan).warnings)


@pytest.mark.parametrize(
    ("plan", "field"),
    [
        (Plan(1, 10_000, 240), "players"),
        (Plan(9, 0, 240), "stack"),
        (Plan(9, 10_000, 240, (0, 25)), "chips"),
        (Plan(9, 100, 240, (500,)), "chips"),
        (Plan(9, 10_000, 240, addons=3), "addon_chips"),
        (Plan(9, 10_000, 240, level_minutes=0), "level_minutes"),
    ],
)
def test_generator_names_bad_input(plan, field):
    with pytest.raises(RuleError) as refusal:
        generate(plan)
    assert refusal.value.field == field


def test_the_largest_chip_and_stack_still_give_a_structure():
    for chip in (10**12, 10**12 // 20, 10**12 // 21, 7):
        check_levels(generate(Plan(100_000, 10**12, 600, (chip,))).levels)


@pytest.mark.parametrize(
    ("levels", "sentence"),
    [
        ([], "at least one level"),
        ([BREAK], "at least one level"),
        ([LEVEL] * 201, "200 rows"),
        ([LEVEL, BREAK, BlindLevel(400, 300)], r"Row 3 \(level 2\): the small blind, 400"),
        ([BlindLevel(100, 0)], "big blind is missing"),
        ([BlindLevel(100, 200, -1)], "negative"),
        ([BlindLevel(100, 10**13)], "at most"),
        ([BlindLevel(100, 200, minutes=0)], "from 1 to 1440 minutes"),
        ([LEVEL, BlindLevel(1, 2, is_break=True)], r"Row 2 \(a break\): a break has no blinds"),
        ([BlindLevel(100, 200, colour_up=25)], "on a break"),
    ],
)
def test_a_bad_structure_is_refused_by_row(levels, sentence):
    with pytest.raises(RuleError, match=sentence):
        check_levels(levels)


def test_real_oddities_are_accepted():
    check_levels([BlindLevel(100, 100), BlindLevel(200, 300, 300), BlindLevel(1_000, 1_500, 1_500)])
