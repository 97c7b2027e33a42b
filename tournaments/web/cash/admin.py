"""Payments: read-only rows, and the page that makes them."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html

from tournaments.models import Payment, Tournament
from tournaments.services.cash.payments import PAY
from tournaments.services.core.roles import Duty
from tournaments.web.cash.views.desk import desk_context
from tournaments.web.core.actions import event_page
from tournaments.web.core.admin import OfPlayerAdmin, amount, event_of


@admin.register(Payment)
class PaymentAdmin(OfPlayerAdmin):
    reads = Duty.DESK
    date_hierarchy = "created_at"
    list_display = ["__str__", event_of, "entry", "what", "paid", "method", "cashier", "slip"]
    list_select_related = ["tournament", "entry__player", "cashier", "reverses", "reversal"]
    search_fields = ["entry__player__folded"]
    fields = ["tournament", "entry", "what", "paid", "method", "purchase", "cashier", "created_at"]

    def get_urls(self) -> list[URLPattern]:
        view: Any = self.admin_site.admin_view(desk)
        mine = path("desk/<flight:event_id>/", view, name="tournaments_payment_desk")
        return [mine, *super().get_urls()]

    def what(self, payment: Payment) -> str:
        if payment.reverses:
            return f"Undoes slip {payment.reverses.number}"
        taken_back = ", taken back" if payment.incoming and not payment.purchase_id else ""
        undone = " (undone)" if hasattr(payment, "reversal") else ""
        return payment.get_kind_display() + taken_back + undone

    @admin.display(description="Amount", ordering="amount")
    def paid(self, payment: Payment) -> str:
        return amount(payment.amount, payment.tournament.currency)

    def slip(self, payment: Payment) -> str:
        link = reverse("slip", args=[payment.tournament_id, payment.number])
        return format_html('<a href="{}">PDF</a>', link)


@event_page(PAY)
def desk(request: HttpRequest, event: Tournament) -> HttpResponse:
    context = desk_context(request, event) | {"title": "Pay out", "step": "Pay out"}
    return render(request, "cash/admin_desk.html", admin.site.each_context(request) | context)
