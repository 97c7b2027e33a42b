"""An event's pages: the four that its stage needs most are tabs, and the rest are in a menu."""

import re
from dataclasses import dataclass

from django.urls import reverse

from tournaments.models import Flight

_MOST_TABS = 4
_FLIGHT = re.compile(r"(?<=[0-9])-[0-9]+(?=/)")


@dataclass(frozen=True)
class Page:
    route: str
    label: str
    link: str
    is_current: bool


def tabs_and_others(
    flight: Flight, may: dict[str, bool], path: str
) -> tuple[list[Page], list[Page]]:
    """A page that was opened from the menu takes the last tab, to show where the user is."""
    pages = _pages(flight, may, path)
    wanted = [route for route in _most_needed_first(flight) if route in pages][:_MOST_TABS]
    tabs = [page for page in pages.values() if page.route in wanted]
    for page in pages.values():
        if page.is_current and page not in tabs:
            tabs[-1] = page
    return tabs, [page for page in pages.values() if page not in tabs]


def _most_needed_first(flight: Flight) -> list[str]:
    event = flight.tournament
    if event.is_over:
        return ["console", "results", "cash-desk", "season", "payouts", "history"]
    if flight.started_at:
        return ["console", "flights", "tables", "envelopes", "payouts", "levels"]
    if flight.has_seats:
        return ["console", "flights", "coming", "tables", "payouts", "levels"]
    return ["console", "flights", "coming", "levels", "payouts", "event-settings", "tables"]


def _pages(flight: Flight, may: dict[str, bool], path: str) -> dict[str, Page]:
    """Each page that this event has for this user, by its route."""
    event = flight.tournament
    listed = [
        ("console", "Console", True),
        ("coming", "Who is coming", event.has_reservations),
        ("flights", "Flights", event.has_flights),
        ("tables", "Tables", True),
        ("levels", "Levels", True),
        ("payouts", "Payouts", True),
        ("deal-desk", "Deal desk", event.started_at),
        ("envelopes", "Bounties", event.mystery),
        ("bounties", "Bounties", event.bounty and not event.mystery),
        ("results", "Results", event.started_at),
        ("cash-desk", "Cash desk", may.get("desk")),
        ("event-files", "Files", may.get("desk")),
        ("history", "History", True),
        ("event-settings", "Settings", may.get("settings")),
    ]
    here, pages = _FLIGHT.sub("", path, 1), {}
    for route, label, applies in listed:
        link = reverse(route, args=[flight.url_key])
        own = _FLIGHT.sub("", link, 1)
        # A tab is also current on the pages under it.
        is_current = here == own if route == "console" else here.startswith(own)
        if applies or is_current:
            pages[route] = Page(route, label, link, is_current)
    if event.season_id:
        standings = reverse("season", args=[event.season_id])
        pages["season"] = Page("season", "Standings", standings, is_current=False)
    return pages
