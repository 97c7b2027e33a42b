"""`import_file history` and `import_file event`, which take whole files and not tables."""

import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError
from django.db import connection

from tournaments.files.history.past_nights import PastNights
from tournaments.files.history.reading import File, Progress, open_files, with_spreadsheets
from tournaments.files.layout import Options
from tournaments.files.reading import FileReading
from tournaments.rules.limits import MAX_HISTORY_BYTES
from tournaments.rules.money import check_currency
from tournaments.rules.names import fold
from tournaments.services.backups import schema
from tournaments.services.events.event_rules import stored_value
from tournaments.services.imports import history_import
from tournaments.services.imports.event_from_file import event_from_tdt
from tournaments.web.imports.presenters.reports import night_as_json, outcome_as_json

KINDS = ("history", "event")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("history").add_argument
    add("--season", type=int, metavar="ID", help="the season that the nights count in")
    add("--seasons-from-files", action="store_true", help="one for each that the files name")
    add("--season-points", action="store_true", help="ignore the files' own formulas")
    many: dict[str, Any] = {"action": "append", "default": []}
    add("--who", metavar="NAME=ID", help="who a person is: a player's id, or new", **many)
    add("--order", metavar="FILE=NAMES", help="finish a night: x.tdt=Ann,Bo, best first", **many)


def read_named(name: str, most: int = MAX_HISTORY_BYTES) -> bytes:
    try:
        with sys.stdin.buffer if name == "-" else Path(name).open("rb") as file:
            return file.read(most + 1)
    except OSError as error:
        raise CommandError(f"{name} cannot be read: {error.strerror}.") from None


def set_up_event(given: dict[str, Any]) -> dict[str, Any]:
    if given["preview"]:
        raise CommandError("An event has no preview. It can be deleted until its first sale.")
    name = given["file"]
    event, notes = event_from_tdt(None, Path(name).name, read_named(name), given["currency"] or "")
    return {"id": event.pk, "summary": f"Set up {event} as event {event.pk}.", "warnings": notes}


def is_offline(given: dict[str, Any]) -> bool:
    """Whether this is a preview on a computer that has no data yet."""
    return given["preview"] and given["season"] is None and not _has_database()


def read(
    given: dict[str, Any], options: Options, progress: Progress
) -> tuple[PastNights, FileReading]:
    files = [file for name in (given["file"], *given["more"]) for file in _files(name)]
    if is_offline(given):
        opened = open_files(files, check_currency(given["currency"] or "USD"), progress)
    else:
        season = stored_value("season", given["season"])
        opened = history_import.open_history(files, season, given["currency"] or "", progress)
    return with_spreadsheets(opened, options)


def import_history(given: dict[str, Any], past: PastNights, progress: Progress) -> dict[str, Any]:
    if is_offline(given):
        return _nights_only(past)
    season = stored_value("season", given["season"])
    decisions = history_import.Decisions(
        season,
        given["seasons_from_files"] and not season,
        given["season_points"],
        dict(choice.rpartition("=")[::2] for choice in given["who"]),
        _places(past, given["order"]),
    )
    if given["preview"]:
        outcome = history_import.preview_history(None, past, decisions)
    else:
        outcome = history_import.import_history(
            None, past, decisions, progress, given["fingerprint"]
        )
    answer = outcome_as_json(outcome, past.currency)
    answer["warnings"] += [
        f"{one.person.name}: {one.doubt.lower()}. Taken as {one.player or 'a new player'}; "
        f"choose with --who {one.key}=ID or =new{' or =same' * bool(one.namesake)}."
        for one in outcome.people
        if one.doubt
    ]
    return answer


def as_lines(answer: dict[str, Any], with_results: bool) -> list[str]:
    lines = []
    for event in answer.get("events", ()):
        end = event.get("left_out", "").lower() or f"won by {event['results'][0]['name']}"
        lines.append(
            f"{event['starts_at'][:10]}  {event['name']}: {event['players']} players, {end}"
        )
        for result in event["results"] if with_results else ():
            figures = [
                f"{name} {result[name]}" for name in ("prize", "knockouts") if float(result[name])
            ]
            lines.append("  ".join([f"{result['place'] or '-':>6}", result["name"], *figures]))
    lines += [
        f"{row['season']}  {row['rank'] or '-':>3}  {row['name']}  {row['score']}"
        for row in answer.get("standings", ())
    ]
    return [*lines, answer["summary"]]


def _files(name: str) -> list[File]:
    """The file of this name, or the .tdt files in the folder of this name."""
    if not Path(name).is_dir():
        return [(Path(name).name, read_named(name))]
    found = sorted(path for path in Path(name).rglob("*") if path.suffix.lower() == ".tdt")
    return [(path.name, read_named(str(path))) for path in found if not path.name.startswith("._")]


def _has_database() -> bool:
    missing = connection.vendor == "sqlite" and not connection.is_in_memory_db()  # type: ignore[attr-defined]
    if missing and not Path(connection.settings_dict["NAME"]).exists():
        return False
    return not schema.is_behind(connection)


def _nights_only(past: PastNights) -> dict[str, Any]:
    currency = past.currency
    open_nights = [night for night in past.nights if night.still_in]
    return {
        "events": [
            night_as_json(night, currency) | {"left_out": "Not finished" * bool(night.still_in)}
            for night in past.nights
        ],
        "summary": "The players and standings can be previewed once there is a database.",
        "warnings": [*past.warnings, *map(history_import.unfinished_warning, open_nights)],
    }


def _places(past: PastNights, orders: list[str]) -> dict[str, list[int]]:
    places, open_nights = {}, {night.file: night for night in past.nights if night.still_in}
    for file, _, names in (order.rpartition("=") for order in orders):
        if not (night := open_nights.get(Path(file).name)):
            raise CommandError(f"--order: “{file}” is not one of the unfinished files.")
        order, left = list(map(fold, names.split(","))), [one.person.name for one in night.still_in]
        if sorted(order) != sorted(map(fold, left)):
            raise CommandError(f"--order: name each of {', '.join(left)} once, best first.")
        places[history_import.key_of_night(night)] = [order.index(fold(n)) + 1 for n in left]
    return places
