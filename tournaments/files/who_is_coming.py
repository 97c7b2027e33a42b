"""Which rows of a player list are to be charged. Whatever is not plain is asked."""

import re
from collections.abc import Collection, Sequence

from tournaments.files.columns import NO, NOTHING, YES, Columns, is_total
from tournaments.files.headers import FIELDS, field_named, plain
from tournaments.files.history.sheet_dates import looks_like_date
from tournaments.files.name_lists import is_label
from tournaments.files.questions import OUT
from tournaments.files.worksheet import HEAD_ROWS, Row, has_figure, mostly
from tournaments.rules.parsing import quoted

_COMING = re.compile(
    r"(?:fully )?paid(?: in full)?|confirmed|attending|going|coming|in|complete[d]?|registered|ok"
    r"|checked in|active|valid|approved|accepted|booked|yes .*"
)
_NOT_COMING = re.compile(
    r"(?:fully |order |ticket )?(?:refund(?:ed)?|cancell?ed|void(?:ed)?|deleted|declined|withdrawn)"
    r"|not (?:attending|going|coming)|storniert|abgesagt|annulee?|cancelado"
)
# In a note or a column that is not read, these are reason enough to ask.
_DOUBT = re.compile(
    r"(?i)refund|cancel|withdr[ae]w|declin|wait|warte|\breserve\b|alternate|maybe|pending|unpaid"
    r"|\btbc\b|no.show|dropped|pulled out|absent|n['’o]t (?:paid|com|go|play|attend|make)"
    r"|storn|abge[sm]|annul"
)
_OTHER_TICKS = re.compile(r"member|news|market|consent|opt|terms|re ?buy|add ?on|deal|veg|food")
_OF_COMING = re.compile(r"attend|coming|playing|join(?!ed)|make it|ticket|paid|regist|rsvp|confirm")
_MAY_BEGIN = re.compile(r"wait|warte|reserve|alternate|name|player")  # Even with no gap above it.
_RESERVES = re.compile(r"(wait(ing)? ?list|reserves?|alternates|warteliste)( list)?")


def statuses(columns: Columns, name: int) -> dict[int, dict[str, Row]]:
    """For each column that may say who is coming, the values that matter and their first rows."""
    found = {}
    named = [row for row in reversed(columns.body) if row.cell(name)]
    for column in range(columns.width):
        field = columns.fields.get(column, "")
        left_out = not field and column in columns.settled
        if left_out or field not in ("", "note", "status", "refunded", "quantity"):
            continue
        values = {row.cell(column): row for row in named}
        if not field and _may_be_status(columns.header.cell(column), values):
            field = "status"
        elif field in ("", "note"):
            doubted = _DOUBT.search("\n".join(values))
            values = {v: row for v, row in values.items() if doubted and _DOUBT.search(v)}
        if values and not columns.fields.get(column):
            columns.take(column, "status")
        # Where only those who dropped out are marked, an empty cell is plain.
        if field != "status" or all(not v or _NOT_COMING.fullmatch(_word(v)) for v in values):
            values.pop("", None)
        if values:
            found[column] = values
    return found


def _may_be_status(header: str, values: Collection[str]) -> bool:
    """A few values that sort the players in two: ticks, or a word and its opposite."""
    if not 1 < len(values) < 9 or _OTHER_TICKS.search(plain(header)):
        return False
    words = {_word(value) for value in values if not looks_like_date(value)}
    # Dates sort nobody, unless some players lack one.
    of_coming = bool(words and _OF_COMING.search(plain(header)))
    if all(word.isdecimal() or not word for word in words):
        return words <= {"0", "1", ""} and of_coming
    opposites = any(a != b and a[-7:] == b[-7:] and len(a) > 6 for a in words for b in words)
    said = any(word in YES or _COMING.fullmatch(word) for word in words - {"1"})
    return said or of_coming or (opposites and " " not in "".join(words))


