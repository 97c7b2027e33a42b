import pytest

from tests.cash.desk_helpers import NAMES, finished, undo_last, winnings_now
from tests.factories import enter, in_play, knock_out, make_event
from tournaments.rules.errors import RuleError
from tournaments.services import undo
from tournaments.services.cash import payments
from tournaments.services.cash.cash_closing import alerts_of
from tournaments.services.cash.report import report_of
from tournaments.services.core.change import confirmed
from tournaments.services.entries import purchases, voids
from tournaments.services.events import lifecycle
from tournaments.services.payouts import prize_table
from tournaments.services.payouts.figures import Figures
from tournaments.services.play import agreements, corrections

pytestmark = pytest.mark.django_db


def refusal(action, *args, **options):
    with pytest.raises(RuleError) as caught:
        action(*args, **options)
    return caught.value


def alerts(event):
    event.refresh_from_db()
    return alerts_of(Figures(event))


def test_a_prize_and_bounties_are_paid_once_on_one_slip(cashier):
    _, (ada, *_) = finished(buy_in=125, bounty=25)
    slip = payments.pay(cashier, ada, "transfer")
    assert [(p.number, p.kind, p.amount) for p in slip] == [
        (1, "prize", 26000),
        (1, "bounty", 10000),
    ]
    assert {(p.method, p.cashier) for p in slip} == {("transfer", cashier)}
    assert refusal(payments.pay, cashier, ada).code == "nothing_due"


def test_winnings_can_be_paid_in_parts_but_never_beyond_what_is_due():
    _, (ada, *_) = finished()
    payments.pay(None, ada, amount=6000)
    for amount in (20001, 0, -5):
        assert refusal(payments.pay, None, ada, amount=amount).field == "amount"
    assert payments.pay(None, ada, "card")[0].amount == 20000


def test_a_page_that_showed_another_amount_is_refused():
    event, (ada, *_) = finished()
    payments.pay(None, ada, amount=6000, shown=26000)
    error = refusal(payments.pay, None, ada, amount=6000, shown=26000)
    assert "showed $260, but $200 is due to Ada Quill" in error.detail
    assert event.payments.count() == 1


def test_no_prize_is_paid_from_a_projection_but_a_bounty_is():
    event, (ada, bo, _, di) = in_play(NAMES, close=False, paid_places=4, bounty=25)
    knock_out(event, bo, by=[ada])
    knock_out(event, ada, by=[di])
    assert refusal(payments.pay, None, bo).code == "payouts_projected"
    assert [(p.kind, p.amount) for p in payments.pay(None, ada)] == [("bounty", 2500)]


def test_no_prize_is_paid_while_typed_amounts_miss_the_pool():
    event, (ada, _, _, di) = in_play(NAMES, addon_price=50)
    prize_table.set_amounts(None, event, [16000, 12000, 8000, 4000])
    knock_out(event, di)
    purchases.sell(None, ada, "addon")
    assert refusal(payments.pay, None, di).code == "payouts_unassigned"
    report = report_of(event)
    assert (report.prizes_unassigned, report.difference) == (5000, 0)


def test_a_deal_is_paid_at_once_and_the_rest_when_it_is_won():
    event, (ada, bo, cy, di) = in_play(NAMES, paid_places=2)
    knock_out(event, di, cy)
    agreements.record_agreement(None, event, {ada.pk: 19000, bo.pk: 18000}, 3000)
    assert payments.pay(None, bo)[0].amount == 18000
    assert alerts(event).to_pay == 19000
    knock_out(event, ada)
    assert (winnings_now(bo).due, winnings_now(ada).due) == (3000, 19000)


def test_a_satellite_seat_leaves_the_cash_in_the_box():
    event, (ada, *others) = in_play(NAMES, payout_mode="satellite", seat_value=300)
    knock_out(event, *others)
    payments.pay(None, ada, "ticket")
    payments.pay(None, others[-1])
    report = report_of(event)
    assert (report.prizes_paid, report.cash_expected, report.difference) == (40000, 30000, 0)


