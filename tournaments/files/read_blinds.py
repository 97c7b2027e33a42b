"""A blind structure. No length is assumed, unless the file has none at all."""

import re
from dataclasses import replace
from functools import partial

from tournaments.files.blind_cells import (
    BREAK,
    CLOCK,
    guess_columns,
    length_in,
    parse_ante,
    parse_blinds,
)
from tournaments.files.blind_lengths import (
    USUAL_BREAK_MINUTES,
    USUAL_MINUTES,
    Found,
    breaks_stated,
    lengths_stated,
    with_every_length,
)
from tournaments.files.columns import NO, NOTHING, YES, Columns, is_remark, is_total
from tournaments.files.headers import plain
from tournaments.files.questions import OUT
from tournaments.files.read_games import (
    LIMIT_FIELDS,
    check_game_columns,
    is_given,
    names_a_game,
    one_row_a_level,
    with_game,
)
from tournaments.files.worksheet import Row, collapse, has_figure, parsed
from tournaments.rules.blinds import BlindLevel, check_levels
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.limits import MAX_LEVEL_MINUTES, MAX_LEVELS, MAX_NAME
from tournaments.rules.parsing import Clock, clock_shown, parse_chips, parse_minutes, quoted

_BLIND_FIELDS = ("small_blind", "big_blind", "blinds")
_STAKES_FIELDS = (*_BLIND_FIELDS, *LIMIT_FIELDS)
_FINISH = re.compile(r"(finish|end|ende|fin|close|stop)\b.*")


def read_blinds(columns: Columns) -> list[BlindLevel]:
    """In a file with no lengths at all they are 0 here, and `with_lengths` fills them in."""
    if len(columns.body) > 2 * MAX_LEVELS:
        count = len(columns.body)
        columns.problems.add(f"A structure can have {MAX_LEVELS} rows; this has {count:,}.")
        return []
    check_game_columns(columns)
    guess_columns(columns)
    columns.drop_side_panels()
    if columns.sheet.separator == "space" and (ante := columns.column("ante")) is not None:
        # Copied text skips an ante that is not there, which shifts what follows it.
        columns.body = [
            row._replace(cells=(*row.cells[:ante], "", *row.cells[ante:]))
            if columns.header.cells and ante < len(row.cells) == max(columns.fields)
            else row
            for row in columns.body
        ]
    has_both = columns.has("blinds") or (columns.has("small_blind") and columns.has("big_blind"))
    if not has_both and (columns.has(*_BLIND_FIELDS) or not columns.has(*LIMIT_FIELDS)):
        half = "big " if columns.has("small_blind") else "small " * columns.has("big_blind")
        columns.missing(f"{half}blinds")
        return []
    levels = _Structure(columns).read()
    if levels and not columns.stopped:
        try:
            check_levels(with_lengths(levels))
        except RuleError as error:
            columns.problems.add(error.detail)
    return levels


def with_lengths(levels: list[BlindLevel], minutes: int = USUAL_MINUTES) -> list[BlindLevel]:
    usual = {True: USUAL_BREAK_MINUTES, False: minutes}
    return [replace(level, minutes=level.minutes or usual[level.is_break]) for level in levels]


