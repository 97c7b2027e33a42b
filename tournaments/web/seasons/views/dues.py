"""The list of who has paid a season's dues, and its buttons."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from tournaments.models import Method, Player, Season
from tournaments.rules.errors import RuleError
from tournaments.services.cash.payments import MONEY_METHODS
from tournaments.services.players.player_records import people_matching
from tournaments.services.seasons import dues
from tournaments.web.core.actions import done, refused
from tournaments.web.core.forms import ListForm, set_currency
from tournaments.web.core.frame import framed, link
from tournaments.web.seasons.forms import DuesForm
from tournaments.web.seasons.views.pages import season_page

PAGE = 100
MOST_FOUND = 8
TYPED = "dues-typed"  # in the session: what a refused form held, to be shown again


@season_page(dues.TAKE_DUES)
def dues_list(request: HttpRequest, season: Season) -> HttpResponse:
    asked = ListForm(request.GET).read()
    accounts = dues.dues_accounts(season)
    unpaid = [one for one in accounts if one.unpaid and not one.player.erased_at]
    paid = [one for one in accounts if one.payments]
    found = people_matching(asked["q"])[:MOST_FOUND] if asked["q"] else []
    longest = max(unpaid, paid, key=len)
    page = Paginator(longest, PAGE).get_page(asked["page"])
    shown = slice((page.number - 1) * PAGE, page.number * PAGE)
    return framed(
        request,
        "seasons/dues.html",
        f"{season}: dues",
        season=season,
        page=page,
        unpaid=unpaid[shown],
        paid=paid[shown],
        unpaid_players=len(unpaid),
        paid_players=sum(bool(one.paid) for one in paid),
        has_paid_lines=bool(paid),
        to_collect=sum(one.unpaid for one in unpaid),
        collected=sum(one.paid for one in paid),
        searched=asked["q"],
        found=dues.dues_accounts(season, found),
        typed=request.session.pop(TYPED, {}),
        methods=[Method(method) for method in MONEY_METHODS],
    )


@season_page(dues.TAKE_DUES)
@require_POST
def take(request: HttpRequest, season: Season) -> HttpResponse:
    form, back = DuesForm(request.POST), link(request, "season-dues", season.pk)
    set_currency(form, season.currency)
    try:
        given = form.read()
        player = get_object_or_404(Player, pk=given["player"])
        amount = given["due"] if given["amount"] is None else given["amount"]
        dues.take_dues(request.user, season, player, amount, given["method"], seen=given["seen"])
    except RuleError as error:
        kept = ("player", "amount", "method")
        request.session[TYPED] = {name: request.POST.get(name, "")[:40] for name in kept}
        return refused(request, error, back)
    outcome = "waived" if given["method"] == Method.COMP else "recorded"
    return done(request, f"The dues of {player} are {outcome}.", back)


@season_page(dues.TAKE_DUES)
@require_POST
def refund(request: HttpRequest, season: Season, row_id: int) -> HttpResponse:
    back = link(request, "season-dues", season.pk)
    try:
        refunded = dues.refund_dues(request.user, season, row_id)
    except RuleError as error:
        return refused(request, error, back)
    if refunded.method == Method.COMP:
        return done(request, f"The dues of {refunded.player} are no longer waived.", back)
    return done(request, f"The payment by {refunded.player} is taken out of the fund.", back)
