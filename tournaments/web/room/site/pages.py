"""The files of the public site, drawn with the parts of the players' pages.

They all lie in one folder and link to each other by name, so they work wherever they are put. They
are named by id, since an event's key would also open its live page.
"""

from collections import defaultdict
from collections.abc import Iterator
from math import inf
from pathlib import Path
from typing import Any

from django.contrib.staticfiles import finders
from django.core.paginator import Paginator
from django.db.models import Q, QuerySet
from django.template.loader import render_to_string
from django.utils import timezone

from tournaments.models import Night, NightResult, Season, Tournament, Venue
from tournaments.models.prices import with_prices
from tournaments.rules.words import language_of, speaking
from tournaments.services.accounts.venue import current_venue, request_venue
from tournaments.services.core.row_locks import willing_to_wait
from tournaments.services.seasons.standings import standings_of
from tournaments.services.series.making import make_due_nights
from tournaments.web.core.links import Showing
from tournaments.web.core.times import day_of
from tournaments.web.events import whats_on
from tournaments.web.events.calendar_file import calendar_of
from tournaments.web.room.presenters.tv_state import season_leaders
from tournaments.web.room.views.public import placed_rows, sheet_context
from tournaments.web.seasons.presenters.standings_page import NIGHTS_A_PAGE, night_table, race_chart
from tournaments.web.seasons.presenters.standings_table import season_rules, standings_table

File = tuple[str, bytes]
_ASSETS = ("app.css", "console.css", "seasons.css", "floor/floor.css", "icon.svg")
_MOST_COMING, _LATEST, _LEADERS = 5_000, 8, 5


def site_files() -> dict[str, bytes]:
    """Each file by its name, in the venue's language and time zone."""
    venue = current_venue()
    # A command has no request, so the venue would otherwise be read again for every amount.
    token = request_venue.set(venue)
    try:
        with timezone.override(venue.time_zone), speaking(language_of(venue.locale), venue.locale):
            return dict(_files(venue))
    finally:
        request_venue.reset(token)


def _files(venue: Venue) -> Iterator[File]:
    published = Tournament.objects.exclude(published_at=None)
    with willing_to_wait():
        make_due_nights()
    # This comes before the events are read, as it closes a registration that is over.
    running = whats_on.running(published)
    coming = whats_on.coming(published, _MOST_COMING)
    with_rows = published.select_related("season", "night")
    every = list(with_rows.prefetch_related("flights", with_prices()))
    events = [event for event in every if not event.cancelled]
    called_off = [event for event in every if event.cancelled]
    seasons = list(_public_seasons())

    above = {one.event.pk for one in coming} | {flight.tournament_id for flight in running}
    past = sorted((one for one in events if one.pk not in above), key=day_of, reverse=True)
    winners = _winners()
    results = [(event, ", ".join(winners[event.pk])) for event in past]
    yield _page(
        "index.html",
        "index",
        running=running,
        coming=_with_those_called_off(coming, called_off),
        latest=results[:_LATEST],
        earlier=results[_LATEST:],
        seasons=[(one, season_leaders(one, venue.locale, _LEADERS)) for one in seasons],
    )
    yield "calendar.ics", calendar_of(every, venue, name=venue.name)
    for event in events:
        showing = Showing.of(event.current_flight)
        results_so_far = placed_rows(showing) if event.started_at else []
        yield _page(
            f"event-{event.pk}.html", "event", page=results_so_far, **sheet_context(showing)
        )
    for event in called_off:
        yield _page(f"event-{event.pk}.html", "called_off", event=event)
    for season in seasons:
        yield from _season_pages(season, venue.locale)
    for asset in _ASSETS:
        yield Path(asset).name, Path(str(finders.find(f"finaltable/{asset}"))).read_bytes()
    if venue.logo:
        yield "logo.png", bytes(venue.logo)


def _with_those_called_off(
    coming: list[whats_on.Coming], called_off: list[Tournament]
) -> list[whats_on.Coming]:
    """Somebody who saw a date last week must be able to see that it is off."""
    ahead = [one for one in called_off if one.starts_at and one.starts_at >= timezone.now()]
    off = [whats_on.Coming(one, one.name, one.starts_at, None) for one in ahead]
    return sorted(coming + off, key=lambda one: one.start.timestamp() if one.start else inf)


def _page(name: str, template: str, **context: Any) -> File:
    context |= {"venue": current_venue(), "on_site": True, "public": True, "now": timezone.now()}
    return name, render_to_string(f"site/{template}.html", context).encode()


def _public_nights() -> QuerySet[Night]:
    """A night of an event follows Publish. An imported one is public if it counts in a season."""
    is_imported = Q(tournament=None, season__isnull=False, multiplier__gt=0)
    return Night.objects.filter(Q(tournament__published_at__isnull=False) | is_imported)


def _public_seasons() -> QuerySet[Season]:
    published = Tournament.objects.exclude(published_at=None).filter(cancelled=False)
    return Season.objects.filter(
        Q(pk__in=published.values("season")) | Q(pk__in=_public_nights().values("season"))
    )


def _winners() -> dict[int | None, list[str]]:
    names: dict[int | None, list[str]] = defaultdict(list)
    firsts = NightResult.objects.filter(place=1, night__tournament__published_at__isnull=False)
    for result in firsts.select_related("night", "player__merged_into"):
        player = result.player.merged_into or result.player
        names[result.night.tournament_id].append(player.public_name)
    return names


def _season_pages(season: Season, locale: str) -> Iterator[File]:
    standings = standings_of(season)
    nights = _public_nights().filter(season=season)
    common = {
        "season": season,
        "standings": standings,
        "race": race_chart(standings, locale),
        "rules": season_rules(standings, locale),
        "nights_with_pages": set(nights.values_list("pk", flat=True)),
    }
    latest_first = list(reversed(range(len(standings.nights))))
    for shown in Paginator(latest_first, NIGHTS_A_PAGE):
        table = standings_table(standings, locale, nights=list(shown))
        name = _season_page_name(season, shown.number)
        yield _page(
            name,
            "season",
            table=table,
            shown=shown,
            first_night=min(shown, default=0) + 1,
            last_night=max(shown, default=0) + 1,
            later=_season_page_name(season, shown.number - 1),
            earlier=_season_page_name(season, shown.number + 1),
            **common,
        )
    for night in nights.select_related("season"):
        table_of_night = night_table(night, locale)
        yield _page(
            f"night-{night.pk}.html", "night", season=season, night=night, table=table_of_night
        )


def _season_page_name(season: Season, number: int) -> str:
    return f"season-{season.pk}.html" if number == 1 else f"season-{season.pk}-{number}.html"
