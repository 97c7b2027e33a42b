"""One payout table, or a house grid with a table for each size of field."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import groupby, pairwise
from typing import NamedTuple

from tournaments.files.columns import NOTHING, Columns, is_remark, is_total
from tournaments.files.headers import plain
from tournaments.files.payout_cells import (
    Amounts,
    find_grid,
    find_splits,
    guess_columns,
    parse_entries,
    parse_place_cell,
    parse_prize_cell,
    shares_in,
)
from tournaments.files.questions import OUT
from tournaments.files.worksheet import Row, has_figure, parsed, reads_as
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.limits import MAX_ENTRIES, MAX_PLACES
from tournaments.rules.money import to_minor
from tournaments.rules.parsing import parse_percent, quoted, read_number, typed_number

Span = tuple[int, int]


@dataclass(frozen=True, slots=True)
class PayoutRow:
    place_from: int
    place_to: int
    amount: int | None = None  # for each place, in minor units
    percent: Decimal | None = None
    entries: Span | None = None  # in a grid


class _Prize(NamedTuple):
    """A prize's cell, with its place and field size from wherever the layout puts them."""

    entries: Span | None
    places: Span
    row: Row
    column: int
    text: str


def read_payouts(columns: Columns) -> list[PayoutRow]:
    if len(columns.body) > 2 * MAX_PLACES:
        columns.problems.add(f"At most {MAX_PLACES:,} places can be paid.")
        return []
    grid = find_grid([columns.header, *columns.body])
    if columns.chosen:
        guess_columns(columns)
    elif splits := find_splits(columns.body):
        for column in range(columns.width):
            columns.take(column, "entries_to" * (columns.fields.get(column) == "entries_to"))
        columns.take(splits[0], "entries")
        columns.take(splits[1], "split")
    elif grid and not grid.index_of_header:
        for column in set(range(columns.width)) - columns.settled:
            columns.take(column, grid.field if column == grid.column else "")
        if re.fullmatch(r"(?i)(to|max|bis)\b\D*|.* (to|max)", columns.header.cell(grid.column + 1)):
            columns.take(grid.column + 1, f"{grid.field}_to")
    else:
        guess_columns(columns)
    has_prizes = grid or columns.has("amount", "percent", "split", "grid")
    for column in [] if has_prizes or has_figure(columns.header.line) else columns.unread():
        rows = [r for r in columns.body if reads_as(parse_prize_cell, r.cell(column).rstrip("%"))]
        if rows:
            cause = "this could be the prizes."
            columns.ask_column(rows[0], column, cause, "amount", "percent", "place")
    if columns.has("split") and columns.has("entries"):
        prizes, field = list(_splits(columns)), "percent"
    elif across := _spans_across(columns, columns.header):
        prizes, field = list(_matrix(columns, across)), "percent"
    elif columns.has("amount", "percent"):
        columns.drop_side_panels()
        field = _prize_field(columns)
        prizes = list(_listed(columns, field))
    else:
        columns.missing("prizes or percentages")
        return []
    columns.used |= {prize.row.number: "" for prize in prizes}
    prizes.sort(key=lambda prize: (prize.entries or (0, 0), prize.places))
    in_percent = field == "percent" or any("%" in prize.text for prize in prizes)
    if any(prize.entries for prize in prizes) and not in_percent:
        columns.problem(prizes[0].row, field, "a grid by field size needs percentages.")
        return []
    tables = [list(table) for _, table in groupby(prizes, lambda prize: prize.entries)]
    for (before, *_), (after, *_) in pairwise(tables):
        if before.entries and after.entries and after.entries[0] <= before.entries[1]:
            cause = f"{after.entries[0]:,} entries are in two ranges."
            columns.problem(after.row, after.column, cause)
        elif before.entries and after.entries and after.entries[0] > before.entries[1] + 1:
            columns.warnings.add(f"The grid has nothing for {before.entries[1] + 1:,} entries.")
    pays_all = all(last.entries and last.entries[1] == last.places[1] for *_, last in tables)
    if len(tables) > 1 and pays_all and not columns.chosen:
        cause = "the grid goes by places paid. Head each part with its entries, such as 9-15."
        columns.problem(columns.header, None, cause)
    if in_percent:
        return [row for table in tables for row in _percentages(columns, table, field)]
    return _amounts(columns, prizes) if prizes else []


