import re
from dataclasses import replace
from itertools import pairwise

from tournaments.files.blind_cells import (
    BREAK,
    CLOCK,
    LONGEST_USUAL_LEVEL,
    NO_LENGTH_BREAK,
    guess_columns,
    length_in,
    parse_ante,
    parse_blinds,
    time_of_day,
)
from tournaments.files.columns import NO, NOTHING, YES, Columns, is_remark, is_total
from tournaments.files.headers import field_of, plain
from tournaments.files.worksheet import Row, collapse, has_figure
from tournaments.rules.blinds import BlindLevel, check_levels
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.limits import MAX_LEVEL_MINUTES, MAX_LEVELS, MAX_NAME
from tournaments.rules.parsing import Clock, clock_shown, parse_chips, parse_minutes, quoted

USUAL_MINUTES = 20
USUAL_BREAK_MINUTES = 10
_BLIND_FIELDS = ("small_blind", "big_blind", "blinds")
_LEVEL_LABEL = re.compile(r"(level|round|lvl) \d+")


def read_blinds(columns: Columns) -> list[BlindLevel]:
    """A length that the file does not give is 0 here; `with_lengths` fills it in."""
    if len(columns.body) > 2 * MAX_LEVELS:
        count = len(columns.body)
        columns.problems.add(f"A structure can have {MAX_LEVELS} rows; this has {count:,}.")
        return []
    if not columns.chosen:
        guess_columns(columns)
    columns.drop_side_panels()
    if columns.sheet.separator == "space" and columns.header.cells:
        _restore_empty_antes(columns)
    if not columns.has("blinds") and not (columns.has("small_blind") and columns.has("big_blind")):
        if not columns.problems.count:
            half = "big " if columns.has("small_blind") else "small " * columns.has("big_blind")
            columns.missing(f"{half}blinds")
        return []
    levels = _Structure(columns).read()
    if levels and not columns.problems.count:
        try:
            check_levels(with_lengths(levels))
        except RuleError as error:
            columns.problems.add(error.detail)
    return levels


def _restore_empty_antes(columns: Columns) -> None:
    """Copied text skips an ante that is not there, which shifts what follows it."""
    if (ante := columns.column("ante")) is not None:
        columns.body = [
            row._replace(cells=(*row.cells[:ante], "", *row.cells[ante:]))
            if ante < len(row.cells) == max(columns.fields)
            else row
            for row in columns.body
        ]


def with_lengths(levels: list[BlindLevel], minutes: int = USUAL_MINUTES) -> list[BlindLevel]:
    return [
        replace(
            level, minutes=level.minutes or (USUAL_BREAK_MINUTES if level.is_break else minutes)
        )
        for level in levels
    ]


def _stated_length(row: Row) -> int:
    """From words such as "Day 2: 40-minute levels"."""
    said = re.split(r"[,;|] ", " ".join(row.filled))
    said = [part for part in said if re.search("(?i)level|blind|round", part)]
    return next((n for part in said if not BREAK.search(part) and (n := length_in(part))), 0)


