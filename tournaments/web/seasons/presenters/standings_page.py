"""What the pages of a season and of a night show, to staff and to players."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from urllib.parse import urlencode

from django.core.paginator import Page, Paginator

from tournaments.models import Night, NightResult
from tournaments.rules.limits import MAX_NAME
from tournaments.rules.names import fold, ordinal
from tournaments.rules.seasons.formula import FormulaError
from tournaments.rules.seasons.points import Scoring, sample_night
from tournaments.rules.seasons.standings import Line, Score, running_scores
from tournaments.services.seasons.standings import Scorer, Standings, facts_of, finish_of
from tournaments.web.seasons.presenters.standings_table import shown_knockouts, shown_points

LEADERS = 5
# A longer season is drawn from evenly spaced nights, as each point is a season to add up.
MOST_POINTS = 60
WIDTH, HEIGHT = 1000, 400
PREVIEW_FIELDS = (6, 10, 20, 50)
_PREVIEW_PLACES = (*range(1, 11), 15, 20, 50)
PLAYERS_A_PAGE = 200
NIGHTS_A_PAGE = 13


@dataclass(frozen=True)
class Runner:
    name: str
    score: str
    points: str


@dataclass(frozen=True)
class Race:
    runners: list[Runner]
    nights: list[tuple[str, int]]  # (percent across, number)
    scores: list[tuple[str, str]]  # (percent down, label)


def race_chart(standings: Standings, locale: str, *, public: bool = True) -> Race | None:
    held, leaders = len(standings.nights), standings.lines[:LEADERS]
    if held < 2:
        return None
    after = [*range(1, held, -(-held // MOST_POINTS)), held]
    runs = [running_scores(line, standings.season.counting, after) for line in leaders]
    low, high = min(0, *map(min, runs)), max(1_000, *map(max, runs))
    steps = (digit * 10**power for power in range(2, 18) for digit in (1, 2, 5))
    step = next(size for size in steps if size * 5 >= high - low)
    low, high = low // step * step, -(-high // step) * step

    def down(score: int) -> float:
        return (high - score) / (high - low)

    runners = []
    for line, run in zip(leaders, runs, strict=True):
        player = standings.players[line.player]
        points = (
            f"{(nights - 1) / (held - 1) * WIDTH:.0f},{down(score) * HEIGHT:.0f}"
            for nights, score in zip(after, run, strict=True)
        )
        name = player.public_name if public else str(player)
        runners.append(Runner(name, shown_points(line.score, locale), " ".join(points)))
    return Race(
        runners,
        [(f"{n / (held - 1):.1%}", n + 1) for n in range(0, held, -(-held // 12))],
        [(f"{down(at):.1%}", shown_points(at, locale)) for at in range(low, high + 1, step)],
    )


@dataclass(frozen=True)
class NightRow:
    result: NightResult
    place: str
    name: str
    knockouts: str
    points: str
    bonus: str = ""  # the part of the points that was given by hand, with its sign

    @property
    def won(self) -> int:
        return self.result.prize + self.result.bounties


@dataclass(frozen=True)
class NightTable:
    night: Night
    rows: list[NightRow]
    fault: str = ""

    @property
    def has_points(self) -> bool:
        return any(row.points for row in self.rows)

    @property
    def has_knockouts(self) -> bool:
        return any(row.knockouts for row in self.rows)

    @property
    def has_winnings(self) -> bool:
        return any(row.won or row.result.cash_adjustment for row in self.rows)

    @property
    def prizes(self) -> int:
        return sum(row.result.prize for row in self.rows)


def night_table(
    night: Night, locale: str, *, public: bool = True, best: int | None = None
) -> NightTable:
    """`best` keeps the first so many, for a night that need not be scored."""
    season = night.season if night.multiplier else None
    results = list(night.results.select_related("player__merged_into")[: None if season else best])
    scores: Sequence[Score | None] = [None] * len(results)
    fault = ""
    if season:
        facts = facts_of(night, map(finish_of, results))
        players = [result.player.merged_into_id or result.player_id for result in results]
        finishes = zip(players, facts.finishes, strict=True)
        try:
            scores = Scorer(season, [night]).scores(night, facts, finishes)
        except FormulaError as error:
            fault = f"This night scores nothing, as its formula {error}."
    rows = []
    for index, (result, score) in enumerate(zip(results, scores, strict=True)):
        player = result.player.merged_into or result.player
        near = results[max(index - 1, 0) : index + 2]
        tied = sum(other.place == result.place for other in near) > 1
        rows.append(
            NightRow(
                result,
                place=f"{'=' * tied}{ordinal(result.place)}",
                name=player.public_name if public else str(player),
                knockouts=shown_knockouts(result.knockouts, locale) if result.knockouts else "",
                points=shown_points(score.points, locale) if score else "",
                bonus=_signed(score.bonus, locale) if score and score.bonus else "",
            )
        )
    return NightTable(night, rows, fault)


def _signed(thousandths: int, locale: str) -> str:
    sign = "+" if thousandths > 0 else ""
    return sign + shown_points(thousandths, locale)


def points_preview(scoring: Scoring, locale: str) -> list[tuple[str, list[str]]]:
    """For each place, its points in each of PREVIEW_FIELDS."""
    nights = [sample_night(players) for players in PREVIEW_FIELDS]

    def cell(index: int, place: int) -> str:
        night = nights[index]
        try:
            return shown_points(scoring.points(night, night.finishes[place - 1]), locale)
        except FormulaError:
            return "?"

    return [
        (
            ordinal(place),
            [cell(i, place) if place <= n else "" for i, n in enumerate(PREVIEW_FIELDS)],
        )
        for place in _PREVIEW_PLACES
    ]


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
