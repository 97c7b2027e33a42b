"""The venue's letterhead, and answering a request with a printed sheet."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.utils.http import content_disposition_header

from tournaments.files.writing import file_stem
from tournaments.models import Flight, Venue
from tournaments.printing.document import PAPERS, Letterhead, Printed
from tournaments.rules.errors import RuleError, invalid
from tournaments.services.accounts.venue import current_venue
from tournaments.web.core.links import Showing, published, qr_link
from tournaments.web.core.middleware.kept_answers import for_visitors
from tournaments.web.core.times import date_and_time, time_of_day

__all__ = ["date_and_time", "fallback_fonts", "fonts_folder", "letterhead", "time_of_day"]
Sheet = Callable[[Flight, Venue, Letterhead, str], Printed]


def fonts_folder() -> Path:
    return Path(settings.FINALTABLE_HOME) / "fonts"


def fallback_fonts() -> list[Path]:
    fonts = fonts_folder().glob("*")
    return sorted(font for font in fonts if font.suffix.lower() in {".ttf", ".ttc", ".otf"})


def letterhead(venue: Venue, paper: str = "") -> Letterhead:
    paper = (paper or venue.paper).lower()
    if paper not in PAPERS:
        raise invalid("paper", "The paper must be a4 or letter.")
    return Letterhead(
        venue.name,
        bytes(venue.logo) or None,
        paper,
        tuple(map(str, fallback_fonts())),
        venue.locale,
    )


def request_letterhead(request: HttpRequest) -> Letterhead:
    try:
        return letterhead(current_venue(), request.GET.get("paper", ""))
    except RuleError as error:
        raise BadRequest(error.detail) from error


def pdf_response(request: HttpRequest, printed: Printed, name: str) -> HttpResponse:
    """Staff see the warnings on their next page; a program finds them in Print-Warnings."""
    stem = file_stem(name, "sheet")
    headers = {"Content-Disposition": content_disposition_header(False, f"{stem}.pdf")}
    if printed.warnings and request.user.is_authenticated:
        headers["Print-Warnings"] = json.dumps(printed.warnings)
        for warning in printed.warnings:
            messages.warning(request, warning, fail_silently=True)
    return HttpResponse(printed.content, "application/pdf", headers=headers)


def event_sheet(
    request: HttpRequest, showing: Showing, make: Sheet, name: str, head: Letterhead | None = None
) -> HttpResponse:
    link = qr_link(request, showing.path)
    printed = make(showing.flight, current_venue(), head or request_letterhead(request), link)
    return pdf_response(request, printed, f"{showing.event} {name}")


def public_sheet(
    request: HttpRequest,
    public_key: str,
    make: Sheet,
    name: str,
    from_elsewhere: Callable[[Flight, Venue], object] = lambda *_: None,
) -> HttpResponse:
    """`from_elsewhere` gives what the sheet shows of rows that the event's revision misses."""
    showing, head = published(public_key), request_letterhead(request)
    key = name, public_key, head.paper, qr_link(request, showing.path)
    build = partial(event_sheet, request, showing, make, name, head)
    revision = showing.event.revision, head, from_elsewhere(showing.flight, current_venue())
    return for_visitors(request, key, revision, build)
