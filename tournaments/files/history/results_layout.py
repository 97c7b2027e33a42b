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
from tournaments.files.history.sheet_dates import is_date, looks_like_date
from tournaments.files.payout_cells import parse_place_cell, parse_prize_cell
from tournaments.files.worksheet import HEAD_ROWS, Row, has_figure, parsed
from tournaments.rules.limits import MAX_PLACES

WIDE = ("night", "finisher", "person")
ABSENT = re.compile(r"(?i)[-–—./0x$€£ ]*|n/?a|dnp|dns|abs(ent)?")
_NUMBERED = re.compile(
    r"(?i)(?:week|wk|w|night|game|g|round|r|event|spieltag|runde) ?#?\d{1,3}\b.*"
)
_NOT_PEOPLE = re.compile(r"(?i)venue|host|location|notes?|comments?|season|month|year|no\.?|#")


@lru_cache(maxsize=4096)
def place_in(text: str) -> int:
    """0 if it is no place. A tie may be written T2, =2 or 2-3."""
    if text.isdecimal() and len(text) < 9:
        return int(text) * (int(text) <= MAX_PLACES)
    if re.fullmatch(r"(?i)sieger|gewinner|vainqueur|ganador|winnaar", text):
        return 1
    bare = re.sub(r"(?i)^(?:t-?|=)(?=\d)|(?<=\d)t$| ?(=|\*|\(tied?\))$", "", text)
    return (parsed(parse_place_cell, bare) or (0, 0))[0]


@lru_cache(maxsize=4096)
def _sort_of(text: str) -> str:
    if ABSENT.fullmatch(text):
        return ""
    if is_date(text):
        return "date"
    if written := parsed(parse_prize_cell, text):
        return "money" if written.currency else "number"
    return "number" if place_in(text) else "name"


def holds(rows: Sequence[Row], column: int) -> str:
    """What most of a column's first cells are: "date", "money", "number", "name" or nothing."""
    sorts = Counter(_sort_of(row.cell(column)[:80]) for row in rows[:HEAD_ROWS])
    del sorts[""]
    return max(sorts, key=sorts.__getitem__, default="")


def _fields_under(header: Row, below: Sequence[Row]) -> dict[int, str]:
    sorts = [holds(below, column) for column in range(len(header.cells))]
    named = [field_named("history", cell) for cell in header.cells]
    first = next((column for column, sort in enumerate(sorts) if sort), 0)
    places = [place_in(text) * ("place" not in named) for text in header.cells]
    by_place = any(place and sort == "name" for place, sort in zip(places, sorts, strict=True))
    fields = {}
    for column, (text, sort, field) in enumerate(zip(header.cells, sorts, named, strict=True)):
        counted = text.isdecimal() and len(text) < 3 and "name" in sorts[:column]
        if by_place and places[column]:  # Under "1st" are names, and under "1st prize" is money.
            field = "prize" if sort in ("number", "money") else "finisher"
        elif column > first and sort != "date" and (counted or _is_night(text)):
            # "13 Jan points" may stand beside "13 Jan place".
            field = field_named("history", text.split()[-1])
            if field not in ("points", "prize", "knockouts"):
                field = "night"
        elif field in ("player", "players") and sort:
            field = "player" if sort == "name" else "players"
        elif field == "event" and sort == "date":
            field = "date"
        if field:
            fields[column] = field
    if {"player", "first_name", "night", "finisher", "place"} & set(fields.values()):
        return fields
    # With a row for each night, no night is repeated and the other headers are the players.
    nights = [row.cell(first) for row in below if row.cell(first)]
    people = [
        column
        for column, text in enumerate(header.cells)
        if column > first and sorts[column] in ("number", "money", "") and column not in fields
        if _sort_of(text) == "name" and not _NOT_PEOPLE.fullmatch(text)
    ]
    is_dated = "date" in sorts or {"date", "event"} & set(named) or any(map(_is_night, nights))
    if is_dated and len(people) > 1 and len(set(nights)) * 3 > len(nights) * 2:
        fields |= dict.fromkeys(people, "person")
    return fields


def _is_night(text: str) -> bool:
    return _sort_of(text) == "date" or bool(_NUMBERED.fullmatch(text))


def find_results_header(rows: Sequence[Row]) -> tuple[int, int]:
    """The number of the row that explains most columns, or 0, and how well it does."""
    best, fit = 0, 1
    for index, row in enumerate(rows[:HEAD_ROWS]):
        if fit > 2 and row.number > best + 2:
            break
        fields = _fields_under(row, rows[index + 1 : index + 1 + HEAD_ROWS])
        counted = all(field == "night" and len(row.cell(at)) < 3 for at, field in fields.items())
        if counted and row.cell(0):
            continue  # This is a player and their places, and not the numbers of the weeks.
        if list(fields.values())[:2] == ["date", "night"] and len(row.filled) == 2:
            continue  # a label and the date of the sheet's one night
        if row.filled[0].endswith(":") and any(map(has_figure, row.cells)):
            continue
        # A row of dates is the header, rather than the "Week 1" above or below it.
        dates = sum(field == "night" and is_date(row.cell(at)) for at, field in fields.items())
        score = len(fields) + dates
        if list(fields.values()).count("place") > 1:
            score *= 3  # "Place, Prize" under each date
        if score > fit:
            best, fit = row.number, score
    if not best and rows[1:] and rows[0].filled[1:] and not any(map(has_figure, rows[0].cells)):
        best = rows[0].number  # A first row with no figures is a header in unknown words.
    return best, fit


