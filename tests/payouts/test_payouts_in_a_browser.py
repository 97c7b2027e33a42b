import re

import pytest
from playwright.sync_api import expect

from tests.factories import enter, make_event, make_user


@pytest.mark.parametrize("phone", [False, True])
def test_the_planner_follows_the_typing_and_its_address_keeps_the_plan(open_page, phone):
    page = open_page("/planner/", phone=phone)
    answer = page.locator("#answer")
    page.get_by_label("Entrants").fill("2o")
    expect(answer.get_by_role("alert")).to_contain_text("Entrants: “2o” is not a number")
    expect(page.get_by_label("Entrants")).to_have_attribute("aria-invalid", "true")
    page.get_by_label("Entrants").fill("20")
    page.get_by_label("Flat").check()
    page.get_by_label("Field sizes").fill("50 100 200 400")
    expect(answer.locator(".by-field")).to_contain_text("$36,000")
    expect(page).to_have_url(re.compile("field_sizes=50"))
    page.reload()
    expect(answer.locator(".prizes")).to_contain_text("$792")
    expect(answer.locator("polyline")).to_have_count(3)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV", exact=True).click()
    assert b"1,1,792.00" in download.value.path().read_bytes()


def test_a_director_goes_from_an_event_to_the_planner_and_back_in_one_click(open_page):
    event = make_event()
    make_event(name="A later event")
    enter(event, 10)
    page = open_page(f"/events/{event.pk}/payouts/", make_user("Director"))
    page.get_by_role("link", name="Open in the planner").click()
    page.get_by_label("Own weights").check()
    page.get_by_label("Weights, first to last").fill("6 3 1")
    expect(page.locator(".prizes")).to_contain_text("$600")
    page.get_by_role("button", name="Apply to the event").click()
    expect(page.locator("#in-force .prizes")).to_contain_text("$600")
    expect(page.get_by_role("heading", level=1)).to_have_text("Friday Freezeout")


def test_typed_percentages_are_previewed_and_survive_adding_a_trophy(open_page):
    event = make_event()
    enter(event, 10)
    page = open_page(f"/events/{event.pk}/payouts/", make_user("Director"))
    page.get_by_label("Pay by").select_option("percentages")
    expect(page.get_by_label("Places paid", exact=True)).to_be_hidden()
    page.get_by_label("Percentages").fill("70 20")
    expect(page.locator("#preview")).to_contain_text("add up to 90")
    page.get_by_label("Percentages").fill("70 20 10")
    expect(page.locator("#preview")).to_contain_text("$700")
    page.get_by_label("Place", exact=True).fill("1-2")
    page.get_by_label("Also wins").fill("Trophy")
    page.get_by_role("button", name="Add the prize").click()
    expect(page.locator("#extras")).to_contain_text("2nd Trophy")
    page.get_by_role("button", name="Remove Trophy").last.click()
    expect(page.locator("#extras")).not_to_contain_text("2nd")
    page.get_by_role("button", name="Save the payouts").click()
    expect(page.locator("#in-force .prizes")).to_contain_text("$700")
