"""Money is a whole number of minor units; this is the only place that converts or formats it."""

from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

from babel import Locale, numbers

from tournaments.rules.errors import invalid
from tournaments.rules.limits import MAX_AMOUNT

DEFAULT_LOCALE = "en_US"


def check_currency(code: str) -> str:
    code = code.strip().upper()
    if code not in _currencies():
        raise invalid("currency", f"“{code}” is not a currency code. Use one such as USD or EUR.")
    return code


@lru_cache
def _currencies() -> frozenset[str]:
    return frozenset(numbers.list_currencies())


@lru_cache
def decimals(currency: str) -> int:
    return numbers.get_currency_precision(currency)


def major_unit(currency: str) -> int:
    """One dollar, yen or dinar, in minor units."""
    return 10 ** decimals(currency)


def to_minor(amount: Decimal, currency: str, field: str = "amount") -> int:
    """Convert exactly: an amount finer than the currency is refused, never rounded."""
    if not amount.is_finite():
        raise invalid(field, "The amount must be a number.")
    if amount < 0:
        raise invalid(field, "An amount cannot be negative.")
    largest = to_major(MAX_AMOUNT, currency)
    if amount > largest:
        raise invalid(field, f"An amount can be at most {largest:,f}.")
    whole = amount.quantize(to_major(1, currency))
    if whole != amount:
        raise invalid(field, f"{currency} has {decimals(currency)} decimals; {amount} has more.")
    return int(whole.scaleb(decimals(currency)))


def to_major(minor: int, currency: str) -> Decimal:
    return Decimal(minor).scaleb(-decimals(currency))


def money_string(minor: int, currency: str) -> str:
    """The form used in JSON and commands: "1162.20"."""
    return f"{to_major(minor, currency):f}"


def format_money(
    minor: int, currency: str, locale: str = DEFAULT_LOCALE, *, exact: bool = False
) -> str:
    """For people. A whole amount drops its decimals unless `exact`, which lines up a column."""
    places = decimals(currency) if exact or minor % major_unit(currency) else 0
    return _pattern(locale, places).apply(
        to_major(minor, currency), _locale(locale), currency=currency, currency_digits=False
    )


def format_count(number: int, locale: str = DEFAULT_LOCALE) -> str:
    return numbers.format_decimal(number, locale=_locale(locale))


@lru_cache
def _locale(name: str) -> Locale:
    return Locale.parse(name)


@lru_cache
def _pattern(locale: str, places: int) -> numbers.NumberPattern:
    pattern = numbers.parse_pattern(_locale(locale).currency_formats["standard"].pattern)
    pattern.frac_prec = (places, places)
    return pattern


def percent_of(amount: int, percent: Decimal) -> int:
    """Rounded down to the minor unit, in exact arithmetic."""
    return int(amount * Fraction(percent) // 100)


def share_evenly(amount: int, ways: int) -> list[int]:
    """Equal shares; the odd minor units go to the first."""
    share, odd = divmod(amount, ways)
    return [share + (index < odd) for index in range(ways)]
