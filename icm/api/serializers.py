from rest_framework import serializers

from icm.engine.checks import MAX_PLAYERS
from icm.engine.chops import FORMULAS, METHODS
from icm.models import Deal
from icm.services.summary import DealSummary
from tournaments.rules.limits import MAX_CHIPS, MAX_NAME, MAX_PLACES
from tournaments.services.accounts.venue import current_venue
from tournaments.web.core.api.base import Id, Money, Serializer

_METHODS = f"One of: {', '.join(METHODS)}."


class Chips(serializers.FloatField):
    """A stack may be counted in big blinds. A whole one stays an integer."""

    def __init__(self, **options: object) -> None:
        super().__init__(min_value=0, max_value=MAX_CHIPS, **options)  # type: ignore[arg-type]

    def to_internal_value(self, data: float | str) -> float:
        if isinstance(data, bool):
            self.fail("invalid")
        chips = super().to_internal_value(data)
        return int(chips) if chips.is_integer() else chips


class TermsSerializer(Serializer):
    method = serializers.CharField(default="icm", max_length=40, help_text=_METHODS)
    left_to_play_for = Money(required=False)
    rounding_unit = Money(required=False, help_text="By default, the currency's minor unit.")


class ExtrasSerializer(TermsSerializer):
    compare = serializers.BooleanField(default=False, help_text="Add every chop for each player.")
    chances = serializers.BooleanField(
        default=False, help_text="Add the chance of each place, for up to 200 players."
    )


class CallSerializer(Serializer):
    caller = serializers.IntegerField(help_text="A position in the stacks, from 1.")
    shover = serializers.IntegerField(help_text="The player who is all in.")
    posted = Chips(default=0, help_text="The part of the caller's stack already in the pot.")
    dead = Chips(default=0, help_text="Others' blinds and antes, which are in no stack.")


class CurrencySerializer(Serializer):
    currency = serializers.CharField(default="USD")


class CalculationSerializer(ExtrasSerializer, CurrencySerializer):
    stacks = serializers.ListField(child=Chips())
    names = serializers.ListField(
        child=serializers.CharField(max_length=MAX_NAME), max_length=MAX_PLAYERS, required=False
    )
    prizes = serializers.ListField(child=Money(), max_length=MAX_PLACES, default=list)
    pool = Money(required=False)
    percentages = serializers.ListField(
        child=serializers.DecimalField(9, 6, min_value=0), max_length=MAX_PLACES, default=list
    )
    amounts = serializers.ListField(child=Money(), max_length=MAX_PLAYERS, required=False)
    call = CallSerializer(required=False)


class PlayerEquitySerializer(Serializer):
    entry = Id(required=False)
    name = serializers.CharField(required=False)
    stack = serializers.FloatField()
    chip_percent = serializers.FloatField()
    equity = Money()
    icm_percent = serializers.FloatField()
    gap = serializers.FloatField()
    deal = Money()
    locked_up = Money(required=False)
    chops = serializers.DictField(
        child=Money(), required=False, help_text=f"By method: {', '.join(FORMULAS)}."
    )
    chances = serializers.ListField(child=serializers.FloatField(), required=False)


class OutcomesSerializer(Serializer):
    fold = Money()
    win = Money()
    lose = Money()


class CallAnswerSerializer(Serializer):
    caller = OutcomesSerializer()
    shover = OutcomesSerializer()
    percent_needed = serializers.FloatField(allow_null=True)
    percent_needed_by_chips = serializers.FloatField(allow_null=True)


class EquitySerializer(Serializer):
    """Describes the answer of icm.engine.answers.as_json."""

    players = PlayerEquitySerializer(many=True)
    warnings = serializers.ListField(child=serializers.CharField())
    call = CallAnswerSerializer(required=False)


class DealAmountSerializer(Serializer):
    entry = Id()
    amount = Money()


class ProposalSerializer(TermsSerializer):
    shares = DealAmountSerializer(many=True, required=False, help_text="For the custom method.")
    play_on = serializers.BooleanField(default=False, help_text="Even if all the money is shared.")
    counted = serializers.BooleanField(
        default=None,
        allow_null=True,
        help_text="False for an even or custom deal that ignores the stacks, so that its players "
        "tie. By default the stacks are used if all are recorded.",
    )


class DealShareSerializer(DealAmountSerializer):
    chips = serializers.IntegerField(allow_null=True, help_text="Null with no chip count.")
    bounty = Money(
        required=False,
        help_text="In a bounty event: on their head, and on top of the amount. Null for a mystery.",
    )


class DealSerializer(Serializer):
    id = Id()
    tournament = Id(source="tournament_id")
    number = serializers.IntegerField()
    status = serializers.CharField(help_text=f"One of: {', '.join(Deal.Status.values)}.")
    method = serializers.CharField(help_text=_METHODS)
    left_to_play_for = Money()
    play_on = serializers.BooleanField()
    rounding_unit = Money()
    prizes = serializers.ListField(child=Money())
    shares = DealShareSerializer(many=True)
    chip_difference = serializers.IntegerField(help_text="The stacks less the chips in play.")
    warnings = serializers.SerializerMethodField()
    created_at = serializers.DateTimeField()

    def get_warnings(self, deal: Deal) -> list[str]:
        summary = DealSummary(deal, current_venue().locale)
        return [*filter(None, [summary.miscount]), *summary.warnings]


class SaveSerializer(Serializer):
    place = serializers.IntegerField(help_text="Every place down to this one gets the amount.")
    amount = Money()
    from_top = serializers.IntegerField(default=1, help_text="How many top prizes pay for it.")


class SavedSerializer(Serializer):
    prizes = serializers.ListField(child=Money())
