import json

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.utils.http import content_disposition_header

from tournaments.files.download import file_stem
from tournaments.printing import Letterhead, Printed
from tournaments.rules.errors import RuleError
from tournaments.services.accounts.venue import current_venue
from tournaments.web.core.letterhead import letterhead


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
