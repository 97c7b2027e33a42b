"""What players read, in their language.

A language is one gettext file in `locale/`, compiled when first used. This stands apart from
Django's own translation, which would change how templates write numbers, and which `rules` cannot
import.
"""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from decimal import Decimal
from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path

from babel import Locale
from babel.messages import mofile, pofile
from babel.numbers import get_decimal_symbol, get_group_symbol

CATALOGUES = Path(__file__).resolve().parent.parent / "locale"
ENGLISH = "en"

# The language, or None on a staff page; and the locale that numbers are written in.
_spoken: ContextVar[tuple[str | None, str]] = ContextVar("spoken", default=(None, ENGLISH))


@cache
def languages() -> list[str]:
    return [ENGLISH, *sorted(file.stem for file in CATALOGUES.glob("*.po"))]


def best_language(wanted: Iterable[str]) -> str | None:
    """The language of the first of these locales that has a translation, or None.

    >>> best_language(["ja", "pt-PT", "de"]), best_language(["de_CH"]), best_language(["ja"])
    ('pt_BR', 'de', None)
    """
    for locale in (name.lower().replace("-", "_") for name in wanted):
        alike = [one for one in languages() if one.split("_")[0] == locale.split("_")[0]]
        if alike:
            return next((one for one in alike if one.lower() == locale), alike[0])
    return None


def language_of(locale: str) -> str:
    return best_language([locale]) or ENGLISH


@contextmanager
def speaking(language: str | None, locale: str = ENGLISH) -> Iterator[None]:
    token = _spoken.set((language, locale))
    try:
        yield
    finally:
        _spoken.reset(token)


def speaking_to_players(locale: str) -> AbstractContextManager[None]:
    """The language of the phone that asked, or the venue's for what staff print and share."""
    return speaking(_spoken.get()[0] or language_of(locale), locale)


def language() -> str:
    return _spoken.get()[0] or ENGLISH


def date_locale(locale: str) -> str:
    """The locale for dates: the venue's, unless the reader speaks another language."""
    spoken = _spoken.get()[0]
    return locale if spoken is None or spoken == language_of(locale) else spoken


@cache
def _catalogue(name: str) -> NullTranslations:
    if name == ENGLISH:
        return NullTranslations()
    with (CATALOGUES / f"{name}.po").open("rb") as file:
        messages = pofile.read_po(file)
    compiled = BytesIO()
    mofile.write_mo(compiled, messages)
    compiled.seek(0)
    return GNUTranslations(compiled)


def tr(message: str, /, **values: object) -> str:
    return _catalogue(language()).gettext(message).format(**values)


def tr_as(context: str, message: str, /, **values: object) -> str:
    """Translates a word that English uses in two senses. `context` says which is meant."""
    return _catalogue(language()).pgettext(context, message).format(**values)


def tr_count(one: str, many: str, count: int, /, **values: object) -> str:
    """
    >>> with speaking("de", "de_DE"):
    ...     tr_count("{count} entry", "{count} entries", 1200)
    '1.200 Entries'
    """
    message = _catalogue(language()).ngettext(one, many, count)
    return message.format(count=grouped(count), **values)


def labelled(label: object, value: object) -> str:
    """Joins a label and its value with a colon. It is translated, as French adds a space there."""
    return tr("{label}: {value}", label=label, value=value)


def later(message: str) -> str:
    """Marks a constant for translation. `tr` translates it where it is used."""
    return message


def grouped(number: int) -> str:
    return f"{number:,}".replace(",", _group_symbol(_spoken.get()[1]))


def in_decimals(number: Decimal) -> str:
    """A number with no grouping, with every digit, and with the reader's decimal mark."""
    return str(number).replace(".", get_decimal_symbol(_spoken.get()[1]))


_group_symbol = cache(get_group_symbol)
_parsed = cache(Locale.parse)


def ordinal(number: int) -> str:
    """
    >>> [ordinal(n) for n in (1, 2, 3, 11, 22, 113, 1001)]
    ['1st', '2nd', '3rd', '11th', '22nd', '113th', '1,001st']
    """
    digits = grouped(number)
    match _parsed(language()).ordinal_form(number):  # Unicode's classes of ordinal
        case "one":
            return tr_as("ordinal: one", "{n}st", n=digits)
        case "two":
            return tr_as("ordinal: two", "{n}nd", n=digits)
        case "few":
            return tr_as("ordinal: few", "{n}rd", n=digits)
    return tr_as("ordinal: other", "{n}th", n=digits)
