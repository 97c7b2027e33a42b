"""The console in a real browser."""

import pytest
from playwright.sync_api import expect

from tests.factories import enter, in_play, make_event
from tournaments.models import Player, Tournament
from tournaments.services.payouts.figures import Figures
from tournaments.services.play.results import results_of
from tournaments.services.players import profiles

expect.set_options(timeout=20_000)


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def press_under_actions(page, name):
    page.get_by_text("Actions", exact=True).click()
    press(page, name)


def type_and_enter(page, text, key="Enter"):
    page.locator("#search").fill(text)
    page.locator("#search").press(key)


@pytest.mark.parametrize("phone", [False, True], ids=["desktop", "phone"])
def test_from_a_new_event_to_an_icm_deal(open_page, director, phone):
    page = open_page("/", director, phone=phone)
    page.get_by_role("link", name="New event").click()
    page.get_by_label("Name", exact=True).fill("Console Cup")
    page.get_by_label("Buy-in", exact=True).fill("200 + 20")
    page.get_by_label("Starting stack").fill("20k")
    expect(page.locator("#split")).to_contain_text("A player pays $220")
    page.get_by_text("Re-entries and late registration").click()
    page.get_by_label("Re-entries allowed per player").fill("1")
    page.get_by_text("Payouts", exact=True).click()
    page.get_by_label("Number of places paid").fill("3")
    press(page, "Create event")

    if phone:
        page.get_by_text("Actions", exact=True).click()
    press(page, "Publish")
    names = ["Zoë Sample", "Al <Ace> Sample", "Cy Sample", "Dee Sample"]
    for count, name in enumerate(names, 1):
        type_and_enter(page, name)
        expect(page.locator("#entry-count")).to_have_text(str(count))
    press(page, "Start event")
    press(page, "Out: Zoë Sample")
    expect(page.locator("#players-left")).to_have_text("3")
    page.locator("#search").fill("zoe")
    press(page, "Re-enter Zoë Sample")
    expect(page.locator("#prize-pool")).to_have_text("$1,000")
    press_under_actions(page, "Close registration")
    press(page, "Out: Cy Sample")
    press(page, "Undo: Cy Sample out")
    expect(page.locator("#players-left")).to_have_text("4")
    press(page, "Out: Dee Sample")
    expect(page.locator("#players-left")).to_have_text("3")

    page.get_by_text("Count the stacks", exact=True).click()
    final_table = page.locator("#final-table")
    for name, chips in zip(names, ["60k", "30,000", "10000"], strict=False):
        final_table.get_by_label(name).fill(chips)
    press(page, "Record stacks")
    press(page, "Propose an ICM deal")
    page.on("dialog", lambda question: question.accept())
    press(page, "All agree: accept")
    expect(page.locator("#event-state")).to_have_text("Finished")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    press_under_actions(page, "Close books")
    expect(page.get_by_text("$1,000 is still to be paid to 3 players.")).to_be_visible()
    press(page, "Go ahead")
    expect(page.locator("#event-state")).to_have_text("Books closed")

    results = [(r.entry.player.name, r.prize) for r in results_of(Tournament.objects.get())]
    # By ICM, 412.38, 338.33 and 249.29. The deal starts from the event's unit, which is 10.
    assert results == list(zip(names, [410_00, 340_00, 250_00, 0], strict=True))


def test_the_keyboard_tells_namesakes_apart_and_never_guesses(open_page, director):
    event = make_event()
    profiles.create_player(None, name="Sam Sample", note="tall")
    second = profiles.create_player(None, name="Sam Sample", email="sam@example.org")
    page = open_page(event.get_absolute_url(), director)
    page.route("**/find/**", lambda route: route.abort())
    type_and_enter(page, "sam sample")
    expect(page.locator("#not-registered")).to_contain_text("more than one person")
    page.unroute("**/find/**")
    press(page, "sam sample")
    expect(page.locator("#roster")).to_contain_text("tall")
    expect(page.locator("#roster")).to_contain_text("sam@example.org")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("#entry-count")).to_have_text("1")
    assert event.entries.get().player == second
    type_and_enter(page, "Sam Sample", "Shift+Enter")
    expect(page.locator("#entry-count")).to_have_text("2")
    assert [str(player) for player in Player.objects.all()][1:] == [
        "Sam Sample (2)",
        "Sam Sample (3)",
    ]


def test_names_typed_without_a_pause_are_each_registered_once(open_page, cashier):
    event = make_event()
    known = profiles.create_player(None, name="Daniel Leeson")
    page = open_page(event.get_absolute_url(), cashier)
    page.route("**/register/", lambda route: (route.fetch(), route.abort()), times=1)
    names = ["Don Lee", "José Sample", "Zoë Sample", "daniel leeson", "Zoe Sample", "Kim Sample"]
    page.locator("#search").focus()
    page.keyboard.type("".join(f"{name}\n" for name in names))
    expect(page.locator("#entry-count")).to_have_text("5")
    expect(page.locator("#not-registered")).to_have_text(
        "Zoe Sample was not registered. Zoë Sample is already in this event."
    )
    entered = [entry.player.name for entry in event.entries.all()]
    assert entered == ["Don Lee", "José Sample", "Zoë Sample", known.name, "Kim Sample"]


def test_a_refused_hand_keeps_its_input_and_then_splits_a_bounty(open_page, floor):
    event, (short, deep, one, two) = in_play(["Ann", "Bob", "Cy", "Dee"], bounty=25, paid_places=3)
    page = open_page(event.get_absolute_url(), floor, phone=True)
    press(page, "Out: Ann")
    page.get_by_role("checkbox", name="Cy").check()
    page.get_by_role("checkbox", name="Dee").check()
    page.get_by_label("Also out in this hand").select_option(label="Bob")
    page.get_by_role("group", name="Bob").get_by_role("checkbox", name="Cy").check()
    press(page, "Record 2 out")
    expect(page.locator("#dialog [data-refusal]")).to_contain_text("A prize depends on")
    page.fill(f"#stack-{short.pk}", "1.5k")
    page.fill(f"#stack-{deep.pk}", "3k")
    press(page, "Record 2 out")
    expect(page.locator("#toasts")).to_contain_text("Bob is out in 3rd. Bob wins $60")
    won = Figures(event).bounties.won
    assert (won[one.pk], won[two.pk]) == (37_50, 12_50)


def test_an_answer_lost_on_the_way_back_is_not_charged_twice(open_page, cashier):
    event, _ = in_play(["Ann", "Bob"], close=False, rebuy_price=50)
    page = open_page(event.get_absolute_url(), cashier)
    page.route("**/sell/", lambda route: (route.fetch(), route.abort()), times=1)
    page.locator("#roster .line-main").first.click()
    press(page, "Rebuy $50")
    expect(page.locator("#dialog [data-refusal]")).to_contain_text("No answer from the server")
    press(page, "Rebuy $50")
    expect(page.locator("#toasts")).to_contain_text("Rebuy for Ann")
    assert event.purchases.filter(kind="rebuy").count() == 1


def test_a_change_at_another_desk_appears_without_losing_what_is_typed(open_page, director):
    event = make_event()
    page = open_page(event.get_absolute_url(), director)
    page.locator("#search").fill("Half typ")
    enter(event, 2)
    expect(page.locator("#entry-count")).to_have_text("2")
    expect(page.locator("#search")).to_have_value("Half typ")
    expect(page.locator("#roster")).to_contain_text("Half typ")
