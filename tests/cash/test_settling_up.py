"""Settling up, and setting a debt against winnings."""

from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from tests.cash.desk_helpers import NAMES, text_of, winnings_now
from tests.factories import enter, knock_out, make_event, refused, undo_kind
from tests.flights.festivals import satellite_for
from tests.seasons.leagues import make_season
from tournaments.models import Venue
from tournaments.rules.transfers import Transfer
from tournaments.services import undo
from tournaments.services.cash import netting, payments, settling
from tournaments.services.cash.own_settlement import events_to_settle, own_settlement
from tournaments.services.cash.report import report_of
from tournaments.services.cash.takings import takings_of
from tournaments.services.core.change import confirmed
from tournaments.services.entries import registration_window, voids
from tournaments.services.events import lifecycle
from tournaments.services.payouts.season_fund import still_owed
from tournaments.services.play import agreements, winner_swap
from tournaments.services.players import profiles
from tournaments.services.records import erasure, merging
from tournaments.services.records.player_history import history_of

pytestmark = pytest.mark.django_db


def started(methods=("owed",) * 4, **settings):
    event = make_event(**{"paid_places": 2} | settings)
    entries = [enter(event, [name], way)[0] for name, way in zip(NAMES, methods, strict=True)]
    lifecycle.start(None, event)
    registration_window.close_registration(None, event)
    return event, entries


def night(*args, **settings):
    """Four entries of 100, all owed. Ada wins 260 and Bo 140, unless the settings differ."""
    event, entries = started(*args, **settings)
    knock_out(event, *entries[:0:-1], by=entries[:1])
    return event, entries


