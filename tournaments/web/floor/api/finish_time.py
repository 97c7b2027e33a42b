"""The likely finish, and shortening later levels to meet the stated one."""

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from tournaments.models import Flight
from tournaments.rules.errors import RuleError
from tournaments.services.floor import finish_time
from tournaments.services.floor.levels import SET_LEVELS
from tournaments.services.payouts.figures import Figures
from tournaments.web.core.api.base import Serializer, View, describe


class EstimateSerializer(Serializer):
    likely_at = serializers.DateTimeField(help_text="An estimate, no more.")
    outlasts_levels = serializers.BooleanField(
        help_text="The levels run out first, and `likely_at` supposes that more are added."
    )
    deadline = serializers.DateTimeField(allow_null=True, help_text="From `finish_by`.")
    is_late = serializers.BooleanField()
    shorten_by = serializers.IntegerField(help_text="The minutes proposed off each later level.")
    finish_if_shortened = serializers.DateTimeField(allow_null=True)


class ShorteningSerializer(Serializer):
    minutes = serializers.IntegerField(min_value=1)


class FinishTime(View):
    writes = SET_LEVELS

    @describe("The likely finish, from the knockouts so far", gives=EstimateSerializer)
    def get(self, request: Request, event_id: int) -> Response:
        return self.estimate(self.flight_in(event_id))

    @describe("Shorten each later level", takes=ShorteningSerializer, gives=EstimateSerializer)
    def post(self, request: Request, event_id: int) -> Response:
        flight, given = self.flight_in(event_id), self.read(ShorteningSerializer)
        self.estimate(flight)  # Its refusal must come before the change.
        finish_time.shorten_levels(request.user, flight.tournament, flight=flight, **given)
        return self.estimate(flight)

    def estimate(self, flight: Flight) -> Response:
        if estimate := finish_time.estimate_finish(Figures(flight.tournament, flight)):
            return self.answer(EstimateSerializer, estimate)
        raise RuleError("not_in_play", "There is an estimate while two or more are in play.")
