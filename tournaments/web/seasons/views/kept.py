"""A season's standings, ranked once for all the pages and files that show them."""

from django.db.models import Max
from django.forms import model_to_dict

from tournaments.models import Season
from tournaments.services.accounts.venue import current_venue
from tournaments.services.seasons.standings import Standings, standings_of
from tournaments.web.core.middleware.kept_answers import Keeper

MOST_SCORES = 150_000
# A player's or a night's row takes about as much memory as this many scores.
_SCORES_A_ROW = 10


def _size(standings: Standings) -> int:
    rows = 1 + len(standings.lines) + len(standings.nights)
    return sum(line.played for line in standings.lines) + rows * _SCORES_A_ROW


_standings = Keeper(MOST_SCORES, _size)


def season_revision(season: Season) -> object:
    """Whatever moves the standings calls `keep_standings`, which gives their rows new ids."""
    return model_to_dict(season), season.kept_standings.aggregate(Max("pk"))


def kept_standings(season: Season, revision: object) -> Standings:
    with_names = revision, current_venue().names_revision
    return _standings.get(season.public_key, with_names, lambda: standings_of(season))
