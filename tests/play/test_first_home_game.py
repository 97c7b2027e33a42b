"""What a first-time host meets, from counting the chips to closing the books."""

import pytest
from playwright.sync_api import expect

from tests.factories import enter, in_play, knock_out, make_event
from tests.play.stages import HOME_GAME, through_the_night
from tournaments.rules.blinds import default_structure
from tournaments.rules.chip_case import Chip
from tournaments.services.cash import payments
from tournaments.services.events import lifecycle
from tournaments.services.floor.chip_case import keep_chips

expect.set_options(timeout=20_000)

SHOP_CASE = {1: 150, 5: 150, 25: 100, 100: 50, 500: 50}


@pytest.mark.parametrize(
    ("stack", "opening"), [(200, (1, 2)), (1_000, (5, 10)), (1_200, (5, 10)), (1_500, (10, 20))]
)
def test_chips_of_1_are_in_the_blinds_only_where_the_stack_needs_them(stack, opening):
    levels = default_structure(stack, "home", list(SHOP_CASE))
    assert (levels[0].small_blind, levels[0].big_blind) == opening
    assert all(level.small_blind % opening[0] % 5 == 0 for level in levels)


def test_a_case_that_was_just_counted_is_shown_with_a_stack_that_it_can_deal(web):
    keep_chips(None, [Chip(value, owned=owned) for value, owned in SHOP_CASE.items()])
    page = web.get("/chip-case/")
    assert "is short of" not in page.text
    assert sum(line.worth for line in page.context["lines"]) == 400


def test_the_tv_shows_no_time_of_day_before_the_start(open_page, director):
    event = make_event(preset="home")
    enter(event, 2)
    time = open_page(f"{event.get_absolute_url()}tv/", director).locator(".centre .time")
    expect(time).to_have_text("15 min")
    lifecycle.start(None, event)
    expect(time).to_contain_text("14:")


def test_the_cash_desk_offers_to_close_the_books_only_once_all_is_paid(web):
    event = make_event(**HOME_GAME)
    desk = f"{event.get_absolute_url()}cash/"
    offered = [stage for stage in through_the_night(event) if "Close books" in web.get(desk).text]
    assert offered == ["paid"]


def test_the_books_close_from_the_desk_after_the_last_payment(open_page, director):
    event, (winner, second) = in_play(2)
    knock_out(event, second)
    page = open_page(f"{event.get_absolute_url()}cash/", director, phone=True)
    payments.pay(None, winner)
    page.get_by_role("button", name="Close books").click()
    expect(page.locator("#event-state")).to_contain_text("Books closed")
    expect(page.get_by_role("button", name="Close books")).to_have_count(0)


@pytest.mark.parametrize("rebuys", [{}, {"rebuy_price": 10, "rebuy_chips": 1_000}])
def test_a_player_who_can_rebuy_is_not_told_that_there_are_no_reentries(web, rebuys):
    event, entries = in_play(4, close=False, max_reentries=0, **rebuys)
    knock_out(event, entries[0])
    dialog = web.get(f"{event.get_absolute_url()}entries/{entries[0].pk}/").text
    assert ("A rebuy puts them back" in dialog) == bool(rebuys)
    assert ("has no re-entries" in dialog) != bool(rebuys)


def test_ticking_rebuys_prices_them_at_the_buy_in(open_page, director):
    page = open_page("/events/new/", director)
    page.locator("[name=buy_in]").fill("10")
    page.get_by_role("checkbox", name="Rebuys", exact=True).check()
    expect(page.get_by_label("Rebuy price")).to_have_value("10")
    expect(page.get_by_role("region", name="What to expect")).to_contain_text("further purchases")
