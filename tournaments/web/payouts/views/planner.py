"""The payout planner: open to anyone, and it stores nothing until a director applies it."""

from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe
from rest_framework.exceptions import Throttled
from rest_framework.request import Request

from tournaments.files.writing import download
from tournaments.models import Tournament
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.parsing import decimal_name, example, link_locale
from tournaments.rules.planner import Forecast, Scenario, compare, forecast
from tournaments.rules.planner_input import UNLIMITED, Allowance, read_comparison, read_scenario
from tournaments.services.accounts.venue import current_venue
from tournaments.services.core.roles import Duty, duties_of
from tournaments.services.entries.registration_window import close_registration_if_due
from tournaments.services.events import plan_apply
from tournaments.services.payouts.figures import Figures
from tournaments.services.payouts.plan_from_event import planner_texts
from tournaments.services.payouts.prize_table import SET_PAYOUTS
from tournaments.web.core.actions import needs
from tournaments.web.core.forms import to_id
from tournaments.web.core.middleware.guards import RateLimit
from tournaments.web.core.pdf import pdf_response, request_letterhead
from tournaments.web.payouts.forms import PlannerForm, for_shape, texts_of
from tournaments.web.payouts.presenters import planner_report
from tournaments.web.payouts.presenters.planner_report import (
    comparison_table,
    curve_chart,
    plan_table,
)
from tournaments.web.payouts.sheets.payout_sheets import comparison_sheet, plan_sheet

EVENTS_OFFERED = 50
STRANGER = Allowance(listed=100, compared_places=5_000)
STRANGER_BYTES = 4_000

# The page asks again at each pause in the typing.
_EACH_ADDRESS = RateLimit("planner-address", 120, each_address=True)
_EVERYONE = RateLimit("planner-everyone", 360)
_PRINTING = RateLimit("planner-pdf", 20)
_BUSY = "The planner is busy."


@require_safe
def planner(request: HttpRequest) -> HttpResponse:
    try:
        allowance = admit(request)
    except (RuleError, Throttled) as error:
        return _turned_away(request, error)
    return _page(request, request.GET, allowance=allowance)


@require_safe
def export(request: HttpRequest, what: str, file_format: str) -> HttpResponse:
    if what not in ("plan", "comparison") or file_format not in ("csv", "pdf"):
        raise Http404
    try:
        allowance = admit(request, printing=file_format == "pdf")
    except (RuleError, Throttled) as error:
        return _turned_away(request, error)
    venue = current_venue()
    try:
        texts = for_shape(_texts(request.GET))
        scenario = read_scenario(texts, venue.locale, allowance)
        compared = what == "comparison"
        answers = _compared(texts, scenario, allowance) if compared else [forecast(scenario)]
        if not answers:
            raise invalid("field_sizes", "Type the field sizes to compare.")
    except RuleError as error:
        return _page(request, request.GET, error, allowance)
    if file_format == "csv":
        table = plan_table(answers[0]) if what == "plan" else comparison_table(answers)
        return download(table, "csv", f"payout {what}", venue.locale)
    head = request_letterhead(request)
    printed = plan_sheet(answers[0], head) if what == "plan" else comparison_sheet(answers, head)
    return pdf_response(request, printed, f"payout {what}")


@needs(SET_PAYOUTS)
@require_POST
def apply(request: HttpRequest) -> HttpResponse:
    sent = request.POST
    try:
        if not sent.get("event"):
            raise invalid("event", "Choose the event that this plan is for.")
        event = get_object_or_404(Tournament, pk=to_id(sent["event"], "tournament"))
        texts = for_shape(_texts(sent))
        scenario = read_scenario(texts, current_venue().locale)
        settings = _prices(scenario, texts) if sent.get("prices") else {}
        typed_seats = texts.get("seats_per_table", "").strip()
        if typed_seats and scenario.plan.table_size != event.seats_per_table:
            settings["seats_per_table"] = scenario.plan.table_size
        found = plan_apply.replacement(
            request.user, close_registration_if_due(event), scenario, settings
        )
        reason, is_seen = sent.get("reason", "").strip(), sent.get("seen") == str(found.seen)
        must_be_seen = found.needs_confirming or "seen" in sent
        if (must_be_seen and not is_seen) or (found.reason_wanted and not reason):
            return _confirmation(request, event, found)
        plan_apply.apply_plan(
            request.user, event, scenario, settings, seen=found.seen, reason=reason
        )
    except RuleError as error:
        return _page(request, sent, error)
    messages.success(request, "The plan is applied. Its prizes follow this event's own entries.")
    return redirect("payouts", event.pk)


def link_for(figures: Figures) -> str:
    """The planner, filled in from an event."""
    query = _query({"event": str(figures.tournament.pk)} | planner_texts(figures))
    return f"{reverse('planner')}?{query}"


def _texts(query: Any) -> dict[str, str]:
    return texts_of(query, current_venue().currency, current_venue().locale)


