"""Text to rows, split one chosen way."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from tournaments.files.formulas import unguard
from tournaments.files.sheet import HEAD_ROWS, Row, Sheet, clean, make_row, too_long
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.limits import MAX_FILE_ROWS

SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " ", "none": "\x1f"}

_SEP_LINE = re.compile(r'\s*"?sep=(.)"?[,;\t ]*(?=[\r\n]|$)', re.IGNORECASE)
_DECORATION = re.compile(r"```\w*|[-=_*|:+ ]{3,}")  # a code fence, or a rule under a header
# In a line typed with spaces, these spaces are inside a value rather than between two.
_SPACE_INSIDE = re.compile(
    r"(?<=/) | (?=/|[%€](?!\d)|(?:blinds?|place|break|to)\b)"
    r"|(?<=\d) (?=(?:k|m|h|mins?|minutes?|hours?)\b)"
    r"|(?<=\bto) |(?<=\blevel) (?=\d)|(?<=\bround) (?=\d)|(?<=^[$£€]) |(?<= [$£]) "
    r"|(?<=\bbb) (?=ante)|(?<=\d) (?=000\b)",
    re.IGNORECASE,
)


def declared_separator(text: str) -> str:
    """The name of the separator on Excel's `sep=` line, if there is one."""
    match = _SEP_LINE.match(text)
    return next((name for name, char in SEPARATORS.items() if match and match[1] == char), "")


def head(text: str, separator: str) -> Sheet:
    """The first rows, up to any fault: if this is the separator, `split` will report it."""
    sheet = Sheet([], separator=separator)
    with suppress(RuleError):
        for row in islice(_rows(text, separator), HEAD_ROWS):
            sheet.rows.append(row)
    return sheet


def split(text: str, separator: str) -> Sheet:
    rows = list(islice(_rows(text, separator), MAX_FILE_ROWS + 2))
    if len(rows) > MAX_FILE_ROWS + 1:  # and a header
        raise too_long()
    return Sheet(rows, separator=separator)


def _rows(text: str, separator: str) -> Iterator[Row]:
    if declared := _SEP_LINE.match(text):
        text = text[declared.end() :]
    if separator == "space":
        records = _spaced_records(text)
    else:
        records = _records(text, SEPARATORS[separator])
    for number, cells in records:
        if not any(cells):
            continue
        row = make_row(number, [unguard(clean(cell)) for cell in cells], len(cells))
        if row.cells and not (_DECORATION.fullmatch(row.cells[-1]) and _is_decoration(row)):
            yield row


def _is_decoration(row: Row) -> bool:
    return all(map(_DECORATION.fullmatch, row.filled))


def _lines(text: str) -> Iterator[str]:
    # Not StringIO(text), which copies the whole file at four bytes a character on every attempt.
    return io.TextIOWrapper(io.BytesIO(text.encode(errors="replace")), "utf-8")


def _records(text: str, char: str) -> Iterator[tuple[int, list[str]]]:
    last = ""

    def lines() -> Iterator[str]:
        nonlocal last
        for line in _lines(text):
            last = line
            yield line

    # Strict, because otherwise one unclosed quote swallows the rest of the file into a cell.
    reader = csv.reader(lines(), delimiter=char, skipinitialspace=True, strict=True)
    while True:
        number = reader.line_num + 1
        try:
            yield number, next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if reader.line_num > number or "end of data" in str(error):
                cause = 'opens a quotation mark (") that is never closed'
                raise invalid("file", f"Row {number} {cause}.") from None
            if "field limit" in str(error):
                raise invalid("file", f"Row {number} has a cell that is far too long.") from None
            yield number, _loosely_quoted(last.rstrip("\n"), re.escape(char))


def _loosely_quoted(line: str, char: str) -> list[str]:
    """Quotes that do not wrap a whole cell, as in `"Ace" Smith`, are part of its text."""
    cell = rf'(?:^|{char})(?: *+"((?:[^"]|"")*+)" *+(?={char}|$)|([^{char}]*))'
    return [inside.replace('""', '"') or bare for inside, bare in re.findall(cell, char + line)][1:]


def _spaced_records(text: str) -> Iterator[tuple[int, list[str]]]:
    for number, line in enumerate(_lines(text), 1):
        line = re.sub(r"(?<=\w) [-–] (?=\d+(?:st|nd|rd|th))", "-", " ".join(line.split()))
        cells = [cell.strip(":,;") for cell in _SPACE_INSIDE.sub("\xa0", line).split(" ")]
        yield number, [cell for cell in cells if cell not in ("", "–", "—", "=")]
