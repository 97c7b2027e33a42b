"""A second device, whose screen is out of date, is refused. Drawn again, its button works."""

from collections.abc import Callable
from dataclasses import dataclass
from types import SimpleNamespace

import pytest
from django.urls import reverse

from tests.core.drawn_forms import Drawn
from tests.factories import (
    enter,
    everything_stored,
    in_play,
    knock_out,
    make_event,
    make_user,
    refused,
)
from tournaments.rules.payouts import PayoutPlan
from tournaments.services.accounts import staff_accounts
from tournaments.services.cash import cash_counts, donations, payments
from tournaments.services.core.shown import FACTS, as_shown
from tournaments.services.entries import purchases, registration, registration_window, voids
from tournaments.services.events import event_setup, lifecycle
from tournaments.services.flights import flight_setup
from tournaments.services.floor import clock_buttons, seating, venue_tables
from tournaments.services.payouts import house_structures, prize_table
from tournaments.services.play import corrections, envelopes, rebuys, stacks
from tournaments.services.players import exclusions, profiles

ON_SALE = {"rebuy_price": 40, "rebuy_chips": 5_000, "addon_price": 20, "addon_chips": 3_000}


def playing(**settings):
    settings = ON_SALE | {"max_reentries": None, "max_addons": 3} | settings
    event, (ann, *_) = in_play(["Ann", "Bob", "Cy", "Dee"], close=False, **settings)
    return SimpleNamespace(event=event, ann=ann)


def ann_is_out():
    night = playing()
    knock_out(night.event, night.ann)
    return night


def with_alternates():
    night = playing(capacity=4)
    night.waiting = enter(night.event, ["Eve", "Fay"])
    registration_window.close_registration(None, night.event)
    return night


def with_regulars():
    ann = playing().ann
    return SimpleNamespace(event=make_event(), ann=ann)


def at_venue_tables():
    venue_tables.number_tables(None, [1, 2, 3])
    return playing()


def not_started():
    return SimpleNamespace(event=make_event(), ann=None)


def two_are_out():
    night = ann_is_out()
    night.bob = night.event.entries.get(player__name="Bob")
    knock_out(night.event, night.bob)
    return night


def move_ann_ahead(night):
    corrections.move(None, night.ann, night.bob, ahead=True)


def with_a_house_structure():
    return SimpleNamespace(
        event=make_event(), house=house_structures.save(None, "Own", PayoutPlan())
    )


def pay_by_house_structure(night):
    house_structures.apply(None, night.event, night.house.pk)


def house_page(night):
    return reverse("house-structure", args=[night.house.pk])


def sale(kind):
    return lambda night: rebuys.sell(None, night.ann, kind)


def setting(**values):
    return lambda night: event_setup.update_event(None, night.event, values)


def back_and_out_again(bring_back):
    def meanwhile(night):
        bring_back(night)
        knock_out(night.event, night.event.entries.active().get(player=night.ann.player))

    return meanwhile


def re_enter(night):
    registration.register(None, night.event, night.ann.player)


def put_back(night):
    corrections.restore(None, night.ann)


def out_and_rebuys(night):
    knock_out(night.event, night.ann)
    rebuys.sell(None, night.ann, "rebuy")


def count_ann(night):
    stacks.record_stacks(None, night.event, [(night.ann.pk, 7_000)])


def one_alternate_leaves(night):
    voids.void_entry(None, night.waiting[0], "Left")


def paid_by_card(night):
    payments.correct_method(None, night.ann.purchases.get(), "card")


def donate(night):
    donations.record_donation(None, night.event, 20_00)


def redraw(night):
    seating.redraw(None, night.event)


def swap_ann(night):
    other = night.event.entries.active().exclude(pk=night.ann.pk).first()
    seating.move(None, night.ann, other.table, other.seat, swap=True)


def page(route, query="", *more):
    def address(night):
        return reverse(route, args=[night.event.pk, *(one(night) for one in more)]) + query

    return address


def tick_ann(name):
    return lambda night: {name: night.ann.pk}


@dataclass
class Case:
    name: str
    page: Callable
    button: str
    meanwhile: Callable
    refusal: str
    night: Callable = playing
    typed: Callable | dict | None = None
    works_again: bool = True  # False if a fresh screen no longer has the button


