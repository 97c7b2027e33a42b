"""What the cells of a blind structure look like, which is also how a headerless one is read."""

import re
from contextlib import suppress
from itertools import pairwise

from tournaments.files.columns import NOTHING, Columns, is_remark, is_total
from tournaments.files.headers import field_of, plain
from tournaments.files.worksheet import Row, has_figure
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.parsing import parse_chips, parse_minutes, quoted

BREAK = re.compile(
    r"(?<![a-z])(break|brk|pause|pausa|pauze|dinner|lunch|descanso|intervalo?|intermission|перерыв)",
    re.IGNORECASE,
)
# These stop play only if the row gives them a length.
NO_LENGTH_BREAK = re.compile(r"(colou?r|chip)[- ]?(up|race)|race[- ]off", re.IGNORECASE)
_LENGTH = re.compile(
    r"(?<![\d.,])(?:\d{1,2}(?:[.,]\d+)?[ -]?h(?:ours?|rs?)?(?: ?\d\d(?: ?m[a-z]*)?)?"
    r"|\d{1,3}[ -]?(?:m|mins?|minutes?|minuten))(?![a-z])"
    r"|(?:(?<=break )|(?<=break - ))\d\d(?=$| \|)|(?<=break \()\d\d?(?=\))",
    re.IGNORECASE,
)
_BETWEEN_BLINDS = re.compile(r"[/\\(+–—-]|\b(?:bb )?ante\b:?", re.IGNORECASE)
CLOCK = re.compile(
    r"(?<![\d:])([01]?\d|2[0-4])"  # 19:20, 19.20, 19h20 or 7pm
    r"(?:(?::|(?<=\d\d)[.h])([0-5]\d)(?::00)?(?![\d:k])|(?= ?[ap]\.?m\b)) ?([ap]\.?m)?",
    re.IGNORECASE,
)
LONGEST_USUAL_LEVEL = 180


def length_in(text: str) -> int:
    """The minutes in words such as "15 min break", or 0."""
    match = _LENGTH.search(text[:500])
    with suppress(RuleError):
        return parse_minutes(match[0].replace("-", " ")) if match else 0
    return 0


def time_of_day(text: str) -> int:
    """In minutes on a clock of twelve hours, since sheets often leave out am and pm."""
    if not (match := CLOCK.search(text)):
        raise invalid("starts", f"{quoted(text)} is not a time of day such as 19:20.")
    return (int(match[1]) * 60 + int(match[2] or 0)) % 720


def _are_starts(cells: list[str]) -> bool:
    """Times that move on by a level's length. 19:00 and 20:00 alone could be minutes."""
    clocks = [match for cell in cells if (match := CLOCK.search(cell))]
    if len(clocks) < max(len(cells), 2):
        return False
    steps = [(time_of_day(b) - time_of_day(a)) % 720 for a, b in pairwise(cells)]
    told = any(clock[3] or (int(clock[1]) and int(clock[2])) for clock in clocks)
    running_total = int(clocks[0][1]) == 0 and int(clocks[0][2]) > 0
    rising = all(0 < step <= LONGEST_USUAL_LEVEL for step in steps)
    return (
        rising and not running_total and (told or time_of_day(cells[0]) == int(clocks[0][1]) == 0)
    )


def parse_blinds(text: str, locale: str) -> tuple[int, int, int]:
    """`500/1K`, `100-200` or `100/200 (200)` as the small blind, big blind and ante."""
    parts = [bare for part in _BETWEEN_BLINDS.split(text) if (bare := part.strip(" ),"))]
    if len(parts) not in (2, 3) or text.startswith("-"):
        raise invalid("blinds", f"{quoted(text)} is not a pair of blinds such as 100/200.")
    if re.fullmatch(r"\d{4}-\d\d-\d\d", text):
        raise invalid(
            "blinds", f"{quoted(text)} is a date. Format the column as text and retype it."
        )
    big = parse_chips(parts[1], locale)
    ante = parse_ante(parts[2], big, locale) if len(parts) == 3 else 0
    if parts[1][-1] in "kKmM":
        with suppress(RuleError):  # `1.5/3K` says its unit once
            if big / 3 <= (small := parse_chips(parts[0] + parts[1][-1], locale)) <= big:
                return small, big, ante
    return parse_chips(parts[0], locale), big, ante


def parse_ante(text: str, big_blind: int, locale: str) -> int:
    if NOTHING.fullmatch(text) or plain(text) == "no ante":
        return 0
    if plain(text) in ("bb", "bba", "bb ante", "big blind", "1 bb"):
        return big_blind
    return parse_chips(re.sub(r"(?i)^ante | ?\(?\b(bba|(bb )?ante|bb)\)?$", "", text), locale)


def guess_columns(columns: Columns) -> None:
    rows = [row for row in columns.body if _is_level(row)]
    if not rows:
        return
    both = columns.column("blinds")
    if (
        both is not None
        and not columns.header.cell(both + 1)  # "Blinds" merged across the small and the big
        and len(columns.header.filled) > 1
        and _are_blinds(_numbers(rows, both), _numbers(rows, both + 1))
    ):
        columns.take(both, "small_blind")
        columns.take(both + 1, "big_blind")
    if not columns.fields or (len(columns.header.filled) == 1 and columns.width > 1):
        columns.header_is_title()
        _guess_without_header(columns, rows)
        columns.report_guess()
    else:
        _guess_lengths(columns, rows)


