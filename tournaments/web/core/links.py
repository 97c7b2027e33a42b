"""Addresses to print or to put in a QR code, where 127.0.0.1 would lead a phone nowhere."""

from django.conf import settings
from django.http import HttpRequest
from django.http.request import split_domain_port

from tournaments.models import Tournament

_THIS_COMPUTER = {"127.0.0.1", "localhost", "[::1]"}


def room_link(request: HttpRequest, path: str) -> str:
    if settings.ROOM_URL and is_local(request):
        return settings.ROOM_URL + path
    return request.build_absolute_uri(path)


def public_url(request: HttpRequest, event: Tournament) -> str:
    return room_link(request, event.screen_path)


def qr_link(request: HttpRequest, path: str) -> str:
    """Empty while no phone could open it."""
    return room_link(request, path) if room_can_reach(request) else ""


def room_can_reach(request: HttpRequest) -> bool:
    """False when the server answers this computer alone."""
    return bool(settings.ROOM_URL) or not is_local(request)


def is_local(request: HttpRequest) -> bool:
    return split_domain_port(request.get_host())[0] in _THIS_COMPUTER
