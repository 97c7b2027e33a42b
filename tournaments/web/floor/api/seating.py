from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from tournaments.models import Flight
from tournaments.rules.seating import Step
from tournaments.services.floor import seating
from tournaments.services.floor.seating_room import read_floor, seated
from tournaments.web.core.api.base import FLIGHT, Serializer, View, describe


class SeatedSerializer(Serializer):
    entry = serializers.IntegerField(source="pk")
    player = serializers.IntegerField(source="player_id")
    name = serializers.CharField(source="player")
    table = serializers.IntegerField(allow_null=True)
    seat = serializers.IntegerField(allow_null=True)
    pinned = serializers.BooleanField()


class SeatProposalSerializer(Serializer):
    step = serializers.ChoiceField([step.value for step in Step])
    from_table = serializers.IntegerField(allow_null=True)
    to_table = serializers.IntegerField(allow_null=True)
    halt = serializers.BooleanField(help_text="Tables are three or more apart.")


class TableSerializer(Serializer):
    table = serializers.IntegerField()
    players = serializers.IntegerField()
    closed_seats = serializers.ListField(child=serializers.IntegerField())
    held = serializers.BooleanField()


class FloorSerializer(Serializer):
    tables = TableSerializer(many=True)
    proposal = SeatProposalSerializer(allow_null=True)


class SeatMoveSerializer(Serializer):
    table = serializers.IntegerField()
    seat = serializers.IntegerField()
    swap = serializers.BooleanField(default=False)


class PinSerializer(Serializer):
    pinned = serializers.BooleanField()


class CloseSeatSerializer(Serializer):
    seat = serializers.IntegerField()
    closed = serializers.BooleanField(default=True)


class HoldSerializer(Serializer):
    held = serializers.BooleanField(default=True)


class _FloorView(View):
    writes = seating.MOVE_SEATS

    def floor(self, flight: Flight) -> Response:
        floor = read_floor(flight)
        tables = [
            {
                "table": table,
                "players": floor.players_at.get(table, 0),
                "closed_seats": sorted(seat.seat for seat in floor.closed if seat.table == table),
                "held": table in floor.held,
            }
            for table in sorted({*floor.players_at, *(seat.table for seat in floor.closed)})
        ]
        proposal = seating.proposal_for(flight, floor)
        return self.answer(FloorSerializer, {"tables": tables, "proposal": proposal})


class TablesView(_FloorView):
    @describe(
        "Read the tables, and what the floor should do next",
        gives=FloorSerializer,
        parameters=[FLIGHT],
    )
    def get(self, request: Request, event_id: int) -> Response:
        return self.floor(self.flight_in(event_id))


class SeatsView(_FloorView):
    @describe("List who sits where", gives=SeatedSerializer(many=True), parameters=[FLIGHT])
    def get(self, request: Request, event_id: int) -> Response:
        entries = seated(self.flight_in(event_id)).select_related("player")
        return self.answer_list(SeatedSerializer, entries.order_by("table", "seat"))


class MoveView(_FloorView):
    @describe("Move a player to a seat", takes=SeatMoveSerializer, gives=SeatedSerializer)
    def post(self, request: Request, entry_id: int) -> Response:
        entry = self.entry(entry_id)
        seating.move(request.user, entry, **self.read(SeatMoveSerializer))
        return self.answer(SeatedSerializer, entry)


class DrawSeatView(_FloorView):
    @describe("Draw a seat for a player who has none", gives=SeatedSerializer)
    def post(self, request: Request, entry_id: int) -> Response:
        entry = self.entry(entry_id)
        seating.draw_seat(request.user, entry)
        return self.answer(SeatedSerializer, entry)


class PinView(_FloorView):
    @describe("Pin or unpin a player’s seat", takes=PinSerializer, gives=SeatedSerializer)
    def post(self, request: Request, entry_id: int) -> Response:
        entry = self.entry(entry_id)
        seating.set_pinned(request.user, entry, **self.read(PinSerializer))
        return self.answer(SeatedSerializer, entry)


class BreakView(_FloorView):
    @describe("Break a table", gives=FloorSerializer, parameters=[FLIGHT])
    def post(self, request: Request, event_id: int, table: int) -> Response:
        flight = self.flight_to_work(event_id)
        seating.break_table(request.user, flight.tournament, table, flight=flight)
        return self.floor(flight)


class CloseSeatView(_FloorView):
    writes = seating.CLOSE_SEAT

    @describe(
        "Close or open a seat",
        takes=CloseSeatSerializer,
        gives=FloorSerializer,
        parameters=[FLIGHT],
    )
    def post(self, request: Request, event_id: int, table: int) -> Response:
        flight, given = self.flight_to_work(event_id), self.read(CloseSeatSerializer)
        seating.set_seat_closed(request.user, flight.tournament, table, flight=flight, **given)
        return self.floor(flight)


class HoldView(_FloorView):
    writes = seating.HOLD_TABLE

    @describe(
        "Keep a table open for late entries",
        takes=HoldSerializer,
        gives=FloorSerializer,
        parameters=[FLIGHT],
    )
    def post(self, request: Request, event_id: int, table: int) -> Response:
        flight, given = self.flight_to_work(event_id), self.read(HoldSerializer)
        seating.set_table_held(request.user, flight.tournament, table, flight=flight, **given)
        return self.floor(flight)


class RedrawView(_FloorView):
    @describe(
        "Redraw every seat, or form the final table", gives=FloorSerializer, parameters=[FLIGHT]
    )
    def post(self, request: Request, event_id: int) -> Response:
        flight = self.flight_to_work(event_id)
        seating.redraw(request.user, flight.tournament, flight=flight)
        return self.floor(flight)
