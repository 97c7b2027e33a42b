"""Pages: the letterhead, the numbered footer, and the receipt roll."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from io import BytesIO
from typing import Any, ParamSpec

import segno
from reportlab.lib.pagesizes import A4, LETTER
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import (
    BaseDocTemplate,
    Flowable,
    Frame,
    HRFlowable,
    Image,
    PageBreak,
    PageTemplate,
    Spacer,
    Table,
)

from tournaments.printing.blocks import FELT, GOLD, MUTED, TALL, Blocks, padding
from tournaments.printing.fonts import FONT_LOCK, Fonts
from tournaments.rules.words import (
    speaking_to_players,
    tr,
)

Given = ParamSpec("Given")

PAPERS = {"a4": A4, "letter": LETTER}
MARGIN = 13 * mm
FOOTER = 6 * mm
COLUMN_GAP = 6 * mm
QR_SIDE = 21 * mm
ROLL_WIDTH, ROLL_MARGIN = 80 * mm, 4 * mm


@dataclass(frozen=True)
class Letterhead:
    venue: str = ""
    logo: bytes | None = None  # as clean_logo returns it
    paper: str = "a4"
    fallback_fonts: tuple[str, ...] = ()  # paths of TrueType files
    locale: str = "en"


@dataclass(frozen=True)
class Printed:
    content: bytes
    warnings: tuple[str, ...] = ()


def for_players(make: Callable[Given, Printed]) -> Callable[Given, Printed]:
    """The sheet is in its letterhead's language, unless a player's own phone asked for it."""

    @wraps(make)
    def sheet(*args: Given.args, **options: Given.kwargs) -> Printed:
        head = next(one for one in (*args, *options.values()) if isinstance(one, Letterhead))
        with speaking_to_players(head.locale):
            return make(*args, **options)

    return sheet


class QRCode(Flowable):
    def __init__(self, link: str, side: float = QR_SIDE) -> None:
        super().__init__()
        self.link = link
        self.width = self.height = side
        self.hAlign = "CENTER"

    def draw(self) -> None:
        matrix = segno.make_qr(self.link, error="m").matrix
        dot = self.width / len(matrix)
        # One path, so that no hairline shows between neighbouring dots.
        path = self.canv.beginPath()
        for y, row in enumerate(reversed(matrix)):
            for x in (x for x, dark in enumerate(row) if dark):
                path.rect(x * dot, y * dot, dot, dot)
        self.canv.setFillGray(0)
        self.canv.drawPath(path, stroke=0, fill=1)
        self.canv.linkURL(self.link, (0, 0, self.width, self.height), relative=1)


class Document(Blocks):
    """Add blocks, then render once."""

    def __init__(
        self,
        letterhead: Letterhead,
        title: str,
        subtitle: str = "",
        *,
        footer: str = "",
        link: str = "",
        landscape: bool = False,
        size: float = 9,
    ) -> None:
        across, down = PAPERS[letterhead.paper.lower()]
        self.page = (down, across) if landscape else (across, down)
        super().__init__(Fonts(letterhead.fallback_fonts), self.page[0] - 2 * MARGIN, size)
        self.page_height = self.page[1] - 2 * MARGIN - FOOTER
        self.title = title
        self.footer = " · ".join(filter(None, [title, footer]))
        self._masthead(letterhead, subtitle, link)

    def page_break(self) -> None:
        self.add(PageBreak())

    def side_by_side(
        self, left: Callable[[Blocks], None], right: Callable[[Blocks], None], share: float = 0.5
    ) -> bool:
        """Fills two columns if they fit on the first page. If not, adds nothing and gives False."""
        room = self.width - COLUMN_GAP
        sides = [Blocks(self.fonts, room * part, self.size) for part in (share, 1 - share)]
        left(sides[0])
        right(sides[1])
        if self.height() + max(side.height() for side in sides) > self.page_height:
            return False
        cells = [sides[0].unbroken(), "", sides[1].unbroken()]
        style = [*padding(0, 0), ("VALIGN", (0, 0), (-1, -1), "TOP")]
        self.add(Table([cells], [sides[0].width, COLUMN_GAP, sides[1].width], style=style))
        return True

    def render(self) -> Printed:
        frame = Frame(MARGIN, MARGIN + FOOTER, self.width, self.page_height, 0, 0, 0, 0)
        return _build(self, self.flowables, self.title, self.page, frame, self._draw_footer)

    def _masthead(self, letterhead: Letterhead, subtitle: str, link: str) -> None:
        size = 20 if len(self.title) < 50 else 14
        words = [
            self.text(letterhead.venue, size=10.5, bold=True, colour=MUTED),
            self.text(self.title, size=size, bold=True, colour=FELT),
            Spacer(0, 3),
            self.text(subtitle, size=10),
        ]
        cells: list[Any] = [words]
        widths = [self.width]
        if letterhead.logo:
            logo = _logo(letterhead.logo, 40 * mm, 20 * mm)
            cells.insert(0, logo)
            widths = [logo.drawWidth + 5 * mm, self.width - logo.drawWidth - 5 * mm]
        if link:
            cells += ["", QRCode(link)]
            widths[-1:] = [widths[-1] - QR_SIDE - 5 * mm, 5 * mm, QR_SIDE]
        style = [*padding(0, 0), ("VALIGN", (0, 0), (-1, -1), "MIDDLE")]
        self.add(Table([cells], widths, style=style))
        self.space(9)
        self.add(HRFlowable("100%", 1.2, color=GOLD, spaceBefore=0, spaceAfter=0))
        self.space(7)

    def _draw_footer(self, canvas: Canvas, page: int, pages: int) -> None:
        number = self.text(
            tr("Page {page} of {pages}", page=page, pages=pages),
            size=7,
            colour=MUTED,
            align="right",
        )
        words = self.text(self.footer, size=7, colour=MUTED)
        for text, width in ((words, self.width - 25 * mm), (number, self.width)):
            text.drawOn(canvas, MARGIN, MARGIN + 3 * mm - text.wrap(width, TALL)[1])


class Receipt(Blocks):
    """One slip of an 80 mm receipt roll, as long as what is on it."""

    def __init__(self, letterhead: Letterhead, title: str) -> None:
        super().__init__(Fonts(letterhead.fallback_fonts), ROLL_WIDTH - 2 * ROLL_MARGIN)
        self.title = title
        if letterhead.logo:
            self.add(_logo(letterhead.logo, 40 * mm, 14 * mm))
            self.space(4)
        self.paragraph(letterhead.venue, align="center")
        self.paragraph(title, size=12, bold=True, align="center")

    def qr_code(self, link: str) -> None:
        self.space(8)
        self.add(QRCode(link, 26 * mm))
        self.space(8)

    def render(self) -> Printed:
        height = self.height() + 1
        frame = Frame(ROLL_MARGIN, ROLL_MARGIN, self.width, height, 0, 0, 0, 0)
        page = (ROLL_WIDTH, height + 2 * ROLL_MARGIN)
        return _build(self, self.unbroken(), self.title, page, frame, lambda *_: None)


def _logo(png: bytes, width: float, height: float) -> Image:
    image = Image(BytesIO(png), mask="auto")
    scale = min(width / image.imageWidth, height / image.imageHeight)
    image.drawWidth, image.drawHeight = image.imageWidth * scale, image.imageHeight * scale
    return image


def _build(
    blocks: Blocks,
    flowables: list[Flowable],
    title: str,
    page: tuple[float, float],
    frame: Frame,
    draw_footer: Callable[[Canvas, int, int], None],
) -> Printed:
    class CountingCanvas(Canvas):
        """Draws the footers last, once the pages are counted. Pages refer to them by name."""

        def showPage(self) -> None:
            self.doForm(f"footer{self.getPageNumber()}")
            super().showPage()

        def save(self) -> None:
            pages = self.getPageNumber() - 1
            for number in range(1, pages + 1):
                self.beginForm(f"footer{number}")
                draw_footer(self, number, pages)
                self.endForm()
            super().save()

    # A gap left over at the end could start an empty page.
    while isinstance(flowables[-1], Spacer):
        flowables = flowables[:-1]
    output = BytesIO()
    template = BaseDocTemplate(
        output,
        pagesize=page,
        pageTemplates=[PageTemplate(frames=[frame])],
        title=title,
        author="",
        subject="",
        creator="Final Table",
        initialFontName=blocks.fonts.regular.fontName,
    )
    with FONT_LOCK:
        template.build(list(flowables), canvasmaker=CountingCanvas)
    return Printed(output.getvalue(), blocks.fonts.warnings)
