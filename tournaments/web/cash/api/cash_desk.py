"""The cash desk: purchases, winnings, bounties and the report."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request

from tournaments.models import Payment, Purchase
from tournaments.printing import Letterhead
from tournaments.rules.errors import invalid
from tournaments.services.accounts.venue import current_venue
from tournaments.services.cash import cash_counts, donations, netting, payments
from tournaments.services.cash.ledger import ledger_of
from tournaments.services.cash.report import report_of
from tournaments.services.cash.takings import Books, Period, takings_of
from tournaments.services.cash.winnings import all_winnings
from tournaments.services.core.roles import Duty
from tournaments.services.entries import purchases, voids
from tournaments.services.payouts.figures import Figures
from tournaments.services.play.bounty_board import board_of
from tournaments.web.cash.api import cash_serializers as shapes
from tournaments.web.cash.views import cash_report
from tournaments.web.cash.views.cash_report import takings_file
from tournaments.web.core.api.base import Money, ReasonSerializer, Serializer, View, describe
from tournaments.web.core.pdf import letterhead, request_letterhead


class DeskView(View):
    reads = Duty.DESK

    def purchase(self, purchase_id: int) -> Purchase:
        purchase = get_object_or_404(Purchase, pk=purchase_id)
        purchase.tournament = self.event(purchase.tournament_id)
        return purchase


def _receipt(purchase: Purchase) -> Purchase:
    return _receipts(payments.with_method(Purchase.objects.all())).get(pk=purchase.pk)


def _slip(rows: list[Payment]) -> dict[str, Any]:
    return {"slip": rows[0].number, "amount": sum(row.amount for row in rows), "payments": rows}


def _receipts(rows: QuerySet[Any]) -> QuerySet[Any]:
    return rows.select_related("entry__player", "cashier", "void__cashier")


class Purchases(DeskView):
    writes = purchases.SELL

    @describe(
        "An event's receipts",
        gives=shapes.ReceiptSerializer(many=True),
        parameters=[OpenApiParameter("owed", bool, description="Only those still owed.")],
    )
    def get(self, request: Request, event_id: int) -> object:
        event, owed = self.event(event_id), request.query_params.get("owed") in {"true", "1"}
        rows = payments.debts(event) if owed else payments.with_method(event.purchases.all())
        return _receipts(rows)

    @describe(
        "Sell to many players at once: to all of them, or to none",
        takes=shapes.SellingSerializer,
        gives=shapes.ReceiptsSerializer,
        status=201,
    )
    def post(self, request: Request, event_id: int) -> object:
        event, given = self.event(event_id), self.read()
        sold = purchases.sell_to_many(request.user, event, given.pop("entries"), **given)
        rows = event.purchases.filter(number__range=(sold[0].number, sold[-1].number))
        return {"purchases": _receipts(payments.with_method(rows))}


class OnePurchase(DeskView):
    @describe("A receipt", gives=shapes.ReceiptSerializer)
    def get(self, request: Request, purchase_id: int) -> object:
        return _receipt(self.purchase(purchase_id))


class Collect(DeskView):
    writes = payments.COLLECT

    @describe(
        "Collect a purchase that was owed",
        takes=shapes.CollectingSerializer,
        gives=shapes.SlipSerializer,
        status=201,
    )
    def post(self, request: Request, purchase_id: int) -> object:
        return _slip([payments.collect(request.user, self.purchase(purchase_id), **self.read())])


class CorrectMethod(DeskView):
    writes = payments.CORRECT_METHOD

    @describe(
        "Correct how a purchase was paid",
        takes=shapes.CorrectingSerializer,
        gives=shapes.ReceiptSerializer,
    )
    def post(self, request: Request, purchase_id: int) -> object:
        purchase = self.purchase(purchase_id)
        payments.correct_method(request.user, purchase, **self.read())
        return _receipt(purchase)


class VoidPurchase(DeskView):
    writes = voids.VOID

    @describe("Void and refund a purchase", takes=ReasonSerializer, gives=shapes.ReceiptSerializer)
    def post(self, request: Request, purchase_id: int) -> object:
        purchase = self.purchase(purchase_id)
        voids.void_purchase(request.user, purchase, **self.read())
        return _receipt(purchase)


class AllWinnings(DeskView):
    @describe("Who has won, is owed or was overpaid", gives=shapes.WinningsSerializer(many=True))
    def get(self, request: Request, event_id: int) -> object:
        return all_winnings(Figures(self.event(event_id)))


class Pay(DeskView):
    writes = payments.PAY

    @describe(
        "Pay a player's prize and bounties",
        takes=shapes.NetPayingSerializer,
        gives=shapes.SlipSerializer,
        status=201,
    )
    def post(self, request: Request, entry_id: int) -> object:
        entry, given = self.entry(entry_id), self.read()
        if not given.pop("net"):
            return _slip(payments.pay(request.user, entry, **given))
        if "amount" in given:
            raise invalid("amount", "With `net`, everything is settled, so give no amount.")
        rows = netting.pay_net(request.user, entry, **given)
        return _slip(rows) | {"amount": sum(row.paid_out for row in rows)}


class TakeBack(DeskView):
    writes = payments.TAKE_BACK

    @describe(
        "Take back an overpayment",
        takes=shapes.PayingSerializer,
        gives=shapes.SlipSerializer,
        status=201,
    )
    def post(self, request: Request, entry_id: int) -> object:
        return _slip(payments.take_back(request.user, self.entry(entry_id), **self.read()))


class Payments(DeskView):
    @describe("The lines of an event's slips", gives=shapes.PaymentSerializer(many=True))
    def get(self, request: Request, event_id: int) -> object:
        return self.event(event_id).payments.select_related("entry__player", "cashier", "reverses")


class Donations(DeskView):
    writes = donations.DONATE

    @describe("Donations and raffle sales", gives=shapes.DonationSerializer(many=True))
    def get(self, request: Request, event_id: int) -> object:
        return self.event(event_id).donations.all()

    @describe(
        "Record a donation or a raffle sale",
        takes=shapes.DonationSerializer,
        gives=shapes.DonationSerializer,
        status=201,
    )
    def post(self, request: Request, event_id: int) -> object:
        return donations.record_donation(request.user, self.event(event_id), **self.read())


class Ledger(DeskView):
    @describe("Every money line, in order", gives=shapes.LedgerLineSerializer(many=True))
    def get(self, request: Request, event_id: int) -> object:
        return ledger_of(self.event(event_id))


class Heads(View):
    @describe("Each head's value, and bounties won", gives=shapes.HunterSerializer(many=True))
    def get(self, request: Request, event_id: int) -> object:
        board = board_of(Figures(self.event(event_id)))
        return board.hunters


class Claims(View):
    @describe("Who took whose bounty, the latest first", gives=shapes.ClaimSerializer(many=True))
    def get(self, request: Request, event_id: int) -> object:
        board = board_of(Figures(self.event(event_id)))
        return board.claims


class Report(DeskView):
    @describe("The end-of-night report", gives=shapes.ReportSerializer)
    def get(self, request: Request, event_id: int) -> object:
        return report_of(self.event(event_id))


class Counts(DeskView):
    writes = cash_counts.COUNT_CASH

    @describe(
        "Enter the float, the cash counted or the chips counted",
        takes=shapes.CountSerializer,
        gives=shapes.ReportSerializer,
        status=201,
    )
    def post(self, request: Request, event_id: int) -> object:
        event = self.event(event_id)
        cash_counts.record_count(request.user, event, **self.read())
        return report_of(event)


def _gives_file(summary: str, media_type: str = "application/pdf", **more: Any) -> Any:
    responses = {(200, media_type): OpenApiTypes.BINARY}
    return extend_schema(summary=summary, responses=responses, **more)


_PAPER = [OpenApiParameter("paper", str, enum=["a4", "letter"])]


class FileView(DeskView):
    @property
    def letterhead(self) -> Letterhead:
        return letterhead(current_venue(), self.request.query_params.get("paper", ""))


class ReportPDF(FileView):
    @_gives_file("The end-of-night report, to print", parameters=_PAPER)
    def get(self, request: Request, event_id: int) -> HttpResponse:
        return cash_report.report_sheet(request, self.event(event_id), self.letterhead)


class ReportCSV(FileView):
    @_gives_file("The end-of-night report, one figure a row", "text/csv")
    def get(self, request: Request, event_id: int) -> HttpResponse:
        return cash_report.report_table(self.event(event_id))


class SigningSheet(FileView):
    @_gives_file("The sheet on which winners sign", parameters=_PAPER)
    def get(self, request: Request, event_id: int) -> HttpResponse:
        return cash_report.winnings_sheet(request, self.event(event_id), self.letterhead)


class ReceiptPDF(FileView):
    @_gives_file("A receipt, for an 80 mm printer")
    def get(self, request: Request, purchase_id: int) -> HttpResponse:
        return cash_report.receipt_roll(request, self.purchase(purchase_id), self.letterhead)


class SlipPDF(FileView):
    @_gives_file("A slip to sign, for an 80 mm printer")
    def get(self, request: Request, event_id: int, number: int) -> HttpResponse:
        return cash_report.slip_roll(request, self.event(event_id), number, self.letterhead)


class PeriodSerializer(Serializer):
    first = serializers.DateField(help_text="The first gaming day.")
    last = serializers.DateField()


def _breakdown() -> serializers.DictField:
    return serializers.DictField(child=shapes.TakingsSerializer())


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
    def get(self, request: Request) -> object:
        return self.period().books


class TakingsFile(_PeriodView):
    @describe(
        "A period’s takings as pdf or xlsx",
        gives=OpenApiTypes.BINARY,
        parameters=[PeriodSerializer],
        operation_id="takings_file",
    )
    def get(self, request: Request, file_format: str) -> HttpResponse:
        return takings_file(request, self.period(), file_format, request_letterhead(request))
