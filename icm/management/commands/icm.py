import json
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from icm.engine import answers, typed
from icm.engine.analysis import Analysis, Terms
from icm.engine.calls import AllIn
from icm.engine.checks import MAX_PLAYERS
from icm.engine.chops import METHODS
from icm.export import as_table
from icm.printing import calculation
from tournaments.files.writing import write_csv
from tournaments.printing import Letterhead
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.money import DEFAULT_LOCALE
from tournaments.rules.names import clean_text

_OPTION_OF = {"rounding_unit": "round", "caller": "call", "shover": "call", "name": "names"}


class Command(BaseCommand):
    help = "ICM equity and chops for any stacks and prizes. Needs no database."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("--stacks", nargs="+", metavar="N", required=True, help="such as 60000, 350k or 1.25m")
        add("--names", nargs="+", metavar="NAME", help="one for each stack")
        add("--prizes", nargs="+", metavar="A", help="from first place down")
        add("--pool", help="with --percentages, in place of --prizes")
        add("--percentages", nargs="+", metavar="P")
        add("--method", default="icm", help=f"{', '.join(METHODS)} (default: icm)")
        add("--amounts", nargs="+", metavar="A", help="for --method custom")
        add("--left-to-play-for", metavar="AMOUNT")
        add("--round", dest="rounding_unit", metavar="UNIT", help="default: the minor unit")
        add("--currency", default="USD")
        add("--compare", action="store_true", help="show every chop side by side")
        add("--chances", action="store_true", help="show each player's chance of each place")
        add("--call", nargs=2, metavar=("CALLER", "SHOVER"), help="positions in --stacks, from 1")
        add("--posted", metavar="N", help="the part of the caller's stack already in the pot")
        add("--dead", metavar="N", help="others' blinds and antes, which are in no stack")
        add("--json", action="store_true")
        add("--csv", metavar="FILE")
        add("--pdf", metavar="FILE")

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            analysis, terms, call = _read(options)
            extras = {name: options[name] for name in ("compare", "chances")}
            if options["json"]:
                named = bool(options["names"])
                answer = answers.as_json(analysis, terms, named=named, call=call, **extras)
                output = json.dumps(answer, indent=2)
            else:
                output = _report(analysis, terms, call, **extras)
            self._write_files(options, analysis, terms, call)
        except RuleError as error:
            option = _OPTION_OF.get(error.field, error.field).replace("_", "-")
            raise CommandError(f"--{option}: {error.detail}") from error
        self.stdout.write(output)

    def _write_files(
        self, options: dict[str, Any], analysis: Analysis, terms: Terms, call: AllIn | None
    ) -> None:
        files = {}
        if options["csv"]:
            files["csv"] = write_csv(as_table(analysis, terms))
        if options["pdf"]:
            printed = calculation(analysis, terms, call, Letterhead())
            files["pdf"] = printed.content
            for warning in printed.warnings:
                self.stderr.write(warning)
        for option, content in files.items():
            try:
                Path(options[option]).write_bytes(content)
            except OSError as error:
                raise invalid(
                    option, f"Cannot write {options[option]}: {error.strerror}."
                ) from None


def _read(options: dict[str, Any]) -> tuple[Analysis, Terms, AllIn | None]:
    given = {
        name: "\n".join(map(str, value)) if isinstance(value, list) else str(value)
        for name, value in options.items()
        if value is not None
    }
    given["caller"], given["shover"] = map(str, options["call"] or ("", ""))
    analysis = typed.read_analysis(given, DEFAULT_LOCALE, MAX_PLAYERS)
    if not all(str(stack).strip() for stack in options["stacks"]):
        raise invalid("stacks", "One of the stacks is empty.")
    if names := options["names"]:
        if len(names) != len(analysis.stacks):
            raise invalid("names", "Give one name for each stack, or none.")
        analysis.names = [clean_text(name, "name", required=True) for name in names]
    terms = typed.read_terms(given, analysis.currency, DEFAULT_LOCALE)
    return analysis, terms, typed.read_call(given, analysis)


def _report(
    analysis: Analysis, terms: Terms, call: AllIn | None, *, compare: bool, chances: bool
) -> str:
    deal = analysis.chop(terms)
    chops = (analysis.compare(terms) if compare else {}) | {terms.method: deal}
    parts = [
        _columns(answers.equity_grid(analysis)),
        analysis.explanation,
        _columns(answers.chops_grid(analysis, chops)),
        "\n".join(f"Warning: {warning}" for warning in deal.warnings),
    ]
    if chances:
        parts.append(_columns(answers.chances_grid(analysis)))
    if call:
        parts += [_columns(answers.call_grid(analysis, call)), answers.call_verdict(analysis, call)]
    # Plain signs, which every terminal's code page has.
    return "\n\n".join(filter(None, parts)).replace("−", "-")


def _columns(grid: answers.Grid) -> str:
    rows = [grid.headers, *grid.rows, *grid.totals]
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join(
        "  ".join([name.ljust(first), *map(str.rjust, figures, widths)]).rstrip()
        for name, *figures in rows
    )
