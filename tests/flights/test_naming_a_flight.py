"""Services and pages are told which flight is meant, and never guess one of several."""

import re

import pytest

from tests.factories import enter, make_event, refused
from tests.flights.festivals import add_flights, bag_all, play
from tournaments.services.events import lifecycle
from tournaments.services.floor import clock_buttons, seating, venue_tables
from tournaments.services.floor.clock import read_clock

pytestmark = pytest.mark.django_db

WHICH = "Say which flight: Day 1A or Day 1B"


def test_a_service_needs_a_flight_only_where_it_could_mean_several():
    event = make_event()
    one, two = add_flights(event)
    with refused(WHICH):
        lifecycle.start(None, event)
    first = play(one, 2)
    clock_buttons.next_level(None, event)
    play(two, 2)
    for service in (clock_buttons.pause, seating.redraw, lifecycle.draw_seats):
        with refused(WHICH):
            service(None, event)
    with refused(WHICH):
        venue_tables.give_tables(None, event, [])
    bag_all(event, first, 10_000, 10_000)  # The entries say which flight is bagging.
    clock_buttons.add_time(None, event, 600)
    assert (read_clock(one).level, read_clock(two).level) == (2, 1)
    assert read_clock(two).seconds_left > read_clock(one).seconds_left


def test_a_flight_of_another_event_is_refused():
    event, other = make_event(), make_event(name="Other")
    enter(event, 2)
    with refused("Friday Freezeout has no flight with the id"):
        lifecycle.start(None, event, flight=other.current_flight)


def test_the_flight_that_was_passed_is_up_to_date_afterwards():
    event = make_event()
    _, two = add_flights(event)
    enter(two, 2)
    lifecycle.start(None, event, flight=two)
    assert (two.in_play, event.current_flight) == (True, two)


def test_every_link_and_form_of_a_flights_page_keeps_to_that_flight(web):
    event = make_event(addon_price=10, addon_chips=1_000)
    one, two = add_flights(event)
    play(one, 3)
    entry, *_ = play(two, 4)
    assert event.current_flight == one
    pages = ["", f"entries/{entry.pk}/", "tables/", "levels/", "payouts/", "cash/", "history/"]
    paths = [f"/events/{two.url_key}/{page}" for page in [*pages, "flights/bags/"]]
    paths += [f"/admin/tournaments/tournament/{two.url_key}/run/"]
    for path in paths:
        # The switch between flights is the one part that leads to the others.
        page = re.sub(r'<nav class="flight-switch".*?</nav>|.*Day 1A</a>.*', "", web.get(path).text)
        keys = re.findall(r'(?:href|action|hx-get|hx-post)="/events/([0-9-]+)/', page)
        assert set(keys) == {two.url_key}, path
        assert not re.search('(href|action|hx-post)=""', page), path
