"""Flights and later days: their settings, stages, bags and draw."""

from typing import Any

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from tournaments.rules.limits import MAX_PLACES
from tournaments.rules.seating import MOST_TABLES
from tournaments.services.accounts.venue import current_venue
from tournaments.services.core.actions import Action
from tournaments.services.entries import registration_window
from tournaments.services.entries.flight_rules import barred_players
from tournaments.services.events import lifecycle
from tournaments.services.flights import bagging, flight_setup, next_day
from tournaments.services.floor import venue_tables
from tournaments.services.payouts.figures import Figures
from tournaments.web.core.api.base import (
    Id,
    ReasonSerializer,
    Serializer,
    StackSerializer,
    View,
    describe,
)
from tournaments.web.core.links import Showing
from tournaments.web.core.pdf import event_sheet, pdf_response, request_letterhead
from tournaments.web.events.api import StartTime
from tournaments.web.flights.presenters import flight_row
from tournaments.web.flights.sheets import bag_tags, chip_count_sheet

Number = serializers.IntegerField
_OPTIONAL: dict[str, Any] = {"required": False, "allow_null": True}


class FlightSettingsSerializer(Serializer):
    name = serializers.CharField()
    starts_at = StartTime(**_OPTIONAL)
    advance_percent = serializers.DecimalField(7, 4, normalize_output=True, **_OPTIONAL)
    last_level = Number(**_OPTIONAL)
    entry_level = Number(help_text="Day 2’s last level of late entry.", **_OPTIONAL)


class FlightSerializer(FlightSettingsSerializer):
    id = Id()
    tournament = Id(source="tournament_id")
    name = serializers.CharField(source="__str__")
    day = Number()
    tables = serializers.ListField(child=Number(), source="table_numbers")
    public_url = serializers.SerializerMethodField()
    registration_open = serializers.BooleanField()
    seats_drawn = serializers.BooleanField()
    started_at = serializers.DateTimeField(allow_null=True)
    ended_at = serializers.DateTimeField(allow_null=True, help_text="When everyone left had a bag.")
    entries = Number(source="row.field.entries")
    players_left = Number(source="row.field.left")
    bags = Number(source="row.field.bagged")
    bags_wanted = Number(source="row.bags_wanted", allow_null=True)
    chips = Number(source="row.chips")
    warnings = serializers.ListField(child=serializers.CharField(), required=False)

    def get_public_url(self, flight: Any) -> str:
        return self.context["request"].build_absolute_uri(f"/t/{flight.public_key}/")

    def to_representation(self, flight: Any) -> dict[str, Any]:
        figures = self.context.setdefault("figures", Figures(flight.tournament))
        flight.row = flight_row(figures, flight)
        return super().to_representation(flight)


class BagSerializer(Serializer):
    entry = Id(source="entry_id")
    player = Id(source="entry.player_id")
    name = serializers.CharField(source="entry.player.name")
    status = serializers.CharField(source="entry.status")
    chips = Number()
    table = Number()
    seat = Number()


class BagCountSerializer(StackSerializer):
    seen = Number(
        help_text="The bag that you last read, or null for none. If it has changed since, "
        "nothing is stored.",
        **_OPTIONAL,
    )


class BagCountsSerializer(Serializer):
    stacks = serializers.ListField(child=BagCountSerializer(), max_length=MAX_PLACES)


class TableNumbersSerializer(Serializer):
    tables = serializers.ListField(child=Number(), max_length=MOST_TABLES)


class VenueTableSerializer(Serializer):
    table = Number()
    tournament = Id(allow_null=True, help_text="That it is serving.")
    flight = Id(allow_null=True)


class Flights(View):
    writes = flight_setup.ADD_FLIGHT

    @describe("List an event’s flights and days", gives=FlightSerializer(many=True))
    def get(self, request: Request, event_id: int) -> object:
        return self.event(event_id).flight_list

    @describe("Add a flight", takes=FlightSettingsSerializer, gives=FlightSerializer, status=201)
    def post(self, request: Request, event_id: int) -> object:
        return flight_setup.add_flight(request.user, self.event(event_id), **self.read())


