"""Setting flights up, entering them, bagging, and the days that follow."""

from datetime import timedelta
from decimal import Decimal

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from tests.factories import (
    enter,
    in_play,
    knock_out,
    make_event,
    outcome,
    refused,
    undo_kind,
    undo_last,
)
from tests.flights.festivals import (
    add_flights,
    bag_all,
    day_two,
    join,
    play,
    worked_example,
)
from tournaments.models import (
    Entry,
    Player,
    Venue,
)
from tournaments.services import undo
from tournaments.services.cash import payments
from tournaments.services.cash.report import report_of
from tournaments.services.core.change import confirmed
from tournaments.services.entries import (
    purchases,
    registration_window,
)
from tournaments.services.events import event_setup, lifecycle
from tournaments.services.flights import bagging, flight_setup, next_day
from tournaments.services.floor import clock, clock_buttons
from tournaments.services.payouts.figures import Figures
from tournaments.services.play import (
    eliminations,
)
from tournaments.services.play.results import results_of
from tournaments.web.payouts.presenters.event_details import rules_of
from tournaments.web.room.presenters.screen_state import full_state

pytestmark = pytest.mark.django_db


def test_a_one_night_event_is_one_flight_and_the_first_that_is_added_takes_it_over():
    event = make_event()
    (entry,) = enter(event, 1)
    assert (event.flight_list, event.has_flights, event.clock.flight) == (
        [entry.flight],
        False,
        entry.flight,
    )
    one, _ = add_flights(event)
    assert one == entry.flight
    assert [str(flight) for flight in event.flight_list] == ["Day 1A", "Day 1B", "Day 2"]
    undo_kind(event, "add_flight")
    undo_kind(event, "add_flight")
    event.refresh_from_db()
    assert (event.flight_list, event.current_flight.name, event.places_pending) == (
        [entry.flight],
        "",
        False,
    )


@pytest.mark.parametrize(
    ("settings", "sentence"),
    [
        ({}, "either the share"),
        ({"advance_percent": Decimal(10), "last_level": 5}, "either the share"),
        ({"advance_percent": Decimal(100)}, "below 100%"),
        ({"last_level": 199}, "Give a level from 1"),
        ({"last_level": 5, "name": "day 1a"}, "already a flight called"),
        ({"last_level": 5, "name": " "}, "Give a name"),
    ],
)
def test_a_flight_that_cannot_work_is_refused(settings, sentence):
    event = make_event()
    add_flights(event, 1)
    with refused(sentence):
        flight_setup.add_flight(None, event, **{"name": "Day 1B"} | settings)


def test_a_removed_flight_comes_back_and_one_with_sales_stays():
    event = make_event()
    one, two = add_flights(event)
    enter(two, 1)
    with refused("has sold entries"):
        flight_setup.remove_flight(None, two)
    flight_setup.remove_flight(None, one)
    event.refresh_from_db()
    assert event.clock.flight == two
    undo_last(event)
    assert [str(flight) for flight in event.flight_list] == ["Day 1B", "Day 1A", "Day 2"]


def test_two_flights_run_at_once_with_their_own_clocks_seats_and_hands():
    event = make_event(rank_across_tables=False)
    one, two = add_flights(event)
    first, second = play(one, 4), play(two, 4)
    clock_buttons.next_level(None, one.tournament, flight=one)
    clock_buttons.set_hand_for_hand(None, two.tournament, True, flight=two)
    knock_out(event, second[3], first[3])
    assert (clock.read_clock(one).level, clock.read_clock(two).level) == (2, 1)
    assert [flight.hands.half_recorded().count() for flight in (one, two)] == [0, 1]
    assert [full_state(flight)["figures"]["players_left"] for flight in (one, two)] == ["3", "3"]
    with refused("not playing in Day 1A"):
        eliminations.eliminate(None, event, [eliminations.Out(e[0].pk) for e in (first, second)])
    undo.undo(None, event.history.filter(kind="clock").last())
    assert clock.read_clock(one).level == 1


def test_an_entry_is_never_put_in_a_flight_that_was_guessed():
    event = make_event()
    one, two = add_flights(event)
    with refused("Say which flight: Day 1A or Day 1B"):
        enter(event, 1)
    play(one, 2)
    assert enter(event, 1)[0].flight == two


