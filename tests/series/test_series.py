"""Keeping a series' nights made, and skipping, moving and ending them."""

from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta
from decimal import Decimal
from threading import Barrier

import pytest
from django.db import connection

from tests.factories import enter, make_event, refused
from tests.flights.festivals import add_flights
from tests.seasons.leagues import make_season, player
from tests.series.weekly import (
    BERLIN,
    FRIDAYS,
    TODAY,
    days,
    evening,
    first_night,
    march,
    nights,
    starts,
    weekly,
)
from tournaments.models import Reservation, Series, Tournament
from tournaments.services.coming import reservations
from tournaments.services.core.change import confirmed
from tournaments.services.entries.night_before import night_before
from tournaments.services.events import event_setup, lifecycle
from tournaments.services.flights import flight_setup
from tournaments.services.floor.levels import levels_of, set_levels
from tournaments.services.payouts import prize_table
from tournaments.services.payouts.payout_plan import plan_of
from tournaments.services.records import erasure
from tournaments.services.series import dates
from tournaments.services.series.making import make_due_nights
from tournaments.services.series.pattern import setup_of
from tournaments.services.series.series_setup import change_series, end_series, start_series

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("rule", "first", "made"),
    [
        ("FREQ=WEEKLY;BYDAY=TU", 2, "2/3 9/3 16/3 23/3 30/3 6/4"),
        ("FREQ=WEEKLY;INTERVAL=2;BYDAY=FR", 5, "5/3 19/3 2/4"),
        ("FREQ=MONTHLY;BYDAY=1SA", 6, "6/3 3/4"),
        ("FREQ=WEEKLY;BYDAY=FR;COUNT=4", 5, "5/3 12/3 19/3 26/3"),
        ("FREQ=WEEKLY;BYDAY=FR;COUNT=3", 2, "2/3 5/3 12/3"),
        ("FREQ=WEEKLY;BYDAY=FR;UNTIL=20270319", 5, "5/3 12/3 19/3"),
        ("FREQ=WEEKLY;BYDAY=FR;UNTIL=20270319T182959Z", 5, "5/3 12/3"),
    ],
)
def test_the_next_weeks_are_made(rule, first, made):
    assert days(weekly(rule, 6, starts_at=evening(first))) == made


def test_half_past_seven_stays_across_a_clock_change():
    series = weekly(starts_at=evening(19), weeks_ahead=3)
    assert starts(series) == ["19 Mar 19:30", "26 Mar 19:30", "02 Apr 19:30"]
    assert [night.starts_at.hour for night in nights(series)] == [18, 18, 17]


def test_a_time_that_the_clocks_skip_moves_for_that_night_alone():
    series = weekly("FREQ=WEEKLY", 3, starts_at=evening(21, hour=2))
    assert starts(series) == ["21 Mar 02:30", "28 Mar 03:30", "04 Apr 02:30"]


def test_a_night_has_the_whole_setup_and_the_season_and_the_next_number():
    season = make_season()
    first = first_night(season=season, rebuy_price=20, season_fund=5, points_multiplier=2)
    set_levels(None, first, levels_of(first)[:5], chip_set=[25, 100])
    prize_table.set_percentages(None, first, [Decimal(70), Decimal(30)])
    prize_table.add_extra_prize(None, first, [1], "A cup")
    lifecycle.publish(None, first)
    enter(first, 2)
    second = nights(start_series(None, first, FRIDAYS))[1]
    assert setup_of(second) == setup_of(first) | {"name": "League, week 2"}
    assert (second.season, second.points_multiplier, second.entries.count()) == (season, 1, 0)
    assert (plan_of(second), levels_of(second)) == (plan_of(first), levels_of(first))
    assert second.published_at
    assert second.public_key != first.public_key


def test_flights_keep_their_own_days_and_times():
    first = first_night(starts_at=evening(19))
    add_flights(first)
    flight_setup.update_flight(None, first.flight_list[2], {"starts_at": evening(21, hour=14)})
    series = start_series(None, first, FRIDAYS, 2)
    second = nights(series)[1]
    assert [str(flight) for flight in second.flight_list] == ["Day 1A", "Day 1B", "Day 2"]
    assert second.flight_list[2].starts_at == evening(28, hour=14)
    moved = dates.move_date(None, series, march(26), evening(27))
    assert moved.flight_list[2].starts_at == evening(29, hour=14)


