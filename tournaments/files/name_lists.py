"""Telling the names in a list from what is typed beside them and what lies below them."""

import re
from dataclasses import replace

from tournaments.files.columns import NOTHING, Columns, is_total
from tournaments.files.headers import field_of, find_header, plain
from tournaments.files.worksheet import HEAD_ROWS, Row, Worksheet, has_figure, make_row, mostly

EMAIL = re.compile(r"[\w.!#$%&'*+/=?^`{|}~-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,6}")
_BULLET = re.compile(
    r"(?:(?:seat |table |[#T$€£])?\d{1,6}(?:[,.:]\d+)*(?:st|nd|rd|th)?(?: place)?"
    r"(?:[.):]+ ?(?:[-–] )?(?!\d)|,? (?:[-–] )?))+"
    r"|[^\w\s] |[\w-]+: (?=[^\W\d]+ (?-i:[A-Z]))",  # a sign, or a label such as "Winner:"
    re.IGNORECASE,
)
_LABELS = (
    r"(?:(?:not |un)?paid|owes|cash|re-?buys?|add-?on|late|maybe|confirmed|cancell?ed|refunded"
    r"|yes$|no$)"
)
# Where a name ends: beyond doubt, and then only if most of the list agrees.
_SURE_END = re.compile(
    rf"(?i)(?: [-–—=]|[:,]) (?=\W{{0,2}}\d|{_LABELS}\b)| ?\((?=\W?\d|{_LABELS}\b)"
    r"| (?=[$€£+]\d|\d+[.,]\d|[✓✔✅])"
)
_LIKELY_END = re.compile(r" [-–—=] |: |\.{3,} ?|[^\w).]+(?=\d)(?!\S*@)")
_RESERVES = re.compile(r"(wait(ing)? ?list|reserves?|alternates|warteliste)( list)?")


def commas_part_cells(sheet: Worksheet, text: str) -> bool:
    """Whether this is a table such as `Orla,Venn`, and not lines such as `Venn, Orla – 8,500`."""
    rows = sheet.rows[:HEAD_ROWS]
    index = find_header("players", rows)[0]
    if index is not None and rows[index].width > 1:
        return True
    if any(EMAIL.fullmatch(cell[:300]) for row in rows for cell in row.cells[1:]):
        return True
    lines = [
        re.sub(r"(?<=\d),(?=\d)(?=[^,a-z]*$|\d{3}\b)", "", line) for line in text[:4000].split("\n")
    ]
    return mostly(re.compile(r",(?! )|,.*,").search, [line for line in lines if line.strip()])


def split_names(sheet: Worksheet) -> Worksheet:
    """A list of one column, with whatever stands beside each name moved to a second."""
    lines = [row.cells[0][:400] for row in sheet.rows[:HEAD_ROWS]]
    # A title such as "Friday players" may stand above the header. "Name: Orla Venn" is neither.
    heads = [at for at, line in enumerate(lines[:4]) if _name_header(line)]
    named = [at for at in heads if re.search(r"(?i)\bnames?\b|^#|^player\b", lines[at])]
    top = (named[-1:] or heads)[0] if heads and not all(map(_name_header, lines)) else -1
    below = lines[top + 1 :]
    below = below[1:] if len(below) > 1 and not has_figure(below[0]) else below
    bulleted = mostly(_BULLET.match, below)
    names = [_cut(line, bulleted, True) for line in below]
    # "Guest 1" and "Guest 2" are told apart by their figures.
    distinct = len({name for name, _ in names}) * 2 > len(names)
    agreed = distinct and mostly(lambda cells: cells[1], names)
    rows = []
    for at, row in enumerate(sheet.rows):
        line = row.cells[0]
        if at <= top and (agreed or bulleted or mostly(EMAIL.search, below)):
            rows.append(make_row(row.number, ["Name" if at == top else line]))
        elif "\n" in line or len(line) > 400 or is_total(line):
            rows.append(row)
        else:
            rows.append(make_row(row.number, _cut(line, bulleted, agreed)))
    return replace(sheet, rows=[row for row in rows if row.cells], names_first=True)


def _name_header(line: str) -> bool:
    """Such as "Pos Player Score"."""
    words = {"name", "names", "player", "players", "spieler", "joueur", "jugador", "nombre", "nom"}
    return not has_figure(line) and bool(words & set(plain(line).split()))


def _cut(line: str, bulleted: bool, agreed: bool) -> list[str]:
    if bulleted and (bullet := _BULLET.match(line)):
        line = line[bullet.end() :]
    ends = [end for rule in (_SURE_END, _LIKELY_END)[: 1 + agreed] if (end := rule.search(line))]
    if not (end := min(ends, key=lambda end: end.start(), default=None)):
        return [line, ""]
    name, rest = line[: end.start()], line[end.end() :]
    if email := EMAIL.search(rest):
        name, rest = f"{name} {email[0]}", rest.replace(email[0], "")
    return [name, rest.strip(" ,-–<>()")]


def end_at_next_table(columns: Columns, name: int) -> None:
    """Stop where a waiting list begins, or rows that do not fit the columns above them."""
    body, figures = columns.body, list[int]()
    for index, row in enumerate(body[1:], 1):
        if index <= HEAD_ROWS:
            figures = [c for c in range(columns.width) if _all_figures(body[:index], c)]
        apart = row.number > body[index - 1].number + 1 or is_total(body[index - 1].filled[0])
        reserves = len(row.filled) == 1 and _RESERVES.fullmatch(plain(row.filled[0]))
        ahead = body[index : index + 3] if apart else [row]
        ahead = [r for at, r in enumerate(ahead) if r.number == row.number + at]
        summary = len(ahead) > 1 and is_total(row.filled[0])
        if reserves or summary or any(_is_foreign(columns, r, name, figures, apart) for r in ahead):
            columns.end_before(index, "a waiting list" if reserves else "another table")
            return


def _all_figures(rows: list[Row], column: int) -> bool:
    cells = [cell for row in rows if not NOTHING.fullmatch(cell := row.cell(column))]
    return len(cells) * 2 > len(rows) and not any(map(_has_word, cells))


def _has_word(text: str) -> bool:
    return bool(re.search(r"[^\W\d]{3}", text)) and not NOTHING.fullmatch(text)


def _is_foreign(columns: Columns, row: Row, name: int, figures: list[int], apart: bool) -> bool:
    if row.cells == columns.header.cells or len(row.filled) < 2:
        return False
    misfits = [_has_word(row.cell(column)) for column in figures if row.cell(column)]
    if not apart:
        return (
            len(misfits) > 1
            and all(misfits)
            and (not row.cell(name) or bool(field_of("players", row.cell(name))))
        )
    if " " in row.cell(name) and row.cell(name).istitle() and row.filled[-1].islower():
        return False  # a player who is "absent" or "new"
    if any(field_of(kind, row.filled[0]) for kind in ("blinds", "payouts")):
        return not any(map(has_figure, row.filled))
    no_name = has_figure(row.cell(name)) and not _has_word(row.cell(name))
    return no_name or (bool(misfits) and all(misfits))
