"""The likely finish of a structure, and its chart of the average stack."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from math import ceil
from typing import Any

from tournaments.rules import blinds_generator
from tournaments.rules.blinds import BlindLevel, level_numbers
from tournaments.rules.limit_levels import BIG_BLINDS_IN_A_BIG_BET
from tournaments.rules.money import format_count
from tournaments.rules.words import tr
from tournaments.services.accounts.venue import current_venue
from tournaments.web.core.stakes_words import in_schedule, is_plain, on_screen
from tournaments.web.core.times import time_of_day

LEFT, RIGHT, TOP, BOTTOM = 36, 388, 12, 176  # the plot, inside a picture of 400 by 200


@dataclass(frozen=True)
class Forecast:
    entries: int
    moments: list[tuple[str, str, str]]  # label, length, detail
    too_short: bool
    dots: list[tuple[int, int, blinds_generator.Depth]]
    band: tuple[int, int] | None  # x and width of the range
    likely_x: int | None
    x_ticks: list[tuple[int, str]]
    y_ticks: list[tuple[int, int]]
    in_big_bets: bool

    @property
    def unit(self) -> str:
        return "big bets" if self.in_big_bets else "big blinds"

    @property
    def line(self) -> str:
        return " ".join(f"{x},{y}" for x, y, _ in self.dots)


def forecast(
    levels: list[BlindLevel],
    entries: int,
    total_chips: int,
    starts_at: datetime | None,
    finish: blinds_generator.Finish | None = None,
) -> Forecast:
    """`finish` is the one that the knockouts so far point to, in an event that is in play."""
    finish = finish or blinds_generator.forecast_finish(levels, total_chips)
    depths = blinds_generator.forecast_depths(levels, entries, total_chips)
    in_big_bets = all(level.big_bet or level.is_break for level in levels)
    if in_big_bets:
        depths = [replace(d, big_blinds=d.big_blinds / BIG_BLINDS_IN_A_BIG_BET) for d in depths]
    end = finish.late.minutes if finish.late else sum(level.minutes for level in levels)
    x_step, y_step = 60 * _step(end / 60, 7), _step(max(d.big_blinds for d in depths), 4)
    width = x_step * ceil(end / x_step)
    height = y_step * max(ceil(max(depth.big_blinds for depth in depths) / y_step), 1)

    def x(minutes: float) -> int:
        return round(LEFT + (RIGHT - LEFT) * minutes / width)

    def y(big_blinds: float) -> int:
        return round(BOTTOM - (BOTTOM - TOP) * big_blinds / height)

    def words(label: str, moment: blinds_generator.Moment | None) -> tuple[str, str, str]:
        if moment is None:
            return label, "–", "After the last level"
        detail = f"Level {moment.level}"
        if starts_at:
            when = starts_at + timedelta(minutes=moment.minutes)
            detail += f", {time_of_day(when, current_venue())}"
        return label, blinds_generator.hours_and_minutes(moment.minutes), detail

    early = finish.early
    return Forecast(
        entries=entries,
        moments=[
            words("Early", finish.early),
            words("Likely", finish.likely),
            words("Late", finish.late),
        ],
        too_short=finish.late is None,
        dots=[(x(depth.minutes), y(depth.big_blinds), depth) for depth in depths],
        band=(x(early.minutes), x(end) - x(early.minutes)) if early else None,
        likely_x=x(finish.likely.minutes) if finish.likely else None,
        x_ticks=[(x(minutes), f"{minutes // 60} h") for minutes in range(0, width + 1, x_step)],
        y_ticks=[(y(blinds), blinds) for blinds in range(0, height + 1, y_step)],
        in_big_bets=in_big_bets,
    )


def _step(span: float, most_ticks: int) -> int:
    steps = (digit * 10**power for power in range(20) for digit in (1, 2, 5))
    return next(step for step in steps if span / step <= most_ticks)


def schedule_rows(levels: list[BlindLevel], locale: str, game: str) -> list[dict[str, Any]]:
    """For `_schedule.html`. Unless the structure is plain, a row also has its stakes in words."""
    rows = level_rows(levels, locale, game)
    if is_plain(levels, game):
        return rows
    return [
        row | {"in_words": True} | ({} if level.is_break else in_schedule(level, game, locale))
        for row, level in zip(rows, levels, strict=True)
    ]


def level_rows(
    levels: list[BlindLevel], locale: str, game: str = "", turn: int = 0
) -> list[dict[str, Any]]:
    """For a clock. In a mix, each row has the stakes of the game at this `turn`."""

    def chips(amount: int) -> str:
        return format_count(amount, locale)

    def note(level: BlindLevel) -> str:
        colour_up = tr("Colour up {chip}s and below", chip=chips(level.colour_up))
        return " · ".join(filter(None, [level.note, colour_up if level.colour_up else ""]))

    return [
        {
            "number": number,
            "name": tr("Break") if level.is_break else tr("Level {number}", number=number),
            "is_break": level.is_break,
            "minutes": level.minutes,
            "note": note(level),
            **({} if level.is_break else on_screen(level, game, turn, locale)),
        }
        for level, number in zip(levels, level_numbers(levels), strict=True)
    ]
