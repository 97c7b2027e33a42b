"""House rules where they meet a tie, a payment, a second device or a second press."""

from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from tests.factories import in_play, knock_out, refused, undo_last
from tournaments.models import Venue
from tournaments.services.cash import payments
from tournaments.services.core.change import confirmed
from tournaments.services.entries import (
    purchases,
    registration_window,
)
from tournaments.services.events import cancelling, event_setup, lifecycle
from tournaments.services.floor import finish_time, levels
from tournaments.services.payouts import prize_table
from tournaments.services.payouts.figures import Figures
from tournaments.services.play import eliminations
from tournaments.services.play.results import extras_of, results_of
from tournaments.web.payouts.presenters.event_details import payout_status, rules_of

pytestmark = pytest.mark.django_db


def test_a_tie_shares_the_donated_prizes_of_every_place_that_it_covers():
    event, (first, *tied) = in_play(3, entry_charity=100)
    for place, prize in enumerate(["Rome", "Hamper", "Wine"], 1):
        prize_table.add_extra_prize(None, event, [place], prize)
    eliminations.eliminate(None, event, [eliminations.Out(entry.pk, 500) for entry in tied])
    shared = ("Hamper (shared)", "Wine (shared)")
    assert [row.extras for row in results_of(event)] == [("Rome",), shared, shared]
    first.refresh_from_db()
    assert extras_of(Figures(event), first) == ("Rome",)


def test_a_rebuy_names_the_bounty_to_take_back(web):
    event, (ann, bo, _) = in_play(["Ann", "Bo", "Cy"], close=False, bounty=5, rebuy_price=20)
    knock_out(event, ann, by=[bo])
    payments.pay(None, bo)
    said = web.post(reverse("sell", args=[event.pk, ann.pk]), {"kind": "rebuy"}, follow=True)
    assert "Take back $5 from Bo." in said.text


def test_a_lowered_guarantee_stays_explained_until_it_changes():
    event, _ = in_play(3, close=False, guarantee=1_000)
    lifecycle.publish(None, event)
    event_setup.update_event(None, event, {"guarantee": 500_00}, reason="Snow")
    registration_window.close_registration(None, event)
    assert "from $1,000 to $500: Snow." in payout_status(Figures(event), Venue())
    event_setup.update_event(None, event, {"guarantee": 5_000_00})
    assert "lowered" not in payout_status(Figures(event), Venue())
    with confirmed():
        undo_last(event)
    assert "from $5,000 to $500" in payout_status(Figures(event), Venue())


def test_a_stale_cancel_dialog_is_drawn_again_with_what_was_typed(web):
    event, entries = in_play(4, addon_price=10, paid_places=4)
    seen = event.play_revision
    purchases.sell(None, entries[0], "addon")
    knock_out(event, entries[3])
    payments.pay(None, entries[3])
    press = {"seen": seen, "reason": "Power cut"}
    again = web.post(
        reverse("cancel-event", args=[event.pk]), press, headers={"HX-Request": "true"}
    )
    assert again["HX-Retarget"] == "#dialog"
    assert all(part in again.text for part in ("$410.00", "Power cut", "of winnings has been paid"))
    cancelling.cancel_event(None, event, "Power cut")
    assert [label for label, _ in rules_of(event.current_flight, Venue())] == ["Cancelled"]


def test_shortening_twice_still_keeps_two_thirds():
    event, _ = in_play(3)
    for _ in range(2):
        finish_time.shorten_levels(None, event, 4)
    assert levels.levels_of(event)[1].minutes == 14
    with refused("No later level"):
        finish_time.shorten_levels(None, event, 4)


def test_starting_late_does_not_move_the_finish_to_tomorrow():
    now = timezone.now().replace(second=0, microsecond=0)
    finish = now - timedelta(minutes=10)
    event, _ = in_play(3)
    event_setup.update_event(
        None, event, {"starts_at": now - timedelta(hours=3), "finish_by": finish.time()}
    )
    assert finish_time.deadline_of(event.current_flight) == finish
