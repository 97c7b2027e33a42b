"""Recognising a night that a season would count twice: once as played here, once from a file."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.utils import timezone

from tournaments.models import Night
from tournaments.rules.names import fold

# The share of players who must finish in the same order, as one copy may have been corrected.
_IN_ORDER = 2 / 3

# A place, and every name that its player is known by.
Finisher = tuple[int, Iterable[str]]


class Likeness(NamedTuple):
    night: Night
    is_exact: bool  # everyone who is in both has the same place


def same_night_among(
    nights: QuerySet[Night], name: str, played_at: datetime, finishers: list[Finisher]
) -> Likeness | None:
    """The night of that day with the same or nearly the same results, or the same name and players.

    Two games on one evening often have the same players, so the players alone prove nothing.
    """
    day, near = timezone.localtime(played_at).date(), None
    for night in nights.filter(Q(played_at__date=day) | Q(tournament__finished_at__date=day)):
        places, pairs = _places_by_name(night), []
        for place, names in finishers:
            if theirs := {one for called in names for one in places.get(fold(called), ())}:
                pairs.append((place, place if place in theirs else min(theirs)))
        if len(pairs) < 2 or len(pairs) * 2 <= len(finishers):
            continue
        if all(ours == other for ours, other in pairs):
            return Likeness(night, is_exact=True)
        is_namesake = night.tournament_id is not None and fold(night.name) == fold(name)
        if is_namesake or _most_in_order(pairs) >= min(len(pairs) * _IN_ORDER, len(pairs) - 1):
            near = Likeness(night, is_exact=False)
    return near


def _most_in_order(pairs: list[tuple[int, int]]) -> int:
    """The most players whose order agrees. Places cannot be compared: one move shifts many."""
    lowest_ends: list[int] = []  # of a run of each length
    for _, place in sorted(pairs):
        length = bisect_right(lowest_ends, place)
        lowest_ends[length : length + 1] = [place]
    return len(lowest_ends)


def counted_copy_of(night: Night) -> Night | None:
    """Another scoring night of this season with these results. One of the two is imported."""
    if night.season_id is None:
        return None
    return copy_among(Night.objects.filter(season=night.season_id, multiplier__gt=0), night)


def copy_among(nights: QuerySet[Night], night: Night) -> Night | None:
    others = nights.exclude(pk=night.pk)
    if night.tournament_id:
        others = others.filter(tournament=None)
    if not others.exists():
        return None
    found = same_night_among(others, night.name, night.played_at, _finishers_of(night))
    return found.night if found else None


def _finishers_of(night: Night) -> list[Finisher]:
    results = night.results.select_related("player__merged_into")
    players = [(one.place, one.player.merged_into or one.player) for one in results]
    return [(place, [str(player), player.public_name, *player.names]) for place, player in players]


def _places_by_name(night: Night) -> Mapping[str, set[int]]:
    places: dict[str, set[int]] = {}
    for place, names in _finishers_of(night):
        for name in names:
            places.setdefault(fold(name), set()).add(place)
    return places
