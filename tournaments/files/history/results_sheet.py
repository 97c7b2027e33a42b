"""A league's spreadsheet to nights, with its figures checked against its totals and field sizes."""

import re
from datetime import date, datetime, time
from decimal import Decimal
from zoneinfo import ZoneInfo

from tournaments.files.columns import NO, YES, Columns
from tournaments.files.headers import field_named, plain
from tournaments.files.history.past_nights import PastNight, PastResult, Person
from tournaments.files.history.results_cells import FIGURES, MONEY, Result, dates_of, find_results
from tournaments.files.history.results_checks import (
    games_in,
    is_field_size,
    is_ranking,
    number_in,
    rank,
    take_out_sums,
)
from tournaments.files.history.results_layout import ABSENT, WIDE, guess_columns
from tournaments.files.history.sheet_dates import is_date
from tournaments.files.payout_cells import Amounts
from tournaments.files.worksheet import Row
from tournaments.rules.limits import MAX_ENTRIES, MAX_NAME
from tournaments.rules.money import to_minor
from tournaments.rules.names import fold, one_line
from tournaments.rules.parsing import quoted

_ENTRANTS = "(?:players|runners|entries|entrants)"
_FIELD_SIZE = re.compile(rf"(?i)\b(\d\d?\d?\d?) {_ENTRANTS}\b(?!:)|{_ENTRANTS}:? (\d\d?\d?\d?)$")
_EVENING = time(19)


def read_results(columns: Columns) -> list[PastNight]:
    guess_columns(columns)
    named = columns.has("player", "first_name", "last_name")
    if not columns.has(*WIDE) and not (named and columns.has("place", "points")):
        columns.missing("places" if named else "players")
    if columns.stopped:
        return []
    found = find_results(columns)
    sums = take_out_sums(columns, found)
    rank(columns, found)
    days = dates_of(columns, {when: night[0] for (when, _), night in found.items() if night})
    if columns.stopped:
        return []
    # One date may be written in two ways, and two nights with no date may be given the same one.
    nights: dict[tuple[date, str], tuple[list[Result], list[Result]]] = {}
    for (when, title), results in found.items():
        if results:
            apart = (days[when], title) in nights and (columns.has(*WIDE) or not is_date(when))
            night = nights.setdefault((days[when], when if apart else title), ([], []))
            night[0].extend(results)
            night[1].extend(sums[when, title])
    # A season's totals, or points beside the places, are not imported.
    read = {at for night in found.values() for r in night for at in (r.column, *r.figures.values())}
    for column, field in list(columns.fields.items()):
        if field in (*FIGURES, "points") and column not in read:
            columns.take(column, "")
    reader, past = _NightReader(columns), []
    for (day, title), (results, checks) in nights.items():
        games = games_in(results)
        for number, game in enumerate(games, 1):
            name = f"{title} Game {number}".strip() if number > 1 else title
            past.append(reader.night(day, name, game, checks if len(games) == 1 else []))
    return past


