"""Closing the books, after asking about whatever is still open."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from tournaments.models import Tournament
from tournaments.services.accounts.venue import current_venue
from tournaments.services.cash.cash_closing import open_items
from tournaments.services.cash.report import report_of
from tournaments.services.events import lifecycle
from tournaments.services.events.lifecycle import CLOSE_BOOKS
from tournaments.web.cash.presenters.report_tables import sections_of
from tournaments.web.core.actions import event_action, event_page


@event_page(CLOSE_BOOKS)
def closing_up(request: HttpRequest, event: Tournament) -> HttpResponse:
    report = report_of(event)
    context = {
        "event": event,
        "warnings": [item.warning for item in open_items(report, current_venue().locale)],
        "unsettled": sections_of(report).get("unsettled"),
    }
    return render(request, "cash/closing.html", context)


@event_action(CLOSE_BOOKS)
def close_books(request: HttpRequest, event: Tournament) -> str:
    lifecycle.close_books(request.user, event)
    return "The books are closed."
