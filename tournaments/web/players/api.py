"""Players: their details, their records and their exclusions."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from tournaments.models import Exclusion, Player
from tournaments.rules.money import money_string
from tournaments.services.core.roles import Duty
from tournaments.services.players import exclusions, profiles, search
from tournaments.services.records import erasure, merging
from tournaments.services.records.player_history import history_of
from tournaments.web.core.api.base import (
    Id,
    Knockouts,
    ReasonSerializer,
    Serializer,
    View,
    describe,
)
from tournaments.web.core.forms import to_id

Number = serializers.IntegerField
SEARCH = OpenApiParameter("search", str, description="Part of a name, in any case or accent.")


class PlayerSerializer(serializers.ModelSerializer[Player]):
    country = serializers.CharField(
        required=False, allow_blank=True, help_text="A two-letter code. A name is taken too."
    )

    class Meta:
        model = Player
        extra_kwargs = {"name": {"required": False, "help_text": "By default, first and last."}}
        fields = ["id", *profiles.DETAILS]


class Players(View):
    reads = Duty.DESK
    writes = profiles.CREATE_PLAYER

    @describe(
        "List players",
        gives=PlayerSerializer(many=True),
        parameters=[SEARCH],
        operation_id="players_list",
    )
    def get(self, request: Request) -> object:
        return search.players_matching(request.query_params.get("search", ""))

    @describe("Add a player", takes=PlayerSerializer, gives=PlayerSerializer, status=201)
    def post(self, request: Request) -> object:
        return profiles.create_player(request.user, **self.read())


class OnePlayer(View):
    reads = Duty.DESK
    writes = profiles.UPDATE_PLAYER

    @describe("Read a player", gives=PlayerSerializer)
    def get(self, request: Request, player_id: int) -> object:
        return get_object_or_404(Player, pk=player_id)

    @describe("Change a player's details", takes=PlayerSerializer, gives=PlayerSerializer)
    def patch(self, request: Request, player_id: int) -> object:
        player = get_object_or_404(Player, pk=player_id)
        profiles.update_player(request.user, player, **self.read(partial=True))
        return player


@extend_schema_field({"type": "string", "format": "decimal", "example": "1162.20"})
class OwnMoney(serializers.Field[str, Any, str, Any]):
    """An amount in the currency of its own row, since one list can mix currencies."""

    def get_attribute(self, instance: Any) -> str:
        return money_string(getattr(instance, str(self.field_name)), instance.currency)

    def to_representation(self, value: str) -> str:
        return value


class SpendSerializer(Serializer):
    currency = serializers.CharField()
    spent = OwnMoney(help_text="Without voids and comps, with what is still owed.")
    owes = OwnMoney()
    prize = OwnMoney()
    bounties = OwnMoney()
    paid = OwnMoney()
    net = OwnMoney()


class PlayedSerializer(SpendSerializer):
    tournament = Number(source="tournament.pk")
    name = serializers.CharField(source="tournament.name")
    date = serializers.DateTimeField()
    entry = Number(source="entry.pk")
    entries = Number()
    place = Number(allow_null=True)
    players = Number()
    knockouts = Knockouts()


class PlayerTotalSerializer(SpendSerializer):
    events = Number()
    cashes = Number()
    wins = Number()
    knockouts = Knockouts()


class DuplicateSerializer(Serializer):
    duplicate = Id()


class ErasingSerializer(Serializer):
    keep_block = serializers.BooleanField(
        default=True, help_text="An exclusion still recognises them until its term ends."
    )


class MergeSerializer(Serializer):
    moved = serializers.ListField(child=Number(), help_text="Events that move as they are.")
    joined = serializers.ListField(
        child=Number(), help_text="Events in play where the later entry becomes a re-entry."
    )
    kept_apart = serializers.ListField(
        child=Number(), help_text="Finished events where each record keeps its result."
    )


def _person(player_id: int) -> Player:
    player = get_object_or_404(Player, pk=player_id)
    return player.merged_into or player


class PlayerHistory(View):
    reads = Duty.DESK

    @describe("The events that a player entered", gives=PlayedSerializer(many=True))
    def get(self, request: Request, player_id: int) -> object:
        return history_of(_person(player_id)).played


class PlayerTotals(View):
    reads = Duty.DESK

    @describe("A player's spend and winnings, by currency", gives=PlayerTotalSerializer(many=True))
    def get(self, request: Request, player_id: int) -> object:
        return history_of(_person(player_id)).totals


class MergePlayers(View):
    reads = Duty.DIRECT
    writes = merging.MERGE_PLAYERS

    @describe(
        "What merging another record into this one would do",
        gives=MergeSerializer,
        parameters=[OpenApiParameter("duplicate", int, required=True)],
    )
    def get(self, request: Request, player_id: int) -> object:
        duplicate_id = to_id(request.query_params.get("duplicate"), "duplicate")
        return self._tell(merging.plan_merge(*self._pair(player_id, duplicate_id)))

    @describe(
        "Merge another record into this one", takes=DuplicateSerializer, gives=MergeSerializer
    )
    def post(self, request: Request, player_id: int) -> object:
        pair = self._pair(player_id, self.read()["duplicate"])
        return self._tell(merging.merge_players(request.user, *pair))

    def _pair(self, player_id: int, duplicate_id: int) -> tuple[Player, Player]:
        kept = get_object_or_404(Player, pk=player_id)
        return kept, self.posted_player(duplicate_id, "duplicate")

    def _tell(self, merge: merging.Merge) -> dict[str, list[int]]:
        return {name: [event.pk for event in events] for name, events in vars(merge).items()}


class ErasePlayer(View):
    writes = erasure.ERASE_PLAYER

    @describe(
        "Erase a player's personal details for good",
        takes=ErasingSerializer,
        gives=PlayerSerializer,
    )
    def post(self, request: Request, player_id: int) -> object:
        player = get_object_or_404(Player, pk=player_id)
        erasure.erase_player(request.user, player, **self.read())
        return player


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
    writes = exclusions.EXCLUDE

    @describe("List a player’s exclusions", gives=ExclusionSerializer(many=True))
    def get(self, request: Request, player_id: int) -> object:
        player = get_object_or_404(Player, pk=player_id)
        return player.exclusions.all()

    @describe("Exclude a player", takes=ExclusionSerializer, gives=ExclusionSerializer, status=201)
    def post(self, request: Request, player_id: int) -> Response:
        player = get_object_or_404(Player, pk=player_id)
        made = exclusions.exclude(request.user, player, **self.read())
        return self.warn(
            self.answer(ExclusionSerializer, made, 201), exclusions.exclusion_warnings(made)
        )


class Lift(View):
    writes = exclusions.LIFT_EXCLUSION

    @describe("Lift the house’s ban", takes=ReasonSerializer, gives=ExclusionSerializer)
    def post(self, request: Request, exclusion_id: int) -> object:
        exclusion = get_object_or_404(Exclusion, pk=exclusion_id)
        exclusions.lift(request.user, exclusion, **self.read())
        return exclusion
