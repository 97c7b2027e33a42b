"""Reservations, the waiting list, and the desk."""

from decimal import Decimal

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.coming.coming_helpers import cancel, night, people, statuses
from tests.factories import enter, in_play, knock_out, make_event, refused, undo_kind, undo_last
from tests.flights.festivals import add_flights
from tests.ways.test_every_way_in import rolled_back
from tournaments.models import Entry
from tournaments.rules.errors import RuleError
from tournaments.services.coming import answers, reservations, roll
from tournaments.services.entries import registration_window, voids
from tournaments.services.entries.registration import register, register_many
from tournaments.services.entries.waiting_list import would_wait
from tournaments.services.events import cancelling, lifecycle
from tournaments.services.events.event_setup import copy_event, delete_event, update_event
from tournaments.services.flights.flight_setup import remove_flight
from tournaments.services.payouts.figures import Figures
from tournaments.services.players import exclusions, search
from tournaments.services.players.profiles import create_player, update_player
from tournaments.services.records.erasure import erase_player
from tournaments.services.records.merging import merge_players

pytestmark = pytest.mark.django_db


def test_a_no_show_puts_nothing_in_the_pool_and_has_no_seat():
    event, (ada, bo, _) = night("Ada Bo Cy", buy_in=1_000)
    register(None, event, ada)
    register_many(None, event, [bo.pk])
    lifecycle.start(None, event)
    registration_window.close_registration(None, event)
    assert statuses(event) == "Ada:checked_in Bo:checked_in Cy:no_show"
    assert (Figures(event).pool.prize_pool, event.entries.count()) == (200_000, 2)
    undo_last(event)
    assert statuses(event).endswith("Cy:reserved")
    registration_window.close_registration(None, event)
    registration_window.reopen_registration(None, event, "Cy is parking")
    assert statuses(event).endswith("Cy:reserved")


def test_the_waiting_list_moves_up_in_order_and_an_undo_puts_it_back():
    event, (ada, *_) = night("Ada Bo Cy Di", capacity=2)
    assert statuses(event) == "Ada:reserved Bo:reserved Cy:waiting Di:waiting"
    cancel(event, ada)
    assert statuses(event) == "Ada:cancelled Bo:reserved Cy:reserved Di:waiting"
    undo_last(event)
    assert statuses(event) == "Ada:reserved Bo:reserved Cy:waiting Di:waiting"
    cancel(event, ada)
    reservations.reserve(None, event, ada)
    assert statuses(event) == "Bo:reserved Cy:reserved Di:waiting Ada:waiting"
    undo_last(event)
    assert statuses(event).endswith("Ada:cancelled")


def test_the_list_follows_the_capacity():
    event, _ = night("Ada Bo Cy Di", capacity=3)
    update_event(None, event, {"capacity": 2})
    assert statuses(event) == "Ada:reserved Bo:reserved Cy:waiting Di:waiting"
    undo_last(event)
    assert statuses(event) == "Ada:reserved Bo:reserved Cy:reserved Di:waiting"
    update_event(None, event, {"capacity": None})
    assert "waiting" not in statuses(event)


def test_a_refund_frees_the_place_but_undoing_the_sale_keeps_it():
    event, (ada, *_) = night("Ada Bo Cy", capacity=2)
    register(None, event, ada)
    undo_last(event)
    assert statuses(event) == "Ada:reserved Bo:reserved Cy:waiting"
    voids.void_entry(None, register(None, event, ada), "Called away")
    assert statuses(event) == "Ada:cancelled Bo:reserved Cy:reserved"


def test_a_reserved_place_is_kept_from_walk_ins_until_the_start():
    event, (ada, bo) = night("Ada Bo", capacity=2)
    assert would_wait(event.current_flight, 2, [ada.pk]) == 1
    (walk_in,) = enter(event, ["Wyn"])
    assert walk_in.status == Entry.Status.WAITING
    assert register(None, event, ada).status == Entry.Status.ACTIVE
    lifecycle.start(None, event)
    walk_in.refresh_from_db()
    assert walk_in.table
    undo_kind(event, "start")
    assert event.entries.waiting().get() == walk_in
    lifecycle.start(None, event)
    assert register(None, event, bo).status == Entry.Status.WAITING


