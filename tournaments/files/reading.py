"""The one reader of player lists, blind structures and payout tables."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from tournaments.files import delimited
from tournaments.files.columns import Column, Columns, Options
from tournaments.files.decoding import decode
from tournaments.files.headers import find_header
from tournaments.files.read_blinds import read_blinds
from tournaments.files.read_payouts import PayoutRow, read_payouts
from tournaments.files.read_players import PlayerRow, read_players
from tournaments.files.sheet import HEAD_ROWS, Sheet
from tournaments.rules.blinds import BlindLevel
from tournaments.rules.errors import invalid
from tournaments.rules.limits import MAX_FILE_BYTES
from tournaments.rules.money import money_string
from tournaments.rules.parsing import quoted, typed_number

KINDS = {"players": "a player list", "blinds": "a blind structure", "payouts": "a payout table"}
_READERS: dict[str, Callable[[Columns], list[Any]]] = {
    "players": read_players,
    "blinds": read_blinds,
    "payouts": read_payouts,
}
_OTHER_FORMATS = {
    rb"\xd0\xcf\x11\xe0": "an old .xls workbook, or one with a password",
    rb"%PDF-": "a PDF",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture",
    rb"\x1f\x8b|Rar!|7z\xbc": "a compressed archive",
    rb"\{\\rtf": "rich text",
    rb"(?i)(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html|table)": "a web page or XML",
    rb'\s*(\[\s*[{"]|\{\s*")': "JSON",
}


@dataclass
class Reading:
    """With `problems` there are no rows, but the rest still lets a preview offer corrections."""

    kind: str
    rows: list[Any] = field(default_factory=list)  # PlayerRow, BlindLevel or PayoutRow
    warnings: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    columns: list[Column] = field(default_factory=list)
    header_row: int = 0
    encoding: str = ""
    separator: str = ""
    sheet: str = ""
    sheets: list[str] = field(default_factory=list)
    last_row: int = 0
    repeats: int = 0  # rows that repeat a player's name, whether or not they were kept

    def checked(self) -> "Reading":
        if self.problems:
            raise invalid("file", "\n".join(self.problems))
        return self


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise invalid("file", f"The file is over {MAX_FILE_BYTES >> 20} MB. Split it into parts.")


def read_file(
    kind: str,
    content: bytes,
    options: Options | None = None,
    progress: Callable[[int], None] | None = None,
) -> Reading:
    """Raises if this is no table at all. Faults in its cells come back as `problems`."""
    options = options or Options()
    if kind not in KINDS:
        raise invalid("kind", f"{quoted(kind)} cannot be imported. Use players, blinds or payouts.")
    check_size(len(content))
    if content.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _read_workbook(kind, content, options, progress)
    for start, what in _OTHER_FORMATS.items():
        if re.match(start, content[:200]):
            raise invalid("file", f"This is {what}. Save it as .xlsx or CSV, or paste the table.")
    text, encoding, warning = decode(content, options.encoding, options.locale)
    if len(re.findall("[\x01-\x08\x0e-\x19]", text[:2000])) > 2 + len(text[:2000]) // 50:
        raise invalid("file", "This is not a table or a list. Save it as .xlsx or CSV.")
    sheet = delimited.split(text, _separator(kind, text, options))
    sheet.warnings += [warning] if warning else []
    return replace(_read_sheet(kind, sheet, options), encoding=encoding)


def row_as_json(row: PlayerRow | BlindLevel | PayoutRow, currency: str) -> dict[str, Any]:
    if isinstance(row, PlayerRow):
        return {"name": row.name, "email": row.email}
    if isinstance(row, BlindLevel):
        names = ("is_break", "small_blind", "big_blind", "ante", "minutes")
        return {name: getattr(row, name) for name in names}
    places: dict[str, Any] = {"place_from": row.place_from, "place_to": row.place_to}
    if row.entries:
        places = {"entries_from": row.entries[0], "entries_to": row.entries[1], **places}
    if row.percent is not None:
        return {**places, "percent": typed_number(row.percent)}
    return {**places, "amount": money_string(row.amount or 0, currency)}


def _read_workbook(
    kind: str, content: bytes, options: Options, progress: Callable[[int], None] | None
) -> Reading:
    from tournaments.files.workbook import Workbook  # openpyxl is slow to load

    book = Workbook(content)
    heads = {name: rows for name in book.names if (rows := book.sheet(name, HEAD_ROWS).rows)}
    if not heads:
        raise invalid("file", "The workbook is empty.")
    if options.sheet and options.sheet not in heads:
        names = ", ".join(map(quoted, heads))
        raise invalid("sheet", f"There is no sheet {quoted(options.sheet)}. Use one of {names}.")

    def fit(name: str) -> tuple[int, bool, bool]:
        titled = kind[:-1] in name.lower()
        return min(find_header(kind, heads[name])[1], 2), titled, len(heads[name]) > 2

    name = options.sheet or max(heads, key=fit)
    sheet = book.sheet(name, progress=progress)
    if len(heads) > 1 and not options.sheet:
        others = ", ".join(quoted(other) for other in heads if other != name)
        sheet.warnings.append(f"The sheet {quoted(name)} was read, and not {others}.")
    return replace(_read_sheet(kind, sheet, options), sheets=list(heads))


def _separator(kind: str, text: str, options: Options) -> str:
    """Try each on the first rows: the header decides, or else whichever reads without fault."""
    if options.separator and options.separator not in delimited.SEPARATORS:
        names = ", ".join(delimited.SEPARATORS)
        raise invalid("separator", f"{quoted(options.separator)} is not one of {names}.")
    if given := options.separator or delimited.declared_separator(text):
        return given
    start = text.lstrip()[:200_000]
    heads = {
        name: delimited.head(start, name)
        for name, char in delimited.SEPARATORS.items()
        if name == "none" or (char in start and (name, kind) != ("space", "players"))
    }
    if broken := [name for name, head in heads.items() if not head.rows]:
        return broken[0]
    named = {name: find_header(kind, head.rows)[1] for name, head in heads.items()}
    if max(named.values()) > max(1, named.get("space", 0) - 1):
        return max(named, key=lambda name: (named[name] > 1 and name != "space", named[name]))

    def fault(name: str) -> tuple[bool, bool]:
        if not _splits_well(kind, start, heads[name], named.get("none", 0) > 0):
            return True, True
        return False, bool(_read_sheet(kind, heads[name], Options(locale=options.locale)).problems)

    if kind == "players":  # any line can be a name, so reading without fault proves nothing
        usable = [name for name in heads if not fault(name)[0]]
        return max(usable, key=lambda name: sum(row.width > 1 for row in heads[name].rows))
    return min(heads, key=fault)


def _splits_well(kind: str, text: str, head: Sheet, one_header: bool) -> bool:
    rows = head.rows
    split = [row for row in rows if row.width > 1]
    if head.separator == "none":
        return True
    if kind != "players":
        return len(split) * 2 >= len(rows)
    if any("@" in cell and " " not in cell for row in split for cell in row.cells[1:]):
        return True
    if head.separator == "comma":
        # "Quill, Mara" is one name, where "Mara,Quill" is two cells.
        spaced = all(row.width <= 2 for row in rows) and not re.search(r",[^ ]", text[:2000])
        return (rows[0].width > 1 or not one_header) and not spaced and len(split) * 2 > len(rows)
    return len(split) * 2 >= len(rows)


def _read_sheet(kind: str, sheet: Sheet, options: Options) -> Reading:
    if not sheet.rows:
        raise invalid("file", "The file is empty.")
    columns = Columns(kind, sheet, options)
    if not columns.chosen and not columns.fields:
        for other, what in KINDS.items():
            if find_header(other, sheet.rows)[1] > 1 and other != kind:
                columns.problems.add(f"This looks like {what}, not {KINDS[kind]}.")
    rows = [] if columns.problems.count else _READERS[kind](columns)
    if not rows and not columns.problems.count:
        columns.problems.add(f"The file has no {kind} to import.")
    columns.report_unread()
    return Reading(
        kind,
        [] if columns.problems.count else rows,
        sheet.warnings + columns.warnings.sentences(),
        columns.problems.sentences(),
        columns.describe(),
        columns.header.number,
        separator=sheet.separator,
        sheet=sheet.name,
        last_row=columns.body[-1].number if columns.body else 0,
        repeats=columns.repeats,
    )
