"""Ending an event early: by chip count, or by calling it off."""

from collections.abc import Callable
from typing import Any

from django.db.models import Count, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django_htmx.http import reswap, retarget

from tournaments.models import Tournament
from tournaments.models.cash import METHOD_NAMES
from tournaments.models.purchases import REST, TICKET
from tournaments.rules.errors import RuleError
from tournaments.rules.places import extras_won
from tournaments.services.core.actions import Action
from tournaments.services.entries.purchases import with_method
from tournaments.services.events import cancelling
from tournaments.services.events.cancelling import CANCEL_EVENT
from tournaments.services.payouts.figures import Figures
from tournaments.services.payouts.prize_table import refuse_after_deal
from tournaments.services.play import early_finish
from tournaments.services.play.agreements import FINISH_BY_COUNT
from tournaments.web.core.actions import View, event_action, event_page
from tournaments.web.core.forms.buttons import RevisionForm
from tournaments.web.play.forms.play import CancelForm

_SHOWN = 30


def finish_context(event: Tournament) -> dict[str, Any]:
    """The admin asks the same question."""
    figures = Figures(event)
    try:
        places = early_finish.places_by_count(figures)
    except RuleError as error:
        return {"event": event, "obstacle": error.detail}
    extras = event.extra_prizes.values_list("place", "description")
    return {
        "event": event,
        "places": [(*one, extras_won(one[1], extras)) for one in places[:_SHOWN]],
        "unshown": len(places[_SHOWN:]),
        "miscount": early_finish.miscount(figures, places),
        "after_deal": event.agreements.in_force().exists(),
    }


def cancel_context(event: Tournament) -> dict[str, Any]:
    """The admin asks the same question."""
    try:
        refuse_after_deal(event)
    except RuleError as error:
        return {"event": event, "obstacle": error.detail}
    paid = event.payments.in_force().winnings()
    sold = with_method(event.purchases.not_voided()).order_by("paid_by").values_list("paid_by")
    sums = sold.annotate(receipts=Count("*"), total=Sum(REST))
    return {
        "event": event,
        "refunds": [(METHOD_NAMES[method], *rest) for method, *rest in sums if method != TICKET],
        "tickets": event.purchases.not_voided().exclude(ticket=None).count(),
        "to_take_back": sum(payment.paid_out for payment in paid),
    }


@event_page(FINISH_BY_COUNT)
def finish_dialog(request: HttpRequest, event: Tournament) -> HttpResponse:
    return render(request, "play/finish.html", finish_context(event))


@event_page(CANCEL_EVENT)
def cancel_dialog(request: HttpRequest, event: Tournament) -> HttpResponse:
    return render(request, "play/cancel.html", cancel_context(event))


def finish_as_shown(request: HttpRequest, event: Tournament) -> str:
    early_finish.finish_by_count(request.user, event, **RevisionForm(request.POST).read())
    return "The event is finished, and its places go by the chip count."


def cancel_as_shown(request: HttpRequest, event: Tournament) -> str:
    cancelling.cancel_event(request.user, event, **CancelForm(request.POST).read())
    return "The event is cancelled."


def _from_dialog(
    action: Action,
    act: Callable[[HttpRequest, Tournament], str],
    template: str,
    context_of: Callable[[Tournament], dict[str, Any]],
) -> View:
    """If another device got in first, the dialog is drawn again with the new figures."""

    def press(request: HttpRequest, event: Tournament) -> str | HttpResponse:
        try:
            return act(request, event)
        except RuleError as error:
            if error.code != "stale" or "HX-Request" not in request.headers:
                raise
            again = render(request, template, context_of(event) | {"changed": error.detail})
            return reswap(retarget(again, "#dialog"), "innerHTML")

    return event_action(action)(press)


finish = _from_dialog(FINISH_BY_COUNT, finish_as_shown, "play/finish.html", finish_context)
cancel = _from_dialog(CANCEL_EVENT, cancel_as_shown, "play/cancel.html", cancel_context)
