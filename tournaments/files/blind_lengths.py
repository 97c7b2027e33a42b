"""How long each level and break lasts: by its own cell, by the times, or by words around them."""

import re
from dataclasses import replace
from itertools import pairwise

from tournaments.files.blind_cells import BREAK, CLOCK, LONGEST_USUAL_LEVEL, length_in, moments
from tournaments.files.columns import Columns, is_total
from tournaments.files.questions import OUT
from tournaments.files.worksheet import Row
from tournaments.rules.blinds import BlindLevel
from tournaments.rules.parsing import quoted

USUAL_MINUTES = 20
USUAL_BREAK_MINUTES = 10
_SENTENCES = re.compile(r"[;|] | (?=then )|[,.] (?!\d+(?:,| and|$))")
_SPEAKS_OF_TIME = re.compile(r"(?i)\b(mins?|minut\w*|hours?|hourly|stunden?|heures?)\b")
_LEVELS = re.compile(r"(?i)(?:level|round)s? (\d+) ?(?:(?:[-–]|to) ?(\d+)|[+:]|on|and)")

Found = list[tuple[Row, BlindLevel]]


def with_every_length(
    columns: Columns, found: Found, remarks: list[Row], below: list[Row]
) -> list[BlindLevel]:
    """A last level with no end repeats the length before it. Any other length is asked for."""
    if columns.has("starts", "ends"):
        finish = [row for row in below[:1] if not is_total(row.filled[0])]
        found = _by_timetable(columns, found, finish)
    found = _by_words(columns, found, remarks)
    played = [at for at, (_, level) in enumerate(found) if not level.is_break]
    if not any(found[at][1].minutes for at in played):
        columns.warnings.add(
            f"The file gives no lengths, so levels will be {USUAL_MINUTES} minutes long."
        )
        if any(level.is_break and not level.minutes for _, level in found):
            columns.warnings.add(f"A break with no length will be {USUAL_BREAK_MINUTES} minutes.")
        return [level for _, level in found]
    levels, before, first_without = [], 0, None
    for at, (row, level) in enumerate(found):
        if level.is_break:
            minutes = _or_asked(columns, row, level)
        elif level.minutes or at == played[-1]:
            before = minutes = level.minutes or before
            first_without = None
        else:
            first_without = first_without or row  # one answer for each run of such levels
            before = minutes = _or_asked(columns, first_without, level)
        levels.append(replace(level, minutes=minutes))
    _check_total(columns, levels, below)
    return levels


def lengths_stated(row: Row) -> list[tuple[int, int]]:
    """From words such as "Levels 7+: 40 minutes": the first level, if given, and the minutes."""
    stated, following = [], 0
    for part in _SENTENCES.split(row.line):
        is_of_levels = following or re.search("(?i)level|blind|round", part)
        if is_of_levels and length_in(part) and not BREAK.search(part):
            span = _LEVELS.search(part)
            stated.append((int(span[1]) if span else following, length_in(part)))
            following = int(span[2]) + 1 if span and span[2] else 0  # for "then 15 minutes"
    return stated


def breaks_stated(words: str, levels: int) -> dict[int, int]:
    """From words such as "10 minute break after levels 4 and 8": the minutes after each level."""
    stated: dict[int, int] = {}
    for part in filter(BREAK.search, _SENTENCES.split(words[:500])):
        after = re.search(r"(?i)after (?:level|round)s? (\d+(?:(?:,| and| &) \d+(?! ?min))*)", part)
        numbers = [int(number) for number in re.findall(r"\d+", after[1])] if after else []
        if every := re.search(r"(?i)every ([1-9]\d?)(?:th|rd|nd)? (?:level|round)", part):
            numbers = list(range(int(every[1]), levels, int(every[1])))
        stated |= dict.fromkeys(numbers, length_in(part))
    return stated


def _or_asked(columns: Columns, row: Row, level: BlindLevel) -> int:
    if level.minutes or columns.problems.count:
        return level.minutes
    what = "break" if level.is_break else "level"
    asked = f"the {what} has no length. How many minutes does it last?"
    if not level.is_break:
        asked += " The answer also holds for the levels just below that have none."
    return int(columns.ask(row, "minutes", f"{what} {row.number}", asked, "minutes") or 0)


