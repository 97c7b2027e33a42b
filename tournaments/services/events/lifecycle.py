"""Publishing and starting an event, and closing its books."""

from collections.abc import Collection
from typing import Any

from django.utils import timezone

from tournaments.models import Flight, Player, Tournament
from tournaments.rules.errors import RuleError
from tournaments.rules.names import clean_reason
from tournaments.services.cash.cash_closing import open_items
from tournaments.services.cash.report import report_of
from tournaments.services.core.actions import Action
from tournaments.services.core.change import Actor, Change, Duty, changing
from tournaments.services.entries import alternates
from tournaments.services.entries.excluded_entrants import unseated_warnings
from tournaments.services.entries.flight_rules import barred_players, refuse_if_carried_on
from tournaments.services.entries.waiting_list import keeps_places
from tournaments.services.floor import clock, seating
from tournaments.services.floor.venue_tables import seated_elsewhere
from tournaments.services.payouts import prize_table
from tournaments.services.payouts.figures import Figures
from tournaments.services.play.ticket_prizes import refuse_if_short

REPUBLISH = Action("republish", Duty.DIRECT)
PUBLISH = Action("publish", Duty.DIRECT, undo_duty=Duty.DIRECT)
DRAW_SEATS = Action("draw_seats", Duty.FLOOR, undo_duty=Duty.FLOOR, of_flight=True)
START_EVENT = Action("start", Duty.FLOOR, undo_duty=Duty.DIRECT, of_flight=True)
CLOSE_BOOKS = Action("close_books", Duty.DIRECT, if_cancelled=True, cash_only=True)
REOPEN_BOOKS = Action("reopen_books", Duty.DIRECT, cash_only=True, if_closed=True)


Status = Tournament.Status
_MOST_NAMED = 10


def publish(actor: Actor, tournament: Tournament) -> None:
    """Opens the public page. Publishing again dates the payout table as it now stands."""
    with changing(actor, tournament, PUBLISH) as change:
        if tournament.registration_open:
            prize_table.save_version(change, "Published")
        if tournament.published_at:
            change.log(REPUBLISH, "Published the structure sheet again")
        else:
            change.set(published_at=timezone.now())
            change.log(PUBLISH, "Published the structure sheet", undo={})


def draw_seats(actor: Actor, tournament: Tournament, *, flight: Flight | None = None) -> None:
    """Draws the seats before the start, so that players are seated for level 1."""
    with changing(actor, tournament, DRAW_SEATS, flight=flight) as change:
        flight = change.flight
        _refuse_unless_playable(flight)
        if flight.has_seats:
            raise RuleError("already_drawn", "The seats are already drawn. Redraw to change them.")
        if not flight.participants.active().exists():
            raise RuleError("no_entries", "Nobody is registered. Register the players first.")
        change.set_flight(seats_drawn=True)
        seating.draw_seats(flight)
        change.log(DRAW_SEATS, "Drew the seats", undo={})


def start(
    actor: Actor,
    tournament: Tournament,
    *,
    accepted: Collection[str] | None = None,
    flight: Flight | None = None,
) -> list[str]:
    """Starts the clock, draws the seats if that is still to do, and gives its warnings.

    A screen passes `accepted`: any other warning is then asked about, and an empty event refused.
    A program may start an empty event that it can still fill by late registration.
    """
    with changing(actor, tournament, START_EVENT, flight=flight) as change:
        flight = change.flight
        _refuse_unless_playable(flight)
        if flight.started_at:
            what = flight if tournament.has_flights else "The event"
            raise RuleError("already_started", f"{what} has already started.")
        warnings, kept_places = start_warnings(flight), keeps_places(flight)
        change.set_flight(started_at=timezone.now())
        if not flight.seats_drawn:
            seating.draw_seats(flight)
        clock.start_clock(flight)
        # Reserved places are kept only until now, so alternates get those that are still empty.
        called = alternates.fill_seats(change) if kept_places else []
        change.tell(*(f"{one.player} goes to {one.seat_label}." for one in called[:_MOST_NAMED]))
        empty = not flight.participants.counted().exists()
        if empty and (accepted is not None or not _may_still_enter(flight)):
            raise RuleError("no_entries", "Nobody is registered. Register the players first.")
        if accepted is not None:
            change.ask(*(one for one in warnings if one not in accepted))
        change.warn(*warnings)
        did = "Started" if flight.seats_drawn else "Drew the seats and started"
        undo = {"called": [entry.pk for entry in called]} if called else {}
        change.log(START_EVENT, f"{did} the clock", undo=undo)
    return warnings + unseated_warnings(flight)


