"""The calculator reads a list by place as the payout forms do, and knows words for thousands."""

import pytest
from django.urls import reverse

from icm.engine.typed import read_analysis
from tournaments.rules.errors import RuleError
from tournaments.rules.payouts.typed import read_ladder


def read(stacks="30 20 10", locale="en_US", **typed):
    return read_analysis({"stacks": stacks, "prizes": "5"} | typed, locale, 20)


@pytest.mark.parametrize(
    "text",
    [
        "1. 500\n2. 300\n3. 200",
        "1. 500\r\n2. 300\r\n3. 200\r\n",
        "1. 500 2. 300 3. 200",
        "1. 500, 2. 300, 3. 200",
        "1) 500\n2) 300\n3) 200",
        "1st 500\n2nd 300\n3rd 200",
        "1 500\n2 300\n3 200",
        "1\t500\n2\t300\n3\t200",
        "1: 500; 2: 300; 3: 200",
        "500\n300\n200",
        "500 300\n200",
    ],
)
def test_the_calculator_and_the_forms_read_a_list_alike(text):
    assert list(read(prizes=text).prizes) == [50000, 30000, 20000]
    assert read_ladder(text, int, "amounts", "en_US") == (500, 300, 200)


def test_percentages_and_stacks_may_be_numbered_too():
    found = read("1. 5000\n2. 3000\n3. 900", prizes="", pool="100", percentages="1. 50%\n2-3 25%")
    assert (list(found.stacks), list(found.prizes)) == ([5000, 3000, 900], [5000, 2500, 2500])


def test_a_missing_place_is_named_in_the_visitors_language(client, db):
    typed = {"stacks": "30 20 10", "prizes": "1. 500\n3. 200"}
    page = client.get(reverse("calculator"), typed, headers={"Accept-Language": "de"})
    assert "sollte für Platz 2 sein" in page.text


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("600 Tsd\n1,2 Mio", ["", ""]),
        ("600 Tsd. 1,2 Mio.", ["", ""]),
        ("600 Tausend; 1,2 Millionen", ["", ""]),
        ("Anna 600 Tsd.\nBernd 1,2 Mio.", ["Anna", "Bernd"]),
        ("Anna 600 Tsd, Bernd 1,2 Mio", ["Anna", "Bernd"]),
        ("600 Tsd Anna\n1,2 Mio. Bernd", ["Anna", "Bernd"]),
    ],
)
def test_a_word_for_thousands_is_no_player(text, names):
    found = read(text, "de_DE")
    assert list(found.stacks) == [600_000, 1_200_000]
    assert [name if name in {"Anna", "Bernd", "Tsd"} else "" for name in found.names] == names


def test_a_word_that_may_be_thousands_or_millions_is_refused():
    with pytest.raises(RuleError, match="“600 mil” is not a number"):
        read("600 mil\n400 mil")
