"""Bagging, a table at a time, and what is printed from the bags."""

import re

from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from tournaments.models import Flight, Tournament
from tournaments.rules.errors import RuleError
from tournaments.rules.names import counted
from tournaments.services.accounts.venue import current_venue
from tournaments.services.core.roles import Duty
from tournaments.services.flights import bagging
from tournaments.services.flights.bagging import BAG
from tournaments.services.floor.seating_room import seated
from tournaments.services.payouts.figures import Figures
from tournaments.web.core.actions import flight_page
from tournaments.web.core.forms.buttons import ListForm
from tournaments.web.core.forms.fields import show_refusal
from tournaments.web.core.frame import framed, link
from tournaments.web.core.links import Showing
from tournaments.web.core.pdf import event_sheet, pdf_response, public_sheet, request_letterhead
from tournaments.web.flights import sheets as bag_sheets
from tournaments.web.flights.forms.flights import BagsForm
from tournaments.web.flights.presenters import flight_row

_NEAR = 12  # tables listed on either side of the one that is open


@flight_page(BAG)
def bags(request: HttpRequest, event: Tournament, flight: Flight) -> HttpResponse:
    asked = int(ListForm(request.GET).read()["table"] or 0)
    if request.method != "POST":
        return _page(request, flight, asked)
    # Those who were on the page, since the table may hold others by now.
    ids = [int(name[4:]) for name in request.POST if re.fullmatch("bag-[0-9]{1,18}", name)][:100]
    had = list(flight.bags.filter(entry__in=ids).select_related("entry__player"))
    others = event.entries.filter(pk__in=set(ids) - {bag.entry_id for bag in had})
    form = BagsForm(others.select_related("player"), had, request.POST)
    if form.is_valid():
        try:
            return _store(request, flight, form, asked)
        except RuleError as error:
            show_refusal(form, error)
    return _page(request, flight, asked, form)


def _store(request: HttpRequest, flight: Flight, form: BagsForm, table: int) -> HttpResponse:
    if not (stacks := form.changes()):
        raise RuleError("unchanged", "No count was typed, so nothing was saved.")
    warnings = bagging.bag(request.user, flight.tournament, stacks, seen=form.seen(), flight=flight)
    total = Figures(flight.tournament).count(sum(chips for _, chips in stacks))
    ended = f" Everyone left in {flight} has a bag." if flight.ended_at else ""
    messages.success(request, f"Saved {counted(len(stacks), 'bag')}: {total} chips.{ended}")
    for warning in warnings:
        messages.warning(request, warning)
    waiting = seated(flight).order_by("table").values_list("table", flat=True)
    onward = waiting.filter(table__gte=table).first() or waiting.first() or table
    return redirect(f"{link(request, 'bags', flight.url_key)}?table={onward}")


def _page(
    request: HttpRequest, flight: Flight, table: int, form: BagsForm | None = None
) -> HttpResponse:
    figures = Figures(flight.tournament)
    to_count = dict(seated(flight).values_list("table").annotate(Count("pk")))
    numbers = sorted({*to_count, *flight.bags.order_by().values_list("table", flat=True)})
    if table not in numbers:
        table = min(to_count or numbers or [0])
    at = numbers.index(table) if numbers else 0
    bagged = bagging.chips_bagged(flight)
    row = flight_row(figures, flight)
    return framed(
        request,
        "flights/bags.html",
        f"Bag {flight}",
        400 if form else 200,
        event=flight.tournament,
        row=row,
        bagged=bagged,
        difference=bagged - row.chips,
        table=table,
        tables=[
            (number, number in to_count) for number in numbers[max(at - _NEAR, 0) : at + _NEAR]
        ],
        has_more=len(numbers) > _NEAR,
        tables_to_count=len(to_count),
        form=form or _form(flight, table),
    )


def _form(flight: Flight, table: int) -> BagsForm:
    sitting = seated(flight).filter(table=table).select_related("player")
    return BagsForm(sitting, flight.bags.filter(table=table).select_related("entry__player"))


@flight_page(Duty.VIEW)
def tags(request: HttpRequest, event: Tournament, flight: Flight) -> HttpResponse:
    table = int(ListForm(request.GET).read()["table"] or 0) or None
    printed = bag_sheets.bag_tags(flight, current_venue(), request_letterhead(request), table)
    return pdf_response(request, printed, f"{flight.title} bag tags")


@flight_page(Duty.VIEW)
def counts(request: HttpRequest, event: Tournament, flight: Flight) -> HttpResponse:
    return event_sheet(request, Showing.of(flight), bag_sheets.chip_count_sheet, "chip counts")


def public_counts(request: HttpRequest, public_key: str) -> HttpResponse:
    return public_sheet(request, public_key, bag_sheets.chip_count_sheet, "chip counts")
