import re
from contextlib import suppress
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from tournaments.files.columns import NOTHING, YES, Columns, is_total
from tournaments.files.headers import plain
from tournaments.files.name_lists import EMAIL, end_at_next_table
from tournaments.files.worksheet import HEAD_ROWS, SPREADSHEET_ERROR, YEAR, Row, collapse, mostly
from tournaments.rules.limits import MAX_NAME, MAX_REASON
from tournaments.rules.names import fold
from tournaments.rules.parsing import quoted

_NAME_FIELDS = ("name", "first_name", "last_name", "nickname")
_LONGEST = {"nickname": MAX_NAME, "phone": 40, "note": MAX_REASON}
_PHONE = re.compile(r"\+?(?:[ ()./-]*\d){7,15}")
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4}")
_LABEL = re.compile(
    r"(?i)(table|week|night|game|round|flight|group|day) \d+|[^:]{1,30}:|winnings|average|points"
    r"|(buy.?in|re.?buy|add.?on|payout|prize)s?( money| fund)?"
    r"|(number of )?(players|entries)|pot|rake|start|durchschnitt|\(?empty\)?"
)
_TITLE = re.compile(
    r"#.*|.*:|.*\b(players|list|roster|tournament|poker|league|report|sign.?ups?|registrations?"
    r"|entrants|attendees|teilnehmer\w*)\b.*",
    re.IGNORECASE,
)
_TICK = re.compile(r"(?i)yes|no|(un)?paid")
_WORDS = re.compile(r"[^\W\d]{2} [^\W\d]{2}")
_NOT_IN_NAMES = re.compile(r"[\d;:|$€£%]| [-–—] |\w \w+, \w+ \w| (un)?paid$")
_DATED = re.compile(r"\d{4}|\d[./-]\d|(mon|tues|wednes|thurs|fri|satur|sun)day", re.IGNORECASE)
_FOOTNOTE = re.compile(r"(?i)(exported|generated|printed|page \d+|source:|note:) .*|[#*] .*\s.*")
_NOT_COMING = re.compile(
    r"(?:fully |order |ticket )?(?:refund(?:ed)?|cancell?ed|void(?:ed)?|deleted|declined|rejected"
    r"|withdrawn|transferred|failed|expired|chargeback)(?: .*)?|not (?:attending|going|coming)|no"
    r"|storniert|erstattet|abgesagt|annulee?|remboursee?|cancelado|reembolsado"
)
_UNSURE = re.compile(r".*(wait|pending|unpaid|not paid|maybe|partial|invited|no show).*")


@dataclass(frozen=True, slots=True)
class PlayerRow:
    row: int
    name: str
    email: str = ""
    nickname: str = ""
    phone: str = ""
    note: str = ""
    nickname_only: bool = False
    number: str = ""  # the file's own, which tells namesakes apart


def read_players(columns: Columns) -> list[PlayerRow]:
    if not columns.header.cells:
        _drop_title(columns)
    if not columns.chosen:
        _guess_columns(columns)
    if not columns.has(*_NAME_FIELDS):
        if not columns.problems.count:
            columns.missing("names")
        return []
    name = next(column for field in _NAME_FIELDS if (column := columns.column(field)) is not None)
    columns.drop_side_panels()
    if not columns.options.last_row and not columns.has("number"):
        end_at_next_table(columns, name)
    given = [f for f in _NAME_FIELDS[:3] if any(columns.text(row, f) for row in columns.body)]
    if given in (["first_name"], ["last_name"]):
        columns.warnings.add(f"The file has only {given[0].replace('_', ' ')}s.")
    players = [player for row in columns.rows() if (player := _player(columns, row))]
    _check_names(columns, players, name)
    return _without_repeats(columns, players)


def _check_names(columns: Columns, players: list[PlayerRow], name: int) -> None:
    worded = [row for row in columns.body[:HEAD_ROWS] if _WORDS.search(" ".join(row.cells))]
    if len(worded) > 3 and not columns.chosen and mostly(lambda r: not _name(columns, r), worded):
        cause = "most rows have no name here. Choose the header row and the column of names."
        columns.problem(worded[0], name, cause)
    odd = [player for player in players if not player.number and _NOT_IN_NAMES.search(player.name)]
    if odd:
        more = f", like {len(odd) - 1:,} more" if len(odd) > 1 else ""
        columns.warnings.add(
            f"Row {odd[0].row}: {quoted(odd[0].name)} may hold more than a name{more}. "
            "If so, choose the separator or the columns, or mend the row."
        )


