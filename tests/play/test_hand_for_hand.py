"""A hand-for-hand hand has a start and an end."""

from decimal import Decimal
from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection
from django.urls import reverse

from icm.services.saves import make_save
from tests.factories import (
    at_different_tables,
    in_play,
    knock_out,
    outcome,
    refused,
)
from tournaments.services.cash.report import report_of
from tournaments.services.entries import voids
from tournaments.services.events import event_setup
from tournaments.services.floor import clock, clock_buttons, seating
from tournaments.services.payouts import prize_table
from tournaments.services.payouts.figures import Figures
from tournaments.services.play import agreements, corrections, eliminations

pytestmark = pytest.mark.django_db


def on_the_bubble():
    """Four at 100, paying 50/30/20. The fourth has gone out, and Next hand is not yet called."""
    event, entries = in_play(4)
    prize_table.set_percentages(None, event, [Decimal(50), Decimal(30), Decimal(20)])
    clock_buttons.set_hand_for_hand(None, event, True)
    knock_out(event, entries[3])
    return event, entries


def test_a_deal_ends_the_hand_so_400_pays_400():
    event, (a, b, c, d) = on_the_bubble()
    agreements.record_agreement(None, event, {a.pk: 150_00, b.pk: 130_00, c.pk: 100_00}, 20_00)
    knock_out(event, c)
    clock_buttons.next_hand(None, event)
    knock_out(event, b)
    assert outcome(event, a, b, c, d) == [(1, 170_00), (2, 130_00), (3, 100_00), (4, 0)]
    assert report_of(event).difference == 0


def test_two_out_on_a_satellites_bubble_share_the_last_seat_when_recorded_in_turn(web):
    event, _ = in_play(21, seat_value=110, guarantee=2_200)
    clock_buttons.set_hand_for_hand(None, event, True)
    first, second, *_ = at_different_tables(event)
    knock_out(event, first)
    assert event.status == "running"
    assert "End the last hand" in web.get(event.get_absolute_url()).text
    knock_out(event, second)
    clock_buttons.next_hand(None, event)
    assert event.status == "finished"
    assert outcome(event, first, second) == [(20, 55_00), (20, 55_00)]


def test_no_table_breaks_between_two_outs_of_one_hand():
    event, _ = in_play(19, paid_places=18)
    clock_buttons.set_hand_for_hand(None, event, True)
    first, second, third = at_different_tables(event)
    knock_out(event, first)
    assert seating.proposal_for(event.current_flight) is None
    with refused("Nobody changes tables during a hand"):
        seating.break_table(None, event, 3)
    with refused("Nobody changes tables during a hand"):
        seating.move(None, third, first.elimination.table, first.elimination.seat)
    knock_out(event, second)
    (place, prize), (other_place, other_prize) = outcome(event, first, second)
    assert (place, other_place, prize + other_prize) == (18, 18, Figures(event).table.prizes[17])
    assert abs(prize - other_prize) <= 1
    clock_buttons.next_hand(None, event)
    assert seating.proposal_for(event.current_flight).step == "break"


@pytest.mark.parametrize("paused", [True, False])
def test_ending_it_leaves_the_clock_as_it_found_it(paused):
    event, _ = in_play(4)
    if paused:
        clock_buttons.pause(None, event)
    clock_buttons.set_hand_for_hand(None, event, True)
    clock_buttons.next_hand(None, event)
    clock_buttons.set_hand_for_hand(None, event, False)
    assert clock.read_clock(event.current_flight).running is not paused


def test_two_devices_that_saw_one_hand_or_one_level_move_it_once(web):
    event, _ = in_play(4)
    press = reverse("clock-press", args=[event.pk])
    for _ in "12":
        web.post(press, {"do": "next", "row": 0})
    clock_buttons.set_hand_for_hand(None, event, True)
    seen = clock.read_clock(event.current_flight).hand_number
    for _ in "12":
        web.post(press, {"do": "hand", "hand": seen})
    now = clock.read_clock(event.current_flight)
    assert (now.level, now.hand_number, round(now.seconds_left / 60)) == (2, seen + 1, 18)


def test_nobody_crosses_a_save_by_a_correction():
    event, (*_, c, d, e) = in_play(5, paid_places=3)
    knock_out(event, e)
    make_save(None, event, 4, 50_00)
    knock_out(event, d)
    with refused("went out before the save"):
        corrections.move(None, e, d, ahead=True)
    with refused("went out before the save"):
        corrections.restore(None, e)
    with refused("agreed a save"):
        voids.void_entry(None, c, "Mistake")
    assert outcome(event, d, e) == [(4, 50_00), (5, 0)]


def test_an_upgrade_parts_a_hand_that_ran_across_a_deal(monkeypatch):
    event, (a, b, c, d) = on_the_bubble()
    agreements.record_agreement(None, event, {a.pk: 150_00, b.pk: 130_00, c.pk: 100_00}, 20_00)
    knock_out(event, c)
    event.eliminations.update(hand=d.elimination.hand)  # as 1.0.0 stored it
    assert outcome(event, d) == [(3, 40_00)]
    migration = import_module("tournaments.migrations.0006_hands_and_clock")
    # It ran before hands had a flight, and here it meets today's table.
    flight_field = apps.get_model("tournaments", "Hand")._meta.get_field("flight")
    monkeypatch.setattr(flight_field, "get_default", lambda: event.current_flight.pk)
    migration.end_hands_before_deals(apps, SimpleNamespace(connection=connection))
    assert outcome(event, c, d) == [(3, 100_00), (4, 0)]


def test_an_out_is_not_moved_into_a_hand_that_another_device_has_called(web):
    event, (_, _, c, _) = on_the_bubble()
    dialog = web.get(reverse("hand", args=[event.pk]), {"out": c.pk})
    clock_buttons.next_hand(None, event)
    sent = {"out": c.pk, "hand": dialog.context["hand"]}
    assert web.get(reverse("hand", args=[event.pk]), sent).context["hand"] == sent["hand"]
    answer = web.post(reverse("eliminate", args=[event.pk]), sent, headers={"HX-Request": "true"})
    assert (answer.status_code, event.eliminations.count()) == (409, 1)


def test_nobody_forfeits_their_way_above_a_hand_in_play():
    _, (_, b, *_) = on_the_bubble()
    with refused("press Next hand first"):
        eliminations.remove(None, b, "forfeit")


def test_a_save_stands_when_its_amounts_are_typed_over():
    event, (*_, second, first) = in_play(6)
    prize_table.set_percentages(None, event, [Decimal(50), Decimal(30), Decimal(20)])
    knock_out(event, first)
    make_save(None, event, 5, 20_00)
    knock_out(event, second)
    prize_table.set_amounts(None, event, [270_00, 190_00, 100_00, 20_00, 20_00])
    with refused("went out before the save"):
        corrections.move(None, first, second, ahead=True)
    assert event_setup.copy_event(None, event).payout_mode == "percentages"