def _query(texts: dict[str, str]) -> str:
    return urlencode({name: text for name, text in texts.items() if text})


def _confirmation(
    request: HttpRequest, event: Tournament, found: plan_apply.Replacement
) -> HttpResponse:
    sent = request.POST
    fields = _texts(sent) | {"event": str(event.pk), "prices": sent.get("prices", "")}
    context = {"chosen": event, "replacement": found, "fields": fields, "query": _query(fields)}
    context["stale"] = sent.get("seen", str(found.seen)) != str(found.seen)
    return render(request, "payouts/planner_confirm.html", context)


def _prices(scenario: Scenario, texts: dict[str, str]) -> dict[str, Any]:
    if scenario.pool is not None:
        raise invalid("pool", "A plan from a bare prize pool has no prices to apply.")
    parts = {
        "bounty": scenario.entry.bounty,
        "entry_charity": scenario.entry.charity,
        "entry_staff": scenario.entry.staff,
        "staff_percent": scenario.staff_percent,
        "added_money": scenario.added,
    }
    extras = {"addon_price": scenario.addon.price, "rebuy_price": scenario.rebuy.price}
    return {
        "buy_in": scenario.entry.price,
        "fixed_fee": scenario.entry.fee,
        "rake_percent": scenario.rake_percent,
        "guarantee": scenario.guarantee,
        **{name: value for name, value in parts.items() if name in texts},
        **{name: price for name, price in extras.items() if price},
    }


def _compared(texts: dict[str, str], scenario: Scenario, allowance: Allowance) -> list[Forecast]:
    return compare(scenario, *read_comparison(texts, scenario, allowance))


def _turned_away(request: HttpRequest, error: RuleError | Throttled) -> HttpResponse:
    """The page with no answer. What was too long is not sent back."""
    if isinstance(error, RuleError):
        return _render(request, _texts({}), {"fault": error}, 400)
    response = _render(request, _texts(request.GET), {"fault": invalid("", str(error.detail))}, 429)
    response["Retry-After"] = str(error.wait)  # type: ignore[attr-defined]
    return response


def _page(
    request: HttpRequest,
    query: Any,
    refusal: RuleError | None = None,
    allowance: Allowance = UNLIMITED,
) -> HttpResponse:
    texts = _texts(query)
    context: dict[str, Any] = {
        "chosen_event": query.get("event", ""),
        "with_prices": query.get("prices"),
        "refusal": refusal,
    }
    try:
        scenario = read_scenario(for_shape(texts), current_venue().locale, allowance)
        context |= _answer(forecast(scenario))
        if compared := _compared(for_shape(texts), scenario, allowance):
            context["grid"] = planner_report.comparison(compared)
            context["grid_warnings"] = planner_report.comparison_warnings(compared)
    except RuleError as error:
        box = PlannerForm.base_fields.get(error.field)
        context |= {"fault": error, "fault_label": box.label if box else ""}
        if refusal and refusal.detail == error.detail:
            context["refusal"] = None
    return _render(request, texts, context, 400 if refusal else 200)


def _render(
    request: HttpRequest, texts: dict[str, str], context: dict[str, Any], status: int
) -> HttpResponse:
    context |= {"form": PlannerForm(initial=texts), "query": _query(texts)}
    if "HX-Request" in request.headers:
        # htmx shows only a success, and a refusal belongs where the answer was.
        return render(request, "payouts/_planner_update.html", context)
    locale = current_venue().locale
    if texts["decimal"] != decimal_name(locale):
        context["written_like"] = example("1,500.50", link_locale(texts["decimal"], locale))
    if Duty.DIRECT in duties_of(request.user):
        unfinished = [Tournament.Status.OPEN, Tournament.Status.RUNNING]
        context["events"] = Tournament.objects.filter(status__in=unfinished)[:EVENTS_OFFERED]
    return render(request, "payouts/planner.html", context, status=status)


def _answer(answer: Forecast) -> dict[str, Any]:
    return {
        "headline": planner_report.headline(answer),
        "workings": planner_report.workings(answer),
        "lines": planner_report.lines(answer),
        "total": planner_report.money(answer, answer.pool.prize_pool),
        "warnings": [*answer.table.warnings, *answer.advice],
        "chart": curve_chart(answer),
    }


def admit(request: HttpRequest | Request, *, printing: bool = False) -> Allowance:
    """Raises Throttled when this caller must wait. Call it before reading the request."""
    if duties_of(request.user):
        return UNLIMITED
    sent = int(request.META.get("CONTENT_LENGTH") or "0")
    if max(sent, len(request.META.get("QUERY_STRING", ""))) > STRANGER_BYTES:
        raise invalid("body", "That plan is too long. Shorten its lists, or sign in.")
    # In this order, so that one busy address cannot use up what the others share.
    _EACH_ADDRESS.count(request, _BUSY)
    _EVERYONE.count(request, _BUSY)
    if printing:
        _PRINTING.count(request, _BUSY)
    return STRANGER
