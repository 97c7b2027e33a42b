"""The options of `import_file` that say how a table is read, and its account of what was read."""

import json
import time
from argparse import ArgumentParser, ArgumentTypeError
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

from babel import localedata
from django.core.management.base import BaseCommand, CommandError
from django.db import DatabaseError

from tournaments.files.delimited import SEPARATORS
from tournaments.files.layout import Options
from tournaments.files.matching import SKIP, Match, Verdict, apply_choices
from tournaments.files.read_blinds import USUAL_MINUTES
from tournaments.files.reading import KINDS, FileReading, read_file, row_as_json
from tournaments.files.worksheet import column_letter
from tournaments.management import history_files
from tournaments.models import Flight, Method, Tournament
from tournaments.rules.errors import NeedsConfirmation, RuleError
from tournaments.rules.limits import MAX_FILE_BYTES
from tournaments.rules.money import check_currency, money_string
from tournaments.rules.names import fold
from tournaments.services.core import conversation
from tournaments.services.entries.registration_window import close_registration_if_due
from tournaments.services.imports import file_import
from tournaments.web.imports.forms.imports import corrections_from
from tournaments.web.imports.presenters.reports import check_for_command, question_as_json

_GRID_WIDTH = 32


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("how a table is read").add_argument
    add(
        "--answer",
        type=_answer,
        action="append",
        dest="answers",
        metavar="KEY=ANSWER",
        help="to a question that a preview asked; give it once for each",
    )
    add("--encoding", help="such as utf-8 or cp1250")
    add("--separator", choices=list(SEPARATORS))
    add("--sheet", metavar="NAME")
    add("--swap", action="store_true", default=None, help="swap rows and columns")
    add("--no-swap", action="store_false", default=None, dest="swap", help="never swap them")
    add("--block", metavar="CELLS", help="the part of the sheet to read, such as B3:F20")
    add("--header-row", type=int, metavar="ROW", help="0 if there is none")
    add("--last-row", type=row_number, metavar="ROW", help="where the table ends")
    add("--skip-rows", metavar="ROWS", help="to leave out, such as 5,9-12")
    add("--keep-repeats", action="store_true", help="rows with one name are different people")
    add("--columns", metavar="FIELDS", help="a field a column: name,,email; ? is worked out")
    add("--decimal-mark", choices=[".", ","], metavar="MARK", help="settles 1.500")
    add("--grid", action="store_true", help="show what each cell was read as")


