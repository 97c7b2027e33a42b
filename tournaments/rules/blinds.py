"""A blind structure: its rows, what makes one valid, and the presets."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from math import gcd
from unicodedata import category

from tournaments.rules import blinds_ladder as ladder
from tournaments.rules.errors import invalid
from tournaments.rules.games import GAME_PRESETS, MAX_GAME, most_at_one_table, usually_has_ante
from tournaments.rules.limit_levels import BIG_BLINDS_IN_A_BIG_BET, for_game
from tournaments.rules.limits import MAX_CHIPS, MAX_LEVEL_MINUTES, MAX_LEVELS, MAX_NAME
from tournaments.rules.stakes import fault_in_stakes, game_name, lacks_bring_in

MAX_CHIP_VALUES = 20
# The fields of a level that are posted or bet.
AMOUNTS = (
    *("small_blind", "big_blind", "ante", "bring_in", "small_bet", "big_bet"),
    *("no_limit_small_blind", "no_limit_big_blind", "no_limit_ante"),
)
# The fields of a level that a plain no-limit structure leaves empty.
GAME_FIELDS = ("game", "betting", "ante_from", *AMOUNTS[3:])


@dataclass(frozen=True)
class BlindLevel:
    small_blind: int = 0
    big_blind: int = 0
    ante: int = 0
    minutes: int = 20
    is_break: bool = False
    note: str = ""
    colour_up: int = 0  # on a break, the largest chip value that leaves play
    game: str = ""  # empty for the event's
    betting: str = ""  # a key of `games.BETTING`; empty for what the game's name says
    ante_from: str = ""  # a key of `games.ANTE_FROM`; empty if it is not said
    bring_in: int = 0
    small_bet: int = 0
    big_bet: int = 0
    # In a mix such as 8-Game, the blinds above are the limit games', and the ante is stud's. The
    # no-limit and pot-limit games have these.
    no_limit_small_blind: int = 0
    no_limit_big_blind: int = 0
    no_limit_ante: int = 0

    @property
    def amounts(self) -> list[int]:
        return [getattr(self, name) for name in AMOUNTS]

    @property
    def size(self) -> float:
        """The no-limit big blind that would move chips as fast as this level does."""
        if not self.big_bet:
            return self.big_blind
        return max(self.big_bet / BIG_BLINDS_IN_A_BIG_BET, self.no_limit_big_blind)


@dataclass(frozen=True)
class Pace:
    depth: int = 150  # big blinds in a starting stack
    growth: float = 1.29  # of the big blind, each level
    minutes: int = 20
    break_every: int = 4  # levels; 0 for no breaks
    break_minutes: int = 10
    big_blind_ante: bool = True


PRESETS = {
    "home": Pace(depth=100, growth=1.38, minutes=15, big_blind_ante=False),
    "turbo": Pace(depth=100, growth=1.38, minutes=10, break_every=6),
    "standard": Pace(),
    "deep": Pace(depth=300, growth=1.26, minutes=30, break_minutes=15),
}
PRESET_NAMES = [*PRESETS, *GAME_PRESETS]
# A preset does not know its field, so it runs until a big blind is this many starting stacks:
# enough to finish 500 entries.
_PRESET_LAST_BLIND = 25
_HOME_LAST_BLIND = 10  # enough for 200 entries, and all of the chips at a table of ten


def level_numbers(levels: Sequence[BlindLevel]) -> list[int]:
    """Each row's level, from 1. A break has the number of the level before it."""
    numbers, number = [], 0
    for level in levels:
        number += not level.is_break
        numbers.append(number)
    return numbers


def check_levels(levels: Sequence[BlindLevel], game: str = "") -> None:
    """`game` is the event's. Without it, a level is held only to a game of its own."""
    if len(levels) > MAX_LEVELS:
        raise invalid("levels", f"A structure can have {MAX_LEVELS} rows; this has {len(levels)}.")
    if all(level.is_break for level in levels):
        raise invalid("levels", "A structure needs at least one level of play.")
    for row, (level, number) in enumerate(zip(levels, level_numbers(levels), strict=True), 1):
        if fault := fault_in(level, game):
            what = "a break" if level.is_break else f"level {number}"
            raise invalid("levels", f"Row {row} ({what}): {fault}.")


def fault_in(level: BlindLevel, game: str = "") -> str:
    amounts = (*level.amounts, level.colour_up)
    if not 1 <= level.minutes <= MAX_LEVEL_MINUTES:
        return f"the length must be from 1 to {MAX_LEVEL_MINUTES} minutes"
    if min(amounts) < 0:
        return "a number of chips cannot be negative"
    if max(amounts) > MAX_CHIPS:
        return f"a number of chips can be at most {MAX_CHIPS:,}"
    if len(level.note) > MAX_NAME:
        return f"a note can be at most {MAX_NAME} characters"
    if len(level.game) > MAX_GAME:
        return f"a game can be at most {MAX_GAME} characters"
    for what, text in (("note", level.note), ("game", level.game)):
        if any(category(letter) in {"Cc", "Cs"} for letter in text):
            return f"a {what} must be one line of plain text"
    if level.is_break and any(getattr(level, name) for name in GAME_FIELDS):
        return "a break has no game, betting or limits"
    if level.is_break:
        return "a break has no blinds or ante" if any(level.amounts) else ""
    if level.colour_up:
        return "chips are coloured up on a break, not during a level"
    return fault_in_stakes(level, game)


