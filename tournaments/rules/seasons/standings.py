"""From the nights' points to a ranked table."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple


class Score(NamedTuple):
    points: int  # with the bonus
    place: int
    knockouts: float = 0
    bonus: int = 0  # the adjustments that belong to this night


@dataclass(frozen=True)
class Counting:
    """How nights make a score."""

    best: int | None = None
    average: bool = False
    min_played: int = 0


@dataclass
class Line:
    """One player's season. Nights are known by their index."""

    player: int
    scores: dict[int, Score]
    adjustment: int = 0
    dropped: set[int] = field(default_factory=set)
    score: int = 0
    total: int = 0
    wins: int = 0
    rank: int | None = None  # None if they have played too few nights to be ranked

    @property
    def played(self) -> int:
        return len(self.scores)

    @property
    def knockouts(self) -> float:
        return round(sum(score.knockouts for score in self.scores.values()), 3)

    @property
    def merit(self) -> tuple[int, int, int]:
        return self.score, self.total, self.wins


def line_of(
    player: int, scores: dict[int, Score], adjustment: int, counting: Counting, nights: int
) -> Line:
    """A player's line. Of equal scores the later is dropped. Adjustments are added at the end."""
    order = sorted(scores, key=lambda night: (-scores[night].points, night))
    kept = order[: counting.best]
    score = sum(scores[night].points for night in kept)
    if counting.average and kept:
        over = min(counting.best, nights) if counting.best else len(kept)
        score = (2 * score + over) // (2 * over)
    return Line(
        player,
        scores,
        adjustment,
        dropped=set(order[len(kept) :]),
        score=score + adjustment,
        total=sum(one.points for one in scores.values()) + adjustment,
        wins=sum(one.place == 1 for one in scores.values()),
    )


def rank_players(
    nights: Sequence[Mapping[int, Score]], adjustments: Mapping[int, int], counting: Counting
) -> list[Line]:
    """Every player's line, best first. Those who have played too few nights come last."""
    scores: dict[int, dict[int, Score]] = defaultdict(dict, {player: {} for player in adjustments})
    for index, night in enumerate(nights):
        for player, score in night.items():
            scores[player][index] = score
    lines = [
        line_of(player, theirs, adjustments.get(player, 0), counting, len(nights))
        for player, theirs in sorted(scores.items())
    ]
    ladder = Ladder(lines, counting)
    for line in lines:
        line.rank = ladder.rank_of(line)
    return sorted(lines, key=lambda line: (bool(line.rank), line.merit), reverse=True)


class Ladder:
    """Where a line would rank among others, leaving out that player's own."""

    def __init__(self, lines: Iterable[Line], counting: Counting) -> None:
        self.least = counting.min_played
        self.own = {line.player: line.merit for line in lines if line.played >= self.least}
        self.merits = sorted(self.own.values())

    def rank_of(self, line: Line) -> int | None:
        if line.played < self.least:
            return None
        ahead = len(self.merits) - bisect_right(self.merits, line.merit)
        return 1 + ahead - (self.own.get(line.player, line.merit) > line.merit)


def running_scores(line: Line, counting: Counting, after: Sequence[int]) -> list[int]:
    """The score after each of these numbers of nights. Adjustments count with the last."""
    return [
        line_of(
            line.player,
            {night: score for night, score in line.scores.items() if night < held},
            line.adjustment if held == after[-1] else 0,
            counting,
            held,
        ).score
        for held in after
    ]
