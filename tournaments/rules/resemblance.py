"""Whether a typed name could mean a known one. Every name here has been through `fold`."""

_SHORTEST_MISSPELT = 4  # "Al" and "Cy" are not slips for each other


def abbreviates(typed: str, known: str) -> bool:
    """Whether each typed word starts a different word of the known name. Numbers must match
    whole.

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
