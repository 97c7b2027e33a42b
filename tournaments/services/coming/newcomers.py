"""Newcomers who ask for a place on an event's page.

Anybody can type anything there, so a request makes no player and holds no place until the desk
accepts it.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import reduce
from operator import or_
from typing import Any

from django.db.models import Q

from tournaments.models import Flight, PlaceRequest, Player, Reservation
from tournaments.rules.errors import RuleError
from tournaments.rules.names import fold
from tournaments.services.coming import reservations
from tournaments.services.core import conversation
from tournaments.services.core.actions import Action
from tournaments.services.core.change import Actor, Change, Duty, changing, lock
from tournaments.services.core.history import mention
from tournaments.services.players import exclusions, profiles

_AT_THE_DESK: dict[str, Any] = {"undo_duty": Duty.DESK, "of_flight": True, "keeps_winnings": True}
ACCEPT_REQUEST = Action("accept_request", Duty.DESK, **_AT_THE_DESK)
DECLINE_REQUEST = Action("decline_request", Duty.DESK, **_AT_THE_DESK)

MOST_UNANSWERED = 100
Status = PlaceRequest.Status


def takes_requests(flight: Flight) -> bool:
    event = flight.tournament
    is_on = event.takes_requests and bool(event.published_at)
    return is_on and flight.takes_entries and not event.is_over


def ask_for_place(flight: Flight, name: str, *, email: str = "", phone: str = "") -> None:
    """Lists a request for the desk. The same request a second time adds nothing."""
    typed = Player(name=name, email=email, phone=phone)
    profiles.tidy_and_check(typed)
    details = {"name": typed.name, "email": typed.email, "phone": typed.phone}
    event = flight.tournament
    with conversation.one_step():
        lock(event)
        flight = event.flight_by(flight.pk)
        if not takes_requests(flight):
            raise RuleError("registration_closed", "That night takes no requests.")
        if flight.place_requests.filter(**details).exists():
            return
        if flight.place_requests.unanswered().count() >= MOST_UNANSWERED:
            raise RuleError("too_many", f"{MOST_UNANSWERED} requests are waiting for the desk.")
        flight.place_requests.create(tournament=event, **details)
        reservations.note_change(event)


def accept(actor: Actor, request: PlaceRequest, player: Player | None = None) -> Reservation:
    """Reserves for `player` if the desk knows them, or else for a new record of what was typed."""
    with changing(actor, request.tournament, ACCEPT_REQUEST) as change:
        request = _unanswered(change, request)
        # After an undo, the record that was made the first time is used again.
        if player is None and request.player_id:
            player = Player.objects.known().filter(pk=request.player_id).first()
        if player is None:
            _ask_about_namesakes(change, request)
            player = profiles.create_player(
                actor, name=request.name, email=request.email, phone=request.phone
            )
        undo = reservations.reserve_within(change, player) | {"request": request.pk}
        PlaceRequest.objects.filter(pk=request.pk).update(status=Status.ACCEPTED, player=player)
        change.log(ACCEPT_REQUEST, f"Accepted the request of {mention(player.pk)}", undo=undo)
        return reservations.reservation_of(change.flight, player)


def decline(actor: Actor, request: PlaceRequest) -> None:
    with changing(actor, request.tournament, DECLINE_REQUEST) as change:
        request = _unanswered(change, request)
        PlaceRequest.objects.filter(pk=request.pk).update(status=Status.DECLINED)
        # The line names nobody, because a stranger has no record that could be erased.
        change.log(DECLINE_REQUEST, "Declined a newcomer’s request", undo={"request": request.pk})


def known_namesakes(requests: Sequence[PlaceRequest]) -> dict[int, list[Player]]:
    """By request id, the players who already have that very name."""
    names = {fold(request.name) for request in requests}
    alike = reduce(or_, (Q(folded__startswith=name) for name in names), Q(pk=None))
    by_name = defaultdict(list)
    for player in Player.objects.known().filter(alike):
        by_name[fold(player.name)].append(player)
    return {request.pk: by_name[fold(request.name)] for request in requests}


def _ask_about_namesakes(change: Change, request: PlaceRequest) -> None:
    ids = [player.pk for player in known_namesakes([request])[request.pk]]
    for exclusion in exclusions.exclusions_of(ids, change.flight).values():
        change.ask(
            f"A player called {exclusion.player} {exclusions.term_of(exclusion)}. "
            "Go on only if this is another person."
        )


def _unanswered(change: Change, request: PlaceRequest) -> PlaceRequest:
    change.flight_id = request.flight_id
    if found := PlaceRequest.objects.unanswered().filter(pk=request.pk).first():
        return found
    raise RuleError("already_answered", "That request has already been accepted or declined.")


@DECLINE_REQUEST.undone_by
def _ask_again(change: Change, data: dict[str, Any]) -> None:
    if not PlaceRequest.objects.filter(pk=data["request"]).update(status=Status.ASKED):
        raise RuleError("changed_since", "The details of that request have been erased.")


@ACCEPT_REQUEST.undone_by
def _undo_accepting(change: Change, data: dict[str, Any]) -> None:
    _ask_again(change, data)
    reservations.take_back(change, data)