ANN = page("entry", "", lambda night: night.ann.pk)
RECEIPT = page("purchase", "", lambda night: night.ann.purchases.first().pk)
CONSOLE, FOUND = page("console"), page("console", "?q=Ann")
SELL_REBUYS, ADMIN_SELL = page("sell-to-many", "?kind=rebuy:4000"), page("admin:sell")
ADMIN_FOUND = page("admin:register", "?q=Ann")
REASON = {"reason": "A slip"}
SOLD, DEARER = "has just sold Ann something", "An entry now costs $165, not $100"
BOUGHT, ALTERNATES = "What Ann has bought or paid", "The list of alternates"
REBOUGHT = "A rebuy has just been sold to Ann"

CASES = [
    Case("desk rebuy", SELL_REBUYS, "^Sell", sale("rebuy"), SOLD, typed=tick_ann("entry")),
    Case("desk price", SELL_REBUYS, "^Sell", setting(rebuy_price=45_00), "now $45, not $40",
         typed=tick_ann("entry")),
    Case("desk chips", SELL_REBUYS, "^Sell", setting(rebuy_chips=4_000), "4,000 chips, not 5,000",
         typed=tick_ann("entry")),
    Case("admin add-on", ADMIN_SELL, "Sell add-on", sale("addon"), SOLD, typed=tick_ann("entry")),
    Case("admin chips", ADMIN_SELL, "Sell add-on", setting(addon_chips=1), "not 3,000",
         typed=tick_ann("entry")),
    Case("dialog add-on", ANN, "^Add-on", sale("addon"), SOLD),
    Case("dialog chips", ANN, "^Add-on", setting(addon_chips=1), "not 3,000"),
    Case("list rebuy", FOUND, "^Rebuy", back_and_out_again(sale("rebuy")), SOLD, ann_is_out),
    Case("admin rebuy", ADMIN_FOUND, "^Rebuy", back_and_out_again(sale("rebuy")), SOLD, ann_is_out),
    *(
        Case(f"{name} re-entry", where, "^Re-enter", setting(buy_in=165_00), DEARER, ann_is_out)
        for name, where in (("dialog", ANN), ("list", FOUND), ("admin", ADMIN_FOUND))
    ),
    Case("list re-entry twice", FOUND, "^Re-enter", back_and_out_again(re_enter),
         "The entries of Ann", ann_is_out),
    Case("admin re-entry twice", ADMIN_FOUND, "^Re-enter", back_and_out_again(re_enter),
         "The entries of Ann", ann_is_out),
    Case("new player", page("console", "?q=Zed"), "^Add and", setting(buy_in=165_00), DEARER),
    Case("own stack", page("own-stack"), "^Register", setting(buy_in=165_00), DEARER,
         typed={"name": "Zed", "chips": "500"}),
    *(
        Case(route, page(route), "^Register those", setting(buy_in=165_00), DEARER, with_regulars,
             lambda night: {"player": night.ann.player_id})
        for route in ("regulars", "admin:regulars")
    ),
    *(
        Case(f"{route} {verb}", page(route), f"^{verb} the", one_alternate_leaves, ALTERNATES,
             with_alternates)
        for route in ("console", "admin:run")
        for verb in ("Seat", "Refund")
    ),
    Case("void entry", ANN, "^Void and", sale("rebuy"), BOUGHT, typed=REASON),
    Case("void receipt", RECEIPT, "^Void and", sale("addon"), BOUGHT, typed=REASON),
    Case("void after correction", RECEIPT, "^Void and", paid_by_card, BOUGHT, typed=REASON),
    Case("forfeit", ANN, "^Forfeit", count_ann, "The stack of Ann", typed=REASON),
    Case("list out", CONSOLE, "^Out: Ann", out_and_rebuys, REBOUGHT),
    Case("dialog out", ANN, "^Knocked out", out_and_rebuys, REBOUGHT),
    Case("hand", lambda night: page("hand", f"?out={night.ann.pk}")(night), "^Record",
         out_and_rebuys, REBOUGHT),
    Case("admin out", page("admin:eliminate"), "^Record", out_and_rebuys, REBOUGHT,
         typed=tick_ann("out")),
    Case("put back", ANN, "put back", back_and_out_again(put_back),
         "put Ann back in play", ann_is_out),
    Case("admin stacks", page("admin:stacks"), "^Record", count_ann, "The stack of Ann",
         typed=lambda night: {f"stack-{night.ann.pk}": "9k"}),
    Case("pin", ANN, "^Pin this", swap_ann, "The seat of Ann"),
    Case("redraw", page("tables"), "^Redraw", redraw, "drawn new seats"),
    Case("given tables", page("tables"), "^Save",
         lambda night: venue_tables.give_tables(None, night.event, [1, 2]), "which tables",
         at_venue_tables, {"tables": "1, 3"}),
    Case("add time", page("clock-controls"), "^Add minutes$",
         lambda night: clock_buttons.add_time(None, night.event, 300), "The clock has just"),
    Case("message", page("clock-controls"), "^Show message",
         lambda night: clock_buttons.set_message(None, night.event, "Dinner"),
         "changed the message", typed={"message": "Last call"}),
    *(
        Case(route, page(route), "^Record a donation", donate, "Donation of $20 (cash)",
             lambda: playing(entry_charity=5), {"amount": "20"})
        for route in ("donation", "admin:donate")
    ),
    Case("envelopes", page("envelopes"), "^Save the envelopes",
         lambda night: envelopes.type_envelopes(None, night.event, [70_00, 10_00, 10_00, 10_00]),
         "amounts", lambda: playing(bounty=25, mystery=True, mystery_from=4),
         {"amounts": "40\n30\n20\n10"}),
    Case("flight", page("flights"), "^Add the flight",
         lambda night: flight_setup.add_flight(None, night.event, name="Early", last_level=3),
         "added or removed a flight", not_started, {"name": "Late", "last_level": "3"}),
    Case("trophy", page("payouts"), "^Add the prize",
         lambda night: prize_table.add_extra_prize(None, night.event, [1], "Cup"),
         "non-cash prizes have", typed={"place": "1", "description": "Trophy"}),
    Case("exclude", lambda night: reverse("player-exclusions", args=[night.ann.player_id]),
         "^Exclude", lambda night: exclusions.exclude(None, night.ann.player, "house"),
         "just been recorded", typed={"kind": "house"}),
    Case("count", page("cash-report"), "^Save the count",
         lambda night: cash_counts.record_count(None, night.event, cash=400_00),
         "saved or undone a count", typed={"cash": "390"}),
    *(
        Case(f"{name} order", where, "^Move$", move_ann_ahead, "corrected the finishing order",
             two_are_out, lambda n: {"entry": n.ann.pk, "other": n.bob.pk, "side": "behind"})
        for name, where in (("dialog", ANN), ("admin", page("admin:order")))
    ),
    *(
        Case(f"{route} publish", page(route), "^Publish",
             lambda night: lifecycle.publish(None, night.event),
             "just published", not_started, works_again=False)
        for route in ("console", "admin:run")
    ),
    Case("use a house structure", page("payouts"), "^Use it", pay_by_house_structure,
         "the event’s payouts", with_a_house_structure, lambda n: {"house_structure": n.house.pk}),
    Case("use it there", house_page, "^Use it there", pay_by_house_structure, "the event’s payouts",
         with_a_house_structure, lambda night: {"event": night.event.pk}),
    Case("house structure", house_page, "^Save the structure",
         lambda night: house_structures.save(None, "Steep", PayoutPlan(), night.house),
         "changed this house structure", with_a_house_structure,
         {"name": "Flat"}),
    *(
        Case(route, lambda night, route=route: reverse(route, args=[night.ann.player_id]), "^Save$",
             lambda night: profiles.update_player(None, night.ann.player, note="Barred"),
             "note to “Barred”", typed={"note": "Tall"})
        for route in ("edit-player", "admin:tournaments_player_change")
    ),
    Case("role", lambda night: reverse("staff-account", args=[night.person.pk]), "^Save$",
         lambda night: staff_accounts.edit_account(None, night.person, "Floor", ""), "name or role",
         lambda: SimpleNamespace(person=make_user("Cashier")), {"role": "Cashier"}),
]  # fmt: skip


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_a_stale_screen_is_refused_and_a_fresh_one_is_not(web, case):
    night = case.night()
    typed = case.typed(night) if callable(case.typed) else case.typed
    address = case.page(night)
    screen = Drawn(web, address)
    case.meanwhile(night)
    before = everything_stored()
    assert case.refusal in screen.press(case.button, typed)
    assert everything_stored() == before
    if case.works_again:
        Drawn(web, address).press(case.button, typed)
        assert everything_stored() != before


