"""What a service asks first, in a real browser."""

from django.urls import reverse
from playwright.sync_api import expect

from tests.core.hurried import Hurried
from tests.factories import enter, in_play, knock_out, make_event
from tournaments.services.players import profiles

expect.set_options(timeout=20_000)


def with_a_noted_player():
    profiles.create_player(None, name="Ann Noted", note="Barred until last June")
    return make_event()


def asked_about_ann(open_page, director):
    event = with_a_noted_player()
    user = Hurried(open_page, event.get_absolute_url(), director, phone=True)
    user.page.locator("#search").fill("Ann")
    user.wait(200)
    user.page.locator("#desk").get_by_text("Card").click()
    user.press("Register Ann Noted", times=2)
    expect(user.page.get_by_role("alertdialog")).to_contain_text("Barred until last June")
    assert len(user.posts) == 1
    return event, user


def test_going_back_stores_nothing_and_a_double_tap_goes_ahead_once(open_page, director):
    event, user = asked_about_ann(open_page, director)
    assert user.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    user.page.keyboard.press("Enter")
    user.page.keyboard.press("Space")
    user.press("Go back")
    assert not event.entries.exists()

    user.press("Register Ann Noted")
    # Another desk's sale redraws the list, and with it the button that was pressed.
    enter(event, 1)
    user.wait(3_100)
    expect(user.page.locator("#entry-count")).to_have_text("1")
    user.press("Go ahead", times=2)
    expect(user.page.locator("#toasts")).to_contain_text("Ann Noted is registered")
    assert len(user.posts) == 3
    assert event.purchases.get(entry__player__name="Ann Noted").method == "card"
    expect(user.page.locator("#search")).to_have_value("")


def test_a_lost_answer_to_going_ahead_counts_once(open_page, director):
    event, user = asked_about_ann(open_page, director)
    user.page.route("**/pulse/", lambda route: route.abort())
    user.page.route("**/register/", lambda route: (route.fetch(), route.abort()), times=1)
    user.press("Go ahead")
    expect(user.page.get_by_text("No answer from the server")).to_be_visible()
    user.press("Register Ann Noted")
    expect(user.page.locator("#toasts")).to_contain_text("saved the first time")
    assert event.entries.count() == 1


def test_names_typed_ahead_are_registered_while_the_question_waits(open_page, director):
    event = with_a_noted_player()
    page = open_page(event.get_absolute_url(), director)
    page.keyboard.type("Ann Noted\nBo Quill\nCy Va", delay=20)
    expect(page.get_by_role("alertdialog")).to_contain_text("Barred until last June")
    page.keyboard.type("ne\nDee Mo")
    expect(page.locator("#entry-count")).to_have_text("2")
    page.get_by_role("button", name="Go ahead").click()
    expect(page.locator("#entry-count")).to_have_text("3")
    page.keyboard.type("ck\n")
    expect(page.locator("#entry-count")).to_have_text("4")
    names = [entry.player.name for entry in event.entries.all()]
    assert names == ["Bo Quill", "Cy Vane", "Ann Noted", "Dee Mock"]


def test_esc_takes_back_what_was_begun_after_the_question(open_page, director):
    event = with_a_noted_player()
    enter(event, ["Gil Fine"])
    page = open_page(event.get_absolute_url(), director)
    page.keyboard.type("Ann Noted\n", delay=20)
    expect(page.get_by_role("alertdialog")).to_contain_text(f"{event}: Registered Ann Noted")
    page.keyboard.type("Typo")
    page.keyboard.press("Escape")
    page.keyboard.type("Gil Fine")
    expect(page.locator("#roster")).to_have_attribute("data-typed", "Gil Fine")
    page.keyboard.press("Enter")
    expect(page.locator("#dialog")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator("#dialog")).to_be_hidden()
    page.keyboard.type("Ike Next\n", delay=20)
    expect(page.locator("#entry-count")).to_have_text("2")
    assert [entry.player.name for entry in event.entries.all()] == ["Gil Fine", "Ike Next"]
    page.keyboard.press("Escape")
    expect(page.locator("#not-registered")).to_contain_text("Ann Noted was not registered")


def test_a_question_lies_over_a_dialog_and_esc_closes_only_the_question(open_page, director):
    event, (ann, *_) = in_play(["Ann", "Bob", "Cy"], close=False, max_reentries=1)
    knock_out(event, ann)
    profiles.update_player(None, ann.player, note="Barred until last June")
    user = Hurried(open_page, event.get_absolute_url() + "?q=Ann", director, phone=True)
    user.press("^Ann")
    user.press("^Re-enter")
    user.page.keyboard.press("Escape")
    expect(user.page.get_by_role("alertdialog")).to_be_hidden()
    expect(user.page.locator("#dialog")).to_be_visible()
    user.press("^Re-enter")
    user.press("Go ahead", times=2)
    expect(user.page.locator("#dialog")).to_be_hidden()
    assert event.entries.count() == 4


def test_the_admin_asks_on_a_page_of_its_own(open_page, director):
    event = with_a_noted_player()
    address = reverse("admin:register", args=[event.pk]) + "?q=Ann"
    user = Hurried(open_page, address, director, phone=True)
    user.page.get_by_label("Paid by").select_option("card")
    user.press("^Register$")
    expect(user.page.get_by_text("Barred until last June")).to_have_count(1)
    expect(user.page.locator("[data-question]")).to_contain_text("Barred until last June")
    assert user.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    user.press("Go ahead", times=2)
    assert event.purchases.get().method == "card"
