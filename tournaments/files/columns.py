"""A sheet with its columns understood: what each cell is used for, and what is wrong or open."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from tournaments.files.headers import FIELDS, field_of, find_header, plain, under_groups
from tournaments.files.layout import Options, signature, within
from tournaments.files.questions import OUT, Question, Questions
from tournaments.files.worksheet import (
    HEAD_ROWS,
    SPREADSHEET_ERROR,
    Row,
    Worksheet,
    collapse,
    column_letter,
    too_long,
)
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.limits import MAX_FILE_ROWS
from tournaments.rules.parsing import quoted

T = TypeVar("T")

MOST_MESSAGES = 50
NOTHING = re.compile(r"[-–—./]*|n/?a|none|null|no|nil", re.IGNORECASE)
YES = ("yes", "y", "true", "x", "1", "ja", "wahr", "oui", "si", "sim", "✓", "✔", "✅")
NO = ("n", "false", "0", "nein", "falsch", "non", "nee", "nej", "nao", "nie", "✗", "❌")
# In `Options.columns`, "?" leaves a column to the reader, and "name?" is the reader's own guess.
UNSAID = "?"
_TOTAL = re.compile(
    r"(?:(?:grand|sub) ?)?(?:totals?|totale|totaal|sum|summe|gesamt|итого)"
    r"(?: (?:players|entries|prizes?|prize|pool|money|payouts?|paid|out|time|minutes|length))*"
    r"(?: \d[\d ]*\w*)?"
    r"|\d+ (?:players|entries|attendees)(?: total)?|prize ?pool(?: \d[\d ]*)?"
    r"|\d[\d ]*k? (?:guaranteed|gtd|prize ?pool)"
)
_MAY_BE_TOTAL = re.compile(r"tot|sum|gesamt|итого|pool|\d.*(play|entr|atte|guar|gtd)")
_UNIT = re.compile(r"[-–%$€£]?|[(\[].*[)\]]|chips|min(s|utes)?|usd|eur|text", re.IGNORECASE)
_MANY_COLUMNS = {"status", "refunded", "grid"}


class Column(NamedTuple):
    letter: str
    header: str
    field: str
    samples: list[str]
    said: bool  # True if the director chose the field, and the reader did not guess it.


@dataclass
class Messages:
    """The first few in full and a count of the rest, so that a bad file costs no more to read."""

    shown: list[str] = field(default_factory=list)
    count: int = 0

    def add(self, sentence: str) -> None:
        self.count += 1
        if self.count <= MOST_MESSAGES:
            self.shown.append(sentence)

    def sentences(self) -> list[str]:
        more = self.count - len(self.shown)
        return [*self.shown, f"There are {more:,} more like these."] if more else self.shown


class Columns:
    """A cell is used if its row is in `used` and its column in `fields`. The rest is left out."""

    def __init__(
        self,
        kind: str,
        sheet: Worksheet,
        options: Options,
        questions: Questions,
        header: int | None,
    ) -> None:
        self.kind, self.sheet, self.options, self.questions = kind, sheet, options, questions
        self.warnings, self.problems = Messages(), Messages()
        index = self._header_index(header)
        self.header = Row(0, ()) if index is None else sheet.rows[index]
        self.above = sheet.rows[: index or 0]
        self.body = sheet.rows[0 if index is None else index + 1 :]
        if len(self.body) > MAX_FILE_ROWS:
            raise too_long()
        if options.last_row:
            self.body = [row for row in self.body if row.number <= options.last_row]
        for skipped in options.skip_rows:
            self.body = [row for row in self.body if row.number not in skipped]
        self.repeats = 0
        if self.header.cells and self.body and all(map(_UNIT.fullmatch, self.body[0].cells)):
            self.body = self.body[1:]
        self.width = max((len(row.cells) for row in (self.header, *self.body)), default=0)
        self._as_written = self.body
        self.used: dict[int, str] = {}  # By row: its one meaning, or "" if read by its columns.
        self.dropped: set[tuple[int, int]] = set()  # the row and column of a cell that is left out
        self.fields: dict[int, str] = {}
        self._first: dict[str, int] = {}
        questions.header = signature(kind, self.header)
        said = self._said()
        self.settled = set(said)  # The columns that the readers must not guess again.
        self.chosen = bool(said) and (options.columns is not None or len(said) == self.width)
        unsaid = self._named_by_header() if not said or len(said) < self.width else {}
        for column, name in sorted((unsaid | said).items()):
            # Past results can have several columns of any field.
            (self.take_once if name and kind != "history" else self.take)(column, name)

    def _header_index(self, number: int | None) -> int | None:
        if not number:
            return find_header(self.kind, self.sheet.rows)[0] if number is None else None
        for index, row in enumerate(self.sheet.rows):
            if row.number == number:
                return index
        raise invalid("header_row", f"Row {number} is empty, so it cannot be the header.")

    def _said(self) -> dict[int, str]:
        """The fields that the director gave the columns, now or for a file with this header."""
        about = [f"field {self._known_as(column)}" for column in range(self.width)]
        if (names := self.options.columns) is None:
            recalled = enumerate(map(self.questions.recall, about))
            said = {c: name for c, name in recalled if name == "" or name in FIELDS[self.kind]}
            if said:
                self.warnings.add("The columns are read as you chose for this header before.")
            return {column: name or "" for column, name in said.items()}
        said = {}
        for column, name in enumerate([*names, *[""] * self.width][: self.width]):
            if name.removesuffix(UNSAID) not in ("", *FIELDS[self.kind]):
                known = ", ".join(FIELDS[self.kind])
                raise invalid("columns", f"{quoted(name)} is not a field. Use one of {known}.")
            if name != UNSAID:
                said[column] = name.removesuffix(UNSAID)
            if not name.endswith(UNSAID):
                self.questions.learn(about[column], name)
        return said

    def _known_as(self, column: int) -> str:
        """A column's name in remembered answers. It changes if, say, amounts become percentages."""
        header = self.header.cell(column)
        cells = " ".join(row.cell(column)[:40] for row in self.body[:HEAD_ROWS])
        signs = "".join(sorted(set(re.findall(r"[%$€£]|(?<=\d):", cells))))
        return (header if header and self.header.cells.count(header) == 1 else f"#{column}") + signs

    def _named_by_header(self) -> dict[int, str]:
        group = self.above[-1] if self.above and len(self.above[-1].filled) > 1 else Row(0, ())
        heads = [self.header.cell(column) or group.cell(column) for column in range(self.width)]
        heads = under_groups(heads, group) if self.kind == "blinds" else heads
        matches = enumerate(field_of(self.kind, head[:200]) for head in heads)
        found = [(match[1], column, match[0]) for column, match in matches if match]
        # Of two columns with one meaning, a shorter one across a gap is in a side panel, if it
        # only repeats some of the other's names.
        found = [
            (looseness, column, name)
            for looseness, column, name in found
            if not any(name == same and self._is_beside(column, main) for _, main, same in found)
        ]
        if any(not self.header.cell(column) for _, column, _ in found):
            self.used[group.number] = "header"
        surest = {name: looseness for looseness, _, name in sorted(found, reverse=True)}
        return {c: name for looseness, c, name in found if surest[name] == looseness}

    def _length_of(self, column: int) -> int:
        return sum(bool(row.cell(column)) for row in (self.header, *self.body[:HEAD_ROWS]))

    def _is_beside(self, column: int, main: int) -> bool:
        gap = not all(map(self._length_of, range(*sorted((column, main)))))
        if self.kind != "players" or not gap or self._length_of(column) >= self._length_of(main):
            return False
        listed = {row.cell(main) for row in self.body}
        return all(row.cell(column) in listed or not row.cell(column) for row in self.body[:3])

    def take_once(self, column: int, name: str) -> None:
        first = self.column(name)
        if first is None or name in _MANY_COLUMNS:
            self.take(column, name)
        elif any(row.cell(column) not in ("", row.cell(first)) for row in self.body):
            both = f"{self.name(first)} and {self.name(column)}"
            cause = f"Both {both} are “{FIELDS[self.kind][name][0]}”."
            if name in ("email", "phone", "note") and not self.chosen:
                self.warnings.add(f"{cause} The first was read.")
            else:
                self.problems.add(f"{cause} Choose one, or put them in one column.")

    def take(self, column: int, name: str) -> None:
        """Reads the column as the field `name`. An empty name leaves the column out."""
        self.fields = {c: field for c, field in {**self.fields, column: name}.items() if field}
        self._first = {name: column for column, name in sorted(self.fields.items(), reverse=True)}

    def drop_side_panels(self) -> None:
        """Forget whatever an empty column sets apart from the columns that are read."""
        if not self.fields:
            return
        gaps = [column for column in range(self.width) if not self._length_of(column)]
        left = max((gap for gap in gaps if gap < min(self.fields)), default=0)
        right = min((gap for gap in gaps if gap > max(self.fields)), default=self.width)
        if (left, right) != (0, self.width):
            cut = within(self.body, range(self.sheet.rows[-1].number + 1), range(left, right))
            self.body = [row for row in cut if row.cells[left:] != self.header.cells[left:right]]

    def header_is_title(self) -> None:
        """A lone "Blinds" or "Payouts" over several columns names the table, not a column."""
        self.above = [*self.above, self.header] if self.header.cells else self.above
        self.header, self.fields, self._first = Row(0, ()), {}, {}

    def column(self, name: str) -> int | None:
        return self._first.get(name)

    def has(self, *names: str) -> bool:
        return not self._first.keys().isdisjoint(names)

    def text(self, row: Row, column: str | int) -> str:
        text = row.cell(self._first.get(column) if isinstance(column, str) else column)
        return collapse(text) if "\n" in text else text

    def name(self, column: int) -> str:
        header = self.header.cell(column)
        return f"column {column_letter(column)}" + (f" ({collapse(header)[:40]})" if header else "")

    def where(self, row: Row, column: str | int | None = None) -> str:
        column = self.column(column) if isinstance(column, str) else column
        return f"Row {row.number}" + ("" if column is None else f", {self.name(column)}")

    def problem(self, row: Row, column: str | int | None, cause: str) -> None:
        self.problems.add(f"{self.where(row, column)}: {cause}")

    def warn(self, row: Row, column: str | int | None, cause: str) -> None:
        self.warnings.add(f"{self.where(row, column)}: {cause}")

    def leave_out(self, row: Row, why: str) -> None:
        self.used[row.number] = OUT
        self.warn(row, None, f"{quoted(row.line)} was left out, as {why}.")

    def drop(self, row: Row, name: str, cause: str) -> None:
        self.dropped.add((row.number, self._first.get(name, 0)))
        self.warn(row, name, f"{quoted(self.text(row, name))} {cause}, so it was left out.")

    def ask(
        self,
        row: Row,
        column: str | int | None,
        key: str,
        text: str,
        choices: dict[str, str] | str,
        usual: str = "",
    ) -> str:
        """The answer, or "" while there is none. `choices` may name what is to be typed.

        An answer about a row or about namesakes, or one that is typed, is not remembered.
        """
        at = self.column(column) if isinstance(column, str) else column
        text = f"{self.where(row, at)}: {text}" if row.number else text
        question = Question(key[:80], text, {}, answer=usual, row=row.number, column=at)
        if isinstance(choices, str):
            return self.questions.ask(question._replace(typed=choices))
        of_namesakes = self.kind == "players" and key.startswith("name ")
        about = "" if key.startswith("row ") or of_namesakes else key
        if key.startswith("column ") and at is not None:
            about = f"column {self._known_as(at)}"
        return self.questions.ask(question._replace(choices=choices), about)

    def ask_column(self, row: Row, column: int, cause: str, *names: str) -> None:
        """Reads the column as whichever of `names` the director says that it is."""
        if column not in self.settled:
            choices = {name: FIELDS[self.kind][name][0] for name in names} | {OUT: "Leave it out"}
            key = f"column {column_letter(column)}"
            answer = self.ask(row, column, key, f"{cause} What is this column?", choices)
            self.take(column, "" if answer == OUT else answer)
            self.settled |= {column} if answer else set()

    def check_sum(self, row: Row, column: str | int | None, cause: str) -> None:
        """The file disagrees with itself, so a row may be missing or misread."""
        choices = {"rows": "The rows are right: import them"}
        self.ask(row, column, f"row {row.number}", f"{cause} Are the rows right?", choices)

    def missing(self, what: str) -> None:
        where = f"Row {self.header.number}, the header, has" if self.header.cells else "There is"
        if not self.stopped:
            self.problems.add(f"{where} no column of {what}. Add a header, or choose the column.")

    @property
    def stopped(self) -> bool:
        return bool(self.problems.count or self.questions.open)

    def read(
        self, row: Row, column: str | int, parse: Callable[[str], T], part: str = ""
    ) -> T | None:
        """The value of the cell, or of a `part` of it, or None once its problem is recorded."""
        text = self.text(row, column)
        try:
            if SPREADSHEET_ERROR.fullmatch(text):
                raise invalid("file", f"{quoted(text)} is a spreadsheet error, not a value.")
            return parse(part or text)
        except RuleError as error:
            self.problem(row, column, error.detail if text else "it is empty.")
            return None

    def rows(self) -> Iterator[Row]:
        """The body, without repeats of the header, and refusing rows that a separator has split."""
        header = self.header
        for row in self.body:
            if row.cells == header.cells and len(header.filled) > 1:
                continue
            spills = 0 < header.width < len(row.cells) and len(header.filled) > 1
            if spills and self.sheet.separator in ("comma", "semicolon") and not self.chosen:
                advice = f"If a value has a {self.sheet.separator} in it, put it in quotes."
                cause = f"{quoted(row.cells[-1])} is past the last header. {advice}"
                self.problem(row, header.width, cause)
            else:
                yield row

    def describe(self, width: int) -> list[Column]:
        asked = self.questions.asked.values()
        guessed = {at for at, name in enumerate(self.options.columns or ()) if UNSAID in name[1:]}
        unsaid = {q.column for q in asked if q.key.startswith("column ") and not q.answer}
        return [
            Column(
                column_letter(column),
                self.header.cell(column)[:80],
                UNSAID if column in unsaid else self.fields.get(column, ""),
                [row.cell(column)[:80] for row in self._as_written[:20] if row.cell(column)][:3],
                column in self.settled and column not in guessed,
            )
            for column in range(width)
        ]

    def unread(self) -> list[int]:
        rows = self._as_written
        others = (column for column in range(self.width) if column not in self.fields)
        return [at for at in others if any(row.cell(at) and not is_remark(row) for row in rows)]

    def report_unread(self) -> None:
        if len(self.fields) > 1 and not (self.header.cells or self.chosen):
            labels = (FIELDS[self.kind][name][0].lower() for _, name in sorted(self.fields.items()))
            self.warnings.add(f"With no header, the columns were read as: {', '.join(labels)}.")
        unread = [self.name(column) for column in self.unread()]
        if unread and self.fields and not self.chosen:
            more = f" and {len(unread) - 8} more" if len(unread) > 8 else ""
            self.warnings.add(f"Not read: {', '.join(unread[:8])}{more}.")


def is_total(text: str) -> bool:
    # The first pattern only saves time: it rules out most cells before `plain` has to run.
    may_be = len(text) < 40 and _MAY_BE_TOTAL.search(text.lower())
    return bool(may_be and _TOTAL.fullmatch(plain(text)))


def is_remark(row: Row) -> bool:
    """Words across the table, such as "Day 2" or a footnote, rather than a broken row."""
    return len(row.filled) == 1 and bool(re.search(r"[^\W\d]{3}", row.filled[0]))
