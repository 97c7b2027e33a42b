"""The list of events, setting one up, moving it from stage to stage, and its history."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count
from django.db.models.functions import Coalesce
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render

from tournaments.models import AuditLine, Entry, Flight, Season, Tournament
from tournaments.rules.errors import RuleError
from tournaments.rules.limits import MAX_NAME
from tournaments.rules.names import one_line
from tournaments.services import undo
from tournaments.services.accounts.venue import current_venue
from tournaments.services.core import history
from tournaments.services.core.actions import UNDO
from tournaments.services.core.roles import Duty
from tournaments.services.entries import registration_window
from tournaments.services.events import event_setup, lifecycle
from tournaments.services.events.fixed_by_play import has_taken_money
from tournaments.services.payouts.milestone_target import target_for
from tournaments.web.core.actions import (
    event_action,
    event_page,
    flight_action,
    history_lines,
    needs,
)
from tournaments.web.core.forms import ListForm, ReasonForm, showing_refusal, to_id
from tournaments.web.events import whats_on
from tournaments.web.events.forms.event import EventForm
from tournaments.web.events.forms.settings import blank_event
from tournaments.web.events.presenters import outlook_shown

_MOST_COMING = 20


def front_door(request: HttpRequest) -> HttpResponseBase:
    """The bare address. A visitor is led to the venue's page, which has a link for signing in."""
    is_visitor = not request.user.is_authenticated and "HX-Request" not in request.headers
    if is_visitor and current_venue().has_public_page:
        return redirect("venue-page")
    return event_list(request)


@needs(Duty.VIEW)
def event_list(request: HttpRequest) -> HttpResponse:
    text = one_line(request.GET.get("q", ""))[:120]
    next_nights = {} if text else whats_on.next_of_each_series()
    later_nights = [pk for one in next_nights.values() for pk in one.later]
    events = Tournament.objects.exclude(pk__in=later_nights)
    running = [] if text else whats_on.running(events)
    coming = [] if text else whats_on.coming(events, _MOST_COMING)
    # Whatever is not listed above is listed below, or on the page of its series.
    above = {one.tournament_id for one in running} | {one.event.pk for one in coming}
    found = events.filter(name__icontains=text).exclude(pk__in=above)
    latest = Coalesce("started_at", "starts_at", "created_at").desc()
    page = Paginator(found.order_by(latest, "-id"), 25).get_page(request.GET.get("page"))
    counted = Entry.objects.counted().filter(tournament__in=above | {one.pk for one in page})
    entries = dict(counted.order_by().values_list("tournament").annotate(entries=Count("*")))
    context = {
        "running": running,
        "coming": [
            (one, entries.get(one.event.pk, 0), next_nights.get(one.event.pk)) for one in coming
        ],
        "rows": [(event, entries.get(event.pk, 0)) for event in page],
        "page": page,
        "text": text,
    }
    return render(request, "events/list.html", context)


@needs(event_setup.CREATE_EVENT)
def new_event(request: HttpRequest) -> HttpResponse:
    blank = blank_event()
    if season := ListForm(request.GET).read()["season"]:
        blank.season = get_object_or_404(Season, pk=to_id(season, "season"))
        blank.name, blank.currency = f"{blank.season}, week 1"[:MAX_NAME], blank.season.currency
    form = EventForm(request.POST or None, blank)
    if form.is_valid():
        with showing_refusal(form):
            preset = form.cleaned_data["preset"]
            return redirect(
                event_setup.create_event(request.user, preset=preset, **form.settings())
            )
    context = {"form": form, "recent": Tournament.objects.all()[:3]}
    return render(request, "events/new.html", context)


@event_page(event_setup.CHANGE_SETTINGS)
def settings(request: HttpRequest, event: Tournament) -> HttpResponse:
    form = EventForm(request.POST or None, event)
    if form.is_valid():
        with showing_refusal(form):
            reason, seen = form.cleaned_data["reason"], form.revision()
            event_setup.update_event(request.user, event, form.settings(), reason=reason, seen=seen)
            messages.success(request, "Settings saved.")
            return redirect(event)
    context = {"form": form, "event": event, "has_sales": has_taken_money(event)}
    return render(request, "events/settings.html", context)


@needs(Duty.DIRECT)
def split_preview(request: HttpRequest) -> HttpResponse:
    """Where a buy-in goes, or what a new event will be like, as it is typed."""
    form = EventForm(request.GET, blank_event())
    form.is_valid()
    if "outlook" in request.GET:
        return render(request, "events/_outlook.html", outlook_shown(form))
    try:
        typed = form.settings()
    except RuleError:
        return HttpResponse()
    parts = ("buy_in", "fixed_fee", "bounty", "entry_charity", "entry_staff", "season_fund")
    event = Tournament(**{name: typed.get(name, 0) for name in (*parts, "season_fund_percent")})
    if "for_target" in request.GET:
        return render(request, "events/_target.html", {"target": _target(event, typed)})
    context = {
        "split": event.entry_split,
        "currency": typed["currency"],
        "percentages": typed.get("rake_percent") or typed.get("staff_percent"),
    }
    return render(request, "events/_split.html", context)


def _target(event: Tournament, typed: dict[str, Any]) -> int | None:
    """The milestone that the typed settings suggest. `event` already has the buy-in's parts."""
    for name in ("starting_stack", "seat_value", "rake_percent", "staff_percent"):
        setattr(event, name, typed.get(name) or 0)
    if not event.seat_value and typed.get("ticket_for"):
        event.seat_value = typed["ticket_for"].buy_in
    return None if typed.get("ticket_places") else target_for(event)


@event_action(event_setup.CREATE_EVENT)
def copy(request: HttpRequest, event: Tournament) -> HttpResponse:
    made = event_setup.copy_event(request.user, event)
    kept = f"settings, levels{', chips' if made.chip_set else ''} and payouts"
    messages.success(request, f"Copied as “{made}”, with its {kept}. Check the name and the date.")
    return redirect("event-settings", made.pk)


@event_action(event_setup.DELETE_EVENT)
def delete(request: HttpRequest, event: Tournament) -> HttpResponse:
    event_setup.delete_event(request.user, event)
    messages.success(request, f"Deleted {event}.")
    return redirect("events")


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
