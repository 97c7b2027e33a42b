"""Entries, purchases and voids in the admin: read-only, with actions that call the services."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from tournaments.models import Entry, Purchase, Void
from tournaments.models.purchases import METHOD_NAMES
from tournaments.services.cash import payments
from tournaments.services.core.roles import Duty
from tournaments.services.entries import voids
from tournaments.services.play import corrections
from tournaments.web.core.admin import (
    BY_EVENT,
    OfPlayerAdmin,
    amount,
    event_of,
    for_each,
    list_action,
)
from tournaments.web.core.forms import ReasonForm


def _void_with_reason(
    request: HttpRequest, chosen: QuerySet[Any], void: Callable[..., object]
) -> HttpResponse | None:
    form = ReasonForm(request.POST)
    if form.is_valid() and (reason := form.cleaned_data["reason"]):
        for_each(request, chosen, partial(void, request.user, reason=reason), "Voided")
        return None
    context = {"title": "Void and refund", "chosen": chosen}
    return render(
        request, "admin/tournaments/void.html", admin.site.each_context(request) | context
    )


@admin.register(Entry)
class EntryAdmin(OfPlayerAdmin):
    list_display = ["player", event_of, "number", "status", "table", "seat", "chips"]
    list_filter = ["status", BY_EVENT]
    list_select_related = ["player", "tournament"]
    search_fields = ["player__folded"]
    actions = ["restore", "void"]

    @list_action(corrections.RESTORE_ENTRY, "Undo the elimination")
    def restore(self, request: HttpRequest, chosen: QuerySet[Entry]) -> None:
        for_each(request, chosen, partial(corrections.restore, request.user), "Back in play")

    @list_action(voids.VOID, "Void and refund")
    def void(self, request: HttpRequest, chosen: QuerySet[Entry]) -> HttpResponse | None:
        return _void_with_reason(request, chosen, voids.void_entry)


@admin.register(Purchase)
class PurchaseAdmin(OfPlayerAdmin):
    reads = Duty.DESK
    date_hierarchy = "created_at"
    list_display = [
        "__str__",
        event_of,
        "entry",
        "kind",
        "paid",
        "paid_by",
        "cashier",
        "created_at",
        "voided",
    ]
    list_filter = ["kind", BY_EVENT]
    list_select_related = ["tournament", "entry__player", "cashier", "void"]
    search_fields = ["entry__player__folded"]
    fields = [
        "tournament",
        "entry",
        "kind",
        "paid",
        "parts",
        "chips",
        "method",
        "cashier",
        "created_at",
    ]
    actions = ["void"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Purchase]:
        return payments.with_method(super().get_queryset(request))

    def paid_by(self, purchase: Any) -> str:
        return METHOD_NAMES[purchase.paid_by]

    @admin.display(description="Price", ordering="price")
    def paid(self, purchase: Purchase) -> str:
        return amount(purchase.price, purchase.tournament.currency)

    @admin.display(description="Of which")
    def parts(self, purchase: Purchase) -> str:
        parts = {name: getattr(purchase, name) for name in ("fee", "bounty", "charity", "staff")}
        parts |= {"season’s fund": purchase.fund} if purchase.fund else {}
        currency = purchase.tournament.currency
        return ", ".join(f"{name} {amount(part, currency)}" for name, part in parts.items())

    def voided(self, purchase: Purchase) -> str:
        return purchase.void.reason if hasattr(purchase, "void") else ""

    @list_action(voids.VOID, "Void and refund")
    def void(self, request: HttpRequest, chosen: QuerySet[Purchase]) -> HttpResponse | None:
        return _void_with_reason(request, chosen, voids.void_purchase)


@admin.register(Void)
class VoidAdmin(OfPlayerAdmin):
    reads = Duty.DESK
    date_hierarchy = "created_at"
    list_display = [
        "__str__",
        event_of,
        "refunded",
        "method",
        "reason",
        "cashier",
        "created_at",
    ]
    list_select_related = ["tournament", "purchase", "cashier"]
    search_fields = ["purchase__entry__player__folded"]

    def refunded(self, void: Void) -> str:
        return amount(void.purchase.price, void.tournament.currency)
