import pytest

from tournaments.rules.blinds import BlindLevel
from tournaments.rules.clock import (
    MINUTE,
    Position,
    advance,
    after_hand,
    carry_over,
    closing_row,
    has_passed,
    start_of,
)

LEVEL = BlindLevel(100, 200, minutes=20)
BREAK = BlindLevel(minutes=10, is_break=True)
LEVELS = [LEVEL, LEVEL, BREAK, LEVEL]


def at(minutes, levels=LEVELS):
    return advance(levels, start_of(levels, 0), minutes * MINUTE)


@pytest.mark.parametrize(
    ("minutes", "row", "left"),
    [(0, 0, 20), (20, 1, 20), (25, 1, 15), (41, 2, 9), (50, 3, 20), (9_999, 3, 0), (-5, 0, 20)],
)
def test_level_follows_from_the_time_that_has_passed(minutes, row, left):
    assert at(minutes) == Position(row, left * MINUTE)


def test_in_hand_for_hand_time_runs_only_through_breaks():
    assert advance(LEVELS, at(25), 5 * MINUTE, breaks_only=True) == at(25)
    assert advance(LEVELS, at(41), 5 * MINUTE, breaks_only=True) == at(46)
    assert advance(LEVELS, at(41), 30 * MINUTE, breaks_only=True) == at(50)


def test_clock_never_ends_on_a_break():
    assert at(500, [LEVEL, BREAK]) == Position(0, 0)


@pytest.mark.parametrize(
    ("level", "through_break", "closes"),
    [(1, False, 20), (1, True, 20), (2, False, 40), (2, True, 50), (3, True, 70)],
)
def test_a_level_has_passed_at_its_end_or_its_breaks(level, through_break, closes):
    assert not has_passed(LEVELS, at(closes - 1), level, through_break)
    assert has_passed(LEVELS, at(closes), level, through_break)
    assert sum(row.minutes for row in LEVELS[: closing_row(LEVELS, level, through_break)]) == closes


def test_a_level_beyond_the_structure_never_passes():
    assert not has_passed(LEVELS, at(9_999), 4, False)
    assert closing_row(LEVELS, 4, False) is None


def test_a_hand_takes_two_minutes_but_none_from_a_break():
    assert after_hand(LEVELS, at(5)) == at(7)
    assert after_hand(LEVELS, at(19)) == at(21)
    assert after_hand(LEVELS, at(39)) == at(40)


@pytest.mark.parametrize(
    ("minutes", "edited", "expected"),
    [
        (25, [BlindLevel(1, 2, minutes=5)] * 3, Position(1, 15 * MINUTE)),
        (25, [LEVEL, BREAK, LEVEL], Position(2, 15 * MINUTE)),
        (43, [LEVEL, BREAK, LEVEL, BREAK, LEVEL], Position(3, 7 * MINUTE)),
        (43, [LEVEL, LEVEL, LEVEL], Position(2, 20 * MINUTE)),
        (55, [LEVEL], Position(0, 15 * MINUTE)),
    ],
    ids=["shorter", "break added", "on a break", "its break removed", "its level removed"],
)
def test_an_edit_keeps_the_level_and_the_time_left(minutes, edited, expected):
    assert carry_over(LEVELS, edited, at(minutes)) == expected
