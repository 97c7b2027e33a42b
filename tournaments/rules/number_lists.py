"""Splits a typed list into its numbers, for every form and command.

A comma or a space may part two numbers or group the digits of one. What can be meant in only one
way is read, and the rest is refused with a question.
"""

import re
from itertools import pairwise
from typing import Literal

from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.money import format_count
from tournaments.rules.parsing import (
    SCALE_WORDS,
    decimal_mark,
    groups_with_spaces,
    is_currency,
    quoted,
)
from tournaments.rules.words import tr

# What a list holds. Amounts are money, stacks or weights. The other kinds are never large numbers,
# which settles more of their doubtful cases.
Kind = Literal["amounts", "percentages", "chip_values", "field_sizes"]

LONGEST_ITEM = 40

# These marks always separate two numbers, and so does a comma without a digit on each side.
_BETWEEN = re.compile(r"[\n\r\t;/|]|,(?![\d-])|(?<=[^\d\s]),|(?<=\s),(?=\d{3})")
# Spreadsheets group digits with spaces that do not break. Those stay inside their number.
_SPACE = re.compile(r"[^\S\u00a0\u202f\u2009]|(?<!\d)\s|\s(?!\d{3}(?!\d))")
_SUFFIX = re.compile(rf"%|(?:{SCALE_WORDS})\.?", re.IGNORECASE)
_LEAD = re.compile(r"\D*([1-9]\d{0,2})")
_GROUP = re.compile(r"\d{3}(?:[.,]\d+)?\D*")
_GROUPED = re.compile(r"\D*(?:[1-9]\d{0,2}(?:_\d{3})+|[1-9]\d?(?:_\d\d)+_\d{3})(?:[.,]\d+)?\D*")
_LARGE = re.compile(rf"\d{{4}}|\d\D\d{{3}}|\d ?(?:{SCALE_WORDS})\b", re.IGNORECASE)
_THOUSANDS = {"chip_values": r"[12],500", "field_sizes": r"\d,\d{3}"}


def split_numbers(
    text: str, locale: str, field: str, *, most: int, kind: Kind = "amounts"
) -> list[str]:
    """The text of each number, ready for `parse_amount` and its like. More than `most` are refused.

    >>> split_numbers("500,300,200", "en_US", "prizes", most=9)
    ['500', '300', '200']
    >>> split_numbers("1.000,50 € 60 000", "de_DE", "prizes", most=9)
    ['1.000,50 €', '60 000']
    """
    check_size(text, locale, field, most=most)
    parts = [words for part in _BETWEEN.split(text.replace("，", ",")) if (words := _words(part))]
    reader = _Reader(locale, field, kind)
    words = [word for part in parts for word in reader.by_spaces(part, alone=len(parts) == 1)]
    # Beside other large numbers, or on a line of its own, 125,500 is one number.
    apart = sum(bool(_LARGE.search(word)) for word in words) > 1 or (
        len(words) == len(parts) > 1 and bool(re.search(r"[\n;]", text.strip()))
    )
    numbers = [
        number
        for word in words
        for number in reader.by_commas(word, alone=len(words) == 1, apart=apart)
    ]
    if len(numbers) > most:
        raise too_many(field, most, locale)
    return numbers


def check_size(text: str, locale: str, field: str, *, most: int, each: int = LONGEST_ITEM) -> None:
    """Refuses, without reading it, a text that is too long to hold only `most` items."""
    # No number has more than five runs of digits, and a name adds few.
    if len(text) > each * (most + 5) or len(re.findall(r"\d+", text)) > 6 * (most + 1):
        raise too_many(field, most, locale)


def too_many(field: str, most: int, locale: str) -> RuleError:
    return invalid(
        field, tr("The list is too long; the most here is {most}.", most=format_count(most, locale))
    )


def _words(part: str) -> list[str]:
    """Split at spaces, but a sign or scale stays with its number: `500 €`, `$ 500`, `60 k`."""
    words: list[str] = []
    sign = ""
    for word in filter(None, _SPACE.split(part)):
        if word[0].isdigit() or not (_SUFFIX.fullmatch(word) or is_currency(word)):
            words.append(sign + word)
            sign = ""
        elif words and not sign and (_SUFFIX.fullmatch(word) or words[-1][0].isdigit()):
            words[-1] += f" {word}"
        else:
            sign += f"{word} "
    return [*words, sign.strip()] if sign else words


