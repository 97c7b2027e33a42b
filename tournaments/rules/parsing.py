"""Numbers as people write them, in forms, commands and spreadsheets alike."""

import re
import unicodedata
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Literal, NamedTuple

from babel import numbers

from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.limits import MAX_CHIPS, MAX_PLACES
from tournaments.rules.money import DEFAULT_LOCALE, format_count, major_unit, to_major, to_minor
from tournaments.rules.words import later, tr

Clock = Literal["", "h:mm", "mm:ss"]

_LONGEST = 60
_MOST_DIGITS = 24  # under Decimal's precision, so that nothing is rounded on the way
_PLAIN = str.maketrans(
    dict.fromkeys("\u200b\u200e\u200f\u061c\u2060\ufeff", "")
    | dict.fromkeys("−–—‑‒－", "-")
    | dict.fromkeys("’‘ʼ´`٬′", "'")
    | dict.fromkeys("٫．", ".")
    | dict.fromkeys("٪％", "%")
    | {"，": ","}
)
_THOUSAND = "k|thousand|tsd|tausend|mille"
_MILLION = "m|mm|mio|mln|million|millions|millionen|millón|millones|milhão|milhões"
# A list keeps these words with the number before them. `mil` is a thousand in Spanish and a million
# in English, so it is among those that are then refused.
SCALE_WORDS = f"{_THOUSAND}|{_MILLION}|mil|mrd|bn|billion"
_NUMBER = re.compile(
    r"(?P<before>[^\d.,]*?(?:(?<=[a-z])\.)?) ?(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?)"
    r"(?:e(?P<exponent>[+-]?\d{1,2})|[.,]-{0,2})?"
    rf"(?: ?(?:(?P<thousand>{_THOUSAND})|(?P<million>{_MILLION}))(?![^\W\d])\.?)? ?(?P<after>\D*)"
)
_GROUPED = re.compile(r"[1-9]\d{0,2}(_\d{3})+|[1-9]\d?(_\d\d)+_\d{3}")  # the second is Indian
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_CURRENCY_WORDS = re.compile(
    r"t|r|rs|rp|rm|kr|fr|sfr|zł|kč|ft|lei|лв|руб|р|грн|円|元|원|chips?|euros?|dollars?|pounds?"
)
_HOURS_MINUTES = re.compile(
    r"(?:(?P<hours>[\d.,]+) ?(?:h|hrs?|hours?|std|stunden?|heures?|horas?)\.? ?)?"
    r"(?:(?P<minutes>[\d.,]+) ?(?:m|mn|mins?|minutes?|minuten|minutos?|minuti|')?\.?)?"
)
_CLOCK = re.compile(r"(\d{1,4}):(\d\d)(?::(\d\d))?")
_PLACE = r"(?:#|no\.? ?)?(\d{1,9})(?:st|nd|rd|th|er|re|ème|eme|e|\.?[º°ª]|\.)?"
_PLACES = re.compile(rf"{_PLACE}(?: ?(?:-+|&|and|to|through|thru|bis|à|a|\.\.\.?|…) ?{_PLACE})?")
_ORDINALS = "first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth"
_PLACE_WORDS = {word: str(place) for place, word in enumerate(_ORDINALS.split("|"), 1)} | {
    "winner": "1",
    "champion": "1",
    "runner-up": "2",
    "runner up": "2",
}


class Written(NamedTuple):
    """A number taken apart, before it is known whether `1.500` has decimals."""

    digits: str
    power: int
    negative: bool
    currency: str

    @property
    def ambiguous(self) -> bool:
        return bool(_EITHER_WAY.fullmatch(self.digits))

    @property
    def shown_mark(self) -> str:
        """The decimal mark that these digits prove their writer uses, if they prove one."""
        marks = [char for char in self.digits if char in ".,"]
        if not marks or self.ambiguous:
            return ""
        if marks.count(marks[-1]) > 1:
            return "." if marks[-1] == "," else ","
        return marks[-1]


def quoted(text: str) -> str:
    """Quotes typed text for a message, shortened and without what a database would refuse."""
    text = re.sub(r"[\x00-\x1f\x7f\ud800-\udfff]", "\ufffd", " ".join(text.split()))
    return tr("“{text}”", text=f"{text[:40]}…" if len(text) > 40 else text)


def _refuse(field: str, text: str, cause: str) -> RuleError:
    return invalid(field, f"{quoted(text)} {cause}")


def _bad_number(field: str, text: str, sentence: str, **values: str) -> RuleError:
    """A refusal in the reader's language, since players meet these in the calculator."""
    return invalid(field, tr(sentence, text=quoted(text), **values))


