"""Flights, tickets and envelopes against exclusions, corrections, merges and a second device."""

from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from tests.factories import enter, in_play, knock_out, make_event, refused, undo_kind
from tests.flights.festivals import (
    add_flights,
    bag_all,
    day_two,
    down_to,
    join,
    pdf_text,
    play,
    satellite_for,
    worked_example,
)
from tournaments.models import Elimination, Player
from tournaments.services.cash import payments
from tournaments.services.core import history
from tournaments.services.core.change import confirmed
from tournaments.services.entries import alternates, registration_window
from tournaments.services.entries.excluded_entrants import unseated_warnings
from tournaments.services.entries.flight_rules import barred_players
from tournaments.services.events import cancelling, event_setup, lifecycle
from tournaments.services.flights import next_day
from tournaments.services.play import corrections, eliminations, envelopes
from tournaments.services.players import exclusions
from tournaments.services.records import merging
from tournaments.services.tickets import transfers

pytestmark = pytest.mark.django_db


def test_no_undo_gives_a_head_another_envelope():
    event, entries = in_play(6, bounty=50, mystery=True, mystery_from=6)
    amounts = set()
    for winner in entries[:5]:
        knock_out(event, entries[5], by=[winner])
        amounts.add(envelopes.draw_envelope(None, winner).amount)
        corrections.restore(None, entries[5])
        registration_window.reopen_registration(None, event, "To try again")
        registration_window.close_registration(None, event)
    assert len(amounts) == 1


def test_registration_ends_with_the_flight(web):
    (flight,) = add_flights(make_event(late_registration_level=6), 1, last_level=4)
    enter(flight, 3)
    lifecycle.start(None, flight.tournament, flight=flight)
    assert "Open until each flight ends" in pdf_text(
        web.get(f"{flight.get_absolute_url()}structure-sheet.pdf")
    )
    with time_machine.travel(timezone.now() + timedelta(minutes=81)):
        assert not registration_window.close_registration_if_due(
            flight.tournament
        ).registration_open


def test_an_alternate_who_is_excluded_is_passed_over():
    event, entries = in_play(5, close=False, capacity=3)
    exclusions.exclude(None, entries[3].player, "self")
    knock_out(event, entries[0])
    assert [e.status for e in event.entries.order_by("number")[3:]] == ["waiting", "active"]


def test_the_start_and_the_draw_name_those_who_could_not_enter_now():
    event = make_event(bag_bars_entry=True)
    one, two = add_flights(event)
    twice = Player.objects.create(name="Twice Over")
    again = join(two, twice)
    first = play(one, 3, twice)
    down_to(event, first, 2)
    bag_all(one, first, 25_000, 15_000)
    others = enter(two, 2)
    assert "Twice Over has a bag" in " ".join(lifecycle.start(None, two.tournament, flight=two))
    eliminations.remove(None, again, Elimination.Kind.DISQUALIFIED, reason="Cheating")
    bag_all(two, others, 10_000, 10_000)
    exclusions.exclude(None, first[1].player, "self")
    with confirmed():
        day = next_day.draw_next_day(None, event)
    excluded, disqualified = unseated_warnings(day) + barred_players(day)
    assert ("is self-excluded" in excluded, "Twice Over was disq" in disqualified) == (True, True)


def test_nobody_is_put_back_in_one_flight_while_playing_another():
    event = make_event()
    one, two = add_flights(event)
    out = play(one, 3)[0]
    knock_out(event, out)
    play(two, 2, out.player)
    with refused("is playing in Day 1B"):
        corrections.restore(None, out)


def test_a_cancelled_satellites_ticket_buys_nothing():
    target = make_event(buy_in=1_100)
    satellite, entries = satellite_for(target)
    ticket = payments.pay(None, entries[0], "ticket")[0].tickets.get()
    cancelling.cancel_event(None, satellite, "Called off")
    ticket = type(ticket).objects.get(pk=ticket.pk)
    with refused("which was cancelled"):
        join(target, ticket.player, "ticket")
    with refused("which was cancelled"):
        transfers.buy_back(None, ticket, reason="Wants cash")


