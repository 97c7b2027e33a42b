"""An import of past results as the command and the API give it."""

from typing import Any

from tournaments.files.history.past_nights import PastNight
from tournaments.rules.money import money_string
from tournaments.rules.seasons.points import as_decimal
from tournaments.services.imports.history_import import HistoryOutcome, key_of_night
from tournaments.web.core.api.base import knockouts_string


def night_as_json(night: PastNight, currency: str) -> dict[str, Any]:
    """A player who was still in when the file stops has no place."""
    results = night.results
    return {
        "key": key_of_night(night),
        "file": night.file,
        "name": night.name,
        "starts_at": night.starts_at,
        "players": night.players,
        "entries": night.players + sum(one.reentries for one in results),
        "rebuys": sum(one.rebuys for one in results),
        "addons": sum(one.addons for one in results),
        "pool": money_string(night.pool, currency),
        "results": [
            {
                "place": one.place or None,
                "name": one.person.name,
                "prize": money_string(one.prize, currency),
                "knockouts": knockouts_string(one.knockouts),
            }
            for one in results
        ],
    }


def outcome_as_json(outcome: HistoryOutcome, currency: str) -> dict[str, Any]:
    return {
        "summary": outcome.summary,
        "fingerprint": outcome.fingerprint,
        "events": [
            night_as_json(one.night, currency) | {"left_out": one.left_out}
            for one in outcome.nights
        ],
        "people": [
            {
                "key": one.key,
                "name": one.person.name,
                "player": one.player.pk if one.player else None,
                "candidates": [player.pk for player in one.candidates],
                "doubt": one.doubt,
            }
            for one in outcome.people
        ],
        "standings": [
            {
                "season": standings.season.name,
                "rank": line.rank,
                "name": str(standings.players[line.player]),
                "score": f"{as_decimal(line.score):f}",
                "total": f"{as_decimal(line.total):f}",
            }
            for standings in outcome.standings
            for line in standings.lines
        ],
        "warnings": [
            *outcome.warnings,
            *(fault for standings in outcome.standings for fault in standings.faults),
        ],
    }
