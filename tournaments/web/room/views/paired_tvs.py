"""The room's TVs: pairing one, and choosing what it shows."""

import secrets
from collections.abc import Iterable

from django import forms
from django.conf import settings
from django.contrib import messages
from django.db import OperationalError
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe
from rest_framework.exceptions import Throttled

from tournaments.models import Screen, Tournament
from tournaments.rules.errors import RuleError
from tournaments.rules.limits import MAX_NAME
from tournaments.rules.words import language, tr
from tournaments.services.accounts.venue import current_venue
from tournaments.services.core.roles import Duty
from tournaments.services.core.row_locks import without_waiting
from tournaments.services.entries.registration_window import close_registration_if_due
from tournaments.services.floor import screens
from tournaments.services.floor.screens import CHANGE_SCREEN
from tournaments.web.core.actions import flight_at, needs
from tournaments.web.core.forms import ActionForm, showing_refusal
from tournaments.web.core.frame import framed, link
from tournaments.web.core.language import for_the_room
from tournaments.web.core.links import Showing, room_can_reach, room_link
from tournaments.web.core.middleware.guards import RateLimit
from tournaments.web.core.tags import money
from tournaments.web.core.times import dated_name, short_date, time_of_day
from tournaments.web.events import whats_on
from tournaments.web.room.poll_cache import (
    RELOAD,
    TV_COOKIE,
    PollAnswer,
    Snapshot,
    snapshots,
    tv_snapshots,
)
from tournaments.web.room.presenters.screen_state import screen_words
from tournaments.web.room.presenters.tv_state import venue_look
from tournaments.web.room.views.screens import tv_page

_MOST_EVENTS = 60
_COOKIE_SECONDS = 400 * 24 * 3600  # as long as browsers allow; each visit renews it
_NEW_CODES = [RateLimit("tv-address", 30, each_address=True), RateLimit("tv-everyone", 90)]


class PairingForm(forms.Form):
    code = forms.CharField(
        label="Code on the TV",
        max_length=12,
        widget=forms.TextInput({"inputmode": "numeric", "autocomplete": "off"}),
    )
    name = forms.CharField(label="Where it hangs", required=False, max_length=MAX_NAME)


class PointingForm(ActionForm):
    showing = forms.RegexField(r"^[0-9]{1,18}(-[0-9]{1,18})?\Z", required=False)
    was = forms.CharField(required=False)
    rotates = forms.BooleanField(required=False)
    remove = forms.BooleanField(required=False)


def showing_choices(screens: Iterable[Screen]) -> list[tuple[str, str]]:
    """Events whose books are open, and any that a TV still shows."""
    open_books = Tournament.objects.exclude(status=Tournament.Status.CLOSED)
    shown = Q(pk__in=[screen.tournament_id for screen in screens])
    latest = Q(pk__in=open_books.values("pk")[:_MOST_EVENTS])
    choices = [("", "The lobby: every event")]
    for event in Tournament.objects.filter(shown | latest).prefetch_related("flights"):
        choices.append((str(event.pk), dated_name(event)))
        choices += [
            (one.url_key, f"{event}, {one}") for one in event.flight_list if event.has_flights
        ]
    return choices


@never_cache
@require_safe
@for_the_room
def tv(request: HttpRequest, number: int | None = None) -> HttpResponse:
    if number is not None and not 1 <= number <= screens.MOST_SCREENS:
        raise Http404
    secret = request.COOKIES.get(TV_COOKIE, "")
    screen = screens.paired_screen(secret)
    response: HttpResponse
    if screen and number is None:
        response = redirect(screen.path)
    elif screen and screen.number == number:
        response = tv_page(request, _shown(screen), f"{screen.path}state/", rotates=screen.rotates)
    elif number and not Screen.objects.filter(number=number).exists():
        # A removed TV must not wait here, to take the number from whichever gets it next.
        response = redirect("new-tv")
    else:
        secret = secret if len(secret) == 32 and secret.isalnum() else secrets.token_hex(16)
        response = _pairing(request, secret, number)
    response.set_cookie(
        TV_COOKIE,
        secret,
        max_age=_COOKIE_SECONDS,
        path="/tv/",
        secure=settings.BEHIND_HTTPS,
        httponly=True,
        samesite="Lax",
    )
    return response


