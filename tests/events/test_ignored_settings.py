"""A payout setting that the way of paying ignores is not shown, and a change to it is refused."""

from decimal import Decimal
from html.parser import HTMLParser

import pytest
from django.urls import reverse

from tests.factories import make_event, refused, undo_kind
from tournaments.services.events.event_setup import update_event
from tournaments.services.payouts import prize_table

pytestmark = pytest.mark.django_db
PAGES = ["event-settings", "admin:tournaments_tournament_change"]


class Boxes(HTMLParser):
    """What a browser would post from a page, untouched."""

    def __init__(self, page):
        super().__init__()
        self.sent, self.open = {}, None
        self.feed(page.text)

    def handle_starttag(self, tag, attrs):
        given = dict(attrs)
        name, is_tick = given.get("name"), given.get("type") == "checkbox"
        if tag == "option" and "selected" in given:
            self.sent[self.open] = given["value"]
        elif tag in {"select", "textarea"}:
            self.open, self.sent[name] = name, ""
        elif is_tick and "checked" in given:
            self.sent[name] = given.get("value", "on")
        elif tag == "input" and name and not is_tick and given.get("type") != "submit":
            self.sent[name] = given.get("value", "")


def by_percentages(event):
    prize_table.set_percentages(None, event, [Decimal(60), Decimal(40)])
    return event


@pytest.mark.parametrize(
    "change",
    [
        {"paid_places": 5},
        {"paid_percent": Decimal(20)},
        {"curve": "flat"},
        {"paid_round_down": True},
        {"paid_of_players": True},
        {"first_prize": 5000},
    ],
)
def test_a_change_that_would_do_nothing_is_refused(change):
    event = by_percentages(make_event())
    with refused("pays by typed percentages, so .* has no effect"):
        update_event(None, event, change)


def test_what_counts_is_how_the_event_pays_after_the_change():
    event = make_event(min_first_prize=50)
    with refused("pays by satellite seats, so “Minimum cash"):
        update_event(None, event, {"seat_value": 5000, "min_cash_multiple": 2})
    update_event(None, event, {"seat_value": 5000, "min_first_prize": None, "rounding_unit": 500})
    update_event(None, event, {"seat_value": 0, "paid_places": 4})
    with refused("fixed number of places"):
        update_event(None, event, {"paid_percent": Decimal(20)})
    assert (event.payout_mode, event.paid_places, event.min_first_prize) == ("curve", 4, None)


def test_an_earlier_change_can_still_be_undone():
    event = make_event()
    update_event(None, event, {"paid_places": 5, "curve": "flat"})
    undo_kind(by_percentages(event), "settings")
    event.refresh_from_db()
    assert (event.paid_places, event.curve) == (None, "balanced")


def test_the_api_refuses_a_change_and_takes_back_what_it_gave(api):
    url = f"/api/v1/tournaments/{by_percentages(make_event(paid_places=3)).pk}/"
    answer = api.patch(url, {"paid_places": 5}, format="json")
    assert (answer.status_code, answer.json()["field"]) == (400, "paid_places")
    for body in (api.get(url).json(), {"paid_percent": "15"}):
        assert api.patch(url, body, format="json").json()["paid_places"] == 3
    new = {"name": "Feeder", "buy_in": "10", "starting_stack": 5000, "seat_value": "50"}
    made = api.post("/api/v1/tournaments/", new | {"paid_places": 3}, format="json").json()
    assert "“Paid places” has no effect" in made["warnings"][0]


@pytest.mark.parametrize("route", PAGES)
def test_a_form_leaves_them_out_and_keeps_their_values(web, route):
    event = by_percentages(make_event(paid_places=3, paid_round_down=True, curve="flat"))
    url = reverse(route, args=[event.pk])
    sent = Boxes(web.get(url)).sent
    assert not sent.keys() & {"paid_places", "paid_percent", "curve", "paid_round_down"}
    assert {"min_cash_multiple", "rounding_unit"} <= sent.keys()
    assert web.post(url, sent | {"name": "Renamed"}).status_code == 302
    event.refresh_from_db()
    kept = (event.name, event.paid_places, event.paid_round_down, event.curve)
    assert kept == ("Renamed", 3, True, "flat")


@pytest.mark.parametrize("route", PAGES)
def test_a_page_from_before_the_way_of_paying_changed_is_refused(web, route):
    event = make_event()
    url = reverse(route, args=[event.pk])
    sent = Boxes(web.get(url)).sent
    by_percentages(event)
    assert "has no effect on it" in web.post(url, sent | {"paid_places": "5"}).text
    event.refresh_from_db()
    assert event.paid_places is None
