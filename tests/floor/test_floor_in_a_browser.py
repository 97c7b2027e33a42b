import re
import threading
from contextlib import contextmanager
from dataclasses import asdict
from itertools import product

import pytest
from django.core.handlers.wsgi import WSGIHandler
from django.core.servers.basehttp import ThreadedWSGIServer
from django.templatetags.static import static
from django.test.testcases import QuietWSGIRequestHandler
from django.urls import reverse
from playwright.sync_api import expect

from tests.factories import in_play, knock_out, make_event, make_user
from tournaments.rules.blinds import BlindLevel
from tournaments.rules.clock import Position, advance
from tournaments.services.events import lifecycle
from tournaments.services.floor import clock, levels, seating

NOTE_CHIMES = "window.chimes = []; addEventListener('chime', (e) => chimes.push(e.detail)); 0"


expect.set_options(timeout=15_000)


def text(page, name):
    return page.locator(f"[data-text={name}]").first


def seconds_on(page):
    minutes, seconds = text(page, "time").inner_text().split(":")
    return int(minutes) * 60 + int(seconds)


class OneRequestHandler(QuietWSGIRequestHandler):
    protocol_version = "HTTP/1.0"  # so that no connection outlives the server


@contextmanager
def serving(port=0):
    """A server that a test can stop, and start again on the same port."""
    server = ThreadedWSGIServer(("localhost", port), OneRequestHandler)
    server.set_app(WSGIHandler())
    thread = threading.Thread(target=server.serve_forever, args=[0.05])
    thread.start()
    try:
        yield server.server_address[1]
    finally:
        server.shutdown()
        server.server_close()
        thread.join()


def test_an_elimination_on_a_phone_appears_on_the_tv(open_page):
    event, _ = in_play(["Ada Abacus", "Bo Bassoon", "Cleo Cymbal"])
    user = make_user("Floor")
    tv = open_page(reverse("tv", args=[event.pk]), user)
    expect(text(tv, "players_left")).to_have_text("3")

    phone = open_page(reverse("tables", args=[event.pk]), user, phone=True)
    phone.get_by_role("button", name="Bo Bassoon").click()
    phone.get_by_role("button", name="Knocked out").click()

    expect(text(tv, "players_left")).to_have_text("2")
    expect(text(tv, "last_out")).to_have_text("Bo Bassoon, 3rd")
    expect(text(tv, "average_stack")).to_have_text("15,000")
    expect(phone.locator(".table-map")).not_to_contain_text("Bo Bassoon")


def test_the_tv_shows_long_names_whole_when_the_event_is_over(open_page):
    names = ["Maximiliana Featherstonehaugh-Rivercard the Younger", "Bo Bassoon"]
    title = "The Grand Midwinter Deepstack Championship of the Sample Card Room"
    event, entries = in_play(names, name=title)
    knock_out(event, entries[1])
    tv = open_page(reverse("tv", args=[event.pk]), make_user("Floor"))

    expect(tv.locator("#champion")).to_contain_text(names[0])
    expect(tv.locator("#field-size")).to_have_text("2 entries")
    expect(text(tv, "players_left")).to_be_hidden()
    clipped = "all => all.filter(e => e.scrollWidth > e.clientWidth + 1).map(e => e.textContent)"
    assert tv.locator("h1, .podium, #champion-name").evaluate_all(clipped) == []


def test_the_tv_changes_level_while_the_server_is_down_and_recovers(open_page):
    event, entries = in_play(3, starting_stack=30_000)
    lifecycle.publish(None, event)
    tv = open_page("about:blank")
    tv.clock.install()
    with serving() as port:
        tv.goto(f"http://localhost:{port}{event.public_path}tv/")
        expect(text(tv, "level")).to_have_text("Level 1")
        tv.evaluate(NOTE_CHIMES)

    expect(text(tv, "lost")).to_contain_text("No connection to the server")
    tv.clock.fast_forward((seconds_on(tv) - 45) * 1000)
    expect(text(tv, "time")).to_have_text(re.compile(r"^0:"))
    tv.clock.fast_forward(45_000)
    expect(text(tv, "level")).to_have_text("Level 2")
    expect(text(tv, "blinds")).to_have_text("200 / 300")
    assert tv.evaluate("chimes") == ["minute", "level"]

    knock_out(event, entries[0])
    with serving(port):
        expect(text(tv, "players_left")).to_have_text("2")
        expect(text(tv, "lost")).to_be_hidden()
        # Only the browser was sent into the future, and the server's time is what counts.
        expect(text(tv, "level")).to_have_text("Level 1")
        tv.close()