@require_safe
def any_case(request: HttpRequest, number: int | None = None) -> HttpResponse:
    """Accepts /TV/ and /Tv/, because a remote control's keyboard often starts in capitals."""
    return redirect(request.path.lower())


def _pairing(request: HttpRequest, secret: str, number: int | None) -> HttpResponse:
    """With no code to show, the page says so and asks again by itself."""
    try:
        with without_waiting():
            code = screens.waiting_code(secret, number) or _new_code(request, secret, number)
    except Throttled:
        return render(request, "room/pairing.html", status=429)
    except (RuleError, OperationalError):
        # A database that is busy with a sale is no fault, but a 5xx would be logged as one.
        return render(request, "room/pairing.html", {"not_stored": True}, status=202)
    return render(request, "room/pairing.html", {"code": f"{code[:3]} {code[3:]}"})


def _new_code(request: HttpRequest, secret: str, number: int | None) -> str:
    for limit in _NEW_CODES:
        limit.count(request, "")
    return screens.new_code(secret, number)


@require_safe
@for_the_room
def state(request: HttpRequest, number: int) -> HttpResponse:
    screen = screens.paired_screen(request.COOKIES.get(TV_COOKIE, ""))
    if not screen or screen.number != number or request.GET.get("lang", language()) != language():
        return HttpResponse(status=RELOAD)
    return PollAnswer(request, _shown(screen), rotates=screen.rotates)


def _shown(screen: Screen) -> Snapshot:
    if not screen.tournament:
        return _lobby()
    event = close_registration_if_due(screen.tournament)
    if screen.flight_id:
        return tv_snapshots.get(Showing.of(event.flight_by(screen.flight_id)))
    return tv_snapshots.get(Showing(event.current_flight, event.public_key))


def _lobby() -> Snapshot:
    venue, events = current_venue(), Tournament.objects.all()
    coming = [
        [
            one.title,
            f"{short_date(one.start)}, {time_of_day(one.start, venue)}" if one.start else "",
            "" if one.buy_in is None else money(one.buy_in, one.event.currency),
        ]
        for one in whats_on.coming(events.exclude(published_at=None), 4)
    ]
    return Snapshot.of(
        {
            "lobby": [snapshots.get(Showing.of(one)).state for one in whats_on.running(events)],
            "coming": coming,
            "figures": {"name": venue.name or tr("Tournaments")},
            "look": venue_look(venue, "/live/" if venue.has_public_page else ""),
            "words": screen_words(),
            "poll_ms": 2_000,
        }
    )


@needs(Duty.VIEW)
def screen_list(request: HttpRequest) -> HttpResponse:
    form = PairingForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with showing_refusal(form):
            screen = screens.pair(request.user, **form.cleaned_data)
            messages.success(request, f"{screen} is paired. Choose what it shows.")
            return redirect(link(request, "screens"))
    paired = list(Screen.objects.all())
    return framed(
        request,
        "room/screens.html",
        "TVs",
        form=form,
        screens=paired,
        choices=showing_choices(paired),
        address=room_link(request, "/tv").removeprefix("http://"),
        room_can_reach=room_can_reach(request),
    )


@needs(CHANGE_SCREEN)
@require_POST
def change(request: HttpRequest, screen_id: int) -> HttpResponse:
    screen, given = Screen.objects.filter(pk=screen_id).first(), PointingForm(request.POST).read()
    if screen is None:
        messages.warning(request, "That TV has already been removed.")
    elif given["remove"]:
        messages.success(request, f"{screen} is removed, and shows nothing more.")
        screens.remove(request.user, screen)
    elif "was" in request.POST and given["was"] != screen.showing != given["showing"]:
        messages.error(request, f"{screen} was changed after you opened the page. Choose again.")
    else:
        shown = flight_at(given["showing"]) if given["showing"] else None
        event = shown.tournament if shown else None
        flight = shown if "-" in given["showing"] else None
        screens.point(request.user, screen, event, rotates=given["rotates"], flight=flight)
        messages.success(request, f"{screen} shows {shown.title if shown else 'the lobby'}.")
    return redirect(link(request, "screens"))
