"""A season's adjustments of points, as its page for the staff lists and offers them."""

from dataclasses import dataclass

from tournaments.models import Entry, Night, Player, PointsAdjustment, Tournament
from tournaments.services.seasons.bonuses import night_key
from tournaments.services.seasons.standings import Standings
from tournaments.web.core.times import short_date


@dataclass(frozen=True)
class ListedAdjustment:
    row: PointsAdjustment
    night: Night | Tournament | None
    note: str = ""  # why it is not in the score


def listed_adjustments(standings: Standings) -> list[ListedAdjustment]:
    indexes = {night_key(night): index for index, night in enumerate(standings.nights)}
    lines = {line.player: line for line in standings.lines}
    listed = []
    for row in standings.season.adjustments.select_related(
        "player", "tournament", "imported_night"
    ):
        night = row.tournament or row.imported_night
        index = indexes.get((row.tournament_id, row.imported_night_id))
        line = lines.get(row.player.merged_into_id or row.player_id)
        if night is None:
            note = ""
        elif row.tournament and not row.tournament.is_over:
            note = "It counts when the night has finished."
        elif index is None:
            note = "It does not count, because that night is not in the standings."
        elif line is None or index not in line.scores:
            note = "It does not count, because they have no result in that night."
        else:
            note = "It is dropped with that night." if index in line.dropped else ""
        listed.append(ListedAdjustment(row, night, note))
    return listed


def night_choices(standings: Standings) -> list[tuple[str, str]]:
    """The nights that a bonus can belong to, as (value, label): those in play, then the latest."""
    running = standings.season.events.filter(status="running", points_multiplier__gt=0)
    choices = [(f"event-{event.pk}", f"{event}, in play") for event in running]
    for night in reversed(standings.nights):
        value = f"event-{night.tournament_id}" if night.tournament_id else f"night-{night.pk}"
        choices.append((value, f"{night}, {short_date(night.played_at)}"))
    return choices


def players_to_choose(standings: Standings) -> list[Player]:
    """Everyone in the standings, and then those whose first night is still in play."""
    tonight = Entry.objects.counted().filter(
        tournament__season=standings.season, tournament__status="running"
    )
    playing = Player.objects.known().filter(pk__in=tonight.values("player"))
    newcomers = [player for player in playing if player.pk not in standings.players]
    return [standings.players[line.player] for line in standings.lines] + newcomers
