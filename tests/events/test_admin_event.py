"""An event through the admin alone, by submitting its forms as a browser would."""

import pytest
from django.urls import reverse

from tests.factories import enter, everything_stored, in_play, knock_out, make_event
from tournaments.models import AuditLine, Purchase, Tournament
from tournaments.services.core.change import confirmed
from tournaments.services.events import event_setup, lifecycle
from tournaments.services.floor.levels import levels_of
from tournaments.services.payouts.figures import Figures
from tournaments.services.play.results import results_of

EVENTS = "/admin/tournaments/tournament/"


def filled(web, url):
    """What the browser would send if nothing on the form were touched."""
    context = web.get(url).context
    forms = [context["adminform"].form]
    for inline in context["inline_admin_formsets"]:
        forms += [inline.formset.management_form, *inline.formset.forms]
    values = {field.html_name: field.value() for form in forms for field in form}
    return {
        name: value for name, value in values.items() if value is not None and value is not False
    }


def payout_lines(*percentages):
    lines = {"payout_lines-TOTAL_FORMS": len(percentages)}
    for row, percent in enumerate(percentages):
        lines |= {f"payout_lines-{row}-place_from": row + 1, f"payout_lines-{row}-percent": percent}
    return lines


def act(web, model, action, *rows, **more):
    chosen = {"action": action, "_selected_action": [row.pk for row in rows]}
    return web.post(f"/admin/tournaments/{model}/", chosen | more, follow=True)


def test_from_registration_to_an_icm_deal(open_page, director):
    page = open_page(f"{EVENTS}add/", director)
    for name, value in {"name": "Admin Cup", "buy_in": "100 + 10", "starting_stack": "20k"}.items():
        page.fill(f"#id_{name}", value)
    for fold in ("Re-entries and late registration", "Add-ons", "Payouts"):
        page.get_by_role("heading", name=fold, exact=True).click()
    for name, value in {"max_reentries": "1", "addon_price": "50", "paid_places": "3"}.items():
        page.fill(f"#id_{name}", value)
    page.get_by_role("button", name="Save", exact=True).click()
    page.get_by_role("link", name="Run", exact=True).click()
    run = page.url
    page.on("dialog", lambda question: question.accept())

    def press(name):
        page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).first.click()
        page.wait_for_load_state()

    def search(name):
        page.get_by_label("Player’s name").fill(name)
        press("Search")

    press("Publish")
    press("Register or re-enter")
    for name in ("Ann", "Bob", "Cy", "Dee"):
        search(f"{name} Sample")
        press("Add and register")
    page.goto(run)
    press("Start")
    press("Eliminate")
    for name in ("Dee", "Cy"):
        page.get_by_role("checkbox", name=name).check()
        press("Record the hand")
    page.goto(run)
    press("Register or re-enter")
    search("cy")
    page.get_by_role("button", name="Re-enter").click()
    page.get_by_text("Cy Sample is re-entered").wait_for()
    page.goto(run)
    press("Sell an add-on or a rebuy")
    page.get_by_role("checkbox", name="Ann").check()
    press("Sell add-on")
    press("Close registration")
    press("Record stacks")
    for name, chips in {"Ann": "72k", "Bob": "36,000", "Cy": "12000"}.items():
        page.get_by_label(f"{name} Sample").fill(chips)
    page.get_by_role("button", name="Record stacks").click()
    sheet = page.request.get(page.get_by_role("link", name="structure sheet").get_attribute("href"))
    assert sheet.body().startswith(b"%PDF")
    press("Make a deal")
    press("Propose")
    press("accept")
    page.goto(run)
    page.get_by_text("Ann Sample (deal)").wait_for()

    event = Tournament.objects.get()
    assert (event.status, event.buy_in, event.fixed_fee) == ("finished", 110_00, 10_00)
    # By ICM, 226.81, 186.08 and 137.11. The deal starts from the event's unit, which is 10.
    assert [row.prize for row in results_of(event)] == [230_00, 180_00, 140_00, 0]


def test_the_list_shows_status_entries_and_pool_and_can_be_searched(web):
    enter(make_event(name="Monday Sample", fixed_fee=10), 3)
    make_event(name="Tuesday Sample")
    page = web.get(EVENTS, {"q": "monday", "status__exact": "open"}).text
    assert "$270.00" in page
    assert "Tuesday" not in page


