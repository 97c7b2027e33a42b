"""What became of every cell: the grid that a preview shows, and the list of what was left out."""

from typing import NamedTuple

from tournaments.files.columns import Columns, Messages
from tournaments.files.questions import OUT
from tournaments.files.worksheet import Row, column_letter
from tournaments.rules.parsing import quoted

_FIRST_ROWS, _LAST_ROWS, _MOST_ODD_ROWS = 40, 5, 100


class Cell(NamedTuple):
    text: str
    meaning: str  # a field, "header", "break", "check", "asked", OUT, or nothing if it is empty


class GridRow(NamedTuple):
    number: int
    cells: list[Cell]
    skipped: int  # how many rows above it are not shown


def _meaning(columns: Columns, row: Row, column: int, used: dict[int, str]) -> str:
    if not row.cell(column):
        return ""
    block = columns.options.block
    if (row.number, column) in columns.dropped or (block and column not in block[1]):
        return OUT
    if _is_header(columns, row):
        return "header"
    return used.get(row.number, OUT) or columns.fields.get(column, OUT)


def _is_header(columns: Columns, row: Row) -> bool:
    return row.number == columns.header.number or row.cells == columns.header.cells


def _used(columns: Columns) -> dict[int, str]:
    """Until the file can be read, each row of the table is shown as its columns would read it."""
    pending = columns.body if columns.stopped else []
    return {row.number: "" for row in pending} | columns.used


def grid_of(columns: Columns, rows: list[Row]) -> list[GridRow]:
    """A long sheet is shown by its ends, and by the rows that were left out or asked about."""
    asked = {(q.row, q.column) for q in columns.questions.asked.values() if not q.answer}
    used, marked = _used(columns), {row for row, _ in asked | columns.dropped}
    width = max(len(row.cells) for row in rows)
    grid, skipped, odd = [], 0, 0
    for index, row in enumerate(rows):
        if _FIRST_ROWS <= index < len(rows) - _LAST_ROWS:
            is_plain = used.get(row.number) == "" and row.number not in marked
            if is_plain or (odd := odd + 1) > _MOST_ODD_ROWS:
                skipped += 1
                continue
        cells = [Cell(row.cell(at)[:80], _meaning(columns, row, at, used)) for at in range(width)]
        for at, cell in enumerate(cells):
            if (row.number, at) in asked or (cell.text and (row.number, None) in asked):
                cells[at] = cell._replace(meaning="asked")
        grid.append(GridRow(row.number, cells, skipped))
        skipped = 0
    return grid


def left_out_of(columns: Columns, rows: list[Row]) -> list[str]:
    found, used = Messages(), _used(columns)
    for row in rows:
        if used.get(row.number, OUT) == OUT and not _is_header(columns, row):
            found.add(f"Row {row.number}: {quoted(row.line)}")
    read = [row for row in rows if used.get(row.number) == ""]
    for column in range(max(len(row.cells) for row in rows)):
        if column in columns.fields:
            continue
        text = next(filter(None, (row.cell(column) for row in read)), "")
        if text or columns.header.cell(column):
            found.add(f"C{columns.name(column)[1:]}" + f", such as {quoted(text)}" * bool(text))
    for number, column in sorted(columns.dropped):
        if number in columns.used:
            found.add(f"Cell {column_letter(column)}{number}")
    return found.sentences()
