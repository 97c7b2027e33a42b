"""The venue's own letterhead and way of writing times."""

from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from babel import dates
from django.conf import settings

from tournaments.models import Venue
from tournaments.printing.document import PAPERS, Letterhead
from tournaments.rules.errors import invalid


def fonts_folder() -> Path:
    return Path(settings.FINALTABLE_HOME) / "fonts"


def fallback_fonts() -> list[Path]:
    fonts = fonts_folder().glob("*")
    return sorted(font for font in fonts if font.suffix.lower() in {".ttf", ".ttc", ".otf"})


def letterhead(venue: Venue, paper: str = "") -> Letterhead:
    paper = paper.lower() or venue.paper
    if paper not in PAPERS:
        raise invalid("paper", "The paper must be a4 or letter.")
    return Letterhead(
        venue.name, bytes(venue.logo) or None, paper, tuple(map(str, fallback_fonts()))
    )


def time_of_day(moment: datetime, venue: Venue) -> str:
    return dates.format_time(moment, "short", ZoneInfo(venue.time_zone), venue.locale)


def date_and_time(moment: datetime, venue: Venue, length: str = "medium") -> str:
    local = moment.astimezone(ZoneInfo(venue.time_zone))
    day = dates.format_date(local, length, venue.locale)
    zone = local.tzname() or ""
    return f"{day}, {time_of_day(moment, venue)} {zone if zone.isalpha() else f'UTC{zone}'}"
