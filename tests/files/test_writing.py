import csv
import io
from datetime import UTC, datetime
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook

from tournaments.files.formulas import unguard
from tournaments.files.writing import Table, write_csv, write_table, write_xlsx
from tournaments.rules.errors import RuleError

FORMULAS = ["=1+1", "+SUM(A1)", "-2+3", "@A1", " =1", "\t=1", "=cmd|' /C calc'!A0", "a;=1+1"]
WHEN = datetime(2026, 3, 2, 19, 30, 5, 123, tzinfo=UTC)
SALES = Table("Sales", ["Name", "Chips", "Paid", "At"], [["Zoë", 5000, Decimal("-12.50"), WHEN]])


def names(*texts):
    return Table("Players", ["Name"], [[text] for text in texts])


def cells(content):
    return [row[0] for row in csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""))][1:]


def test_csv_is_written_as_excel_expects_it_in_the_locale():
    english = "\ufeffName,Chips,Paid,At\r\nZoë,5000,-12.50,2026-03-02 19:30:05\r\n"
    assert write_csv(SALES).decode() == english
    assert write_csv(SALES, "de_DE").decode() == english.replace(",", ";").replace(".", ",")


@pytest.mark.parametrize(
    ("locales", "line"),
    [
        ("de_CH it_CH en_CH gsw_CH de_LI ar_SA es_PE es_DO ms_MY mt_MT", "Zoë;5000;-12.50;"),
        ("fr_FR pt_BR en_ZA es_ES", "Zoë;5000;-12,50;"),
        ("en_GB es_MX es_US ja_JP zh_Hant_TW he_IL hi_IN th_TH", "Zoë,5000,-12.50,"),
    ],
)
def test_the_separator_is_excels_whatever_the_decimal_mark(locales, line):
    for locale in locales.split():
        assert line in write_csv(SALES, locale).decode(), locale


def test_a_workbook_holds_numbers_as_numbers_and_times_as_times():
    row = load_workbook(io.BytesIO(write_xlsx(SALES)))["Sales"][2]
    assert [cell.value for cell in row[:3]] == ["Zoë", 5000, -12.5]
    assert row[2].number_format == "#,##0.00"
    assert row[3].value.isoformat() == "2026-03-02T19:30:05"


def test_no_csv_cell_starts_a_formula_whichever_separator_opens_it():
    for cell in cells(write_csv(names(*FORMULAS))):
        assert not any(part.lstrip().startswith(tuple("=+-@")) for part in cell.split(";"))


def test_text_in_a_workbook_stays_text():
    sheet = load_workbook(io.BytesIO(write_xlsx(names(*FORMULAS, "#N/A", "007")))).active
    assert [cell.value for cell in sheet["A"][1:]] == [*FORMULAS, "#N/A", "007"]
    assert {cell.data_type for cell in sheet["A"]} == {"s"}


@given(st.text("=+-@|%'\\;, \ta1", min_size=1, max_size=6))
def test_reading_undoes_the_guard(text):
    assert unguard(cells(write_csv(names(text)))[0]) == text


def test_characters_that_a_workbook_cannot_hold_do_not_break_it():
    book = load_workbook(io.BytesIO(write_xlsx(Table("$50/$5 [turbo]?", ["A"], [["a\x00\x0bb"]]))))
    assert book["$50 $5 turbo"]["A2"].value == "ab"


def test_an_unknown_format_is_refused():
    with pytest.raises(RuleError, match="Use csv or xlsx"):
        write_table(SALES, "ods")
