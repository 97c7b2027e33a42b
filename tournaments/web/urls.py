"""Gathers the routes that each subject lists in its own urls.py.

`console_routes` are under the site's root and `api_routes` under /api/v1/. `staff_routes` are pages
that the console and the admin both have, under the same names.
"""

from importlib import import_module
from typing import Any

# The console's own pages come first, since routes are tried in this order.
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
    "seasons",
    "imports",
    "accounts",
    "core",
)


def routes_of(kind: str) -> list[Any]:
    modules = [import_module(f"tournaments.web.{subject}.urls") for subject in SUBJECTS]
    return [route for module in modules for route in getattr(module, kind, [])]
