"""Undoing a sale to many, after some of it has been voided."""

import pytest
from django.urls import reverse

from tests.factories import in_play, make_event, refused, undo_kind
from tests.seasons.leagues import player
from tournaments.services.entries import purchases, registration, voids

pytestmark = pytest.mark.django_db


def add_ons():
    event, entries = in_play(3, close=False, addon_price=20, addon_chips=5000)
    sold = purchases.sell_to_many(None, event, [entry.pk for entry in entries], "addon")
    voids.void_purchase(None, sold[0], "Changed their mind")
    return event, sold


@pytest.mark.parametrize("way", ["console", "admin", "api"])
def test_the_rest_of_a_sale_is_refunded_once(web, api, way):
    event, _ = add_ons()
    line = event.history.get(kind="sell").pk
    for _ in range(2):
        if way == "console":
            web.post(reverse("undo", args=[event.pk, line]))
        elif way == "admin":
            chosen = {"action": "undo", "_selected_action": line}
            web.post(reverse("admin:tournaments_auditline_changelist"), chosen)
        else:
            api.post(f"/api/v1/history/{line}/undo/")
        assert [void.purchase.price for void in event.voids.all()] == [2000] * 3
    assert "$40 in cash for 2 add-ons" in event.history.first().summary


def test_a_sale_that_is_wholly_void_has_nothing_to_undo():
    event, sold = add_ons()
    for purchase in sold[1:]:
        voids.void_purchase(None, purchase, "Changed their mind")
    with refused("already void"):
        undo_kind(event, "sell")


def test_the_rest_of_a_registration_of_many_is_refunded():
    event = make_event()
    players = [player(name).pk for name in ("Ada Quill", "Bo Tarn", "Cy Vetch")]
    entries = registration.register_many(None, event, players)
    voids.void_entry(None, entries[0], "Went home")
    undo_kind(event, "register")
    assert (event.entries.counted().count(), event.voids.count()) == (0, 3)
