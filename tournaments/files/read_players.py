"""A player list: who is on it, their details, and which rows repeat a person."""

import re
from contextlib import suppress
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from tournaments.files.columns import NOTHING, YES, Columns, is_total
from tournaments.files.headers import plain
from tournaments.files.history.sheet_dates import looks_like_date
from tournaments.files.name_lists import EMAIL, has_capitals, is_label, is_odd_name, is_title
from tournaments.files.player_details import country_in, first_and_last, is_surname_first
from tournaments.files.questions import OUT
from tournaments.files.who_is_coming import end_at_next_table, is_coming, statuses
from tournaments.files.worksheet import (
    HEAD_ROWS,
    SPREADSHEET_ERROR,
    YEAR,
    Row,
    collapse,
    has_figure,
    mostly,
)
from tournaments.rules.limits import MAX_NAME, MAX_REASON
from tournaments.rules.parsing import quoted

_NAME_FIELDS = ("name", "first_name", "last_name", "nickname")
_LONGEST = {"nickname": MAX_NAME, "phone": 40, "note": MAX_REASON, "payment_handle": MAX_NAME}
_PHONE = re.compile(r"\+?(?:[ ()./-]*\d){7,15}")
_EMPTY_LINE = re.compile(r"\d+[.)]")  # of a numbered list
_FIGURE = re.compile(r"[\W\d]*\d\W*")
_GARBLED = re.compile("\ufffd|[ÃÐ][\x80-¿]")
_TICK = re.compile(r"(?i)yes|no|(un)?paid")
_WORDS = re.compile(r"[^\W\d]{2} [^\W\d]{2}")


class PlayerRow(NamedTuple):
    """A tuple, since a list can have 100,000 and a frozen dataclass is slow to build."""

    row: int
    name: str
    email: str = ""
    nickname: str = ""
    phone: str = ""
    note: str = ""
    nickname_only: bool = False
    number: str = ""  # the file's own, which tells namesakes apart
    first_name: str = ""
    last_name: str = ""
    country: str = ""
    payment_handle: str = ""


def read_players(columns: Columns) -> list[PlayerRow]:
    if not columns.header.cells:
        _drop_title(columns)
    if len(columns.settled) < columns.width:
        _guess_columns(columns)
    if not columns.has(*_NAME_FIELDS):
        columns.missing("names")
        return []
    name = next(column for field in _NAME_FIELDS if (column := columns.column(field)) is not None)
    columns.drop_side_panels()
    if not (columns.options.last_row or columns.has("nickname_only")):
        end_at_next_table(columns, name)
    given = [f for f in _NAME_FIELDS[:3] if any(columns.text(row, f) for row in columns.body)]
    if given in (["first_name"], ["last_name"]):
        columns.warnings.add(f"The file has only {given[0].replace('_', ' ')}s.")
    worded = [row for row in columns.body[:HEAD_ROWS] if _WORDS.search(" ".join(row.cells))]
    if len(worded) > 3 and not columns.chosen and mostly(lambda r: not _name(columns, r), worded):
        cause = "most rows have no name here. Choose the header row and the column of names."
        columns.problem(worded[0], name, cause)
    marks = statuses(columns, name)
    numbered = _is_numbered(columns, columns.body)
    capitals = has_capitals([row.cell(name) for row in columns.body[:HEAD_ROWS]])
    found = []
    for row in columns.rows():
        odd = (numbered and not row.cell(2)) or is_odd_name(row.cell(name), capitals)
        if player := _player(columns, row, marks, odd):
            found.append((row, player))
        elif (asked := columns.questions.asked.get(f"row {row.number}")) and asked.answer == "end":
            break
    players = _without_repeats(columns, found)
    columns.used.update({player.row: "" for player in players})
    _check_count(columns, len(players), len(found))
    return players


def _check_count(columns: Columns, players: int, rows: int) -> None:
    """A line such as "12 players" says how many names there should be."""
    for row in (*columns.above, *columns.body[:3], *columns.body[-3:]):
        said = plain(row.line)
        if len(row.filled) == 1 and re.fullmatch(r"[^\W\d]+ \d+", said):
            said += " players"  # "Total: 5" has no column to be the sum of
        stated = re.fullmatch(
            r"(?:\w+ (?=\d))?(\d+) [^\W\d]+|(?:total|number of) players (\d+)", said
        )
        if stated and (is_total(said) or stated[2]) and not columns.stopped:
            columns.used[row.number] = "check"
            if not players <= int(stated[1] or stated[2]) <= max(rows, players):
                columns.check_sum(row, None, f"it says {quoted(said)}, but {players:,} were read.")


