import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from tournaments.files.writing import write_csv
from tournaments.models import Venue
from tournaments.rules.errors import RuleError
from tournaments.rules.payouts import CURVES
from tournaments.rules.planner import Forecast, forecast
from tournaments.rules.planner_input import read_scenario
from tournaments.web.payouts.api import PoolSerializer, pool_object
from tournaments.web.payouts.presenters.planner_report import headline, lines, plan_table, workings

# Option, the planner's name for it, its placeholder and its help.
OPTIONS = [
    ("--entrants", "entrants", "N", "players who enter"),
    ("--reentries", "reentries", "N", "re-entries, on top of the entrants"),
    ("--buy-in", "buy_in", "AMOUNT", "all that a player pays, fee included; or 50+5"),
    ("--fixed-fee", "fixed_fee", "AMOUNT", "the house's part of each buy-in"),
    ("--bounty", "bounty", "AMOUNT", "the bounty's part of each buy-in"),
    ("--rake", "rake_percent", "PERCENT", "the house's share of the gross"),
    ("--addons", "addons", "N", "add-ons sold"),
    ("--addon-price", "addon_price", "AMOUNT", "the price of an add-on"),
    ("--guarantee", "guarantee", "AMOUNT", "the least that the prize pool will be"),
    ("--pool", "pool", "AMOUNT", "the prize pool itself, in place of sales"),
    ("--paid", "paid", "N|N%", "places paid, or their share of the entries (default 15%%)"),
    ("--curve", "curve", "|".join(CURVES), "default balanced"),
    ("--min-cash", "min_cash_multiple", "MULTIPLE", "the least prize, in buy-ins"),
    ("--first-prize", "first_prize", "AMOUNT", "pin first prize"),
    ("--last-prize", "last_prize", "AMOUNT", "pin the last prize"),
    ("--seat-value", "seat_value", "AMOUNT", "pay satellite seats of this value"),
    ("--round", "rounding_unit", "UNIT", "round prizes to this (default 1)"),
    ("--seats-per-table", "seats_per_table", "N", "tiers end where tables break (default 9)"),
    ("--currency", "currency", "CODE", "default USD"),
]
FLAGS = {name: flag for flag, name, _, _ in OPTIONS} | {"weights": "--weights"}


class Command(BaseCommand):
    help = "Work out a prize pool and its payout table. Needs no database."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        for flag, name, placeholder, help_text in OPTIONS:
            parser.add_argument(flag, dest=name, metavar=placeholder, default="", help=help_text)
        parser.add_argument("--weights", nargs="+", default=[], metavar="W", help="one a place")
        parser.add_argument("--csv", type=Path, metavar="FILE", help="write the table as CSV")
        parser.add_argument("--pdf", type=Path, metavar="FILE", help="write the plan as a PDF")
        parser.add_argument("--paper", choices=["a4", "letter"], default="", help="for --pdf")
        parser.add_argument("--json", action="store_true", help="print the pool object")

    def handle(self, *args: Any, **options: Any) -> None:
        texts = {name: str(options[name]) for _, name, _, _ in OPTIONS}
        texts["weights"] = "; ".join(map(str, options["weights"]))
        if texts["weights"] and texts["curve"]:
            raise CommandError("Give --curve or --weights, not both.")
        try:
            answer = forecast(read_scenario(texts))
        except RuleError as error:
            flag = FLAGS.get(error.field)
            raise CommandError(f"{flag}: {error.detail}" if flag else error.detail) from error
        if options["csv"]:
            _write(options["csv"], write_csv(plan_table(answer)))
        if options["pdf"]:
            self._write_pdf(answer, options["pdf"], options["paper"])
        if options["json"]:
            context = {"currency": answer.scenario.currency}
            data = PoolSerializer(pool_object(answer.pool, answer.table), context=context).data
            self.stdout.write(json.dumps(data))
        else:
            self._print(answer)

    def _print(self, answer: Forecast) -> None:
        for label, value in (*headline(answer), *workings(answer)):
            self.stdout.write(f"{label:<30}{value:>16}")
        rows = [("Place", "Prize", "Of the pool", "Pay jump")]
        rows += [(one.places, one.prize, one.percent, one.jump) for one in lines(answer)]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        self.stdout.write("")
        for place, *cells in rows:
            figures = "".join(map(str.rjust, cells, (width + 3 for width in widths[1:])))
            self.stdout.write((place.ljust(widths[0]) + figures).rstrip())
        for warning in (*answer.table.warnings, *answer.advice):
            self.stdout.write(f"\nWarning: {warning}")

    def _write_pdf(self, answer: Forecast, path: Path, paper: str) -> None:
        # Imported here because ReportLab takes longer to load than the rest takes to run.
        from tournaments.web.core.pdf import letterhead
        from tournaments.web.payouts.sheets.payout_sheets import plan_sheet

        printed = plan_sheet(answer, letterhead(Venue(), paper))
        _write(path, printed.content)
        for warning in printed.warnings:
            self.stderr.write(f"Warning: {warning}")


def _write(path: Path, content: bytes) -> None:
    try:
        Path(path).write_bytes(content)
    except OSError as error:
        raise CommandError(f"{path} cannot be written: {error.strerror}.") from error
