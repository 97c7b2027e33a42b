"""Adjustments of points that belong to one night, and are dropped or averaged with it."""

from collections import Counter

from django.db.models.functions import Coalesce

from tournaments.models import Night, Player, PointsAdjustment, Season, Tournament
from tournaments.rules.errors import invalid
from tournaments.services.players.player_records import records_of

# A night is known by its event's id or, if it was imported, by its own. The other is None.
NightKey = tuple[int | None, int | None]
WHOLE_SEASON: NightKey = (None, None)


def night_key(night: Night) -> NightKey:
    return (night.tournament_id, None) if night.tournament_id else (None, night.pk)


def adjustments_of(season: Season) -> dict[NightKey, Counter[int]]:
    """Thousandths by night and player. Those of no night are under `WHOLE_SEASON`."""
    totals: dict[NightKey, Counter[int]] = {}
    for event, imported, player, points in season.adjustments.values_list(
        "tournament", "imported_night", Coalesce("player__merged_into", "player"), "points"
    ):
        totals.setdefault((event, imported), Counter())[player] += points
    return totals


def night_for_bonus(season: Season, player: Player, night: Night | Tournament) -> NightKey:
    """Refuses unless the night counts in the season and the player is in it. Reloads the night."""
    row = type(night)._default_manager.filter(pk=night.pk).first()
    if isinstance(row, Night) and row.tournament:
        row = row.tournament
    if row is None or row.season_id != season.pk:
        raise invalid("night", f"{night} is not a night of {season}.")
    key: NightKey
    if isinstance(row, Tournament):
        key, counts = (row.pk, None), row.points_multiplier and not row.cancelled
        played = row.entries.counted().filter(player__in=records_of(player)).exists()
    else:
        key, counts = night_key(row), row.multiplier
        played = row.results.filter(player__in=records_of(player)).exists()
    if not counts:
        raise invalid("night", f"{night} does not count in the standings, so nor would a bonus.")
    if not played:
        raise invalid(
            "night", f"{player} did not play in {night}. Give the points for the whole season."
        )
    return key


def move_bonuses(event: Tournament) -> None:
    """Takes a night's bonuses along to its new season. With none, they stay but do not count."""
    if event.season_id:
        PointsAdjustment.objects.filter(tournament=event).update(season=event.season_id)
