"""The page that lists who is coming, and its buttons."""

from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from tournaments.models import Flight, Player, Reservation, Tournament
from tournaments.rules.names import counted
from tournaments.services.coming import newcomers, reservations, roll
from tournaments.services.core.roles import Duty, duties_of
from tournaments.services.players import exclusions, search
from tournaments.web.coming.presenters import chat_text
from tournaments.web.core.actions import (
    event_action,
    flight_action,
    flight_page,
    history_lines,
)
from tournaments.web.core.forms import ActionForm, EntriesField, IdField, ListForm, TextField
from tournaments.web.core.frame import framed

PAGE = 100
_KINDS = [
    action.kind
    for action in (
        reservations.RESERVE,
        reservations.CANCEL_RESERVATION,
        newcomers.ACCEPT_REQUEST,
        newcomers.DECLINE_REQUEST,
    )
]


class PersonForm(ActionForm):
    """A known player, or else the name of a new one."""

    player = IdField(required=False)
    name = TextField()
    namesakes = forms.IntegerField(required=False)


class TickedForm(ActionForm):
    player = EntriesField(required=False)


@flight_page(Duty.VIEW)
def page(request: HttpRequest, event: Tournament, flight: Flight) -> HttpResponse:
    asked, listed = ListForm(request.GET).read(), roll.roll_of(flight)
    groups = {"Coming": listed.coming, "Waiting list": listed.waiting, "Not coming": listed.absent}
    rows = [
        {"group": group, "number": number, "one": one}
        for group, people in groups.items()
        for number, one in enumerate(people, 1)
    ]
    lines = event.history.filter(kind__in=_KINDS, flight=flight, undone_at=None)
    context: dict[str, Any] = {
        "roll": listed,
        "page": Paginator(rows, PAGE).get_page(asked["page"]),
        "text": chat_text(request, flight, listed),
        "actions": history_lines(request, lines.select_related("actor")[:1]),
    }
    if Duty.DESK in duties_of(request.user) and flight.takes_entries and not event.is_over:
        context |= _ways_to_add(flight) | _found(flight, listed, asked["q"])
    return framed(request, "coming/list.html", "Who is coming", event=event, **context)


def _ways_to_add(flight: Flight) -> dict[str, Any]:
    before, last_time = roll.as_last_time(flight)
    regulars = roll.regulars_to_add(flight)
    requests = list(flight.place_requests.unanswered())
    namesakes = newcomers.known_namesakes(requests)
    return {
        "may_add": True,
        "before": before,
        "last_time": last_time,
        "regulars": regulars,
        "regulars_are_last_times": {player.pk for player in regulars} == set(last_time),
        "requests": [(one, namesakes[one.pk]) for one in requests],
    }


def _found(flight: Flight, listed: roll.Roll, typed: str) -> dict[str, Any]:
    """The search's matches, each with why they cannot be added, if they cannot."""
    if not typed:
        return {}
    found = search.look_up(flight.tournament, typed, contacts=True)
    why_not = {one.player.pk: one.status.label for one in [*listed.coming, *listed.waiting]}
    for pk, exclusion in exclusions.exclusions_of([p.pk for p in found.matches], flight).items():
        why_not[pk] = exclusions.refusal_for(exclusion).detail
    return {
        "found": found,
        "matches": [(one, why_not.get(one.pk)) for one in found.matches],
        "namesakes_shown": found.may_be_new and reservations.namesakes_of(found.new_name),
    }


@flight_action(reservations.RESERVE)
def reserve(request: HttpRequest, event: Tournament, flight: Flight) -> str:
    given = PersonForm(request.POST).read()
    if given["player"]:
        player = get_object_or_404(Player, pk=given["player"])
        return _placed(reservations.reserve(request.user, event, player, flight=flight))
    name, namesakes = given["name"], given["namesakes"]
    return _placed(
        reservations.reserve_new(request.user, event, name, namesakes=namesakes, flight=flight)
    )


def _placed(row: Reservation) -> str:
    """The service itself says when somebody is on the waiting list."""
    return f"{row.player} has a place." if row.has_place else ""


@flight_action(reservations.RESERVE)
def reserve_many(request: HttpRequest, event: Tournament, flight: Flight) -> str:
    ticked = TickedForm(request.POST).read()["player"]
    rows = reservations.reserve_many(request.user, event, ticked, flight=flight)
    return f"Put {counted(len(rows), 'player')} on the list."


@event_action(reservations.CANCEL_RESERVATION)
def cancel(request: HttpRequest, event: Tournament, reservation_id: int) -> str:
    row = get_object_or_404(event.reservations, pk=reservation_id)
    return f"{reservations.cancel(request.user, row).player} is not coming."


@event_action(newcomers.ACCEPT_REQUEST)
def accept(request: HttpRequest, event: Tournament, request_id: int) -> str:
    asked = get_object_or_404(event.place_requests, pk=request_id)
    known = PersonForm(request.POST).read()["player"]
    player = get_object_or_404(Player, pk=known) if known else None
    return _placed(newcomers.accept(request.user, asked, player))


@event_action(newcomers.DECLINE_REQUEST)
def decline(request: HttpRequest, event: Tournament, request_id: int) -> str:
    newcomers.decline(request.user, get_object_or_404(event.place_requests, pk=request_id))
    return "The request is declined."
