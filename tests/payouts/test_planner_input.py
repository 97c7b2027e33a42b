"""Numbers as people type them in the planner, and what a stranger may ask of it."""

from functools import partial

import pytest
from rest_framework.test import APIClient

from tournaments.models import Venue
from tournaments.rules.errors import RuleError
from tournaments.rules.parsing import parse_number
from tournaments.rules.payouts.typed import read_ladder
from tournaments.rules.planner_input import read_scenario
from tournaments.rules.pool import Split
from tournaments.web.core.middleware.guards import RateLimit
from tournaments.web.payouts.views import planner

PLAN = {"entrants": "10", "buy_in": "100", "paid": "2"}


@pytest.mark.parametrize("more", [{"buy_in": "50+5"}, {"buy_in": "$50 + $5", "fixed_fee": "5"}])
def test_a_buy_in_may_name_its_fee(more):
    assert read_scenario(PLAN | more).entry == Split(55_00, 5_00)


@pytest.mark.parametrize(
    ("more", "reason"),
    [
        ({"buy_in": "50+5", "fixed_fee": "10"}, "gives another fee"),
        ({"buy_in": "50+25+5"}, "bounty in its own box"),
        ({"paid": "", "weights": "500,300"}, "one number or several"),
    ],
)
def test_what_could_be_meant_two_ways_is_asked_about(more, reason):
    with pytest.raises(RuleError, match=reason):
        read_scenario(PLAN | more)


def test_a_count_has_no_decimals():
    assert read_scenario(PLAN | {"entrants": "1.000"}).entrants == 1_000


@pytest.mark.parametrize(
    ("typed", "values"),
    [
        ("500,300,200", (500, 300, 200)),
        ("1,500, 900, 600", (1_500, 900, 600)),
        ("1 500\n900\n600", (1_500, 900, 600)),
        ("3 000 €\n2 000 €\n500 €", (3_000, 2_000, 500)),
        ("1 500\n2 300\n3 200", (500, 300, 200)),
        ("1 1000\n2 500", (1_000, 500)),
        ("1: 500; 2-3: 250", (500, 250, 250)),
    ],
)
def test_prizes_are_read_as_people_list_them(typed, values):
    assert read_ladder(typed, partial(parse_number), "amounts", "en_US") == values


def test_a_link_means_the_same_at_a_venue_that_writes_numbers_the_other_way(client, db):
    link = client.get("/planner/", PLAN | {"buy_in": "1,500"}).context["query"]
    Venue.objects.update_or_create(pk=1, defaults={"locale": "de_DE"})
    page = client.get(f"/planner/?{link}")
    assert page.context["total"] == "15.000\xa0$"
    assert "written like 1,500.50" in page.text


@pytest.mark.parametrize(
    ("more", "reason"),
    [
        ({"weights": ["1"] * 101}, "the most here is 100"),
        ({"weights": ["1-20000: 1"]}, "the most here is 100"),
        ({"field_sizes": list(range(1, 14))}, "no more than 12"),
        ({"field_sizes": [50_000, 100_000]}, "Sign in to compare"),
        ({"paid_percents": ["x"] * 100_000}, "too long"),
    ],
)
def test_a_stranger_is_refused_a_costly_plan(db, more, reason):
    answer = APIClient().post("/api/v1/planner/", {"entrants": 200, "buy_in": "9"} | more)
    assert (answer.status_code, reason in answer.text) == (400, True)


def test_staff_may_send_long_lists(api):
    plan = {"entrants": 3_000, "buy_in": "9", "weights": [500] * 2_000}
    assert api.post("/api/v1/planner/", plan).json()["paid_places"] == 2_000


def test_a_long_address_is_refused_unread(client, db):
    page = client.get("/planner/plan.pdf", PLAN | {"field_sizes": "77 " * 5_000})
    assert (page.status_code, "too long" in page.text, "77 77" in page.text) == (400, True, False)


def test_strangers_share_one_limit_on_the_page_its_files_and_the_api(client, db, monkeypatch):
    monkeypatch.setattr(planner, "_EACH_ADDRESS", RateLimit("few", 2, each_address=True))
    assert [client.get("/planner/", PLAN).status_code for _ in range(3)] == [200, 200, 429]
    waiting = client.get("/planner/plan.csv", PLAN | {"entrants": "37"})
    assert (waiting.status_code, 'value="37"' in waiting.text) == (429, True)
    assert int(waiting["Retry-After"]) > 0
    assert "is busy" in client.get("/planner/", PLAN, headers={"HX-Request": "true"}).text
    assert APIClient().post("/api/v1/planner/", PLAN).status_code == 429
    assert client.get("/planner/", PLAN, REMOTE_ADDR="127.0.0.2").status_code == 200
