"""What a TV is told beyond a phone: who sits where, lists to turn through, and the venue's look."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from hashlib import blake2s
from typing import Any

from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils import timezone

from tournaments.models import Entry, Flight, Season, Standing, Tournament, Venue
from tournaments.rules.blinds import BlindLevel, level_numbers
from tournaments.rules.colours import CHIP_COLOURS, backdrop
from tournaments.rules.money import format_count
from tournaments.rules.names import fold
from tournaments.rules.words import language, ordinal, tr, tr_count
from tournaments.services.accounts.venue import current_venue
from tournaments.services.entries.alternates import CALL_LASTS, just_called
from tournaments.services.floor.chip_case import chips_of
from tournaments.services.floor.levels import levels_of
from tournaments.services.floor.seating import MOVE_SEATS
from tournaments.web.core.stakes_words import spoken_stakes
from tournaments.web.core.times import day_of, short_date
from tournaments.web.room.presenters.screen_state import epoch_ms
from tournaments.web.seasons.presenters.standings_table import shown_points

MOVE_LASTS = timedelta(seconds=90)
# Longer lists would take too long to come round. Phones can search them.
MOST_IN_DRAW, MOST_IN_ROTATION, MOST_MOVES, MOST_RANKED = 1_500, 300, 300, 30
_LATEST_LINES = 200


def venue_look(venue: Venue, qr_path: str) -> dict[str, Any]:
    logo = bytes(venue.logo)
    return {
        "venue": venue.name,
        "colour": backdrop(venue.colour) if venue.colour else "",
        "logo": f"/venue/logo.png?{blake2s(logo, digest_size=4).hexdigest()}" if logo else "",
        "qr": qr_path and f"{qr_path}qr.svg",
        # A TV on the server's own computer shows the code only while the room can reach it.
        "room": settings.ROOM_URL,
    }


def tv_state(flight: Flight, entries: int, path: str, turn: int = 0) -> dict[str, Any]:
    """`path` is the public page that the TV's QR code leads to. `turn` is the clock's game."""
    event = flight.tournament
    venue, levels = current_venue(), levels_of(event)
    before = not flight.started_at
    seats = _seats(flight, MOST_IN_DRAW if before else MOST_IN_ROTATION)
    lists = [
        {"title": tr("Seats"), "rows": [] if before else seats},
        {"title": tr("Chip counts"), "rows": _chip_leaders(flight, venue.locale)},
        {"title": tr("Standings"), "rows": season_leaders(event.season, venue.locale, MOST_RANKED)},
    ]
    return {
        "look": venue_look(venue, path if event.published_at else ""),
        "seat_draw": seats if before and flight.seats_drawn else [],
        "calls": [] if event.is_over else _calls(flight),
        "lists": [one for one in lists if one["rows"]],
        "chips": _legend(event, venue, levels),
        "spoken": _spoken(levels, event.game, turn),
        "voice": venue.locale.replace("_", "-") if venue.locale[:2] == language()[:2] else "en",
        "day": short_date(day_of(event), "year"),
        "field_size": tr_count("{count} entry", "{count} entries", entries),
        # The TV crowns whoever holds this place alone, but the first to a target is no champion.
        "first_place": "" if event.is_milestone else ordinal(1),
    }


def _names(entries: QuerySet[Entry]) -> QuerySet[Entry]:
    names = ("player__name", "player__nickname", "player__nickname_only", "player__namesake")
    return entries.select_related("player").only("tournament", "table", "seat", "chips", *names)


def _by_name(entries: Iterable[Entry]) -> list[list[str]]:
    rows = [[one.player.public_name, str(one.table), str(one.seat)] for one in entries]
    return sorted(rows, key=lambda row: fold(row[0]))


def _seats(flight: Flight, most: int) -> list[list[str]]:
    seated = flight.participants.exclude(table=None).order_by()
    if flight.tournament.is_over or seated[most:].exists():
        return []
    return _by_name(_names(seated))


def _calls(flight: Flight) -> list[dict[str, Any]]:
    """Who has to go to a seat, latest first. Undoing a move sends them back, so it calls too."""
    event = flight.tournament
    since, moved = timezone.now() - MOVE_LASTS, dict[int, datetime]()
    latest = event.history.filter(pk__in=event.history.values("pk")[:_LATEST_LINES])
    lines = latest.filter(Q(at__gte=since) | Q(undone_at__gte=since), kind=MOVE_SEATS.kind)
    for line in lines.order_by("id"):
        for pk, before, after in (line.undo or {}).get("moves", ()):
            if before and after and before[:2] != after[:2]:
                moved[pk] = line.undone_at or line.at
    seated = flight.participants.exclude(table=None)
    movers = _names(seated.filter(pk__in=list(moved)[:MOST_MOVES])) if moved else []
    calls = [(moved[one.pk], MOVE_LASTS, False, one) for one in movers]
    calls += [
        (one.called_at, CALL_LASTS, True, one)
        for one in just_called(flight, MOST_MOVES)
        if one.called_at and one.table and one.pk not in moved
    ]
    calls.sort(key=lambda call: fold(call[3].player.public_name))
    return [
        {
            "at": epoch_ms(at),
            "until": epoch_ms(at + lasts),
            "alternate": is_alternate,
            "row": _by_name([entry])[0],
        }
        for at, lasts, is_alternate, entry in calls
    ]


def _chip_leaders(flight: Flight, locale: str) -> list[list[str]]:
    counted = flight.participants.still_in().exclude(chips=None).order_by("-chips", "number")
    return [
        [f"{rank}. {one.player.public_name}", format_count(one.chips or 0, locale)]
        for rank, one in enumerate(_names(counted)[:MOST_RANKED], 1)
    ]


def season_leaders(season: Season | None, locale: str, most: int) -> list[list[str]]:
    if season is None:
        return []
    ranked = Standing.objects.filter(season=season).exclude(rank=None).order_by("rank", "id")
    return [
        [f"{line.rank}. {line.player.public_name}", shown_points(line.score, locale)]
        for line in ranked.select_related("player")[:most]
    ]


def _legend(event: Tournament, venue: Venue, levels: list[BlindLevel]) -> list[dict[str, Any]]:
    """A chip stays until the end of the row at which it is coloured up."""
    return [
        {
            "value": format_count(value, venue.locale),
            "colour": CHIP_COLOURS[colour],
            "last_row": next(
                (row for row, level in enumerate(levels) if level.colour_up >= value), len(levels)
            ),
        }
        for value, colour, _ in chips_of(venue)
        if colour and (value in event.chip_set or not event.chip_set)
    ]


def _spoken(levels: list[BlindLevel], game: str, turn: int) -> list[str]:
    said = []
    for level, number in zip(levels, level_numbers(levels), strict=True):
        if level.is_break:
            said.append(
                tr_count("A break of {count} minute.", "A break of {count} minutes.", level.minutes)
            )
            continue
        said.append(spoken_stakes(number, level, game, turn))
    return said
