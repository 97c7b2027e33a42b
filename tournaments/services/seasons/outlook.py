"""Where each player in a running night would stand if they went out next, and if they won."""

from dataclasses import dataclass

from django.db.models import QuerySet

from tournaments.models import Player, Season, Tournament
from tournaments.rules.seasons.formula import FormulaError
from tournaments.rules.seasons.points import Finish
from tournaments.rules.seasons.standings import Ladder, Line, line_of
from tournaments.services.payouts.figures import Figures
from tournaments.services.seasons.nights import STILL_IN, derive_night
from tournaments.services.seasons.standings import Scorer, Standings, facts_of, finish_of


@dataclass(frozen=True)
class Prospect:
    player: Player
    rank: int | None  # before tonight
    if_out: Line
    if_won: Line


@dataclass(frozen=True)
class Outlook:
    event: Tournament
    prospects: list[Prospect]
    fault: str = ""


def nights_in_play(season: Season, *, public: bool) -> QuerySet[Tournament]:
    running = season.events.filter(status="running", points_multiplier__gt=0)
    return running.exclude(published_at=None) if public else running


def outlooks_of(standings: Standings, *, public: bool = False) -> list[Outlook]:
    outlooks = []
    for event in nights_in_play(standings.season, public=public):
        try:
            outlooks.append(Outlook(event, _prospects(standings, event)))
        except FormulaError as error:
            outlooks.append(Outlook(event, [], f"Tonight cannot be scored: its formula {error}."))
    return outlooks


def _prospects(standings: Standings, event: Tournament) -> list[Prospect]:
    """Each player's prospects. The others still in get the least that they are then sure of."""
    season, index = standings.season, len(standings.nights)
    night, results = derive_night(event)
    tonight = {result.player_id: finish_of(result) for result in results}
    facts, scorer = facts_of(night, tonight.values()), Scorer(season, [night])
    before, prizes = {line.player: line for line in standings.lines}, Figures(event).table.prizes
    dealt = event.agreements.in_force().exists()

    def at(finish: Finish, place: int) -> Finish:
        prize = prizes[place - 1] if place <= len(prizes) else 0
        return finish._replace(place=place, prize=finish.prize if dealt else prize)

    def after(player: int, place: int) -> Line:
        old = before.get(player) or Line(player, {})
        scores = dict(old.scores)
        if finish := tonight.get(player):
            finish = at(finish, place) if finish.place == STILL_IN else finish
            (scores[index],) = scorer.scores(night, facts, [(player, finish)])
        return line_of(player, scores, old.adjustment, season.counting, index + 1)

    playing = [player for player, finish in tonight.items() if finish.place == STILL_IN]
    left, everyone = len(playing), {*before, *tonight}
    if left < 2:
        return []
    if_out = Ladder([after(player, left - 1) for player in everyone], season.counting)
    if_won = Ladder([after(player, left) for player in everyone], season.counting)
    prospects = []
    for player in Player.objects.filter(pk__in=playing):
        out, won = after(player.pk, left), after(player.pk, 1)
        out.rank, won.rank = if_out.rank_of(out), if_won.rank_of(won)
        rank = before[player.pk].rank if player.pk in before else None
        prospects.append(Prospect(player, rank, out, won))
    return sorted(prospects, key=lambda prospect: prospect.if_out.merit, reverse=True)
