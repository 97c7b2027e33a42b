"""The TV keeps to Chromium 68, and the other pages to iOS 15."""

import re
from pathlib import Path

import esprima
import pytest
from playwright.sync_api import expect

from tests.factories import enter, in_play, knock_out, make_event
from tournaments.services.events import lifecycle
from tournaments.services.floor import clock_buttons

ROOT = Path(__file__).resolve().parents[2]
STATIC = ROOT / "tournaments/static/finaltable"
EVERY_FILE = [*STATIC.rglob("*.*"), *ROOT.glob("icm/static/**/*.*")]

# From MDN's compatibility tables.
AFTER_CHROMIUM_68 = {
    ".js": r"replaceChildren|replaceAll|matchAll|fromEntries|\.flat(Map)?\(|\.at\(|globalThis"
    r"|toggleAttribute|queueMicrotask|allSettled|structuredClone|findLast|hasOwn\(|\.timeout\(",
    ".css": r"\b(min|max|clamp)\(|:(is|where|has)\(|:focus-visible|\binset:|aspect-ratio: \w+;"
    r"|(margin|padding)-(block|inline)|\bsafe |anywhere|dvh|color-mix|@container|@layer"
    r"|display: flex;[^}]*\bgap:",
}
AFTER_IOS_15 = {
    ".js": r":has\(|\.at\(|findLast|structuredClone|requestSubmit|randomUUID|hasOwn\(|\(\?<[!=]"
    r"|toSorted|checkVisibility|showPopover|AbortSignal\.any",
    # A selector that is not understood takes the others in its list with it.
    ".css": r"(?m)@layer|light-dark\(|subgrid|^[^{(]*,[^{]*:(has\(|focus-visible)|:has\([^{]*\), ",
}
WITHOUT_NEWER_FEATURES = """
for (const owner of [Element, Document, DocumentFragment]) delete owner.prototype.replaceChildren;
for (const name of ["at", "flat", "flatMap", "findLast"]) delete Array.prototype[name];
delete String.prototype.replaceAll; delete AbortSignal.timeout; delete Navigator.prototype.wakeLock;
"""
AS_IOS_15 = """
delete AbortSignal.timeout; delete SubmitEvent.prototype.submitter;
delete HTMLFormElement.prototype.requestSubmit; delete window.structuredClone;
for (const name of ["showModal", "close", "open"]) delete HTMLDialogElement.prototype[name];
"""


def tv_scripts(name="tv.js"):
    found = {STATIC / "floor" / name}
    for imported in re.findall(r'from "\./(.+)"', (STATIC / "floor" / name).read_text("utf-8")):
        found |= tv_scripts(imported)
    return found


def test_the_tvs_scripts_and_style_keep_to_chromium_68():
    scripts = {*tv_scripts(), STATIC / "floor/pairing.js", STATIC / "too-old.js"}
    assert len(scripts) > 8
    for file in scripts:
        esprima.parseModule(file.read_text("utf-8"))  # It knows nothing newer than 2018.
    for file in [*scripts - {STATIC / "too-old.js"}, STATIC / "floor/tv.css"]:
        assert not re.search(AFTER_CHROMIUM_68[file.suffix], file.read_text("utf-8")), file


@pytest.mark.parametrize("newer", ["a?.b", "a ?? b", "60_000", "class A { b = 1 }"])
def test_that_parser_refuses_newer_syntax(newer):
    with pytest.raises(esprima.Error):
        esprima.parseModule(newer)


def test_the_other_files_keep_to_ios_15():
    for file in (file for file in EVERY_FILE if file.suffix in AFTER_IOS_15):
        text = re.sub(r"/\*.*?\*/", "", file.read_text("utf-8"), flags=re.S)
        assert not re.search(AFTER_IOS_15[file.suffix], text), file
        # Without :has(), such a rule would leave something hidden.
        assert not re.search(
            r":has\([^{]*\{[^}]*display: (?!none)", text.replace("selector(:has", "")
        ), file


def reopened(page, script):
    page.add_init_script(script)
    page.reload()
    return page


def test_a_tv_without_newer_features_sees_a_pause(open_page, director):
    event, _ = in_play(4)
    tv = reopened(open_page(f"{event.get_absolute_url()}tv/", director), WITHOUT_NEWER_FEATURES)
    expect(tv.locator("#prizes li").first).to_be_visible()
    clock_buttons.pause(None, event)
    expect(tv.locator("header .status")).to_have_text("Paused")
    expect(tv.locator("#too-old")).to_be_hidden()


def test_a_tv_goes_on_polling_when_painting_fails(open_page, director):
    event, _ = in_play(4)
    failing = """window.getComputedStyle = () => { throw new Error("No style"); };
    onerror = onunhandledrejection = (event) => event.preventDefault?.() ?? true;"""
    tv = reopened(open_page(f"{event.get_absolute_url()}tv/", director), failing)
    for press, status in ((clock_buttons.pause, "Paused"), (clock_buttons.resume, "")):
        press(None, event)
        expect(tv.locator("header .status")).to_have_text(status)


def test_an_older_browser_is_told(open_page, director):
    page = reopened(open_page("/", director), "CSS.supports = () => false;")
    expect(page.locator("#too-old")).to_contain_text("too old")


def test_the_console_works_without_what_ios_15_lacks(open_page, director):
    event, entries = in_play(3, close=False)
    page = reopened(open_page(event.get_absolute_url(), director, phone=True), AS_IOS_15)
    page.fill("#search", "Wilma Whistle")
    page.press("#search", "Enter")
    expect(page.locator("#players-left")).to_have_text("4")
    page.locator("button.line-main", has_text=entries[0].player.name).click()
    expect(page.locator("#dialog")).to_be_visible()
    page.locator("#dialog [data-close]").first.click()
    expect(page.locator("#dialog")).to_be_hidden()


def test_a_phone_shows_the_first_player_in_its_top_half(open_page, director):
    playing, entries = in_play(12, close=False)
    knock_out(playing, entries[0])
    waiting = make_event()
    enter(waiting, 5)
    lifecycle.publish(None, waiting)
    for event in (playing, waiting):
        page = open_page(event.get_absolute_url(), director, phone=True)
        name = page.locator("#roster li strong").first.bounding_box()
        assert name["y"] + name["height"] / 2 < page.viewport_size["height"] / 2
