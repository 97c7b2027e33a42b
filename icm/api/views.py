from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from icm import limits
from icm.api import serializers as shapes
from icm.engine.analysis import Analysis, Terms
from icm.engine.answers import as_json
from icm.engine.calls import all_in
from icm.engine.checks import MAX_PLAYERS
from icm.engine.typed import check_length, ladder_of
from icm.models import Deal
from icm.services import deals, saves
from icm.services.summary import deals_of
from icm.views.desk import agreement_response
from icm.views.parts import position_of
from tournaments.rules.errors import invalid
from tournaments.rules.money import check_currency
from tournaments.services.accounts.venue import current_venue
from tournaments.services.payouts.figures import Figures
from tournaments.services.payouts.prize_table import SET_PAYOUTS
from tournaments.services.play.agreements import AGREE_PRIZES
from tournaments.web.core.api.base import View, describe

DEALS = ["deals"]


def _terms(values: dict[str, Any]) -> Terms:
    left, unit = values.get("left_to_play_for", 0), values.get("rounding_unit", 1)
    return Terms(values["method"], left, unit, values.get("amounts"))


class Calculator(View):
    permission_classes = []

    def check_throttles(self, request: Request) -> None:
        # The framework calls this before anything reads the body.
        if request.method == "POST":
            self.most_players = limits.admit(request, MAX_PLAYERS)

    @describe(
        "Equity and chops for any stacks and prizes",
        description="Needs no account. Without one it takes 200 players and is rate-limited.",
        takes=shapes.CalculationSerializer,
        gives=shapes.EquitySerializer,
        tags=DEALS,
    )
    def post(self, request: Request) -> Response:
        most = self.most_players
        self.currency = check_currency(self.read(shapes.CurrencySerializer)["currency"])
        # Lengths are checked before the items are read, which is the slow part of a huge request.
        for field in ("stacks", "names", "prizes", "percentages", "amounts"):
            if isinstance(given := request.data.get(field), list):
                check_length(field, len(given), most)
        values = self.read()
        check_length("stacks", len(values["stacks"]), most)
        if values["chances"]:
            limits.admit_heavy(request, len(values["stacks"]))
        names = values.get("names", [])
        if names and len(names) != len(values["stacks"]):
            raise invalid("names", "Give one name for each stack, or none.")
        prizes = ladder_of(values["prizes"], values.get("pool"), values["percentages"])
        analysis = Analysis(values["stacks"], prizes, names, self.currency, current_venue().locale)
        call = None
        if hand := values.get("call"):
            players = hand["caller"] - 1, hand["shover"] - 1
            call = all_in(analysis.stacks, prizes, *players, hand["posted"], hand["dead"])
        extras = {name: values[name] for name in ("compare", "chances")}
        return Response(as_json(analysis, _terms(values), named=bool(names), call=call, **extras))


class Equity(View):
    @describe(
        "Each player's equity, from the recorded stacks",
        gives=shapes.EquitySerializer,
        parameters=[shapes.ExtrasSerializer],
        tags=DEALS,
    )
    def get(self, request: Request, event_id: int) -> Response:
        position = position_of(self.event(event_id))
        query = shapes.ExtrasSerializer(
            data=request.query_params.dict(), context={"currency": self.currency}
        )
        query.is_valid(raise_exception=True)
        extras = {name: query.validated_data[name] for name in ("compare", "chances")}
        answer = as_json(position.analysis, _terms(query.validated_data), named=True, **extras)
        for player, entry in zip(answer["players"], position.entries, strict=True):
            player["entry"] = entry.pk
        answer["warnings"] += position.warnings
        return Response(answer)


class Deals(View):
    writes = deals.PROPOSE_DEAL

    @describe("Every deal proposed", gives=shapes.DealSerializer(many=True), tags=DEALS)
    def get(self, request: Request, event_id: int) -> object:
        return deals_of(self.event(event_id))

    @describe(
        "Propose a deal",
        takes=shapes.ProposalSerializer,
        gives=shapes.DealSerializer,
        status=201,
        tags=DEALS,
    )
    def post(self, request: Request, event_id: int) -> object:
        event = self.event(event_id)
        values = self.read()
        terms, amounts = _terms(values), None
        if "shares" in values:
            amounts = {share["entry"]: share["amount"] for share in values["shares"]}
            if len(amounts) < len(values["shares"]):
                raise invalid("shares", "An entry is listed twice.")
        return deals.propose_deal(
            request.user,
            event,
            terms.method,
            terms.left_to_play_for,
            terms.unit,
            amounts=amounts,
            play_on=values["play_on"],
            counted=values["counted"],
        )


class DealView(View):
    def deal(self, deal_id: int) -> Deal:
        deal = get_object_or_404(Deal, pk=deal_id)
        deal.tournament = self.event(deal.tournament_id)
        return deal


class OneDeal(DealView):
    @describe("One deal", gives=shapes.DealSerializer, tags=DEALS)
    def get(self, request: Request, deal_id: int) -> object:
        return self.deal(deal_id)


class Accept(DealView):
    writes = AGREE_PRIZES

    @describe(
        "Record that every player agreed",
        description="A proposal with a `chip_difference` needs `confirm`.",
        gives=shapes.DealSerializer,
        tags=DEALS,
    )
    def post(self, request: Request, deal_id: int) -> object:
        deal = self.deal(deal_id)
        deals.accept_deal(request.user, deal)
        return deal


class Decline(DealView):
    writes = deals.DECLINE_DEAL

    @describe(
        "Record that not every player agreed",
        description="It names nobody. The deal can then not be accepted.",
        gives=shapes.DealSerializer,
        tags=DEALS,
    )
    def post(self, request: Request, deal_id: int) -> object:
        deal = self.deal(deal_id)
        deals.decline_deal(request.user, deal)
        return deal


class Undo(DealView):
    @describe("Undo an accepted deal", gives=shapes.DealSerializer, tags=DEALS)
    def post(self, request: Request, deal_id: int) -> object:
        deal = self.deal(deal_id)
        deals.undo_deal(request.user, deal)
        return deal


class AgreementSheet(DealView):
    @extend_schema(
        summary="The agreement to sign",
        responses={(200, "application/pdf"): OpenApiTypes.BINARY},
        tags=DEALS,
    )
    def get(self, request: Request, deal_id: int) -> HttpResponse:
        return agreement_response(request, self.deal(deal_id))


class Saves(View):
    writes = SET_PAYOUTS

    @describe(
        "Move money from the top prizes to lower places",
        takes=shapes.SaveSerializer,
        gives=shapes.SavedSerializer,
        status=201,
        tags=DEALS,
    )
    def post(self, request: Request, event_id: int) -> object:
        event = self.event(event_id)
        saves.make_save(request.user, event, **self.read())
        return Figures(event).table
