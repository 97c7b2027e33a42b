"""What the engine accepts as stacks, prizes and amounts."""

import math
from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from numbers import Real

import numpy as np
from numpy.typing import NDArray

from tournaments.rules.errors import invalid
from tournaments.rules.words import tr

MAX_PLAYERS = 20_000
MAX_MATRIX_PLAYERS = 200
MAX_STACK_RATIO = 1e18
MAX_WHOLE_AMOUNT = 10**30

Number = float | Decimal | Fraction
Floats = NDArray[np.float64]


def check_stacks(stacks: Iterable[Number], limit: int = MAX_PLAYERS) -> Floats:
    given = _first(limit + 1, stacks, "stacks")
    if not given:
        raise invalid("stacks", tr("There are no stacks. Enter at least one."))
    if len(given) > limit:
        raise invalid("stacks", f"Too many stacks: this works for at most {limit:,} players.")
    chips = _floats(given, "stacks", "Stack")
    if not chips.any():
        raise invalid("stacks", tr("Every stack is zero. At least one player must have chips."))
    if chips.max() / MAX_STACK_RATIO > chips[chips > 0].min():
        raise invalid(
            "stacks", f"The largest stack is more than {MAX_STACK_RATIO:.0e} times the smallest."
        )
    return chips


def check_prizes(prizes: Iterable[Number], players: int) -> Floats:
    """One prize for each player. Lower prizes are already won, and missing ones are zero."""
    given = _floats(_first(None, prizes, "prizes"), "prizes", "Prize")[:players]
    ladder = np.zeros(players)
    ladder[: len(given)] = given
    return ladder


def whole_prizes(prizes: Iterable[int], players: int) -> list[int]:
    given = whole_amounts(prizes, "prizes", "Prize")[:players]
    return given + [0] * (players - len(given))


def whole_amounts(amounts: Iterable[int], field: str, noun: str) -> list[int]:
    return [
        whole_amount(amount, field, f"{noun} {position}")
        for position, amount in enumerate(_first(None, amounts, field), 1)
    ]


def whole_amount(amount: int, field: str, name: str) -> int:
    if check_number(amount, field, name) > MAX_WHOLE_AMOUNT:
        raise invalid(field, f"{name} is too large.")
    if amount != int(amount):
        raise invalid(field, f"{name} must be a whole number of minor units, not {amount}.")
    return int(amount)


def check_unit(unit: int) -> int:
    unit = whole_amount(unit, "rounding_unit", "The rounding unit")
    if not unit:
        raise invalid("rounding_unit", tr("The rounding unit must be above zero."))
    return unit


def check_number(value: object, field: str, name: str) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float | Real | Decimal):
        raise invalid(field, f"{name} is not a number: {value!r:.40}.")
    try:
        number = float(value)
    except (OverflowError, ValueError):
        number = math.inf
    if not math.isfinite(number):
        raise invalid(field, f"{name} must be a finite number.")
    if number < 0:
        raise invalid(field, f"{name} is negative ({value}). It must be zero or more.")
    return number


def _first(count: int | None, values: Iterable, field: str) -> list:
    if isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
        raise invalid(field, f"The {field} must be a list of numbers.")
    return list(islice(values, count))


def _floats(values: list, field: str, noun: str) -> Floats:
    # The usual case is plain numbers in range, which need not be checked one by one.
    if set(map(type, values)) <= {int, float} and all(0 <= value < 1e300 for value in values):
        return np.array(values, dtype=float)
    return np.array(
        [check_number(value, field, f"{noun} {at}") for at, value in enumerate(values, 1)]
    )
