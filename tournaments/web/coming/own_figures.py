"""One player's own results and money, for their personal page."""

from typing import Any

from tournaments.models import Player
from tournaments.services.records.player_history import history_of

MOST_RESULTS = 10


def own_figures(player: Player) -> dict[str, Any]:
    played = history_of(player).played
    return {"results": [one for one in played if one.place][:MOST_RESULTS]}
