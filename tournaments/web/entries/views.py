"""The buttons and dialogs of the registration desk."""

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from tournaments.models import Entry, Flight, Method, Player, Purchase, Tournament
from tournaments.models.prepared import prepared
from tournaments.models.purchases import TICKET
from tournaments.rules.errors import RuleError
from tournaments.rules.names import counted
from tournaments.services.core.roles import Duty
from tournaments.services.entries import alternates, registration, voids
from tournaments.services.entries.purchases import SELL
from tournaments.services.entries.registration import regulars_for
from tournaments.services.payouts.figures import Figures
from tournaments.services.play import rebuys
from tournaments.services.players import search
from tournaments.services.tickets.holding import tickets_held
from tournaments.web.core.actions import (
    entry_of,
    event_action,
    event_page,
    flight_action,
    flight_page,
)
from tournaments.web.core.forms import ReasonForm
from tournaments.web.entries.forms import AlternateForm, OneSaleForm, RegistrationForm, RegularsForm


def register_typed(request: HttpRequest, event: Tournament, flight: Flight) -> str:
    given = RegistrationForm(request.POST).read()
    terms = {"method": given["method"], "chips": given["chips"], "bounty": not given["no_bounty"]}
    terms |= {"price": given["price"], "flight": flight}
    if given["player"]:
        if given["ticket"]:
            terms |= {"method": TICKET, "tickets": given["ticket"], "rest": given["method"]}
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
    bounty = ""
    if event.bounty_optional:
        bounty = " With the bounty." if terms["bounty"] else " No bounty."
    if entry.status == Entry.Status.WAITING:
        return bounty  # The service gives their place among the alternates.
    verb = "re-entered" if entry.previous_id else "registered"
    verb += f" in {flight}" if event.has_flights else ""
    return f"{entry.player} is {verb}{f': {entry.seat_label}' if entry.table else ''}.{bounty}"


def _the_one_meant(event: Tournament, name: str) -> Player | None:
    """The one player that a typed name must mean, or None for a new name. Doubt is refused."""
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


register = flight_action(registration.REGISTER)(register_typed)


@event_page(Duty.DIRECT)
def own_stack_dialog(request: HttpRequest, event: Tournament) -> HttpResponse:
    return render(request, "entries/own_stack.html", {"event": event, "methods": Method.choices})


@flight_page(registration.REGISTER)
def regulars(request: HttpRequest, event: Tournament, flight: Flight) -> HttpResponse:
    context = {"event": event, "regulars": regulars_for(flight), "methods": Method.choices}
    return render(request, "entries/regulars.html", context)


def register_ticked(request: HttpRequest, event: Tournament, flight: Flight) -> str:
    given = RegularsForm(request.POST).read()
    entries = registration.register_many(
        request.user,
        event,
        given["player"],
        given["method"],
        bounty=not given["no_bounty"],
        price=given["price"],
        flight=flight,
    )
    return f"Registered {counted(len(entries), 'player')}."


register_regulars = flight_action(registration.REGISTER)(register_ticked)


@event_action(SELL)
def sell(request: HttpRequest, event: Tournament, entry_id: int) -> str:
    entry = entry_of(event, entry_id)
    was_out = entry.status == Entry.Status.OUT
    sold = rebuys.sell(request.user, entry, **OneSaleForm(entry.pk, request.POST).read())
    if sold.kind == Purchase.Kind.LATE_BOUNTY:
        return f"{entry.player} now has a bounty. It counts from the next knockout."
    back = f" Back in at {entry.seat_label}." if was_out else ""
    chips = Figures(event).count(sold.chips)
    return f"{sold.get_kind_display()} for {entry.player}: {chips} chips.{back}"


@event_action(voids.VOID)
def void(request: HttpRequest, event: Tournament, entry_id: int) -> str:
    entry = entry_of(event, entry_id)
    voids.void_entry(request.user, entry, **ReasonForm(request.POST).read())
    return f"The entry of {entry.player} is void."


@flight_action(alternates.SEAT_ALTERNATES)
def seat_alternates(request: HttpRequest, event: Tournament, flight: Flight) -> str:
    waiting = flight.participants.waiting()
    if chosen := AlternateForm(request.POST).read()["entry"]:
        waiting = waiting.filter(pk=chosen)
    seated = alternates.seat_alternates(request.user, event, waiting)
    if len(seated) == 1 and seated[0].table:
        return f"{seated[0].player} goes to {seated[0].seat_label}."
    return f"Seated {counted(len(seated), 'alternate')}."


@flight_action(voids.VOID)
def refund_alternates(request: HttpRequest, event: Tournament, flight: Flight) -> str:
    waiting = flight.participants.waiting().values_list("pk", flat=True)
    voids.void_entries(request.user, event, waiting, "Alternate was not seated")
    return "The alternates’ entries are void."


@prepared
def _player(player_id: int) -> QuerySet[Player]:
    return Player.objects.filter(pk=player_id)