def _tidy(text: str, field: str, wanted: str) -> str:
    tidy = " ".join(text.translate(_PLAIN).split()).lower()
    if not tidy:
        raise invalid(field, f"Enter {wanted}.")
    if len(tidy) > _LONGEST and wanted in {"a number", "a percentage"}:
        raise _bad_number(field, text, later("{text} is too long to be a number."))
    if len(tidy) > _LONGEST:
        raise _refuse(field, text, f"is too long to be {wanted}.")
    if tidy.isascii():
        return tidy
    return "".join(str(unicodedata.decimal(char, char)) for char in tidy)


@lru_cache(maxsize=256)
def _is_currency(word: str) -> bool:
    word = word.rstrip(".")
    signs = [char for char in word if unicodedata.category(char) == "Sc"]
    if len(signs) == 1:
        return bool(re.fullmatch(r"[a-z]{0,3}", word.replace(signs[0], "").strip()))
    return bool(_CURRENCY_WORDS.fullmatch(word)) or numbers.is_currency(word.upper())


def is_currency(word: str) -> bool:
    return len(word) <= _LONGEST and _is_currency(word.lower())


@lru_cache
def decimal_mark(locale: str) -> str:
    return "," if numbers.get_decimal_symbol(locale) == "," else "."


def decimal_name(locale: str) -> str:
    """The name of the locale's decimal mark, with which a link says how its numbers were typed."""
    return "comma" if decimal_mark(locale) == "," else "point"


def link_locale(decimal: str, locale: str) -> str:
    """The locale to read a link's numbers in: `locale`, unless the link names the other mark."""
    if decimal == decimal_name(locale):
        return locale
    return {"point": "en_US", "comma": "de_DE"}.get(decimal, locale)


@lru_cache
def groups_with_spaces(locale: str) -> bool:
    return numbers.get_group_symbol(locale).isspace()


def example(number: str, locale: str) -> str:
    """Rewrites the English-style numbers in a hint with the marks of `locale`.

    >>> example("1,250,000 or 1.25m", "de_DE")
    '1.250.000 or 1,25m'
    >>> example("1,250,000.50", "en_IN")
    '12,50,000.50'
    """

    def rewritten(found: re.Match[str]) -> str:
        whole, point, fraction = found[0].partition(".")
        if "," in whole:
            whole = format_count(int(whole.replace(",", "")), locale)
        return whole + point.replace(".", decimal_mark(locale)) + fraction

    return re.sub(r"\d+(?:,\d+)*(?:\.\d+)?", rewritten, number)


def take_apart(text: str, field: str = "number") -> Written:
    tidy = _tidy(text, field, "a number")
    bracketed = tidy[0] == "(" and tidy[-1] == ")"  # an accountant's minus
    match = _NUMBER.fullmatch(tidy[1:-1].strip() if bracketed else tidy)
    if match:
        before = match["before"]
        words = [word for word in (before.strip("+- "), match["after"].strip()) if word]
        if all(map(_is_currency, words)) and before.count("-") + before.count("+") < 2:
            scale = 3 * bool(match["thousand"]) + 6 * bool(match["million"])
            power = scale + int(match["exponent"] or 0)
            currency = words[-1].upper() if words else ""
            return Written(match["digits"], power, bracketed or "-" in before, currency)
    raise _bad_number(field, text, later("{text} is not a number. Write it like 1500 or 15k."))


def read_number(text: str, mark: str, field: str = "number") -> Decimal:
    """Reads a number. `mark` is the decimal mark to assume where, as in `1.500`, it is unclear."""
    written = take_apart(text, field)
    like = f"1500{mark}50" if mark else "1500"
    mark = written.shown_mark or mark
    whole, _, fraction = written.digits.partition(mark) if mark else (written.digits, "", "")
    groups = re.sub(r"\D", "_", whole)
    mixed = len(set(re.findall(r"\D", whole))) > 1
    if mixed or ("_" in groups and not _GROUPED.fullmatch(groups)) or re.search(r"\D", fraction):
        sentence = later("{text} has its separators in the wrong places. Write it like {like}.")
        raise _bad_number(field, text, sentence, like=like)
    whole = groups.replace("_", "") or "0"
    if len(whole) + len(fraction) + abs(written.power) > _MOST_DIGITS:
        raise _bad_number(field, text, later("{text} has too many digits."))
    value = Decimal(f"{Decimal(f'{whole}.{fraction}').scaleb(written.power):f}")
    return -value if written.negative else value


def parse_number(text: str, locale: str = DEFAULT_LOCALE, field: str = "number") -> Decimal:
    """
    >>> parse_number("1.500"), parse_number("1.500", "de_DE"), parse_number("1.000,50 €")
    (Decimal('1.500'), Decimal('1500'), Decimal('1000.50'))
    """
    return read_number(text, decimal_mark(locale), field)


def parse_amount(
    text: str, currency: str, locale: str = DEFAULT_LOCALE, field: str = "amount"
) -> int:
    amount = parse_number(text, locale, field)
    try:
        return to_minor(amount, currency, field)
    except RuleError as error:
        sentence = later("{text} cannot be used. {why}")
        raise _bad_number(field, text, sentence, why=error.detail) from None