def test_displays_agree_within_a_second_whatever_their_own_clocks_say(open_page):
    event, _ = in_play(3)
    lifecycle.publish(None, event)
    tv, phone = open_page("about:blank"), open_page("about:blank", phone=True)
    tv.clock.set_system_time("1999-12-31")
    phone.clock.set_system_time("2077-01-01")
    tv.goto(f"{event.public_path}tv/")
    phone.goto(event.public_path)

    # Reading a page takes time, so each reading is compared with the server's on either side.
    def error_of(page):
        before = clock.read_clock(event.current_flight).seconds_left
        shown = seconds_on(page)
        return max(shown - before, clock.read_clock(event.current_flight).seconds_left - shown, 0)

    for page in (tv, phone):
        expect(text(page, "time")).to_have_text(re.compile(r"^19:"))
    assert any(error_of(tv) == error_of(phone) == 0 for _ in range(20))


def test_a_display_works_out_the_same_position_as_the_server(open_page):
    play, rest = BlindLevel(1, 2, minutes=3), BlindLevel(minutes=2, is_break=True)
    structure = [play, rest, rest, play, play]
    cases = list(product(range(5), (0, 90_000), range(-30_000, 900_000, 30_000), (False, True)))
    page = open_page(reverse("sign-in"))
    worked_out = page.evaluate(
        """async ([script, levels, cases]) => {
          const { positionAt } = await import(script);
          return cases.map(([row, ms_left, now, hand_for_hand]) =>
            positionAt({ levels, row, ms_left, hand_for_hand, running_since: 0 }, now));
        }""",
        [static("finaltable/floor/clock.js"), [*map(asdict, structure)], [*map(list, cases)]],
    )
    assert [Position(one["row"], one["left"]) for one in worked_out] == [
        advance(structure, Position(row, left), ms, breaks_only=by_hand)
        for row, left, ms, by_hand in cases
    ]


def test_the_console_pauses_the_clock_and_balances_the_tables(open_page):
    event, _ = in_play(18)
    knock_out(event, *event.entries.filter(table=2)[:2])
    mover = event.entries.filter(table=1).first()
    page = open_page(event.get_absolute_url(), make_user("Floor"))
    page.get_by_role("button", name="Pause").click()
    expect(page.get_by_role("button", name="Resume")).to_be_visible()
    expect(text(page, "time")).to_have_text(clock.read_clock(event.current_flight).face)

    page.get_by_role("button", name="Choose who moves").click()
    page.locator(f"dialog [name=entry][value='{mover.pk}']").check()
    page.get_by_label("Seat").and_(page.locator("[type=radio]")).first.check()
    page.get_by_role("button", name="Move the player").click()
    expect(page.get_by_role("button", name="Choose who moves")).to_be_hidden()
    mover.refresh_from_db()
    assert mover.table == 2


@pytest.mark.parametrize("phone", [False, True])
def test_the_editor_fills_in_the_next_level(open_page, phone):
    event = make_event()
    levels.set_levels(None, event, [BlindLevel(100, 200, 200, 15)])
    page = open_page(reverse("level-editor", args=[event.pk]), make_user("Director"), phone=phone)
    page.get_by_role("button", name="Add a break", exact=True).click()
    page.get_by_role("button", name="Add a level", exact=True).click()
    page.get_by_label("Level 2: big blind").fill("1k")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Save levels").click()
    expect(page.get_by_text("The levels are saved.")).to_be_visible()
    assert levels.levels_of(event)[1:] == [
        BlindLevel(minutes=10, is_break=True),
        BlindLevel(500, 1_000, 1_000, 15),
        BlindLevel(600, 1_200, 1_200, 15),
    ]


def test_the_editor_fills_in_only_what_the_chips_can_pay(open_page):
    event = make_event()
    levels.set_levels(None, event, [BlindLevel(75, 150)])
    page = open_page(reverse("level-editor", args=[event.pk]), make_user("Director"))
    page.get_by_label("Level 1: big blind").fill("175")
    expect(page.get_by_label("Level 1: small blind")).to_have_value("100")
    page.get_by_label("Chip values").fill("40,200,1,000")
    expect(page.locator("#fill-from")).to_have_attribute("data-chips", "40 200 1000 ")
    page.get_by_role("button", name="Add a level", exact=True).click()
    expect(page.get_by_label("Level 2: big blind")).to_have_value("320")
    expect(page.get_by_label("Level 2: small blind")).to_have_value("160")


def test_a_player_finds_their_seat_and_sees_it_change(open_page):
    event, (ada, *_) = in_play(["Ada Abacus", "Bo Bassoon", "Cleo Cymbal"])
    lifecycle.publish(None, event)
    page = open_page(f"{event.public_path}seats/", phone=True)
    page.get_by_label("Find your seat").fill("ada")
    expect(page.locator("tbody tr")).to_have_text([f"Ada Abacus 1{ada.seat}"])
    seating.move(None, ada, 7, 3)
    page.evaluate("dispatchEvent(new Event('online'))")  # polls now, not in five seconds
    expect(page.locator("tbody tr")).to_have_text(["Ada Abacus 73"])
