"""Short ways to set a series up. Today is Monday 1 March 2027, in Berlin."""

from datetime import date, datetime
from zoneinfo import ZoneInfo

from tests.factories import make_event
from tournaments.services.accounts.venue import change_venue
from tournaments.services.series import series_setup

BERLIN = ZoneInfo("Europe/Berlin")
TODAY = datetime(2027, 3, 1, 12, tzinfo=BERLIN)
FRIDAYS = "FREQ=WEEKLY;BYDAY=FR"


def march(day):
    return date(2027, 3, day)


def evening(day, month=3, hour=19, minute=30):
    return datetime(2027, month, day, hour, minute, tzinfo=BERLIN)


def first_night(**settings):
    change_venue(None, time_zone="Europe/Berlin")
    return make_event(**{"name": "League, week 1", "starts_at": evening(5)} | settings)


def weekly(rule=FRIDAYS, weeks_ahead=4, **settings):
    return series_setup.start_series(None, first_night(**settings), rule, weeks_ahead)


def nights(series):
    return list(series_setup.nights_of(series))


def starts(series):
    return [f"{night.starts_at.astimezone(BERLIN):%d %b %H:%M}" for night in nights(series)]


def days(series):
    local = [night.starts_at.astimezone(BERLIN) for night in nights(series)]
    return " ".join(f"{start.day}/{start.month}" for start in local)
