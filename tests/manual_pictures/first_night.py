"""The pictures of the pages that a first-time host reads, from New event to closing the books.

Each is taken by following its page's steps in the browser, so a renamed button fails here.
"""

import re

from playwright.sync_api import expect

from tests.manual_pictures.studio import PHONE

NAMES = [
    "Orla Checkley",
    "Tobin Foldwell",
    "Mira Riverton",
    "Jasper Kickerby",
    "Wren Stackpole",
    "Idris Huntwell",
]
CHIPS = [
    (25, "Green", 150),
    (100, "Black", 150),
    (500, "Purple", 100),
    (1000, "Yellow", 100),
    (5000, "Orange", 50),
]


def take(studio):
    page = studio.open("/", width=1000)
    count_the_chips(page)
    console = set_up(studio, page)
    levels(studio, page, console)
    register(studio, page, console)
    play(studio, page)
    correct(studio, page, console)
    close_up(studio, page)
    records(studio, page)
    seating(studio)
    screens(studio)


def press(within, name, exact=False):
    """Presses the first link or button with this name."""
    button = within.get_by_role("button", name=name, exact=exact)
    button.or_(within.get_by_role("link", name=name, exact=exact)).first.click()


def choose(page, fold, name):
    """Opens a menu or a fold, and presses something in it."""
    summary = page.locator("summary:visible", has_text=fold).first
    summary.click()
    press(summary.locator(".."), name)


def settle(page):
    """Waits until the page would no longer take the next press for half of a double tap."""
    page.wait_for_timeout(1500)


def row_of(page, name):
    return page.locator("#roster li", has_text=name)


def card(page, heading):
    return page.locator(".card", has=page.get_by_role("heading", name=heading)).last


def count_the_chips(page):
    choose(page, "More", "Venue")
    press(page, "Chip case")
    for row, (value, colour, owned) in enumerate(CHIPS):
        page.get_by_label("Value").nth(row).fill(str(value))
        page.get_by_label("Colour").nth(row).select_option(label=colour)
        page.get_by_label("How many").nth(row).fill(str(owned))
    press(page, "Save the chips")
    settle(page)


def set_up(studio, page):
    page.goto("/")
    press(page, "New event")
    page.get_by_label("Name", exact=True).fill("Thursday Home Game")
    page.get_by_label("Buy-in", exact=True).fill("20")
    expect(page.locator("#outlook")).to_contain_text("With 10 players, for example")
    page.get_by_label("Players expected").fill("10")
    settle(page)
    studio.shoot("new-event", page, ".basics", "#outlook")
    press(page, "Create event")
    page.get_by_role("button", name="Add players").wait_for()
    console = page.url
    press(page, "Settings")
    # The Save button floats at the foot of the window, and would cover the boxes.
    page.set_viewport_size({"width": 1000, "height": 1600})
    page.get_by_role("checkbox", name="Rebuys").check()
    page.get_by_label("Rebuy price").fill("20")
    studio.shoot("event-formats", page, ".formats")
    press(page, "Save settings")
    page.set_viewport_size({"width": 1000, "height": 890})
    settle(page)
    return console


def levels(studio, page, console):
    page.goto(console)
    press(page, "Levels", exact=True)
    press(page, "Generate")
    page.get_by_label("Wanted length").fill("4")
    press(page, "Work it out")
    press(page, "Use these levels")
    settle(page)
    press(page, "Edit levels")
    page.get_by_role("button", name="Save levels").wait_for()
    studio.shoot("level-editor", page, card(page, "Edit levels"), height=552)
    press(page, "Save levels")
    press(page, "Chip case")
    page.get_by_role("button", name="Print").wait_for()
    studio.shoot("chip-case", page, card(page, "What each player gets"))


def register(studio, page, console):
    page.goto(console)
    press(page, "Publish")
    settle(page)
    for name in NAMES:
        page.locator("#search").fill(name)
        page.locator("#search").press("Enter")
        row_of(page, name).get_by_text("Registered").wait_for()
    page.reload()
    page.locator("#search").fill("Mira Riverten")
    page.get_by_role("button", name="Add as another person").wait_for()
    studio.shoot("registering", page, "#desk")
    page.locator("#search").press("Escape")
    press(page, "Start event")
    page.get_by_role("button", name="Knock out…").wait_for()


