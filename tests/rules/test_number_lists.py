import random

import pytest

from tournaments.rules.errors import RuleError
from tournaments.rules.money import format_count
from tournaments.rules.number_lists import split_numbers
from tournaments.rules.parsing import parse_amount, parse_chips, parse_number, parse_percent


def split(text, locale="en_US", kind="amounts", most=20):
    return "|".join(split_numbers(text, locale, "list", most=most, kind=kind))


@pytest.mark.parametrize("locale", ["en_US", "de_DE", "fr_FR"])
@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("", ""),
        ("500,300,200", "500|300|200"),
        ("500 300 200", "500|300|200"),
        ("500, 300,\n200,", "500|300|200"),
        ("50,30,20", "50|30|20"),
        ("5000,300", "5000|300"),
        ("1000,500,250", "1000|500|250"),
        ("1,000,500,250", "1,000|500|250"),
        ("60,000,30,000,10,000", "60,000|30,000|10,000"),
        ("60 000 30 000 10 000", "60 000|30 000|10 000"),
        ("1 000 500 300", "1 000|500|300"),
        ("1 250 000", "1 250 000"),
        ("12 500; 8 500", "12 500|8 500"),
        ("12\u202f500 8\u00a0500", "12\u202f500|8\u00a0500"),
        ("1,250,000", "1,250,000"),
        ("1,234,567", "1,234,567"),
        ("1,25,000", "1,25,000"),
        ("12,500", "12,500"),
        ("125,500 98,000", "125,500|98,000"),
        ("125,500\n900", "125,500|900"),
        ("1,500 900 600", "1,500|900|600"),
        ("1,500.50 1.000,50", "1,500.50|1.000,50"),
        ("12.5,7.5", "12.5|7.5"),
        ("5k,3k / 1,5k;2 k", "5k|3k|1,5k|2 k"),
        ("$500,$300", "$500|$300"),
        ("500 € 300 €", "500 €|300 €"),
        ("CHF 500 CHF 300", "CHF 500|CHF 300"),
        ("12,50 7,50", "12,50|7,50"),
    ],
)
def test_what_is_plain_is_read_in_any_locale(text, numbers, locale):
    assert split(text, locale) == numbers


@pytest.mark.parametrize(
    ("text", "locale", "kind", "numbers"),
    [
        ("70,30", "en_US", "amounts", "70|30"),
        ("70,30", "de_DE", "amounts", "70,30"),
        ("70,30", "de_DE", "percentages", "70|30"),
        ("12,5", "de_DE", "percentages", "12,5"),
        ("10,15", "en_US", "percentages", "10|15"),
        ("47,5 % 32,5% 20", "de_DE", "percentages", "47,5 %|32,5%|20"),
        ("33,334 33,333", "de_DE", "percentages", "33,334|33,333"),
        ("25 100 50", "en_US", "amounts", "25|100|50"),
        ("25,100,500,1,000", "en_US", "chip_values", "25|100|500|1,000"),
        ("25,100,500,2,500,25,000", "en_US", "chip_values", "25|100|500|2,500|25,000"),
        ("25 100 500 1 000", "fr_FR", "chip_values", "25|100|500|1 000"),
        ("5,25", "de_DE", "chip_values", "5|25"),
        ("25,100,1.000", "de_DE", "chip_values", "25|100|1.000"),
        ("50,100,200", "en_US", "field_sizes", "50|100|200"),
        ("50,100", "de_DE", "field_sizes", "50|100"),
        ("1,500, 2k", "en_US", "field_sizes", "1,500|2k"),
    ],
)
def test_the_locale_and_the_kind_of_list_settle_more(text, locale, kind, numbers):
    assert split(text, locale, kind) == numbers


@pytest.mark.parametrize(
    ("text", "locale"),
    [
        ("500,300", "en_US"),
        ("500,300,200\n150,100,100", "en_US"),
        ("1,500,900,600", "en_US"),
        ("12,500,10,500", "en_US"),
        ("60,000,30,500,10,000", "en_US"),
        ("50,30 20", "en_US"),
        ("12 500 8 000", "en_US"),
        ("1 500 900 600", "fr_FR"),
    ],
)
def test_the_rest_is_asked_about(text, locale):
    with pytest.raises(RuleError, match="one number or several") as refusal:
        split(text, locale)
    assert refusal.value.field == "list"


@pytest.mark.parametrize("locale", ["en_US", "de_DE", "fr_FR", "de_CH", "en_IN"])
def test_numbers_as_the_locale_writes_them_are_read_back(locale):
    draw = random.Random(8)
    for _ in range(300):
        stacks = [draw.randrange(40, 4000) * draw.choice([25, 100, 1000]) for _ in range(4)]
        text = draw.choice([" ", ", ", "; ", "\n"]).join(format_count(n, locale) for n in stacks)
        assert [parse_chips(n, locale) for n in split(text, locale).split("|")] == stacks


@pytest.mark.parametrize("text", ["1 " * 21, "1," * 500, "500,300 " + "x" * 2000])
def test_a_long_list_is_refused_before_it_is_read(text):
    with pytest.raises(RuleError, match="the most here is 20"):
        split(text)


@pytest.mark.parametrize(
    ("parse", "text", "hint"),
    [
        (parse_number, "lots", "like 1500 or 15k."),
        (lambda text, locale: parse_amount(text, "EUR", locale), "1.5.0", "like 1500,50."),
        (parse_percent, "half", "like 15 or 47,5%."),
        (parse_chips, "9" * 14, "is 1.000.000.000.000."),
    ],
)
def test_a_german_venue_is_shown_german_numbers(parse, text, hint):
    with pytest.raises(RuleError) as refusal:
        parse(text, "de_DE")
    assert refusal.value.detail.endswith(hint)
