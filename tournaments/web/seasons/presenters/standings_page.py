"""The part of a season's standings that one page shows: some players, and the latest nights."""

from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import urlencode

from django.core.paginator import Page, Paginator

from tournaments.rules.limits import MAX_NAME
from tournaments.rules.names import fold
from tournaments.rules.seasons.standings import Line
from tournaments.services.seasons.standings import Standings

PLAYERS_A_PAGE = 200
NIGHTS_A_PAGE = 13


@dataclass(frozen=True)
class StandingsPage:
    """Its links are made here, not from the request, because visitors share one copy of a page."""

    players: "Page[Line]"
    nights: "Page[int]"  # of the nights' indexes, latest first
    searched: str

    @property
    def first_night(self) -> int:
        return self.nights[-1] + 1

    @property
    def last_night(self) -> int:
        return self.nights[0] + 1

    @property
    def earlier_nights(self) -> str:
        return self._link(self.players.number, self.nights.number + 1)

    @property
    def later_nights(self) -> str:
        return self._link(self.players.number, self.nights.number - 1)

    @property
    def next_players(self) -> str:
        return self._link(self.players.number + 1, self.nights.number)

    @property
    def previous_players(self) -> str:
        return self._link(self.players.number - 1, self.nights.number)

    def _link(self, page: int, nights: int) -> str:
        search = {"q": self.searched} if self.searched else {}
        return f"?{urlencode({'page': page, 'nights': nights} | search)}#standings-title"


def standings_page(
    standings: Standings, query: Mapping[str, str], *, public: bool
) -> StandingsPage:
    """In public, a player who shows only a nickname is never found by their name."""
    searched, lines = query.get("q", "")[:MAX_NAME].strip(), standings.lines
    if words := fold(searched).split():
        names = {
            pk: fold(player.public_name if public else str(player))
            for pk, player in standings.players.items()
        }
        lines = [line for line in lines if all(word in names[line.player] for word in words)]
    latest_first = list(reversed(range(len(standings.nights))))
    return StandingsPage(
        Paginator(lines, PLAYERS_A_PAGE).get_page(query.get("page")),
        Paginator(latest_first, NIGHTS_A_PAGE).get_page(query.get("nights")),
        searched,
    )
