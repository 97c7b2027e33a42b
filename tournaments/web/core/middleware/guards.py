"""The small steps that every request passes through: headers, limits, the venue and refusals."""

import codecs
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.core.cache import caches
from django.db import DataError
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.cache import patch_vary_headers
from rest_framework.exceptions import Throttled
from rest_framework.request import Request
from rest_framework.throttling import SimpleRateThrottle

from tournaments.models import Venue
from tournaments.rules.errors import RuleError
from tournaments.rules.limits import MAX_FILE_BYTES, MAX_HISTORY_BYTES, MAX_REQUEST_BYTES
from tournaments.services.accounts.venue import request_venue
from tournaments.services.core.row_locks import only_reading
from tournaments.web.core.middleware import errors
from tournaments.web.core.middleware.errors import status_of

Handler = Callable[[HttpRequest], HttpResponse]

# Python's other codecs either give no text or can give half of a surrogate pair.
_CHARSETS = (
    "utf-8",
    "utf-16",
    "utf-32",
    "ascii",
    "iso8859",
    "cp",
    "mac",
    "koi",
    "shift",
    "euc",
    "gb",
    "big5",
)

POLICY = (
    "default-src 'self'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)


class HtmxCacheMiddleware:
    """After Back, a browser would answer a page's refresh from its cache, with an old screen."""

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        if response.get("Content-Type", "").startswith("text/html"):
            patch_vary_headers(response, ["HX-Request"])
        if "HX-Request" in request.headers:
            response.setdefault("Cache-Control", "no-store")
        return response


def content_security_policy(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        # Browsers show a PDF with a viewer of their own, which the policy would block.
        if response.get("Content-Type") != "application/pdf":
            response.setdefault("Content-Security-Policy", POLICY)
        return response

    return middleware


def readable_text(get_response: Handler) -> Handler:
    """Refuses a NUL in the path or a header, and a character set that text is never sent in."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.encoding and not codecs.lookup(request.encoding).name.startswith(_CHARSETS):
            request.encoding = "utf-8"
            detail = "That character set cannot be read. Send UTF-8."
        elif any(isinstance(value, str) and "\0" in value for value in request.META.values()):
            detail = "An address or a header cannot hold a NUL character."
        else:
            return get_response(request)
        return errors.problem(request, 400, "invalid", detail)

    return middleware


def size_limit(get_response: Handler) -> Handler:
    """Refuses by the stated length, before anything is parsed."""

    def middleware(request: HttpRequest) -> HttpResponse:
        limit = MAX_REQUEST_BYTES
        if request.content_type == "multipart/form-data":
            limit += MAX_HISTORY_BYTES if errors.takes_history(request) else MAX_FILE_BYTES
        length = str(request.META.get("CONTENT_LENGTH", ""))
        if length.isdecimal() and int(length) > limit:
            return errors.too_large(request)
        return get_response(request)

    return middleware


class RefusalMiddleware:
    """A broken rule that a view did not expect is still a refusal, not a fault."""

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self.get_response(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, RuleError):
            return errors.problem(request, status_of(error), error.code, error.detail)
        # PostgreSQL cannot even compare such text; SQLite finds nothing.
        if isinstance(error, DataError) and "NUL" in str(error):
            return errors.problem(request, 400, "invalid", "Text cannot hold a NUL character.")
        return None


def mark_reads(get_response: Handler) -> Handler:
    """Tells the services that this request must not wait for the write lock."""

    def middleware(request: HttpRequest) -> HttpResponse:
        token = only_reading.set(request.method in {"GET", "HEAD", "OPTIONS"})
        try:
            return get_response(request)
        finally:
            only_reading.reset(token)

    return middleware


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


@dataclass(frozen=True)
class RateLimit:
    """So many requests a minute, from each address or from everyone, in each process."""

    name: str
    a_minute: int
    each_address: bool = False

    def count(self, request: HttpRequest | Request, refusal: str) -> None:
        """Raises Throttled, with `refusal` and the wait, once the limit is reached."""
        # Not the framework's get_ident, which believes a forwarding header that anyone can send.
        key = f"{self.name}-{request.META.get('REMOTE_ADDR')}" if self.each_address else self.name
        throttle = _Throttle(key, self.a_minute)
        if not throttle.allow_request(request, None):  # type: ignore[arg-type]
            raise Throttled(throttle.wait() or 60, refusal)


class _Throttle(SimpleRateThrottle):
    def __init__(self, counted_under: str, a_minute: int) -> None:
        self.counted_under, self.rate = counted_under, f"{a_minute}/min"
        self.cache = caches["rate_limits"]
        super().__init__()

    def get_cache_key(self, request: Request, view: Any) -> str:
        return self.counted_under
