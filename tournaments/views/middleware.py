from collections.abc import Callable
from contextvars import ContextVar

from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from tournaments.models import Venue

_venue: ContextVar[Venue | None] = ContextVar("venue", default=None)


def current_venue() -> Venue:
    """Read once a request, since every amount on a page needs its locale."""
    return _venue.get() or Venue.objects.current()


class VenueMiddleware:
    """Shows and reads times in the venue's zone, and amounts in its locale."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        venue = Venue.objects.current()
        token = _venue.set(venue)
        try:
            with timezone.override(venue.time_zone):
                return self.get_response(request)
        finally:
            _venue.reset(token)