def test_saving_an_untouched_form_changes_nothing(web):
    event, _ = in_play(3, fixed_fee="9.50", addon_price=20, rake_percent="2.5")
    url, lines = f"{EVENTS}{event.pk}/change/", AuditLine.objects.count()
    assert web.post(url, filled(web, url)).status_code == 302
    assert AuditLine.objects.count() == lines


def test_the_inlines_store_levels_and_typed_payouts(web):
    event = make_event()
    enter(event, 5)
    url, rows = f"{EVENTS}{event.pk}/change/", len(levels_of(event))
    new = {"position": "0.5", "small_blind": "60", "big_blind": "0.12k", "minutes": 5}
    form = filled(web, url) | payout_lines("70", "30") | {"levels-TOTAL_FORMS": rows + 1}
    form |= {f"levels-{rows}-{name}": value for name, value in new.items()}
    assert web.post(url, form).status_code == 302
    event.refresh_from_db()
    assert (levels_of(event)[1].big_blind, Figures(event).table.prizes) == (120, (350_00, 150_00))


@pytest.mark.parametrize(
    ("typed", "sentence"),
    [
        ({"fixed_fee": "200"}, "fee is more than the buy-in"),
        ({"buy_in": "-5"}, "negative"),
        ({"rake_percent": "5"}, "needs a reason"),
        ({"levels-0-small_blind": "9m"}, "is above the big"),
        (payout_lines("60", "30"), "add up to 90"),
    ],
)
def test_a_refused_edit_says_why_keeps_the_input_and_writes_nothing(web, typed, sentence):
    event, _ = in_play(3)
    url = f"{EVENTS}{event.pk}/change/"
    form = filled(web, url) | {"name": "Renamed"} | typed
    before = everything_stored()
    page = web.post(url, form).text
    assert sentence in page
    assert 'value="Renamed"' in page
    assert everything_stored() == before


def test_a_stale_form_and_closed_books_are_refused(web):
    event, (_, loser) = in_play(2)
    url = f"{EVENTS}{event.pk}/change/"
    stale = filled(web, url) | {"name": "Changed here"}
    event_setup.update_event(None, event, {"name": "Changed elsewhere"})
    assert "after you opened the page" in web.post(url, stale).text
    knock_out(event, loser)
    with confirmed():
        lifecycle.close_books(None, event)
    assert "books of this event are closed" in web.post(url, filled(web, url)).text


def test_actions_call_the_services(web):
    event = make_event(addon_price=10)
    first, second = enter(event, 2)
    act(web, "tournament", "start", event)
    page = f"{EVENTS}{event.pk}/sell/"
    sale = {"kind": web.get(page).context["offers"][0].as_shown, "method": "cash"}
    web.post(page, sale | {"entry": [first.pk]})
    both = web.post(page, sale | {"entry": [first.pk, second.pk]}, follow=True)
    assert "has had the 1 add-on" in both.text
    web.post(page, sale | {"entry": [second.pk]})
    assert "Reason" in act(web, "entry", "void", second).text
    act(web, "entry", "void", second, reason="Wrong person")
    assert Figures(event).pool.gross == 110_00
    act(web, "auditline", "undo", event.history.get(kind="void"))
    assert Figures(event).pool.gross == 220_00


@pytest.mark.parametrize("model", ["purchase", "void", "auditline", "entry", "tournament"])
def test_no_edit_or_delete_gets_round_a_rule_even_for_a_superuser(admin_client, model):
    event = make_event()
    _, mistake = enter(event, 2)
    act(admin_client, "entry", "void", mistake, reason="Mistake")
    rows = {
        "purchase": Purchase.objects,
        "void": event.voids,
        "auditline": event.history,
        "entry": event.entries,
        "tournament": Tournament.objects,
    }
    row, before = rows[model].first(), everything_stored()
    change = reverse(f"admin:tournaments_{model}_change", args=[row.pk])
    assert admin_client.get(change).status_code == 200
    if model != "tournament":
        assert admin_client.post(change, {"price": 1}).status_code == 403
    delete = reverse(f"admin:tournaments_{model}_delete", args=[row.pk])
    assert admin_client.post(delete, {"post": "yes"}).status_code == 403
    act(admin_client, model, "delete_selected", row, post="yes")
    assert everything_stored() == before


def test_an_event_that_sold_nothing_can_be_deleted(web):
    web.post(f"{EVENTS}{make_event().pk}/delete/", {"post": "yes"})
    assert not Tournament.objects.exists()
