"""Opening and closing registration, by hand or by the clock."""

from typing import Any

from tournaments.models import Entry, Tournament
from tournaments.rules.errors import RuleError
from tournaments.rules.names import clean_reason
from tournaments.services.core.actions import Action
from tournaments.services.core.change import Actor, Change, Duty, changing
from tournaments.services.entries import alternates
from tournaments.services.floor.clock import has_passed
from tournaments.services.payouts import prize_table

CLOSE_REGISTRATION = Action("close_registration", Duty.DESK, undo_duty=Duty.DIRECT)
REOPEN_REGISTRATION = Action("reopen_registration", Duty.DIRECT, undo_duty=Duty.DIRECT)
TIME_OUT = Action("registration_timed_out", None)
RESUME = Action("registration_resumed", None)

Registration = Tournament.Registration


def close_registration(actor: Actor, tournament: Tournament) -> None:
    """Fixes the payout table. Alternates stay on the list until they are seated or refunded."""
    with changing(actor, tournament, CLOSE_REGISTRATION) as change:
        before = tournament.registration
        if before == Registration.CLOSED:
            raise RuleError("registration_closed", "Registration is already closed.")
        set_registration(change, Registration.CLOSED)
        change.log(CLOSE_REGISTRATION, "Closed registration", undo={"registration": before})


def reopen_registration(actor: Actor, tournament: Tournament, reason: str) -> None:
    """The clock does not close it a second time: the director does."""
    reason = clean_reason(reason)
    with changing(actor, tournament, REOPEN_REGISTRATION) as change:
        before = tournament.registration
        if tournament.registration_open:
            raise RuleError("registration_open", "Registration is already open.")
        line = change.log(REOPEN_REGISTRATION, "Reopened registration", reason=reason)
        called = set_registration(change, Registration.REOPENED)
        line.undo = {"registration": before, "called": [entry.pk for entry in called]}
        line.save(update_fields=["undo"])


def set_registration(change: Change, state: str) -> list[Entry]:
    """Returns the alternates who get a free seat by its opening."""
    change.set(registration=state)
    if change.tournament.registration_open:
        prize_table.refuse_after_deal(change.tournament)
    elif not change.tournament.agreements.in_force().exists():
        prize_table.save_version(change, "Registration closed")
    return alternates.fill_seats(change)


def refreshed(tournament: Tournament) -> Tournament:
    """Nothing runs in the background, so whoever next looks at an event applies its clock."""
    if _due(tournament):
        with changing(None, tournament, Duty.DIRECT, even_if_closed=True) as change:
            catch_up(change)
    return tournament


def catch_up(change: Change) -> None:
    if state := _due(change.tournament):
        by_the_clock = Change(None, change.tournament)
        if state == Registration.TIMED_OUT:
            by_the_clock.log(TIME_OUT, "Late registration ended")
        else:
            by_the_clock.log(RESUME, "Late registration is on again by the clock")
        set_registration(by_the_clock, state)


def _due(tournament: Tournament) -> str:
    state = tournament.registration
    if tournament.is_over or state not in {Registration.OPEN, Registration.TIMED_OUT}:
        return ""
    late = _is_late(tournament)
    if state == Registration.OPEN:
        return Registration.TIMED_OUT if late else ""
    return "" if late or tournament.agreements.in_force().exists() else Registration.OPEN


def _is_late(tournament: Tournament) -> bool:
    return has_passed(tournament, tournament.late_registration_level, tournament.close_after_break)


@CLOSE_REGISTRATION.undone_by
def _undo_close(change: Change, data: dict[str, Any]) -> None:
    event, before = change.tournament, data["registration"]
    if event.registration != Registration.CLOSED:
        raise RuleError("changed_since", "Registration has been reopened since.")
    if before != Registration.REOPENED and _is_late(event):
        raise RuleError(
            "registration_ended",
            f"Late registration ended with level {event.late_registration_level}, so it would "
            "stay closed. To take more entries, reopen registration with a reason.",
        )
    set_registration(change, Registration.OPEN if before == Registration.TIMED_OUT else before)


@REOPEN_REGISTRATION.undone_by
def _undo_reopening(change: Change, data: dict[str, Any]) -> None:
    event, before = change.tournament, data["registration"]
    if event.registration != Registration.REOPENED:
        raise RuleError("changed_since", "Registration has been closed again since.")
    if before == Registration.TIMED_OUT and not _is_late(event):
        raise RuleError(
            "registration_open",
            "The clock is back within late registration, so it would stay open. Close it instead.",
        )
    alternates.send_back_to_wait(change, data.get("called", []))
    alternates.refuse_if_nobody_left(event)
    set_registration(change, before)