def parse_chips(text: str, locale: str = DEFAULT_LOCALE, field: str = "chips") -> int:
    # Chips are whole, so a bare `1.500` is thousands in every locale.
    chips = read_number(text, decimal_mark(locale) if take_apart(text, field).power else "", field)
    if chips < 0:
        raise _bad_number(field, text, later("{text} is negative. Chips cannot be."))
    if chips > MAX_CHIPS:
        most = format_count(MAX_CHIPS, locale)
        raise _bad_number(
            field, text, later("{text} is too many chips. The most is {most}."), most=most
        )
    if chips != int(chips):
        raise _refuse(field, text, "is not a whole number of chips.")
    return int(chips)


def parse_percent(text: str, locale: str = DEFAULT_LOCALE, field: str = "percent") -> Decimal:
    """No percentage reaches the thousands, so a comma or point marks decimals in every locale."""
    bare = re.sub(r"^% ?| ?(%|percent|pct)$", "", _tidy(text, field, "a percentage"), count=1)
    try:
        if take_apart(bare).currency:
            raise invalid(field, "")
        percent = read_number(bare, "," if "," in bare else ".")
    except RuleError:
        like = example("47.5%", locale)
        sentence = later("{text} is not a percentage. Write it like 15 or {like}.")
        raise _bad_number(field, text, sentence, like=like) from None
    if not 0 <= percent <= 100:
        raise _bad_number(field, text, later("{text} is not between 0% and 100%."))
    return percent


def clock_shown(text: str) -> Clock:
    """Whether a length such as `0:20` or `20:00` must be h:mm or mm:ss, or "" if it is unclear."""
    match = _CLOCK.fullmatch(text.strip())
    if not match or match[3] not in (None, "00"):
        return ""
    if int(match[1]) >= 10:
        return "mm:ss"  # also `20:00:00`, which is what a spreadsheet makes of a typed 20:00
    return "h:mm" if int(match[2]) or match[3] else ""


def parse_minutes(
    text: str, locale: str = DEFAULT_LOCALE, field: str = "minutes", *, clock: Clock = ""
) -> int:
    """
    >>> [parse_minutes(text) for text in ("20m", "1h", "1h30", "1,5 h", "0:20", "20:00")]
    [20, 60, 90, 90, 20, 20]
    """
    tidy = _tidy(text, field, "a number of minutes")
    if match := _CLOCK.fullmatch(tidy):
        first, second, third = (int(part or 0) for part in match.groups())
        clock = clock or clock_shown(tidy)
        if not clock and first and not third:
            raise _refuse(field, text, f"could be hours or minutes. Write {first}h or {first}m.")
        seconds = (first * 60 + second) * (1 if clock == "mm:ss" else 60) + third
        minutes = Fraction(seconds, 60)
    else:
        try:
            if not (match := _HOURS_MINUTES.fullmatch(tidy)) or not any(match.groups()):
                raise invalid(field, "")
            hours, rest = (parse_number(part or "0", locale) for part in match.groups())
        except RuleError:
            raise _refuse(field, text, "is not a length. Write it like 20, 20m or 1h30.") from None
        minutes = Fraction(hours) * 60 + Fraction(rest)
    if minutes.denominator != 1:
        raise _refuse(field, text, "is not a whole number of minutes.")
    return int(minutes)


def parse_places(text: str, field: str = "place") -> tuple[int, int]:
    """
    >>> parse_places("4th-6th"), parse_places("1st place")
    ((4, 6), (1, 1))
    """
    tidy = _tidy(text, field, "a place")
    tidy = re.sub(r"\b(places?|platz|plätze|pos|position|rank)\b\.?|:$", "", tidy)
    tidy = re.sub("|".join(_PLACE_WORDS), lambda word: f" {_PLACE_WORDS[word[0]]} ", tidy)
    match = _PLACES.fullmatch(re.sub(r"(?<=\d)[.,]0{1,2}$", "", " ".join(tidy.split())))
    if not match:
        raise _refuse(field, text, "is not a place. Write it like 4, 4th or 4-6.")
    first, last = int(match[1]), int(match[2] or match[1])
    if first > last:
        raise _refuse(field, text, f"runs backwards. Write {last}-{first}.")
    if first < 1 or last > MAX_PLACES:
        raise _refuse(field, text, f"is not between 1 and {MAX_PLACES}.")
    return first, last


def typed_number(value: Decimal, locale: str = DEFAULT_LOCALE) -> str:
    """A number as text for a form's box, which parses back to the same value."""
    text = f"{value:f}"
    if "." in text:
        text = text.rstrip("0").rstrip(".")
    return text.replace(".", decimal_mark(locale))


def typed_amount(minor: int, currency: str, locale: str = DEFAULT_LOCALE) -> str:
    if minor % major_unit(currency) == 0:
        return str(minor // major_unit(currency))
    return f"{to_major(minor, currency):f}".replace(".", decimal_mark(locale))
