"""What the cells of a blind structure look like, which is also how a headerless one is read."""

import re
from contextlib import suppress
from itertools import pairwise

from tournaments.files.columns import NOTHING, Columns, is_remark, is_total
from tournaments.files.headers import field_named, field_of, plain
from tournaments.files.worksheet import Row, has_figure, parsed
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.parsing import parse_chips, parse_minutes, quoted

BREAK = re.compile(
    r"(?i)pau[sz][ea]|(?<![a-z])(break|brk|dinner|lunch|descanso|interval|intermission|перерыв)"
)
_LENGTH = re.compile(
    r"(?<![\d.,])(?:\d{1,2}(?:[.,]\d+)?[ -]?(?:h(?:ours?|rs?)?|std|stunden?)"
    r"(?: ?\d\d(?: ?m[a-z]*)?)?"
    r"|\d{1,3}[ -]?(?:m|mins?|minutes?|minuten))(?![a-z])"
    r"|(?:(?<=break )|(?<=break - ))\d\d(?=$| \|)|(?<=break \()\d\d?(?=\))",
    re.IGNORECASE,
)
PAIR = re.compile(r"\d\w? ?[/–-] ?\W?\d")
_BETWEEN_BLINDS = re.compile(r"[/\\(+–—-]|\b(?:bb )?ante\b:?", re.IGNORECASE)
CLOCK = re.compile(
    r"(?<![\d:])([01]?\d|2[0-4])"  # 19:20, 19.20, 19h20 or 7pm
    r"(?:(?:[:.]|(?<=\d\d)h)([0-5]\d)(?::00)?(?![\d:k])|(?= ?[ap]\.?m\b)) ?([ap]\.?m)?",
    re.IGNORECASE,
)
_ELAPSED = re.compile(r"(?i)(\d{1,3})(?:\.0)?(?: ?(?:[-–]|to) ?(\d{1,3}))? ?(?:\(?min\w*\.?\)?)?")
LONGEST_USUAL_LEVEL = 180


def length_in(text: str) -> int:
    """The minutes in words such as "15 min break", or 0."""
    match = _LENGTH.search(text[:500])
    return (match and parsed(parse_minutes, match[0].replace("-", " "))) or 0


def moments(text: str) -> list[int]:
    """The one or two times in a cell such as `19:20`, `7pm - 7:20pm` or `25-50`, in minutes.

    A time of day is on a clock of twelve hours, since sheets often leave out am and pm.
    """
    if clocks := CLOCK.findall(text[:80]):
        return [(int(hours) * 60 + int(minutes or 0)) % 720 for hours, minutes, _ in clocks]
    elapsed = _ELAPSED.fullmatch(text)
    return [int(minutes) for minutes in elapsed.groups() if minutes] if elapsed else []


def _could_time(cells: list[str]) -> set[str]:
    """Which of "minutes", "starts" and "ends" the cells of a column could be."""
    times = [moments(cell) for cell in cells]
    could_be = set()
    if all(times) and len(times) > 1:
        steps = [(b[0] - a[0]) % 720 for a, b in pairwise(times)]
        spans = len(times[0]) > 1
        if spans and all(0 <= (b[0] - a[-1]) % 720 <= 90 for a, b in pairwise(times)):
            return {"starts"}
        regular = 5 <= min(steps) <= max(steps) <= min(LONGEST_USUAL_LEVEL, 5 * min(steps))
        clocks = CLOCK.findall(" ".join(cells))
        running = 0 < times[0][0] <= 2 * max(steps) and (not clocks or int(clocks[0][0]) == 0)
        if regular and running and not spans:
            could_be = {"ends"}
        elif regular and not spans and (clocks or not times[0][0]):
            could_be = {"starts"}
            if not times[0][0] or any(half or int(hour) * int(m or 0) for hour, m, half in clocks):
                return could_be  # Whole hours go on below, as 20:00 may mean 20 minutes.
    with suppress(RuleError):
        lengths = [parse_minutes(cell) for cell in cells]
        if min(lengths) >= 3 and max(lengths) <= min(3 * min(lengths), LONGEST_USUAL_LEVEL):
            could_be.add("minutes")
    return could_be


def parse_blinds(text: str, locale: str) -> tuple[int, int, int]:
    """`500/1K`, `100-200` or `100/200 (200)` as the small blind, big blind and ante."""
    parts = [bare for part in _BETWEEN_BLINDS.split(text) if (bare := part.strip(" ),"))]
    if len(parts) not in (2, 3) or text.startswith("-"):
        raise invalid("blinds", f"{quoted(text)} is not a pair of blinds such as 100/200.")
    if re.fullmatch(r"\d{4}-\d\d-\d\d", text):
        advice = "Format the column as text and retype it."
        raise invalid("blinds", f"{quoted(text)} is a date. {advice}")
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
        and both not in columns.settled
        and not columns.header.cell(both + 1)  # "Blinds" merged across the small and the big
        and len(columns.header.filled) > 1
        and _are_blinds(_numbers(rows, both), _numbers(rows, both + 1))
    ):
        columns.take(both, "small_blind")
        columns.take(both + 1, "big_blind")
    lone = len(columns.header.filled) == 1 and columns.width > 1
    if not columns.chosen and (not columns.fields or lone):
        columns.header_is_title()
        _guess_without_header(columns, rows)
    for column in range(columns.width):
        cells = [row.cell(column) for row in rows if row.cell(column)]
        is_full = len(cells) * 2 > len(rows) or (cells and column in columns.fields)
        if is_full and column not in columns.settled:
            _guess_timing(columns, column, cells, rows)


