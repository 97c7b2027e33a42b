"""The computer's clock may be set back at any time."""

from datetime import timedelta

import pytest
from django.utils import timezone

from tests.factories import in_play, refused
from tournaments.services.cash import payments
from tournaments.services.entries import (
    registration_window,
)
from tournaments.services.floor import clock
from tournaments.services.play import agreements

pytestmark = pytest.mark.django_db


def test_the_level_carries_on_and_registration_stays_closed(time_machine):
    time_machine.move_to(timezone.now(), tick=False)
    event, _ = in_play(3, close=False, late_registration_level=1)
    time_machine.shift(timedelta(minutes=25))
    assert not registration_window.close_registration_if_due(event).registration_open
    time_machine.shift(timedelta(hours=-1))
    assert not registration_window.close_registration_if_due(event).registration_open
    time_machine.shift(timedelta(minutes=5))
    now = clock.read_clock(event.current_flight)
    assert (now.level, now.face) == (2, "10:00")


def test_a_paid_deal_still_cannot_be_undone(time_machine):
    time_machine.move_to(timezone.now(), tick=False)
    event, (a, b) = in_play(2)
    deal = agreements.record_agreement(None, event, {a.pk: 120_00, b.pk: 80_00})
    time_machine.shift(timedelta(hours=-1))
    payments.pay(None, a)
    with refused("has been paid under this deal"):
        agreements.undo_agreement(None, deal)
