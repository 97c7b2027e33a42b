"""Views for the many routes that only hand their body to one service."""

from collections.abc import Callable
from typing import Any

from rest_framework.request import Request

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

    class EntryRoute(View):
        writes = action

        @describe(summary, takes=takes, gives=gives, status=201 if creates else 200)
        def post(self, request: Request, entry_id: int) -> object:
            entry = self.entry(entry_id)
            made = service(request.user, entry, **self.read())
            return made if creates else entry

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
        def post(self, request: Request, event_id: int, **table: int) -> object:
            flight = self.flight_to_work(event_id)
            service(request.user, flight.tournament, flight=flight, **table, **self.read())
            return state_of(flight)

    return FlightRoute.as_view()
