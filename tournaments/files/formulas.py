"""Keep text in a CSV file from running as a formula, in a way that reading undoes."""

import re

_STARTS_FORMULA = r"(?=['\s]*(?:[=+@|%-]|\\\|))"
_SIGNS = tuple("=+@|%-")
# A spreadsheet that expects another separator starts a new cell in the middle of our text.
_INSIDE = r"(?<=[;,\t])"
_TO_GUARD = re.compile(rf"^(?=['\s]){_STARTS_FORMULA}|{_INSIDE}(?='*[=+@-])")
_GUARDED = re.compile(rf"^'{_STARTS_FORMULA}|{_INSIDE}'(?='*[=+@-])")


def looks_like_formula(text: str) -> bool:
    return text.lstrip().startswith(_SIGNS)


def guard(text: str) -> str:
    """Cover what defusedcsv leaves: it looks only at the first character."""
    return _TO_GUARD.sub("'", text)


def unguard(text: str) -> str:
    """Undo both `guard` and defusedcsv."""
    if "'" not in text:
        return text
    if text[0] == "'" and text[1:].startswith((*_SIGNS, "\\|")):
        text = text.replace("\\|", "|")
    return _GUARDED.sub("", text)
