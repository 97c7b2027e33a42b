from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from tournaments.models import Venue
from tournaments.services.accounts.venue import request_venue


class VenueMiddleware:
    """Shows and reads times in the venue's zone, and amounts in its locale."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        venue = Venue.objects.current()
        token = request_venue.set(venue)
        try:
            with timezone.override(venue.time_zone):
                return self.get_response(request)
        finally:
            request_venue.reset(token)
