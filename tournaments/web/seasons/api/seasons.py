"""A season: its rules, standings, nights, adjustments, fund and final."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from rest_framework.request import Request
from rest_framework.response import Response

from tournaments.models import Night, Season, Tournament
from tournaments.rules.errors import invalid
from tournaments.services.accounts.venue import current_venue
from tournaments.services.core.roles import Duty
from tournaments.services.core.together import reading_together
from tournaments.services.events.event_setup import CREATE_EVENT
from tournaments.services.seasons import finals, season_setup
from tournaments.services.seasons.outlook import outlooks_of
from tournaments.services.seasons.standings import standings_of
from tournaments.web.core.api.base import View, describe
from tournaments.web.events.api import SettingsView, TournamentSerializer
from tournaments.web.seasons.api import season_serializers as shapes
from tournaments.web.seasons.presenters.share_card import night_card, standings_card
from tournaments.web.seasons.views.public import standings_file


class SeasonView(SettingsView):
    def season(self, season_id: int) -> Season:
        season = get_object_or_404(Season, pk=season_id)
        self.currency = season.currency
        return season

    def saved(self, season: Season, status: int = 200) -> Response:
        answer = self.answer(shapes.SeasonSerializer, season, status)
        return self.warn(answer, season_setup.warnings_of(season))


class Seasons(SeasonView):
    writes = season_setup.SAVE_SEASON

    @describe("List seasons", gives=shapes.SeasonSerializer(many=True), operation_id="seasons_list")
    def get(self, request: Request) -> Response:
        seasons = list(Season.objects.all())
        with reading_together(seasons):
            return self.answer_list(shapes.SeasonSerializer, seasons)

    @describe(
        "Create a season", takes=shapes.SeasonSerializer, gives=shapes.SeasonSerializer, status=201
    )
    def post(self, request: Request) -> Response:
        settings = self.read_settings(current_venue().currency)
        return self.saved(season_setup.create_season(request.user, **settings), 201)


class OneSeason(SeasonView):
    writes = {"PATCH": season_setup.SAVE_SEASON, "DELETE": season_setup.DELETE_SEASON}

    @describe("Read a season", gives=shapes.SeasonSerializer)
    def get(self, request: Request, season_id: int) -> object:
        return self.season(season_id)

    @describe("Change a season", takes=shapes.SeasonSerializer, gives=shapes.SeasonSerializer)
    def patch(self, request: Request, season_id: int) -> Response:
        season = self.season(season_id)
        settings = self.read_settings(season.currency, partial=True)
        season_setup.update_season(request.user, season, settings)
        return self.saved(season)

    @describe("Delete a season that has no nights", status=204)
    def delete(self, request: Request, season_id: int) -> None:
        season_setup.delete_season(request.user, self.season(season_id))


class SeasonStandings(SeasonView):
    @describe(
        "The standings, best first",
        gives=shapes.StandingSerializer(many=True),
        description="`warnings` names each night that could not be scored.",
    )
    def get(self, request: Request, season_id: int) -> Response:
        standings = standings_of(self.season(season_id))
        rows = [
            vars(line)
            | {"name": str(standings.players[line.player]), "played": line.played}
            | {"knockouts": line.knockouts}
            | {
                "nights": [
                    score._asdict()
                    | {"night": standings.nights[at].pk, "dropped": at in line.dropped}
                    for at, score in line.scores.items()
                ]
            }
            for line in standings.lines
        ]
        return self.warn(self.answer_list(shapes.StandingSerializer, rows), standings.faults)


class StandingsFile(SeasonView):
    @describe(
        "The standings as pdf, xlsx, csv or png",
        gives=OpenApiTypes.BINARY,
        operation_id="seasons_standings_file",
    )
    def get(self, request: Request, season_id: int, file_format: str) -> HttpResponse:
        return standings_file(request._request, self.season(season_id), file_format)


class StandingsText(SeasonView):
    @describe("The standings as text for a chat", gives=shapes.ChatTextSerializer)
    def get(self, request: Request, season_id: int) -> object:
        return standings_card(standings_of(self.season(season_id)), current_venue().locale)


class SeasonOutlook(SeasonView):
    @describe(
        "Where each player in a running night would stand, if out next and if they won",
        gives=shapes.ProspectSerializer(many=True),
    )
    def get(self, request: Request, season_id: int) -> Response:
        outlooks = outlooks_of(standings_of(self.season(season_id)))
        rows = [
            {"tournament": outlook.event.pk, "player": one.player.pk, "name": str(one.player)}
            | {"rank": one.rank, "rank_if_out": one.if_out.rank, "rank_if_won": one.if_won.rank}
            | {"score_if_out": one.if_out.score, "score_if_won": one.if_won.score}
            for outlook in outlooks
            for one in outlook.prospects
        ]
        faults = [outlook.fault for outlook in outlooks if outlook.fault]
        return self.warn(self.answer_list(shapes.ProspectSerializer, rows), faults)


class Nights(SeasonView):
    writes = CREATE_EVENT

    @describe("The nights that have been played", gives=shapes.NightSerializer(many=True))
    def get(self, request: Request, season_id: int) -> object:
        return self.season(season_id).nights.all()

    @describe("Add a night, as a copy of the last", gives=TournamentSerializer, status=201)
    def post(self, request: Request, season_id: int) -> object:
        return season_setup.add_night(request.user, self.season(season_id))


class OneNight(View):
    writes = season_setup.RESCORE_NIGHT

    @describe(
        "Change how an imported night is scored",
        takes=shapes.NightSerializer,
        gives=shapes.NightSerializer,
    )
    def patch(self, request: Request, night_id: int) -> object:
        night = get_object_or_404(Night, pk=night_id)
        scored = {"multiplier": night.multiplier, "formula": night.formula}
        scored |= self.read(partial=True)
        season_setup.rescore_night(request.user, night, **scored)
        return night


class NightText(View):
    @describe("A night’s results as text for a chat", gives=shapes.ChatTextSerializer)
    def get(self, request: Request, night_id: int) -> object:
        return night_card(get_object_or_404(Night, pk=night_id), current_venue().locale)


class Adjustments(SeasonView):
    writes = season_setup.ADJUST_POINTS

    @describe("List adjustments of points", gives=shapes.AdjustmentSerializer(many=True))
    def get(self, request: Request, season_id: int) -> object:
        return self.season(season_id).adjustments.all()

    @describe(
        "Add or take off points",
        takes=shapes.AdjustmentSerializer,
        gives=shapes.AdjustmentSerializer,
        status=201,
    )
    def post(self, request: Request, season_id: int) -> object:
        season, given = self.season(season_id), self.read()
        player = self.posted_player(given.pop("player_id"))
        night = _posted_night(
            given.pop("tournament_id", None), given.pop("imported_night_id", None)
        )
        return season_setup.adjust_points(request.user, season, player, night=night, **given)


def _posted_night(event_id: int | None, night_id: int | None) -> Night | Tournament | None:
    if event_id and night_id:
        raise invalid("night", "Give a tournament or a night, not both.")
    if event_id:
        if event := Tournament.objects.filter(pk=event_id).first():
            return event
        raise invalid("tournament", f"There is no event with the id {event_id}.")
    if night_id:
        if night := Night.objects.filter(pk=night_id).first():
            return night
        raise invalid("night", f"There is no night with the id {night_id}.")
    return None


class OneAdjustment(SeasonView):
    writes = season_setup.ADJUST_POINTS

    @describe("Remove an adjustment", status=204)
    def delete(self, request: Request, season_id: int, row_id: int) -> None:
        season_setup.remove_adjustment(request.user, self.season(season_id), row_id)


class FundPayments(SeasonView):
    reads = Duty.DESK
    writes = season_setup.PAY_FROM_FUND

    @describe("List prizes paid from the fund", gives=shapes.FundPaymentSerializer(many=True))
    def get(self, request: Request, season_id: int) -> object:
        return self.season(season_id).fund_payments.all()

    @describe(
        "Pay a prize from the fund",
        takes=shapes.FundPaymentSerializer,
        gives=shapes.FundPaymentSerializer,
        status=201,
    )
    def post(self, request: Request, season_id: int) -> object:
        season, given = self.season(season_id), self.read()
        return season_setup.pay_from_fund(
            request.user, season, self.posted_player(given["player_id"]), given["amount"]
        )


class UndoFundPayment(SeasonView):
    writes = season_setup.PAY_FROM_FUND

    @describe("Undo a payment from the fund", gives=shapes.FundPaymentSerializer, status=201)
    def post(self, request: Request, season_id: int, row_id: int) -> object:
        return season_setup.undo_fund_payment(request.user, self.season(season_id), row_id)


class Final(SeasonView):
    writes = finals.CREATE_FINAL

    @describe(
        "Set up the final", takes=shapes.FinalSerializer, gives=TournamentSerializer, status=201
    )
    def post(self, request: Request, season_id: int) -> object:
        season = self.season(season_id)
        terms = finals.FinalTerms(**self.read())
        return finals.create_final(request.user, season, terms)
