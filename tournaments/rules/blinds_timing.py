"""Fitting levels to a night, and keeping the night to its finish."""

import math
from collections.abc import Sequence
from dataclasses import replace

from tournaments.rules import blinds_ladder
from tournaments.rules.blinds import (
    PRESETS,
    BlindLevel,
    Pace,
    level_numbers,
    levels_up_to,
    rising_levels,
)
from tournaments.rules.blinds_generator import (
    EARLY_FINISH,
    LATE_FINISH,
    LIKELY_FINISH,
    Plan,
    forecast_depths,
    generate,
)
from tournaments.rules.limits import MAX_CHIPS

USUAL_FIELD = 20
_ANTES_FROM = 50  # players: a home game or a charity night has no dealer to collect them
_SHORT_NIGHT = 5 * 60
_SPARE = 0.1  # of the night, since half of all events run past their likely finish
_SHORTEST_LEVEL = 5


def fitted_levels(
    stack: int,
    players: int,
    minutes: int | None,
    chips: Sequence[int],
    preset: str = "standard",
    extra_chips: int = 0,
) -> list[BlindLevel]:
    """Levels for this field and length. With no length, they keep the preset's pace.

    `extra_chips` is what each player is expected to add to their stack by rebuys and add-ons.
    """
    ante = players >= _ANTES_FROM
    if minutes is None:
        pace = replace(PRESETS[preset], big_blind_ante=ante)
        rows = rising_levels(stack, chips or blinds_ladder.standard_chips(stack, pace.depth), pace)
    else:
        plan = Plan(
            players,
            stack,
            round(minutes * (1 - _SPARE)),
            tuple(chips),
            addons=players if extra_chips else 0,
            addon_chips=min(extra_chips, MAX_CHIPS),
            big_blind_ante=ante,
            depth=100 if minutes <= _SHORT_NIGHT else Plan.depth,
        )
        rows = iter(generate(plan).levels)
    return levels_up_to(players * (stack + extra_chips) / LATE_FINISH, rows)


def carried_on(levels: Sequence[BlindLevel], big_blind: float) -> list[BlindLevel]:
    """These levels, then more of the last one's length and the usual growth, up to `big_blind`."""
    rows = list(levels)
    last = next(level for level in reversed(rows) if not level.is_break)
    reached = max(level.big_blind for level in rows)
    while reached < big_blind:
        reached = math.ceil(reached * Pace().growth)
        rows.append(replace(last, big_blind=reached))
    return rows


def pace_of(levels: Sequence[BlindLevel], row: int, entries: int, left: int, chips: int) -> float:
    """How fast players are going out. Above 1 is faster than usual, so play will end sooner.

    The gap from the usual counts for less while few are out, and stays in the range of finishes.
    """
    number = max(level_numbers(levels)[row], 1)
    depths = forecast_depths(levels, entries, chips)
    usual = next((depth for depth in depths if depth.level >= number), depths[-1]).players
    gone = 1 - min(usual, left) / entries
    pace = float((usual / left) ** gone)
    return min(max(pace, LATE_FINISH / LIKELY_FINISH), EARLY_FINISH / LIKELY_FINISH)


def shortened(
    levels: Sequence[BlindLevel], after_row: int, minutes: int, planned: Sequence[BlindLevel] = ()
) -> list[BlindLevel]:
    """Takes minutes off each later level, down to two thirds of its plan. Breaks are unchanged."""

    def shorter(level: BlindLevel, full: int) -> BlindLevel:
        least = min(max(full - full // 3, _SHORTEST_LEVEL), level.minutes)
        return replace(level, minutes=max(level.minutes - minutes, least))

    return [
        level if level.is_break or row <= after_row else shorter(level, first.minutes)
        for row, (level, first) in enumerate(zip(levels, planned or levels, strict=True))
    ]