def test_looking_again_makes_no_duplicate_and_weeks_that_were_missed_are_not_made(
    time_machine, django_assert_num_queries
):
    series = weekly(weeks_ahead=2)
    with django_assert_num_queries(2):  # The venue's zone, and the series that are due.
        make_due_nights()
    time_machine.move_to(evening(7, month=4))
    make_due_nights()
    Series.objects.update(due_on=march(1))
    make_due_nights()
    assert days(series) == "5/3 12/3 9/4 16/4"


def test_a_monthly_series_always_has_its_next_night(time_machine):
    series = weekly("FREQ=MONTHLY;BYDAY=1FR", 1)
    time_machine.move_to(evening(6))
    make_due_nights()
    assert days(series) == "5/3 2/4"


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has one writer at a time.")
@pytest.mark.django_db(transaction=True)
def test_two_servers_make_no_duplicate(time_machine):
    series, together = weekly(weeks_ahead=2), Barrier(2)
    time_machine.move_to(TODAY + timedelta(weeks=2))

    def look(_):
        together.wait()
        try:
            make_due_nights()
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as servers:
        list(servers.map(look, range(2)))
    assert (days(series), Tournament.objects.count()) == ("5/3 12/3 19/3 26/3", 4)


def test_a_night_that_the_season_already_has_is_not_made_again():
    season = make_season()
    by_hand = make_event(name="Made by hand", season=season, starts_at=evening(12))
    assert nights(weekly(season=season))[1] == by_hand
    assert season.events.count() == 4


def test_no_night_is_made_after_the_seasons_final(time_machine):
    series = weekly(weeks_ahead=1, season=(season := make_season()))
    final = make_event(season=season, starts_at=evening(13))
    Tournament.objects.filter(pk=final.pk).update(is_season_final=True)
    time_machine.move_to(evening(12, hour=9))
    make_due_nights()
    series.refresh_from_db()
    assert days(series) == "5/3 12/3"
    assert "Fri 19 Mar 2027 was not made. It would come after the final" in series.fault


@pytest.mark.parametrize(
    ("rule", "weeks", "said"),
    [
        ("FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30", 4, "never matches"),
        ("FREQ=DAILY;INTERVAL=7;BYDAY=MO", 4, "never matches"),
        ("FREQ=WEEKLY;INTERVAL=60", 4, "not within the next year"),
        ("FREQ=WEEKLY;COUNT=1", 4, "would end before"),
        ("FREQ=WEEKLY;UNTIL=20200101", 4, "would end before"),
        ("FREQ=WEEKLY;UNTIL=20271399", 4, "UNTIL cannot be"),
        (FRIDAYS, 53, "from 1 to 52 weeks"),
        (FRIDAYS, 0, "from 1 to 52 weeks"),
    ],
)
def test_what_cannot_work_is_refused(rule, weeks, said):
    first = first_night()
    with refused(said):
        start_series(None, first, rule, weeks)


def test_an_event_needs_a_date_and_is_in_one_series():
    undated, second = make_event(), nights(weekly(weeks_ahead=2))[1]
    with refused("a start in its settings"):
        start_series(None, undated, FRIDAYS)
    with refused("already a night of a series"):
        start_series(None, second, FRIDAYS)


def test_a_skipped_or_deleted_night_stays_away_until_it_is_brought_back(time_machine):
    series = weekly()
    dates.skip_date(None, series, march(12))
    dates.skip_date(None, series, date(2027, 4, 2))
    event_setup.delete_event(None, nights(series)[1])
    time_machine.move_to(evening(12))
    make_due_nights()
    assert (days(series), Tournament.objects.count()) == ("5/3 26/3 9/4", 3)
    assert dates.restore_date(None, series, march(19)).name == "League, week 3"
    for day, said in [(12, "already skipped"), (13, "no night on"), (4, "has passed")]:
        with refused(said):
            dates.skip_date(None, series, march(day))


