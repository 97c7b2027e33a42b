from playwright.sync_api import expect

from tests.coming.coming_helpers import night, people, statuses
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
