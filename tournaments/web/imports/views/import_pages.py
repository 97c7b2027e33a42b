"""Upload, preview and import. The console and the admin frame the same pages."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from tournaments.files.history.reading import Progress
from tournaments.files.reading import KINDS, FileReading
from tournaments.files.writing import CONTENT_TYPES, download
from tournaments.models import Flight, Tournament, Upload
from tournaments.rules.errors import RuleError, invalid
from tournaments.services.accounts.venue import current_venue
from tournaments.services.core.roles import FORBIDDEN, Actor, Duty, duties_of
from tournaments.services.entries.registration_window import close_registration_if_due
from tournaments.services.imports import file_import, uploads
from tournaments.services.imports.import_players import IMPORT_PLAYERS
from tournaments.web.core.actions import event_page, flight_page, needs, refused
from tournaments.web.core.forms import show_refusal
from tournaments.web.core.frame import framed, in_admin
from tournaments.web.imports.forms.imports import (
    AskedForm,
    CorrectionsForm,
    DecisionsForm,
    PressForm,
    UploadForm,
    content_of,
    next_query,
)
from tournaments.web.imports.presenters import exports
from tournaments.web.imports.views.previews import rows_shown, sheet_shown

# In memory, as an import's own transaction hides whatever it writes. A poll that reaches another
# server process gets nothing, and the bar stays where it was.
_running: dict[UUID, dict[str, str | int]] = {}


@dataclass(frozen=True)
class Frame:
    """Where the pages are being shown."""

    request: HttpRequest
    event: Tournament | None = None
    flight: Flight | None = None  # The admin's pages name only an event.

    @property
    def in_admin(self) -> bool:
        return in_admin(self.request)

    def start(self) -> str:
        if self.in_admin:
            query = f"?tournament={self.event.pk}" if self.event else ""
            return reverse("admin:import_file") + query
        if self.flight:
            return reverse("event-files", args=[self.flight.url_key])
        return reverse("import-players")

    def preview(self, token: UUID) -> str:
        if self.in_admin:
            return reverse("admin:import_preview", args=[token])
        return f"{self.start()}{token}/"

    def render(self, page: str, title: str, status: int = 200, **context: Any) -> HttpResponse:
        context |= {"event": self.event, "start": self.start()}
        return framed(self.request, f"imports/_{page}.html", title, status, **context)


@flight_page(Duty.DESK)
def event_files(
    request: HttpRequest, event: Tournament, flight: Flight, token: UUID | None = None
) -> HttpResponse:
    frame = Frame(request, event, flight)
    return preview_page(frame, token) if token else upload_page(frame)


@needs(Duty.DESK)
def import_players(request: HttpRequest, token: UUID | None = None) -> HttpResponse:
    return preview_page(Frame(request), token) if token else upload_page(Frame(request))


def upload_page(frame: Frame) -> HttpResponse:
    request = frame.request
    kinds = [kind for kind in KINDS if file_import.duty_to_import(kind) in duties_of(request.user)]
    kinds = kinds if frame.event or frame.in_admin else ["players"]
    link = AskedForm(request.GET)
    asked = link.asked("kind")
    form = UploadForm(
        *((request.POST, request.FILES) if request.method == "POST" else ()),
        kinds=kinds,
        choose_event=frame.in_admin,
        initial={"kind": asked if asked in kinds else "players", "tournament": frame.event},
    )
    if form.is_valid():
        event = form.cleaned_data.get("tournament", frame.event)
        given = form.cleaned_data
        name = "" if given["file"] is None else given["file"].name
        try:
            upload = uploads.keep(request.user, given["kind"], name, content_of(given), event)
            method = link.asked("method")  # kept from a preview whose pasted rows were mended
            return redirect(frame.preview(upload.token) + (f"?method={method}" if method else ""))
        except RuleError as error:
            pasted = error.field == "file" and given["text"] and not request.FILES
            show_refusal(form, invalid("text", error.detail) if pasted else error)
    title = "Import and export" if frame.event or frame.in_admin else "Import players"
    exports = exports_offered(request, frame.event, frame.flight)
    return frame.render("upload", title, 400 if form.errors else 200, form=form, exports=exports)


def preview_page(frame: Frame, token: UUID) -> HttpResponse:
    request = frame.request
    upload = uploads.find(request.user, token)
    if upload is None or upload.kind not in KINDS:
        gone = "That file has been imported, or waited for over an hour. Choose it again."
        if "HX-Request" in request.headers:
            return refused(request, RuleError("expired", gone), frame.start())
        messages.warning(request, gone)
        return redirect(frame.start())
    if frame.in_admin and upload.tournament_id:
        event = get_object_or_404(Tournament, pk=upload.tournament_id)
        frame = replace(frame, event=close_registration_if_due(event))
    if upload.tournament_id != (frame.event.pk if frame.event else None):
        raise Http404
    form = CorrectionsForm(request.GET)
    try:
        reading = uploads.read(upload, file_import.options_for(frame.event, **form.corrections()))
    except RuleError as error:
        usual = uploads.read(upload, file_import.options_for(frame.event))
        reading = replace(usual, rows=[], warnings=[], questions=[], faults=[error.detail])
    if request.method == "POST":
        return _pressed(frame, upload, reading, form)
    return _show(frame, upload, reading, form)


def _show(
    frame: Frame, upload: Upload, reading: FileReading, form: CorrectionsForm
) -> HttpResponse:
    decisions = DecisionsForm(frame.request.GET)
    try:
        preview = file_import.preview(
            frame.request.user, reading, frame.event, decisions.choices, flight=frame.flight
        )
    except RuleError as error:  # the role was taken away since the upload
        preview = file_import.Preview(refusal=error.detail)
    mendable = reading.problems or (preview.refusal and not preview.players)
    pasted = bytes(upload.content).decode(errors="replace") if mendable and not upload.name else ""
    return frame.render(
        "preview",
        f"Import {KINDS[upload.kind]}",
        upload=upload,
        preview=preview,
        ready=not (reading.problems or preview.refusal or form.errors),
        pasted=pasted,
        decisions=decisions,
        **sheet_shown(reading, form),
        **rows_shown(reading, preview, decisions),
    )


def _pressed(
    frame: Frame, upload: Upload, reading: FileReading, form: CorrectionsForm
) -> HttpResponse:
    """Cancel, preview again with what the page now holds, or import."""
    request = frame.request
    press = PressForm(request.POST)
    if press.cancels:
        uploads.discard(upload)
        return redirect(frame.start())
    query, corrected = next_query(request.GET, request.POST, reading)
    again = f"{frame.preview(upload.token)}?{query.urlencode()}".rstrip("?")
    if corrected or press.previews_again:
        return redirect(again)
    try:
        messages.success(request, _import(frame, upload, reading, query, press, form))
    except RuleError as error:
        if "HX-Request" in request.headers or error.code == FORBIDDEN:
            return refused(request, error, again)
        messages.error(request, error.detail)
        return redirect(again)
    uploads.discard(upload)
    return redirect(frame.start())


def _import(
    frame: Frame,
    upload: Upload,
    reading: FileReading,
    query: QueryDict,
    press: PressForm,
    corrections: CorrectionsForm,
) -> str:
    decisions = DecisionsForm(query)
    for form in (corrections, decisions, press):
        for name, errors in form.errors.items():
            raise invalid(name, f"{form[name].label}: {errors[0]}")
    with reporting(upload.token) as report:
        return file_import.run_import(
            frame.request.user,
            reading,
            frame.event,
            method=decisions.cleaned_data["method"],
            minutes=decisions.cleaned_data["minutes"],
            choices=decisions.choices,
            seen=press.cleaned_data["seen"],
            fingerprint=press.cleaned_data["fingerprint"],
            progress=report,
            flight=frame.flight,
        ).summary


@contextmanager
def reporting(token: UUID) -> Iterator[Progress]:
    def report(step: str, done: int, total: int) -> None:
        _running[token] = {"step": step, "done": done, "total": total}

    try:
        yield report
    finally:
        _running.pop(token, None)


@needs(Duty.DESK)
def progress(request: HttpRequest, token: UUID) -> HttpResponse:
    return JsonResponse(_running.get(token, {}), headers={"Cache-Control": "no-store"})


def players_file(actor: Actor, file_format: str) -> HttpResponse:
    if file_format not in CONTENT_TYPES:
        raise Http404("Players are exported as csv or xlsx.")
    return download(exports.players_table(actor), file_format, "players", current_venue().locale)


def event_file(actor: Actor, event: Tournament, name: str, file_format: str) -> HttpResponse:
    if name not in exports.EXPORTS or file_format not in CONTENT_TYPES:
        raise Http404(f"An event exports {', '.join(exports.EXPORTS)}, as csv or xlsx.")
    table = exports.event_table(actor, event, name)
    return download(table, file_format, f"{event.name[:80]} {name}", current_venue().locale)


@needs(Duty.DESK)
def players_export(request: HttpRequest, file_format: str) -> HttpResponse:
    return players_file(request.user, file_format)


@event_page(Duty.VIEW)
def event_export(
    request: HttpRequest, event: Tournament, name: str, file_format: str
) -> HttpResponse:
    try:
        return event_file(request.user, event, name, file_format)
    except RuleError as error:
        raise PermissionDenied(error.detail) from error


def exports_offered(
    request: HttpRequest, event: Tournament | None, flight: Flight | None
) -> list[dict[str, str]]:
    def offer(label: str, holds: str, route: str, *args: object) -> dict[str, str]:
        links = {ending: reverse(route, args=[*args, ending]) for ending in CONTENT_TYPES}
        return {"label": label, "holds": holds, **links}

    offered = [
        offer(
            export.label, export.holds, "event-export", flight.url_key if flight else event.pk, name
        )
        for name, export in exports.EXPORTS.items()
        if event and export.duty in duties_of(request.user)
        if name != "percentages" or exports.has_percentages(event)
        if name != "results-database" or event.is_over
    ]
    return [*offered, offer("All players", "Everyone, with contact details", "players-export")]


@needs(IMPORT_PLAYERS)
def admin_upload(request: HttpRequest) -> HttpResponse:
    event = AskedForm(request.GET).asked("tournament")
    return upload_page(Frame(request, event))


@needs(IMPORT_PLAYERS)
def admin_preview(request: HttpRequest, token: UUID) -> HttpResponse:
    return preview_page(Frame(request), token)