def test_skipping_asks_about_those_who_are_coming_and_keeps_their_places():
    series = weekly()
    second = nights(series)[1]
    reservations.reserve(None, second, player("Ada Quill"))
    with refused("called off, with 1 player on its list"):
        dates.skip_date(None, series, march(12))
    with confirmed():
        dates.skip_date(None, series, march(12))
    assert days(series) == "5/3 19/3 26/3"
    assert Reservation.objects.with_entry().get().status == "cancelled"
    assert dates.restore_date(None, series, march(12)) == second
    assert Reservation.objects.with_entry().get().status == "reserved"


def test_a_skipped_night_keeps_its_own_changes():
    series = weekly()
    event_setup.update_event(None, nights(series)[1], {"points_multiplier": 2})
    dates.skip_date(None, series, march(12))
    assert dates.restore_date(None, series, march(12)).points_multiplier == 2


def test_a_night_that_has_sold_an_entry_is_neither_skipped_nor_moved():
    series = weekly()
    enter(nights(series)[1], 1)
    with refused("sold an entry"):
        dates.skip_date(None, series, march(12))
    with refused("sold an entry"):
        dates.move_date(None, series, march(12), evening(13))


def test_a_moved_night_is_not_made_again_on_its_old_date(time_machine):
    series = weekly(weeks_ahead=2)
    dates.move_date(None, series, march(12), evening(13, hour=15))
    dates.move_date(None, series, march(26), evening(25))
    for start, said in [(evening(5), "already has a night"), (evening(19), "already has a night")]:
        with refused(said):
            dates.move_date(None, series, march(13), start)
    time_machine.move_to(evening(12))
    make_due_nights()
    assert starts(series) == ["05 Mar 19:30", "13 Mar 15:30", "19 Mar 19:30", "25 Mar 19:30"]


def test_a_new_weekday_moves_the_nights_except_one_that_has_sold_an_entry():
    series = weekly()
    before = nights(series)
    enter(before[1], 1)
    change_series(None, series, rule="FREQ=WEEKLY;BYDAY=TH")
    assert (days(series), nights(series)) == ("4/3 12/3 18/3 25/3", before)


def test_going_to_every_second_week_keeps_the_nights_that_still_fit():
    series = weekly()
    before = nights(series)
    change_series(None, series, rule="FREQ=WEEKLY;INTERVAL=2;BYDAY=FR")
    assert nights(series) == before[::2] == list(Tournament.objects.order_by("pk"))


def test_an_ended_series_makes_no_more_until_it_is_started_again(time_machine):
    series = weekly()
    enter(nights(series)[3], 1)
    time_machine.move_to(evening(12, hour=23))
    end_series(None, series)
    assert (days(series), Tournament.objects.count()) == ("5/3 12/3 26/3", 3)
    time_machine.move_to(evening(20))
    make_due_nights()
    assert days(series) == "5/3 12/3 26/3"
    with refused("already ended"):
        end_series(None, series)
    change_series(None, series, rule=FRIDAYS, weeks_ahead=2)
    assert days(series) == "5/3 12/3 26/3 2/4"


def test_the_number_of_nights_counts_those_already_played(time_machine):
    series = weekly(f"{FRIDAYS};COUNT=4")
    time_machine.move_to(evening(8))
    change_series(None, series, rule=f"{FRIDAYS};COUNT=3")
    assert days(series) == "5/3 12/3 19/3"
    change_series(None, series, rule="FREQ=WEEKLY;BYDAY=WE;COUNT=4")
    assert days(series) == "5/3 10/3 17/3 24/3"


def test_the_night_before_is_of_the_series_or_else_of_the_season():
    season = make_season()
    earlier = make_event(season=season, starts_at=evening(2))
    series = weekly(season=season)
    make_event(season=season, starts_at=evening(17))
    dates.skip_date(None, series, march(12))
    first, third, _ = nights(series)
    assert [night_before(one) for one in (third, first, earlier)] == [first, earlier, None]


def test_an_erased_name_does_not_come_back_with_a_new_night(time_machine):
    series = weekly("FREQ=WEEKLY;INTERVAL=2", 1, notes="Ask Ada Quill for the key")
    ada = player("Ada Quill")
    ada.nickname = "2"
    ada.save()
    erasure.erase_player(None, ada)
    time_machine.move_to(evening(15))
    make_due_nights()
    assert nights(series)[1].starts_at.astimezone(BERLIN).day == 19
    assert "Quill" not in nights(series)[1].notes
