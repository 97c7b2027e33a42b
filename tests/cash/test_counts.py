"""Counts from two devices, and the order of money rows when the computer's clock goes back."""

from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from tests.cash.desk_helpers import finished, undo_last
from tests.factories import enter, in_play
from tournaments.services.cash import cash_counts, payments
from tournaments.services.cash.ledger import ledger_of
from tournaments.services.cash.report import report_of
from tournaments.services.entries import voids

pytestmark = pytest.mark.django_db


def save(web, event, **typed):
    """As a browser would: every box of the page, with what was typed over it."""
    url = reverse("cash-report", args=[event.pk])
    drawn = {box.name: box.value() or "" for box in web.get(url).context["form"]}
    return lambda: web.post(url, drawn | typed, follow=True)


def test_saving_the_chips_keeps_the_float_and_cash_from_another_device(web):
    event, _ = in_play(4)
    press = save(web, event, chips="40k")
    cash_counts.record_count(None, event, opening_float=50_00, cash=445_00)
    page = press().text
    assert "Saved: chips counted." in page
    assert "the count is $5 short" in page
    report = report_of(event)
    assert (report.opening_float, report.cash_counted, report.chips_counted) == (5000, 44500, 40000)


def test_saving_the_chips_does_not_date_an_old_cash_count_anew(web):
    event, (ada, bo, *_) = finished()
    save(web, event, cash="400")()
    payments.pay(None, ada)
    payments.pay(None, bo)
    page = save(web, event, chips="40k")().text
    assert "cash has moved since the count" in page
    assert "$400 over" not in page


def test_an_empty_form_saves_nothing(web):
    event, _ = in_play(2)
    assert save(web, event)().status_code == 400
    assert not event.cash_counts.exists()


def test_the_api_keeps_what_is_left_out_and_withdraws_what_is_null(api):
    event, _ = in_play(2)
    url = f"/api/v1/tournaments/{event.pk}/counts/"
    api.post(url, {"cash": "195", "chips": 100}, format="json")
    answer = api.post(url, {"chips": None}, format="json").json()
    assert (answer["cash_counted"], answer["chips_counted"]) == ("195.00", None)
    undo_last(event, "cash_count")
    assert report_of(event).chips_counted == 100


def test_money_rows_keep_their_order_when_the_clock_goes_back():
    event, _ = in_play(2, close=False)
    (late,) = enter(event, 1, "owed")
    cash_counts.record_count(None, event, cash=200_00)
    assert not report_of(event).count_is_stale
    payments.collect(None, late.purchases.get())
    voids.void_entry(None, late, "Left")
    enter(event, 1)
    now = timezone.now()
    event.payments.update(created_at=now - timedelta(hours=1))
    event.voids.update(created_at=now - timedelta(hours=2))
    event.purchases.filter(number=4).update(created_at=now - timedelta(hours=3))
    kinds = [line.kind for line in ledger_of(event)]
    assert kinds == ["sale"] * 3 + ["collection"] * 2 + ["refund", "sale"]
    assert report_of(event).count_is_stale
