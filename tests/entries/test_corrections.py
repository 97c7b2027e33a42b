"""A correction keeps the rules, and says what money it moves."""

from decimal import Decimal

import pytest
from django.urls import reverse

from tests.factories import (
    enter,
    in_play,
    knock_out,
    make_event,
    refused,
    undo_kind,
    undo_last,
)
from tournaments.models import Player
from tournaments.services.cash.report import report_of
from tournaments.services.core.change import changing
from tournaments.services.entries import (
    purchases,
    registration,
    voids,
)
from tournaments.services.events import event_setup
from tournaments.services.floor import clock_buttons
from tournaments.services.payouts.figures import Figures
from tournaments.services.play import corrections, eliminations
from tournaments.services.play.results import results_of

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("sold_at", "changed_to", "cause"),
    [
        ({"bounty": 25}, {"bounty": 0}, "Bounties have been removed"),
        ({}, {"bounty": 25_00}, "Bounties have been added"),
        ({"fixed_fee": 90}, {"fixed_fee": 0, "rake_percent": Decimal(50)}, "The rake is now more"),
    ],
)
def test_a_void_is_not_undone_into_settings_that_its_sale_would_have_barred(
    sold_at, changed_to, cause
):
    event = make_event(**sold_at)
    (entry,) = enter(event, 1)
    voids.void_entry(None, entry, "Mistake")
    event_setup.update_event(None, event, changed_to)
    with refused(cause):
        undo_kind(event, "void")
    assert (report_of(event).difference, Figures(event).pool.overlay) == (0, 0)


def test_the_rebuy_of_a_forfeited_player_leaves_play_once():
    event, (gone, *_) = in_play(3, close=False, rebuy_price=50, rebuy_chips=30_000)
    rebuy = purchases.sell(None, gone, "rebuy")
    eliminations.remove(None, gone, "forfeit")
    voids.void_purchase(None, rebuy, "Never paid")
    assert Figures(event).chips_in_play == 20_000
    undo_kind(event, "void")
    assert Figures(event).chips_in_play == 20_000
    corrections.restore(None, gone)
    assert Figures(event).chips_in_play == 60_000


def test_undoing_a_registration_names_all_that_is_refunded():
    event = make_event(addon_price=20)
    (entry,) = enter(event, 1)
    purchases.sell(None, entry, "addon")
    assert undo_kind(event, "register").endswith("Refund $120 in cash for 1 entry and 1 add-on.")


def test_undoing_a_close_that_the_clock_would_keep_says_so():
    event, _ = in_play(3, late_registration_level=1)
    clock_buttons.next_level(None, event)
    with refused("would stay closed"):
        undo_kind(event, "close_registration")


def test_putting_a_player_back_in_play_is_undone():
    event, (a, b, c, d) = in_play(4, bounty=10, paid_places=3)
    knock_out(event, d, c, by=[a])
    before = [(row.entry, row.place, row.total) for row in results_of(event)]
    corrections.restore(None, d)
    undo_last(event)
    assert [(row.entry, row.place, row.total) for row in results_of(event)] == before
    corrections.restore(None, d)
    knock_out(event, b, by=[d])
    with refused("Play has moved on"):
        undo_kind(event, "restore")


def test_alternates_get_free_seats_when_the_clock_goes_back(web):
    event, (first, *_, waiting) = in_play(4, close=False, capacity=3, late_registration_level=1)
    clock_buttons.next_level(None, event)
    knock_out(event, first)
    assert event.entries.waiting().get() == waiting
    clock_buttons.previous_level(None, event)
    page = web.get(reverse("tables", args=[event.pk])).text
    waiting.refresh_from_db()
    assert f"{waiting.player} goes to {waiting.seat_label}" in page


def test_undoing_a_list_takes_the_same_queries_however_long(django_assert_max_num_queries):
    event, _ = in_play(2, close=False, addon_price=20)
    players = Player.objects.bulk_create(Player(name=f"Guest {n}") for n in range(60))
    with django_assert_max_num_queries(60):
        with changing(None, event, registration.REGISTER) as change:
            ids = [entry.pk for entry in registration.enter_many(change, players, "cash")]
            change.log(registration.REGISTER, "A list", undo={"entries": ids})
        purchases.sell_to_many(None, event, ids, "addon")
    with django_assert_max_num_queries(40):
        assert "60 entries and 60 add-ons" in undo_kind(event, "register")
