"""The level editor, saved structures and the generator."""

from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from tournaments.models import Flight, SavedStructure, Tournament
from tournaments.rules import blinds
from tournaments.rules.blinds_generator import (
    MAX_LENGTH,
    Plan,
    generate,
    hours_and_minutes,
    start_minutes,
)
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.games import GAME_PRESETS, LIMIT, games_in
from tournaments.rules.stakes import with_bets
from tournaments.services.accounts.venue import current_venue
from tournaments.services.core.roles import Duty
from tournaments.services.events.first_levels import expected_night, minutes_allowed
from tournaments.services.events.outlook import likely_minutes
from tournaments.services.floor import finish_time, levels
from tournaments.services.floor.clock import read_clock
from tournaments.services.payouts.figures import Figures
from tournaments.web.core.actions import (
    carried_out,
    event_action,
    event_page,
    flight_action,
    flight_at,
    flight_page,
    needs,
)
from tournaments.web.core.forms import showing_refusal, to_id
from tournaments.web.core.frame import framed, link
from tournaments.web.core.middleware.errors import status_of
from tournaments.web.core.times import time_of_day
from tournaments.web.floor import forms
from tournaments.web.floor.presenters import forecast, schedule_rows

_LATEST_EVENTS = 60


def _schedule(structure: list[blinds.BlindLevel], game: str) -> list[dict[str, Any]]:
    rows = zip(
        schedule_rows(structure, current_venue().locale, game),
        start_minutes(structure),
        strict=True,
    )
    return [row | {"starts": f"{start // 60}:{start % 60:02}"} for row, start in rows]


@flight_page(Duty.VIEW)
def level_list(request: HttpRequest, event: Tournament, flight: Flight) -> HttpResponse:
    clock, figures, structure = read_clock(flight), Figures(event, flight), levels.levels_of(event)
    context = {
        "event": event,
        "figures": figures,
        "levels": _schedule(structure, event.game),
        "current": clock.position.row if flight.in_play else None,
        "length": hours_and_minutes(sum(level.minutes for level in structure)),
        "chip_warnings": [
            *blinds.chip_warnings(structure, event.chip_set),
            *levels.warnings_about_games(event, structure),
        ],
        "game_presets": GAME_PRESETS,
        "presets": blinds.PRESETS,
        "saved": SavedStructure.objects.defer("levels"),
    }
    if figures.field.entries > 1 and figures.chips_in_play > 0 and not flight.next_day:
        estimate = finish_time.estimate_finish(figures)
        start = estimate.began if estimate else event.started_at or event.starts_at
        context["forecast"] = forecast(
            with_bets(clock.levels, event.game),
            figures.field.entries,
            figures.chips_in_play,
            start,
            estimate.finish if estimate else None,
        )
    return render(request, "floor/levels.html", context)


@flight_page(levels.SET_LEVELS)
def edit(request: HttpRequest, event: Tournament, flight: Flight) -> HttpResponse:
    context: dict[str, Any] = {
        "event": event,
        "blank": forms.TypedRow(),
        "seen": event.setup_revision,
    }
    # The editor asks again with each chip set that is typed, since only the server reads lists.
    sent = request.POST if request.method == "POST" else request.GET
    chips = forms.ChipSetForm(sent if "chip_set" in sent else {"chip_set": _typed_chips(event)})
    chip_set = chips.cleaned_data["chip_set"] if chips.is_valid() else ()
    context["chips"] = chips
    if request.method != "POST":
        try:
            draft, game, context["source"] = _draft(request, event)
        except RuleError as error:
            messages.error(request, error.detail)
            return redirect("levels", flight.url_key)
        context["fill_from"] = chip_set or blinds.likely_chip_set(draft)
        context |= _rows_shown([forms.TypedRow.of(level) for level in draft], game)
        return render(request, "floor/level_editor.html", context)

    rows, seen = forms.typed_rows(request.POST), request.POST.get("seen", "")
    game = request.POST.get("event_game", event.game)
    try:
        edited = forms.read_rows(rows, current_venue().locale, game)
        if chips.errors:
            raise invalid("chip_set", f"Nothing was saved. {chips.errors['chip_set'][0]}")
        checked = forms.SeenForm(request.POST).revision()
        levels.set_levels(request.user, event, edited, seen=checked, chip_set=chip_set, game=game)
    except RuleError as error:
        context |= _rows_shown(rows, game) | {"seen": seen, "refusal": error}
        context["fill_from"] = chip_set or blinds.likely_chip_set(levels.levels_of(event))
        return render(request, "floor/level_editor.html", context, status=status_of(error))
    messages.success(request, "The levels are saved.")
    return redirect("levels", flight.url_key)


def _rows_shown(rows: list[forms.TypedRow], game: str) -> dict[str, Any]:
    is_limit = any(one.betting == LIMIT for one in games_in(game))
    return {
        "rows": rows,
        "game_form": forms.GameForm(initial={"event_game": game}),
        "shows_games": is_limit or any(row.has_game for row in rows),
    }


def _typed_chips(event: Tournament) -> str:
    return " ".join(map(str, event.chip_set))


