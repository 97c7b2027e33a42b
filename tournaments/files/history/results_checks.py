"""Checking a sheet of results against itself: who is a player, and what is a place."""

import re
from collections import defaultdict
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache

from tournaments.files.columns import Columns, is_total
from tournaments.files.headers import field_named, plain
from tournaments.files.history.results_cells import Nights, Result
from tournaments.files.history.results_layout import WIDE, place_in
from tournaments.files.name_lists import has_capitals, is_odd_name
from tournaments.files.questions import OUT
from tournaments.files.worksheet import HEAD_ROWS, Row, parsed
from tournaments.rules.parsing import parse_number, quoted

_MERIT = re.compile(r"(?i)tot|sum|gesamt|p(oin|unk)?t[se]|score|(best|top) \d|win|won")
_BETWEEN_NAMES = re.compile(r"[/&+]| and ")


@lru_cache(maxsize=4096)
def number_in(text: str, locale: str) -> Decimal | None:
    return parsed(lambda cell: parse_number(cell, locale), text)


def is_ranking(places: list[int]) -> bool:
    """1, 2, 3, or with ties 1, 2, 2, 4."""
    ordered = sorted(places)
    return all(place in (at + 1, ordered[at - 1] if at else 1) for at, place in enumerate(ordered))


def take_out_sums(columns: Columns, nights: Nights) -> dict[tuple[str, str], list[Result]]:
    """Leaves only players in `nights`. Gives each night's totals and field sizes."""
    lines: dict[str, list[Result]] = defaultdict(list)
    for results in nights.values():
        for result in results:
            lines[result.name].append(result)
    others = {name for name, line in lines.items() if _is_plainly_no_player(name, line)}
    names = [name for name in lines if name not in others]
    edges = names[:1] + names[-2:] if columns.has("night", "person") else []
    capitals = has_capitals(names[:HEAD_ROWS])
    is_crowded = sum(map(len, nights.values())) > 2 * len(nights)
    # The last row is judged first: while field sizes count as places, a player looks out of place.
    for name in names[-1:] + names[:-1]:
        line, choices = lines[name], {"player": "A player", OUT: "Not a player: leave it out"}
        if _BETWEEN_NAMES.search(name):
            cause, choices["tie"] = "may be more than one name", "Players who share the place"
        elif is_odd_name(name, capitals):
            cause = "does not look like a name"
        elif (name in edges and _spoils(line, nights, others)) or (
            is_crowded and _is_alone(line, nights)
        ):
            cause = "does not fit the other results"
        else:
            continue
        asked = f"{quoted(name)} {cause}. What is it?"
        column = "player" if columns.has("player") else line[0].column
        answer = columns.ask(line[0].row, column, f"name {plain(name)}", asked, choices)
        sharers = [one.strip() for one in _BETWEEN_NAMES.split(name.partition("(")[0])]
        sharers = [one for one in sharers if one] or [name]
        for result in line if answer == "tie" else ():
            result.name = sharers[0]
            nights[result.when, result.event] += [replace(result, name=one) for one in sharers[1:]]
        if answer in ("", OUT):
            others.add(name)
    if not columns.stopped and (said := ", ".join(sorted(others - {""}))[:200]):
        columns.warnings.add(f"These rows are not players: {said}.")
    sums = {}
    for key, results in nights.items():
        sums[key] = [result for result in results if result.name in others]
        nights[key] = [result for result in results if result.name not in others]
        columns.dropped |= {(one.row.number, one.column) for one in sums[key] if one.name}
    return sums


def is_field_size(name: str) -> bool:
    return plain(name) == "players" or field_named("history", name) == "players"


def _is_plainly_no_player(name: str, line: list[Result]) -> bool:
    if not name or is_total(name) or is_field_size(name) or plain(name) in ("pot", "average"):
        return True
    return not any(place_in(result.place) for result in line) and bool(field_named("history", name))


def _is_alone(line: list[Result], nights: Nights) -> bool:
    """A word such as "Snow" may stand where the winner of a night that was not played would."""
    return len(line) == len(nights[line[0].when, line[0].event]) == 1


def _spoils(line: list[Result], nights: Nights, not_players: set[str]) -> bool:
    """Whether the others' places are complete without this row, on each of its nights."""
    for result in line:
        night = nights[result.when, result.event]
        others = [place_in(r.place) for r in night if r is not result and r.name not in not_players]
        own = place_in(result.place)
        if not (others and is_ranking(others)) or own == len(others) + 1 or 0 < own < len(others):
            return False
    return len(line) > 1 or len(nights) == 1


