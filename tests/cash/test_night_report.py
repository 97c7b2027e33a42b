import csv
import io

import pytest
from django.urls import reverse

from tests.cash.desk_helpers import finished, pages_of, text_of, undo_last
from tests.factories import enter, in_play, knock_out, make_event
from tournaments.models import AgreedPrize, Agreement, PayoutVersion, Purchase
from tournaments.services.cash import cash_counts, payments
from tournaments.services.cash import report as reporting
from tournaments.services.cash.ledger import ledger_of
from tournaments.services.cash.report import report_of
from tournaments.services.entries import purchases, voids
from tournaments.services.play import eliminations

pytestmark = pytest.mark.django_db


def test_an_event_with_every_part_adds_up(cashier):
    event = make_event(
        buy_in=150,
        fixed_fee=10,
        bounty=25,
        entry_charity=15,
        addon_price=50,
        rake_percent=5,
        staff_percent=3,
        guarantee=5000,
        added_money=500,
    )
    entries = enter(event, 30, actor=cashier) + enter(event, 7, "card")
    entries += enter(event, 2, "owed") + enter(event, 1, "comp")
    purchases.sell_to_many(cashier, event, [entry.pk for entry in entries[:20]], "addon")
    report = report_of(event)
    assert (report.money_in, report.owed_by_players, report.comps) == (655000, 30000, 15000)
    assert (report.fees, report.staff, report.charity) == (67000, 14190, 60000)
    assert (report.overlay, report.added, report.prizes_to_come) == (41190, 50000, 550000)
    assert (report.bounties_on_heads, report.total_in, report.total_out) == (100000, 791190, 791190)
    assert {kind: t.money_in for kind, t in report.by_kind.items()} == {
        "entry": 600000,
        "addon": 100000,
    }
    assert report.cash_expected == report.by_cashier["cashier"].net == 550000
    assert report.house_result == 67000 - 15000 - 41190 - 50000


def test_an_alternates_money_is_held_outside_the_pool():
    event = make_event(capacity=2)
    enter(event, 3)
    report = report_of(event)
    assert (report.held_for_alternates, report.prize_pool, report.difference) == (10000, 20000, 0)
    assert (report.cash_expected, report.chips_issued) == (30000, 20000)


def _invent_a_share(event):
    deal = Agreement.objects.create(tournament=event)
    AgreedPrize.objects.create(agreement=deal, entry=event.entries.all()[1], amount=9, chips=1)


@pytest.mark.parametrize(
    "damage",
    [
        lambda event: Purchase.objects.filter(number=1).update(price=10001),
        lambda event: PayoutVersion.objects.update(pool=39999, tiers=[[1, 1, 39999]]),
        _invent_a_share,
    ],
)
def test_records_that_disagree_do_not_balance(damage, web):
    event, _ = finished()
    assert report_of(event).difference == 0
    damage(event)
    assert report_of(event).difference != 0
    assert "do not balance" in web.get(reverse("cash-report", args=[event.pk])).text


def test_a_sale_made_while_the_report_is_read_does_not_unbalance_it(monkeypatch):
    event = make_event()
    enter(event, 2)

    def read_then_sell(tournament):
        lines = ledger_of(tournament)
        if len(lines) == 2:
            enter(type(event).objects.get(pk=event.pk), 1)
        return lines

    monkeypatch.setattr(reporting, "ledger_of", read_then_sell)
    report = report_of(event)
    assert (report.money_in, report.difference) == (30000, 0)


def test_the_count_is_set_against_the_box_and_the_chips_in_play():
    event, entries = in_play(4, paid_places=4)
    eliminations.remove(None, entries[0], "forfeit", chips=7000)
    cash_counts.record_count(None, event, opening_float=5000, cash=44500, chips=33100)
    report = report_of(event)
    assert (report.cash_expected, report.cash_difference) == (45000, -500)
    assert (report.chips_issued, report.chips_removed, report.chips_difference) == (
        40000,
        7000,
        100,
    )
    assert not report.count_is_stale
    payments.pay(None, entries[0])
    assert report_of(event).count_is_stale
    undo_last(event, "cash_count")
    assert report_of(event).cash_difference is None