class OneFlight(View):
    writes = {"PATCH": flight_setup.CHANGE_FLIGHT, "DELETE": flight_setup.REMOVE_FLIGHT}

    @describe("Read a flight", gives=FlightSerializer)
    def get(self, request: Request, flight_id: int) -> object:
        return self.flight(flight_id)

    @describe("Change a flight", takes=FlightSettingsSerializer, gives=FlightSerializer)
    def patch(self, request: Request, flight_id: int) -> object:
        flight, given = self.flight(flight_id), self.read(partial=True)
        return flight_setup.update_flight(request.user, flight, given)

    @describe("Remove a flight that has sold nothing", status=204)
    def delete(self, request: Request, flight_id: int) -> None:
        flight_setup.remove_flight(request.user, self.flight(flight_id))


def stage(summary: str, service: Any, action: Action, takes: type[Serializer] | None = None) -> Any:
    class FlightStage(View):
        writes = action

        @describe(summary, takes=takes, gives=FlightSerializer)
        def post(self, request: Request, flight_id: int) -> Response:
            flight, given = self.flight(flight_id), self.read().values()
            warnings = service(request.user, flight.tournament, *given, flight=flight)
            return self.warn(self.answer(FlightSerializer, flight), warnings or ())

    return FlightStage.as_view()


draw_seats = stage("Draw a flight’s seats", lifecycle.draw_seats, lifecycle.DRAW_SEATS)
start = stage("Start a flight", lifecycle.start, lifecycle.START_EVENT)
close_registration = stage(
    "Close a flight’s registration",
    registration_window.close_registration,
    registration_window.CLOSE_REGISTRATION,
)
reopen_registration = stage(
    "Reopen a flight’s registration",
    registration_window.reopen_registration,
    registration_window.REOPEN_REGISTRATION,
    ReasonSerializer,
)
give_tables = stage(
    "Give a flight tables, in the order that they break",
    venue_tables.give_tables,
    venue_tables.GIVE_TABLES,
    TableNumbersSerializer,
)


class Bags(View):
    writes = bagging.BAG

    @describe("List a flight’s bags, largest first", gives=BagSerializer(many=True))
    def get(self, request: Request, flight_id: int) -> object:
        return self.flight(flight_id).bags.select_related("entry__player")

    @describe("Bag stacks, or correct bags", takes=BagCountsSerializer, gives=FlightSerializer)
    def post(self, request: Request, flight_id: int) -> Response:
        flight, given = self.flight(flight_id), self.read()
        stacks = [(stack["entry"], stack["chips"]) for stack in given["stacks"]]
        seen = {stack["entry"]: stack["seen"] for stack in given["stacks"] if "seen" in stack}
        warnings = bagging.bag(request.user, flight.tournament, stacks, seen=seen, flight=flight)
        return self.warn(self.answer(FlightSerializer, flight), warnings)


class NextDay(View):
    writes = next_day.NEXT_DAY

    @describe("Bring the bags together and draw the next day", gives=FlightSerializer)
    def post(self, request: Request, event_id: int) -> Response:
        day = next_day.draw_next_day(request.user, self.event(event_id))
        return self.warn(self.answer(FlightSerializer, day), barred_players(day))


class BagTags(View):
    @describe("A flight’s bag tags", gives=OpenApiTypes.BINARY)
    def get(self, request: Request, flight_id: int) -> HttpResponse:
        flight = self.flight(flight_id)
        printed = bag_tags(flight, current_venue(), request_letterhead(request))
        return pdf_response(request, printed, f"{flight.title} bag tags")


class ChipCounts(View):
    @describe("A flight’s bags, or those that lead to a later day", gives=OpenApiTypes.BINARY)
    def get(self, request: Request, flight_id: int) -> HttpResponse:
        return event_sheet(
            request, Showing.of(self.flight(flight_id)), chip_count_sheet, "chip counts"
        )


class VenueTables(View):
    writes = venue_tables.NUMBER_TABLES

    @describe(
        "List the venue’s tables, and what each serves", gives=VenueTableSerializer(many=True)
    )
    def get(self, request: Request) -> object:
        used = venue_tables.tables_in_use()
        return [
            {
                "table": table,
                "tournament": flight and flight.tournament_id,
                "flight": flight and flight.pk,
            }
            for table in venue_tables.venue_tables()
            for flight in [used.get(table)]
        ]

    @describe(
        "Number the venue’s tables", takes=TableNumbersSerializer, gives=TableNumbersSerializer
    )
    def put(self, request: Request) -> object:
        venue_tables.number_tables(request.user, self.read()["tables"])
        return {"tables": venue_tables.venue_tables()}
