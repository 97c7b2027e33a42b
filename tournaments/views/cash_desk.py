"""The cash desk: paying winners, and settling up after a correction."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from tournaments.models import Method, Tournament
from tournaments.models.cash import METHOD_NAMES, TICKET
from tournaments.rules.errors import invalid
from tournaments.rules.parsing import parse_amount, typed_amount
from tournaments.services import history, payments
from tournaments.services.bounty_board import board_of
from tournaments.services.figures import Figures
from tournaments.services.roles import Duty
from tournaments.services.search import name_matches
from tournaments.services.winnings import Winnings, all_winnings, prize_refusal, winnings_of
from tournaments.views.actions import entry_of, event_action, event_page

PAGE = 50
_SHORT_LIST = 20
_SEARCH_FROM = 10
_LATEST = 6


@event_page(Duty.DESK)
def desk(request: HttpRequest, event: Tournament) -> HttpResponse:
    return render(request, "cash/desk.html", desk_context(request, event))


def desk_context(request: HttpRequest, event: Tournament) -> dict[str, Any]:
    """The admin's page shows the same."""
    figures = Figures(event)
    everyone, debts = all_winnings(figures), payments.debts(event).select_related("entry__player")
    shown = [one for one in everyone if one.due or one.payments]
    if typed := request.GET.get("q", "").strip():
        named = event.entries.filter(name_matches(typed, "player__folded"))
        ids = set(named.values_list("player", flat=True))
        shown = [one for one in shown if one.entry.player_id in ids]
    shown.sort(key=lambda one: (not one.overpaid, not one.due, one.place is None))
    latest = event.history.filter(kind__in=payments.UNDOERS).select_related("actor")[:_LATEST]
    owed = list(debts)
    return {
        "event": event,
        "q": typed,
        "page": Paginator(shown, PAGE).get_page(request.GET.get("page")),
        "searchable": typed or len(shown) > _SEARCH_FROM,
        "refusal": prize_refusal(figures),
        "due": sum(one.due for one in everyone),
        "waiting": sum(bool(one.due) for one in everyone),
        "paid": sum(one.paid for one in everyone),
        "overpaid": sum(one.overpaid for one in everyone),
        "debts": owed[:_SHORT_LIST],
        "debt_count": len(owed),
        "owed": sum(purchase.price for purchase in owed),
        "latest": history.tell(latest),
    }


@event_page(Duty.DESK)
def winnings_dialog(request: HttpRequest, event: Tournament, entry_id: int) -> HttpResponse:
    figures = Figures(event)
    winnings = winnings_of(figures, entry_of(event, entry_id))
    debts = payments.debts(event).filter(entry__player=winnings.entry.player_id)
    context = {
        "event": event,
        "winnings": winnings,
        "refusal": prize_refusal(figures),
        "extras": event.extra_prizes.filter(place=winnings.place or 0),
        "owes": sum(purchase.price for purchase in debts),
        "methods": payout_methods(event),
        "usual": usual_method(event, winnings),
        "due": typed_amount(winnings.due, event.currency, figures.locale),
        "overpaid": typed_amount(winnings.overpaid, event.currency, figures.locale),
    }
    return render(request, "cash/winnings.html", context)


def payout_methods(event: Tournament) -> list[tuple[str, str]]:
    methods = payments.PAYOUT_METHODS if event.is_satellite else payments.MONEY_METHODS
    return [(method, METHOD_NAMES[method]) for method in methods]


def usual_method(event: Tournament, winnings: Winnings) -> str:
    won_a_seat = event.is_satellite and winnings.due == winnings.prize == event.seat_value
    return TICKET if won_a_seat else Method.CASH


@event_action(Duty.DESK)
def pay(request: HttpRequest, event: Tournament, entry_id: int) -> str:
    entry, figures = entry_of(event, entry_id), Figures(event)
    slip = payments.pay(request.user, entry, **_terms(request, figures))
    total = figures.money(sum(payment.amount for payment in slip))
    return f"Paid {entry.player} {total}. Slip {slip[0].number} is ready to sign."


@event_action(Duty.DESK)
def take_back(request: HttpRequest, event: Tournament, entry_id: int) -> str:
    entry, figures = entry_of(event, entry_id), Figures(event)
    slip = payments.take_back(request.user, entry, **_terms(request, figures))
    total = figures.money(sum(payment.amount for payment in slip))
    return f"Took {total} back from {entry.player}, on slip {slip[0].number}."


@event_page(Duty.VIEW)
def bounties(request: HttpRequest, event: Tournament) -> HttpResponse:
    board = board_of(Figures(event))
    context = {
        "event": event,
        "board": board,
        "page": Paginator(board.hunters, PAGE).get_page(request.GET.get("page")),
        "claims": Paginator(board.claims, PAGE).get_page(request.GET.get("earlier")),
    }
    return render(request, "cash/bounties.html", context)


def shown_amount(request: HttpRequest) -> int:
    """The amount, in minor units, that the form was drawn with."""
    text = request.POST.get("shown", "")
    if not (text.isascii() and text.isdigit() and len(text) < 19):
        raise invalid("shown", "The form did not say what amount it showed. Reload the page.")
    return int(text)


def _terms(request: HttpRequest, figures: Figures) -> dict[str, Any]:
    amount = None
    if "amount" in request.POST:
        amount = parse_amount(request.POST["amount"], figures.tournament.currency, figures.locale)
    method = request.POST.get("method", Method.CASH)
    return {"method": method, "amount": amount, "shown": shown_amount(request)}
