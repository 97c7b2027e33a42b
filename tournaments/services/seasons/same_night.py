"""Recognising a night that a season would count twice: once as played here, once from a file."""

from collections.abc import Iterable, Mapping
from datetime import datetime

from django.db.models import Q, QuerySet
from django.utils import timezone

from tournaments.models import Night
from tournaments.rules.names import fold

# The share of places that must agree. It is below 1 because one copy may have been corrected.
_AGREEING = 0.75

# A place, and every name that its player is known by.
Finisher = tuple[int, Iterable[str]]


def same_night_among(
    nights: QuerySet[Night], name: str, played_at: datetime, finishers: list[Finisher]
) -> Night | None:
    """The night of that day that has the same results, or the same name and players.

    Two games on one evening often have the same players, so the players alone prove nothing.
    """
    day = timezone.localtime(played_at).date()
    for night in nights.filter(Q(played_at__date=day) | Q(tournament__finished_at__date=day)):
        places = _places_by_name(night)
        known = agreeing = 0
        for place, names in finishers:
            theirs = {one for called in names for one in places.get(fold(called), ())}
            known += bool(theirs)
            agreeing += place in theirs
        if known < 2 or known * 2 <= len(finishers):
            continue
        is_namesake = night.tournament_id is not None and fold(night.name) == fold(name)
        if is_namesake or agreeing >= known * _AGREEING:
            return night
    return None


def counted_copy_of(night: Night) -> Night | None:
    """A night that scores in the same season and is this one, with one of the two imported."""
    others = Night.objects.filter(season=night.season_id, multiplier__gt=0).exclude(pk=night.pk)
    if night.tournament_id:
        others = others.filter(tournament=None)
    if night.season_id is None or not others.exists():
        return None
    return same_night_among(others, night.name, night.played_at, _finishers_of(night))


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
