from functools import partial
from typing import Any

from rest_framework import serializers
from rest_framework.request import Request

from tournaments.models import Flight
from tournaments.rules.seating import Step
from tournaments.services.floor import seating
from tournaments.services.floor.seating import CLOSE_SEAT, HOLD_TABLE, MOVE_SEATS
from tournaments.services.floor.seating_room import read_floor, seated
from tournaments.web.core.api.base import FLIGHT, Serializer, View, describe
from tournaments.web.core.api.routes import entry_route, flight_route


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


def _floor(flight: Flight) -> dict[str, Any]:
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
    return {"tables": tables, "proposal": seating.proposal_for(flight, floor)}


class TablesView(View):
    writes = MOVE_SEATS

    @describe(
        "Read the tables, and what the floor should do next",
        gives=FloorSerializer,
        parameters=[FLIGHT],
    )
    def get(self, request: Request, event_id: int) -> object:
        return _floor(self.flight_in(event_id))


class SeatsView(View):
    writes = MOVE_SEATS

    @describe("List who sits where", gives=SeatedSerializer(many=True), parameters=[FLIGHT])
    def get(self, request: Request, event_id: int) -> object:
        entries = seated(self.flight_in(event_id)).select_related("player")
        return entries.order_by("table", "seat")


_seat_route = partial(entry_route, gives=SeatedSerializer)
move = _seat_route("Move a player to a seat", seating.move, MOVE_SEATS, SeatMoveSerializer)
draw_seat = _seat_route("Draw a seat for a player who has none", seating.draw_seat, MOVE_SEATS)
pin = _seat_route("Pin or unpin a player’s seat", seating.set_pinned, MOVE_SEATS, PinSerializer)

_floor_route = partial(flight_route, gives=FloorSerializer, state_of=_floor)
break_table = _floor_route("Break a table", seating.break_table, action=MOVE_SEATS)
close_seat = _floor_route(
    "Close or open a seat", seating.set_seat_closed, CloseSeatSerializer, action=CLOSE_SEAT
)
hold = _floor_route(
    "Keep a table open for late entries", seating.set_table_held, HoldSerializer, action=HOLD_TABLE
)
redraw = _floor_route(
    "Redraw every seat, or form the final table", seating.redraw, action=MOVE_SEATS
)
