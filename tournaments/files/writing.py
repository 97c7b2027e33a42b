"""Tables as CSV or XLSX, with numbers as numbers and text never run as a formula."""

import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from babel import Locale
from defusedcsv import csv
from django.http import HttpResponse
from django.utils.http import content_disposition_header

from tournaments.files.formulas import guard, looks_like_formula
from tournaments.rules.errors import invalid
from tournaments.rules.money import DEFAULT_LOCALE
from tournaments.rules.parsing import decimal_mark, quoted

Value = str | int | float | Decimal | date | datetime | None

CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_ESCAPE_LIKE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")  # or a spreadsheet shows "_x0041_" as "A"
_ROWS_SIZING_COLUMNS = 500
# Excel splits CSV at Windows' list separator. By .NET's table of Windows locales
# (IcuLocaleData.cs) that is a comma only for these, among those that write a decimal point.
_COMMA_LISTS = re.compile(
    "(en|es_MX|es_US|ja|ko|th|yue|zh|he|as|bn|bo|chr|gn|gu|hi|iu|km|kn|kok|la|mi|mni|moh|mr|ne"
    "|or|pa|pap|qu|quc|sa|syr|ta|ug)(_.*)?"
)


@dataclass(frozen=True)
class Table:
    """Give money as `to_major(...)`, and times in the zone that they should be shown in."""

    title: str
    headers: Sequence[str]
    rows: Sequence[Sequence[Value]]


def write_table(table: Table, file_format: str, locale: str = DEFAULT_LOCALE) -> bytes:
    if file_format not in CONTENT_TYPES:
        raise invalid("format", f"{quoted(file_format)} is not a file format. Use csv or xlsx.")
    return write_csv(table, locale) if file_format == "csv" else write_xlsx(table)


def write_csv(table: Table, locale: str = DEFAULT_LOCALE) -> bytes:
    """As Excel expects it in that locale: a BOM, its decimal mark and its separator."""
    mark = decimal_mark(locale)
    text = io.StringIO()
    writer = csv.writer(text, delimiter=_list_separator(locale))
    for row in (table.headers, *table.rows):
        writer.writerow([_csv_value(_simple(value), mark) for value in row])
    return text.getvalue().encode("utf-8-sig")


def write_xlsx(*tables: Table) -> bytes:
    """One sheet a table."""
    # Imported here because openpyxl takes longer to load than most commands take to run.
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    for table in tables:
        sheet = book.create_sheet(_sheet_name(table.title))
        sheet.freeze_panes = "A2"
        headers = []
        for index, header in enumerate(table.headers):
            sample = [row[index] for row in table.rows[:_ROWS_SIZING_COLUMNS] if index < len(row)]
            widest = max(len(str(_simple(value))) for value in (header, *sample))
            sheet.column_dimensions[get_column_letter(index + 1)].width = min(widest + 4, 60)
            cell = _styled(WriteOnlyCell(sheet, _simple(header)))
            cell.font = Font(name="Calibri", size=11, bold=True)
            if any(isinstance(_simple(value), int | float | Decimal) for value in sample):
                cell.alignment = Alignment(horizontal="right")
            headers.append(cell)
        sheet.append(headers)
        for row in table.rows:
            values = (None if value == "" else _simple(value) for value in row)
            sheet.append([_styled(WriteOnlyCell(sheet, value)) for value in values])
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def _list_separator(locale: str) -> str:
    place = Locale.parse(locale)
    if decimal_mark(locale) == "," or place.territory in ("CH", "LI"):
        return ";"
    return "," if _COMMA_LISTS.fullmatch(str(place)) else ";"


def _simple(value: Value) -> Any:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str):
        return _NOT_IN_XML.sub("", value)
    if isinstance(value, datetime):
        return value.replace(tzinfo=None, microsecond=0)  # spreadsheets know no time zones
    return value


def _csv_value(value: Value, mark: str) -> Value:
    if isinstance(value, float | Decimal):
        return f"{Decimal(str(value)):f}".replace(".", mark)
    return guard(value) if isinstance(value, str) else value


def _styled(cell: Any) -> Any:
    value = cell.value
    if isinstance(value, str):
        cell.value = _ESCAPE_LIKE.sub("_x005F_", value)
        cell.data_type = "s"  # openpyxl takes "=..." for a formula and "#N/A" for an error
        if looks_like_formula(value):
            cell.quotePrefix = True  # and it stays text when somebody edits the cell
    elif isinstance(value, Decimal):
        places = len(f"{value:f}".partition(".")[2])
        cell.number_format = f"#,##0.{'0' * places}".rstrip(".")
    return cell


def _sheet_name(title: str) -> str:
    name = " ".join(re.sub(r"[][\\/*?:]", " ", _simple(title)).split())
    return name[:31].strip("' ") or "Sheet"


def file_stem(name: str, if_empty: str) -> str:
    """A file's name, without its extension, from anything that a user typed."""
    return re.sub(r"\W+", "-", name).strip("-").lower()[:100] or if_empty


def download(
    table: Table, file_format: str, name: str, locale: str = DEFAULT_LOCALE
) -> HttpResponse:
    """`name` has no extension, and may hold anything that a user typed."""
    return attachment(write_table(table, file_format, locale), file_format, name)


def attachment(content: bytes, file_format: str, name: str) -> HttpResponse:
    disposition = content_disposition_header(True, f"{file_stem(name, 'table')}.{file_format}")
    return HttpResponse(
        content, CONTENT_TYPES[file_format], headers={"Content-Disposition": disposition}
    )