def test_reentries_count_within_a_flight():
    event = make_event(max_reentries=1)
    player = Player.objects.create(name="Ada Example")
    for flight in add_flights(event):
        enter(flight, 2)
        lifecycle.start(None, flight.tournament, flight=flight)
        knock_out(event, join(flight, player))
        knock_out(event, join(flight, player))
        with refused("used the 1 re-entry"):
            join(flight, player)
    assert (Figures(event).field.entries, Figures(event).field.players) == (8, 5)


@pytest.mark.parametrize(
    ("settings", "sentence"),
    [
        ({"max_flights": 1}, "the 1 flight that"),
        ({"bag_bars_entry": True}, "has a bag from Day 1A"),
    ],
)
def test_settings_keep_a_player_out_of_a_later_flight(settings, sentence):
    one, two = add_flights(make_event(**settings))
    entries = play(one, 2)
    bag_all(one, entries, 10_000, 10_000)
    with refused(sentence):
        join(two, entries[0].player)


def test_a_player_may_book_a_later_flight_but_not_sit_in_two():
    one, two, three = add_flights(make_event(), 3)
    player = play(one, 2)[0].player
    enter(two, 2)
    lifecycle.start(None, two.tournament, flight=two)
    with refused("still playing in Day 1A"):
        join(two, player)
    join(three, player)
    enter(three, 1)
    assert "also has a seat in Friday Freezeout, Day 1A" in lifecycle.start_warnings(three)[0]


def test_bagging_by_table_warns_of_a_difference_and_ends_the_flight():
    event = make_event(seats_per_table=2)
    (one,) = add_flights(event, 1, advance_percent=Decimal(75))
    entries = enter(one, 4)
    lifecycle.start(None, one.tournament, flight=one)
    assert bag_all(one, entries[:2], 15_000, 5_000) == ["4 players are left, and Day 1A ends at 3."]
    assert (one.registration_open, one.ended_at) == (False, None)
    assert not clock.read_clock(one).running
    knock_out(event, entries[3])
    assert bag_all(one, entries[2:], 19_900) == [
        "The bags hold 39,900 chips: 100 fewer than the 40,000 in Day 1A."
    ]
    assert one.ended_at
    with confirmed():
        day_two(event)
    assert (report_of(event).chips_drift, report_of(event).chips_in_play) == (-100, 39_900)


def test_undoing_the_only_bags_gives_back_the_seats_and_the_registration():
    event, entries = in_play(3, close=False)
    seats = list(event.entries.values_list("table", "seat", "chips"))
    bag_all(event, entries, 1, 2, 29_997)
    assert event.has_flights
    undo_last(event)
    assert list(event.entries.values_list("table", "seat", "chips")) == seats
    assert (event.has_flights, event.registration_open, event.current_flight.ended_at) == (
        False,
        True,
        None,
    )


def test_a_corrected_bag_takes_over_the_seat_until_the_day_starts():
    event, first, second = worked_example()
    day = next_day.draw_next_day(None, event)
    seat = Entry.objects.values_list("table", "seat").get(pk=first[0].pk)
    bag_all(second[0].flight, second, 65_000)
    rows = Entry.objects.values_list("status", "table", "seat", "chips")
    assert rows.get(pk=second[0].pk) == ("active", *seat, 65_000)
    assert rows.get(pk=first[0].pk) == ("surrendered", None, None, 60_000)
    day.refresh_from_db()
    assert Figures(day.tournament, day).chips_in_play == 210_000
    undo_last(day.tournament)
    assert rows.get(pk=first[0].pk) == ("active", *seat, 60_000)
    lifecycle.start(None, day.tournament, flight=day)
    with refused("Day 2 started with their 60,000 from Day 1A"):
        bag_all(second[0].flight, second, 65_000)


def test_the_next_day_starts_where_the_earliest_flight_stopped(time_machine):
    time_machine.move_to(timezone.now(), tick=False)
    event = make_event()
    for flight, minutes in zip(add_flights(event), (50, 27), strict=True):
        entries = play(flight, 2)
        time_machine.shift(timedelta(minutes=minutes))
        bag_all(flight, entries, 10_000, 10_000)
    time_machine.shift(timedelta(hours=20))
    now = clock.read_clock(day_two(event))
    assert (now.level, now.face, now.running) == (2, "13:00", True)


