"""Amounts that the players choose themselves."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from icm.engine.analysis import LABELS, signed
from icm.engine.chops import FORMULAS
from icm.forms import CustomForm
from icm.models import Deal
from icm.services import deals
from icm.services.position import Position
from icm.views import parts
from tournaments.models import Flight, Tournament
from tournaments.rules.errors import RuleError
from tournaments.rules.parsing import typed_amount
from tournaments.web.core.actions import event_page, flight_page
from tournaments.web.core.forms import showing_refusal


@flight_page(deals.PROPOSE_DEAL)
def custom(request: HttpRequest, event: Tournament, flight: Flight) -> HttpResponse:
    position = parts.position_of(event, request.POST or request.GET)
    try:
        _check_size(position)
        last = _last_custom(position)
        resumed = last if "method" not in request.GET else None
        if request.method != "POST":
            form = _start(request, position, resumed)
        else:
            form = CustomForm(position, request.POST)
            if _propose(request, form):
                return redirect("deal-desk", flight.url_key)
    except RuleError as error:
        messages.error(request, error.detail)
        return redirect("deal-desk", flight.url_key)
    starts = {method: LABELS[method] for method in (FORMULAS if position.counted else ["even"])}
    context = {"event": event, "form": form, "starts": starts, **_balance(form)}
    return render(request, "icm/custom.html", context | {"last": last, "resumed": resumed})


@event_page(deals.PROPOSE_DEAL)
def balance(request: HttpRequest, event: Tournament) -> HttpResponse:
    position = parts.position_of(event, request.POST or request.GET)
    try:
        _check_size(position)
        context = _balance(CustomForm(position, request.GET))
    except RuleError as error:
        context = {"faults": [error.detail]}
    return render(request, "icm/_balance.html", {"event": event, "alone": True, **context})


def _check_size(position: Position) -> None:
    if len(position.analysis.stacks) > parts.MOST_ROWS:
        raise RuleError(
            "too_many_players", f"Amounts can be typed for at most {parts.MOST_ROWS} players."
        )


def _last_custom(position: Position) -> Deal | None:
    """The newest custom proposal, if it shared the same money among the same players."""
    deal = position.event.deals.filter(method="custom").first()
    if deal is None or {share["entry"] for share in deal.shares} != set(position.names):
        return None
    return deal if sum(deal.prizes) == position.analysis.pool else None


def _start(request: HttpRequest, position: Position, resumed: Deal | None) -> CustomForm:
    chosen = parts.terms_form(position, request.GET)
    terms = parts.terms_of(chosen)
    if resumed:
        amounts = {f"amount-{share['entry']}": share["amount"] for share in resumed.shares}
        # The desk's page passes on its own box for this, which counts only if the director changed
        # it.
        if terms.left_to_play_for in (0, position.least_left):
            amounts["left_to_play_for"] = resumed.left_to_play_for
    else:
        chop = zip(position.names, position.analysis.chop(terms).amounts, strict=True)
        amounts = {f"amount-{entry}": amount for entry, amount in chop}
    currency, locale = position.event.currency, position.figures.locale
    typed = {name: typed_amount(amount, currency, locale) for name, amount in amounts.items()}
    return CustomForm(position, {**chosen.data, **typed})


def _propose(request: HttpRequest, form: CustomForm) -> bool:
    if not form.is_valid():
        return False
    values = form.values()
    with showing_refusal(form):
        deal = deals.propose_deal(
            request.user,
            form.position.event,
            "custom",
            values["left_to_play_for"],
            amounts=form.amounts(),
            seen=values["seen"],
            play_on=values["play_on"],
            counted=form.position.counted,
        )
        said = f"Deal {deal.number} is proposed. Accept it once every player agrees."
        messages.success(request, said)
    return form.is_valid()


def _balance(form: CustomForm) -> parts.Context:
    """Each typed amount against ICM on the same money left to play for, and what is unassigned."""
    analysis = form.position.analysis
    faults = [
        f"{form[name].label}: {errors[0]}"
        for name, errors in form.errors.items()
        if name in form.fields
    ]
    left = form.cleaned_data.get("left_to_play_for", 0)
    try:
        by_icm = analysis.by_icm(left)
    except RuleError as error:
        faults.append(error.detail)
        by_icm = analysis.by_icm(0)
    rows, unassigned = [], analysis.pool - left
    for entry, share, fair in zip(form.position.names, analysis.shares, by_icm, strict=True):
        amount = form.cleaned_data.get(f"amount-{entry}", 0)
        unassigned -= amount
        rows.append(
            {
                "entry": entry,
                "share": share,
                "field": form[f"amount-{entry}"],
                "icm": fair,
                "difference": signed(analysis.money(abs(amount - fair), exact=True), amount - fair),
            }
        )
    return {
        "counted": form.position.counted,
        "rows": rows,
        "faults": faults[:3],
        "pool": analysis.pool,
        "unassigned": max(unassigned, 0),
        "over": max(-unassigned, 0),
    }
