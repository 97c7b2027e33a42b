"""Optional bounties that anyone can win, and that can be bought after the entry."""

from decimal import Decimal

import pytest

from tests.factories import enter, knock_out, make_event, refused, undo_kind, undo_last
from tests.seasons.leagues import make_season
from tournaments.models import Method
from tournaments.services.cash.report import report_of
from tournaments.services.entries import purchases, registration, registration_window, voids
from tournaments.services.events import event_setup, lifecycle
from tournaments.services.payouts.figures import Figures
from tournaments.services.play import eliminations

pytestmark = pytest.mark.django_db


def night(**settings):
    """Ann and Bo have a bounty of $10. Cy and Di have none. Registration is open."""
    event = make_event(buy_in=30, bounty=10, bounty_optional=True, **settings)
    paid = enter(event, ["Ann Paid", "Bo Paid"])
    without = [
        registration.register_new(None, event, name=name, bounty=False)
        for name in ("Cy Without", "Di Without")
    ]
    lifecycle.start(None, event)
    return event, *paid, *without


def won(event, *entries):
    event.refresh_from_db()
    assert report_of(event).difference == 0
    return [Figures(event).bounties.won[entry.pk] for entry in entries]


def heads(event, *entries):
    return [Figures(event).bounties.heads.get(entry.pk, 0) for entry in entries]


def buy(entry, method="cash"):
    return purchases.sell(None, entry, "late_bounty", method)


@pytest.mark.parametrize("progressive", [False, True])
def test_a_winner_with_no_bounty_takes_it_all_in_cash(progressive):
    event, ann, _, cy, di = night(bounty_for_anyone=True, progressive=progressive)
    knock_out(event, ann, by=[cy])
    assert (won(event, ann, cy), heads(event, cy)) == ([0, 10_00], [0])
    knock_out(event, cy)  # They still have no bounty, so nobody need be named.
    assert won(event, cy, di) == [10_00, 0]


def test_in_a_split_pot_only_a_winner_with_a_bounty_adds_to_their_own():
    event, ann, bo, cy, _ = night(bounty_for_anyone=True, progressive=True)
    knock_out(event, ann, by=[bo, cy])
    assert (won(event, bo, cy), heads(event, bo, cy)) == ([2_50, 5_00], [12_50, 0])


def test_who_can_win_is_fixed_by_the_first_knockout_and_needs_an_optional_bounty():
    event, ann, _, cy, _ = night()
    knock_out(event, ann, by=[cy])
    with refused("how they are paid is fixed"):
        event_setup.update_event(None, event, {"bounty_for_anyone": True})
    with refused("only for a bounty that players may leave out"):
        make_event(bounty=10, bounty_for_anyone=True)


@pytest.mark.parametrize("method", Method.values)
def test_a_late_bounty_is_a_sale_that_leaves_the_prizes_and_chips_alone(method):
    event, _, _, cy, _ = night(fixed_fee=2, rake_percent=10)
    before = Figures(event)
    pool, chips = before.pool, before.chips_in_play
    sold = buy(cy, method)
    event.refresh_from_db()
    after = Figures(event)
    assert (sold.number, sold.price, sold.bounty, sold.method) == (5, 10_00, 10_00, method)
    assert (after.pool.prize_pool, after.chips_in_play) == (pool.prize_pool, chips)
    assert (after.pool.bounties, heads(event, cy), won(event, cy)) == (30_00, [10_00], [0])
    undo_last(event)
    assert (Figures(event).pool, heads(event, cy)) == (pool, [0])


@pytest.mark.parametrize(
    ("for_anyone", "first", "second"),
    [(False, [10_00, 0], [10_00, 5_00]), (True, [0, 10_00], [0, 15_00])],
)
def test_a_late_bounty_counts_only_in_later_knockouts(for_anyone, first, second):
    event, ann, bo, cy, _ = night(bounty_for_anyone=for_anyone, progressive=True)
    knock_out(event, ann, by=[cy])
    buy(cy)
    assert (won(event, ann, cy), heads(event, cy)) == (first, [10_00])
    knock_out(event, bo, by=[cy])
    assert (won(event, ann, cy), heads(event, cy)) == (second, [15_00])
    with refused("a bounty is due"):
        knock_out(event, cy)


def test_who_cannot_buy_one():
    event, ann, _, cy, di = night()
    buy(cy)
    for entry in (ann, cy):
        with refused("already has a bounty"):
            buy(entry)
    knock_out(event, di)
    with refused("already out"):
        buy(di)
    undo_last(event)
    registration_window.close_registration(None, event)
    with refused("only while registration is open"):
        buy(di)
    (entry,) = enter(make_event(bounty=10), 1)
    with refused("no optional bounty"):
        buy(entry)


@pytest.mark.parametrize("how", ["wins", "loses", "forfeits"])
def test_a_late_bounty_that_has_counted_cannot_be_taken_back(how):
    event, ann, _, cy, _ = night()
    sold = buy(cy)
    if how == "wins":
        knock_out(event, ann, by=[cy])
    elif how == "loses":
        knock_out(event, cy, by=[ann])
    else:
        eliminations.remove(None, cy, "forfeit")
    with refused("Undo the knockout first"):
        voids.void_purchase(None, sold, "Mistake")
    with refused("Undo the knockout first"):
        undo_kind(event, "sell")
    undo_last(event)
    voids.void_purchase(None, sold, "Mistake")
    assert heads(event, cy) == [0]


def test_undoing_a_void_changes_no_knockout_and_gives_no_second_bounty():
    event, ann, _, cy, _ = night()
    voids.void_purchase(None, buy(cy), "Mistake")
    knock_out(event, ann, by=[cy])
    with refused("Sell the bounty again"):
        undo_kind(event, "void")
    undo_last(event)
    buy(cy)
    with refused("has bought another bounty since"):
        undo_kind(event, "void")
    undo_kind(event, "sell")
    undo_kind(event, "void")
    assert heads(event, cy) == [10_00]


def test_an_entry_with_a_late_bounty_is_voided_and_brought_back_whole():
    event, _, _, cy, _ = night()
    buy(cy)
    assert sum(void.purchase.price for void in voids.void_entry(None, cy, "Ill")) == 30_00
    undo_last(event)
    assert (heads(event, cy), won(event, cy)) == ([10_00], [0])


def test_an_entry_gives_the_fund_and_the_house_the_same_whenever_its_bounty_is_bought():
    event, ann, _, cy, _ = night(
        season=make_season(), season_fund_percent=Decimal(10), rake_percent=5
    )
    late = cy.purchases.get().split + buy(cy).split
    assert late == ann.purchases.get().split
    assert (late.fund, late.to_prizes) == (3_00, 17_00)
    event_setup.update_event(None, event, {"rake_percent": Decimal(10)}, reason="Agreed")
    voids.void_entry(None, cy, "Mistake")
    undo_last(event)
    pool = Figures(event).pool
    assert (pool.to_fund, pool.fees, pool.prize_pool) == (11_00, 6_90, 62_10)
    assert report_of(event).difference == 0
