"""Settling up: the page of transfers, and its buttons."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from tournaments.models import Method, Player, Tournament
from tournaments.models.purchases import METHOD_NAMES
from tournaments.rules.names import counted
from tournaments.rules.transfers import Transfer
from tournaments.services.accounts.venue import current_venue
from tournaments.services.cash import settling
from tournaments.services.cash.payments import MONEY_METHODS
from tournaments.services.cash.winnings import prize_refusal
from tournaments.services.payouts.figures import Figures
from tournaments.services.play.milestones import count_wanted
from tournaments.web.cash.presenters.settling import (
    chat_text,
    open_lines,
    possible_hosts,
    recorded_lines,
)
from tournaments.web.core.actions import event_action, event_page
from tournaments.web.core.forms import ActionForm, IdField
from tournaments.web.core.frame import framed

_RELOAD = dict.fromkeys(
    ["required", "invalid"], "The form did not say what it showed. Reload the page."
)


class TransferField(forms.RegexField):
    """The payer's id, the payee's and the amount. The host is 0.

    Recording them all has to be asked for as "all", so that a lost value never does it.
    """

    def __init__(self) -> None:
        super().__init__(r"\A(all|\d{1,18}:\d{1,18}:\d{1,18})\Z", error_messages=_RELOAD)

    def clean(self, value: Any) -> Transfer | None:
        if (text := super().clean(value)) == "all":
            return None
        payer, payee, amount = map(int, text.split(":"))
        return Transfer(payer or None, payee or None, amount)


class ShownPlanForm(ActionForm):
    shown = forms.CharField(error_messages=_RELOAD)


class RecordForm(ShownPlanForm):
    method = forms.CharField(required=False, empty_value=Method.TRANSFER.value)
    transfer = TransferField()


class WayForm(ActionForm):
    """One button posts `way`. The other posts `host`, which is empty for nobody."""

    way = forms.CharField(required=False)
    host = IdField(required=False)


@event_page(settling.SETTLE)
def page(request: HttpRequest, event: Tournament) -> HttpResponse:
    plan = settling.plan_of(event)
    recorded = recorded_lines(plan)
    latest = event.history.filter(kind=settling.SETTLE.kind, undone_at=None).first()
    positions = [one for account in plan.accounts.values() for one in account.positions]
    winners = [one.winnings for one in positions if one.winnings]
    figures = Figures(event)
    return framed(
        request,
        "settling/settle_up.html",
        "Settle up",
        event=event,
        plan=plan,
        lines=sorted([*recorded, *open_lines(plan)], key=lambda line: line.order),
        latest=latest,
        possible_hosts=possible_hosts(plan),
        text=chat_text(plan, current_venue().locale),
        methods=[(method, METHOD_NAMES[method]) for method in MONEY_METHODS],
        refusal=prize_refusal(figures),
        uncounted=count_wanted(figures),
        has_seats=any(one.seat_to_give or one.seat_to_return for one in winners),
        has_envelopes=any(one.envelopes_to_draw for one in winners),
    )


@event_action(settling.SETTLE)
def record(request: HttpRequest, event: Tournament) -> str:
    """One transfer is checked by itself, so that two desks can tick off different ones."""
    given = RecordForm(request.POST).read()
    which = {"transfers": [given["transfer"]]} if given["transfer"] else {"shown": given["shown"]}
    recorded = settling.settle(request.user, event, given["method"], **which)
    if not recorded:
        return "Recorded. No transfer was needed."
    return f"Recorded {counted(len(recorded), 'transfer')}."


@event_action(settling.PLAN_TRANSFERS)
def keep(request: HttpRequest, event: Tournament) -> str:
    settling.keep_transfers(request.user, event, **ShownPlanForm(request.POST).read())
    return "Paste it into the chat. These transfers now stay as they are."


@event_action(settling.PLAN_TRANSFERS)
def choose_way(request: HttpRequest, event: Tournament) -> str:
    given = WayForm(request.POST).read()
    if "host" in request.POST:
        host = get_object_or_404(Player, pk=given["host"]) if given["host"] else None
        settling.choose_host(request.user, event, host)
        return f"{host} is the host." if host else "The host is not one of the players."
    through_host = given["way"] == "host"
    settling.choose_way(request.user, event, through_host=through_host)
    return "Everything goes through the host." if through_host else "Players pay each other."
