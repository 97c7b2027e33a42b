"""The dates of a league's spreadsheet, where 03/04 may be March or April."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date

from babel import dates

from tournaments.rules.names import fold

_FIGURES = re.compile(r"(?<!\d)(\d{1,4})[-./] ?(\d{1,2})[-./] ?(\d{1,4})(?!\d)")
_WORDS = re.compile(
    r"(?<!\d)(?:(\d{1,2})(?:st|nd|rd|th|\.)? (?:de )?([^\W\d]{3,})\.?,? (?:de )?"
    r"|\b([^\W\d]{3,})\.? (\d{1,2})(?:st|nd|rd|th)?,? )(\d{4}|\d\d)(?![\d:])"
)
_NO_YEAR = re.compile(
    r"\d{1,2}[./]\d{1,2}\.?|(\d{1,2}\w{0,2} )?"
    r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*(?(1)| \d{1,2}\w{0,2})"
)


def looks_like_date(text: str) -> bool:
    """Also one with no year, so that it is refused for that and not passed over."""
    text = text[:80]
    return bool(
        _FIGURES.search(text) or _WORDS.search(fold(text)) or _NO_YEAR.fullmatch(fold(text))
    )


class DateReader:
    """All the dates of a sheet have one order, so a 13th settles the rest."""

    def __init__(self, texts: Sequence[str], locale: str) -> None:
        found = [match for text in set(texts) if (match := _FIGURES.search(text[:80]))]
        pairs = [(int(match[1]), int(match[2])) for match in found if len(match[1]) < 3]
        pattern = dates.get_date_format("short", locale).pattern
        self.day_first, self.warning = pattern.find("d") < pattern.find("M"), ""
        if any(first > 12 for first, _ in pairs) or any(second > 12 for _, second in pairs):
            self.day_first = any(first > 12 for first, _ in pairs)
        elif any(first != second for first, second in pairs):
            order = "day" if self.day_first else "month"
            self.warning = (
                f"Its dates could be read two ways, and were read {order} first, as the venue "
                "writes them. If that is wrong, write them like 2026-01-13."
            )
        self.months = {
            fold(name).rstrip("."): number
            for language in (locale, "en")
            for width in ("abbreviated", "wide")
            for number, name in dates.get_month_names(width, locale=language).items()
        } | {"sept": 9}

    def read(self, text: str) -> date | None:
        if match := _FIGURES.search(text[:80]):
            first, second, third = map(int, match.groups())
            day, month = (first, second) if self.day_first else (second, first)
            year, month, day = (first, second, third) if len(match[1]) > 2 else (third, month, day)
        elif match := _WORDS.search(fold(text[:80])):
            year, month = int(match[5]), self.months.get(match[2] or match[3], 0)
            day = int(match[1] or match[4])
        else:
            return None
        year += 2000 * (year < 100)
        with suppress(ValueError):
            return date(year, month, day) if 1970 <= year < 2200 else None
        return None
