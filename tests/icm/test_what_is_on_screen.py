"""A deal is made from what its pages show, and can be made again after an undo."""

from datetime import timedelta

import pytest

from icm.models import Deal
from icm.services.deals import accept_deal, propose_deal, undo_deal
from icm.services.saves import make_save
from tests.factories import everything_stored, knock_out
from tests.icm.tables import even_table, final_table
from tests.icm.test_deal_pages import HTMX, link, pdf_text
from tournaments.models import Agreement, Venue
from tournaments.services.floor import clock_buttons
from tournaments.services.play import stacks
from tournaments.services.play.results import results_of

pytestmark = pytest.mark.django_db


def shown(event, entries, *typed):
    """The stack boxes as the page sends them, with `typed` over the first of them."""
    event.refresh_from_db()
    form = {"seen": event.play_revision, "method": "icm"}
    for index, entry in enumerate(entries):
        entry.refresh_from_db()
        form[f"was-{entry.pk}"] = entry.chips
        form[f"stack-{entry.pk}"] = typed[index] if index < len(typed) else entry.chips
    return form


def chips(event):
    return list(event.entries.order_by("pk").values_list("chips", flat=True))


def prizes(event):
    event.refresh_from_db()
    return {result.entry.pk: result.prize for result in results_of(event)}


@pytest.mark.parametrize("in_admin", [False, True])
def test_propose_uses_the_recount_typed_beside_it(web, in_admin):
    event, entries = even_table()
    address = link("admin:icm_deal_make" if in_admin else "deal-propose", event)
    web.post(address, shown(event, entries, "30k", "30k", "30k") | {"do": "propose"})
    assert [share["amount"] for share in Deal.objects.get().shares] == [33_334, 33_333, 33_333]
    assert chips(event) == [30_000] * 3


@pytest.mark.parametrize("fault", [{"left_to_play_for": "900"}, {"seen": 0}])
def test_a_refused_proposal_records_no_stack(web, fault):
    event, entries = even_table()
    typed = shown(event, entries, "30k") | fault
    assert web.post(link("deal-propose", event), typed, headers=HTMX).status_code in (400, 409)
    assert chips(event) == [54_000, 27_000, 9_000]
    assert not Deal.objects.exists()


def test_recording_stacks_leaves_alone_what_another_device_counted(web):
    event, entries = even_table()
    mine, clashing = shown(event, entries, "50k"), shown(event, entries, "50k", "20k")
    stacks.record_stacks(None, event, [(entries[1].pk, 31_000)])
    refused = web.post(link("deal-stacks", event), clashing, headers=HTMX)
    assert "Blake Bluff: it is now 31,000" in refused.text
    web.post(link("deal-stacks", event), mine, headers=HTMX)
    assert chips(event) == [50_000, 31_000, 9_000]


def test_a_stack_that_holds_a_nul_does_not_break_the_next_form(web):
    event, entries = even_table()
    before = everything_stored()
    # Without script the refusal waits in the session, or goes back in the admin's page.
    for name in ("deal-stacks", "admin:icm_deal_make"):
        typed = shown(event, entries, "5\x000k") | {"do": "stacks"}
        assert "5\ufffd0k” is not a number" in web.post(link(name, event), typed, follow=True).text
    assert everything_stored() == before
    web.post(link("deal-stacks", event), shown(event, entries, "5\x000k"))
    web.post(link("deal-stacks", event), shown(event, entries, "50k") | {"idempotency_key": "k"})
    assert chips(event)[0] == 50_000


@pytest.mark.parametrize("field", ["method", "left_to_play_for", "seen"])
def test_a_nul_among_the_terms_does_not_break_the_next_form(web, field):
    event, entries = even_table()
    web.post(link("deal-propose", event), shown(event, entries) | {field: "1\x00"})
    web.post(link("deal-propose", event), shown(event, entries) | {"idempotency_key": "k"})
    assert Deal.objects.count() == 1


def test_the_stack_hint_is_written_as_the_venue_writes_numbers(web):
    Venue(pk=1, locale="de_DE").save()
    assert "1,25m or 1.250.000" in web.get(link("deal-desk", even_table()[0])).text


