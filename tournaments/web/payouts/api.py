"""An event's prize pool and payouts, and the planner."""

from collections.abc import Callable
from typing import Any

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request

from tournaments.models import HouseStructure, Tournament
from tournaments.printing import Printed
from tournaments.rules.limits import MAX_PLACES, MAX_REASON
from tournaments.rules.payouts import PayoutTable, tiers
from tournaments.rules.planner import Forecast, compare, forecast
from tournaments.rules.planner_input import MAX_COMPARED, read_comparison, read_scenario
from tournaments.rules.pool import Pool
from tournaments.services.accounts.venue import current_venue
from tournaments.services.core.roles import Duty
from tournaments.services.payouts import house_structures, prize_table
from tournaments.services.payouts.figures import Figures
from tournaments.web.core.api.base import Id, Money, Serializer, View, describe
from tournaments.web.core.links import Showing
from tournaments.web.core.pdf import event_sheet, letterhead
from tournaments.web.payouts.presenters.event_details import agreed_payouts
from tournaments.web.payouts.sheets.payout_sheets import payout_sheet, results_sheet
from tournaments.web.payouts.sheets.structure_sheet import structure_sheet
from tournaments.web.payouts.views import planner


class PoolSerializer(Serializer):
    entries = serializers.IntegerField()
    gross = Money()
    fees = Money()
    net = Money()
    overlay = Money()
    prize_pool = Money()
    paid_places = serializers.IntegerField()
    prizes = serializers.ListField(child=Money(), help_text="One a place.")
    warnings = serializers.ListField(child=serializers.CharField())


class EventPoolSerializer(PoolSerializer):
    set_aside = Money(help_text="Bounties, charity, flat staff parts and `to_fund`.")
    staff = Money()
    expenses = Money()
    added = Money()
    to_fund = Money()
    from_fund = Money()
    unassigned = Money(help_text="The pool less the prizes. Only typed amounts can miss it.")
    seats = serializers.IntegerField()
    for_bags = Money(help_text="What surrendered bags win. It is in `prize_pool`, not `prizes`.")


def pool_object(pool: Pool, table: PayoutTable) -> dict[str, Any]:
    sums = ("entries", "gross", "fees", "net", "overlay", "prize_pool", "set_aside", "staff")
    return {
        name: getattr(pool, name) for name in (*sums, "added", "expenses", "to_fund", "from_fund")
    } | {
        "paid_places": len(table.prizes),
        "prizes": table.prizes,
        "warnings": table.warnings,
        "unassigned": table.unassigned,
        "seats": table.seats,
        "for_bags": table.for_bags,
    }


class TierSerializer(Serializer):
    place_from = serializers.IntegerField()
    place_to = serializers.IntegerField()
    amount = Money()


class AgreedPayoutSerializer(Serializer):
    entry = serializers.IntegerField(source="entry.pk")
    place = serializers.IntegerField(allow_null=True)
    amount = Money(source="prize")


class PayoutsSerializer(Serializer):
    mode = serializers.CharField()
    is_projection = serializers.BooleanField()
    version = serializers.IntegerField(allow_null=True)
    prize_pool = Money()
    for_bags = Money(help_text="Of the pool, what surrendered bags win.")
    tiers = TierSerializer(many=True)
    warnings = serializers.ListField(child=serializers.CharField())
    agreed = AgreedPayoutSerializer(many=True, help_text="After a deal, in place of the top tiers.")
    left_to_play_for = Money(help_text="What a deal left for the winner, until it is won.")


class ProjectionSerializer(Serializer):
    """The rule and the table by field size, in the words that players were shown."""

    rule = serializers.CharField()
    heads = serializers.ListField(child=serializers.CharField())
    rows = serializers.ListField(child=serializers.ListField(child=serializers.CharField()))
    pools = serializers.ListField(child=serializers.CharField())


