"""Giving a penalty and marking it served, in the console and the admin."""

from django import forms
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from tournaments.models import Entry, Flight, Tournament
from tournaments.rules.errors import RuleError
from tournaments.services.core.roles import Duty
from tournaments.services.play import penalties
from tournaments.services.players import search
from tournaments.web.core.actions import (
    done,
    entry_of,
    event_action,
    flight_page,
    refused,
)
from tournaments.web.core.forms import ListForm, ReasonForm, TextField
from tournaments.web.core.frame import framed, link

_A_PAGE = 50
_MOST_FOUND = 20


class PenaltyForm(ReasonForm):
    kind = TextField()
    count = forms.IntegerField(
        required=False, error_messages={"invalid": "Give a whole number of hands or rounds."}
    )


@flight_page(Duty.VIEW)
def listing(request: HttpRequest, event: Tournament, flight: Flight) -> HttpResponse:
    asked = ListForm(request.GET).read()
    given = event.penalties.select_related("entry__player", "given_by").reverse()
    found: list[Entry] = []
    if asked["q"]:
        entries = flight.participants.exclude(status=Entry.Status.VOID).filter(reentries=None)
        entries = entries.filter(search.name_matches(asked["q"], "player__folded"))
        found = list(entries.select_related("player")[:_MOST_FOUND])
    page = Paginator(given, _A_PAGE).get_page(asked["page"])
    context = {"event": event, "page": page, "found": found, "text": asked["q"]}
    return framed(request, "play/penalties.html", "Penalties", None, **context)


@flight_page(penalties.GIVE_PENALTY)
def give(request: HttpRequest, event: Tournament, flight: Flight, entry_id: int) -> HttpResponse:
    """The form as a page. The player's dialog in the console posts here too."""
    entry, refusal = entry_of(event, entry_id), ""
    is_from_dialog = "HX-Request" in request.headers
    back = link(request, "penalties", flight.url_key)
    if request.method == "POST":
        try:
            given = PenaltyForm(request.POST).read()
            penalty = penalties.give_penalty(request.user, entry, **given)
        except RuleError as error:
            if is_from_dialog:
                return refused(request, error, back)
            refusal = error.detail
        else:
            answer = done(request, f"{penalties.describe(penalty, str(entry.player))}.", back)
            return answer if is_from_dialog else redirect(back)
    title, status = f"Warn or penalise {entry.player}", 409 if refusal else 200
    context = {"event": event, "entry": entry, "refusal": refusal}
    return framed(request, "play/penalty.html", title, status, **context)


@event_action(penalties.SERVE_PENALTY)
def served(request: HttpRequest, event: Tournament, penalty_id: int) -> str:
    penalty = penalties.penalty_in(event, penalty_id)
    penalties.mark_served(request.user, penalty)
    return f"{penalty.entry.player} has served {penalty}."
