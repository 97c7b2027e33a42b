"""Finding each result in a league's spreadsheet, and the date of the night that it belongs to."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from itertools import pairwise

from tournaments.files.columns import Columns, is_total
from tournaments.files.history.results_layout import ABSENT, WIDE, holds, place_in
from tournaments.files.history.sheet_dates import (
    day_comes_first,
    is_date,
    looks_like_date,
    read_date,
)
from tournaments.files.name_lists import is_label
from tournaments.files.questions import OUT
from tournaments.files.worksheet import YEAR, Row, collapse, has_figure
from tournaments.rules.parsing import quoted

MONEY = ("prize", "buyin_cost", "rebuy_cost", "addon_cost", "bounties", "pool")
FIGURES = (*MONEY, "knockouts", "rebuys", "addons", "buyins", "players")
_OF_THE_NIGHT = ("buyin_cost", "players", "pool")
_NOT_WHOLE = "is not a whole date, such as 2026-01-13."


@dataclass(slots=True)
class Result:
    when: str  # the night's date as it is written, or whatever else names the night
    event: str
    name: str  # empty in a row of totals
    place: str
    row: Row
    column: int  # of the place, or of the name where the header has the place
    figures: dict[str, int]  # the column of each
    rank: int = 0


Nights = dict[tuple[str, str], list[Result]]


def find_results(columns: Columns) -> Nights:
    nights: Nights = defaultdict(list)
    for result in _across(columns) if columns.has(*WIDE) else _listed(columns):
        nights[result.when, result.event].append(result)
    return nights


def _name(columns: Columns, row: Row) -> str:
    if columns.has("player") and not columns.has("last_name"):
        return columns.text(row, "player")
    parts = ("first_name", "player", "last_name")
    return collapse(" ".join(columns.text(row, part) for part in parts))


def _listed(columns: Columns) -> Iterator[Result]:
    """A row for each result. A date or an event is often written once, on a row of its own."""
    place = columns.column("place" if columns.has("place") else "points") or 0
    figures = {name: at for name in FIGURES if (at := columns.column(name)) is not None}
    dated, titled = columns.column("date"), columns.column("event")
    when, event, played = _date_above(columns), "", False
    rows = list(columns.rows())
    for row, following in pairwise([*rows, Row(0, ())]):
        name, text, written = _name(columns, row), row.cell(place), row.cell(dated)
        if not (name and place_in(text)):
            if any(map(is_total, row.filled)):
                yield Result(when or event, event, "", "", row, place, figures)
                continue
            heading = next(filter(looks_like_date, row.filled), "") if dated is None else ""
            starts = len(row.filled) == 1 and place_in(following.cell(place)) == 1
            if heading or (starts and dated is None and (played or not when)):
                when, event, played = heading or row.filled[0], "", False
                columns.used[row.number] = "date" if following.cells else OUT
                continue
        if written and written != when and (name or is_date(written)):
            when, event = written, ""
            columns.used[row.number] = ""
        event = row.cell(titled) or event
        if name and not ABSENT.fullmatch(text):
            played = True
            yield Result(when or event, event, name, text, row, place, figures)
        elif name and not text:
            columns.leave_out(row, "it has no place")
        elif place_in(text) and not ABSENT.fullmatch(row.cell(figures.get("prize"))):
            columns.problem(row, "player", "there is a prize but no name.")


def _date_above(columns: Columns) -> str:
    """The date of a sheet that holds one night, from above its header or from its name."""
    if columns.has("date"):
        return ""
    for row in reversed(columns.above):
        if when := next(filter(looks_like_date, row.filled), ""):
            columns.used[row.number] = "date"
            return when
    return columns.sheet.name if looks_like_date(columns.sheet.name) else ""


def _across(columns: Columns) -> Iterator[Result]:
    """Several results to a row, each under a header that gives its night, place or player."""
    wide = [column for column, field in sorted(columns.fields.items()) if field in WIDE]
    games = Counter[str]()

    def night_of(when: str, event: str = "") -> tuple[str, str]:
        games[when] += 1
        return when, event or f"Game {games[when]}" * (games[when] > 1)

    rows, above = [], _date_above(columns) if len(columns.body) == 1 else ""
    for row in columns.rows():
        event = columns.text(row, "event")
        when = columns.text(row, "date") or above or event
        if not when or has_figure(when) or not is_label(when):
            rows.append((row, _name(columns, row), night_of(when or f"row {row.number}", event)))
    games.clear()
    for index, column in enumerate(wide):
        head, field = columns.text(columns.header, column), columns.fields[column]
        figures = _figures_beside(columns, wide, index)
        own_night = night_of(head or f"column {column + 1}") if field == "night" else None
        has_names = holds(columns.body, column) == "name"
        for order, (row, name, night) in enumerate(rows, 1):
            if not (place := columns.text(row, column)):
                continue
            if field == "person":
                name = head
            elif field == "finisher":
                name, place = place, head if place_in(head) else str(index + 1)
            elif has_names and not name:
                name, place = place, columns.text(row, "place") or str(order)
            if not (ABSENT.fullmatch(place) or ABSENT.fullmatch(name)):
                yield Result(*(own_night or night), name, place, row, column, figures)


def _figures_beside(columns: Columns, wide: list[int], index: int) -> dict[str, int]:
    """The figures that follow a column of results belong to it, unless they are the season's."""
    column, end = [*wide, columns.width][index : index + 2]
    repeats, figures = Counter(columns.fields.values()), {}
    by_place = columns.fields[column] == "finisher"
    for at, field in columns.fields.items():
        if field not in FIGURES:
            continue
        if by_place and (place := place_in(columns.header.cell(at))):
            belongs = place == place_in(columns.header.cell(column))
        elif repeats[field] > 1 or wide[0] < at < wide[-1] or (len(wide) == 1 and at > column):
            belongs = column < at < end
        elif by_place and field == "prize" and not index:
            choices = {"winner": "The winner’s", OUT: "Nobody’s: leave it out"}
            asked = "there is one prize for each night. Whose is it?"
            belongs = columns.ask(columns.header, at, "prize", asked, choices) == "winner"
        else:
            belongs = field in _OF_THE_NIGHT and columns.fields[column] != "night"
        if belongs:
            figures[field] = at
    return figures


