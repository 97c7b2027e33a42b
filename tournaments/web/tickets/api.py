"""Satellite tickets."""

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers
from rest_framework.request import Request

from tournaments.models import Method, Ticket
from tournaments.services.core.roles import Duty
from tournaments.services.tickets import transfers
from tournaments.web.core.api.base import Id, ReasonSerializer, Serializer, View, describe
from tournaments.web.core.forms import to_id
from tournaments.web.players.api import OwnMoney


class TicketSerializer(Serializer):
    id = Id(help_text="Its number.")
    player = Id(source="player_id")
    name = serializers.CharField(source="player.name")
    value = OwnMoney()
    currency = serializers.CharField()
    status = serializers.CharField(help_text=f"One of: {', '.join(Ticket.Status.values)}.")
    tournament = Id(source="event_id", help_text="That it is for.")
    satellite = Id(source="issued_by.tournament_id")


class PassingSerializer(ReasonSerializer):
    player = Id()


class BuyingBackSerializer(ReasonSerializer):
    method = serializers.CharField(default=Method.CASH.value)


class Tickets(View):
    reads = Duty.DESK

    @describe(
        "List tickets, latest first",
        gives=TicketSerializer(many=True),
        parameters=[OpenApiParameter("player", int), OpenApiParameter("tournament", int)],
    )
    def get(self, request: Request) -> object:
        tickets = Ticket.objects.select_related("player", "event", "issued_by")
        for name, column in (("player", "player"), ("tournament", "event")):
            if name in request.query_params:
                tickets = tickets.filter(**{column: to_id(request.query_params[name], name)})
        return tickets


class PassTicket(View):
    writes = transfers.PASS_TICKET

    @describe("Pass a ticket to another player", takes=PassingSerializer, gives=TicketSerializer)
    def post(self, request: Request, ticket_id: int) -> object:
        ticket, given = get_object_or_404(Ticket, pk=ticket_id), self.read()
        player = self.posted_player(given["player"])
        transfers.pass_ticket(request.user, ticket, player, given["reason"])
        return ticket


class BuyBack(View):
    writes = transfers.BUY_BACK

    @describe("Buy a ticket back", takes=BuyingBackSerializer, gives=TicketSerializer)
    def post(self, request: Request, ticket_id: int) -> object:
        ticket = get_object_or_404(Ticket, pk=ticket_id)
        transfers.buy_back(request.user, ticket, **self.read())
        return ticket
