from contextlib import suppress
from typing import Any
from zoneinfo import available_timezones

import tzlocal
from babel import numbers
from babel.core import default_locale, get_global
from django import forms
from django.contrib.auth import authenticate
from django.contrib.auth.forms import AuthenticationForm, UsernameField
from django.contrib.auth.models import User
from django.http import HttpRequest
from django.utils.translation import to_locale

from tournaments.rules.errors import RuleError
from tournaments.rules.limits import MAX_NAME
from tournaments.rules.money import DEFAULT_LOCALE, check_currency
from tournaments.rules.names import one_line
from tournaments.services.accounts.staff_accounts import has_token
from tournaments.web.accounts.forms.venue import locale_choices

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


def likely_locale(accept_language: str) -> str:
    """The browser's first language that is on the list, or else this computer's."""
    known = dict(locale_choices())
    tags = [to_locale(tag.partition(";")[0].strip()) for tag in accept_language.split(",")[:20]]
    for tag in [*tags, default_locale("LC_NUMERIC") or ""]:
        language, *rest = tag.split("_")
        # "de" is likely de_Latn_DE, and "zh_TW" is listed as zh_Hant_TW.
        likely = get_global("likely_subtags")
        _, script, territory = (likely.get(tag) or likely.get(language) or "__").split("_")
        territory = rest[-1] if rest else territory
        for code in (tag, f"{language}_{territory}", f"{language}_{script}_{territory}"):
            if code in known:
                return code
    return DEFAULT_LOCALE


def likely_currency(locale: str) -> str:
    return next(iter(numbers.get_territory_currencies(locale.rpartition("_")[2])), "USD")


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


class ResetPasswordForm(NewPasswordForm):
    """A new password for an account. It offers to revoke the API token, if there is one."""

    revoke = forms.BooleanField(
        label="Also revoke the API token",
        required=False,
        help_text="Tick this if someone else may have had the password. Otherwise the token "
        "keeps working.",
    )

    def __init__(self, account: User, *args: Any) -> None:
        super().__init__(*args)
        self.account = account
        if not has_token(account):
            del self.fields["revoke"]

    def token_notice(self) -> str:
        """What became of the token, to follow the confirmation."""
        if "revoke" not in self.fields:
            return ""
        return f" The API token {'still works' if has_token(self.account) else 'is revoked'}."


class OwnPasswordForm(ResetPasswordForm):
    current = password_field("Current password", purpose="current")
    field_order = ["current"]

    def __init__(self, request: HttpRequest, account: User, *args: Any) -> None:
        super().__init__(account, *args)
        self.request = request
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
    locale = forms.ChoiceField(
        label="Language, numbers and dates",
        choices=locale_choices,
        required=False,
        help_text="For the TVs and sheets, and for how a typed 1.500 is read.",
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


def likely_paper(locale: str) -> str:
    """By the paper sizes in Unicode's CLDR."""
    letter = "BZ CA CL CO CR GT MX NI PA PH PR SV US VE"
    return "letter" if locale.rpartition("_")[2] in letter.split() else "a4"
