from collections import Counter

import pytest
from django.db import connection

from tests.factories import enter, in_play, knock_out, make_event
from tournaments.rules.errors import RuleError
from tournaments.rules.seating import Proposal, Step
from tournaments.services.entries import registration_window
from tournaments.services.events import lifecycle
from tournaments.services.floor import seating
from tournaments.services.play import corrections
from tournaments.services.undo import undo

pytestmark = pytest.mark.django_db


def sizes(event):
    return dict(Counter(event.entries.active().values_list("table", flat=True)))


def seats(event):
    return {e.pk: (e.table, e.seat, e.pinned) for e in event.entries.active()}


def at(event, table):
    return list(event.entries.filter(table=table))


def open_seat(event, table):
    return min(set(range(1, 10)) - {entry.seat for entry in at(event, table)})


def test_the_draw_uses_the_fewest_tables_and_differs_each_time():
    (first, ones), (_, twos) = in_play(20), in_play(20)
    assert sorted(sizes(first).values()) == [6, 7, 7]
    assert [(e.table, e.seat) for e in ones] != [(e.table, e.seat) for e in twos]


def test_the_draw_keeps_pins_and_leaves_closed_seats_empty():
    event = make_event()
    entries = enter(event, 17)
    seating.move(None, entries[0], 4, 5)
    seating.set_seat_closed(None, event, 1, 1, True)
    lifecycle.start(None, event)
    assert seats(event)[entries[0].pk] == (4, 5, True)
    assert sizes(event) == {1: 8, 4: 9}
    assert not event.entries.filter(table=1, seat=1).exists()


def test_late_entries_fill_the_shortest_table_and_then_open_another():
    event, _ = in_play(17, close=False)
    enter(event, 1)
    assert sizes(event) == {1: 9, 2: 9}
    enter(event, 1)
    assert sizes(event) == {1: 9, 2: 9, 3: 1}
    assert seating.proposal_for(event.current_flight).halt


def test_a_held_table_is_dealt_in_and_breaks_only_after_the_close():
    event = make_event()
    enter(event, 12)
    for table in (1, 2, 3):
        seating.set_table_held(None, event, table, True)
    lifecycle.start(None, event)
    assert sizes(event) == {1: 4, 2: 4, 3: 4}
    assert seating.proposal_for(event.current_flight) is None
    registration_window.close_registration(None, event)
    assert seating.proposal_for(event.current_flight) == Proposal(Step.BREAK, 3)


def test_the_first_alternate_takes_the_seat_of_whoever_goes_out():
    event, entries = in_play(11, close=False, capacity=9)
    vacated = (entries[0].table, entries[0].seat, False)
    knock_out(event, entries[0])
    assert seats(event)[entries[9].pk] == vacated
    assert list(event.entries.waiting()) == [entries[10]]


def test_a_player_put_back_gets_the_old_seat_unless_that_table_has_broken():
    event, _ = in_play(19)
    entry = at(event, 3)[0]
    before = seats(event)
    knock_out(event, entry)
    corrections.restore(None, entry)
    assert seats(event) == before
    knock_out(event, entry, at(event, 1)[0])
    seating.break_table(None, event, 3)
    corrections.restore(None, entry)
    assert sizes(event) == {1: 9, 2: 9}


def test_a_balancing_move_is_made_once_though_two_people_accept_it():
    event, _ = in_play(18)
    knock_out(event, *at(event, 2)[:2])
    assert seating.proposal_for(event.current_flight) == Proposal(Step.BALANCE, 1, 2, gap=2)
    first, second = at(event, 1)[:2]
    seating.balance(None, first, 2, open_seat(event, 2))
    with pytest.raises(RuleError, match="no longer need balancing"):
        seating.balance(None, second, 2, open_seat(event, 2))
    assert sizes(event) == {1: 8, 2: 8}


def test_a_pinned_player_is_not_balanced_and_their_table_breaks_last():
    event, _ = in_play(27)
    pinned = at(event, 3)[0]
    seating.set_pinned(None, pinned, True)
    knock_out(event, *at(event, 1)[:2])
    with pytest.raises(RuleError, match="pinned seat"):
        seating.balance(None, pinned, 1, open_seat(event, 1))
    knock_out(event, *at(event, 2)[:7])
    assert seating.proposal_for(event.current_flight) == Proposal(Step.BREAK, 2)


