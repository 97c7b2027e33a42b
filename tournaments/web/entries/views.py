"""The console's buttons that move an event on, and those of the registration desk."""

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from tournaments.models import AuditLine, Entry, Method, Player, Tournament
from tournaments.models.prepared import prepared
from tournaments.models.purchases import TICKET
from tournaments.rules.errors import RuleError
from tournaments.rules.names import counted
from tournaments.services import undo
from tournaments.services.core import conversation, history
from tournaments.services.core.actions import UNDO
from tournaments.services.core.roles import Duty
from tournaments.services.entries import (
    alternates,
    registration,
    registration_window,
    voids,
)
from tournaments.services.entries.alternates import SEAT_ALTERNATES
from tournaments.services.entries.purchases import SELL
from tournaments.services.entries.registration import REGISTER
from tournaments.services.entries.registration_window import CLOSE_REGISTRATION, REOPEN_REGISTRATION
from tournaments.services.entries.regulars import regulars_for
from tournaments.services.entries.voids import VOID
from tournaments.services.events import lifecycle
from tournaments.services.events.lifecycle import DRAW_SEATS, PUBLISH, REOPEN_BOOKS, START_EVENT
from tournaments.services.payouts.figures import Figures
from tournaments.services.play import rebuys
from tournaments.services.players import search
from tournaments.services.players.exclusions import lookalike_warnings
from tournaments.services.tickets.holding import tickets_held
from tournaments.web.core.actions import entry_of, event_action, event_page
from tournaments.web.core.forms.buttons import ReasonForm
from tournaments.web.entries.forms import (
    AlternateForm,
    OneSaleForm,
    RegistrationForm,
    RegularsForm,
)


@event_action(PUBLISH)
def publish(request: HttpRequest, event: Tournament) -> str:
    lifecycle.publish(request.user, event)
    return "Published. The sheet and the players’ page are ready."


@event_action(START_EVENT)
def start(request: HttpRequest, event: Tournament) -> str:
    # The start is not held up for one player: it says so, and Undo takes it back.
    lifecycle.start(request.user, event, accepted=lifecycle.start_warnings(event))
    did = "The" if event.flight.seats_drawn else "Seats are drawn and the"
    return f"{did} clock is running."


@event_action(DRAW_SEATS)
def draw_seats(request: HttpRequest, event: Tournament) -> str:
    lifecycle.draw_seats(request.user, event)
    if event.published_at:
        return "Seats are drawn. Players find theirs on their phones, or on the seating list."
    return "Seats are drawn. Print the seating list, or publish to show them on phones."


@event_action(CLOSE_REGISTRATION)
def close_registration(request: HttpRequest, event: Tournament) -> str:
    registration_window.close_registration(request.user, event)
    if event.registration_open:
        return f"Registration is closed for {event.flight}."
    return "Registration is closed and the payouts are fixed."


@event_action(REOPEN_REGISTRATION)
def reopen_registration(request: HttpRequest, event: Tournament) -> str:
    registration_window.reopen_registration(request.user, event, **ReasonForm(request.POST).read())
    return "Registration is open again, until you close it."


@event_action(REOPEN_BOOKS)
def reopen_books(request: HttpRequest, event: Tournament) -> str:
    lifecycle.reopen_books(request.user, event, **ReasonForm(request.POST).read())
    return "The books are open again."


