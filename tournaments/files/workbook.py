"""An XLSX, XLS or ODS workbook to rows."""

import io
import re
import zipfile
from bisect import bisect_left
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date, time, timedelta
from decimal import Decimal

from tournaments.files.worksheet import Row, Worksheet, clean, column_letter, make_row, too_long
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.limits import MAX_FILE_BYTES, MAX_FILE_ROWS

MAX_UNPACKED_BYTES = 10 * MAX_FILE_BYTES
MAX_CELLS = 5_000_000  # from A1 to the farthest cell: calamine keeps 32 bytes for each
_MOST_PACKED = 50  # real workbooks unpack to between 5 and 20 times their size
_XLSX_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Z]{1,3})(\d{1,9})[^<>]*(?<!/)>""")
_ODS_TAG = re.compile(rb"<table:(?:covered-)?table(-row|-cell|)(?=[\s/>])([^<>]*)>")
# What calamine passes over in silence.
_UNSEEN = {
    rb'<row r="(\d+)"[^<>]*hidden="[1t]': "Row {} of a sheet is hidden. Hidden rows are read too.",
    rb'<c r="(\w+)"(?![^<>]*t="str")[^<>]*(?: t="e"|><f[^<]*</f>(?:<v ?/>|<v></v>)?</c>)': (
        "Cell {} of a sheet has a formula with an error or no result. Such cells are read as empty."
    ),
}


class Workbook:
    def __init__(self, content: bytes) -> None:
        # Imported late, so that a system that cannot load its native code can still run an event.
        from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

        with _damage_refused():
            self._warnings = _check_archive(content) if content.startswith(b"PK") else []
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        self.names = [
            sheet.name
            for sheet in self._book.sheets_metadata
            if (sheet.typ, sheet.visible) == (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
        ]

    def sheet(
        self, name: str, most: int | None = None, progress: Callable[[int], None] | None = None
    ) -> Worksheet:
        rows: list[Row] = []
        with _damage_refused():
            source = self._book.get_sheet_by_name(name)
            if not source.start or not source.end:
                return Worksheet([], name)
            _check_reach(source.end[0] + 1, source.end[1] + 1)
            margin = [""] * source.start[1]
            for number, values in enumerate(source.iter_rows(), 1):
                if values.count("") == len(values):
                    continue
                if (row := make_row(number, [*margin, *map(_text, values)])).cells:
                    rows.append(row)
                if progress:
                    progress(len(rows))
                if len(rows) in (most, MAX_FILE_ROWS + 2):  # enough to be refused
                    break
            for (top, column), (bottom, _) in source.merged_cell_ranges or ():
                _fill_down(rows, column, top + 1, bottom + 1)
        if len(rows) > MAX_FILE_ROWS + 1:
            raise too_long()
        return Worksheet(rows, name, warnings=[*self._warnings])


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
    except (RuleError, KeyboardInterrupt, SystemExit):
        raise
    except PasswordError:
        raise invalid("file", "The workbook has a password. Save a copy without one.") from None
    except BaseException as error:  # a panic in calamine is not an Exception
        cause = "The file is damaged, or is not a workbook. Save it again as .xlsx or CSV."
        raise invalid("file", cause) from error


def _check_archive(content: bytes) -> list[str]:
    """Refuses what would fill memory, before calamine is given it. Returns warnings."""
    warnings: set[str] = set()
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        unpacked = sum(part.file_size for part in archive.infolist())
        if unpacked > min(MAX_UNPACKED_BYTES, max(MAX_FILE_BYTES, _MOST_PACKED * len(content))):
            cause = f"The workbook unpacks to {unpacked >> 20:,} MB, which is too large."
            raise invalid("file", f"{cause} Save the sheet that you need as CSV.")
        if not {"xl/workbook.xml", "content.xml"} & set(archive.namelist()):
            raise invalid("file", "This is not an .xlsx workbook. Save it as .xlsx or CSV.")
        for part in archive.infolist():
            with archive.open(part) as packed:
                xml = packed.read(part.file_size + 1)  # fails if the size was understated
            rows, width = set(), 0
            for row, column in (_ods_cells if part.filename == "content.xml" else _xlsx_cells)(xml):
                rows.add(row)
                width = max(width, column)
                if len(rows) > MAX_FILE_ROWS + 1:  # and a header
                    raise too_long()
            _check_reach(max(rows, default=0), width)
            for sign, said in _UNSEEN.items():
                if rows and (found := re.search(sign, xml)):
                    warnings.add(said.format(found[1].decode()))
    return sorted(warnings)


def _xlsx_cells(xml: bytes) -> Iterator[tuple[int, int]]:
    for cell in _XLSX_CELL.finditer(xml):
        yield int(cell[2]), sum((char - 64) * 26**i for i, char in enumerate(cell[1][::-1]))


def _ods_cells(xml: bytes) -> Iterator[tuple[int, int]]:
    row = column = 0
    for tag in _ODS_TAG.finditer(xml):
        count = int(repeat[1]) if (repeat := re.search(rb"-repeated=.(\d+)", tag[2])) else 1
        if tag[1] == b"-cell":
            column += count
            if b"value" in tag[2]:
                yield row, column
        else:
            row, column = row + count if tag[1] else 0, 0


def _check_reach(rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS:
        cause = f"A sheet reaches row {rows:,} and column {column_letter(columns - 1)}"
        raise invalid("file", f"{cause}, which is too large. Delete any stray cell out there.")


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
