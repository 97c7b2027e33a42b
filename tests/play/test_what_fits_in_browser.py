"""How much the console shows, and how it fits a phone."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.factories import enter, in_play, make_event
from tests.play.stages import HOME_GAME, through_the_night
from tournaments.services.events import lifecycle
from tournaments.services.floor import clock_buttons

expect.set_options(timeout=20_000)

CONTROLS = "a[href]:not(.skip), button, summary, select, textarea, input:not([type=hidden])"
NAMES = """all => all.filter(one => one.checkVisibility())
    .map(one => (one.ariaLabel || one.innerText).split("\\n")[0].trim())"""
# A bright button is filled with the accent colour, or with brass in the dark heading.
BRIGHT = """all => all.filter(one => one.checkVisibility())
    .filter(one => /14, 107, 74|227, 189, 95/.test(getComputedStyle(one).backgroundColor))
    .map(one => one.innerText)"""
CUT_OFF = """all => all.filter(one => one.checkVisibility() && one.clientWidth)
    .filter(one => one.scrollWidth > one.clientWidth).map(one => one.innerText)"""
# All that the console offered a ten-player night directly, before any of it was put in a menu.
WITHIN_TWO_TAPS = {
    *("Events", "Players", "Seasons", "Payout planner", "ICM calculator", "Help"),
    *("Console", "Tables", "Levels", "Payouts", "Deal desk", "Results", "Cash desk", "Files"),
    *("History", "Settings", "Publish", "Close registration", "TV clock", "Structure sheet"),
    *("Pause", "Take a minute off", "Add a minute", "Next level", "Start hand-for-hand"),
    *("Out: Sample Player 1", "All history", "Undo: Registered 10 players"),
}


def visible(page, within="body"):
    return page.locator(within).locator(CONTROLS).evaluate_all(NAMES)


def bright(page):
    return page.locator("button, .button").evaluate_all(BRIGHT)


def serious_findings(page):
    found = Axe().run(page).response["violations"]
    return [one["id"] for one in found if one["impact"] in {"serious", "critical"}]


@pytest.mark.parametrize("phone", [False, True], ids=["desktop", "phone"])
def test_a_started_night_of_ten_has_29_controls_and_five_tabs(open_page, director, phone):
    event, _ = in_play(10, close=False, **HOME_GAME)
    page = open_page(event.get_absolute_url(), director, phone=phone)
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    shown, tabs = visible(page), visible(page, "#event-tabs")
    assert tabs == ["Console", "Tables", "Levels", "Payouts", "Pages"]
    assert len(shown) - len(tabs) <= 29, shown
    assert len(set(shown)) == len(shown), "Two controls have the same name."

    reached = set(shown)
    for menu in page.locator("summary:visible").all():
        menu.click()
        reached.update(visible(page))
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        menu.click()
    page.get_by_role("button", name="Clock…").click()
    expect(page.locator("#dialog")).to_be_visible()
    reached.update(visible(page, "#dialog"))
    assert WITHIN_TWO_TAPS - reached == set()


def test_each_stage_has_one_bright_button(open_page, director):
    event = make_event(**HOME_GAME)
    page = open_page(event.get_absolute_url(), director)
    seen = {}
    for stage in through_the_night(event):
        page.reload()
        seen[stage] = bright(page)
    assert seen == {
        "empty": ["Add players"],
        "players in": ["Start event"],
        "in play": ["Knock out…"],
        "registration closed": ["Knock out…"],
        "final table": ["Knock out…"],
        "counted": ["Propose an ICM deal"],
        "finished": ["Pay out"],
        "paid": ["Close books"],
        "closed": ["Share results"],
    }


def test_a_pause_and_then_a_call_from_the_floor_take_over_the_bright_button(open_page, director):
    event, _ = in_play(6)
    clock_buttons.pause(None, event)
    page = open_page(event.get_absolute_url(), director)
    expect(page.get_by_role("button", name="Resume")).to_be_visible()
    assert bright(page) == ["Resume"]
    clock_buttons.set_hand_for_hand(None, event, True)
    expect(page.get_by_role("button", name="Next hand")).to_be_visible()
    assert bright(page) == ["Next hand"]


def test_the_bright_buttons_lead_to_the_search_and_to_a_knockout(open_page, director):
    event = make_event()
    page = open_page(event.get_absolute_url(), director, phone=True, has_touch=True)
    page.get_by_role("button", name="Add players").click()
    expect(page.locator("#search")).to_be_focused()
    enter(event, [*(f"Ann Sample {number}" for number in range(31)), "Zed Sample"])
    lifecycle.start(None, event)
    page.get_by_role("button", name="Knock out…").click()
    page.get_by_label("Find a player who is in").fill("zed")
    page.get_by_role("button", name="Zed Sample").click()
    page.get_by_role("button", name="Record knockout").click()
    expect(page.locator("#toasts")).to_contain_text("Zed Sample is out")


@pytest.mark.parametrize(("width", "scheme"), [(390, "light"), (360, "dark")])
def test_a_night_of_18_fits_a_phone(open_page, director, width, scheme):
    event, _ = in_play(18, buy_in=12_500, starting_stack=5_000_000, paid_places=3)
    page = open_page(event.get_absolute_url(), director, phone=True, color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 740})
    expect(page.locator(".clock-strip [data-text=ante]")).to_be_visible()
    expect(page.locator("#roster li")).to_have_count(18)
    assert page.locator(".headline *, .tabs").evaluate_all(CUT_OFF) == []
    assert serious_findings(page) == []

    page.get_by_role("button", name="Out: ").last.click()
    undo = page.locator("#last-action")
    expect(undo).to_contain_text("out in 18th")
    # A message that stays cannot fade before it is measured.
    page.evaluate("toast('Hand back $20.', { stays: true })")
    for top in (0, 5_000):
        page.evaluate("top => scrollTo(0, top)", top)
        message, bar = page.locator("#toasts").bounding_box(), undo.bounding_box()
        assert message["y"] + message["height"] <= bar["y"] < 740
