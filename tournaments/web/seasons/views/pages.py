"""A season's pages for the staff."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from tournaments.models import HistoryImport, Night, Player, Season
from tournaments.rules.errors import RuleError
from tournaments.rules.money import format_money
from tournaments.rules.seasons import points
from tournaments.services.accounts.venue import current_venue
from tournaments.services.core.actions import Action
from tournaments.services.core.conversation import Instruction
from tournaments.services.core.roles import Duty, require
from tournaments.services.events.event_setup import CREATE_EVENT
from tournaments.services.payouts.season_fund import fund_of, still_owed
from tournaments.services.seasons import finals, season_setup
from tournaments.services.seasons.standings import standings_of
from tournaments.web.core.actions import View, done, needs, refused
from tournaments.web.core.forms import (
    ListForm,
    RevisionForm,
    set_currency,
    show_refusal,
    showing_refusal,
)
from tournaments.web.core.frame import framed, link
from tournaments.web.core.links import room_link
from tournaments.web.seasons import forms
from tournaments.web.seasons.presenters.adjustments import (
    listed_adjustments,
    night_choices,
    players_to_choose,
)
from tournaments.web.seasons.presenters.share_card import night_card
from tournaments.web.seasons.presenters.standings_page import (
    PREVIEW_FIELDS,
    points_preview,
    standings_page,
)
from tournaments.web.seasons.presenters.standings_table import shown_points
from tournaments.web.seasons.views.public import night_context, picture_response, standings_context

TYPED = "season-typed"  # in the session: what a refused form held, to be shown again
_KEPT = ("player", "points", "reason", "night", "amount")
USUAL_FINALISTS = 9


def season_page(duty: Action | Duty) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @needs(duty)
        @wraps(view)
        def page(request: HttpRequest, season_id: int, **kwargs: Any) -> HttpResponseBase:
            return view(request, get_object_or_404(Season, pk=season_id), **kwargs)

        return page

    return decorate


def season_action(action: Action) -> Callable[[Callable[..., str | HttpResponseBase]], View]:
    """A POST whose view returns the sentence that confirms it."""

    def decorate(view: Callable[..., str | HttpResponseBase]) -> View:
        @season_page(action)
        @require_POST
        @wraps(view)
        def press(request: HttpRequest, season: Season, **kwargs: Any) -> HttpResponseBase:
            home = link(request, "season", season.pk)
            try:
                outcome = view(request, season, **kwargs)
            except RuleError as error:
                request.session[TYPED] = {name: request.POST.get(name, "")[:300] for name in _KEPT}
                return refused(request, error, home)
            return done(request, outcome, home) if isinstance(outcome, str) else outcome

        return press

    return decorate


@needs(Duty.VIEW)
def season_list(request: HttpRequest) -> HttpResponse:
    seasons = Season.objects.annotate(held=Count("nights")).order_by("-id")
    page = Paginator(seasons, 50).get_page(ListForm(request.GET).read()["page"])
    imports = HistoryImport.objects.annotate(held=Count("nights")).order_by("-id")
    return framed(request, "seasons/list.html", "Seasons", page=page, imports=imports)


@season_page(Duty.VIEW)
def season_home(request: HttpRequest, season: Season) -> HttpResponse:
    payments = list(season.fund_payments.select_related("player"))
    standings = standings_of(season)
    shown = standings_page(standings, request.GET.dict(), public=False)
    undone = {payment.reverses_id for payment in payments}
    return framed(
        request,
        "seasons/season.html",
        season.name,
        **standings_context(standings, shown, public=False),
        everyone=players_to_choose(standings),
        public_url=room_link(request, season.public_path),
        last=season_setup.last_night(season),
        final=finals.final_of(season),
        nights=season.nights.reverse(),
        adjustments=listed_adjustments(standings),
        night_choices=night_choices(standings),
        fund=fund_of(season),
        fund_owed=still_owed(season),
        payments=[one for one in payments if not one.reverses_id and one.pk not in undone],
        payments_seen=len(payments),
        typed=request.session.pop(TYPED, {}),
    )


@needs(season_setup.SAVE_SEASON)
def season_settings(request: HttpRequest, season_id: int | None = None) -> HttpResponse:
    season = _season_or_blank(season_id)
    form = forms.SeasonForm(request.POST or None, season)
    if form.is_valid():
        try:
            season_setup.update_season(request.user, season, form.settings())
        except RuleError as error:
            show_refusal(form, error)
            season = _season_or_blank(season_id)
        else:
            messages.success(request, f"Saved {season}.")
            for warning in season_setup.warnings_of(season):
                messages.warning(request, warning)
            return redirect(link(request, "season", season.pk))
    title = f"{season}: settings" if season.pk else "New season"
    return framed(
        request,
        "seasons/settings.html",
        title,
        form=form,
        season=season.pk and season,
        has_own=season.pk and season.nights.filter(tournament=None).exclude(formula="").exists(),
    )


def _season_or_blank(season_id: int | None) -> Season:
    if season_id is not None:
        return get_object_or_404(Season, pk=season_id)
    return Season(currency=current_venue().currency, formula=points.PRESETS["Players outlasted"])


@needs(season_setup.SAVE_SEASON)
def preview_points(request: HttpRequest) -> HttpResponse:
    """What the settings form would score, as it is typed."""
    form = forms.SeasonForm(request.GET, Season())
    form.is_valid()
    given = form.scoring_given()
    context: dict[str, Any] = {"fields": PREVIEW_FIELDS, "faults": form["points"].errors}
    try:
        if given["formula"]:
            context["faults"] = points.check_formula(given["formula"])
        if given["formula"] or given["points"]:
            scoring = points.Scoring(given["formula"], points.check_table(given["points"]))
            context["rows"] = points_preview(scoring, current_venue().locale)
    except RuleError as error:
        context["faults"] = [error.detail]
    return render(request, "seasons/_points_preview.html", context)


@season_action(season_setup.DELETE_SEASON)
def delete(request: HttpRequest, season: Season) -> HttpResponse:
    season_setup.delete_season(request.user, season)
    messages.success(request, f"Deleted {season}.")
    return redirect(link(request, "seasons"))


@season_action(CREATE_EVENT)
def add_night(request: HttpRequest, season: Season) -> HttpResponse:
    last = season_setup.last_night(season)
    if last is None:
        return redirect(f"{link(request, 'new-event')}?season={season.pk}")
    made = season_setup.add_night(
        request.user, season, after=RevisionForm(request.POST).read()["seen"]
    )
    messages.success(request, f"Added “{made}”, as a copy of {last}. Check the name and the date.")
    return redirect(link(request, "event-settings", made.pk))


@season_action(season_setup.ADJUST_POINTS)
def adjust(request: HttpRequest, season: Season) -> str:
    given = forms.AdjustmentForm(request.POST).read()
    player = get_object_or_404(Player, pk=given["player"])
    row = season_setup.adjust_points(
        request.user,
        season,
        player,
        given["points"],
        given["reason"],
        night=given["night"],
        seen=given["seen"],
    )
    amount = shown_points(abs(row.points), current_venue().locale)
    where = given["night"] or "the standings"
    return f"{player} {'gains' if row.points > 0 else 'loses'} {amount} in {where}."


@season_action(season_setup.ADJUST_POINTS)
def remove_adjustment(request: HttpRequest, season: Season, row_id: int) -> str:
    season_setup.remove_adjustment(request.user, season, row_id)
    return "The adjustment is removed."


@season_action(season_setup.PAY_FROM_FUND)
def pay(request: HttpRequest, season: Season) -> str:
    form = forms.FundPaymentForm(request.POST)
    set_currency(form, season.currency)
    given = form.read()
    player = get_object_or_404(Player, pk=given["player"])
    paid = season_setup.pay_from_fund(
        request.user, season, player, given["amount"], seen=given["seen"]
    )
    return f"Paid {_money(season, paid.amount)} to {player} from the fund."


@season_action(season_setup.PAY_FROM_FUND)
def undo_payment(request: HttpRequest, season: Season, row_id: int) -> str:
    back = season_setup.undo_fund_payment(request.user, season, row_id)
    return Instruction(f"Take back {_money(season, back.amount)} from {back.player} for the fund.")


def _money(season: Season, amount: int) -> str:
    return format_money(amount, season.currency, current_venue().locale)


@season_page(finals.CREATE_FINAL)
def final(request: HttpRequest, season: Season) -> HttpResponse:
    """Shows the stacks for the terms, and sets the final up once they have been seen."""
    last, fund = season_setup.last_night(season), fund_of(season)
    usual = {"top": USUAL_FINALISTS, "base_stack": last.starting_stack if last else 10_000}
    form = forms.FinalForm(request.POST or None, initial=usual | {"from_fund": fund.balance})
    set_currency(form, season.currency)
    finalists, refusal = [], ""
    try:
        if not form.is_bound or form.is_valid():
            terms = form.terms() if form.is_bound else finals.FinalTerms(**usual)  # type: ignore[arg-type]
            finalists = finals.finalists_of(season, terms)
            if "create" in request.POST:
                made = finals.create_final(
                    request.user, season, terms, seen=form.cleaned_data["seen"]
                )
                messages.success(request, f"{made} is set up, with {len(finalists)} players.")
                return redirect(link(request, "console", made.pk))
    except RuleError as error:
        refusal = error.detail
    return framed(
        request,
        "seasons/final.html",
        f"{season}: the final",
        200,
        season=season,
        form=form,
        fund=fund,
        fund_owed=still_owed(season),
        finalists=finalists,
        seen=finals.fingerprint(finalists),
        refusal=refusal,
    )


@needs(Duty.VIEW)
def night_page(request: HttpRequest, night_id: int) -> HttpResponse:
    night = get_object_or_404(Night, pk=night_id)
    scored = {"multiplier": night.multiplier, "formula": night.formula}
    form = forms.NightScoringForm(request.POST if request.method == "POST" else None, scored)
    if form.is_bound:
        require(request.user, Duty.DIRECT)
    if form.is_valid():
        with showing_refusal(form):
            season_setup.rescore_night(request.user, night, **form.settings())
            messages.success(request, "Saved. The standings follow.")
            return redirect(request.path)
    context = night_context(night, reverse("night-picture", args=[night.pk]), public=False)
    return framed(request, "seasons/night.html", night.name, form=form, **context)


@needs(Duty.VIEW)
def night_picture(request: HttpRequest, night_id: int) -> HttpResponse:
    night = get_object_or_404(Night, pk=night_id)
    return picture_response(night_card(night, current_venue().locale))
