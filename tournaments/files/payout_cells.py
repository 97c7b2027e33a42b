"""What the cells of a payout table look like, which is also how a headerless one is read."""

import re
from collections.abc import Callable
from decimal import Decimal
from itertools import pairwise

from babel.numbers import get_currency_symbol

from tournaments.files.columns import Columns, is_remark, is_total
from tournaments.files.worksheet import HEAD_ROWS, Row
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


def reads_as(parse: Callable[[str], object], text: str) -> bool:
    try:
        parse(text)
    except RuleError:
        return False
    return True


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
    return parse_places(bare if reads_as(parse_places, bare) else text)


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
        if not all(reads_as(lambda text: self._amount(text, mark), text) for text in texts):
            return False
        amounts = [self._amount(text, mark) for text in texts]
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
