"""How a league's spreadsheet is laid out, which its cells show better than its headers.

A result is a night, a name and a place. Each may come from a column, or from the header above the
cell: the night (`night`), the place (`finisher`) or the name (`person`).
"""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from tournaments.files.columns import Columns
from tournaments.files.headers import field_named
from tournaments.files.history.sheet_dates import SERIAL, looks_like_date
from tournaments.files.payout_cells import parse_place_cell, parse_prize_cell, reads_as
from tournaments.files.worksheet import HEAD_ROWS, Row, has_figure

WIDE = ("night", "finisher", "person")
ABSENT = re.compile(r"(?i)[-–—./0x$€£ ]*|n/?a|dnp|dns|abs(ent)?")
_NUMBERED = re.compile(
    r"(?i)(?:week|wk|w|night|game|g|round|r|event|spieltag|runde) ?#?\d{1,3}\b.*"
)
_NOT_PEOPLE = re.compile(r"(?i)venue|host|location|notes?|comments?|season|month|year|no\.?|#")


@lru_cache(maxsize=4096)
def place_in(text: str) -> int:
    """0 if it is no place. A tie may be written T2, =2 or 2-3."""
    bare = re.sub(r"(?i)^(?:t-?|=)(?=\d)|(?<=\d)t$| ?(=|\*|\(tied?\))$", "", text)
    return parse_place_cell(bare)[0] if reads_as(parse_place_cell, bare) else 0


@lru_cache(maxsize=4096)
def _sort_of(text: str) -> str:
    if ABSENT.fullmatch(text):
        return ""
    if looks_like_date(text) or SERIAL.fullmatch(text):
        return "date"
    if reads_as(parse_prize_cell, text):
        return "money" if parse_prize_cell(text).currency else "number"
    return "number" if place_in(text) else "name"


def holds(rows: Sequence[Row], column: int) -> str:
    """What most of a column's first cells are: "date", "money", "number", "name" or nothing."""
    sorts = Counter(_sort_of(row.cell(column)[:80]) for row in rows[:HEAD_ROWS])
    del sorts[""]
    return max(sorts, key=sorts.__getitem__, default="")


def fields_under(header: Row, below: Sequence[Row]) -> dict[int, str]:
    sorts = [holds(below, column) for column in range(len(header.cells))]
    named = [field_named("history", cell) for cell in header.cells]
    first = next((column for column, sort in enumerate(sorts) if sort), 0)
    fields = {}
    for column, (text, sort, field) in enumerate(zip(header.cells, sorts, named, strict=True)):
        if sort == "name" and place_in(text) and "place" not in named:
            field = "finisher"
        elif column > first and sort != "date" and is_night(text, "name" in sorts[:column]):
            # "13 Jan points" may stand beside "13 Jan place".
            field = field_named("history", text.split()[-1])
            if field not in ("points", "prize", "knockouts"):
                field = "prize" if sort == "money" else "night"
        elif field == "player" and sort == "number":
            field = "players"
        elif field == "players" and sort == "name":
            field = "player"
        elif field in ("event", "date") and sort:
            field = "date" if sort == "date" else field
        if field:
            fields[column] = field
    if (
        "finisher" in fields.values()
    ):  # Under "1st prize" are prizes, and "Players" is their number.
        prizes = [c for c, text in enumerate(header.cells) if place_in(text) and c not in fields]
        fields = {c: f for c, f in fields.items() if f != "night"} | {
            c: "prize" for c in prizes if sorts[c]
        }
    elif not {"player", "first_name", "night", "place"} & set(fields.values()) and (
        "date" in sorts or {"date", "event"} & set(named)
    ):
        for column, text in enumerate(header.cells):
            is_name = _sort_of(text) == "name" and not _NOT_PEOPLE.fullmatch(text)
            if column > first and is_name and sorts[column] in ("number", ""):
                fields.setdefault(column, "person")
    return fields


def is_night(text: str, right_of_names: bool) -> bool:
    if _sort_of(text) == "date" or _NUMBERED.fullmatch(text):
        return True
    return right_of_names and text.isdecimal() and len(text) < 3


def find_results_header(rows: Sequence[Row]) -> tuple[int, int]:
    """The number of the row that explains most columns, or 0, and how well it does."""
    best, fit = 0, 1
    for index, row in enumerate(rows[:HEAD_ROWS]):
        below = rows[index + 1 : index + 1 + HEAD_ROWS]
        fields = fields_under(row, below) if len(row.filled) > 1 or not row.cells[0] else {}
        if "night" in fields.values() and row.cell(0) and _sort_of(row.cell(0)) == holds(below, 0):
            corner = field_named("history", row.cell(0))
            if not corner and all(row.cell(c).isdecimal() and len(row.cell(c)) < 3 for c in fields):
                continue  # a player and their places
        # A row of dates is the header, rather than the "Week 1" above or below it.
        score = sum(
            1 + (f == "night" and _sort_of(row.cell(c)) == "date") for c, f in fields.items()
        )
        if list(fields.values()).count("place") > 1:
            score *= 3  # "Place, Prize" under each date
        if score > fit:
            best, fit = row.number, score
        if fit > 2 and row.number > best + 2:
            break
    if not best and rows[1:] and not any(map(has_figure, rows[0].cells)):
        best = rows[0].number * (len(rows[0].filled) > 1)  # in words that are not known here
    return best, fit


