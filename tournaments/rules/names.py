"""Names and other short text that people type."""

import unicodedata

from tournaments.rules.errors import invalid
from tournaments.rules.limits import MAX_NAME, MAX_REASON
from tournaments.rules.words import ordinal as ordinal  # released under this module

# Letters that Unicode does not break into a base letter and an accent.
_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
    | dict.fromkeys("'’ʼ`", "")
    | {"-": " "}
)


def fold(text: str) -> str:
    """The form of a text that searches compare: no case, accents or apostrophes.

    >>> fold("  Zoë  O’Weiß-Løkke")
    'zoe oweiss lokke'
    """
    letters = unicodedata.normalize("NFKD", one_line(text)).casefold()
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return " ".join(bare.translate(_PLAIN).split())


def shown_name(name: str, namesake: int) -> str:
    return name if namesake == 1 else f"{name} ({namesake})"


def one_line(text: str) -> str:
    visible = (" " if unicodedata.category(c) in {"Cc", "Cs"} else c for c in text)
    return " ".join(unicodedata.normalize("NFC", "".join(visible)).split())


def clean_text(text: str, field: str, longest: int = MAX_NAME, *, required: bool = False) -> str:
    text = one_line(text)
    name = field.replace("_", " ")
    if required and not text:
        raise invalid(field, f"Give a {name}.")
    if len(text) > longest:
        raise invalid(field, f"The {name} can be at most {longest} characters long.")
    return text


def clean_reason(reason: str, *, required: bool = True) -> str:
    return clean_text(reason, "reason", MAX_REASON, required=required)


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"
