from decimal import Decimal

import pytest

from tests.factories import (
    at_different_tables,
    enter,
    in_play,
    knock_out,
    make_event,
    outcome,
    refused,
    undo_last,
)
from tournaments.rules.places import Finisher, award
from tournaments.services.core.change import confirmed
from tournaments.services.entries import registration, registration_window, voids
from tournaments.services.events import lifecycle
from tournaments.services.floor import clock_buttons
from tournaments.services.payouts import prize_table
from tournaments.services.payouts.figures import Figures
from tournaments.services.play import corrections
from tournaments.services.play.eliminations import Out, eliminate
from tournaments.services.play.results import results_of

pytestmark = pytest.mark.django_db


def test_sixteen_players_with_twenty_three_entries_finish_one_to_sixteen():
    event, entries = in_play(16, close=False, max_reentries=1)
    knock_out(event, *entries[:7])
    again = [registration.register(None, event, entry.player) for entry in entries[:7]]
    registration_window.close_registration(None, event)
    knock_out(event, *entries[7:], *again[1:])
    results = results_of(event)
    assert (event.status, Figures(event).field.entries) == ("finished", 23)
    assert [row.place for row in results] == list(range(1, 17))
    assert (results[0].entry, results[-1].entry) == (again[0], entries[7])
    assert sum(row.prize for row in results) == 2_300_00


def test_in_one_hand_the_larger_stack_finishes_higher():
    event, (small, large, *_) = in_play(7, paid_places=6)
    eliminate(None, event, [Out(small.pk, 150), Out(large.pk, 300)])
    assert outcome(event, large, small) == [(6, Figures(event).table.prizes[5]), (7, 0)]


def test_stacks_are_required_when_a_prize_depends_on_them():
    event, (first, second, *_) = in_play(7, paid_places=6)
    with refused("Give the stack .* for Sample Player 2"):
        eliminate(None, event, [Out(first.pk, 150), Out(second.pk)])


def test_otherwise_players_without_a_stack_tie():
    event, (first, second, *_) = in_play(7, paid_places=3)
    eliminate(None, event, [Out(first.pk), Out(second.pk)])
    assert outcome(event, first, second) == [(6, 0), (6, 0)]


def test_three_who_tie_on_the_bubble_share_the_last_prize():
    event, _ = in_play(52, paid_places=50)
    clock_buttons.set_hand_for_hand(None, event, True)
    three = at_different_tables(event)[:3]
    knock_out(event, *three)
    places, prizes = zip(*outcome(event, *three), strict=True)
    assert places == (50, 50, 50)
    assert sum(prizes) == Figures(event).table.prizes[49]
    assert max(prizes) - min(prizes) <= 1


def test_odd_minor_units_go_in_entry_order():
    tie = [Finisher(9), Finisher(2), Finisher(5)]
    assert [(p.number, p.prize) for p in award([tie], 2, [500, 101])] == [(2, 34), (5, 34), (9, 33)]


def test_hand_for_hand_ranks_within_tables_then_ties_across_them():
    event, entries = in_play(12, paid_places=11)
    clock_buttons.set_hand_for_hand(None, event, True)
    big, small, *_ = (entry for entry in entries if entry.table == 1)
    other, later, *_ = (entry for entry in entries if entry.table == 2)
    eliminate(None, event, [Out(big.pk, 900), Out(small.pk, 500)])
    eliminate(None, event, [Out(other.pk, 100)])
    clock_buttons.next_hand(None, event)
    knock_out(event, later)
    assert [place for place, _ in outcome(event, later, big, other, small)] == [9, 10, 10, 12]


def test_a_second_player_out_at_one_table_needs_the_stack_of_the_first():
    event, (first, second, *_) = in_play(5, paid_places=4)
    clock_buttons.set_hand_for_hand(None, event, True)
    knock_out(event, first)
    with refused("Sample Player 1 went out in this hand with no stack given"):
        eliminate(None, event, [Out(second.pk, 100)])