def test_two_records_with_a_bag_each_are_merged_before_the_draw():
    event = make_event()
    bagged = []
    for flight, chips in zip(add_flights(event), (12_000, 15_000), strict=True):
        entries = play(flight, 2)
        bag_all(flight, entries, chips, 20_000 - chips)
        bagged.append(entries[0])
    merging.merge_players(None, bagged[0].player, bagged[1].player)
    day = next_day.draw_next_day(None, event)
    assert (day.players_brought, day.chips_brought) == (3, 28_000)


def test_a_bag_that_another_device_has_counted_is_not_typed_over_unseen(web):
    (flight,) = add_flights(make_event(), 1)
    entries = play(flight, 3)
    bag_all(flight, entries, 15_000)
    box, page = f"bag-{entries[0].pk}", f"{flight.get_absolute_url()}flights/bags/"
    answer = web.post(page, {box: "1500", f"initial-{box}": ""})
    assert ("just bagged 15,000" in answer.text, flight.bags.get().chips) == (True, 15_000)
    assert f'name="initial-{box}" value="15000"' in answer.text
    web.post(page, {box: "1500", f"initial-{box}": "15000"})
    assert flight.bags.get().chips == 1_500


def test_enter_does_not_register_a_player_whose_note_speaks_of_an_exclusion(web):
    event, player = make_event(), Player.objects.create(name="Nora Noted", note="self-excluded")
    row = web.get(f"{event.get_absolute_url()}find/", {"q": player.name}).text
    assert "Their note says “self-excluded”" in row
    typed = {"name": player.name, "unseen": "yes"}
    answer = web.post(f"{event.get_absolute_url()}register/", typed, follow=True)
    assert "Nora Noted" in answer.text
    assert not event.entries.exists()


def test_a_merge_cannot_put_one_player_in_two_flights_at_once():
    one, two = (play(flight, 3)[0].player for flight in add_flights(make_event()))
    with refused("Both records are playing"):
        merging.merge_players(None, one, two)


def test_a_copy_leaves_out_a_day_that_came_from_bagging_up_on_the_night():
    event, *_ = worked_example()
    day = day_two(event)
    bag_all(day, list(day.participants.active()), *[50_000] * 4)
    event.refresh_from_db()
    assert [flight.day for flight in event.flight_list] == [1, 1, 2, 3]
    assert [flight.day for flight in event_setup.copy_event(None, event).flight_list] == [1, 1, 2]


def test_undoing_a_bag_cannot_put_one_player_in_two_flights_at_once():
    event = make_event()
    one, two = add_flights(event)
    first = play(one, 3)
    bag_all(one, first, 15_000)
    play(two, 2, first[0].player)
    with refused("is playing in Day 1B. Void that entry first"):
        undo_kind(event, "bag")


def test_an_alternate_who_is_playing_in_another_flight_is_passed_over():
    one, two = add_flights(make_event(capacity=3))
    first, second = play(one, 3), enter(two, 3)
    busy, free = join(two, first[0].player), enter(two, 1)[0]
    lifecycle.start(None, two.tournament, flight=two)
    knock_out(two.tournament, second[2])
    assert list(two.entries.waiting()) == [busy]
    assert two.entries.active().contains(free)
    with refused("is playing in Day 1A"):
        alternates.seat_alternates(None, two.tournament, [busy])


def test_undoing_a_cancellation_names_a_player_whom_a_merge_put_in_two_flights():
    event = make_event()
    one, two = (play(flight, 3)[0].player for flight in add_flights(event))
    cancelling.cancel_event(None, event, "Power cut")
    merging.merge_players(None, one, two)
    undo_kind(event, "cancel")
    said = event.history.order_by("pk").last().summary
    assert said.count("is playing in both Day 1A and Day 1B") == 1


def test_the_warnings_of_an_undone_cancellation_leave_no_name_in_the_history():
    event = make_event()
    one, two = (play(flight, 3)[0].player for flight in add_flights(event))
    cancelling.cancel_event(None, event, "Power cut")
    merging.merge_players(None, one, two)
    undo_kind(event, "cancel")
    (told,) = history.render([event.history.order_by("pk").last()])
    assert "Sample Player 1 is playing in both" in told.text
    assert "Sample Player" not in told.line.summary