def transfers(event):
    plan = settling.plan_of(event)
    first_name = lambda party: str(plan.player(party) or "house").split()[0]  # noqa: E731
    return sorted((first_name(a), first_name(b), n // 100) for a, b, n in plan.transfers)


def between(payer, payee, amount):
    return Transfer(payer.player_id, payee.player_id, amount * 100)


def balanced_report(event):
    today = timezone.localdate()
    (books,) = takings_of(None, today - timedelta(days=1), today + timedelta(days=1)).books
    report = report_of(event)
    assert (report.difference, books.difference) == (0, 0)
    return report


def test_debts_are_netted_and_recording_them_all_clears_the_books_without_cash():
    event, _ = night()
    planned = [("Cy", "Ada", 100), ("Di", "Ada", 60), ("Di", "Bo", 40)]
    assert transfers(event) == planned
    settling.settle(None, event)
    report = balanced_report(event)
    assert (report.unsettled, report.debts, report.cash_expected) == ([], [], 0)
    assert (report.prizes_paid, report.by_method["transfer"].net) == (400_00, 0)
    with refused("Nothing is left to settle"):
        settling.settle(None, event)
    undo_kind(event, "settle")
    assert transfers(event) == planned
    assert balanced_report(event).owed_by_players == 400_00


def test_the_house_takes_its_fees_and_pays_out_what_came_in_at_the_door():
    event, _ = night(["owed", "cash", "cash", "owed"], buy_in=130, fixed_fee=10, bounty=20)
    assert transfers(event) == [("Di", "Bo", 130), ("house", "Ada", 210), ("house", "Bo", 10)]
    settling.settle(None, event, "transfer")
    report = balanced_report(event)
    assert (report.cash_expected, report.by_method["transfer"].net) == (260_00, -220_00)
    assert (report.bounties_paid, report.unsettled) == (80_00, [])


def test_one_of_two_transfers_pays_part_of_a_debt(web):
    event, (ada, bo, _, di) = night()
    settling.settle(None, event, transfers=[between(di, bo, 40)])
    assert transfers(event) == [("Cy", "Ada", 100), ("Di", "Ada", 60)]
    assert balanced_report(event).owed_by_players == 260_00
    assert history_of(di.player).totals[0].owes == 60_00
    assert payments.debts_elsewhere(make_event(), [di.player_id])[di.player_id][0].amount == 60_00
    assert "Collect $60" in web.get(reverse("cash-desk", args=[event.pk])).text
    part = event.payments.parts().get()
    slip = text_of(web.get(reverse("slip", args=[event.pk, part.number])))
    assert "Received $40.00 Still owed $60.00" in slip
    receipt = text_of(web.get(reverse("receipt", args=[event.pk, part.purchase_id])))
    assert "Slip 1 $40.00 The rest $60.00 Paid by Still owed" in receipt
    with refused("has been recorded already"):
        settling.settle(None, event, transfers=[between(di, bo, 40)])

    assert payments.collect(None, di.purchases.get(), "cash").amount == 60_00
    assert balanced_report(event).cash_expected == 60_00
    assert transfers(event) == [("Cy", "Ada", 100), ("house", "Ada", 60)]
    with refused("builds on this one"):
        undo_kind(event, "settle")
    assert winnings_now(ada).paid == 0


def test_the_fund_is_owed_no_more_than_is_left_of_a_receipt():
    season = make_season()
    event, (ada, *_) = night(season=season, season_fund=60, paid_places=1)
    to_ada = [one for one in settling.plan_of(event).transfers if one.payee == ada.player_id]
    assert [one.amount for one in to_ada] == [60_00]
    settling.settle(None, event, transfers=to_ada)
    assert still_owed(season) == (60 + 60 + 40) * 100


def test_a_receipt_that_is_part_paid_is_not_voided_as_if_nothing_was_paid():
    event, (_, bo, _, di) = night()
    settling.settle(None, event, transfers=[between(di, bo, 40)])
    with refused("Part of receipt 4 was paid"):
        voids.refund_all(None, di.purchases.all(), "A mistake")


def test_a_deal_can_be_undone_although_an_earlier_one_was_settled_up():
    event, (ada, bo, cy, di) = started()
    knock_out(event, di)
    shares = {ada.pk: 120_00, bo.pk: 120_00, cy.pk: 100_00}
    with confirmed():
        agreements.record_agreement(None, event, shares, 60_00, play_on=True, counted=False)
        settling.settle(None, event)
        later = agreements.record_agreement(
            None, event, dict.fromkeys(shares, 20_00), counted=False
        )
        agreements.undo_agreement(None, later)
    assert balanced_report(event).prizes_paid == 340_00


def test_an_earlier_transfer_is_undone_while_a_later_one_stands():
    event, (ada, _, cy, di) = night()
    settling.settle(None, event, transfers=[between(cy, ada, 100)])
    settling.settle(None, event, transfers=[between(di, ada, 60)])
    undo.undo(None, event.history.filter(kind="settle").last())
    assert transfers(event) == [("Cy", "Ada", 100), ("Di", "Bo", 40)]
    settling.settle(None, event)
    assert balanced_report(event).unsettled == []


def test_transfers_that_were_sent_stay_when_someone_pays_at_the_desk():
    event, (_, _, cy, _) = night()
    settling.keep_transfers(None, event)
    payments.collect(None, cy.purchases.get(), "cash")
    assert transfers(event) == [("Di", "Ada", 60), ("Di", "Bo", 40), ("house", "Ada", 100)]


def test_everything_can_go_through_the_host_and_the_leagues_next_night_does_too():
    season = make_season()
    event, _ = night(season=season)
    settling.choose_way(None, event, through_host=True)
    assert transfers(event) == [
        ("Cy", "house", 100),
        ("Di", "house", 100),
        ("house", "Ada", 160),
        ("house", "Bo", 40),
    ]
    settling.settle(None, event)
    assert balanced_report(event).debts == []
    assert settling.plan_of(night(season=season)[0]).through_host
    assert not settling.plan_of(night()[0]).through_host


def test_a_player_who_is_even_is_settled_with_the_last_transfer():
    event, (ada, *_) = night(["owed", "cash", "cash", "cash"])
    payments.pay(None, ada, amount=160_00)
    assert transfers(event) == [("house", "Bo", 140)]
    settling.settle(None, event, transfers=settling.plan_of(event).transfers)
    report = balanced_report(event)
    assert (report.unsettled, report.debts) == ([], [])


def test_an_overpayment_after_a_correction_is_passed_on():
    event, (_, bo, *_) = night()
    settling.settle(None, event)
    with confirmed():
        winner_swap.swap_with_winner(None, bo)
    assert transfers(event) == [("Ada", "Bo", 120)]
    settling.settle(None, event)
    assert balanced_report(event).unsettled == []


def test_a_seat_is_not_turned_into_a_transfer():
    event, entries = satellite_for(make_event(buy_in=300), 4, buy_in=100)
    assert [one.amount for one in settling.plan_of(event).transfers] == [100_00]
    settling.settle(None, event)
    assert winnings_now(entries[0]).seat_to_give == 300_00


def test_the_api_gives_and_records_the_transfers(api):
    event, (ada, bo, cy, di) = night()
    url = f"/api/v1/tournaments/{event.pk}/settlement/"
    first, *others = api.get(url).json()["transfers"]
    assert first == {"from": cy.player_id, "to": ada.player_id, "amount": "100.00"}
    answer = api.post(url, {"method": "transfer", "transfers": [first]}, format="json").json()
    assert (answer["recorded"], answer["transfers"]) == ([first], others)
    assert "messages" not in answer  # The host hands nothing over.
    for body, status in [
        ({"method": "comp"}, 400),
        ({"transfers": []}, 400),
        ({"transfers": [{"from": 1}]}, 400),
        ({"transfers": [first]}, 409),
        ({"shown": "out of date"}, 409),
    ]:
        assert api.post(url, body, format="json").status_code == status, body
    hosted = api.patch(url, {"through_host": True, "confirm": True}, format="json").json()
    assert {"from": None, "to": bo.player_id, "amount": "40.00"} in hosted["transfers"]
    assert {"from": di.player_id, "to": None, "amount": "100.00"} in hosted["transfers"]
    assert api.post(url, {"method": "transfer"}, format="json").json()["transfers"] == []


def test_settling_before_the_end_asks_first(api):
    event, _ = started()
    answer = api.post(f"/api/v1/tournaments/{event.pk}/settlement/", {}, format="json")
    assert answer.json()["code"] == "needs_confirmation"
    assert not event.payments.exists()


def test_the_chat_text_is_in_the_venues_language_with_public_names_and_handles(api):
    Venue.objects.update_or_create(pk=1, defaults={"locale": "de_DE"})
    event, (ada, *_) = night(currency="EUR")
    details = {"nickname": "Ace", "nickname_only": True, "payment_handle": "@ace-pay"}
    profiles.update_player(None, ada.player, **details)
    text = api.get(f"/api/v1/tournaments/{event.pk}/settlement/").json()["text"]
    assert text.replace("\xa0", " ").splitlines() == [
        "Abrechnung: Friday Freezeout",
        "",
        "Cy Vetch zahlt 100 € an Ace",
        "Di Wren zahlt 60 € an Ace",
        "Di Wren zahlt 40 € an Bo Tarn",
        "",
        "Wohin das Geld geht:",
        "Ace: @ace-pay",
    ]


def test_a_handle_stays_text_and_is_on_no_public_page(web, client):
    event, (ada, *_) = night()
    lifecycle.publish(None, event)
    profiles.update_player(None, ada.player, payment_handle="</textarea><b>ada-pay")
    for route in ("settle-up", "admin:settle-up"):
        page = web.get(reverse(route, args=[event.pk])).text
        assert "&lt;b&gt;ada-pay" in page
        assert "<b>ada-pay" not in page
    for route in ("public", "public-results", "public-state"):
        answer = client.get(reverse(route, args=[event.public_key]))
        assert (answer.status_code, "ada-pay" in answer.text) == (200, False)


def test_sent_transfers_follow_a_merge_and_an_erasure_takes_the_handle_out(api):
    event, (ada, *_) = night()
    profiles.update_player(None, ada.player, payment_handle="@ada-pay")
    settling.keep_transfers(None, event)
    kept = profiles.create_player(None, name="Adelaide Quill")
    merging.merge_players(None, kept, ada.player)
    assert transfers(event) == [("Cy", "Adelaide", 100), ("Di", "Adelaide", 60), ("Di", "Bo", 40)]
    url = f"/api/v1/tournaments/{event.pk}/settlement/"
    assert "Adelaide Quill: @ada-pay" in api.get(url).json()["text"]
    erasure.erase_player(None, kept)
    assert "Where to send it" not in api.get(url).json()["text"]


def test_a_player_is_told_only_their_own_transfers_and_the_handles_that_they_need():
    event, (ada, bo, cy, _) = night()
    for entry in (ada, bo, cy):
        profiles.update_player(None, entry.player, payment_handle=f"@{entry.player.name[:2]}")
    own = own_settlement(event, cy.player)
    assert own == (-100_00, [(True, 100_00, "Ada Quill", "@Ad")])
    assert own_settlement(event, bo.player) == (40_00, [(False, 40_00, "Di Wren", "")])
    assert events_to_settle(cy.player) == events_to_settle(bo.player) == [event]
    settling.settle(None, event)
    assert events_to_settle(cy.player) == events_to_settle(bo.player) == []


def test_a_night_that_was_paid_at_the_door_is_not_offered_settling_up(web):
    paid, owed = night(["cash"] * 4)[0], night()[0]
    for route in ("console", "cash-desk", "admin:tournaments_payment_desk"):
        assert "settle-up" not in web.get(reverse(route, args=[paid.pk])).text
        assert "settle-up" in web.get(reverse(route, args=[owed.pk])).text


def test_the_pay_dialog_offers_275_to_a_winner_of_315_who_owes_40(web):
    event, (ada, *_) = night(
        ["owed", "cash", "cash", "cash"], buy_in=40, guarantee=315, paid_places=1
    )
    assert "Pay $275" in web.get(reverse("cash-desk", args=[event.pk])).text
    assert "Pay $275" in web.get(reverse("winnings", args=[event.pk, ada.pk])).text
    posted = {"net": "yes", "shown": 275_00, "method": "cash"}
    url = reverse("pay", args=[event.pk, ada.pk])
    answer = web.post(url, posted, headers={"HX-Request": "true"})
    assert "Hand over $275 in cash." in answer["HX-Trigger"]
    report = balanced_report(event)
    assert (report.cash_expected, report.debts, report.unsettled) == (120_00 - 275_00, [], [])
    assert undo_kind(event, "pay").endswith("Take back $275 in cash.")
    assert balanced_report(event).owed_by_players == 40_00


def test_netting_collects_the_difference_from_one_who_owes_more_than_they_won():
    event, (_, bo, *_) = night()
    payments.pay(None, bo, "card", amount=110_00)
    with refused("is now due"):
        netting.pay_net(None, bo, shown=40_00)
    netting.pay_net(None, bo, shown=-70_00)
    assert balanced_report(event).cash_expected == 70_00
