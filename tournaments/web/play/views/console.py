"""The one page that runs an event, and its dialogs for ending the event early."""

from collections.abc import Callable
from typing import Any

from django.core.paginator import Paginator
from django.db.models import Count, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django_htmx.http import reswap, retarget

from tournaments.models import Entry, Flight, Method, Night, Purchase, Ticket, Tournament
from tournaments.models.cash import with_method
from tournaments.models.purchases import METHOD_NAMES, REST, TICKET
from tournaments.rules.errors import RuleError
from tournaments.rules.limits import MAX_NAME
from tournaments.rules.money import major_unit
from tournaments.rules.names import one_line
from tournaments.rules.payouts import tiers
from tournaments.rules.places import extras_won
from tournaments.services.accounts.venue import current_venue
from tournaments.services.cash.cash_closing import alerts_of
from tournaments.services.coming.roll import still_expected
from tournaments.services.core.actions import Action
from tournaments.services.core.roles import Duty, duties_of
from tournaments.services.entries.registration import regulars_for
from tournaments.services.events import cancelling
from tournaments.services.payouts.figures import Figures
from tournaments.services.payouts.prize_table import refuse_after_deal
from tournaments.services.play import early_finish
from tournaments.services.play.agreements import FINISH_BY_COUNT, left_to_play_for
from tournaments.services.play.milestones import count_wanted, results_to_announce
from tournaments.services.play.results import PagedResults
from tournaments.services.players import search
from tournaments.services.players.exclusions import lookalike_warnings
from tournaments.web.cash.presenters.report_tables import expense_lines
from tournaments.web.core.actions import View, event_action, event_page, flight_page, history_lines
from tournaments.web.core.forms import RevisionForm
from tournaments.web.entries.presenters import players_with, rows_for
from tournaments.web.play.forms import CancelForm
from tournaments.web.play.next_step import next_step, offers_bagging
from tournaments.web.seasons.presenters.share_card import night_card

_ROSTER_PAGE = 20  # Two full tables.
_PAYOUT_LINES = 10
_LAST_ACTIONS = 6
_SHOWN = 30
_EXPECTED = "expected"  # The list of those who have reserved and not yet paid.


@flight_page(Duty.VIEW)
def console(request: HttpRequest, event: Tournament, flight: Flight) -> HttpResponse:
    """The page fetches itself after each change, and replaces only its parts marked live."""
    figures = Figures(event, flight)
    lines = tiers(figures.table.prizes)
    alerts = alerts_of(figures) if Duty.DESK in duties_of(request.user) else None
    context: dict[str, Any] = {
        "alerts": alerts,
        "step": next_step(figures, alerts),
        "offers_bagging": offers_bagging(figures),
        "left_to_play_for": left_to_play_for(figures),
        "tiers": lines,
        "has_cents": any(line.amount % major_unit(event.currency) for line in lines),
        "pool_lines": pool_lines(figures),
        "to_the_money": figures.next_place - len(figures.table.prizes),
        "actions": history_lines(request, event.history.select_related("actor")[:_LAST_ACTIONS]),
        "methods": Method.choices,
    }
    if len(lines) > _PAYOUT_LINES + 2:
        context["tiers"] = [*lines[:_PAYOUT_LINES], None, lines[-1]]
    if event.is_over:
        best = [
            row
            for row in results_to_announce(figures, _PAYOUT_LINES)
            if row.prize or row.extras or row.place == 1
        ]
        context |= {"results": best, "has_deal": any(row.in_deal for row in best)}
    return render(request, "play/console.html", context | _roster(request, figures))


@flight_page(Duty.VIEW)
def find(request: HttpRequest, event: Tournament, flight: Flight) -> HttpResponse:
    return render(request, "entries/_roster.html", _roster(request, Figures(event, flight)))


@event_page(Duty.VIEW)
def pulse(request: HttpRequest, event: Tournament) -> HttpResponse:
    return HttpResponse(str(event.desk_revision), content_type="text/plain")


@event_page(Duty.VIEW)
def results(request: HttpRequest, event: Tournament) -> HttpResponse:
    rows = PagedResults(event)
    context = {
        "event": event,
        "page": Paginator(rows, 100).get_page(request.GET.get("page")),
        "has_deal": any(line.in_deal for line in rows.lines),
        "uncounted": count_wanted(Figures(event)),
        "prizes": sum(line.prize for line in rows.lines),
        "bounties": sum(line.bounties for line in rows.lines),
    }
    if night := Night.objects.filter(tournament=event).first():
        context["card"] = night_card(night, current_venue().locale)
        context["picture"] = reverse("night-picture", args=[night.pk])
    return render(request, "play/results.html", context)


def pool_lines(figures: Figures) -> list[tuple[str, int]]:
    """From the gross down to the prize pool, without the parts that this event does not have."""
    pool = figures.pool
    sales = [
        (f"{Purchase.Kind(kind).label} × {sold.count:,}", sold.split.price)
        for kind, sold in figures.sales.items()
        if sold.count
    ]
    taken = [
        ("Fees", -pool.fees),
        ("Bounties", -pool.bounties - pool.forfeited_bounties),
        ("Charity", -pool.charity),
        ("To the season’s fund", -pool.to_fund),
        ("Staff", -pool.staff - pool.flat_staff),
        *((name, -amount) for name, amount in expense_lines(figures.tournament, pool.expenses)),
    ]
    added = [
        ("Overlay", pool.overlay),
        ("Added by the house", pool.added),
        ("From the season’s fund", pool.from_fund),
        ("Forfeited bounties", pool.forfeited_bounties),
    ]
    taken = [line for line in taken if line[1]]
    added = [line for line in added if line[1]]
    # A subtotal is shown only where it differs from the next, so that no figure is repeated.
    lines = sales if len(sales) > 1 else []
    if taken or added:
        lines += [("Gross", pool.gross), *taken]
    if taken and added:
        lines.append(("Net", pool.net))
    return [*lines, *added, ("Prize pool", pool.prize_pool)]


