"""What every API view is built on: its fields, reading a request's body, and answering."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack
from decimal import Decimal, InvalidOperation
from functools import wraps
from typing import Any

from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.fields import empty
from rest_framework.generics import GenericAPIView
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response

from tournaments.models import Entry, Flight, Player, Tournament
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.money import money_string, to_minor
from tournaments.rules.parsing import quoted
from tournaments.services.core import conversation
from tournaments.services.core.actions import Action
from tournaments.services.core.roles import Duty
from tournaments.services.entries.registration_window import close_registration_if_due
from tournaments.web.core.forms import to_id

# Any route that writes takes these, or can give them back.
_ON_EVERY_ROUTE = {"confirm", "csrfmiddlewaretoken", "idempotency_key", "messages", "warnings"}
Serializer = serializers.Serializer[Any]


def refuse_unknown_fields(body: Any, takes: Any, gives: list[Any]) -> None:
    """Refuses a field that is in neither the route's request nor its response serializer."""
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


@extend_schema_field({"type": "string", "format": "decimal", "example": "1162.20"})
class Money(serializers.Field[int, Any, str, Any]):
    """Minor units inside, a decimal string outside, in the context's `currency`."""

    def to_representation(self, value: int) -> str:
        return money_string(value, self.context["currency"])

    def to_internal_value(self, data: Any) -> int:
        try:
            return to_minor(Decimal(str(data)), self.context["currency"])
        except InvalidOperation as error:
            raise serializers.ValidationError('Give a decimal amount, like "1162.20".') from error
        except RuleError as error:
            raise serializers.ValidationError(error.detail) from error


FLIGHT = OpenApiParameter("flight", int, description="By default, the one that is in play.")


class Id(serializers.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=1, max_value=2**63 - 1, **options)


class RefusalSerializer(Serializer):
    code = serializers.CharField()
    detail = serializers.CharField()
    field = serializers.CharField(required=False)
    questions = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="With `needs_confirmation`."
    )


class ReasonSerializer(Serializer):
    reason = serializers.CharField()


def describe(
    summary: str, *, takes: Any = None, gives: Any = None, status: int = 200, **more: Any
) -> Callable[[Any], Any]:
    """A route's entry in the OpenAPI schema. A body may hold only what it takes or gives.

    `View.read` reads the body with `takes`. Unless the handler returns a response of its own, what
    it returns is answered with `gives` and `status`, and a list comes a page at a time.
    """
    responses = {status: gives, 400: RefusalSerializer, 409: RefusalSerializer}

    def decorate(handler: Any) -> Any:
        @wraps(handler)
        def answering(view: View, request: Request, **address: Any) -> HttpResponseBase:
            value = handler(view, request, **address)
            if isinstance(value, HttpResponseBase):
                return value
            if gives is None:
                return Response(status=status)
            if isinstance(gives, serializers.ListSerializer):
                return view.answer_list(type(gives.child), value)  # type: ignore[arg-type]
            return view.answer(gives, value, status)

        vars(answering).update(takes=takes, gives=gives)
        return extend_schema(summary=summary, request=takes, responses=responses, **more)(answering)

    return decorate