def test_alternates_and_the_waiting_list_are_one_line():
    event, (ada, bo, _) = night("Ada Bo Cy", capacity=2)
    (walk_in,) = enter(event, ["Wyn"])
    reservations.reserve(None, event, *people("Di"))
    waiting = roll.roll_of(event.current_flight).waiting
    assert [one.player.name for one in waiting] == ["Cy", "Wyn", "Di"]
    cancel(event, ada)
    assert not event.entries.active().exists()
    cancel(event, bo)
    assert event.entries.active().get() == walk_in
    assert statuses(event).endswith("Cy:reserved Di:waiting")


def test_a_knockout_makes_no_no_show_of_somebody_who_waited_at_home():
    event, (*came, _) = night("Ada Bo Cy Di", capacity=3)
    entries = register_many(None, event, [one.pk for one in came])
    lifecycle.start(None, event)
    knock_out(event, entries[0])
    registration_window.close_registration(None, event)
    assert statuses(event).endswith("Di:waiting")


def test_as_last_time_passes_over_those_who_cannot_come():
    last, entries = in_play(["Ada", "Bo", "Cy", "Di"])
    ada, bo, cy, di = (entry.player for entry in entries)
    event = copy_event(None, last)
    lifecycle.publish(None, event)
    exclusions.exclude(None, di, "self")
    before, ids = roll.as_last_time(event.current_flight)
    assert (before, ids) == (last, [ada.pk, bo.pk, cy.pk])
    answers.answer(bo, event.current_flight, is_coming=False)  # After the desk's page was drawn.
    reservations.reserve_many(None, event, ids)
    assert statuses(event) == "Bo:cancelled Ada:reserved Cy:reserved"
    answers.answer(cy, event.current_flight, is_coming=True)
    undo_last(event)
    assert statuses(event) == "Bo:cancelled Cy:reserved"
    assert not copy_event(None, event).has_reservations
    delete_event(None, event)


def test_each_flight_has_its_own_list():
    event, (ada, bo, cy) = make_event(capacity=2), people("Ada Bo Cy")
    first, second = add_flights(event, advance_percent=Decimal(50))
    with refused("Say which flight"):
        reservations.reserve(None, event, ada)
    reservations.reserve_many(None, event, [ada.pk, bo.pk, cy.pk], flight=first)
    row = reservations.reserve(None, event, cy, flight=second)
    with refused("have reserved"):
        remove_flight(None, second)
    assert reservations.check_in(None, row).flight == second
    registration_window.close_registration(None, event, flight=first)
    assert statuses(first) == "Ada:no_show Bo:no_show Cy:waiting"
    assert statuses(second) == "Cy:checked_in"


def test_cancelling_the_event_can_be_undone_with_the_list_as_it_was():
    event, (ada, *_) = night("Ada Bo Cy", capacity=2)
    register(None, event, ada)
    cancelling.cancel_event(None, event, "Snow")
    assert statuses(event) == "Ada:cancelled Bo:cancelled Cy:cancelled"
    undo_last(event)
    assert statuses(event) == "Ada:checked_in Bo:reserved Cy:waiting"


def test_an_exclusion_cancels_the_reservation_and_nothing_brings_it_back():
    event, (ada, bo, *_) = night("Ada Bo Cy Di", capacity=2)
    cancel(event, bo)
    exclusions.exclude(None, ada, "self")
    exclusions.exclude(None, bo, "house")
    assert statuses(event) == "Ada:cancelled Bo:cancelled Cy:reserved Di:reserved"
    with refused("self-excluded"):
        reservations.reserve(None, event, ada)
    with refused("banned"):
        undo_last(event)


def test_a_merge_keeps_the_better_place_and_an_erasure_frees_one():
    event, (ada, bo, twin, *_) = night("Ada Bo A. Di Ed", capacity=2)
    merge_players(None, twin, ada)
    assert statuses(event) == "A.:reserved Bo:reserved Di:waiting Ed:waiting"
    erase_player(None, bo)
    assert statuses(event) == "A.:reserved Di:reserved Ed:waiting"
    (barred,) = people("Bram")
    exclusions.exclude(None, barred, "self")
    merge_players(None, twin, barred)
    assert statuses(event) == "A.:cancelled Di:reserved Ed:reserved"