def _roster(request: HttpRequest, figures: Figures) -> dict[str, Any]:
    event = figures.tournament
    typed = one_line(request.GET.get("q", ""))[: MAX_NAME + 1]
    context: dict[str, Any] = {"event": event, "figures": figures, "typed": typed}
    at_desk = bool(typed) and Duty.DESK in duties_of(request.user)
    if typed:
        context["found"] = found = search.look_up(event, typed, contacts=at_desk)
        players = found.matches
        if at_desk and found.may_be_new:
            context["lookalikes"] = lookalike_warnings(found.new_name)
    else:
        field = figures.flight_field
        counts: dict[str, int] = {
            Entry.Status.ACTIVE: field.playing,
            Entry.Status.BAGGED: field.bagged,
            Entry.Status.QUALIFIED: field.qualified,
            Entry.Status.OUT: field.players - field.left - field.qualified,
            Entry.Status.WAITING: field.waiting,
        }
        asked = request.GET.get("show")
        usual: str = Entry.Status.ACTIVE
        if field.bagged and not field.playing:
            usual = Entry.Status.BAGGED
        expected = still_expected(figures.flight)
        sizes = counts | {_EXPECTED: expected.count()}
        if sizes[_EXPECTED] and not figures.flight.started_at:
            usual = _EXPECTED
        show = next((s for s in sizes if s == asked and sizes[s]), usual)
        page = Paginator(range(sizes[show]), _ROSTER_PAGE).get_page(request.GET.get("page"))
        rows = slice((page.number - 1) * _ROSTER_PAGE, page.number * _ROSTER_PAGE)
        players = list(expected[rows]) if show == _EXPECTED else players_with(figures, show, rows)
        context |= {"show": show, "page": page, "counts": counts, "expected": sizes[_EXPECTED]}
        context["has_regulars"] = not field.entries and bool(regulars_for(figures.flight))
        # Entries are sold from this list, so it shows tickets and debts as a search does.
        at_desk = show == _EXPECTED and Duty.DESK in duties_of(request.user)
    return context | {"roster_rows": rows_for(figures, players, with_debts=at_desk)}


def finish_context(event: Tournament) -> dict[str, Any]:
    """What the confirmation shows, in the console's dialog and on the admin's page."""
    figures = Figures(event)
    try:
        places = early_finish.places_by_count(figures)
    except RuleError as error:
        return {"event": event, "obstacle": error.detail}
    extras = event.extra_prizes.values_list("place", "description")
    return {
        "event": event,
        "places": [(*one, extras_won(one[1], extras)) for one in places[:_SHOWN]],
        "unshown": len(places[_SHOWN:]),
        "miscount": early_finish.miscount(figures, places),
        "after_deal": event.agreements.in_force().exists(),
    }


def cancel_context(event: Tournament) -> dict[str, Any]:
    """What the confirmation shows, in the console's dialog and on the admin's page."""
    try:
        refuse_after_deal(event)
    except RuleError as error:
        return {"event": event, "obstacle": error.detail}
    paid = event.payments.in_force().winnings()
    sold = with_method(event.purchases.not_voided()).order_by("paid_by").values_list("paid_by")
    sums = sold.annotate(receipts=Count("*"), total=Sum(REST))
    return {
        "event": event,
        "refunds": [(METHOD_NAMES[method], *rest) for method, *rest in sums if method != TICKET],
        "tickets": event.tickets.filter(status=Ticket.Status.SPENT).count(),
        "to_take_back": sum(payment.paid_out for payment in paid),
    }


@event_page(FINISH_BY_COUNT)
def finish_dialog(request: HttpRequest, event: Tournament) -> HttpResponse:
    return render(request, "play/finish.html", finish_context(event))


@event_page(cancelling.CANCEL_EVENT)
def cancel_dialog(request: HttpRequest, event: Tournament) -> HttpResponse:
    return render(request, "play/cancel.html", cancel_context(event))


def finish_as_shown(request: HttpRequest, event: Tournament) -> str:
    early_finish.finish_by_count(request.user, event, **RevisionForm(request.POST).read())
    return "The event is finished, and its places go by the chip count."


def cancel_as_shown(request: HttpRequest, event: Tournament) -> str:
    cancelling.cancel_event(request.user, event, **CancelForm(request.POST).read())
    return "The event is cancelled."


def _from_dialog(
    action: Action,
    act: Callable[[HttpRequest, Tournament], str],
    template: str,
    context_of: Callable[[Tournament], dict[str, Any]],
) -> View:
    """If another device got in first, the dialog is drawn again with the new figures."""

    def press(request: HttpRequest, event: Tournament) -> str | HttpResponse:
        try:
            return act(request, event)
        except RuleError as error:
            if error.code != "stale" or "HX-Request" not in request.headers:
                raise
            again = render(request, template, context_of(event) | {"changed": error.detail})
            return reswap(retarget(again, "#dialog"), "innerHTML")

    return event_action(action)(press)


finish = _from_dialog(FINISH_BY_COUNT, finish_as_shown, "play/finish.html", finish_context)
cancel = _from_dialog(cancelling.CANCEL_EVENT, cancel_as_shown, "play/cancel.html", cancel_context)
