"""Points formulas in The Tournament Director's language, parsed once into nested functions."""

import math
import operator
from collections.abc import Callable, Collection, Iterator, Mapping
from decimal import Decimal
from functools import cache, lru_cache
from typing import Any

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken
from lark.lark import PostLex

from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.parsing import quoted

ANY = 1_000  # more arguments than a formula has room for
MAX_FORMULA = 4_000  # characters
MAX_NESTING = 40  # brackets inside brackets
MAX_POINTS = 10**9

Step = Callable[[dict[str, Any]], Any]

# Each level is a flat list, so a tree is only as deep as its brackets.
_GRAMMAR = r"""
start: _END* either (_END+ either)* _END*
?either: both (OR both)*
?both: negation (AND negation)*
?negation: NOT* comparison
?comparison: chain ((COMPARE | IS) chain)*
?chain: product (SIGN product)*
?product: signed (TIMES signed)*
?signed: (SIGN | BANG)* atom
?atom: NUMBER | TEXT | NAME | call | "(" either ")"
call: NAME "(" [either ("," either)*] ")"

OR.2: "||" | /or\b/i
AND.2: "&&" | /and\b/i
NOT.2: /not\b/i
IS.2: /is\b/i
COMPARE.2: /[<>=!]=|[<>=]/
BANG: "!"
SIGN: /[-+]/
TIMES: /[*%]|\/(?!\/)/
NUMBER: /([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?/
TEXT: /"[^"\n]*"|'[^'\n]*'|“[^”\n]*”/
NAME: /[^\W\d]\w*/
_END: /[;\n]/
%ignore /[^\S\n]+|\/\/[^\n]*/
"""
_OPERATORS = {"OR", "AND", "NOT", "IS", "COMPARE", "BANG", "SIGN", "TIMES"}
_CONSTANTS = {"true": 1, "false": 0}


def _half_up(value: Decimal) -> int:
    return math.floor(value + Decimal("0.5"))


def _to_multiple(rounding: Callable[[Decimal], int]) -> Callable[[float, float], float]:
    """Makes a function that rounds to a step. It uses decimals, as floats misround halves."""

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


class FormulaError(ArithmeticError):
    """A formula has no value for some player. The text completes "The formula ..."."""


class TooLargeError(FormulaError):
    def __init__(self) -> None:
        super().__init__("gives a number that is too large")


class Formula:
    """Refuses text that is not a formula over `variables`, which are in lower case."""

    def __init__(self, text: str, variables: Collection[str]) -> None:
        tree = _parse(text)
        calls = [call.children for call in tree.find_data("call")]
        assigned = {_assigned(*call) for call in calls if str(call[0]).lower() == "assign"}
        self._known = {*variables, *assigned, *_CONSTANTS}
        self.names: set[str] = set()  # the variables that the formula reads
        self._statements = [self._step(child) for child in tree.children]

    def __call__(self, variables: Mapping[str, float]) -> float:
        values = {**_CONSTANTS, **variables}
        try:
            points = _number([step(values) for step in self._statements][-1])
        except ZeroDivisionError:
            raise FormulaError("divides by zero") from None
        except KeyError as error:
            raise FormulaError(f"uses {quoted(error.args[0])} before it is assigned") from None
        except ValueError:
            raise FormulaError("takes a root, power or logarithm that has no value") from None
        except TypeError:
            raise FormulaError("uses text as a number") from None
        except ArithmeticError:
            raise TooLargeError from None
        if abs(points) > MAX_POINTS:
            raise TooLargeError
        return points

    def _step(self, node: Any) -> Step:
        if isinstance(node, Token):
            return self._value(node)
        if node.data == "call":
            return self._call(node.children[0], [n for n in node.children[1:] if n is not None])
        if node.data in ("negation", "signed"):
            return _prefixed(node.children[:-1], self._step(node.children[-1]))
        steps = [self._step(child) for child in node.children[::2]]
        if node.data in ("either", "both"):
            combine = any if node.data == "either" else all
            return lambda values: combine(step(values) for step in steps)
        return _chain(steps, [sign.lower() for sign in node.children[1::2]])

    def _value(self, token: Token) -> Step:
        if token.type == "NAME":
            if (name := token.lower()) not in self._known:
                raise _refuse(token, f"{quoted(token)} is not a name that a formula knows")
            self.names.add(name)
            return lambda values: values[name]
        value = token[1:-1] if token.type == "TEXT" else float(token)
        if value == math.inf:
            raise _refuse(token, "the number is too large")
        return lambda _: value

    def _call(self, token: Token, arguments: list[Any]) -> Step:
        name = token.lower()
        own = {"if": (None, 2, 3), "assign": (None, 2, 2)}
        if not (found := own.get(name) or FUNCTIONS.get(name)):
            raise _refuse(token, f"{quoted(token)} is not a function that a formula knows")
        function, fewest, most = found
        if not fewest <= len(arguments) <= most:
            side = "few" if len(arguments) < fewest else "many"
            raise _refuse(token, f"{quoted(token)} is given too {side} values")
        steps = [self._step(argument) for argument in arguments]
        if function:
            return lambda values: function(*(step(values) for step in steps))
        if name == "if":
            test, then, otherwise = [*steps, lambda _: 0][:3]
            return lambda values: then(values) if test(values) else otherwise(values)
        target = _assigned(token, *arguments)

        def assign(values: dict[str, Any]) -> Any:
            values[target] = steps[1](values)
            return values[target]

        return assign


