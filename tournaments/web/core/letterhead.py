"""The venue's own letterhead."""

from pathlib import Path

from django.conf import settings

from tournaments.models import Venue
from tournaments.printing.document import PAPERS, Letterhead
from tournaments.rules.errors import invalid
from tournaments.web.core.times import date_and_time, time_of_day

__all__ = ["date_and_time", "fallback_fonts", "fonts_folder", "letterhead", "time_of_day"]


def fonts_folder() -> Path:
    return Path(settings.FINALTABLE_HOME) / "fonts"


def fallback_fonts() -> list[Path]:
    fonts = fonts_folder().glob("*")
    return sorted(font for font in fonts if font.suffix.lower() in {".ttf", ".ttc", ".otf"})


def letterhead(venue: Venue, paper: str = "") -> Letterhead:
    paper = (paper or venue.paper).lower()
    if paper not in PAPERS:
        raise invalid("paper", "The paper must be a4 or letter.")
    return Letterhead(
        venue.name,
        bytes(venue.logo) or None,
        paper,
        tuple(map(str, fallback_fonts())),
        venue.locale,
    )
