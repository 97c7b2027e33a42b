"""The cash desk: paying winners, and settling up after a correction."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from tournaments.models import Entry, Payment, Player, Tournament
from tournaments.models.cash import METHOD_NAMES, TICKET
from tournaments.services.cash import donations, payments
from tournaments.services.cash.winnings import all_winnings, may_yet_tie, prize_refusal, winnings_of
from tournaments.services.core import history
from tournaments.services.core.roles import Duty
from tournaments.services.payouts.figures import Figures
from tournaments.services.play.bounty_board import board_of
from tournaments.services.play.results import extras_of
from tournaments.services.players.search import name_matches
from tournaments.web.cash.forms import DonationForm, PaymentForm
from tournaments.web.core.actions import entry_of, event_action, event_page
from tournaments.web.core.forms import ListForm

PAGE = 50
_SHORT_LIST = 20
_SEARCH_FROM = 10
_LATEST = 6
_MONEY_CHOICES = [(method, METHOD_NAMES[method]) for method in payments.MONEY_METHODS]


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
    shown.sort(key=lambda one: (not one.overpaid, not one.due, one.place is None))
    latest = event.history.filter(kind__in=payments.KINDS).select_related("actor")[:_LATEST]
    owed, page = list(debts), Paginator(shown, PAGE).get_page(asked["page"])
    return {
        "event": event,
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
        "owed": sum(purchase.rest for purchase in owed),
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
        "owes": sum(purchase.rest for purchase in debts),
        "elsewhere": payments.debts_elsewhere(event, [player_id]).get(player_id, []),
        "methods": _MONEY_CHOICES,
    }
    return render(request, "cash/winnings.html", context)


@event_action(payments.PAY)
def pay(request: HttpRequest, event: Tournament, entry_id: int) -> str:
    entry = entry_of(event, entry_id)
    slip = payments.pay(request.user, entry, **PaymentForm(event.currency, request.POST).read())
    verb = "Gave" if slip[0].method == TICKET else "Paid"
    return f"{verb} {entry.player} {_what(event, slip)}. Slip {slip[0].number} is ready to sign."


@event_action(payments.TAKE_BACK)
def take_back(request: HttpRequest, event: Tournament, entry_id: int) -> str:
    entry, terms = entry_of(event, entry_id), PaymentForm(event.currency, request.POST).read()
    slip = payments.take_back(request.user, entry, **terms)
    return f"Took {_what(event, slip)} back from {entry.player}, on slip {slip[0].number}."


def _what(event: Tournament, slip: list[Payment]) -> str:
    total = Figures(event).money(sum(payment.amount for payment in slip))
    return f"the seat ({total})" if slip[0].method == TICKET else total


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