def _assigned(call: Any, name: Any = None, *_: Any) -> str:
    if not (isinstance(name, Token) and name.type == "TEXT"):
        raise _refuse(call, 'assign needs a name in quotes, as in assign("x", 1)')
    return name[1:-1].lower()


def _number(value: Any) -> float:
    if math.isfinite(value):  # which also refuses text
        return float(value)
    raise OverflowError


def _prefixed(signs: list[str], step: Step) -> Step:
    def prefixed(values: dict[str, Any]) -> Any:
        value = step(values)
        for sign in reversed(signs):
            value = ARITHMETIC[sign](0, _number(value)) if sign in "+-" else not value
        return value

    return prefixed


def _chain(steps: list[Step], signs: list[str]) -> Step:
    def chain(values: dict[str, Any]) -> Any:
        value = steps[0](values)
        for sign, step in zip(signs, steps[1:], strict=True):
            if sign in COMPARISONS:
                value = COMPARISONS[sign](value, step(values))
            else:
                value = _number(ARITHMETIC[sign](_number(value), _number(step(values))))
        return value

    return chain


class _LineEnds(PostLex):
    """A new line ends a statement, except inside brackets or after an operator."""

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        depth, last = 0, ""
        for token in stream:
            depth += (token.type == "LPAR") - (token.type == "RPAR")
            if depth > MAX_NESTING:
                raise _refuse(token, f"brackets can be at most {MAX_NESTING} deep")
            if token != "\n" or not (depth or last in _OPERATORS):
                last = token.type
                yield token


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", lexer="basic", postlex=_LineEnds())


@lru_cache(maxsize=64)
def _parse(text: str) -> Tree[Token]:
    if len(text) > MAX_FORMULA:
        raise invalid("formula", f"A formula can be at most {MAX_FORMULA:,} characters long.")
    try:
        return _parser().parse(text)
    except UnexpectedCharacters as error:
        raise _refuse(error, f"{quoted(error.char)} has no meaning in a formula") from None
    except UnexpectedToken as error:
        if error.token.type == "$END":
            raise _refuse(error, "it stops too soon. Is a bracket or a value missing?") from None
        raise _refuse(error, f"{quoted(error.token)} does not belong here") from None


def _refuse(at: Any, cause: str) -> RuleError:
    place = f"Line {at.line or 1}, character {at.column or 1} of the formula"
    return invalid("formula", f"{place}: {cause}{'' if cause.endswith('?') else '.'}")
