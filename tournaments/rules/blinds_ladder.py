"""Which blinds are round numbers that a given chip set can pay."""

from collections.abc import Sequence
from functools import lru_cache
from math import log

from tournaments.rules.limits import MAX_CHIPS

STANDARD_CHIPS = (
    *(1, 5, 25, 100, 500),
    *(chip * 1000**power for power in (1, 2, 3) for chip in (1, 5, 25, 100, 500)),
)
SMALLEST_STEP = 1.2
USUAL_LARGEST_STEP = 1.5

_ROUND_NUMBERS = sorted(
    {tenths * 10**power // 10 for tenths in (10, 12, 15, 20, 25, 30, 40, 50, 60, 80)
     for power in range(13)}
)  # fmt: skip


@lru_cache(maxsize=256)
def _big_blinds(chip: int) -> tuple[int, ...]:
    """Every big blind worth using while `chip` is the smallest in play."""
    if 10**12 % chip:  # a chip such as 3 or 75 divides few round numbers
        blinds = {chip * number for number in _ROUND_NUMBERS}
    else:
        blinds = {number for number in _ROUND_NUMBERS if number % chip == 0}
        blinds |= {chip * count for count in (2, 3, 4, 5, 6, 8)}
    return tuple(sorted(blind for blind in blinds if 2 * chip <= blind <= MAX_CHIPS))


def _nearest(blinds: Sequence[int], target: float) -> int:
    return min(blinds, key=lambda blind: abs(log(blind / target)))


def _can_open(chip: int, stack: int, depth: int) -> bool:
    """Whether blinds of one and two of this chip leave a stack about `depth` big blinds."""
    return 2 * chip <= 1.2 * stack / depth


def chips_to_open(stack: int, depth: int, chips: Sequence[int]) -> Sequence[int]:
    """Chips of 1 stay in the case if the next chip can open: nobody posts 6/12 or 8/15."""
    if len(chips) > 1 and chips[0] == 1 and _can_open(chips[1], stack, depth):
        return chips[1:]
    return chips


def opening_big_blind(stack: int, depth: int, chip: int) -> int:
    if stack < 20 * chip:  # too few chips for a small blind of half
        return chip
    even = [blind for blind in _big_blinds(chip) if blind % (2 * chip) == 0]
    return _nearest(even, stack / depth)


def next_big_blind(previous: int, target: float, chip: int, largest_step: float) -> int | None:
    """The payable blind nearest `target`, or None where the ladder ends."""
    higher = [blind for blind in _big_blinds(chip) if blind >= previous * SMALLEST_STEP - 1e-3]
    if not higher:
        return None
    within_reach = [blind for blind in higher if blind <= previous * largest_step]
    return _nearest(within_reach or higher[:1], target)


def small_blind_for(big_blind: int, chips: Sequence[int]) -> int:
    """Half, or just over where the chips cannot make half: 200/300, 1,500/2,500."""
    if big_blind % (2 * chips[0]) == 0:
        return big_blind // 2
    handy = (chip for chip in chips if 5 * chip <= big_blind and big_blind % chip == 0)
    chip = max(handy, default=chips[0])
    return -(-big_blind // (2 * chip)) * chip


def chips_after_break(
    chips: Sequence[int], previous: int, target: float, largest_step: float
) -> Sequence[int]:
    """Drop each small chip that the coming blinds no longer need."""
    while len(chips) > 1:
        blind = next_big_blind(previous, target, chips[1], largest_step)
        if blind is None or blind < 3 * chips[1] or blind > previous * largest_step:
            break
        chips = chips[1:]
    return chips


def standard_chips(stack: int, depth: int) -> tuple[int, ...]:
    """The usual casino values, from the largest that can open near `depth` big blinds."""
    fitting = [chip for chip in STANDARD_CHIPS if _can_open(chip, stack, depth)]
    return STANDARD_CHIPS[max(len(fitting) - 1, 0) :]
