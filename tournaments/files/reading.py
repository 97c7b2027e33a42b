"""The one reader of player lists, blind structures, payout tables and sheets of past results."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

from tournaments.files import delimited
from tournaments.files.capped import SMALL_BYTES, capped, needs_the_cap
from tournaments.files.columns import Column, Columns
from tournaments.files.decoding import decode
from tournaments.files.headers import field_named, find_header
from tournaments.files.history.results_layout import find_results_header
from tournaments.files.history.results_sheet import read_results
from tournaments.files.history.sheet_dates import looks_like_date
from tournaments.files.history.tdt import is_tdt
from tournaments.files.layout import (
    Options,
    learn_layout,
    recall_for,
    recalled_block,
    signature,
    stacked,
    swapped,
    within,
)
from tournaments.files.ledger import GridRow, grid_of, left_out_of
from tournaments.files.name_lists import commas_part_cells, split_names
from tournaments.files.payout_cells import find_grid, find_splits, parse_place_cell, square_grid
from tournaments.files.questions import Question, Questions
from tournaments.files.read_blinds import read_blinds
from tournaments.files.read_payouts import PayoutRow, read_payouts
from tournaments.files.read_players import PlayerRow, read_players
from tournaments.files.typed_lines import only_prizes, split_words
from tournaments.files.workbook import read_sheets
from tournaments.files.worksheet import (
    HEAD_ROWS,
    MAX_COLUMNS,
    Row,
    Worksheet,
    has_figure,
    mostly,
    reads_as,
)
from tournaments.rules.blinds import GAME_FIELDS, BlindLevel
from tournaments.rules.errors import invalid
from tournaments.rules.limits import MAX_FILE_BYTES, MAX_PLACES
from tournaments.rules.money import money_string
from tournaments.rules.parsing import quoted, typed_number

KINDS = {"players": "a player list", "blinds": "a blind structure", "payouts": "a payout table"}
_READERS: dict[str, Callable[[Columns], list[Any]]] = {
    "players": read_players,
    "blinds": read_blinds,
    "payouts": read_payouts,
    "history": read_results,
}
_OTHER_FORMATS = {
    rb"%PDF-": "a PDF",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture",
    rb"\x1f\x8b|Rar!|7z\xbc": "a compressed archive",
    rb"\{\\rtf": "rich text",
    rb"(?i)(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html|table)": "a web page or XML",
    rb'\s*(\[\s*[{"]|\{\s*")': "JSON",
}
_ACCENT = re.compile(r"[^\W\x00-\x7f]|\ufffd")
_STANDINGS = re.compile("(?i)point|stand")
_TWO_VALUES = re.compile(r"(?i)(\d|first|winner).*[ :].*\d")


@dataclass
class FileReading:
    """With `problems` there are no rows, but the rest still lets a preview offer corrections."""

    kind: str
    rows: list[Any] = field(default_factory=list)  # PlayerRow, BlindLevel, PayoutRow or PastNight
    warnings: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)  # answered or not
    left_out: list[str] = field(default_factory=list)
    grid: list[GridRow] = field(default_factory=list)
    columns: list[Column] = field(default_factory=list)
    header_row: int = 0
    encoding: str = ""
    accented: list[str] = field(default_factory=list)  # cells to judge a guessed encoding by
    separator: str = ""
    sheet: str = ""
    sheets: list[str] = field(default_factory=list)
    swapped: bool = False
    last_row: int = 0
    repeats: int = 0  # rows that repeat a player's name, whether or not they were kept
    learned: dict[str, str] = field(default_factory=dict)  # the answers to remember

    @property
    def open_questions(self) -> list[Question]:
        return [question for question in self.questions if not question.answer]

    @property
    def problems(self) -> list[str]:
        return [*(question.text for question in self.open_questions), *self.faults]

    def checked(self) -> "FileReading":
        if self.problems:
            raise invalid("file", "\n".join(self.problems))
        return self

    def join(self, other: "FileReading", name: str) -> None:
        """Adds another sheet or file of past results. The grid stays this one's."""
        self.rows += other.rows
        self.learned |= other.learned
        for said in ("warnings", "faults", "left_out"):
            getattr(self, said).extend(f"{name}: {line}" for line in getattr(other, said))
        known = {question.key for question in self.questions}
        self.questions += [
            question._replace(text=f"{name}: {question.text}")
            for question in other.questions
            if question.key not in known
        ]


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise invalid("file", f"The file is over {MAX_FILE_BYTES >> 20} MB. Split it into parts.")


