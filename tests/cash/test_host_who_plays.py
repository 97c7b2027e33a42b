"""Settling up when the host is one of the players."""

import pytest
from django.urls import reverse

from tests.cash.test_settling_up import balanced_report, night, transfers
from tests.factories import refused, undo_kind
from tests.seasons.leagues import make_season
from tournaments.services.cash import settling
from tournaments.services.cash.own_settlement import own_settlement
from tournaments.services.core.change import confirmed
from tournaments.services.core.conversation import listening
from tournaments.services.players import profiles
from tournaments.services.records import erasure, merging

pytestmark = pytest.mark.django_db


def hosted_by_ada(**settings):
    """Bo and Cy paid cash at the door. Ada is due 160, Bo 140, and Di owes 100."""
    event, entries = night(["owed", "cash", "cash", "owed"], **settings)
    settling.choose_host(None, event, entries[0].player)
    return event, entries


def test_the_host_makes_no_transfer_to_themselves_and_the_books_clear():
    event, _ = hosted_by_ada()
    assert transfers(event) == [("Ada", "Bo", 40), ("Di", "Bo", 100)]
    with listening() as said:
        settling.settle(None, event)
    assert said.messages == ["Hand over $40 by transfer."]
    report = balanced_report(event)
    assert (report.unsettled, report.debts, report.cash_expected) == ([], [], 200_00)
    assert undo_kind(event, "settle").endswith("Take back $40 by transfer.")
    assert balanced_report(event).owed_by_players == 200_00


def test_in_cash_the_host_takes_their_own_winnings_out_of_the_box():
    event, _ = hosted_by_ada()
    with listening() as said:
        settling.settle(None, event, "cash")
    assert said.messages == ["Hand over $200 in cash."]
    assert balanced_report(event).cash_expected == 0


def test_through_the_host_their_own_money_is_booked_with_the_last_transfer():
    event, _ = hosted_by_ada()
    settling.choose_way(None, event, through_host=True)
    assert transfers(event) == [("Ada", "Bo", 140), ("Di", "Ada", 100)]
    for one in settling.plan_of(event).transfers:
        assert settling.plan_of(event).hosts_own
        settling.settle(None, event, transfers=[one])
    assert settling.plan_of(event).is_settled


def test_a_host_who_alone_is_left_to_settle_needs_no_transfer():
    event, (ada, *_) = night(["owed", "cash", "cash", "cash"], paid_places=1)
    settling.choose_host(None, event, ada.player)
    assert settling.settle(None, event) == []
    assert balanced_report(event).unsettled == []
    undo_kind(event, "settle")
    assert not settling.plan_of(event).is_settled


def test_naming_the_host_after_the_list_was_sent_asks_and_keeps_what_it_can():
    event, (ada, *_) = night(buy_in=110, fixed_fee=10)
    settling.keep_transfers(None, event)
    with refused("Send the new list"):
        settling.choose_host(None, event, ada.player)
    with confirmed():
        settling.choose_host(None, event, ada.player)
    assert transfers(event) == [("Cy", "Ada", 110), ("Di", "Ada", 80), ("Di", "Bo", 30)]


def test_players_are_told_the_hosts_name_and_handle(api, web):
    event, (ada, _, _, di) = hosted_by_ada()
    profiles.update_player(None, ada.player, payment_handle="@ada-pay")
    url = f"/api/v1/tournaments/{event.pk}/settlement/"
    answer = api.patch(url, {"through_host": True}, format="json").json()
    assert answer["host"] == ada.player_id
    assert "Di Wren pays Ada Quill $100\n\nWhere to send it:\nAda Quill: @ada-pay" in answer["text"]
    assert own_settlement(event, di.player).transfers == [(True, 100_00, "Ada Quill", "@ada-pay")]
    assert own_settlement(event, ada.player).balance == -40_00
    settling.settle(None, event)
    assert "pays <bdi>Ada Quill" in web.get(reverse("settle-up", args=[event.pk])).text


def test_the_next_night_has_the_same_host_through_a_merge_but_not_an_erasure():
    season = make_season()
    _, (ada, *_) = hosted_by_ada(season=season)
    later, _ = night(season=season)
    assert (settling.host_of(later), settling.host_of(night()[0])) == (ada.player, None)
    kept = profiles.create_player(None, name="Adelaide Quill")
    merging.merge_players(None, kept, ada.player)
    assert settling.host_of(later) == kept
    with confirmed():
        erasure.erase_player(None, kept)
    assert settling.host_of(later) is None


@pytest.mark.parametrize("is_host", [False, True])
def test_two_records_of_one_person_are_one_party_once_merged(is_host):
    """Ada is due 160 and Bo 140. Cy owes 100, and so does Di, who turns out to be Ada."""
    event, (ada, _, _, di) = night(["owed", "cash", "owed", "owed"])
    settling.keep_transfers(None, event)
    with confirmed():
        merging.merge_players(None, ada.player, di.player)
        settling.choose_host(None, event, ada.player if is_host else None)
    assert all(payer != "Di" and payer != payee for payer, payee, _ in transfers(event))
    assert own_settlement(event, ada.player).balance == (-40_00 if is_host else 60_00)
    while left := settling.plan_of(event).transfers:
        settling.settle(None, event, transfers=left[:1])
    report = balanced_report(event)
    assert (report.unsettled, report.debts) == ([], [])
