"""An event's payouts page."""

from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from tournaments.models import Flight, HouseStructure, Tournament
from tournaments.rules.errors import RuleError
from tournaments.rules.parsing import parse_places
from tournaments.rules.payouts import PayoutTable
from tournaments.services.accounts.venue import current_venue
from tournaments.services.core.roles import Duty
from tournaments.services.payouts import house_structures, prize_table
from tournaments.services.payouts.figures import Figures
from tournaments.services.payouts.payout_plan import plan_of
from tournaments.web.core.actions import event_action, event_page, flight_page
from tournaments.web.core.forms import show_refusal, to_id
from tournaments.web.core.links import Showing, room_can_reach
from tournaments.web.core.pdf import event_sheet, public_sheet
from tournaments.web.payouts.forms import EventPlanForm, ExtraPrizeForm
from tournaments.web.payouts.presenters import event_details
from tournaments.web.payouts.presenters.event_details import agreed_payouts, table_lines
from tournaments.web.payouts.sheets.payout_sheets import payout_sheet, results_sheet
from tournaments.web.payouts.sheets.structure_sheet import structure_sheet
from tournaments.web.payouts.views.planner import link_for

VERSIONS_A_PAGE = 10
STALE = (
    "Someone changed this event after you opened the page, so nothing was saved. "
    "Check the table as it is now, then save again."
)


@event_page(Duty.VIEW)
def page(request: HttpRequest, event: Tournament) -> HttpResponse:
    return _page(request, event)


@flight_page(prize_table.SET_PAYOUTS)
def change(request: HttpRequest, event: Tournament, flight: Flight) -> HttpResponse:
    if request.method != "POST":
        return redirect("payouts", flight.url_key)
    form = EventPlanForm(request.POST, plan=plan_of(event), currency=event.currency)
    if form.is_valid():
        given = form.cleaned_data
        seen = event.setup_revision if form.opened_with else given["seen"]
        try:
            prize_table.set_plan(request.user, event, form.plan, reason=given["reason"], seen=seen)
        except RuleError as error:
            if error.code == "stale":
                # The page comes back with their change on it, so a second save is an informed one.
                form.data = {**request.POST.dict(), "seen": event.setup_revision}
                error.detail = STALE
            show_refusal(form, error)
        else:
            messages.success(request, "The payouts are saved.")
            return redirect("payouts", flight.url_key)
    return _page(request, event, form)


@event_page(prize_table.SET_PAYOUTS)
@require_POST
def preview(request: HttpRequest, event: Tournament) -> HttpResponse:
    """A POST only because a pasted grid is too long for an address. It writes nothing."""
    form = EventPlanForm(request.POST, plan=plan_of(event), currency=event.currency)
    context: dict[str, Any] = {"event": event, "form": form}
    if form.is_valid():
        figures = Figures(event)
        context |= _table(figures, figures.table_by(form.plan))
        if not figures.field.entries:
            context["grid"] = event_details.payouts_by_field(figures, current_venue(), form.plan)
    return render(request, "payouts/_preview.html", context)


@event_page(Duty.VIEW)
def version(request: HttpRequest, event: Tournament, number: int) -> HttpResponse:
    found = get_object_or_404(event.payout_versions, number=number)
    context = {
        "event": event,
        "version": found,
        "lines": table_lines(found.prizes, found.pool, event.currency, current_venue().locale),
        "total": Figures(event).money(sum(found.prizes)),
    }
    return render(request, "payouts/version.html", context)


@flight_page(prize_table.SET_PAYOUTS)
@require_POST
def use_house_structure(request: HttpRequest, event: Tournament, flight: Flight) -> HttpResponse:
    try:
        chosen = to_id(request.POST.get("house_structure"), "structure")
        structure = house_structures.apply(request.user, event, chosen)
    except RuleError as error:
        messages.error(request, error.detail)
    else:
        messages.success(request, f"This event now pays by “{structure.name}”.")
    return redirect("payouts", flight.url_key)


@event_action(prize_table.SET_EXTRA_PRIZES)
def add_extra_prize(request: HttpRequest, event: Tournament) -> str:
    given = ExtraPrizeForm(request.POST).read()
    (first, last), description = parse_places(given["place"]), given["description"]
    prize_table.add_extra_prize(request.user, event, range(first, last + 1), description)
    return "The prize is added."


@event_action(prize_table.SET_EXTRA_PRIZES)
def remove_extra_prize(request: HttpRequest, event: Tournament, prize_id: int) -> str:
    prize_table.remove_extra_prize(request.user, event, prize_id)
    return "The prize is removed."


def _table(figures: Figures, table: PayoutTable) -> dict[str, Any]:
    event, pool = figures.tournament, figures.pool.prize_pool
    return {
        "figures": figures,
        "table": table,
        "lines": table_lines(table.prizes, pool, event.currency, figures.locale),
        "total": figures.money(sum(table.prizes)),
    }


def _page(
    request: HttpRequest, event: Tournament, form: EventPlanForm | None = None
) -> HttpResponse:
    figures, venue = Figures(event), current_venue()
    if form is None:
        plan = plan_of(event)
        # Typing amounts starts from the table as it stands.
        plan = replace(plan, amounts=plan.amounts or figures.table.prizes)
        initial = {"seen": event.setup_revision}
        form = EventPlanForm(plan=plan, currency=event.currency, initial=initial)
    versions = Paginator(event.payout_versions.reverse(), VERSIONS_A_PAGE)
    context = _table(figures, figures.table) | {
        "event": event,
        "form": form,
        "deal": agreed_payouts(figures),
        "status": event_details.payout_status(figures, venue),
        "page": versions.get_page(request.GET.get("page")),
        "extras": event.extra_prizes.all(),
        "structures": HouseStructure.objects.only("name"),
        "planner": link_for(figures),
        "room_can_reach": room_can_reach(request),
    }
    if event.registration_open and event.payout_mode != Tournament.PayoutMode.AMOUNTS:
        context["grid"] = event_details.payouts_by_field(figures, venue)
    return render(request, "payouts/event.html", context, status=400 if form.errors else 200)


@flight_page(Duty.VIEW)
def structure(request: HttpRequest, event: Tournament, flight: Flight) -> HttpResponse:
    return event_sheet(request, Showing.of(flight), structure_sheet, "structure")


@flight_page(Duty.VIEW)
def payouts(request: HttpRequest, event: Tournament, flight: Flight) -> HttpResponse:
    return event_sheet(request, Showing.of(flight), payout_sheet, "payouts")


@flight_page(Duty.VIEW)
def results(request: HttpRequest, event: Tournament, flight: Flight) -> HttpResponse:
    return event_sheet(request, Showing.of(flight), results_sheet, "results")


def public_structure(request: HttpRequest, public_key: str) -> HttpResponse:
    return public_sheet(request, public_key, structure_sheet, "structure")