def play(studio, page):
    page.reload()
    press(row_of(page, NAMES[5]), "Out:")
    settle(page)
    page.reload()
    studio.shoot("console-in-play", page)

    press(page, "Clock…")
    page.get_by_role("button", name="Next level").wait_for()
    studio.shoot("clock-buttons", page, "dialog[open]", margin=0)
    press(page, "Start hand-for-hand")
    settle(page)
    page.reload()
    for button in ("Next hand", "End hand-for-hand"):
        press(page, button)
        settle(page)
    page.reload()
    press(page, NAMES[3])
    settle(page)
    page.get_by_text("Warn or penalise").click()
    page.locator("#penalty-fold").get_by_text("Rounds", exact=True).click()
    page.locator("#penalty-reason").fill("Showed a card")
    press(page, "Record it")
    settle(page)
    press(page, "Served")
    settle(page)


def correct(studio, page, console):
    press(row_of(page, NAMES[0]), "Out:")
    settle(page)
    choose(page, "Pages", "History")
    press(page, "Undo")
    settle(page)
    page.reload()
    studio.shoot("history", page, card(page, "Who did what"), height=378)
    page.goto(console)


def close_up(studio, page):
    choose(page, "Actions", "Close registration")
    settle(page)
    page.reload()
    for name in NAMES[4:0:-1]:
        press(page, "Knock out…")
        settle(page)
        press(page.locator("dialog[open]"), name)
        settle(page)
        press(page, "Record knockout")
        settle(page)
    console = page.url
    press(page, "Pay out")
    press(page, "Pay $")
    settle(page)
    press(page.locator("dialog[open]"), "Pay", exact=True)
    settle(page)
    page.reload()
    studio.shoot("cash-desk", page, ".cash-nav", "#winners", "#desk-aside")
    press(page, "Pay $")
    settle(page)
    press(page.locator("dialog[open]"), "Pay", exact=True)
    settle(page)
    press(page, "Report", exact=True)
    page.get_by_label("Float").fill("50")
    page.get_by_label("Cash counted").fill("50")
    press(page, "Save the count")
    page.get_by_text("the count matches").first.wait_for()
    page.reload()
    studio.shoot("cash-report", page, "#balance", card(page, "Count the box"))
    page.goto(console)
    press(page, "Close books")
    settle(page)
    page.get_by_role("link", name="Share results").wait_for()


def records(studio, page):
    page.goto("/players/")
    press(page, "Add a player")
    page.get_by_label("Name", exact=True).fill("Checkers")
    page.locator("main button.primary").click()
    settle(page)
    page.goto("/players/?q=Orla+Checkley")
    press(page, NAMES[0])
    page.get_by_role("link", name="Merge…").wait_for()
    studio.shoot("player-record", page, "h1", card(page, "Events"), card(page, "Details"))
    press(page, "Merge…")
    page.get_by_label("Name, email or phone").fill("Checkers")
    page.get_by_label("Name, email or phone").press("Enter")
    settle(page)
    press(page, "Choose")
    press(page, "Merge the records")
    press(page, "Erase…")
    page.on("dialog", lambda question: question.accept())
    press(page, "Erase for good")
    settle(page)
    page.get_by_role("heading", name="Erased player").wait_for()


def seating(studio):
    event = studio.event("Friday Night Knockout")
    page = studio.open(f"/events/{event.pk}/", width=1000)
    press(page, "Tables", exact=True)
    page.locator(".table-map").first.wait_for()
    studio.shoot("table-map", page, "#room", height=342)
    page.locator("button.chair:not(.is-open)").first.click()
    settle(page)
    choose(page, "Move or pin", "Pin this seat")
    page.locator(".chair.is-pinned").wait_for()


def screens(studio):
    event = studio.event("Friday Night Knockout")
    tv = studio.open("/tv", signed_in=False)
    code = tv.get_by_text(re.compile(r"^\d[\d ]+\d$")).inner_text()
    page = studio.open("/", width=800)
    choose(page, "More", "TVs")
    page.get_by_label("Code on the TV").fill(code)
    page.get_by_label("Where it hangs").fill("Over the bar")
    press(page, "Pair", exact=True)
    showing = page.get_by_role("option", name=event.name).get_attribute("value")
    page.get_by_label("Shows").select_option(showing)
    press(page, "Show it on")
    tv.get_by_text("Level 5").first.wait_for()
    page.reload()
    studio.shoot("pair-a-tv", page, card(page, "Over the bar"), card(page, "Pair a TV"))
    studio.shoot("players-page", studio.open(event.public_path, signed_in=False, **PHONE))
