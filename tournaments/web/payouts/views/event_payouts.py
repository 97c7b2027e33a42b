"""An event's payouts and their sheets, and the house structures that an event can use."""

from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from tournaments.models import Flight, HouseStructure, Tournament, Venue
from tournaments.rules.errors import RuleError
from tournaments.rules.money import format_money, major_unit
from tournaments.rules.parsing import parse_places
from tournaments.rules.payouts import PayoutPlan, PayoutTable
from tournaments.rules.payouts.wording import Grid, percent_grid, plan_summary, prize_rows
from tournaments.rules.planner import Scenario, compare
from tournaments.rules.pool import Split
from tournaments.services.accounts.venue import current_venue
from tournaments.services.core.roles import Duty
from tournaments.services.payouts import house_structures, prize_table
from tournaments.services.payouts.figures import Figures
from tournaments.services.payouts.payout_plan import plan_from_json, plan_of
from tournaments.services.payouts.payout_projection import expected_payouts
from tournaments.web.core.actions import event_action, event_page, flight_at, flight_page, needs
from tournaments.web.core.forms import show_refusal, showing_refusal, to_id
from tournaments.web.core.frame import link, render_here
from tournaments.web.core.language import for_phones
from tournaments.web.core.links import Showing, room_can_reach
from tournaments.web.core.pdf import event_sheet, public_sheet
from tournaments.web.payouts.forms import EventPlanForm, ExtraPrizeForm, HouseStructureForm
from tournaments.web.payouts.presenters import event_details
from tournaments.web.payouts.presenters.event_details import (
    agreed_payouts,
    lines_of,
    lines_with_bags,
)
from tournaments.web.payouts.sheets.payout_sheets import payout_sheet, results_sheet
from tournaments.web.payouts.sheets.structure_sheet import structure_sheet
from tournaments.web.payouts.views.planner import link_for

VERSIONS_A_PAGE = 10
STALE = (
    "Someone changed this event after you opened the page, so nothing was saved. "
    "Check the table as it is now, then save again."
)
_LATEST_EVENTS = 60
_BUY_IN, _FIELDS = 100, (10, 25, 50, 100)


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
        if not figures.field.entries or expected_payouts(figures):
            context["grid"] = event_details.payouts_by_field(figures, current_venue(), form.plan)
    return render(request, "payouts/_preview.html", context)


@event_page(Duty.VIEW)
def version(request: HttpRequest, event: Tournament, number: int) -> HttpResponse:
    found = get_object_or_404(event.payout_versions, number=number)
    context = {
        "event": event,
        "version": found,
        "lines": lines_with_bags(
            found.prizes, found.pool, found.for_bags, event.currency, current_venue().locale
        ),
        "total": Figures(event).money(sum(found.prizes) + found.for_bags),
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
    return {
        "figures": figures,
        "table": table,
        "lines": lines_of(figures, table),
        "total": figures.money(sum(table.prizes) + table.for_bags),
    }


def _page(
    request: HttpRequest, event: Tournament, form: EventPlanForm | None = None
) -> HttpResponse:
    figures, venue = Figures(event), current_venue()
    if form is None:
        initial = {"seen": event.setup_revision}
        form = EventPlanForm(plan=plan_of(event), currency=event.currency, initial=initial)
        form.suggest_amounts(figures.table.prizes)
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
        context["is_early"] = bool(expected_payouts(figures))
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


@for_phones
def public_structure(request: HttpRequest, public_key: str) -> HttpResponse:
    # The rules name the season, and the event that a satellite's tickets are for.
    return public_sheet(request, public_key, structure_sheet, "structure", event_details.rules_of)


@needs(house_structures.EDIT_HOUSE_STRUCTURE)
def listing(request: HttpRequest) -> HttpResponse:
    page = Paginator(HouseStructure.objects.all(), 50).get_page(request.GET.get("page"))
    rows = [(structure, _describe(plan_from_json(structure.plan))) for structure in page]
    return render_here(request, "payouts/house_structures.html", {"page": page, "rows": rows})


@needs(house_structures.EDIT_HOUSE_STRUCTURE)
def edit(
    request: HttpRequest, structure_id: int | None = None, event_id: int | str | None = None
) -> HttpResponse:
    """A saved structure, a new one, or a new one that starts from an event's plan."""
    venue, structure, plan = current_venue(), None, PayoutPlan()
    if structure_id is not None:
        structure = get_object_or_404(HouseStructure, pk=structure_id)
        plan = plan_from_json(structure.plan)
    elif event_id is not None:
        plan = plan_of(flight_at(event_id).tournament)
    if plan.mode not in house_structures.MODES:
        plan = replace(plan, mode="curve")
    form = HouseStructureForm(
        *((request.POST, request.FILES) if request.method == "POST" else ()),
        plan=plan,
        currency=venue.currency,
        initial={"name": structure.name if structure else ""},
    )
    is_preview = "preview" in request.POST
    form.fields["name"].required = not is_preview
    if form.is_valid() and is_preview:
        plan = form.plan
    elif form.is_valid():
        with showing_refusal(form):
            saved = house_structures.save(
                request.user, form.cleaned_data["name"], form.plan, structure
            )
            messages.success(request, "Saved. Use it below, or on any event's Payouts page.")
            return redirect(link(request, "house-structure", saved.pk))
    context: dict[str, Any] = {"form": form, "structure": structure}
    context["buy_in"] = _BUY_IN * major_unit(venue.currency)
    context["example"] = None if form.errors else _example(plan, venue)
    context["events"] = Tournament.objects.filter(finished_at=None)[:_LATEST_EVENTS]
    if plan.mode == Tournament.PayoutMode.GRID:
        context["grid"] = percent_grid(plan.grid, venue.locale)
    status = 400 if form.errors else 200
    return render_here(request, "payouts/house_structure.html", context, status=status)


@needs(house_structures.EDIT_HOUSE_STRUCTURE)
@require_POST
def delete(request: HttpRequest, structure_id: int) -> HttpResponse:
    house_structures.delete(request.user, get_object_or_404(HouseStructure, pk=structure_id))
    messages.success(request, "Deleted. Events that used it keep their payouts.")
    return redirect(link(request, "house-structures"))


@needs(prize_table.SET_PAYOUTS)
@require_POST
def use(request: HttpRequest, structure_id: int) -> HttpResponse:
    try:
        event = flight_at(to_id(request.POST.get("event"), "event")).tournament
        structure = house_structures.apply(request.user, event, structure_id)
    except RuleError as error:
        messages.error(request, error.detail)
    else:
        messages.success(request, f"{event} now pays by “{structure.name}”.")
    return redirect(link(request, "house-structure", structure_id))


def _example(plan: PayoutPlan, venue: Venue) -> Grid:
    """What the plan pays at a round buy-in, in fields of a few sizes."""
    currency, locale, unit = venue.currency, venue.locale, major_unit(venue.currency)
    plan = replace(plan, unit=max(plan.unit, unit))
    scenario = Scenario(entry=Split(_BUY_IN * unit), plan=plan, currency=currency, locale=locale)
    tables = [one.prizes for one in compare(scenario, _FIELDS, ())]
    pools = [format_money(sum(prizes), currency, locale) for prizes in tables]
    return Grid(
        [f"{size} entries" for size in _FIELDS], prize_rows(tables, currency, locale), pools
    )


def _describe(plan: PayoutPlan) -> str:
    kinds = {"curve": f"{plan.curve.capitalize()} curve. ", "weights": "Own weights. "}
    return kinds.get(plan.mode, "") + plan_summary(plan, current_venue().locale)
