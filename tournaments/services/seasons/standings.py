"""A season's standings, worked out from its nights' rows."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from tournaments.models import Night, NightResult, Player, Season, Standing
from tournaments.rules.money import major_unit
from tournaments.rules.seasons.formula import FormulaError
from tournaments.rules.seasons.points import Finish, NightFacts, Scoring
from tournaments.rules.seasons.standings import Line, Score, rank_players
from tournaments.services.core.row_locks import lock_seasons
from tournaments.services.seasons.bonuses import WHOLE_SEASON, adjustments_of, night_key
from tournaments.services.seasons.last_winner import last_winner_hits

# These columns of `NightResult` make a `Finish`. Its last field depends on the other nights.
_STORED = Finish._fields[:-1]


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


class Scorer:
    """Scores some nights of a season. It reads once what they need besides their own results."""

    def __init__(self, season: Season, nights: Sequence[Night]) -> None:
        self.season = season
        self.adjustments = adjustments_of(season)
        self.hits = last_winner_hits(season, nights)

    def scores(
        self, night: Night, facts: NightFacts, finishes: Iterable[tuple[int, Finish]]
    ) -> list[Score]:
        """A score for each player and finish. Raises FormulaError if the formula has no value."""
        scoring, scores = scoring_of(night, self.season), []
        bonuses = self.adjustments.get(night_key(night), Counter())
        for player, finish in finishes:
            hits = self.hits.get((night.tournament_id or 0, player))
            scored = finish._replace(last_winner_hits=hits) if hits else finish
            points, bonus = scoring.points(facts, scored), bonuses.get(player, 0)
            scores.append(Score(points + bonus, finish.place, finish.knockouts, bonus))
        return scores


def standings_of(season: Season) -> Standings:
    """Records that were merged are one player, who keeps their better finish in a night."""
    nights = list(season.nights.filter(multiplier__gt=0))
    rows = NightResult.objects.filter(night__season=season).order_by("-place")
    finishes: dict[int, list[tuple[int, Finish]]] = defaultdict(list)
    for night_id, player, kept, *finish in rows.values_list(
        "night", "player", "player__merged_into", *_STORED
    ):
        finishes[night_id].append((kept or player, Finish(*finish)))

    scorer, scores, faults = Scorer(season, nights), [], []
    for night in nights:
        theirs = finishes[night.pk]
        try:
            scored = scorer.scores(night, facts_of(night, (f for _, f in theirs)), theirs)
        except FormulaError as error:
            scored = [Score(0, finish.place, finish.knockouts) for _, finish in theirs]
            faults.append(f"{night} scores nothing, as its formula {error}.")
        scores.append({player: one for (player, _), one in zip(theirs, scored, strict=True)})

    lines = rank_players(scores, scorer.adjustments.get(WHOLE_SEASON, {}), season.counting)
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
    return Finish(*(getattr(result, name) for name in _STORED))