def test_a_clock_stops_at_its_last_level_and_further_days_follow(time_machine):
    time_machine.move_to(timezone.now(), tick=False)
    event = make_event(paid_places=3, addon_price=10, addon_level=1)
    (one,) = add_flights(event, 1, last_level=2)
    entries = play(one, 5)
    time_machine.shift(timedelta(hours=3))
    assert (clock.read_clock(one).level, clock.read_clock(one).face) == (2, "0:00")
    assert bagging.is_time_to_bag(Figures(one.tournament, one), one)
    knock_out(event, entries[4])
    bag_all(one, entries, *[12_500] * 4)
    two = next_day.draw_next_day(None, event)
    with refused("ended with level 1"):
        purchases.sell(None, entries[0], "addon")
    lifecycle.start(None, two.tournament, flight=two)
    assert (clock.read_clock(two).level, clock.read_clock(two).face) == (3, "20:00")
    knock_out(event, entries[3], entries[2])
    bag_all(two, entries, 30_000, 20_000)
    assert payments.pay(None, entries[2])[0].place == 3
    three = day_two(event)
    knock_out(event, entries[1])
    assert (str(three), event.is_over) == ("Day 3", True)
    assert [place for place, _ in outcome(event, *entries)] == [1, 2, 3, 4, 5]


def test_the_draw_waits_for_every_flight_that_has_players():
    event = make_event()
    one, two = add_flights(event)
    entries = play(one, 2)
    with refused("Day 1A has not bagged"):
        next_day.draw_next_day(None, event)
    bag_all(one, entries, 10_000, 10_000)
    with refused("Day 1B is still to be played"):
        next_day.draw_next_day(None, event)
    registration_window.close_registration(None, two.tournament, flight=two)
    next_day.draw_next_day(None, event)
    with refused("Day 2 is already drawn"):
        next_day.draw_next_day(None, event)


def test_late_entry_on_day_two_is_off_until_it_is_set():
    event, first, _ = worked_example()
    day = event.flight_list[-1]
    with refused("Registration is closed"):
        join(day, first[5].player)
    flight_setup.update_flight(None, day, {"entry_level": 3})
    with refused("once its seats are drawn"):
        join(day, first[5].player)
    day = day_two(event)
    late = join(day, first[5].player)
    figures = Figures(day.tournament, day)
    assert (day.registration_open, figures.chips_in_play, figures.field.left) == (True, 215_000, 5)
    assert [row.entry for row in results_of(day.tournament) if row.entry.player == late.player] == [
        late
    ]
    assert [row.place for row in results_of(day.tournament)][4:6] == [None, 6]


def test_a_copy_has_the_flights_and_none_of_their_play():
    event, *_ = worked_example()
    day_two(event)
    copy = event_setup.copy_event(None, event)
    assert [(str(f), f.advance_percent, f.registration_open) for f in copy.flight_list] == [
        ("Day 1A", 20, True),
        ("Day 1B", 20, True),
        ("Day 2", None, False),
    ]
    play(copy.flight_list[1], 2)


def test_the_sheet_explains_the_flights():
    event, *_ = worked_example(max_reentries=1, max_flights=2)
    rules = dict(rules_of(event.current_flight, Venue()))
    assert rules["Day 1A"] == "Plays down to 20% of its entries."
    assert rules["Bags"].startswith(
        "Enter 2 flights, even with a bag. Your best stack goes forward."
    )
    assert "1 per player in each flight" in rules["Re-entry"]


def test_the_command_registers_a_list_into_a_named_flight(tmp_path):
    event, file = make_event(), tmp_path / "list.csv"
    one, two = add_flights(event)
    file.write_text("Name\nAda Sample\nBo Sample\n")
    call_command("import_file", "players", file, tournament=event.pk, flight="day 1b")
    assert [each.entries.count() for each in (one, two)] == [0, 2]
    with pytest.raises(CommandError, match="It has Day 1A, Day 1B, Day 2"):
        call_command("import_file", "players", file, tournament=event.pk, flight="1C")