def test_custom_amounts_reopen_at_the_last_proposal(web):
    event, entries = even_table()
    typed = {f"amount-{entry.pk}": n for entry, n in zip(entries, (400, 300, 250), strict=True)}
    web.post(link("deal-custom", event), typed | {"left_to_play_for": "50"})
    stacks.record_stacks(None, event, [(entries[2].pk, 60_000)])
    form = web.get(link("deal-custom", event)).context["form"]
    assert {name: int(form[name].value()) for name in typed} == typed
    assert form["left_to_play_for"].value() == "50"
    afresh = web.get(link("deal-custom", event), {"method": "even"}).context["form"]
    assert sorted(afresh[name].value() for name in typed) == ["333", "333", "334"]
    knock_out(event, entries[2])
    assert web.get(link("deal-custom", event)).context["last"] is None


def test_the_agreement_and_the_custom_screen_give_one_icm_figure(web):
    event, _ = even_table()
    deal = propose_deal(None, event, "even", 100_00)
    agreement = pdf_text(web.get(link("deal-agreement", event, deal.pk)))
    screen = web.get(link("deal-custom", event), {"method": "even", "left_to_play_for": "100"}).text
    for figure in ("$352.38", "$308.33", "$239.29"):
        assert figure in agreement
        assert figure in screen
    assert "$412.38" not in agreement + screen


def test_the_table_is_told_when_its_deal_is_stale_or_has_a_successor(web):
    event, entries = even_table()
    first = propose_deal(None, event)
    propose_deal(None, event, "even")
    page = web.get(first.get_absolute_url()).text
    assert "Superseded" in page
    assert "Show deal 2" in page
    stacks.record_stacks(None, event, [(entries[0].pk, 50_000)])
    assert "Out of date" in web.get(first.get_absolute_url()).text


def played_out_deal(**settings):
    event, entries = even_table(**settings)
    deal = propose_deal(None, event, "even", 100_00)
    accept_deal(None, deal)
    knock_out(event, entries[2], by=entries[:1])
    knock_out(event, entries[1], by=entries[:1])
    return event, entries, deal


@pytest.mark.parametrize("page", ["deal-desk", "console", "admin:icm_deal_make"])
def test_a_deal_undone_after_the_winner_is_known_offers_the_way_to_another(web, page):
    event, _, deal = played_out_deal()
    web.post(link("deal-undo", event, deal.pk), headers=HTMX)
    text = web.get(link(page, event)).text
    assert "put Blake Bluff, Casey Call back in play" in text
    assert "Put back in play to deal again" in text


def test_the_players_come_back_once_with_their_stacks_and_deal_again(web):
    event, entries, deal = played_out_deal()
    undo_deal(None, deal)
    assert list(prizes(event).values()) == [500_00, 300_00, 200_00]
    again = link("deal-reopen", event, deal.pk)
    assert web.post(again, headers=HTMX).status_code < 300
    assert "nobody was put back" in web.post(again, headers=HTMX).text
    assert chips(event) == [54_000, 27_000, 9_000]
    event.refresh_from_db()
    accept_deal(None, propose_deal(None, event, "chip"))
    assert prizes(event) == dict(
        zip((e.pk for e in entries), (440_00, 320_00, 240_00), strict=True)
    )


def test_only_a_director_puts_a_deals_players_back(client, floor):
    event, _, deal = played_out_deal()
    undo_deal(None, deal)
    client.force_login(floor)
    assert client.post(link("deal-reopen", event, deal.pk), headers=HTMX).status_code == 403


def test_deals_keep_their_order_when_the_computers_clock_is_set_back(web):
    event, _ = even_table()
    first = propose_deal(None, event, "even", 100_00)
    accept_deal(None, first)
    older, newer = propose_deal(None, event), propose_deal(None, event, "even", 0)
    Deal.objects.filter(pk=newer.pk).update(created_at=older.created_at - timedelta(days=1))
    desk = web.get(link("deal-desk", event)).context
    assert [reading.deal for reading in desk["open_deals"]] == [newer, first]
    accept_deal(None, newer)
    Agreement.objects.filter(deal=newer).update(created_at=first.created_at - timedelta(days=1))
    assert web.post(link("deal-undo", event, first.pk), headers=HTMX).status_code == 409


def test_whoever_went_out_before_a_save_gains_nothing_from_it():
    event, entries = final_table((20_000,) * 5)
    clock_buttons.set_hand_for_hand(None, event, True)
    knock_out(event, entries[4])
    make_save(None, event, 4, 100_00)
    knock_out(event, entries[3])
    won = prizes(event)
    assert (won[entries[4].pk], won[entries[3].pk]) == (0, 100_00)
