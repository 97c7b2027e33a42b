from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from tournaments.models import HouseStructure, Tournament, Venue
from tournaments.rules.errors import RuleError
from tournaments.rules.money import format_money, major_unit
from tournaments.rules.payouts import PayoutPlan
from tournaments.rules.payouts.wording import Grid, percent_grid, plan_summary, prize_rows
from tournaments.rules.planner import Scenario, compare
from tournaments.rules.pool import Split
from tournaments.services.accounts.venue import current_venue
from tournaments.services.payouts import house_structures
from tournaments.services.payouts.payout_plan import plan_from_json, plan_of
from tournaments.services.payouts.prize_table import SET_PAYOUTS
from tournaments.web.core.access import needs
from tournaments.web.core.actions import flight_at
from tournaments.web.core.forms import showing_refusal, to_id
from tournaments.web.core.frame import link, render_here
from tournaments.web.payouts.forms import HouseStructureForm

_LATEST_EVENTS = 60
_BUY_IN, _FIELDS = 100, (10, 25, 50, 100)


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


@needs(SET_PAYOUTS)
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
