"""One ten-player night, taken through each of its stages."""

from tests.factories import enter, knock_out
from tournaments.services.cash import payments
from tournaments.services.entries import registration_window
from tournaments.services.events import lifecycle
from tournaments.services.play.stacks import record_stacks

HOME_GAME = {"buy_in": 20, "paid_places": 3, "seats_per_table": 10}


def through_the_night(event):
    """Yields the name of each stage, once the event has reached it."""
    yield "empty"
    entries = enter(event, 10)
    yield "players in"
    lifecycle.start(None, event)
    yield "in play"
    registration_window.close_registration(None, event)
    yield "registration closed"
    knock_out(event, *entries[:2:-1])
    yield "final table"
    record_stacks(None, event, zip([e.pk for e in entries], [50_000, 30_000, 20_000], strict=False))
    yield "counted"
    knock_out(event, entries[2], entries[1])
    yield "finished"
    for entry in entries[:3]:
        payments.pay(None, entry)
    yield "paid"
    lifecycle.close_books(None, event)
    yield "closed"
