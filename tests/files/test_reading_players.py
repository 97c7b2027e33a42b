import json

import pytest

from tests.files.reading_helpers import EXAMPLES, names, problem, read, rows
from tournaments.files.reading import row_as_json
from tournaments.rules.errors import RuleError

EXPECTED = json.loads((EXAMPLES / "expected.json").read_text(encoding="utf-8"))
PAIR = [("Mara Quill", "mara@example.org"), ("Otto Fenn", "")]


@pytest.mark.parametrize("name", EXPECTED)
def test_each_example_reads_as_expected(name):
    reading = read(name.partition("_")[0], (EXAMPLES / name).read_bytes()).checked()
    assert [row_as_json(row, "USD") for row in reading.rows] == EXPECTED[name]


@pytest.mark.parametrize(
    "text",
    [
        "Name,Email\nMara Quill,mara@example.org\nOtto Fenn,",
        "E-MAIL ADDRESS ;Player's Name\rmara@example.org;Mara\xa0 Quill\r;;\rn/a; Otto Fenn\r",
        "sep=|\r\nName|Email\r\nMara Quill|mara@example.org\r\nOtto Fenn|",
        "Friday, 8pm\n\nSurname\tFirstName\tMail\nQuill\tMara\tmara@example.org\nFenn\tOtto",
        "Players\nName,Email\nMara Quill,mara@example.org\nName,Email\nOtto Fenn,\nTotal,2",
        "Name;Vorname;E-Mail\nQuill;Mara;mara@example.org\nFenn;Otto;",
        "Name,Surname,Email\nMara,Quill,mara@example.org\nOtto,Fenn,",
        "Name,,Email\nMara,Quill,mara@example.org\nOtto,Fenn,",
        '"Name (Last, First)",Email\n"Quill, Mara",mara@example.org\n"Fenn, Otto",',
        "Buyer name,Attendee name,Email\nAl Roe,Mara Quill,mara@example.org\nAl Roe,Otto Fenn,",
        "Mara Quill,mara@example.org\nOtto Fenn",
        "Spring Classic 2026\n\nMara Quill mara@example.org\nOtto Fenn",
        "Players\nName\nMara Quill mara@example.org\nOtto Fenn",
        "Name of player,Email\nMara Quill,mara@example.org\nOtto Fenn\nExported on 2 March",
        "Mara Quill,mara@example.org\nOtto\tFenn,",
        "Name,Email\nMara Quill,mara@example.org\nOtto\x00 Fenn,",
        "1,Mara,Quill,mara@example.org\n2,Otto,Fenn,",
        "mara@example.org\tMara Quill\n\tOtto Fenn",
        "Friday players:\n1. Mara Quill <mara@example.org>\n2. Otto Fenn",
        "```\n| Name | Email |\n|---|---|\n| Mara Quill | mara@example.org |\n| Otto Fenn | |\n```",
        'Name, Email\n"Mara Quill" , "mara@example.org"\n\x1b[31mOtto\x1b[0m Fenn,',
    ],
)
def test_an_ordinary_list_reads_like_a_clean_one(text):
    assert rows("players", text) == PAIR


@pytest.mark.parametrize(
    "listed",
    [
        ["Quill, Mara", "Fenn, Otto"],
        ['"Ace" Smith', 'Al "Ace" Smith', "Hank"],
        ["Ann Roe", "Bo Roe, Jr.", "Cy Roe"],
        ["Nick", "Total Donk", "Ann", "Bo", "Guest", "Cy"],
        ["Al", "Guest", "Pool", "Page Turner"],
        ["50 Chips", "Ann", "Bo"],
        ["Ray G", "Ray G"],
    ],
)
def test_each_line_of_a_plain_list_is_a_name_as_written(listed):
    assert names("\n".join(listed)) == listed
    assert names("\n".join(["Name", *listed])) == listed


@pytest.mark.parametrize(
    ("encoding", "listed"),
    [
        *(
            (code, ["Zoë Ørsted", "李小明"])
            for code in ("utf-8-sig", "utf-16", "utf-16-be", "utf-32")
        ),
        ("cp1252", ["René"]),
        ("cp1252", ["Søren Ås", "Íñigo Muñoz", "Seán O’Dåre", "JOÃO", "Þór Guðrún"]),
        ("cp1250", ["Łukasz Żółw", "Jiří Dvořáček"]),
        ("cp1254", ["Ayşe Yıldırım", "Çağrı Öz"]),
        ("cp1251", ["Дмитрий Орлов", "Анна Лис"]),
        ("cp1253", ["Γιώργος Λύκος", "Ελένη Μάρη"]),
        ("cp1255", ["דוד כהן", "שרה לוי"]),
        ("cp1256", ["محمد علي", "فاطمة حسن"]),
        ("cp932", ["山田 たろう", "鈴木 ハナ"]),
        ("gbk", ["王小明", "张伟强"]),
        ("cp949", ["김민수", "이서연"]),
    ],
)
def test_a_short_list_is_read_as_unicode_or_in_the_venues_code_page(encoding, listed):
    locales = {"1250": "pl_PL", "1254": "tr_TR", "1251": "ru_RU", "1253": "el_GR", "1255": "he_IL"}
    locales |= {"1256": "ar_EG", "932": "ja_JP", "gbk": "zh_CN", "949": "ko_KR"}
    content = "\r\n".join(["Name", *listed]).encode(encoding)
    reading = read("players", content, locale=locales.get(encoding.removeprefix("cp"), "en_US"))
    assert [player.name for player in reading.rows] == listed
    assert bool(reading.warnings) != encoding.startswith("utf")


