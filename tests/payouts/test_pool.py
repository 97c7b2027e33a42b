from decimal import Decimal

import pytest

from tests.factories import enter, in_play, knock_out, make_event
from tournaments.rules.errors import RuleError
from tournaments.services.entries import purchases, registration, voids
from tournaments.services.events import event_setup
from tournaments.services.payouts.figures import Figures

pytestmark = pytest.mark.django_db


def summary(event):
    figures = Figures(event)
    pool = figures.pool
    money = [
        Decimal(minor) / 100 for minor in (pool.gross, pool.fees, pool.overlay, pool.prize_pool)
    ]
    return [*money, len(figures.table.prizes)]


def reenter(event, entries):
    knock_out(event, *entries)
    for entry in entries:
        registration.register(None, event, entry.player)


@pytest.mark.parametrize(
    ("entries", "buy_in", "rake", "guarantee", "paid", "expected"),
    [
        (120, 100, 10, 10_000, 15, [12_000, 1_200, 0, 10_800, 18]),
        (250, 55, 8, 12_000, 12, [13_750, 1_100, 0, 12_650, 30]),
        (60, 40, 5, 2_000, 20, [2_400, 120, 0, 2_280, 12]),
    ],
)
def test_rake_comes_off_the_gross(entries, buy_in, rake, guarantee, paid, expected):
    event = make_event(buy_in=buy_in, rake_percent=rake, guarantee=guarantee, paid_percent=paid)
    enter(event, entries)
    assert summary(event) == expected


def test_reentries_addons_and_an_overlay():
    event, entries = in_play(
        70,
        close=False,
        buy_in=110,
        fixed_fee=10,
        rake_percent=3,
        addon_price=50,
        guarantee=10_000,
        max_reentries=1,
    )
    reenter(event, entries[:14])
    purchases.sell_to_many(None, event, [entry.pk for entry in entries[20:50]], "addon")
    assert summary(event) == [10_740, Decimal("1162.20"), Decimal("422.20"), 10_000, 13]


def test_a_reentry_pays_the_fee():
    event, entries = in_play(20, close=False, buy_in=60, fixed_fee=10, max_reentries=1)
    reenter(event, entries[:5])
    assert summary(event)[:4] == [1_500, 250, 0, 1_250]
    assert (Figures(event).field.entries, Figures(event).field.players) == (25, 20)


def test_a_rebuy_pays_no_fee_and_is_no_entry():
    event, entries = in_play(20, close=False, buy_in=60, fixed_fee=10, rebuy_price=50)
    purchases.sell_to_many(None, event, [entry.pk for entry in entries[:5]], "rebuy")
    assert summary(event)[:4] == [1_450, 200, 0, 1_250]
    assert Figures(event).field.entries == 20


def test_every_part_at_once():
    event = make_event(
        buy_in=150,
        fixed_fee=10,
        bounty=25,
        entry_charity=15,
        addon_price=50,
        rake_percent=5,
        staff_percent=3,
        guarantee=5_000,
        added_money=500,
    )
    entries = enter(event, 40)
    purchases.sell_to_many(None, event, [entry.pk for entry in entries[:20]], "addon")
    pool = Figures(event).pool
    assert (pool.gross, pool.set_aside, pool.fees, pool.staff) == (7000_00, 1600_00, 670_00, 141_90)
    assert (pool.net, pool.overlay, pool.prize_pool) == (4588_10, 411_90, 5500_00)


def test_a_percentage_is_taken_once_of_the_total_and_rounded_down():
    event = make_event(buy_in="0.33", rake_percent=10)
    enter(event, 5)
    assert Figures(event).pool.fees == 16


def test_half_of_each_ticket_and_all_extras_go_to_the_charity():
    event = make_event(
        entry_charity=50, rebuy_price=40, rebuy_charity=40, addon_price=20, addon_charity=20
    )
    first, second = enter(event, 2)
    purchases.sell(None, first, "rebuy")
    purchases.sell(None, second, "addon")
    pool = Figures(event).pool
    assert (pool.charity, pool.prize_pool) == (160_00, 100_00)


def test_the_dealer_addon_goes_wholly_to_staff_and_is_not_raked():
    event = make_event(dealer_addon_price=10, dealer_addon_chips=2_000, rake_percent=10)
    (entry,) = enter(event, 1)
    purchases.sell(None, entry, "dealer_addon")
    figures = Figures(event)
    assert (figures.pool.flat_staff, figures.pool.prize_pool) == (10_00, 90_00)
    assert figures.chips_in_play == 12_000


def test_a_freeroll_pays_the_money_that_the_house_adds():
    event = make_event(buy_in=0, added_money=200)
    enter(event, 10)
    assert sum(Figures(event).table.prizes) == 200_00


def test_voids_and_alternates_do_not_count_and_comps_do():
    event = make_event(capacity=3, addon_price=10)
    first, *_ = enter(event, 3, "comp") + enter(event, 2)
    purchases.sell(None, first, "addon")
    voids.void_entry(None, first, "Wrong person")
    figures = Figures(event)
    assert (figures.field.entries, figures.field.waiting, figures.pool.gross) == (3, 1, 300_00)


def test_a_purchase_keeps_the_price_that_it_was_sold_at():
    event = make_event()
    enter(event, 2)
    event_setup.update_event(None, event, {"buy_in": 120_00, "fixed_fee": 20_00})
    enter(event, 1)
    assert summary(event)[:2] == [320, 20]


def test_after_the_first_sale_changing_a_percentage_needs_a_reason():
    event = make_event()
    event_setup.update_event(None, event, {"rake_percent": 5})
    enter(event, 2)
    with pytest.raises(RuleError, match="needs a reason"):
        event_setup.update_event(None, event, {"rake_percent": 10})
    assert Figures(event).pool.fees == 10_00
    event_setup.update_event(None, event, {"rake_percent": 10}, reason="Typed wrongly")
    assert Figures(event).pool.fees == 20_00
