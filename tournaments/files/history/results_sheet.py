"""A league's spreadsheet to nights, checked against its own totals and field sizes."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time
from decimal import Decimal
from functools import cache
from zoneinfo import ZoneInfo

from tournaments.files.columns import Columns, is_total
from tournaments.files.headers import field_named, plain
from tournaments.files.history.past_nights import PastNight, PastResult, Person
from tournaments.files.history.results_layout import ABSENT, WIDE, guess_columns, holds, place_in
from tournaments.files.history.sheet_dates import (
    SERIAL,
    day_comes_first,
    looks_like_date,
    read_date,
)
from tournaments.files.payout_cells import Amounts, reads_as
from tournaments.files.questions import OUT
from tournaments.files.who_is_coming import PLAYER_OR_NOT
from tournaments.files.worksheet import YEAR, Row, collapse
from tournaments.rules.limits import MAX_NAME
from tournaments.rules.money import to_minor
from tournaments.rules.names import fold, one_line
from tournaments.rules.parsing import parse_number, quoted

_MONEY = ("prize", "buyin_cost", "rebuy_cost", "addon_cost", "bounties", "pool")
_COUNTS = ("knockouts", "rebuys", "addons", "buyins", "players")
_OF_THE_NIGHT = ("buyin_cost", "players", "pool")
_EVENING = time(19)


@dataclass(slots=True)
class _Result:
    when: str  # the night's date as it is written, or whatever else names the night
    event: str
    name: str
    place: str
    row: Row
    column: int  # of the place, or of the name where the header has the place
    figures: dict[str, int]  # the column of each
    rank: int = 0


Nights = dict[tuple[str, str], list[_Result]]


def read_results(columns: Columns) -> list[PastNight]:
    guess_columns(columns)
    named = columns.has("player", "first_name", "last_name", "nickname")
    if not columns.has(*WIDE) and not (named and columns.has("place", "points")):
        columns.missing("places" if named else "players")
    return [] if columns.stopped else _Sheet(columns).nights()


def _is_date(text: str) -> bool:
    return looks_like_date(text) or bool(SERIAL.fullmatch(text))


class _Sheet:
    def __init__(self, columns: Columns) -> None:
        self.columns, self.options = columns, columns.options
        self.wide = [column for column, field in sorted(columns.fields.items()) if field in WIDE]
        self.number = cache(self._number)
        self.totals: dict[tuple[str, str], Row] = {}  # a night's row of sums
        self.sizes: dict[tuple[str, str], _Result] = {}  # a night's number of players
        self.amounts: dict[str, Amounts] = {}
        for name in _MONEY:
            held = [column for column, field in columns.fields.items() if field == name]
            texts = {row.cell(column) for column in held for row in columns.body}
            self.amounts[name] = Amounts(
                columns, sorted(texts), falling=False, warn=name == "prize"
            )
        self.paid = 0  # in the nights so far
        self.money: dict[tuple[str, str], int] = {}

    def nights(self) -> list[PastNight]:
        nights: Nights = defaultdict(list)
        for result in self._wide_results() if self.wide else self._listed_results():
            nights[result.when, result.event].append(result)
        if self.wide:
            self._keep_players(nights)
        self._rank(nights)
        nights = {key: results for key, results in nights.items() if results}
        days = self._days({when: results[0] for (when, _), results in nights.items()})
        if self.columns.stopped:
            return []
        # A season's totals, or points beside the places, are not imported.
        read = {
            at
            for night in nights.values()
            for one in night
            for at in (one.column, *one.figures.values())
        }
        for column, field in list(self.columns.fields.items()):
            if field in (*_MONEY, *_COUNTS, "points") and column not in read:
                self.columns.take(column, "")
        merged: dict[tuple[date, str], tuple[str, str]] = {}
        for when, event in list(nights):  # One date may be written in two ways.
            if (first := merged.setdefault((days[when], event), (when, event))) != (when, event):
                if self.wide or not _is_date(when):
                    merged[days[when], event or when] = (when, event)
                else:
                    nights[first] += nights.pop((when, event))
        return [self._night(day, title, key, nights[key]) for (day, title), key in merged.items()]

    def _name(self, row: Row) -> str:
        parts = ["first_name", "player", "last_name"]
        if self.columns.has("player") and not self.columns.has("last_name"):
            parts = ["player"]
        return collapse(" ".join(row.cell(self.columns.column(part)) for part in parts))

    def _heading(self) -> str:
        """The date of a sheet that holds one night, from above its header or from its name."""
        for row in reversed(self.columns.above):
            if when := next(filter(looks_like_date, row.filled), ""):
                self.columns.used[row.number] = "date"
                return when
        return self.columns.sheet.name if looks_like_date(self.columns.sheet.name) else ""

    def _listed_results(self) -> Iterator[_Result]:
        """A date or an event is often written once, on its first row or on a row of its own."""
        columns = self.columns
        place = columns.column("place" if columns.has("place") else "points") or 0
        figures = {f: at for f in (*_MONEY, *_COUNTS) if (at := columns.column(f)) is not None}
        dated, titled = columns.column("date"), columns.column("event")
        when, event = "" if dated is not None else self._heading(), ""
        rows = list(columns.rows())
        for row, following in zip(rows, [*rows[1:], Row(0, ())], strict=True):
            name, text = self._name(row), row.cell(place)
            placed = bool(name and place_in(text))
            if not placed and any(map(is_total, row.filled)):
                self.totals[when, event] = row
                continue
            written = row.cell(dated)
            if not placed and dated is None and len(row.filled) < 3:
                written = next(filter(looks_like_date, row.filled), "")
                if not written and len(row.filled) == 1 and place_in(following.cell(place)) == 1:
                    fresh = columns.used.get(row.number - 1) != "date"
                    written = (
                        row.filled[0]
                        if (fresh and any(not v for v in columns.used.values())) or not when
                        else ""
                    )
            if written and written != when and (name or dated is None or _is_date(written)):
                when, event = written, ""
                columns.used[row.number] = "" if dated is not None else "date"
            event = row.cell(titled) or event
            if name and not ABSENT.fullmatch(text) and columns.used.get(row.number) != "date":
                yield _Result(when or event, event, name, text, row, place, figures)
            elif name and not text and row.number not in columns.used:
                columns.leave_out(row, "it has no place")
            elif (
                not name
                and place_in(text)
                and any(row.cell(c) for c in figures.values())
                and len(row.filled) > 2
            ):
                columns.problem(row, "player", "there is a result but no name.")

    def _wide_results(self) -> Iterator[_Result]:
        columns, header = self.columns, self.columns.header
        games: dict[str, int] = defaultdict(int)
        of_row = {}
        for row in columns.rows():
            when = columns.text(row, "date") or columns.text(row, "event")
            games[when] += 1
            event = columns.text(row, "event") or f"Game {games[when]}" * (games[when] > 1)
            if not (when and is_total(when)):
                of_row[row] = (when or f"row {row.number}", event)
        games.clear()
        for index, column in enumerate(self.wide):
            head, field = collapse(header.cell(column)), columns.fields[column]
            figures = self._figures_of(index)
            games[head] += 1
            by_name = field == "night" and holds(columns.body, column) == "name"
            for order, (row, night) in enumerate(of_row.items(), 1):
                name, place = self._name(row), row.cell(column)
                if field == "night":
                    night = (
                        head or f"column {column + 1}",
                        f"Game {games[head]}" * (games[head] > 1),
                    )
                if by_name and not name:
                    name, place = place, columns.text(row, "place") or str(order)
                elif field == "finisher":
                    name, place = place, head if place_in(head) else str(index + 1)
                elif field == "person":
                    name = head
                if not (ABSENT.fullmatch(place) or ABSENT.fullmatch(name)):
                    yield _Result(*night, collapse(name), place, row, column, figures)

    def _figures_of(self, index: int) -> dict[str, int]:
        """The figures beside a column of results belong to it, unless they are the season's."""
        fields, header, column = self.columns.fields, self.columns.header, self.wide[index]
        end = (self.wide[index + 1 :] or [self.columns.width])[0]
        figures = {}
        for at, field in sorted(fields.items()):
            if field not in (*_MONEY, *_COUNTS):
                continue
            if fields[column] == "finisher" and (place := place_in(header.cell(at))):
                belongs = place == place_in(header.cell(column))
            elif (
                list(fields.values()).count(field) > 1 or at < self.wide[-1] > 0 < at - self.wide[0]
            ):
                belongs = column < at < end
            else:
                belongs = field in _OF_THE_NIGHT and fields[column] != "night"
            if belongs:
                figures[field] = at
        return figures

    def _keep_players(self, nights: Nights) -> None:
        """Among the players of a wide sheet may be a line of sums, of venues or of field sizes."""
        lines: dict[str, list[_Result]] = defaultdict(list)
        for results in nights.values():
            for result in results:
                lines[result.name].append(result)
        labels = {
            name
            for name in lines
            if is_total(name) or field_named("history", name) or plain(name) in ("average", "count")
        }
        names = [name for name in lines if name not in labels]
        for name in names[:1] + names[-2:]:
            line = lines[name]
            if self.columns.fields[line[0].column] != "finisher" and self._is_no_player(
                line, nights, labels
            ):
                asked = f"{quoted(name)} has figures that do not fit the places. Is it a player?"
                if (
                    self.columns.ask(
                        line[0].row, line[0].column, f"name {plain(name)}", asked, PLAYER_OR_NOT
                    )
                    != "player"
                ):
                    labels.add(name)
        if labels:
            self.columns.warnings.add(
                f"These rows are not players: {', '.join(sorted(labels))[:200]}."
            )
        for name in labels:
            for result in lines[name]:
                nights[result.when, result.event].remove(result)
                self.columns.dropped.add((result.row.number, result.column))
                if field_named("history", name) == "players" or plain(name) == "players":
                    self.sizes[result.when, result.event] = result

    def _is_no_player(self, line: list[_Result], nights: Nights, labels: set[str]) -> bool:
        """The others' places are complete on every night, and this line's only spoil them."""
        for result in line:
            night = nights[result.when, result.event]
            others = [
                place_in(one.place) for one in night if one is not result and one.name not in labels
            ]
            own = place_in(result.place)
            if (
                not (others and _is_ranking(others))
                or own == len(others) + 1
                or (own and own < len(others))
            ):
                return False
        return len(line) > 1 or len(nights) == 1

    def _number(self, text: str) -> Decimal | None:
        locale = self.options.locale
        return (
            parse_number(text, locale)
            if reads_as(lambda t: parse_number(t, locale), text)
            else None
        )

    def _rank(self, nights: Nights) -> None:
        columns = self.columns
        by_points = self._are_points(nights)
        for results in nights.values():
            for result in results:
                result.rank = place_in(result.place)
            if by_points:
                scores = sorted((self.number(one.place) or 0 for one in results), reverse=True)
                ranks = {score: rank for rank, score in reversed(list(enumerate(scores, 1)))}
                for result in results:
                    result.rank = ranks.get(self.number(result.place) or 0, 0) * bool(
                        self.number(result.place)
                    )
            last = 1 + max([sum(bool(one.rank) for one in results), *(one.rank for one in results)])
            for result in [one for one in results if not one.rank]:
                asked = f"{quoted(result.place)} is not a place. What does it mean?"
                choices = {OUT: "They did not play", "last": "They played, and came last"}
                if (
                    columns.ask(result.row, result.column, f"place {result.place}", asked, choices)
                    == "last"
                ):
                    result.rank = last
                else:
                    results.remove(result)
                    columns.dropped.add((result.row.number, result.column))

    def _are_points(self, nights: Nights) -> bool:
        columns = self.columns
        results = [one for night in nights.values() for one in night]
        if (
            not results
            or columns.has("finisher")
            or columns.stopped
            or (columns.has("place") and not self.wide)
        ):
            return False
        sums: dict[Row, Decimal] = defaultdict(Decimal)
        for result in results:
            sums[result.row] += self.number(result.place) or 0
        totals = [
            column
            for column in range(columns.width)
            if column not in self.wide
            and sum(self.number(row.cell(column)) == total for row, total in sums.items()) * 4
            > len(sums) * 3
        ]
        places = [
            [place_in(one.place) for one in night if self.number(one.place) or place_in(one.place)]
            for night in nights.values()
            if night
        ]
        odd = [night for night in places if not _is_ranking(night)]
        titles = " ".join([columns.sheet.name, *(c for row in columns.above for c in row.cells)])
        if not self.wide:
            cause = "there are points, and no places."
        elif totals and columns.has("night") and len(places) > 1:
            cause = (
                f"the cells add up to {columns.name(totals[0])}, so they are points, not places."
            )
        elif len(odd) * 2 > len(places) or any(1 not in night or 0 in night for night in odd):
            cause = "the figures do not run 1, 2, 3, and a sheet needs places and not points."
        elif re.search(r"(?i)\b(points|pts|punkte)\b", titles):
            cause = "the title speaks of points."
        else:
            return False
        choices = {"points": "Points: the most is first", "places": "Places: 1 is first"}
        answer = columns.ask(
            results[0].row, results[0].column, "cells", f"{cause} What are they?", choices
        )
        return answer != "places"

    def _days(self, firsts: dict[str, _Result]) -> dict[str, date]:
        columns, days = self.columns, dict[str, date]()
        written = [when for when in firsts if _is_date(when)]
        day_first, shown = day_comes_first(written, self.options.locale)
        if not shown:
            usual = "day" if day_first else "month"
            asked = f"Dates such as {quoted(written[0])} can be read two ways. Which comes first?"
            choices = {"day": "The day", "month": "The month"}
            answer = columns.ask(
                Row(0, ()), None, "date order", asked, choices, usual * (len(written) == 1)
            )
            day_first = answer == "day"
            if len(written) == 1 and answer == usual:
                columns.warnings.add(
                    f"{quoted(written[0])} was read {usual} first, as the venue writes dates."
                )
        year, before = 0, None
        for when, result in firsts.items():
            in_header = columns.fields.get(result.column) == "night"
            row, at = (
                (columns.header, result.column)
                if in_header
                else (result.row, columns.column("date"))
            )
            day = read_date(when, day_first)
            if not day and when in written:
                year = year or self._year(row, at, when)
                day = read_date(when, day_first, year or 2000)
                if day and before and (before - day).days > 180:  # from December into January
                    year += 1
                    day = read_date(when, day_first, year)
            elif not day:
                asked = (
                    f"{quoted(when)} is not a whole date, such as 2026-01-13."
                    if when
                    else "the date is missing."
                )
                key = f"date {when}".strip()
                typed = columns.ask(row, at, key, f"{asked} When was this night played?", "date")
                if not (day := read_date(typed, day_first)) and typed:
                    columns.problems.add(
                        f"{quoted(typed)} is not a whole date, such as 2026-01-13."
                    )
            if day:
                days[when], before, year = (
                    day,
                    day,
                    year and day.year if when not in written else day.year,
                )
            elif not columns.stopped:
                columns.problem(row, at, f"{quoted(when)} is not a whole date, such as 2026-01-13.")
        return days

    def _year(self, row: Row, column: int | None, when: str) -> int:
        titles = " ".join(
            [self.columns.sheet.name, *(c for r in self.columns.above for c in r.cells)]
        )
        if len(years := set(YEAR.findall(titles))) == 1:
            return int(years.pop())
        asked = f"{quoted(when)} is not a whole date. In which year was it?"
        return int(self.columns.ask(row, column, "year", asked, "year") or 2000)

    def _figure(self, row: Row, column: int, name: str) -> Decimal | int:
        """Money in minor units, or a count."""
        text = row.cell(column)
        if ABSENT.fullmatch(text):
            return 0
        if name in _MONEY:
            if (name, text) not in self.money:
                amount = self.amounts[name].read(row, column)
                self.money[name, text] = to_minor(amount or Decimal(0), self.amounts[name].currency)
            return self.money[name, text]
        count = self.number(text)
        if plain(text) in ("yes", "y", "no", "n") and name in ("rebuys", "addons"):
            return int(text[0] in "yY")
        if count is None or not 0 <= count <= 100_000 or (name != "knockouts" and count % 1):
            self.columns.problem(row, column, f"{quoted(text)} is not a number of {name}.")
            return 0
        return count

    def _night(
        self, day: date, title: str, key: tuple[str, str], found: list[_Result]
    ) -> PastNight:
        columns, results, seen = self.columns, [], dict[str, int]()
        stated = 0
        for one in sorted(found, key=lambda one: one.rank):
            columns.used[one.row.number] = ""
            name = one_line(one.name)[:MAX_NAME]
            result = PastResult(Person(fold(name), name), one.rank)
            if result.person.key in seen:
                cause = f"{quoted(name)} already has a place on {day}, in row {seen[result.person.key]}."
                columns.problem(
                    one.row,
                    one.column,
                    f"{cause} Tell namesakes apart, or name each game in an Event column.",
                )
            seen[result.person.key] = one.row.number
            for field, column in one.figures.items():
                figure = self._figure(one.row, column, field)
                if field == "players":
                    stated = max(stated, int(figure))
                elif field == "buyins":
                    result.reentries = max(int(figure) - 1, 0)
                elif field != "pool":
                    setattr(result, field, float(figure) if field == "knockouts" else int(figure))
            result.rebuys = result.rebuys or int(bool(result.rebuy_cost))
            result.addons = result.addons or int(bool(result.addon_cost))
            results.append(result)
        first = found[0]
        if results[0].place != 1:
            columns.problem(
                first.row,
                first.column,
                f"nobody came first on {day}. Give the winner, and give places and not points.",
            )
        elif not _is_ranking([result.place for result in results]):
            columns.warnings.add(
                f"The places of {day} have gaps or overlaps. They are kept as given."
            )
        players, prizes = max(len(results), results[-1].place), sum(one.prize for one in results)
        self.paid += prizes
        if size := self.sizes.get(key):
            stated = int(self._figure(size.row, size.column, "players"))
        if 0 < stated < players:
            columns.check_sum(
                first.row, "players", f"{day} had {stated} players, but has places for {players}."
            )
        if (total := self.totals.get(key)) and (column := first.figures.get("prize")) is not None:
            columns.used[total.number] = "check"
            # The last total may be that of the whole sheet.
            if self._figure(total, column, "prize") not in (0, prizes, self.paid):
                columns.check_sum(
                    total,
                    column,
                    f"the prizes of {day} do not add up to {quoted(total.cell(column))}.",
                )
        pool = (
            self._figure(first.row, first.figures["pool"], "pool") if "pool" in first.figures else 0
        )
        title = one_line(f"Night {title}" if title.isdecimal() else title)[:MAX_NAME]
        return PastNight(
            key=f"{day} {fold(title)}",
            file="",
            name=title or f"Night of {day.day} {day:%b %Y}",
            starts_at=datetime.combine(day, _EVENING, ZoneInfo(self.options.time_zone)).isoformat(),
            results=results,
            players=max(players, stated),
            pool=int(pool) if prizes and pool else prizes,
            paid_places=max((result.place for result in results if result.prize), default=0),
        )


def _is_ranking(places: list[int]) -> bool:
    """1, 2, 3, or with ties 1, 2, 2, 4."""
    ordered = sorted(places)
    return all(place in (at + 1, ordered[at - 1] if at else 1) for at, place in enumerate(ordered))
