"""The takings of a period."""

from typing import Any

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from tournaments.services.cash.takings import Books, Period, takings_of
from tournaments.services.core.roles import Duty
from tournaments.web.cash.api.cash_serializers import TakingsSerializer
from tournaments.web.cash.views.takings import takings_file
from tournaments.web.core.api.base import Money, Serializer, View, describe
from tournaments.web.core.pdf import request_letterhead


class PeriodSerializer(Serializer):
    first = serializers.DateField(help_text="The first gaming day.")
    last = serializers.DateField()


def _breakdown() -> serializers.DictField:
    return serializers.DictField(child=TakingsSerializer())


class BooksSerializer(Serializer):
    currency = serializers.CharField()
    money_in = Money(help_text="Cash, card and transfer in the period, less refunds.")
    paid_out = Money(help_text="Prizes and bounties paid in money in the period.")
    tickets_net = Money()
    tickets_unspent = Money(source="sums.tickets_unspent", help_text="All that the house owes now.")
    fund_net = Money()
    house_result = Money()
    total_in = Money()
    total_out = Money()
    difference = Money(help_text="Zero when the takings balance.")
    by_day = _breakdown()
    by_event = _breakdown()
    by_cashier = _breakdown()
    by_method = _breakdown()

    def to_representation(self, books: Books) -> dict[str, Any]:
        self.context["currency"] = books.currency
        return super().to_representation(books)


class _PeriodView(View):
    reads = Duty.DESK

    def period(self) -> Period:
        asked = PeriodSerializer(data=self.request.query_params)
        asked.is_valid(raise_exception=True)
        return takings_of(self.request.user, **asked.validated_data)


class PeriodTakings(_PeriodView):
    @describe(
        "A period’s takings, in each currency",
        gives=BooksSerializer(many=True),
        parameters=[PeriodSerializer],
    )
    def get(self, request: Request) -> Response:
        return self.answer_list(BooksSerializer, self.period().books)


class TakingsFile(_PeriodView):
    @describe(
        "A period’s takings as pdf or xlsx",
        gives=OpenApiTypes.BINARY,
        parameters=[PeriodSerializer],
        operation_id="takings_file",
    )
    def get(self, request: Request, file_format: str) -> HttpResponse:
        return takings_file(request, self.period(), file_format, request_letterhead(request))
