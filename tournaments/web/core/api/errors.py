"""Every refusal is {"code", "detail"}, with the "field" where one is at fault."""

from collections.abc import Iterator
from typing import Any

from django.core.exceptions import RequestDataTooBig
from rest_framework.exceptions import ValidationError
from rest_framework.response import Response

from tournaments.rules.errors import NeedsConfirmation, RuleError
from tournaments.web.core.middleware.errors import status_of
from tournaments.web.core.middleware.questions import ASKS_FIRST


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    # Imported late: the framework's views load this module's neighbours while being imported.
    from rest_framework.views import exception_handler

    if isinstance(error, NeedsConfirmation):
        refusal = _refusal(error.code, error.detail, "", 409)
        refusal.data["questions"] = error.questions
        refusal[ASKS_FIRST] = "true"
        return refusal
    if isinstance(error, RuleError):
        return _refusal(error.code, error.detail, error.field, status_of(error))
    if isinstance(error, ValidationError):
        faults = list(_faults(error.detail))
        detail = " ".join(f"{field}: {text}" if field else text for field, text in faults[:5])
        return _refusal("invalid", detail, faults[0][0], 400)
    if isinstance(error, RequestDataTooBig):
        return _refusal("too_large", "The request is too large.", "", 413)
    if isinstance(error, RecursionError):
        return _refusal("parse_error", "The request is nested too deeply.", "", 400)
    response = exception_handler(error, context)
    if response is not None:
        detail = response.data["detail"]
        response.data = {"code": getattr(detail, "code", "error"), "detail": str(detail)}
    return response


def _refusal(code: str, detail: str, field: str, status: int) -> Response:
    return Response({"code": code, "detail": detail} | ({"field": field} if field else {}), status)


def _faults(detail: Any, path: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(detail, str):
        yield path, str(detail)
        return
    for key, inner in detail.items() if isinstance(detail, dict) else enumerate(detail):
        if key == "non_field_errors" or (isinstance(inner, str) and isinstance(key, int)):
            yield from _faults(inner, path)
        else:
            yield from _faults(
                inner, f"{path}[{key}]" if isinstance(key, int) else f"{path}.{key}".lstrip(".")
            )
