"""Clock arithmetic. Nothing ticks: the level follows from a stored position and the time since."""

from collections.abc import Sequence
from dataclasses import dataclass

from tournaments.rules.blinds import BlindLevel, level_numbers

MINUTE = 60_000
HAND_FOR_HAND = 2 * MINUTE  # what each hand takes off the clock


@dataclass(frozen=True)
class Position:
    row: int  # in the structure, from 0, counting breaks
    ms_left: int


def start_of(levels: Sequence[BlindLevel], row: int) -> Position:
    return Position(row, levels[row].minutes * MINUTE)


def last_row(levels: Sequence[BlindLevel]) -> int:
    """The row that the clock ends on: the last level of play, even if a break follows it."""
    return max(row for row, level in enumerate(levels) if not level.is_break)


def advance(
    levels: Sequence[BlindLevel], position: Position, ms: int, *, breaks_only: bool = False
) -> Position:
    """Where the clock is `ms` later. In hand-for-hand, time runs only through breaks."""
    last = last_row(levels)
    # A system clock that was set back gives a negative `ms`.
    row, left, ms = min(position.row, last), position.ms_left, max(ms, 0)
    while not breaks_only or levels[row].is_break:
        if ms < left or row == last:
            return Position(row, max(left - ms, 0))
        row, ms = row + 1, ms - left
        left = levels[row].minutes * MINUTE
    return Position(row, left)


def after_hand(levels: Sequence[BlindLevel], position: Position) -> Position:
    """Take one hand-for-hand hand off. It runs on into the next level, but never eats a break."""
    following = position.row + 1
    ends_level = position.ms_left <= HAND_FOR_HAND and following <= last_row(levels)
    if ends_level and levels[following].is_break:
        return start_of(levels, following)
    return advance(levels, position, HAND_FOR_HAND)


def has_passed(
    levels: Sequence[BlindLevel], position: Position, level: int, through_break: bool
) -> bool:
    """Whether `level` is over, along with the break after it if `through_break`."""
    current = level_numbers(levels)[position.row]
    if current != level:
        return current > level
    if levels[position.row].is_break:
        return not through_break
    return position.ms_left == 0


def closing_row(levels: Sequence[BlindLevel], level: int, through_break: bool) -> int | None:
    """The row at whose start `level` has passed, or None if the structure has no such level."""
    rows = [row for row, number in enumerate(level_numbers(levels)) if number == level]
    if not rows:
        return None
    return (rows[-1] if through_break else rows[0]) + 1


def carry_over(
    old: Sequence[BlindLevel], new: Sequence[BlindLevel], position: Position
) -> Position:
    """The same level and time left in an edited structure, wherever its row now is."""
    old_numbers, new_numbers = level_numbers(old), level_numbers(new)
    number, last = old_numbers[position.row], last_row(new)
    if number > new_numbers[-1]:
        return Position(last, position.ms_left)
    # Rows that share a number are a level and then its breaks.
    rows = [row for row in range(last + 1) if new_numbers[row] == number]
    if not old[position.row].is_break:
        return Position(rows[0], position.ms_left)
    breaks = [row for row in rows if new[row].is_break]
    if breaks:
        earlier = sum(
            old[row].is_break and old_numbers[row] == number for row in range(position.row)
        )
        return Position(breaks[min(earlier, len(breaks) - 1)], position.ms_left)
    return start_of(new, min(rows[-1] + 1, last) if rows else 0)


def clock_face(seconds: int) -> str:
    """
    >>> clock_face(900), clock_face(3725)
    ('15:00', '1:02:05')
    """
    hours, minutes = divmod(seconds // 60, 60)
    return f"{hours}:{minutes:02}:{seconds % 60:02}" if hours else f"{minutes}:{seconds % 60:02}"