class _Structure:
    def __init__(self, columns: Columns) -> None:
        self.columns = columns
        self.locale = columns.options.locale
        self._chips = partial(parse_chips, locale=self.locale)
        clocks = {clock_shown(columns.text(row, "minutes")) for row in columns.body} - {""}
        self.clock: Clock = clocks.pop() if len(clocks) == 1 else ""
        self.rows = list(columns.rows())
        self.closing: list[Row] = []  # the rows below the last level or break

    def read(self) -> list[BlindLevel]:
        columns = self.columns
        played = [at for at, row in enumerate(self.rows) if self._has_blinds(row)] or [0]
        found: Found = []
        for at, row in enumerate(self.rows):
            levels = self._levels(row, among_levels=played[0] < at < played[-1])
            found += [(row, level) for level in levels]
            self.closing = [] if levels else [*self.closing, row]
        if columns.problems.count:
            return []
        found = self._one_structure(one_row_a_level(columns, found))
        columns.used |= {row.number: "" for row, _ in found if row.number not in columns.used}
        self._check_numbers(found)
        remarks = [*columns.above, *(row for row in self.rows if not self._has_blinds(row))]
        return with_every_length(columns, found, remarks, self.closing)

    def _check_numbers(self, found: Found) -> None:
        """A gap in the levels' own numbers means that a row is missing. Breaks may have numbers."""
        before, allowed = 0, 1
        for row, level in found:
            digits = re.sub(r"\D", "", self.columns.text(row, "level").removesuffix(".0"))[:4]
            if level.is_break or not digits:
                allowed += 1
                continue
            if re.fullmatch(r"\D*\d+ ?[-–] ?\d+", self.columns.text(row, "level")):
                self.columns.check_sum(row, "level", "it names several levels, and is read as one.")
            elif before and int(digits) > before + allowed:
                self.columns.check_sum(row, "level", f"level {digits} follows level {before}.")
            before, allowed = int(digits), 1

    def _one_structure(self, found: Found) -> Found:
        # Limit and no-limit levels may take turns, so each is compared with its own kind.
        before = {"big blind": 0, "big bet": 0}
        for index, (row, level) in enumerate(found):
            if level.is_break:
                continue
            what = "big bet" if level.big_bet else "big blind"
            amount = level.big_bet or level.big_blind
            if 0 < amount < before[what]:
                fall = f"the {what} falls from {before[what]:,} to {amount:,}."
                choices = {"end": "No: the structure ends above it", "level": "Yes"}
                asked = f"{fall} Are these the levels of one structure?"
                if self.columns.ask(row, None, f"row {row.number}", asked, choices) != "level":
                    return found[:index]
            before[what] = amount
        return found

    def _levels(self, row: Row, among_levels: bool) -> list[BlindLevel]:
        columns, words = self.columns, row.line
        if is_total(row.filled[0]):
            return []
        if self._has_blinds(row):
            if self._is_marked_as_break(row):
                return [self._break(row)]
            level = self._level(row)
            return [level, *self._break_after(row)] if level else []
        flag = plain(columns.text(row, "break"))
        flagged = flag in YES or (not is_remark(row) and re.match("[1-9]", flag))
        # A sentence may only speak of a break, as in "Late entry closes at the break".
        is_sentence = is_remark(row) and len(words.split()) > 4 and not length_in(words)
        is_sentence = is_sentence or bool(re.search(r"(?i)\b(every|after|each)\b", words))
        if flagged or (BREAK.search(words) and not is_sentence):
            return [self._break(row)]
        if names_a_game(columns, row):  # Its stakes may be in a cell shared with the row above.
            return [with_game(columns, row, BlindLevel(minutes=0))]
        said = [cell for cell in row.filled if re.search(r"[^\W\d]{3}", cell)]
        if not said or re.fullmatch(r"(level|round|lvl) \d+", plain(said[0])):
            if among_levels and not any(
                columns.text(row, f).strip("0-–/ ") for f in _STAKES_FIELDS
            ):
                return self._asked_if_break(row, f"row {row.number}", "")
            return [level] if (level := self._level(row)) else []  # This reports missing blinds.
        timed = any(has_figure(columns.text(row, field)) for field in ("minutes", "starts", "ends"))
        timed = timed and len(row.filled) > 1
        if timed and among_levels and not columns.has("starts", "ends"):
            return [self._break(row, said[0])]  # time passes, and there are no blinds
        closes = not among_levels and (not timed or _FINISH.fullmatch(plain(said[0])))
        if breaks_stated(words, MAX_LEVELS) or (lengths_stated(row) and not columns.has("minutes")):
            return []
        if closes:
            if not timed:
                columns.leave_out(row, "it is neither a level nor a break")
            return []
        return self._asked_if_break(row, f"break {plain(said[0])}", said[0])

    def _asked_if_break(self, row: Row, key: str, name: str) -> list[BlindLevel]:
        asked = f"{quoted(row.line)} has no blinds. Does play stop for it here?"
        choices = {"break": "Yes: it is a break", OUT: "No: leave the row out"}
        is_break = self.columns.ask(row, None, key, asked, choices) == "break"
        return [self._break(row, name)] if is_break else []

    def _has_blinds(self, row: Row) -> bool:
        texts = (self.columns.text(row, field) for field in _STAKES_FIELDS)
        return any(re.match(r"\W*T?0*[1-9]", text) and not BREAK.search(text) for text in texts)

    def _is_marked_as_break(self, row: Row) -> bool:
        """Some sheets repeat the blinds on a break's row, and some put its length under them."""
        columns = self.columns
        if any(
            BREAK.search(columns.text(row, name))
            for name in ("kind", "level", "game", *_STAKES_FIELDS)
        ):
            return True
        header = plain(re.sub("(?<=s)B", " B", columns.text(columns.header, "break")))
        marked = plain(columns.text(row, "break")) in YES or columns.text(row, "note") == "Break"
        blinds = [[columns.text(one, name) for name in _STAKES_FIELDS] for one in (row, *self.rows)]
        repeated = marked and blinds.count(blinds[0]) > 2
        return marked and "after" not in header and (header.startswith("is ") or repeated)

    def _length(self, text: str) -> int:
        header = plain(self.columns.text(self.columns.header, "minutes"))
        written = text
        if re.fullmatch(r"\d{1,6}([.,]\d+)?", text) and re.search(r"\b(h|hours?|hrs)\b", header):
            written = f"{text}h"
        elif re.fullmatch(r"\d{1,6}", text) and re.search(r"\b(s|secs?|seconds)\b", header):
            written = "{}:{:02}:{:02}".format(int(text) // 3600, *divmod(int(text) % 3600, 60))
        elif re.fullmatch(r"0[.,]\d{6,}", text):  # a time whose cell has lost its format
            written = str(round(float(text.replace(",", ".")) * 24 * 60))
        minutes = parse_minutes(written, self.locale, clock=self.clock)
        if not 1 <= minutes <= MAX_LEVEL_MINUTES:
            raise invalid("minutes", f"{quoted(text)} is not 1 to {MAX_LEVEL_MINUTES:,} minutes.")
        return minutes

    def _break(self, row: Row, name: str = "") -> BlindLevel:
        columns = self.columns
        columns.used[row.number] = "break"
        written, others = columns.text(row, "minutes"), ("level", "colour_up", "starts", "ends")
        cells = [
            cell
            for at, cell in enumerate(row.cells)
            if columns.fields.get(at) not in others or BREAK.search(cell) or is_remark(row)
        ]
        if has_figure(written) and len(row.filled) > 1 and not BREAK.search(written):
            minutes = columns.read(row, "minutes", self._length) or 0
        elif not (minutes := length_in(" | ".join(cells))):
            numbers = [cell for cell in cells if re.fullmatch(r"[2-9]|[1-9]\d", cell)]
            if not columns.has("starts") and (clock := CLOCK.search(" ".join(cells))):
                minutes = columns.read(row, 0, self._length, clock[0].strip()) or 0
            elif len(numbers) == 1:
                minutes = int(numbers[0])
        said = [cell for cell in row.filled if BREAK.search(cell)]
        named = [cell for cell in said if not re.fullmatch(r"break( \d+)?", plain(cell))]
        note = self._note(row) or collapse(name or " ".join(named))[:MAX_NAME]
        chip = columns.text(row, "colour_up")
        colour_up = parsed(self._chips, chip.rstrip("s"))
        if colour_up is None and not NOTHING.fullmatch(chip):
            columns.drop(row, "colour_up", "is not a chip")
        return BlindLevel(minutes=minutes, is_break=True, note=note, colour_up=colour_up or 0)

    def _note(self, row: Row) -> str:
        note = self.columns.text(row, "note")
        if len(note) > MAX_NAME:
            self.columns.problem(row, "note", f"it is longer than {MAX_NAME} characters.")
        return note

    def _level(self, row: Row) -> BlindLevel | None:
        columns = self.columns
        is_stud = is_given(columns, row, *LIMIT_FIELDS) and not is_given(
            columns, row, *_BLIND_FIELDS
        )
        if not (blinds := (0, 0, 0) if is_stud else self._blinds(row)):
            return None
        small, big, ante = blinds
        if not 0 <= small <= big or not (big or is_stud):
            field = "big_blind" if columns.has("big_blind") else "blinds"
            cause = f"the small blind, {small:,}, is above the big, {big:,}."
            columns.problem(row, field, cause if big else "it is 0. For a break, write “Break”.")
            return None
        if big > 5 * small > 0:
            columns.warn(row, None, f"blinds of {small:,} and {big:,} are unusually far apart.")
        if columns.text(row, "ante"):
            ante = columns.read(row, "ante", lambda text: parse_ante(text, big, self.locale)) or 0
        minutes = 0
        if has_figure(columns.text(row, "minutes")) or columns.text(row, "minutes")[:1] == "#":
            minutes = columns.read(row, "minutes", self._length) or 0
        if not NOTHING.fullmatch(chip := columns.text(row, "colour_up")) and chip != "0":
            columns.drop(row, "colour_up", "is not beside a break")
        return with_game(columns, row, BlindLevel(small, big, ante, minutes, note=self._note(row)))

    def _blinds(self, row: Row) -> tuple[int, int, int] | None:
        columns = self.columns
        together = "blinds" if columns.has("blinds") else "small_blind"
        apart = columns.has("small_blind") and columns.has("big_blind")
        if not apart or ("/" in columns.text(row, together) and not columns.text(row, "big_blind")):
            return columns.read(row, together, lambda text: parse_blinds(text, self.locale))
        small = columns.read(row, "small_blind", self._chips)
        big = columns.read(row, "big_blind", self._chips)
        return None if small is None or big is None else (small, big, 0)

    def _break_after(self, row: Row) -> list[BlindLevel]:
        columns = self.columns
        text = columns.text(row, "break")
        if NOTHING.fullmatch(text) or plain(text) in NO:
            text = "" if columns.has("kind") else next(filter(BREAK.search, row.filled), "")
            if length_in(text) and re.search(r"(?i)\b(after|then|follow)", text):
                return [BlindLevel(minutes=length_in(text), is_break=True)]
            if "before" in plain(text):
                columns.warn(row, None, "it mentions a break but has blinds, so it is a level.")
                return []
            asked = f"{quoted(text)} stands beside a level. Does a break follow that level?"
            choices = {"break": "Yes", OUT: "No"}
            key = f"break {plain(text)}"
            if not text or columns.ask(row, None, key, asked, choices) != "break":
                return []
        if plain(text) in YES or BREAK.search(text) or length_in(text):
            return [BlindLevel(minutes=length_in(text), is_break=True)]
        return [BlindLevel(minutes=columns.read(row, "break", self._length) or 0, is_break=True)]
