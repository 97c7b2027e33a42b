"""Taking a name, an address or a number out of free text."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from tournaments.rules.names import fold

ERASED = "(erased)"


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
            if not _joined(text, start) and not _joined(text, end):
                spans.append((start, end))
    kept, done = "", 0
    for start, end in sorted(spans):
        if start >= done:
            kept += text[done:start] + ERASED
        done = max(done, end)
    return kept + text[done:]


def _letters(text: str) -> str:
    return "".join(map(_bare, text))


@lru_cache(maxsize=4096)
def _bare(character: str) -> str:
    return "".join(filter(str.isalnum, fold(character)))


def _joined(text: str, at: int) -> bool:
    """Whether a word runs on across this point. Chinese and Japanese have no spaces to go by."""
    pair = text[at - 1 : at + 1] if 0 < at < len(text) else " "
    return pair.isalnum() and all(unicodedata.east_asian_width(one) != "W" for one in pair)
