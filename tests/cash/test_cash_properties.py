"""Random nights at the desk, in every format. The report must balance after each step."""

import random
from contextlib import suppress
from decimal import Decimal

import pytest

from tests.factories import enter, make_event
from tournaments.models import Method
from tournaments.rules.errors import RuleError
from tournaments.services import undo
from tournaments.services.cash import payments
from tournaments.services.cash.report import report_of
from tournaments.services.cash.winnings import all_winnings, balances_of, winnings_of
from tournaments.services.entries import purchases, registration, registration_window, voids
from tournaments.services.events import lifecycle
from tournaments.services.payouts import prize_table
from tournaments.services.payouts.figures import Figures
from tournaments.services.play import agreements, corrections, eliminations, pot_winners, rebuys

FORMATS = {
    "plain": {"fixed_fee": 10, "rake_percent": Decimal("3.3"), "guarantee": 900},
    "progressive": {"bounty": "25.01", "progressive": True, "staff_percent": 3, "added_money": 7},
    "fixed bounty with alternates": {"bounty": 25, "capacity": 5},
    "satellite": {"payout_mode": "satellite", "seat_value": 330},
    "charity": {"entry_charity": 50, "addon_charity": 30, "dealer_addon_price": 5},
    "freeroll in yen": {"buy_in": 0, "added_money": 10_001, "currency": "JPY"},
}


def steps(event, dice):
    """Each is tried blind, so many are refused."""

    def some(rows):
        found = list(rows.all())
        if not found:
            raise RuleError("none", "Nothing to choose from.")
        return dice.choice(found)

    def method():
        return dice.choice(Method.values)

    def knockout():
        out, by = some(event.entries.active()), some(event.entries.active())
        eliminations.eliminate(None, event, [eliminations.Out(out.pk, by=[by.pk])])

    def deal():
        players = list(event.entries.active().values_list("pk", flat=True)) or [0]
        total = sum(agreements.remaining_prizes(Figures(event)))
        share = total // (len(players) + 1)
        shares, left = dict.fromkeys(players, share), total - share * len(players)
        if dice.random() < 0.5:
            shares[players[0]], left = share + left, 0
        agreements.record_agreement(None, event, shares, left)

    def type_amounts():
        pool = Figures(event).pool.prize_pool
        prize_table.set_amounts(None, event, [pool - pool // 3, pool // 3])

    def pay():
        winners = [one.entry for one in all_winnings(Figures(event))] or [some(event.entries)]
        payments.pay(None, dice.choice(winners), amount=dice.choice([None, None, 7]))

    def take_back():
        for one in all_winnings(Figures(event)):
            if one.overpaid:
                payments.take_back(None, one.entry, "card")

    def out():
        return some(event.entries.filter(status="out"))

    return [
        *[knockout, pay] * 4,
        deal,
        type_amounts,
        take_back,
        lambda: enter(event, 1, method()),
        lambda: registration.register(None, event, out().player, method()),
        lambda: purchases.sell(None, some(event.entries.active()), "addon", method()),
        lambda: purchases.sell(None, some(event.entries.active()), "dealer_addon", method()),
        lambda: voids.void_purchase(None, some(event.purchases), "Mistake"),
        lambda: payments.collect(None, some(payments.debts(event))),
        lambda: payments.correct_method(None, some(event.purchases), method()),
        lambda: eliminations.remove(None, some(event.entries.active()), "forfeit"),
        lambda: corrections.restore(None, out()),
        lambda: corrections.move(None, out(), out(), ahead=True),
        lambda: registration_window.reopen_registration(None, event, "Late bus"),
        *[lambda: registration_window.close_registration(None, event)] * 3,
        *[lambda: undo.undo(None, some(event.history.exclude(undo=None)[:6]))] * 3,
    ]


@pytest.mark.parametrize("name", FORMATS)
def test_the_report_balances_after_every_step(db, name):
    dice = random.Random(name)
    event = make_event(paid_places=3, max_reentries=None, addon_price=30, **FORMATS[name])
    assert report_of(event).difference == 0
    enter(event, 5)
    enter(event, 2, "owed")
    lifecycle.start(None, event)
    for _ in range(36):
        with suppress(RuleError):
            dice.choice(steps(event, dice))()
        report = report_of(event)
        assert report.difference == 0
        assert report.owed_by_players == sum(purchase.price for purchase in report.debts)
        assert all(takings.money_in >= 0 for takings in report.by_method.values())
        figures = Figures(event)
        balances = balances_of(figures, with_bounties=True)
        assert sum(one.due for one in balances) == report.owed_to_players
        assert sum(one.overpaid for one in balances) == report.overpaid
        for one in all_winnings(figures)[:2]:
            alone = winnings_of(figures, one.entry)
            assert (alone.place, alone.due, alone.overpaid) == (one.place, one.due, one.overpaid)
    assert event.payments.exists()


@pytest.mark.parametrize("seed", range(3))
def test_a_rebuy_with_a_bounty_moves_no_money_whatever_was_corrected(db, seed):
    dice = random.Random(seed)
    terms = {"bounty": 8, "rebuy_price": 25, "rebuy_bounty": 6, "max_rebuys": None}
    event = make_event(buy_in=25, progressive=True, **terms)
    enter(event, 7)
    lifecycle.start(None, event)
    for turn in range(6):
        while len(playing := list(event.entries.active())) > 4:
            out, by = dice.sample(playing, 2)
            eliminations.eliminate(None, event, [eliminations.Out(out.pk, by=[by.pk])])
        if turn == 0 and seed % 2:
            event.eliminations.update(revision=None)  # as release 1.1.0 recorded them
        one, other = dice.sample(list(event.entries.filter(status="out")), 2)
        corrections.move(None, one, other, ahead=True)
        with suppress(RuleError):
            pot_winners.change_pot_winners(None, other, [one.pk])
        before = Figures(event).bounties
        rebuys.sell(None, one, "rebuy")
        after = Figures(event).bounties
        assert (after.won, after.heads) == (before.won, before.heads | {one.pk: 6_00})
        assert report_of(event).difference == 0