def _prize_field(columns: Columns) -> str:
    # A workbook gives 0.5 for a cell that shows 50%.
    texts = [text for row in columns.body if has_figure(text := columns.text(row, "amount"))]
    fractions = texts and all(re.fullmatch(r"0([.,]\d+)?|1", text) for text in texts)
    if fractions and columns.sheet.name and not columns.chosen and not columns.has("percent"):
        columns.take(columns.column("amount") or 0, "percent")
    amount, percent = columns.column("amount"), columns.column("percent")
    rows = [row for row in columns.body if re.search(r"[1-9]|^#", row.cell(amount))]
    if amount is None or not rows:
        return "amount" if percent is None else "percent"
    amounts = Amounts(columns, texts, warn=False)
    rows = [row for row in rows if not any(map(is_total, row.filled))]
    if percent is None:
        if not amounts.signs and _add_up_to_100(columns, rows):
            cause = "these add up to 100, so they could be amounts or percentages."
            columns.ask_column(rows[0], amount, cause, "amount", "percent")
        return "percent" if columns.has("percent") else "amount"
    both = [row for row in rows if reads_as(parse_percent, row.cell(percent))]
    field = "amount"
    if both and not all(reads_as(amounts.parse, row.cell(amount)) for row in both):
        field = "percent"  # The amounts were worked out from them, and cannot be paid as they are.
    elif both and not _in_proportion(
        [(amounts.parse(r.cell(amount)), parse_percent(r.cell(percent))) for r in both]
    ):
        asked = "the amounts and the percentages do not agree. Which are paid?"
        choices = {"amount": "The amounts", "percent": "The percentages"}
        field = columns.ask(both[0], amount, "prizes", asked, choices) or field
    read = {"amount": "amounts", "percent": "percentages"}[field]
    columns.warnings.add(f"The file has amounts and percentages. The {read} were read.")
    columns.take(percent if field == "amount" else amount, "")
    return field


def _add_up_to_100(columns: Columns, rows: list[Row]) -> bool:
    try:
        spans = [parse_place_cell(columns.text(row, "place") or "1") for row in rows]
        shares = [read_number(columns.text(row, "amount"), ".") for row in rows]
    except RuleError:
        return False
    counts = [last - first + 1 for first, last in spans]
    return sum(share * count for share, count in zip(shares, counts, strict=True)) == 100


def _in_proportion(pairs: list[tuple[Decimal, Decimal]]) -> bool:
    """Whether each amount is its percentage of the pool, within 3% of the pool for rounding."""
    amounts, percents = (sum(figures) for figures in zip(*pairs, strict=True))
    return all(abs(a * percents - p * amounts) <= 3 * amounts for a, p in pairs)


def _splits(columns: Columns) -> Iterator[_Prize]:
    """A row for each size of field, with all its percentages in one cell."""
    column = columns.column("split") or 0
    for row in _body(columns):
        if not has_figure(columns.text(row, "entries")):
            columns.leave_out(row, "it is not a size of field")
        elif not (shares := shares_in(row.cell(column))):
            columns.problem(row, column, f"{quoted(row.cell(column))} does not add up to 100%.")
        elif entries := _span(columns, row, "entries"):
            for place, share in enumerate(shares, 1):
                yield _Prize(entries, (place, place), row, column, f"{share}%")