@capped
def read_file(
    kind: str,
    content: bytes,
    options: Options | None = None,
    progress: Callable[[int], None] | None = None,
) -> FileReading:
    """Raises if this is no table at all. Faults in its cells come back as `problems`."""
    options = options or Options()
    if kind not in _READERS:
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
            "a table. Set up a new event from it, or import it as history under Seasons.",
        )
    for start, what in _OTHER_FORMATS.items():
        if re.match(start, content[:200]):
            raise invalid("file", f"This is {what}. Save it as .xlsx or CSV, or paste the table.")
    text, encoding, warning = decode(content, options.encoding, options.locale)
    if len(re.findall("[\x01-\x08\x0e-\x19]", text[:2000])) > 2 + len(text[:2000]) // 50:
        raise invalid("file", "This is not a table or a list. Save it as .xlsx or CSV.")
    text = text.removeprefix("\ufeff").replace("\0", "")
    try:
        reading = _read_text(kind, text, options)
    except delimited.UnsplitError as error:
        reading = FileReading(kind, faults=[error.detail])
    if not encoding.startswith("utf"):
        between = delimited.SEPARATORS.get(reading.separator, "").strip(" ")
        cells = re.finditer(f'[^{between}"\r\n]+', text)
        accented = islice((cell[0].strip()[:40] for cell in cells if _ACCENT.search(cell[0])), 200)
        reading.accented = list(dict.fromkeys(accented))[:8]
    warnings = [warning, *reading.warnings] if warning else reading.warnings
    return replace(reading, encoding=encoding, warnings=warnings)


def row_as_json(row: PlayerRow | BlindLevel | PayoutRow, currency: str) -> dict[str, Any]:
    if isinstance(row, PlayerRow):
        return {"name": row.name, "email": row.email}
    if isinstance(row, BlindLevel):
        names = ("is_break", "small_blind", "big_blind", "ante", "minutes")
        of_game = GAME_FIELDS if any(getattr(row, name) for name in GAME_FIELDS) else ()
        return {name: getattr(row, name) for name in (*names, *of_game)}
    places: dict[str, Any] = {"place_from": row.place_from, "place_to": row.place_to}
    if row.entries:
        places = {"entries_from": row.entries[0], "entries_to": row.entries[1], **places}
    if row.percent is not None:
        return {**places, "percent": typed_number(row.percent)}
    return {**places, "amount": money_string(row.amount or 0, currency)}


