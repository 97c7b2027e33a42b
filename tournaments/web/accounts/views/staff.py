"""Staff accounts: the first one, the director's list of them, and one's own password."""

from collections.abc import Callable
from typing import Any, cast

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods
from rest_framework.authtoken.models import Token

from tournaments.models import Venue
from tournaments.rules.errors import RuleError, invalid
from tournaments.services.accounts import staff_accounts
from tournaments.services.accounts.venue import current_venue
from tournaments.web.accounts.forms import (
    AccountForm,
    FirstAccountForm,
    OwnPasswordForm,
    ResetPasswordForm,
    RoleForm,
    SignInForm,
    computer_time_zone,
    likely_currency,
    likely_locale,
    likely_paper,
)
from tournaments.web.core.actions import carried_out, needs
from tournaments.web.core.forms import showing_refusal
from tournaments.web.core.frame import link, render_here
from tournaments.web.core.middleware.errors import problem

PAGE_SIZE = 50
sign_in = LoginView.as_view(
    template_name="accounts/login.html",
    form_class=SignInForm,
    extra_context={"no_account_yet": staff_accounts.needs_first_account, "demo": settings.DEMO},
)


@needs(staff_accounts.ADD_ACCOUNT)
def staff(request: HttpRequest) -> HttpResponse:
    form = AccountForm(posted(request))
    if _saved(form, lambda **given: staff_accounts.add_account(request.user, **given)):
        messages.success(request, f"Added {form.cleaned_data['username']}. They can sign in now.")
        return redirect(link(request, "staff"))
    everyone = User.objects.prefetch_related("groups").order_by("-is_active", "username")
    page = Paginator(everyone, PAGE_SIZE).get_page(request.GET.get("page"))
    rows = [(person, staff_accounts.role_of(person)) for person in page]
    return render_here(request, "accounts/list.html", {"form": form, "page": page, "rows": rows})


@needs(staff_accounts.CHANGE_ACCOUNT)
@never_cache
def account(request: HttpRequest, account_id: int) -> HttpResponse:
    person = get_object_or_404(User, pk=account_id)
    action = request.POST.get("action")
    initial = {"role": staff_accounts.role_of(person), "full_name": person.get_full_name()}
    role_form = RoleForm(request.POST if action == "role" else None, initial=initial)
    password_form = ResetPasswordForm(person, request.POST if action == "password" else None)
    if _saved(
        role_form, lambda **given: staff_accounts.edit_account(request.user, person, **given)
    ):
        messages.success(request, f"Saved {person}.")
        return redirect(link(request, "events" if person == request.user else "staff"))
    if _saved(password_form, lambda **given: _set_password(request, person, given)):
        done = f"{person} has a new password, and must sign in with it."
        messages.success(request, done + password_form.token_notice())
        return redirect(link(request, "staff"))
    if request.method == "POST" and action not in {"role", "password"}:
        carried_out(request, lambda: _press(request, person, action))
        return redirect(link(request, "staff-account", person.pk))
    token = Token.objects.filter(user=person).first()
    context = {
        "person": person,
        "role_form": role_form,
        "password_form": password_form,
        "token": token,
        "show_token": token and request.session.pop("new_token_for", None) == person.pk,
    }
    return render_here(request, "accounts/account.html", context)


def _saved(form: forms.Form, save: Callable[..., Any]) -> bool:
    if form.is_valid():
        with showing_refusal(form):
            save(**form.cleaned_data)
    return form.is_valid()


def _set_password(request: HttpRequest, person: User, given: dict[str, Any]) -> None:
    staff_accounts.set_password(
        request.user, person, given["password"], revoke=given.get("revoke", False)
    )
    if person == request.user:
        update_session_auth_hash(request, person)


def _press(request: HttpRequest, person: User, action: str | None) -> str:
    match action:
        case "deactivate":
            staff_accounts.set_active(request.user, person, False)
            return f"{person} is deactivated and signed out."
        case "reactivate":
            staff_accounts.set_active(request.user, person, True)
            return f"{person} can sign in again."
        case "token":
            staff_accounts.make_token(request.user, person)
            request.session["new_token_for"] = person.pk
            return f"{person} has a new API token."
        case "revoke":
            staff_accounts.revoke_token(request.user, person)
            return f"The API token of {person} no longer works."
    raise invalid("action", "Use one of the buttons on the page.")


@never_cache
@require_http_methods(["GET", "POST"])
def welcome(request: HttpRequest, token: str) -> HttpResponse:
    try:
        link = staff_accounts.find(token)
        if link.user is None:
            return _first_account(request, token)
        staff_accounts.spend(link)
    except RuleError as error:
        if request.user.is_authenticated:
            return redirect("events")
        return problem(request, 410, error.code, error.detail)
    return _enter(request, link.user)


def _first_account(request: HttpRequest, token: str) -> HttpResponse:
    venue = current_venue()
    initial = {
        "venue_name": venue.name,
        "time_zone": computer_time_zone() if venue.time_zone == "UTC" else venue.time_zone,
        "locale": venue.locale,
        "currency": venue.currency,
    }
    if not Venue.objects.exists():
        initial["locale"] = likely_locale(request.headers.get("Accept-Language", ""))
        initial["currency"] = likely_currency(initial["locale"])
    form = FirstAccountForm(posted(request), initial=initial)
    if form.is_valid():
        given = form.cleaned_data
        locale = given["locale"] or venue.locale
        with showing_refusal(form):
            account = staff_accounts.create_first_account(
                token,
                given["username"],
                given["password"],
                name=given["venue_name"],
                locale=locale,
                paper=venue.paper if Venue.objects.exists() else likely_paper(locale),
                time_zone=given["time_zone"],
                currency=given["currency"],
            )
            return _enter(request, account)
    context = {"form": form, "asks_browser": not (form.is_bound or Venue.objects.exists())}
    return render(request, "accounts/first_account.html", context)


def _enter(request: HttpRequest, account: User) -> HttpResponse:
    login(request, account, "django.contrib.auth.backends.ModelBackend")
    return redirect("events")


@login_required
def own_password(request: HttpRequest) -> HttpResponse:
    account = cast(User, request.user)
    form = OwnPasswordForm(request, account, posted(request))
    if _saved(form, lambda **given: _set_password(request, account, given)):
        done = "Your password is changed. Other devices are signed out."
        messages.success(request, done + form.token_notice())
        return redirect("events")
    return render(request, "accounts/password.html", {"form": form})


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None
