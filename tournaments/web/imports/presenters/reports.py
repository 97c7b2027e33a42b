"""What an import found, as the commands and the API give it."""

import json
from collections.abc import Callable
from typing import Any

from tournaments.files.history.past_nights import PastNight
from tournaments.files.questions import Question
from tournaments.files.reading import FileReading
from tournaments.rules.errors import invalid
from tournaments.rules.money import money_string
from tournaments.rules.seasons.points import as_decimal
from tournaments.services.imports.history_import import HistoryOutcome, key_of_night
from tournaments.web.core.api.base import knockouts_string

_TYPED = {"date": "YYYY-MM-DD", "year": "YYYY", "minutes": "MINUTES"}
_CORRECTIONS = ("columns", "header_row", "block", "skip_rows", "swap")


def question_as_json(question: Question) -> dict[str, Any]:
    names = ("key", "text", "choices", "typed", "answer", "remembered")
    return {name: getattr(question, name) for name in names}


def check_for_command(reading: FileReading) -> FileReading:
    def option(key: str, answer: str) -> str:
        return "--answer " + json.dumps(f"{key}={answer}", ensure_ascii=False)

    return _checked(reading, option, [f"--{name.replace('_', '-')}" for name in _CORRECTIONS])


def check_for_api(reading: FileReading) -> FileReading:
    def option(key: str, answer: str) -> str:
        return '"answers": ' + json.dumps({key: answer}, ensure_ascii=False)

    return _checked(reading, option, [f'"{name}"' for name in _CORRECTIONS])


def _checked(
    reading: FileReading, option: Callable[[str, str], str], corrections: list[str]
) -> FileReading:
    lines = []
    for question in reading.open_questions:
        lines.append(f"{question.text} Answer with:")
        if question.typed:
            lines.append(f"  {option(question.key, _TYPED[question.typed])}")
        for answer, label in question.choices.items():
            lines.append(f"  {option(question.key, answer)} ({label})")
    if reading.faults:
        options = f"{', '.join(corrections[:-1])} or {corrections[-1]}"
        lines += [*reading.faults, f"If the file is right, say how to read it with {options}."]
    if lines:
        raise invalid("file" if reading.faults else "answers", "\n".join(lines))
    return reading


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
