"""What the cells of a payout table look like, and so which columns or grid a sheet holds."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from babel.numbers import get_currency_symbol

from tournaments.files.columns import Columns, is_remark, is_total
from tournaments.files.headers import field_named
from tournaments.files.worksheet import (
    HEAD_ROWS,
    YEAR,
    Row,
    Worksheet,
    has_figure,
    mostly,
    parsed,
    reads_as,
)
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.limits import MAX_ENTRIES
from tournaments.rules.money import decimals, to_major, to_minor
from tournaments.rules.parsing import (
    Written,
    decimal_mark,
    parse_percent,
    parse_places,
    quoted,
    read_number,
    take_apart,
    typed_number,
)

_ENTRIES = re.compile(r"(\D*)(\d{1,6})(?:\.0)?(?: ?(?:[-–—]|to|bis|[aà]) ?(\d{1,6}))?(\D*)")
_OPEN_ENDS = {
    "at most": r"up to|<=|≤|max|or (less|fewer|under)|\bbis\b",
    "under": r"under|below|(less|fewer) than|<",
    "at least": r"\+|>=|≥|or (more|over)|and (up|over|above)|\bab\b",
    "over": r"over|above|more than|>",
}
_NOT_ENTRIES = re.compile(r"table|place|paid|[%$€£:]$|^[$€£]|^(st|nd|rd|th)\b")
_PLACE_WORDS = re.compile(
    r"(?i)(?<=\d)(?:\.?(?:ère|ere|ste|de|te|er|[rdtvmn]?[oa])|:[ae]|-?[ео]?[ей])\b|[第位名等위등]"
    r"|\b(?:prize|rang|preis|prix|pr[eê]mio|prijs|lugar|puesto|posto|plaats|plats|plads|plass|miejsce"
    r"|místo|hely|sija|место)\b"
)
_DATE = re.compile(
    r"\d{4}-\d\d-\d\d|\d\d?[-. ]+(jan|feb|m[aä]r|apr|ma[yi]|ju[nl]|aug|sep|o[ck]t|nov|de[cz]).*"
    r"|(jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec)-\d+",
    re.IGNORECASE,
)
_EACH = re.compile(
    r" ?\(?\b(each|ea|je|per player|francs?|franken|kron[eo]r|korun|reais|pesos?|d[oó]lares|livres"
    r"|pfund|złotych|рублей|евро|forint|rupees|bucks|quid)\b\.?\)?",
    re.IGNORECASE,
)
_SIZE = re.compile(
    r"(?i)(?:(?:up to|under|over|(?:more|less|fewer) than) |[<>≤≥]=? ?)?\d[\d,.]*(?:st|nd|rd|th)?"
    r"(?: ?(?:[-–—]|to) ?\d[\d,.]*(?:st|nd|rd|th)?| ?\+| or (?:more|fewer|less)| and up)?"
)


def _refuse_date(text: str) -> None:
    if _DATE.fullmatch(text):
        raise invalid(
            "place",
            f"{quoted(text)} is a date, which is what a spreadsheet makes of a range such as 4-6. "
            "Write it as 4 to 6.",
        )


def parse_place_cell(text: str) -> tuple[int, int]:
    _refuse_date(text)
    if re.fullmatch(r"[\d.]+[Ee]\+\d+", text):
        text = typed_number(read_number(text, "."))
    bare = _PLACE_WORDS.sub("", re.sub(r"(?<=\d),(?=\d{3}\b)", "", text))
    return parsed(parse_places, bare) or parse_places(text)


def parse_prize_cell(text: str) -> Written:
    return take_apart(_EACH.sub("", text))


def parse_entries(text: str) -> tuple[int, int]:
    _refuse_date(text)
    match = _ENTRIES.fullmatch(
        re.sub(r"(?<=\d)[,.](?=\d{3}\b)| ?\(\d+ [a-z ]*paid\)", "", text.lower())
    )
    if match and not any(_NOT_ENTRIES.search(words) for words in (match[1], match[4])):
        first, last, words = int(match[2]), int(match[3] or match[2]), f"{match[1]} {match[4]}"
        end = next((end for end, sign in _OPEN_ENDS.items() if re.search(sign, words)), "")
        if end in ("at most", "under"):
            first, last = 1, last - (end == "under")
        elif end:
            first, last = first + (end == "over"), MAX_ENTRIES
        if 1 <= first <= last <= MAX_ENTRIES:
            return first, last
    raise invalid("entries", f"{quoted(text)} is not a number of entries, such as 9-15 or 200+.")


class Amounts:
    """A column of money, in which one cell can show how to read `1.500` in another."""

    def __init__(
        self, columns: Columns, texts: list[str], *, falling: bool = True, warn: bool = True
    ) -> None:
        options = columns.options
        self.columns, self.currency = columns, options.currency or "USD"
        texts = [bare for text in texts if reads_as(take_apart, bare := _EACH.sub("", text))]
        written = [take_apart(text) for text in texts]
        self.signs = list(dict.fromkeys(number.currency for number in written if number.currency))
        shown = {number.shown_mark for number in written} - {""}
        unclear = {number.digits[-4] for number in written if number.ambiguous}
        local = decimal_mark(options.locale)
        self.mark = options.decimal_mark
        if self.mark or len(shown) == 1:
            self.mark = self.mark or shown.pop()
        elif shown or len(unclear) > 1:
            self.mark = ""
        elif local not in unclear or decimals(self.currency) == 3:
            self.mark = local
        elif not self._possible(texts, local, falling) or (
            local == "." and (columns.sheet.separator == "semicolon" or "€" in self.signs)
        ):  # The venue would read decimals here, but this money is not written with three.
            self.mark = "," if local == "." else "."
        ours = (self.currency, get_currency_symbol(self.currency, "en_US"))
        known = [sign for sign in self.signs if sign in ("€", "£", "$", "USD", "EUR", "GBP")]
        foreign = [sign for sign in known if not any(sign in own for own in ours)]
        if warn and options.currency and foreign:
            columns.warnings.add(
                f"The file's amounts are in {foreign[0]}, but this is in {self.currency}. "
                "They were not converted."
            )

    def _possible(self, texts: list[str], mark: str, falling: bool) -> bool:
        """Whether every amount can be paid when it is read with this decimal mark."""
        try:
            amounts = [self._amount(text, mark) for text in texts]
        except RuleError:
            return False
        return not falling or amounts == sorted(amounts, reverse=True)

    def read(self, row: Row, column: int) -> Decimal | None:
        text = _EACH.sub("", row.cell(column))
        if not self.mark and reads_as(take_apart, text) and (written := take_apart(text)).ambiguous:
            readings = {mark: typed_number(read_number(text, mark)) for mark in ",."}
            either = " or ".join(readings[m] for m in sorted(",.", key=written.digits[-4].__eq__))
            asked = f"{quoted(text)} could be {either}. Which is it?"
            choices = {"comma": readings[","], "point": readings["."]}
            answer = self.columns.ask(row, column, "decimal mark", asked, choices)
            self.mark = {"comma": ",", "point": "."}.get(answer, "")
            if not self.mark:
                return None
        return self.columns.read(row, column, self.parse)

    def _amount(self, text: str, mark: str) -> Decimal:
        amount = read_number(text, mark)
        try:
            return to_major(to_minor(amount, self.currency), self.currency)
        except RuleError as error:
            raise invalid("amount", f"{quoted(text)} cannot be paid. {error.detail}") from None

    def parse(self, text: str) -> Decimal:
        text = _EACH.sub("", text)
        written = take_apart(text)
        if self.signs and written.currency not in ("", self.signs[0]):
            raise invalid("amount", f"{quoted(text)} is not in {self.signs[0]}, as first place is.")
        return self._amount(text, self.mark)


def guess_columns(columns: Columns) -> None:
    title = len(columns.header.filled) == 1 and columns.width > 1 and not columns.chosen
    if columns.header.cells and not title:
        return
    rows = [
        row
        for row in columns.body[:HEAD_ROWS]
        if not is_total(row.filled[0])
        and (not is_remark(row) or reads_as(parse_prize_cell, row.filled[0]))
        and re.search(r"\d", "".join(row.cells))
    ]
    if title:
        columns.header_is_title()
    # Figures such as "Entries, 42" may stand above first place.
    top = next((row for row in rows if reads_as(parse_place_cell, row.filled[0])), None)
    if top and len(top.filled) > 1 and parse_place_cell(top.filled[0])[0] == 1:
        above = [row for row in columns.body if row.number < top.number]
        if not any(reads_as(parse_prize_cell, row.filled[0]) for row in above):
            for row in above:
                columns.leave_out(row, "it is above first place")
            columns.body = columns.body[len(above) :]
            rows = [row for row in rows if row.number >= top.number]
    used = [column for column in range(columns.width) if any(row.cell(column) for row in rows)]
    for column in sorted(set(used) - columns.settled):
        cells = [row.cell(column) for row in rows if row.cell(column)]
        places = len(used) > 1 and all(reads_as(parse_place_cell, cell) for cell in cells)
        if places and not columns.has("place") and min(map(parse_place_cell, cells))[0] == 1:
            field = "place"
        elif places and columns.fields.get(column - 1) == "place" and column != used[-1]:
            follows = all(a.cell(column) != b.cell(column) for a, b in pairwise(rows))
            field = "place_to" if follows and parse_place_cell(cells[0])[0] < 4 else "amount"
        elif all("%" in cell and reads_as(parse_percent, cell) for cell in cells):
            field = "percent"
        elif sum(bool(re.match(r"\D{0,4}\d", cell)) for cell in cells) * 2 > len(cells):
            field = "amount"
        else:
            continue
        if columns.has(field):
            first = columns.column(field) or 0
            cause = f"both {columns.name(first)} and {columns.name(column)} could be the prizes."
            for either in (first, column):
                columns.ask_column(rows[0], either, cause, "amount", "percent")
        else:
            columns.take(column, field)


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
        has_second_column = any(under.cell(across[1]) for under in rows[index + 1 :])
        if reads_as(parse_place_cell, row.cell(side)) or not has_second_column:
            continue
        corner = field_named("payouts", row.cell(side))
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
    return (parsed(parse_entries, text) or (0, 0))[1]


def _is_first(text: str) -> bool:
    return parsed(parse_place_cell, text) == (1, 1)
