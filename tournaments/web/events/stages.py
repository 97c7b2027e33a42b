"""The console's buttons that move an event from one stage to the next, and its history."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from tournaments.models import AuditLine, Flight, Tournament
from tournaments.services import undo
from tournaments.services.core import history
from tournaments.services.core.actions import UNDO
from tournaments.services.core.roles import Duty
from tournaments.services.entries import registration_window
from tournaments.services.events import lifecycle
from tournaments.web.core.actions import event_action, event_page, flight_action, history_lines
from tournaments.web.core.forms import ReasonForm


@event_action(lifecycle.PUBLISH)
def publish(request: HttpRequest, event: Tournament) -> str:
    lifecycle.publish(request.user, event)
    return "Published. The sheet and the players’ page are ready."


@flight_action(lifecycle.START_EVENT)
def start(request: HttpRequest, event: Tournament, flight: Flight) -> str:
    # A warning about one player does not stop the start. It is shown, and Undo is there.
    lifecycle.start(request.user, event, accepted=lifecycle.start_warnings(flight), flight=flight)
    did = "The" if flight.seats_drawn else "Seats are drawn and the"
    return f"{did} clock is running."


@flight_action(lifecycle.DRAW_SEATS)
def draw_seats(request: HttpRequest, event: Tournament, flight: Flight) -> str:
    lifecycle.draw_seats(request.user, event, flight=flight)
    if event.published_at:
        return "Seats are drawn. Players find theirs on their phones, or on the seating list."
    return "Seats are drawn. Print the seating list, or publish to show them on phones."


@flight_action(registration_window.CLOSE_REGISTRATION)
def close_registration(request: HttpRequest, event: Tournament, flight: Flight) -> str:
    registration_window.close_registration(request.user, event, flight=flight)
    if event.registration_open:
        return f"Registration is closed for {flight}."
    return "Registration is closed and the payouts are fixed."


@flight_action(registration_window.REOPEN_REGISTRATION)
def reopen_registration(request: HttpRequest, event: Tournament, flight: Flight) -> str:
    given = ReasonForm(request.POST).read()
    registration_window.reopen_registration(request.user, event, flight=flight, **given)
    return "Registration is open again, until you close it."


@event_action(lifecycle.REOPEN_BOOKS)
def reopen_books(request: HttpRequest, event: Tournament) -> str:
    lifecycle.reopen_books(request.user, event, **ReasonForm(request.POST).read())
    return "The books are open again."


@event_action(UNDO)  # The service asks for the duty of the action that is undone.
def undo_line(request: HttpRequest, event: Tournament, line_id: int) -> str:
    line = get_object_or_404(event.history, pk=line_id)
    (told,) = history.render([AuditLine(summary=undo.undo(request.user, line))])
    return f"{told.text.removesuffix('.')}."


@event_page(Duty.VIEW)
def event_history(request: HttpRequest, event: Tournament) -> HttpResponse:
    page = Paginator(event.history.select_related("actor"), 50).get_page(request.GET.get("page"))
    context = {"event": event, "page": page, "actions": history_lines(request, page)}
    return render(request, "events/history.html", context)


@event_page(Duty.DIRECT)
def reopen_dialog(request: HttpRequest, event: Tournament) -> HttpResponse:
    return render(request, "play/reopen.html", {"event": event})