def guess_columns(columns: Columns) -> None:
    _join_two_headers(columns)
    rows = [row for row in columns.body[:HEAD_ROWS] if len(row.filled) > 1] or columns.body
    if not rows:
        return
    found = _fields_under(columns.header, rows)
    is_wide = set(WIDE) & set(found.values())
    for column in set(range(columns.width)) - columns.settled:
        # Where two headers name one field, `Columns` has taken the surer.
        field = found.get(column, "")
        if is_wide or field != field_named("history", columns.header.cell(column)):
            columns.take(column, field)
    _guess_by_cells(columns, rows)
    for column, field in list(columns.fields.items()):
        _check_count_or_money(columns, rows, column, field)
    for field in ("place", "prize", "player", "date"):
        same = [column for column, name in columns.fields.items() if name == field]
        differ = len({tuple(row.cell(column) for row in rows) for column in same}) > 1
        if differ and not columns.has(*WIDE):
            for column in same:
                columns.ask_column(rows[0], column, "another column has the same meaning.", field)
            if list(columns.fields.values()).count(field) > 1:
                columns.problem(rows[0], field, "another column has the same meaning. Choose one.")


def _guess_by_cells(columns: Columns, rows: Sequence[Row]) -> None:
    """The columns that have no header, or one in words that are not known."""
    free = set(range(columns.width)) - columns.settled - set(columns.fields)
    sorts = {column: holds(rows, column) for column in sorted(free)}
    of_nights = [holds(rows, at) for at, field in columns.fields.items() if field == "night"]
    lacks_names = not (
        columns.has("player", "first_name", "finisher", "person") or "name" in of_nights
    )
    for column, sort in sorts.items():
        header, only = columns.header.cell(column), list(sorts.values()).count(sort) == 1
        cells = [row.cell(column) for row in rows if row.cell(column)]
        lacks_places = not columns.has("place", "finisher", "person") and "number" not in of_nights
        if sort == "date" and not columns.has("date", "night"):
            columns.take(column, "date")
        elif (
            sort == "name"
            and columns.column("finisher") == column + 1
            and place_in(columns.header.cell(column + 1)) > 1
        ):
            columns.ask_column(rows[0], column, "this could be the winners.", "finisher")
        elif sort == "name" and lacks_names and only:
            columns.take(column, "player")
        elif sort == "name" and lacks_names:
            names = ["player", "first_name", "last_name", "finisher", "event"]
            columns.ask_column(rows[0], column, "this could be the players’ names.", *names)
        elif sort == "number" and lacks_places and 1 in map(place_in, cells):
            if (only and header in ("", "#")) or any(cell[-1] in ".)t" for cell in cells):
                columns.take(column, "place")
            else:
                names = ["place", "points", "event", "knockouts"]
                columns.ask_column(rows[0], column, "this could be the places.", *names)
        elif sort == "money" and only and columns.sheet.names_first:  # as in "1st Orla Venn $90"
            columns.take(column, "prize")
        elif sort in ("money", "number") and _may_be_prizes(columns, rows, column, sort):
            names = ["prize", "buyin_cost", "bounties", "knockouts"]
            columns.ask_column(rows[0], column, "this could be the prizes.", *names)


def _may_be_prizes(columns: Columns, rows: Sequence[Row], column: int, sort: str) -> bool:
    header = columns.header.cell(column)
    if columns.has(*WIDE):
        return sort == "money" and not header
    if columns.has("prize") or field_named("history", header):
        return False
    # Whoever came first has the most.
    won = [row.cell(column) for row in rows if place_in(columns.text(row, "place")) == 1]
    rest = {row.cell(column) for row in rows if place_in(columns.text(row, "place")) > 2}
    return sort == "money" or (all(len(text) > 1 for text in won) and not rest & set(won))


def _join_two_headers(columns: Columns) -> None:
    """Under each date or name may stand "Place, Prize". The places then take the upper header."""
    cells = list(columns.header.cells)
    places = [at for at, text in enumerate(cells) if field_named("history", text) == "place"]
    if len(places) < 2 or not columns.above:
        return
    upper = max(columns.above[:-3:-1], key=lambda row: sum(map(looks_like_date, row.cells)))
    for column in places:
        cells[column] = upper.cell(column) or upper.cell(max(column - 1, 0)) or cells[column]
    columns.header = columns.header._replace(cells=tuple(cells))
    columns.used[upper.number] = "header"


def _check_count_or_money(columns: Columns, rows: Sequence[Row], column: int, field: str) -> None:
    """A header such as "Rebuy" or "Won" does not say whether its column is money or a count."""
    filled = [row for row in rows if _sort_of(row.cell(column))]
    figures, sort = {row.cell(column).removesuffix(".0") for row in filled}, holds(rows, column)
    small = all(text.isdecimal() and int(text) < 5 for text in figures)
    round_sums = all(re.fullmatch(r"\d*[05]([.,]\d\d)?|\d+[.,]\d0", text) for text in figures)
    money = {"rebuys": "rebuy_cost", "addons": "addon_cost", "knockouts": "bounties"}.get(field)
    if not filled:
        return
    if money and (sort == "money" or round_sums):
        columns.ask_column(filled[0], column, "this looks like money, not a count.", money, field)
    elif field == "prize" and (small or sort == "name"):
        cause = "this looks like a tick or a count, not money."
        columns.ask_column(filled[0], column, cause, field)
    elif small and (field == "buyin_cost" or (field == "players" and "1" in figures)):
        cause = "this could count each player’s buy-ins."
        columns.ask_column(filled[0], column, cause, "buyins", field)
