"""A league's spreadsheet: a row for each result, or a column for each night."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime, time
from typing import NamedTuple
from zoneinfo import ZoneInfo

from tournaments.files.history.past_nights import PastNight, PastResult, Person
from tournaments.files.history.sheet_dates import DateReader, looks_like_date
from tournaments.files.worksheet import HEAD_ROWS, Row, Worksheet, column_letter
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.limits import MAX_NAME
from tournaments.rules.names import fold, one_line
from tournaments.rules.parsing import parse_amount, parse_number, parse_places, quoted

_HEADERS = {
    "date": "date|day|played|played on|event date|game date|datum|fecha|data",
    "player": "player|name|player name|full name|players|spieler|joueur|nom|jugador|nombre|nome",
    "first": "first name|firstname|first|vorname|prenom",
    "last": "last name|lastname|surname|last|nachname",
    "place": "place|position|pos|finish|finishing (position|place)|placing|platz|puesto|posicion",
    "rank": "rank|rang",
    "event": "event|event name|tournament|game|night|week|turnier",
    "prize": "prize|prizes|winnings|won|payout|gewinn|premio",
    "knockouts": "knockouts?|kos?|k o s?|hits|eliminations",
    "buyin_cost": "buy ?in",
    "rebuys": "re ?buys?",
}
_ABSENT = re.compile(r"[-–—./0x$€£ ]*|n/?a|dnp|dns|abs(ent)?", re.IGNORECASE)
_SUMMARY = re.compile(
    r"(?:(?:totals?|sum|average|players|entries|entrants|count|field|pot|size|number|of) ?)+:?"
)
_EVENING = time(19)


class Cell(NamedTuple):
    row: Row
    column: int

    @property
    def text(self) -> str:
        return self.row.cell(self.column)

    def refuse(self, cause: str) -> RuleError:
        return invalid(
            "file", f"Row {self.row.number}, column {column_letter(self.column)}: {cause}"
        )


@dataclass
class SheetReader:
    file: str
    currency: str
    locale: str
    time_zone: str
    warnings: list[str] = field(default_factory=list)

    def nights(self, sheet: Worksheet) -> list[PastNight] | None:
        """None if the sheet has neither layout."""
        for index, header in enumerate(sheet.rows[:HEAD_ROWS]):
            body, found = sheet.rows[index + 1 :], _fields(header)
            dated = [at for at, cell in enumerate(header.cells) if looks_like_date(cell)]
            named = "player" in found or {"first", "last"} <= found.keys()
            if named and "date" in found and found.keys() & {"place", "rank"}:
                return self._by_row(header, body, found)
            if dated and dated[0] > 0 and (named or (len(dated) > 1 and not header.cell(0))):
                return self._by_column(header, body, found if named else {"player": 0}, dated)
        return None

    def _by_row(self, header: Row, body: list[Row], found: dict[str, int]) -> list[PastNight]:
        place = found.get("place", found.get("rank", 0))
        rows = [row for row in body if row.cells != header.cells]
        rows = [r for r in rows if _name(r, found) or looks_like_date(r.cell(found["date"]))]
        dates = self._dates([Cell(row, found["date"]) for row in rows if row.cell(found["date"])])
        nights: dict[tuple[date, str], list[tuple[Cell, PastResult]]] = defaultdict(list)
        day, title, unplaced = None, "", []
        for row in rows:
            # A date or an event is often written once, on its first row or on a row of its own.
            if (written := dates.get(row.cell(found["date"]), day)) != day:
                day, title = written, ""
            title = row.cell(found.get("event")) or title
            if not (name := _name(row, found)) or _ABSENT.fullmatch(row.cell(place)):
                unplaced += [str(row.number)] if name and not row.cell(place) else []
                continue
            if day is None:
                raise Cell(row, found["date"]).refuse("the date is missing.")
            result = PastResult(_person(name), _place(Cell(row, place)))
            self._add_figures(result, row, found)
            nights[day, title].append((Cell(row, place), result))
        if unplaced:
            self.warnings.append(f"Rows with no place are left out: {', '.join(unplaced[:20])}.")
        self._warn_of_unread(header, set(found.values()))
        return [self._night(*night, results) for night, results in nights.items()]

    def _by_column(
        self, header: Row, body: list[Row], found: dict[str, int], dated: list[int]
    ) -> list[PastNight]:
        dates = self._dates([Cell(header, column) for column in dated])
        rows = [row for row in body if _name(row, found) and row.cells != header.cells]
        if sums := {
            row: name for row in rows if _SUMMARY.fullmatch(fold(name := _name(row, found)))
        }:
            rows = [row for row in rows if row not in sums]
            self.warnings.append(f"These rows are not players: {', '.join(sums.values())[:200]}.")
        nights, seen = [], defaultdict[date, int](int)
        for column in dated:
            cells = [Cell(row, column) for row in rows if not _ABSENT.fullmatch(row.cell(column))]
            results = [(c, PastResult(_person(_name(c.row, found)), _place(c))) for c in cells]
            day = dates[header.cell(column)]
            seen[day] += 1
            if results:
                nights.append(self._night(day, f"Game {seen[day]}" * (seen[day] > 1), results))
        names = {found.get(name) for name in ("player", "first", "last")}
        self._warn_of_unread(header, {*dated, *names})
        return nights

    def _add_figures(self, result: PastResult, row: Row, found: dict[str, int]) -> None:
        for name in found.keys() & {"prize", "buyin_cost", "knockouts", "rebuys"}:
            cell = Cell(row, found[name])
            if _ABSENT.fullmatch(cell.text):
                continue
            try:
                if name in ("prize", "buyin_cost"):
                    setattr(result, name, parse_amount(cell.text, self.currency, self.locale))
                    continue
                count = parse_number(cell.text, self.locale)
            except RuleError as error:
                raise cell.refuse(error.detail) from None
            if not 0 <= count <= 10_000 or (name == "rebuys" and count != int(count)):
                raise cell.refuse(f"{quoted(cell.text)} is not a number of {name}.")
            setattr(result, name, int(count) if name == "rebuys" else float(count))

    def _dates(self, cells: Sequence[Cell]) -> dict[str, date]:
        reader, dates = DateReader([cell.text for cell in cells], self.locale), {}
        for cell in {cell.text: cell for cell in reversed(cells)}.values():
            if not (day := reader.read(cell.text)):
                raise cell.refuse(f"{quoted(cell.text)} is not a whole date, such as 2026-01-13.")
            dates[cell.text] = day
        self.warnings += [reader.warning] if reader.warning else []
        return dates

    def _night(self, day: date, title: str, rows: list[tuple[Cell, PastResult]]) -> PastNight:
        seen: dict[str, int] = {}
        for cell, result in rows:
            if (first := seen.setdefault(result.person.key, cell.row.number)) != cell.row.number:
                raise cell.refuse(
                    f"{quoted(result.person.name)} already has a place on {day}, in row {first}. "
                    "Tell namesakes apart, or name each game in an Event column."
                )
        results = sorted((result for _, result in rows), key=lambda result: result.place)
        if results[0].place != 1:
            raise rows[0][0].refuse(
                f"nobody came first on {day}. Give the winner, and give places and not points."
            )
        if any(_misplaced(results)):
            self.warnings.append(
                f"The places of {day} have gaps or overlaps. They are kept as given."
            )
        title = one_line(f"Night {title}" if title.isdecimal() else title)[:MAX_NAME]
        return PastNight(
            key=f"{day} {fold(title)}",
            file=self.file,
            name=title or f"Night of {day.day} {day:%b %Y}",
            starts_at=datetime.combine(day, _EVENING, ZoneInfo(self.time_zone)).isoformat(),
            results=results,
            players=max(len(results), results[-1].place),
            pool=sum(result.prize for result in results),
            paid_places=max((result.place for result in results if result.prize), default=0),
        )

    def _warn_of_unread(self, header: Row, read: set[int | None] | set[int]) -> None:
        if others := [quoted(c) for at, c in enumerate(header.cells) if c and at not in read]:
            self.warnings.append(f"These columns are not read: {', '.join(others[:12])}.")


def _fields(header: Row) -> dict[str, int]:
    found: dict[str, int] = {}
    for column, cell in enumerate(header.cells):
        words = " ".join(re.findall(r"[^\W\d]+", fold(re.sub(r"\(.*", "", cell[:60]))))
        for name, pattern in _HEADERS.items():
            if re.fullmatch(pattern, words) and not looks_like_date(cell):
                found.setdefault(name, column)
    return found


def _name(row: Row, found: dict[str, int]) -> str:
    parts = ["player"] if "player" in found and "last" not in found else ["first", "player", "last"]
    return one_line(" ".join(row.cell(found.get(part)) for part in parts))[:MAX_NAME]


def _person(name: str) -> Person:
    return Person(fold(name), name)


def _place(cell: Cell) -> int:
    """A tie may be written T2, =2 or 2-3."""
    with suppress(RuleError):
        return parse_places(re.sub(r"(?i)^(?:t-?|=)|[=t]$(?<!st)", "", cell.text))[0]
    raise cell.refuse(f"{quoted(cell.text)} is not a place. Give places, and not points.")


def _misplaced(results: list[PastResult]) -> Iterator[bool]:
    for index, result in enumerate(results):
        yield result.place not in (index + 1, results[max(index - 1, 0)].place)
