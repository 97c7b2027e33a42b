"""The leaders' scores after each night, as SVG coordinates."""

from dataclasses import dataclass

from tournaments.rules.seasons.standings import running_scores
from tournaments.services.seasons.standings import Standings
from tournaments.web.seasons.presenters.standings_table import shown_points

LEADERS = 5
# A longer season is drawn from evenly spaced nights, as each point is a season to add up.
MOST_POINTS = 60
WIDTH, HEIGHT = 1000, 400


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
