"""Makes a double click or a retry count once: the key and the action commit together."""

import hashlib
import html
import json
from contextlib import suppress
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import Resolver404, resolve
from django.utils.html import strip_tags
from django.utils.safestring import SafeData
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed

from tournaments.models import IdempotencyKey
from tournaments.services.coming import links
from tournaments.services.core import idempotency
from tournaments.web.core.middleware.errors import is_api, problem
from tournaments.web.core.middleware.guards import Handler
from tournaments.web.core.middleware.questions import ASKS_FIRST

MAX_KEY = 255
# A browser that lost an answer sends the press again with this header, to learn what became of it.
LOOK_UP_ONLY = "Look-Up-Only"
_FORMS = {"application/x-www-form-urlencoded", "multipart/form-data"}


class IdempotencyMiddleware:
    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        given = _given_key(request)
        if not given or _writes_nothing(request) or (user_id := _user_id(request)) is None:
            return self.get_response(request)
        if len(given) > MAX_KEY:
            detail = f"An idempotency key can be at most {MAX_KEY} characters long."
            return problem(request, 400, "invalid", detail)
        # The key, which is never stored, salts content that may hold a password.
        fingerprint = _digest(given, request.method, request.get_full_path(), _content(request))
        # One form can have many buttons and be sent again with other input: each is an action.
        key = _digest(user_id, given, "" if is_api(request) else fingerprint)
        try:
            with transaction.atomic():
                answer, first = idempotency.claim(key, fingerprint)
                if first and LOOK_UP_ONLY in request.headers:
                    return _give_up(request, answer)
                if first:
                    return _act(request, self.get_response, answer, user_id)
        except Exception:
            _drop_notices(request)
            raise
        if answer.fingerprint != fingerprint:
            detail = "This Idempotency-Key was used for a different request. Send a new key."
            return problem(request, 409, "idempotency_key_reused", detail)
        if not is_api(request) and answer.status < 400 and idempotency.was_undone(answer, user_id):
            detail = (
                "That was done once and then undone, so nothing was saved now. "
                "Reload the page to do it again."
            )
            return problem(request, 409, "undone_since", detail)
        return _replay(request, answer)


def _act(
    request: HttpRequest, get_response: Handler, answer: IdempotencyKey, user_id: int
) -> HttpResponse:
    line = idempotency.last_line()
    response = get_response(request)
    status = response.status_code
    if status < 400 and transaction.get_rollback():
        raise transaction.TransactionManagementError("A view confirmed a write that failed.")
    if status >= 500 or transaction.get_rollback() or ASKS_FIRST in response:
        transaction.set_rollback(True)
        _drop_notices(request)
        return response
    if is_api(request):
        final = status < 300 or status == 409
    else:
        # A form's refusal can be a 200 or a redirect, and so can a preview.
        final = status < 400 and idempotency.acted_since(line, user_id)
    if response.streaming or not final:
        idempotency.release(answer)
        return response
    answer.status, answer.headers, answer.body = status, dict(response.headers), response.content
    if _gives_personal_link(request):
        answer.body = links.without_keys(response.content.decode()).encode()
    if "Location" in response:
        answer.notices = _waiting_notices(request)
    idempotency.keep(answer)
    return response


def _give_up(request: HttpRequest, answer: IdempotencyKey) -> HttpResponse:
    """The refusal is kept under the key, so a press that is still on its way cannot count later."""
    detail = "That press was not saved, so nothing has changed. Press again if you still want it."
    response = problem(request, 409, "not_saved", detail)
    answer.status, answer.headers, answer.body = 409, dict(response.headers), response.content
    idempotency.keep(answer)
    return response


def _replay(request: HttpRequest, answer: IdempotencyKey) -> HttpResponse:
    if _gives_personal_link(request):
        if (body := links.with_keys(bytes(answer.body).decode())) is None:
            detail = "That link was made, and has been ended since. Send a new key for a new link."
            return problem(request, 409, "link_ended", detail)
        answer.body = body.encode()
    if answer.notices:
        # After a double click the browser has dropped the first answer and what it had to say.
        _drop_notices(request)
        for level, sentence in answer.notices:
            messages.add_message(request, level, sentence)
    location = answer.headers.get("Location")
    response = HttpResponseRedirect(location) if location else HttpResponse()
    response.status_code, response.content = answer.status, bytes(answer.body)
    for name, value in answer.headers.items():
        response[name] = value
    response["Idempotent-Replayed"] = "true"
    return response


def _waiting_notices(request: HttpRequest) -> list[tuple[int, str]]:
    storage: Any = messages.get_messages(request)
    notices = [(notice.level, _plain(notice.message)) for notice in storage]
    storage.used = False
    return notices


def _plain(sentence: str) -> str:
    """A message as plain text that can be stored: without the admin's links, and without NULs."""
    text = html.unescape(strip_tags(sentence)) if isinstance(sentence, SafeData) else sentence
    return text.replace("\0", "")


def _drop_notices(request: HttpRequest) -> None:
    """Discards the queued messages, so that no page confirms an action that was rolled back."""
    list(messages.get_messages(request))


def _given_key(request: HttpRequest) -> str:
    if request.method not in {"POST", "PUT", "PATCH", "DELETE"}:
        return ""
    header = request.headers.get("Idempotency-Key", "")
    return header if is_api(request) else header or request.POST.get("idempotency_key", "")


def _writes_nothing(request: HttpRequest) -> bool:
    """True for calculators and public API views, which must not take the desks' write lock."""
    try:
        view = getattr(resolve(request.path_info).func, "cls", None)
    except Resolver404:
        return True
    if view is None:
        return False
    return getattr(view, "stores_nothing", False) or not view.permission_classes


def _gives_personal_link(request: HttpRequest) -> bool:
    if not is_api(request):
        return False
    view = getattr(resolve(request.path_info).func, "cls", None)
    return getattr(view, "gives_personal_link", False)


def _user_id(request: HttpRequest) -> int | None:
    if is_api(request):
        try:
            found = TokenAuthentication().authenticate(request)  # type: ignore[arg-type]
        except AuthenticationFailed:
            return None
        if found:
            return found[0].pk
    return request.user.pk


def _content(request: HttpRequest) -> Any:
    if request.method == "POST" and request.content_type in _FORMS:
        fields = {name: sent for name, sent in request.POST.lists() if "csrf" not in name}
        files = []
        for name in request.FILES:
            for upload in request.FILES.getlist(name):
                files.append([name, upload.name, hashlib.sha256(upload.read()).hexdigest()])
                upload.seek(0)
        return [fields, files]
    with suppress(ValueError, RecursionError):
        return json.dumps(json.loads(request.body), sort_keys=True)
    return hashlib.sha256(request.body).hexdigest()


def _digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()
