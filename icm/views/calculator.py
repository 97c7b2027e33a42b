"""The stand-alone calculator. Its whole input is in the address, so any result is a link."""

from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe
from rest_framework.exceptions import Throttled

from icm import limits
from icm.engine import typed
from icm.engine.analysis import Analysis
from icm.engine.answers import call_grid, call_verdict, equity_grid
from icm.export import as_table
from icm.forms import CalculatorForm
from icm.printing import calculation
from icm.views.parts import MOST_ROWS, Context, chops_context
from tournaments.files.writing import download
from tournaments.rules.errors import RuleError
from tournaments.rules.parsing import decimal_name, example, link_locale
from tournaments.rules.words import language_of, speaking, tr
from tournaments.services.accounts.venue import current_venue
from tournaments.web.core.language import for_phones
from tournaments.web.core.links import room_link
from tournaments.web.core.pdf import pdf_response, request_letterhead

# More would not fit in an address. The API and the command take the largest fields.
STAFF_PLAYERS = 2_000
EXAMPLE = {"stacks": "Avery 60k\nBlake 30k\nCasey 10k", "prizes": "500 300 200"}


@require_safe
@for_phones
def calculator(request: HttpRequest, download_as: str = "") -> HttpResponse:
    given = {name: request.GET.get(name, "").strip() for name in CalculatorForm.base_fields}
    given["currency"] = given["currency"] or current_venue().currency
    locale = link_locale(given["decimal"], current_venue().locale)
    given["decimal"] = decimal_name(locale)
    form = CalculatorForm(initial=given)
    form["stacks"].help_text = example(str(form["stacks"].help_text), locale)
    context: Context = {"form": form, "example": urlencode(EXAMPLE)}
    if locale != current_venue().locale:
        context["written_like"] = example("1,500.50", locale)
    status, headers = 200, {}
    try:
        if download_as or any(name in request.GET for name in ("stacks", "prizes", "pool")):
            most = limits.admit(request, STAFF_PLAYERS)
            if download_as:
                return _download(request, given, most, download_as)
            context |= _results(request, form, given, most)
    except RuleError as error:
        status, context["refusal"] = 400, _labelled(form, error)
    except Throttled as error:
        wait = error.wait  # type: ignore[attr-defined]
        status = 429
        context["refusal"] = tr("The calculator is busy. Try again in {seconds} s.", seconds=wait)
        headers["Retry-After"] = str(wait)
    # htmx shows only a success, and a refusal belongs where the results were.
    status = 200 if "HX-Request" in request.headers else status
    response = render(request, "icm/calculator.html", context, status=status)
    for name, value in headers.items():
        response[name] = value
    return response


def _analysis(given: typed.Typed, most: int) -> Analysis:
    return typed.read_analysis(given, link_locale(given["decimal"], current_venue().locale), most)


def _results(request: HttpRequest, form: CalculatorForm, given: typed.Typed, most: int) -> Context:
    analysis = _analysis(given, most)
    terms = typed.read_terms(given, analysis.currency, analysis.locale)
    if "chances" in request.GET:
        limits.admit_heavy(request, len(analysis.stacks))
    form.offer_players(analysis.names)
    query = urlencode({name: text for name, text in given.items() if text})
    context = chops_context(analysis, terms) | {
        "analysis": analysis,
        "equity": equity_grid(analysis, MOST_ROWS),
        "query": query,
        "link": room_link(request, f"{reverse('calculator')}?{query}"),
    }
    try:
        if call := typed.read_call(given, analysis):
            context |= {"call": call_grid(analysis, call), "verdict": call_verdict(analysis, call)}
    except RuleError as error:
        context["call_refusal"] = _labelled(form, error)
    return context


def _download(request: HttpRequest, given: typed.Typed, most: int, kind: str) -> HttpResponse:
    locale = current_venue().locale
    # Unnamed players are numbered in the file's own language.
    with speaking(None if kind == "csv" else language_of(locale)):
        analysis = _analysis(given, most)
        terms = typed.read_terms(given, analysis.currency, analysis.locale)
        limits.admit_heavy(request, len(analysis.stacks))
        if kind == "csv":
            return download(as_table(analysis, terms), "csv", "icm", locale)
    call = typed.read_call(given, analysis)
    printed = calculation(analysis, terms, call, request_letterhead(request))
    return pdf_response(request, printed, "icm")


def _labelled(form: CalculatorForm, error: RuleError) -> str:
    if error.field not in form.fields:
        return error.detail
    form.fields[error.field].widget.attrs["aria-invalid"] = "true"
    return f"{form[error.field].label} – {error.detail}"
