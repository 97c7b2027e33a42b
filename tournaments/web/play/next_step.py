"""The likeliest next step of an event, which is the console's one bright button."""

from tournaments.models import Tournament
from tournaments.services.cash.cash_closing import Alerts
from tournaments.services.payouts.figures import Figures

# A field that fits round one table is finished in one sitting.
_ONE_TABLE = 10


def next_step(figures: Figures, alerts: Alerts | None) -> str:
    """The step's name in `play/_stage.html`, or "" where a notice on the page holds the step."""
    event, flight, field = figures.tournament, figures.flight, figures.flight_field
    if event.is_over:
        return _after_play(event, alerts)
    if flight.awaits_draw or flight.ended_at:
        return ""
    if not flight.started_at:
        return "add_players" if field.left < 2 and flight.takes_entries else "start"
    if flight.takes_entries:
        is_timed = flight.registration == Tournament.Registration.OPEN and flight.last_entry_level
        if not is_timed or field.left < 2:
            return "close_registration"
    return "knock_out" if field.left > 1 else ""


def _after_play(event: Tournament, alerts: Alerts | None) -> str:
    if event.status == Tournament.Status.CLOSED:
        return "" if event.cancelled else "results"
    if event.cancelled:
        return "refunds"
    if alerts and alerts.debts:
        return "settle_up"
    return "pay_out" if alerts else "close_books"


def offers_bagging(figures: Figures) -> bool:
    """An event with flights bags. So may a large one-night field that is running out of time."""
    event = figures.tournament
    if not figures.flight.started_at or event.is_over:
        return False
    is_large = figures.field.players > _ONE_TABLE and not event.registration_open
    return event.has_flights or is_large
