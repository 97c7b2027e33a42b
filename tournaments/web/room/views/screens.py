"""The TV page, and the answers to displays that poll."""

from io import BytesIO
from typing import Any

import segno
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from tournaments.models import Flight, Tournament
from tournaments.rules.words import language
from tournaments.services.core.roles import Duty
from tournaments.web.core.actions import flight_page
from tournaments.web.core.language import for_polls, for_the_room
from tournaments.web.core.links import Showing, is_local, published, qr_link
from tournaments.web.core.middleware.kept_answers import kept_answer
from tournaments.web.room.poll_cache import (
    PollAnswer,
    Snapshot,
    clock_snapshots,
    snapshots,
    tv_snapshots,
)


@require_safe
@for_polls
def public_state(request: HttpRequest, public_key: str) -> HttpResponse:
    return PollAnswer(request, snapshots.get(published(public_key)))


@require_safe
@for_polls
def public_tv_state(request: HttpRequest, public_key: str) -> HttpResponse:
    return PollAnswer(request, tv_snapshots.get(published(public_key)))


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
