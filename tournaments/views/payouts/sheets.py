from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

from tournaments.models import Tournament, Venue
from tournaments.printing import Letterhead, Printed
from tournaments.printing.payout_sheets import payout_sheet, results_sheet
from tournaments.printing.structure_sheet import structure_sheet
from tournaments.services.accounts.venue import current_venue
from tournaments.services.core.roles import Duty
from tournaments.views.core.actions import event_page
from tournaments.views.core.links import qr_link
from tournaments.views.core.pdf import pdf_response, request_letterhead
from tournaments.views.floor.screens import published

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


def public_structure(request: HttpRequest, public_key: str) -> HttpResponse:
    return event_sheet(request, published(public_key), structure_sheet, "structure")
