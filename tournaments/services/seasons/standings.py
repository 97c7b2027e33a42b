"""A season's standings, worked out from its nights' rows."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal

from tournaments.models import Night, NightResult, Player, Season, Standing
from tournaments.rules.money import major_unit
from tournaments.rules.seasons.formula import FormulaError
from tournaments.rules.seasons.points import Finish, NightFacts, Scoring
from tournaments.rules.seasons.standings import Line, Score, rank_players
from tournaments.services.core.row_locks import lock_seasons


@dataclass(frozen=True)
class Standings:
    season: Season
    nights: list[Night]  # those that count, in the order of play
    lines: list[Line]
    players: dict[int, Player]
    faults: list[str]  # for each night that could not be scored

    @property
    def ranked(self) -> list[Line]:
        return [line for line in self.lines if line.rank]


def standings_of(season: Season) -> Standings:
    """Records that were merged are one player, who keeps their better finish in a night."""
    nights = list(season.nights.filter(multiplier__gt=0))
    rows = NightResult.objects.filter(night__season=season).order_by("-place")
    finishes: dict[int, list[tuple[int, Finish]]] = defaultdict(list)
    for night_id, player, kept, *finish in rows.values_list(
        "night", "player", "player__merged_into", *Finish._fields
    ):
        finishes[night_id].append((kept or player, Finish(*finish)))

    scores, faults = [], []
    for night in nights:
        theirs = finishes[night.pk]
        facts, scoring = facts_of(night, (f for _, f in theirs)), scoring_of(night, season)
        try:
            points = [scoring.points(facts, finish) for _, finish in theirs]
        except FormulaError as error:
            points = [0] * len(theirs)
            faults.append(f"{night} scores nothing, as its formula {error}.")
        scores.append(
            {
                player: Score(scored, finish.place, finish.knockouts)
                for (player, finish), scored in zip(theirs, points, strict=True)
            }
        )

    lines = rank_players(scores, _adjustments(season), season.counting)
    players = Player.objects.filter(pk__in=[line.player for line in lines]).order_by()
    return Standings(season, nights, lines, {player.pk: player for player in players}, faults)


def keep_standings(season_ids: Iterable[int | None]) -> dict[int, Standings]:
    """Works out and stores these seasons' standings, and returns them by season id."""
    standings = {}
    wanted = set(season_ids) - {None}
    if wanted:
        lock_seasons()
    for season in Season.objects.filter(pk__in=wanted):
        standings[season.pk] = standings_of(season)
        season.kept_standings.all().delete()
        kept = ("rank", "score", "played", "wins", "knockouts")
        Standing.objects.bulk_create(
            Standing(season=season, player_id=line.player, **{n: getattr(line, n) for n in kept})
            for line in standings[season.pk].lines
        )
    return standings


def scoring_of(night: Night, season: Season) -> Scoring:
    return Scoring(night.formula or season.formula, season.points, Decimal(night.multiplier))


def facts_of(night: Night, finishes: Iterable[Finish]) -> NightFacts:
    sizes = (night.players, night.pool, night.paid_places, night.final_table)
    return NightFacts(list(finishes), *sizes, unit=major_unit(night.currency))


def finish_of(result: NightResult) -> Finish:
    return Finish(*(getattr(result, name) for name in Finish._fields))


def _adjustments(season: Season) -> Mapping[int, int]:
    totals: Counter[int] = Counter()
    for player, kept, points in season.adjustments.values_list(
        "player", "player__merged_into", "points"
    ):
        totals[kept or player] += points
    return totals
