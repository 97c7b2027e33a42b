"""Pasted lines of names. A figure or a label is taken off only where every line has one."""

import re
from collections.abc import Sequence
from dataclasses import replace

from tournaments.files.columns import is_total
from tournaments.files.headers import field_named, find_header
from tournaments.files.history.sheet_dates import looks_like_date
from tournaments.files.questions import Question, Questions
from tournaments.files.worksheet import HEAD_ROWS, Worksheet, make_row, mostly
from tournaments.rules.parsing import quoted

EMAIL = re.compile(r"[\w.!#$%&'*+/=?^`{|}~-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,6}")
# Words that stand among names and are plainly not one.
_LABEL = re.compile(
    r"(?i)(table|week|night|game|round|flight|group|day) \d+|[^:]{1,30}:|winnings|average|points"
    r"|(buy.?in|re.?buy|add.?on|payout|prize)s?( money| fund)?|(number of )?(players|entries)|pot"
    r"|\(?empty\)?|(exported|generated|printed|page \d+|source:|note:) .*"
)
_TITLE_WORD = re.compile(
    r"\b(players|names|list|roster|tournament|league|report|sign.?ups?|registrations?|entrants"
    r"|attendees|results|teilnehmer\w*)\b| poker\b|^#\D|:$"
)
_BEFORE = re.compile(
    r"(?i)(?:(?:seat |table |[#T$€£])?\d{1,6}(?:[,.:]\d+)*(?:st|nd|rd|th)?(?: place)?"
    r"(?:[.):]+ ?(?:[-–] )?(?!\d)|,? (?:[-–] )?))+"
    r"|[^\w\s] |[\w-]+: (?=[^\W\d]+(?: |$))"  # a sign, or a label such as "Winner:"
)
_AFTER = re.compile(
    r"(?=\W)(?: [-–—=] |: |\.{3,} ?|[^\w).$€£]+(?=[$€£]?\d)(?!\S*@)| (?=[✓✔✅❌]|x\d)"
    r"|(?:,? | ?\()(?=(?i:(?:not |un)?paid|owes|maybe|confirmed|cancell?ed|refunded|yes|no)\)?$))"
)
_LETTER = re.compile(r"[^\W\d]")
_NUMBERED = re.compile(r".*\w \d{1,4}")
_NOT_IN_NAMES = re.compile(r"[;:|$€£%?!&+\n*]| [-–—] |20[1-4]\d|[Pp]oker")
_SENTENCE = re.compile(r"[^a-z].* [a-z]+")
_REMARK = re.compile(
    r"(?:\S+ ){5}.*|.*\w \w+, \w+ \w.*"
    r"|(?i:house|kitty|dealers?|staff|cancell?ed|playing|confirmed|maybes?|out|no|yes|tb[acd])"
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


def split_names(sheet: Worksheet, questions: Questions, has_prizes: bool) -> Worksheet:
    """Each line as three cells: the name, what follows it and what stands before it."""
    lines = {row.number: row.cells[0] for row in sheet.rows}
    top = [row for row in sheet.rows[:4] if _heads_lines(row.cells[0])]
    if len(top) == min(len(lines), 4):
        top = []  # "Name: Orla Venn" on every line
    start = top[-1].number if top else 0
    if sheet.rows[1:] and sheet.rows[1].number > sheet.rows[0].number + 1 == 2:
        start = max(start, 1)  # A first line with a gap under it may be a title.
    listed = {n: _cut(line) for n, line in lines.items() if n > start and _may_hold_name(line)}
    if not mostly(lambda cells: cells[2], list(listed.values())):
        listed = {n: _cut(lines[n], "") if cells[2] else cells for n, cells in listed.items()}
    else:  # a line without a number is asked about as a row
        listed = {n: cells for n, cells in listed.items() if cells[2]}
    ended = [n for n, cells in listed.items() if cells[1]]
    # "Sam 1" and "Sam 2" are told apart by their figures, and a column's cell is the whole name.
    numbered = {n for n in ended if listed[n][1].isdecimal() and _NUMBERED.fullmatch(lines[n])}
    bare = len(numbered) == len(ended)
    in_column = bool(sheet.name or (top and field_named("players", top[-1].cells[0])))
    alike = len({listed[n][0] for n in ended}) < len(ended) and not any(listed[n][2] for n in ended)
    taken_off = len(ended) == len(listed) and not (bare and (in_column or alike))
    if has_prizes and all(re.search("[$€£]", listed[n][1]) for n in ended):
        taken_off = True  # Only the first few of a night win anything.
    elif len(ended) < len(listed) and not bare:
        first = min(set(ended) - numbered)
        cause = f"only some lines have more than a name, as {quoted(lines[first])} does."
        choices = {"off": "Take it off the names", "keep": "It is part of the names"}
        asked = Question("beside names", f"Row {first}: {cause} What is it?", choices)
        taken_off = questions.ask(asked._replace(row=first, column=1)) != "keep"
    for number in ended:
        if taken_off and (len(ended) == len(listed) or number not in numbered):
            continue
        before = listed[number][2]
        listed[number] = [lines[number].removeprefix(before).strip(), "", before]
    if not any(cells[1] or cells[2] for cells in listed.values()):
        return replace(sheet, names_first=True)
    rows = [make_row(number, listed.get(number, [line])) for number, line in lines.items()]
    return replace(sheet, rows=rows, names_first=True)


def is_label(text: str) -> bool:
    """Such as "Table 2", "Total" or "Buy-in: $20"."""
    if ": " in text:
        word = text.partition(": ")[0]
        if (field_named("history", word) or field_named("blinds", word)) not in ("", "player"):
            return True
    return bool(_LABEL.fullmatch(text)) or is_total(text)


def is_title(text: str) -> bool:
    words = text[:200].lower()
    if "name" in words or "player" in words:  # A header, such as "Pos Player Score".
        fields = [field_named("history", w) or field_named("players", w) for w in words.split()]
        if mostly(bool, fields):
            return True
    return bool(_TITLE_WORD.search(words))


def has_capitals(names: Sequence[str]) -> bool:
    """Whether most surnames have capitals, so that a line ending in lower case may be a remark."""
    return sum(bool(_SENTENCE.fullmatch(name[:400])) for name in names) * 3 <= len(names)


def is_odd_name(name: str, capitals: bool) -> bool:
    """Whether it may be a heading, a remark or several people. If so, the director is asked."""
    name = EMAIL.sub("", name[:400]) if "@" in name else name[:400]
    if capitals and _SENTENCE.fullmatch(name):
        return True
    return bool(_NOT_IN_NAMES.search(name) or _REMARK.fullmatch(name) or is_title(name))


def _heads_lines(line: str) -> bool:
    return is_title(line) and (line[0] == "#" or not _BEFORE.match(line[:200]))


def _may_hold_name(line: str) -> bool:
    if len(line) > 400 or "\n" in line or is_label(line):
        return False
    return bool(_LETTER.search(line)) and not looks_like_date(line)


def _cut(line: str, before: str | None = None) -> list[str]:
    if before is None:
        before = found[0] if (found := _BEFORE.match(line)) else ""
    name, rest = line[len(before) :], ""
    if end := _AFTER.search(name, 1):
        name, rest = name[: end.start()], name[end.end() :]
    if "@" in rest and (email := EMAIL.search(rest)):
        name, rest = f"{name} {email[0]}", rest.replace(email[0], "")
    return [name, rest.strip(" ,-–<>()[]"), before.strip()]
