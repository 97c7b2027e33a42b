"""After a lost answer a retry counts once, and a later press is a new one."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from tests.core.hurried import Hurried
from tests.factories import enter, in_play
from tournaments.services.entries import purchases
from tournaments.services.events import event_setup
from tournaments.services.floor import clock_buttons

expect.set_options(timeout=20_000)
NO_ANSWER = "No answer from the server"
REBUYS = {"close": False, "rebuy_price": 40, "addon_price": 20}


def lose_the_answer(user, route):
    user.page.route(route, lambda one: (one.fetch(), one.abort()), times=1)


def at_the_sell_page(open_page, user):
    event, entries = in_play(["Ann", "Bob"], **REBUYS)
    address = reverse("sell-to-many", args=[event.pk]) + "?kind=rebuy:4000"
    return event, entries, Hurried(open_page, address, user, phone=False)


def sell_to_ann(user):
    user.page.get_by_role("checkbox", name="Ann").check()
    user.press("^Sell")


def test_a_retried_sale_counts_once_and_a_later_one_counts(open_page, cashier):
    event, _, user = at_the_sell_page(open_page, cashier)
    sold, toasts = event.purchases.filter(kind="rebuy"), user.page.locator("#toasts")
    route = "**" + reverse("sell-to-chosen", args=[event.pk])

    lose_the_answer(user, route)
    sell_to_ann(user)
    expect(user.page.get_by_text(NO_ANSWER)).to_be_visible()
    user.press("^Sell")
    expect(toasts).to_contain_text("saved the first time")
    assert sold.count() == 1

    lose_the_answer(user, route)
    sell_to_ann(user)
    user.wait(3_100)
    expect(toasts).to_contain_text("That was saved after all. Sold 1 rebuy")
    expect(user.page.get_by_text(NO_ANSWER)).to_be_hidden()
    user.wait(2_000)
    sell_to_ann(user)
    assert sold.count() == 3

    user.page.route(route, lambda one: one.abort(), times=1)
    sell_to_ann(user)
    user.wait(3_100)
    expect(user.page.get_by_text("That press was not saved")).to_be_visible()
    assert sold.count() == 3
    user.press("^Sell")
    assert sold.count() == 4


def test_the_clocks_minute_is_added_once_for_each_real_press(open_page, floor):
    event, _ = in_play(3)
    clock_buttons.pause(None, event)
    user = Hurried(open_page, event.get_absolute_url(), floor, phone=False)
    route, added = (
        "**" + reverse("clock-press", args=[event.pk]),
        event.history.filter(kind="clock"),
    )
    added = added.filter(summary__startswith="Added")

    user.press("Clock…")
    lose_the_answer(user, route)
    user.press("Add a minute")
    user.wait(1_100)  # The clock on the screen has moved by now.
    user.press("Add a minute")
    assert added.count() == 1

    user.press("Clock…")
    lose_the_answer(user, route)
    user.press("Add a minute")
    user.wait(3_100)
    user.wait(2_000)
    user.press("Clock…")
    user.press("Add a minute")
    assert added.count() == 3

    # A minute that another device has just added is not added again.
    user.press("Clock…")
    spot = user.aim("Add a minute")
    clock_buttons.add_time(None, event, 60)
    user.tap(*spot)
    refusal = user.page.locator("#dialog [data-refusal]")
    expect(refusal).to_contain_text("The clock has just been changed")
    assert added.count() == 4


def test_a_refresh_unticks_a_buyer_whom_another_desk_has_served(open_page, cashier):
    event, (ann, bob), user = at_the_sell_page(open_page, cashier)
    user.page.get_by_role("checkbox", name="Everyone").check()
    purchases.sell(None, ann, "rebuy")
    event_setup.update_event(None, event, {"rebuy_price": 45_00})
    user.wait(3_100)
    expect(user.page.locator("[data-changed]")).to_contain_text("Rebuy: 10,000 chips for $45")
    expect(user.page.locator("[data-changed]")).to_contain_text("just bought or gone out: Ann.")
    user.press(r"^Sell 1 for \$45")
    sold = event.purchases.filter(kind="rebuy").order_by("pk").values_list("entry", "price")
    assert list(sold) == [(ann.pk, 40_00), (bob.pk, 45_00)]


def test_a_stale_dialog_is_drawn_again_and_its_refund_stays_on_screen(open_page, director):
    event, (ann, *_) = in_play(["Ann", "Bob", "Cy"], **REBUYS)
    user = Hurried(open_page, event.get_absolute_url(), director, phone=True)
    user.press("^Ann")
    user.page.get_by_text("Void this entry").click()
    user.page.locator("#void-reason").fill("Left early")
    purchases.sell(None, ann, "addon")
    user.press("Void and refund")
    expect(user.page.locator("#dialog [data-refusal]")).to_contain_text("What Ann has bought")
    expect(user.page.locator("#dialog")).to_contain_text("Add-on")
    expect(user.page.locator("#void-reason")).to_have_value("Left early")
    user.press("Void and refund")

    user.page.locator("#search").press_sequentially("Zed Next\n")
    user.wait(200)
    expect(user.page.locator("#toasts")).to_contain_text("Zed Next is registered")
    user.wait(30_000)
    expect(user.page.locator(".toast")).to_contain_text(["Refund $120 in cash"])
    expect(user.page.locator(".toast")).to_have_count(1)
    user.press("^OK")
    expect(user.page.locator(".toast")).to_have_count(0)


@pytest.mark.parametrize("arrives_first", [True, False])
def test_a_look_up_never_acts_and_bars_a_press_that_comes_after_it(web, arrives_first):
    event, _ = in_play(2, close=False)
    (ann,) = enter(event, ["Ann"])
    address, data = reverse("eliminate", args=[event.pk]), {"out": ann.pk, "idempotency_key": "k"}
    orders = [{"HX-Request": "true"}, {"HX-Request": "true", "Look-Up-Only": "true"}]
    answers = [
        web.post(address, data, headers=one) for one in orders[:: 1 if arrives_first else -1]
    ]
    assert [answer.status_code for answer in answers] == [204 if arrives_first else 409] * 2
    assert event.entries.active().count() == (2 if arrives_first else 3)
