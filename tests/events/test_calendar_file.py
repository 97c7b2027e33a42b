"""Events as an iCalendar file."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from icalendar import Calendar

from tests.factories import make_event
from tournaments.models import Venue
from tournaments.services.events import event_setup
from tournaments.web.events.calendar_file import calendar_of

pytestmark = pytest.mark.django_db
SUMMER_EVENING = datetime(2027, 7, 2, 19, 30, tzinfo=ZoneInfo("Europe/Berlin"))


def appointments(*events, venue=None):
    return Calendar.from_ical(calendar_of(events, venue or Venue())).walk("VEVENT")


def test_an_event_is_at_its_moment_and_one_with_no_date_is_left_out():
    (one,) = appointments(make_event(starts_at=SUMMER_EVENING), make_event())
    assert one.decoded("dtstart") == datetime(2027, 7, 2, 17, 30, tzinfo=UTC)
    assert one.decoded("dtend") > one.decoded("dtstart")


def test_a_moved_event_keeps_its_id_which_does_not_give_its_page_away():
    event, other = make_event(starts_at=SUMMER_EVENING), make_event(starts_at=SUMMER_EVENING)
    before, another = appointments(event, other)
    event_setup.update_event(None, event, {"starts_at": SUMMER_EVENING.replace(day=3), "name": "B"})
    (after,) = appointments(event)
    assert after["uid"] == before["uid"] != another["uid"]
    assert after["sequence"] > before["sequence"]
    assert event.public_key.encode() not in calendar_of([event], Venue())


def test_typed_names_stay_text():
    typed = "Pub; back room, 1:2\r\nEND:VEVENT\r\nBEGIN:VEVENT"
    event = make_event(name="Rebuys; 1,000 é", starts_at=SUMMER_EVENING)
    (one,) = appointments(event, venue=Venue(name=typed))
    assert one["summary"] == "Rebuys; 1,000 é"
    assert one["location"] == typed.replace("\r", "")
