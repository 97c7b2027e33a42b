"""Declining a proposal, and the bounties that are shown beside a deal's shares."""

import pytest

from icm.services import deals
from tests.cash.desk_helpers import text_of
from tests.factories import in_play, knock_out, refused, undo_kind
from tournaments.services.play import pot_winners, stacks
from tournaments.services.play.results import results_of

pytestmark = pytest.mark.django_db


def three_left(**settings):
    """Ann has knocked out Di."""
    event, entries = in_play(["Ann Oak", "Bo Elm", "Cy Ash", "Di Yew"], paid_places=3, **settings)
    knock_out(event, entries[3], by=entries[:1])
    counts = zip([entry.pk for entry in entries[:3]], [20_000, 12_000, 8_000], strict=True)
    stacks.record_stacks(None, event, counts)
    return event, entries


def test_a_declined_deal_names_nobody_and_no_way_in_accepts_it(api, web):
    event, _ = three_left()
    older, deal = deals.propose_deal(None, event, "chip"), deals.propose_deal(None, event)
    url, desk = f"/api/v1/deals/{deal.pk}/", f"/events/{event.pk}/deals/"
    assert api.post(f"{url}decline/", {"reason": "Bo said no"}, format="json").status_code == 400
    assert api.post(f"{url}decline/").json()["status"] == "declined"
    line = event.history.first()
    assert (line.summary, line.reason) == ("Marked deal 2 (ICM, 3 players) as declined", "")

    for action in ("accept", "decline"):
        answer = api.post(f"{url}{action}/", {"confirm": True}, format="json")
        assert (answer.status_code, answer.json()["code"]) == (409, "deal_declined")
    web.post(f"{desk}{deal.pk}/accept/")
    web.post(f"/admin/icm/deal/make/{event.pk}/", {"do": "accept", "deal": deal.pk})
    assert not event.agreements.exists()
    assert "All agree" not in web.get(desk).text + web.get(f"{desk}{deal.pk}/").text
    assert "newer proposal" not in web.get(f"{desk}{older.pk}/").text
    assert "DECLINED" in text_of(api.get(f"{url}agreement.pdf"))

    undo_kind(event, "deal_declined")
    deals.accept_deal(None, deal)
    with refused("already been accepted"):
        deals.decline_deal(None, deal)


def test_each_bounty_is_beside_its_share_and_is_what_the_player_collects(api, web):
    event, _ = three_left(bounty=25, progressive=True)
    deal = deals.propose_deal(None, event, "even")
    deals.accept_deal(None, deal)
    shares = api.get(f"/api/v1/deals/{deal.pk}/").json()["shares"]
    assert [(one["amount"], one["bounty"]) for one in shares] == [
        ("100.00", "37.50"),
        ("100.00", "25.00"),
        ("100.00", "25.00"),
    ]
    # Ann was also paid $12.50 at once for her knockout.
    assert [row.prize + row.bounties for row in results_of(event)[:3]] == [150_00, 125_00, 125_00]
    page = web.get(deal.get_absolute_url()).text
    sheet = text_of(api.get(f"/api/v1/deals/{deal.pk}/agreement.pdf"))
    for shown in (page, sheet):
        assert all(one in shown for one in ("$37.50", "$137.50", "on top of the shares"))


def test_a_bounty_that_is_still_played_for_is_not_added_and_stays_as_agreed(web):
    event, (ann, bo, *_) = three_left(bounty=25, progressive=True)
    deal = deals.propose_deal(None, event, "even", play_on=True)
    deals.accept_deal(None, deal)
    knock_out(event, ann, by=[bo])
    page = web.get(deal.get_absolute_url()).text
    assert ("$37.50" in page, "$137.50" in page, "still played for" in page) == (True, False, True)


def test_a_correction_that_moves_a_bounty_outdates_the_proposal():
    event, (_, bo, _, di) = three_left(bounty=25, progressive=True)
    deal = deals.propose_deal(None, event)
    pot_winners.change_pot_winners(None, di, [bo.pk])
    with refused("have changed since"):
        deals.accept_deal(None, deal)


@pytest.mark.parametrize(
    ("settings", "shown"), [({}, False), ({"bounty": 25, "mystery": True, "mystery_from": 3}, True)]
)
def test_a_mystery_bounty_shows_as_an_envelope_and_no_bounty_as_nothing(api, web, settings, shown):
    event, _ = three_left(**settings)
    deal = deals.propose_deal(None, event)
    sheet = text_of(api.get(f"/api/v1/deals/{deal.pk}/agreement.pdf"))
    for text in (web.get(deal.get_absolute_url()).text, sheet):
        assert ("Envelope" in text, "Bounty" in text, "Together" in text) == (shown, shown, False)
