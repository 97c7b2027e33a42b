"""Blind structures that are kept for any event."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from tournaments.models import SavedStructure, Tournament
from tournaments.rules.errors import RuleError, invalid
from tournaments.services.accounts.venue import current_venue
from tournaments.services.floor import levels
from tournaments.services.floor.levels import SAVE_STRUCTURE
from tournaments.web.core.access import needs
from tournaments.web.core.actions import flight_at
from tournaments.web.core.frame import framed, link
from tournaments.web.floor.forms.floor import SavedStructureForm
from tournaments.web.floor.presenters import level_rows

_LATEST_EVENTS = 60


@needs(SAVE_STRUCTURE)
def listing(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        try:
            messages.success(request, _press(request))
        except RuleError as error:
            messages.error(request, error.detail)
        else:
            return redirect(link(request, "saved-structures"))
    page = Paginator(SavedStructure.objects.all(), 20).get_page(request.GET.get("page"))
    locale = current_venue().locale
    return framed(
        request,
        "floor/saved_structures.html",
        "Saved blind structures",
        page=page,
        rows=[(saved, level_rows(levels.saved_levels(saved), locale)) for saved in page],
        events=list(Tournament.objects.all()[:_LATEST_EVENTS]),
    )


def _press(request: HttpRequest) -> str:
    given = SavedStructureForm(request.POST).read()
    if given["do"] != "delete" and not given["event"]:
        raise invalid("event", "Choose an event.")
    if given["do"] == "keep":
        kept = levels.levels_of(flight_at(given["event"]).tournament)
        saved = levels.save_structure(request.user, given["name"], kept, replace=given["replace"])
        return f"Saved as “{saved}”."
    saved = get_object_or_404(SavedStructure, pk=given["structure"] or 0)
    if given["do"] == "delete":
        levels.delete_structure(request.user, saved)
        return f"Deleted “{saved}”. Events that used it keep their levels."
    event = flight_at(given["event"]).tournament
    levels.set_levels(request.user, event, levels.saved_levels(saved))
    return f"{event} now has the levels of “{saved}”. Its history can undo that."
