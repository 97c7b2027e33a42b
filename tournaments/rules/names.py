"""Names and other short text that people type: cleaning, comparing and redacting them."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from tournaments.rules.errors import invalid
from tournaments.rules.limits import MAX_NAME, MAX_NOTES, MAX_REASON
from tournaments.rules.words import ordinal as ordinal

# Letters that Unicode does not break into a base letter and an accent.
_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
    | dict.fromkeys("'’ʼ`", "")
    | {"-": " "}
)
# The most certain patterns come first. After "night" or "game", a long number is a year or a
# buy-in.
_NUMBERED = [
    re.compile(rf"(?i)({before} ?)([0-9]{{1,{digits}}})\b")
    for before, digits in (
        (r"\b(?:week|wk|woche|spieltag|semaine|semana|jornada)\.?", 3),
        (r"(?:\b(?:round|leg|no|nr|runde|manche|rodada|etapa)\.?|#)", 3),
        (r"(?<!day )\b(?:night|game|event|abend)", 2),
    )
]
_SHORTEST_MISSPELT = 4  # "Al" and "Cy" are not slips for each other
ERASED = "(erased)"
WHOLE_PHONE = 7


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


def clean_notes(notes: str, field: str) -> str:
    notes = "\n".join(one_line(line) for line in notes.strip().splitlines())
    if len(notes) > MAX_NOTES:
        raise invalid(field, f"House notes can be at most {MAX_NOTES:,} characters long.")
    return notes


def clean_reason(reason: str, *, required: bool = True) -> str:
    return clean_text(reason, "reason", MAX_REASON, required=required)


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def next_name(name: str) -> str:
    """Adds one to a name's week or round number. Any other number may be a year or a buy-in.

    >>> next_name("2026 League, week 09 of 12"), next_name("Friday #3"), next_name("Friday 100")
    ('2026 League, week 10 of 12', 'Friday #4', 'Friday 100')
    >>> next_name("Charity Night 2026"), next_name("Friday Night 50"), next_name("Event #12 week 3")
    ('Charity Night 2026', 'Friday Night 50', 'Event #12 week 4')
    """
    for pattern in _NUMBERED:
        if found := pattern.search(name):
            number = f"{int(found[2]) + 1:0{len(found[2])}}"
            return name[: found.start(2)] + number + name[found.end() :]
    return name


def abbreviates(typed: str, known: str) -> bool:
    """Whether each typed word starts its own word of the known name. A number must match whole.

    Both names must have been through `fold`, here and in `nearly_spells`.

    >>> [abbreviates(typed, "joanne leeson") for typed in ("lee jo", "ann lee", "jo joanne")]
    [True, False, False]
    """
    unused = known.split()
    for word in sorted(typed.split(), key=len, reverse=True):
        fits = [w for w in unused if w == word or (w.startswith(word) and not word.isdigit())]
        if not fits:
            return False
        unused.remove(min(fits, key=len))
    return True


def nearly_spells(typed: str, known: str) -> bool:
    """Whether the typed name is the known one with a word more, or with one slip in one word.

    >>> [nearly_spells(t, "john smith") for t in ("jon smith", "john q smith", "jane smith")]
    [True, True, False]
    """
    typed_words, known_words = set(typed.split()), set(known.split())
    extra, missing = typed_words - known_words, known_words - typed_words
    if len(extra) != 1 or len(known_words) < 2:
        return False
    return not missing or (len(missing) == 1 and _one_slip_apart(extra.pop(), missing.pop()))


def _one_slip_apart(one: str, other: str) -> bool:
    """Whether the words differ by one letter added, dropped or changed, or by two swapped."""
    if max(len(one), len(other)) < _SHORTEST_MISSPELT or not (one + other).isalpha():
        return False
    while one[:1] == other[:1] != "":
        one, other = one[1:], other[1:]
    swapped = one[:2][::-1] + one[2:]
    return one[1:] in (other, other[1:]) or other[1:] == one or swapped == other


def redact(text: str, phrases: Iterable[str]) -> str:
    """Replaces each phrase with ERASED, as whole words, ignoring case, accents and punctuation.

    >>> redact("ZOE O’WEISS's chips; ring 555 0100. Zoey is next.", ["Zoë O'Weiß", "555-0100"])
    "(erased)'s chips; ring (erased). Zoey is next."
    """
    letters = _letters(text)
    wanted = [bare for bare in map(_letters, phrases) if bare and bare in letters]
    if not wanted:
        return text
    source = [at for at, character in enumerate(text) for _ in _bare(character)]
    spans = []
    for bare in wanted:
        for found in re.finditer(f"(?={re.escape(bare)})", letters):
            start, end = source[found.start()], source[found.start() + len(bare) - 1] + 1
            if bare.isdigit() and len(bare) >= WHOLE_PHONE:
                # A phone number may be written with a leading zero or a country code.
                start = len(text[:start].rstrip("0123456789"))
            if not _joined(text, start) and not _joined(text, end):
                spans.append((start, end))
    kept, done = "", 0
    for start, end in sorted(spans):
        if start >= done:
            kept += text[done:start] + ERASED
        done = max(done, end)
    return kept + text[done:]


def is_redaction_of(redacted: str, text: str) -> bool:
    """Whether the two differ only in what was erased. With nothing else left, nobody can tell.

    >>> [is_redaction_of("Ask (erased) first", text) for text in ("Ask Zoe first", "Ask Zoe")]
    [True, False]
    """
    first, *rest = map(re.escape, redacted.split(ERASED))
    if not rest or not _letters(redacted.replace(ERASED, "")):
        return False
    rest[-1] += r"\Z"
    # Atomic groups keep the search linear.
    return bool(re.match(first + "".join(f'(?>[^"\n]{{1,120}}?{part})' for part in rest), text))


def _letters(text: str) -> str:
    return "".join(map(_bare, text))


@lru_cache(maxsize=4096)
def _bare(character: str) -> str:
    return "".join(filter(str.isalnum, fold(character)))


def _joined(text: str, at: int) -> bool:
    """Whether a word runs on across this point. Chinese and Japanese have no spaces to go by."""
    pair = text[at - 1 : at + 1] if 0 < at < len(text) else " "
    return pair.isalnum() and all(unicodedata.east_asian_width(one) != "W" for one in pair)