def is_coming(columns: Columns, row: Row, name: str, column: int) -> bool:
    text, field = row.cell(column), columns.fields[column]
    word, choices = _word(text), {"in": "Import them", OUT: "Leave them out"}
    header = columns.header.cell(column)
    if field == "quantity":
        if re.fullmatch(r"1([.,]0*)?", text):
            return True
        choices["in"] = "Import them as one player, with one entry"
        asked = f"{name} has {text} tickets, and a row is one player. What of rows like this?"
        if coming := columns.ask(row, column, f"tickets {text}", asked, choices) != OUT:
            columns.warn(row, column, f"{name} has {text} tickets, and is read as one player.")
        return coming
    if field == "refunded":
        if word in NO or NOTHING.fullmatch(text):
            return True
        if word in YES:
            text, word = header or "refunded", "refunded"
    if word in YES or _COMING.fullmatch(word):
        return True
    declined = word in (*NO, "no") and (
        columns.sheet.names_first or field_named("players", header) == "status"
    )
    if field == "note" or not (declined or _NOT_COMING.fullmatch(word)):
        said = f"marked {quoted(text)}" if text else "not marked"
        asked = f"{quoted(name)} is {said}. Are they, and others like them, playing?"
        key = f"{plain(header) or 'status'} {text.casefold() or 'empty'}"
        if columns.ask(row, column, key, asked, choices) != OUT:
            return True
    why = f"the ticket is {quoted(text)}" if text else "the cell is empty"
    columns.warn(row, column, f"{quoted(name)} was left out, as {why}.")
    return False


def _word(text: str) -> str:
    return plain(text) or text


def end_at_next_table(columns: Columns, name: int) -> None:
    """Stop where a waiting list or another table begins."""
    body = columns.body
    for index, row in enumerate(body[1:], 1):
        above, text = body[index - 1], row.filled[0]
        apart = row.number > above.number + 1 or is_total(above.filled[0])
        if not (apart or _MAY_BEGIN.search(f"{text} {row.cell(name)}".lower())):
            continue
        ahead = body[index : index + 3] if apart else [row]
        ahead = [under for at, under in enumerate(ahead) if under.number == row.number + at]
        judged = ahead[:2] if len(row.filled) > 1 else [row]
        what, sample = "", body[: min(index, HEAD_ROWS)]
        if len(row.filled) == 1 and _RESERVES.fullmatch(plain(text)):
            what = "a waiting list"
        elif (ahead[1:] and is_total(text)) or any(_is_header(columns, one) for one in ahead):
            what = "another table"
        elif apart and not is_total(text) and all(_is_unlike(r, sample, name) for r in judged):
            asked = f"{quoted(row.line)} is unlike the rows above. Is it a player?"
            choices = {"player": "A player", "end": "No: the list ends above it"}
            if columns.ask(row, None, f"row {row.number}", asked, choices) != "player":
                what = "something else"
        if what:
            cause = f"this looks like the start of {what}, so the rows from here were left out."
            columns.warn(row, None, f"{cause} To read them, choose the last row.")
            columns.body = body[:index]
            return


def _is_header(columns: Columns, row: Row) -> bool:
    # The quick tests come first, since every row of a list of "Player 1", "Player 2" gets here.
    if any(map(has_figure, row.cells)) or row.cells == columns.header.cells:
        return False
    return sum(any(field_named(kind, cell) for kind in FIELDS) for cell in row.filled) > 1


def _is_unlike(row: Row, above: Sequence[Row], name: int) -> bool:
    """Whether it has words where those above have figures, or one cell where they have more."""
    if len(row.filled) == 1:
        in_table = len(above) > 2 and all(len(one.filled) > 1 for one in above)
        return in_table and bool(row.cell(name)) and not is_label(row.cell(name))
    return any(
        re.match(r"[^\W\d]{3}", cell) and mostly(lambda r: r.cell(column)[:1].isdigit(), above)  # noqa: B023
        for column, cell in enumerate(row.cells)
        if column != name
    )
