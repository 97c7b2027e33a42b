"""Refusals and faults, as a page, as a sentence for htmx, or as JSON under /api/."""

import sys
from typing import Any

from django.conf import settings
from django.core.exceptions import (
    DisallowedHost,
    RequestDataTooBig,
    TooManyFieldsSent,
    TooManyFilesSent,
)
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from tournaments.rules.errors import RuleError
from tournaments.rules.limits import MAX_FILE_BYTES, MAX_HISTORY_BYTES, MAX_REQUEST_BYTES
from tournaments.services.backups.storage import SENTENCES, StorageFailure, failure_of
from tournaments.services.core.roles import FORBIDDEN

TITLES = {
    400: "That could not be read",
    403: "Not allowed",
    404: "Page not found",
    409: "That cannot be done now",
    410: "This link no longer works",
    413: "Too large",
    429: "Too many attempts",
    500: "Something went wrong",
    503: "The database is not available",
    507: "Nothing was saved",
}


def is_api(request: HttpRequest) -> bool:
    return request.path_info.startswith("/api/")


def problem(request: HttpRequest, status: int, code: str, detail: str) -> HttpResponse:
    if is_api(request):
        return JsonResponse({"code": code, "detail": detail}, status=status)
    if "HX-Request" in request.headers:
        return HttpResponse(detail, status=status, content_type="text/plain; charset=utf-8")
    # The usual frame asks the database who is signed in, which a fault may not allow.
    framed = status < 500 and hasattr(request, "user")
    context = {
        "title": TITLES[status],
        "detail": detail,
        "framed": framed,
        "posted": request.method == "POST",
    }
    page = render_to_string("core/problem.html", context, request if framed else None)
    return HttpResponse(page, status=status)


def takes_history(request: HttpRequest) -> bool:
    """Whether the request uploads past results, which can be a league's whole folder."""
    return "/imports/history/" in request.path


def too_large(request: HttpRequest) -> HttpResponse:
    if takes_history(request):
        detail = f"The files come to over {MAX_HISTORY_BYTES >> 20} MB. Zip them, or send fewer."
        return problem(request, 413, "too_large", detail)
    return problem(
        request,
        413,
        "too_large",
        f"That is too large. A file can be at most {MAX_FILE_BYTES // 2**20} MB, "
        f"and anything else {MAX_REQUEST_BYTES // 2**20} MB.",
    )


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, RequestDataTooBig):
        return too_large(request)
    if isinstance(exception, DisallowedHost):
        detail = (
            "Final Table does not answer at this address. Use the one that it printed when it "
            "started. If this computer has changed networks since, start it again."
        )
    elif isinstance(exception, TooManyFieldsSent | TooManyFilesSent):
        detail = f"A request can have at most {settings.DATA_UPLOAD_MAX_NUMBER_FIELDS:,} fields."
    else:
        detail = "The request was incomplete or malformed, so nothing was saved. Try again."
    return problem(request, 400, "bad_request", detail)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return problem(request, 403, "forbidden", str(exception) or "Your role does not allow this.")


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return problem(
        request,
        403,
        "stale_page",
        "This page is from before the last sign-in, or the browser blocks cookies, so nothing was "
        "saved. Reload the page and try again.",
    )


class NoSuchEvent(Http404):
    """An event's page was asked for, and there is no event with that id."""


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    detail = "There is nothing at this address. Check it and try again."
    if isinstance(exception, NoSuchEvent):
        detail = "This event has been deleted, or the address is wrong."
    return problem(request, 404, "not_found", detail)


def locked_out(request: HttpRequest, *_: Any) -> HttpResponse:
    seconds = int(settings.AXES_COOLOFF_TIME.total_seconds())
    response = problem(
        request,
        429,
        "locked_out",
        f"There were too many wrong passwords for this name from this device. Wait {seconds // 60} "
        "minutes, or ask a director to set a new password.",
    )
    response["Retry-After"] = seconds
    return response


def server_error(request: HttpRequest) -> HttpResponse:
    failure = failure_of(sys.exception())
    if failure in {StorageFailure.FULL, StorageFailure.CANNOT_WRITE}:
        return problem(request, 507, "disk_full", SENTENCES[failure])
    if failure:
        return problem(request, 503, "database_unavailable", SENTENCES[failure])
    return problem(
        request,
        500,
        "server_error",
        "Final Table hit a fault. Everything confirmed before is safe. The details are in the "
        "window where the server runs.",
    )


def status_of(error: RuleError) -> int:
    if error.code == FORBIDDEN:
        return 403
    return 400 if error.field else 409
