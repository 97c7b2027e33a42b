"""The frame for a season's pages, which are routed under both the console and the admin."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from tournaments.models import Season
from tournaments.rules.errors import RuleError
from tournaments.services.core.actions import Action
from tournaments.services.core.roles import Duty
from tournaments.web.core.access import needs
from tournaments.web.core.actions import View, done, refused
from tournaments.web.core.frame import in_admin, link

TYPED = "season-typed"  # in the session: what a refused form held, to be shown again
_KEPT = ("player", "points", "reason", "amount")


def framed(
    request: HttpRequest, part: str, title: str, status: int = 200, **context: Any
) -> HttpResponse:
    context |= {"title": title, "page_part": f"seasons/{part}.html"}
    if in_admin(request):
        context = admin.site.each_context(request) | context
    frame = "admin" if in_admin(request) else "console"
    return render(request, f"seasons/{frame}.html", context, status=status)


def season_page(duty: Action | Duty) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @needs(duty)
        @wraps(view)
        def page(request: HttpRequest, season_id: int, **kwargs: Any) -> HttpResponseBase:
            return view(request, get_object_or_404(Season, pk=season_id), **kwargs)

        return page

    return decorate


def season_action(action: Action) -> Callable[[Callable[..., str | HttpResponseBase]], View]:
    """A POST whose view returns the sentence that confirms it."""

    def decorate(view: Callable[..., str | HttpResponseBase]) -> View:
        @season_page(action)
        @require_POST
        @wraps(view)
        def press(request: HttpRequest, season: Season, **kwargs: Any) -> HttpResponseBase:
            home = link(request, "season", season.pk)
            try:
                outcome = view(request, season, **kwargs)
            except RuleError as error:
                request.session[TYPED] = {name: request.POST.get(name, "")[:300] for name in _KEPT}
                return refused(request, error, home)
            return done(request, outcome, home) if isinstance(outcome, str) else outcome

        return press

    return decorate
