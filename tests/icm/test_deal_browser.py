import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import reverse
from playwright.sync_api import expect

from icm.services.deals import propose_deal
from tests.factories import in_play
from tests.icm.tables import NAMES, even_table, final_table
from tournaments.services.payouts.figures import Figures
from tournaments.services.play import stacks
from tournaments.services.play.results import results_of


@pytest.fixture(autouse=True)
def _patience():
    expect.set_options(timeout=20_000)


def desk(open_page, event, user, **options):
    page = open_page(reverse("deal-desk", args=[event.pk]), user, **options)
    page.on("dialog", lambda question: question.accept())
    return page


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def prizes(event):
    event.refresh_from_db()
    return [result.prize for result in results_of(event)]


def test_a_deal_is_made_without_leaving_the_console(open_page, director):
    event, _ = in_play(NAMES[:3], starting_stack=500_000, paid_places=3)
    page = open_page(event.get_absolute_url(), director, phone=True)
    page.on("dialog", lambda question: question.accept())
    page.get_by_text("Count the stacks", exact=True).click()
    for name, typed in zip(NAMES, ("0.9m", "450k", "150,000"), strict=False):
        page.locator("#deal-stacks").get_by_label(name).fill(typed)
    expect(page.get_by_text("add up to the 1,500,000 chips in play")).to_be_visible()
    press(page, "Record stacks")
    press(page, "Propose an ICM deal")
    press(page, "All agree: accept")
    expect(page.get_by_role("button", name="Undo the deal")).to_be_visible()
    # By ICM, 123.71, 101.50 and 74.79. The deal starts from the event's unit, a whole dollar.
    assert prizes(event) == [124_00, 101_00, 75_00]


def test_the_chops_follow_the_terms_and_a_miscount_must_be_confirmed(open_page, director):
    event, _ = final_table()
    page = desk(open_page, event, director)
    page.locator("[data-terms]").get_by_label("Left to play for").fill("100")
    page.locator("[data-terms]").get_by_label("Round to").fill("5")
    expect(page.locator("#comparison")).to_contain_text("$350.00")
    press(page, "Propose Even chop")
    expect(page.locator(".deal")).to_contain_text("the winner also gets $100")
    expect(page.locator("[data-terms]").get_by_label("Left to play for")).to_have_value("100")
    page.get_by_role("link", name="Show the table").click()
    press(page, "All agree: accept")
    expect(page.locator("[data-question]")).to_contain_text("in play")
    press(page, "Go ahead")
    press(page, "Undo the deal")
    expect(page.locator(".badge")).to_have_text("Undone")


def test_custom_amounts_show_the_gap_to_icm_and_what_is_unassigned(open_page, director):
    event, _ = even_table()
    page = desk(open_page, event, director, phone=True)
    page.get_by_role("link", name="Custom amounts").click()
    page.get_by_role("link", name="Chip chop", exact=True).click()
    expect(page.get_by_label("Avery Ace")).to_have_value("440")
    page.get_by_label("Avery Ace").fill("425")
    expect(page.get_by_text("$15 is still unassigned")).to_be_visible()
    expect(page.get_by_text("+$12.62")).to_be_visible()
    page.get_by_label("Casey Call").fill("255")
    press(page, "Propose these amounts")
    press(page, "All agree: accept")
    expect(page.get_by_role("button", name="Undo the deal")).to_be_visible()
    assert prizes(event) == [42_500, 32_000, 25_500]


def test_a_typed_recount_is_never_passed_over(open_page, director):
    event, entries = even_table()
    page = desk(open_page, event, director)
    page.get_by_label("Avery Ace").fill("27k")
    page.get_by_label("Blake Bluff").fill("54k")
    page.get_by_role("link", name="Custom amounts").click()
    expect(page.get_by_text("A recount is typed here")).to_be_visible()
    press(page, "Propose ICM")
    expect(page.locator(".deal tbody tr").first).to_contain_text("Blake Bluff")
    expect(page.get_by_label("Blake Bluff")).to_have_value("54,000")
    expect(page.get_by_text("A recount is typed here")).to_be_hidden()
    page.get_by_role("link", name="Show the table").click()
    expect(page.locator(".badge")).to_have_text("Proposed")
    stacks.record_stacks(None, event, [(entries[2].pk, 8_000)])
    expect(page.locator(".badge")).to_have_text("Out of date")


def test_what_each_player_gets_is_in_sight_on_a_phone(open_page, director):
    names = ["Bartholomew Featherstonehaugh-Bluff", "Blake Bluff", "Casey Call"]
    event, _ = final_table((54_000_000, 27_000_000, 9_000_000), (500_000, 300_000), names)
    deal = propose_deal(None, event)
    page = desk(open_page, event, director, phone=True)
    for path in (page.url, event.get_absolute_url(), deal.get_absolute_url()):
        page.goto(path)
        cell = page.locator(":is(.amounts, .large) tbody td:last-child").first.bounding_box()
        assert cell["x"] + cell["width"] <= 350, path


def test_a_save_is_previewed_and_made(open_page, director):
    event, _ = final_table((40, 30, 20, 10))
    page = desk(open_page, event, director)
    press(page, "Set up a save")
    page.get_by_label("Everyone gets").fill("100")
    expect(page.get_by_role("dialog")).to_contain_text("−$100")
    press(page, "All agree: change the payouts")
    expect(page.locator("#comparison tbody tr").first).to_contain_text("$100.00")
    event.refresh_from_db()
    assert list(Figures(event).table.prizes) == [40_000, 30_000, 20_000, 10_000]


def test_the_calculator_answers_as_it_is_typed_in(open_page):
    page = open_page(reverse("calculator"))
    page.get_by_label("Stacks").fill("100 100 100 100")
    page.get_by_label("Prizes").fill("50 30 20")
    page.get_by_label("Player deciding").select_option("Player 1")
    page.get_by_label("Player all in").select_option("Player 2")
    expect(page.get_by_text("Player 1 needs to win 65.2% of the time")).to_be_visible()
    expect(page.get_by_label("A link to these figures")).to_have_value(re.compile("shover=2"))
    page.get_by_label("Prizes").fill("70 30")
    expect(page).to_have_url(re.compile(r"prizes=70\+30.*shover=2"))
    page.reload()
    expect(page.get_by_label("Prizes")).to_have_value("70 30")
    expect(page.get_by_label("Player all in")).to_have_value("2")
    page.get_by_label("Stacks").fill("100 -5")
    expect(page.get_by_role("alert")).to_contain_text("Stack 2: “-5” is negative")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_page_fits_a_phone_and_passes_an_accessibility_check(open_page, director, scheme):
    event, _ = final_table()
    paths = [
        reverse("deal-desk", args=[event.pk]),
        reverse("deal-custom", args=[event.pk]),
        propose_deal(None, event).get_absolute_url(),
        reverse("calculator") + "?stacks=9+5+1&prizes=70+30&caller=2&shover=1",
    ]
    page = open_page(paths[0], director, phone=True, color_scheme=scheme)
    for path in paths:
        page.goto(path)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        found = Axe().run(page)
        assert not found.violations_count, found.generate_report()
