"""Dates and times as a venue writes them."""

import re
from datetime import datetime
from zoneinfo import ZoneInfo

from babel import dates

from tournaments.models import Venue

# Beyond Latin, Greek and Cyrillic the printed sheet has no letters, so plain digits are used.
_OTHER_SCRIPTS = re.compile(r"[^\x00-\u052f\u1e00-\u202f]")


def time_of_day(moment: datetime, venue: Venue) -> str:
    local = moment.astimezone(ZoneInfo(venue.time_zone))
    text = dates.format_time(local, "short", locale=venue.locale).replace("\u202f", "\xa0")
    return f"{local:%H:%M}" if _OTHER_SCRIPTS.search(text) else text


def date_and_time(moment: datetime, venue: Venue, length: str = "medium") -> str:
    local = moment.astimezone(ZoneInfo(venue.time_zone))
    day = dates.format_date(local, length, venue.locale)
    if _OTHER_SCRIPTS.search(day):
        day = f"{local:%Y-%m-%d}"
    name = local.tzname() or ""
    return f"{day}, {time_of_day(moment, venue)} {name if name.isalpha() else f'UTC{name}'}"