def guess_columns(columns: Columns) -> None:
    _join_two_headers(columns)
    rows = [row for row in columns.body[:HEAD_ROWS] if len(row.filled) > 1] or columns.body
    free = [column for column in range(columns.width) if column not in columns.settled]
    found = fields_under(columns.header, rows)
    is_wide = set(WIDE) & set(found.values())
    for column in () if columns.in_halves else free:
        # Where two headers name one field, `Columns` has taken the surer.
        if is_wide or found.get(column, "") != field_named("history", columns.header.cell(column)):
            columns.take(column, found.get(column, ""))
    sorts = {c: holds(rows, c) for c in free if c not in columns.fields and not columns.in_halves}
    names = [column for column, sort in sorts.items() if sort == "name"]
    names_in_cells = "name" in [holds(rows, c) for c, f in columns.fields.items() if f == "night"]
    if not columns.has("player", "first_name", "finisher", "person") and not names_in_cells:
        for column in names:
            if len(names) > 1:
                cause = "this could be the players’ names."
                columns.ask_column(
                    rows[0], column, cause, "player", "first_name", "last_name", "finisher", "event"
                )
            else:
                columns.take(column, "player")
    for column, sort in sorts.items():
        header, cells = columns.header.cell(column), [row.cell(column) for row in rows]
        if sort == "date" and not columns.has("date", "night"):
            columns.take(column, "date")
        elif (
            sort == "number"
            and not columns.has("place", "finisher", "person")
            and (names_in_cells or not columns.has("night"))
            and 1 in map(place_in, cells)
        ):
            if (header in ("", "#") and list(sorts.values()).count("number") == 1) or any(
                c[-1:] in ".)t" for c in cells if c
            ):
                columns.take(column, "place")
            else:
                columns.ask_column(
                    rows[0],
                    column,
                    "this could be the places.",
                    "place",
                    "event",
                    "points",
                    "knockouts",
                )
        elif (
            sort == "money"
            and not field_named("history", header)
            and (not columns.has("prize", "night") or (is_wide and not header))
        ):
            columns.ask_column(
                rows[0], column, "this holds money.", "prize", "buyin_cost", "bounties"
            )
    _check_counts_and_money(columns, rows)


def _join_two_headers(columns: Columns) -> None:
    """Under each date or name may stand "Place, Prize". The places then take the upper header."""
    places = [column for column, field in columns.fields.items() if field == "place"]
    cells = list(columns.header.cells)
    places = [c for c, text in enumerate(cells) if field_named("history", text) == "place"]
    if len(places) < 2 or columns.in_halves or not columns.above:
        return
    upper = max(
        columns.above[-2:],
        key=lambda row: sum(map(looks_like_date, row.cells)) + (row is columns.above[-1]),
    )
    for column in places:
        cells[column] = upper.cell(column) or upper.cell(column - 1) or cells[column]
    columns.header = columns.header._replace(cells=tuple(cells))
    columns.used[upper.number] = "header"


def _check_counts_and_money(columns: Columns, rows: Sequence[Row]) -> None:
    """A header such as "Rebuy" or "Won" does not say whether its column is money or a count."""
    for column, field in list(columns.fields.items()):
        cells = [(row, row.cell(column)) for row in rows if _sort_of(row.cell(column))]
        figures = {text.removesuffix(".0") for _, text in cells}
        if column in columns.settled or not cells:
            continue
        signed = holds(rows, column) == "money"
        small = all(text.isdecimal() and int(text) < 5 for text in figures)
        round_sums = all(re.fullmatch(r"\d*[05]([.,]\d\d)?|\d+[.,]\d0", text) for text in figures)
        either = {"rebuys": "rebuy_cost", "addons": "addon_cost", "knockouts": "bounties"}
        if field in either and (
            signed or (round_sums and (len(cells) > 1 or field != "knockouts"))
        ):
            columns.ask_column(
                cells[0][0], column, "this looks like money, not a count.", either[field], field
            )
        elif field == "buyin_cost" and small:
            columns.ask_column(
                cells[0][0], column, "this could be money or a count.", field, "buyins"
            )
        elif field == "prize" and (small or holds(rows, column) == "name"):
            columns.ask_column(
                cells[0][0], column, "this looks like a tick or a count, not money.", field
            )
        elif field == "players" and small and "1" in figures:
            columns.ask_column(
                cells[0][0], column, "this could be each player’s buy-ins.", "buyins", field
            )
    for field in (
        () if columns.has(*WIDE) or columns.in_halves else ("place", "prize", "player", "date")
    ):
        same = [column for column, name in columns.fields.items() if name == field]
        for column in same if len({tuple(row.cell(c) for row in rows) for c in same}) > 1 else ():
            cause = f"{columns.name(same[column == same[0]])} has the same meaning."
            columns.ask_column(rows[0], column, cause, field)
