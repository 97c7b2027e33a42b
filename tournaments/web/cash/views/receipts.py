"""The list of receipts, what can be done with one, and selling to many at once."""

from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from tournaments.models import Flight, Method, Purchase, Tournament
from tournaments.models.cash import METHOD_NAMES
from tournaments.rules.names import counted
from tournaments.services.cash import payments
from tournaments.services.core.roles import Duty
from tournaments.services.entries import purchases, voids
from tournaments.services.entries.offers import offer_refusal, sizes_for, sizes_of
from tournaments.services.payouts.figures import Figures
from tournaments.services.players.search import name_matches
from tournaments.web.cash.forms import CorrectionForm, SellingForm
from tournaments.web.cash.views.cash_desk import PAGE
from tournaments.web.core.actions import event_action, event_page, flight_page
from tournaments.web.core.forms import ListForm, MethodForm, ReasonForm

_BUYERS_A_PAGE = 450
_VIEWS = {"": "All", "owed": "Still owed", "void": "Void"}


@event_page(Duty.DESK)
def receipts(request: HttpRequest, event: Tournament) -> HttpResponse:
    asked = ListForm(request.GET).read()
    typed, view = asked["q"], asked["show"]
    rows = payments.debts(event) if view == "owed" else payments.with_method(event.purchases.all())
    if view == "void":
        rows = rows.exclude(void=None)
    if typed:
        is_number = typed.isascii() and typed.isdigit() and len(typed) < 10
        named = name_matches(typed, "entry__player__folded")
        rows = rows.filter(Q(number=int(typed)) if is_number else named)
    rows = rows.select_related("entry__player", "cashier", "void__cashier").order_by("-number")
    page = Paginator(rows, PAGE).get_page(asked["page"])
    context = {"event": event, "page": page, "q": typed, "view": view, "views": _VIEWS}
    return render(request, "cash/receipts.html", context)


@event_page(Duty.DESK)
def purchase_dialog(request: HttpRequest, event: Tournament, purchase_id: int) -> HttpResponse:
    purchase = purchase_of(event, purchase_id)
    method = payments.method_of(purchase)
    context = {
        "event": event,
        "purchase": purchase,
        "method": method,
        "money_methods": [(one, METHOD_NAMES[one]) for one in payments.MONEY_METHODS],
        "methods": Method.choices,
        "others": purchase.entry.purchases.not_voided().exclude(pk=purchase.pk),
    }
    return render(request, "cash/purchase.html", context)


@event_action(payments.COLLECT)
def collect(request: HttpRequest, event: Tournament, purchase_id: int) -> str:
    purchase = purchase_of(event, purchase_id)
    payments.collect(request.user, purchase, **MethodForm(request.POST).read())
    return f"Collected {Figures(event).money(purchase.rest)} from {purchase.entry.player}."


@event_action(payments.CORRECT_METHOD)
def correct_method(request: HttpRequest, event: Tournament, purchase_id: int) -> str:
    purchase, given = purchase_of(event, purchase_id), CorrectionForm(request.POST).read()
    payment = payments.correct_method(request.user, purchase, given["method"], shown=given["was"])
    return f"Receipt {purchase.number} now says “{payment.get_method_display().lower()}”."


@event_action(voids.VOID)
def void(request: HttpRequest, event: Tournament, purchase_id: int) -> str:
    purchase = purchase_of(event, purchase_id)
    voids.void_purchase(request.user, purchase, **ReasonForm(request.POST).read())
    return f"Receipt {purchase.number} is void."


@flight_page(purchases.SELL)
def sell_to_many(request: HttpRequest, event: Tournament, flight: Flight) -> HttpResponse:
    offers, asked = sizes_of(event), ListForm(request.GET).read()
    # After a change of price the page stays on the same kind.
    wanted = (asked["kind"], asked["kind"].partition(":")[0], Purchase.Kind.ADDON)
    chosen = (one for name in wanted for one in offers if name in (one.key, one.kind))
    offer = next(chosen, offers[0] if offers else None)
    context: dict[str, object] = {"event": event, "offers": offers, "offer": offer}
    if offer:
        playing = event.entries.active().select_related("player")
        playing = playing.order_by("table", "seat", "player__folded", "number")
        page = Paginator(playing, _BUYERS_A_PAGE).get_page(asked["page"])
        receipts, bought = purchases.receipt_counts(page), purchases.times_bought(page)
        buyers = []
        for entry in page:
            theirs = sizes_for(offers, offer.kind, bought[entry.pk, offer.kind])
            full = bool(purchases.buyer_refusal(event, entry, offer, bought))
            buyers.append(
                {
                    "entry": entry,
                    "bought": bought[entry.pk, offer.kind],
                    "receipts": receipts[entry.pk],
                    "full": full,
                    # A page sells at one price. Those who pay another buy on that price's page.
                    "other_size": None if full or offer in theirs else theirs[0],
                }
            )
        context |= {
            "refusal": offer_refusal(flight, offer),
            "page": page,
            "buyers": buyers,
            "sold": event.purchases.not_voided().filter(kind=offer.kind).count(),
            "methods": Method.choices,
        }
    return render(request, "cash/sell.html", context)


@event_action(purchases.SELL)
def sell_to_chosen(request: HttpRequest, event: Tournament) -> str:
    return sell_as_shown(request, event, SellingForm(request.POST))


def sell_as_shown(request: HttpRequest, event: Tournament, form: SellingForm) -> str:
    """Sells to all who were ticked, unless what the page showed has changed since."""
    given = form.read()
    shown = {name: given[name] for name in ("price", "chips", "receipts")}
    sold = purchases.sell_to_many(
        request.user, event, given["entry"], given["kind"], given["method"], **shown
    )
    what = counted(len(sold), sold[0].get_kind_display().lower())
    return f"Sold {what}."


def purchase_of(event: Tournament, purchase_id: int) -> Purchase:
    return get_object_or_404(event.purchases.select_related("entry__player"), pk=purchase_id)
