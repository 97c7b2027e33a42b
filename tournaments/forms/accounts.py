from contextlib import suppress
from typing import Any
from zoneinfo import available_timezones

import tzlocal
from django import forms
from django.contrib.auth import authenticate
from django.contrib.auth.forms import AuthenticationForm, UsernameField
from django.contrib.auth.models import User
from django.http import HttpRequest

from tournaments.rules.errors import RuleError
from tournaments.rules.limits import MAX_NAME
from tournaments.rules.money import check_currency
from tournaments.rules.names import one_line

ROLE_CHOICES = [("Cashier", "Cashier"), ("Floor", "Floor"), ("Director", "Director")]
MAX_PASSWORD = 200


def password_field(label: str, help_text: str = "", purpose: str = "new") -> forms.CharField:
    return forms.CharField(
        label=label,
        help_text=help_text,
        strip=False,
        max_length=MAX_PASSWORD,
        widget=forms.PasswordInput({"autocomplete": f"{purpose}-password"}),
    )


def computer_time_zone() -> str:
    with suppress(LookupError, ValueError, OSError):
        if (zone := tzlocal.get_localzone_name()) in available_timezones():
            return zone
    return "UTC"


def time_zone_choices() -> list[tuple[str, str]]:
    return [(zone, zone.replace("_", " ")) for zone in sorted(available_timezones())]


class SignInForm(AuthenticationForm):
    error_messages = AuthenticationForm.error_messages | {
        "invalid_login": "That username and password do not match an active account. "
        "Capital letters count in both."
    }


class NewPasswordForm(forms.Form):
    password = password_field("New password", "At least 8 characters, and not a common one.")
    password_again = password_field("The same again")

    def clean_password_again(self) -> str:
        again = self.cleaned_data["password_again"]
        if again != self.cleaned_data.get("password", again):
            raise forms.ValidationError("The two passwords differ.")
        return again


class OwnPasswordForm(NewPasswordForm):
    current = password_field("Current password", purpose="current")
    field_order = ["current"]

    def __init__(self, request: HttpRequest, account: User, *args: Any) -> None:
        super().__init__(*args)
        self.request, self.account = request, account
        if not account.has_usable_password():
            del self.fields["current"]

    def clean_current(self) -> None:
        # As a sign-in, so that guesses at an unattended desk count towards the same limit.
        given = {"username": self.account.username, "password": self.cleaned_data["current"]}
        if authenticate(self.request, **given) is None:
            raise forms.ValidationError("That is not your current password.")


class FirstAccountForm(NewPasswordForm):
    username = UsernameField(max_length=MAX_NAME, widget=forms.TextInput({"autofocus": True}))
    venue_name = forms.CharField(
        label="Name", max_length=MAX_NAME, required=False, help_text="It heads every printed sheet."
    )
    time_zone = forms.ChoiceField(choices=time_zone_choices)
    currency = forms.CharField(help_text="A code such as USD, EUR or GBP. An event can differ.")

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["password"].label = "Password"

    def clean_venue_name(self) -> str:
        return one_line(self.cleaned_data["venue_name"])

    def clean_currency(self) -> str:
        try:
            return check_currency(self.cleaned_data["currency"])
        except RuleError as error:
            raise forms.ValidationError(error.detail) from error


class RoleForm(forms.Form):
    full_name = forms.CharField(
        max_length=MAX_NAME, required=False, help_text="The history shows it beside their actions."
    )
    role = forms.ChoiceField(choices=ROLE_CHOICES)


class AccountForm(RoleForm):
    username = UsernameField(max_length=MAX_NAME)
    password = password_field("Password", "At least 8 characters. They can change it later.")
    field_order = ["username", "full_name", "role"]

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        # Or the browser fills in the director's own name.
        self.fields["username"].widget.attrs["autocomplete"] = "off"
