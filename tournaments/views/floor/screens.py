"""The TV page, and the answers to displays that poll."""

import json
from dataclasses import dataclass
from hashlib import blake2s
from typing import Any

import segno
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils import timezone
from django.utils.safestring import mark_safe
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from tournaments.models import Tournament
from tournaments.services.closing import refreshed
from tournaments.services.roles import Duty
from tournaments.views.actions import event_page
from tournaments.views.floor.shelf import Shelf
from tournaments.views.floor.state import clock_state, epoch_ms, full_state
from tournaments.views.links import public_url, room_can_reach


@dataclass(frozen=True)
class Snapshot:
    state: dict[str, Any]
    text: str
    tag: str  # a display sends this back, and is told no more than the time if it still holds

    @classmethod
    def of(cls, state: dict[str, Any]) -> "Snapshot":
        text = json.dumps(state, separators=(",", ":"))
        return cls(state, text, blake2s(text.encode(), digest_size=8).hexdigest())

    def as_json(self, known_tag: str | None = None) -> str:
        news = "" if known_tag == self.tag else f',"tag":"{self.tag}","state":{self.text}'
        return f'{{"now":{epoch_ms(timezone.now())}{news}}}'


class PollAnswer(HttpResponse):
    def __init__(self, request: HttpRequest, snapshot: Snapshot) -> None:
        body = snapshot.as_json(request.GET.get("tag"))
        super().__init__(body, "application/json", headers={"Cache-Control": "no-store"})
        self.snapshot = snapshot


snapshots = Shelf(lambda event: Snapshot.of(full_state(event)))
clock_snapshots = Shelf(lambda event: Snapshot.of(clock_state(event)))


def published(public_key: str) -> Tournament:
    events = Tournament.objects.exclude(published_at=None)
    return refreshed(get_object_or_404(events, public_key=public_key))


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
    return _tv(request, event, reverse("tv-state", args=[event.pk]))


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
