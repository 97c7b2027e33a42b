"""The cash desk: paying winners, settling up, receipts, and selling to many at once."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from tournaments.models import Entry, Flight, Method, Payment, Player, Purchase, Tournament
from tournaments.models.purchases import METHOD_NAMES, TICKET
from tournaments.rules.names import counted
from tournaments.services.cash import donations, netting, payments, settling
from tournaments.services.cash.winnings import all_winnings, may_yet_tie, prize_refusal, winnings_of
from tournaments.services.core import history
from tournaments.services.core.roles import Duty
from tournaments.services.entries import purchases, voids
from tournaments.services.entries.offers import offer_refusal, plural_of, sizes_for, sizes_of
from tournaments.services.payouts.figures import Figures
from tournaments.services.play.bounty_board import board_of
from tournaments.services.play.results import extras_of
from tournaments.services.players.search import name_matches
from tournaments.web.cash.forms import (
    CorrectionForm,
    DonationForm,
    NetPaymentForm,
    PayingForm,
    PaymentForm,
    SellingForm,
)
from tournaments.web.core.actions import entry_of, event_action, event_page, flight_page
from tournaments.web.core.forms import ListForm, MethodForm, ReasonForm

PAGE = 50
_SHORT_LIST = 20
_SEARCH_FROM = 10
_LATEST = 6
_DESK_KINDS = [*payments.KINDS, settling.SETTLE.kind]
_MONEY_CHOICES = [(method, METHOD_NAMES[method]) for method in payments.MONEY_METHODS]
_BUYERS_A_PAGE = 450
_VIEWS = {"": "All", "owed": "Still owed", "void": "Void"}


@event_page(Duty.DESK)
def desk(request: HttpRequest, event: Tournament) -> HttpResponse:
    return render(request, "cash/desk.html", desk_context(request, event))


def desk_context(request: HttpRequest, event: Tournament) -> dict[str, Any]:
    """What the cash desk shows, in the console and on the admin's Pay out page."""
    figures = Figures(event)
    everyone, debts = all_winnings(figures), payments.debts(event).select_related("entry__player")
    asked = ListForm(request.GET).read()
    shown = [one for one in everyone if one.due or one.payments]
    if typed := asked["q"]:
        named = event.entries.filter(name_matches(typed, "player__folded"))
        ids = set(named.values_list("player", flat=True))
        shown = [one for one in shown if one.entry.player_id in ids]
    shown.sort(
        key=lambda one: (not (one.overpaid or one.seat_to_return), not one.due, one.place is None)
    )
    latest = event.history.filter(kind__in=_DESK_KINDS).select_related("actor")[:_LATEST]
    owed, page = list(debts), Paginator(shown, PAGE).get_page(asked["page"])
    positions = netting.positions_from(everyone, owed)
    is_settled = not owed and not any(one.due or one.overpaid for one in everyone)
    return {
        "event": event,
        "offers_closing": is_settled and event.status == Tournament.Status.FINISHED,
        "netted": {pk: one for pk, one in positions.items() if one.can_net},
        "offers_settling": settling.is_worth_offering(event, positions.values()),
        "q": typed,
        "page": page,
        "in_open_hand": set(
            event.hands.half_recorded().values_list("eliminations__entry", flat=True)
        ),
        "earlier_debts": _earlier_debts(event),
        "methods": _MONEY_CHOICES,
        "searchable": typed or len(shown) > _SEARCH_FROM,
        "refusal": prize_refusal(figures),
        "due": sum(one.due for one in everyone),
        "waiting": sum(bool(one.due) for one in everyone),
        "paid": sum(one.paid for one in everyone),
        "overpaid": sum(one.overpaid for one in everyone),
        "debts": owed[:_SHORT_LIST],
        "debt_count": len(owed),
        "owed": sum(purchase.owed for purchase in owed),
        "latest": history.render(latest),
    }


def _earlier_debts(event: Tournament) -> list[tuple[Player, payments.Debt]]:
    """What this event's players owe from other events."""
    here = event.entries.exclude(status=Entry.Status.VOID).values_list("player", flat=True)
    owing = payments.debts_elsewhere(event, here)
    players = Player.objects.filter(pk__in=owing).order_by("folded", "id")
    return [(player, debt) for player in players for debt in owing[player.pk]]


