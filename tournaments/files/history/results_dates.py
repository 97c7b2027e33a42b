"""The date of each night in a sheet of results. What the sheet does not say is asked."""

from datetime import date

from tournaments.files.columns import Columns
from tournaments.files.history.results_cells import Result
from tournaments.files.history.sheet_dates import day_comes_first, is_date, read_date
from tournaments.files.worksheet import YEAR, Row
from tournaments.rules.parsing import quoted

_NOT_WHOLE = "is not a whole date, such as 2026-01-13."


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