def _by_timetable(columns: Columns, found: Found, finish: list[Row]) -> Found:
    """A row lasts until its own end or the next start. Untimed breaks between are taken off."""
    rows, timed = [*(row for row, _ in found), *finish], list[tuple[Row, BlindLevel]]()
    starts, ends = (_times(columns, rows, field) for field in ("starts", "ends"))
    if finish and starts[-1]:
        columns.used[finish[0].number] = "ends"
    for at, (row, level) in enumerate(found):
        after = next((later for later in range(at + 1, len(rows)) if starts[later]), 0)
        before = next((earlier for earlier in range(at - 1, -1, -1) if ends[earlier]), -1)
        own, between = starts[at] + ends[at], list[tuple[Row, BlindLevel]]()
        if len(own) > 1:
            minutes = own[1] - own[0]
        elif starts[at] and after:
            minutes, between = starts[after][0] - own[0], found[at + 1 : after]
        elif ends[at] and before >= 0:
            minutes, between = own[0] - ends[before][0], found[before + 1 : at]
        elif ends[at] and not at and own[0] <= LONGEST_USUAL_LEVEL:
            minutes = own[0]
        else:
            timed.append((row, level))
            continue
        minutes = minutes % 720 - sum(_or_asked(columns, *untimed) for untimed in between)
        if level.minutes not in (0, minutes):
            asked = f"it lasts {level.minutes} minutes, but {minutes} by the times. Which hold?"
            choices = {"minutes": "The lengths", "times": "The times"}
            if columns.ask(row, "minutes", "lengths", asked, choices) != "times":
                minutes = level.minutes
        if not (0 < minutes <= max(level.minutes, LONGEST_USUAL_LEVEL) or columns.stopped):
            columns.problem(rows[after or at], "starts", "it does not follow the time above.")
        timed.append((row, replace(level, minutes=minutes)))
        # "20:01-20:20" follows "19:41-20:00" with no gap.
        if len(own) > 1 and after == at + 1 and (gap := (starts[after][0] - own[1]) % 720) > 1:
            asked = f"{gap} minutes pass before the next row starts. Is that a break?"
            choices = {"break": "Yes", OUT: "No: go straight on"}
            if columns.ask(row, None, f"row {row.number}", asked, choices) == "break":
                timed.append((row, BlindLevel(minutes=gap, is_break=True)))
    return timed


def _times(columns: Columns, rows: list[Row], field: str) -> list[list[int]]:
    times = []
    for above, row in pairwise([Row(0, ()), *rows]):
        text = columns.text(row, field)
        if len(row.cells) == 1 and field == "starts":  # a line such as "Break 7:15 pm"
            text = clock[0] if (clock := CLOCK.search(row.cells[0])) else ""
        times.append(moments(text) if row != above else [])
        if text and not moments(text) and columns.used.get(row.number) == "":
            columns.problem(row, field, f"{quoted(text)} is not a time such as 19:20.")
    return times


def _by_words(columns: Columns, found: Found, remarks: list[Row]) -> Found:
    """Lengths and breaks that are given in a title, between the levels or below them."""
    played = [row.number for row, level in found if not level.is_break]
    has_lengths = any(level.minutes for _, level in found if not level.is_break)
    lengths: dict[int, int] = {}  # from which level on, and the minutes
    breaks: dict[int, tuple[Row, BlindLevel]] = {}  # by the level that it follows
    for row in remarks:
        for first, minutes in () if has_lengths else lengths_stated(row):
            above = sum(number < row.number for number in played)
            first = first or (above + 1 if above < len(played) else 1)
            columns.used[row.number] = "minutes"
            if lengths.setdefault(first, minutes) != minutes:
                asked = (
                    f"this says {minutes} minutes, and not {lengths[first]}. How long is a level?"
                )
                lengths[first] = int(columns.ask(row, None, "minutes", asked, "minutes") or 1)
        words = row.line
        for after, minutes in breaks_stated(words, len(played)).items():
            breaks[after] = row, BlindLevel(minutes=minutes, is_break=True)
            columns.used[row.number] = "break"
        if BREAK.search(words) and len(played) == len(found) and not breaks:
            asked = f"{quoted(words)} speaks of a break, but no row is one. What is to be done?"
            columns.ask(row, None, f"row {row.number}", asked, {OUT: "Import it without breaks"})
    for row in () if has_lengths or lengths else remarks:
        if _SPEAKS_OF_TIME.search(words := row.line) and not BREAK.search(words):
            asked = f"{quoted(words)} may give a length. How many minutes is a level?"
            lengths[1] = int(columns.ask(row, None, "minutes", asked, "minutes") or 1)
    timed, number, minutes = [], 0, 0
    for (row, level), (_, following) in zip(found, [*found[1:], *found[-1:]], strict=True):
        if not level.is_break:
            number += 1
            minutes = lengths.get(number, minutes)
        keeps_its_own = level.is_break or has_lengths
        timed.append((row, level if keeps_its_own else replace(level, minutes=minutes)))
        if number in breaks and not (level.is_break or following.is_break):
            timed.append(breaks[number])
    return timed


def _check_total(columns: Columns, levels: list[BlindLevel], below: list[Row]) -> None:
    playing = sum(level.minutes for level in levels if not level.is_break)
    whole = sum(level.minutes for level in levels)
    for row in below:
        text = columns.text(row, "minutes")
        stated = {*moments(text), length_in(text)} - {0}
        if is_total(row.filled[0]) and stated and not columns.stopped:
            columns.used[row.number] = "check"
            if not stated & {playing, whole, whole % 720}:
                columns.check_sum(row, "minutes", f"the lengths add up to {whole}, not {text}.")
