"""Warnings, and hands and rounds away from the table."""

from decimal import Decimal

import pytest
from django.test import Client

from tests.factories import (
    enter,
    everything_stored,
    in_play,
    knock_out,
    make_event,
    refused,
    undo_kind,
    undo_last,
)
from tests.flights.festivals import add_flights, bag_all, play
from tournaments.services.entries import registration, voids
from tournaments.services.events import lifecycle
from tournaments.services.flights import next_day
from tournaments.services.floor import seating
from tournaments.services.play import penalties, rebuys
from tournaments.services.play.penalties import give_penalty, mark_served, penalties_of
from tournaments.services.players import profiles
from tournaments.services.records.erasure import erase_player
from tournaments.services.records.merging import merge_players

pytestmark = pytest.mark.django_db


def away(event, flight=None):
    event.refresh_from_db()
    flight = event.flight_by(flight.pk) if flight else event.current_flight
    return [(one.entry.pk, one.penalty.hands_to_miss) for one in penalties.sitting_out(flight)]


def test_a_round_is_one_hand_for_each_player_at_the_table_when_it_is_given(api):
    event, entries = in_play(7, seats_per_table=4)
    first, second, *_ = [
        one for one in entries if event.entries.filter(table=one.table).count() == 4
    ]
    url = f"/api/v1/entries/{first.pk}/penalties/"

    def give(kind, **more):
        answer = api.post(url, {"kind": kind, "reason": "Exposed a card", **more}, format="json")
        assert answer.status_code == 201
        return answer.json()["hands_to_miss"]

    assert [give("warning"), give("hands", count=3), give("rounds", count=2)] == [0, 3, 8]
    knock_out(event, second)
    assert give("rounds") == 3
    assert [row["hands_to_miss"] for row in api.get(url).json()["results"]] == [0, 3, 8, 3]
    sitting_out = api.get(f"/api/v1/tournaments/{event.pk}/sitting-out/").json()["results"]
    assert [row["penalty"]["hands_to_miss"] for row in sitting_out] == [3, 8, 3]


def test_what_is_refused(cashier):
    event = make_event()
    ann, bo, _, _ = enter(event, 4)
    for kind, count, why in [
        ("ban", 1, "Choose a warning"),
        ("hands", 0, "from 1 to 100 hands"),
        ("rounds", 101, "from 1 to 100 rounds"),
        ("warning", 2, "costs no hands"),
        ("rounds", 1, "not at a table"),
    ]:
        with refused(why):
            give_penalty(None, ann, kind, count)
    with refused("Only the floor"):
        give_penalty(cashier, ann, "warning")
    voids.void_entry(None, bo, "Mistake")
    with refused("was voided"):
        give_penalty(None, bo, "warning")
    lifecycle.start(None, event)
    knock_out(event, ann)
    with refused("already out"):
        give_penalty(None, ann, "hands")
    warning = give_penalty(None, ann, "warning")
    with refused("no hands to serve"):
        mark_served(None, warning)


def test_serving_and_giving_are_each_undone(floor):
    event, (ann, _) = in_play(2)
    penalty = give_penalty(floor, ann, "rounds")
    mark_served(floor, penalty)
    assert away(event) == []
    with refused("already marked as served"):
        mark_served(floor, penalty)
    undo_last(event, floor)
    assert away(event) == [(ann.pk, 2)]
    mark_served(floor, penalty)
    undo_kind(event, "penalty", floor)
    assert (away(event), list(penalties_of(ann.player)), event.has_penalties) == ([], [], False)
    with refused("has been undone"):
        undo_kind(event, "penalty_served", floor)


def test_a_penalty_follows_its_player_through_a_move_a_rebuy_and_a_reentry():
    event, (ann, *_) = in_play(3, close=False, max_reentries=1, rebuy_price=50)
    give_penalty(None, ann, "rounds")
    seating.move(None, ann, 2, 1)
    assert away(event) == [(ann.pk, 3)]
    knock_out(event, ann)
    assert away(event) == []
    rebuys.sell(None, ann, "rebuy")
    assert away(event) == [(ann.pk, 3)]
    knock_out(event, ann)
    again = registration.register(None, event, ann.player)
    assert away(event) == [(again.pk, 3)]

    other = make_event()
    registration.register(None, other, ann.player)
    give_penalty(None, enter(other, 1)[0], "warning")
    assert away(other) == []


