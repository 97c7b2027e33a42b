"""The director's pages for accounts."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.models import User
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.cache import never_cache
from rest_framework.authtoken.models import Token

from tournaments.rules.errors import RuleError, invalid
from tournaments.services.accounts import staff_accounts
from tournaments.services.accounts.staff_accounts import ADD_ACCOUNT, CHANGE_ACCOUNT
from tournaments.web.accounts.forms.accounts import AccountForm, ResetPasswordForm, RoleForm
from tournaments.web.accounts.views.own_account import posted
from tournaments.web.core.access import needs
from tournaments.web.core.forms.fields import show_refusal
from tournaments.web.core.frame import link, render_here

PAGE_SIZE = 50


@needs(ADD_ACCOUNT)
def staff(request: HttpRequest) -> HttpResponse:
    form = AccountForm(posted(request))
    if _saved(form, lambda **given: staff_accounts.add_account(request.user, **given)):
        messages.success(request, f"Added {form.cleaned_data['username']}. They can sign in now.")
        return redirect(link(request, "staff"))
    everyone = User.objects.prefetch_related("groups").order_by("-is_active", "username")
    page = Paginator(everyone, PAGE_SIZE).get_page(request.GET.get("page"))
    rows = [(person, staff_accounts.role_of(person)) for person in page]
    return render_here(request, "accounts/list.html", {"form": form, "page": page, "rows": rows})


@needs(CHANGE_ACCOUNT)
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
        try:
            messages.success(request, _press(request, person, action))
        except RuleError as error:
            messages.error(request, error.detail)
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
        try:
            save(**form.cleaned_data)
        except RuleError as error:
            show_refusal(form, error)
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
