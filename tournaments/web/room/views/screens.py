"""The TV page, the venue's page of what is on, and the answers to displays that poll."""

from collections import defaultdict
from io import BytesIO
from typing import Any

import segno
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseNotFound
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from tournaments.models import Flight, NightResult, Season, Tournament
from tournaments.rules.words import language
from tournaments.services.accounts.venue import current_venue
from tournaments.services.core.roles import Duty
from tournaments.web.core.actions import flight_page
from tournaments.web.core.language import for_phones, for_polls, for_the_room
from tournaments.web.core.links import Showing, is_local, published, qr_link
from tournaments.web.core.middleware.kept_answers import kept_answer
from tournaments.web.events import whats_on
from tournaments.web.room.poll_cache import (
    PollAnswer,
    PollCache,
    Snapshot,
    clock_snapshots,
    snapshots,
    tv_snapshots,
)
from tournaments.web.room.presenters.tv_state import season_leaders

_LISTED, _SEASONS, _LEADERS = 8, 3, 5


@require_safe
@for_polls
def public_state(request: HttpRequest, public_key: str) -> HttpResponse:
    return _public_poll(request, snapshots, public_key)


@require_safe
@for_polls
def public_tv_state(request: HttpRequest, public_key: str) -> HttpResponse:
    return _public_poll(request, tv_snapshots, public_key)


def _public_poll(request: HttpRequest, cache: PollCache[Snapshot], public_key: str) -> HttpResponse:
    try:
        return PollAnswer(request, cache.get(published(public_key)))
    except Http404:
        # Polls are served beside the desks, and only a script reads them, so no page is drawn.
        return HttpResponseNotFound()


@flight_page(Duty.VIEW)
@for_polls
def tv_state(request: HttpRequest, event: Tournament, flight: Flight) -> HttpResponse:
    return PollAnswer(request, tv_snapshots.get(Showing.of(flight)))


@flight_page(Duty.VIEW)
def strip_state(request: HttpRequest, event: Tournament, flight: Flight) -> HttpResponse:
    return PollAnswer(request, clock_snapshots.get(Showing.of(flight)))


@flight_page(Duty.VIEW)
def card_state(request: HttpRequest, event: Tournament, flight: Flight) -> HttpResponse:
    return PollAnswer(request, snapshots.get(Showing.of(flight)))


@never_cache
@flight_page(Duty.VIEW)
@for_the_room
def tv(request: HttpRequest, event: Tournament, flight: Flight) -> HttpResponse:
    first = tv_snapshots.get(Showing.of(flight))
    return tv_page(request, first, reverse("tv-state", args=[flight.url_key]))


@never_cache
@require_safe
@for_the_room
def public_tv(request: HttpRequest, public_key: str) -> HttpResponse:
    """For a television that nobody should have to sign in on."""
    first = tv_snapshots.get(published(public_key))
    return tv_page(request, first, reverse("public-tv-state", args=[public_key]))


def tv_page(
    request: HttpRequest, first: Snapshot, state_url: str, *, rotates: bool | None = None
) -> HttpResponse:
    context = {
        "name": first.state["figures"]["name"],
        "first": first.as_json(rotates=rotates),
        "state_url": f"{state_url}?lang={language()}",
        "is_remote": not is_local(request),
        "is_paired": rotates is not None,
    }
    return render(request, "room/tv.html", context)


@never_cache
@require_safe
def event_qr(request: HttpRequest, public_key: str) -> HttpResponse:
    return qr_picture(request, published(public_key).path)


def qr_picture(request: HttpRequest, path: str) -> HttpResponse:
    if not (link := qr_link(request, path)):
        raise Http404("The server is not open to the room.")

    def build() -> HttpResponse:
        picture: Any = BytesIO()
        segno.make_qr(link, error="l").save(picture, "svg", omitsize=True, border=3, light="#fff")
        return HttpResponse(picture.getvalue(), "image/svg+xml")

    return kept_answer(("qr", link), None, build)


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
