"""Entries, and what players buy for them."""

from functools import partial
from typing import Any

from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers
from rest_framework.request import Request

from tournaments.models import Entry, Method, Purchase
from tournaments.models.purchases import METHOD_CHOICES
from tournaments.rules.errors import invalid
from tournaments.rules.ticket_prizes import MAX_COMBINED
from tournaments.services.core.roles import Duty
from tournaments.services.entries import alternates, registration, voids
from tournaments.services.entries.purchases import SELL
from tournaments.services.entries.registration import MOST_REGULARS, regulars_for
from tournaments.services.play import rebuys
from tournaments.services.players import search
from tournaments.web.core.api.base import (
    FLIGHT,
    Id,
    Money,
    ReasonSerializer,
    Serializer,
    View,
    describe,
)
from tournaments.web.core.api.routes import entry_route
from tournaments.web.players.api import SEARCH


class EntrySerializer(serializers.ModelSerializer[Entry]):
    name = serializers.CharField(source="player.name")

    class Meta:
        model = Entry
        fields = [
            "id",
            "tournament",
            "flight",
            "playing_in",
            "number",
            "player",
            "name",
            "previous",
            "status",
            "table",
            "seat",
            "chips",
        ]


class PaidBySerializer(Serializer):
    method = serializers.ChoiceField(Method.choices, default=Method.CASH)


class RegistrationSerializer(PaidBySerializer):
    player = Id()
    flight = Id(required=False, help_text="Needed if more than one takes entries.")
    method = serializers.ChoiceField(METHOD_CHOICES, default=Method.CASH)
    ticket = Id(required=False, help_text="With the method `ticket`: the one to spend.")
    tickets = serializers.ListField(
        child=Id(),
        required=False,
        max_length=MAX_COMBINED,
        help_text="Or several. By default, those of theirs that pay the most of the price.",
    )
    rest = serializers.ChoiceField(Method.choices, default=Method.CASH, help_text="After a ticket.")
    chips = serializers.IntegerField(required=False, help_text="Another stack; a director only.")
    bounty = serializers.BooleanField(default=True, help_text="False leaves an optional one out.")
    price = Money(required=False, help_text="Refused if the entry now costs something else.")
    entered = serializers.IntegerField(
        required=False, help_text="Refused unless they have had this many entries, voids apart."
    )


class SizeChoiceSerializer(PaidBySerializer):
    price = Money(required=False, help_text="Chooses among the sizes on sale.")
    chips = serializers.IntegerField(required=False, help_text="Refused if it gives other chips.")
    receipts = serializers.IntegerField(
        required=False, help_text="Refused unless the entry has this many, void or not."
    )


class RegularSerializer(Serializer):
    id = Id()
    name = serializers.CharField()
    played = serializers.IntegerField(help_text="Of the last few events.")


class RegularsSerializer(PaidBySerializer):
    players = serializers.ListField(child=Id(), max_length=MOST_REGULARS)
    bounty = serializers.BooleanField(default=True)
    price = Money(required=False, help_text="Refused if one entry now costs something else.")


class RegisteredSerializer(Serializer):
    entries = EntrySerializer(many=True)


class SaleSerializer(serializers.ModelSerializer[Purchase]):
    price = Money()

    class Meta:
        model = Purchase
        fields = ["id", "number", "entry", "kind", "price", "chips", "method"]


class Entries(View):
    writes = registration.REGISTER

    @describe(
        "List entries",
        gives=EntrySerializer(many=True),
        parameters=[
            SEARCH,
            OpenApiParameter("flight", int),
            OpenApiParameter("status", str, enum=Entry.Status.values),
        ],
    )
    def get(self, request: Request, event_id: int) -> object:
        named = search.name_matches(request.query_params.get("search", ""), "player__folded")
        event = self.event(event_id)
        entries = self.named_flight.participants if self.named_flight else event.entries
        entries = entries.filter(named).select_related("player")
        if status := request.query_params.get("status"):
            if status not in Entry.Status.values:
                raise invalid("status", f"A status is one of: {', '.join(Entry.Status.values)}.")
            entries = entries.filter(status=status)
        return entries

    @describe(
        "Register or re-enter a player",
        takes=RegistrationSerializer,
        gives=EntrySerializer,
        status=201,
    )
    def post(self, request: Request, event_id: int) -> object:
        event, given = self.event(event_id), self.read()
        given["player"] = self.posted_player(given["player"])
        flight_id = given.get("flight")
        given["flight"] = event.flight_by(flight_id) if flight_id else self.named_flight
        return registration.register(request.user, event, **given)


class Regulars(View):
    reads = Duty.DESK
    writes = registration.REGISTER

    @describe("Players of recent events who have not entered", gives=RegularSerializer(many=True))
    def get(self, request: Request, event_id: int) -> object:
        return regulars_for(self.flight_in(event_id))

    @describe(
        "Register many: all of them, or none",
        takes=RegularsSerializer,
        gives=RegisteredSerializer,
        parameters=[FLIGHT],
        status=201,
    )
    def post(self, request: Request, event_id: int) -> object:
        event, given = self.event(event_id), self.read()
        given["flight"] = self.named_flight
        entries = registration.register_many(request.user, event, given.pop("players"), **given)
        return {"entries": entries}


class OneEntry(View):
    @describe("Read an entry", gives=EntrySerializer)
    def get(self, request: Request, entry_id: int) -> object:
        return self.entry(entry_id)


class SeatAlternate(View):
    writes = alternates.SEAT_ALTERNATES

    @describe("Seat an alternate, even beyond the capacity", gives=EntrySerializer)
    def post(self, request: Request, entry_id: int) -> object:
        entry = self.entry(entry_id)
        alternates.seat_alternates(request.user, entry.tournament, [entry])
        return self.entry(entry_id)


def sale_of(kind: Purchase.Kind) -> Any:
    summary, sell = f"Sell: {kind.label.lower()}", partial(rebuys.sell, kind=kind)
    return entry_route(
        summary, sell, SELL, SizeChoiceSerializer, gives=SaleSerializer, creates=True
    )


void = entry_route(
    "Void and refund an entry",
    voids.void_entry,
    voids.VOID,
    ReasonSerializer,
    gives=EntrySerializer,
)
