"""What a stranger may ask of the calculator, so that it cannot stall a running event."""

from django.http import HttpRequest
from rest_framework.request import Request

from tournaments.rules.errors import invalid
from tournaments.services.core.roles import duties_of
from tournaments.web.core.middleware.guards import RateLimit

STRANGER_PLAYERS = 200
LIGHT_PLAYERS = 30
# Room for that many players with the longest names, each letter written as a JSON escape.
STRANGER_BYTES = 200_000

_EACH_ADDRESS = RateLimit("icm-address", 60, each_address=True)
_EVERYONE = RateLimit("icm-everyone", 180)
_HEAVY = RateLimit("icm-heavy", 15)
_BUSY = "The calculator is busy."


def admit(request: HttpRequest | Request, staff_players: int) -> int:
    """The most players that this caller may send. Raises Throttled when they must wait."""
    if duties_of(request.user):
        return staff_players
    sent = request.META.get("CONTENT_LENGTH") or "0"
    if max(int(sent), len(request.META.get("QUERY_STRING", ""))) > STRANGER_BYTES:
        raise invalid("stacks", f"That is too long; the most here is {STRANGER_PLAYERS} players.")
    # In this order, so that one busy address cannot use up what the others share.
    _EACH_ADDRESS.count(request, _BUSY)
    _EVERYONE.count(request, _BUSY)
    return STRANGER_PLAYERS


def admit_heavy(request: HttpRequest | Request, players: int) -> None:
    """Rate-limits a stranger's download or table of chances, which a large field makes slow."""
    if players > LIGHT_PLAYERS and not duties_of(request.user):
        _HEAVY.count(request, _BUSY)