def _without_repeats(columns: Columns, found: list[tuple[Row, PlayerRow]]) -> list[PlayerRow]:
    """A log names a player many times. A list may hold namesakes, or one person twice."""
    unread = columns.unread()
    has_more = bool(unread) or columns.has("number", "country", "payment_handle")
    if not (has_more or columns.has("phone")) or columns.has("nickname_only"):  # our own export
        return [player for _, player in found]
    names = [plain(player.name) or player.name for _, player in found]
    sample = [row for row, _ in found[:HEAD_ROWS]]
    timed = any(mostly(_is_time, [row.cell(column) for row in sample]) for column in unread)
    is_log = timed and len(set(names)) * 4 <= len(names) * 3
    first: dict[tuple[str, str], PlayerRow] = {}
    players = []
    for (row, player), name in zip(found, names, strict=True):
        kept = first.setdefault((name, player.email.casefold()), player)
        if not has_more and (kept.email or not kept.phone or kept.phone != player.phone):
            kept = player  # Matching shows these as likely duplicates, or as repeated rows.
        columns.repeats += kept is not player
        answer = "different"
        if kept is not player and not columns.options.keep_repeats:
            repeats = f"{quoted(player.name)} repeats row {kept.row}"
            if kept.number != player.number:
                repeats += ", with another number"
            answer = "same"
            if kept.number != player.number or not (is_log or kept.email or kept.number):
                choices = {"same": "One person", "different": "Different people"}
                asked = f"{repeats}. Is that one person?"
                answer = columns.ask(row, None, f"name {name}", asked, choices)
            if answer == "same":
                columns.warn(row, None, f"{repeats}, and is read as one player.")
        if answer != "same":
            players.append(player)
    return players


def _is_numbered(columns: Columns, rows: list[Row]) -> bool:
    """`split_names` puts what stood before a pasted name, such as "1.", in the third cell."""
    return columns.sheet.names_first and mostly(lambda row: row.cell(2), rows)


def _is_time(text: str) -> bool:
    return bool(re.search(r"\d:\d\d", text)) or looks_like_date(text)


def _drop_title(columns: Columns) -> None:
    while len(columns.body) > 1 and columns.options.header_row is None:
        first, below = columns.body[0], columns.body[1:HEAD_ROWS]
        text = first.line[:200]
        alone = len(first.filled) == 1 and not EMAIL.search(text)
        unlike = YEAR.search(text) or _is_time(text) or all(len(row.filled) > 1 for row in below)
        # A line above a numbered list is a title, unless the numbers start at 2.
        heads_list = _is_numbered(columns, below) and below[0].cell(2)[:1] != "2"
        set_apart = (below[0].number > first.number + 1 and unlike) or heads_list
        title = alone and (set_apart or is_title(text))
        if first.number > 10 or not (title or _heads_figures(first, below)):
            return
        columns.leave_out(first, "it looks like a title")
        columns.above, columns.body = [*columns.above, first], columns.body[1:]


def _heads_figures(row: Row, below: list[Row]) -> bool:
    """A header in unknown words: "Standings, Points" over full names and figures."""
    scored = all(" " in under.cell(0) and under.cell(1)[:1].isdigit() for under in below)
    return scored and " " not in row.cell(0) and row.cell(1).istitle()


def _guess_columns(columns: Columns) -> None:
    sample = columns.body[:HEAD_ROWS]
    wordy: dict[int, list[str]] = {}
    for column in range(columns.width):
        cells = [row.cell(column) for row in sample if row.cell(column)]
        if column in columns.fields or column in columns.settled or not cells:
            continue
        if mostly(EMAIL.fullmatch, cells):
            if not columns.has("email") and not columns.header.cell(column):
                columns.take(column, "email")
        elif columns.header.cell(column):
            continue
        elif mostly(_PHONE.fullmatch, cells) and not mostly(looks_like_date, cells):
            if not columns.has("phone"):
                columns.take(column, "phone")
        elif mostly(lambda cell: re.search(r"[^\W\d]", cell) and not _TICK.fullmatch(cell), cells):
            wordy[column] = cells
    if columns.sheet.names_first:
        wordy = {0: wordy[0]} if 0 in wordy else {}
    if not wordy or columns.has(*_NAME_FIELDS):
        _guess_surnames(columns, wordy)
        return
    first, *others = wordy
    if len(wordy[first]) * 2 <= len(sample):
        return
    full_names = [column for column in wordy if mostly(lambda cell: " " in cell, wordy[column])]
    if len(sample) == 1 and len(others) > 1:
        columns.problem(
            sample[0], None, "this could be one player or several. Put one on each line."
        )
    elif len(full_names) > 1 and not mostly(has_figure, wordy[full_names[1]]):
        both = f"both {columns.name(full_names[0])} and {columns.name(full_names[1])}"
        for column in full_names:
            columns.ask_column(sample[0], column, f"{both} could be the names.", "name", "note")
        if list(columns.fields.values()).count("name") > 1:
            columns.problem(sample[0], None, f"{both} are names. Put them in one column.")
    elif first + 1 in others and first not in full_names:
        columns.take(first, "first_name")
        columns.take(first + 1, "last_name")
    else:
        columns.take(first, "name")


def _guess_surnames(columns: Columns, unlabelled: dict[int, list[str]]) -> None:
    """A header "Name" merged across first and last names."""
    name = columns.column("name")
    if name is None or name + 1 not in unlabelled or columns.has("last_name"):
        return
    if not mostly(lambda cell: " " in cell, [row.cell(name) for row in columns.body[:HEAD_ROWS]]):
        columns.take(name + 1, "last_name")