def test_a_setting_ranks_hand_for_hand_by_stack_alone():
    event, _ = in_play(12, paid_places=11, rank_across_tables=True)
    clock_buttons.set_hand_for_hand(None, event, True)
    short, deep = at_different_tables(event)
    with refused("Give the stack"):
        knock_out(event, short)
    eliminate(None, event, [Out(deep.pk, 900)])
    eliminate(None, event, [Out(short.pk, 100)])
    assert [place for place, _ in outcome(event, deep, short)] == [11, 12]


def test_an_elimination_is_undone_without_undoing_later_ones():
    event, (first, second, third, *_) = in_play(5)
    seat = (second.table, second.seat)
    knock_out(event, first, second, third)
    corrections.restore(None, second)
    assert [place for place, _ in outcome(event, first, second, third)] == [5, None, 4]
    assert (second.table, second.seat) == seat
    struck = [bool(line.undone_at) for line in event.history.filter(kind="eliminate")]
    assert struck == [False, True, False]


def test_an_elimination_is_moved_in_the_order_and_back():
    event, (first, second, third, *_) = in_play(5)
    knock_out(event, first, second, third)
    corrections.move(None, third, first, ahead=False)
    assert [place for place, _ in outcome(event, first, second, third)] == [4, 3, 5]
    undo_last(event)
    assert [place for place, _ in outcome(event, first, second, third)] == [5, 4, 3]


def test_a_reentry_must_be_voided_before_the_elimination_is_undone():
    event, (first, *_) = in_play(3, close=False, max_reentries=1)
    knock_out(event, first)
    again = registration.register(None, event, first.player)
    with refused("Void that re-entry first"):
        corrections.restore(None, first)
    voids.void_entry(None, again, "Was never out")
    corrections.restore(None, first)
    assert first.status == "active"


def test_the_event_finishes_only_once_registration_is_closed_and_resumes_on_undo():
    event, (winner, loser) = in_play(2, close=False)
    knock_out(event, loser)
    assert event.status == "running"
    with refused("left to win"):
        knock_out(event, winner)
    registration_window.close_registration(None, event)
    assert (event.status, outcome(event, winner)) == ("finished", [(1, 200_00)])
    corrections.restore(None, loser)
    event.refresh_from_db()
    assert event.status == "running"


def test_nobody_goes_out_before_the_start():
    event = make_event()
    first, _ = enter(event, 2)
    with refused("Start it first"):
        knock_out(event, first)


def test_closed_books_refuse_changes_until_reopened_with_a_reason():
    event, (_, loser) = in_play(2)
    with refused("once the event has finished"):
        lifecycle.close_books(None, event)
    knock_out(event, loser)
    with confirmed():
        lifecycle.close_books(None, event)
    with refused("books of this event are closed"):
        corrections.restore(None, loser)
    with refused("books of this event are closed"):
        prize_table.set_percentages(None, event, [Decimal(60), Decimal(40)])
    with refused("Give a reason"):
        lifecycle.reopen_books(None, event, " ")
    lifecycle.reopen_books(None, event, "Wrong winner")
    corrections.restore(None, loser)
    assert loser.status == "active"


def test_a_satellite_ends_when_the_players_left_equal_the_seats():
    event, entries = in_play(24, buy_in=110, payout_mode="satellite", seat_value=1_100)
    knock_out(event, *entries[:21])
    assert event.status == "running"
    knock_out(event, entries[21])
    assert event.status == "finished"
    assert outcome(event, *entries[21:]) == [(3, 440_00), (1, 1_100_00), (1, 1_100_00)]


def test_a_non_cash_prize_goes_with_its_place():
    event, (_, loser) = in_play(2)
    prize_table.set_extra_prizes(None, event, [(1, "Trophy")])
    knock_out(event, loser)
    assert [row.extras for row in results_of(event)] == [("Trophy",), ()]