class _NightReader:
    def __init__(self, columns: Columns) -> None:
        self.columns = columns
        self.zone = ZoneInfo(columns.options.time_zone)
        self.paid = 0  # The prizes of all the nights that have been read.
        self.money: dict[tuple[str, str], int] = {}  # Amounts repeat, so each is parsed once.
        self.amounts = {}
        for name in MONEY:
            held = [column for column, field in columns.fields.items() if field == name]
            texts = sorted({row.cell(column) for column in held for row in columns.body})
            self.amounts[name] = Amounts(columns, texts, falling=False, warn=name == "prize")

    def night(self, day: date, title: str, found: list[Result], sums: list[Result]) -> PastNight:
        columns, first = self.columns, found[0]
        results = self._results(day, found)
        for row in () if "buyin_cost" in first.figures else columns.above:
            # A line such as "Buy-in: 20" above the header holds for everyone.
            if len(row.filled) == 2 and field_named("history", row.filled[0]) == "buyin_cost":
                columns.used[row.number] = "buyin_cost"
                for result in results:
                    result.buyin_cost = int(self._figure(row, len(row.cells) - 1, "buyin_cost"))
        if results[0].place != 1:
            advice = "Give the winner, and give places and not points."
            columns.problem(first.row, first.column, f"nobody came first on {day}. {advice}")
        elif not is_ranking([result.place for result in results]):
            columns.warnings.add(
                f"The places of {day} have gaps or overlaps. They are kept as given."
            )
        prizes = sum(result.prize for result in results)
        self.paid += prizes
        if prizes and not results[0].prize and "prize" in first.figures:
            cause = f"on {day} the winner has no prize, but others do."
            columns.check_sum(first.row, first.figures["prize"], cause)
        players = max(len(results), results[-1].place)
        stated: dict[str, Decimal | int] = {"players": 0, "pool": 0}
        for name in stated.keys() & first.figures.keys():
            stated[name] = max(self._figure(one.row, first.figures[name], name) for one in found)
        # The lines above the header speak of the first night, if each night has its own heading.
        is_first = first.row in columns.body[:1] and not columns.has("date", *WIDE)
        for row in (first.row._replace(cells=(first.when,)), *columns.above * is_first):
            if said := _FIELD_SIZE.search(row.line):
                stated["players"] = int(said[1] or said[2])
                columns.used.setdefault(row.number, "players")
        for one in sums:
            if is_field_size(one.name):
                stated["players"] = self._figure(one.row, one.column, "players")
                columns.used[one.row.number] = "check" * columns.has("night")
                columns.dropped.discard((one.row.number, one.column))
            elif not one.name and (column := one.figures.get("prize")) is not None:
                columns.used[one.row.number] = "check"
                # The last total may be that of the whole sheet.
                if self._figure(one.row, column, "prize") not in (0, prizes, self.paid):
                    cause = f"the prizes of {day} do not add up to {quoted(one.row.cell(column))}."
                    columns.check_sum(one.row, column, cause)
        if 0 < (size := int(stated["players"])) < players:
            cause = f"{day} had {size:,} players, but has places for {players:,}."
            columns.check_sum(first.row, "players", cause)
        title = one_line(f"Night {title}" if title.isdecimal() else title)[:MAX_NAME]
        return PastNight(
            key=f"{day} {fold(title)}",
            file="",
            name=title or f"Night of {day.day} {day:%b %Y}",
            starts_at=datetime.combine(day, _EVENING, self.zone).isoformat(),
            results=results,
            players=max(players, size),
            pool=prizes and int(stated["pool"] or prizes),
            paid_places=max((result.place for result in results if result.prize), default=0),
        )

    def _results(self, day: date, found: list[Result]) -> list[PastResult]:
        columns, results, rows = self.columns, dict[str, PastResult](), dict[str, int]()
        for one in sorted(found, key=lambda one: one.rank):
            columns.used[one.row.number] = ""
            name = one.name[:MAX_NAME]
            if (key := fold(name)) in results:
                asked = f"{quoted(name)} already has a place on {day}, in row {rows[key]}."
                choices = {"same": "The same player, who re-entered", "different": "A namesake"}
                asked, about = f"{asked} Who is this?", f"row {one.row.number}"
                if columns.ask(one.row, one.column, about, asked, choices) == "same":
                    results[key].reentries += 1
                else:
                    name = f"{name[: MAX_NAME - 12]} (row {one.row.number})"
                    key = fold(name)
            result = results.setdefault(key, PastResult(Person(key, name), one.rank))
            rows.setdefault(key, one.row.number)
            for field, column in one.figures.items():
                figure = self._figure(one.row, column, field)
                if field == "buyins":
                    result.reentries += max(int(figure) - 1, 0)
                elif field == "knockouts":
                    result.knockouts += float(figure)
                elif figure and field not in ("players", "pool"):
                    setattr(result, field, getattr(result, field) + int(figure))
            # A sum of money does not say how many were bought, only that one was.
            result.rebuys = result.rebuys or int(result.rebuy_cost > 0)
            result.addons = result.addons or int(result.addon_cost > 0)
        return list(results.values())

    def _figure(self, row: Row, column: int, name: str) -> Decimal | int:
        """Money in minor units, or a count."""
        text = row.cell(column)
        if name in ("rebuys", "addons") and (word := plain(text) or text) in (*YES, *NO, "no"):
            return int(word in YES)
        if ABSENT.fullmatch(text):
            return 0
        if name in MONEY:
            if (name, text) not in self.money:
                amount = self.amounts[name].read(row, column) or Decimal(0)
                self.money[name, text] = to_minor(amount, self.amounts[name].currency)
            return self.money[name, text]
        count = number_in(text, self.columns.options.locale)
        if count is None or not 0 <= count <= MAX_ENTRIES or (name != "knockouts" and count % 1):
            self.columns.problem(row, column, f"{quoted(text)} is not a number of {name}.")
            return 0
        return count