def test_a_correction_after_payment_shows_who_is_owed_and_who_was_overpaid():
    event, (ada, bo, cy, _) = finished()
    payments.pay(None, ada)
    payments.pay(None, bo)
    assert not alerts(event)
    corrections.move(None, cy, bo, ahead=True)
    assert (winnings_now(bo).overpaid, winnings_now(cy).due) == (14000, 14000)
    assert alerts(event).overpaid
    assert refusal(payments.take_back, None, cy).code == "not_overpaid"
    payments.take_back(None, bo)
    assert alerts(event).to_pay == 14000
    payments.pay(None, cy)
    assert not report_of(event).unsettled
    assert not alerts(event)


def test_someone_paid_and_then_voided_is_still_asked_for_the_money():
    event, (*_, di) = in_play(NAMES, paid_places=4)
    knock_out(event, di)
    (paid,) = payments.pay(None, di)
    corrections.restore(None, di)
    voids.void_entry(None, di, "Wrong event")
    report = report_of(event)
    assert [(one.entry, one.overpaid) for one in report.unsettled] == [(di, paid.amount)]
    assert report.difference == 0


def test_an_undo_writes_a_reversing_row(cashier):
    event, (ada, *_) = finished()
    (paid,) = payments.pay(cashier, ada)
    undo_last(event, "pay", cashier)
    assert [(p.number, p.incoming, p.reverses) for p in event.payments.all()] == [
        (1, False, None),
        (2, True, paid),
    ]
    assert (winnings_now(ada).due, report_of(event).cash_expected) == (26000, 40000)


def test_a_payment_that_was_taken_back_is_not_undone_as_well():
    event, (_, bo, cy, _) = finished()
    payments.pay(None, bo)
    corrections.move(None, cy, bo, ahead=True)
    payments.take_back(None, bo)
    assert "Slip 2" in refusal(undo_last, event, "pay").detail
    undo_last(event, "take_back")
    undo_last(event, "pay")
    assert winnings_now(bo).paid == 0


def test_a_debt_is_collected_once_and_refunded_the_way_that_it_came():
    event = make_event()
    (entry,) = enter(event, 1, "owed")
    purchase = entry.purchases.get()
    assert (alerts(event).debts, alerts(event).owed) == (1, 10000)
    assert refusal(payments.collect, None, purchase, "comp").field == "method"
    payments.collect(None, purchase, "card")
    assert refusal(payments.collect, None, purchase).code == "not_owed"
    assert not alerts(event)
    voids.void_entry(None, entry, "Went home")
    assert event.voids.get().method == "card"
    assert refusal(undo_last, event, "collect").code == "already_void"
    assert {one.net for one in report_of(event).by_method.values()} == {0}


def test_a_corrected_method_counts_for_whoever_took_the_money(cashier, director):
    event = make_event()
    purchase = enter(event, 1, actor=cashier)[0].purchases.get()
    payments.correct_method(director, purchase, "card")
    assert refusal(payments.correct_method, None, purchase, "card").code == "unchanged"
    assert refusal(payments.correct_method, None, purchase, "comp", shown="cash").code == "stale"
    report = report_of(event)
    assert report.cash_expected == 0
    assert {name: +t.net_by_method for name, t in report.by_cashier.items()} == {
        "cashier": {"card": 10000}
    }


def test_corrections_are_undone_latest_first():
    event = make_event()
    purchase = enter(event, 1)[0].purchases.get()
    payments.correct_method(None, purchase, "owed")
    assert list(payments.debts(event)) == [purchase]
    payments.collect(None, purchase, "transfer")
    assert refusal(undo_last, event, "correct_method").code == "changed_since"
    undo_last(event, "collect")
    assert payments.method_of(purchase) == "owed"
    undo_last(event, "correct_method")
    assert (payments.method_of(purchase), report_of(event).cash_expected) == ("cash", 10000)


def test_the_floor_cannot_pay_or_undo_a_payment_and_closed_books_refuse_everyone(floor):
    event, (ada, bo, *_) = finished()
    assert refusal(payments.pay, floor, ada).code == "forbidden"
    payments.pay(None, ada)
    assert not undo.may_undo(floor, event.history.first())
    with confirmed():
        lifecycle.close_books(None, event)
    assert refusal(payments.pay, None, bo).code == "books_closed"
