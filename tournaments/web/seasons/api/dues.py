"""A season's dues: who has paid, taking them and refunding them."""

from rest_framework import serializers
from rest_framework.request import Request

from tournaments.services.core.roles import Duty
from tournaments.services.seasons import dues
from tournaments.web.core.api.base import Id, Money, Serializer, describe
from tournaments.web.seasons.api.seasons import SeasonView


class DuesPaymentSerializer(Serializer):
    id = serializers.IntegerField(read_only=True)
    player = Id(source="player_id")
    amount = Money(required=False, help_text="By default, all that they have left to pay.")
    method = serializers.ChoiceField(
        dues.DUES_METHODS, required=False, help_text="`comp` waives the dues."
    )
    reverses = serializers.IntegerField(source="reverses_id", read_only=True, allow_null=True)
    created_at = serializers.DateTimeField(read_only=True)


class DuesAccountSerializer(Serializer):
    player = serializers.IntegerField(source="player.pk")
    name = serializers.CharField(source="player")
    paid = Money()
    waived = Money()
    unpaid = Money()
    payments = DuesPaymentSerializer(many=True, help_text="Those that have not been refunded.")


class Dues(SeasonView):
    reads = Duty.DESK
    writes = dues.TAKE_DUES

    @describe("Who has paid the dues, and who has not", gives=DuesAccountSerializer(many=True))
    def get(self, request: Request, season_id: int) -> object:
        return dues.dues_accounts(self.season(season_id))

    @describe(
        "Take a player’s dues", takes=DuesPaymentSerializer, gives=DuesPaymentSerializer, status=201
    )
    def post(self, request: Request, season_id: int) -> object:
        season, given = self.season(season_id), self.read()
        player = self.posted_player(given.pop("player_id"))
        return dues.take_dues(request.user, season, player, **given)


class UndoDues(SeasonView):
    writes = dues.TAKE_DUES

    @describe("Refund a payment of dues", gives=DuesPaymentSerializer, status=201)
    def post(self, request: Request, season_id: int, row_id: int) -> object:
        return dues.refund_dues(request.user, self.season(season_id), row_id)
