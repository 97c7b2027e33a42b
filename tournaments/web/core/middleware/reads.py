from django.http import HttpRequest, HttpResponse

from tournaments.services.core.no_wait import only_reading
from tournaments.web.core.middleware.guards import Handler


def mark_reads(get_response: Handler) -> Handler:
    """Tells the services that this request must not wait for the write lock."""

    def middleware(request: HttpRequest) -> HttpResponse:
        token = only_reading.set(request.method in {"GET", "HEAD", "OPTIONS"})
        try:
            return get_response(request)
        finally:
            only_reading.reset(token)

    return middleware
