"""The console's buttons that move an event on, and those of the registration desk."""

from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from tournaments.models import AuditLine, Entry, Method, Player, Tournament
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
from tournaments.views.core.actions import entry_of, event_action, to_id


@event_action(Duty.DIRECT)
def publish(request: HttpRequest, event: Tournament) -> str:
    lifecycle.publish(request.user, event)
    return "Published. The sheet and the players’ page are ready."


@event_action(Duty.FLOOR)
def start(request: HttpRequest, event: Tournament) -> str:
    lifecycle.start(request.user, event)
    return "Seats are drawn and the clock is running."


@event_action(Duty.DESK)
def close_registration(request: HttpRequest, event: Tournament) -> str:
    registration_window.close_registration(request.user, event)
    return "Registration is closed and the payouts are fixed."


@event_action(Duty.DIRECT)
def reopen_registration(request: HttpRequest, event: Tournament) -> str:
    registration_window.reopen_registration(request.user, event, request.POST.get("reason", ""))
    return "Registration is open again, until you close it."


@event_action(Duty.DIRECT)
def close_books(request: HttpRequest, event: Tournament) -> str:
    lifecycle.close_books(request.user, event)
    return "The books are closed."


@event_action(Duty.DIRECT)
def reopen_books(request: HttpRequest, event: Tournament) -> str:
    lifecycle.reopen_books(request.user, event, request.POST.get("reason", ""))
    return "The books are open again."


def register_typed(request: HttpRequest, event: Tournament) -> str:
    given, method = request.POST, request.POST.get("method", Method.CASH)
    if "player" in given:
        player = get_object_or_404(Player, pk=to_id(given["player"], "player"))
        entry = registration.register(request.user, event, player, method)
    elif "unseen" in given and (known := _the_one_meant(event, given.get("name", ""))):
        entry = registration.register(request.user, event, known, method)
    else:
        name, note = search.Typed(given.get("name", ""), []).new_name, given.get("note", "")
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
    entry, given = entry_of(event, entry_id), request.POST
    sold = purchases.sell(
        request.user, entry, given.get("kind", ""), given.get("method", Method.CASH)
    )
    price = Figures(event).money(sold.price)
    return f"{sold.get_kind_display()} for {entry.player}: {price}, {sold.chips:,} chips."


@event_action(Duty.DESK)
def void(request: HttpRequest, event: Tournament, entry_id: int) -> str:
    entry = entry_of(event, entry_id)
    refunds = voids.void_entry(request.user, entry, request.POST.get("reason", ""))
    return f"The entry of {entry.player} is void. {voids.refund_sentence(event, refunds)}"


@event_action(Duty.DIRECT)
def seat_alternates(request: HttpRequest, event: Tournament) -> str:
    waiting = event.entries.waiting()
    if "entry" in request.POST:
        waiting = waiting.filter(pk=to_id(request.POST["entry"], "player"))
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
