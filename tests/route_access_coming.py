"""The part of `route_access.py` for who is coming."""

from tests.roles import ANYONE, DESK, STAFF

_LINKS = ["links", "make-link", "make-links", "end-link"]
COMING = {
    **dict.fromkeys(["coming", "admin:coming"], STAFF),
    **dict.fromkeys(["reserve", "reserve-many", "cancel-reservation"], DESK),
    **dict.fromkeys(["accept-request", "decline-request"], DESK),
    **{f"{side}{name}": DESK for side in ("", "admin:") for name in _LINKS},
    **dict.fromkeys(["personal", "personal-calendar", "ask-for-place"], ANYONE),
    "api/v1/tournaments/<event_id>/reservations/": (STAFF, DESK),
    "api/v1/tournaments/<event_id>/reservations/many/": DESK,
    "api/v1/tournaments/<event_id>/reservations/text/": STAFF,
    "api/v1/tournaments/<event_id>/requests/": DESK,
    "api/v1/reservations/<reservation_id>/cancel/": DESK,
    "api/v1/reservations/<reservation_id>/check-in/": DESK,
    "api/v1/requests/<request_id>/accept/": DESK,
    "api/v1/requests/<request_id>/decline/": DESK,
    "api/v1/players/<player_id>/link/": DESK,
}
