"""Who may open a page."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.functional import SimpleLazyObject

from tournaments.rules.errors import RuleError
from tournaments.services.accounts.venue import current_venue
from tournaments.services.core.actions import DECLARED, Action, duty_of
from tournaments.services.core.roles import Actor, Duty, duties_of, require

View = TypeVar("View", bound=Callable[..., HttpResponseBase])


def needs(duty: Action | Duty) -> Callable[[View], View]:
    """A page that offers an action names it, so that who may do it is written in one place."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            if not request.user.is_authenticated:
                if "HX-Request" in request.headers:
                    # The sign-in page must replace the whole page, not a part of it.
                    return HttpResponse(status=401, headers={"HX-Refresh": "true"})
                return redirect_to_login(request.get_full_path())
            try:
                require(request.user, duty_of(duty))
            except RuleError as error:
                raise PermissionDenied(error.detail) from error
            return view(request, *args, **kwargs)

        guarded.needs = duty  # type: ignore[attr-defined]
        return cast(View, guarded)

    return decorate


def _permissions(actor: Actor) -> dict[str, bool]:
    duties = duties_of(actor)
    actions = {kind: True for kind, action in DECLARED.items() if action.duty in duties}
    return actions | {duty.value: True for duty in duties}


def duties_context(request: HttpRequest) -> dict[str, Any]:
    """Templates hide what a role cannot use; the services do the refusing.

    A button goes by its action's kind, as in `may.register`. What is only read goes by a duty, as
    in `may.desk`.
    """
    return {
        "may": SimpleLazyObject(lambda: _permissions(request.user)),
        "venue": SimpleLazyObject(current_venue),
    }