class _AnyAccept(DefaultContentNegotiation):
    """A route names its own format, and a client that asks for a PDF gets refusals as JSON."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type


class View(GenericAPIView[Any]):
    content_negotiation_class = _AnyAccept
    reads = Duty.VIEW
    writes: Action | Duty | dict[str, Action] = Duty.DIRECT
    currency = "USD"
    named_flight: Flight | None = None  # by `?flight=`

    def dispatch(self, request: Any, *args: Any, **kwargs: Any) -> Any:
        with conversation.listening(), ExitStack() as self.while_answering:
            return super().dispatch(request, *args, **kwargs)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        handler = getattr(self, str(request.method).lower(), None)
        if request.method in SAFE_METHODS or handler is None:
            return
        gives = [getattr(one, "gives", None) for one in (handler, getattr(self, "get", None))]
        self.takes = handler.takes
        refuse_unknown_fields(request.data, self.takes, gives)
        if is_confirmed(request.data):
            self.while_answering.enter_context(conversation.confirmed())

    def event(self, event_id: int) -> Tournament:
        """Also sets the currency of this request's amounts, and the flight that it names."""
        event = close_registration_if_due(get_object_or_404(Tournament, pk=event_id))
        self.currency = event.currency
        if (asked := self.request.query_params.get("flight")) is not None:
            self.named_flight = event.flight_by(to_id(asked, "flight"))
        return event

    def flight_in(self, event_id: int) -> Flight:
        """The flight that `?flight=` names, or else the event's current one."""
        event = self.event(event_id)
        return self.named_flight or event.current_flight

    def flight_to_work(self, event_id: int) -> Flight:
        """As `flight_in`, but with two flights in play the request must name one of them."""
        flight = self.flight_in(event_id)
        playing = [str(one) for one in flight.tournament.flight_list if one.in_play]
        if playing[1:] and not self.named_flight:
            raise invalid("flight", f"Add ?flight= with the id of {' or '.join(playing)}.")
        return flight

    def flight(self, flight_id: int) -> Flight:
        event = self.event(get_object_or_404(Flight, pk=flight_id).tournament_id)
        return event.flight_by(flight_id)

    def entry(self, entry_id: int) -> Entry:
        entry = get_object_or_404(Entry.objects.select_related("player"), pk=entry_id)
        entry.tournament = self.event(entry.tournament_id)
        return entry

    def posted_player(self, player_id: int, field: str = "player") -> Player:
        """An id in the body that names nobody is a fault of that field, and not a 404."""
        if player := Player.objects.filter(pk=player_id).first():
            return player
        raise invalid(field, f"There is no player with the id {player_id}.")

    def read(self, serializer: type[Serializer] | None = None, **options: Any) -> dict[str, Any]:
        """The body, read by default with what the route `takes`. If it takes nothing, empty."""
        if not (serializer := serializer or self.takes):
            return {}
        reader = serializer(data=self.request.data, context=self._context(), **options)
        for field in reader.fields.values():
            if isinstance(field, serializers.BooleanField):
                # DRF would read a boolean that a form leaves out as false.
                field.default_empty_html = empty
        reader.is_valid(raise_exception=True)
        return dict(reader.validated_data)

    def warn(self, answer: Response, warnings: Iterable[str]) -> Response:
        answer.data["warnings"] = list(dict.fromkeys([*answer.data.get("warnings", ()), *warnings]))
        return answer

    def warn_if_any(self, answer: Response, warnings: list[str]) -> Response:
        return self.warn(answer, warnings) if warnings else answer

    def finalize_response(self, request: Request, response: Any, *args: Any, **kwargs: Any) -> Any:
        """Adds what the services said."""
        succeeded = response.status_code < 300 and isinstance(getattr(response, "data", None), dict)
        if succeeded:
            said = conversation.take_said()
            warned = response.data.get("warnings", ())
            if messages := [one for one in said.messages if one not in warned]:
                response.data["messages"] = messages
            self.warn_if_any(response, said.warnings)
        return super().finalize_response(request, response, *args, **kwargs)

    def answer(self, serializer: type[Serializer], value: Any, status: int = 200) -> Response:
        return Response(serializer(value, context=self._context()).data, status)

    def answer_list(self, serializer: type[Serializer], rows: Iterable[Any]) -> Response:
        page = self.paginate_queryset(rows)  # type: ignore[arg-type]
        return self.get_paginated_response(
            serializer(page, many=True, context=self._context()).data
        )

    def _context(self) -> dict[str, Any]:
        return {"request": self.request, "currency": self.currency}


def knockouts_string(knockouts: float) -> str:
    return f"{Decimal(f'{knockouts:.3f}').normalize():f}"


@extend_schema_field({"type": "string", "format": "decimal", "example": "2.5"})
class Knockouts(serializers.Field[float, Any, str, Any]):
    def to_representation(self, value: float) -> str:
        return knockouts_string(value)


class StackSerializer(Serializer):
    entry = Id()
    chips = serializers.IntegerField()
