"""One night's results, with the points that they score."""

from dataclasses import dataclass

from tournaments.models import Night, NightResult
from tournaments.rules.names import ordinal
from tournaments.rules.seasons.formula import FormulaError
from tournaments.rules.seasons.points import Scoring, sample_night
from tournaments.services.seasons.standings import facts_of, finish_of, scoring_of
from tournaments.web.seasons.presenters.standings_table import shown_knockouts, shown_points

PREVIEW_FIELDS = (6, 10, 20, 50)
_PREVIEW_PLACES = (*range(1, 11), 15, 20, 50)


@dataclass(frozen=True)
class NightRow:
    result: NightResult
    place: str
    name: str
    knockouts: str
    points: str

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
    points, fault = [""] * len(results), ""
    if season:
        facts, scoring = facts_of(night, map(finish_of, results)), scoring_of(night, season)
        try:
            points = [shown_points(scoring.points(facts, f), locale) for f in facts.finishes]
        except FormulaError as error:
            fault = f"This night scores nothing, as its formula {error}."
    rows = []
    for index, (result, scored) in enumerate(zip(results, points, strict=True)):
        player = result.player.merged_into or result.player
        near = results[max(index - 1, 0) : index + 2]
        tied = sum(other.place == result.place for other in near) > 1
        rows.append(
            NightRow(
                result,
                place=f"{'=' * tied}{ordinal(result.place)}",
                name=player.public_name if public else str(player),
                knockouts=shown_knockouts(result.knockouts, locale) if result.knockouts else "",
                points=scored,
            )
        )
    return NightTable(night, rows, fault)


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
