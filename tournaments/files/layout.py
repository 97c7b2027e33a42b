"""What the director can say about how a sheet is laid out, and what that does to the sheet."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, zip_longest

from tournaments.files.headers import field_named, plain
from tournaments.files.questions import Questions
from tournaments.files.worksheet import (
    HEAD_ROWS,
    MAX_COLUMNS,
    Row,
    Worksheet,
    column_letter,
    has_figure,
    make_row,
)
from tournaments.rules.errors import invalid
from tournaments.rules.money import DEFAULT_LOCALE

_TABLE = re.compile(r"(?i)table \d+")


@dataclass(frozen=True)
class Options:
    """What the director can correct in the preview. Anything left empty is worked out."""

    encoding: str = ""
    separator: str = ""
    sheet: str = ""
    header_row: int | None = None  # 0 for no header
    columns: Sequence[str] | None = None  # a field for each, "" to leave it out or "?" if unsaid
    decimal_mark: str = ""
    locale: str = DEFAULT_LOCALE
    currency: str = ""
    last_row: int | None = None  # of the table, where something else lies below it
    skip_rows: Sequence[range] = ()
    keep_repeats: bool = False  # rows that repeat a name are different people
    swap: bool | None = None  # True swaps rows and columns. False also stops `stacked`.
    block: tuple[range, range] | None = None  # the row numbers and the columns to read
    answers: tuple[tuple[str, str], ...] = ()  # a question's key, and its answer
    remembered: tuple[tuple[str, str], ...] = ()
    time_zone: str = "UTC"
    source: str = ""  # names this file in questions, where several are read together

    def questions(self) -> Questions:
        given = {key.casefold(): answer for key, answer in self.answers}
        return Questions(given, dict(self.remembered), self.source)


def swapped(sheet: Worksheet, keep_remarks: bool = False) -> Worksheet:
    """With `keep_remarks`, a line of words above or below the table stays a line, below it."""
    if len(sheet.rows) > MAX_COLUMNS:
        raise invalid("swap", f"A sheet of over {MAX_COLUMNS} rows cannot be swapped.")
    remarks = [row for row in sheet.rows if keep_remarks and len(row.filled) == 1]
    table = [row.cells for row in sheet.rows if row not in remarks]
    lines = [*zip_longest(*table, fillvalue=""), *(row.filled for row in remarks)]
    rows = [make_row(number, list(cells)) for number, cells in enumerate(lines, 1)]
    return replace(sheet, rows=[row for row in rows if row.cells])


def stacked(kind: str, sheet: Worksheet) -> Worksheet:
    """Blocks that stand side by side under the same headers, put one below the other."""
    starts = next(filter(None, (_block_starts(kind, row) for row in sheet.rows[:HEAD_ROWS])), [])
    if not starts:
        return sheet
    # A total or a remark below all the blocks stays below them, or it would end the first.
    last = max(at for at, row in enumerate(sheet.rows) if len(row.cells) > starts[1])
    while last + 1 < len(sheet.rows) and sheet.rows[last + 1].number == sheet.rows[last].number + 1:
        last += 1
    table, footer = sheet.rows[: last + 1], sheet.rows[last + 1 :]
    rows: list[Row] = []
    for start, end in pairwise([*starts, MAX_COLUMNS]):
        for row in table:
            margin = [""] * starts[0] if start > starts[0] else row.cells[:start]
            number = rows[-1].number + 1 if start > starts[0] else row.number
            if (cut := make_row(number, [*margin, *row.cells[start:end]])).cells:
                rows.append(cut)
    rows += [row._replace(number=row.number + rows[-1].number - table[-1].number) for row in footer]
    moved = f"The columns from {column_letter(starts[1])} on repeat the headers, so they were read"
    return replace(sheet, rows=rows, warnings=[*sheet.warnings, f"{moved} below the others."])


def _block_starts(kind: str, row: Row) -> list[int]:
    tables = kind == "players" and all(_TABLE.fullmatch(cell) for cell in row.filled)
    heads = ["table" if tables and cell else plain(cell) or cell for cell in row.cells]
    first = next(filter(None, heads))
    starts = [column for column, head in enumerate(heads) if head == first]
    blocks = {"|".join(heads[a:b]).strip("|") for a, b in pairwise([*starts, len(heads)])}
    # "Name, Name" with no gap may be a first name and a surname.
    is_wide = len(starts) > 1 and starts[1] > starts[0] + 1
    named = is_wide and any(field_named(kind, cell) for cell in row.filled)
    return starts if len(blocks) == 1 < len(starts) and (named or tables) else []


def within(rows: list[Row], numbers: range, columns: range) -> list[Row]:
    """The cells of a block, each still in its own column."""
    margin = [""] * columns.start
    cut = (
        make_row(row.number, [*margin, *row.cells[columns.start : columns.stop]])
        for row in rows
        if row.number in numbers
    )
    return [row for row in cut if row.cells]


def signature(kind: str, header: Row) -> str:
    """What makes two headers the same. A season's sheet gains a dated column every week."""
    cells = [cell for cell in header.filled if kind != "history" or not has_figure(cell)]
    return "|".join([kind, *map(plain, cells)]) if cells else ""


def recall_for(
    kind: str, rows: list[Row], questions: Questions, about: str
) -> tuple[Row, str] | None:
    """The row that was the header of an earlier file, with what was said of that file."""
    for row in rows[:HEAD_ROWS] if questions.remembered else ():
        if answer := replace(questions, header=signature(kind, row)).recall(about):
            return row, answer
    return None


def recalled_block(kind: str, rows: list[Row], questions: Questions) -> tuple[range, range] | None:
    """The same columns as before, from the header to the end, since the list may have grown."""
    if not (known := recall_for(kind, rows, questions, "block")):
        return None
    columns = range(*map(int, known[1].split()))
    outside = {field_named(kind, c) for at, c in enumerate(known[0].cells) if at not in columns}
    if outside & {"status", "refunded", "quantity"} and "name" not in outside:
        return None  # This time that column may say that somebody is not coming.
    return range(known[0].number, rows[-1].number + 1), columns


def learn_layout(kind: str, options: Options, header: Row, questions: Questions) -> None:
    """Notes the header, swap and block that the director chose. `header` is the uncut row."""
    of_row = replace(questions, header=signature(kind, header))
    if options.header_row:
        questions.learn("header", "yes")
    if options.swap is not None:
        of_row.learn("swapped", "yes" if options.swap else "no")
    if options.block:
        # A block that reaches the right edge also takes in the nights that are added later.
        columns = options.block[1]
        stop = columns.stop if columns.stop < len(header.cells) else MAX_COLUMNS
        of_row.learn("block", f"{columns.start} {stop}")
