"""A list of percentages or amounts as typed in a box: `50 30 20`, or lines such as `4-6: 5`."""

import re
from collections.abc import Callable, Iterable

from tournaments.rules.errors import invalid
from tournaments.rules.parsing import decimal_mark, parse_places, quoted
from tournaments.rules.payouts.lines import Value, runs

_PLACED = re.compile(r"(.+?)\s*[:=\t]\s*(.+)|(\d\S*)\s+([^\s%].*)")


def split_list(text: str, locale: str) -> list[str]:
    """A comma parts a list unless it is a decimal comma, or plainly marks thousands."""
    comma = r",(?!\d)" if decimal_mark(locale) == "," else r",(?!\d{3}\b)"
    return [word for word in re.split(rf"[\s;/]|{comma}", text) if word not in ("", "%")]


def read_ladder(
    text: str, parse: Callable[[str], Value], field: str, locale: str
) -> tuple[Value, ...]:
    """One value a place."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if len(lines) == 1 and not re.search("[:=]", lines[0]):
        return tuple(map(parse, split_list(lines[0], locale)))
    values: list[Value] = []
    for line in lines:
        place = first = last = len(values) + 1
        value = line
        if match := _PLACED.fullmatch(line):
            first, last = parse_places(match[1] or match[3], field)
            value = match[2] or match[4]
        if first != place:
            raise invalid(
                field, f"{quoted(line)} should be for place {place}. Write it like “{place}: 10”."
            )
        values += [parse(value)] * (last - first + 1)
    return tuple(values)


def write_ladder(values: Iterable[Value], show: Callable[[Value], str]) -> str:
    return "\n".join(f"{places.replace('–', '-')}: {show(one)}" for places, one in runs(values))
