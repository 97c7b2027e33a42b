"""Reservations, newcomers' requests and personal links."""

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request

from tournaments.models import Flight, PlaceRequest, Player, Reservation, Tournament
from tournaments.rules.errors import RuleError, invalid
from tournaments.services.coming import links, newcomers, reservations, roll
from tournaments.services.core.roles import Duty
from tournaments.services.entries.flight_rules import flight_to_enter
from tournaments.services.entries.registration import REGISTER
from tournaments.web.coming.presenters import chat_text, full_address
from tournaments.web.core.api.base import FLIGHT, Id, Serializer, View, describe
from tournaments.web.entries.api import RegistrationSerializer

_NEEDED = "Needed if more than one takes entries."


class ReservationSerializer(Serializer):
    id = Id()
    tournament = Id(source="tournament_id")
    flight = Id(source="flight_id")
    player = Id(source="player_id")
    name = serializers.CharField(source="player.name")
    status = serializers.ChoiceField(Reservation.Status.choices)
    entry = Id(source="entry_id", allow_null=True, help_text="Once they have checked in.")


class ReserveSerializer(Serializer):
    player = Id()
    flight = Id(required=False, help_text=_NEEDED)


class ReserveManySerializer(Serializer):
    players = serializers.ListField(
        child=Id(), required=False, max_length=reservations.MOST_AT_ONCE
    )
    who = serializers.ChoiceField(
        ["regulars", "last_time"], required=False, help_text="In place of `players`."
    )
    flight = Id(required=False, help_text=_NEEDED)


class ReservedSerializer(Serializer):
    reservations = ReservationSerializer(many=True)


class CheckInSerializer(RegistrationSerializer):
    player = None  # type: ignore[assignment]
    flight = Id(required=False, help_text="If it is given, it must be the reservation's.")


class InvitationSerializer(Serializer):
    text = serializers.CharField()


class PlaceRequestSerializer(serializers.ModelSerializer[PlaceRequest]):
    class Meta:
        model = PlaceRequest
        fields = ["id", "tournament", "flight", "name", "email", "phone", "created_at"]


class AcceptSerializer(Serializer):
    player = Id(required=False, help_text="If they are a known player. Otherwise one is added.")


class LinkSerializer(Serializer):
    url = serializers.URLField()


class ComingView(View):
    def flight_named(self, event: Tournament, flight_id: int | None) -> Flight | None:
        return event.flight_by(flight_id) if flight_id else self.named_flight

    def reservation(self, reservation_id: int) -> Reservation:
        row = get_object_or_404(Reservation, pk=reservation_id)
        row.tournament = self.event(row.tournament_id)
        return row


class Reservations(ComingView):
    writes = reservations.RESERVE

    @describe(
        "List the reservations, in order",
        gives=ReservationSerializer(many=True),
        parameters=[FLIGHT],
    )
    def get(self, request: Request, event_id: int) -> object:
        rows = self.event(event_id).reservations.with_entry().select_related("player")
        return rows.filter(flight=self.named_flight) if self.named_flight else rows

    @describe(
        "Reserve a place, or a turn on the waiting list",
        takes=ReserveSerializer,
        gives=ReservationSerializer,
        status=201,
    )
    def post(self, request: Request, event_id: int) -> object:
        event, given = self.event(event_id), self.read()
        player, flight = self.posted_player(given["player"]), given.get("flight")
        return reservations.reserve(
            request.user, event, player, flight=self.flight_named(event, flight)
        )


class ManyReservations(ComingView):
    writes = reservations.RESERVE

    @describe(
        "Reserve for many, passing over whoever has answered or entered",
        takes=ReserveManySerializer,
        gives=ReservedSerializer,
        status=201,
    )
    def post(self, request: Request, event_id: int) -> object:
        event, given = self.event(event_id), self.read()
        flight = flight_to_enter(event, self.flight_named(event, given.get("flight")))
        if bool(given.get("players")) == bool(given.get("who")):
            raise invalid("players", "Give either players or who.")
        if given.get("who") == "regulars":
            ids = [player.pk for player in roll.regulars_to_add(flight)]
        elif given.get("who") == "last_time":
            ids = roll.as_last_time(flight)[1]
        else:
            ids = given["players"]
        if not ids:
            raise RuleError("already_reserved", "There is nobody like that left to add.")
        return {"reservations": reservations.reserve_many(request.user, event, ids, flight=flight)}


class ChatText(View):
    @describe(
        "The invitation and the list, for a chat", gives=InvitationSerializer, parameters=[FLIGHT]
    )
    def get(self, request: Request, event_id: int) -> object:
        flight = self.flight_in(event_id)
        return {"text": chat_text(request, flight, roll.roll_of(flight))}


class Cancel(ComingView):
    writes = reservations.CANCEL_RESERVATION

    @describe("Cancel a reservation", gives=ReservationSerializer)
    def post(self, request: Request, reservation_id: int) -> object:
        return reservations.cancel(request.user, self.reservation(reservation_id))


class CheckIn(ComingView):
    writes = REGISTER

    @describe("Sell the reserved entry", takes=CheckInSerializer, gives=ReservationSerializer)
    def post(self, request: Request, reservation_id: int) -> object:
        row, terms = self.reservation(reservation_id), self.read()
        if terms.pop("flight", row.flight_id) != row.flight_id:
            raise invalid("flight", "The reservation is for another flight.")
        entry = reservations.check_in(request.user, row, **terms)
        return reservations.reservation_of(row.tournament.flight_by(row.flight_id), entry.player)


class Requests(View):
    reads = Duty.DESK

    @describe("List the newcomers who wait for an answer", gives=PlaceRequestSerializer(many=True))
    def get(self, request: Request, event_id: int) -> object:
        return self.event(event_id).place_requests.unanswered()


class Accept(View):
    writes = newcomers.ACCEPT_REQUEST

    @describe("Accept a newcomer", takes=AcceptSerializer, gives=ReservationSerializer, status=201)
    def post(self, request: Request, request_id: int) -> object:
        asked, known = get_object_or_404(PlaceRequest, pk=request_id), self.read().get("player")
        return newcomers.accept(request.user, asked, self.posted_player(known) if known else None)


class Decline(View):
    writes = newcomers.DECLINE_REQUEST

    @describe("Decline a newcomer", status=204)
    def post(self, request: Request, request_id: int) -> None:
        newcomers.decline(request.user, get_object_or_404(PlaceRequest, pk=request_id))


class Link(View):
    writes = {"POST": links.MAKE_LINK, "DELETE": links.END_LINK}
    gives_personal_link = True  # So the answer is stored for a repeat without its secret.

    @describe("Make the personal link, ending any earlier one", gives=LinkSerializer, status=201)
    def post(self, request: Request, player_id: int) -> object:
        path = links.make_link(request.user, get_object_or_404(Player, pk=player_id))
        return {"url": full_address(request, path)}

    @describe("End the personal link", status=204)
    def delete(self, request: Request, player_id: int) -> None:
        links.end_link(request.user, get_object_or_404(Player, pk=player_id))
