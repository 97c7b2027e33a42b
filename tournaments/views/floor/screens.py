"""The TV page, and the answers to displays that poll."""

import segno
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.safestring import mark_safe
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from tournaments.middleware.poll_cache import PollAnswer, clock_snapshots, snapshots
from tournaments.models import Flight, Tournament
from tournaments.services.core.roles import Duty
from tournaments.services.entries.registration_window import refreshed
from tournaments.views.core.actions import event_page
from tournaments.views.core.links import public_url, room_can_reach


def published(public_key: str) -> Tournament:
    """An event's own key follows its current flight. A flight's key stays with that flight."""
    events = Tournament.objects.exclude(published_at=None)
    event = events.filter(public_key=public_key).first()
    if event is None:
        event = get_object_or_404(Flight, public_key=public_key, tournament__in=events).event
    return refreshed(event)


@require_safe
def public_state(request: HttpRequest, public_key: str) -> HttpResponse:
    return PollAnswer(request, snapshots.get(published(public_key)))


@event_page(Duty.VIEW)
def tv_state(request: HttpRequest, event: Tournament) -> HttpResponse:
    return PollAnswer(request, snapshots.get(event))


@event_page(Duty.VIEW)
def strip_state(request: HttpRequest, event: Tournament) -> HttpResponse:
    return PollAnswer(request, clock_snapshots.get(event))


@never_cache
@event_page(Duty.VIEW)
def tv(request: HttpRequest, event: Tournament) -> HttpResponse:
    return _tv(request, event, reverse("tv-state", args=[event.address]))


@never_cache
@require_safe
def public_tv(request: HttpRequest, public_key: str) -> HttpResponse:
    """For a television that nobody should have to sign in on."""
    return _tv(request, published(public_key), reverse("public-state", args=[public_key]))


def _tv(request: HttpRequest, event: Tournament, state_url: str) -> HttpResponse:
    code = segno.make_qr(public_url(request, event), error="l").svg_inline(
        omitsize=True, border=3, light="#fff", title="QR code of the players’ page"
    )
    context = {
        "event": event,
        "first": snapshots.get(event).as_json(),
        "state_url": state_url,
        "room_can_reach": room_can_reach(request),
        "qr_code": mark_safe(code),
    }
    return render(request, "floor/tv.html", context)
