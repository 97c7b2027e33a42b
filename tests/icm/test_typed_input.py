"""The calculator reads what is plain, asks about the rest, and means the same in any locale."""

import json
from decimal import Decimal
from io import StringIO
from urllib.parse import parse_qsl

import pytest
from django.core.cache import cache
from django.core.management import call_command

from icm.engine import typed
from tournaments.models import Venue
from tournaments.rules.errors import RuleError


@pytest.fixture
def stranger(client, db):
    cache.clear()
    return client


def players(text, locale="en_US"):
    analysis = typed.read_analysis({"stacks": text, "prizes": "100"}, locale, 200)
    return dict(zip(analysis.names, analysis.stacks, strict=True))


@pytest.mark.parametrize("locale", ["en_US", "de_DE", "fr_FR"])
@pytest.mark.parametrize(
    "text",
    [
        "Anna 60 000\nBen 30 000",
        "Anna 60k, Ben 30k",
        "Anna 60k Ben 30k",
        "Anna 60,000, Ben 30,000",
        "Anna 60.000; Ben 30.000",
        "Anna: 60 000\r\n\r\nBen = 30000",
        "Anna\t60\u00a0000\nBen\t30\u00a0000",
        "Anna - 60000 chips\nBen – 30 k",
        "Anna,60000\nBen,30000",
        "Anna;60000\nBen;30000",
        "60k Anna\n30k Ben",
        "1. Anna 60k\n2. Ben 30k",
    ],
)
def test_names_and_stacks_are_read_as_people_write_them(text, locale):
    assert players(text, locale) == {"Anna": 60_000, "Ben": 30_000}


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Seat 4 900\nSeat 5 100", {"Seat 4": 900, "Seat 5": 100}),
        ("Player 1 60 000, Player 2 500", {"Player 1": 60_000, "Player 2": 500}),
        ("Abacus, Ada 900\nR2D2 100", {"Abacus, Ada": 900, "R2D2": 100}),
        ("Ada 2 60k\nAda (3) 5k", {"Ada 2": 60_000, "Ada (3)": 5_000}),
        ("50 Cents: 900\nBo 100", {"50 Cents": 900, "Bo": 100}),
    ],
)
def test_a_name_may_hold_a_number_or_a_comma(text, found):
    assert players(text) == found


@pytest.mark.parametrize("text", ["Anna 12 500\nBen 900", "Anna 60k 30k", "Anna 50 Ben 30"])
def test_a_line_that_can_be_read_two_ways_is_asked_about(text):
    with pytest.raises(RuleError, match=r"Which part of .* is the stack"):
        players(text)


@pytest.mark.parametrize("text", ["1. Anna\n2. Ben", "Anna\nBen 30k"])
def test_a_name_without_a_stack_is_refused(text):
    with pytest.raises(RuleError, match=r"Stack [12]: "):
        players(text)


def test_where_spaces_group_digits_they_do_so_after_a_name():
    assert players("Anna 12 500\nBen 900", "fr_FR") == {"Anna": 12_500, "Ben": 900}


def test_prizes_parted_by_commas_are_three_prizes(stranger):
    page = stranger.get("/icm/", {"stacks": "6 3 1", "prizes": "500,300,200"})
    assert list(page.context["analysis"].prizes) == [500_00, 300_00, 200_00]
    asked = stranger.get("/icm/", {"stacks": "6 3 1", "prizes": "500,300"})
    assert asked.status_code == 400
    assert "one number or several" in asked.text


def test_the_command_takes_each_argument_as_one_number(db):
    out = StringIO()
    line = "--stacks 12 500 8 --prizes 125,500 900 --method even --json"
    call_command("icm", *line.split(), stdout=out)
    found = json.loads(out.getvalue())["players"]
    assert [player["stack"] for player in found] == [12, 500, 8]
    assert sum(Decimal(player["deal"]) for player in found) == 126_400


def test_a_shared_link_keeps_its_meaning_when_the_locale_changes(stranger):
    Venue(pk=1, locale="de_DE", currency="EUR").save()
    page = stranger.get("/icm/", {"stacks": "6 3", "prizes": "1.500 900"})
    assert "Avery 1,25m" in page.text
    link = dict(parse_qsl(page.context["query"]))
    Venue(pk=1, locale="en_US", currency="USD").save()
    page = stranger.get("/icm/", link)
    analysis = page.context["analysis"]
    assert (list(analysis.prizes), analysis.currency) == ([1500_00, 900_00], "EUR")
    assert "written like 1.500,50" in page.text


@pytest.mark.parametrize("field", ["stacks", "prizes", "percentages"])
def test_a_strangers_long_list_is_refused_before_any_of_it_is_read(stranger, monkeypatch, field):
    def read(*_):
        pytest.fail("A number was read.")

    for name in ("parse_number", "parse_amount", "parse_percent"):
        monkeypatch.setattr(typed.parsing, name, read)
    monkeypatch.setattr(typed, "clean_text", read)
    page = stranger.get("/icm/", {"stacks": "6 3", field: "1 " * 20_000})
    assert page.status_code == 400
    assert "too long; the most here is" in page.text


@pytest.mark.parametrize("route", ["icm", "planner"])
def test_a_strangers_huge_body_is_refused_unread(stranger, route):
    answer = stranger.post(f"/api/v1/{route}/", "[" * 200_001, content_type="application/json")
    assert answer.status_code == 400
    assert "too long" in answer.text
