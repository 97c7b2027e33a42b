"""Upload, preview and import. The console and the admin frame the same pages."""

from dataclasses import dataclass, replace
from typing import Any
from uuid import UUID

from django.contrib import admin, messages
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from tournaments.files.headers import FIELDS
from tournaments.files.read_blinds import USUAL_MINUTES
from tournaments.files.reading import KINDS, Reading
from tournaments.forms.fields import show_refusal
from tournaments.forms.files import CorrectionsForm, UploadForm, content_of
from tournaments.models import Tournament, Upload
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.parsing import parse_minutes
from tournaments.services import imports, uploads
from tournaments.services.closing import refreshed
from tournaments.services.roles import Duty, duties_of
from tournaments.views.access import needs
from tournaments.views.actions import event_page, refused, to_id
from tournaments.views.exports import exports_offered
from tournaments.views.import_rows import rows_shown

# In memory, as an import's own transaction hides whatever it writes. A poll that reaches another
# server process gets nothing, and the bar stays where it was.
_running: dict[UUID, dict[str, str | int]] = {}


@dataclass(frozen=True)
class Frame:
    """Where the pages are being shown."""

    request: HttpRequest
    event: Tournament | None = None
    in_admin: bool = False

    def start(self) -> str:
        if self.in_admin:
            return reverse("admin:import_file") + (
                f"?tournament={self.event.pk}" if self.event else ""
            )
        return (
            reverse("event-files", args=[self.event.pk])
            if self.event
            else reverse("import-players")
        )

    def preview(self, token: UUID) -> str:
        if self.in_admin:
            return reverse("admin:import_preview", args=[token])
        return f"{self.start()}{token}/"

    def render(self, page: str, title: str, status: int = 200, **context: Any) -> HttpResponse:
        base = "events/base.html" if self.event else "base.html"
        context |= {"event": self.event, "title": title, "page": f"files/_{page}.html"}
        context |= {"start": self.start(), "base": base}
        if self.in_admin:
            context = admin.site.each_context(self.request) | context
        template = "files/admin.html" if self.in_admin else "files/console.html"
        return render(self.request, template, context, status=status)


@event_page(Duty.DESK)
def event_files(request: HttpRequest, event: Tournament, token: UUID | None = None) -> HttpResponse:
    frame = Frame(request, event)
    return preview_page(frame, token) if token else upload_page(frame)


@needs(Duty.DESK)
def import_players(request: HttpRequest, token: UUID | None = None) -> HttpResponse:
    return preview_page(Frame(request), token) if token else upload_page(Frame(request))


@needs(Duty.DESK)
def progress(request: HttpRequest, token: UUID) -> HttpResponse:
    return JsonResponse(_running.get(token, {}), headers={"Cache-Control": "no-store"})


def upload_page(frame: Frame) -> HttpResponse:
    request = frame.request
    kinds = [kind for kind in KINDS if imports.duty_to_import(kind) in duties_of(request.user)]
    kinds = kinds if frame.event or frame.in_admin else ["players"]
    asked = request.GET.get("kind")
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
            return redirect(frame.preview(upload.token))
        except RuleError as error:
            pasted = error.field == "file" and given["text"] and not request.FILES
            show_refusal(form, invalid("text", error.detail) if pasted else error)
    title = "Import and export" if frame.event or frame.in_admin else "Import players"
    exports = exports_offered(request, frame.event)
    return frame.render("upload", title, 400 if form.errors else 200, form=form, exports=exports)


def preview_page(frame: Frame, token: UUID) -> HttpResponse:
    request = frame.request
    upload = uploads.find(request.user, token)
    if upload is None:
        gone = "That file has been imported, or waited for over an hour. Choose it again."
        if "HX-Request" in request.headers:
            return refused(request, RuleError("expired", gone), frame.start())
        messages.warning(request, gone)
        return redirect(frame.start())
    if frame.in_admin and upload.tournament_id:
        frame = replace(
            frame, event=refreshed(get_object_or_404(Tournament, pk=upload.tournament_id))
        )
    if upload.tournament_id != (frame.event.pk if frame.event else None):
        raise Http404
    form = CorrectionsForm(request.GET)
    try:
        reading = uploads.read(upload, imports.options_for(frame.event, **form.corrections()))
    except RuleError as error:
        usual = uploads.read(upload, imports.options_for(frame.event))
        reading = replace(usual, rows=[], warnings=[], problems=[error.detail])
    if request.method == "POST":
        try:
            return _confirm(frame, upload, reading)
        except RuleError as error:
            return refused(request, error, request.get_full_path())
        finally:
            _running.pop(token, None)
    return _show(frame, upload, reading, form)


def _show(frame: Frame, upload: Upload, reading: Reading, form: CorrectionsForm) -> HttpResponse:
    form.offer(reading)
    try:
        preview = imports.preview(frame.request.user, reading, frame.event)
    except RuleError as error:  # the role was taken away since the upload
        preview = imports.Preview(refusal=error.detail)
    ready = not reading.problems and not preview.refusal
    return frame.render(
        "preview",
        f"Import {KINDS[upload.kind]}",
        upload=upload,
        reading=reading,
        preview=preview,
        ready=ready,
        pasted="" if ready or upload.name else bytes(upload.content).decode(),
        form=form,
        fields={name: label for name, (label, *_) in FIELDS[upload.kind].items()},
        **rows_shown(reading, preview),
    )


def _confirm(frame: Frame, upload: Upload, reading: Reading) -> HttpResponse:
    request, posted = frame.request, frame.request.POST

    def report(step: str, done: int, total: int) -> None:
        _running[upload.token] = {"step": step, "done": done, "total": total}

    if "cancel" not in posted:
        choices = {
            to_id(name.removeprefix("row-"), "row"): str(choice)
            for name, choice in posted.items()
            if name.startswith("row-") and choice
        }
        imported = imports.run_import(
            request.user,
            reading,
            frame.event,
            method=posted.get("method", "cash"),
            minutes=parse_minutes(posted.get("minutes", str(USUAL_MINUTES))),
            choices=choices,
            seen=to_id(posted["seen"], "revision") if "seen" in posted else None,
            progress=report,
        )
        messages.success(request, imported.summary)
    uploads.discard(upload)
    return redirect(frame.start())
