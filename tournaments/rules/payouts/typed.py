"""A list of percentages or amounts as typed in a box: `50 30 20`, or lines such as `4-6: 5`."""

import re
from collections.abc import Callable, Iterable

from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.limits import MAX_PLACES
from tournaments.rules.number_lists import Kind, check_size, split_numbers, too_many
from tournaments.rules.parsing import parse_places, quoted
from tournaments.rules.payouts.tiering import Value, runs
from tournaments.rules.words import later, tr

_PLACED = re.compile(r"([^:=\t]+)[:=\t]\s*(.+)|(\d\S*)\s+([^\s%\d]* ?\d.*)")
_IN_THOUSANDS = re.compile(r"\d{1,3}(?:\s\d{3})+(?:[.,]\d+)?\D*")
# A place with a mark after it, such as `2.`, `2)` or `2nd`, cannot be an amount.
_MARK = r"(?:[.)º°]|st|nd|rd|th)"
_STARTS_WITH_FIRST = re.compile(rf"\s*1{_MARK}\s+\D{{0,4}}\d", re.IGNORECASE)
_BEFORE_A_PLACE = re.compile(rf"[,;]? (?=\d{{1,4}}{_MARK}\s+\D{{0,4}}\d)", re.IGNORECASE)
_NAMES_A_PLACE = re.compile(rf"\d{{1,4}}(?:{_MARK}|[-–]\d{{1,4}}{_MARK}?)\s+\D{{0,4}}\d", re.I)
_LONGEST_LINE = 100


def read_ladder(
    text: str, parse: Callable[[str], Value], field: str, locale: str, most: int = MAX_PLACES
) -> tuple[Value, ...]:
    """Reads a typed list into one value for each place."""
    words = split_by_place(text, locale, field, most=most)
    values = {word: parse(word) for word in dict.fromkeys(words)}
    return tuple(values[word] for word in words)


def split_by_place(text: str, locale: str, field: str, *, most: int) -> list[str]:
    """The text of each place's number. In a box of one line, semicolons part the tiers.

    >>> split_by_place("1. 500\\n2-3: 200", "en_US", "prizes", most=9)
    ['500', '200', '200']
    """
    check_size(text, locale, field, most=most)
    tiered = bool(re.search("[:=]", text))
    if _STARTS_WITH_FIRST.match(text):
        text = _BEFORE_A_PLACE.sub("\n", text)
    lines = (text.replace(";", "\n") if tiered else text).splitlines()
    lines = [line.strip() for line in lines if line.strip()]
    numbered = _is_numbered(lines)
    if not (tiered or numbered or any(map(_NAMES_A_PLACE.match, lines[1:]))):
        kind: Kind = "percentages" if field == "percentages" else "amounts"
        return split_numbers(text, locale, field, most=most, kind=kind)
    words: list[str] = []
    for line in lines:
        place = first = last = len(words) + 1
        value = line
        match = _PLACED.fullmatch(line) if len(line) <= _LONGEST_LINE else None
        if match and (match[1] or numbered or not _IN_THOUSANDS.fullmatch(line)):
            first, last = _places(match[1] or match[3])
            value = match[2] or match[4]
        if first != place:
            sentence = later("{line} should be for place {place}. Write it like “{place}: 10”.")
            raise invalid(field, tr(sentence, line=quoted(line), place=place))
        if last > most:
            raise too_many(field, most, locale)
        words += [value] * (last - first + 1)
    return words


def _places(text: str) -> tuple[int, int]:
    """The first and last place that the text names, or (0, 0) if it names none."""
    try:
        return parse_places(text.rstrip(")"))
    except RuleError:
        return 0, 0


def _is_numbered(lines: list[str]) -> bool:
    """Whether lines start with places. `1 500` above `2 300` does, since prizes cannot rise."""
    if lines and _STARTS_WITH_FIRST.match(lines[0]):
        return True
    if len(lines) < 2:
        return False
    if _IN_THOUSANDS.fullmatch(lines[0]):
        return bool(re.match(r"1\s.*\n2\D", "\n".join(lines[:2])))
    match = _PLACED.fullmatch(lines[0][:_LONGEST_LINE])
    return bool(match and _places(match[1] or match[3])[0] == 1)


def write_ladder(values: Iterable[Value], show: Callable[[Value], str]) -> str:
    return "\n".join(f"{places.replace('–', '-')}: {show(one)}" for places, one in runs(values))
