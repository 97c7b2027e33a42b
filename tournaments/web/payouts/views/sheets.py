from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

from tournaments.models import Tournament, Venue
from tournaments.printing import Letterhead, Printed
from tournaments.services.accounts.venue import current_venue
from tournaments.services.core.roles import Duty
from tournaments.web.core.actions import event_page
from tournaments.web.core.links import qr_link
from tournaments.web.core.middleware.kept_answers import for_visitors
from tournaments.web.core.pdf import pdf_response, request_letterhead
from tournaments.web.payouts.sheets.payout_sheets import payout_sheet, results_sheet
from tournaments.web.payouts.sheets.structure_sheet import structure_sheet
from tournaments.web.room.views.screens import published

Sheet = Callable[[Tournament, Venue, Letterhead, str], Printed]


def event_sheet(
    request: HttpRequest, event: Tournament, make: Sheet, name: str, head: Letterhead | None = None
) -> HttpResponse:
    link = qr_link(request, event.screen_path)
    printed = make(event, current_venue(), head or request_letterhead(request), link)
    return pdf_response(request, printed, f"{event.name} {name}")


@event_page(Duty.VIEW)
def structure(request: HttpRequest, event: Tournament) -> HttpResponse:
    return event_sheet(request, event, structure_sheet, "structure")


@event_page(Duty.VIEW)
def payouts(request: HttpRequest, event: Tournament) -> HttpResponse:
    return event_sheet(request, event, payout_sheet, "payouts")


@event_page(Duty.VIEW)
def results(request: HttpRequest, event: Tournament) -> HttpResponse:
    return event_sheet(request, event, results_sheet, "results")


def public_sheet(request: HttpRequest, public_key: str, make: Sheet, name: str) -> HttpResponse:
    event, head = published(public_key), request_letterhead(request)
    key = name, event.screen_key, head.paper, qr_link(request, event.screen_path)
    return for_visitors(
        request, key, (event.revision, head), lambda: event_sheet(request, event, make, name, head)
    )


def public_structure(request: HttpRequest, public_key: str) -> HttpResponse:
    return public_sheet(request, public_key, structure_sheet, "structure")
