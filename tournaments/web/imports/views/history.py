"""Importing past results, and setting an event up from a .tdt file."""

from dataclasses import replace
from functools import partial
from uuid import UUID, uuid4

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from tournaments.files.history.past_nights import PastNights
from tournaments.files.history.reading import with_spreadsheets
from tournaments.files.reading import FileReading
from tournaments.models import Player
from tournaments.rules.errors import RuleError
from tournaments.services.accounts.venue import current_venue
from tournaments.services.events.event_setup import CREATE_EVENT
from tournaments.services.imports import file_import, history_import, uploads
from tournaments.services.imports.event_from_file import event_from_tdt
from tournaments.web.core.actions import done, needs, refused
from tournaments.web.core.forms import ListForm, showing_refusal
from tournaments.web.core.frame import framed, link
from tournaments.web.imports.forms.history import (
    HistoryUploadForm,
    TdtUploadForm,
    decisions_from,
    read_upload,
    season_chosen,
)
from tournaments.web.imports.forms.imports import CorrectionsForm, next_query
from tournaments.web.imports.views.import_pages import reporting
from tournaments.web.imports.views.previews import sheet_shown
from tournaments.web.seasons.presenters.standings_table import standings_table

_EVERYONE_OFFERED_UP_TO = 20_000  # options on the page, over all its people


@needs(history_import.IMPORT_HISTORY)
def upload(request: HttpRequest) -> HttpResponse:
    initial = {"season": ListForm(request.GET).read()["season"], "progress": uuid4()}
    posted = (request.POST, request.FILES) if request.method == "POST" else ()
    form = HistoryUploadForm(*posted, initial=initial)
    if form.is_valid():
        given = form.cleaned_data
        with showing_refusal(form):
            with reporting(given["progress"] or uuid4()) as report:
                season = season_chosen(given["season"])
                past = history_import.open_history(given["file"], season, given["currency"], report)
                with_spreadsheets(past, file_import.options_for(None))  # refuses what is no table
            kept = uploads.keep_history(request.user, past, given["season"])
            return redirect(link(request, "history-preview", kept.token))
    title, token = "Import past results", initial["progress"]
    return framed(request, "imports/history/upload.html", title, form=form, token=token)


@needs(history_import.IMPORT_HISTORY)
def preview(request: HttpRequest, token: UUID) -> HttpResponse:
    """Import stores only what the page showed. After a changed choice it is previewed again."""
    kept = uploads.find(request.user, token)
    if kept is None or kept.kind != uploads.HISTORY:
        messages.warning(request, "Those files have been imported, or waited for over an hour.")
        return redirect(link(request, "seasons"))
    if "cancel" in request.POST:
        uploads.discard(kept)
        return redirect(link(request, "seasons"))
    opened = PastNights.from_bytes(bytes(kept.content))
    past, reading, form = _read(opened, request.GET)
    query, corrected = next_query(request.GET, request.POST, reading)
    if corrected:
        past, reading, form = _read(opened, query)
    sheet = sheet_shown(reading, form)
    sheet.update(query=query.urlencode(), token=token)
    show = partial(framed, request, "imports/history/preview.html", "Import past results", **sheet)
    if reading.problems:
        chosen = [(name, value) for name, values in request.POST.lists() for value in values]
        kept_choices = [one for one in chosen if one[0].startswith(("who-", "place-", "season_"))]
        return show(status=200, kept_choices=kept_choices)
    decisions, refusal = decisions_from(request.POST, kept.name, past), ""
    if "import" in request.POST and (corrected or form.errors):
        refusal = "Nothing was imported yet. Check how the file is now read, then import it."
    elif "import" in request.POST:
        try:
            with reporting(token) as report:
                seen = request.POST.get("seen", "?")
                outcome = history_import.import_history(request.user, past, decisions, report, seen)
        except RuleError as error:
            refusal = error.detail
        else:
            uploads.discard(kept)
            messages.success(request, f"Imported {outcome.summary}")
            if len(outcome.standings) == 1:
                return redirect(link(request, "season", outcome.standings[0].season.pk))
            return redirect(link(request, "seasons"))

    outcome, fault = history_import.preview_as_far_as_it_goes(request.user, past, decisions)
    everyone = list(Player.objects.known()[: _EVERYONE_OFFERED_UP_TO + 1])
    few = len(everyone) * len(outcome.people) <= _EVERYONE_OFFERED_UP_TO
    locale = current_venue().locale
    return show(
        status=400 if fault or refusal else 200,
        has_sheets=bool(opened.spreadsheets),
        currency=past.currency,
        outcome=outcome,
        refusal=fault or refusal,
        ready=bool(outcome.imported) and not fault,
        decisions=decisions,
        people=[(one, decisions.people.get(one.key, one.choice)) for one in outcome.people],
        everyone=everyone if few else [],
        open_nights=_open_nights(past, outcome, decisions),
        has_formulas=any(night.formula for night in past.nights) and bool(outcome.standings),
        tables=[(one, standings_table(one, locale, public=False)) for one in outcome.standings],
    )


def _read(opened: PastNights, query: QueryDict) -> tuple[PastNights, FileReading, CorrectionsForm]:
    form = CorrectionsForm(query)
    try:
        options = file_import.options_for(None, **form.corrections())
        past, reading = with_spreadsheets(opened, options)
    except RuleError as error:
        past, usual = with_spreadsheets(opened, file_import.options_for(None))
        reading = replace(usual, questions=[], faults=[error.detail])
    return past, reading, form


def _open_nights(
    past: PastNights, outcome: history_import.HistoryOutcome, decisions: history_import.Decisions
) -> list[tuple[history_import.ImportedNight, list[tuple[str, int]]]]:
    """Each night that its file leaves unfinished, with those left and any places given them."""
    nights = []
    for night, one in zip(past.nights, outcome.nights, strict=True):
        if night.still_in and one.left_out != history_import.ALREADY_IMPORTED:
            places = [*decisions.places.get(one.key, ()), *[0] * len(night.still_in)]
            names = [result.person.name for result in night.still_in]
            nights.append((replace(one, night=night), list(zip(names, places, strict=False))))
    return nights


@needs(history_import.TAKE_OUT_HISTORY)
@require_POST
def take_out(request: HttpRequest, row_id: int) -> HttpResponse:
    back = link(request, "seasons")
    try:
        return done(request, history_import.take_out(request.user, row_id), back)
    except RuleError as error:
        return refused(request, error, back)


@needs(CREATE_EVENT)
def event_from_file(request: HttpRequest) -> HttpResponse:
    initial = {"currency": current_venue().currency}
    form = TdtUploadForm(request.POST or None, request.FILES or None, initial=initial)
    if form.is_valid():
        with showing_refusal(form):
            file, currency = read_upload(form.cleaned_data["file"]), form.cleaned_data["currency"]
            event, notes = event_from_tdt(request.user, *file, currency)
            messages.success(
                request, f"Set up “{event}” from the file. Check the name and the date."
            )
            for note in notes:
                messages.warning(request, note)
            return redirect(link(request, "event-settings", event.pk))
    title = "New event from The Tournament Director"
    return framed(request, "imports/history/event_from_file.html", title, form=form)