def _guess_timing(columns: Columns, column: int, cells: list[str], rows: list[Row]) -> None:
    """Lengths and times are known by their cells. Where those leave it open, it is asked."""
    header, field = columns.header.cell(column), columns.fields.get(column, "")
    # A sheet may give the limits twice, and a second 100-200 is no span of time.
    if field not in ("", "minutes", "starts", "ends") or field_named("blinds", header) == "limits":
        return
    could_be = _could_time(cells)
    cause = "these could be lengths, but also look like times of day or a running total."
    if field == "minutes":
        named = field_of("blinds", header) == ("minutes", 0)
        long = [n for cell in cells[:-1] for n in moments(cell)[:1] if n > LONGEST_USUAL_LEVEL]
        if could_be == {"starts"} and not (named and len(cells) < 3):
            columns.take(column, "starts")
        elif could_be - {"minutes"} and len(cells) > 2 and not (named and "minutes" in could_be):
            columns.ask_column(rows[0], column, cause, "minutes", "starts", "ends")
        elif long and "minutes" not in could_be and len(set(cells)) > 1:
            cause = f"a level of {long[0]} minutes is very long."
            columns.ask_column(rows[0], column, cause, "minutes", "starts")
    elif field:
        if not any(map(moments, cells)):
            columns.take(column, "")
    elif columns.has("starts") and not columns.has("minutes", "ends") and could_be == {"starts"}:
        columns.take(column, "ends")
    elif not columns.has("minutes", "starts", "ends") and could_be:
        units = all(len(cell) < 14 and length_in(cell) for cell in cells)
        on_breaks = any(has_figure(r.cell(column)) for r in columns.body if BREAK.search(r.cell(0)))
        if could_be == {"starts"}:
            columns.take(column, "starts")
        elif "ends" in could_be and re.search(r"(?i)elapsed|total|running|cumul", header):
            columns.take(column, "ends")
        elif could_be == {"minutes"} and (units or on_breaks or not header):
            columns.take(column, "minutes")
        elif could_be != {"ends"} or units or ":" in cells[0]:
            columns.ask_column(rows[0], column, cause, "minutes", "starts", "ends", "ante")


def _is_level(row: Row) -> bool:
    words = row.line
    named_pause = sum(map(has_figure, row.filled)) == 1 < len(row.filled) and not PAIR.search(words)
    others = BREAK.search(words) or is_total(row.filled[0]) or is_remark(row) or named_pause
    return has_figure(words) and not others


def _numbers(rows: list[Row], column: int) -> list[int]:
    """The column's numbers, or an empty list if any of its cells is not a number."""
    try:
        return [parse_ante(row.cell(column), 0, "en_US") for row in rows]
    except RuleError:
        return []


def _are_blinds(small: list[int], big: list[int]) -> bool:
    pairs = list(zip(small, big, strict=False))  # Empty if either column is not numbers.
    doubled = sum(a < b for a, b in pairs) * 2 > len(pairs)
    return doubled and all(0 < a <= b <= 3 * a for a, b in pairs)


def _guess_without_header(columns: Columns, rows: list[Row]) -> None:
    numeric: dict[int, list[int]] = {}
    for column in range(columns.width):
        cells = [row.cell(column) for row in rows]
        numbers = _numbers(rows, column)
        if not numbers and _could_time(cells) == {"starts"}:
            columns.take(column, "starts")
        elif any(cells) and all(not cell or cell.startswith("ante ") for cell in cells):
            columns.take(column, "ante")
        elif all(map(PAIR.search, cells)):
            columns.take_once(column, "blinds")
        elif all(re.fullmatch(r"(?i)(level|round|lvl|l) ?\d+|\d+[.)]", cell) for cell in cells):
            columns.take(column, "level")
        elif all(0 < length_in(c) <= LONGEST_USUAL_LEVEL or ":" in c for c in cells[:-1] or cells):
            columns.take(column, "minutes")
        elif numbers == list(range(1, len(rows) + 1)) and not (numeric or columns.has("blinds")):
            columns.take(column, "level")
        elif any(numbers):
            numeric[column] = numbers
        elif not numbers and sum(cell[:1].isdigit() for cell in cells) * 2 > len(cells):
            odd = next(row for row in rows[::-1] if not _numbers([row], column))
            cause = "does not fit the rest of its column. Add a header, or choose the columns."
            columns.problem(odd, column, f"{quoted(odd.cell(column))} {cause}")
    pairs = [c for c in numeric if _are_blinds(numeric[c], numeric.get(c + 1, []))]
    if not columns.has("blinds"):
        if not pairs:
            return
        for column, field in enumerate(("small_blind", "big_blind"), pairs[0]):
            columns.take(column, field)
            del numeric[column]
    for column, numbers in numeric.items():
        blinds = (columns.text(row, "big_blind") or columns.text(row, "blinds") for row in rows)
        as_big = all(re.search(rf"\b{n}$", text) for n, text in zip(numbers, blinds, strict=True))
        steady = len(set(numbers)) * 3 <= len(numbers) + 1 or numbers != sorted(numbers)
        if 0 in numbers or max(numbers) > LONGEST_USUAL_LEVEL or (as_big and not steady):
            field = "ante"
        else:
            field = "minutes" if steady else ""
        if field and not columns.has(field) and _could_time(list(map(str, numbers))) != {"starts"}:
            columns.take(column, field)
        else:
            cause = "this could be the ante or the minutes."
            columns.ask_column(rows[0], column, cause, "ante", "minutes", "starts")
            columns.settled.add(column)
