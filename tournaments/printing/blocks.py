"""The house style: headings, text, figures and tables, stacked down a column."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from reportlab.lib.colors import Color, HexColor, white
from reportlab.lib.enums import TA_CENTER, TA_LEFT, TA_RIGHT
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import CondPageBreak, Flowable, LongTable, Paragraph, Spacer, Table

from tournaments.printing.fonts import Fonts

INK = HexColor("#16201c")
MUTED = HexColor("#55615b")
FELT = HexColor("#0f4a36")
GOLD = HexColor("#b08a2e")
RULE = HexColor("#cfd6d2")
TINT = HexColor("#eaf1ed")
CREAM = HexColor("#fbf1d5")

Align = Literal["left", "center", "right"]
ALIGNMENTS: dict[Align, Any] = {"left": TA_LEFT, "center": TA_CENTER, "right": TA_RIGHT}
LEADING = 1.25
GUTTER = 4
TALL = 10**6
TALLEST_WHOLE_ROW = 300


@dataclass(frozen=True)
class MeasuredRow:
    cells: list[Any]  # with fewer cells than columns, the last spans the rest
    height: float
    shade: Color | None


class PagedTable(Flowable):
    """A table that lays out a page at a time. ReportLab's redo all rows at each page break."""

    def __init__(
        self,
        titles: Sequence[MeasuredRow],
        rows: Sequence[MeasuredRow],
        widths: list[float],
        style: list[Any],
    ) -> None:
        super().__init__()
        self.titles, self.rows, self.widths, self.style = titles, rows, widths, style
        self.width = sum(widths)
        self.height = sum(row.height for row in (*titles, *rows))

    def split(self, width: float, height: float) -> list[Flowable]:
        room, fitting = height - sum(row.height for row in self.titles), 0
        while fitting < len(self.rows) and (room := room - self.rows[fitting].height) >= 0:
            fitting += 1
        parts = [self.rows[:fitting], self.rows[fitting:]] if fitting else []
        return [PagedTable(self.titles, rows, self.widths, self.style) for rows in parts if rows]

    def draw(self) -> None:
        data, style = self._contents()
        heights = [row.height for row in (*self.titles, *self.rows)]
        table = Table(data, self.widths, heights, style=style)
        table.wrapOn(self.canv, self.width, self.height)
        table.drawOn(self.canv, 0, 0)

    def breaking_rows(self) -> Flowable:
        """A ReportLab table for very tall rows, which it splits only if it measured them itself."""
        data, style = self._contents()
        return LongTable(data, self.widths, style=style, repeatRows=len(self.titles), splitInRow=1)

    def _contents(self) -> tuple[list[list[Any]], list[Any]]:
        data, style = [], list(self.style)
        for at, row in enumerate((*self.titles, *self.rows)):
            missing = len(self.widths) - len(row.cells)
            data.append(row.cells + [""] * missing)
            if row.shade:
                style.append(("BACKGROUND", (0, at), (-1, at), row.shade))
            if missing:
                style.append(("SPAN", (len(row.cells) - 1, at), (-1, at)))
        return data, style


@dataclass(frozen=True)
class Column:
    title: str
    width: float = 1  # in proportion to the other columns
    align: Align = "left"


@dataclass(frozen=True)
class Row:
    """A row that stands out. With fewer cells than columns, the last cell spans the rest."""

    cells: Sequence[str]
    bold: bool = False
    shade: Color | None = None
    height: float = 0  # at least, in points: room for a signature
    centred: bool = False


class Struck(str):
    """Text with a line through it."""


