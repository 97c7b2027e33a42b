"""Opening and closing registration, by hand or by the clock."""

from typing import Any

from tournaments.models import Tournament
from tournaments.rules.errors import RuleError
from tournaments.rules.names import clean_reason
from tournaments.services import payouts
from tournaments.services.change import Actor, Change, Duty, changing
from tournaments.services.clock import has_passed

Registration = Tournament.Registration


def close_registration(actor: Actor, tournament: Tournament) -> None:
    """Fixes the payout table. Alternates stay on the list until they are seated or refunded."""
    with changing(actor, tournament, Duty.DESK) as change:
        before = tournament.registration
        if before == Registration.CLOSED:
            raise RuleError("registration_closed", "Registration is already closed.")
        set_registration(change, Registration.CLOSED)
        change.log("close_registration", "Closed registration", undo={"registration": before})


def reopen_registration(actor: Actor, tournament: Tournament, reason: str) -> None:
    """The clock does not close it a second time: the director does."""
    reason = clean_reason(reason)
    with changing(actor, tournament, Duty.DIRECT) as change:
        before = tournament.registration
        if tournament.registration_open:
            raise RuleError("registration_open", "Registration is already open.")
        set_registration(change, Registration.REOPENED)
        change.log(
            "reopen_registration",
            "Reopened registration",
            reason=reason,
            undo={"registration": before},
        )


def set_registration(change: Change, state: str) -> None:
    change.set(registration=state)
    if change.tournament.registration_open:
        payouts.refuse_after_deal(change.tournament)
    elif not change.tournament.agreements.standing().exists():
        payouts.save_version(change, "Registration closed")


def refreshed(tournament: Tournament) -> Tournament:
    """Nothing runs in the background, so whoever next looks at an event applies its clock."""
    if _due(tournament):
        with changing(None, tournament, Duty.DIRECT, even_if_closed=True) as change:
            catch_up(change)
    return tournament


def catch_up(change: Change) -> None:
    if state := _due(change.tournament):
        by_the_clock = Change(None, change.tournament)
        set_registration(by_the_clock, state)
        if state == Registration.TIMED_OUT:
            by_the_clock.log("registration_timed_out", "Late registration ended")
        else:
            by_the_clock.log("registration_resumed", "Late registration is on again by the clock")


def _due(tournament: Tournament) -> str:
    state = tournament.registration
    if tournament.is_over or state not in {Registration.OPEN, Registration.TIMED_OUT}:
        return ""
    late = has_passed(tournament, tournament.late_registration_level, tournament.close_after_break)
    if state == Registration.OPEN:
        return Registration.TIMED_OUT if late else ""
    return "" if late or tournament.agreements.standing().exists() else Registration.OPEN


def _undo(change: Change, data: dict[str, Any]) -> None:
    if change.tournament.registration == data["registration"]:
        raise RuleError("changed_since", "Registration is already as it was before.")
    set_registration(change, data["registration"])


UNDO_DUTY = Duty.DIRECT
UNDOERS = {"close_registration": _undo, "reopen_registration": _undo}
