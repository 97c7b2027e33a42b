"""The one search box."""

import re
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, Q, QuerySet

from tournaments.models import Entry, Player, Tournament
from tournaments.rules.limits import MAX_NAME
from tournaments.rules.names import fold

_SEAT = re.compile(r"t?(\d{1,5}) ?[-/.s ] ?(\d{1,2})")
_MOST_WORDS = 6
_MOST_CANDIDATES = 100


def name_matches(text: str, field: str = "folded") -> Q:
    """Every typed word is somewhere in the name or nickname, in any order, case or accent."""
    words = fold(text[:MAX_NAME]).split()[:_MOST_WORDS]
    return Q(*((f"{field}__contains", word) for word in words))


def players_matching(text: str) -> QuerySet[Player]:
    return Player.objects.known().filter(name_matches(text))


def find_players(tournament: Tournament, text: str, limit: int = 8) -> list[Player]:
    """An exact name first, then this event's players, then names that start as typed.

    "3-5" finds who sits at table 3, seat 5.
    """
    typed = fold(text[:MAX_NAME])
    if not typed:
        return []
    if seat := _SEAT.fullmatch(text.strip().lower()):
        sitting = tournament.entries.filter(table=int(seat[1]), seat=int(seat[2]))
        if found := list(Player.objects.filter(pk__in=sitting.values("player"))):
            return found
    matching = Player.objects.filter(name_matches(text))
    # The only pass over every known player, and it reads nothing but the index.
    folded = dict(matching.values_list("pk", "folded")[:_MOST_CANDIDATES])
    if len(folded) < _MOST_CANDIDATES:
        matching = Player.objects.filter(pk__in=folded)
    entries = Entry.objects.filter(tournament=tournament, player=OuterRef("pk"))
    entered = matching.filter(Exists(entries.exclude(status=Entry.Status.VOID)))
    here = dict(entered.values_list("pk", "folded")[: limit * 2])
    starting = Player.objects.filter(folded__gte=typed).values_list("pk", "folded")[:limit]
    folded |= here | {pk: name for pk, name in starting if name.startswith(typed)}

    def rank(pk: int) -> tuple[bool, bool, bool, str, int]:
        name = folded[pk]
        return (name != typed, pk not in here, f" {typed}" not in f" {name}", name, pk)

    best = sorted(folded, key=rank)[:limit]
    return sorted(Player.objects.filter(pk__in=best), key=lambda player: rank(player.pk))


@dataclass(frozen=True)
class Typed:
    """A name in the search box, and what Enter should make of it."""

    text: str
    matches: list[Player]

    @property
    def exact(self) -> list[Player]:
        return [player for player in self.matches if fold(player.name) == fold(self.text)]

    @property
    def is_new(self) -> bool:
        """A whole name that nobody has is a new player: "Dan Lee" is not Daniel Leeson."""
        is_seat = _SEAT.fullmatch(self.text.lower())
        return not (self.exact or is_seat) and (" " in self.text or not self.matches)
