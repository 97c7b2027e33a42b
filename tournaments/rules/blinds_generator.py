"""Fitting blinds to a field, a chip set and a length, and forecasting when play ends."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from tournaments.rules import blinds, blinds_ladder
from tournaments.rules import blinds_ladder as ladder
from tournaments.rules.blinds import (
    BlindLevel,
    Pace,
    level_numbers,
    levels_up_to,
    pace_for,
    rising_levels,
)
from tournaments.rules.errors import invalid
from tournaments.rules.games import MAX_GAME
from tournaments.rules.limit_levels import for_game
from tournaments.rules.limits import MAX_CHIPS, MAX_ENTRIES, MAX_LEVEL_MINUTES

# How many big blinds are in play in all when an event ends early, typically and late. A limit
# level counts by its `size`, so that limit play goes on to higher blinds.
EARLY_FINISH, LIKELY_FINISH, LATE_FINISH = 46, 20, 9
MAX_LENGTH = 7 * 24 * 60

_LAST_SPARE_LEVEL = 4  # levels are generated until only this many big blinds are in play
_LEVEL_LENGTHS = (3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 35, 40, 45, 50, 60, 75, 90, 120)
_GROWTHS = [hundredths / 100 for hundredths in (*range(125, 150), *range(150, 201, 5))]
_USUAL_GROWTH = Pace().growth
_COMFORTABLE_MINUTES = 15
USUAL_FIELD = 20
_ANTES_FROM = 50  # players: a home game or a charity night has no dealer to collect them
_SHORT_NIGHT = 5 * 60
_SPARE = 0.1  # of the night, since half of all events run past their likely finish
_SHORTEST_LEVEL = 5


@dataclass(frozen=True)
class Plan:
    players: int
    stack: int
    minutes: int  # the wanted length, with breaks
    chips: tuple[int, ...] = ()  # values; empty for the usual casino set
    reentries: int = 0
    addons: int = 0
    addon_chips: int = 0
    big_blind_ante: bool = True
    level_minutes: int | None = None  # None lets the generator choose
    depth: int = 150
    break_every: int = 4
    break_minutes: int = 10
    game: str = ""

    @property
    def total_chips(self) -> int:
        return (self.players + self.reentries) * self.stack + self.addons * self.addon_chips


@dataclass(frozen=True)
class Moment:
    level: int
    minutes: int  # from the start


@dataclass(frozen=True)
class Finish:
    """A moment is None when the structure ends before it."""

    early: Moment | None
    likely: Moment | None
    late: Moment | None


@dataclass(frozen=True)
class Depth:
    level: int
    minutes: int
    players: int
    big_blinds: float  # the average stack


@dataclass(frozen=True)
class Generated:
    levels: list[BlindLevel]
    warnings: list[str]


def generate(plan: Plan) -> Generated:
    _check(plan)
    chips = sorted(set(plan.chips)) or ladder.standard_chips(plan.stack, plan.depth)
    base = Pace(plan.depth, 0, 0, plan.break_every, plan.break_minutes, plan.big_blind_ante)
    last_blind = plan.total_chips / _LAST_SPARE_LEVEL
    fits = []
    for growth in _GROWTHS:
        pace = replace(base, growth=growth)
        shape = levels_up_to(last_blind, rising_levels(plan.stack, chips, pace))
        before = shape[: _row_reaching(shape, plan.total_chips / LIKELY_FINISH)]
        played = sum(not level.is_break for level in before) + 0.5
        resting = sum(level.minutes for level in before if level.is_break)
        for minutes in [plan.level_minutes] if plan.level_minutes else _LEVEL_LENGTHS:
            miss = abs(played * minutes + resting - plan.minutes) / plan.minutes
            # Being a few minutes off is better than steep steps, or levels of a few hands.
            hurried = 0.15 * max(_COMFORTABLE_MINUTES / minutes - 1, 0)
            fits.append((miss + abs(growth - _USUAL_GROWTH) / 2 + hurried, growth, minutes))
    _, growth, minutes = min(fits)
    pace = replace(base, growth=growth, minutes=minutes)
    levels = levels_up_to(last_blind, rising_levels(plan.stack, chips, pace))
    return Generated(for_game(levels, plan.game, chips), _warnings(plan, pace, levels))


def forecast_finish(levels: Sequence[BlindLevel], total_chips: int) -> Finish:
    numbers, starts = level_numbers(levels), start_minutes(levels)

    def moment(big_blinds: int, share_of_level: float) -> Moment | None:
        row = _row_reaching(levels, total_chips / big_blinds)
        if row is None:
            return None
        return Moment(numbers[row], starts[row] + round(levels[row].minutes * share_of_level))

    return Finish(moment(EARLY_FINISH, 0), moment(LIKELY_FINISH, 0.5), moment(LATE_FINISH, 1))


def forecast_depths(levels: Sequence[BlindLevel], entries: int, total_chips: int) -> list[Depth]:
    """The average stack at the start of each level, up to the likely finish.

    This is a model, not a record: the average stack in big blinds is taken to close on its
    heads-up value in step with the blinds, quickly at first, as players are knocked out.
    """
    rows = zip(levels, level_numbers(levels), start_minutes(levels), strict=True)
    playing = [(level.size, number, start) for level, number, start in rows if level.size]
    opening = total_chips / playing[0][0]
    first, last = opening / entries, LIKELY_FINISH / 2
    depths, players = [], entries
    for big_blind, number, start in playing:
        in_all = total_chips / big_blind
        if opening > LIKELY_FINISH and first > last:
            to_go = max(in_all - LIKELY_FINISH, 0) / (opening - LIKELY_FINISH)
            average = last + (first - last) * to_go**0.6
            players = max(2, min(players, round(in_all / average)))
        depths.append(Depth(number, start, players, in_all / players))
        if in_all <= LIKELY_FINISH:
            break
    return depths


def start_minutes(levels: Sequence[BlindLevel]) -> list[int]:
    return [0, *accumulate(level.minutes for level in levels)][:-1]


def hours_and_minutes(minutes: int) -> str:
    hours, rest = divmod(minutes, 60)
    return f"{hours} h {rest:02} min" if hours else f"{rest} min"


def _row_reaching(levels: Sequence[BlindLevel], big_blind: float) -> int | None:
    return next((row for row, level in enumerate(levels) if level.size >= big_blind), None)


def _warnings(plan: Plan, pace: Pace, levels: list[BlindLevel]) -> list[str]:
    warnings = []
    likely = forecast_finish(levels, plan.total_chips).likely
    if likely and abs(likely.minutes - plan.minutes) > max(0.15 * plan.minutes, pace.minutes):
        longer = likely.minutes < plan.minutes
        warnings.append(
            f"This is likely to take {hours_and_minutes(likely.minutes)}, not "
            f"{hours_and_minutes(plan.minutes)}. Try "
            + ("longer levels or a deeper start." if longer else "shorter levels or fewer breaks.")
        )
    if pace.growth > 1.5:
        warnings.append("Blinds rise steeply to finish in time. Shorter levels would be gentler.")
    depth = plan.stack // levels[0].big_blind
    if depth < plan.depth * 0.7:
        warnings.append(
            f"Players start with only {depth} big blinds. Add a smaller chip or give more chips."
        )
    if plan.chips and plan.total_chips / LIKELY_FINISH > 50 * max(plan.chips):
        warnings.append(
            f"Late blinds take more than 50 of your largest chip, {max(plan.chips):,}. "
            "Add a larger one."
        )
    return warnings


def _check(plan: Plan) -> None:
    for field, what, lowest, highest in (
        ("players", "The number of players", 2, MAX_ENTRIES),
        ("stack", "The starting stack", 1, MAX_CHIPS),
        ("minutes", "The length in minutes", 10, MAX_LENGTH),
        ("reentries", "The number of re-entries", 0, MAX_ENTRIES),
        ("addons", "The number of add-ons", 0, MAX_ENTRIES),
        ("addon_chips", "The chips in an add-on", 0, MAX_CHIPS),
        ("level_minutes", "The length of a level", 1, MAX_LEVEL_MINUTES),
        ("depth", "The starting depth in big blinds", 5, 1_000),
        ("break_every", "The number of levels between breaks", 0, 50),
        ("break_minutes", "The length of a break", 1, MAX_LEVEL_MINUTES),
    ):
        value = getattr(plan, field)
        if value is not None and not lowest <= value <= highest:
            raise invalid(field, f"{what} must be from {lowest} to {highest}.")
    if len(plan.game) > MAX_GAME:
        raise invalid("game", f"A game can be at most {MAX_GAME} characters.")
    blinds.check_chip_set(plan.chips, "chips")
    if plan.chips and min(plan.chips) > plan.stack:
        raise invalid("chips", "The smallest chip is worth more than the starting stack.")
    if plan.addons and not plan.addon_chips:
        raise invalid("addon_chips", "Say how many chips an add-on gives.")


def fitted_levels(
    stack: int,
    players: int,
    minutes: int | None,
    chips: Sequence[int],
    preset: str = "standard",
    extra_chips: int = 0,
    game: str = "",
) -> list[BlindLevel]:
    """Levels for this field and length. With no length, they keep the preset's pace.

    `extra_chips` is what each player is expected to add to their stack by rebuys and add-ons.
    """
    ante = players >= _ANTES_FROM and pace_for(preset, game).big_blind_ante
    if minutes is None:
        pace = replace(pace_for(preset, game), big_blind_ante=ante)
        chips = chips or blinds_ladder.standard_chips(stack, pace.depth)
        rows = rising_levels(stack, chips, pace)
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
        chips = chips or blinds_ladder.standard_chips(stack, plan.depth)
    levels = levels_up_to(players * (stack + extra_chips) / LATE_FINISH, rows)
    return for_game(levels, game, chips)


def carried_on(levels: Sequence[BlindLevel], big_blind: float) -> list[BlindLevel]:
    """These levels, then more of the last one's length and the usual growth, up to `big_blind`."""
    rows = list(levels)
    last = next(level for level in reversed(rows) if not level.is_break)
    reached = max(level.size for level in rows)
    while reached < big_blind:
        reached = math.ceil(reached * Pace().growth)
        rows.append(BlindLevel(big_blind=reached, minutes=last.minutes))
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