def _read_workbook(
    kind: str, content: bytes, options: Options, progress: Callable[[int], None] | None
) -> FileReading:
    book, warnings = read_sheets(content)
    heads = {name: rows[:HEAD_ROWS] for name, rows in book.items() if rows}
    if not heads:
        raise invalid("file", "The workbook is empty.")
    if options.sheet and options.sheet not in heads:
        known = ", ".join(map(quoted, heads))
        raise invalid("sheet", f"There is no sheet {quoted(options.sheet)}. Use one of {known}.")

    def fit(name: str) -> tuple[int, bool, bool]:
        rows = heads[name]
        if kind == "history":  # A table of standings has names and points, but no nights.
            return min(find_results_header(rows)[1], 3), not _STANDINGS.search(name), True
        grid = kind == "payouts" and (find_grid(rows) or find_splits(rows))
        fields = 2 if grid else find_header(kind, rows)[1]
        return min(fields, 2), kind[:-1] in name.lower(), len(rows) > 2

    names = [options.sheet or max(heads, key=fit)]
    if kind == "history" and not options.sheet:
        names += _sheets_like(names[0], heads)
    readings = []
    for title in names:
        source = f"{options.source} {title}".strip() if names[1:] else options.source
        if progress:
            progress(len(book[title]))
        sheet = Worksheet(book[title], title, warnings=warnings)
        readings.append(_read_cells(kind, sheet, replace(options, source=source)))
    reading = replace(readings[0], separator="", sheets=list(heads))
    if readings[1:]:
        reading = replace(reading, rows=[], warnings=[], faults=[], questions=[], left_out=[])
        for one in readings:
            reading.join(one, one.sheet)
    if not options.sheet and (others := [name for name in heads if name not in names]):
        read, unread = ", ".join(map(quoted, names)), ", ".join(map(quoted, others))
        was = f"sheets {read} were" if names[1:] else f"sheet {read} was"
        reading.warnings.insert(0, f"The {was} read, and not {unread}.")
    return reading


def _sheets_like(first: str, heads: dict[str, list[Row]]) -> list[str]:
    """The other sheets with this one's header, except any that repeat its dates or standings."""
    headers = {}
    for name, rows in heads.items():
        number = find_results_header(rows)[0]
        headers[name] = next((row for row in rows if row.number == number), Row(0, ()))
    ours = headers.pop(first)
    return [
        name
        for name, header in headers.items()
        if header.cells
        and signature("history", header) == signature("history", ours)
        and not (header.cells == ours.cells and any(map(looks_like_date, ours.cells)))
        and not _STANDINGS.search(name)
    ]


def _read_text(kind: str, text: str, options: Options) -> FileReading:
    sheet = delimited.split(text, options.separator)
    if options.separator:
        sheet = split_words(kind, sheet) if sheet.separator == "space" else sheet
        return _read_sheet(kind, sheet, options, options.questions())
    if sheet.separator != "comma" or find_header(kind, sheet.rows)[1] > 1:
        return _read_cells(kind, sheet, options)
    # With no header to say so, a comma may be part of a value: "Venn, Orla" or "1st: $3,200".
    if kind in ("players", "history"):
        sheet = sheet if commas_part_cells(sheet, text) else delimited.split(text, "none")
        return _read_cells(kind, sheet, options)
    table = _read_cells(kind, sheet, options)
    parted = mostly(
        lambda row: row.width > 1 and not _TWO_VALUES.search(row.cells[0][:200]), sheet.rows
    )
    widths, top = {row.width for row in sheet.rows}, sheet.rows[0]
    is_even = len(widths) == 1 < top.width
    headed = is_even and not any(map(has_figure, top.cells))
    # Rows such as "1,100,200" stay a table while a question about their columns is open.
    is_sound = not table.faults if is_even and top.width > 2 else not table.problems
    if (parted and is_sound) or headed or '"' in text:
        return table
    lines = _read_cells(kind, delimited.split(text, "none"), options)
    return table if lines.faults and (parted or not table.faults) else lines


def _read_cells(kind: str, sheet: Worksheet, options: Options) -> FileReading:
    """A sheet of one column may hold several values on each line."""
    questions = options.questions()
    if all(len(row.cells) == 1 for row in sheet.rows) and not options.swap:
        if kind in ("players", "history"):
            sheet = split_names(sheet, questions, has_prizes=kind == "history")
        elif len(sheet.rows) <= 2 * MAX_PLACES and not (kind == "payouts" and only_prizes(sheet)):
            sheet = split_words(kind, sheet)
    return _read_sheet(kind, sheet, options, questions)


