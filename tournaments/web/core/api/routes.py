"""Views for the many routes that only hand their body to one service."""

from collections.abc import Callable
from typing import Any

from rest_framework.request import Request
from rest_framework.response import Response

from tournaments.models import Flight
from tournaments.services.core.actions import Action
from tournaments.web.core.api.base import FLIGHT, Serializer, View, describe


def entry_route(
    summary: str,
    service: Callable[..., Any],
    action: Action,
    takes: type[Serializer] | None = None,
    *,
    gives: type[Serializer],
    creates: bool = False,
) -> Any:
    """Answers with the entry, or with what the service made if it `creates`."""
    status = 201 if creates else 200

    class EntryRoute(View):
        writes = action

        @describe(summary, takes=takes, gives=gives, status=status)
        def post(self, request: Request, entry_id: int) -> Response:
            entry = self.entry(entry_id)
            made = service(request.user, entry, **(self.read(takes) if takes else {}))
            return self.answer(gives, made if creates else entry, status)

    return EntryRoute.as_view()


def flight_route(
    summary: str,
    service: Callable[..., Any],
    takes: type[Serializer] | None = None,
    *,
    action: Action,
    gives: type[Serializer],
    state_of: Callable[[Flight], Any],
) -> Any:
    """Answers with the flight's new state. The service also gets any table in the address."""

    class FlightRoute(View):
        writes = action

        @describe(summary, takes=takes, gives=gives, parameters=[FLIGHT])
        def post(self, request: Request, event_id: int, **table: int) -> Response:
            flight = self.flight_to_work(event_id)
            given = self.read(takes) if takes else {}
            service(request.user, flight.tournament, flight=flight, **table, **given)
            return self.answer(gives, state_of(flight))

    return FlightRoute.as_view()