@pytest.mark.parametrize("encoding", ["mac-roman", "cp850"])
def test_another_encoding_can_be_chosen(encoding):
    assert names("Jürgen Weiß".encode(encoding), encoding=encoding) == ["Jürgen Weiß"]


def test_an_empty_column_after_the_names_is_not_part_of_them():
    assert names("Name,\nMara Quill,\nOtto Fenn,") == ["Mara Quill", "Otto Fenn"]


def test_a_guessed_encoding_is_admitted_and_can_be_corrected():
    assert "Windows-1252" in read("players", "Орлов".encode("cp1251")).warnings[0]
    czech = "Čapek".encode("cp1250")
    assert names(czech) == ["Èapek"]
    assert names(czech, encoding="windows-1250") == names(czech, locale="cs_CZ") == ["Čapek"]
    with pytest.raises(RuleError, match="Row 1 is not UTF-8"):
        read("players", czech, encoding="utf-8")
    with pytest.raises(RuleError, match="not an encoding"):
        read("players", czech, encoding="zip")


def test_a_line_in_another_encoding_far_down_a_file_is_reported():
    content = "Zoë Roe\n".encode() * 30_000 + "René Roe".encode("cp1252")
    assert "not Unicode" in read("players", content).warnings[0]


@pytest.mark.parametrize("status", ["Refunded", "CANCELLED.", "Not Attending", "ｒｅｆｕｎｄｅｄ"])
def test_a_ticket_that_was_given_back_is_left_out_with_a_warning(status):
    reading = read("players", f"Name,Order Status\nMara,Paid\nInes,{status}")
    assert [player.name for player in reading.rows] == ["Mara"]
    assert reading.warnings[0].startswith("Row 3, column B (Order Status): “Ines” was left out")


def test_whatever_is_not_read_is_named():
    text = "Name,Email,Shirt,Qty\nMara,mara at home,M,2\n,,L,"
    assert read("players", text).warnings == [
        "Row 2, column D (Qty): Mara has 2 tickets, and is read as one player.",
        "Row 2, column B (Email): “mara at home” is not an email address, so it was left out.",
        "Row 3: “L” was left out, as it has no name.",
        "Not read: column C (Shirt).",
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Name,Email\n,a@example.org", "Row 2, column A (Name): there is an email address but no"),
        ("Name,Email\nRoe, Al,a@example.org", "Row 2, column C: “a@example.org” is past the last"),
        ("Name\n#REF!", "Row 2, column A (Name): “#REF!” is a spreadsheet error"),
        ("Name\n" + "x" * 121, "longer than 120 characters"),
        ("Name,Name\nAl,Bo", "Both column A (Name) and column B (Name)"),
        ("Who,Email\nAl,a@example.org", "Row 1, the header, has no column of names"),
        ("Ann Roe,Bo Lee,Cy Dee", "one player or several"),
        ("Ann Roe;Bo Lee\nCy Dee;Di Fay", "both column A and column B could be the names"),
        ("Name,Email\n", "no players to import"),
        ("Level,Small,Big\nOne,25,50", "looks like a blind structure"),
        ("25\n50\n75", "no column of names"),
    ],
)
def test_what_cannot_be_read_names_the_row_the_column_and_the_cause(text, message):
    assert message in problem("players", text)


def test_an_unclosed_quote_does_not_swallow_the_players_below_it():
    text = 'Name,Email\nAl,"a@example.org\nBo,b@example.org\n'
    assert "Row 2 opens a quotation mark" in problem("players", text)


def test_the_header_row_and_the_columns_can_be_chosen():
    text = "Wer,Post\nMara Quill,mara@example.org\nOtto Fenn,"
    assert rows("players", text, header_row=1, columns=["name", "email"]) == PAIR
    assert names("Guest\nAl", header_row=0) == ["Guest", "Al"]
    with pytest.raises(RuleError, match="“shoe” is not a field"):
        read("players", text, columns=["shoe"])
