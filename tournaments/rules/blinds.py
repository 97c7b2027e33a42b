"""A blind structure: its rows, what makes one valid, and the presets."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from math import gcd
from unicodedata import category

from tournaments.rules import blinds_ladder as ladder
from tournaments.rules.errors import invalid
from tournaments.rules.limits import MAX_CHIPS, MAX_LEVEL_MINUTES, MAX_LEVELS, MAX_NAME

MAX_CHIP_VALUES = 20


@dataclass(frozen=True)
class BlindLevel:
    small_blind: int = 0
    big_blind: int = 0
    ante: int = 0
    minutes: int = 20
    is_break: bool = False
    note: str = ""
    colour_up: int = 0  # on a break, the largest chip value that leaves play


@dataclass(frozen=True)
class Pace:
    depth: int = 150  # big blinds in a starting stack
    growth: float = 1.29  # of the big blind, each level
    minutes: int = 20
    break_every: int = 4  # levels; 0 for no breaks
    break_minutes: int = 10
    big_blind_ante: bool = True


PRESETS = {
    "turbo": Pace(depth=100, growth=1.38, minutes=10, break_every=6),
    "standard": Pace(),
    "deep": Pace(depth=300, growth=1.26, minutes=30, break_minutes=15),
}
# A preset does not know its field, so it runs until a big blind is this many starting stacks:
# enough to finish 500 entries.
_PRESET_LAST_BLIND = 25


def level_numbers(levels: Sequence[BlindLevel]) -> list[int]:
    """Each row's level, from 1. A break has the number of the level before it."""
    numbers, number = [], 0
    for level in levels:
        number += not level.is_break
        numbers.append(number)
    return numbers


def check_levels(levels: Sequence[BlindLevel]) -> None:
    if len(levels) > MAX_LEVELS:
        raise invalid("levels", f"A structure can have {MAX_LEVELS} rows; this has {len(levels)}.")
    if all(level.is_break for level in levels):
        raise invalid("levels", "A structure needs at least one level of play.")
    for row, (level, number) in enumerate(zip(levels, level_numbers(levels), strict=True), 1):
        if fault := fault_in(level):
            what = "a break" if level.is_break else f"level {number}"
            raise invalid("levels", f"Row {row} ({what}): {fault}.")


def fault_in(level: BlindLevel) -> str:
    amounts = (level.small_blind, level.big_blind, level.ante, level.colour_up)
    if not 1 <= level.minutes <= MAX_LEVEL_MINUTES:
        return f"the length must be from 1 to {MAX_LEVEL_MINUTES} minutes"
    if min(amounts) < 0:
        return "a number of chips cannot be negative"
    if max(amounts) > MAX_CHIPS:
        return f"a number of chips can be at most {MAX_CHIPS:,}"
    if len(level.note) > MAX_NAME:
        return f"a note can be at most {MAX_NAME} characters"
    if any(category(letter) in {"Cc", "Cs"} for letter in level.note):
        return "a note must be one line of plain text"
    if level.is_break:
        return "a break has no blinds or ante" if any(amounts[:3]) else ""
    if level.colour_up:
        return "chips are coloured up on a break, not during a level"
    if not level.big_blind:
        return "the big blind is missing"
    if level.small_blind > level.big_blind:
        return f"the small blind, {level.small_blind:,}, is above the big, {level.big_blind:,}"
    return ""


def check_chip_set(chips: Sequence[int], field: str = "chip_set") -> list[int]:
    """Checks a chip set, and returns its values, smallest first and each once."""
    if len(chips) > MAX_CHIP_VALUES:
        raise invalid(field, f"A chip set can have at most {MAX_CHIP_VALUES} values.")
    if any(not 1 <= chip <= MAX_CHIPS for chip in chips):
        raise invalid(field, f"A chip is worth from 1 to {MAX_CHIPS}.")
    return sorted(set(chips))


def likely_chip_set(levels: Sequence[BlindLevel]) -> list[int]:
    """A likely chip set: casino values, from the largest chip that can pay every level."""
    unit = gcd(*(n for level in levels for n in (level.small_blind, level.big_blind, level.ante)))
    unit = gcd(unit, *(level.colour_up for level in levels))
    smallest = max(chip for chip in ladder.STANDARD_CHIPS if (unit or 1) % chip == 0)
    return [chip for chip in ladder.STANDARD_CHIPS if chip >= smallest]


def chip_warnings(levels: Sequence[BlindLevel], chips: Sequence[int]) -> list[str]:
    """Names the levels that the chips still in play by then cannot pay, even with change."""
    unpayable = []
    for level, number in zip(levels, level_numbers(levels), strict=True):
        chips = [chip for chip in chips if chip > level.colour_up] or chips[-1:]
        if chips and gcd(level.small_blind, level.big_blind, level.ante) % gcd(*chips):
            unpayable.append(str(number))
    if not unpayable:
        return []
    listed = ", ".join(unpayable[:10]) + (" and more" if unpayable[10:] else "")
    noun = "levels" if len(unpayable) > 1 else "level"
    return [f"The chips in play cannot pay {noun} {listed}."]


def rising_levels(stack: int, chips: Sequence[int], pace: Pace) -> Iterator[BlindLevel]:
    """Levels and breaks for as long as blinds can rise. `chips` are values, smallest first."""
    opening = big_blind = ladder.opening_big_blind(stack, pace.depth, chips[0])
    largest_step = ladder.USUAL_LARGEST_STEP if pace.growth <= 1.4 else pace.growth * 1.25
    for played in count(1):
        ante = big_blind if pace.big_blind_ante else 0
        yield BlindLevel(ladder.small_blind_for(big_blind, chips), big_blind, ante, pace.minutes)
        # Aiming from the opening blind keeps rounding from adding up.
        target = opening * pace.growth**played
        if pace.break_every and played % pace.break_every == 0:
            kept = ladder.chips_after_break(chips, big_blind, target, largest_step)
            leaving = max(set(chips) - set(kept), default=0)
            yield BlindLevel(minutes=pace.break_minutes, is_break=True, colour_up=leaving)
            chips = kept
        following = ladder.next_big_blind(big_blind, target, chips[0], largest_step)
        if following is None:
            return
        big_blind = following


def levels_up_to(last_blind: float, rows: Iterator[BlindLevel]) -> list[BlindLevel]:
    levels = []
    for level in rows:
        levels.append(level)
        if level.big_blind >= last_blind or len(levels) == MAX_LEVELS:
            break
    return levels[:-1] if levels[-1].is_break else levels


def default_structure(
    starting_stack: int, preset: str = "standard", chip_set: Sequence[int] = ()
) -> list[BlindLevel]:
    """A preset's levels. Without a `chip_set`, they are made for the usual casino values."""
    if preset not in PRESETS:
        raise invalid("preset", f"“{preset}” is not a preset. Use turbo, standard or deep.")
    if not 1 <= starting_stack <= MAX_CHIPS:
        raise invalid("starting_stack", f"A starting stack is from 1 to {MAX_CHIPS:,} chips.")
    pace = PRESETS[preset]
    chips = check_chip_set(chip_set) or ladder.standard_chips(starting_stack, pace.depth)
    rows = rising_levels(starting_stack, chips, pace)
    return levels_up_to(starting_stack * _PRESET_LAST_BLIND, rows)
