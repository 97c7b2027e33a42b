"""Rate limits for the pages that need no account, so that strangers cannot stall an event."""

from dataclasses import dataclass
from typing import Any

from django.core.cache import caches
from django.http import HttpRequest
from rest_framework.exceptions import Throttled
from rest_framework.request import Request
from rest_framework.throttling import SimpleRateThrottle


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
