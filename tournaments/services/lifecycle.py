"""Publishing and starting an event, and closing its books."""

from typing import Any

from django.utils import timezone

from tournaments.models import Tournament
from tournaments.rules.errors import RuleError
from tournaments.rules.names import clean_reason
from tournaments.services import clock, payouts, seating
from tournaments.services.change import Actor, Change, Duty, changing
from tournaments.services.figures import Figures

Status = Tournament.Status


def publish(actor: Actor, tournament: Tournament) -> None:
    """Opens the public page. Publishing again dates the payout table as it now stands."""
    with changing(actor, tournament, Duty.DIRECT) as change:
        if tournament.registration_open:
            payouts.save_version(change, "Published")
        if tournament.published_at:
            change.log("republish", "Published the structure sheet again")
        else:
            change.set(published_at=timezone.now())
            change.log("publish", "Published the structure sheet", undo={})


def start(actor: Actor, tournament: Tournament) -> None:
    with changing(actor, tournament, Duty.FLOOR) as change:
        if tournament.started_at:
            raise RuleError("already_started", "The event has already started.")
        change.set(started_at=timezone.now())
        seating.draw_seats(tournament)
        clock.start_clock(tournament)
        change.log("start", "Drew the seats and started the clock", undo={})


def close_books(actor: Actor, tournament: Tournament) -> None:
    with changing(actor, tournament, Duty.DIRECT) as change:
        if tournament.status != Status.FINISHED:
            raise RuleError("not_finished", "The books can be closed once the event has finished.")
        figures = Figures(tournament)
        if figures.field.waiting:
            raise RuleError("alternates_waiting", "Refund the alternates before closing the books.")
        payouts.refuse_if_unassigned(figures)
        change.set(status=Status.CLOSED)
        change.log("close_books", "Closed the books")


def reopen_books(actor: Actor, tournament: Tournament, reason: str) -> None:
    reason = clean_reason(reason)
    with changing(actor, tournament, Duty.DIRECT, even_if_closed=True) as change:
        if tournament.status != Status.CLOSED:
            raise RuleError("books_open", "The books of this event are not closed.")
        change.set(status=Status.FINISHED)
        change.log("reopen_books", "Reopened the books", reason=reason)


def _unpublish(change: Change, data: dict[str, Any]) -> None:
    change.set(published_at=None)


def _unstart(change: Change, data: dict[str, Any]) -> None:
    tournament = change.tournament
    payouts.refuse_after_deal(tournament)
    if tournament.eliminations.exists():
        raise RuleError("in_play", "Players have gone out since the start. Undo that first.")
    change.set(started_at=None)
    seating.clear_seats(tournament)
    clock.reset_clock(tournament)


UNDO_DUTY = Duty.DIRECT
UNDOERS = {"publish": _unpublish, "start": _unstart}
