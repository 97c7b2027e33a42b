"""The dates of a league's spreadsheet, where 03/04 may be March or April."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, timedelta
from functools import cache

from babel import dates

from tournaments.rules.names import fold

_SERIAL = re.compile(r"[345]\d{4}(?:[.,]\d+)?")  # a date whose cell has lost its format
_DIGIT, _FIGURE = re.compile(r"\d"), re.compile(r"\d+([.,-]\d+)?")
_LETTERS = re.compile(r"[^\W\d]+")
_SERIAL_ZERO = date(1899, 12, 30)
_FIGURES = re.compile(
    r"(?<![\d.,/-])(\d{1,4})([-./]) ?(\d{1,2})(?:\2 ?(\d{4}|\d\d?)(?!\d)|(?<=\d)\.?$)"
)
_LANGUAGES = ("es", "fr", "de", "nl", "it", "pt", "en")


@cache
def _month_names() -> tuple[dict[str, int], re.Pattern[str]]:
    months = {
        spelling.lower().rstrip("."): number
        for language in _LANGUAGES
        for width in ("abbreviated", "wide")
        for number, name in dates.get_month_names(width, locale=language).items()
        for spelling in (name, fold(name))
    } | {"sept": 9}
    month, day = f"({'|'.join(months)})", r"(\d{1,2})(?:st|nd|rd|th|er|\.)?"
    year = r"(?:,?[ -](?:de )?'?(\d{4}|\d\d)(?![\d:]))?"
    day_first = rf"(?<!\d){day}[ -]?(?:de |of )?{month}\b\.?{year}"
    month_first = rf"\b(?=\w+\.?[ -]\d){month}\.?[ -]{day}\b{year}"
    return months, re.compile(f"{day_first}|{month_first}")


def read_date(text: str, day_first: bool = True, year: int = 0) -> date | None:
    """`year` is for a date that is written without one."""
    if _SERIAL.fullmatch(text):
        return _SERIAL_ZERO + timedelta(int(text[:5]))
    written = ""
    if match := _FIGURES.search(text[:80]):
        day, month, written = int(match[1]), int(match[3]), match[4]
        if len(match[1]) > 2:
            day, written = int(written or 0), match[1]
        elif not day_first:
            day, month = month, day
    elif match := _month_names()[1].search(text[:80].lower()):
        day, month = int(match[1] or match[5]), _month_names()[0].get(match[2] or match[4], 0)
        written = match[3] or match[6]
    else:
        return None
    year = int(written or year)
    with suppress(ValueError):
        found = date(year + 2000 * (0 < year < 100), month, day)
        return found if 1970 <= found.year < 2200 else None
    return None


def looks_like_date(text: str) -> bool:
    """Also one with no year. A figure such as 3.5 or 2-3 is not one."""
    if not _DIGIT.search(text) or _FIGURE.fullmatch(text):
        return False
    if not _FIGURES.search(text[:80]):
        words = _LETTERS.findall(text[:80].lower())
        return not _month_names()[0].keys().isdisjoint(words) and bool(read_date(text, True, 2000))
    return bool(read_date(text, True, 2000) or read_date(text, False, 2000))


def is_date(text: str) -> bool:
    """For a cell that is expected to hold one, where a bare number may be a date too."""
    return looks_like_date(text) or bool(_SERIAL.fullmatch(text))


def day_comes_first(texts: Sequence[str], locale: str) -> tuple[bool, bool]:
    """The order of day and month, and whether the dates themselves show it.

    All the dates of a sheet have one order, so a 13th settles it, as does a regular weekday.
    """
    by_day, by_month = ([read_date(t, first, 2000) for t in texts] for first in (True, False))
    if by_day == by_month or by_day.count(None) != by_month.count(None):
        return by_day.count(None) <= by_month.count(None), True
    if all(re.search(r"\d\.\d", text) for text in texts):
        return True, True
    orders = [[day for day in days if day] for days in (by_day, by_month)]
    weekly = [len({day.weekday() for day in days}) == 1 for days in orders]
    spans = [max(days) - min(days) for days in orders]
    # Dates that are months apart can share a weekday by chance.
    if weekly[0] != weekly[1] and spans[weekly[1]] == min(spans):
        return weekly[0], True
    pattern = dates.get_date_format("short", locale).pattern
    return pattern.find("d") < pattern.find("M"), False
