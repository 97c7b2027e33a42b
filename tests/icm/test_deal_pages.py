from io import BytesIO

import pytest
from django.urls import reverse
from pypdf import PdfReader

from icm.models import Deal
from icm.services.deals import propose_deal
from tests.factories import in_play, knock_out, make_event
from tests.icm.tables import even_table, final_table
from tournaments.models import Venue

pytestmark = pytest.mark.django_db
HTMX = {"HX-Request": "true"}


def link(name, event, *more):
    return reverse(name, args=[event.pk, *more])


def pdf_text(response):
    return " ".join(page.extract_text() for page in PdfReader(BytesIO(response.content)).pages)


def test_the_desk_says_what_comes_first(web):
    assert "has not started" in web.get(link("deal-desk", make_event())).text
    assert "Record every stack first" in web.get(link("deal-desk", in_play(3)[0])).text


def test_the_desk_compares_the_chops_and_explains_the_gap(web):
    event, _ = even_table()
    page = web.get(link("deal-desk", event), {"left_to_play_for": "100", "rounding_unit": "5"})
    assert page.context["chops_grid"].rows[0] == [
        "Avery Ace",
        *["$350.00", "$380.00", "$380.00", "$300.00", "$200.00"],
    ]
    assert "Avery Ace has 60.0% of the chips but 41.2% of the money" in page.text
    too_much = web.get(link("deal-desk", event), {"left_to_play_for": "401"})
    assert "At most $400 can be left to play for" in too_much.text


def test_the_desk_starts_from_what_the_venue_requires_and_reads_its_locale(web):
    Venue(pk=1, min_left_percent="2.55", locale="de_DE").save()
    event, _ = even_table()
    page = web.get(link("deal-desk", event))
    assert page.context["terms"]["left_to_play_for"].value() == "25,50"
    assert 'value="54.000"' in page.text


def test_the_running_total_counts_typed_and_recorded_stacks(web):
    event, entries = even_table()
    typed = {f"stack-{entries[0].pk}": "1.25m", f"stack-{entries[1].pk}": "lots"}
    tally = web.get(link("deal-tally", event), typed).text
    assert "1,286,000: 1,196,000 more than the 90,000" in tally
    assert "Blake Bluff: “lots” is not a number" in tally
    refused = web.post(link("deal-stacks", event), typed, headers=HTMX)
    assert refused.status_code == 400
    assert event.entries.get(pk=entries[0].pk).chips == 54_000


def test_custom_amounts_that_do_not_add_up_keep_what_was_typed(web):
    event, entries = even_table()
    typed = {f"amount-{entry.pk}": n for entry, n in zip(entries, (400, 333, 250), strict=True)}
    page = web.post(link("deal-custom", event), typed).text
    assert "$17 is still unassigned" in page
    assert 'value="333"' in page
    assert "−$12.38" in page
    assert not Deal.objects.exists()


def test_the_agreement_has_stacks_method_amounts_and_names_as_typed(web):
    event, entries = even_table(names=["Al <Ace> & Co", "Zoë Twin", "Zoë Twin"])
    deal = propose_deal(None, event, "icm", 10_000)
    text = pdf_text(web.get(link("deal-agreement", event, deal.pk)))
    for part in (
        "Al <Ace> & Co",
        "Zoë Twin (2)",
        "54,000",
        "Malmuth",
        "$352.38",
        "Signature",
    ):
        assert part in text
    for page in (link("deal-desk", event), deal.get_absolute_url(), event.get_absolute_url()):
        assert "Al &lt;Ace&gt; &amp; Co" in web.get(page).text
        assert "<Ace>" not in web.get(page).text
    knock_out(event, entries[2])
    assert "OUT OF DATE" in pdf_text(web.get(link("deal-agreement", event, deal.pk)))


def test_a_deal_is_only_found_under_its_own_event(web):
    deal = propose_deal(None, even_table()[0])
    assert web.post(link("deal-accept", make_event(), deal.pk)).status_code == 404


def test_the_console_panel_waits_for_the_final_table(web):
    event, entries = in_play(11)
    assert "Open the deal desk" not in web.get(event.get_absolute_url()).text
    knock_out(event, entries[0])
    assert "Open the deal desk" in web.get(event.get_absolute_url()).text


def test_a_cashier_can_look_but_not_deal(client, cashier):
    event, _ = even_table()
    client.force_login(cashier)
    assert "Propose" not in client.get(link("deal-desk", event)).text
    for name in ("deal-propose", "deal-stacks", "deal-custom", "deal-save-make"):
        assert client.post(link(name, event)).status_code == 403
    refused = client.post(link("admin:icm_deal_make", event), {"do": "propose"})
    assert "Only a director" in refused.text


def test_the_admin_records_stacks_and_makes_a_deal_but_cannot_edit_one(web):
    event, entries = final_table()
    make = link("admin:icm_deal_make", event)
    web.post(
        make, {"do": "stacks", f"stack-{entries[0].pk}": "80k", f"stack-{entries[1].pk}": "10k"}
    )
    web.post(make, {"do": "propose", "method": "chip_capped"})
    deal = Deal.objects.get()
    (question,) = web.post(make, {"do": "accept", "deal": deal.pk}).context["questions"]
    assert "The stacks add up to" in question
    web.post(make, {"do": "accept", "deal": deal.pk, "confirmed": question})
    assert "Accepted" in web.get(reverse("admin:icm_deal_changelist")).text
    assert "(80,000 chips): $500" in web.get(link("admin:icm_deal_change", deal)).text
    for name in ("change", "delete"):
        assert web.post(link(f"admin:icm_deal_{name}", deal), {"post": "yes"}).status_code == 403
    web.post(make, {"do": "undo", "deal": deal.pk})
    assert Deal.objects.get().status == "undone"
