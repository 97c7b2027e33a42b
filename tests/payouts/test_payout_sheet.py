"""The payout sheet before play and after a deal, and what its versions keep."""

import pytest
from django.urls import reverse

from tests.factories import enter, in_play, knock_out, make_event
from tests.payouts.test_event_sheets import sheet
from tournaments.models import Tournament, Venue
from tournaments.rules.blinds import BlindLevel
from tournaments.services.entries import registration_window
from tournaments.services.events import event_setup, lifecycle
from tournaments.services.floor import levels
from tournaments.services.payouts.figures import Figures
from tournaments.services.play import agreements
from tournaments.web.payouts.presenters.event_details import payout_status, rules_of


def page(web, route, *args):
    return " ".join(web.get(reverse(route, args=args)).text.split())


@pytest.mark.parametrize(("entries", "columns"), [(0, "30 50 75 100"), (5, "30 50 75 100")])
def test_before_play_it_states_the_rule_and_the_table_by_field_size(web, entries, columns):
    event = make_event(guarantee=5_000)
    enter(event, entries)
    pages, text = sheet(web, event, "payout-sheet")
    assert "Guaranteed $5,000" in text
    assert "Paid 15% of entries, rounded up." in text
    assert f"By number of entries Place {columns}" in text
    assert "$5,000 $5,000 $7,500" in text
    assert "Places paid" not in text
    assert len(pages) == 1


def test_a_version_keeps_the_table_by_field_size_that_players_were_shown(web, api):
    event = make_event(guarantee=5_000)
    lifecycle.publish(None, event)
    event_setup.update_event(None, event, {"paid_places": 2, "buy_in": 200_00})
    first = page(web, "payouts-version", event.pk, 1)
    assert "15% of entries, rounded up." in first
    assert "$7,500" in first
    assert "2 places." in page(web, "payouts-version", event.pk, 2)
    kept = api.get(f"/api/v1/tournaments/{event.pk}/payouts/versions/").json()["results"][0]
    assert kept["projection"]["pools"] == ["$5,000", "$5,000", "$7,500", "$10,000"]


def test_different_tables_never_share_a_version_and_time(db):
    event, seen = make_event(guarantee=5_000), []

    def look():
        event.refresh_from_db()
        seen.append(payout_status(Figures(event), Venue.objects.current()))

    lifecycle.publish(None, event)
    look()
    Tournament.objects.update(fixed_fee=10_00)
    look()
    for _ in range(2):
        enter(event, 1)
        look()
    lifecycle.publish(None, event)
    look()
    assert len(set(seen)) == 5
    assert ["Version" in status for status in seen] == [True, False, False, False, True]
    lifecycle.publish(None, event)
    assert event.payout_versions.count() == 2


def test_after_a_deal_every_payout_table_shows_what_was_agreed(web, api):
    event, (ann, bo, cy, *rest) = in_play(
        ["Ann Sample", "Bo Sample", "Cy Sample", "Di"], paid_places=3
    )
    knock_out(event, *rest, cy)
    agreements.record_agreement(None, event, {ann.pk: 161_00, bo.pk: 139_00}, 20_00)
    for route in ("console", "payouts"):
        agreed = page(web, route, event.pk).split("compact agreed")[1].split("</table>")[0]
        assert all(part in agreed for part in ("$161.00", "$139.00", "Left to play for", "$20.00"))
    card = page(web, "console", event.pk).split('id="payouts-title"')[1].split("</section>")[0]
    assert "$80.00" in card
    assert "$200" not in card
    knock_out(event, ann)
    text = sheet(web, event, "payout-sheet")[1]
    assert "1 Bo Sample $159.00 2 Ann Sample $161.00 Total $320.00" in text
    assert api.get(f"/api/v1/tournaments/{event.pk}/payouts/").json()["agreed"] == [
        {"entry": bo.pk, "place": 1, "amount": "159.00"},
        {"entry": ann.pk, "place": 2, "amount": "161.00"},
    ]


def test_the_rules_name_no_level_that_the_structure_lacks(db):
    event = make_event(max_reentries=1, reentry_level=4, rebuy_price=50, rebuy_level=5)
    levels.set_levels(None, event, [BlindLevel(25, 50)] * 3)
    rules = dict(rules_of(event.current_flight, Venue.objects.current()))
    assert rules["Registration"] == "Open until the director closes it."
    assert rules["Re-entry"].endswith("while registration is open.")
    assert rules["Rebuy"].endswith("at any time.")


def test_the_rules_follow_registration_closed_and_reopened_by_hand(db):
    event, _ = in_play(3)
    assert (
        dict(rules_of(event.current_flight, Venue.objects.current()))["Registration"] == "Closed."
    )
    registration_window.reopen_registration(None, event, "A late bus")
    assert (
        dict(rules_of(event.current_flight, Venue.objects.current()))["Registration"]
        == "Open until the director closes it."
    )
