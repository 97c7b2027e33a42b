"""The standings as the pages, the PDF and the exports all show them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from django.utils.timezone import localtime

from tournaments.files.writing import Table, Value
from tournaments.models import Night, Season
from tournaments.rules.money import format_number
from tournaments.rules.names import ordinal
from tournaments.rules.seasons.points import PRESETS, as_decimal
from tournaments.rules.seasons.standings import Line
from tournaments.rules.words import (
    later,
    tr,
    tr_count,
)
from tournaments.services.seasons.standings import Standings
from tournaments.web.core.times import short_date


class NightCell(NamedTuple):
    points: str = ""  # empty for a night missed
    dropped: bool = False
    won: bool = False


@dataclass(frozen=True)
class StandingsRow:
    player: int
    name: str
    rank: str
    score: str
    total: str
    played: int
    knockouts: str
    adjustment: str
    cells: list[NightCell]


@dataclass(frozen=True)
class StandingsTable:
    nights: list[Night]  # one for each of a row's cells
    ranked: list[StandingsRow]
    apart: list[StandingsRow]  # under the least number of nights
    has_total: bool  # False where it would repeat the score
    has_knockouts: bool
    has_adjustments: bool


@lru_cache(maxsize=4_096)
def shown_points(thousandths: int, locale: str) -> str:
    return format_number(as_decimal(thousandths), locale, "#,##0.###")


def shown_knockouts(knockouts: float, locale: str) -> str:
    return format_number(knockouts, locale, "#,##0.##")


def standings_table(
    standings: Standings,
    locale: str,
    *,
    public: bool = True,
    lines: Iterable[Line] | None = None,
    nights: Sequence[int] = (),
) -> StandingsTable:
    """A row for each of `lines`, or for everyone, with a cell for the nights at these indexes."""
    sharing = Counter(line.rank for line in standings.lines)

    def cell(line: Line, night: int) -> NightCell:
        if not (score := line.scores.get(night)):
            return NightCell()
        points = shown_points(score.points, locale)
        return NightCell(points, night in line.dropped, score.place == 1)

    def row(line: Line) -> StandingsRow:
        player = standings.players[line.player]
        return StandingsRow(
            player=player.pk,
            name=player.public_name if public else str(player),
            rank=f"{'=' * (sharing[line.rank] > 1)}{line.rank}" if line.rank else "",
            score=shown_points(line.score, locale),
            total=shown_points(line.total, locale),
            played=line.played,
            knockouts=shown_knockouts(line.knockouts, locale),
            adjustment=shown_points(line.adjustment, locale) if line.adjustment else "",
            cells=[cell(line, night) for night in nights],
        )

    rows = [row(line) for line in (standings.lines if lines is None else lines)]
    return StandingsTable(
        nights=[standings.nights[night] for night in nights],
        ranked=[one for one in rows if one.rank],
        apart=[one for one in rows if not one.rank],
        has_total=any(line.score != line.total for line in standings.lines),
        has_knockouts=any(line.knockouts for line in standings.lines),
        has_adjustments=any(line.adjustment for line in standings.lines),
    )


def standings_export(standings: Standings) -> Table:
    """Points stay numbers, so the last column says which were dropped."""
    nights = [f"{localtime(night.played_at):%Y-%m-%d} {night}" for night in standings.nights]
    headers = ["Rank", "Player", "Score", "Total", "Played", "Wins", "Knockouts", "Adjustment"]
    rows: list[list[Value]] = []
    for line in standings.lines:
        scores = (line.scores.get(night) for night in range(len(nights)))
        rows.append(
            [
                line.rank,
                standings.players[line.player].public_name,
                *map(as_decimal, (line.score, line.total)),
                line.played,
                line.wins,
                Decimal(f"{line.knockouts:.12g}"),
                as_decimal(line.adjustment),
                *(as_decimal(score.points) if score else None for score in scores),
                "; ".join(nights[night] for night in sorted(line.dropped)),
            ]
        )
    return Table("Standings", [*headers, *nights, "Dropped"], rows)


def season_rules(standings: Standings, locale: str) -> list[tuple[str, str]]:
    """(label, sentence) for how the season is scored."""
    season = standings.season
    preset = next((f"{tr(name)}: " for name, text in PRESETS.items() if text == season.formula), "")
    table = (f"{ordinal(n)} {shown_points(p, locale)}" for n, p in enumerate(season.points[:30], 1))
    sentence = later("{points} and so on.") if season.points[30:] else later("{points}; then 0.")
    points = (
        f"{preset}{season.formula}" if season.formula else tr(sentence, points="; ".join(table))
    )
    equal = tr("Equal scores go by total, then by wins.")
    rules = [(tr("Points"), points), (tr("Score"), f"{_score_rule(season)} {equal}")]
    if days := ", ".join(short_date(one.played_at) for one in standings.nights if one.formula):
        own = tr("These nights are scored by a formula of their own: {days}.", days=days)
        rules.insert(1, (tr("Own formula"), own))
    if least := season.min_played:
        play = tr_count("Play at least {count} night.", "Play at least {count} nights.", least)
        rules.append((tr("To be ranked"), play))
    return rules


def _score_rule(season: Season) -> str:
    if season.best and season.average:
        return tr_count(
            "The average of a player’s best {count} night.",
            "The average of a player’s best {count} nights.",
            season.best,
        )
    if season.best:
        return tr_count(
            "The sum of a player’s best {count} night.",
            "The sum of a player’s best {count} nights.",
            season.best,
        )
    if season.average:
        return tr("The average of a player’s nights.")
    return tr("The sum of a player’s nights.")


def standings_title(standings: Standings) -> str:
    held = len(standings.nights)
    return tr_count("Standings after {count} night", "Standings after {count} nights", held)
