"""The installation's own pages: the venue's settings, opening it to the room, and backups."""

from ipaddress import ip_address
from pathlib import Path

import segno
from django.conf import settings
from django.contrib import messages
from django.db import connection, transaction
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from tournaments.project import lan, room, server
from tournaments.rules.errors import RuleError
from tournaments.services.accounts.venue import UPDATE_VENUE, change_venue, current_venue
from tournaments.services.backups import backup_store, second_folder
from tournaments.services.backups.automatic_backups import INTERVAL_SECONDS, scheduler
from tournaments.services.core.roles import Duty
from tournaments.services.floor.venue_tables import number_tables
from tournaments.web.accounts.forms import SecondFolderForm, VenueForm
from tournaments.web.core.actions import carried_out, needs
from tournaments.web.core.forms import showing_refusal
from tournaments.web.core.frame import link, render_here
from tournaments.web.core.pdf import fallback_fonts, fonts_folder


@needs(UPDATE_VENUE)
def venue_settings(request: HttpRequest) -> HttpResponse:
    venue = current_venue()
    sent = (request.POST, request.FILES) if request.method == "POST" else ()
    form = VenueForm(*sent, venue=venue)
    if form.is_valid():
        with showing_refusal(form):
            with transaction.atomic():
                change_venue(request.user, **form.settings())
                if "tables" in form.changes:
                    number_tables(request.user, form.cleaned_data["tables"])
            messages.success(request, "The venue is saved.")
            return redirect(link(request, "venue"))
    context = {
        "form": form,
        "has_logo": bool(venue.logo),
        "fonts_folder": fonts_folder(),
        "fonts": [font.name for font in fallback_fonts()],
    }
    return render_here(request, "accounts/venue.html", context, status=400 if form.errors else 200)


def logo(request: HttpRequest) -> HttpResponse:
    picture = bytes(current_venue().logo)
    if not picture:
        raise Http404
    return HttpResponse(picture, "image/png", headers={"Cache-Control": "no-cache"})


def _at_this_computer(request: HttpRequest) -> bool:
    return ip_address(request.META.get("REMOTE_ADDR") or "0.0.0.0").is_loopback


@needs(Duty.DIRECT)
def open_to_room(request: HttpRequest) -> HttpResponse:
    door = room.door if _at_this_computer(request) else None
    if request.method == "POST":
        carried_out(request, lambda: _switch(request, door))
        return redirect("open-to-room")
    url = settings.ROOM_URL
    link = url and url + ("/live/" if current_venue().has_public_page else "/")
    context = {
        "door": door,
        "is_elsewhere": room.door and not door,
        "networks": lan.networks() if door else [],
        "url": url,
        "link": link,
        "qr": link and segno.make_qr(link).svg_data_uri(scale=6, border=3, light="#fff"),
    }
    return render(request, "accounts/open_to_room.html", context)


def _switch(request: HttpRequest, door: room.Door | None) -> str:
    if door is None:
        raise RuleError("elsewhere", "This is switched at the server’s own computer.")
    if request.POST.get("shut"):
        door.shut()
        return "It is closed to the room. Only this computer can reach it."
    door.open(request.POST.get("address", ""))
    return f"It is open to the room at {settings.ROOM_URL}"


@require_safe
def installation(request: HttpRequest) -> HttpResponse:
    """Identifies this server, so that a second click on the desktop icon does not start another."""
    return HttpResponse(server.installation() if _at_this_computer(request) else "", "text/plain")


@needs(Duty.DIRECT)
@never_cache
def backup_list(request: HttpRequest) -> HttpResponseBase:
    second = second_folder.current()
    form = SecondFolderForm(initial={"folder": second.named if second else ""})
    if "stop" in request.POST:
        second_folder.stop(request.user)
        messages.success(request, "No more backups go to a second folder. Those there are kept.")
        return redirect("backups")
    if "folder" in request.POST:
        form = SecondFolderForm(request.POST)
        if form.is_valid():
            try:
                second_folder.set_folder(request.user, form.cleaned_data["folder"])
            except RuleError as error:
                form.add_error("folder", error.detail)
            else:
                messages.success(request, "A backup was written there. Each new one will follow.")
                return redirect("backups")
    elif request.method == "POST":
        try:
            # In this same request, since the next may reach a server with another folder.
            return _download(backup_store.take_for_download(request.user))
        except RuleError as error:
            messages.error(request, error.detail)
    context = {
        "backups": backup_store.kept(),
        "folder": backup_store.folder(),
        "embedded": connection.vendor == "sqlite",
        "minutes": INTERVAL_SECONDS // 60,
        "failure": scheduler.failure,
        "second": second,
        "form": form,
    }
    return render(request, "accounts/backups.html", context)


@needs(Duty.DIRECT)
@never_cache
@require_safe
def file(request: HttpRequest, name: str) -> HttpResponseBase:
    for backup in backup_store.kept():
        if backup.path.name == name:
            return _download(backup.path)
    raise Http404


def _download(path: Path) -> FileResponse:
    return FileResponse(path.open("rb"), as_attachment=True, content_type="application/vnd.sqlite3")
