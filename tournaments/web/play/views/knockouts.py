"""The dialogs for one player and for one hand, recording who is out, and correcting that."""

from typing import Any

from django.contrib import messages
from django.db.models import Case, Q, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from tournaments.models import Elimination, Entry, Flight, Method, Purchase, Tournament
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.parsing import quoted
from tournaments.services.core.roles import Duty, duties_of
from tournaments.services.entries import purchases
from tournaments.services.entries.offers import Offer, offer_refusal, offers_of, sizes_for, sizes_of
from tournaments.services.payouts.figures import Figures
from tournaments.services.play import corrections, eliminations, pot_winners, rebuys, winner_swap
from tournaments.services.play.hand_order import last_eliminations
from tournaments.services.play.results import places_in_flight
from tournaments.services.players import search
from tournaments.web.core.actions import (
    entry_of,
    event_action,
    event_page,
    flight_page,
    with_what_was_said,
)
from tournaments.web.core.forms import ListForm
from tournaments.web.core.frame import framed, link
from tournaments.web.entries.presenters import rows_for
from tournaments.web.play import forms

_LIST_EVERYONE_UP_TO = 12
_NEIGHBOURS = 20
_LISTED = 30


@event_page(Duty.VIEW)
def entry_dialog(request: HttpRequest, event: Tournament, entry_id: int) -> HttpResponse:
    entry = entry_of(event, entry_id)
    flight = event.flight_by(entry.playing_in_id)
    figures = Figures(event, flight)
    at_desk = Duty.DESK in duties_of(request.user)
    (roster_row,) = rows_for(figures, [entry.player], with_debts=at_desk)
    context = {
        "event": event,
        "flight": flight,
        "entry": entry,
        "roster_row": roster_row,
        "head": figures.bounties.heads.get(entry.pk),
        "offers": _offers_to(flight, entry) if roster_row.entry == entry else [],
        "methods": Method.choices,
    }
    if entry.status == Entry.Status.OUT and roster_row.entry == entry:
        context["neighbours"] = _neighbours(figures, entry)
    return render(request, "entries/entry.html", context)


@flight_page(eliminations.ELIMINATE)
def hand_dialog(request: HttpRequest, event: Tournament, flight: Flight) -> HttpResponse:
    """Drawn again, with what was typed, each time that a player is added or looked for.

    Opened with no player, it first asks who is out.
    """
    form = forms.HandDraftForm(request.GET)
    given, ids = form.read(), form.listed()
    clock = flight.clock
    playing = flight.participants.active().select_related("player")
    if not ids:
        named = playing.filter(search.name_matches(given["find"].strip(), "player__folded"))
        listed = list(named.order_by("player__folded")[: _LISTED + 1])
        choices = {"event": event, "playing": listed[:_LISTED], "has_more": len(listed) > _LISTED}
        return render(request, "play/who_is_out.html", choices)
    out = sorted(playing.filter(pk__in=ids), key=lambda entry: ids.index(entry.pk))
    rows = [
        {
            "entry": e,
            "asks_by": eliminations.has_bounty(event, e) or event.record_knockouts,
            "stack": given[f"stack-{e.pk}"],
            "by": given[f"by-{e.pk}"],
        }
        for e in out
    ]
    still_in = flight.participants.still_in().select_related("player")
    others = still_in.exclude(pk__in=ids).order_by("player__folded")
    everyone = not others[_LIST_EVERYONE_UP_TO:].exists()
    found = []
    if not everyone:
        near = Q(table__in=[entry.table for entry in out])
        near |= Q(pk__in=flight.bags.filter(table__in=[e.table for e in out]).values("entry"))
        near |= Q(pk__in=[pk for e in out for pk in given[f"by-{e.pk}"]])
        if text := given["find"].strip():
            found = list(others.filter(search.name_matches(text, "player__folded"))[:8])
            near |= Q(pk__in=[entry.pk for entry in found])
        others = others.filter(near)
    context = {
        "event": event,
        "rows": rows,
        # Kept through each redraw: it is the hand in which the dialog was opened.
        "hand": given["hand"] or (clock.hand_for_hand and clock.hand_number),
        "others": others,
        "everyone": everyone,
        "find": given["find"],
        "found": [entry.player for entry in found],
        "ask_stacks": not event.hands_share_alike if clock.hand_for_hand else len(rows) > 1,
    }
    return render(request, "play/hand.html", context)


def eliminate_typed(request: HttpRequest, event: Tournament) -> str:
    form = forms.HandForm(request.POST)
    _refuse_unused_search(event, form)
    eliminations.eliminate(request.user, event, form.out_now(), seen_hand=form.read()["hand"])
    return ""  # The service says who is out, and what they win.


eliminate = event_action(eliminations.ELIMINATE)(eliminate_typed)


@event_action(eliminations.ELIMINATE)
def remove(request: HttpRequest, event: Tournament, entry_id: int) -> str:
    entry = entry_of(event, entry_id)
    eliminations.remove(request.user, entry, **forms.RemovalForm(request.POST).read())
    return f"{entry.player} is out."


