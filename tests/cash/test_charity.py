"""A charity night shows what it raised, and its donated prizes."""

import pytest
from django.urls import reverse

from tests.cash.desk_helpers import text_of
from tests.factories import (
    in_play,
    knock_out,
    make_event,
    refused,
    undo_kind,
)
from tournaments.services.cash import donations
from tournaments.services.cash.report import report_of
from tournaments.services.events import event_setup
from tournaments.services.payouts import prize_table
from tournaments.services.payouts.figures import Figures
from tournaments.web.room.presenters.screen_state import full_state

pytestmark = pytest.mark.django_db


@pytest.fixture
def night():
    event, entries = in_play(
        4, buy_in=250, entry_charity=250, charity_name="Sample Shelter", charity_goal=2_000
    )
    prize_table.set_extra_prizes(None, event, [(1, "Hamper"), (2, "Wine")])
    return event, entries


def test_the_screens_show_the_total_raised_and_the_donated_prizes(night):
    event, (_, *others) = night
    state = full_state(event.current_flight)
    shown = [state["figures"][name] for name in ("charity", "raised", "goal", "goal_percent")]
    assert shown == ["Raised for Sample Shelter", "$1,000", "of $2,000", 50]
    assert (state["figures"]["has_pool"], state["prizes"][0]) == (False, ["1st", "Hamper"])
    knock_out(event, *others)
    assert [prize for _, _, prize in full_state(event.current_flight)["winners"]] == [
        "Hamper",
        "Wine",
    ]


@pytest.mark.parametrize("sheet", ["structure-sheet", "payout-sheet", "results-sheet"])
def test_no_sheet_speaks_of_a_pool_of_nothing(web, night, sheet):
    event, (_, *others) = night
    knock_out(event, *others)
    text = text_of(web.get(reverse(sheet, args=[event.pk])))
    assert ("Hamper" in text, "Prize pool" in text, "$0" in text) == (True, False, False)


def test_donations_and_the_raffle_go_in_the_same_box(web, api, night):
    event, _ = night
    web.post(reverse("donate", args=[event.pk]), {"amount": "100", "kind": "donation"})
    web.post(reverse("admin:donate", args=[event.pk]), {"amount": "40", "kind": "raffle"})
    api.post(f"/api/v1/tournaments/{event.pk}/donations/", {"amount": "7.50", "method": "card"})
    report = report_of(event)
    assert (report.cash_expected, report.donated, report.difference) == (1_140_00, 147_50, 0)
    assert (report.by_kind["raffle"].taken, Figures(event).raised) == (40_00, 1_147_50)
    assert "Refund $7.50" in undo_kind(event, "donation")
    assert (report_of(event).difference, Figures(event).raised) == (0, 1_140_00)
    assert api.get(f"/api/v1/tournaments/{event.pk}/ledger/").json()["count"] == 8


def test_an_event_that_took_a_donation_keeps_its_books():
    event = make_event()
    donations.record_donation(None, event, 5_00)
    with refused("has taken money"):
        event_setup.delete_event(None, event)
    with refused("above zero"):
        donations.record_donation(None, event, 0)