def test_the_desk_finds_the_reserved_namesake_first(web):
    create_player(None, name="Ada Quill")
    event, second = make_event(), create_player(None, name="Ada Quill")
    reservations.reserve(None, event, second)
    assert search.look_up(event, "ada q").highlighted == second
    assert "Reserved" in web.get(event.get_absolute_url()).text


def test_an_event_without_reservations_shows_none_and_asks_for_none(web):
    event = make_event(capacity=2)
    with CaptureQueriesContext(connection) as queries:
        enter(event, 3)
        page = web.get(event.get_absolute_url()).text
    assert not [one for one in queries if '"tournaments_reservation"' in one["sql"]]
    assert "Expected" not in page


def test_the_api_by_its_public_names(api):
    event, (ada, bo, cy) = make_event(capacity=2), people("Ada Bo Cy")
    path = f"/api/v1/tournaments/{event.pk}/reservations/"
    made = [api.post(path, {"player": one.pk}).json() for one in (ada, bo, cy)]
    assert [(one["name"], one["status"]) for one in made][1:] == [
        ("Bo", "reserved"),
        ("Cy", "waiting"),
    ]
    assert api.post(path, {"player": ada.pk}).json()["code"] == "already_reserved"
    first, second = (f"/api/v1/reservations/{one['id']}/" for one in made[:2])
    assert api.post(f"{first}check-in/", {"player": 1, "price": "99"}).json()["code"] == "stale"
    sold = api.post(f"{first}check-in/", {"method": "card"}).json()
    assert event.purchases.get(entry=sold["entry"]).method == "card"
    assert api.post(f"{first}check-in/").json()["code"] == "checked_in"
    assert api.post(f"{first}cancel/").json()["code"] == "checked_in"
    assert api.post(f"{second}cancel/").json()["messages"] == ["Cy now has a place."]
    listed = [one["status"] for one in api.get(path).json()["results"]]
    assert listed == ["checked_in", "cancelled", "reserved"]


def test_the_text_for_a_chat_has_public_names_and_nobody_who_cannot_come(api, settings):
    settings.ROOM_URL = "https://poker.example.com"
    event, (ada, bo, *_) = night("Ada Bo Cy Di", capacity=2, takes_requests=True)
    update_player(None, ada, nickname="Ace", nickname_only=True)
    cancel(event, bo)
    page = f"https://poker.example.com{event.public_path}"
    assert api.get(f"/api/v1/tournaments/{event.pk}/reservations/text/").json()["text"] == (
        f"Friday Freezeout\nBuy-in: $100\n{page}\n\nWho is coming\n1. Ace\n2. Cy\n\n"
        "Waiting list\n1. Di\n\nIt is full, but you can join the waiting list.\n"
        f"Are you in? Reply here.\nNew here? Ask for a place: {page}ask/"
    )


STEPS = {
    "reserve": lambda event, player: reservations.reserve(None, event, player),
    "in": lambda event, player: answers.answer(player, event.current_flight, is_coming=True),
    "out": lambda event, player: answers.answer(player, event.current_flight, is_coming=False),
    "buy": lambda event, player: register(None, event, player),
    "cancel": lambda event, player: [
        reservations.cancel(None, row) for row in event.reservations.filter(player=player)
    ],
    "void": lambda event, player: [
        voids.void_entry(None, entry, "Left") for entry in event.entries.filter(player=player)[:1]
    ],
    "undo": lambda event, _: undo_last(event),
}


def test_whatever_happens_no_place_is_given_twice_or_left_empty():
    event, players = night("Ada Bo Cy", capacity=2)
    players += people("Di Ed")
    steps = st.lists(
        st.tuples(st.sampled_from(sorted(STEPS)), st.sampled_from(players)), max_size=9
    )

    @settings(max_examples=settings.default.max_examples // 4)
    @given(steps)
    def run(steps):
        with rolled_back():
            for name, player in steps:
                event.refresh_from_db()
                try:
                    if name != "undo" or event.history.filter(kind="publish", undone_at=None):
                        STEPS[name](event, player)
                except RuleError:
                    continue
                event.refresh_from_db()
                listed = roll.roll_of(event.current_flight)
                assert len(listed.coming) <= 2
                assert len(listed.coming) == 2 or not listed.waiting

    run()
