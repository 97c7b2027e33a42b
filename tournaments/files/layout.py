"""What the director can say about how a sheet is laid out, and what that does to the sheet."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from tournaments.files.headers import plain
from tournaments.files.questions import Questions
from tournaments.files.worksheet import HEAD_ROWS, MAX_COLUMNS, Row, Worksheet, has_figure, make_row
from tournaments.rules.errors import invalid
from tournaments.rules.money import DEFAULT_LOCALE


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
    swap: bool | None = None  # rows for columns, before anything else is counted
    block: tuple[range, range] | None = None  # the row numbers and the columns to read
    answers: tuple[tuple[str, str], ...] = ()  # a question's key, and its answer
    remembered: tuple[tuple[str, str], ...] = ()
    time_zone: str = "UTC"
    source: str = ""  # names this file in questions, where several are read together

    def questions(self) -> Questions:
        given = {key.casefold(): answer for key, answer in self.answers}
        return Questions(given, dict(self.remembered), self.source)


def swapped(sheet: Worksheet) -> Worksheet:
    if len(sheet.rows) > MAX_COLUMNS:
        raise invalid("swap", f"A sheet of over {MAX_COLUMNS} rows cannot be swapped.")
    lines = zip_longest(*(row.cells for row in sheet.rows), fillvalue="")
    rows = [make_row(number, list(cells)) for number, cells in enumerate(lines, 1)]
    return replace(sheet, rows=[row for row in rows if row.cells])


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
