"""What the preview of an import shows: the sheet as it was read, and the rows that it gives."""

from typing import Any

from django.core.paginator import Paginator

from tournaments.files.blind_lengths import USUAL_BREAK_MINUTES
from tournaments.files.headers import FIELDS
from tournaments.files.matching import NEW, SKIP, Match, Verdict
from tournaments.files.questions import OUT
from tournaments.files.reading import FileReading
from tournaments.rules.blinds import GAME_FIELDS, level_numbers
from tournaments.rules.limits import MAX_ENTRIES
from tournaments.services.imports.file_import import Preview
from tournaments.services.imports.import_outcome import missing_details
from tournaments.services.imports.import_players import PlayerPlan
from tournaments.web.imports.forms.imports import CorrectionsForm, DecisionsForm

_MOST_SHOWN = 300
_GROUPS = {
    Verdict.LIKELY: "Likely duplicates",
    Verdict.NEW: "New players",
    Verdict.MATCH: "Already known",
    Verdict.REPEAT: "Repeated rows",
}
_LABELS = {"header": "Header", "check": "Checked against the rows", "break": "Break"}
_LABELS |= {"asked": "Asked about", OUT: "Left out"}


def rows_shown(reading: FileReading, preview: Preview, decisions: DecisionsForm) -> dict[str, Any]:
    rows = reading.rows
    if preview.players:
        return _players(preview.players, preview.misfits, decisions)
    if reading.kind == "blinds":
        return {
            "levels": list(zip(level_numbers(rows), rows, strict=True)),
            "has_games": any(getattr(level, name) for level in rows for name in GAME_FIELDS),
            "has_no_limit": any(level.no_limit_big_blind for level in rows),
            "needs_minutes": any(not level.minutes and not level.is_break for level in rows),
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


def _players(plan: PlayerPlan, misfits: dict[int, str], decisions: DecisionsForm) -> dict[str, Any]:
    def line(match: Match) -> dict[str, Any]:
        chosen = match.row.row in decisions.choices and match.row.row not in misfits
        return {
            "match": match,
            "adds": [name.replace("_", " ") for name in missing_details(match)],
            "entered": match.player is not None and match.player.id in plan.entered,
            "options": _options(match, chosen=chosen),
        }

    groups = []
    for verdict, title in _GROUPS.items():
        matches = [match for match in plan.matches if match.verdict == verdict]
        page = Paginator(matches, _MOST_SHOWN).get_page(decisions.page_number)
        lines = [line(match) for match in page]
        groups.append({"verdict": verdict, "title": title, "page": page, "lines": lines})
    passed_over = [match.row for match in plan.matches if match.row.row in misfits]
    return {"groups": groups, "passed_over": passed_over}


def _options(match: Match, *, chosen: bool) -> list[tuple[str, str, bool]]:
    """Each one's value, label and whether it is selected."""
    labels = {
        str(known.id): f"Same as {known.name}, no. {known.id} "
        + (known.email or known.phone or known.nickname)
        for known in match.candidates
    } | {NEW: "Add as a new player", SKIP: "Leave this row out"}
    # A default has no value, so that it is worked out afresh after a correction.
    return [
        (value if chosen or value != match.choice else "", label, value == match.choice)
        for value, label in labels.items()
    ]


# Fields of one sort share a colour. Each cell also names its meaning, so colour is never alone.
_COLOURS = {
    "who": "name first_name middle_name last_name nickname player finisher big_blind blinds "
    "big_bet limits game",
    "money": "amount percent grid split prize bounties buyin_cost rebuy_cost addon_cost pool ante "
    "bring_in completion no_limit_ante",
    "time": "date event minutes starts ends entries entries_to email phone country payment_handle",
    "place": "place place_to night person points level status refunded quantity",
    "header": "header",
    "asked": "asked",
    "out": OUT,
}
_COLOUR_OF = {name: colour for colour, names in _COLOURS.items() for name in names.split()}


def sheet_shown(reading: FileReading, form: CorrectionsForm) -> dict[str, Any]:
    form.offer(reading)
    fields = {name: label for name, (label, *_) in FIELDS[reading.kind].items()}
    looks = {
        meaning: (_COLOUR_OF.get(meaning, "other"), label)
        for meaning, label in (fields | _LABELS).items()
    }
    grid = [
        (row, [(cell.text, *looks.get(cell.meaning, ("", ""))) for cell in row.cells])
        for row in reading.grid
    ]
    meanings = dict.fromkeys(cell.meaning for row in reading.grid for cell in row.cells)
    return {
        "reading": reading,
        "form": form,
        "fields": fields,
        "grid": grid,
        "legend": [looks[meaning] for meaning in meanings if meaning],
    }
