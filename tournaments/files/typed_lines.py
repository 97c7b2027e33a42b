"""Lines that were typed, or copied from a PDF or a message, to cells. Spaces part the values."""

import re
from dataclasses import replace
from functools import partial
from statistics import mode

from tournaments.files.blind_cells import BREAK, CLOCK, PAIR, length_in
from tournaments.files.columns import is_total
from tournaments.files.headers import field_named, field_of, find_header
from tournaments.files.payout_cells import (
    find_grid,
    find_splits,
    parse_place_cell,
    parse_prize_cell,
    square_grid,
)
from tournaments.files.worksheet import (
    HEAD_ROWS,
    YEAR,
    Row,
    Worksheet,
    has_figure,
    make_row,
    reads_as,
)
from tournaments.rules.errors import invalid

_SPACE_INSIDE = re.compile(
    r"(?<=/) |(?<=\d) (?=[%€](?!\d))|(?<=,-) (?=€)|(?<=\D €) (?=\d)"
    r"| (?=/|\([^\d)]*\)|(?:place|break|to|[ap]m|uhr)\b)|(?<=\bto) "
    r"|(?<=\d) (?=(?:k|m|h|mins?|minute[ns]?|hours?|000)\b)"
    r"|(?:(?<=\blevel)|(?<=\bround)|(?<=^[$£€])|(?<= [$£])) (?=\d)"
    r"|(?:(?<=\bsmall)|(?<=\bbig)) (?=blind)",
    re.IGNORECASE,
)
_LABELLED_ANTE = re.compile(
    r"(?i)\b(?:bb |big blind )?ante (\d\S*)(?!\S| min)|(?<!\S)(\(?\d[\d,.k]*) (?:bb )?ante\S*"
)
_DASHED_BLINDS = re.compile(r"(?<![\d,.:])(\d[\d,.]*) [-–] (\d[\d,.]*)(?![\d,.:])")
_SPAN = re.compile(r"(?i)(\d{1,3} ?[-–] ?\d{1,3})(?: ?\(?min\w*\)?)? (?!min)")
_SPLIT_LINE = re.compile(r"(?i)([^%:]*?\d[^%:]*?)(?::| [-–=] | (?=pays? |top )|(?<=s) )(.+)")
_PRIZE_LINE = re.compile(r"(?i)[$€£]?\d|first|winner")
_NEXT_PRIZE = re.compile(r"(?<=[\d%€])[,;]? (?=\d+(?:st|nd|rd|th)\b)")


def split_words(kind: str, sheet: Worksheet) -> Worksheet:
    if kind == "payouts":  # lines such as "7-12 players: 65% / 35%"
        lines = [(row, _SPLIT_LINE.fullmatch(row.cells[0][:200])) for row in sheet.rows]
        rows = [make_row(row.number, [*line.groups()]) if line else row for row, line in lines]
        if find_splits(rows):
            return replace(sheet, rows=rows)
    rows = [make_row(row.number, _words(" ".join(row.cells))) for row in sheet.rows]
    sheet = replace(sheet, rows=[row for row in rows if row.cells], separator="space")
    if kind == "payouts" and find_grid((grid := square_grid(sheet)).rows):
        return grid
    index, fields = find_header(kind, sheet.rows)
    index = index if index is not None and fields > 1 else -1
    if kind == "blinds" and index >= 0:
        _refuse_if_cells_are_missing(sheet.rows[index], sheet.rows[index + 1 :])
    widths = [len(row.cells) for row in sheet.rows[index + 1 :] if has_figure(row.cells[-1])]
    spare = len(sheet.rows[index].cells) - mode(widths) if widths else 0
    # A header is used only if its words line up with the figures. Early levels may lack an ante.
    if index >= 0 and (spare == 0 or (spare > 0 and len(sheet.rows[index].cells) in widths)):
        top, body = sheet.rows[: index + 1], sheet.rows[index + 1 :]
        return replace(sheet, rows=[*top, *map(_words_joined, body)])
    if kind == "players":
        return sheet
    cells = _level_cells if kind == "blinds" else _prize_cells
    if kind == "payouts" and all(len(cells(row)[0]) == 1 for row in sheet.rows):
        cells = partial(_prize_cells, any_label=True)
    found = [(row.number, each) for row in sheet.rows for each in cells(row)]
    used = [i for i in range(HEAD_ROWS) if any(each[i : i + 1] > [""] for _, each in found)]
    rows = [make_row(number, [each[i] for i in used if i < len(each)]) for number, each in found]
    return replace(sheet, rows=[row for row in rows if row.cells])


def _refuse_if_cells_are_missing(header: Row, body: list[Row]) -> None:
    """Stud has no blinds and hold'em no bring-in, and spaces do not show which cell is empty."""
    if not {"bring_in", "completion", "limits"} & {field_named("blinds", c) for c in header.cells}:
        return
    for row in body:
        is_level = sum(map(has_figure, row.cells)) > 1 and not BREAK.search(row.line)
        if is_level and len(row.cells) != len(header.cells):
            raise invalid(
                "file",
                f"Row {row.number} does not line up with the header, so its limits, ante and "
                "bring-in cannot be told apart. Paste it from a spreadsheet, or put a comma "
                "between the columns.",
            )