@event_page(payments.PAY)
def winnings_dialog(request: HttpRequest, event: Tournament, entry_id: int) -> HttpResponse:
    figures = Figures(event)
    winnings = winnings_of(figures, entry_of(event, entry_id))
    player_id = winnings.entry.player_id
    debts = payments.debts(event).filter(entry__player=player_id)
    context = {
        "event": event,
        "winnings": winnings,
        "refusal": prize_refusal(figures),
        "extras": extras_of(Figures(event), winnings.entry),
        "may_yet_tie": may_yet_tie(winnings.entry),
        "owes": sum(purchase.owed for purchase in debts),
        "position": netting.Position(winnings.entry, winnings, list(debts)),
        "elsewhere": payments.debts_elsewhere(event, [player_id]).get(player_id, []),
        "methods": _MONEY_CHOICES,
    }
    return render(request, "cash/winnings.html", context)


@event_action(payments.PAY)
def pay(request: HttpRequest, event: Tournament, entry_id: int) -> str:
    entry = entry_of(event, entry_id)
    if "net" in request.POST:
        netting.pay_net(request.user, entry, **NetPaymentForm(request.POST).read())
        return f"Set what {entry.player} owed against their winnings."
    slip = payments.pay(request.user, entry, **PayingForm(event.currency, request.POST).read())
    verb = "Gave" if slip[-1].method == TICKET else "Paid"
    return f"{verb} {entry.player} {_what(event, slip)}. Slip {slip[0].number} is ready to sign."


@event_action(payments.TAKE_BACK)
def take_back(request: HttpRequest, event: Tournament, entry_id: int) -> str:
    entry, terms = entry_of(event, entry_id), PaymentForm(event.currency, request.POST).read()
    slip = payments.take_back(request.user, entry, **terms)
    return f"Took {_what(event, slip)} back from {entry.player}, on slip {slip[0].number}."


def _what(event: Tournament, slip: list[Payment]) -> str:
    money, parts = Figures(event).money, []
    if seat := sum(payment.amount for payment in slip if payment.method == TICKET):
        parts.append(f"the {'ticket' if event.prize_ticket_value else 'seat'} ({money(seat)})")
    if rest := sum(payment.amount for payment in slip if payment.method != TICKET):
        parts.append(money(rest))
    return " and ".join(parts)


@event_page(Duty.VIEW)
def bounties(request: HttpRequest, event: Tournament) -> HttpResponse:
    board, asked = board_of(Figures(event)), ListForm(request.GET).read()
    context = {
        "event": event,
        "board": board,
        "page": Paginator(board.hunters, PAGE).get_page(asked["page"]),
        "claims": Paginator(board.claims, PAGE).get_page(asked["earlier"]),
    }
    return render(request, "cash/bounties.html", context)


def donation_context(event: Tournament) -> dict[str, Any]:
    return {"event": event, "methods": _MONEY_CHOICES}


@event_page(donations.DONATE)
def donation_dialog(request: HttpRequest, event: Tournament) -> HttpResponse:
    return render(request, "cash/donation.html", donation_context(event))


def donate_typed(request: HttpRequest, event: Tournament) -> str:
    given = DonationForm(event.currency, request.POST).read()
    row, figures = donations.record_donation(request.user, event, **given), Figures(event)
    what = f"{row.get_kind_display()} of {figures.money(row.amount)}"
    return f"{what}. {figures.money(figures.raised)} raised so far."


donate = event_action(donations.DONATE)(donate_typed)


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
        "open_part": payments.open_part(purchase),
        "money_methods": [(one, METHOD_NAMES[one]) for one in payments.MONEY_METHODS],
        "methods": Method.choices,
        "others": purchase.entry.purchases.not_voided().exclude(pk=purchase.pk),
    }
    return render(request, "cash/purchase.html", context)


@event_action(payments.COLLECT)
def collect(request: HttpRequest, event: Tournament, purchase_id: int) -> str:
    purchase = purchase_of(event, purchase_id)
    payment = payments.collect(request.user, purchase, **MethodForm(request.POST).read())
    return f"Collected {Figures(event).money(payment.amount)} from {purchase.entry.player}."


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
        playing = flight.participants.active().select_related("player")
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
    what = counted(len(sold), sold[0].get_kind_display().lower(), plural_of(sold[0].kind))
    return f"Sold {what}."


def purchase_of(event: Tournament, purchase_id: int) -> Purchase:
    return get_object_or_404(event.purchases.select_related("entry__player"), pk=purchase_id)
