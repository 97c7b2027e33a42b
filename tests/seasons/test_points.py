"""The formula language and the presets."""

from contextlib import suppress
from dataclasses import replace
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tournaments.rules.errors import RuleError
from tournaments.rules.seasons.formula import FUNCTIONS, FormulaError
from tournaments.rules.seasons.points import (
    PRESETS,
    USUAL_TABLE,
    VARIABLES,
    Finish,
    NightFacts,
    Scoring,
    check_formula,
    read_formula,
    sample_night,
)

NIGHT = sample_night(20)
THIRD = NIGHT.finishes[2]


def value(text, night=NIGHT, finish=THIRD):
    return read_formula(text)(night.variables_of(finish))


@pytest.mark.parametrize(
    ("preset", "points"), list(zip(PRESETS, [18_000, 17_000, 1_946, 5_000, 59_552], strict=True))
)
def test_each_preset_scores_third_of_twenty(preset, points):
    assert Scoring(PRESETS[preset]).points(NIGHT, THIRD) == points
    assert check_formula(PRESETS[preset]) == []


def test_the_presets_edges():
    neau, stars = Scoring(PRESETS["Dr. Neau"]), Scoring(PRESETS["PokerStars leaderboard"])
    assert neau.points(NIGHT, THIRD._replace(rebuys=1, rebuy_cost=2_000)) == 3_536
    assert neau.points(sample_night(16, 0), Finish(3)) == 1_000
    assert stars.points(NIGHT, NIGHT.finishes[3]) == 0
    by_place = Scoring(table=[1_000 * points for points in USUAL_TABLE])
    assert [by_place.points(NIGHT, Finish(place)) for place in (3, 9, 10)] == [13_000, 1_000, 0]


def test_the_multiplier_applies_last():
    scoring = Scoring("round(r / 2)", multiplier=Decimal("1.5"))
    assert scoring.points(NIGHT, THIRD._replace(extra_points=1_000)) == 4_500


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 + 2 * 3 - 8 / 4 / 2", 6),
        ("10 - 3 - 2", 5),
        ("-7 % 4 + - -1", -2),
        ('assign("X", 2); assign ("y", x * 3)\r\n\r\nY + 1;', 7),
        ('assign("x", 1)\nIF (r = 3, assign("x", 5), assign("x", 9))\nx', 5),
        ("if(r > 5, 1 / 0)", 0),
        ("if(r is 3,\n  n +\n 1,\n 0\n) *\n2", 42),
        ("1\n-2", -2),
        ("(r == 3 and n != 3) + (r < 3 || r >= 3) + (not r <= 2) + !r + (0 && 1 / 0)", 3),
        ("(r = 1 OR r = 2) + (NOT r = 1 AND true)", 1),
        ("round(2.5) + round(-2.5) + round(0.5)", 2),
        ("round(1.55, 1)", 1.6),
        ("round(1.005, 2)", 1.01),
        ("round(1250, -2)", 1300),
        ("roundToNearest(12.5, 5) + roundUpToNearest(11, 5) + roundDownToNearest(19, 5)", 45),
        ("roundUpToNearest(0.1 * 3, 0.1)", 0.3),
        ("abs(-2) + ceil(1.2) + floor(1.8) + sqrt(9) + pow(2, 3) + power(2, 2)", 20),
        ("min(3, 1, 2) + max(3, 1) + ln(exp(2)) + log10(100) + log(8, 2) + log(1)", 11),
        ("switch(r, 1, 10, 3, 30) + switch(r, 1, 10) + switch(r, 1, 10, 7)", 37),
        ("lswitch(r, 9, 8, 7, 1) + lswitch(n, 9, 8, 1) + lswitch(0, 9, 2)", 10),
        ("oneof(r, 1, 3) + oneof(r, 2)", 1),
        ('switch("b", "a", 1, "b", 2) // a note', 2),
        ("NumberOfPlayers + buyins + position + mr + inTheMoney + finalTable + pot", 463),
    ],
)
def test_a_formula_means_what_it_does_in_the_tournament_director(text, expected):
    assert value(text) == pytest.approx(expected)


def test_a_re_entry_is_a_rebuy_and_n_counts_players():
    busy = Finish(1, 2.5, 1, 2, 1, 2_000, 5_000, 1_000, 9_000, 500)
    night = NightFacts([busy, Finish(2, buyin_cost=2_000)], 2, 10_000, 1)
    names = "n tnr tna totalBuyinsAmount totalRebuysAmount totalAddOnsAmount"
    names += " nh nr na bc rc ac tc pw bw tw"
    expected = [2, 3, 1, 40, 50, 10, 2.5, 3, 1, 20, 50, 10, 80, 90, 5, 95]
    assert [value(name, night, busy) for name in names.split()] == expected
    assert value("bc", replace(night, unit=1), busy) == 2_000


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("n - rnk", "Line 1, character 5 of the formula: “rnk” is not a name"),
        ("1\n2 + foo(1)", "Line 2, character 5 .* “foo” is not a function"),
        ("n +* 2", "character 4 .* does not belong here"),
        ("sqrt(n", "stops too soon"),
        ("n ^ 2", "character 3 .* has no meaning"),
        ("sqrt(1, 2)", "too many values"),
        ("assign(x, 1)", "needs a name in quotes"),
        ("__import__('os')", "not a function"),
        ("(" * 41 + "1" + ")" * 41, "at most 40 deep"),
        ("1+" * 2_000 + "1", "at most 4,000 characters"),
        ("pow(9, pow(9, 9))", "too large for 1st of 20 players"),
        ("exp(n)", "too large for 1st of 100 players"),
        ("1e999", "too large"),
        ("1 / 0", "divides by zero"),
        ("sqrt(-n)", "has no value"),
        ('"a" * 999999999', "uses text as a number"),
        ('x; assign("x", 1)', "before it is assigned"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_formula_is_refused_with_its_place_and_cause(text, cause):
    with pytest.raises(RuleError, match=cause):
        check_formula(text)


def test_the_longest_and_deepest_formulas_work():
    assert value("1+" * 1_999 + "1") == 2_000
    assert value("-" * 3_998 + "1") == 1
    assert value("0 or 1 and not 0 = 1 + 1 * -abs(" * 40 + "1" + ")" * 40) in (0, 1)


def test_a_formula_that_fails_only_sometimes_is_kept_with_a_warning():
    (warning,) = check_formula("10 / (n - 9)")
    assert "divides by zero for 1st of 9 players" in warning


ATOMS = st.sampled_from([*sorted(VARIABLES)[:9], "0", "2", "0.5", "1e308", '"a"', "x"])
CALLS = st.sampled_from([*FUNCTIONS, "if", "assign"])
SIGNS = st.sampled_from([*"+-*/%<=;\n", " and ", "||"])
FORMULAS = st.recursive(
    ATOMS,
    lambda inner: (
        st.builds("({}{}-{})".format, inner, SIGNS, inner)
        | st.builds("{}({})".format, CALLS, st.lists(inner, min_size=1, max_size=3).map(",".join))
    ),
    max_leaves=8,
)


@given(FORMULAS | st.lists(ATOMS | CALLS | SIGNS | st.text(max_size=2)).map("".join))
def test_any_text_gives_points_or_a_refusal(text):
    with suppress(RuleError):
        check_formula(text)
    with suppress(FormulaError):
        assert abs(Scoring(text or "0").points(NIGHT, THIRD)) <= 10**12
