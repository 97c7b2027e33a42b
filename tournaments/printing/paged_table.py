"""A table of measured rows, whose cost grows in line with its length."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from reportlab.lib.colors import Color
from reportlab.platypus import Flowable, LongTable, Table


@dataclass(frozen=True)
class MeasuredRow:
    cells: list[Any]  # with fewer cells than columns, the last spans the rest
    height: float
    shade: Color | None


class PagedTable(Flowable):
    """ReportLab's own tables rebuild all remaining rows at each page break. This builds a page."""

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
        """For very tall rows. ReportLab breaks one over pages only if it has measured it itself."""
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
