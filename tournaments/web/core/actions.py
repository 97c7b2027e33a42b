"""The decorators of views: who may open a page, and the frame for an event's pages and buttons."""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any, TypeVar, cast

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.shortcuts import get_object_or_404
from django.utils.functional import SimpleLazyObject
from django.views.decorators.http import require_POST
from django_htmx.http import trigger_client_event

from tournaments.models import AuditLine, Entry, Flight, Tournament
from tournaments.models.prepared import prepared
from tournaments.rules.errors import RuleError
from tournaments.services.accounts.venue import current_venue
from tournaments.services.core import history
from tournaments.services.core.actions import DECLARED, Action, duty_of
from tournaments.services.core.conversation import Instruction, Said, take_said
from tournaments.services.core.roles import FORBIDDEN, Actor, Duty, duties_of, require
from tournaments.services.entries.registration_window import close_registration_if_due
from tournaments.services.undo import may_undo
from tournaments.web.core.middleware.errors import NoSuchEvent, status_of
from tournaments.web.core.middleware.questions import came_from

AnyView = TypeVar("AnyView", bound=Callable[..., HttpResponseBase])
View = Callable[..., HttpResponseBase]
Button = Callable[..., str | HttpResponseBase]


def needs(duty: Action | Duty) -> Callable[[AnyView], AnyView]:
    """A page that offers an action names it, so that who may do it is written in one place."""

    def decorate(view: AnyView) -> AnyView:
        @wraps(view)
        def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            if not request.user.is_authenticated:
                if "HX-Request" in request.headers:
                    # The sign-in page must replace the whole page, not a part of it.
                    return HttpResponse(status=401, headers={"HX-Refresh": "true"})
                return redirect_to_login(request.get_full_path())
            try:
                require(request.user, duty_of(duty))
            except RuleError as error:
                raise PermissionDenied(error.detail) from error
            return view(request, *args, **kwargs)

        guarded.needs = duty  # type: ignore[attr-defined]
        return cast(AnyView, guarded)

    return decorate


def permissions(actor: Actor) -> dict[str, bool]:
    duties = duties_of(actor)
    actions = {kind: True for kind, action in DECLARED.items() if action.duty in duties}
    return actions | {duty.value: True for duty in duties}


def duties_context(request: HttpRequest) -> dict[str, Any]:
    """Templates hide what a role cannot use; the services do the refusing.

    A button goes by its action's kind, as in `may.register`. What is only read goes by a duty, as
    in `may.desk`.
    """
    return {
        "may": SimpleLazyObject(lambda: permissions(request.user)),
        "venue": SimpleLazyObject(current_venue),
    }


def flight_at(url_key: int | str) -> Flight:
    """The flight that `12-34` names, or the current flight of the event `12`."""
    event_id, _, flight_id = str(url_key).partition("-")
    if not (found := _event(int(event_id))):
        raise NoSuchEvent
    event = close_registration_if_due(found[0])
    if not flight_id:
        return event.current_flight
    if int(flight_id) not in {flight.pk for flight in event.flight_list}:
        raise Http404("That flight has been removed. Open the event again.")
    return event.flight_by(int(flight_id))


def flight_context(request: HttpRequest) -> dict[str, Flight | None]:
    """Every template of an event's page has its `flight`, so that each link keeps to it."""
    return {"flight": getattr(request, "flight", None)}


def flight_page(duty: Action | Duty) -> Callable[[View], View]:
    """Calls the view with the event and the flight that the route's `event_id` names."""

    def decorate(view: View) -> View:
        @needs(duty)
        @wraps(view)
        def page(request: HttpRequest, event_id: int | str, **kwargs: Any) -> HttpResponseBase:
            flight = request.flight = flight_at(event_id)  # type: ignore[attr-defined]
            return view(request, flight.tournament, flight, **kwargs)

        return page

    return decorate


def flight_action(duty: Action | Duty) -> Callable[[Button], View]:
    """A POST whose view returns the sentence that confirms it, or raises RuleError."""

    def decorate(view: Button) -> View:
        @flight_page(duty)
        @require_POST
        @wraps(view)
        def action(
            request: HttpRequest, event: Tournament, flight: Flight, **kwargs: Any
        ) -> HttpResponseBase:
            try:
                outcome = view(request, event, flight, **kwargs)
            except RuleError as error:
                return refused(request, error, flight.get_absolute_url())
            if not isinstance(outcome, str):
                return outcome
            # An undo may have removed the flight.
            console = flight if flight in event.flight_list else event
            return done(request, outcome, console.get_absolute_url())

        return action

    return decorate


def event_page(duty: Action | Duty) -> Callable[[View], View]:
    """As `flight_page`, for a view that needs only the event."""
    return lambda view: flight_page(duty)(_without_flight(view))


def event_action(duty: Action | Duty) -> Callable[[Button], View]:
    """As `flight_action`, for a view that needs only the event."""
    return lambda view: flight_action(duty)(_without_flight(view))


def _without_flight(view: Callable[..., Any]) -> View:
    return wraps(view)(lambda request, event, flight, **kwargs: view(request, event, **kwargs))


def with_what_was_said(sentence: str, said: Said | None = None) -> str:
    """The view's own sentence, followed by those of the services that it called."""
    said = said or take_said()
    more = [one for one in [*said.messages, *said.warnings] if one not in sentence]
    return " ".join([sentence, *more]).strip()


def carried_out(request: HttpRequest, act: Callable[[], str]) -> bool:
    """Queues the sentence that `act` returns, or else its refusal, for the next page."""
    try:
        messages.success(request, with_what_was_said(act()))
    except RuleError as error:
        messages.error(request, error.detail)
        return False
    return True


def done(request: HttpRequest, sentence: str, fallback: str) -> HttpResponse:
    """A message with a warning, or with something to hand over, stays until it is dismissed."""
    said = take_said()
    stays = said.warnings or any(isinstance(one, Instruction) for one in [sentence, *said.messages])
    sentence = with_what_was_said(sentence, said)
    if "HX-Request" in request.headers:
        message: dict[str, Any] = {"value": sentence}
        if stays:
            message["stays"] = True
        return trigger_client_event(HttpResponse(status=204), "done", message)
    messages.success(request, sentence)
    return _back(request, fallback)


def refused(request: HttpRequest, error: RuleError, fallback: str) -> HttpResponse:
    if "HX-Request" in request.headers:
        headers = {"Content-Type": "text/plain; charset=utf-8", "Refusal-Code": error.code}
        return HttpResponse(error.detail, status=status_of(error), headers=headers)
    if error.code == FORBIDDEN:
        raise PermissionDenied(error.detail)
    messages.error(request, error.detail)
    return _back(request, fallback)


def entry_of(event: Tournament, entry_id: int) -> Entry:
    return get_object_or_404(event.entries.select_related("player"), pk=entry_id)


def _back(request: HttpRequest, fallback: str) -> HttpResponse:
    return HttpResponseRedirect(came_from(request, fallback))


@prepared
def _event(event_id: int) -> QuerySet[Tournament]:
    return Tournament.objects.filter(pk=event_id)


def history_lines(
    request: HttpRequest, lines: Iterable[AuditLine]
) -> list[tuple[history.HistoryLine, bool]]:
    """Each line, and whether this user may undo it."""
    return [(one, may_undo(request.user, one.line)) for one in history.render(lines)]
