"""The admin's pages for running one event."""

from collections.abc import Callable
from typing import Any

from django.contrib import admin
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, path

from tournaments.models import Flight, Method, Tournament
from tournaments.rules.errors import RuleError
from tournaments.rules.names import counted
from tournaments.rules.payouts import tiers
from tournaments.services.cash.cash_closing import alerts_of
from tournaments.services.cash.donations import DONATE
from tournaments.services.core.roles import Duty
from tournaments.services.entries.offers import offers_of, sizes_of
from tournaments.services.entries.purchases import SELL, receipt_counts, times_bought
from tournaments.services.entries.registration import REGISTER, regulars_for
from tournaments.services.events.cancelling import CANCEL_EVENT
from tournaments.services.events.offered import kinds_on_sale, ruled_out
from tournaments.services.floor.clock import read_clock
from tournaments.services.floor.venue_tables import venue_tables
from tournaments.services.payouts.figures import Figures
from tournaments.services.play import stacks
from tournaments.services.play.agreements import FINISH_BY_COUNT
from tournaments.services.play.corrections import MOVE_ELIMINATION
from tournaments.services.play.eliminations import ELIMINATE
from tournaments.services.play.hand_order import last_eliminations
from tournaments.services.play.milestones import results_to_announce
from tournaments.services.play.results import places_in_flight
from tournaments.services.players import search
from tournaments.services.players.exclusions import lookalike_warnings
from tournaments.web.cash.forms import SellingForm
from tournaments.web.cash.views.desk import donate_typed, donation_context, sell_as_shown
from tournaments.web.core.actions import carried_out, flight_page, history_lines, permissions
from tournaments.web.core.forms import ListForm, to_id
from tournaments.web.entries.presenters import rows_for
from tournaments.web.entries.views import register_ticked, register_typed
from tournaments.web.play.forms import KeptForm, StacksForm, TickedForm
from tournaments.web.play.next_step import next_step
from tournaments.web.play.views import console, knockouts

_PAGE = 50


def urls(site: admin.AdminSite) -> list[URLPattern]:
    pages = {
        "run": run,
        "register": register,
        "sell": sell,
        "eliminate": eliminate,
        "stacks": count,
        "order": order,
        "regulars": regulars,
        "donate": donate,
        "finish": finish,
        "cancel": cancel,
    }
    return [
        path(f"tournaments/tournament/<flight:event_id>/{name}/", site.admin_view(view), name=name)
        for name, view in pages.items()
    ]


def back_to(flight: Flight) -> HttpResponse:
    return redirect("admin:run", flight.url_key)


@flight_page(Duty.VIEW)
def run(request: HttpRequest, event: Tournament, flight: Flight) -> HttpResponse:
    """Its buttons post to the console's own routes, which come back here."""
    figures = Figures(event, flight)
    by_role = permissions(request.user)
    alerts = alerts_of(figures)
    context = {
        # On this page `may` holds only what the role and the stage both allow.
        "may": by_role | dict.fromkeys(ruled_out(flight), False),
        "may_at_any_stage": by_role,  # A series is no part of the event's own books.
        "on_sale": kinds_on_sale(flight),
        "is_anyone_out": last_eliminations(flight).exists(),
        "alerts": alerts,
        "next_step": next_step(figures, alerts),
        "figures": figures,
        "clock": read_clock(flight),
        "shares_tables": bool(venue_tables()),
        "pool_lines": console.pool_lines(figures),
        "tiers": tiers(figures.table.prizes),
        "results": [row for row in results_to_announce(figures, _PAGE) if row.place or row.prize]
        if event.is_over
        else [],
        "actions": history_lines(request, event.history.select_related("actor")[:8]),
    }
    return _page(request, flight, "run", "Run", context)


@flight_page(REGISTER)
def register(request: HttpRequest, event: Tournament, flight: Flight) -> HttpResponse:
    if _stored(request, lambda: register_typed(request, event, flight)):
        return redirect("admin:register", flight.url_key)
    found = search.look_up(event, ListForm(request.GET).read()["q"], contacts=True)
    rows = rows_for(Figures(event, flight), found.matches, with_debts=True, every_rebuy=True)
    context = {"found": found, "rows": rows, "lookalikes": lookalike_warnings(found.new_name)}
    return _page(request, flight, "register", "Register or re-enter", context)


@flight_page(SELL)
def sell(request: HttpRequest, event: Tournament, flight: Flight) -> HttpResponse:
    if _stored(request, lambda: sell_as_shown(request, event, SellingForm(request.POST))):
        return back_to(flight)
    context = _playing(request, flight)
    context["offers"] = sizes_of(event)
    receipts, bought = receipt_counts(context["page"]), times_bought(context["page"])
    for row in context["rows"]:
        pk = row["entry"].pk
        had = [(bought[pk, offer.kind], offer.name) for offer in offers_of(event).values()]
        row["receipts"] = receipts[pk]
        row["bought"] = ", ".join(counted(times, name) for times, name in had if times)
    bounty = "a bounty, " if event.bounty_optional else ""
    return _page(request, flight, "sell", f"Sell {bounty}an add-on or a rebuy", context)