@event_action(corrections.RESTORE_ENTRY)
def restore(request: HttpRequest, event: Tournament, entry_id: int) -> str:
    entry = entry_of(event, entry_id)
    corrections.restore(request.user, entry)
    return f"{entry.player} is back in play: {entry.seat_label}."


def reorder_typed(request: HttpRequest, event: Tournament, entry_id: int) -> str:
    given = forms.ReorderForm(request.POST).read()
    entry, other = entry_of(event, entry_id), entry_of(event, given["other"])
    corrections.move(request.user, entry, other, ahead=given["side"] == "ahead")
    return "The order is corrected."


reorder = event_action(corrections.MOVE_ELIMINATION)(reorder_typed)


def _refuse_unused_search(event: Tournament, form: forms.HandForm) -> None:
    """A name in "Someone from another table" must be a part of the hand that is recorded."""
    text = form.read()["find"].strip()
    if not text:
        return
    involved = [pk for out in form.out_now() for pk in (out.entry, *out.by)]
    named = event.entries.filter(search.name_matches(text, "player__folded"))
    if not named.filter(pk__in=involved).exists():
        raise invalid(
            "find",
            f"You looked for {quoted(text)}, but have not chosen them. "
            "Choose them in the lists, or empty that box.",
        )


def _offers_to(flight: Flight, entry: Entry) -> list[tuple[Offer, RuleError | None]]:
    """The sizes for their next purchase, each with any reason why they cannot have it.

    A player who is out is offered only a rebuy, and only if they may still buy one.
    """
    event = flight.tournament
    if entry.status == Entry.Status.OUT:
        return [(offer, None) for offer in rebuys.rebuys_for(event, entry)]
    if entry.status != Entry.Status.ACTIVE or event.is_over:
        return []
    bought = purchases.times_bought([entry])
    kinds = list(offers_of(event))
    if bought[entry.pk, Purchase.Kind.LATE_BOUNTY] or not flight.registration_open:
        # Most players have their bounty, so a greyed button would only be in the way.
        kinds = [kind for kind in kinds if kind != Purchase.Kind.LATE_BOUNTY]
    return [
        (
            offer,
            offer_refusal(flight, offer) or purchases.limit_refusal(event, entry, offer, bought),
        )
        for kind in kinds
        for offer in sizes_for(sizes_of(event), kind, bought[entry.pk, kind])
    ]


def _neighbours(figures: Figures, entry: Entry) -> list[tuple[Entry, int]]:
    """Those who went out just before and after, with their places."""
    flight = figures.flight
    placed = last_eliminations(flight).select_related("entry__player")
    first = max(
        placed.filter(hand__order__gt=entry.elimination.hand.order).count() - _NEIGHBOURS, 0
    )
    near = [row.entry for row in placed[first : first + 2 * _NEIGHBOURS] if row.entry != entry]
    places = places_in_flight(figures, flight, near)
    return [(other, places[other.pk]) for other in near]


@flight_page(pot_winners.CHANGE_POT_WINNERS)
def pot(request: HttpRequest, event: Tournament, flight: Flight, entry_id: int) -> HttpResponse:
    entry, refusal = entry_of(event, entry_id), ""
    back = link(request, "console", flight.url_key)
    try:
        given = forms.PotWinnersForm(request.POST or request.GET).read()
        elimination = pot_winners.knockout_of(entry, given["rebuy"])
    except RuleError as error:
        messages.error(request, error.detail)
        return redirect(back)
    if request.method == "POST" and "find" not in request.POST:
        try:
            elimination = pot_winners.change_pot_winners(request.user, entry, **given)
        except RuleError as error:
            refusal = error.detail
        else:
            messages.success(request, with_what_was_said(_who_won(elimination)))
            return redirect(back)
    return _page(request, event, elimination, given, refusal)


def _who_won(elimination: Elimination) -> str:
    winners = Entry.objects.filter(pk__in=pot_winners.winner_ids(elimination))
    names = " and ".join(str(winner.player) for winner in winners.select_related("player"))
    return f"{elimination.entry.player} was knocked out by {names or 'nobody on record'}."


def _page(
    request: HttpRequest, event: Tournament, elimination: Elimination, given: Any, refusal: str
) -> HttpResponse:
    """A search or a refusal draws the page again, with its ticks as they were."""
    recorded = pot_winners.winner_ids(elimination)
    ticked = given["by"] if request.POST else recorded
    seen = given["seen"] if request.POST and not refusal else recorded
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
        recorded=_who_won(elimination),
        rebuy=given["rebuy"],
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


@event_action(winner_swap.SWAP_WINNER)
def swap(request: HttpRequest, event: Tournament) -> str:
    given = forms.SwapForm(request.POST).read()
    winner_swap.swap_with_winner(request.user, entry_of(event, given["runner_up"]), given["winner"])
    return "The result is corrected."
