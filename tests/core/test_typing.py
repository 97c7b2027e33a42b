"""Typed input is used or kept, and no key presses a button that the person did not choose."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from tests.factories import enter, in_play, make_event
from tournaments.models import Player
from tournaments.services.payouts.figures import Figures
from tournaments.services.players import profiles

expect.set_options(timeout=20_000)


def names_in(event):
    return [entry.player.name for entry in event.entries.all()]


def type_until_shown(page, text):
    page.keyboard.type(text)
    expect(page.locator("#roster")).to_have_attribute("data-typed", text)


def lose_every_other_answer(page):
    sent = []

    def handle(route):
        sent.append(route)
        if len(sent) % 2:
            route.fetch()
            route.abort()
        else:
            route.continue_()

    page.route("**/register/", handle)


@pytest.mark.parametrize(("key_ms", "pause_ms"), [(0, 0), (25, 250), (90, 600)])
def test_a_queue_of_names_at_any_speed_with_lost_answers(open_page, cashier, key_ms, pause_ms):
    event = make_event()
    enter(event, ["Al Ready"])
    profiles.create_player(None, name="Kim Known")
    page = open_page(event.get_absolute_url(), cashier)
    lose_every_other_answer(page)
    for name in ["Bo Quill", "Al Ready", "Zoë Vane", "kim known", "Al Ready", "Ty Mock"]:
        page.keyboard.type(name, delay=key_ms)
        page.wait_for_timeout(pause_ms)
        page.keyboard.press("Enter")
        page.wait_for_timeout(pause_ms / 2)
    expect(page.locator("#entry-count")).to_have_text("5")
    expect(page.locator("#not-registered")).to_contain_text("Al Ready is already in this event.")
    assert names_in(event) == ["Al Ready", "Bo Quill", "Zoë Vane", "Kim Known", "Ty Mock"]
    assert Player.objects.count() == event.purchases.count() == 5


def test_the_name_after_a_dialog_is_not_joined_to_the_one_before(open_page, director):
    event, _ = in_play(["Al Ready", "Bob"], close=False)
    page = open_page(event.get_absolute_url(), director)
    dialog = page.locator("#dialog")

    type_until_shown(page, "Al Ready")
    page.keyboard.press("Enter")
    expect(dialog).to_be_visible()
    page.keyboard.press("Escape")
    page.keyboard.type("Cy Next\n")
    expect(page.locator("#players-left")).to_have_text("3")

    # With no Esc, the dialog gives way.
    type_until_shown(page, "Al Ready")
    page.keyboard.press("Enter")
    expect(dialog).to_be_visible()
    page.keyboard.type("Dee Quill\n")
    expect(page.locator("#players-left")).to_have_text("4")

    # So does one that is still on its way.
    type_until_shown(page, "Al Ready")
    page.route("**/entries/*/", lambda route: None, times=1)
    page.keyboard.type("\nEd Vane\n")
    expect(page.locator("#players-left")).to_have_text("5")

    # One that was opened with the mouse stays, and its buttons are not pressed.
    type_until_shown(page, "Al Ready")
    page.locator("#roster button.line-main").click()
    expect(dialog).to_be_visible()
    page.keyboard.type("Flo Mock\n")
    expect(dialog).to_contain_text("There is nowhere to type here")
    dialog.get_by_role("button", name="Close").click()
    page.keyboard.type("Flo Mock\n")
    expect(page.locator("#players-left")).to_have_text("6")
    assert names_in(event)[2:] == ["Cy Next", "Dee Quill", "Ed Vane", "Flo Mock"]
    assert event.entries.active().count() == 6


@pytest.mark.parametrize("again", ["tapped", "typed"])
def test_card_stays_card_after_a_similar_name_is_refused(open_page, cashier, again):
    event = make_event()
    profiles.create_player(None, name="Carl Young")
    page = open_page(event.get_absolute_url(), cashier)
    page.locator("#desk").get_by_text("Card").click()
    page.keyboard.type("Carl Yuong\nBo Quill\n")
    expect(page.locator("#entry-count")).to_have_text("1")
    if again == "tapped":
        page.locator("#not-registered button").click()
        page.get_by_role("button", name="Register Carl Young").click()
    else:
        page.keyboard.type("Carl Young\n")
    expect(page.locator("#entry-count")).to_have_text("2")
    assert [one.method for one in event.purchases.order_by("pk")] == ["cash", "card"]
    expect(page.locator("#not-registered")).to_be_empty()


def test_someone_from_another_table_is_found_at_any_pace_and_never_left_out(open_page, floor):
    event, entries = in_play(18, bounty=25)
    out = entries[0]
    far = next(entry for entry in entries if entry.table != out.table)
    profiles.update_player(None, far.player, name="Vera Far")
    page = open_page(event.get_absolute_url(), floor)
    page.get_by_role("button", name=f"Out: {out.player}", exact=True).click()
    dialog, box = page.locator("#dialog"), page.get_by_label("Someone from another table")
    dialog.get_by_role("checkbox").first.check()
    box.press_sequentially("Vera F", delay=430)
    page.keyboard.press("Enter")
    expect(dialog).to_contain_text("Now in the lists above: Vera Far.")
    expect(box).to_have_value("Vera F")
    dialog.get_by_role("button", name="Record knockout").click()
    expect(dialog.locator("[data-refusal]")).to_contain_text("have not chosen them")
    assert event.entries.active().count() == 18

    dialog.get_by_role("checkbox", name="Vera Far").check()
    expect(dialog.locator(":checked[type=checkbox]")).to_have_count(2)
    dialog.get_by_role("button", name="Record knockout").click()
    expect(page.locator("#players-left")).to_have_text("17")
    assert Figures(event).bounties.won[far.pk] == 12_50


def test_enter_in_a_field_does_not_choose_between_buttons(open_page, director):
    event = make_event()
    for name in ("Ann One", "Ann Two"):
        profiles.create_player(None, name=name)
    page = open_page(reverse("admin:register", args=[event.pk]) + "?q=Ann", director)
    page.get_by_label("Chips").press_sequentially("500\n")
    expect(page.get_by_text("Choose one of the buttons.")).to_be_visible()
    assert not event.entries.exists()
