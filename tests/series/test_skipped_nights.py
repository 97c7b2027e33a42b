"""What players see of a skipped night, and how skips and tonight fare when the series changes."""

from datetime import date

import pytest
from icalendar import Calendar

from tests.coming.coming_helpers import Phone, statuses
from tests.factories import enter
from tests.seasons.leagues import player
from tests.series.weekly import FRIDAYS, days, evening, first_night, march, nights, weekly
from tournaments.models import Tournament
from tournaments.services.coming import reservations
from tournaments.services.core.change import confirmed
from tournaments.services.events import lifecycle
from tournaments.services.events.event_setup import update_event
from tournaments.services.series import dates
from tournaments.services.series.later_nights import decide_change, undecided_changes
from tournaments.services.series.making import make_due_nights
from tournaments.services.series.series_setup import change_series, end_series, start_series
from tournaments.web.room.site.pages import site_files

pytestmark = pytest.mark.django_db
THURSDAYS = "FREQ=WEEKLY;BYDAY=TH"
OFF = "This night is called off."


def published():
    return start_series(None, first_night(), FRIDAYS, publish=True)


def appointment(name):
    feed = Calendar.from_ical(site_files()["calendar.ics"])
    return next(one for one in feed.walk("vevent") if one["summary"] == name)


def test_a_published_night_that_is_skipped_says_so_wherever_players_saw_it(client):
    series = published()
    second, before = nights(series)[1], appointment("League, week 2")
    dates.skip_date(None, series, march(12))
    assert "Cancelled" in client.get(second.public_path).text
    assert Phone(player("Ada Quill")).look().text.count(OFF) == 1
    site, after = site_files(), appointment("League, week 2")
    assert site["index.html"].decode().count(OFF) == 1
    assert OFF in site[f"event-{second.pk}.html"].decode()
    assert (after["uid"], after["status"]) == (before["uid"], "CANCELLED")
    assert after["sequence"] > before["sequence"]
    assert dates.restore_date(None, series, march(12)).public_path == second.public_path


def test_ending_keeps_only_this_weeks_page_to_say_that_it_is_off(time_machine):
    series = published()
    time_machine.move_to(evening(8))
    end_series(None, series)
    left = Tournament.objects.order_by("pk").values_list("name", "cancelled")
    assert list(left) == [("League, week 1", False), ("League, week 2", True)]


def test_a_night_that_is_brought_back_has_the_changes_that_it_missed():
    series = published()
    first, second = nights(series)[:2]
    reservations.reserve(None, second, player("Ada"))
    with confirmed():
        dates.skip_date(None, series, march(12))
    update_event(None, first, {"buy_in": 35_00, "starts_at": evening(5, hour=20)})
    decide_change(None, first, later=True)
    change_series(None, series, rule=THURSDAYS)
    assert days(series) == "4/3 18/3 25/3"
    back = dates.restore_date(None, series, march(11))
    assert (back, back.buy_in, back.starts_at) == (second, 35_00, evening(11, hour=20))
    assert (statuses(back), undecided_changes(back)) == ("Ada:reserved", None)


def test_a_skipped_night_whose_books_are_closed_holds_up_no_change():
    series = published()
    first, second = nights(series)[:2]
    dates.skip_date(None, series, march(12))
    with confirmed():
        lifecycle.close_books(None, second)
    update_event(None, first, {"buy_in": 35_00})
    decide_change(None, first, later=True)
    change_series(None, series, rule=THURSDAYS)
    assert (days(series), nights(series)[1].buy_in) == ("4/3 18/3 25/3", 35_00)


def test_a_new_weekday_keeps_each_night_and_each_skip_in_its_week(time_machine):
    series = weekly()
    dates.skip_date(None, series, march(12))
    dates.skip_date(None, series, date(2027, 4, 16))
    before = nights(series)
    change_series(None, series, rule=THURSDAYS)
    assert (days(series), nights(series)) == ("4/3 18/3 25/3", before)
    time_machine.move_to(evening(29))
    make_due_nights()
    assert days(series) == "4/3 18/3 25/3 1/4 8/4 22/4"


@pytest.mark.parametrize(
    ("rule", "made"),
    [
        (THURSDAYS, "5/3 11/3 18/3 25/3 1/4"),
        ("FREQ=WEEKLY;BYDAY=SA;COUNT=3", "5/3 13/3 20/3"),
    ],
)
def test_a_new_weekday_chosen_at_the_table_begins_next_week(time_machine, rule, made):
    series = weekly()
    time_machine.move_to(evening(5, hour=22))
    enter(nights(series)[0], 2)
    change_series(None, series, rule=rule)
    assert days(series) == made
