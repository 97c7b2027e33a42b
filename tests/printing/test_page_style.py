from io import BytesIO
from pathlib import Path

import pytest
import reportlab
from PIL import Image
from pypdf import PdfReader
from reportlab.pdfbase.ttfonts import TTFont

from tournaments.printing import Column, Document, Letterhead, Receipt, Row, fonts
from tournaments.printing.logo import clean_logo
from tournaments.rules.errors import RuleError

COLUMNS = [Column("Place", 1), Column("Player", 4), Column("Prize", 2, "right")]


def pages(printed):
    return PdfReader(BytesIO(printed.content)).pages


def listing(names, letterhead=None):
    document = Document(letterhead or Letterhead(), "Friday")
    document.table(COLUMNS, [[str(at), name, "$5"] for at, name in enumerate(names, 1)])
    return document.render()


def picture(size, kind="PNG", mode="RGB"):
    output = BytesIO()
    Image.new(mode, size).save(output, kind)
    return output.getvalue()


@pytest.mark.parametrize(
    "name",
    ["Al <Ace> Smith", "Zoë & Łukasz &amp;", "Νίκος Δοκιμή", "Иван Пробный", "€ £ ¥ ₹ ₽ ₩ ₺ ₱ ฿"],
)
def test_text_prints_as_typed_wherever_it_goes(name):
    document = Document(Letterhead(venue=name), name, name)
    document.heading(name)
    document.paragraph(name)
    document.figures([(name, name)])
    document.table([Column(name)], [[name], Row([name], bold=True)])
    printed = document.render()
    assert pages(printed)[0].extract_text().count(name) == 11
    assert printed.warnings == ()


def test_1500_rows_repeat_the_header_on_numbered_pages():
    texts = [page.extract_text() for page in pages(listing(f"P-{n}." for n in range(1500)))]
    for number, text in enumerate(texts, 1):
        assert "Place Player Prize" in " ".join(text.split())
        assert f"Page {number} of {len(texts)}" in text
    assert [line for text in texts for line in text.split() if line.startswith("P-")] == [
        f"P-{n}." for n in range(1500)
    ]


def test_a_long_name_wraps_and_loses_nothing():
    text = pages(listing(["W" * 120]))[0].extract_text()
    assert text.count("W") == 120
    assert "W" * 60 not in text


@pytest.mark.parametrize(("paper", "size"), [("a4", (595, 842)), ("letter", (612, 792))])
def test_paper_sizes(paper, size):
    box = pages(listing([], Letterhead(paper=paper)))[0].mediabox
    assert (round(box.width), round(box.height)) == size


def test_a_character_that_no_font_has_is_marked_and_warned_of():
    printed = listing(["試験 Lee"])
    assert "�� Lee" in pages(printed)[0].extract_text()
    assert "“試験 Lee”" in printed.warnings[0]


def test_right_to_left_text_is_warned_of():
    assert "wrong order" in listing(["שלום"]).warnings[0]


def test_a_fallback_font_prints_what_the_main_one_lacks(monkeypatch):
    vera = Path(reportlab.__file__).parent / "fonts" / "Vera.ttf"
    main: TTFont = fonts.Fonts().regular
    monkeypatch.delitem(main.face.charToGlyph, ord("é"))
    assert listing(["René"]).warnings
    printed = listing(["René"], Letterhead(fallback_fonts=(str(vera),)))
    assert printed.warnings == ()
    assert "René" in pages(printed)[0].extract_text()
    assert b"BitstreamVeraSans" in printed.content


def test_an_unreadable_fallback_font_is_warned_of(tmp_path):
    (tmp_path / "bad.ttf").write_bytes(b"not a font")
    printed = listing(["Ann"], Letterhead(fallback_fonts=(str(tmp_path / "bad.ttf"),)))
    assert "bad.ttf could not be read" in printed.warnings[0]


def test_a_receipt_is_one_80_mm_page_however_long():
    receipt = Receipt(Letterhead("Club", clean_logo(picture((90, 30)))), "Friday")
    receipt.heading("Paid")
    receipt.facts([(f"Line {n}", "$5") for n in range(90)], align="right")
    receipt.qr_code("https://example.org/e/1/")
    (page,) = pages(receipt.render())
    assert round(page.mediabox.width * 25.4 / 72) == 80
    assert "Line 89" in page.extract_text()


def test_a_logo_is_shrunk_and_printed():
    logo = clean_logo(picture((3000, 1000), "JPEG", "CMYK"))
    assert pages(listing([], Letterhead(logo=logo)))[0].images[0].image.size == (600, 200)


@pytest.mark.parametrize(
    ("upload", "reason"),
    [
        (b"", "must be a whole PNG"),
        (b"<svg xmlns='http://www.w3.org/2000/svg'/>", "must be a whole PNG"),
        (picture((400, 400))[:90], "must be a whole PNG"),
        (picture((9000, 9000), mode="1"), "4,000 pixels"),
        (bytes(1024 * 1024 + 1), "1 MB"),
    ],
    ids=["empty", "svg", "cut short", "too many pixels", "too many bytes"],
)
def test_a_bad_or_huge_logo_is_refused(upload, reason):
    with pytest.raises(RuleError, match=reason):
        clean_logo(upload)
