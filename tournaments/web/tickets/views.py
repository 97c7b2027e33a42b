"""Satellite tickets: the list, and passing one on or buying it back."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from tournaments.models import Player, Ticket
from tournaments.rules.errors import RuleError
from tournaments.services.core.roles import Duty
from tournaments.services.payouts.figures import Figures
from tournaments.services.players.player_records import people_matching
from tournaments.services.players.search import name_matches
from tournaments.services.tickets import transfers
from tournaments.services.tickets.holding import purchase_paid_by
from tournaments.web.core.actions import history_lines, needs
from tournaments.web.core.forms import IdField, ListForm, MethodForm, ReasonForm
from tournaments.web.core.frame import framed, link
from tournaments.web.core.middleware.errors import status_of

PAGE = 50
_CANDIDATES = 8


class PassTicketForm(ReasonForm):
    player = IdField()
    holder = IdField(required=False)


class BuyBackForm(ReasonForm, MethodForm):
    holder = IdField(required=False)


@needs(Duty.DESK)
def ticket_list(request: HttpRequest) -> HttpResponse:
    asked = ListForm(request.GET).read()
    tickets = Ticket.objects.outstanding()
    if asked["show"] == "all" or asked["q"]:
        tickets = Ticket.objects.all()
    number = asked["q"].removeprefix("#")
    is_number = number.isdecimal() and len(number) < 18
    wanted = Q(pk=number) if is_number else name_matches(asked["q"], "player__folded")
    rows = tickets.filter(wanted).select_related("player", "event")
    owed = (
        Ticket.objects.outstanding()
        .order_by()
        .values_list("event__currency")
        .annotate(Sum("value"))
    )
    page = Paginator(rows, PAGE).get_page(asked["page"])
    return framed(request, "tickets/tickets.html", "Tickets", page=page, owed=owed, asked=asked)


@needs(Duty.DESK)
def ticket_page(request: HttpRequest, ticket_id: int) -> HttpResponse:
    return _page(request, get_object_or_404(Ticket, pk=ticket_id))


def _page(request: HttpRequest, ticket: Ticket, refusal: RuleError | None = None) -> HttpResponse:
    satellite, typed = ticket.issued_by.tournament, ListForm(request.GET).read()["q"]
    about = Q(undo__ticket=ticket.pk) | Q(
        undo__buy_back__in=list(ticket.buy_backs.values_list("pk", flat=True))
    )
    lines = satellite.history.filter(about, kind__in=transfers.KINDS).select_related("actor")
    others = people_matching(typed).exclude(pk=ticket.player_id)[:_CANDIDATES] if typed else []
    return framed(
        request,
        "tickets/ticket.html",
        str(ticket),
        status_of(refusal) if refusal else 200,
        ticket=ticket,
        satellite=satellite,
        spent_on=purchase_paid_by(ticket),
        typed=typed,
        candidates=others,
        methods=[(method.value, method.label) for method in transfers.BUY_BACK_METHODS],
        actions=history_lines(request, lines),
        refusal=refusal,
    )


@needs(transfers.PASS_TICKET)
@require_POST
def change(request: HttpRequest, ticket_id: int) -> HttpResponse:
    ticket = get_object_or_404(Ticket, pk=ticket_id)
    try:
        if "buy_back" in request.POST:
            transfers.buy_back(request.user, ticket, **BuyBackForm(request.POST).read())
            value = Figures(ticket.event).money(ticket.value)
            said = f"Pay {ticket.player} {value}, and not from an event’s box."
        else:
            given = PassTicketForm(request.POST).read()
            transfers.pass_ticket(
                request.user, ticket, get_object_or_404(Player, pk=given.pop("player")), **given
            )
            said = f"{ticket.player} now holds it."
    except RuleError as error:
        return _page(request, get_object_or_404(Ticket, pk=ticket_id), error)
    messages.success(request, f"{ticket}: {said}")
    return redirect(link(request, "ticket", ticket.pk))
