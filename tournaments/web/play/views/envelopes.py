"""Mystery bounties: the envelopes, and drawing one."""

from collections import Counter
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django_htmx.http import trigger_client_event

from tournaments.models import Flight, Tournament
from tournaments.rules.errors import RuleError
from tournaments.rules.limits import MAX_PLACES
from tournaments.rules.parsing import parse_amount, typed_amount
from tournaments.rules.payouts.typed import split_by_place
from tournaments.services.accounts.venue import current_venue
from tournaments.services.core.roles import Duty
from tournaments.services.payouts.figures import Figures
from tournaments.services.play import envelopes
from tournaments.web.core.actions import (
    entry_of,
    event_action,
    event_page,
    flight_action,
    history_lines,
)
from tournaments.web.core.forms import ActionForm, IdField, TextField
from tournaments.web.core.frame import framed, link
from tournaments.web.payouts.presenters.event_details import envelopes_left
from tournaments.web.payouts.presenters.house_rules import draws_begin

_SHOWN = 30
_KINDS = [
    action.kind
    for action in (envelopes.DRAW_ENVELOPE, envelopes.RETURN_ENVELOPE, envelopes.SEAL_ENVELOPES)
]


class DrawForm(ActionForm):
    """Without an amount, the draw is made on screen."""

    head = IdField(required=False)
    paper = forms.BooleanField(required=False)
    amount = forms.IntegerField(required=False, min_value=1)

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        if given.pop("paper", False) != (given.get("amount") is not None):
            self.add_error("amount", "For a draw on paper, choose its amount and press Record.")
        return given


class EnvelopesForm(ActionForm):
    amounts = TextField()

    def in_currency(self, currency: str) -> list[int]:
        locale = current_venue().locale
        words = split_by_place(self.read()["amounts"], locale, "amounts", most=MAX_PLACES)
        return [parse_amount(word, currency, locale, "amounts") for word in words]


@event_page(Duty.VIEW)
def page(request: HttpRequest, event: Tournament) -> HttpResponse:
    return _page(request, event)


def _page(
    request: HttpRequest, event: Tournament, typed: str = "", refusal: RuleError | None = None
) -> HttpResponse:
    figures = Figures(event)
    every, due = envelopes.envelopes_of(figures), list(envelopes.draws_due(event).items())
    # The last envelope needs no draw, but can still be opened for the room.
    undrawn = [one for one in every if not one.drawn]
    named = {pk for head, by in due[:_SHOWN] for pk in (head, *by)}
    entries = event.entries.select_related("player").in_bulk(named)
    amounts = (typed_amount(one.amount, event.currency, figures.locale) for one in every)
    lines = event.history.filter(kind__in=_KINDS).select_related("actor")[:_SHOWN]
    return framed(
        request,
        "play/envelopes.html",
        "Mystery bounties",
        400 if refusal else 200,
        event=event,
        figures=figures,
        begin=draws_begin(event),
        left=list(Counter(one.amount for one in undrawn).items()),
        undrawn=undrawn,
        due=[(entries[head], [entries[pk] for pk in by]) for head, by in due[:_SHOWN]],
        due_count=len(due),
        may_type=every and not any(one.line for one in every),
        typed=typed if refusal else "\n".join(amounts),
        refusal=refusal,
        actions=history_lines(request, lines),
    )


@event_action(envelopes.DRAW_ENVELOPE)  # The desk and the floor both draw.
def draw(request: HttpRequest, event: Tournament, entry_id: int) -> str | HttpResponse:
    envelope = envelopes.draw_envelope(
        request.user, entry_of(event, entry_id), **DrawForm(request.POST).read()
    )
    if "HX-Request" not in request.headers:
        return ""  # The service has said who drew what.
    figures = Figures(event)
    winners = event.entries.filter(pk__in=envelope.drawn_by).select_related("player")
    names = " and ".join(str(entry.player) for entry in winners)
    others = [figures.money(amount) for amount, _ in envelopes_left(figures)]
    context = {"title": names, "amount": figures.money(envelope.amount), "others": "|".join(others)}
    return trigger_client_event(render(request, "play/drawn.html", context), "changed")


@flight_action(envelopes.TYPE_ENVELOPES)
def type_amounts(request: HttpRequest, event: Tournament, flight: Flight) -> HttpResponse:
    form = EnvelopesForm(request.POST)
    try:
        amounts = [] if "usual" in request.POST else form.in_currency(event.currency)
        envelopes.type_envelopes(request.user, event, amounts)
    except RuleError as error:
        return _page(request, event, request.POST.get("amounts", ""), error)
    messages.success(
        request, "The envelopes are saved." if amounts else "The envelopes hold the usual amounts."
    )
    return redirect(link(request, "envelopes", flight.url_key))
