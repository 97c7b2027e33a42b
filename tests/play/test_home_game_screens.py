"""A home game's screens and sheets say each thing once, and in figures that suit the game."""

import re
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone
from playwright.sync_api import expect

from icm.engine.analysis import Analysis
from icm.engine.answers import equity_grid
from icm.services import deals
from tests.factories import enter, in_play, knock_out, make_event
from tests.payouts.test_event_sheets import sheet
from tests.play.stages import HOME_GAME, through_the_night
from tournaments.rules.blinds import default_structure
from tournaments.rules.money import format_money
from tournaments.services.accounts.venue import change_venue
from tournaments.services.play.stacks import record_stacks

expect.set_options(timeout=20_000)


def three_counted(stacks=(51_000, 30_000, 19_000), **settings):
    event, entries = in_play(10, **HOME_GAME | settings)
    knock_out(event, *entries[:2:-1])
    record_stacks(None, event, zip([entry.pk for entry in entries], stacks, strict=False))
    return event


@pytest.mark.parametrize(
    ("prizes", "column"),
    [([100_00, 60_00, 40_00], "$77.37 $65.65 $56.98"), ([0, 0, 0], "$0.00 $0.00 $0.00")],
)
def test_the_equity_column_adds_up(prizes, column):
    grid = equity_grid(Analysis([51, 30, 19], prizes))
    assert [row[3] for row in grid.rows] == column.split()


@pytest.mark.parametrize("left_to_play_for", [0, 10_00])
def test_one_table_on_the_console_gives_a_deals_amounts(web, left_to_play_for):
    event = three_counted()
    deal = deals.propose_deal(None, event, left_to_play_for=left_to_play_for)
    deals.accept_deal(None, deal)
    page = web.get(event.get_absolute_url()).text
    amount = format_money(deal.shares[-1]["amount"], "USD", exact=True)
    tables = re.findall("<table.*?</table>", page, re.DOTALL)
    assert sum(amount in table for table in tables) == 1
    assert "Undo the deal" in page


def test_the_admins_run_page_brightens_the_next_step_alone(web):
    event = make_event(**HOME_GAME)
    bright = {}
    for stage in through_the_night(event):
        page = web.get(reverse("admin:run", args=[event.pk])).text
        bright[stage] = re.findall(r'primary"(?![^>]*hidden)[^>]*>([^<]+)', page)
    assert bright == {
        "empty": ["Register or re-enter"],
        "players in": ["Start"],
        "in play": ["Eliminate"],
        "registration closed": ["Eliminate"],
        "final table": ["Eliminate"],
        "counted": ["Eliminate"],
        "finished": ["Pay out"],
        "paid": ["Close the books"],
        "closed": [],
    }


@pytest.mark.parametrize(
    ("players", "heads"), [(3, "6 8 10 12"), (8, "8 now 10 12 15"), (10, "10 now 12 15 20")]
)
def test_a_home_game_prints_the_payouts_of_a_home_game(web, players, heads):
    event = make_event(seats_as_usual=True)
    enter(event, players)
    assert f"Place {heads}" in sheet(web, event, "structure-sheet")[1]


@pytest.mark.parametrize(("preset", "heads"), [("home", "Blinds Min"), ("turbo", "BB ante Min")])
def test_the_sheet_has_a_column_for_antes_only_if_there_are_any(web, preset, heads):
    assert heads in sheet(web, make_event(preset=preset), "structure-sheet")[1]


@pytest.mark.parametrize("stack", [400, 1_500, 10_000])
def test_a_home_games_blinds_stop_on_reaching_the_chips_of_ten_players(stack):
    assert 10 * stack <= default_structure(stack, "home")[-1].big_blind < 15 * stack


def test_instructions_wait_behind_the_newest_until_each_is_dismissed(open_page, director):
    page = open_page("/", director, phone=True)
    page.evaluate("[1, 2, 3].forEach(n => toast(`Hand over $${n}.`, { stays: true }))")
    shown = page.locator(".toast:visible")
    for text in ("$3.OK (2 more)", "$2.OK (1 more)", "$1.OK"):
        expect(shown).to_have_text([f"Hand over {text}"])
        shown.get_by_role("button").evaluate("button => button.onclick()")
    expect(page.locator(".toast")).to_have_count(0)


def test_the_equity_table_fits_a_small_laptop(open_page, director):
    stacks = (5_100_000, 3_000_000, 1_900_000)
    event = three_counted(stacks, buy_in=2_000, starting_stack=1_000_000)
    page = open_page(event.get_absolute_url(), director)
    table = page.get_by_role("group", name="Equity", exact=True)
    for width in (1_000, 1_100, 1_280):
        page.set_viewport_size({"width": width, "height": 800})
        assert table.evaluate("box => box.scrollWidth - box.clientWidth") == 0, width


def test_the_start_takes_one_line_on_a_german_tv(open_page, director):
    change_venue(None, locale="de_DE", time_zone="Europe/Berlin")
    event = make_event(starts_at=timezone.now() + timedelta(days=6))
    page = open_page(f"{event.get_absolute_url()}tv/", director)
    page.set_viewport_size({"width": 1_280, "height": 800})
    badge = page.locator("header .status")
    expect(badge).to_contain_text("Beginn")
    assert badge.bounding_box()["height"] < 50
