"""Fitting levels to a night, and keeping the night to its finish."""

from collections.abc import Sequence
from dataclasses import replace

from tournaments.rules import blinds_ladder
from tournaments.rules.blinds import PRESETS, BlindLevel, level_numbers, levels_up_to, rising_levels
from tournaments.rules.blinds_generator import (
    EARLY_FINISH,
    LATE_FINISH,
    LIKELY_FINISH,
    Plan,
    forecast_depths,
    generate,
)

USUAL_FIELD = 20
_ANTES_FROM = 50  # players: a home game or a charity night has no dealer to collect them
_SHORT_NIGHT = 5 * 60
_SPARE = 0.1  # of the night, since half of all events run past their likely finish
_SHORTEST_LEVEL = 5


def fitted_levels(
    stack: int, players: int, minutes: int | None, chips: Sequence[int], preset: str = "standard"
) -> list[BlindLevel]:
    """With no length to meet, the preset's pace, as far as this field can need."""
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
            big_blind_ante=ante,
            depth=100 if minutes <= _SHORT_NIGHT else Plan.depth,
        )
        rows = iter(generate(plan).levels)
    return levels_up_to(players * stack / LATE_FINISH, rows)


def pace_of(levels: Sequence[BlindLevel], row: int, entries: int, left: int, chips: int) -> float:
    """Above 1, players are going out faster than usual, so play ends with more big blinds left.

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
    """Each later level loses these minutes, down to two thirds of what was planned. Breaks stay."""

    def shorter(level: BlindLevel, full: int) -> BlindLevel:
        least = min(max(full - full // 3, _SHORTEST_LEVEL), level.minutes)
        return replace(level, minutes=max(level.minutes - minutes, least))

    return [
        level if level.is_break or row <= after_row else shorter(level, first.minutes)
        for row, (level, first) in enumerate(zip(levels, planned or levels, strict=True))
    ]