def row_number(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise ArgumentTypeError(f"“{text}” is not a row's number")
    return int(text)


def _answer(text: str) -> tuple[str, str]:
    key, _, answer = text.rpartition("=")
    if not key or not answer:
        raise ArgumentTypeError('give each like "column E=rebuy_cost" or date=2026-01-13')
    return key.strip(), answer.strip()


def account_of(reading: FileReading, with_grid: bool) -> dict[str, Any]:
    """What `import_file` reports about how a file was read. Empty parts are left out."""
    account = {
        "accented": reading.accented,
        "grid": _grid_lines(reading) if with_grid else [],
        "left_out": reading.left_out,
        "questions": [question_as_json(question) for question in reading.questions],
        "problems": reading.problems,
    }
    return {name: part for name, part in account.items() if part}


def account_lines(answer: dict[str, Any]) -> list[str]:
    lines = [*answer.get("grid", ())]
    if accented := answer.get("accented"):
        lines.append(f"If these look wrong, give another --encoding: {', '.join(accented)}")
    lines += [f"Left out: {part}" for part in answer.get("left_out", ())]
    lines += [
        f"Answered{' as before' * asked['remembered']}: {asked['key']}={asked['answer']}"
        for asked in answer.get("questions", ())
        if asked["answer"]
    ]
    return lines + [f"Warning: {warning}" for warning in answer["warnings"]]


def _grid_lines(reading: FileReading) -> list[str]:
    return [
        f"{row.number:>4}  "
        + "  ".join(
            f"{column_letter(column)} {' '.join(cell.text.split())[:_GRID_WIDTH]} [{cell.meaning}]"
            for column, cell in enumerate(row.cells)
            if cell.meaning
        )
        for row in reading.grid
    ]


class Command(BaseCommand):
    help = (
        "Import players, blinds or payouts from a CSV, TSV, text, XLSX, XLS or ODS file; past "
        "results from such a table or from .tdt files; or an event's setup from a .tdt file."
    )
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("kind", choices=[*KINDS, *history_files.KINDS])
        add("file", help="- reads standard input")
        add("more", nargs="*", metavar="file", help="history takes many files, zips or folders")
        add("--tournament", type=int, metavar="ID", help="a player list is registered into it")
        add("--flight", metavar="NAME", help="of that event, in place of the one in play")
        add("--preview", action="store_true", help="show what is read and write nothing")
        add("--json", action="store_true")
        add("--confirm", action="store_true", help="go ahead where a screen would ask first")
        add("--locale", help="in place of the venue's")
        add("--currency", help="for history, or for a preview with no event")
        add("--minutes", type=int, default=USUAL_MINUTES, help="for levels with no length")
        add("--method", choices=Method.values, default=Method.CASH, help="how entries were paid")
        add(
            "--choose",
            type=_choice,
            nargs="+",
            action="extend",
            default=[],
            metavar="ROW=WHO",
            help="who a row of players is: 4=17 (a player's id), 5=new or 9=skip",
        )
        add("--fingerprint", default="", help="from a preview: do exactly that, or nothing")
        add_arguments(parser)
        history_files.add_arguments(parser)

    def handle(self, *args: Any, **given: Any) -> None:
        self.quiet_until = time.monotonic() + 2
        try:
            agreed = conversation.confirmed() if given["confirm"] else nullcontext()
            with agreed, conversation.listening():
                self._run(given)
        except NeedsConfirmation as error:
            raise CommandError(f"{error.detail} To go ahead, add --confirm.") from None
        except RuleError as error:
            raise CommandError(error.detail) from None
        except DatabaseError as error:
            raise CommandError(
                f"Nothing was imported, as the database cannot be used ({error}). "
                "If this is a new installation, run “finaltable migrate” first."
            ) from None

    def _run(self, given: dict[str, Any]) -> None:
        if given["more"] and given["kind"] != "history":
            raise CommandError("Only history takes more than one file.")
        if given["kind"] in history_files.KINDS:
            self._run_on_whole_files(given)
            return
        choices = dict(given["choose"])
        if given["kind"] != "players" and (choices or given["fingerprint"]):
            raise CommandError("--choose and --fingerprint are for a list of players.")
        content, event = history_files.read_named(given["file"], MAX_FILE_BYTES), _event(given)
        flight = _flight(event, given["flight"])
        options = _options(given, event, offline=given["preview"] and event is None)
        reading = read_file(
            given["kind"], content, options, lambda rows: self._progress("Reading", rows, 0)
        )
        account = self._account_or_refuse(reading, given)
        taken = _without_skipped(reading.rows, choices)
        rows = [row_as_json(row, options.currency or "USD") for row in taken]
        answer: dict[str, Any] = {"rows": rows, "warnings": reading.warnings}
        if not given["preview"]:
            imported = file_import.run_import(
                None,
                reading,
                event,
                method=given["method"],
                minutes=given["minutes"],
                choices=choices,
                fingerprint=given["fingerprint"],
                progress=self._progress,
                flight=flight,
            )
            answer |= vars(imported)
            answer["warnings"] = [*reading.warnings, *answer.pop("cautions")]
        elif event:
            answer |= _outlook(reading, event, flight, choices)
        lines = [_as_table(rows) if given["preview"] else answer["summary"]]
        self._report(answer | account, lines, given)

    def _run_on_whole_files(self, given: dict[str, Any]) -> None:
        if given["kind"] == "event":
            answer = history_files.set_up_event(given)
        else:
            options = _options(given, None, offline=history_files.is_offline(given))
            past, reading = history_files.read(given, options, self._progress)
            account = self._account_or_refuse(reading, given)
            answer = history_files.import_history(given, past, self._progress) | account
        in_full = given["preview"] and given["kind"] == "history" and bool(reading.grid)
        self._report(answer, history_files.as_lines(answer, with_results=in_full), given)

    def _account_or_refuse(self, reading: FileReading, given: dict[str, Any]) -> dict[str, Any]:
        """A preview that is stopped by a question still shows how far the file was read."""
        account = account_of(reading, given["grid"])
        if reading.problems and given["preview"]:
            self._report({"rows": [], "warnings": reading.warnings} | account, [], given)
        check_for_command(reading)
        return account

    def _report(self, answer: dict[str, Any], lines: list[str], given: dict[str, Any]) -> None:
        said = conversation.take_said()
        answer["warnings"] = list(dict.fromkeys([*answer["warnings"], *said.warnings]))
        if said.messages:
            answer["messages"] = said.messages
        if given["json"]:
            self.stdout.write(json.dumps(answer))
            return
        for line in [*lines, *said.messages, *account_lines(answer)]:
            self._say(line)
        if outcome := answer.get("outcome"):
            self._say(f"{outcome['summary']}\nFingerprint: {outcome['fingerprint']}")

    def _say(self, text: str) -> None:
        # A Windows console or an ASCII locale cannot show every name.
        encoding = getattr(self.stdout, "encoding", None) or "utf-8"
        self.stdout.write(text.encode(encoding, "replace").decode(encoding))

    def _progress(self, step: str, done: int, total: int) -> None:
        if time.monotonic() >= self.quiet_until:
            self.quiet_until = time.monotonic() + 2
            self.stderr.write(f"{step}: {done:,}" + (f" of {total:,}" if total else " rows"), str)


def _choice(text: str) -> tuple[int, str]:
    row, _, who = text.partition("=")
    if not who:
        raise ArgumentTypeError("give each like 4=17, 5=new or 9=skip")
    return row_number(row), who


def _without_skipped(rows: list[Any], choices: dict[int, str]) -> list[Any]:
    """The rows that --choose did not skip. It needs no database."""
    if not (skips := {row: choice for row, choice in choices.items() if choice == SKIP}):
        return rows
    apply_choices([Match(row) for row in rows], skips)  # refuses a row that is not a player
    return [row for row in rows if row.row not in skips]


def _event(given: dict[str, Any]) -> Tournament | None:
    if (pk := given["tournament"]) is None:
        if given["flight"]:
            raise CommandError("Name the flight’s event with --tournament ID.")
        if given["kind"] != "players" and not given["preview"]:
            raise CommandError("Name the event with --tournament ID, or add --preview.")
        return None
    if not (event := Tournament.objects.filter(pk=pk).first()):
        raise CommandError(f"There is no event with the id {pk}.")
    return event if given["preview"] else close_registration_if_due(event)


def _flight(event: Tournament | None, name: str | None) -> Flight | None:
    if not (event and name):
        return None
    for flight in event.flight_list:
        if fold(str(flight)) == fold(name):
            return flight
    names = ", ".join(map(str, event.flight_list))
    raise CommandError(f"{event} has no flight called “{name}”. It has {names}.")


def _options(given: dict[str, Any], event: Tournament | None, offline: bool) -> Options:
    corrections = corrections_from(given)
    options = Options(**corrections) if offline else file_import.options_for(event, **corrections)
    if given["currency"] and event is None:
        options = replace(options, currency=check_currency(given["currency"]))
    if locale := given["locale"]:
        if not localedata.exists(locale):
            raise CommandError(f"“{locale}” is not a locale. Use one such as en_US or de_DE.")
        options = replace(options, locale=locale)
    return options


def _outlook(
    reading: FileReading, event: Tournament, flight: Flight | None, choices: dict[int, str]
) -> dict[str, Any]:
    # The clock may have closed registration, which a preview must see and must not store.
    with conversation.rehearsal():
        close_registration_if_due(event)
        preview = file_import.preview(None, reading, event, choices, flight=flight).checked()
    doubts = [
        f"Row {match.row.row}: {match.row.name} is a likely duplicate. {match.why}. "
        + "Choose with "
        + " or ".join(f"{match.row.row}={who}" for who in (*match.candidate_ids, "new", "skip"))
        + "."
        for match in (preview.players.matches if preview.players else ())
        if match.verdict == Verdict.LIKELY and match.row.row not in choices
    ]
    warnings = [*reading.warnings, *doubts, *preview.cautions]
    if preview.refusal:
        return {"warnings": [*warnings, preview.refusal]}
    found: dict[str, Any] = {"warnings": warnings}
    if outcome := preview.outcome:
        found["outcome"] = vars(outcome) | {"total": money_string(outcome.total, event.currency)}
    return found


def _as_table(rows: list[dict[str, Any]]) -> str:
    def shown(value: object) -> str:
        if isinstance(value, bool):
            return "yes" if value else ""
        return str(value)

    if not rows:
        return "Every row is left out."
    # A break has none of the fields of a game, so the rows may differ in their keys.
    names = list(dict.fromkeys(name for row in rows for name in row))
    lines = [names, *([shown(row.get(name, "")) for name in names] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    pad = str.ljust if "name" in rows[0] else str.rjust
    return "\n".join("  ".join(map(pad, line, widths)).rstrip() for line in lines)