def _without_repeats(columns: Columns, players: list[PlayerRow]) -> list[PlayerRow]:
    """A log or a season's results names a player many times. A plain list may hold namesakes."""
    if not columns.unread():
        return players
    first: dict[tuple[str, ...], PlayerRow] = {}
    for p in players:
        kept = first.setdefault(
            (fold(p.name), p.email.casefold(), p.nickname, p.phone, p.note, p.number), p
        )
        columns.repeats += kept is not p
        if kept is not p and not columns.options.keep_repeats:
            advice = " If they are different people, choose to keep repeated names."
            columns.warnings.add(
                f"Row {p.row}: {quoted(p.name)} repeats row {kept.row}, and is read as one player."
                + advice * (columns.repeats == 1)
            )
    return players if columns.options.keep_repeats else list(first.values())


def _drop_title(columns: Columns) -> None:
    while len(columns.body) > 1 and columns.options.header_row is None:
        first, below = columns.body[0], columns.body[1:HEAD_ROWS]
        text = " ".join(first.filled)
        dated = columns.sheet.names_first and YEAR.search(first.cell(1))
        alone = (len(first.filled) == 1 or dated) and not EMAIL.search(text[:300])
        unlike = _DATED.search(text) or all(len(row.filled) > 1 for row in below)
        set_apart = below[0].number > first.number + 1 and unlike
        title = alone and (set_apart or _TITLE.fullmatch(text[:200]))
        if first.number > 10 or not (title or _heads_figures(first, below)):
            return
        columns.leave_out(first, "it looks like a title")
        columns.body = columns.body[1:]


def _heads_figures(row: Row, below: list[Row]) -> bool:
    """A header in unknown words: "Standings, Points" over full names and figures."""
    scored = all(" " in under.cell(0) and under.cell(1)[:1].isdigit() for under in below)
    return scored and " " not in row.cell(0) and row.cell(1).istitle()


def _guess_columns(columns: Columns) -> None:
    sample = columns.body[:HEAD_ROWS]
    wordy: dict[int, list[str]] = {}
    for column in range(columns.width):
        cells = [row.cell(column) for row in sample if row.cell(column)]
        if column in columns.fields or not cells:
            continue
        if mostly(EMAIL.fullmatch, cells):
            if not columns.has("email") and not columns.header.cell(column):
                columns.take(column, "email")
        elif columns.header.cell(column):
            continue
        elif mostly(_PHONE.fullmatch, cells) and not mostly(_DATE.match, cells):
            if not columns.has("phone"):
                columns.take(column, "phone")
        elif mostly(lambda cell: re.search(r"[^\W\d]", cell) and not _TICK.fullmatch(cell), cells):
            wordy[column] = cells
    if columns.sheet.names_first:
        wordy = {0: wordy[0]} if 0 in wordy else {}
    if not wordy or (columns.header.cells and columns.has(*_NAME_FIELDS)):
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
    elif len(full_names) > 1 and not any(re.search(r"\d", cell) for cell in wordy[full_names[1]]):
        both = f"{columns.name(full_names[0])} and {columns.name(full_names[1])}"
        columns.problem(sample[0], None, f"both {both} could be the names. Choose the column.")
    elif first + 1 in others and first not in full_names:
        columns.take(first, "first_name")
        columns.take(first + 1, "last_name")
    else:
        columns.take(first, "name")
    if not columns.header.cells:
        columns.report_guess()


def _guess_surnames(columns: Columns, unlabelled: dict[int, list[str]]) -> None:
    """A header "Name" merged across first and last names."""
    name = columns.column("name")
    if name is None or name + 1 not in unlabelled or columns.has("last_name"):
        return
    if not mostly(lambda cell: " " in cell, [row.cell(name) for row in columns.body[:HEAD_ROWS]]):
        columns.take(name + 1, "last_name")


