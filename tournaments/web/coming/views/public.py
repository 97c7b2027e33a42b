"""The pages that need no account: a player's own, and the newcomer's request for a place.

Neither uses a cookie, so neither has a CSRF token: another site could do here only what it could
do by itself. A GET stores no answer, so a chat's preview of a link is harmless.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django import forms
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_safe
from rest_framework.exceptions import Throttled

from tournaments.models import Flight, Player
from tournaments.rules.errors import RuleError
from tournaments.rules.limits import MAX_NAME
from tournaments.rules.words import later, tr
from tournaments.services.accounts.venue import current_venue
from tournaments.services.coming import answers, links, newcomers
from tournaments.services.series.making import make_due_nights
from tournaments.web.coming.own_figures import own_figures, own_nights
from tournaments.web.coming.presenters import full_address
from tournaments.web.core.forms import ActionForm, IdField
from tournaments.web.core.language import for_phones
from tournaments.web.core.links import published
from tournaments.web.core.middleware.errors import status_of
from tournaments.web.core.middleware.guards import RateLimit
from tournaments.web.events.calendar_file import calendar_of, calendar_response

View = Callable[..., HttpResponse]
# A working link is limited by itself and not by address, since a whole room can share one address.
VISITS_A_MINUTE, ANSWERS_A_MINUTE = 60, 12
_WRONG_LINKS = RateLimit("wrong-link", 20, each_address=True)
_REQUESTS = [RateLimit("ask-address", 6, each_address=True), RateLimit("ask-everyone", 60)]
_READ_OR_POST = require_http_methods(["GET", "HEAD", "POST"])

_NOT_SAVED = later("That could not be saved. Ask the host.")
_REFUSALS = {
    "already_entered": later("You have bought your entry. To give it up, ask the host."),
    "registration_closed": later("That night takes no more answers. Ask the host."),
    "too_many": later("Too many people have asked for now. Try again later."),
}


class AnswerForm(ActionForm):
    flight = IdField("flight")
    answer = forms.ChoiceField(choices=[("in", "in"), ("out", "out")])


class RequestForm(ActionForm):
    name = forms.CharField(max_length=MAX_NAME)
    contact = forms.CharField(max_length=254, required=False)


def _refused(request: HttpRequest, status: int, sentence: str) -> HttpResponse:
    return render(request, "coming/refused.html", {"sentence": sentence}, status=status)


def _too_often(request: HttpRequest, limit: Throttled) -> HttpResponse:
    response = _refused(request, 429, tr("That was too many tries. Wait a minute, then try again."))
    response["Retry-After"] = str(limit.wait)  # type: ignore[attr-defined]
    return response


def on_own_link(view: View) -> View:
    """Passes the view the link's player, and keeps the address out of caches and other sites."""

    @for_phones
    def as_player(request: HttpRequest, link_key: str, **parts: Any) -> HttpResponse:
        try:
            player = links.player_behind(link_key)
            if player is None:
                _WRONG_LINKS.count(request, "")
                gone = tr("This link does not work any more. Ask the host for a new one.")
                return _refused(request, 404, gone)
            RateLimit(f"link-{link_key}", VISITS_A_MINUTE).count(request, "")
            return view(request, player, **parts)
        except Throttled as limit:
            return _too_often(request, limit)

    @csrf_exempt
    @never_cache
    @wraps(view)
    def private(request: HttpRequest, **parts: Any) -> HttpResponse:
        response = as_player(request, **parts)
        response["Referrer-Policy"] = "no-referrer"
        response["X-Robots-Tag"] = "noindex, nofollow"
        return response

    return private


@on_own_link
@_READ_OR_POST
def personal_page(request: HttpRequest, player: Player) -> HttpResponse:
    refusal, status = "", 200
    if request.method == "POST":
        RateLimit(f"answer-{request.path}", ANSWERS_A_MINUTE).count(request, "")
        try:
            return _answer(request, player)
        except RuleError as error:
            # The service's own sentence is for the desk, and could speak of an exclusion.
            refusal, status = tr(_REFUSALS.get(error.code, _NOT_SAVED)), status_of(error)
    make_due_nights()
    context = {"player": player, "refusal": refusal}
    context |= own_nights(player, just_answered=request.GET.get("saved", ""))
    return render(request, "coming/personal.html", context | own_figures(player), status=status)


def _answer(request: HttpRequest, player: Player) -> HttpResponse:
    given = AnswerForm(request.POST).read()
    flight = Flight.objects.select_related("tournament").filter(pk=given["flight"]).first()
    if flight is None:
        raise RuleError("registration_closed", "That night has been deleted.")
    answers.answer(player, flight, is_coming=given["answer"] == "in")
    # The query makes the browser load the page again, which a new fragment alone would not.
    return HttpResponseRedirect(f"{request.path}?saved={flight.pk}#night-{flight.pk}", status=303)


@on_own_link
@require_safe
def calendar(request: HttpRequest, player: Player, flight_id: int) -> HttpResponse:
    """Calendars get shared, so the appointment links to the event's page and not to this one."""
    for one in answers.invitations_for(player):
        if one.flight.pk == flight_id and one.flight.start:
            page = full_address(request, one.event.public_path) if one.event.published_at else ""
            return calendar_response(
                calendar_of([one.event], current_venue(), link_to=lambda _, url=page: url)  # type: ignore[misc]
            )
    raise Http404


@csrf_exempt
@never_cache
@_READ_OR_POST
@for_phones
def ask(request: HttpRequest, public_key: str) -> HttpResponse:
    showing = published(public_key)
    if not showing.event.takes_requests:
        raise Http404
    context: dict[str, Any] = {
        "showing": showing,
        "is_open": newcomers.takes_requests(showing.flight),
    }
    if request.method != "POST":
        return render(request, "coming/ask.html", context)
    try:
        for limit in _REQUESTS:
            limit.count(request, "")
        given = RequestForm(request.POST).read()
        kind = "email" if "@" in given["contact"] else "phone"
        newcomers.ask_for_place(showing.flight, given["name"], **{kind: given["contact"]})
    except Throttled as limit:
        return _too_often(request, limit)
    except RuleError as error:
        context["refusal"] = _why_not_asked(error)
        return render(request, "coming/ask.html", context, status=status_of(error))
    return HttpResponseRedirect(f"{request.path}?sent=yes", status=303)


def _why_not_asked(error: RuleError) -> str:
    if error.field == "name":
        return tr("Type your name.")
    if error.field:
        return tr("That is not a phone number or an email address.")
    return tr(_REFUSALS.get(error.code, _NOT_SAVED))
