"""The page on which the floor records who has reached a milestone satellite's target."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from tournaments.models import Flight, Tournament
from tournaments.rules.errors import RuleError
from tournaments.rules.limits import MAX_OUT_IN_A_HAND
from tournaments.services.payouts.figures import Figures
from tournaments.services.play import milestones
from tournaments.services.play.stage import ended_with_the_last_seat
from tournaments.web.core.actions import flight_page, with_what_was_said
from tournaments.web.core.forms import ListForm, showing_refusal
from tournaments.web.core.frame import framed, link
from tournaments.web.play.forms import EndOfHandForm, TickedForm

_LIST_EVERYONE_UP_TO = 30


@flight_page(milestones.QUALIFY)
def page(request: HttpRequest, event: Tournament, flight: Flight) -> HttpResponse:
    playing = flight.participants.active().select_related("player").order_by("table", "seat")
    tables, table = [], int(ListForm(request.GET).read()["table"] or 0)
    if playing[_LIST_EVERYONE_UP_TO:].exists():
        numbers = playing.order_by("table").values_list("table", flat=True).distinct()
        tables = [number for number in numbers if number]
        table = table if table in tables else min(tables, default=0)
        playing = playing.filter(table=table)
    form = EndOfHandForm(playing, initial={"hand": _hand_in_play(flight)})
    if request.method == "POST":
        # Use the players who were on the page, since it may list others by now.
        shown = event.entries.filter(pk__in=TickedForm(request.POST).ids()[:MAX_OUT_IN_A_HAND])
        form = EndOfHandForm(shown.select_related("player").order_by("table", "seat"), request.POST)
        if form.is_valid():
            with showing_refusal(form):
                return _store(request, flight, form)
    figures = Figures(event, flight)
    only_counts = ended_with_the_last_seat(event)
    return framed(
        request,
        "play/qualify.html",
        "Count the stacks that are left" if only_counts else "Reached the target",
        event=event,
        figures=figures,
        form=form,
        tables=tables,
        table=table,
        only_counts=only_counts,
        odd_money=sum(figures.table.prizes[figures.table.seats :]),
    )


def _hand_in_play(flight: Flight) -> int | None:
    return flight.clock.hand_number if flight.clock.hand_for_hand else None


def _store(request: HttpRequest, flight: Flight, form: EndOfHandForm) -> HttpResponse:
    if not (stacks := form.typed_stacks()):
        raise RuleError("unchanged", "No stack was typed, so nothing was saved.")
    hand = form.cleaned_data["hand"]
    milestones.record_end_of_hand(request.user, flight.tournament, stacks, seen_hand=hand)
    # It says which chips to take off the table, so it must stay until it is dismissed.
    said = with_what_was_said("")
    # The console has a notice of its own for a count that is wanted.
    wanted = milestones.count_wanted(Figures(flight.tournament))
    messages.warning(request, said.replace(wanted, "").strip())
    return redirect(link(request, "console", flight.url_key))
