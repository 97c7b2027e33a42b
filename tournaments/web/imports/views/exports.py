from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse

from tournaments.files.download import download
from tournaments.files.writing import CONTENT_TYPES
from tournaments.models import Flight, Tournament
from tournaments.rules.errors import RuleError
from tournaments.services.accounts.venue import current_venue
from tournaments.services.core.roles import Actor, Duty, duties_of
from tournaments.web.core.access import needs
from tournaments.web.core.actions import event_page
from tournaments.web.imports.presenters import exports


def players_file(actor: Actor, file_format: str) -> HttpResponse:
    if file_format not in CONTENT_TYPES:
        raise Http404("Players are exported as csv or xlsx.")
    return download(exports.players_table(actor), file_format, "players", current_venue().locale)


def event_file(actor: Actor, event: Tournament, name: str, file_format: str) -> HttpResponse:
    if name not in exports.EXPORTS or file_format not in CONTENT_TYPES:
        raise Http404(f"An event exports {', '.join(exports.EXPORTS)}, as csv or xlsx.")
    table = exports.event_table(actor, event, name)
    return download(table, file_format, f"{event.name[:80]} {name}", current_venue().locale)


@needs(Duty.DESK)
def players_export(request: HttpRequest, file_format: str) -> HttpResponse:
    return players_file(request.user, file_format)


@event_page(Duty.VIEW)
def event_export(
    request: HttpRequest, event: Tournament, name: str, file_format: str
) -> HttpResponse:
    try:
        return event_file(request.user, event, name, file_format)
    except RuleError as error:
        raise PermissionDenied(error.detail) from error


def exports_offered(
    request: HttpRequest, event: Tournament | None, flight: Flight | None
) -> list[dict[str, str]]:
    def offer(label: str, holds: str, route: str, *args: object) -> dict[str, str]:
        links = {ending: reverse(route, args=[*args, ending]) for ending in CONTENT_TYPES}
        return {"label": label, "holds": holds, **links}

    offered = [
        offer(
            export.label, export.holds, "event-export", flight.url_key if flight else event.pk, name
        )
        for name, export in exports.EXPORTS.items()
        if event and export.duty in duties_of(request.user)
        if name != "percentages" or exports.has_percentages(event)
    ]
    return [*offered, offer("All players", "Everyone, with contact details", "players-export")]
