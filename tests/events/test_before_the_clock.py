"""Seats before the start, the regulars, and levels that fit the night."""

from datetime import UTC, datetime, time, timedelta

import pytest
from django.urls import reverse

from tests.factories import (
    enter,
    in_play,
    knock_out,
    make_event,
    make_user,
    refused,
    undo_kind,
    undo_last,
)
from tournaments.models import Tournament
from tournaments.rules.blinds_generator import forecast_finish
from tournaments.services.entries import (
    registration,
)
from tournaments.services.events import event_setup, lifecycle
from tournaments.services.floor import clock, finish_time, levels, seating
from tournaments.services.payouts.figures import Figures

pytestmark = pytest.mark.django_db

SEVEN = datetime(2027, 3, 5, 19, tzinfo=UTC)


def seats(event):
    return {entry.pk: (entry.table, entry.seat) for entry in event.entries.active()}


def test_seats_drawn_early_are_shown_and_kept_by_the_start(api, client):
    event = make_event()
    enter(event, 12)
    lifecycle.publish(None, event)
    answer = api.post(f"/api/v1/tournaments/{event.pk}/draw-seats/").json()
    assert (answer["status"], answer["seats_drawn"]) == ("open", True)
    enter(event, 1)
    drawn = seats(event)
    assert len({seat for seat in drawn.values() if seat[0]}) == 13
    assert not clock.read_clock(event.current_flight).running
    assert "Drawn at the start" not in client.get(f"{event.public_path}seats/").text
    with refused("already drawn"):
        lifecycle.draw_seats(None, event)
    lifecycle.start(None, event)
    assert seats(event) == drawn
    undo_kind(event, "start")
    assert seats(event) == drawn
    undo_kind(event, "draw_seats")
    assert set(seats(event).values()) == {(None, None)}


def test_a_table_opened_by_a_late_arrival_can_be_balanced_before_the_start():
    event = make_event()
    enter(event, 9)
    lifecycle.draw_seats(None, event)
    enter(event, 1)
    assert seating.proposal_for(event.current_flight).step == "balance"
    seating.redraw(None, event)
    assert seating.proposal_for(event.current_flight) is None


@pytest.mark.parametrize("route", ["register-regulars", "admin:regulars"])
def test_regulars_are_ticked_off_once_and_undone_together(web, api, route):
    _, (ann, bo, cy) = in_play(["Ann Sample", "Bo Sample", "Cy Sample"])
    event = make_event()
    registration.register(None, event, cy.player)
    listed = api.get(f"/api/v1/tournaments/{event.pk}/regulars/").json()["results"]
    assert [(one["name"], one["played"]) for one in listed] == [("Ann Sample", 1), ("Bo Sample", 1)]
    for _ in "12":
        ticked = {"player": [ann.player_id, bo.player_id], "method": "card"}
        web.post(reverse(route, args=[event.pk]), ticked)
    assert [sold.method for sold in event.purchases.all()] == ["cash", "card", "card"]
    assert undo_kind(event, "register").endswith("Refund $200 by card for 2 entries.")


def test_a_tick_never_sells_a_reentry():
    event, (out, *_) = in_play(3, close=False, max_reentries=1)
    knock_out(event, out)
    with refused("has already entered"):
        registration.register_many(None, event, [out.player_id])


def test_a_copy_is_the_next_week():
    source = make_event(name="Pub League week 3", starts_at=SEVEN, finish_by=time(23))
    copy = event_setup.copy_event(None, source)
    assert (copy.name, Tournament.objects.first().finish_by) == ("Pub League week 4", time(23))
    assert levels.levels_of(copy) == levels.levels_of(source)


@pytest.mark.parametrize("hours", [3, 4, 6])
def test_a_night_of_twenty_gets_levels_that_end_in_time(hours):
    finish = time((19 + hours) % 24)
    event = make_event(starting_stack=5_000, starts_at=SEVEN, finish_by=finish, expected_players=20)
    fitted = levels.levels_of(event)
    assert 0.75 * hours * 60 < forecast_finish(fitted, 100_000).likely.minutes <= hours * 60
    assert sum(level.minutes for level in fitted) < 1.25 * hours * 60
    assert not any(level.ante for level in fitted)
    assert hours > 5 or (fitted[0].small_blind, fitted[0].big_blind) == (25, 50)


def test_fitted_levels_follow_the_settings_until_they_are_edited():
    event = make_event(starts_at=SEVEN, finish_by=time(23))
    first = levels.levels_of(event)
    event_setup.update_event(None, event, {"finish_by": time(22)})
    assert levels.levels_of(event) != first
    undo_last(event)
    assert levels.levels_of(event) == first
    levels.set_levels(None, event, first[:5])
    event_setup.update_event(None, event, {"expected_players": 60})
    assert levels.levels_of(event) == first[:5]
    with refused("Give the start too"):
        make_event(finish_by=time(23))


def test_a_slow_night_is_offered_shorter_levels_and_a_quick_one_is_not(web, time_machine):
    time_machine.move_to(SEVEN, tick=False)
    settings = {"starts_at": SEVEN, "finish_by": time(23), "expected_players": 20}
    (slow, few), (quick, many) = in_play(20, **settings), in_play(20, **settings)
    time_machine.shift(timedelta(hours=2))
    knock_out(slow, few[0])
    knock_out(quick, *many[:15])
    assert not finish_time.estimate_finish(Figures(quick)).is_late
    late, before = finish_time.estimate_finish(Figures(slow)), clock.read_clock(slow.current_flight)
    assert late.finish_if_shortened <= late.deadline < late.likely_at
    web.force_login(make_user("Director", "later"))
    assert "This is an estimate" in web.get(slow.get_absolute_url()).text
    pressed = {"minutes": late.shorten_by, "seen": slow.setup_revision}
    for _ in "12":
        web.post(reverse("shorten-levels", args=[slow.pk]), pressed)
    slow.refresh_from_db()
    after, row = clock.read_clock(slow.current_flight), before.position.row + 1
    assert (after.position, after.levels[:row]) == (before.position, before.levels[:row])
    assert finish_time.estimate_finish(Figures(slow)).likely_at == late.finish_if_shortened
    undo_last(slow)
    assert levels.levels_of(slow) == before.levels
