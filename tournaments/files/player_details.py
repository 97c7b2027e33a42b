"""What a results database wants of a player list: first and last names, and countries."""

import re

from tournaments.files.columns import NOTHING, Columns
from tournaments.files.headers import plain
from tournaments.files.worksheet import Row, collapse
from tournaments.rules.countries import country_code, country_names

_SURNAME_FIRST = re.compile(r"last (name )?first|name (vor|first )name|^nom (et )?prenom")


def is_surname_first(columns: Columns, name: str) -> bool:
    """Whether the header says that a name with a comma in it reads "Last, First"."""
    if "," not in name:
        return False
    return bool(_SURNAME_FIRST.search(plain(columns.header.cell(columns.column("name")))))


def first_and_last(columns: Columns, row: Row, name: str) -> tuple[str, str]:
    """The two halves of `name`, where the file keeps them apart. A space is no place to guess."""
    written = columns.text(row, "name")
    if is_surname_first(columns, written) and not columns.has("nickname_only"):
        last, _, first = written.partition(",")
        return collapse(first), collapse(last)
    if not columns.has("first_name", "last_name"):
        return "", ""
    first, last = columns.text(row, "first_name"), columns.text(row, "last_name")
    if not columns.has("first_name"):
        return name.removesuffix(last).strip() if last else "", last
    if not columns.has("last_name"):
        return first, name.removeprefix(first).strip() if first else ""
    middle = columns.text(row, "middle_name")
    if middle.islower():  # A Dutch "van der" belongs to the last name.
        return first, collapse(f"{middle} {last}")
    return collapse(f"{first} {middle}"), last


def country_in(columns: Columns, row: Row) -> str:
    if not (text := columns.text(row, "country")):
        return ""
    # "NA" is Namibia and "NO" is Norway, but "N/A" and "no" mean that there is none.
    if NOTHING.fullmatch(text) and text not in country_names():
        return ""
    if not (code := country_code(text)):
        columns.drop(row, "country", "is not the name or the two-letter code of a country")
    return code
