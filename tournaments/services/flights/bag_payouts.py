"""Keeps a payout table that depends on the bags up to date. See `change.invariants`."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from tournaments.models import Tournament
from tournaments.services.core.change import Change, deal_in_force
from tournaments.services.payouts import prize_table


@contextmanager
def payouts_follow_the_bags(change: Change) -> Iterator[None]:
    """Registration closes before the last bag is sealed, so the fixed table may have to change.

    A bag, a knockout, a forfeit or an undo can each end a flight, or set it going again.
    """
    event = change.tournament
    if change.cash_only or not (event.pay_every_bag or event.surrendered_bag_prize):
        yield
        return
    before = _day_one(event)
    yield
    if _day_one(event) != before and not (event.registration_open or deal_in_force(event)):
        prize_table.save_version(change, "The bags have changed")


def _day_one(event: Tournament) -> list[Any]:
    flights = [flight for flight in event.flight_list if flight.day == 1]
    endings = [(one.pk, bool(one.ended_at), one.advance_percent) for one in flights]
    return [event.places_pending, *endings]
