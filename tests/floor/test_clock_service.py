from datetime import UTC, datetime, timedelta

import pytest
import time_machine

from tests.factories import enter, in_play, knock_out, make_event
from tournaments.models import Tournament
from tournaments.rules.blinds import BlindLevel
from tournaments.rules.errors import RuleError
from tournaments.services.entries.registration_window import close_registration_if_due
from tournaments.services.events import event_setup, lifecycle
from tournaments.services.floor import clock, clock_buttons, levels, seating
from tournaments.services.play.eliminations import Out, eliminate
from tournaments.services.play.results import results_of
from tournaments.services.undo import undo

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def wait():
    with time_machine.travel(datetime(2030, 1, 4, 19, tzinfo=UTC), tick=False) as traveller:
        yield lambda minutes: traveller.shift(timedelta(minutes=minutes))


@pytest.fixture
def event():
    """Levels of 20 minutes, with a break of 10 after the fourth."""
    return in_play(3)[0]


def shows(event):
    clock_now = clock.read_clock(Tournament.objects.get(pk=event.pk).current_flight)
    return (
        "break" if clock_now.current.is_break else clock_now.level,
        clock_now.face,
        clock_now.running,
    )


def test_clock_waits_for_the_start(wait):
    event = make_event()
    wait(45)
    assert shows(event) == (1, "20:00", False)
    with pytest.raises(RuleError, match="once the event is started"):
        clock_buttons.resume(None, event)


def test_asleep_for_25_minutes_it_wakes_in_level_two_with_15_left(event, wait):
    wait(25)
    assert shows(event) == (2, "15:00", True)


def test_paused_time_does_not_count_however_often_it_is_pressed(event, wait):
    for press, minutes in [(clock_buttons.pause, 60), (clock_buttons.resume, 3)]:
        for _ in range(2):
            press(None, event)
            wait(minutes)
    assert shows(event) == (1, "14:00", True)
    assert event.history.filter(kind="clock").count() == 2


def test_next_and_previous_start_that_level_afresh_and_keep_a_pause(event, wait):
    wait(5)
    clock_buttons.next_level(None, event)
    assert shows(event) == (2, "20:00", True)
    clock_buttons.pause(None, event)
    clock_buttons.previous_level(None, event)
    clock_buttons.previous_level(None, event)
    assert shows(event) == (1, "20:00", False)


def test_there_is_nothing_after_the_last_level(event, wait):
    levels.set_levels(None, event, [BlindLevel(1, 2)])
    wait(500)
    assert shows(event) == (1, "0:00", True)
    with pytest.raises(RuleError, match="last level"):
        clock_buttons.next_level(None, event)


def test_time_is_added_and_taken_off_as_far_as_the_next_level(event):
    clock_buttons.add_time(None, event, 300)
    assert shows(event) == (1, "25:00", True)
    clock_buttons.add_time(None, event, -3_600)
    assert shows(event) == (2, "20:00", True)


def test_undo_puts_the_clock_where_it_would_have_been(event, wait):
    wait(5)
    clock_buttons.next_level(None, event)
    skipped = event.history.first()
    wait(1)
    clock_buttons.add_time(None, event, 60)
    added = event.history.first()
    with pytest.raises(RuleError, match="later change"):
        undo(None, skipped)
    undo(None, added)
    undo(None, skipped)
    assert shows(event) == (1, "14:00", True)


def test_editing_the_event_or_its_levels_never_moves_the_clock(event, wait):
    wait(25)
    event_setup.update_event(None, event, {"name": "Renamed"})
    levels.set_levels(None, event, [BlindLevel(n, 2 * n, minutes=5) for n in range(1, 9)])
    assert shows(event) == (2, "15:00", True)
    undo(None, event.history.first())
    wait(16)
    assert shows(event) == (3, "19:00", True)


def test_levels_edited_from_an_old_page_are_refused(event):
    seen = event.setup_revision
    levels.set_levels(None, event, [BlindLevel(1, 2)], seen=seen)
    with pytest.raises(RuleError, match="Someone changed"):
        levels.set_levels(None, event, [BlindLevel(2, 4)], seen=seen)
    assert levels.levels_of(event) == [BlindLevel(1, 2)]


@pytest.mark.parametrize(("through_break", "closes"), [(False, 80), (True, 90)])
def test_registration_closes_by_level(wait, through_break, closes):
    event, _ = in_play(3, close=False, late_registration_level=4, close_after_break=through_break)
    wait(closes - 1)
    enter(event, 1)
    wait(1)
    with pytest.raises(RuleError):
        enter(event, 1)
    assert not close_registration_if_due(event).registration_open


def test_clock_stops_when_the_event_finishes(wait):
    event, entries = in_play(2)
    wait(5)
    knock_out(event, entries[0])
    wait(60)
    assert shows(event) == (1, "15:00", False)


def test_hand_for_hand_moves_the_clock_only_by_two_minutes_a_hand(event, wait):
    wait(5)
    clock_buttons.set_hand_for_hand(None, event, True)
    wait(9)
    clock_buttons.next_hand(None, event)
    wait(9)
    assert shows(event) == (1, "13:00", False)
    with pytest.raises(RuleError, match="End hand-for-hand"):
        clock_buttons.resume(None, event)
    clock_buttons.set_hand_for_hand(None, event, False)
    wait(1)
    assert shows(event) == (1, "12:00", True)


def test_a_break_in_hand_for_hand_runs_and_then_the_clock_waits(event, wait):
    wait(79)
    clock_buttons.set_hand_for_hand(None, event, True)
    clock_buttons.next_hand(None, event)
    wait(4)
    assert shows(event) == ("break", "6:00", True)
    wait(30)
    assert shows(event) == (5, "20:00", False)


def test_players_out_at_two_tables_in_one_hand_tie():
    event, entries = in_play(12, seats_per_table=6)
    one, two = ([entry for entry in entries if entry.table == table] for table in (1, 2))
    clock_buttons.set_hand_for_hand(None, event, True)
    started = event.history.first()
    eliminate(None, event, [Out(one[0].pk, 900)])
    eliminate(None, event, [Out(two[0].pk, 100)])
    with pytest.raises(RuleError, match="gone out in this hand"):
        undo(None, started)
    clock_buttons.next_hand(None, event)
    eliminate(None, event, [Out(two[1].pk, 50)])
    places = {result.entry: result.place for result in results_of(event)}
    assert [places[entry] for entry in (one[0], two[0], two[1])] == [11, 11, 10]


def test_a_cashier_cannot_touch_the_clock_or_the_seats(event, cashier):
    for press in (clock_buttons.pause, seating.redraw):
        with pytest.raises(RuleError, match="Only the floor"):
            press(cashier, event)


def test_undoing_the_start_winds_the_clock_back(wait):
    event = make_event()
    lifecycle.start(None, event)
    wait(30)
    undo(None, event.history.first())
    assert shows(event) == (1, "20:00", False)
