"""Exclusions."""

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from tournaments.models import Exclusion, Player
from tournaments.services.core.roles import Duty
from tournaments.services.players import exclusions
from tournaments.services.players.exclusions import EXCLUDE, LIFT_EXCLUSION
from tournaments.web.core.api.base import Id, ReasonSerializer, Serializer, View, describe


class ExclusionSerializer(Serializer):
    id = Id(read_only=True)
    player = Id(source="player_id", read_only=True)
    kind = serializers.CharField(help_text="self or house.")
    starts = serializers.DateField(required=False, help_text="By default, today.")
    until = serializers.DateField(required=False, allow_null=True, help_text="Its last day.")
    reason = serializers.CharField(required=False, allow_blank=True)
    lifted_at = serializers.DateTimeField(read_only=True, allow_null=True)


class Exclusions(View):
    reads = Duty.DIRECT
    writes = EXCLUDE

    @describe("List a player’s exclusions", gives=ExclusionSerializer(many=True))
    def get(self, request: Request, player_id: int) -> Response:
        player = get_object_or_404(Player, pk=player_id)
        return self.answer_list(ExclusionSerializer, player.exclusions.all())

    @describe("Exclude a player", takes=ExclusionSerializer, gives=ExclusionSerializer, status=201)
    def post(self, request: Request, player_id: int) -> Response:
        player = get_object_or_404(Player, pk=player_id)
        made = exclusions.exclude(request.user, player, **self.read(ExclusionSerializer))
        return self.warn(
            self.answer(ExclusionSerializer, made, 201), exclusions.exclusion_warnings(made)
        )


class Lift(View):
    writes = LIFT_EXCLUSION

    @describe("Lift the house’s ban", takes=ReasonSerializer, gives=ExclusionSerializer)
    def post(self, request: Request, exclusion_id: int) -> Response:
        exclusion = get_object_or_404(Exclusion, pk=exclusion_id)
        exclusions.lift(request.user, exclusion, **self.read(ReasonSerializer))
        return self.answer(ExclusionSerializer, exclusion)
