"""The accountant's list of large wins."""

from typing import Any

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from rest_framework import serializers
from rest_framework.request import Request

from tournaments.rules.money import check_currency
from tournaments.services.cash import large_wins
from tournaments.services.core.roles import Duty
from tournaments.web.cash.api.cash_desk import PeriodSerializer
from tournaments.web.cash.views.large_wins import wins_file
from tournaments.web.core.api.base import Money, Serializer, View, describe

Text = serializers.CharField
Number = serializers.IntegerField


class WinSerializer(Serializer):
    date = serializers.DateField(source="day", help_text="The gaming day on which it finished.")
    tournament = Number(source="event_id")
    event = Text(source="event_name")
    player = Number(source="player.pk")
    name = Text(source="player.name")
    first_name = Text(source="player.first_name")
    last_name = Text(source="player.last_name")
    country = Text(source="player.country")
    place = Number()
    currency = Text()
    prize = Money(help_text="With any seat or ticket at its face value.")
    in_tickets = Money(help_text="How much of `prize` was handed over as seats or tickets.")
    bounties = Money()
    entry_price = Money()
    net = Money(help_text="`prize` and `bounties`, less `entry_price`.")
    extras_price = Money(help_text="That entry's rebuys and add-ons, which are not taken off.")

    def to_representation(self, win: large_wins.Win) -> dict[str, Any]:
        self.context["currency"] = win.currency
        return super().to_representation(win)


class ThresholdSerializer(Serializer):
    currency = Text()
    amount = Money(help_text="Wins above this are listed.")

    def to_representation(self, threshold: dict[str, Any]) -> dict[str, Any]:
        self.context["currency"] = threshold["currency"]
        return super().to_representation(threshold)


class CurrencySerializer(Serializer):
    currency = Text()


class _WinsView(View):
    reads = Duty.DESK

    def wins(self) -> list[large_wins.Win]:
        asked = PeriodSerializer(data=self.request.query_params)
        asked.is_valid(raise_exception=True)
        return large_wins.large_wins(self.request.user, **asked.validated_data)


class LargeWins(_WinsView):
    @describe(
        "A period’s wins above the venue’s threshold",
        gives=WinSerializer(many=True),
        parameters=[PeriodSerializer],
    )
    def get(self, request: Request) -> object:
        return self.wins()


class LargeWinsFile(_WinsView):
    @describe(
        "Those wins as csv or xlsx",
        gives=OpenApiTypes.BINARY,
        parameters=[PeriodSerializer],
        operation_id="wins_file",
    )
    def get(self, request: Request, file_format: str) -> HttpResponse:
        return wins_file(self.wins(), file_format, "wins")


class WinThresholds(View):
    reads = Duty.DESK
    writes = large_wins.SET_WIN_THRESHOLD

    @describe("The threshold in each currency", gives=ThresholdSerializer(many=True))
    def get(self, request: Request) -> object:
        above = large_wins.thresholds()
        return [{"currency": currency, "amount": amount} for currency, amount in above.items()]

    @describe("Set one currency’s threshold", takes=ThresholdSerializer, gives=ThresholdSerializer)
    def post(self, request: Request) -> object:
        self.currency = check_currency(self.read(CurrencySerializer)["currency"])
        amount = self.read()["amount"]
        large_wins.set_threshold(request.user, self.currency, amount)
        return {"currency": self.currency, "amount": amount}