def register_typed(request: HttpRequest, event: Tournament) -> str:
    given = RegistrationForm(request.POST).read()
    terms = {"method": given["method"], "chips": given["chips"], "bounty": not given["no_bounty"]}
    terms["price"] = given["price"]
    if given["player"]:
        if given["ticket"]:
            terms |= {"method": TICKET, "ticket": given["ticket"], "rest": given["method"]}
        if not (found := _player(given["player"])):
            raise Http404("No Player matches the given query.")
        player = found[0]
        entry = registration.register(
            request.user, event, player, entered=given["entered"], **terms
        )
    elif given["unseen"] and (known := _the_one_meant(event, given["name"])):
        if tickets_held(event, [known.pk]):
            raise RuleError("choose_player", f"{known} holds a ticket. Choose them in the list.")
        entry = registration.register(request.user, event, known, **terms)
    else:
        name, note = search.Typed(given["name"], []).new_name, given["note"]
        entry = registration.register_new(request.user, event, name=name, note=note, **terms)
        conversation.warn(*lookalike_warnings(entry.player.name))
    bounty = ""
    if event.bounty_optional:
        bounty = " With the bounty." if terms["bounty"] else " No bounty."
    if entry.status == Entry.Status.WAITING:
        return bounty  # The service gives their place among the alternates.
    verb = "re-entered" if entry.previous_id else "registered"
    verb += f" in {event.flight}" if event.has_flights else ""
    return f"{entry.player} is {verb}{f': {entry.seat_label}' if entry.table else ''}.{bounty}"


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


register = event_action(REGISTER)(register_typed)


@event_page(Duty.DIRECT)
def own_stack_dialog(request: HttpRequest, event: Tournament) -> HttpResponse:
    return render(request, "entries/own_stack.html", {"event": event, "methods": Method.choices})


@event_page(REGISTER)
def regulars(request: HttpRequest, event: Tournament) -> HttpResponse:
    context = {"event": event, "regulars": regulars_for(event), "methods": Method.choices}
    return render(request, "entries/regulars.html", context)


def register_ticked(request: HttpRequest, event: Tournament) -> str:
    given = RegularsForm(request.POST).read()
    entries = registration.register_many(
        request.user,
        event,
        given["player"],
        given["method"],
        bounty=not given["no_bounty"],
        price=given["price"],
    )
    return f"Registered {counted(len(entries), 'player')}."


register_regulars = event_action(REGISTER)(register_ticked)


@event_action(SELL)
def sell(request: HttpRequest, event: Tournament, entry_id: int) -> str:
    entry = entry_of(event, entry_id)
    was_out = entry.status == Entry.Status.OUT
    sold = rebuys.sell(request.user, entry, **OneSaleForm(entry.pk, request.POST).read())
    back = f" Back in at {entry.seat_label}." if was_out else ""
    chips = Figures(event).count(sold.chips)
    return f"{sold.get_kind_display()} for {entry.player}: {chips} chips.{back}"


@event_action(VOID)
def void(request: HttpRequest, event: Tournament, entry_id: int) -> str:
    entry = entry_of(event, entry_id)
    voids.void_entry(request.user, entry, **ReasonForm(request.POST).read())
    return f"The entry of {entry.player} is void."


@event_action(SEAT_ALTERNATES)
def seat_alternates(request: HttpRequest, event: Tournament) -> str:
    waiting = event.flight.participants.waiting()
    if chosen := AlternateForm(request.POST).read()["entry"]:
        waiting = waiting.filter(pk=chosen)
    seated = alternates.seat_alternates(request.user, event, waiting)
    if len(seated) == 1 and seated[0].table:
        return f"{seated[0].player} goes to {seated[0].seat_label}."
    return f"Seated {counted(len(seated), 'alternate')}."


@event_action(VOID)
def refund_alternates(request: HttpRequest, event: Tournament) -> str:
    waiting = event.flight.participants.waiting().values_list("pk", flat=True)
    voids.void_entries(request.user, event, waiting, "Alternate was not seated")
    return "The alternates’ entries are void."


@event_action(UNDO)  # The service asks for the duty of the action that is undone.
def undo_line(request: HttpRequest, event: Tournament, line_id: int) -> str:
    line = get_object_or_404(event.history, pk=line_id)
    (told,) = history.render([AuditLine(summary=undo.undo(request.user, line))])
    return f"{told.text.removesuffix('.')}."


@prepared
def _player(player_id: int) -> QuerySet[Player]:
    return Player.objects.filter(pk=player_id)
