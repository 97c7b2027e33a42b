"""Addresses to print or to put in a QR code, where 127.0.0.1 would lead a phone nowhere."""

from dataclasses import dataclass

from django.conf import settings
from django.http import HttpRequest
from django.http.request import split_domain_port
from django.shortcuts import get_object_or_404

from tournaments.models import Flight, Tournament
from tournaments.services.entries.registration_window import close_registration_if_due

_THIS_COMPUTER = {"127.0.0.1", "localhost", "[::1]"}


@dataclass(frozen=True)
class Showing:
    """A flight on a public page or a TV, and the key in the address that led to it.

    An event's own key follows its current flight. A flight's key stays with that flight.
    """

    flight: Flight
    key: str

    @classmethod
    def of(cls, flight: Flight) -> "Showing":
        return cls(flight, flight.screen_key)

    @property
    def event(self) -> Tournament:
        return self.flight.tournament

    @property
    def path(self) -> str:
        return f"/t/{self.key}/"


def room_link(request: HttpRequest, path: str) -> str:
    if settings.ROOM_URL and is_local(request):
        return settings.ROOM_URL + path
    return request.build_absolute_uri(path)


def public_url(request: HttpRequest, event: Tournament) -> str:
    return room_link(request, event.public_path)


def qr_link(request: HttpRequest, path: str) -> str:
    """The address for a QR code, or "" while phones cannot reach the server."""
    return room_link(request, path) if room_can_reach(request) else ""


def room_can_reach(request: HttpRequest) -> bool:
    """False when the server answers this computer alone."""
    return bool(settings.ROOM_URL) or not is_local(request)


def is_local(request: HttpRequest) -> bool:
    return split_domain_port(request.get_host())[0] in _THIS_COMPUTER


def published(public_key: str) -> Showing:
    flights = Flight.objects.exclude(tournament__published_at=None).select_related("tournament")
    if every := list(flights.filter(tournament__public_key=public_key)):
        event = close_registration_if_due(every[0].tournament.with_flights(every))
        return Showing(event.current_flight, public_key)
    flight = get_object_or_404(flights, public_key=public_key)
    return Showing(close_registration_if_due(flight.tournament).flight_by(flight.pk), public_key)
