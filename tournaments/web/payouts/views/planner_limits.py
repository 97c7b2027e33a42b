"""What a stranger may ask of the planner, so that it cannot stall a running event."""

from django.http import HttpRequest
from rest_framework.request import Request

from tournaments.rules.errors import invalid
from tournaments.rules.planner_input import UNLIMITED, Allowance
from tournaments.services.core.roles import duties_of
from tournaments.web.core.middleware.rate_limits import RateLimit

STRANGER = Allowance(listed=100, compared_places=5_000)
STRANGER_BYTES = 4_000

# The page asks again at each pause in the typing.
_EACH_ADDRESS = RateLimit("planner-address", 120, each_address=True)
_EVERYONE = RateLimit("planner-everyone", 360)
_PRINTING = RateLimit("planner-pdf", 20)
_BUSY = "The planner is busy."


def admit(request: HttpRequest | Request, *, printing: bool = False) -> Allowance:
    """Call before anything sent is read. Raises Throttled when this caller must wait."""
    if duties_of(request.user):
        return UNLIMITED
    sent = int(request.META.get("CONTENT_LENGTH") or "0")
    if max(sent, len(request.META.get("QUERY_STRING", ""))) > STRANGER_BYTES:
        raise invalid("body", "That plan is too long. Shorten its lists, or sign in.")
    # In this order, so that one busy address cannot use up what the others share.
    _EACH_ADDRESS.count(request, _BUSY)
    _EVERYONE.count(request, _BUSY)
    if printing:
        _PRINTING.count(request, _BUSY)
    return STRANGER
