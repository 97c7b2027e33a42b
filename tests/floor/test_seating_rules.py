from collections import Counter
from random import Random

import pytest

from tournaments.rules.errors import RuleError
from tournaments.rules.seating import Proposal, Room, Seat, Step, draw, propose, usual_final_table

NINE = Room(9)


def tables(*players):
    return dict(enumerate(players, 1))


def test_a_draw_fills_tables_evenly_and_skips_closed_seats():
    room = Room(9, [Seat(1, 5), Seat(2, 1)])
    seats = draw(room, room.tables_for(26), [], 26, Random(1))
    assert len(set(seats)) == 26
    assert not set(seats) & room.closed
    assert sorted(Counter(seat.table for seat in seats).values()) == [6, 6, 7, 7]


def test_a_player_is_as_likely_to_draw_one_seat_as_another():
    rng = Random(2)
    first = Counter(draw(Room(3), [1, 2], [], 3, rng)[0] for _ in range(3_000))
    assert len(first) == 6
    assert all(420 < times < 580 for times in first.values())


def test_a_wholly_closed_table_is_never_opened():
    room = Room(2, [Seat(1, 1), Seat(1, 2)])
    assert room.tables_for(3) == [2, 3]
    assert room.new_table({2}) == 3


@pytest.mark.parametrize(
    ("players", "expected"),
    [
        ((9, 8, 8), None),
        ((9, 7, 8), Proposal(Step.BALANCE, 1, 2, gap=2)),
        ((6, 9, 8), Proposal(Step.BALANCE, 2, 1, gap=3)),
        ((7, 6, 6), None),
        ((6, 6, 6), Proposal(Step.BREAK, 3)),
        ((5, 5), None),
        ((5, 4), Proposal(Step.FINAL_TABLE)),
        ((9,), None),
    ],
)
def test_what_the_floor_should_do_at_nine_handed(players, expected):
    assert propose(NINE, tables(*players), {}, final_table=9) == expected


def test_three_apart_is_a_reason_to_halt():
    assert not propose(NINE, tables(9, 7), {}).halt
    assert propose(NINE, tables(9, 6), {}).halt


def test_final_table_forms_at_nine_or_seven():
    assert [usual_final_table(seats) for seats in (6, 7, 8, 9, 10)] == [7, 7, 9, 9, 10]


def test_a_table_with_a_pinned_player_breaks_last():
    assert propose(NINE, tables(6, 6, 6), {3: 1}).from_table == 2


def test_closed_seats_delay_a_break():
    assert propose(Room(9, [Seat(n, 9) for n in (1, 2, 3)]), tables(6, 6, 5), {}) is None


def test_a_full_small_table_is_not_offered_more_players():
    assert propose(Room(9, [Seat(2, n) for n in (1, 2, 3)]), tables(9, 6), {}) is None


def test_a_set_redraw_replaces_that_break():
    assert propose(NINE, tables(6, 6, 6), {}, redraw_due=True) == Proposal(Step.REDRAW)


def test_tables_held_for_late_entries_are_not_broken():
    assert propose(NINE, tables(3, 3, 3), {}, held={1, 2, 3}) is None


def test_the_search_for_a_table_that_no_room_has_comes_to_an_end():
    with pytest.raises(RuleError, match="not enough free tables"):
        NINE.table_for(10)
