"""Money is a whole number of minor units; this is the only place that converts or formats it."""

from collections.abc import Mapping
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import Any

from babel import Locale, numbers

from tournaments.rules.errors import invalid
from tournaments.rules.limits import MAX_AMOUNT
from tournaments.rules.words import in_decimals, tr

DEFAULT_LOCALE = "en_US"
_STAND_IN = "\uf8ff"
_stored_digits: dict[str, int] = {}


def use_digits(stored: Mapping[str, int]) -> None:
    """Sets each currency's stored number of decimals. Babel's own differ between its versions."""
    global _stored_digits
    _stored_digits = dict(stored)


def check_currency(code: str) -> str:
    code = code.strip().upper()
    if code not in _currencies() and code not in _stored_digits:
        raise invalid(
            "currency",
            tr("“{code}” is not a currency code. Use one such as USD or EUR.", code=code),
        )
    return code


@lru_cache
def _currencies() -> frozenset[str]:
    return frozenset(numbers.list_currencies())


def decimals(currency: str) -> int:
    """The stored digits, or Babel's for a currency in which nothing is stored yet."""
    if (digits := _stored_digits.get(currency)) is not None:
        return digits
    return numbers.get_currency_precision(currency)


def unit_to_suit(buy_in: int, currency: str) -> int:
    """A round amount to pay prizes in: 1, 5, 10, 50 and so on, up to a tenth of the buy-in.

    >>> [unit_to_suit(dollars * 100, "USD") // 100 for dollars in (0, 5, 20, 50, 200)]
    [1, 1, 5, 5, 10]
    """
    major = major_unit(currency)
    units = [digit * 10**power for power in range(len(str(buy_in))) for digit in (1, 5)]
    unit = max((one for one in units if 10 * one <= buy_in), default=1)
    if buy_in >= 20 * major:
        # A home game pays in the smallest banknote. Larger buy-ins stay finer, for a fair deal.
        unit = max(unit, 5 * major)
    return unit if 0 < buy_in < major else max(unit, major)


def major_unit(currency: str) -> int:
    """One dollar, yen or dinar, in minor units."""
    return 10 ** decimals(currency)


def to_minor(amount: Decimal, currency: str, field: str = "amount") -> int:
    """Convert exactly: an amount finer than the currency is refused, never rounded."""
    if not amount.is_finite():
        raise invalid(field, "The amount must be a number.")
    if amount < 0:
        raise invalid(field, tr("An amount cannot be negative."))
    largest = to_major(MAX_AMOUNT, currency)
    if amount > largest:
        raise invalid(field, tr("An amount can be at most {most}.", most=f"{largest:,f}"))
    whole = amount.quantize(to_major(1, currency))
    if whole != amount:
        raise invalid(
            field,
            tr(
                "{currency} has {places} decimals; {amount} has more.",
                currency=currency,
                places=decimals(currency),
                amount=in_decimals(amount),
            ),
        )
    return int(whole.scaleb(decimals(currency)))


def to_major(minor: int, currency: str) -> Decimal:
    return Decimal(minor).scaleb(-decimals(currency))


def money_string(minor: int, currency: str) -> str:
    """The form used in JSON and commands: "1162.20"."""
    return f"{to_major(minor, currency):f}"


def format_money(
    minor: int, currency: str, locale: str = DEFAULT_LOCALE, *, exact: bool = False
) -> str:
    """An amount for people. A whole one drops its decimals, unless `exact` lines up a column."""
    places = decimals(currency) if exact or minor % major_unit(currency) else 0
    written = _pattern(locale, places).apply(
        to_major(minor, currency), _locale(locale), currency=currency, currency_digits=False
    )
    return written.replace(_STAND_IN, "'")


def format_count(number: int, locale: str = DEFAULT_LOCALE) -> str:
    return format_number(number, locale)


def format_number(
    value: Decimal | float, locale: str = DEFAULT_LOCALE, pattern: str | None = None
) -> str:
    """Any number for people. `pattern` is one of Babel's, such as "0.0"."""
    return numbers.format_decimal(value, pattern, locale=_locale(locale)).replace(_STAND_IN, "'")


class _Locale(Locale):
    """Swaps an apostrophe between thousands for a stand-in: Babel drops a pair as quote marks."""

    @cached_property
    def number_symbols(self) -> Any:
        symbols = dict(super().number_symbols["latn"])
        return {"latn": symbols | {"group": symbols["group"].replace("'", _STAND_IN)}}


@lru_cache
def _locale(name: str) -> Locale:
    return _Locale.parse(name)


@lru_cache
def _pattern(locale: str, places: int) -> numbers.NumberPattern:
    """The locale's way of writing money, with this many decimals in place of its usual two."""
    usual = _locale(locale).currency_formats["standard"].pattern
    return numbers.parse_pattern(usual.replace(".00", f".{'0' * places}".removesuffix(".")))


def percent_of(amount: int, percent: Decimal) -> int:
    """Rounded down to the minor unit, in exact arithmetic."""
    numerator, denominator = percent.as_integer_ratio()
    return int(amount * numerator // (denominator * 100))


def share_evenly(amount: int, ways: int) -> list[int]:
    """Equal shares; the odd minor units go to the first."""
    share, odd = divmod(amount, ways)
    return [share + (index < odd) for index in range(ways)]