def _player(columns: Columns, row: Row) -> PlayerRow | None:
    name, email = _name(columns, row), columns.text(row, "email")
    # A row with a player number is somebody, whatever they are called.
    number = columns.text(row, "number")
    if not number and is_total(row.filled[0]) and not EMAIL.search(email[:300]):
        columns.leave_out(row, "it is a total")
        return None
    if len(row.filled) == 1 and _FOOTNOTE.fullmatch(row.filled[0][:200]):
        columns.leave_out(row, "it looks like a footnote")
        return None
    if not number and not email and _LABEL.fullmatch(name):
        columns.leave_out(row, "it is a label and not a name")
        return None
    if not email and "@" in name and (beside := EMAIL.search(name[:400])):
        rest = collapse(name.replace(f"<{beside[0]}>", "").replace(beside[0], ""))
        if not columns.has("email"):
            name, email = rest.removesuffix("()").strip(' ,;:-"'), beside[0]
    if not _coming(columns, row, name):
        return None
    if not name and not email:
        columns.leave_out(row, "it has no name")
        return None
    name_field = next(field for field in _NAME_FIELDS if columns.has(field))
    if fault := _name_fault(name, numbered=bool(number)):
        columns.problem(row, name_field, fault)
        return None
    if "\n" in row.cell(columns.column(name_field)):
        columns.warn(
            row, name_field, f"{quoted(name)} is on several lines, and is read as one name."
        )
    if re.search("\ufffd|[ÃÐ][\x80-¿]", name):
        columns.warn(row, name_field, f"{quoted(name)} looks garbled. Check the file's encoding.")
    if re.fullmatch(r"[2-9]|[1-9]\d+", tickets := columns.text(row, "quantity").removesuffix(".0")):
        columns.warn(row, "quantity", f"{name} has {tickets} tickets, and is read as one player.")
    nickname, phone, note = (_detail(columns, row, field) for field in _LONGEST)
    email = _email(columns, row, email)
    nickname = "" if nickname == name and not columns.has("name") else nickname
    private = bool(nickname) and plain(columns.text(row, "nickname_only")) in YES
    return PlayerRow(row.number, name, email, nickname, phone, note, private, number)


def _name(columns: Columns, row: Row) -> str:
    name = columns.text(row, "name")
    if "," in name and "last first" in plain(columns.header.cell(columns.column("name"))):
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
    if not numbered and (error := next(filter(SPREADSHEET_ERROR.fullmatch, name.split()), None)):
        return f"{quoted(error)} is a spreadsheet error, not a name."
    if not numbered and re.fullmatch(r"[\W\d]*\d\W*", name[:MAX_NAME]):
        return (
            f"{quoted(name)} is a figure, not a name. Choose the column of names, or the last row."
        )
    if len(name) > MAX_NAME:
        return f"{quoted(name)} is longer than {MAX_NAME} characters."
    return ""


def _coming(columns: Columns, row: Row, name: str) -> bool:
    beside = {1: "status"} if columns.sheet.names_first else {}
    for column, field in (beside | columns.fields).items():
        if field not in ("status", "refunded") or not (text := row.cell(column)):
            continue
        status = plain(text)
        if field == "refunded" and status in YES:
            text, status = columns.header.cell(column) or "refunded", "refunded"
        if _NOT_COMING.fullmatch(status) and not (field == "refunded" and status == "no"):
            columns.warn(
                row, column, f"{quoted(name)} was left out, as the ticket is {quoted(text)}."
            )
            return False
        if _UNSURE.fullmatch(status):
            columns.warn(row, column, f"{quoted(name)} is {quoted(text)}, and was kept.")
    return True


def _email(columns: Columns, row: Row, text: str) -> str:
    email = text.removeprefix("mailto:").strip("<>")
    if email and len(email) <= 254:
        with suppress(ValidationError):
            validate_email(email)
            return email
    if not NOTHING.fullmatch(text):
        columns.warn(row, "email", f"{quoted(text)} is not an email address, so it was left out.")
    return ""


def _detail(columns: Columns, row: Row, field: str) -> str:
    if not (text := columns.text(row, field)):
        return ""
    if SPREADSHEET_ERROR.fullmatch(text):
        columns.warn(row, field, f"{quoted(text)} is a spreadsheet error, so it was left out.")
        return ""
    if len(text) > _LONGEST[field]:
        columns.problem(row, field, f"{quoted(text)} is longer than {_LONGEST[field]} characters.")
    return text
