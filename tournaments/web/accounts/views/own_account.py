"""The first account, and one's own password."""

from typing import cast

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from tournaments.models import Venue
from tournaments.rules.errors import RuleError
from tournaments.services.accounts import sign_in_links, staff_accounts
from tournaments.services.accounts.venue import current_venue
from tournaments.web.accounts.forms.accounts import (
    FirstAccountForm,
    OwnPasswordForm,
    SignInForm,
    computer_time_zone,
    likely_currency,
    likely_locale,
    likely_paper,
)
from tournaments.web.core.forms.fields import show_refusal
from tournaments.web.core.middleware.errors import problem

sign_in = LoginView.as_view(
    template_name="accounts/login.html",
    form_class=SignInForm,
    extra_context={"no_account_yet": sign_in_links.needs_first_account, "demo": settings.DEMO},
)


@never_cache
@require_http_methods(["GET", "POST"])
def welcome(request: HttpRequest, token: str) -> HttpResponse:
    try:
        link = sign_in_links.find(token)
        if link.user is None:
            return _first_account(request, token)
        sign_in_links.spend(link)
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
        try:
            account = sign_in_links.create_first_account(
                token,
                given["username"],
                given["password"],
                name=given["venue_name"],
                locale=locale,
                paper=venue.paper if Venue.objects.exists() else likely_paper(locale),
                time_zone=given["time_zone"],
                currency=given["currency"],
            )
        except RuleError as error:
            show_refusal(form, error)
        else:
            return _enter(request, account)
    return render(request, "accounts/first_account.html", {"form": form})


def _enter(request: HttpRequest, account: User) -> HttpResponse:
    login(request, account, "django.contrib.auth.backends.ModelBackend")
    return redirect("events")


@login_required
def own_password(request: HttpRequest) -> HttpResponse:
    account = cast(User, request.user)
    form = OwnPasswordForm(request, account, posted(request))
    if form.is_valid():
        try:
            given = form.cleaned_data
            staff_accounts.set_password(
                account, account, given["password"], revoke=given.get("revoke", False)
            )
        except RuleError as error:
            show_refusal(form, error)
        else:
            update_session_auth_hash(request, account)
            done = "Your password is changed. Other devices are signed out."
            messages.success(request, done + form.token_notice())
            return redirect("events")
    return render(request, "accounts/password.html", {"form": form})


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None
