"""Dates and times as a venue writes them."""

import re
from datetime import datetime
from zoneinfo import ZoneInfo

from babel import dates
from django.utils.timezone import localtime

from tournaments.models import Tournament, Venue
from tournaments.rules.words import (
    date_locale,
    language,
    later,
    tr,
)

# Beyond Latin, Greek and Cyrillic the printed sheet has no letters, so plain digits are used.
_OTHER_SCRIPTS = re.compile(r"[^\x00-\u052f\u1e00-\u202f]")


def time_of_day(moment: datetime, venue: Venue) -> str:
    local = moment.astimezone(ZoneInfo(venue.time_zone))
    text = dates.format_time(local, "short", locale=venue.locale).replace("\u202f", "\xa0")
    return f"{local:%H:%M}" if _OTHER_SCRIPTS.search(text) else text


def day_in_words(moment: datetime, venue: Venue, length: str) -> str:
    local = moment.astimezone(ZoneInfo(venue.time_zone))
    day = dates.format_date(local, length, date_locale(venue.locale))
    return f"{local:%Y-%m-%d}" if _OTHER_SCRIPTS.search(day) else day


def date_and_time(moment: datetime, venue: Venue, length: str = "medium") -> str:
    day = day_in_words(moment, venue, length)
    name = moment.astimezone(ZoneInfo(venue.time_zone)).tzname() or ""
    return f"{day}, {time_of_day(moment, venue)} {name if name.isalpha() else f'UTC{name}'}"


# In Unicode's date symbols.
_DAYS = {
    "month": later("MMM"),
    "day": later("d MMM"),
    "year": later("d MMM y"),
    "weekday": later("EEE d MMM y"),
    "minute": later("d MMMM y, HH:mm"),
}


def short_date(moment: datetime, detail: str = "day") -> str:
    return dates.format_datetime(localtime(moment), tr(_DAYS[detail]), locale=language())


def day_of(event: Tournament) -> datetime:
    return event.starts_at or event.started_at or event.created_at


def dated_name(event: Tournament) -> str:
    """Tells apart events of one name."""
    return f"{event}, {short_date(day_of(event), 'year')}"
