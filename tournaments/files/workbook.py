"""An XLSX, XLS or ODS workbook to rows. calamine only ever runs in a child process."""

import io
import re
import zipfile
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, time, timedelta
from decimal import Decimal
from functools import lru_cache
from typing import TYPE_CHECKING

from tournaments.files.capped import SMALL_BYTES, NotSmallError, in_a_child, needs_the_cap
from tournaments.files.worksheet import Row, clean, make_row, too_long
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.limits import MAX_FILE_BYTES, MAX_FILE_ROWS

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

MAX_UNPACKED_BYTES = 10 * MAX_FILE_BYTES
# calamine does not report these, so they are looked for in the sheet's XML.
_UNSEEN = {
    rb'<row r="(\d+)"[^<>]*hidden="[1t]': "Row {} of a sheet is hidden. Hidden rows are read too.",
    rb'<c r="(\w+)"(?![^<>]*t="str")[^<>]*(?: t="e"|><f[^<]*</f>(?:<v ?/>|<v></v>)?</c>)': (
        "Cell {} of a sheet has a formula with an error or no result. Such cells are read as empty."
    ),
}


def read_sheets(content: bytes) -> tuple[dict[str, list[Row]], list[str]]:
    return in_a_child(_read_sheets, content=content)


def _read_sheets(content: bytes) -> tuple[dict[str, list[Row]], list[str]]:
    """The rows of each visible sheet, and warnings."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    sheets: dict[str, list[Row]] = {}
    with _damage_refused():
        warnings = _check_archive(content) if content.startswith(b"PK") else []
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        shown = (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
        for sheet in book.sheets_metadata:
            if (sheet.typ, sheet.visible) == shown:
                sheets[sheet.name] = _rows(book.get_sheet_by_name(sheet.name))
    every_row = (row for rows in sheets.values() for row in rows)
    if sum(len(row.cells) + sum(map(len, row.cells)) for row in every_row) > SMALL_BYTES:
        needs_the_cap()
    return sheets, warnings


def _rows(source: "CalamineSheet") -> list[Row]:
    rows: list[Row] = []
    if not source.start:
        return rows
    margin = [""] * source.start[1]
    for number, values in enumerate(source.iter_rows(), 1):
        if values.count("") == len(values):
            continue
        if (row := make_row(number, [*margin, *map(_text, values)])).cells:
            rows.append(row)
        if len(rows) > MAX_FILE_ROWS + 1:  # and a header
            raise too_long()
    for (top, column), (bottom, _) in source.merged_cell_ranges or ():
        _fill_down(rows, column, top + 1, bottom + 1)
    return rows


@lru_cache(maxsize=4_096, typed=True)  # cells that say the same then share their memory
def _text(value: object) -> str:
    if isinstance(value, str):
        return clean(value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, time):
        value = timedelta(0, value.second, value.microsecond, 0, value.minute, value.hour)
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    if isinstance(value, date):
        return f"{value:%Y-%m-%d %H:%M}".removesuffix(" 00:00")
    number = Decimal(f"{value:.15g}")  # all that a spreadsheet shows of a float
    # A fourth decimal keeps a true 1.125 from being taken for thousands.
    return f"{number:.4f}" if number.as_tuple().exponent == -3 else f"{number:f}"


@contextmanager
def _damage_refused() -> Iterator[None]:
    from python_calamine import PasswordError

    try:
        yield
    except (RuleError, NotSmallError, MemoryError, KeyboardInterrupt):
        raise
    except PasswordError:
        raise invalid("file", "The workbook has a password. Save a copy without one.") from None
    except BaseException as error:  # a panic in calamine is not an Exception
        cause = (
            "The file is damaged, or is not a workbook. Save it again as .xlsx or CSV, after "
            "deleting any stray cell far from the table on any sheet."
        )
        raise invalid("file", cause) from error


def _check_archive(content: bytes) -> list[str]:
    """Refuses a zip that is no workbook, or says that it is too large. Returns warnings."""
    warnings: set[str] = set()
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        unpacked = sum(part.file_size for part in archive.infolist())
        if unpacked > MAX_UNPACKED_BYTES:
            cause = f"The workbook unpacks to {unpacked >> 20:,} MB, which is too large."
            raise invalid("file", f"{cause} Save the sheet that you need as CSV.")
        if not {"xl/workbook.xml", "content.xml"} & set(archive.namelist()):
            raise invalid("file", "This is not an .xlsx workbook. Save it as .xlsx or CSV.")
        for part in archive.infolist():
            if part.filename.startswith("xl/worksheets/"):
                with archive.open(part) as packed:
                    xml = packed.read(part.file_size + 1)  # fails if the size was understated
                for sign, said in _UNSEEN.items():
                    if found := re.search(sign, xml):
                        warnings.add(said.format(found[1].decode()))
    return sorted(warnings)


def _fill_down(rows: list[Row], column: int, top: int, bottom: int) -> None:
    """A cell merged downwards holds for each of its rows. Merged across, it is said once."""
    start = bisect_left(rows, top, key=lambda row: row.number)
    if start == len(rows) or rows[start].number != top or not (text := rows[start].cell(column)):
        return
    for index in range(start + 1, len(rows)):
        row = rows[index]
        if row.number > bottom or row.cell(column):
            return
        cells = [*row.cells, *[""] * (column + 1 - len(row.cells))]
        cells[column] = text
        rows[index] = make_row(row.number, cells)
