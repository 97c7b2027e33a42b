"""The accountant's list of large wins: its page, its files and its threshold."""

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.utils import timezone
from django.views.decorators.http import require_POST

from tournaments.files.writing import CONTENT_TYPES, Table, Value, download
from tournaments.rules.errors import RuleError
from tournaments.rules.money import check_currency, to_major
from tournaments.services.accounts.venue import current_venue
from tournaments.services.cash import large_wins
from tournaments.services.cash.large_wins import Win
from tournaments.services.cash.takings import gaming_day
from tournaments.services.core.roles import Duty
from tournaments.web.cash.forms import AmountsForm, PeriodForm
from tournaments.web.core.actions import done, needs, refused
from tournaments.web.core.forms import ActionForm, AmountField, showing_refusal
from tournaments.web.core.frame import framed, link

PAGE = 100
_HEADERS = ["Date", "Event", "Place", "Name", "First name", "Last name", "Country", "Player number"]
_HEADERS += ["Currency", "Prize", "Of which in tickets", "Bounties", "Price of the entry"]
_HEADERS += ["Net win", "Rebuys and add-ons, not taken off", "Threshold"]


class ThresholdForm(AmountsForm, ActionForm):
    amount = AmountField(required=False, empty_value=0)


@needs(Duty.DESK)
def page(request: HttpRequest, file_format: str = "") -> HttpResponse:
    """This year so far, unless other days are asked for."""
    today = gaming_day(timezone.now(), current_venue())
    usual = {"first": str(today.replace(month=1, day=1)), "last": str(today)}
    form, wins = PeriodForm(usual | request.GET.dict()), []
    if form.is_valid():
        with showing_refusal(form):
            wins = large_wins.large_wins(request.user, **form.cleaned_data)
    if file_format and not form.errors:
        return wins_file(wins, file_format, "wins {first} {last}".format(**form.cleaned_data))
    return framed(
        request,
        "cash/large_wins.html",
        "Wins for the accountant",
        form=form,
        page=Paginator(wins, PAGE).get_page(request.GET.get("page")),
        thresholds=large_wins.thresholds(),
    )


def wins_file(wins: list[Win], file_format: str, name: str) -> HttpResponse:
    """It is not public, so it has real names, also of those who are shown only by nickname."""
    if file_format not in CONTENT_TYPES:
        raise Http404("The list of wins comes as csv or xlsx.")
    above = large_wins.thresholds()
    rows: list[list[Value]] = []
    for win in wins:
        player = win.player
        who = [player.name, player.first_name, player.last_name, player.country_name]
        amounts = [win.prize, win.in_tickets, win.bounties, win.entry_price, win.net]
        amounts += [win.extras_price, above[win.currency]]
        money = [to_major(amount, win.currency) for amount in amounts]
        rows.append([win.day, win.event_name, win.place, *who, player.pk, win.currency, *money])
    return download(Table("Wins", _HEADERS, rows), file_format, name, current_venue().locale)


@needs(large_wins.SET_WIN_THRESHOLD)
@require_POST
def set_threshold(request: HttpRequest) -> HttpResponse:
    back = link(request, "large-wins")
    try:
        currency = check_currency(request.POST.get("currency", ""))
        amount = ThresholdForm(currency, request.POST).read()["amount"]
        large_wins.set_threshold(request.user, currency, amount)
    except RuleError as error:
        return refused(request, error, back)
    return done(request, "The threshold is saved.", back)
