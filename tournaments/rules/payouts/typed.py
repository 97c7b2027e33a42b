"""A list of percentages or amounts as typed in a box: `50 30 20`, or lines such as `4-6: 5`."""

import re
from collections.abc import Callable, Iterable

from tournaments.rules.errors import invalid
from tournaments.rules.limits import MAX_PLACES
from tournaments.rules.number_lists import Kind, check_size, split_numbers, too_many
from tournaments.rules.parsing import parse_places, quoted
from tournaments.rules.payouts.tiering import Value, runs

_PLACED = re.compile(r"([^:=\t]+)[:=\t]\s*(.+)|(\d\S*)\s+([^\s%\d]* ?\d.*)")
_IN_THOUSANDS = re.compile(r"\d{1,3}(?:\s\d{3})+(?:[.,]\d+)?\D*")
_LONGEST_LINE = 100


def split_list(text: str, locale: str) -> list[str]:
    return split_numbers(text, locale, "list", most=MAX_PLACES)


def read_ladder(
    text: str, parse: Callable[[str], Value], field: str, locale: str, most: int = MAX_PLACES
) -> tuple[Value, ...]:
    """One value a place. In a box of one line, semicolons part the tiers."""
    check_size(text, locale, field, most=most)
    kind: Kind = "percentages" if field == "percentages" else "amounts"
    tiered = bool(re.search("[:=]", text))
    lines = (text.replace(";", "\n") if tiered else text).splitlines()
    lines = [line.strip() for line in lines if line.strip()]
    if len(lines) < 2 and not tiered:
        return tuple(map(parse, split_numbers(text, locale, field, most=most, kind=kind)))
    numbered = _is_numbered(lines)
    values: list[Value] = []
    for line in lines:
        place = first = last = len(values) + 1
        value = line
        match = _PLACED.fullmatch(line) if len(line) <= _LONGEST_LINE else None
        if match and (match[1] or numbered or not _IN_THOUSANDS.fullmatch(line)):
            first, last = parse_places(match[1] or match[3], field)
            value = match[2] or match[4]
        if first != place:
            raise invalid(
                field, f"{quoted(line)} should be for place {place}. Write it like “{place}: 10”."
            )
        if last > most:
            raise too_many(field, most, locale)
        values += [parse(value)] * (last - first + 1)
    return tuple(values)


def _is_numbered(lines: list[str]) -> bool:
    """Whether `1 500` is a place and its prize. Prizes cannot rise, so above `2 300` it is."""
    if _IN_THOUSANDS.fullmatch(lines[0]):
        return bool(re.match(r"1\s.*\n2\D", "\n".join(lines[:2])))
    return bool(_PLACED.fullmatch(lines[0][:_LONGEST_LINE]))


def write_ladder(values: Iterable[Value], show: Callable[[Value], str]) -> str:
    return "\n".join(f"{places.replace('–', '-')}: {show(one)}" for places, one in runs(values))
