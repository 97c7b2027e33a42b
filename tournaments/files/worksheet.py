"""What every kind of file becomes before it is understood: numbered rows of clean text."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from tournaments.files.capped import needs_the_cap
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.limits import MAX_FILE_ROWS

T = TypeVar("T")

MAX_COLUMNS = 500
_LONG_ROW = 1_000  # characters
HEAD_ROWS = 40  # how far down a header is looked for, and how much is tried to tell the layout
SPREADSHEET_ERROR = re.compile(r"#(N/A|NAME\?|(REF|VALUE|DIV/0|NUM|NULL|SPILL|WERT)!)|###+")
YEAR = re.compile(r"\b20[1-4]\d\b")

_INVISIBLE = re.compile(
    "\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e"
    "\u2060\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)


class Row(NamedTuple):
    number: int  # as the spreadsheet or the editor shows it
    cells: tuple[str, ...]  # Empty cells at the end are left off.
    width: int = 0  # How many cells a line of text had, counting those empty ones.

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def line(self) -> str:
        """The whole row as one line of text."""
        return " ".join(self.filled)


@dataclass
class Worksheet:
    rows: list[Row]  # Empty rows are left out.
    name: str = ""
    separator: str = ""
    warnings: list[str] = field(default_factory=list)
    names_first: bool = False  # Pasted lines, which `split_names` has cut into cells.


def clean(text: str) -> str:
    # Most text has nothing to take out, and these checks are far quicker than the patterns.
    plain = text.isprintable() and "‐" not in text and "‑" not in text
    if plain and unicodedata.is_normalized("NFC", text):
        return collapse(text)
    text = re.sub(r"(?<=\d)\xad(?=\d)|[‐‑]", "-", text)  # the hyphens of a PDF
    text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    return "\n".join(map(collapse, text.strip().splitlines()))


def collapse(text: str) -> str:
    return " ".join(text.split())


def has_figure(text: str) -> bool:
    return bool(re.search(r"\d", text))


def mostly(test: Callable[[T], object], items: Sequence[T]) -> bool:
    return sum(bool(test(item)) for item in items) * 2 > len(items)


def parsed(parse: Callable[[str], T], text: str) -> T | None:
    """What `parse` makes of the text, or None if it refuses it."""
    try:
        return parse(text)
    except RuleError:
        return None


def reads_as(parse: Callable[[str], object], text: str) -> bool:
    return parsed(parse, text) is not None


def make_row(number: int, cells: list[str], width: int = 0) -> Row:
    while cells and not cells[-1]:
        cells.pop()
    if len(cells) > MAX_COLUMNS:
        raise invalid("file", f"Row {number} has more than {MAX_COLUMNS} columns.")
    if len("".join(cells)) > _LONG_ROW:
        needs_the_cap()  # a pattern's time can grow with the square of a text's length
    return Row(number, tuple(cells), width)


def column_letter(column: int) -> str:
    before, last = divmod(column, 26)
    return (column_letter(before - 1) if before else "") + chr(ord("A") + last)


def too_long() -> RuleError:
    return invalid("file", f"The file has more than {MAX_FILE_ROWS:,} rows. Split it into parts.")