def test_a_table_breaks_only_when_the_rest_can_hold_it_and_can_be_put_back():
    event, entries = in_play(19)
    with pytest.raises(RuleError, match=r"open seats for \d of the \d at table 3"):
        seating.break_table(None, event, 3)
    knock_out(event, entries[0])
    before = seats(event)
    seating.break_table(None, event, 3)
    assert sizes(event) == {1: 9, 2: 9}
    undo(None, event.history.first())
    assert seats(event) == before


@pytest.mark.parametrize(("handed", "forms_at"), [(6, 7), (7, 7), (8, 9), (9, 9)])
def test_final_table_is_redrawn_at_its_size(handed, forms_at):
    event, entries = in_play(forms_at + 1, seats_per_table=handed)
    assert seating.proposal_for(event.current_flight) is None
    knock_out(event, entries[0])
    assert seating.proposal_for(event.current_flight).step == Step.FINAL_TABLE
    seating.redraw(None, event, only_if_due=True)
    assert sorted(seats(event).values()) == [(1, n, False) for n in range(1, forms_at + 1)]
    with pytest.raises(RuleError, match="No redraw is due"):
        seating.redraw(None, event, only_if_due=True)


def test_final_table_forms_around_a_pinned_player():
    event, _ = in_play(10)
    pinned = at(event, 2)[0]
    seating.set_pinned(None, pinned, True)
    knock_out(event, at(event, 1)[0])
    seating.redraw(None, event)
    assert sizes(event) == {2: 9}
    assert seats(event)[pinned.pk] == (2, pinned.seat, True)


def test_a_set_redraw_is_proposed_once_and_not_for_a_field_that_began_below_it():
    event, entries = in_play(16, redraw_at=[27, 15])
    assert seating.proposal_for(event.current_flight) is None
    knock_out(event, entries[0])
    assert seating.proposal_for(event.current_flight).step == Step.REDRAW
    seating.redraw(None, event, only_if_due=True)
    assert seating.proposal_for(event.current_flight) is None
    undo(None, event.history.first())
    assert seating.proposal_for(event.current_flight).step == Step.REDRAW


def test_two_players_swap_only_when_asked_to():
    event, (one, two, *_) = in_play(4)
    before = seats(event)
    with pytest.raises(RuleError, match="Sample Player 2 is in table 1"):
        seating.move(None, one, two.table, two.seat)
    seating.move(None, one, two.table, two.seat, swap=True)
    assert seats(event) == before | {one.pk: before[two.pk], two.pk: before[one.pk]}


def test_a_move_is_not_undone_into_a_seat_that_has_been_taken():
    event, (one, two, *_) = in_play(4)
    old = (one.table, one.seat)
    seating.move(None, one, 2, 1)
    line = event.history.first()
    seating.move(None, two, *old)
    with pytest.raises(RuleError, match="no longer open"):
        undo(None, line)


@pytest.mark.parametrize(
    ("table", "seat", "sentence"),
    [(0, 1, "Tables are"), (10**9, 1, "Tables are"), (1, 10, "from 1 to 9"), (2, 2, "is closed")],
)
def test_a_move_to_no_such_seat_is_refused(table, seat, sentence):
    event, entries = in_play(3)
    seating.set_seat_closed(None, event, 2, 2, True)
    with pytest.raises(RuleError, match=sentence):
        seating.move(None, entries[0], table, seat)


def test_an_occupied_seat_cannot_be_closed_and_a_player_who_is_out_cannot_be_seated():
    event, (one, two, _) = in_play(3)
    with pytest.raises(RuleError, match="Move them first"):
        seating.set_seat_closed(None, event, one.table, one.seat, True)
    knock_out(event, two)
    with pytest.raises(RuleError, match="not in play"):
        seating.move(None, two, 2, 1)


@pytest.mark.parametrize("players", [10, 60])
def test_seating_a_late_entry_and_advising_take_few_queries(players, django_assert_max_num_queries):
    event, entries = in_play(players, close=False)
    locks = connection.vendor == "postgresql"  # It takes the lock on the venue's tables.
    with django_assert_max_num_queries(5 + locks):
        seating.seat_entry(event, entries[0])
    with django_assert_max_num_queries(5):
        seating.proposal_for(event.current_flight)


def test_a_table_opened_for_late_entries_is_not_where_a_full_one_breaks_to():
    event, _ = in_play(9, close=False)
    seating.set_table_held(None, event, 2, True)
    proposal = seating.proposal_for(event.current_flight)
    assert (proposal.step, proposal.halt) == ("balance", False)
