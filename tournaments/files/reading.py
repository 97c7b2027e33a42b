"""The one reader of player lists, blind structures and payout tables."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from tournaments.files import delimited
from tournaments.files.capped import SMALL_BYTES, capped, needs_the_cap
from tournaments.files.columns import Column, Columns, Options
from tournaments.files.decoding import decode
from tournaments.files.headers import find_header
from tournaments.files.history.tdt import is_tdt
from tournaments.files.name_lists import commas_part_cells, split_names
from tournaments.files.payout_grids import find_grid, square_grid
from tournaments.files.read_blinds import read_blinds
from tournaments.files.read_payouts import PayoutRow, read_payouts
from tournaments.files.read_players import PlayerRow, read_players
from tournaments.files.typed_lines import only_prizes, split_words
from tournaments.files.workbook import Workbook
from tournaments.files.worksheet import HEAD_ROWS, Worksheet, mostly
from tournaments.rules.blinds import BlindLevel
from tournaments.rules.errors import invalid
from tournaments.rules.limits import MAX_FILE_BYTES, MAX_PLACES
from tournaments.rules.money import money_string
from tournaments.rules.parsing import quoted, typed_number

KINDS = {"players": "a player list", "blinds": "a blind structure", "payouts": "a payout table"}
_READERS: dict[str, Callable[[Columns], list[Any]]] = {
    "players": read_players,
    "blinds": read_blinds,
    "payouts": read_payouts,
}
_OTHER_FORMATS = {
    rb"%PDF-": "a PDF",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture",
    rb"\x1f\x8b|Rar!|7z\xbc": "a compressed archive",
    rb"\{\\rtf": "rich text",
    rb"(?i)(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html|table)": "a web page or XML",
    rb'\s*(\[\s*[{"]|\{\s*")': "JSON",
}
_TWO_VALUES = re.compile(r"(?i)(\d|first|winner).*[ :].*\d")


@dataclass
class FileReading:
    """With `problems` there are no rows, but the rest still lets a preview offer corrections."""

    kind: str
    rows: list[Any] = field(default_factory=list)  # PlayerRow, BlindLevel or PayoutRow
    warnings: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    columns: list[Column] = field(default_factory=list)
    header_row: int = 0
    encoding: str = ""
    separator: str = ""
    sheet: str = ""
    sheets: list[str] = field(default_factory=list)
    last_row: int = 0
    repeats: int = 0  # rows that repeat a player's name, whether or not they were kept

    def checked(self) -> "FileReading":
        if self.problems:
            raise invalid("file", "\n".join(self.problems))
        return self


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise invalid("file", f"The file is over {MAX_FILE_BYTES >> 20} MB. Split it into parts.")


def refuse_other_formats(content: bytes) -> None:
    for start, what in _OTHER_FORMATS.items():
        if re.match(start, content[:200]):
            raise invalid("file", f"This is {what}. Save it as .xlsx or CSV, or paste the table.")


@capped
def read_file(
    kind: str,
    content: bytes,
    options: Options | None = None,
    progress: Callable[[int], None] | None = None,
) -> FileReading:
    """Raises if this is no table at all. Faults in its cells come back as `problems`."""
    options = options or Options()
    if kind not in KINDS:
        raise invalid("kind", f"{quoted(kind)} cannot be imported. Use players, blinds or payouts.")
    check_size(len(content))
    if len(content) > SMALL_BYTES:
        needs_the_cap()
    if content.startswith((b"PK\x03\x04", b"PK\x05\x06", b"\xd0\xcf\x11\xe0")):
        return _read_workbook(kind, content, options, progress)
    if is_tdt(content):
        raise invalid(
            "file",
            "This is a Tournament Director (.tdt) file, which holds a whole event and not just "
            f"{KINDS[kind]}. Set up a new event from it, or import it as history under Seasons.",
        )
    refuse_other_formats(content)
    text, encoding, warning = decode(content, options.encoding, options.locale)
    if len(re.findall("[\x01-\x08\x0e-\x19]", text[:2000])) > 2 + len(text[:2000]) // 50:
        raise invalid("file", "This is not a table or a list. Save it as .xlsx or CSV.")
    try:
        reading = _read_text(kind, text.removeprefix("\ufeff").replace("\0", ""), options)
    except delimited.UnsplitError as error:
        reading = FileReading(kind, problems=[error.detail])
    warnings = [warning, *reading.warnings] if warning else reading.warnings
    return replace(reading, encoding=encoding, warnings=warnings)


def row_as_json(row: PlayerRow | BlindLevel | PayoutRow, currency: str) -> dict[str, Any]:
    if isinstance(row, PlayerRow):
        return {"name": row.name, "email": row.email}
    if isinstance(row, BlindLevel):
        names = ("is_break", "small_blind", "big_blind", "ante", "minutes")
        return {name: getattr(row, name) for name in names}
    places: dict[str, Any] = {"place_from": row.place_from, "place_to": row.place_to}
    if row.entries:
        places = {"entries_from": row.entries[0], "entries_to": row.entries[1], **places}
    if row.percent is not None:
        return {**places, "percent": typed_number(row.percent)}
    return {**places, "amount": money_string(row.amount or 0, currency)}


def _read_workbook(
    kind: str, content: bytes, options: Options, progress: Callable[[int], None] | None
) -> FileReading:
    book = Workbook(content)
    heads = {name: rows for name in book.names if (rows := book.sheet(name, HEAD_ROWS).rows)}
    if not heads:
        raise invalid("file", "The workbook is empty.")
    if options.sheet and options.sheet not in heads:
        names = ", ".join(map(quoted, heads))
        raise invalid("sheet", f"There is no sheet {quoted(options.sheet)}. Use one of {names}.")

    def fit(name: str) -> tuple[int, bool, bool]:
        rows = heads[name]
        fields = 2 if kind == "payouts" and find_grid(rows) else find_header(kind, rows)[1]
        return min(fields, 2), kind[:-1] in name.lower(), len(rows) > 2

    name = options.sheet or max(heads, key=fit)
    sheet = book.sheet(name, progress=progress)
    if len(heads) > 1 and not options.sheet:
        others = ", ".join(quoted(other) for other in heads if other != name)
        sheet.warnings.append(f"The sheet {quoted(name)} was read, and not {others}.")
    return replace(_read_cells(kind, sheet, options), separator="", sheets=list(heads))


def _read_text(kind: str, text: str, options: Options) -> FileReading:
    sheet = delimited.split(text, options.separator)
    if options.separator:
        return _read_sheet(
            kind, split_words(kind, sheet) if sheet.separator == "space" else sheet, options
        )
    if sheet.separator != "comma" or find_header(kind, sheet.rows)[1] > 1:
        return _read_cells(kind, sheet, options)
    # With no header to say so, a comma may be part of a value: "Venn, Orla" or "1st: $3,200".
    if kind == "players":
        sheet = sheet if commas_part_cells(sheet, text) else delimited.split(text, "none")
        return _read_cells(kind, sheet, options)
    table = _read_cells(kind, sheet, options)
    parted = mostly(
        lambda row: row.width > 1 and not _TWO_VALUES.search(row.cells[0][:200]), sheet.rows
    )
    if (parted and not table.problems) or '"' in text:
        return table
    lines = _read_cells(kind, delimited.split(text, "none"), options)
    return table if lines.problems and (parted or not table.problems) else lines


def _read_cells(kind: str, sheet: Worksheet, options: Options) -> FileReading:
    """A sheet of one column may hold several values on each line."""
    if all(len(row.cells) == 1 for row in sheet.rows):
        if kind == "players":
            sheet = split_names(sheet)
        elif len(sheet.rows) <= 2 * MAX_PLACES and not (kind == "payouts" and only_prizes(sheet)):
            sheet = split_words(kind, sheet)
    return _read_sheet(kind, sheet, options)


def _read_sheet(kind: str, sheet: Worksheet, options: Options) -> FileReading:
    if not sheet.rows:
        raise invalid("file", "The file is empty.")
    if kind == "payouts" and options.header_row is None:
        sheet = sheet if find_grid(sheet.rows) else square_grid(sheet)
        if grid := find_grid(sheet.rows):
            options = replace(options, header_row=sheet.rows[grid.index_of_header].number)
    columns = Columns(kind, sheet, options)
    if not columns.chosen and not columns.fields:
        for other, what in KINDS.items():
            if find_header(other, sheet.rows)[1] > 1 and other != kind:
                columns.problems.add(f"This looks like {what}, not {KINDS[kind]}.")
    rows = [] if columns.problems.count else _READERS[kind](columns)
    if not rows and not columns.problems.count:
        columns.problems.add(f"The file has no {kind} to import.")
    columns.report_unread()
    return FileReading(
        kind,
        [] if columns.problems.count else rows,
        sheet.warnings + columns.warnings.sentences(),
        columns.problems.sentences(),
        columns.describe(),
        columns.header.number,
        separator=sheet.separator,
        sheet=sheet.name,
        last_row=max((row.number for row in columns.body), default=0),
        repeats=columns.repeats,
    )
