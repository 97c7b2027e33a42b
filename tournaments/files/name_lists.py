"""Pasted lines of names. A figure or a label is taken off only where every line has one."""

import re
from dataclasses import replace

from tournaments.files.columns import is_total
from tournaments.files.headers import field_named, find_header, plain
from tournaments.files.history.sheet_dates import looks_like_date
from tournaments.files.questions import Question, Questions
from tournaments.files.worksheet import HEAD_ROWS, Worksheet, has_figure, make_row, mostly
from tournaments.rules.parsing import quoted

EMAIL = re.compile(r"[\w.!#$%&'*+/=?^`{|}~-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,6}")
# Words that stand among names and are plainly not one.
_LABEL = re.compile(
    r"(?i)(table|week|night|game|round|flight|group|day) \d+|[^:]{1,30}:|winnings|average|points"
    r"|(buy.?in|re.?buy|add.?on|payout|prize)s?( money| fund)?|(number of )?(players|entries)|pot"
    r"|\(?empty\)?|(exported|generated|printed|page \d+|source:|note:) .*"
)
TITLE = re.compile(
    r"(?i)#\D.*|.*:|.*\b(players?|names?|list|roster|tournament|\w+ poker|league|report|sign.?ups?"
    r"|registrations?|entrants|attendees|results|teilnehmer\w*)\b.*"
)
_BEFORE = re.compile(
    r"(?i)(?:(?:seat |table |[#T$€£])?\d{1,6}(?:[,.:]\d+)*(?:st|nd|rd|th)?(?: place)?"
    r"(?:[.):]+ ?(?:[-–] )?(?!\d)|,? (?:[-–] )?))+"
    r"|[^\w\s] |[\w-]+: (?=[^\W\d]+(?: |$))"  # a sign, or a label such as "Winner:"
)
_AFTER = re.compile(
    r" [-–—=] |: |\.{3,} ?|[^\w).]+(?=\d)(?!\S*@)| (?=[✓✔✅❌]|x\d)"
    r"|(?:,? | ?\()(?=(?i:(?:not |un)?paid|owes|maybe|confirmed|cancell?ed|refunded|yes|no)\)?$)"
)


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


def split_names(sheet: Worksheet, questions: Questions) -> Worksheet:
    """Each line as three cells: the name, what follows it and what stands before it."""
    lines = {row.number: row.cells[0] for row in sheet.rows}
    top = [row for row in sheet.rows[:4] if _is_title(row.cells[0])]
    if len(top) == min(len(lines), 4):
        top = []  # "Name: Orla Venn" on every line
    start = top[-1].number if top else 0
    if sheet.rows[1:] and sheet.rows[1].number > sheet.rows[0].number + 1 == 2:
        start = max(start, 1)  # the first line is set apart, so it need not be like the others
    listed = {n: _cut(line) for n, line in lines.items() if n > start and _may_hold_name(line)}
    if not mostly(lambda cells: cells[2], list(listed.values())):
        listed = {n: _cut(lines[n], "") if cells[2] else cells for n, cells in listed.items()}
    else:  # a line without a number is asked about as a row
        first = next(n for n, cells in listed.items() if cells[2])
        listed = {n: cells for n, cells in listed.items() if n >= first or cells[1]}
    ended = [n for n, cells in listed.items() if cells[1]]
    # "Sam 1" and "Sam 2" are told apart by their figures, and a column's cell is the whole name.
    bare = all(re.fullmatch(r".*\w \d{1,2}", lines[n]) for n in ended)
    in_column = bool(sheet.name or (top and field_named("players", top[-1].cells[0])))
    alike = len({listed[n][0] for n in ended}) < len(ended) and not any(listed[n][2] for n in ended)
    taken_off = len(ended) == len(listed) and not (bare and (in_column or alike))
    if len(ended) < len(listed) and not bare:
        cause = f"only some lines have more than a name, as {quoted(lines[ended[0]])} does."
        choices = {"off": "Take it off the names", "keep": "It is part of the names"}
        asked = Question("beside names", f"Row {ended[0]}: {cause} What is it?", choices)
        taken_off = questions.ask(asked._replace(row=ended[0], column=1)) != "keep"
    for number in () if taken_off else ended:
        before = listed[number][2]
        listed[number] = [lines[number].removeprefix(before).strip(), "", before]
    if not any(cells[1] or cells[2] for cells in listed.values()):
        return replace(sheet, names_first=True)
    rows = [make_row(number, listed.get(number, [line])) for number, line in lines.items()]
    return replace(sheet, rows=rows, names_first=True)


def is_label(text: str) -> bool:
    """Such as "Table 2", "Total" or "Buy-in: $20"."""
    word, colon, _ = text.partition(": ")
    field = colon and (field_named("history", word) or field_named("blinds", word))
    return bool(_LABEL.fullmatch(text) or is_total(text) or field not in ("", "player"))


def _is_title(line: str) -> bool:
    return bool(TITLE.fullmatch(line[:200])) and (line[0] == "#" or not _BEFORE.match(line[:200]))


def _may_hold_name(line: str) -> bool:
    if len(line) > 400 or "\n" in line or is_label(line):
        return False
    return not (has_figure(line) and (plain(line).isdecimal() or looks_like_date(line)))


def _cut(line: str, before: str | None = None) -> list[str]:
    if before is None:
        before = found[0] if (found := _BEFORE.match(line)) else ""
    name, rest = line[len(before) :], ""
    if end := _AFTER.search(name, 1):
        name, rest = name[: end.start()], name[end.end() :]
    if email := EMAIL.search(rest):
        name, rest = f"{name} {email[0]}", rest.replace(email[0], "")
    return [name, rest.strip(" ,-–<>()[]"), before.strip()]
