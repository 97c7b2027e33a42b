"""An XLSX workbook to rows."""

import io
import re
import warnings
import zipfile
from bisect import bisect_left
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cache
from typing import Any

from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.numbers import BUILTIN_FORMATS, BUILTIN_FORMATS_MAX_SIZE
from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from tournaments.files.sheet import (
    MAX_COLUMNS,
    UNCALCULATED,
    Row,
    Sheet,
    clean,
    make_row,
    too_long,
    too_wide,
)
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.limits import MAX_FILE_BYTES, MAX_FILE_ROWS

MAX_UNPACKED_BYTES = 10 * MAX_FILE_BYTES
_MOST_PACKED = 50  # real workbooks unpack to between 5 and 20 times their size
_CONTROL = re.compile("_x00[01][0-9A-F]_")  # how Excel stores a carriage return
_VALUE_OR_ROW_END = re.compile(rb"</(?:\w{1,9}:)?([vir])(?:s|ow)?>(?<!/r>)")


class _Parser(WorkSheetParser):
    """Used directly: openpyxl's streaming mode hides merged cells and uncalculated formulas."""

    def parse_cell(self, element: Any) -> Any:
        cell = super().parse_cell(element)
        formula = cell["value"] is None and element.find(FORMULA_TAG) is not None
        if formula and element.get("t") != "str":
            cell["value"] = UNCALCULATED
        return cell


class Workbook:
    def __init__(self, content: bytes) -> None:
        with _damage_refused():
            _check_size(content)
            self._reader: Any = ExcelReader(io.BytesIO(content), True, keep_links=False)
            self._reader.read_manifest()
            self._reader.read_strings()
            self._reader.read_workbook()
            apply_stylesheet(self._reader.archive, self._reader.wb)
            sheets = [
                (sheet, link.target)
                for sheet, link in self._reader.parser.find_sheets()
                if "chartsheet" not in link.Type
            ]
        self._paths = {sheet.name: path for sheet, path in sheets}
        self.names = [sheet.name for sheet, _ in sheets if sheet.state == "visible"]
        # Many cells can point at one long text, which must not be copied for each.
        self._clean = cache(lambda text: clean(_CONTROL.sub(" ", text)))
        self._is_percent = cache(self._has_percent_format)

    def sheet(
        self, name: str, most: int | None = None, progress: Callable[[int], None] | None = None
    ) -> Sheet:
        book = self._reader.wb
        sheet, hidden = Sheet([], name), []
        room = MAX_FILE_BYTES  # cells, with the empty ones between: the most that a CSV file holds
        with _damage_refused(), self._reader.archive.open(self._paths[name]) as source:
            parser: Any = _Parser(
                source,
                self._reader.shared_strings,
                data_only=True,
                epoch=book.epoch,
                date_formats=book._date_formats,
                timedelta_formats=book._timedelta_formats,
            )
            for number, cells in parser.parse():
                look = parser.row_dimensions.pop(str(number), {})
                if (row := self._row(number, cells)).cells:
                    sheet.rows.append(row)
                    if (room := room - len(row.cells)) < 0:
                        raise invalid("file", "The sheet is too large. Delete its unused columns.")
                    if look.get("hidden") in ("1", "true"):
                        hidden.append(number)
                    if progress:
                        progress(len(sheet.rows))
                if len(sheet.rows) == most:
                    break
            for merged in parser.merged_cells.mergeCell if parser.merged_cells else ():
                _fill_down(sheet.rows, merged.min_col - 1, merged.min_row, merged.max_row)
        if hidden:
            count = f"{len(hidden):,}, from row {hidden[0]}"
            sheet.warnings.append(f"Rows that are hidden in the workbook ({count}) were read too.")
        return sheet

    def _row(self, number: int, cells: list[dict[str, Any]]) -> Row:
        texts = {cell["column"]: self._text(cell) for cell in cells if cell["value"] is not None}
        width = max(texts, default=0)
        if width > MAX_COLUMNS:
            raise too_wide(number)
        return make_row(number, [texts.get(column, "") for column in range(1, width + 1)])

    def _text(self, cell: dict[str, Any]) -> str:
        value = cell["value"]
        if isinstance(value, str):
            return self._clean(value)
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, time):
            value = datetime.combine(date.min, value) - datetime.combine(date.min, time())
        if isinstance(value, timedelta):
            minutes, seconds = divmod(round(value.total_seconds()), 60)
            return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
        if isinstance(value, date):
            return f"{value:%Y-%m-%d}"
        number = Decimal(f"{value:.15g}")  # all that a spreadsheet shows of a float
        if self._is_percent(cell["style_id"]):
            return f"{number.scaleb(2):f}%"
        # A fourth decimal keeps a true 1.125 from being taken for thousands.
        return f"{number:.4f}" if number.as_tuple().exponent == -3 else f"{number:f}"

    def _has_percent_format(self, style: int) -> bool:
        book = self._reader.wb
        code = book._cell_styles[style].numFmtId if style else 0
        custom = code - BUILTIN_FORMATS_MAX_SIZE
        pattern = book._number_formats[custom] if custom >= 0 else BUILTIN_FORMATS.get(code, "")
        return "%" in re.sub(r'"[^"]*"|\\.', "", pattern)


@contextmanager
def _damage_refused() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # about features that we do not read
            yield
    except RuleError:
        raise
    except Exception as error:  # openpyxl raises a dozen kinds, according to where the damage is
        raise invalid(
            "file", "The workbook is damaged. Open it and save it again as .xlsx or CSV."
        ) from error


def _check_size(content: bytes) -> None:
    """Before any XML is parsed. zipfile never unpacks more than a part's declared size."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        unpacked = sum(part.file_size for part in archive.infolist())
        if unpacked > min(MAX_UNPACKED_BYTES, max(MAX_FILE_BYTES, _MOST_PACKED * len(content))):
            raise invalid(
                "file",
                f"The workbook unpacks to {unpacked >> 20:,} MB, which is too large. "
                "Save the sheet that you need as CSV.",
            )
        if not any(re.fullmatch(r"xl/workbook\w*\.xml", name) for name in archive.namelist()):
            raise invalid("file", "This is not an .xlsx workbook. Save it as .xlsx or CSV.")
        for name in archive.namelist():
            if "worksheets/" in name and name.endswith(".xml"):
                with archive.open(name) as part:
                    _check_rows(iter(lambda: part.read(1 << 20), b""))


def _check_rows(chunks: Iterator[bytes]) -> None:
    rows, rest, last = 0, b"", b""
    for chunk in chunks:
        whole, _, rest = (rest[-20:] + chunk).rpartition(b">")
        ends = last + b"".join(_VALUE_OR_ROW_END.findall(whole + b">"))
        rows, last = rows + ends.count(b"vr") + ends.count(b"ir"), ends[-1:]
        if rows > MAX_FILE_ROWS + 1:  # and a header
            raise too_long()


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
