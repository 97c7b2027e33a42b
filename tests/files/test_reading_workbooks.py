import io
import zipfile
from datetime import date, time, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.files.costly_files import ods_of, ods_row
from tests.files.reading_helpers import EXAMPLES, names, problem, read, rows, workbook
from tournaments.files.reading import KINDS, read_file
from tournaments.rules.errors import RuleError
from tournaments.rules.limits import MAX_FILE_BYTES, MAX_FILE_ROWS

SHEET = "xl/worksheets/sheet1.xml"


def repacked(change, compression=zipfile.ZIP_DEFLATED):
    content = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(workbook([["Name"], ["Al"]]))) as old,
        zipfile.ZipFile(content, "w", compression) as new,
    ):
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == SHEET else old.read(name))
    return content.getvalue()


def test_the_sheet_with_the_table_is_found_behind_empty_and_other_sheets():
    def add_sheets(sheet):
        book = sheet.parent
        book.create_sheet("Empty", 0)
        book.create_sheet("Read me", 1).append(["Doors open at seven"])
        book.create_sheet("Reserves").append(["Bo"])

    content = workbook([["Name", "Email"], ["Al"]], add_sheets)
    assert names(content) == ["Al"]
    assert "and not “Read me”, “Reserves”" in read("players", content).warnings[0]
    assert names(content, sheet="Reserves") == ["Bo"]


@pytest.mark.parametrize("name", ["club.xls", "club.ods"])
def test_each_sheet_of_an_xls_or_ods_workbook_is_read(name):
    content = (EXAMPLES / name).read_bytes()
    assert rows("players", content) == [("Zoë Venn", "zoe@example.org"), ("Teo Brask", "")]
    assert [level[-1] for level in rows("blinds", content)] == [20, 20, 10, 60]
    assert [prize[-1] for prize in rows("payouts", content)] == ["70", "30", "50", "30", "20"]


def test_merged_cells_hold_for_each_row_that_they_cover():
    def merge(sheet):
        for cells in ("A1:C1", "C3:C4", "A5:B5"):
            sheet.merge_cells(cells)

    table = [["Friday"], ["SB", "BB", "Minutes"], [25, 50, 20], [50, 100], ["Break", None, 10]]
    reading = read("blinds", workbook(table, merge))
    assert ([level.minutes for level in reading.rows], reading.warnings) == ([20, 20, 10], [])


def test_cells_formatted_as_times_are_lengths():
    lengths = [time(0, 20), time(1, 0), timedelta(minutes=30), time(20, 0), timedelta(hours=30)]
    table = [["Blinds", "Duration"], *(["25/50", length] for length in lengths)]
    assert [row[-1] for row in rows("blinds", workbook(table))] == [20, 60, 30, 20, 30]


def test_cells_formatted_as_percentages_are_percentages():
    def as_percent(sheet):
        sheet["B2"].number_format, sheet["B3"].number_format = "0%", "0.0 %"

    content = workbook([["Place", "Payout"], [1, 0.93], [2, 0.07]], as_percent)
    assert rows("payouts", content) == [(1, 1, "93"), (2, 2, "7")]


def test_a_true_decimal_is_never_taken_for_thousands():
    content = workbook([["Place", "Prize"], [1, 1.125]])
    assert rows("payouts", content, currency="KWD", locale="de_DE") == [(1, 1, "1.125")]
    assert "USD has 2 decimals" in problem("payouts", content, locale="de_DE")


def test_a_formula_without_a_result_is_pointed_out():
    content = workbook([["SB", "BB", "Ante", "Minutes"], [25, 50, "=B2", 20]])
    assert "Cell C2 of a sheet has a formula" in read("blinds", content).warnings[0]


def test_a_range_of_places_that_became_a_date_is_explained():
    content = workbook([["Place", "Prize"], [1, 500], [date(2026, 2, 3), 100]])
    assert "Write it as 4 to 6" in problem("payouts", content)


def test_hidden_rows_are_read_and_pointed_out():
    content = workbook([["Al"], ["Bo"]], lambda s: setattr(s.row_dimensions[2], "hidden", True))
    assert names(content) == ["Al", "Bo"]
    assert "hidden" in read("players", content).warnings[0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"", "The file is empty"),
        (lambda: workbook([]), "The workbook is empty"),
        (lambda: workbook([["Al"]])[:900], "damaged"),
        (lambda: repacked(lambda xml: xml[:-30]), "damaged"),
        (lambda: b"PK\x05\x06" + bytes(18), "not an .xlsx workbook"),
        (lambda: b"\xd0\xcf\x11\xe0" + bytes(500), "damaged"),
        (lambda: b"%PDF-1.4", "a PDF"),
        (lambda: bytes(range(256)) * 4, "not a table"),
        (lambda: b"a" * (MAX_FILE_BYTES + 1), "over 10 MB"),
        (lambda: b"Name,Email\n" + b"a" * 200_000, "far too long"),
        (lambda: b"Name,Email" + b",x" * 600, "more than 500 columns"),
        (lambda: b"Al\n" * (MAX_FILE_ROWS + 1), "more than 100,000 rows"),
        (lambda: repacked(lambda xml: xml + b" " * 10 * MAX_FILE_BYTES), "unpacks to 100 MB"),
        (lambda: ods_of(ods_row(["Al"], MAX_FILE_ROWS + 2)), "more than 100,000 rows"),
        (lambda: b"new Tournament({V: 1})", "Tournament Director"),
    ],
)
def test_what_is_not_a_table_or_is_too_large_is_refused_with_the_cause(content, cause):
    with pytest.raises(RuleError, match=cause):
        read_file("players", content()).checked()


def test_an_xml_entity_is_never_expanded():
    entity = b'<!DOCTYPE w [<!ENTITY a "Bo">]>'
    with pytest.raises(RuleError, match="damaged"):
        read("players", repacked(lambda xml: entity + xml.replace(b">Al<", b">&a;<")))


def test_a_file_that_is_wrong_throughout_gets_a_short_report():
    problems = read("players", "Name\n" + "#REF!\n" * 1_050).problems
    assert (len(problems), problems[-1]) == (51, "There are 1,000 more like these.")


CELLS = "Name|Place|Prize|%|Blinds|SB|BB|Minutes|Break|Total|Entries|1|2|0|2-3|50%|25/50|1.500|Al|-"
CELLS += "|Date|2026-01-13|1st|Status|no|Start|19:20|Rebuy"


@given(
    st.sampled_from([*KINDS, "history"]),
    st.sampled_from(",;\t "),
    st.lists(st.lists(st.sampled_from([*CELLS.split("|"), "", '"']), max_size=4), max_size=5),
)
def test_any_table_gives_rows_or_a_reason(kind, separator, table):
    try:
        reading = read(kind, "\n".join(map(separator.join, table)))
    except RuleError:
        return
    assert bool(reading.rows) != bool(reading.problems)
