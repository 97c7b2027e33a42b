"""What the season routes take and give."""

from decimal import Decimal, InvalidOperation
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from tournaments.models import Season
from tournaments.rules.limits import MAX_PLACES
from tournaments.rules.money import money_string
from tournaments.rules.seasons.points import as_decimal
from tournaments.services.payouts.season_fund import fund_of, still_owed
from tournaments.services.seasons.finalists import final_notices
from tournaments.services.seasons.finals import MOST_FINALISTS
from tournaments.web.core.api.base import Id, Knockouts, Money, Serializer

Number, Text = serializers.IntegerField, serializers.CharField


@extend_schema_field({"type": "string", "format": "decimal", "example": "56.5"})
class Points(serializers.Field[Any, Any, str, Any]):
    """Thousandths on the way out, and a Decimal for the service on the way in."""

    def to_representation(self, value: int) -> str:
        return f"{as_decimal(value):f}"

    def to_internal_value(self, data: Any) -> Decimal:
        try:
            if (points := Decimal(str(data))).is_finite():
                return points
        except InvalidOperation:
            pass
        raise serializers.ValidationError('Give a decimal number, like "56.5".')


class SeasonSerializer(Serializer):
    id = Number(read_only=True)
    name = Text()
    currency = Text(required=False)
    formula = Text(required=False, allow_blank=True, allow_null=True, trim_whitespace=False)
    points = serializers.ListField(
        child=Points(),
        required=False,
        allow_null=True,
        max_length=MAX_PLACES,
        help_text="By place.",
    )
    best = Number(required=False, allow_null=True, help_text="Nights that count; null for all.")
    average = serializers.BooleanField(required=False)
    min_played = Number(required=False, allow_null=True)
    dues = Money(required=False, allow_null=True, help_text="From each player, into the fund.")
    rescore_imported = serializers.BooleanField(
        required=False, write_only=True, help_text="Imported nights drop their own formulas."
    )
    public_url = serializers.SerializerMethodField()
    fund = serializers.SerializerMethodField(help_text="What it holds now.")
    fund_owed = serializers.SerializerMethodField(help_text="What players still owe of that.")
    final_notices = serializers.SerializerMethodField(
        help_text="Where the final no longer matches the standings."
    )

    def to_representation(self, season: Season) -> dict[str, Any]:
        self.context["currency"] = season.currency
        return super().to_representation(season)

    def get_public_url(self, season: Season) -> str:
        return self.context["request"].build_absolute_uri(season.public_path)

    def get_fund(self, season: Season) -> str:
        return money_string(fund_of(season).balance, season.currency)

    def get_fund_owed(self, season: Season) -> str:
        return money_string(still_owed(season), season.currency)

    def get_final_notices(self, season: Season) -> list[str]:
        return final_notices(season.pk)

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        empty = {"formula": "", "points": []}
        return {
            name: value or empty[name] if name in empty else value for name, value in given.items()
        }


class NightScoreSerializer(Serializer):
    night = Number()
    place = Number()
    points = Points(help_text="With the bonus.")
    bonus = Points()
    dropped = serializers.BooleanField()


class StandingSerializer(Serializer):
    rank = Number(allow_null=True, help_text="Null under the least number of nights.")
    player = Number()
    name = Text()
    score = Points()
    total = Points()
    played = Number()
    wins = Number()
    knockouts = Knockouts()
    adjustment = Points()
    nights = NightScoreSerializer(many=True)


class ProspectSerializer(Serializer):
    tournament = Number()
    player = Number()
    name = Text()
    rank = Number(allow_null=True)
    rank_if_out = Number(allow_null=True)
    score_if_out = Points()
    rank_if_won = Number(allow_null=True)
    score_if_won = Points()


class NightSerializer(Serializer):
    id = Number(read_only=True)
    tournament = Number(source="tournament_id", read_only=True, allow_null=True)
    history_import = Number(source="imported_by_id", read_only=True, allow_null=True)
    name = Text(read_only=True)
    played_at = serializers.DateTimeField(read_only=True)
    players = Number(read_only=True)
    multiplier = serializers.DecimalField(7, 4, normalize_output=True)
    formula = Text(allow_blank=True, help_text="Empty for the season’s.")


class AdjustmentSerializer(Serializer):
    id = Number(read_only=True)
    player = Id(source="player_id")
    points = Points()
    reason = Text()
    tournament = Id(
        source="tournament_id",
        required=False,
        allow_null=True,
        help_text="The event with whose points these are dropped or averaged.",
    )
    night = Id(
        source="imported_night_id",
        required=False,
        allow_null=True,
        help_text="The same by a night’s id. It is given back only for an imported night.",
    )


class FundPaymentSerializer(Serializer):
    id = Number(read_only=True)
    player = Id(source="player_id")
    amount = Money()
    reverses = Number(source="reverses_id", read_only=True, allow_null=True)


class FinalSerializer(Serializer):
    top = Number()
    base_stack = Number()
    chips_a_point = Points(required=False)
    bonuses = serializers.ListField(
        child=Number(), required=False, max_length=MOST_FINALISTS, help_text="Chips, by rank."
    )
    round_to = Number(required=False)
    buy_in = Money(required=False)
    from_fund = Money(required=False, help_text="By default, all that the fund holds.")


class ChatTextSerializer(Serializer):
    text = Text()
