"""Queries that Django compiles to SQL once, for the presses that a desk repeats all night.

Django takes about ten times as long to build and compile a small query as the database takes to
answer it. It has no public way to keep the result, so this module uses `Query.get_compiler` and a
queryset's `_iterable_class`. That is one reason why pyproject.toml holds Django to one release.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Model, QuerySet

_LARGEST_ID = 2**31 - 1  # Django's own filters deal with a number that a column cannot hold
_MOST_KEPT = 500


def prepared(build: Callable[..., QuerySet[Any, Any]]) -> Callable[..., list[Any]]:
    """Turns a function that builds a queryset into one that gives its rows. No row is ever kept.

    An argument that is an id, a model, a text, or a list of one of those becomes a parameter of
    the SQL. `build` gets ids in place of models, and may only put these arguments into filters:
    it runs once, with stand-ins for them. Any other argument, such as a date, has SQL of its own
    for each value. With a longer list the query is built afresh, as usual.
    """

    @wraps(build)
    def rows(*arguments: Any) -> list[Any]:
        plain = [_without_models(argument) for argument in arguments]
        if not all(map(_can_be_prepared, plain)):
            return list(build(*plain))
        stand_ins = [_stand_in(argument, index) for index, argument in enumerate(plain)]
        # A connection belongs to one thread, and so does what is kept on it.
        kept = vars(connections[DEFAULT_DB_ALIAS]).setdefault("prepared_queries", {})
        key = (build, repr(stand_ins))
        if key not in kept:
            if len(kept) >= _MOST_KEPT:
                kept.clear()
            kept[key] = _Statement(build(*stand_ins), list(map(_single, stand_ins)))
        return kept[key].run(list(map(_single, plain)))

    return rows


def _without_models(argument: Any) -> Any:
    if isinstance(argument, list):
        return [_without_models(one) for one in argument]
    return argument.pk if isinstance(argument, Model) else argument


def _single(argument: Any) -> Any:
    return argument[0] if isinstance(argument, list) else argument


def _can_be_prepared(argument: Any) -> bool:
    if isinstance(argument, list):
        return len(argument) == 1 and _is_parameter(argument[0]) and _can_be_prepared(argument[0])
    return type(argument) is not int or 0 <= argument <= _LARGEST_ID


def _is_parameter(value: Any) -> bool:
    return type(value) in {int, str}


def _stand_in(argument: Any, index: int) -> Any:
    if isinstance(argument, list):
        return [_stand_in(argument[0], index)]
    if not _is_parameter(argument):
        return argument
    return _LARGEST_ID - 1 - index if isinstance(argument, int) else f"stand-in {index}"


class _Statement:
    def __init__(self, queryset: Any, stand_ins: list[Any]) -> None:
        self.queryset = queryset
        compiler = self.compiler = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        self.sql, self.parameters = compiler.as_sql()
        # For each parameter of the SQL that is a stand-in: its position, and whose stand-in it is.
        self.places = [
            (position, index)
            for position, parameter in enumerate(self.parameters)
            for index, stand_in in enumerate(stand_ins)
            if _is_parameter(stand_in) and parameter == stand_in
        ]
        if len({index for _, index in self.places}) != sum(map(_is_parameter, stand_ins)):
            raise TypeError(f"A prepared query must use each argument as it is: {self.sql}")
        converters = compiler.get_converters(
            [column for column, *_ in compiler.select][: compiler.col_count]
        )
        compiler.get_converters = lambda _: converters
        queryset.query.get_compiler = lambda *_, **__: compiler

    def run(self, arguments: list[Any]) -> list[Any]:
        parameters = list(self.parameters)
        for position, index in self.places:
            parameters[position] = arguments[index]
        self.compiler.as_sql = lambda: (self.sql, tuple(parameters))
        return list(self.queryset._iterable_class(self.queryset))
