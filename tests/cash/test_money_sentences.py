"""What is said about money is what the rows say, whichever way the change came in."""

import pytest
from django.urls import reverse

from tests.factories import enter, in_play, knock_out, make_event, undo_kind
from tournaments.models import Method
from tournaments.services.cash import donations, payments
from tournaments.services.core import conversation
from tournaments.services.entries import purchases, voids
from tournaments.services.play import envelopes

pytestmark = pytest.mark.django_db
ADDON = {"addon_price": 20, "addon_chips": 5_000}


def said_by(service, *args, **options):
    with conversation.listening() as said:
        service(*args, **options)
    return said.messages + said.warnings


@pytest.mark.parametrize(
    ("method", "sale", "refund"),
    [
        ("cash", "Take $60 in cash.", "Refund $60 in cash for 3 add-ons."),
        ("card", "Take $60 by card.", "Refund $60 by card for 3 add-ons."),
        ("comp", "$60 is comped.", "There is nothing to refund."),
        ("owed", "$60 is owed.", "$60 is no longer owed."),
    ],
)
def test_a_sale_and_its_undo_name_the_method_and_the_amount(method, sale, refund):
    event, entries = in_play(3, close=False, **ADDON)
    ids = [entry.pk for entry in entries]
    assert said_by(purchases.sell_to_many, None, event, ids, "addon", method) == [sale]
    assert said_by(undo_kind, event, "sell") == [refund]
    assert event.history.first().summary.endswith(refund)


def test_a_void_names_each_way_that_the_money_goes_back():
    _, (entry, *_) = in_play(3, close=False, **ADDON)
    purchases.sell(None, entry, "addon", Method.CARD)
    said = said_by(voids.void_entry, None, entry, "Went home")
    assert said == ["Refund $100 in cash and $20 by card for 1 entry and 1 add-on."]


def test_payments_and_donations_are_named_both_ways():
    event, (winner, loser) = in_play(2, paid_places=1)
    knock_out(event, loser)
    assert said_by(payments.pay, None, winner, "transfer") == ["Hand over $200 by transfer."]
    assert said_by(undo_kind, event, "pay") == ["Take back $200 by transfer."]
    assert said_by(donations.record_donation, None, event, 5_00) == ["Take $5 in cash."]
    assert said_by(undo_kind, event, "donation") == ["Refund $5 in cash."]


def test_the_admin_names_what_to_hand_back(web):
    event = make_event()
    enter(event, 1, "card")
    line = event.history.get(kind="register")
    chosen = {"action": "undo", "_selected_action": [line.pk]}
    page = web.post(reverse("admin:tournaments_auditline_changelist"), chosen, follow=True)
    assert "Refund $100 by card for 1 entry." in page.text


def test_the_api_names_who_is_overpaid_after_a_correction(api):
    event, (winner, loser) = in_play(2, paid_places=1)
    knock_out(event, loser)
    payments.pay(None, winner)
    answer = api.post(f"/api/v1/entries/{loser.pk}/restore/")
    assert answer.json()["warnings"] == [
        "Sample Player 1 has been paid $200 and is still in. Settle that when they finish."
    ]


def test_undoing_a_paid_envelope_names_what_to_take_back():
    event, entries = in_play(4, bounty=25, mystery=True, paid_places=4)
    knock_out(event, entries[3], by=[entries[0]])
    envelopes.draw_envelope(None, entries[0])
    paid = sum(row.amount for row in payments.pay(None, entries[0]))
    said = said_by(undo_kind, event, "draw_envelope")
    assert f"Take back ${paid // 100} from Sample Player 1." in said
