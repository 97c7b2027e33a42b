from collections.abc import Callable

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from tournaments.models import HouseStructure
from tournaments.printing import Printed
from tournaments.rules.payouts import tiers
from tournaments.rules.planner import compare, forecast
from tournaments.rules.planner_input import read_comparison, read_scenario
from tournaments.services.accounts.venue import current_venue
from tournaments.services.core.roles import Duty
from tournaments.services.payouts import house_structures, prize_table
from tournaments.services.payouts.figures import Figures
from tournaments.services.payouts.prize_table import SET_PAYOUTS
from tournaments.web.core.api.base import View, describe
from tournaments.web.core.letterhead import letterhead
from tournaments.web.core.links import Showing
from tournaments.web.core.pdf import event_sheet
from tournaments.web.payouts.api import payout_serializers as shapes
from tournaments.web.payouts.presenters.agreed_payouts import agreed_payouts
from tournaments.web.payouts.sheets.payout_sheets import payout_sheet, results_sheet
from tournaments.web.payouts.sheets.structure_sheet import structure_sheet
from tournaments.web.payouts.views import planner_limits


class Planner(View):
    permission_classes = ()

    def check_throttles(self, request: Request) -> None:
        # The framework calls this before anything reads the body.
        if request.method == "POST":
            self.allowance = planner_limits.admit(request)

    @describe(
        "Plan payouts; nothing is stored",
        takes=shapes.ScenarioSerializer,
        gives=shapes.ForecastSerializer,
    )
    def post(self, request: Request) -> Response:
        allowance = self.allowance
        texts = {
            name: "; ".join(map(str, value)) if isinstance(value, list) else str(value)
            for name, value in self.read(shapes.ScenarioSerializer).items()
            if value is not None
        }
        scenario = read_scenario(texts, allowance=allowance)
        self.currency = scenario.currency
        compared = compare(scenario, *read_comparison(texts, scenario, allowance))
        answer = shapes.forecast_object(forecast(scenario))
        answer["comparison"] = [shapes.forecast_object(one) for one in compared]
        return self.answer(shapes.ForecastSerializer, answer)


class Pool(View):
    reads = Duty.DESK

    @describe("The prize pool and its prizes", gives=shapes.EventPoolSerializer)
    def get(self, request: Request, event_id: int) -> Response:
        return _pool(self, Figures(self.event(event_id)))


class Payouts(View):
    writes = SET_PAYOUTS

    @describe("The payout table in force", gives=shapes.PayoutsSerializer)
    def get(self, request: Request, event_id: int) -> Response:
        event = self.event(event_id)
        figures = Figures(event)
        deal = agreed_payouts(figures)
        table = {
            "mode": event.payout_mode,
            "is_projection": event.registration_open,
            "version": figures.version and figures.version.number,
            "prize_pool": figures.pool.prize_pool,
            "tiers": tiers(figures.table.prizes),
            "warnings": figures.table.warnings,
            "agreed": deal.results if deal else [],
            "left_to_play_for": deal.left_to_play_for if deal else 0,
        }
        return self.answer(shapes.PayoutsSerializer, table)

    @describe(
        "Set the payouts", takes=shapes.SetPayoutsSerializer, gives=shapes.EventPoolSerializer
    )
    def put(self, request: Request, event_id: int) -> Response:
        event = self.event(event_id)
        given = self.read(shapes.SetPayoutsSerializer)
        actor, reason = request.user, given["reason"]
        if "percentages" in given:
            prize_table.set_percentages(actor, event, given["percentages"], reason=reason)
        elif "amounts" in given:
            prize_table.set_amounts(actor, event, given["amounts"], reason=reason)
        else:
            house_structures.apply(actor, event, given["house_structure"], reason=reason)
        return _pool(self, Figures(event))


class PayoutVersions(View):
    @describe("Every version of the payouts", gives=shapes.PayoutVersionSerializer(many=True))
    def get(self, request: Request, event_id: int) -> Response:
        versions = self.event(event_id).payout_versions.all()
        return self.answer_list(shapes.PayoutVersionSerializer, versions)


class HouseStructures(View):
    @describe("House payout structures", gives=shapes.HouseStructureSerializer(many=True))
    def get(self, request: Request) -> Response:
        return self.answer_list(shapes.HouseStructureSerializer, HouseStructure.objects.all())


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


def _pool(view: View, figures: Figures) -> Response:
    return view.answer(shapes.EventPoolSerializer, shapes.pool_object(figures.pool, figures.table))