def _draft(request: HttpRequest, event: Tournament) -> tuple[list[blinds.BlindLevel], str, str]:
    """The levels and game that the editor opens with, and their source if it is not the event."""
    if preset := request.GET.get("preset"):
        game = GAME_PRESETS.get(preset, event.game)
        fitted = blinds.default_structure(event.starting_stack, preset, event.chip_set, game)
        return fitted, game, f"the {GAME_PRESETS.get(preset, preset)} preset"
    if "saved" in request.GET:
        saved = get_object_or_404(SavedStructure, pk=to_id(request.GET["saved"], "structure"))
        return levels.saved_levels(saved), levels.game_for_saved(saved, event), f"“{saved.name}”"
    return levels.levels_of(event), event.game, ""


@event_page(levels.SET_LEVELS)
def generator(request: HttpRequest, event: Tournament) -> HttpResponse:
    form = forms.PlanForm(request.GET or _first_guess(event))
    context: dict[str, Any] = {"event": event, "form": form}
    if form.is_valid():
        plan = form.plan()
        plan = replace(plan, game=plan.game or event.game)
        with showing_refusal(form):
            made = generate(plan)
            entries = plan.players + plan.reentries
            context |= {
                "chip_set": plan.chips,
                "warnings": made.warnings,
                "levels": _schedule(made.levels, plan.game),
                "game": plan.game,
                "rows": [forms.TypedRow.of(level) for level in made.levels],
                "forecast": forecast(made.levels, entries, plan.total_chips, event.starts_at),
            }
    return render(request, "floor/generator.html", context)


def _first_guess(event: Tournament) -> dict[str, Any]:
    """The generator opens on the event's own field, length, depth and antes."""
    night, own = expected_night(event), levels.levels_of(event)
    minutes = minutes_allowed(event) or likely_minutes(event, own, night.players)
    hours, rest = divmod(min(minutes, MAX_LENGTH), 60)
    first = next(level for level in own if not level.is_break)
    depth = event.starting_stack // first.big_blind if first.big_blind else Plan.depth
    # In a limit level, the ante is stud's.
    has_antes = any(one.no_limit_ante if one.big_bet else one.ante for one in own)
    return {
        "players": str(night.players),
        "reentries": str(night.rebuys or ""),
        "addons": str(night.players if night.addon_chips else ""),
        "stack": str(event.starting_stack),
        "minutes": f"{hours}:{rest:02}" if rest else str(hours),
        "chips": _typed_chips(event),
        "addon_chips": str(night.addon_chips or ""),
        "depth": str(Plan.depth if first.big_bet else min(max(depth, 5), 1_000)),
        "break_every": str(Plan.break_every),
        "break_minutes": str(Plan.break_minutes),
        "big_blind_ante": "on" if has_antes else "",
        "game": event.game,
    }


@flight_action(levels.SET_LEVELS)
def shorten(request: HttpRequest, event: Tournament, flight: Flight) -> str:
    given = forms.ShortenForm(request.POST).read()
    finish_time.shorten_levels(request.user, event, flight=flight, **given)
    estimate = finish_time.estimate_finish(Figures(event, flight))
    if estimate is None:
        return "Later levels are shorter."
    likely = time_of_day(estimate.likely_at, current_venue())
    return f"Later levels are shorter. The likely finish is now about {likely}."


@event_action(levels.SAVE_STRUCTURE)
def save_structure(request: HttpRequest, event: Tournament) -> str:
    given = forms.SaveStructureForm(request.POST).read()
    saved = levels.save_structure(
        request.user, levels=levels.levels_of(event), game=event.game, **given
    )
    return f"Saved as “{saved.name}”."


@event_action(levels.DELETE_STRUCTURE)
def delete_structure(request: HttpRequest, event: Tournament, structure_id: int) -> str:
    saved = get_object_or_404(SavedStructure, pk=structure_id)
    levels.delete_structure(request.user, saved)
    return f"Deleted “{saved.name}”."


@needs(levels.SAVE_STRUCTURE)
def listing(request: HttpRequest) -> HttpResponse:
    if request.method == "POST" and carried_out(request, lambda: _press(request)):
        return redirect(link(request, "saved-structures"))
    page = Paginator(SavedStructure.objects.all(), 20).get_page(request.GET.get("page"))
    locale = current_venue().locale
    return framed(
        request,
        "floor/saved_structures.html",
        "Saved blind structures",
        page=page,
        rows=[
            (saved, schedule_rows(levels.saved_levels(saved), locale, saved.game)) for saved in page
        ],
        events=list(Tournament.objects.all()[:_LATEST_EVENTS]),
    )


def _press(request: HttpRequest) -> str:
    given = forms.SavedStructureForm(request.POST).read()
    if given["do"] != "delete" and not given["event"]:
        raise invalid("event", "Choose an event.")
    if given["do"] == "keep":
        source = flight_at(given["event"]).tournament
        kept = levels.levels_of(source)
        saved = levels.save_structure(
            request.user, given["name"], kept, replace=given["replace"], game=source.game
        )
        return f"Saved as “{saved}”."
    saved = get_object_or_404(SavedStructure, pk=given["structure"] or 0)
    if given["do"] == "delete":
        levels.delete_structure(request.user, saved)
        return f"Deleted “{saved}”. Events that used it keep their levels."
    event = flight_at(given["event"]).tournament
    game = levels.game_for_saved(saved, event)
    levels.set_levels(request.user, event, levels.saved_levels(saved), game=game)
    return f"{event} now has the levels of “{saved}”. Its history can undo that."