def dates_of(columns: Columns, firsts: dict[str, Result]) -> dict[str, date]:
    """`firsts` has a result of each night, by whatever the sheet calls that night."""
    day_first = _day_comes_first(columns, [when for when in firsts if is_date(when)])
    days: dict[str, date] = {}
    before = None
    for when, result in firsts.items():
        row, column = result.row, columns.column("date")
        if columns.fields.get(result.column) == "night":
            row, column = columns.header, result.column
        text, day = when, read_date(when, day_first)
        if not day and is_date(when):  # it lacks only its year
            year = before.year if before else _year(columns, row, column, when)
            day = read_date(when, day_first, year)
            if day and before and abs((before - day).days) > 240:  # over the turn of the year
                day = read_date(when, day_first, year + (1 if day < before else -1))
        elif not day:
            asked = "when was this night played?"
            if when not in ("", f"row {row.number}"):
                asked = f"{quoted(when)} {_NOT_WHOLE} When was this night played?"
            text = columns.ask(row, column, f"date {when}".strip(), asked, "date")
            day = read_date(text, day_first)
        if day:
            days[when] = before = day
        elif text:
            columns.problem(row, column, f"{quoted(text)} {_NOT_WHOLE}")
    return days


def _day_comes_first(columns: Columns, texts: list[str]) -> bool:
    """A lone date is read as the venue writes it. Several that fit both orders are asked about."""
    day_first, is_shown = day_comes_first(texts, columns.options.locale)
    if is_shown:
        return day_first
    usual = ("day" if day_first else "month") * (len(texts) == 1)
    asked = f"Dates such as {quoted(texts[0])} can be read two ways. Which comes first?"
    choices = {"day": "The day", "month": "The month"}
    answer = columns.ask(Row(0, ()), None, "date order", asked, choices, usual)
    if usual and answer == usual:
        columns.warnings.add(f"{quoted(texts[0])} was read {usual} first, as the venue writes it.")
    return answer == "day"


def _year(columns: Columns, row: Row, column: int | None, when: str) -> int:
    titles = [columns.sheet.name, *(cell for above in columns.above for cell in above.cells)]
    if len(years := set(YEAR.findall(" ".join(titles)))) == 1 and "/" not in "".join(titles):
        return int(years.pop())
    asked = f"{quoted(when)} is not a whole date. In which year was it?"
    return int(columns.ask(row, column, "year", asked, "year") or 2000)
