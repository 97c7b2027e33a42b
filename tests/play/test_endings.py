"""Deals with no count, playing on, sharing alike, finishing by count, and cancelling."""

from decimal import Decimal

import pytest
from django.urls import reverse

from icm.services import deals
from tests.cash.desk_helpers import text_of
from tests.factories import (
    enter,
    in_play,
    knock_out,
    make_event,
    outcome,
    refused,
    undo_kind,
    undo_last,
)
from tournaments.services.cash import payments
from tournaments.services.cash.report import report_of
from tournaments.services.entries import purchases
from tournaments.services.events import event_setup, lifecycle
from tournaments.services.floor import clock_buttons
from tournaments.services.payouts import prize_table
from tournaments.services.payouts.figures import Figures
from tournaments.services.play import corrections, early_finish, eliminations, stacks
from tournaments.services.play.results import results_of
from tournaments.web.room.presenters.screen_state import full_state

pytestmark = pytest.mark.django_db


def three_left(**settings):
    event, entries = in_play(4, **settings)
    prize_table.set_percentages(None, event, [Decimal(50), Decimal(30), Decimal(20)])
    knock_out(event, entries[3], by=entries[:1])
    return event, entries


def agree(api, event, **terms):
    deal = api.post(f"/api/v1/tournaments/{event.pk}/deals/", terms).json()
    assert api.post(f"/api/v1/deals/{deal['id']}/accept/").status_code == 200
    event.refresh_from_db()
    return deal


def test_an_even_deal_needs_no_count_and_its_players_tie(api):
    event, (a, b, c, d) = three_left()
    deal = agree(api, event, method="even")
    assert outcome(event, a, b, c, d) == [(1, 133_34), (1, 133_33), (1, 133_33), (4, 0)]
    sheet = text_of(api.get(f"/api/v1/deals/{deal['id']}/agreement.pdf"))
    assert ("these players tie" in sheet, "Chips" in sheet) == (True, False)


def test_an_old_count_does_not_place_those_who_deal_without_one(web):
    event, (a, b, c, _) = three_left()
    stacks.record_stacks(None, event, [(a.pk, 1), (b.pk, 2), (c.pk, 3)])
    typed = {f"amount-{a.pk}": "200", f"amount-{b.pk}": "100", f"amount-{c.pk}": "100"}
    web.post(reverse("deal-custom", args=[event.pk]), typed | {"uncounted": "yes"})
    deals.accept_deal(None, event.deals.get())
    event.refresh_from_db()
    assert outcome(event, a, b, c) == [(1, 200_00), (1, 100_00), (1, 100_00)]


def test_all_the_money_is_dealt_and_play_goes_on_for_the_places(api):
    event, (a, b, c, _) = three_left()
    agree(api, event, method="even", play_on=True)
    assert (event.status, payments.pay(None, a)[0].amount) == ("running", 133_34)
    knock_out(event, a, c)
    assert event.status == "finished"
    assert outcome(event, a, b, c) == [(3, 133_34), (1, 133_33), (2, 133_33)]
    assert report_of(event).difference == 0


def test_all_who_go_out_in_a_hand_can_share_alike():
    event, entries = in_play(12, paid_places=11, hands_share_alike=True)
    clock_buttons.set_hand_for_hand(None, event, True)
    big, small, *_ = (entry for entry in entries if entry.table == 1)
    other = next(entry for entry in entries if entry.table == 2)
    eliminations.eliminate(None, event, [eliminations.Out(big.pk, 900)])
    knock_out(event, small, other)
    event_setup.update_event(None, event, {"rank_across_tables": True})
    places, prizes = zip(*outcome(event, big, small, other), strict=True)
    assert (places, sum(prizes)) == ((10, 10, 10), sum(Figures(event).table.prizes[9:]))
    assert max(prizes) - min(prizes) <= 1


@pytest.mark.parametrize("route", ["finish-by-count", "admin:finish"])
def test_finishing_by_count_pays_the_scheduled_prizes_and_is_no_deal(web, route):
    event, (a, b, c, d) = three_left()
    with refused("Record every stack first"):
        early_finish.finish_by_count(None, event)
    stacks.record_stacks(None, event, [(a.pk, 9_000), (b.pk, 9_000), (c.pk, 21_000)])
    press = reverse(route, args=[event.pk])
    (question,) = web.post(press, follow=True).context["questions"]
    assert "The stacks add up to 39,000" in question
    web.post(press, {"confirmed": question, "seen": event.play_revision})
    event.refresh_from_db()
    assert outcome(event, c, a, b, d) == [(1, 200_00), (2, 100_00), (2, 100_00), (4, 0)]
    assert not any(row.in_deal for row in results_of(event))
    assert full_state(event.current_flight)["deal"] == []
    with refused("finished by chip count"):
        corrections.restore(None, d)
    undo_last(event)
    assert event.status == "running"


def test_cancelling_refunds_those_who_are_out_too_and_is_undone(api):
    event, (a, b, _, _) = three_left(bounty=10, guarantee=1_000, addon_price=20)
    purchases.sell(None, a, "addon", "owed")
    eliminations.remove(None, b, "forfeit")
    payments.pay(None, a)

    def state():
        rows = event.entries.values_list("status", "table", "seat")
        won = [(row.entry, row.place, row.total) for row in results_of(event)]
        return event.status, list(rows), won, Figures(event).pool, Figures(event).chips_in_play

    before = state()
    answer = api.post(f"/api/v1/tournaments/{event.pk}/cancel/", {"reason": "Power cut"}).json()
    assert answer["warnings"] == [
        "Refund $400 in cash for 4 entries.",
        "$20 is no longer owed.",
        "Take back $10 from Sample Player 1.",
    ]
    report = report_of(event)
    assert (report.money_in, report.overlay, report.overpaid, report.difference) == (0, 0, 10_00, 0)
    assert (answer["cancelled"], results_of(event)) == (True, [])
    for act in (lambda: enter(event, 1), lambda: undo_kind(event, "close_registration")):
        with refused("was cancelled"):
            act()
    assert undo_kind(event, "cancel").endswith("Take $400 in cash. $20 is owed.")
    event.refresh_from_db()
    assert state() == before
    undo_kind(event, "sell")
    assert report_of(event).difference == 0


@pytest.mark.parametrize("route", ["cancel-event", "admin:cancel"])
def test_an_event_that_never_started_is_cancelled_and_its_books_close(web, client, route):
    event = make_event(capacity=2)
    enter(event, 3)
    lifecycle.publish(None, event)
    seen = event.play_revision
    enter(event, 1)
    web.post(reverse(route, args=[event.pk]), {"reason": "Snow", "seen": seen})
    assert not event.voids.exists()
    web.post(reverse(route, args=[event.pk]), {"reason": "Snow", "seen": event.play_revision})
    assert (event.voids.count(), lifecycle.close_books(None, event)) == (4, [])
    assert "Cancelled" in web.get(event.get_absolute_url()).text
    assert "Payouts" not in client.get(event.public_path).text