class PayoutVersionSerializer(Serializer):
    number = serializers.IntegerField()
    created_at = serializers.DateTimeField()
    is_projection = serializers.BooleanField()
    reason = serializers.CharField()
    entries = serializers.IntegerField()
    prize_pool = Money(source="pool")
    for_bags = Money(help_text="Of the pool, what surrendered bags win.")
    tiers = TierSerializer(many=True, source="prize_tiers")
    projection = ProjectionSerializer(allow_null=True)


class SetPayoutsSerializer(Serializer):
    """Give one of percentages, amounts and house_structure."""

    percentages = serializers.ListField(
        child=serializers.DecimalField(max_digits=30, decimal_places=None),
        max_length=MAX_PLACES,
        required=False,
    )
    amounts = serializers.ListField(child=Money(), max_length=MAX_PLACES, required=False)
    house_structure = Id(required=False)
    reason = serializers.CharField(max_length=MAX_REASON, allow_blank=True, default="")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if len(attrs.keys() - {"reason"}) != 1:
            raise serializers.ValidationError(
                "Give exactly one of percentages, amounts and house_structure."
            )
        return attrs


class HouseStructureSerializer(Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    mode = serializers.CharField(source="plan.mode")


def _text(help_text: str = "") -> serializers.CharField:
    return serializers.CharField(required=False, allow_null=True, help_text=help_text or None)


class _ShortList(serializers.ListField):
    def run_child_validation(self, data: list[Any]) -> list[Any]:
        # DRF checks the length only after it has read every item.
        if self.max_length and len(data) > self.max_length:
            self.fail("max_length", max_length=self.max_length)
        return super().run_child_validation(data)


class ScenarioSerializer(Serializer):
    """Give entrants and buy_in, or a pool. Amounts are decimal strings in major units."""

    entrants = serializers.IntegerField(required=False)
    reentries = serializers.IntegerField(required=False)
    buy_in = _text('All that a player pays, the fixed fee included; or "50+5".')
    fixed_fee = _text()
    rake_percent = _text()
    addons = serializers.IntegerField(required=False)
    addon_price = _text()
    rebuys = serializers.IntegerField(required=False)
    rebuy_price = _text()
    bounty = _text("Part of the buy-in, as are the next two.")
    entry_charity = _text()
    entry_staff = _text()
    staff_percent = _text()
    added_money = _text()
    expenses = _text()
    guarantee = _text()
    pool = _text("The prize pool, in place of sales.")
    paid = _text('A count ("18"), a share of the entries ("15%", the default), or "usual".')
    curve = serializers.ChoiceField(Tournament.Curve.choices, required=False)
    weights = _ShortList(child=serializers.CharField(), max_length=MAX_PLACES, required=False)
    percentages = _ShortList(child=serializers.CharField(), max_length=MAX_PLACES, required=False)
    min_cash_multiple = _text()
    first_prize = _text()
    last_prize = _text()
    min_first_prize = _text()
    seat_value = _text("Makes it a satellite.")
    rounding_unit = _text("Default: 1.")
    seats_per_table = serializers.IntegerField(required=False)
    currency = _text("Default: USD.")
    field_sizes = _ShortList(
        child=serializers.IntegerField(),
        max_length=MAX_COMPARED,
        required=False,
        help_text="Fields to compare.",
    )
    paid_percents = _ShortList(
        child=serializers.CharField(),
        max_length=MAX_COMPARED,
        required=False,
        help_text="Shares paid to compare.",
    )


class ComparedSerializer(Serializer):
    entries = serializers.IntegerField()
    prize_pool = Money()
    paid_places = serializers.IntegerField()
    tiers = TierSerializer(many=True)
    warnings = serializers.ListField(child=serializers.CharField())


class ForecastSerializer(PoolSerializer):
    tiers = TierSerializer(many=True)
    seats = serializers.IntegerField()
    average_cash = Money()
    entries_for_guarantee = serializers.IntegerField(allow_null=True)
    comparison = ComparedSerializer(many=True)


def forecast_object(forecast: Forecast) -> dict[str, Any]:
    return pool_object(forecast.pool, forecast.table) | {
        "tiers": tiers(forecast.prizes),
        "average_cash": forecast.average_cash,
        "entries_for_guarantee": forecast.entries_for_guarantee,
    }


class Planner(View):
    permission_classes = ()

    def check_throttles(self, request: Request) -> None:
        # DRF calls this before anything reads the body.
        if request.method == "POST":
            self.allowance = planner.admit(request)

    @describe(
        "Plan payouts; nothing is stored",
        takes=ScenarioSerializer,
        gives=ForecastSerializer,
    )
    def post(self, request: Request) -> object:
        allowance = self.allowance
        texts = {
            name: "; ".join(map(str, value)) if isinstance(value, list) else str(value)
            for name, value in self.read().items()
            if value is not None
        }
        scenario = read_scenario(texts, allowance=allowance)
        self.currency = scenario.currency
        compared = compare(scenario, *read_comparison(texts, scenario, allowance))
        answer = forecast_object(forecast(scenario))
        answer["comparison"] = [forecast_object(one) for one in compared]
        return answer


class PrizePool(View):
    reads = Duty.DESK

    @describe("The prize pool and its prizes", gives=EventPoolSerializer)
    def get(self, request: Request, event_id: int) -> object:
        return _pool(Figures(self.event(event_id)))


class Payouts(View):
    writes = prize_table.SET_PAYOUTS

    @describe("The payout table in force", gives=PayoutsSerializer)
    def get(self, request: Request, event_id: int) -> object:
        event = self.event(event_id)
        figures = Figures(event)
        deal = agreed_payouts(figures)
        return {
            "mode": event.payout_mode,
            "is_projection": event.registration_open,
            "version": figures.version and figures.version.number,
            "prize_pool": figures.pool.prize_pool,
            "for_bags": figures.table.for_bags,
            "tiers": tiers(figures.table.prizes),
            "warnings": figures.table.warnings,
            "agreed": deal.results if deal else [],
            "left_to_play_for": deal.left_to_play_for if deal else 0,
        }

    @describe("Set the payouts", takes=SetPayoutsSerializer, gives=EventPoolSerializer)
    def put(self, request: Request, event_id: int) -> object:
        event = self.event(event_id)
        given = self.read()
        actor, reason = request.user, given["reason"]
        if "percentages" in given:
            prize_table.set_percentages(actor, event, given["percentages"], reason=reason)
        elif "amounts" in given:
            prize_table.set_amounts(actor, event, given["amounts"], reason=reason)
        else:
            house_structures.apply(actor, event, given["house_structure"], reason=reason)
        return _pool(Figures(event))


class PayoutVersions(View):
    @describe("Every version of the payouts", gives=PayoutVersionSerializer(many=True))
    def get(self, request: Request, event_id: int) -> object:
        return self.event(event_id).payout_versions.all()


class HouseStructures(View):
    @describe("House payout structures", gives=HouseStructureSerializer(many=True))
    def get(self, request: Request) -> object:
        return HouseStructure.objects.all()


def _sheet_view(summary: str, name: str, make: Callable[..., Printed]) -> type[View]:
    class Sheet(View):
        @extend_schema(
            summary=summary,
            parameters=[OpenApiParameter("paper", str, enum=["a4", "letter"])],
            responses={(200, "application/pdf"): OpenApiTypes.BINARY},
        )
        def get(self, request: Request, event_id: int) -> HttpResponse:
            head = letterhead(current_venue(), request.query_params.get("paper", ""))
            flight = self.flight_in(event_id)
            key = (self.named_flight or flight.tournament).public_key
            return event_sheet(request, Showing(flight, key), make, name, head)

    return Sheet


StructureSheet = _sheet_view("The structure sheet", "structure", structure_sheet)
PayoutSheet = _sheet_view("The payout sheet", "payouts", payout_sheet)
ResultsSheet = _sheet_view("The results sheet", "results", results_sheet)


def _pool(figures: Figures) -> dict[str, Any]:
    return pool_object(figures.pool, figures.table)
