"""A press acts once, on what the screen showed: every kind of action button, in a browser."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from icm.services import deals
from tests.core.button_kinds import kind_of, kinds_in_the_source
from tests.core.hurried import BETWEEN_TAPS_MS, Hurried
from tests.factories import enter, everything_stored, in_play, knock_out, make_event, undo_last
from tests.icm.tables import even_table
from tournaments.models import Tournament
from tournaments.services.events import event_setup
from tournaments.services.floor import clock_buttons
from tournaments.services.players import profiles

expect.set_options(timeout=20_000)


def not_started():
    event = make_event()
    enter(event, 3)
    profiles.create_player(None, name="Ann Known")
    return event


def playing(players=4, **settings):
    return in_play(players, close=False, rebuy_price=50, **settings)[0]


def on_the_bubble():
    event, _ = in_play(4, paid_places=3)
    clock_buttons.set_hand_for_hand(None, event, True)
    return event


def with_a_table_to_break():
    event, entries = in_play(7, seats_per_table=3, final_table_size=3)
    knock_out(event, entries[0])
    return event


def finished():
    event, entries = in_play(3, paid_places=2)
    knock_out(event, *entries[1:])
    return event


def with_a_proposal():
    event, _ = even_table()
    deals.propose_deal(None, event)
    return event


def opening(name):
    return lambda user: user.press(name)


def typing(label, text, then=None):
    def prepare(user):
        user.page.get_by_label(label, exact=True).fill(text)
        user.wait(200)
        if then:
            user.press(then)

    return prepare


def undone(event):
    undo_last(event)


def resumed(event):
    clock_buttons.resume(None, event)


@dataclass
class Case:
    button: str
    kind: str
    event: Callable
    page: str = "console"
    prepare: Callable = lambda user: None
    meanwhile: Callable = lambda event: None  # at another desk, so that it can be done again
    phone: bool = True
    repeats: bool = True

    def address(self, event):
        return (
            self.page.format(event.pk) if "/" in self.page else reverse(self.page, args=[event.pk])
        )


ASKS, IN_DIALOG = ", asks first", ", answers in a dialog"
CASES = [
    Case("Out: ", "htmx button", playing, meanwhile=undone),
    Case("Start event", "htmx form", not_started, meanwhile=undone, phone=False),
    Case("Next level", "htmx form", playing, prepare=opening("Clock…"), phone=False),
    Case("Pause", "htmx form", playing, meanwhile=resumed),
    Case("Next hand", "htmx form", on_the_bubble),
    Case("Rebuy", "htmx form", playing, prepare=opening("^Sample Player 1")),
    Case("Enter", "console.js", playing, prepare=typing("Find or add a player", "Ann New"),
         meanwhile=undone, phone=False),
    Case("Break table", "htmx form" + IN_DIALOG, with_a_table_to_break, "tables", meanwhile=undone),
    Case("Redraw", "htmx form" + ASKS + IN_DIALOG, playing, "tables"),
    Case("^Pay$", "htmx form", finished, "cash-desk", opening(r"Pay \$"), undone),
    Case("All agree", "htmx form" + ASKS, with_a_proposal, "deal-desk", repeats=False),
    Case("Copy as a new event", "page form", make_event, "event-settings"),
    Case("Delete this event", "page form" + ASKS, make_event, "event-settings", repeats=False),
    Case("Save the venue", "page form, with a file", make_event, "/venue/"),
    Case("^Import", "files.js", make_event, "/events/{}/files/",
         typing("Or paste the rows", "Ann New\nBo New", "Preview"), repeats=False),
    Case("^Register$", "admin page form", not_started,
         "/admin/tournaments/tournament/{}/register/?q=known", meanwhile=undone, phone=False),
]  # fmt: skip


def test_no_kind_of_action_button_is_left_out():
    in_the_source, tried = kinds_in_the_source(), {case.kind for case in CASES}
    assert {kind: file for kind, file in in_the_source.items() if kind not in tried} == {}
    assert tried <= set(in_the_source)


def kind_on_screen(user, name):
    tags = "b => [b.form, b].map(element => element?.cloneNode().outerHTML ?? '')"
    kind = kind_of(*user.button(name).evaluate(tags))
    return f"admin {kind}" if "/admin/" in user.page.url else kind


def act(user, case, times):
    """Returns the answers to what was sent."""
    user.posts.clear()
    if case.button == "Enter":
        for _ in range(times):
            user.page.keyboard.press("Enter")
            user.wait(BETWEEN_TAPS_MS)
    else:
        assert kind_on_screen(user, case.button) == case.kind
        user.press(case.button, times)
    return [request.response() for request in user.posts]


@pytest.mark.parametrize("case", CASES, ids=lambda case: re.sub(r"\W", "", case.button))
def test_a_double_tap_acts_once_and_a_repeat_after_back_acts_again(open_page, director, case):
    event = case.event()
    user = Hurried(open_page, case.address(event), director, phone=case.phone)
    start = user.page.url
    case.prepare(user)
    before = everything_stored()
    (answer,) = act(user, case, times=2)
    assert answer.status < 400
    assert everything_stored() != before

    case.meanwhile(event)
    user.go_back_to(start)
    if not case.repeats:
        return
    case.prepare(user)
    before = everything_stored()
    (answer,) = act(user, case, times=1)
    assert "idempotent-replayed" not in answer.headers
    assert answer.status < 400
    assert everything_stored() != before


def test_a_list_that_another_desk_redraws_does_not_put_out_the_wrong_player(open_page, director):
    event, (first, second, *_, last) = in_play(7, close=False)
    knock_out(event, last)
    user = Hurried(open_page, event.get_absolute_url(), director, phone=False)
    refresh = "htmx.trigger(document.body, 'changed')"

    # Just before the finger lands, someone else is drawn there: nothing is done.
    user.aim("Out: Sample Player 2")
    knock_out(event, first)
    user.page.evaluate(refresh)
    user.wait(100)
    box = user.button("Out: Sample Player 3").bounding_box()
    user.tap(box["x"] + 10, box["y"] + 10)
    user.wait(100)
    expect(user.page.get_by_text("The screen changed as you pressed")).to_be_visible()
    assert user.posts == []

    # While it is down, the refresh waits and the press is for the player who was shown.
    user.page.mouse.move(*user.aim("Out: Sample Player 3"))
    user.page.mouse.down()
    knock_out(event, second)
    user.page.evaluate(refresh)
    user.wait(100)
    user.page.mouse.up()
    user.wait(400)
    assert [entry.number for entry in event.entries.active()] == [4, 5, 6]
    expect(user.page.locator("#players-left")).to_have_text("3")


def test_the_keyboard_takes_the_highlighted_match_and_keeps_the_box(open_page, director):
    event = make_event(rebuy_price=50)
    for name in ("Dave Hartley", "Carl Young"):
        profiles.create_player(None, name=name)
    page = open_page(event.get_absolute_url(), director)

    def enter_when_shown(text):
        page.keyboard.type(text)
        expect(page.locator("#roster")).to_have_attribute("data-typed", text)
        page.keyboard.press("Enter")

    enter_when_shown("Dave H")
    expect(page.locator("#entry-count")).to_have_text("1")
    enter_when_shown("Carl Yuong")
    expect(page.locator("#not-registered")).to_contain_text("That could be Carl Young")

    # A dialog that is opened with Enter and closed with the mouse gives the box back.
    enter_when_shown("hartley")
    page.get_by_role("dialog").get_by_text("Void").first.click()
    page.get_by_role("dialog").get_by_label("Reason").last.fill("Left early")
    page.get_by_role("dialog").get_by_role("button", name="Void").click()
    expect(page.locator("#entry-count")).to_have_text("0")
    enter_when_shown("Young Carl")
    expect(page.locator("#entry-count")).to_have_text("1")
    assert [entry.player.name for entry in event.entries.all()] == ["Dave Hartley", "Carl Young"]


def test_the_console_of_a_deleted_event_says_so(open_page, director):
    event = make_event()
    user = Hurried(open_page, event.get_absolute_url(), director, phone=True)
    event_setup.delete_event(None, Tournament.objects.get())
    user.wait(3_100)
    expect(user.page.get_by_text("This event has been deleted.")).to_be_visible()
    expect(user.page.get_by_text("The server is not answering")).to_be_hidden()
