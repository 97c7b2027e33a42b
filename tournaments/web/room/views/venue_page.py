"""The venue's own public page: what is running, what is next, results and standings."""

from collections import defaultdict

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from tournaments.models import NightResult, Season, Tournament
from tournaments.services.accounts.venue import current_venue
from tournaments.web.core.language import for_phones
from tournaments.web.core.links import Showing
from tournaments.web.events import presenters as whats_on
from tournaments.web.room.poll_cache import snapshots
from tournaments.web.room.presenters.tv_state import season_leaders
from tournaments.web.room.views.screens import qr_picture

_LISTED, _SEASONS, _LEADERS = 8, 3, 5


def _refuse_unless_on() -> None:
    if not current_venue().has_public_page:
        raise Http404


@never_cache
@require_safe
@for_phones
def page(request: HttpRequest) -> HttpResponse:
    _refuse_unless_on()
    venue, events = current_venue(), Tournament.objects.exclude(published_at=None)
    finished = events.exclude(finished_at=None).filter(cancelled=False).order_by("-finished_at")
    latest = list(finished[:_LISTED])
    winners = NightResult.objects.filter(night__tournament__in=latest, place=1)
    names: dict[int | None, list[str]] = defaultdict(list)
    for result in winners.select_related("night", "player__merged_into"):
        player = result.player.merged_into or result.player
        names[result.night.tournament_id].append(player.public_name)
    seasons = Season.objects.filter(pk__in=events.values("season")).order_by("-id")[:_SEASONS]
    context = {
        "running": [(one, snapshots.get(Showing.of(one))) for one in whats_on.running(events)],
        "coming": whats_on.coming(events, _LISTED),
        "results": [(event, ", ".join(names[event.pk])) for event in latest],
        "seasons": [(one, season_leaders(one, venue.locale, _LEADERS)) for one in seasons],
        "has_logo": bool(venue.logo),
    }
    return render(request, "room/venue.html", context)


@never_cache
@require_safe
def qr(request: HttpRequest) -> HttpResponse:
    _refuse_unless_on()
    return qr_picture(request, "/live/")
