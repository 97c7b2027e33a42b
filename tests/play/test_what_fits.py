"""The console and the admin's Run page offer only what fits the event and its stage."""

import re

import pytest
from django.urls import reverse

from tests.factories import enter, in_play, knock_out, make_event
from tests.play.stages import HOME_GAME, through_the_night
from tournaments.services.core.actions import DECLARED
from tournaments.services.events import lifecycle, offered
from tournaments.services.events.cancelling import cancel_event
from tournaments.services.flights.flight_setup import add_flight
from tournaments.services.payouts.figures import Figures
from tournaments.web.play.views.console import pool_lines

UNUSED = ["flight", "Bag", "Final table", "Where the money goes", "Settle up", "Who is coming"]
UNUSED += ["series", "Qualify", "Penalt", "Next game", "ticket", "Bounties"]


def words_of(web, event):
    page = web.get(event.get_absolute_url()).text
    return re.sub(r"<[^>]*>", " ", page)


def run_page_buttons(web, event):
    page = web.get(reverse("admin:run", args=[event.pk])).text
    usual = page[page.index('<div class="tools">') : page.index("Print:")].split("<details")[0]
    return re.findall(r'<(?:button|a class="button)[^>]*>([^<]+)<', usual)


def test_a_plain_night_shows_nothing_of_what_it_does_not_use(web):
    event, _ = in_play(10, close=False, **HOME_GAME)
    words = words_of(web, event)
    assert [one for one in UNUSED if one in words] == []


def test_what_is_not_used_yet_can_be_started(web):
    event = make_event()
    assert "Who is coming" in words_of(web, event)
    settings = web.get(reverse("event-settings", args=[event.pk])).text
    assert "Flights and Day 2" in settings
    assert "Repeat this event" in settings
    enter(event, 3)
    lifecycle.start(None, event)
    assert "Bag up for another day" in web.get(reverse("flights", args=[event.pk])).text


def test_the_tabs_follow_the_stage_and_always_hold_the_open_page(web):
    def tabs(route):
        page = web.get(reverse(route, args=[event.pk])).text
        return re.findall(r">([^<>]+)</a>", re.search('<div class="tabs">.*', page)[0])

    event = make_event(**HOME_GAME)
    seen = {stage: tabs("console") for stage in through_the_night(event)}
    assert seen["empty"] == ["Console", "Levels", "Payouts", "Settings"]
    assert seen["final table"] == ["Console", "Tables", "Levels", "Payouts"]
    assert seen["finished"] == ["Console", "Payouts", "Results", "Cash desk"]
    assert tabs("history") == ["Console", "Payouts", "Results", "History"]


def test_bagging_is_offered_to_flights_and_to_a_large_field(web):
    assert "Bag up for another day" in words_of(web, in_play(11)[0])
    festival = make_event()
    add_flight(None, festival, name="Day 1A", advance_percent=30)
    enter(festival, 3)
    lifecycle.start(None, festival)
    assert "Bags and bag tags" in words_of(web, festival)


def test_one_table_gets_the_final_table_card_at_the_bubble(web):
    event, entries = in_play(10, **HOME_GAME)
    knock_out(event, *entries[:5])
    assert "Count the stacks" not in words_of(web, event)
    knock_out(event, entries[5])
    assert "Count the stacks" in words_of(web, event)


def test_close_registration_is_not_bright_when_the_clock_will_close_it(web):
    untimed, _ = in_play(3, close=False, late_registration_level=None)
    assert web.get(untimed.get_absolute_url()).context["step"] == "close_registration"
    event, entries = in_play(3, close=False, late_registration_level=4)
    assert web.get(event.get_absolute_url()).context["step"] == "knock_out"
    knock_out(event, *entries[:2])
    assert web.get(event.get_absolute_url()).context["step"] == "close_registration"


@pytest.mark.parametrize(
    ("settings", "lines"),
    [
        ({}, {"Prize pool": 200}),
        ({"fixed_fee": 10}, {"Gross": 200, "Fees": -20, "Prize pool": 180}),
        ({"guarantee": 500}, {"Gross": 200, "Overlay": 300, "Prize pool": 500}),
        (
            {"fixed_fee": 10, "guarantee": 500},
            {"Gross": 200, "Fees": -20, "Net": 180, "Overlay": 320, "Prize pool": 500},
        ),
    ],
)
def test_where_the_money_goes_repeats_no_figure(web, settings, lines):
    event, _ = in_play(2, **settings)
    assert pool_lines(Figures(event)) == [(name, 100 * amount) for name, amount in lines.items()]
    assert ("Where the money goes" in words_of(web, event)) == bool(settings)


def test_the_run_page_offers_only_what_the_stage_allows(web):
    event = make_event(**HOME_GAME)
    offers = {stage: run_page_buttons(web, event) for stage in through_the_night(event)}
    entering = ["Register or re-enter", "Tick off the regulars"]
    playing = ["Eliminate", "Record stacks"]
    ending = ["Make a deal", "Finish by chip count", "Cancel the event"]
    reopen, order = "Reopen registration", "Correct the finishing order"
    assert offers["empty"] == ["Publish", "Start", "Close registration", *entering, ending[-1]]
    assert offers["in play"] == ["Publish", "Close registration", *entering, *playing, *ending]
    assert offers["registration closed"] == ["Publish", reopen, *playing, *ending]
    assert offers["finished"] == ["Close the books", reopen, order, "Pay out"]
    assert offers["paid"] == ["Close the books", reopen, order]
    assert offers["closed"] == ["Reopen the books"]
    assert ">Undo<" not in web.get(reverse("admin:run", args=[event.pk])).text


def test_the_run_page_sells_only_what_is_still_on_sale(web):
    sell = "Sell an add-on or a rebuy"
    assert sell not in run_page_buttons(web, in_play(3, rebuy_price=50)[0])
    event, entries = in_play(3, rebuy_price=50, rebuy_level=4)
    knock_out(event, entries[0])
    assert {sell, "Rebuy for a player who is out"} <= set(run_page_buttons(web, event))
    cancel_event(None, event, "Power cut")
    assert run_page_buttons(web, event) == ["Close the books"]


def test_each_check_belongs_to_a_declared_action(web):
    web.get("/")  # This imports every service.
    assert set(offered._CHECKS) <= set(DECLARED)
