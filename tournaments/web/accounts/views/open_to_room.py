"""The switch that lets the room's phones and TVs reach the server."""

from ipaddress import ip_address

import segno
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from tournaments.project import lan, room, server
from tournaments.rules.errors import RuleError
from tournaments.services.accounts.venue import current_venue
from tournaments.services.core.roles import Duty
from tournaments.web.core.access import needs


def _at_this_computer(request: HttpRequest) -> bool:
    return ip_address(request.META.get("REMOTE_ADDR") or "0.0.0.0").is_loopback


@needs(Duty.DIRECT)
def page(request: HttpRequest) -> HttpResponse:
    door = room.door if _at_this_computer(request) else None
    if request.method == "POST":
        try:
            messages.success(request, _switch(request, door))
        except RuleError as error:
            messages.error(request, error.detail)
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
    """For a second click on the desktop icon, which then only opens the browser."""
    return HttpResponse(server.installation() if _at_this_computer(request) else "", "text/plain")
