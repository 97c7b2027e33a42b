"""The payout planner: open to anyone, and it stores nothing until a director applies it."""

from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from tournaments.files.download import download
from tournaments.files.plan_tables import comparison_table, plan_table
from tournaments.forms.planner import PlannerForm, for_shape, texts_of
from tournaments.models import Tournament
from tournaments.printing.plan_sheet import comparison_sheet, plan_sheet
from tournaments.rules import planner_report as report
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.parsing import typed_amount, typed_number
from tournaments.rules.planner import Forecast, Scenario, compare, forecast
from tournaments.rules.planner_input import read_comparison, read_scenario
from tournaments.services import events, payouts
from tournaments.services.closing import refreshed
from tournaments.services.figures import Figures
from tournaments.services.payout_plan import plan_of
from tournaments.services.roles import Duty, duties_of
from tournaments.views.access import needs
from tournaments.views.actions import to_id
from tournaments.views.curve_chart import curve_chart
from tournaments.views.middleware import current_venue
from tournaments.views.pdf import pdf_response, request_letterhead

EVENTS_OFFERED = 50


@require_safe
def planner(request: HttpRequest) -> HttpResponse:
    return _page(request, request.GET)


@require_safe
def export(request: HttpRequest, what: str, file_format: str) -> HttpResponse:
    if what not in ("plan", "comparison") or file_format not in ("csv", "pdf"):
        raise Http404
    venue = current_venue()
    try:
        texts = for_shape(texts_of(request.GET, venue.currency))
        scenario = read_scenario(texts, venue.locale)
        answers = _compared(texts, scenario) if what == "comparison" else [forecast(scenario)]
        if not answers:
            raise invalid("field_sizes", "Type the field sizes to compare.")
    except RuleError as error:
        return _page(request, request.GET, error)
    if file_format == "csv":
        table = plan_table(answers[0]) if what == "plan" else comparison_table(answers)
        return download(table, "csv", f"payout {what}", venue.locale)
    head = request_letterhead(request)
    printed = plan_sheet(answers[0], head) if what == "plan" else comparison_sheet(answers, head)
    return pdf_response(request, printed, f"payout {what}")


@needs(Duty.DIRECT)
@require_POST
def apply(request: HttpRequest) -> HttpResponse:
    venue = current_venue()
    try:
        event = get_object_or_404(Tournament, pk=to_id(request.POST.get("event"), "tournament"))
        scenario = read_scenario(for_shape(texts_of(request.POST, venue.currency)), venue.locale)
        refreshed(event)
        with transaction.atomic():
            payouts.apply_scenario(request.user, event, scenario)
            if request.POST.get("prices"):
                events.update_event(
                    request.user, event, _prices(scenario), reason="Applied from the planner"
                )
    except RuleError as error:
        return _page(request, request.POST, error)
    messages.success(request, "The plan is applied. Its prizes follow this event's own entries.")
    return redirect("payouts", event.pk)


def link_for(figures: Figures) -> str:
    """The planner, filled in from an event."""
    event, plan, locale = figures.tournament, plan_of(figures.tournament), figures.locale
    field = figures.field
    amounts = {
        "buy_in": event.buy_in,
        "fixed_fee": event.fixed_fee,
        "guarantee": event.guarantee,
        "addon_price": event.addon_price,
        "seat_value": plan.seat_value,
        "first_prize": plan.first_prize,
        "last_prize": plan.last_prize,
        "rounding_unit": plan.unit,
    }
    numbers = {"rake_percent": event.rake_percent, "min_cash_multiple": plan.min_cash_multiple}
    query: dict[str, Any] = {
        "event": event.pk,
        "currency": event.currency,
        "entrants": field.players or event.capacity or 50,
        "reentries": field.reentries,
        "addons": figures.sales["addon"].count if event.addon_price else 0,
        "curve": plan.mode if plan.mode in ("weights", "satellite") else plan.curve,
        "paid": plan.paid_places or f"{typed_number(plan.paid_percent, locale)}%",
        "weights": " ".join(typed_number(weight, locale) for weight in plan.weights),
        "seats_per_table": event.seats_per_table,
        **{name: typed_amount(one, event.currency, locale) for name, one in amounts.items() if one},
        **{name: typed_number(one, locale) for name, one in numbers.items() if one},
    }
    return f"{reverse('planner')}?{urlencode({name: one for name, one in query.items() if one})}"


def _prices(scenario: Scenario) -> dict[str, Any]:
    if scenario.pool is not None:
        raise invalid("pool", "A plan from a bare prize pool has no prices to apply.")
    return {
        "buy_in": scenario.entry.price,
        "fixed_fee": scenario.entry.fee,
        "rake_percent": scenario.rake_percent,
        "guarantee": scenario.guarantee,
    } | ({"addon_price": scenario.addon.price} if scenario.addon.price else {})


def _compared(texts: dict[str, str], scenario: Scenario) -> list[Forecast]:
    return compare(scenario, *read_comparison(texts, scenario))


def _page(request: HttpRequest, query: Any, refusal: RuleError | None = None) -> HttpResponse:
    venue = current_venue()
    texts = texts_of(query, venue.currency)
    context: dict[str, Any] = {
        "form": PlannerForm(initial=texts),
        "query": urlencode({name: text for name, text in texts.items() if text}),
        "chosen_event": query.get("event", ""),
        "with_prices": query.get("prices"),
        "refusal": refusal,
    }
    try:
        scenario = read_scenario(for_shape(texts), venue.locale)
        context |= _answer(forecast(scenario))
        if compared := _compared(for_shape(texts), scenario):
            context["grid"] = report.comparison(compared)
            context["grid_warnings"] = report.comparison_warnings(compared)
    except RuleError as error:
        box = PlannerForm.base_fields.get(error.field)
        context |= {"fault": error, "fault_label": box.label if box else ""}
        if refusal and refusal.detail == error.detail:
            context["refusal"] = None
    if "HX-Request" in request.headers:
        return render(request, "payouts/_planner_update.html", context)
    if Duty.DIRECT in duties_of(request.user):
        unfinished = [Tournament.Status.OPEN, Tournament.Status.RUNNING]
        context["events"] = Tournament.objects.filter(status__in=unfinished)[:EVENTS_OFFERED]
    return render(request, "payouts/planner.html", context, status=400 if refusal else 200)


def _answer(answer: Forecast) -> dict[str, Any]:
    return {
        "headline": report.headline(answer),
        "workings": report.workings(answer),
        "lines": report.lines(answer),
        "total": report.money(answer, answer.pool.prize_pool),
        "warnings": [*answer.table.warnings, *answer.advice],
        "chart": curve_chart(answer),
    }