class _Reader:
    def __init__(self, locale: str, field: str, kind: Kind) -> None:
        self.locale, self.field, self.kind = locale, field, kind

    def by_spaces(self, words: list[str], *, alone: bool) -> list[str]:
        """Splits words that only spaces separate. `alone` means the list has no other separator."""
        if self.kind == "percentages" or len(words) == 1:
            return words
        numbers = _join_zeros(words, " ")
        if self.kind != "amounts" or _falling(numbers) or not _could_join(numbers):
            return numbers
        grouping = len(numbers) < len(words)
        if _GROUPED.fullmatch("_".join(words)) and (not alone or words[-1].startswith("000")):
            return [" ".join(words)]
        if grouping or (groups_with_spaces(self.locale) and _could_join(numbers, digits=2)):
            raise self.question(" ".join(words), "spaces")
        return numbers

    def by_commas(self, word: str, *, alone: bool, apart: bool) -> list[str]:
        pieces = word.split(",")
        if len(pieces) == 1 or not all(pieces) or self.has_decimal_comma(pieces, alone):
            return [word]
        if self.kind == "percentages":
            return pieces
        numbers = _join_zeros(pieces, ",")
        if self.kind != "amounts":
            return _join_matching(numbers, _THOUSANDS[self.kind])
        if len(numbers) == 1:
            return numbers
        if _GROUPED.fullmatch("_".join(pieces)):
            listed = len(pieces) > 2 and _falling(numbers)
            if apart and listed and numbers == pieces:
                raise self.question(word, "commas")
            if apart or listed:
                return [word] if apart else numbers
            # 12,500 and 1,250,000 and 1,234,567 make no sense as lists.
            uneven = any(piece[-1] not in "05" for piece in pieces[1:])
            short_lead = _could_join(pieces[:2], digits=2)
            if len(numbers) == 2 < len(pieces) or (short_lead and (len(pieces) == 2 or uneven)):
                return [word]
            if len(pieces) == 2 or len(numbers) < len(pieces):
                raise self.question(word, "commas")
        digits = 3 if len(numbers) < len(pieces) else 2
        if not _falling(numbers) and _could_join(numbers, digits):
            raise self.question(word, "commas")
        return numbers

    def has_decimal_comma(self, pieces: list[str], alone: bool) -> bool:
        if len(pieces) != 2 or self.kind in _THOUSANDS:
            return False
        whole, tail = pieces
        if not (decimals := re.fullmatch(r"(\d{1,2})(\D*)", tail)):
            # Three decimals, as in 33,333%. For an amount they are thousands, or a second number.
            local = decimal_mark(self.locale) == ","
            return local and self.kind == "percentages" and tail.rstrip(" %").isdigit()
        if "." in whole:
            return bool(re.search(r"\d\.\d{3}$", whole))
        if self.kind == "percentages" and alone and _size(whole) + _size(tail) == 100:
            return False
        if decimal_mark(self.locale) == "," or re.match(r"0\d|\d+ ?[km]", tail, re.IGNORECASE):
            return True
        if alone:
            return False
        # Something else parts this list, so the comma may be a visitor's decimal mark.
        if decimals[1] in ("5", "25", "50", "75"):
            return True
        raise self.question(",".join(pieces), "commas")

    def question(self, text: str, marks: str) -> RuleError:
        asked = tr("Is {text} one number or several?", text=quoted(text))
        if marks == "spaces":
            advice = tr("Put a semicolon between numbers, and no spaces inside one.")
        else:
            advice = tr("Put a semicolon between numbers, and no commas inside one.")
        return invalid(self.field, f"{asked} {advice}")


def _join_zeros(pieces: list[str], mark: str) -> list[str]:
    """No number starts with a zero, so the `000` of `60 000` belongs to what is before it."""
    numbers: list[list[str]] = []
    for piece in pieces:
        if numbers and piece[0] == "0" and _GROUP.fullmatch(piece):
            numbers[-1].append(piece)
        else:
            numbers.append([piece])
    return [mark.join(number) for number in numbers]


def _join_matching(pieces: list[str], pattern: str) -> list[str]:
    numbers: list[str] = []
    for piece in pieces:
        if numbers and re.fullmatch(pattern, f"{numbers[-1]},{piece}"):
            numbers[-1] += f",{piece}"
        else:
            numbers.append(piece)
    return numbers


def _could_join(numbers: list[str], digits: int = 3) -> bool:
    """Whether a number of at most `digits` digits could be the thousands of the next."""
    return any(
        (lead := _LEAD.fullmatch(first))
        and len(lead[1]) <= digits
        and re.match(r"\d{3}(?!\d)", second)
        for first, second in pairwise(numbers)
    )


def _falling(numbers: list[str]) -> bool:
    """Whether the numbers never rise, as with prizes, or stacks from the leader down."""
    return all(first >= second for first, second in pairwise(map(_size, numbers)))


def _size(number: str) -> int:
    """The number's whole part, read roughly: it is used only to put numbers in order."""
    return int(re.sub(r"[.,]\d\d?(?!\d)|\D", "", number[:LONGEST_ITEM]) or 0)
