"""Countries, by their two-letter codes of ISO 3166-1. Babel has their names."""

from functools import cache

from babel import Locale

from tournaments.rules.names import fold
from tournaments.rules.words import ENGLISH, languages

# Unicode gives codes to unions, to test regions and to "unknown" as well.
_NOT_COUNTRIES = {"EU", "EZ", "QO", "UN", "XA", "XB", "ZZ"}
# What players call their country, where that is not its name in Babel.
_ALSO_CALLED = {
    "GB": ["UK", "Great Britain", "England", "Scotland", "Wales", "Northern Ireland"],
    "US": ["USA", "United States of America"],
    "NL": ["Holland", "The Netherlands"],
    "CZ": ["Czech Republic"],
    "TR": ["Turkey"],
    "HK": ["Hong Kong"],
    "MO": ["Macao", "Macau"],
}


@cache
def country_names() -> dict[str, str]:
    """The English names by code, in the order of the names."""
    names = {str(code): name for code, name in Locale(ENGLISH).territories.items()}
    codes = [code for code in names if code.isalpha() and code not in _NOT_COUNTRIES]
    return {code: names[code] for code in sorted(codes, key=lambda code: fold(names[code]))}


def country_choices() -> list[tuple[str, str]]:
    return [("", "Not given"), *country_names().items()]


def country_code(text: str) -> str:
    """The code for a code, or for a name in one of the players' languages. "" if it is neither.

    >>> [country_code(text) for text in ("de", "Österreich", "U.S.A.", "Atlantis")]
    ['DE', 'AT', 'US', '']
    """
    return _codes_by_name().get(_letters(text), "")


@cache
def _codes_by_name() -> dict[str, str]:
    codes = {_letters(name): code for code, names in _ALSO_CALLED.items() for name in names}
    for language in reversed(languages()):
        names = Locale.parse(language).territories
        codes |= {_letters(names.get(code, code)): code for code in country_names()}
    return codes | {_letters(code): code for code in country_names()}


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, fold(text[:100].replace("&", "and"))))
