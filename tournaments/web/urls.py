"""Gathers the routes that each subject lists in its own urls.py.

`console_routes` are under the site's root and `api_routes` under /api/v1/. `staff_routes` are pages
that the console and the admin both have, under the same names. The other lists hold the routes that
are under the address of an event, an entry or a public page.
"""

from importlib import import_module
from typing import Any

from django.urls import include, path

# Routes are tried in this order, so the busiest subjects come first.
SUBJECTS = (
    "play",
    "entries",
    "room",
    "floor",
    "events",
    "cash",
    "payouts",
    "flights",
    "tickets",
    "players",
    "coming",
    "seasons",
    "series",
    "imports",
    "accounts",
    "core",
)
_EVENT = "events/<flight:event_id>/"


def _listed(kind: str) -> list[Any]:
    modules = [import_module(f"tournaments.web.{subject}.urls") for subject in SUBJECTS]
    return [route for module in modules for route in getattr(module, kind, [])]


console_routes = [
    path(_EVENT, include(_listed("event_routes"))),
    path("t/<slug:public_key>/", include(_listed("public_routes"))),
    *_listed("console_routes"),
]
# This list has no include(), so that the admin can wrap each of its views.
staff_routes = _listed("staff_routes") + [
    path(f"{_EVENT}{route.pattern}", route.callback, name=route.name)
    for route in _listed("staff_event_routes")
]
api_routes = [
    path("tournaments/<int:event_id>/", include(_listed("api_event_routes"))),
    path("entries/<int:entry_id>/", include(_listed("api_entry_routes"))),
    *_listed("api_routes"),
]