def test_a_change_to_another_row_of_a_list_does_not_refuse_the_press(web):
    night = playing()
    bob = night.event.entries.get(player__name="Bob")
    console, counting = Drawn(web, CONSOLE(night)), Drawn(web, page("admin:stacks")(night))
    selling = Drawn(web, SELL_REBUYS(night))
    count_ann(night)
    out_and_rebuys(night)
    assert "Recorded 1 stack" in counting.press("^Record", {f"stack-{bob.pk}": "9k"})
    assert "Sold 1 rebuy" in selling.press("^Sell", {"entry": bob.pk})
    assert "Cy is out" in console.press("^Out: Cy")


def test_the_admins_void_page_is_refused_for_every_row_once_one_has_bought_more(web):
    night = playing()
    ids = [entry.pk for entry in night.event.entries.all()[:2]]
    address = reverse("admin:tournaments_entry_changelist")
    asked = {"action": "void", "_selected_action": ids}
    page_shown = web.post(address, asked)
    screen = Drawn(SimpleNamespace(get=lambda _: page_shown, post=web.post), address)
    purchases.sell(None, night.ann, "addon")
    assert BOUGHT in screen.press("^Void and", REASON)
    assert not night.event.voids.exists()


def test_the_sell_page_stays_on_rebuys_when_their_price_changes(web):
    night = playing()
    setting(rebuy_price=45_00)(night)
    assert "Rebuy: 5,000 chips for $45" in Drawn(web, SELL_REBUYS(night)).text


