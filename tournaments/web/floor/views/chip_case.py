"""The chip case: the venue's chips, and what each player gets from them."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from tournaments.models import Tournament
from tournaments.rules.chip_case import Chip, Night, check_night, plan_chips
from tournaments.rules.errors import RuleError
from tournaments.services.accounts.venue import UPDATE_VENUE, current_venue
from tournaments.services.events.first_levels import expected_night
from tournaments.services.floor import chip_case
from tournaments.services.floor.levels import levels_of
from tournaments.web.core.actions import needs
from tournaments.web.core.forms import to_id
from tournaments.web.core.frame import framed
from tournaments.web.core.middleware.errors import status_of
from tournaments.web.core.pdf import pdf_response, request_letterhead
from tournaments.web.floor.chip_forms import NightForm, case_form, typed_chips
from tournaments.web.floor.chip_sheet import chip_sheet, lines_of


@needs(UPDATE_VENUE)
def page(request: HttpRequest) -> HttpResponse:
    venue = current_venue()
    chips = chip_case.chips_of(venue)
    rows, status = case_form(chips, request.POST if request.method == "POST" else None), 200
    context: dict[str, Any] = {"rows": rows, "venue": venue, "for_event": _event(request)}
    if rows.is_valid():
        try:
            chip_case.keep_chips(request.user, typed_chips(rows))
        except RuleError as error:
            context["refusal"], status = error, status_of(error)
        else:
            messages.success(request, "The chips are saved.")
            return redirect(request.get_full_path())
    elif rows.is_bound:
        status = 400
    if any(chip.owned for chip in chips):
        context |= _worked_out(request, chips, context["for_event"])
    if "print" in request.GET and "lines" in context:
        title, head = str(context["for_event"] or "Chip case"), request_letterhead(request)
        sheet = chip_sheet(head, title, context["night"], context["plan"], context["lines"])
        return pdf_response(request, sheet, f"{title} chips")
    return framed(request, "floor/chip_case.html", "Chip case", status, **context)


def _event(request: HttpRequest) -> Tournament | None:
    if "event" not in request.GET:
        return None
    return get_object_or_404(Tournament, pk=to_id(request.GET["event"], "event"))


def _worked_out(
    request: HttpRequest, chips: list[Chip], event: Tournament | None
) -> dict[str, Any]:
    if event:
        night = expected_night(event)
    else:
        night = Night(chip_case.HOME_FIELD, chip_case.stack_to_suit(current_venue()))
    form = NightForm(initial={name: value or None for name, value in vars(night).items()})
    if "players" in request.GET:
        form = NightForm(request.GET)
        if not form.is_valid():
            return {"night_form": form}
        typed: dict[str, Any] = {name: value or 0 for name, value in form.cleaned_data.items()}
        night = Night(**typed)
    try:
        check_night(night)
        if event:
            night = chip_case.under_levels(night, levels_of(event), event.game)
        plan = plan_chips(chips, night)
    except RuleError as error:
        return {"night_form": form, "no_plan": error.detail}
    return {"night_form": form, "night": night, "plan": plan, "lines": lines_of(chips, plan)}