def check_chip_set(chips: Sequence[int], field: str = "chip_set") -> list[int]:
    """Checks a chip set, and returns its values, smallest first and each once."""
    if len(chips) > MAX_CHIP_VALUES:
        raise invalid(field, f"A chip set can have at most {MAX_CHIP_VALUES} values.")
    if any(not 1 <= chip <= MAX_CHIPS for chip in chips):
        raise invalid(field, f"A chip is worth from 1 to {MAX_CHIPS}.")
    return sorted(set(chips))


def likely_chip_set(levels: Sequence[BlindLevel]) -> list[int]:
    """A likely chip set: casino values, from the largest chip that can pay every level."""
    unit = gcd(*(n for level in levels for n in level.amounts))
    unit = gcd(unit, *(level.colour_up for level in levels))
    smallest = max(chip for chip in ladder.STANDARD_CHIPS if (unit or 1) % chip == 0)
    return [chip for chip in ladder.STANDARD_CHIPS if chip >= smallest]


def chip_warnings(levels: Sequence[BlindLevel], chips: Sequence[int]) -> list[str]:
    """Names the levels that the chips still in play by then cannot pay, even with change."""
    unpayable = []
    for level, number in zip(levels, level_numbers(levels), strict=True):
        chips = [chip for chip in chips if chip > level.colour_up] or chips[-1:]
        if chips and gcd(*level.amounts) % gcd(*chips):
            unpayable.append(str(number))
    return [f"The chips in play cannot pay {_listed(unpayable)}."] if unpayable else []


def game_warnings(levels: Sequence[BlindLevel], game: str) -> list[str]:
    """Names the levels that play stud with no bring-in, as levels made for another game do."""
    numbered = zip(levels, level_numbers(levels), strict=True)
    lacking = [str(number) for level, number in numbered if lacks_bring_in(level, game)]
    if not lacking:
        return []
    return [
        f"Stud is played with no bring-in in {_listed(lacking)}. Edit the levels, or start from "
        "a preset."
    ]


def seat_warnings(levels: Sequence[BlindLevel], game: str, seats: int) -> list[str]:
    """Names the levels whose game one deck cannot deal to a full table."""
    most = {
        str(number): most_at_one_table(game_name(level, game))
        for level, number in zip(levels, level_numbers(levels), strict=True)
        if not level.is_break
    }
    # Ten is only the usual limit of a flop game, whose deck would serve more.
    crowded = [number for number, served in most.items() if served < min(seats, 10)]
    if not crowded:
        return []
    return [
        f"Tables seat {seats}, but one deck serves only {min(most.values())} players in "
        f"{_listed(crowded)}. Lower the seats at a table in the event’s settings."
    ]


def _listed(numbers: list[str]) -> str:
    noun = "levels" if len(numbers) > 1 else "level"
    return f"{noun} {', '.join(numbers[:10])}" + (" and more" if numbers[10:] else "")


def rising_levels(stack: int, chips: Sequence[int], pace: Pace) -> Iterator[BlindLevel]:
    """Levels and breaks for as long as blinds can rise. `chips` are values, smallest first."""
    chips = ladder.chips_to_open(stack, pace.depth, chips)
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
        if level.size >= last_blind or len(levels) == MAX_LEVELS:
            break
    return levels[:-1] if levels[-1].is_break else levels


def pace_for(preset: str, game: str) -> Pace:
    if preset not in PRESET_NAMES:
        raise invalid("preset", f"“{preset}” is not a preset. Use {', '.join(PRESET_NAMES)}.")
    pace = PRESETS.get(preset, Pace())
    return replace(pace, big_blind_ante=pace.big_blind_ante and usually_has_ante(game))


def default_structure(
    starting_stack: int, preset: str = "standard", chip_set: Sequence[int] = (), game: str = ""
) -> list[BlindLevel]:
    """A preset's levels. Without a `chip_set`, they are made for the usual casino values."""
    game = game or GAME_PRESETS.get(preset, "")
    pace = pace_for(preset, game)
    if not 1 <= starting_stack <= MAX_CHIPS:
        raise invalid("starting_stack", f"A starting stack is from 1 to {MAX_CHIPS:,} chips.")
    chips = check_chip_set(chip_set) or ladder.standard_chips(starting_stack, pace.depth)
    rows = rising_levels(starting_stack, chips, pace)
    stacks = _HOME_LAST_BLIND if preset == "home" else _PRESET_LAST_BLIND
    return for_game(levels_up_to(starting_stack * stacks, rows), game, chips)