class Blocks:
    def __init__(self, fonts: Fonts, width: float, size: float = 9) -> None:
        self.fonts = fonts
        self.width = width
        self.size = size
        self.flowables: list[Flowable] = []

    def text(
        self,
        text: str,
        *,
        size: float = 0,
        bold: bool = False,
        colour: Color = INK,
        align: Align = "left",
        at_hyphens: bool = False,
    ) -> Paragraph:
        """Makes a paragraph without adding it, for a layout of your own."""
        size = size or self.size
        style = ParagraphStyle(
            "text",
            fontName=self.fonts.font(bold).fontName,
            fontSize=size,
            leading=size * LEADING,
            textColor=colour,
            alignment=ALIGNMENTS[align],
            embeddedHyphenation=at_hyphens,
        )
        markup = self.fonts.markup(_unbroken(text), bold)
        return Paragraph(
            f"<strike>{markup}</strike>" if isinstance(text, Struck) else markup, style
        )

    def add(self, *flowables: Flowable) -> None:
        self.flowables += flowables

    def space(self, points: float = 6) -> None:
        self.add(Spacer(0, points))

    def heading(self, text: str) -> None:
        self.space(self.size)
        self.add(CondPageBreak(self.size * 7))
        self.add(self.text(text, size=self.size + 1.5, bold=True, colour=FELT))
        self.space(3)

    def paragraph(
        self, text: str, *, size: float = 0, bold: bool = False, align: Align = "left"
    ) -> None:
        self.add(self.text(text, size=size, bold=bold, align=align))
        self.space(3)

    def note(self, text: str, *, align: Align = "left") -> None:
        self.space(3)
        self.add(self.text(text, size=self.size - 1, colour=MUTED, align=align))

    def figures(self, figures: Sequence[tuple[str, str]]) -> None:
        """A band of large figures side by side, each a (label, value)."""
        width = self.width / len(figures)
        widest = max(self.fonts.bold.stringWidth(_unbroken(value), 1) for _, value in figures)
        size = min(self.size * 1.7, (width - 4 * GUTTER) / max(widest, 1))
        cells = [
            [
                self.text(label, size=self.size - 1, colour=MUTED, align="center"),
                self.text(value, size=size, bold=True, colour=FELT, align="center"),
            ]
            for label, value in figures
        ]
        style: list[Any] = [
            *padding(GUTTER, 6),
            ("BACKGROUND", (0, 0), (-1, -1), TINT),
            ("LINEAFTER", (0, 0), (-2, -1), 2, white),
        ]
        self.add(Table([cells], [width] * len(cells), style=style))

    def facts(self, facts: Iterable[Sequence[str] | Row], *, align: Align = "left") -> None:
        """(label, value) lines. Align them right when the values are amounts."""
        label, value = (3, 2) if align == "right" else (1, 2.4)
        self.table([Column("", label), Column("", value, align)], facts)

    def table(
        self, columns: Sequence[Column], rows: Iterable[Sequence[str] | Row], *, pad: float = 2.5
    ) -> None:
        """Cells wrap, and the titles, if there are any, repeat on each page."""
        whole = sum(column.width for column in columns)
        widths = [self.width * column.width / whole for column in columns]
        lines = [row if isinstance(row, Row) else Row(row) for row in rows]
        titled = any(column.title for column in columns)
        if titled:
            lines.insert(0, Row([column.title for column in columns], bold=True, shade=FELT))
        if not lines:
            return
        style: list[Any] = [
            *padding(GUTTER, pad),
            ("FONT", (0, 0), (-1, -1), self.fonts.regular.fontName, self.size),
            ("LEADING", (0, 0), (-1, -1), self.size * LEADING),
            ("TEXTCOLOR", (0, 0), (-1, -1), INK),
            ("VALIGN", (0, 0), (-1, -1), "MIDDLE" if titled else "TOP"),
            ("LINEBELOW", (0, 0), (-1, -1), 0.4, RULE),
            *(("ALIGN", (at, 0), (at, -1), one.align.upper()) for at, one in enumerate(columns)),
        ]
        laid_out = []
        for row in lines:
            cells, height = self._cells(row, columns, widths)
            laid_out.append(MeasuredRow(cells, max(height + 2 * pad, row.height), row.shade))
        table = PagedTable(laid_out[: int(titled)], laid_out[int(titled) :], widths, style)
        tall = max(row.height for row in laid_out) > TALLEST_WHOLE_ROW
        self.add(table.breaking_rows() if tall else table)

    def widest(self, rows: Iterable[Row], column: int) -> float:
        """The width in points at which no cell of that column wraps."""
        lines = (
            (row.bold, line) for row in rows for line in _unbroken(row.cells[column]).split("\n")
        )
        widths = (self.fonts.font(bold).stringWidth(line, self.size) for bold, line in lines)
        return max(widths) + 2 * GUTTER

    def height(self) -> float:
        return sum(flowable.wrap(self.width, TALL)[1] for flowable in self.unbroken())

    def unbroken(self) -> list[Flowable]:
        """The blocks for a place that has no page breaks, such as a table cell."""
        return [one for one in self.flowables if not isinstance(one, CondPageBreak)]

    def _cells(
        self, row: Row, columns: Sequence[Column], widths: list[float]
    ) -> tuple[list[Any], float]:
        last = len(row.cells) - 1
        spans = last < len(columns) - 1
        cells: list[Any] = []
        height = self.size * LEADING
        for at, text in enumerate(row.cells):
            room = (sum(widths[at:]) if at == last else widths[at]) - 2 * GUTTER
            align: Align = "center" if row.centred else columns[at].align
            wide = self.widest([row], at) - 2 * GUTTER
            plain = self.fonts.is_plain(text) and not (row.bold or row.centred or spans)
            if plain and wide <= room and not isinstance(text, Struck):
                cells.append(text)  # Several times quicker than a paragraph.
                continue
            # A figure or a word is shrunk to fit: broken over two lines, it reads as two.
            is_figure = align == "right" and row.shade is not FELT
            shrink = room < wide < 1.6 * room and (" " not in text or is_figure)
            cell = self.text(
                text,
                size=self.size * 0.99 * room / wide if shrink else 0,
                bold=row.bold,
                colour=white if row.shade is FELT else INK,
                align=align,
                at_hyphens="-" in text and self._has_word_over(room, text, row.bold),
            )
            cells.append(cell)
            height = max(height, cell.wrap(room, TALL)[1])
        return cells, height

    def _has_word_over(self, room: float, text: str, bold: bool) -> bool:
        font = self.fonts.font(bold)
        return any(font.stringWidth(word, self.size) > room for word in text.split())


def _unbroken(text: str) -> str:
    """ReportLab would break a line at the narrow space with which French groups digits."""
    return text.replace("\N{NARROW NO-BREAK SPACE}", "\N{NO-BREAK SPACE}")


def padding(across: float, down: float) -> list[Any]:
    sides = {"LEFT": across, "RIGHT": across, "TOP": down, "BOTTOM": down}
    return [(f"{side}PADDING", (0, 0), (-1, -1), points) for side, points in sides.items()]