def test_the_ledger_has_every_line_in_order():
    event, (ada, bo, cy) = in_play(["Ada", "Bo", "Cy"], addon_price=50)
    payments.collect(None, purchases.sell(None, ada, "addon", "owed"), "card")
    voids.void_purchase(None, purchases.sell(None, bo, "addon"), "Changed his mind")
    knock_out(event, cy, bo)
    payments.pay(None, ada)
    undo_last(event, "pay")
    assert [(one.what, one.method, one.amount, one.note) for one in ledger_of(event)][3:] == [
        ("Add-on", "owed", 5000, ""),
        ("Add-on collected", "owed", -5000, ""),
        ("Add-on collected", "card", 5000, ""),
        ("Add-on", "cash", 5000, ""),
        ("Add-on refunded", "cash", -5000, "Changed his mind"),
        ("Prize", "cash", -35000, ""),
        ("Prize", "cash", 35000, "Undoes slip 2"),
    ]


def test_the_screen_the_pdf_and_the_csv_give_the_same_figures(web):
    event, (ada, *_) = finished(buy_in=110, fixed_fee=10)
    payments.pay(None, ada)
    screen, pdf, table = (
        web.get(reverse(name, args=[event.pk]))
        for name in ("cash-report", "cash-report-pdf", "cash-report-csv")
    )
    rows = list(csv.reader(io.StringIO(table.content.decode("utf-8-sig"))))
    assert ["Cash box", "Should be in the box", "Amount", "180.00", "USD"] in rows
    assert ["Cash box", "Cash paid out", "Amount", "-260.00", "USD"] in rows
    assert ["Still owed", "Bo Tarn: winnings", "The house owes", "140.00", "USD"] in rows
    assert rows[-1][3] == "0.00"
    for text in (screen.text, text_of(pdf)):
        for figure in ("$440.00", "$180.00", "$140.00", "40,000", "The books balance"):
            assert figure in text
    assert len(pages_of(pdf)) == 1


def test_a_name_stays_text_in_every_form_of_the_report(web):
    event = make_event()
    enter(event, ["=1+1 <b>Ace</b>"], "owed")
    assert "'=1+1 <b>Ace</b>" in web.get(reverse("cash-report-csv", args=[event.pk])).text
    assert "=1+1 <b>Ace</b>" in text_of(web.get(reverse("cash-report-pdf", args=[event.pk])))
    assert "<b>Ace" not in web.get(reverse("cash-report", args=[event.pk])).text


@pytest.mark.parametrize(
    ("counted", "verdict"),
    [
        ("190", "the box is $10 short"),
        ("200.50", "the box is $0.50 over"),
        ("200", "books balance"),
    ],
)
def test_the_verdict_takes_in_the_count_of_the_box(web, counted, verdict):
    event = make_event()
    enter(event, 2)
    page = reverse("cash-report", args=[event.pk])
    assert verdict in web.post(page, {"cash": counted}, follow=True).text


def test_the_ledger_tells_namesakes_apart():
    event, (first, second) = in_play(["Ada Abacus", "Ada Abacus"])
    knock_out(event, first)
    payments.pay(None, second)
    names = [line.player for line in ledger_of(event)]
    assert names == ["Ada Abacus", "Ada Abacus (2)", "Ada Abacus (2)"]


def test_a_bad_count_is_refused_and_stays_typed(web):
    event = make_event()
    page = reverse("cash-report", args=[event.pk])
    answer = web.post(page, {"cash": "lots", "chips": "350k"})
    assert answer.status_code == 400
    assert 'value="350k"' in answer.text
    assert web.post(page, {"cash": ""}).status_code == 400
    assert not event.cash_counts.exists()
    assert "Difference: over" in web.post(page, {"cash": "1,200.50"}, follow=True).text
    assert event.cash_counts.get().cash == 120050
