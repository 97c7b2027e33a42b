"""What a preview's table shows of the rows that were read."""

from typing import Any

from tournaments.files.matching import Match, Verdict
from tournaments.files.read_blinds import USUAL_BREAK_MINUTES, USUAL_MINUTES
from tournaments.files.reading import Reading
from tournaments.models import Method
from tournaments.rules.blinds import level_numbers
from tournaments.rules.limits import MAX_ENTRIES
from tournaments.services.import_players import PlayerPlan, missing_details
from tournaments.services.imports import Preview

_MOST_SHOWN = 300
_GROUPS = {
    Verdict.LIKELY: "Likely duplicates",
    Verdict.NEW: "New players",
    Verdict.MATCH: "Already known",
    Verdict.REPEAT: "Repeated rows",
}


def rows_shown(reading: Reading, preview: Preview) -> dict[str, Any]:
    rows = reading.rows
    if preview.players:
        return _players(preview.players)
    if reading.kind == "blinds":
        return {
            "levels": list(zip(level_numbers(rows), rows, strict=True)),
            "needs_minutes": any(not level.minutes and not level.is_break for level in rows),
            "usual_minutes": USUAL_MINUTES,
            "usual_break_minutes": USUAL_BREAK_MINUTES,
        }
    if reading.kind == "payouts":
        total = sum((r.amount or r.percent) * (r.place_to - r.place_from + 1) for r in rows)
        return {
            "prizes": rows[:_MOST_SHOWN],
            "unshown": len(rows[_MOST_SHOWN:]),
            "total": total,
            "most_entries": MAX_ENTRIES,
        }
    return {}


def _players(plan: PlayerPlan) -> dict[str, Any]:
    def line(match: Match) -> dict[str, Any]:
        entered = match.player is not None and match.player.id in plan.entered
        return {"match": match, "adds": list(missing_details(match)), "entered": entered}

    groups = []
    for verdict, title in _GROUPS.items():
        matches = [match for match in plan.matches if match.verdict == verdict]
        lines = [line(match) for match in matches[:_MOST_SHOWN]]
        groups.append({"verdict": verdict, "title": title, "count": len(matches), "lines": lines})
    joining = sum(
        not match.skipped and not (match.player and match.player.id in plan.entered)
        for match in plan.matches
    )
    return {"groups": groups, "joining": joining, "methods": Method.choices}
