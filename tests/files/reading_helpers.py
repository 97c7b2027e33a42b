import io
from pathlib import Path

from openpyxl import Workbook

from tournaments.files.history.reading import open_files, with_spreadsheets
from tournaments.files.layout import Options
from tournaments.files.reading import read_file, row_as_json

EXAMPLES = Path(__file__).parent / "examples"


def read(kind, content, answers=None, **options):
    options["answers"] = tuple((answers or {}).items())
    return read_file(
        kind, content.encode() if isinstance(content, str) else content, Options(**options)
    )


def rows(kind, content, **options):
    reading = read(kind, content, **options).checked()
    currency = options.get("currency", "USD")
    return [tuple(row_as_json(row, currency).values()) for row in reading.rows]


def names(content, **options):
    return [name for name, _ in rows("players", content, **options)]


def problem(kind, content, **options):
    reading = read(kind, content, **options)
    assert reading.rows == []
    return reading.problems[0]


def asked(kind, content, **options):
    """The keys of the questions that stop the import."""
    reading = read(kind, content, **options)
    assert (reading.rows, reading.faults) == ([], [])
    return [question.key for question in reading.open_questions]


def workbook(table, change=None):
    book = Workbook()
    for row in table:
        book.active.append(row)
    if change:
        change(book.active)
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def read_history(files, currency):
    past, sheets = with_spreadsheets(open_files(files, currency), Options())
    sheets.checked()
    return past
