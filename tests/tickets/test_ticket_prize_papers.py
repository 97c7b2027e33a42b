"""What deals, the sheet to sign and copies of an event make of a prize that includes a ticket."""

import pytest
from django.urls import reverse

from icm.services.deals import accept_deal, propose_deal
from icm.services.summary import DealSummary
from tests.factories import in_play, make_event
from tests.flights.festivals import pdf_text
from tests.tickets.test_ticket_prizes import night
from tournaments.services.events import event_setup
from tournaments.services.payouts.payout_plan import plan_of
from tournaments.services.play import stacks
from tournaments.services.play.results import results_of
from tournaments.services.play.ticket_prizes import WAYS, settle_ticket_prizes

pytestmark = pytest.mark.django_db


@pytest.fixture
def target():
    return make_event(name="Main Event", buy_in=220)


@pytest.mark.parametrize(
    ("chips", "method", "tickets"),
    [
        ((10, 25, 15), "even", [0, 220_00, 220_00]),
        ((30, 10, 10), "even", [220_00, 0, 0]),
        ((47, 2, 1), "chip", [220_00, 0, 0]),
    ],
)
def test_a_proposal_shows_whose_share_includes_a_ticket(target, web, chips, method, tickets):
    event, entries = night(target, left=3)
    counts = {entry.pk: count * 1_000 for entry, count in zip(entries, chips, strict=False)}
    stacks.record_stacks(None, event, counts.items())
    deal = propose_deal(None, event, method)
    promised = {line.entry: line.ticket for line in DealSummary(deal, "en_US").lines}
    assert [promised[pk] for pk in counts] == tickets
    screen = web.get(deal.get_absolute_url()).text
    assert "a deal for less than a ticket" in screen
    for shown in (screen, pdf_text(web.get(f"{deal.get_absolute_url()}agreement.pdf"))):
        assert shown.count("including a") == sum(map(bool, tickets))
    accept_deal(None, deal, stacks_confirmed=True)
    event.refresh_from_db()
    assert {row.entry.pk: row.ticket for row in results_of(event)[:3]} == promised


def test_the_sheet_to_sign_gives_the_cash_apart_from_the_ticket(target, api):
    event, _ = night(target)
    sheet = pdf_text(api.get(f"/api/v1/tournaments/{event.pk}/signing-sheet.pdf"))
    assert "+ $280" in sheet
    assert sheet.count("$500.00") == 1


@pytest.mark.parametrize(
    ("way", "buy_in"), [*((way, 160) for way in WAYS), ("cash", 50), ("house", 50)]
)
def test_a_copy_leaves_out_how_one_night_was_settled(target, way, buy_in):
    event, _ = in_play(5, buy_in=buy_in, paid_places=3, ticket_for=target, ticket_places=3)
    planned = plan_of(event)
    settle_ticket_prizes(None, event, way)
    copy = event_setup.copy_event(None, event)
    assert (copy.ticket_for, copy.ticket_places, copy.added_money) == (target, 3, 0)
    assert plan_of(copy) == planned


def test_the_desk_totals_the_money_without_the_ticket(target, web):
    event, entries = night(target)
    dialog = web.get(reverse("winnings", args=[event.pk, entries[0].pk])).text
    assert 'To pay in money</th><td class="num">$280.00' in dialog
