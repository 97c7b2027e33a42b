"""Closing the books, after asking about whatever is still open."""

from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django_htmx.http import HttpResponseClientRedirect

from tournaments.forms.buttons import ConfirmationForm
from tournaments.models import Tournament
from tournaments.presenters.report_tables import sections_of
from tournaments.rules.errors import RuleError
from tournaments.services.accounts.venue import current_venue
from tournaments.services.cash.cash_closing import open_items
from tournaments.services.cash.report import report_of
from tournaments.services.events import lifecycle
from tournaments.services.events.lifecycle import CLOSE_BOOKS
from tournaments.views.core.actions import event_action, event_page


@event_page(CLOSE_BOOKS)
def closing_up(request: HttpRequest, event: Tournament) -> HttpResponse:
    return render(request, "cash/closing.html", closing_context(event))


def closing_context(event: Tournament) -> dict[str, Any]:
    """The admin's question shows the same."""
    report = report_of(event)
    return {
        "event": event,
        "warnings": [item.warning for item in open_items(report, current_venue().locale)],
        "unsettled": sections_of(report).get("unsettled"),
    }


@event_action(CLOSE_BOOKS)
def close_books(request: HttpRequest, event: Tournament) -> str | HttpResponseBase:
    accepted = ConfirmationForm(request.POST).accepted_for(event)
    try:
        left_open = lifecycle.close_books(request.user, event, accepted=accepted)
    except RuleError as error:
        if error.code != lifecycle.UNCONFIRMED or accepted:
            raise
        ask = reverse("closing-up", args=[event.address])
        return HttpResponseClientRedirect(ask) if "HX-Request" in request.headers else redirect(ask)
    return " ".join(["The books are closed.", *left_open])