def _guess_lengths(columns: Columns, rows: list[Row]) -> None:
    """Lengths and start times are known by their cells, whatever their header says."""
    for column in range(columns.width):
        cells = [row.cell(column) for row in rows if row.cell(column)]
        header, field = columns.header.cell(column), columns.fields.get(column)
        if field == "starts" and not any(map(CLOCK.search, cells)):
            columns.take(column, "")
        elif field in (None, "minutes") and _are_starts(cells):
            ends = re.search(r"(?i)\b(end|until|elapsed|total|finish)", header)
            if field or not (ends or columns.has("starts")):
                sure = field_of("blinds", header) == ("minutes", 0) and time_of_day(cells[0]) <= 120
                columns.take(column, "minutes" if sure else "starts")
    for column in range(columns.width):
        cells = [row.cell(column) for row in rows if row.cell(column)]
        free = not columns.has("minutes") and column not in columns.fields
        if free and len(cells) * 2 > len(rows) and _are_lengths(cells):
            columns.take(column, "minutes")
            columns.warnings.add(f"The lengths were read from {columns.name(column)}.")


def _are_lengths(cells: list[str]) -> bool:
    """With no unit to say so, lengths stay close together and do not rise with every level."""
    if all(len(cell) < 14 and 0 < length_in(cell) <= LONGEST_USUAL_LEVEL for cell in cells):
        return True
    try:
        lengths = [parse_minutes(cell) for cell in cells]
    except RuleError:
        return False
    steady = any(a >= b for a, b in pairwise(lengths))
    return steady and min(lengths) >= 5 and max(lengths) <= min(3 * min(lengths), 120)


def _is_level(row: Row) -> bool:
    words = " ".join(row.filled)
    if BREAK.search(words) or NO_LENGTH_BREAK.search(words) or is_total(row.filled[0]):
        return False
    named_pause = sum(map(has_figure, row.filled)) == 1 < len(row.filled) and not re.search(
        r"\d\w? ?[/–-]", words
    )
    return not is_remark(row) and not named_pause and has_figure(words)


def _numbers(rows: list[Row], column: int) -> list[int]:
    """Empty unless the whole column is numbers."""
    try:
        return [parse_ante(row.cell(column), 0, "en_US") for row in rows]
    except RuleError:
        return []


def _are_blinds(small: list[int], big: list[int]) -> bool:
    pairs = list(zip(small, big, strict=False))  # none, if either column is not numbers
    doubled = sum(a < b for a, b in pairs) * 2 > len(pairs)
    return doubled and all(0 < a <= b <= 3 * a for a, b in pairs)


def _guess_without_header(columns: Columns, rows: list[Row]) -> None:
    if {"small_blind", "big_blind"} <= {(field_of("blinds", r.cell(0)) or "-")[0] for r in rows}:
        columns.problem(rows[0], None, "the levels run across. Put each on a row of its own.")
        return
    numeric: dict[int, list[int]] = {}
    for column in range(columns.width):
        cells = [row.cell(column) for row in rows]
        if _are_starts(cells):
            columns.take(column, "starts")
        elif any(cells) and all(not cell or cell.startswith("ante ") for cell in cells):
            columns.take(column, "ante")
        elif all(re.search(r"\d\w? ?[/–-] ?\W?\d", cell) for cell in cells):
            columns.take_once(column, "blinds")
        elif all(re.fullmatch(r"(?i)(level|round|lvl|l) ?\d+|\d+[.)]", cell) for cell in cells):
            columns.take(column, "level")
        elif all(0 < length_in(cell) <= LONGEST_USUAL_LEVEL or ":" in cell for cell in cells):
            columns.take(column, "minutes")
        elif any(numbers := _numbers(rows, column)):
            if numbers == list(range(1, len(rows) + 1)) and not (numeric or columns.has("blinds")):
                columns.take(column, "level")
            else:
                numeric[column] = numbers
        elif not numbers and sum(cell[:1].isdigit() for cell in cells) * 2 > len(cells):
            odd = next(row for row in rows[::-1] if not _numbers([row], column))
            cause = "does not fit the rest of its column. Add a header, or choose the columns."
            columns.problem(odd, column, f"{quoted(odd.cell(column))} {cause}")
    if not columns.has("blinds"):
        pairs = [c for c in numeric if _are_blinds(numeric[c], numeric.get(c + 1, []))]
        if not pairs:
            return
        for column, field in enumerate(("small_blind", "big_blind"), pairs[0]):
            columns.take(column, field)
            del numeric[column]
    for column, numbers in numeric.items():
        could_be = _could_be(numbers)
        if len(set(numbers)) > 1 and all(
            re.search(
                rf"(?<!\d){number}(?!\d)",
                columns.text(row, "big_blind") or columns.text(row, "blinds"),
            )
            for number, row in zip(numbers, rows, strict=True)
        ):
            could_be = {"ante"}
        if len(could_be) > 1 and len(numeric) > 1:
            others = [_could_be(other) for place, other in numeric.items() if place != column]
            could_be -= {next(iter(other)) for other in others if len(other) == 1}
        could_be -= set(columns.fields.values())
        if len(could_be) == 1:
            columns.take(column, could_be.pop())
        else:
            cause = "this could be the ante or the minutes. Add a header, or choose the column."
            columns.problem(rows[0], column, cause)


def _could_be(numbers: list[int]) -> set[str]:
    if min(numbers) == 0 or max(numbers) > LONGEST_USUAL_LEVEL:
        return {"ante"}
    steady = len(set(numbers)) == 1 or any(a > b for a, b in pairwise(numbers))
    if steady or len(set(numbers)) * 3 <= len(numbers):
        return {"minutes"}
    return {"ante", "minutes"}
