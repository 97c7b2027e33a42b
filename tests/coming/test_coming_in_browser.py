from playwright.sync_api import expect

from tests.coming.coming_helpers import night, people, statuses
from tests.factories import enter
from tests.seasons.leagues import make_season
from tournaments.services.coming import links


def test_a_name_is_reserved_answered_and_sold_with_enter(open_page, director):
    event, _ = night()
    (ada,) = people("Adaline")
    desk = open_page(f"/events/{event.pk}/coming/", director, phone=True)
    desk.get_by_label("Find or add a player").fill("Bodhi Quill")
    expect(desk.get_by_role("button", name="Add and reserve")).to_be_visible()
    desk.keyboard.press("Enter")
    expect(desk.get_by_role("heading", name="1 coming")).to_be_visible()

    phone = open_page(links.make_link(None, ada), phone=True)
    phone.get_by_role("button", name="I'm in").click()
    expect(phone.get_by_role("status")).to_contain_text("You are in.")

    desk.goto(event.get_absolute_url())
    desk.get_by_label("Find or add a player").fill("bodhi")
    expect(desk.locator("#roster [data-first]")).to_contain_text("Reserved")
    desk.keyboard.press("Enter")
    expect(desk.get_by_role("button", name="Expected 1")).to_be_visible()
    assert statuses(event) == "Bodhi Quill:checked_in Adaline:reserved"


def test_the_start_turns_from_those_expected_to_those_playing(open_page, director):
    event, _ = night("Adaline")
    enter(event, ["Bodhi", "Cyprian"])
    desk = open_page(event.get_absolute_url(), director, phone=True)
    expect(desk.get_by_role("button", name="Register Adaline")).to_be_visible()
    desk.get_by_role("button", name="Start event").click()
    expect(desk.get_by_role("button", name="Out: Bodhi")).to_be_visible()


def test_a_leagues_five_tabs_keep_to_one_line(open_page):
    event, _ = night(season=make_season())
    for language in ("de", "es", "fr", "pt-BR"):
        phone = open_page(event.public_path, phone=True, locale=language)
        tops = phone.locator(".tabs a").evaluate_all("tabs => tabs.map((tab) => tab.offsetTop)")
        assert tops == [tops[0]] * 5, language