def _spans_across(columns: Columns, header: Row) -> dict[int, Span]:
    """A grid laid out as a matrix has field sizes, or places, for its headers."""
    if columns.has("amount", "percent") or columns.has("place") == columns.has("entries"):
        return {}
    parse = parse_entries if columns.has("place") else parse_place_cell
    spans: dict[int, Span] = {}
    before = 0
    for column, text in enumerate(header.cells):
        is_said = columns.chosen or column in columns.settled
        wanted = columns.fields.get(column) == "grid" if is_said else has_figure(text)
        if wanted and text and (span := columns.read(header, column, parse)):
            # "Up to 18" begins where "Up to 9" ends.
            follows = span[0] == 1 and before < span[1] and parse is parse_entries
            spans[column], before = (before + 1 if follows else span[0], span[1]), span[1]
    return spans


def _body(columns: Columns) -> Iterator[Row]:
    for row in columns.rows():
        is_size = reads_as(parse_entries, columns.text(row, "entries"))  # such as "10 players"
        if not is_size and (is_total(row.filled[0]) or is_total(columns.text(row, "place"))):
            continue
        if is_remark(row) and not re.search(r"^\W*\d", row.filled[0]):
            columns.leave_out(row, "it is not a place and a prize")
        else:
            yield row


def _matrix(columns: Columns, across: dict[int, Span]) -> Iterator[_Prize]:
    places_down = columns.has("place")
    columns.fields.update(dict.fromkeys(across, "grid"))
    for row in _body(columns):
        side = "place" if places_down else "entries"
        label = columns.text(row, side)
        if not (has_figure(label) or reads_as(parse_place_cell, label)):
            if any(re.search(r"\d ?([-–+]|to)", cell) for cell in row.cells):
                across = _spans_across(columns, row)  # the grid goes on below, for larger fields
            else:
                columns.leave_out(row, "it is not a place and a prize")
        elif down := _span(columns, row, side):
            for column, head in across.items():
                if not NOTHING.fullmatch(row.cell(column)):
                    entries, places = (head, down) if places_down else (down, head)
                    yield _Prize(entries, places, row, column, row.cell(column))


def _listed(columns: Columns, field: str) -> Iterator[_Prize]:
    column = columns.column(field) or 0
    rows = list(_body(columns))
    if not columns.has("place"):
        columns.warnings.add("The file has no places, so its rows were read as 1st, 2nd and so on.")
    elif len(rows) > 1 and not columns.text(rows[-1], "place"):
        rows.pop()  # a total, which the prizes are checked against
    # Beside a range of places, a column of "Players" may only count them.
    firsts = sum(bool(re.match(r"1(?!\d)", columns.text(row, "place"))) for row in rows)
    grid = columns.has("entries") and (firsts > 1 or columns.has("entries_to"))
    entries, last = None, 0
    for row in rows:
        if grid and (columns.text(row, "entries") or not entries):
            entries = _span(columns, row, "entries")
        label, places = columns.text(row, "place"), (last + 1, last + 1)
        if re.search(r"[^\W\d]{4}", label) and not reads_as(parse_place_cell, label):
            asked = f"{quoted(label)} is not a place. What is this row?"
            choices = {"next": "The prize for the next place", OUT: "No prize: leave it out"}
            if columns.ask(row, "place", f"place {plain(label)}", asked, choices) != "next":
                continue
        elif columns.has("place"):
            places = _span(columns, row, "place") or (0, 0)
        if (last := places[1]) and (entries or not grid):
            yield _Prize(entries, places, row, column, row.cell(column))


def _span(columns: Columns, row: Row, field: str) -> Span | None:
    parse = parse_place_cell if field == "place" else parse_entries
    first = columns.read(row, field, parse)
    if not first or not columns.has(f"{field}_to"):
        return first
    if NOTHING.fullmatch(columns.text(row, f"{field}_to")):
        return first if field == "place" else parse_entries(f"{first[0]}+")
    if not (last := columns.read(row, f"{field}_to", parse)):
        return None
    if last[1] < first[0]:
        columns.problem(row, f"{field}_to", f"{last[1]:,} comes before {first[0]:,}.")
        return None
    return first[0], last[1]