def test_a_penalty_that_is_bagged_is_served_on_the_next_day():
    event = make_event()
    (flight,) = add_flights(event, 1, advance_percent=Decimal(90))
    ann, bo = play(flight, 2)
    give_penalty(None, ann, "rounds")
    bag_all(flight, [ann, bo], 12_000, 8_000)
    give_penalty(None, bo, "hands", 4)
    assert away(event, flight) == []
    next_day.draw_next_day(None, event)
    assert away(event) == [(ann.pk, 2), (bo.pk, 4)]


def test_the_floor_sees_who_is_out_and_earlier_penalties_but_the_public_does_not(web):
    earlier, (ann, bo) = in_play(["Ann Quill", "Bo Quill"], name="Last week")
    give_penalty(None, ann, "warning", reason="<b>Threw</b> cards")
    knock_out(earlier, ann)
    event = make_event()
    ann, bo = (registration.register(None, event, one.player) for one in (ann, bo))
    lifecycle.publish(None, event)
    lifecycle.start(None, event)
    give_penalty(None, ann, "rounds", reason="Soft play")

    home = f"/events/{event.pk}/"
    run = f"/admin/tournaments/tournament/{event.pk}/run/"
    for page in (home, f"{home}tables/", f"{home}penalties/", run):
        assert "Ann Quill is sitting out 1 round (2 hands)." in web.get(page).text
    giving = f"{home}entries/{ann.pk}/"
    for page in (giving, f"/admin{giving}penalty/", f"/players/{ann.player_id}/"):
        shown = web.get(page).text
        assert all(one in shown for one in ("&lt;b&gt;Threw", "Last week", "Soft play"))
    for part in ("", "state/", "seats/", "tv/", "tv/state/", "results/", "chips/"):
        answer = Client().get(event.public_path + part)
        assert answer.status_code == 200, part
        assert [w for w in ("soft play", "penalt", "sitting out") if w in answer.text.lower()] == []


def test_a_refused_page_keeps_what_was_typed(web):
    event, (ann, _) = in_play(2)
    typed = {"kind": "hands", "count": "lots", "reason": "Slow roll"}
    page = web.post(f"/admin/events/{event.pk}/entries/{ann.pk}/penalty/", typed).text
    assert all(one in page for one in ("Give a whole number", 'value="Slow roll"'))
    assert not event.penalties.exists()


def test_merging_joins_the_penalties_and_erasing_removes_every_reason(api):
    event, (ann, twin, bo) = in_play(["Ann Quill", "A. Quill", "Bo Tarn"])
    body = {"kind": "hands", "count": 2, "reason": "Came back drunk"}
    url = f"/api/v1/entries/{twin.pk}/penalties/"
    assert api.post(url, body, format="json", headers={"Idempotency-Key": "one"}).status_code == 201
    give_penalty(None, ann, "warning", reason="Swore at the dealer")
    give_penalty(None, bo, "warning", reason="Argued with Ann Quill about a pot")
    knock_out(event, twin, ann)
    merge_players(None, ann.player, twin.player)
    assert [one.hands_to_miss for one in penalties_of(ann.player)] == [2, 0]

    erase_player(None, ann.player)
    retried = api.post(url, body, format="json", headers={"Idempotency-Key": "one"})
    stored = str(everything_stored()) + retried.text
    assert [trace for trace in ("drunk", "Swore", "Quill") if trace in stored] == []
    assert [one.hands_to_miss for one in penalties_of(ann.player)] == [2, 0]
    assert "about a pot" in penalties_of(bo.player).get().reason
    with refused("have been erased"):
        give_penalty(None, ann, "warning", reason="More")


def test_a_merged_record_that_is_playing_serves_the_penalty():
    event, (twin, _) = in_play(2)
    give_penalty(None, twin, "hands")
    kept = profiles.create_player(None, name="Ann Quill")
    merge_players(None, kept, twin.player)
    assert (away(event), penalties_of(kept).count()) == ([(twin.pk, 1)], 1)
