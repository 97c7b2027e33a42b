"""Stacks by arrival, sizes of extra, an optional bounty, and a rebuy after going out."""

import pytest
from django.urls import reverse

from tests.factories import (
    enter,
    in_play,
    knock_out,
    make_event,
    refused,
    undo_kind,
)
from tournaments.models import Venue
from tournaments.services.cash.report import report_of
from tournaments.services.entries import (
    purchases,
    registration,
    registration_window,
)
from tournaments.services.events import event_setup, lifecycle
from tournaments.services.floor import clock_buttons
from tournaments.services.payouts.figures import Figures
from tournaments.services.play import rebuys, stacks
from tournaments.services.play.results import results_of
from tournaments.services.players import profiles
from tournaments.web.payouts.presenters.event_details import rules_of

pytestmark = pytest.mark.django_db


def sheet(event):
    return dict(rules_of(event.current_flight, Venue()))


def test_the_stack_follows_the_arrival():
    event, (early, *_) = in_play(
        3,
        close=False,
        early_bonus_chips=1_000,
        late_stack=8_000,
        full_stack_level=1,
        max_reentries=1,
    )
    enter(event, 1)
    clock_buttons.next_level(None, event)
    enter(event, 1)
    knock_out(event, early)
    registration.register(None, event, early.player)
    assert [sold.chips for sold in event.purchases.all()] == [*[11_000] * 3, 10_000, 8_000, 10_000]
    assert Figures(event).chips_in_play == 61_000
    assert sheet(event)["Early bonus"] == "1,000 chips more on a first entry, until play starts."
    assert "until the end of level 1; then 8,000 chips" in sheet(event)["Late arrivals"]


def test_only_a_director_sets_a_stack(api, cashier):
    event, player = make_event(), profiles.create_player(None, name="Ann Sample")
    with refused("Only a director"):
        registration.register(cashier, event, player, chips=12_345)
    route, sent = f"/api/v1/tournaments/{event.pk}/entries/", {"player": player.pk, "chips": 12_345}
    misspelt = api.post(route, sent | {"chps": 1})
    assert (misspelt.status_code, misspelt.json()["field"]) == (400, "chps")
    api.post(route, sent)
    assert Figures(event).chips_in_play == 12_345


def test_sizes_share_a_limit_and_their_parts_are_in_proportion(api):
    sizes = [{"price": 25_00, "chips": 30_000}]
    event, (ann, bo) = in_play(2, addon_price=10, addon_charity=4, addon_sizes=sizes)
    sold = api.post(f"/api/v1/entries/{ann.pk}/addon/", {"price": "25"}).json()
    assert (sold["price"], sold["chips"], Figures(event).pool.charity) == ("25.00", 30_000, 10_00)
    with refused("has had the 1 add-on"):
        purchases.sell(None, ann, "addon")
    with refused(r"The price is now \$10 or \$25, not \$20"):
        purchases.sell(None, bo, "addon", price=20_00)
    assert sheet(event)["Add-on"].startswith("$10 for 10,000 chips or $25 for 30,000 chips")
    with refused("the same price"):
        event_setup.update_event(None, event, {"addon_price": 25_00})


def with_an_optional_bounty(**settings):
    event = make_event(buy_in=25, bounty=5, bounty_optional=True, **settings)
    ann, bo = enter(event, ["Ann Paid", "Bo Paid"])
    cy = registration.register_new(None, event, name="Cy Without", bounty=False)
    lifecycle.start(None, event)
    registration_window.close_registration(None, event)
    return event, ann, bo, cy


def bounties(event):
    assert report_of(event).difference == 0
    return {row.entry.player.name[:2]: row.bounties for row in results_of(event)}


def test_two_of_three_take_the_bounty_and_70_is_collected():
    event, ann, bo, cy = with_an_optional_bounty()
    pool = Figures(event).pool
    assert (pool.gross, pool.bounties, pool.prize_pool) == (70_00, 10_00, 60_00)
    knock_out(event, bo, ann, by=[cy])
    assert bounties(event) == {"An": 5_00, "Bo": 5_00, "Cy": 0}


@pytest.mark.parametrize("progressive", [False, True])
def test_only_those_who_paid_share_a_bounty(progressive):
    event, ann, bo, cy = with_an_optional_bounty(progressive=progressive)
    knock_out(event, bo, by=[ann, cy])
    knock_out(event, cy)
    assert bounties(event) == {"An": 10_00, "Bo": 0, "Cy": 0}


def test_a_bounty_that_is_not_optional_cannot_be_left_out():
    event = make_event(bounty=5)
    with refused("everyone pays the bounty"):
        registration.register_new(None, event, name="Cy Without", bounty=False)


def test_a_player_just_marked_out_rebuys_in_one_step_and_that_is_undone(api, cashier):
    event, (ann, bo, _) = in_play(3, close=False, bounty=10, rebuy_price=50, rebuy_chips=8_000)
    stacks.record_stacks(None, event, [(bo.pk, 3_000)])
    seat = (bo.table, bo.seat)
    knock_out(event, bo, by=[ann])
    assert api.post(f"/api/v1/entries/{bo.pk}/rebuy/").status_code == 201
    bo.refresh_from_db()
    assert (bo.status, (bo.table, bo.seat), bo.chips) == ("active", seat, 8_000)
    assert (Figures(event).chips_in_play, Figures(event).bounties.won[ann.pk]) == (38_000, 0)
    assert "out again. Refund $50" in undo_kind(event, "rebuy_back_in", cashier)
    bo.refresh_from_db()
    assert (bo.status, Figures(event).bounties.won[ann.pk]) == ("out", 10_00)
    registration_window.close_registration(None, event)
    with refused("Rebuys ended"):
        rebuys.sell(None, bo, "rebuy")


def test_two_desks_that_showed_one_player_sell_one_rebuy(web):
    event, (_, bo, _) = in_play(3, close=False, rebuy_price=50)
    knock_out(event, bo)
    assert "Rebuy $50" in web.get(reverse("find", args=[event.pk]), {"show": "out"}).text
    for _ in "12":
        web.post(reverse("sell", args=[event.pk, bo.pk]), {"kind": "rebuy:5000", "receipts": 1})
    assert bo.purchases.count() == 2


def test_a_plain_event_shows_none_of_it(web):
    event, _ = in_play(3, close=False)
    assert list(sheet(event)) == ["Game", "Registration", "Re-entry", "Tables", "Paid"]
    page = web.get(event.get_absolute_url()).text
    assert not [word for word in ("bounty", "Rebuy", "raised", "estimate") if word in page]