def _percentages(columns: Columns, table: list[_Prize], field: str) -> list[PayoutRow]:
    def parse(text: str) -> Decimal:
        if _is_dash(text):
            return Decimal(0)
        if field == "amount" and text and "%" not in text:
            raise invalid(field, f"{quoted(text)} is an amount, but other rows are percentages.")
        return parse_percent(text)

    values = [columns.read(p.row, p.column, parse, p.text) for p in table]
    bare = [value or 0 for prize, value in zip(table, values, strict=True) if "%" not in prize.text]
    if bare and 0 < max(bare) <= 1 and (len(bare) == len(table) or columns.sheet.name):
        values = [
            v if "%" in p.text or not v else v * 100 for p, v in zip(table, values, strict=True)
        ]
        if not columns.sheet.name:  # a workbook gives 0.5 for a cell that shows 50%
            columns.warn(table[0].row, table[0].column, "fractions of 1 were read as percentages.")
    paid = _paid(columns, table, values)
    rows = [PayoutRow(*prize.places, percent=value, entries=prize.entries) for prize, value in paid]
    if rows and (total := _total(paid)) != 100:
        size = " for {:,} to {:,} entries".format(*rows[0].entries) if rows[0].entries else ""
        size = size.replace(f"to {MAX_ENTRIES:,}", "or more")
        cause = f"percentages{size} add up to {typed_number(total)}, not 100."
        if size and abs(total - 100) > 1:  # more than rounding
            advice = "Check that each is in its column, or choose the header row and the columns."
            columns.problem(table[0].row, table[0].column, f"the {cause} {advice}")
        else:
            columns.warnings.add(f"The {cause}")
    return rows


def _amounts(columns: Columns, table: list[_Prize]) -> list[PayoutRow]:
    amounts = Amounts(columns, [prize.text for prize in table])
    values = [Decimal(0) if _is_dash(p.text) else amounts.read(p.row, p.column) for p in table]
    paid = _paid(columns, table, values)
    total = _total(paid)
    for row in (*columns.above, *columns.body) if paid else ():
        text = columns.text(row, "amount") or row.filled[-1]
        unplaced = row == columns.body[-1] and row.filled[0] == text
        is_sum = (unplaced or any(map(is_total, row.filled))) and row.number not in columns.used
        if is_sum and (stated := parsed(amounts.parse, text)) is not None:
            columns.used[row.number] = "check"
            if stated != total:
                cause = f"the prizes add up to {total:,f}, not {quoted(text)}."
                columns.check_sum(row, "amount", cause)
    return [PayoutRow(*prize.places, to_minor(value, amounts.currency)) for prize, value in paid]


def _is_dash(text: str) -> bool:
    return bool(text and NOTHING.fullmatch(text.strip("$€£ ")))


def _total(paid: list[tuple[_Prize, Decimal]]) -> Decimal:
    return sum((value * (p.places[1] - p.places[0] + 1) for p, value in paid), Decimal(0))


def _paid(
    columns: Columns, table: list[_Prize], values: list[Decimal | None]
) -> list[tuple[_Prize, Decimal]]:
    """The places that win something, once they are known to run from first without a gap."""
    if columns.stopped:
        return []
    paid = [(prize, value or Decimal(0)) for prize, value in zip(table, values, strict=True)]
    while paid and not paid[-1][1]:
        if not (unpaid := paid.pop()[0]).entries:
            columns.leave_out(unpaid.row, "it pays nothing")
            columns.used.pop(unpaid.row.number, None)
    expected, above = 1, None
    for prize, value in paid:
        first, last = prize.places
        if first > expected:
            columns.problem(prize.row, "place", f"place {expected:,} is missing before this row.")
        elif first < expected:
            columns.problem(prize.row, "place", f"place {first:,} is listed twice.")
        elif not value:
            columns.problem(prize.row, prize.column, "it pays nothing, but a lower place is paid.")
        elif above and value > above:
            cause = f"{quoted(prize.text)} is more than the place above wins."
            shared = " Give what each place wins, not their total." * (last > first)
            columns.problem(prize.row, prize.column, cause + shared)
        expected, above = last + 1, value
    return paid
