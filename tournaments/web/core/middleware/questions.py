"""Between the services and the person at any screen: what was seen, asked and said."""

from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.shortcuts import render
from django.utils.http import url_has_allowed_host_and_scheme

from tournaments.services.core import conversation
from tournaments.services.core.shown import as_shown
from tournaments.web.core.middleware.errors import is_api
from tournaments.web.core.middleware.guards import Handler

# Each sentence that the person has agreed to is posted under this name.
CONFIRMED = "confirmed"
# A response with this header stored nothing, and the same request may be sent again.
ASKS_FIRST = "Needs-Confirmation"
_FORM_KEYS = {"csrfmiddlewaretoken", "idempotency_key"}


class QuestionMiddleware:
    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if request.method != "POST" or is_api(request):
            return self.get_response(request)
        # A browser sends each line break of a hidden field as two characters.
        agreed = [text.replace("\r\n", "\n") for text in request.POST.getlist(CONFIRMED)]
        with (
            conversation.listening() as said,
            conversation.confirmed(only=agreed),
            as_shown(request.user, _tokens(request.POST)),
        ):
            response = self.get_response(request)
        if said.questions:
            return _ask(request, said)
        if "Location" in response or "HX-Redirect" in response:
            _add_notices(request, said)
        return response


def _tokens(posted: QueryDict) -> list[str]:
    """What the screen showed, of the rows that this press acts on. See `web/core/shown_tags.py`."""
    tokens = posted.getlist("saw")
    for name in posted:
        if not name.startswith("saw:"):
            continue
        field, has_value, value = name.removeprefix("saw:").partition("=")
        if has_value:
            is_acted_on = value in posted.getlist(field)
        else:
            is_acted_on = posted.get(field, "") != posted.get(f"initial-{field}", "")
        if is_acted_on:
            tokens = [*tokens, *posted.getlist(name)]
    return tokens


def _add_notices(request: HttpRequest, said: conversation.Said) -> None:
    """Whatever the view has not shown itself goes on the next page."""
    if said.messages:
        messages.success(request, " ".join(said.messages))
    for warning in said.warnings:
        messages.warning(request, warning)


def _ask(request: HttpRequest, said: conversation.Said) -> HttpResponse:
    # The view may have queued the question as an error. Reading the queue empties it.
    list(messages.get_messages(request))
    asked = {"questions": said.questions, "tried": said.tried}
    if "HX-Request" in request.headers:
        response: HttpResponse = JsonResponse(asked, status=409)
    else:
        response = _question_page(request, asked)
    response[ASKS_FIRST] = "true"
    return response


def _question_page(request: HttpRequest, asked: dict[str, list[str]]) -> HttpResponse:
    """A page that posts the same form again, with these sentences confirmed."""
    back = came_from(request, "/")
    fields = [
        (name, value)
        for name, values in request.POST.lists()
        for value in values
        if name not in _FORM_KEYS and name != "came_from"
    ]
    context = {"title": "Check this first", "fields": fields, "back": back, **asked}
    # The view's own page may have read the queue already, and it would then be shown again.
    context |= {"frame": "base.html", "messages": []}
    if "/admin/" in back or request.path_info.startswith("/admin/"):
        context |= admin.site.each_context(request) | {"frame": "core/page_admin.html"}
    return render(request, "core/question.html", context, status=409)


def came_from(request: HttpRequest, fallback: str) -> str:
    """The page whose button was pressed, also when a question came in between."""
    page = request.POST.get("came_from") or request.headers.get("Referer", "")
    if url_has_allowed_host_and_scheme(page, {request.get_host()}):
        return page
    return fallback