def start_warnings(flight: Flight) -> list[str]:
    """Warnings before a start. A thin field is no refusal, as late registration can fill it."""
    tournament = flight.tournament
    registered = flight.participants.counted()[:2].count()
    if registered < 2:
        return ["Only one player is registered." if registered else "Nobody is registered yet."]
    elsewhere = seated_elsewhere(
        flight, flight.participants.active().values_list("player", flat=True)
    )
    names = Player.objects.filter(pk__in=list(elsewhere)[:5])
    warnings = [f"{player} also has a seat in {elsewhere[player.pk]}." for player in names]
    if tournament.mystery and tournament.mystery_on_day_two and not tournament.has_flights:
        warnings.append("There is no Day 2 yet, so mystery draws will begin in the money.")
    return warnings + barred_players(flight)


def _refuse_unless_playable(flight: Flight) -> None:
    if flight.awaits_draw:
        raise RuleError("not_drawn", f"Draw {flight} from the bags first.")
    refuse_if_carried_on(flight)
    if flight.tournament.is_over and not flight.started_at:
        raise RuleError("finished", "The event has finished.")


def _may_still_enter(flight: Flight) -> bool:
    if flight.registration != Tournament.Registration.OPEN:
        return flight.registration_open
    return not clock.has_passed(flight, flight.last_entry_level, flight.enters_through_break)


def close_books(
    actor: Actor, tournament: Tournament, *, accepted: Collection[str] | None = None
) -> list[str]:
    """Asks about each thing that is left open and is not among `accepted`, and returns them all."""
    with changing(actor, tournament, CLOSE_BOOKS) as change:
        if tournament.status != Status.FINISHED:
            raise RuleError("not_finished", "The books can be closed once the event has finished.")
        figures = Figures(tournament)
        if figures.field.waiting:
            raise RuleError("alternates_waiting", "Refund the alternates before closing the books.")
        prize_table.refuse_if_unassigned(figures)
        refuse_if_short(figures)
        items = open_items(report_of(tournament), figures.locale)
        warnings = [item.warning for item in items]
        change.ask(*(one for one in warnings if one not in (accepted or ())))
        change.warn(*warnings)
        change.set(status=Status.CLOSED)
        left_open = f", with {'; '.join(item.brief for item in items)}" if items else ""
        change.log(CLOSE_BOOKS, f"Closed the books{left_open}")
        return warnings


def reopen_books(actor: Actor, tournament: Tournament, reason: str) -> None:
    reason = clean_reason(reason)
    with changing(actor, tournament, REOPEN_BOOKS) as change:
        if tournament.status != Status.CLOSED:
            raise RuleError("books_open", "The books of this event are not closed.")
        change.set(status=Status.FINISHED)
        change.log(REOPEN_BOOKS, "Reopened the books", reason=reason)


@PUBLISH.undone_by
def _unpublish(change: Change, data: dict[str, Any]) -> None:
    change.set(published_at=None)


@DRAW_SEATS.undone_by
def _undraw(change: Change, data: dict[str, Any]) -> None:
    if change.flight.started_at:
        raise RuleError("already_started", "The event has started since. Undo that first.")
    change.set_flight(seats_drawn=False)
    seating.clear_seats(change.flight)


@START_EVENT.undone_by
def _unstart(change: Change, data: dict[str, Any]) -> None:
    flight = change.flight
    prize_table.refuse_after_deal(change.tournament)
    if flight.hands.filter(eliminations__isnull=False).exists():
        raise RuleError("in_play", "Players have gone out since the start. Undo that first.")
    if flight.bagging:
        raise RuleError("in_play", "Stacks have been bagged since the start. Undo that first.")
    if "called" in data:
        alternates.send_back_to_wait(change, data["called"])
    change.set_flight(started_at=None)
    if not flight.seats_drawn:
        seating.clear_seats(flight)
    clock.reset_clock(flight)
