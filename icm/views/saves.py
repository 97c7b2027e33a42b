"""The dialog that makes a save."""

from itertools import groupby, zip_longest

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from icm.engine.analysis import signed
from icm.engine.answers import Grid
from icm.forms import SaveForm
from icm.services import saves
from icm.views.parts import position_of
from tournaments.models import Tournament
from tournaments.rules.errors import RuleError
from tournaments.rules.names import ordinal
from tournaments.services.payouts.figures import Figures
from tournaments.services.payouts.prize_table import SET_PAYOUTS
from tournaments.web.core.actions import event_action, event_page


@event_page(SET_PAYOUTS)
def dialog(request: HttpRequest, event: Tournament) -> HttpResponse:
    form = SaveForm(position_of(event), auto_id="save-%s")
    context = {"event": event, "form": form, "obstacle": ""}
    try:
        saves.refuse_unless_saveable(form.position.figures)
    except RuleError as error:
        context["obstacle"] = error.detail
    return render(request, "icm/save.html", context)


@event_page(SET_PAYOUTS)
def preview(request: HttpRequest, event: Tournament) -> HttpResponse:
    form = SaveForm(position_of(event), request.GET)
    figures = form.position.figures
    context: dict[str, object] = {"event": event}
    try:
        values = form.values()
        after = saves.saved_prizes(figures, values["place"], values["amount"], values["from_top"])
        context["grid"] = _changes(figures, after)
    except RuleError as error:
        context["fault"] = error.detail
    return render(request, "icm/_save_preview.html", context)


@event_action(SET_PAYOUTS)
def make(request: HttpRequest, event: Tournament) -> str:
    saves.make_save(request.user, event, **SaveForm(position_of(event), request.POST).values())
    return "The save is made, as a new version of the payouts."


def _changes(figures: Figures, after: list[int]) -> Grid:
    rows, place = [], 1
    for (old, new), alike in groupby(zip_longest(figures.table.prizes, after, fillvalue=0)):
        last = place + len(list(alike)) - 1
        if old != new:
            places = ordinal(place) + (f"–{ordinal(last)}" if last > place else "")
            change = signed(figures.money(abs(new - old)), new - old)
            rows.append([places, figures.money(old), figures.money(new), change])
        place = last + 1
    return Grid(["Place", "Now", "After", "Change"], rows)
