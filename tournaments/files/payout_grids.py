"""Finding a payout grid by its shape, whatever is in its corner or above it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from tournaments.files.headers import field_of
from tournaments.files.payout_cells import parse_entries, parse_place_cell, reads_as
from tournaments.files.worksheet import HEAD_ROWS, YEAR, Row, Worksheet, has_figure, mostly

_SIZE = re.compile(
    r"(?i)(?:(?:up to|under|over|(?:more|less|fewer) than) |[<>≤≥]=? ?)?\d[\d,.]*(?:st|nd|rd|th)?"
    r"(?: ?(?:[-–—]|to) ?\d[\d,.]*(?:st|nd|rd|th)?| ?\+| or (?:more|fewer|less)| and up)?"
)


class Grid(NamedTuple):
    index_of_header: int
    column: int  # of the labels down the side
    field: str  # what those are: "place" or "entries"


def find_grid(rows: Sequence[Row]) -> Grid | None:
    """A row of field sizes over a column of places from 1st, or the other way round."""
    for index, row in enumerate(rows[:HEAD_ROWS]):
        across = [column for column, cell in enumerate(row.cells) if has_figure(cell)]
        below = [under for under in rows[index + 1 : index + 4] if has_figure("".join(under.cells))]
        if len(across) < 2 or not below or len(below[0].filled) < 2:
            continue
        if any(map(YEAR.fullmatch, row.cells[: across[1] + 1])):
            continue  # a dated title
        side = next(column for column, cell in enumerate(below[0].cells) if cell)
        first, label = row.cell(across[0]), below[0].cell(side)
        if side >= across[0] or len(across) * 2 < len(row.cells) - across[0] + 1:
            continue
        if reads_as(parse_place_cell, row.cell(side)) or not any(
            u.cell(across[1]) for u in rows[index + 1 :]
        ):
            continue
        corner = (field_of("payouts", row.cell(side)) or ("",))[0]
        if _is_first(first) and reads_as(parse_entries, label) and corner != "place":
            return Grid(index, side, "entries")
        if _is_first(label) and sum(_largest(cell) > 0 for cell in row.cells) * 2 >= len(across):
            return Grid(index, side, "place")
    return None


def shares_in(text: str) -> list[str]:
    """The percentages in a cell such as "65%, 35%" or "50/30/20", if they add up to 100."""
    shares = re.findall(r"(\d+(?:[.,]\d+)?) ?%", text) if text.count("%") > 1 else []
    bare = re.sub(r"(?i)top \d+|\d+(st|nd|rd|th)|\d+ (places?|paid)", "", text[:200])
    shares = shares or re.findall(r"\d+(?:\.\d+|,\d\b(?!,))?", bare)
    if re.search(r"(?i)winner takes", text):
        return ["100"]
    whole = abs(sum(float(share.replace(",", ".")) for share in shares) - 100) <= 1
    return shares if whole or text.count("%") > 1 else []


def find_splits(rows: Sequence[Row]) -> tuple[int, int] | None:
    """The column of field sizes and the column that holds all the percentages for each."""
    for row in rows[:HEAD_ROWS]:
        sizes = [at for at, cell in enumerate(row.cells) if _largest(cell) > 1]
        splits = [at for at, cell in enumerate(row.cells) if len(shares_in(cell)) > 1]
        if sizes and splits and sizes[0] < splits[-1] and not _is_first(row.filled[0]):
            cells = [one.cell(splits[-1]) for one in rows if _largest(one.cell(sizes[0]))]
            if mostly(shares_in, cells):
                return sizes[0], splits[-1]
    return None


def square_grid(sheet: Worksheet) -> Worksheet:
    """Put back the empty cells that copying loses: the corner, and the places not paid."""
    for index, row in enumerate(sheet.rows[:HEAD_ROWS]):
        line, body = " ".join(row.cells), sheet.rows[index + 1 :]
        heads = _SIZE.findall(re.sub(r"\(.*?\)", "", line))
        if _is_first(row.cells[0]) and not re.search(r"\b2(nd|-\d+)?\b(?![.,%])", line):
            break  # first prize, so this is a list
        if len(heads) < 2 or not re.search(r"\d ?([-–—+]|to\b|st\b)", " ".join(heads)):
            continue
        full = [under for under in body[:HEAD_ROWS] if len(under.cells) == len(heads) + 1]
        rows = [*sheet.rows[:index], row._replace(cells=("", *heads), width=0), *body]
        grid = find_grid(rows)
        if not full or not grid or grid.index_of_header != index:
            continue
        if grid.field == "place" and sheet.separator == "space":
            # The largest fields pay the most places, so a short row belongs under those.
            rising = _largest(heads[0]) < _largest(heads[-1])
            for at, under in enumerate(body, index + 1):
                gap = [""] * (len(heads) + 1 - len(under.cells)) * rising
                rows[at] = under._replace(cells=(under.cells[0], *gap, *under.cells[1:]))
                if not reads_as(parse_place_cell, under.cells[0]):
                    rows[at] = under._replace(cells=(" ".join(under.cells),))
        return replace(sheet, rows=rows)
    return sheet


def _largest(text: str) -> int:
    return parse_entries(text)[1] if reads_as(parse_entries, text) else 0


def _is_first(text: str) -> bool:
    return reads_as(parse_place_cell, text) and parse_place_cell(text) == (1, 1)
