"""Making starting stacks from the chips that a venue owns."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import gcd
from typing import NamedTuple

from tournaments.rules.blinds import MAX_CHIP_VALUES
from tournaments.rules.colours import CHIP_COLOURS
from tournaments.rules.errors import invalid
from tournaments.rules.limits import MAX_CHIPS, MAX_ENTRIES
from tournaments.rules.names import counted
from tournaments.rules.parsing import quoted

MAX_COUNT = 10_000_000
# Every amount up to the stack takes one bit, in steps of the unit that all the values share.
MAX_STEPS = 2_000_000
# What a player would like of the smallest chip in play, of the next, and of each larger one.
_SMALL_CHIPS, _LARGER_CHIPS = 8, 4
# At limit, every bet and every stud ante is made in the small chips.
_SMALL_CHIPS_AT_LIMIT = 12
_FEWEST_SMALL_CHIPS, _MOST_SMALL_CHIPS = 4, 20
# Without levels, the first small blind is taken to be this part of the stack.
_SMALL_BLINDS_IN_A_STACK = 200

# A number of chips for each value, smallest value first.
Counts = Mapping[int, int]


class Chip(NamedTuple):
    value: int
    colour: str = ""
    owned: int = 0  # 0 if the venue has not counted them


@dataclass(frozen=True)
class Night:
    """What the chips have to cover."""

    players: int
    stack: int
    rebuys: int = 0  # further stacks, with re-entries
    addon_chips: int = 0  # that each player adds
    first_bets: int | None = None  # divides every blind and ante before the first colour-up
    colour_up: int | None = None  # the largest chip that leaves play; None for the smallest needed
    is_limit: bool = False

    @property
    def total_chips(self) -> int:
        return (self.players + self.rebuys) * self.stack + self.players * self.addon_chips


@dataclass(frozen=True)
class ChipPlan:
    per_player: dict[int, int]
    left_in_case: dict[int, int]
    stacks: int  # how many stacks of this very mix the case holds
    shortfalls: list[str]


def check_case(chips: Sequence[Chip]) -> list[Chip]:
    """Checks the chips, and returns them smallest first."""
    if len(chips) > MAX_CHIP_VALUES:
        raise invalid("chips", f"A case can have at most {MAX_CHIP_VALUES} values of chip.")
    values = [chip.value for chip in chips]
    for value, colour, owned in chips:
        if not 1 <= value <= MAX_CHIPS:
            raise invalid("chips", f"A chip is worth from 1 to {MAX_CHIPS:,}.")
        if values.count(value) > 1:
            raise invalid("chips", f"The chips of {value:,} are listed twice. Add them up.")
        if not 0 <= owned <= MAX_COUNT:
            raise invalid("chips", f"The count of a chip is from 0 to {MAX_COUNT:,}.")
        if colour and colour not in CHIP_COLOURS:
            known = ", ".join(CHIP_COLOURS)
            raise invalid("chips", f"{quoted(colour)} is not one of the colours: {known}.")
    return sorted(chips)


def plan_chips(chips: Sequence[Chip], night: Night) -> ChipPlan:
    """What each player gets. A stack that cannot be dealt at all is refused, with what is short.

    >>> case = [Chip(value, owned=100) for value in (25, 100, 500, 1000)]
    >>> plan_chips(case, Night(players=10, stack=10_000)).per_player
    {25: 8, 100: 8, 500: 4, 1000: 7}
    """
    case = {chip.value: chip.owned for chip in check_case(chips) if chip.owned}
    _check(case, night)
    small = _smallest_needed(case, night)
    usual = _SMALL_CHIPS_AT_LIMIT if night.is_limit else _SMALL_CHIPS
    mix = _deal(_shares(case, night.players), night.stack, small, usual)
    if mix is None:
        raise invalid("stack", _why_not(case, night))
    # Rebuys are easiest to hand out if they are made up like the starting stacks.
    alike = _deal(_shares(case, night.players + night.rebuys), night.stack, small, usual)
    if alike and alike.get(small, 0) >= min(mix.get(small, 0), usual):
        mix = alike
    left = {value: owned - night.players * mix.get(value, 0) for value, owned in case.items()}
    stacks = min(case[value] // count for value, count in mix.items())
    shortfalls = _small_chips_short(case, night, mix, small) + _reserve_short(case, night)
    return ChipPlan(mix, left, stacks, shortfalls)


def check_night(night: Night) -> None:
    for field, what, lowest, highest in (
        ("players", "The number of players", 1, MAX_ENTRIES),
        ("stack", "The starting stack", 1, MAX_CHIPS),
        ("rebuys", "The number of rebuys", 0, MAX_ENTRIES),
        ("addon_chips", "The chips in an add-on", 0, MAX_CHIPS),
    ):
        if not lowest <= getattr(night, field) <= highest:
            raise invalid(field, f"{what} must be from {lowest} to {highest:,}.")


def _check(case: Counts, night: Night) -> None:
    if not case:
        raise invalid("chips", "Say how many chips of each value there are.")
    check_night(night)
    unit = gcd(*case)
    if min(night.stack, _worth(_shares(case, night.players))) > MAX_STEPS * unit:
        raise invalid(
            "stack",
            f"With these values a stack can be at most {MAX_STEPS * unit:,}. "
            "Leave out the smallest chips, which a stack this large does not need.",
        )


def _shares(case: Counts, stacks: int) -> dict[int, int]:
    return {value: owned // stacks for value, owned in case.items()}


def _worth(counts: Counts) -> int:
    return sum(value * count for value, count in counts.items())


def _smallest_needed(case: Counts, night: Night) -> int:
    """The largest chip that can still pay the first levels, and goes round if any does."""
    if night.first_bets:
        paying = [value for value in case if night.first_bets % value == 0]
    else:
        paying = [value for value in case if value * _SMALL_BLINDS_IN_A_STACK <= night.stack]
    plentiful = [value for value in paying if case[value] >= _FEWEST_SMALL_CHIPS * night.players]
    return max(plentiful or paying, default=min(case))


def _payable(shares: Counts, most: int) -> list[str]:
    """Which amounts up to `most` can be made from each chip and the larger ones.

    There is a string for each chip, and a last one for no chips. It has "1" at the index of each
    such amount, counted in the unit that the values share, and "0" elsewhere.
    """
    unit = gcd(*shares)
    steps = min(most, _worth(shares)) // unit
    amounts, found = 1, ["1"]
    for value in reversed(list(shares)):
        left, batch = min(shares[value], steps * unit // value), 1
        while left:
            # Batches of 1, 2, 4 and so on add up to any count, so few shifts are needed.
            batch = min(batch, left)
            amounts |= amounts << (batch * value // unit)
            amounts &= (2 << steps) - 1
            left, batch = left - batch, batch * 2
        found.insert(0, f"{amounts:b}"[::-1])
    return [text.ljust(steps + 1, "0") for text in found]


def _deal(shares: Counts, stack: int, small: int, of_small: int) -> dict[int, int] | None:
    """Takes about the usual number of each chip, from the smallest up, to make exactly `stack`."""
    unit, payable = gcd(*shares), _payable(shares, stack)
    if stack % unit or stack > _worth(shares) or payable[0][stack // unit] == "0":
        return None
    smallest_two = [value for value in shares if value >= small][:2]
    mix, rest = {}, stack
    for value, by_larger_chips in zip(shares, payable[1:], strict=True):
        wanted = 0
        if value >= small:
            wanted = of_small if value in smallest_two else _LARGER_CHIPS
        # At index n, this says whether the larger chips can finish a stack with n of this one.
        finishable = by_larger_chips[rest // unit :: -value // unit][: shares[value] + 1]
        count = finishable.find("1", wanted)
        if count < 0:
            count = finishable.rfind("1")
        if count:
            mix[value] = count
        rest -= count * value
    return mix


def _largest_stack(case: Counts, players: int, most: int) -> int:
    shares = _shares(case, players)
    return _payable(shares, max(most, 0))[0].rfind("1") * gcd(*case)


def _largest_with_reserve(case: Counts, night: Night) -> int:
    def is_short(stack: int) -> bool:
        return _missing_from_reserve(case, replace(night, stack=stack)) > 0

    first_short = bisect_left(range(night.stack + 1), True, key=is_short)
    return _largest_stack(case, night.players, first_short - 1)


def _largest_sentence(largest: int) -> str:
    return f"The largest stack that fits is {largest:,}." if largest else "No stack fits."


def _what_fits(case: Counts, night: Night) -> str:
    """The largest stack that can be dealt, and the largest that also leaves a reserve."""
    dealt = _largest_stack(case, night.players, night.stack)
    with_reserve = _largest_with_reserve(case, night)
    if with_reserve == dealt:
        return _largest_sentence(dealt)
    needs = _reserve_in_words(case, replace(night, stack=dealt))
    other = f"A stack of {with_reserve:,} also" if with_reserve else "No stack"
    return f"{_largest_sentence(dealt)} {other} leaves enough for {needs}."


def _why_not(case: Counts, night: Night) -> str:
    shares, unit = _shares(case, night.players), gcd(*case)
    wanted = f"a stack of {night.stack:,} for {counted(night.players, 'player')}"
    largest = _what_fits(case, night)
    if night.stack % unit:
        return f"These chips make only multiples of {unit:,}, so not {wanted}. {largest}"
    payable, cures = _payable(shares, night.stack)[0], []
    for value in case:
        # This many are needed however the rest is made, which brings the rest within reach.
        least = max(-(-(night.stack - (len(payable) - 1) * unit) // value), 0)
        rest = night.stack - least * value
        if rest >= 0 and (more := payable[rest // unit :: -value // unit].find("1")) >= 0:
            cures.append(((shares[value] + least + more) * night.players - case[value], value))
    if not cures:
        return f"These chips cannot make {wanted}. {largest}"
    count, value = min(cures)
    return f"The case is short of {_chips(count, value)} to make {wanted}. {largest}"


def _chips(count: int, value: int) -> str:
    return f"{count:,} {'chip' if count == 1 else 'chips'} of {value:,}"


def _small_chips_short(case: Counts, night: Night, mix: Counts, small: int) -> list[str]:
    if night.first_bets and night.first_bets % gcd(*case):
        return ["These chips cannot pay the first levels. Generate levels for them."]
    dealt = sum(value * count for value, count in mix.items() if value <= small) // small
    enough = min(_FEWEST_SMALL_CHIPS, night.stack // small)
    if dealt >= enough:
        return []
    few = f"Each player gets {_chips(dealt, small)}, which is too few for the first levels."
    # The larger chips must make up the rest exactly, so four of these may not do where five will.
    unit = gcd(*case)
    payable = _payable(_shares(case, night.players), night.stack)
    by_larger = payable[list(case).index(small) + 1].ljust(night.stack // unit + 1, "0")
    each = by_larger[night.stack // unit :: -small // unit].find("1", enough)
    missing = each * night.players - case[small]
    if missing <= 0 or each > _MOST_SMALL_CHIPS:
        field = counted(night.players, "player")
        return [f"{few} The case has too few of the smaller values for {field}."]
    return [f"{few} The case is short of {_chips(missing, small)} to give everyone {each:,}."]


def _leaving(case: Counts, night: Night) -> int:
    """The largest chip that is coloured up, or 0. There is nothing to give for the very largest."""
    leaving = _smallest_needed(case, night) if night.colour_up is None else night.colour_up
    return max((value for value in case if value <= leaving and value < max(case)), default=0)


def _missing_from_reserve(case: Counts, night: Night) -> int:
    """A rebuy or a colour-up can be paid in any chips that stay in play, so only value counts."""
    leaving = _leaving(case, night)
    staying = {value: owned for value, owned in case.items() if value > leaving}
    return night.total_chips - _worth(staying)


def _reserve_in_words(case: Counts, night: Night) -> str:
    leaving = _leaving(case, night)
    needs = ["rebuys"] * bool(night.rebuys) + ["add-ons"] * bool(night.addon_chips)
    needs += [f"colouring up the chips of {leaving:,}"] * bool(leaving)
    return " and ".join(filter(None, [", ".join(needs[:-1]), needs[-1]]))


def _reserve_short(case: Counts, night: Night) -> list[str]:
    missing = _missing_from_reserve(case, night)
    if missing <= 0:
        return []
    chips = _chips(-(-missing // max(case)), max(case))
    largest = _largest_sentence(_largest_with_reserve(case, night))
    return [f"The case is short of {chips} for {_reserve_in_words(case, night)}. {largest}"]
