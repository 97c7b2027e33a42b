"""Money rows and counts from 1.0.0 have no revision, and still take their place."""

from datetime import timedelta

import pytest

from tests.releases.test_released_data import director  # noqa: F401 (restores the release)
from tournaments.models import Tournament
from tournaments.services.cash import cash_counts, payments
from tournaments.services.cash.ledger import ledger_of
from tournaments.services.cash.report import report_of
from tournaments.services.events import lifecycle

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("director")]


def test_old_rows_keep_their_order_and_new_ones_follow_whatever_their_time():
    closed, in_play = Tournament.objects.order_by("pk")[:2]
    old = ledger_of(in_play)
    assert {line.revision for line in old} == {None}
    assert [line.at for line in old] == sorted(line.at for line in old)
    payments.collect(None, payments.debts(in_play).get())
    in_play.payments.exclude(revision=None).update(created_at=old[0].at - timedelta(days=1))
    *before, off, onto = ledger_of(in_play)
    assert (before, off.method, onto.method) == (old, "owed", "cash")

    counted = report_of(closed)
    assert (counted.cash_counted, counted.count_is_stale) == (249_88, False)
    lifecycle.reopen_books(None, closed, "Recount")
    cash_counts.record_count(None, closed, chips=5)
    report = report_of(closed)
    assert (report.opening_float, report.cash_counted) == (counted.opening_float, 249_88)
    assert report.chips_counted == 5