class _Structure:
    def __init__(self, columns: Columns) -> None:
        self.columns = columns
        self.locale = columns.options.locale
        clocks = {clock_shown(columns.text(row, "minutes")) for row in columns.body} - {""}
        self.clock: Clock = clocks.pop() if len(clocks) == 1 else ""
        remarks = [*columns.above, *filter(is_remark, columns.body)]
        self.timetable = columns.has("starts") and not columns.has("minutes")
        self.minutes_above = next(filter(None, map(_stated_length, remarks)), 0)

    def read(self) -> list[BlindLevel]:
        columns = self.columns
        rows = list(columns.rows())
        self.flagged = self._flagged_breaks(rows)
        found = [(row, level) for row in rows for level in self._levels(row)]
        if self.timetable:
            found = self._timed(found)
        played = [(row, level) for row, level in found if not level.is_break]
        for (above, before), (row, level) in pairwise(played):
            fall = f"the big blind falls from {before.big_blind:,} to {level.big_blind:,}."
            if level.big_blind < before.big_blind and row.shift != above.shift:
                columns.problem(row, None, f"{fall} Choose the columns of one structure.")
            elif level.big_blind < before.big_blind:
                columns.warn(row, None, f"{fall} If another structure begins, choose the last row.")
        if played and not columns.has("minutes", "starts"):
            columns.warnings.add(
                "The lengths of the levels were taken from the words above or below them."
                if self.minutes_above
                else f"The file gives no lengths, so levels will be {USUAL_MINUTES} minutes long."
            )
        for row in columns.above if not columns.has("minutes", "starts") else ():
            if _stated_length(row) not in (0, played[0][1].minutes if played else 0):
                columns.leave_out(row, "levels of different lengths need a column of minutes")
        self._check_lengths(played)
        return [level for _, level in found]

    def _flagged_breaks(self, rows: list[Row]) -> set[Row]:
        """A “yes” marks the row as a break, unless its blinds are a step of their own."""
        columns = self.columns
        header = plain(re.sub("(?<=s)B", " B", columns.text(columns.header, "break")))
        blinds = [[columns.text(row, field) for field in _BLIND_FIELDS] for row in rows]
        return {
            row
            for row, own in zip(rows, blinds, strict=True)
            if (plain(columns.text(row, "break")) in YES or columns.text(row, "note") == "Break")
            and "after" not in header
            and (header.startswith("is ") or blinds.count(own) > 1)
        }

    def _timed(self, found: list[tuple[Row, BlindLevel]]) -> list[tuple[Row, BlindLevel]]:
        """Each row lasts until the next start, less any break between that has no start."""
        columns, timed = self.columns, list(found)
        starts = []
        for index, (row, level) in enumerate(found):
            column = 0 if level.is_break and len(row.cells) == 1 else columns.column("starts") or 0
            own = CLOCK.search(row.cell(column)) and row != found[index - 1][0]
            if own or not level.is_break:
                starts.append((index, columns.read(row, column, time_of_day) or 0))
        length = 0
        for (index, start), (following, end) in pairwise([*starts, (0, 0)]):
            row, level = found[index]
            between = with_lengths([pause for _, pause in found[index + 1 : following]])
            minutes = (end - start) % 720 - sum(pause.minutes for pause in between)
            if not following:
                minutes = level.minutes if level.is_break else length
            elif not 0 < minutes <= LONGEST_USUAL_LEVEL and not columns.problems.count:
                columns.problem(found[following][0], "starts", "it does not follow the time above.")
            length = length if level.is_break else minutes
            timed[index] = row, replace(level, minutes=minutes)
        columns.warnings.add(
            "The lengths were worked out from the start times. The last repeats the one before."
        )
        return timed

    def _check_lengths(self, played: list[tuple[Row, BlindLevel]]) -> None:
        """Times of day and running totals, read as lengths, are very long or only ever rise."""
        columns, lengths = self.columns, [level.minutes for _, level in played]
        # The last level is often made to last until the end.
        long = [(row, level) for row, level in played[:-1] if level.minutes > LONGEST_USUAL_LEVEL]
        rising = len(lengths) > 2 and all(a < b for a, b in pairwise(lengths))
        counting = rising and (len(lengths) > 3 or lengths[2] in (3 * lengths[0], lengths[0] + 2))
        named = field_of("blinds", columns.text(columns.header, "minutes")) == ("minutes", 0)
        advice = "Choose “Start time” for times of day, or “Minutes” for the column of lengths."
        for row, level in long:
            cause = f"a level of {level.minutes:,} minutes is very long."
            if not columns.chosen and (rising or ":" in columns.text(row, "minutes")):
                columns.problem(row, "minutes", f"{cause} {advice}")
            else:
                columns.warn(row, "minutes", cause)
        if counting and not (long or named or columns.chosen or self.timetable):
            cause = "these rise with every level, like times of day or a running total."
            columns.problem(played[0][0], "minutes", f"{cause} {advice}")

    def _levels(self, row: Row) -> list[BlindLevel]:
        columns = self.columns
        if is_total(row.filled[0]):
            return []
        if row in self.flagged and self._has_blinds(row):
            columns.warn(row, "break", "the row is marked as a break, so its blinds were left out.")
        if row in self.flagged or self._is_break(row):
            return [self._break(row)]
        unfinished = _LEVEL_LABEL.fullmatch(plain(row.filled[0]))
        words = [cell for cell in row.filled if not has_figure(cell)]
        timed = has_figure(columns.text(row, "starts" if self.timetable else "minutes"))
        if timed and len(row.filled) == 2 and words and is_remark(Row(0, tuple(words))):
            columns.warn(
                row, None, f"{quoted(words[0])} has a length but no blinds, so it is a break."
            )
            return [replace(self._break(row), note=words[0][:MAX_NAME])]
        if is_remark(row) and not unfinished and not self._has_blinds(row):
            if _stated_length(row) and not columns.has("minutes"):
                self.minutes_above = _stated_length(row)
            else:
                columns.leave_out(row, "it is neither a level nor a break")
            return []
        level = self._level(row)
        return [level, *self._break_after(row)] if level else []

    def _has_blinds(self, row: Row) -> bool:
        texts = (self.columns.text(row, field) for field in _BLIND_FIELDS)
        return any(re.match(r"\W*T?0*[1-9]", text) and not BREAK.search(text) for text in texts)

    def _is_break(self, row: Row) -> bool:
        columns = self.columns
        if not self._has_blinds(row):
            flag = plain(columns.text(row, "break"))
            words = " ".join(row.filled)
            if is_remark(row) and "every" in plain(words).split():
                return False  # "A break every hour" does not say where
            timed = bool(columns.text(row, "minutes") or length_in(words))
            return (
                flag in YES
                or (not is_remark(row) and bool(re.match("[1-9]", flag)))
                or bool(BREAK.search(words) or (timed and NO_LENGTH_BREAK.search(words)))
            )
        # Some sheets repeat the blinds on a break's row, and some put its length under them.
        fields = ("kind", "level", *_BLIND_FIELDS)
        return any(BREAK.search(columns.text(row, field)) for field in fields)

    def _length(self, text: str) -> int:
        header = plain(self.columns.text(self.columns.header, "minutes"))
        written = text
        if re.fullmatch(r"\d{1,6}([.,]\d+)?", text) and re.search(r"\b(h|hours?|hrs)\b", header):
            written = f"{text}h"
        elif re.fullmatch(r"\d{1,6}", text) and re.search(r"\b(s|secs?|seconds)\b", header):
            written = "{}:{:02}:{:02}".format(int(text) // 3600, *divmod(int(text) % 3600, 60))
        minutes = parse_minutes(written, self.locale, clock=self.clock)
        if not 1 <= minutes <= MAX_LEVEL_MINUTES:
            raise invalid("minutes", f"{quoted(text)} is not 1 to {MAX_LEVEL_MINUTES:,} minutes.")
        return minutes

    def _break(self, row: Row) -> BlindLevel:
        columns = self.columns
        written = columns.text(row, "minutes")
        if written and not (
            len(row.filled) == 1 or BREAK.search(written) or NOTHING.fullmatch(written)
        ):
            minutes = columns.read(row, "minutes", self._length) or 0
        elif not (minutes := length_in(" | ".join(row.filled))):
            numbers = [
                column
                for column, cell in enumerate(row.cells)
                if re.fullmatch(r"[1-9]\d?", cell)
                and columns.fields.get(column) not in ("level", "colour_up")
            ]
            clock = CLOCK.search(" ".join(row.filled))
            if clock and columns.has("minutes") and not columns.has("starts"):
                minutes = columns.read(row, 0, lambda _: self._length(clock[0].strip())) or 0
            elif len(numbers) == 1 and row.cells[numbers[0]] != "1":
                minutes = int(row.cells[numbers[0]])
            elif not (self.timetable and clock):
                usual = f"it will be {USUAL_BREAK_MINUTES} minutes"
                columns.warn(row, None, f"the break has no length, so {usual}.")
        said = [cell for cell in row.filled if BREAK.search(cell) or NO_LENGTH_BREAK.search(cell)]
        named = [cell for cell in said if not re.fullmatch(r"break( \d+)?", plain(cell))]
        note = self._note(row) or collapse(" ".join(named))[:MAX_NAME]
        return BlindLevel(minutes=minutes, is_break=True, note=note, colour_up=self._colour_up(row))

    def _colour_up(self, row: Row) -> int:
        text = self.columns.text(row, "colour_up")
        try:
            return 0 if NOTHING.fullmatch(text) else parse_chips(text.rstrip("s"), self.locale)
        except RuleError:
            self.columns.warn(
                row, "colour_up", f"{quoted(text)} is not a chip, so it was left out."
            )
            return 0

    def _note(self, row: Row) -> str:
        note = self.columns.text(row, "note")
        if len(note) > MAX_NAME:
            self.columns.problem(row, "note", f"it is longer than {MAX_NAME} characters.")
        return note

    def _level(self, row: Row) -> BlindLevel | None:
        columns = self.columns
        if not (blinds := self._blinds(row)):
            return None
        small, big, ante = blinds
        if not 0 <= small <= big or not big:
            field = "big_blind" if columns.has("big_blind") else "blinds"
            cause = f"the small blind, {small:,}, is above the big, {big:,}."
            columns.problem(row, field, cause if big else "it is 0. For a break, write “Break”.")
            return None
        if big > 5 * small > 0:
            columns.warn(row, None, f"blinds of {small:,} and {big:,} are unusually far apart.")
        if columns.text(row, "ante"):
            ante = columns.read(row, "ante", lambda text: parse_ante(text, big, self.locale)) or 0
        if columns.text(row, "minutes") or (columns.has("minutes") and not self.minutes_above):
            self.minutes_above = columns.read(row, "minutes", self._length) or USUAL_MINUTES
        elif columns.has("minutes"):
            columns.warn(
                row, "minutes", f"it is empty, so {self.minutes_above} was taken from above."
            )
        if not NOTHING.fullmatch(chip := columns.text(row, "colour_up")) and chip != "0":
            columns.warn(row, "colour_up", f"{quoted(chip)} was left out, as this is not a break.")
        return BlindLevel(small, big, ante, self.minutes_above, note=self._note(row))

    def _blinds(self, row: Row) -> tuple[int, int, int] | None:
        columns = self.columns
        together = "blinds" if columns.has("blinds") else "small_blind"
        apart = columns.has("small_blind") and columns.has("big_blind")
        if not apart or ("/" in columns.text(row, together) and not columns.text(row, "big_blind")):
            return columns.read(row, together, lambda text: parse_blinds(text, self.locale))
        small, big = (
            columns.read(row, field, lambda text: parse_chips(text, self.locale))
            for field in ("small_blind", "big_blind")
        )
        return None if small is None or big is None else (small, big, 0)

    def _break_after(self, row: Row) -> list[BlindLevel]:
        columns = self.columns
        text = columns.text(row, "break")
        if NOTHING.fullmatch(text) or plain(text) in NO:
            if not columns.has("kind") and any(map(BREAK.search, row.filled)):
                columns.warn(row, None, "it mentions a break but has blinds, so it is a level.")
            return []
        if plain(text) in YES or (BREAK.search(text) and not length_in(text)):
            usual = f"a break of {USUAL_BREAK_MINUTES} minutes"
            columns.warn(row, "break", f"{quoted(text)} was read as {usual} after this level.")
            return [BlindLevel(minutes=0, is_break=True)]
        minutes = length_in(text) or columns.read(row, "break", self._length)
        return [BlindLevel(minutes=minutes or 0, is_break=True)]
