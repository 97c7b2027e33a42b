"""Every field of a request's body is used or refused, so that a mistyped one moves no money."""

from collections.abc import Iterator, Mapping
from typing import Any

from rest_framework import serializers

from tournaments.rules.errors import invalid
from tournaments.rules.parsing import quoted

# Any route that writes takes these, or can give them back.
_ON_EVERY_ROUTE = {"confirm", "csrfmiddlewaretoken", "idempotency_key", "messages", "warnings"}


def refuse_unknown_fields(body: Any, takes: Any, gives: list[Any]) -> None:
    """`takes` and `gives` are the route's serializers. What it gives may be sent back to it."""
    if not isinstance(body, Mapping):
        if takes is None and body:
            raise invalid("body", "The body must be a JSON object.")
        return
    own = {name: value for name, value in body.items() if name not in _ON_EVERY_ROUTE}
    for path, known in _unknown(own, _fields(takes), [_fields(one) for one in gives], ""):
        instead = f"It takes: {', '.join(known)}." if 0 < len(known) <= 12 else ""
        raise invalid(path[:200], f"This route has no field {quoted(path)}. {instead}".strip())


def is_confirmed(body: Any) -> bool:
    if not isinstance(body, Mapping) or "confirm" not in body:
        return False
    try:
        return serializers.BooleanField().run_validation(body["confirm"])
    except serializers.ValidationError as error:
        raise invalid("confirm", "confirm: Give true or false.") from error


def _unknown(
    body: Mapping[str, Any], taken: Mapping[str, Any], given: list[Mapping[str, Any]], path: str
) -> Iterator[tuple[str, list[str]]]:
    """The path of each unknown field, with the fields that are taken at that place."""
    for name, value in body.items():
        if name not in taken:
            if not any(name in fields for fields in given):
                yield path + name, [known for known, one in taken.items() if not one.read_only]
            continue
        inner = _fields(taken[name])
        if not inner or taken[name].read_only:
            continue
        inner_given = [_fields(fields.get(name)) for fields in given]
        if isinstance(value, Mapping):
            yield from _unknown(value, inner, inner_given, f"{path}{name}.")
        elif isinstance(value, list):
            for index, row in enumerate(value):
                if isinstance(row, Mapping):
                    yield from _unknown(row, inner, inner_given, f"{path}{name}[{index}].")


def _fields(shape: Any) -> Mapping[str, Any]:
    """The fields of a serializer, or of each row of a list. Anything else has none."""
    if isinstance(shape, type) and issubclass(shape, serializers.BaseSerializer):
        shape = shape()
    while isinstance(shape, serializers.ListSerializer | serializers.ListField):
        shape = shape.child
    return shape.fields if isinstance(shape, serializers.Serializer) else {}
