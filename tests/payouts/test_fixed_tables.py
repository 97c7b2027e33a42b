"""A table that 1.1.0 fixed keeps its rounding through corrections and undos."""

from decimal import Decimal

import pytest

from icm.services.deals import accept_deal, propose_deal
from tests.factories import in_play, knock_out, undo_kind
from tournaments.services.core.change import confirmed
from tournaments.services.entries import registration_window, voids
from tournaments.services.events import event_setup
from tournaments.services.payouts import prize_table
from tournaments.services.payouts.figures import Figures
from tournaments.services.payouts.prize_table import note_older_tables, tier_rows
from tournaments.services.play import corrections

pytestmark = pytest.mark.django_db
AS_FIXED = (18000, 17000, 10000, 5000)


def fixed_by_the_last_release():
    event, entries = in_play(5, buy_in=110, bounty=10, rounding_unit=10)
    prize_table.set_percentages(None, event, [Decimal(n) for n in (35, 35, 20, 10)])
    event.payout_versions.update(stands_for=None)
    last = event.payout_versions.filter(pk=event.payout_versions.last().pk)
    last.update(tiers=tier_rows(AS_FIXED))
    note_older_tables()
    return event, entries


def prizes(event):
    event.refresh_from_db()
    return Figures(event).table.prizes


def test_corrections_that_leave_the_pool_alone_make_no_new_version():
    event, entries = fixed_by_the_last_release()
    versions = event.payout_versions.count()
    with confirmed():
        knock_out(event, entries[4], by=entries[:1])
        corrections.restore(None, entries[4])
        accept_deal(None, propose_deal(None, event, method="even"))
        undo_kind(event, "deal")
        registration_window.reopen_registration(None, event, "A friend was on the way")
        registration_window.close_registration(None, event)
        event_setup.update_event(None, event, {"seats_per_table": 10})
    assert (prizes(event), event.payout_versions.count()) == (AS_FIXED, versions)


def test_a_new_pool_or_plan_is_rounded_afresh_and_its_undo_brings_the_fixed_table_back():
    event, entries = fixed_by_the_last_release()
    with confirmed():
        voids.void_entry(None, entries[4], "Never played")
        assert prizes(event) == (14000, 14000, 8000, 4000)
        undo_kind(event, "void")
        assert prizes(event) == AS_FIXED
        prize_table.set_percentages(None, event, [Decimal(n) for n in (50, 30, 20)])
        assert prizes(event) == (25000, 15000, 10000)
        undo_kind(event, "payouts")
    assert prizes(event) == AS_FIXED
