"""Lists of table numbers as people write them: 1-12, 20."""

import re
from collections.abc import Sequence

from tournaments.rules.errors import invalid
from tournaments.rules.seating import MAX_TABLE

MOST_TABLES = 2_000
_PART = re.compile(r"([0-9]{1,9})(?:-([0-9]{1,9}))?")


def read_tables(text: str, field: str = "tables") -> list[int]:
    """Reads table numbers and ranges, in the order written.

    >>> read_tables("7 – 5, 12")
    [7, 6, 5, 12]
    """
    numbers: list[int] = []
    for part in re.sub(
        r"\s*(?:[-–—]|to)\s*", "-", " ".join(text.replace(",", " ").split())
    ).split():
        if not (found := _PART.fullmatch(part)):
            raise invalid(field, "Give table numbers and ranges, such as 1-12, 20.")
        first, last = int(found[1]), int(found[2] or found[1])
        step = 1 if first <= last else -1
        numbers += range(first, last + step, step)[: MOST_TABLES + 1]
        check_tables(numbers, field)
    return numbers


def check_tables(numbers: Sequence[int], field: str = "tables") -> None:
    if len(numbers) > MOST_TABLES:
        raise invalid(field, f"List at most {MOST_TABLES:,} tables.")
    if not all(1 <= number <= MAX_TABLE for number in numbers):
        raise invalid(field, f"Tables are numbered from 1 to {MAX_TABLE:,}.")
    if len(set(numbers)) < len(numbers):
        twice = next(number for number in numbers if numbers.count(number) > 1)
        raise invalid(field, f"Table {twice} is listed twice.")


def write_tables(numbers: Sequence[int]) -> str:
    """
    >>> write_tables([7, 6, 5, 12, 13])
    '7-5, 12-13'
    """
    runs: list[list[int]] = []
    for number in numbers:
        if runs and abs(number - runs[-1][-1]) == 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    return ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