@flight_page(ELIMINATE)
def eliminate(request: HttpRequest, event: Tournament, flight: Flight) -> HttpResponse:
    if _stored(request, lambda: knockouts.eliminate_typed(request, event)):
        return back_to(flight) if event.is_over else redirect("admin:eliminate", flight.url_key)
    context = _playing(request, flight)
    if event.asks_knockouts:
        playing = flight.participants.active().select_related("player").order_by("player__folded")
        if playing[_PAGE:].exists():
            playing = playing.filter(table__in={entry.table for entry in context["page"]})
        for row in context["rows"]:
            others = [other for other in playing if other != row["entry"]]
            mates = [other for other in others if other.table == row["entry"].table]
            row["rivals"] = others if len(others) < _PAGE else mates
    return _page(request, flight, "eliminate", "Eliminate", context)


@flight_page(MOVE_ELIMINATION)
def order(request: HttpRequest, event: Tournament, flight: Flight) -> HttpResponse:
    def move() -> str:
        return knockouts.reorder_typed(request, event, to_id(request.POST.get("entry"), "entry"))

    if _stored(request, move):
        return redirect("admin:order", flight.url_key)
    latest = last_eliminations(flight).select_related("entry__player")[: 4 * _PAGE]
    entries = [elimination.entry for elimination in latest]
    places = places_in_flight(Figures(event), flight, entries)
    out = sorted(((entry, places[entry.pk]) for entry in entries), key=lambda row: row[1])
    return _page(request, flight, "order", "Correct the finishing order", {"out": out})


@flight_page(stacks.COUNT_STACKS)
def count(request: HttpRequest, event: Tournament, flight: Flight) -> HttpResponse:
    context = _playing(request, flight)
    context["figures"] = Figures(event, flight)
    form = StacksForm(context["page"])
    if request.method == "POST":
        # Use the players who were on the page, since it may list others by now.
        shown = event.entries.filter(pk__in=TickedForm(request.POST).ids())
        form = StacksForm(shown.select_related("player").order_by("player__folded"), request.POST)

    def store() -> str:
        if not (changes := form.changes()):
            raise RuleError("unchanged", "No stack was changed, so nothing was saved.")
        stacks.record_stacks(request.user, event, changes)
        return f"Recorded {counted(len(changes), 'stack')}."

    if _stored(request, store):
        return back_to(flight)
    return _page(request, flight, "stacks", "Record stacks", context | {"form": form})


@flight_page(REGISTER)
def regulars(request: HttpRequest, event: Tournament, flight: Flight) -> HttpResponse:
    if _stored(request, lambda: register_ticked(request, event, flight)):
        return back_to(flight)
    return _page(request, flight, "regulars", "Regulars", {"regulars": regulars_for(flight)})


@flight_page(DONATE)
def donate(request: HttpRequest, event: Tournament, flight: Flight) -> HttpResponse:
    title, template = "Donation or raffle sale", "cash/_donation.html"
    return _ask(request, flight, title, template, donation_context, donate_typed)


@flight_page(FINISH_BY_COUNT)
def finish(request: HttpRequest, event: Tournament, flight: Flight) -> HttpResponse:
    title, template = "Finish now by chip count", "play/_finish.html"
    return _ask(request, flight, title, template, console.finish_context, console.finish_as_shown)


@flight_page(CANCEL_EVENT)
def cancel(request: HttpRequest, event: Tournament, flight: Flight) -> HttpResponse:
    title, template = "Cancel the event", "play/_cancel.html"
    return _ask(request, flight, title, template, console.cancel_context, console.cancel_as_shown)


def _ask(
    request: HttpRequest,
    flight: Flight,
    title: str,
    template: str,
    context_of: Callable[[Tournament], dict[str, Any]],
    act: Callable[[HttpRequest, Tournament], str],
) -> HttpResponse:
    """One of the console's dialogs, as a page."""
    event = flight.tournament
    if _stored(request, lambda: act(request, event)):
        return back_to(flight)
    return _page(request, flight, "question", title, context_of(event) | {"question": template})


def _stored(request: HttpRequest, store: Callable[[], str]) -> bool:
    return request.method == "POST" and carried_out(request, store)


def _playing(request: HttpRequest, flight: Flight) -> dict[str, Any]:
    """A page of those still in, each with what was typed for them before a refusal."""
    asked = ListForm(request.GET).read()
    named = search.name_matches(asked["q"], "player__folded")
    playing = flight.participants.active().filter(named).select_related("player")
    page = Paginator(playing.order_by("player__folded", "id"), _PAGE).get_page(asked["page"])
    return {"page": page, "rows": KeptForm(page, request.POST).rows()}


def _page(
    request: HttpRequest, flight: Flight, name: str, title: str, context: dict[str, Any]
) -> HttpResponse:
    shared = {
        "event": flight.tournament,
        "title": f"{title}: {flight.title}",
        "step": title,
        "methods": Method.choices,
    }
    template = f"admin/tournaments/tournament/{name}.html"
    return render(request, template, admin.site.each_context(request) | shared | context)
