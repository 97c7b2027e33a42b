"""Opening and closing registration, by hand or by the clock."""

from typing import Any

from django.db import OperationalError

from tournaments.models import Entry, Flight, Tournament
from tournaments.rules.errors import RuleError
from tournaments.rules.names import clean_reason
from tournaments.services.core.actions import Action
from tournaments.services.core.change import Actor, Change, Duty, changing, confirmed
from tournaments.services.core.row_locks import only_reading, without_waiting
from tournaments.services.entries import alternates
from tournaments.services.floor.clock import has_passed
from tournaments.services.payouts import prize_table

CLOSE_REGISTRATION = Action("close_registration", Duty.DESK, undo_duty=Duty.DIRECT, of_flight=True)
REOPEN_REGISTRATION = Action(
    "reopen_registration", Duty.DIRECT, undo_duty=Duty.DIRECT, of_flight=True
)
TIME_OUT = Action("registration_timed_out", None, of_flight=True)
RESUME = Action("registration_resumed", None, of_flight=True)

Registration = Tournament.Registration


def close_registration(
    actor: Actor, tournament: Tournament, *, flight: Flight | None = None
) -> None:
    """Closes one flight's registration, or every flight's. The last to close fixes the payouts.

    Alternates stay on the list until they are seated or refunded.
    """
    with changing(actor, tournament, CLOSE_REGISTRATION, flight=flight) as change:
        if flight or not tournament.has_flights:
            _close(change, [change.flight])
            return
        for one in tournament.flight_list:
            if one.registration_open and not one.started_at:
                change.ask(f"{one} has not started, and this closes its registration too.")
        _close(change, tournament.flight_list)


def close_every_flight(actor: Actor, tournament: Tournament) -> None:
    with changing(actor, tournament, CLOSE_REGISTRATION) as change:
        _close(change, tournament.flight_list)


def _close(change: Change, flights: list[Flight]) -> None:
    closing = [flight for flight in flights if flight.registration != Registration.CLOSED]
    if not closing:
        raise RuleError("registration_closed", "Registration is already closed.")
    for flight in closing:
        undo = {"registration": flight.registration, "together": [one.pk for one in closing]}
        set_registration(change.of(flight), Registration.CLOSED)
        change.of(flight).log(CLOSE_REGISTRATION, "Closed registration", undo=undo)


def reopen_registration(
    actor: Actor, tournament: Tournament, reason: str, *, flight: Flight | None = None
) -> None:
    """Reopens one flight or, with none named, the flights that were closed together.

    The clock never closes a reopened registration. The director has to close it.
    """
    reason = clean_reason(reason)
    with changing(actor, tournament, REOPEN_REGISTRATION, flight=flight) as change:
        flights = [change.flight] if flight else _closed_together(tournament.current_flight)
        closed = [one for one in flights if not one.registration_open]
        if not closed:
            raise RuleError("registration_open", "Registration is already open.")
        for one in closed:
            _reopen(change.of(one), reason)


def _closed_together(flight: Flight) -> list[Flight]:
    """This flight, and those of the others closed with it that can still take entries."""
    event = flight.tournament
    lines = event.history.filter(kind=CLOSE_REGISTRATION.kind, flight=flight, undone_at=None)
    together = (lines.values_list("undo", flat=True).first() or {}).get("together", [])
    others = [one for one in event.flight_list if one.pk in together and one != flight]
    return [flight, *(one for one in others if not (one.bagging or one.is_carried_on))]


def _reopen(change: Change, reason: str) -> None:
    before = change.flight.registration
    line = change.log(REOPEN_REGISTRATION, "Reopened registration", reason=reason)
    called = set_registration(change, Registration.REOPENED)
    line.undo = {"registration": before, "called": [entry.pk for entry in called]}
    line.save(update_fields=["undo"])


