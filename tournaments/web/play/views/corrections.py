"""Correcting who won a pot or the event. The console and the admin both route these."""

from django.contrib import messages
from django.db.models import Case, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from tournaments.models import Elimination, Entry, Flight, Tournament
from tournaments.rules.errors import RuleError
from tournaments.services.play import pot_winners, winner_swap
from tournaments.services.play.pot_winners import CHANGE_POT_WINNERS
from tournaments.services.play.winner_swap import SWAP_WINNER
from tournaments.services.players import search
from tournaments.web.core.actions import (
    entry_of,
    event_action,
    flight_page,
    with_what_was_said,
)
from tournaments.web.core.forms.buttons import ListForm
from tournaments.web.core.frame import framed, link
from tournaments.web.play.forms.corrections import PotWinnersForm, SwapForm

_LISTED = 30


@flight_page(CHANGE_POT_WINNERS)
def pot(request: HttpRequest, event: Tournament, flight: Flight, entry_id: int) -> HttpResponse:
    entry, refusal = entry_of(event, entry_id), ""
    back = link(request, "console", flight.url_key)
    if request.method == "POST" and "find" not in request.POST:
        try:
            given = PotWinnersForm(request.POST).read()
            pot_winners.change_pot_winners(request.user, entry, given["by"], seen=given["seen"])
        except RuleError as error:
            refusal = error.detail
        else:
            messages.success(request, with_what_was_said(_who_won(entry)))
            return redirect(back)
    try:
        elimination = pot_winners.knockout_of(entry)
    except RuleError as error:
        messages.error(request, error.detail)
        return redirect(back)
    return _page(request, event, elimination, refusal)


def _who_won(entry: Entry) -> str:
    winners = Entry.objects.filter(knockouts__elimination__entry=entry).select_related("player")
    names = " and ".join(str(winner.player) for winner in winners)
    return f"{entry.player} was knocked out by {names or 'nobody on record'}."


def _page(
    request: HttpRequest, event: Tournament, elimination: Elimination, refusal: str
) -> HttpResponse:
    """A search or a refusal draws the page again, with its ticks as they were."""
    recorded = pot_winners.winner_ids(elimination)
    form = PotWinnersForm(request.POST)
    ticked, seen = recorded, recorded
    if request.method == "POST" and form.is_valid():
        ticked = form.cleaned_data["by"]
        if not refusal:
            seen = form.cleaned_data["seen"]
    text = ListForm(request.POST).read()["q"]
    found = pot_winners.possible_winners(elimination).select_related("player")
    found = found.filter(search.name_matches(text, "player__folded"))
    at_that_table = Case(
        When(table=elimination.table or 0, then=0),
        When(elimination__table=elimination.table or 0, then=0),
        default=1,
    )
    listed = list(found.order_by(at_that_table, "player__folded")[: _LISTED + 1])
    kept = event.entries.filter(pk__in=[*ticked, *recorded]).select_related("player")
    return framed(
        request,
        "play/pot.html",
        f"Who knocked {elimination.entry.player} out",
        400 if refusal else 200,
        event=event,
        entry=elimination.entry,
        recorded=_who_won(elimination.entry),
        choices=sorted({*kept, *listed[:_LISTED]}, key=lambda one: one.player.folded),
        other_entries=event.entries.filter(
            player=elimination.entry.player_id, elimination__kind=Elimination.Kind.KNOCKOUT
        ).exclude(pk=elimination.entry_id),
        ticked=ticked,
        seen=seen,
        text=text,
        found_nobody=not listed,
        has_more=len(listed) > _LISTED,
        refusal=refusal,
    )


@event_action(SWAP_WINNER)
def swap(request: HttpRequest, event: Tournament) -> str:
    given = SwapForm(request.POST).read()
    winner_swap.swap_with_winner(request.user, entry_of(event, given["runner_up"]), given["winner"])
    return "The result is corrected."
