"""What a stranger may ask of the calculator, so that it cannot stall a running event."""

from typing import Any

from django.http import HttpRequest
from rest_framework.exceptions import Throttled
from rest_framework.request import Request
from rest_framework.throttling import SimpleRateThrottle

from tournaments.services.roles import duties_of

STRANGER_PLAYERS = 200
LIGHT_PLAYERS = 30


class _EachAddress(SimpleRateThrottle):
    rate = "60/min"

    def get_cache_key(self, request: Request, view: Any) -> str:
        # Not get_ident, which believes a forwarding header that anyone can send.
        return f"icm-address-{request.META.get('REMOTE_ADDR')}"


class _Heavy(SimpleRateThrottle):
    rate = "15/min"

    def get_cache_key(self, request: Request, view: Any) -> str:
        return "icm-heavy"


class _Everyone(SimpleRateThrottle):
    rate = "180/min"

    def get_cache_key(self, request: Request, view: Any) -> str:
        return "icm-everyone"


def admit(request: HttpRequest | Request, staff_players: int) -> int:
    """The most players that this caller may send. Raises Throttled when they must wait."""
    if duties_of(request.user):
        return staff_players
    # In this order, so that one busy address cannot use up what the others share.
    _count(request, _EachAddress())
    _count(request, _Everyone())
    return STRANGER_PLAYERS


def admit_heavy(request: HttpRequest | Request, players: int) -> None:
    """Also, before a download or the chance of every place: a large field makes those slow."""
    if players > LIGHT_PLAYERS and not duties_of(request.user):
        _count(request, _Heavy())


def _count(request: HttpRequest | Request, throttle: SimpleRateThrottle) -> None:
    if not throttle.allow_request(request, None):  # type: ignore[arg-type]
        raise Throttled(throttle.wait() or 60, "The calculator is busy.")
