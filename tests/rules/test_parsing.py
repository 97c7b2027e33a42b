import contextlib
import doctest
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tournaments.rules import parsing
from tournaments.rules.errors import RuleError
from tournaments.rules.limits import MAX_AMOUNT
from tournaments.rules.money import format_money
from tournaments.rules.parsing import (
    parse_amount,
    parse_chips,
    parse_minutes,
    parse_number,
    parse_percent,
    parse_places,
    typed_amount,
    typed_number,
)

LOCALES = ["en_US", "de_DE", "fr_FR", "de_CH", "en_IN", "pt_BR", "sv_SE", "ja_JP", "nl_NL"]


@pytest.mark.parametrize("locale", ["en_US", "de_DE"])
@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1.000,50 €", "1000.50"),
        ("$1,000.50", "1000.50"),
        ("1\u202f000,50\u00a0€", "1000.50"),
        ("CHF 1’000.50", "1000.50"),
        ("Fr. 20.–", "20"),
        ("100,- €", "100"),
        ("R$ 47,5", "47.5"),
        ("₹12,34,567", "1234567"),
        ("1.5k", "1500"),
        ("1,5K €", "1500"),
        ("1M", "1000000"),
        ("100 kr", "100"),
        ("5 MXN", "5"),
        ("1.5E+06", "1500000"),
        (".5", "0.5"),
        ("$.50", "0.5"),
        ("0,500", "0.5"),
        ("−5", "-5"),
        ("-$5", "-5"),
        ("($5.00)", "-5"),
        ("١٢٫٥", "12.5"),
    ],
)
def test_a_plain_number_means_the_same_in_every_locale(text, value, locale):
    assert parse_number(text, locale) == Decimal(value)


def test_the_locale_settles_three_digits_after_a_separator():
    assert [parse_amount(text, "USD") for text in ("1.500", "$1,500")] == [150, 150_000]
    assert [parse_amount(text, "EUR", "de_DE") for text in ("1.500", "1,500")] == [150_000, 150]


@pytest.mark.parametrize(
    ("parse", "text", "value"),
    [
        (parse_chips, "1.25m", 1_250_000),
        (parse_chips, "1.125m", 1_125_000),
        (parse_chips, "350k", 350_000),
        (parse_chips, "1,250,000", 1_250_000),
        (parse_chips, "1.000", 1_000),
        (parse_chips, "T1500", 1_500),
        (parse_chips, "200.0", 200),
        (parse_percent, "47,5 %", Decimal("47.5")),
        (parse_percent, "33,333", Decimal("33.333")),
        (parse_minutes, "15 min.", 15),
        (parse_minutes, "1 hour 15 minutes", 75),
        (parse_minutes, "00:20:00", 20),
        (parse_minutes, "1:00:00", 60),
        (parse_minutes, "20:00:00", 20),
        (parse_minutes, "1:30", 90),
        (parse_minutes, "20'", 20),
        (parse_places, "4.–6.", (4, 6)),
        (parse_places, "10 to 12", (10, 12)),
        (parse_places, "Runner-up", (2, 2)),
        (parse_places, "#3", (3, 3)),
        (parse_places, "3.0", (3, 3)),
    ],
)
def test_units_and_shorthand_are_read(parse, text, value):
    assert parse(text) == value


@pytest.mark.parametrize(
    ("parse", "text", "cause"),
    [
        *((parse_number, text, "not a number") for text in ("NaN", "inf", "10²", "5 x", "100+10")),
        *((parse_number, text, "separators") for text in ("1,00,0", "1.2.3", "10 20", "1,2.50")),
        (parse_number, "5%", "not a number"),
        (parse_number, "1e99", "too many digits"),
        (parse_chips, "-5", "negative"),
        (parse_chips, "12.5", "whole number"),
        (parse_chips, "9999999m", "too many chips"),
        (parse_percent, "101", "between 0% and 100%"),
        (parse_percent, "$5", "not a percentage"),
        (parse_minutes, "1:00", "hours or minutes"),
        (parse_minutes, "20:30", "whole number"),
        (parse_minutes, "-5", "not a length"),
        (parse_places, "6-4", "backwards"),
        (parse_places, "0", "between 1 and"),
        (parse_places, "4-Jun", "not a place"),
    ],
)
def test_a_refusal_quotes_the_text_and_names_the_cause(parse, text, cause):
    with pytest.raises(RuleError, match=cause) as refusal:
        parse(text, field="box")
    assert text in refusal.value.detail
    assert refusal.value.field == "box"


@pytest.mark.parametrize(("text", "cause"), [("-1", "negative"), ("1.2345", "2 decimals")])
def test_an_amount_is_never_rounded_or_negative(text, cause):
    with pytest.raises(RuleError, match=cause):
        parse_amount(text, "USD")


@settings(derandomize=True, deadline=None)
@given(st.integers(0, MAX_AMOUNT), st.sampled_from(["USD", "JPY", "KWD"]), st.sampled_from(LOCALES))
def test_what_the_product_shows_parses_back(minor, currency, locale):
    for text in (typed_amount(minor, currency, locale), format_money(minor, currency, locale)):
        assert parse_amount(text, currency, locale) == minor
    number = Decimal(minor).scaleb(-3)
    assert parse_number(typed_number(number, locale), locale) == number


@given(st.text("0123456789.,' -+$€%:ekmh()", max_size=12))
def test_any_text_is_read_or_refused_but_never_crashes(text):
    for parse in (parse_number, parse_chips, parse_percent, parse_minutes, parse_places):
        with contextlib.suppress(RuleError):
            assert parse(text) is not None


def test_the_examples_in_the_source_hold():
    assert doctest.testmod(parsing).failed == 0
