"""The page on which a director gives an absent finalist's place to the next in rank."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from tournaments.models import Player, Tournament
from tournaments.rules.errors import RuleError
from tournaments.services.seasons import replacements
from tournaments.services.seasons.finalists import REPLACE_FINALIST
from tournaments.services.seasons.finals import fingerprint
from tournaments.web.core.actions import entry_of, event_page, with_what_was_said
from tournaments.web.core.frame import framed, link
from tournaments.web.core.middleware.errors import status_of
from tournaments.web.seasons.forms import ReplacementForm


@event_page(REPLACE_FINALIST)
def replace_finalist(request: HttpRequest, event: Tournament) -> HttpResponse:
    refusal, status = "", 200
    if request.method == "POST":
        try:
            messages.success(request, with_what_was_said(_replace(request, event)))
            return redirect(link(request, "console", event.pk))
        except RuleError as error:
            refusal, status = error.detail, status_of(error)
    try:
        candidates = replacements.next_in_rank(event)
    except RuleError as error:
        candidates, refusal = [], error.detail
    return framed(
        request,
        "seasons/replace_finalist.html",
        "Replace an absent finalist",
        status,
        event=event,
        entries=replacements.replaceable(event) if candidates else [],
        candidates=candidates,
        seen=fingerprint(candidates),
        refusal=refusal,
    )


def _replace(request: HttpRequest, event: Tournament) -> str:
    given = ReplacementForm(request.POST).read()
    absent = entry_of(event, given["entry"])
    player = get_object_or_404(Player, pk=given["player"])
    new = replacements.replace_finalist(request.user, absent, player, seen=given["seen"])
    seat = f", at {new.seat_label}" if new.table else ""
    return f"{new.player} replaces {absent.player}{seat}."
