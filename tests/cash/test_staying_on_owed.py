"""A group that pays afterwards chooses Owed once, and a cash desk is never left on it."""

import re

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from tests.factories import enter, knock_out, make_event
from tests.seasons.leagues import make_season
from tournaments.services.cash import settling
from tournaments.services.entries.registration_window import close_registration
from tournaments.services.entries.usual_method import usual_method
from tournaments.services.events import lifecycle

pytestmark = pytest.mark.django_db


def night_after(owed, cash, *, started=True):
    season = make_season()
    before = make_event(season=season)
    enter(before, owed, "owed")
    enter(before, cash, "cash")
    if started:
        lifecycle.start(None, before)
    return make_event(season=season)


@pytest.mark.parametrize(
    ("owed", "cash", "started", "usual"),
    [(3, 1, True, "owed"), (2, 1, True, "cash"), (3, 0, False, "cash")],
)
def test_the_night_before_sets_the_usual_way(owed, cash, started, usual):
    assert usual_method(night_after(owed, cash, started=started)) == usual


def test_sales_that_are_owed_do_not_move_tonights_desk_or_an_unrelated_one():
    event = make_event()
    enter(event, 4, "owed")
    lifecycle.start(None, event)
    assert usual_method(event) == usual_method(make_event()) == "cash"


@pytest.mark.parametrize("route", ["console", "regulars", "admin:regulars"])
def test_each_desk_opens_on_it(web, route):
    page = web.get(reverse(route, args=[night_after(2, 0).pk])).text
    assert re.findall(r'value="(cash|owed)" (?:checked|selected)', page) == ["owed"]


def test_the_console_stays_on_owed_only_while_that_is_ticked(open_page, director):
    event = make_event()
    page = open_page(event.get_absolute_url(), director)
    stay = page.get_by_label("Stay on Owed")

    def choose(method):
        page.locator("#desk .methods label", has_text=method).click()

    def sell(name):
        page.get_by_label("Find or add a player").fill(name)
        page.keyboard.press("Enter")
        expect(page.locator("#roster li:not(.new-player)", has_text=name)).to_be_visible()

    expect(stay).to_be_hidden()
    choose("Owed")
    sell("Adaline")
    sell("Bodhi")
    choose("Owed")
    stay.check()
    sell("Cyprian")
    choose("Card")
    sell("Delphine")
    sell("Evander")
    page.reload()
    sell("Fenella")
    stay.click()
    sell("Gustav")
    methods = " ".join(event.purchases.values_list("method", flat=True))
    assert methods == "owed cash owed card owed owed cash"


def test_a_host_who_is_not_confirmed_does_not_stay_on_show(open_page, director):
    event = make_event()
    entries = enter(event, ["Adaline", "Bodhi", "Cyprian"], "owed")
    lifecycle.start(None, event)
    close_registration(None, event)
    knock_out(event, *entries[1:])
    settling.keep_transfers(None, event, shown=settling.plan_of(event).fingerprint)
    page = open_page(f"/events/{event.pk}/settle-up/", director)
    host = page.get_by_label("Who is the host?")
    host.select_option(label="Bodhi")
    expect(page.get_by_text("Players may already have been told")).to_be_visible()
    page.keyboard.press("Escape")
    expect(host).to_have_value("")
