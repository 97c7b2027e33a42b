"""The venue's tables serve one event at a time."""

from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.factories import (
    enter,
    knock_out,
    make_event,
    refused,
    undo_kind,
)
from tests.flights.festivals import (
    down_to,
)
from tournaments.models import (
    Flight,
    Venue,
)
from tournaments.rules.errors import RuleError
from tournaments.rules.seating import read_tables, write_tables
from tournaments.services.entries import (
    registration_window,
)
from tournaments.services.events import lifecycle
from tournaments.services.floor import seating, venue_tables
from tournaments.services.play import (
    corrections,
)

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def six_tables(db):
    venue_tables.number_tables(None, range(1, 7))


def tables(event):
    return sorted(set(event.entries.active().values_list("table", flat=True)))


def started(players, given=(), **settings):
    event = make_event(seats_per_table=3, **settings)
    venue_tables.give_tables(None, event, given)
    entries = enter(event, players)
    lifecycle.start(None, event)
    return event, entries


def test_events_that_run_at_once_sit_at_different_tables_until_one_ends():
    (one, entries), (two, _) = started(4), started(6)
    assert (tables(one), tables(two)) == ([1, 2], [3, 4])
    registration_window.close_registration(None, one)
    down_to(one, entries, 1)
    assert tables(started(9)[0]) == [1, 2, 5]


def test_given_tables_fill_from_the_last_and_break_from_the_first():
    event, _ = started(9, [2, 6, 4, 5])
    assert tables(event) == [4, 5, 6]
    # One from each table. Three who happened to share a table would leave nothing to break.
    knock_out(event, *(event.entries.filter(table=number).first() for number in (4, 5, 6)))
    assert seating.proposal_for(event.current_flight).from_table == 6
    assert tables(started(6)[0]) == [1, 3]


def test_a_table_that_is_serving_another_event_is_not_used():
    started(3, name="Side Event")
    event, entries = started(3, [2, 1])
    assert tables(event) == [2]
    assert venue_tables.give_tables(None, event, [1, 2]) == ["In use by Side Event for now: 1."]
    for action in (
        partial(seating.move, None, entries[0], 1, 1),
        partial(seating.set_table_held, None, event, 1, True),
    ):
        with refused("Table 1 is in use by Side Event"):
            action()
    with refused("venue’s tables are 1-6"):
        seating.move(None, entries[0], 9, 1)
    with refused("not enough free tables"):
        enter(event, 1)
    with refused("Table 1 is in use"):
        venue_tables.number_tables(None, [2, 3])
    undo_kind(event, "give_tables")
    assert Flight.objects.get(tournament=event).table_numbers == [2, 1]


def test_an_undo_does_not_take_back_a_table_that_another_event_has_now():
    event, _ = started(6)
    seats = {entry.table: entry for entry in event.entries.all()}
    knock_out(event, *event.entries.filter(table=1)[:2], seats[2])
    seating.break_table(None, event, 2)
    started(3, name="Side Event")
    with refused("Table 2 is in use by Side Event"):
        undo_kind(event, "seats")
    corrections.restore(None, seats[2])
    assert tables(event) == [1, 3]


def test_a_player_who_is_seated_elsewhere_gets_a_warning(api, web):
    _, entries = started(2, name="Side Event")
    event, player = make_event(), entries[0].player
    assert (
        "Has a seat in Side Event (table 1"
        in web.get(f"/events/{event.pk}/find/", {"q": player.name}).text
    )
    answer = api.post(f"/api/v1/tournaments/{event.pk}/entries/", {"player": player.pk})
    assert answer.status_code == 201
    assert "also has a seat in Side Event" in answer.data["warnings"][0]


def test_the_pages_number_and_give_tables_and_open_with_none_free(web):
    started(18, name="Side Event")
    event = make_event()
    assert "No table is free" in web.get(f"/events/{event.pk}/tables/").text
    assert web.get("/room/").text.count("Side Event") == 6
    form = web.get("/venue/").context["form"]
    typed = {
        name: form[name].value() for name in form.fields if form[name].value() not in (None, False)
    }
    assert web.post("/venue/", typed | {"tables": "1-8, 12", "day_turns_at": 4}).status_code == 302
    said = web.post(f"/events/{event.pk}/tables/given/", {"tables": "12, 8 to 7"}, follow=True)
    assert "break in this order: 12, 8-7." in said.text
    assert Venue.objects.current().day_turns_at == 4


@pytest.mark.parametrize("text", ["1-3, 2", "0", "a", "1-999999999", "3-", "1--2"])
def test_a_list_of_tables_that_cannot_be_read_is_refused(text):
    with pytest.raises(RuleError):
        read_tables(text)


@given(st.lists(st.integers(1, 12), unique=True))
def test_a_list_of_tables_reads_back_as_it_is_written(numbers):
    assert read_tables(write_tables(numbers)) == numbers
