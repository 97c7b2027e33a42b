from collections.abc import Callable
from functools import partial

from django.http import HttpRequest, HttpResponse

from tournaments.models import Flight, Tournament, Venue
from tournaments.printing import Letterhead, Printed
from tournaments.services.accounts.venue import current_venue
from tournaments.services.core.roles import Duty
from tournaments.web.core.actions import flight_page
from tournaments.web.core.links import Showing, qr_link
from tournaments.web.core.middleware.kept_answers import for_visitors
from tournaments.web.core.pdf import pdf_response, request_letterhead
from tournaments.web.payouts.sheets.payout_sheets import payout_sheet, results_sheet
from tournaments.web.payouts.sheets.structure_sheet import structure_sheet
from tournaments.web.room.views.screens import published

Sheet = Callable[[Flight, Venue, Letterhead, str], Printed]


def event_sheet(
    request: HttpRequest, showing: Showing, make: Sheet, name: str, head: Letterhead | None = None
) -> HttpResponse:
    link = qr_link(request, showing.path)
    printed = make(showing.flight, current_venue(), head or request_letterhead(request), link)
    return pdf_response(request, printed, f"{showing.event} {name}")


@flight_page(Duty.VIEW)
def structure(request: HttpRequest, event: Tournament, flight: Flight) -> HttpResponse:
    return event_sheet(request, Showing.of(flight), structure_sheet, "structure")


@flight_page(Duty.VIEW)
def payouts(request: HttpRequest, event: Tournament, flight: Flight) -> HttpResponse:
    return event_sheet(request, Showing.of(flight), payout_sheet, "payouts")


@flight_page(Duty.VIEW)
def results(request: HttpRequest, event: Tournament, flight: Flight) -> HttpResponse:
    return event_sheet(request, Showing.of(flight), results_sheet, "results")


def public_sheet(request: HttpRequest, public_key: str, make: Sheet, name: str) -> HttpResponse:
    showing, head = published(public_key), request_letterhead(request)
    key = name, public_key, head.paper, qr_link(request, showing.path)
    build = partial(event_sheet, request, showing, make, name, head)
    return for_visitors(request, key, (showing.event.revision, head), build)


def public_structure(request: HttpRequest, public_key: str) -> HttpResponse:
    return public_sheet(request, public_key, structure_sheet, "structure")