def rank(columns: Columns, nights: Nights) -> None:
    """Gives each result its place, and takes out those that turn out to mean absence."""
    by_points, locale = _are_points(columns, nights), columns.options.locale
    choices = {OUT: "They did not play", "last": "They played, and came last"}
    for key, results in nights.items():
        scores = [number_in(one.place, locale) for one in results] if by_points else []
        best_first = sorted((score for score in scores if score is not None), reverse=True)
        ranks = {score: at for at, score in reversed(list(enumerate(best_first, 1)))}
        for at, one in enumerate(results):
            one.rank = ranks.get(scores[at] or Decimal(0), 0) if scores else place_in(one.place)
        placed = [result.rank for result in results if result.rank]
        for result in [result for result in results if not result.rank]:
            asked = f"{quoted(result.place)} is not a place. What does it mean?"
            answer = columns.ask(result.row, result.column, f"place {result.place}", asked, choices)
            if answer == "last":
                result.rank = max([len(placed), *placed]) + 1
            else:
                columns.dropped.add((result.row.number, result.column))
        nights[key] = [result for result in results if result.rank]


def _are_points(columns: Columns, nights: Nights) -> bool:
    results = [result for night in nights.values() for result in night]
    if not columns.has(*WIDE):
        if columns.has("place") or columns.column("points") in columns.settled:
            return not columns.has("place")
        cause = "there are points, and no places."
    else:
        cause = "" if columns.has("finisher") else _sign_of_points(columns, nights, results)
    if not cause or not results:
        return False
    choices = {"points": "Points: the most is first", "places": "Places: 1 is first"}
    asked = f"{cause} What are they?"
    return columns.ask(results[0].row, results[0].column, "cells", asked, choices) == "points"


def _sign_of_points(columns: Columns, nights: Nights, results: list[Result]) -> str:
    """Why the cells may be points and not places, or "" if nothing suggests it."""
    locale, cells = columns.options.locale, defaultdict[Row, list[Decimal]](list)
    sample = {row.number for row in columns.body[:HEAD_ROWS]}
    for result in results:
        if result.row.number in sample and (figure := number_in(result.place, locale)):
            cells[result.row].append(figure)
    for column in range(columns.width) if columns.has("night") and len(nights) > 1 else ():
        if columns.fields.get(column) in (*WIDE, "place"):
            continue
        totals = [(number_in(row.cell(column), locale) or 0, own) for row, own in cells.items()]
        if sum(total == sum(own) for total, own in totals) * 4 > len(totals) * 3:
            return f"the cells add up to {columns.name(column)}, so they are points, not places."
        # Whoever has the lower places should have more wins, money or points.
        ordered = [total for total, own in sorted(totals, key=lambda t: sum(t[1]) / len(t[1]))]
        is_merit = _MERIT.search(columns.header.cell(column))
        if is_merit and ordered and ordered[0] < ordered[-1] == max(ordered):
            return f"{columns.name(column)} rises with the cells, so they may be points."
    figures = []
    for night in nights.values():
        texts = [one.place for one in night]
        figures.append([place_in(t) for t in texts if place_in(t) or number_in(t, locale)])
    odd = [places for places in figures if not is_ranking(places)]
    if len(odd) * 2 > len(figures) or any(min(places) != 1 for places in odd):
        return "the figures do not run 1, 2, 3, and a sheet needs places and not points."
    titles = " ".join([columns.sheet.name, *(cell for row in columns.above for cell in row.cells)])
    sums_below = [row for row in columns.body if columns.has("person") and is_total(row.filled[0])]
    titles += " ".join(row.filled[0] for row in sums_below) + " points" * bool(sums_below)
    speaks_of_points = re.search(r"(?i)\b(points|pts|punkte)\b", titles)
    return "the sheet has points or totals." if speaks_of_points else ""


def games_in(results: list[Result]) -> list[list[Result]]:
    """Two games of one date may follow each other, each with its own places from first."""
    games: list[list[Result]] = []
    for result in results:
        if not games or games[-1][0].rank == result.rank != games[-1][-1].rank:
            games.append([])
        games[-1].append(result)
    if is_ranking([result.rank for result in results]):
        return [results]
    return games if all(is_ranking([one.rank for one in game]) for game in games) else [results]