def _read_sheet(kind: str, sheet: Worksheet, options: Options, questions: Questions) -> FileReading:
    if not sheet.rows:
        raise invalid("file", "The file is empty.")
    swap = _runs_across(kind, sheet, questions) if options.swap is None else options.swap
    if swap:
        sheet = swapped(sheet, keep_remarks=kind == "blinds")
    elif options.swap is None:
        sheet = stacked(kind, sheet)
    if kind == "payouts" and options.header_row is None and not options.block:
        sheet = sheet if find_grid(sheet.rows) or find_splits(sheet.rows) else square_grid(sheet)
    whole = sheet.rows
    if options.block:
        options = replace(options, last_row=options.last_row or options.block[0][-1])
    block = options.block or recalled_block(kind, whole, questions)
    if block and not (sheet := replace(sheet, rows=within(whole, *block))).rows:
        raise invalid("block", "There is nothing in that block.")
    header_row = options.header_row
    if header_row is None:
        header_row = _header_row(kind, sheet, questions)
    columns = Columns(kind, sheet, replace(options, block=block), questions, header_row)
    if block and not options.block:
        columns.warnings.add("Only the columns that you marked for this header before are read.")
    for header in (row for row in whole if row.number == columns.header.number):
        learn_layout(kind, options, header, questions)
    if not columns.chosen and not columns.fields and kind != "history":
        for other, what in KINDS.items():
            if find_header(other, sheet.rows)[1] > 1 and other != kind:
                columns.problems.add(f"This looks like {what}, not {KINDS[kind]}.")
    rows = [] if columns.problems.count else _READERS[kind](columns)
    if not rows and not columns.stopped:
        columns.problems.add(f"The file has no {kind.replace('history', 'results')} to import.")
    columns.report_unread()
    return FileReading(
        kind,
        [] if columns.stopped else rows,
        sheet.warnings + columns.warnings.sentences(),
        columns.problems.sentences(),
        list(questions.asked.values()),
        left_out_of(columns, whole),
        grid_of(columns, whole),
        columns.describe(max(len(row.cells) for row in whole)),
        columns.header.number,
        separator=sheet.separator,
        sheet=sheet.name,
        swapped=swap,
        last_row=max((row.number for row in columns.body), default=0),
        repeats=columns.repeats,
        learned=questions.learned,
    )


def _header_row(kind: str, sheet: Worksheet, questions: Questions) -> int | None:
    """The header's row number, 0 for no header, or None if `Columns` is to look for one."""
    rows = sheet.rows
    if sheet.names_first:  # In pasted lines, a header is a line of its own.
        alone = [row for row in rows[:4] if len(row.cells) == 1]
        return None if kind == "players" and find_header(kind, alone)[1] else 0
    if known := recall_for(kind, rows, questions, "header"):
        return known[0].number
    if kind == "history":
        return find_results_header(rows)[0]
    if kind == "payouts" and not find_splits(rows) and (grid := find_grid(rows)):
        return rows[grid.index_of_header].number
    return None


def _runs_across(kind: str, sheet: Worksheet, questions: Questions) -> bool:
    """Whether the headers stand down the side, with a column for each level, place or player."""
    if len(sheet.rows) > MAX_COLUMNS:
        return False
    turned = swapped(sheet).rows
    if known := recall_for(kind, turned, questions, "swapped"):
        return known[1] == "yes"
    if kind == "history" or recall_for(kind, sheet.rows, questions, "swapped"):
        return False
    if kind == "payouts" and len(sheet.rows) <= 3 and len(turned) > 1 and not find_grid(sheet.rows):
        places = sheet.rows[-2:][0].filled[1:]
        ordinals = [cell for cell in places if cell[-1].isalpha()]
        if ordinals == places != [] and all(reads_as(parse_place_cell, cell) for cell in places):
            return True
    down = {field_named(kind, cell) for cell in turned[0].filled} - {""}
    return len(down) > max(find_header(kind, sheet.rows)[1], 1) and len(turned) > 2
