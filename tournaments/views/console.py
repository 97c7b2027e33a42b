from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from tournaments.models import Tournament
from tournaments.services.figures import Figures
from tournaments.services.roles import Duty
from tournaments.views.access import needs
from tournaments.views.actions import event_page


@needs(Duty.VIEW)
def events(request: HttpRequest) -> HttpResponse:
    return render(request, "base.html")


@event_page(Duty.VIEW)
def console(request: HttpRequest, event: Tournament) -> HttpResponse:
    return render(request, "console/console.html", {"event": event, "figures": Figures(event)})


@event_page(Duty.VIEW)
def pulse(request: HttpRequest, event: Tournament) -> HttpResponse:
    return HttpResponse(str(event.revision), content_type="text/plain")
