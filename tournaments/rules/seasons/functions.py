"""The functions and operators of a points formula, as The Tournament Director defines them."""

import math
import operator
from collections.abc import Callable
from decimal import Decimal
from typing import Any

ANY = 1_000  # more arguments than a formula has room for


def _half_up(value: Decimal) -> int:
    return math.floor(value + Decimal("0.5"))


def _to_multiple(rounding: Callable[[Decimal], int]) -> Callable[[float, float], float]:
    """In decimals, since the float nearest to 1.55 is just under it."""

    def rounded(value: float, step: float) -> float:
        unit = Decimal(str(float(step)))
        return float(rounding(Decimal(f"{value:.15g}") / unit) * unit)

    return rounded


def _round(value: float, digits: float = 0) -> float:
    return _to_multiple(_half_up)(value, math.pow(10, -int(digits)))


def _switch(value: Any, *rest: Any) -> Any:
    for key, result in zip(rest[::2], rest[1::2], strict=False):
        if key == value:
            return result
    return rest[-1] if len(rest) % 2 else 0


def _lswitch(index: float, *values: Any) -> Any:
    return values[int(index) - 1] if index in range(1, len(values)) else values[-1]


# By name in lower case: the function, and the fewest and most arguments that it takes.
FUNCTIONS: dict[str, tuple[Callable[..., Any], int, int]] = {
    "abs": (math.fabs, 1, 1),
    "ceil": (math.ceil, 1, 1),
    "floor": (math.floor, 1, 1),
    "sqrt": (math.sqrt, 1, 1),
    "exp": (math.exp, 1, 1),
    "pow": (math.pow, 2, 2),
    "power": (math.pow, 2, 2),
    "min": (lambda *values: min(values), 1, ANY),
    "max": (lambda *values: max(values), 1, ANY),
    "ln": (math.log, 1, 1),
    "log10": (math.log10, 1, 1),
    "log": (math.log, 1, 2),
    "round": (_round, 1, 2),
    "roundtonearest": (_to_multiple(_half_up), 2, 2),
    "rounduptonearest": (_to_multiple(math.ceil), 2, 2),
    "rounddowntonearest": (_to_multiple(math.floor), 2, 2),
    "switch": (_switch, 2, ANY),
    "lswitch": (_lswitch, 2, ANY),
    "oneof": (lambda value, *others: value in others, 2, ANY),
}

ARITHMETIC: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "%": lambda a, b: math.fmod(a, b) if b else a / b,
}
COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    **dict.fromkeys(["=", "==", "is"], operator.eq),
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
