"""The console's buttons that move an event on, and those of the registration desk."""

from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from tournaments.forms.buttons import ReasonForm
from tournaments.forms.entries import AlternateForm, RegistrationForm, SaleForm
from tournaments.models import AuditLine, Entry, Player, Tournament
from tournaments.rules.errors import RuleError
from tournaments.rules.names import counted
from tournaments.services import undo
from tournaments.services.cash import payments
from tournaments.services.core import history
from tournaments.services.core.roles import Duty
from tournaments.services.entries import (
    alternates,
    purchases,
    registration,
    registration_window,
    voids,
)
from tournaments.services.events import lifecycle
from tournaments.services.payouts.figures import Figures
from tournaments.services.players import search
from tournaments.views.core.actions import entry_of, event_action


@event_action(Duty.DIRECT)
def publish(request: HttpRequest, event: Tournament) -> str:
    lifecycle.publish(request.user, event)
    return "Published. The sheet and the players’ page are ready."


@event_action(Duty.FLOOR)
def start(request: HttpRequest, event: Tournament) -> str:
    # The start is not held up for one player: it says so, and Undo takes it back.
    warnings = lifecycle.start(request.user, event, accepted=lifecycle.start_warnings(event))
    return " ".join(["Seats are drawn and the clock is running.", *warnings])


@event_action(Duty.DESK)
def close_registration(request: HttpRequest, event: Tournament) -> str:
    registration_window.close_registration(request.user, event)
    return "Registration is closed and the payouts are fixed."


@event_action(Duty.DIRECT)
def reopen_registration(request: HttpRequest, event: Tournament) -> str:
    registration_window.reopen_registration(request.user, event, **ReasonForm(request.POST).read())
    return "Registration is open again, until you close it."


@event_action(Duty.DIRECT)
def reopen_books(request: HttpRequest, event: Tournament) -> str:
    lifecycle.reopen_books(request.user, event, **ReasonForm(request.POST).read())
    return "The books are open again."


def register_typed(request: HttpRequest, event: Tournament) -> str:
    given = RegistrationForm(request.POST).read()
    method = given["method"]
    if given["player"]:
        player = get_object_or_404(Player, pk=given["player"])
        entry = registration.register(request.user, event, player, method)
    elif given["unseen"] and (known := _the_one_meant(event, given["name"])):
        entry = registration.register(request.user, event, known, method)
    else:
        name, note = search.Typed(given["name"], []).new_name, given["note"]
        entry = registration.register_new(request.user, event, method, name=name, note=note)
    # A name typed in a queue is registered before its row, with the debt, is ever shown.
    debts = payments.debts_elsewhere(event, [entry.player_id]).get(entry.player_id, [])
    owes = "".join(f" Owes {Figures(d.event).money(d.amount)} from {d.event}." for d in debts[:3])
    if entry.status == Entry.Status.WAITING:
        return f"{entry.player} is alternate number {event.entries.waiting().count():,}.{owes}"
    verb = "re-entered" if entry.previous_id else "registered"
    return f"{entry.player} is {verb}{f': {entry.seat_label}' if entry.table else ''}.{owes}"


def _the_one_meant(event: Tournament, name: str) -> Player | None:
    """Nobody was chosen from the matches, so money moves only if there is no doubt."""
    typed = search.look_up(event, name, contacts=True)
    if typed.is_new or not typed.text:
        return None
    if len(typed.exact) == 1:
        return typed.exact[0]
    alike = typed.exact or typed.alike or typed.near
    if not alike:
        raise RuleError("choose_player", "Nobody was found. To add a player, type their name.")
    who = "more than one person" if alike[1:] else alike[0]
    raise RuleError("choose_player", f"That could be {who}. Choose them, or add another person.")


register = event_action(Duty.DESK)(register_typed)


@event_action(Duty.DESK)
def sell(request: HttpRequest, event: Tournament, entry_id: int) -> str:
    entry = entry_of(event, entry_id)
    sold = purchases.sell(request.user, entry, **SaleForm(request.POST).read())
    price = Figures(event).money(sold.price)
    return f"{sold.get_kind_display()} for {entry.player}: {price}, {sold.chips:,} chips."


@event_action(Duty.DESK)
def void(request: HttpRequest, event: Tournament, entry_id: int) -> str:
    entry = entry_of(event, entry_id)
    refunds = voids.void_entry(request.user, entry, **ReasonForm(request.POST).read())
    return f"The entry of {entry.player} is void. {voids.refund_sentence(event, refunds)}"


@event_action(Duty.DIRECT)
def seat_alternates(request: HttpRequest, event: Tournament) -> str:
    waiting = event.entries.waiting()
    if chosen := AlternateForm(request.POST).read()["entry"]:
        waiting = waiting.filter(pk=chosen)
    seated = alternates.seat_alternates(request.user, event, waiting)
    if len(seated) == 1 and seated[0].table:
        return f"{seated[0].player} goes to {seated[0].seat_label}."
    return f"Seated {counted(len(seated), 'alternate')}."


@event_action(Duty.DESK)
def refund_alternates(request: HttpRequest, event: Tournament) -> str:
    waiting = event.entries.waiting().values_list("pk", flat=True)
    refunds = voids.void_entries(request.user, event, waiting, "Alternate was not seated")
    return f"The alternates’ entries are void. {voids.refund_sentence(event, refunds)}"


@event_action(Duty.VIEW)  # The service asks for the duty of the action that is undone.
def undo_line(request: HttpRequest, event: Tournament, line_id: int) -> str:
    line = get_object_or_404(event.history, pk=line_id)
    (told,) = history.render([AuditLine(summary=undo.undo(request.user, line))])
    return f"{told.text.removesuffix('.')}."
