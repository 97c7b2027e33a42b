from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request

from tournaments.models import Penalty
from tournaments.services.play import penalties
from tournaments.web.core.api.base import FLIGHT, Id, Serializer, View, describe


class NewPenaltySerializer(Serializer):
    kind = serializers.CharField(help_text=f"One of: {', '.join(Penalty.Kind.values)}.")
    count = serializers.IntegerField(
        required=False, allow_null=True, help_text="Of hands or rounds. By default, one."
    )
    reason = serializers.CharField(required=False, allow_blank=True)


class PenaltySerializer(NewPenaltySerializer):
    id = Id()
    tournament = Id(source="tournament_id")
    entry = Id(source="entry_id")
    player = Id(source="entry.player_id")
    hands_to_miss = serializers.IntegerField(help_text="As it was given. It is 0 for a warning.")
    created_at = serializers.DateTimeField()
    served_at = serializers.DateTimeField(allow_null=True)


class SittingOutSerializer(Serializer):
    entry = Id(source="entry.pk", help_text="The entry that they are playing now.")
    table = serializers.IntegerField(source="entry.table", allow_null=True)
    seat = serializers.IntegerField(source="entry.seat", allow_null=True)
    penalty = PenaltySerializer()


class Penalties(View):
    writes = penalties.GIVE_PENALTY

    @describe(
        "The penalties of this entry's player, in every event",
        gives=PenaltySerializer(many=True),
    )
    def get(self, request: Request, entry_id: int) -> object:
        return penalties.penalties_of(self.entry(entry_id).player)

    @describe(
        "Give a warning, or hands or rounds to miss",
        description="A round is one hand for each player who is at their table now.",
        takes=NewPenaltySerializer,
        gives=PenaltySerializer,
        status=201,
    )
    def post(self, request: Request, entry_id: int) -> object:
        return penalties.give_penalty(request.user, self.entry(entry_id), **self.read())


class SittingOut(View):
    @describe(
        "Who has a penalty still to serve",
        gives=SittingOutSerializer(many=True),
        parameters=[FLIGHT],
    )
    def get(self, request: Request, event_id: int) -> object:
        return penalties.sitting_out(self.flight_in(event_id))


class Served(View):
    writes = penalties.SERVE_PENALTY

    @describe("Mark a penalty as served", gives=PenaltySerializer)
    def post(self, request: Request, penalty_id: int) -> object:
        penalty = get_object_or_404(Penalty, pk=penalty_id)
        penalties.mark_served(request.user, penalty)
        return penalty