def set_registration(change: Change, state: str) -> list[Entry]:
    """Sets the change's flight's registration. Returns any alternates whom opening it seats."""
    change.set_flight(registration=state)
    event, flight = change.tournament, change.flight
    if flight.registration_open:
        refuse_unless_may_open(flight)
    elif not (event.registration_open or event.agreements.in_force().exists()):
        prize_table.save_version(change, "Registration closed")
    return alternates.fill_seats(change)


def refuse_unless_may_open(flight: Flight) -> None:
    prize_table.refuse_after_deal(flight.tournament)
    if flight.bagging or flight.is_carried_on:
        raise RuleError("flight_ended", f"{flight} has bagged, so it takes no more entries.")
    if flight.day > 2:
        raise RuleError("too_late", "Nobody can enter after Day 2.")


def close_registration_if_due(tournament: Tournament) -> Tournament:
    """Applies the clock to registration. Nothing runs in the background, so readers call this."""
    if tournament.is_over or not any(map(_due, tournament.flight_list)):
        return tournament
    try:
        with (
            without_waiting(),
            confirmed(),  # Nobody pressed anything, so there is nobody to ask.
            changing(None, tournament, Duty.DIRECT, even_if_closed=True) as change,
        ):
            catch_up(change)
    except OperationalError:
        if not only_reading.get():
            raise
        # Somebody is writing, or the disk is full. The event is shown as it is stored, and the
        # next look tries again. An action always waits, so no late entry slips in meanwhile.
        tournament.refresh_from_db()
    return tournament


def catch_up(change: Change) -> None:
    for flight in change.tournament.flight_list:
        if state := _due(flight):
            by_the_clock = Change(None, change.tournament, flight.pk)
            if state == Registration.TIMED_OUT:
                by_the_clock.log(TIME_OUT, "Late registration ended")
            else:
                by_the_clock.log(RESUME, "Late registration is on again by the clock")
            set_registration(by_the_clock, state)


def _due(flight: Flight) -> str:
    event, state = flight.tournament, flight.registration
    by_the_clock = state in {Registration.OPEN, Registration.TIMED_OUT}
    if event.is_over or flight.bagging or flight.is_carried_on or not by_the_clock:
        return ""
    late = _is_late(flight)
    if state == Registration.OPEN:
        return Registration.TIMED_OUT if late else ""
    settled = late or event.envelopes_sealed or event.agreements.in_force().exists()
    if not settled and event.is_milestone:
        settled = event.entries.filter(status=Entry.Status.QUALIFIED).exists()
    return "" if settled else Registration.OPEN


def _is_late(flight: Flight) -> bool:
    """Whether late registration has ended. It never ends before the flight has started."""
    through_break = flight.enters_through_break
    return bool(flight.started_at) and has_passed(flight, flight.last_entry_level, through_break)


@CLOSE_REGISTRATION.undone_by
def _undo_close(change: Change, data: dict[str, Any]) -> None:
    flight, before = change.flight, data["registration"]
    if flight.registration != Registration.CLOSED:
        raise RuleError("changed_since", "Registration has been reopened since.")
    if before != Registration.REOPENED and _is_late(flight):
        raise RuleError(
            "registration_ended",
            f"Late registration ended with level {flight.last_entry_level}, so it would "
            "stay closed. To take more entries, reopen registration with a reason.",
        )
    set_registration(change, Registration.OPEN if before == Registration.TIMED_OUT else before)


@REOPEN_REGISTRATION.undone_by
def _undo_reopening(change: Change, data: dict[str, Any]) -> None:
    flight, before = change.flight, data["registration"]
    if flight.registration != Registration.REOPENED:
        raise RuleError("changed_since", "Registration has been closed again since.")
    if before == Registration.TIMED_OUT and not _is_late(flight):
        raise RuleError(
            "registration_open",
            "The clock is back within late registration, so it would stay open. Close it instead.",
        )
    alternates.send_back_to_wait(change, data.get("called", []))
    alternates.refuse_if_nobody_left(flight)
    set_registration(change, before)
