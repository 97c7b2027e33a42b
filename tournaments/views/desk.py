"""The console's buttons that move an event on, and those of the registration desk."""

from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from tournaments.models import Entry, Method, Player, Tournament
from tournaments.services import closing, lifecycle, purchases, registration, undo, voids
from tournaments.services.figures import Figures
from tournaments.services.roles import Duty
from tournaments.views.actions import entry_of, event_action, to_id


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
    closing.close_registration(request.user, event)
    return "Registration is closed and the payouts are fixed."


@event_action(Duty.DIRECT)
def reopen_registration(request: HttpRequest, event: Tournament) -> str:
    closing.reopen_registration(request.user, event, request.POST.get("reason", ""))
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
    else:
        details = {name: given.get(name, "") for name in ("name", "note")}
        entry = registration.register_new(request.user, event, method, **details)
    if entry.status == Entry.Status.WAITING:
        return f"{entry.player} is alternate number {event.entries.waiting().count():,}."
    verb = "re-entered" if entry.previous_id else "registered"
    return f"{entry.player} is {verb}{f': {entry.seat_label}' if entry.table else ''}."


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
    voids.void_entry(request.user, entry, request.POST.get("reason", ""))
    return f"The entry of {entry.player} is void. Refund what they paid."


@event_action(Duty.DIRECT)
def seat_alternates(request: HttpRequest, event: Tournament) -> str:
    waiting = event.entries.waiting()
    if "entry" in request.POST:
        waiting = waiting.filter(pk=to_id(request.POST["entry"], "player"))
    registration.seat_alternates(request.user, event, waiting)
    return "Seated."


@event_action(Duty.DESK)
def refund_alternates(request: HttpRequest, event: Tournament) -> str:
    waiting = event.entries.waiting().values_list("pk", flat=True)
    voids.void_entries(request.user, event, waiting, "Alternate was not seated")
    return "The alternates’ entries are void. Refund what they paid."


@event_action(Duty.VIEW)  # The service asks for the duty of the action that is undone.
def undo_line(request: HttpRequest, event: Tournament, line_id: int) -> str:
    undo.undo(request.user, get_object_or_404(event.history, pk=line_id))
    return "Undone."
