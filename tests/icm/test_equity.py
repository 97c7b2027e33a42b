import doctest
import json
import math
import os
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pokerkit import calculate_icm

import icm
from icm.engine import bands, chops, harville, integral, saves
from tests.icm.oracles import exact_chances, exact_equity, linear_equity, two_size_equity
from tests.random_runs import RUNS

PUBLISHED = json.loads((Path(__file__).parent / "published_values.json").read_text())
seeded = settings(max_examples=60 * RUNS)
a_stack = st.integers(1, 20) | st.integers(1, 10**9)
some_prizes = st.lists(st.integers(0, 10**6), min_size=1, max_size=14)


def assert_within_promise(found, expected, prizes):
    pool = sum(prizes[: len(found)]) if len(found) > 2 else sum(prizes)
    assert found == pytest.approx([float(one) for one in expected], rel=0, abs=1e-12 * pool)


def ladder(kind, paid):
    return {
        "satellite": [1000] * paid,
        "stepped": [2 ** (8 - place * 8 // paid) for place in range(paid)],
        "one place": [0] * (paid - 1) + [1],
    }[kind]


@pytest.mark.parametrize(
    ("stacks", "prizes", "expected"),
    [
        ([60_000, 30_000, 10_000], [500, 300, 200], [412.38, 338.33, 249.29]),
        ([5000, 2000, 2000, 1000], [50, 30, 20], [37.18, 24.33, 24.33, 14.17]),
        ([10_000, 5000, 5000], [60, 30], [40, 25, 25]),
        ([4000, 3500, 2500], [10], [4, 3.5, 2.5]),
        ([7], [500, 300], [500]),
        ([3, 1], [500, 300, 200], [450, 350]),
        ([3, 1], [100, 500], [200, 400]),
        ([3, 0, 1, 0], [500, 300, 200], [450, 100, 350, 100]),
        ([3, 1], [], [0, 0]),
        ([Decimal("1.5"), Fraction(1, 2)], np.array([100]), [75, 25]),
        ([1.5e308, 0.5e308], [100], [75, 25]),
    ],
)
def test_worked_values(stacks, prizes, expected):
    assert [round(share, 2) for share in icm.equity(stacks, prizes)] == expected


@pytest.mark.parametrize("case", PUBLISHED, ids=lambda case: case["name"])
def test_agrees_with_published_figures(case):
    stacks, prizes, published = case["stacks"], case["prizes"], case["published"]
    if case["method"] == "finish_probabilities":
        found, published = np.ravel(icm.finish_probabilities(stacks)), np.ravel(published)
    elif case["method"] == "chip":
        found = icm.chop(stacks, prizes, "chip").amounts
    else:
        found = icm.equity(stacks, prizes)
    for ours, theirs in zip(found, published, strict=True):
        assert theirs is None or abs(ours - theirs) <= case["tolerance"]


@seeded
@given(st.lists(a_stack | st.just(0), min_size=1, max_size=7).filter(any), some_prizes)
def test_agrees_with_exact_fractions(stacks, prizes):
    assert_within_promise(icm.equity(stacks, prizes), exact_equity(stacks, prizes), prizes)
    chances = np.array(exact_chances(stacks), dtype=float)
    assert np.abs(icm.finish_probabilities(stacks) - chances).max() < 1e-13


@seeded
@given(st.lists(a_stack, min_size=2, max_size=7))
def test_the_integral_agrees_with_exact_fractions_at_a_small_table_too(stacks):
    found = integral.expected_prizes(np.array(stacks, dtype=float), np.eye(len(stacks)))
    assert np.abs(found - np.array(exact_chances(stacks), dtype=float)).max() < 1e-13


def test_twelve_players_agree_with_exact_fractions():
    stacks, prizes = [1, 1, 2, 3, 5, 8, 13, 21, 34, 55, 55, 89], list(range(120, 0, -11))
    assert_within_promise(icm.equity(stacks, prizes), exact_equity(stacks, prizes), prizes)


@pytest.mark.parametrize("players", range(2, 9))
def test_agrees_with_pokerkit(players):
    stacks = np.random.default_rng(players).integers(1, 10**6, players).tolist()
    prizes = [1000 / place for place in range(1, players + 1)]
    assert_within_promise(icm.equity(stacks, prizes), calculate_icm(prizes, stacks), prizes)


@pytest.mark.parametrize(
    ("players", "ratio"), [(40, 1.1), (300, 1e9), (1000, 100), (3000, 1e9), (20_000, 30)]
)
def test_a_large_field_agrees_with_the_closed_form_for_a_linear_ladder(players, ratio):
    stacks = ratio ** np.random.default_rng(players).random(players)
    prizes = list(range(players, 0, -1))
    found = icm.equity(stacks, prizes)
    step = players // 200 + 1
    assert found[::step] == pytest.approx(linear_equity(stacks, range(0, players, step)), rel=1e-11)
    assert math.fsum(found) == pytest.approx(sum(prizes), rel=1e-12)


@pytest.mark.parametrize("kind", ["satellite", "stepped", "one place"])
@pytest.mark.parametrize(
    ("big", "bigs", "smalls", "paid"),
    [
        (3, 20, 30, 49),
        (3, 10, 11_000, 10),
        (10, 300, 700, 150),
        (2, 500, 500, 999),
        (10**9, 100, 900, 101),
        (10**4, 1, 19_999, 2),
        (5, 200, 19_800, 3000),
    ],
)
def test_two_stack_sizes_agree_with_their_exact_table(kind, big, bigs, smalls, paid):
    prizes = ladder(kind, paid)
    found = icm.equity([big] * bigs + [1] * smalls, prizes)
    expected = two_size_equity(big, bigs, 1, smalls, prizes)
    assert_within_promise([found[0], found[-1]], expected, prizes)


@pytest.mark.parametrize("kind", ["satellite", "stepped", "one place"])
@pytest.mark.parametrize(("players", "ratio"), [(34, 1.6), (70, 2.7), (400, 50)])
def test_stand_ins_give_the_same_answer_as_every_stack(monkeypatch, kind, players, ratio):
    stacks, prizes = np.geomspace(1, ratio, players), ladder(kind, players // 2)
    condensed = icm.equity(stacks, prizes)
    assert bands.condense(stacks, np.ones(players)).bands
    monkeypatch.setattr(bands, "CROWD", players)
    assert_within_promise(condensed, icm.equity(stacks, prizes), prizes)


@seeded
@given(st.lists(a_stack, min_size=1, max_size=80), some_prizes, st.randoms())
def test_equities_add_up_follow_the_chips_and_ignore_order_and_scale(stacks, prizes, random):
    stacks.sort()
    prizes.sort(reverse=True)
    pool = sum(prizes[: len(stacks)])
    found = icm.equity(stacks, prizes)
    assert math.fsum(found) == pytest.approx(pool, rel=1e-12)
    assert all(np.diff(found) >= -1e-14 * pool)
    order = random.sample(range(len(stacks)), len(stacks))
    shuffled = icm.equity([stacks[player] * 0.37 for player in order], prizes)
    assert_within_promise(shuffled, [found[player] for player in order], prizes)


def test_two_hundred_players_each_take_one_place_and_each_place_one_player():
    stacks = np.geomspace(1, 500, 200)
    chances = np.array(icm.finish_probabilities(stacks))
    assert chances.min() >= 0
    assert np.abs(chances.sum(axis=0) - 1).max() < 1e-12
    assert np.abs(chances.sum(axis=1) - 1).max() < 1e-12
    assert np.abs(chances[:, 0] - stacks / stacks.sum()).max() < 1e-14


@pytest.mark.parametrize(
    ("stacks", "prizes", "cause"),
    [
        ([], [1], "no stacks"),
        ([5, -1], [1], "Stack 2 is negative"),
        ([0, 0], [1], "Every stack is zero"),
        ([1, math.nan], [1], "Stack 2 must be a finite"),
        ([math.inf], [1], "Stack 1 must be a finite"),
        ([10**400], [1], "Stack 1 must be a finite"),
        ([1, "ten"], [1], "Stack 2 is not a number"),
        ([1, None], [1], "Stack 2 is not a number"),
        ([True], [1], "Stack 1 is not a number"),
        ("123", [1], "stacks must be a list"),
        ([1, 1e30], [1], "times the smallest"),
        ([1] * 20_001, [1], "at most 20,000 players"),
        ([1, 2], [5, -1], "Prize 2 is negative"),
        ([1, 2], [Decimal("sNaN")], "Prize 1 must be a finite"),
        ([1, 2], None, "prizes must be a list"),
    ],
)
def test_bad_input_names_its_cause(stacks, prizes, cause):
    with pytest.raises(ValueError, match=cause):
        icm.equity(stacks, prizes)


def test_the_full_matrix_is_refused_above_two_hundred_players():
    with pytest.raises(ValueError, match="at most 200 players"):
        icm.finish_probabilities([1] * 201)


def test_the_engine_runs_without_django():
    code = "import icm, sys; icm.chop([2, 1], [70, 30]); assert 'django' not in sys.modules"
    env = {name: value for name, value in os.environ.items() if not name.startswith("DJANGO")}
    subprocess.run([sys.executable, "-c", code], check=True, env=env, cwd=Path(__file__).parents[2])


@pytest.mark.parametrize("module", [harville, chops, saves])
def test_the_examples_in_docstrings_hold(module):
    failed, attempted = doctest.testmod(module)
    assert attempted
    assert not failed