def only_prizes(sheet: Worksheet) -> bool:
    """Whether `3 200 €` is one prize. It is a place and a prize if the lines count 1, 2, 3."""
    lines = [row.cells[0] for row in sheet.rows if _PRIZE_LINE.match(row.cells[0])]
    leading = {re.split(r"\.? ", line)[0] for line in lines}
    counted = leading == {str(place) for place in range(1, len(lines) + 1)}
    return not counted and all(reads_as(parse_prize_cell, line) for line in lines)


def _words(line: str) -> list[str]:
    line = re.sub(r"^[-*•] ", "", " ".join(line.split()))
    line = re.sub(r"(?<=[^\W\d]):(?=\S)", ": ", line)
    words = _SPACE_INSIDE.sub("\xa0", line).split(" ")
    return [bare for word in words if (bare := word.strip(":,;=•").replace("\xa0", " "))]


def _words_joined(row: Row) -> Row:
    """Under a header, a line that is mostly words is one remark or break."""
    wordy = sum(word[0].isalpha() and not has_figure(word) for word in row.cells)
    if wordy * 2 >= len(row.cells) and not reads_as(parse_place_cell, row.cells[0]):
        return make_row(row.number, [row.line])
    return row


def _level_cells(row: Row) -> list[list[str]]:
    """The length, a labelled ante, a time and the other figures, each in its own column."""
    line = " ".join(row.cells)
    # In "25-50 100/200", the first pair is the minutes that have passed.
    if (span := _SPAN.match(line)) and ("/" in line or BREAK.search(line)):
        cells = _level_cells(make_row(row.number, _words(line[span.end() :])))[0]
        return [[*[*cells, ""][:2], span[1], *cells[3:]]]
    line = _DASHED_BLINDS.sub(_dashed_blinds, line)
    pair = PAIR.search(line)
    if re.search(r"(?i)\b(levels|rounds) \d", line) and "/" not in line:
        return [[" ".join(row.cells)]]  # a remark on "Levels 1-6"
    figures = sum(map(has_figure, row.cells))
    prose = sum(word.isalpha() and not field_of("blinds", word) for word in row.cells)
    clock = next(filter(CLOCK.match, row.cells), "")
    if not pair and (BREAK.search(line) or (clock and figures == 1)):
        return [[line.replace(clock, "").strip(), "", clock]]
    if not figures or (not pair and prose >= figures and line[0].isalpha()):
        return [[line]]
    if ante := _LABELLED_ANTE.search(line):
        line = line.replace(ante[0], "")
    words = [word.strip("()") for word in _words(line)]
    length = next((word for word in words if 0 < length_in(word) <= 180 and "/" not in word), "")
    rest = [word for word in words if word not in (length, clock)]
    rest = [word for word in rest if has_figure(word) or not field_of("blinds", word)]
    rest = [word for word in rest if not pair or word.strip("-–—")]
    return [[length, f"ante {(ante[1] or ante[2]).strip('(),')}" if ante else "", clock, *rest]]


def _dashed_blinds(match: re.Match[str]) -> str:
    """`100 - 200` is a pair of blinds. In `Level 1 - 25/50` the dash only parts them."""
    small, big = (int(re.sub(r"\D", "", figure)) for figure in match.groups())
    after = match.string[match.end() :]
    return f"{small}/{big}" if small < big <= 3 * small and "/" not in after[:2] else match[0]


def _prize_cells(row: Row, any_label: bool = False) -> list[list[str]]:
    """The place, amount, percentage and other words of each prize on a line.

    With `any_label`, words such as "Gold" or "Premier" may stand where the place would.
    """
    line = " ".join(row.cells)
    if all(word[-1].isalpha() and reads_as(parse_place_cell, word) for word in row.cells):
        return [[line]]
    prizes = []
    for words in map(_words, _NEXT_PRIZE.split(line)):
        ends = [end for end in range(6) if any(map(has_figure, words[end:]))]
        end = max((e for e in ends if reads_as(parse_place_cell, " ".join(words[:e]))), default=0)
        place, rest = " ".join(words[:end]), [word.strip("()") for word in words[end:]]
        percents = [word for word in rest if "%" in word]
        money = [word for word in rest if has_figure(word) and word not in percents]
        others = [word for word in rest if word.strip("-–—.") and word not in (*money, *percents)]
        signs = [word for word in others if reads_as(parse_prize_cell, f"1 {word}") and money]
        others = [word for word in others if word not in (*signs[:1], "or")]
        labelled = any_label and (money or percents) and not YEAR.search(line)
        if is_total(line) or (others and not place and not labelled):
            return [[line]]
        prizes.append([place, " ".join(money + signs[:1]), " ".join(percents), " ".join(others)])
    return prizes
