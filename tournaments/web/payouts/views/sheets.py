from django.http import HttpRequest, HttpResponse

from tournaments.models import Flight, Tournament
from tournaments.services.core.roles import Duty
from tournaments.web.core.actions import flight_page
from tournaments.web.core.links import Showing
from tournaments.web.core.pdf import event_sheet, public_sheet
from tournaments.web.payouts.sheets.payout_sheets import payout_sheet, results_sheet
from tournaments.web.payouts.sheets.structure_sheet import structure_sheet


@flight_page(Duty.VIEW)
def structure(request: HttpRequest, event: Tournament, flight: Flight) -> HttpResponse:
    return event_sheet(request, Showing.of(flight), structure_sheet, "structure")


@flight_page(Duty.VIEW)
def payouts(request: HttpRequest, event: Tournament, flight: Flight) -> HttpResponse:
    return event_sheet(request, Showing.of(flight), payout_sheet, "payouts")


@flight_page(Duty.VIEW)
def results(request: HttpRequest, event: Tournament, flight: Flight) -> HttpResponse:
    return event_sheet(request, Showing.of(flight), results_sheet, "results")


def public_structure(request: HttpRequest, public_key: str) -> HttpResponse:
    return public_sheet(request, public_key, structure_sheet, "structure")