def _player(
    columns: Columns, row: Row, marks: dict[int, dict[str, Row]], odd: bool
) -> PlayerRow | None:
    name, email = _name(columns, row), columns.text(row, "email")
    # A row with a player number is somebody, whatever they are called.
    number, first = columns.text(row, "number"), row.cells[0] or row.filled[0]
    if not number and "@" not in email and (is_label(name) or (first != name and is_total(first))):
        columns.leave_out(row, "it is a label or a total, and not a name")
        return None
    if not email and "@" in name and (beside := EMAIL.search(name[:400])):
        rest = collapse(name.replace(f"<{beside[0]}>", "").replace(beside[0], ""))
        if not columns.has("email"):
            name, email = rest.removesuffix("()").strip(' ,;:-"'), beside[0]
    for column, values in marks.items():
        if row.cell(column) in values and not is_coming(columns, row, name, column):
            return None
    if not (name or email) or _EMPTY_LINE.fullmatch(name):
        columns.leave_out(row, "it has no name")
        return None
    name_field = next(field for field in _NAME_FIELDS if columns.has(field))
    if fault := _name_fault(name, numbered=bool(number)):
        columns.problem(row, name_field, fault)
        return None
    written = row.cell(columns.column(name_field))
    if "\n" in written or (odd and not (number or email)):
        asked = f"{quoted(name)} does not look like one name. Is it a player?"
        choices = {
            "player": "A player",
            OUT: "No: leave it out",
            "end": "No: the list ends above it",
        }
        if columns.ask(row, name_field, f"row {row.number}", asked, choices) in (OUT, "end"):
            return None
    if _GARBLED.search(name):
        columns.warn(row, name_field, f"{quoted(name)} looks garbled. Check the file's encoding.")
    nickname = phone = note = handle = ""
    if columns.has(*_LONGEST):
        nickname, phone, note, handle = (_detail(columns, row, field) for field in _LONGEST)
    email = email and _email(columns, row, email)
    nickname = "" if nickname == name and not columns.has("name") else nickname
    private = bool(nickname) and plain(columns.text(row, "nickname_only")) in YES
    more = ("", "", "", handle)
    if "," in written or columns.has("first_name", "last_name", "country"):
        more = (*first_and_last(columns, row, name), country_in(columns, row), handle)
    return PlayerRow(row.number, name, email, nickname, phone, note, private, number, *more)


def _name(columns: Columns, row: Row) -> str:
    name = columns.text(row, "name")
    if name and columns.has("nickname_only"):
        return name  # In our own export, the name is not made of the first and last names.
    if is_surname_first(columns, name):
        last, _, first = name.partition(",")
        return collapse(f"{first} {last}")
    if not columns.has("first_name", "last_name"):
        return name if columns.has("name") else columns.text(row, "nickname")
    first, middle, last = (
        columns.text(row, f"{part}_name") for part in ("first", "middle", "last")
    )
    # Beside "Surname" or "Vorname", a column called "Name" is the other half unless it has both.
    if not columns.has("first_name"):
        first, last = name, "" if f" {name}".endswith(f" {last}") and name != last else last
    elif not columns.has("last_name"):
        first, last = "" if f"{name} ".startswith(f"{first} ") and name != first else first, name
    return collapse(f"{first} {middle} {last}") or name or columns.text(row, "nickname")


def _name_fault(name: str, *, numbered: bool) -> str:
    if not name:
        return "there is an email address but no name."
    if not numbered:
        if "#" in name and (error := next(filter(SPREADSHEET_ERROR.fullmatch, name.split()), "")):
            return f"{quoted(error)} is a spreadsheet error, not a name."
        if _FIGURE.fullmatch(name[:MAX_NAME]):
            advice = "Choose the column of names, or the last row."
            return f"{quoted(name)} is a figure, not a name. {advice}"
        if looks_like_date(name):
            advice = "Choose the names, or swap rows and columns."
            return f"{quoted(name)} is a date, not a name. {advice}"
    if len(name) > MAX_NAME:
        return f"{quoted(name)} is longer than {MAX_NAME} characters."
    return ""


def _email(columns: Columns, row: Row, text: str) -> str:
    email = text.removeprefix("mailto:").strip("<>")
    if len(email) <= 254:
        with suppress(ValidationError):
            validate_email(email)
            return email
    if not NOTHING.fullmatch(text):
        columns.drop(row, "email", "is not an email address")
    return ""


def _detail(columns: Columns, row: Row, field: str) -> str:
    if not (text := columns.text(row, field)):
        return ""
    if SPREADSHEET_ERROR.fullmatch(text):
        columns.drop(row, field, "is a spreadsheet error")
        return ""
    if len(text) > _LONGEST[field]:
        columns.problem(row, field, f"{quoted(text)} is longer than {_LONGEST[field]} characters.")
    return text