def test_an_entry_without_the_bounty_is_held_to_its_own_price(web):
    night = playing(bounty=20, bounty_optional=True)
    screen = Drawn(web, page("console", "?q=Zed")(night))
    assert "Zed is registered" in screen.press("^Add and", {"no_bounty": "on"})
    screen = Drawn(web, page("console", "?q=Yan")(night))
    setting(buy_in=165_00)(night)
    assert "now costs $145, not $80" in screen.press("^Add and", {"no_bounty": "on"})


@pytest.mark.parametrize("token", ["", "seat", "weather:1:abc", f"seat:{'9' * 30}:abc"])
def test_a_token_that_cannot_be_read_is_refused(db, token):
    night = playing()
    with refused("did not say what it showed"), as_shown(None, [token]):
        clock_buttons.pause(None, night.event)


def test_a_token_tells_the_floor_nothing_about_a_players_details(client, floor):
    night = playing()
    profiles.update_player(None, night.ann.player, note="Private")
    client.force_login(floor)
    data = {"do": "pause", "saw": f"note:{night.ann.player_id}:abc"}
    address = reverse("clock-press", args=[night.event.pk])
    answer = client.post(address, data, headers={"HX-Request": "true"})
    assert answer.status_code == 403
    assert "Private" not in answer.text


def test_tokens_are_checked_once_so_a_press_may_change_its_own_facts(db):
    night = playing()
    with as_shown(None, FACTS["purchases"].tokens([night.ann.pk]).values()):
        purchases.sell(None, night.ann, "addon")
        purchases.sell(None, night.ann, "rebuy")
    assert night.ann.purchases.count() == 3


API_CASES = [
    ("entries/{ann}/addon/", {"receipts": 0}, {"receipts": 1}),
    ("entries/{ann}/rebuy/", {"chips": 4_000}, {"chips": 5_000}),
    ("tournaments/{event}/purchases/", {"receipts": [2]}, {"receipts": [1], "chips": 3_000}),
    ("tournaments/{event}/entries/", {"price": "110"}, {"price": "100", "entered": 0}),
    ("tournaments/{event}/entries/", {"entered": 1}, {"entered": 0}),
    ("tournaments/{event}/regulars/", {"price": "110"}, {"price": "100"}),
]


@pytest.mark.parametrize(("route", "stale", "fresh"), API_CASES)
def test_a_program_may_say_what_it_saw(api, route, stale, fresh):
    night = playing()
    (new,) = enter(make_event(), ["Zed"])
    who = {
        "purchases": {"entries": [night.ann.pk]},
        "entries": {"player": new.player_id},
        "regulars": {"players": [new.player_id]},
    }.get(route.split("/")[-2], {})
    address = "/api/v1/" + route.format(ann=night.ann.pk, event=night.event.pk)
    answer = api.post(address, who | stale, format="json")
    assert (answer.status_code, answer.json()["code"]) == (409, "stale")
    assert api.post(address, who | fresh, format="json").status_code == 201
