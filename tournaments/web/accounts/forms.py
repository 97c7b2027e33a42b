"""The forms for staff accounts, the venue's settings and backups."""

from contextlib import suppress
from decimal import Decimal
from functools import cache
from typing import Any
from zoneinfo import available_timezones

import tzlocal
from babel import Locale, localedata, numbers
from babel.core import default_locale, get_global
from django import forms
from django.contrib.auth import authenticate
from django.contrib.auth.forms import AuthenticationForm, UsernameField
from django.contrib.auth.models import User
from django.http import HttpRequest
from django.utils.choices import CallableChoiceIterator
from django.utils.translation import to_locale

from tournaments.models import Venue
from tournaments.printing.logo import MAX_LOGO_BYTES, clean_logo
from tournaments.rules.limits import MAX_NAME
from tournaments.rules.money import DEFAULT_LOCALE, check_currency
from tournaments.rules.names import one_line
from tournaments.rules.seating import read_tables, write_tables
from tournaments.services.accounts.staff_accounts import has_token
from tournaments.services.accounts.venue import SETTINGS, time_zones
from tournaments.services.floor.venue_tables import venue_tables
from tournaments.web.core.forms import ChangesForm, PercentField, as_field_error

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
        """A sentence that says what became of the account's API token."""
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
        # The password is checked as a sign-in, so wrong guesses count towards the lock-out.
        given = {"username": self.account.username, "password": self.cleaned_data["current"]}
        if authenticate(self.request, **given) is None:
            raise forms.ValidationError("That is not your current password.")


@cache
def locale_choices() -> list[tuple[str, str]]:
    """Each locale is named in English, because loading its own data would take seconds."""
    english, found = Locale("en"), []
    for code in localedata.locale_identifiers():
        language, *rest = code.split("_")
        if rest and rest[-1] in english.territories and language in english.languages:
            where = [english.scripts.get(part) or english.territories[part] for part in rest]
            found.append((code, f"{english.languages[language]} ({', '.join(where)})"))
    return sorted(found, key=lambda choice: choice[1])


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
        with as_field_error():
            return check_currency(self.cleaned_data["currency"])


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
        # Without this, the browser fills in the director's own name.
        self.fields["username"].widget.attrs["autocomplete"] = "off"


def likely_paper(locale: str) -> str:
    """By the paper sizes in Unicode's CLDR."""
    letter = "BZ CA CL CO CR GT MX NI PA PH PR SV US VE"
    return "letter" if locale.rpartition("_")[2] in letter.split() else "a4"


def _zones() -> list[tuple[str, str]]:
    return [(zone, zone.replace("_", " ")) for zone in time_zones()]


USUAL_COLOUR = "#12402f"


class VenueForm(ChangesForm):
    name = forms.CharField(label="Venue name", required=False, max_length=MAX_NAME)
    logo = forms.FileField(
        required=False,
        help_text="PNG, JPEG, GIF or WebP, up to 1 MB.",
        widget=forms.FileInput({"accept": "image/png,image/jpeg,image/gif,image/webp"}),
    )
    remove_logo = forms.BooleanField(label="Remove the logo", required=False)
    paper = forms.ChoiceField(choices=Venue.Paper.choices)
    time_zone = forms.CharField(widget=forms.Select(choices=CallableChoiceIterator(_zones)))
    locale = forms.CharField(
        label="Language, numbers and dates",
        help_text="For the TVs and sheets, and for how a typed 1.500 is read.",
        widget=forms.Select(choices=CallableChoiceIterator(locale_choices)),
    )
    currency = forms.CharField(label="Currency of new events", help_text="Such as USD or EUR.")
    min_left_percent = PercentField(
        label="Least left to play for, %",
        help_text="Of the remaining prizes, in any deal.",
        required=False,
        empty_value=Decimal(0),
    )
    tables = forms.CharField(
        help_text="Such as 1-24. Events that run at once then share them. If this is empty, each "
        "event numbers its own from 1.",
        required=False,
    )
    day_turns_at = forms.IntegerField(
        label="The gaming day turns at",
        help_text="An hour from 0 to 23, for the takings.",
        required=False,
    )
    colour = forms.CharField(
        label="Colour of the TVs",
        help_text="A pale one is darkened.",
        required=False,
        widget=forms.ColorInput,
    )
    has_public_page = forms.BooleanField(
        label="Have a public page for the venue",
        help_text="At /live/. Anyone who can reach the server can then find every published event.",
        required=False,
    )
    payment_handle = forms.CharField(
        label="The host’s payment handle",
        help_text="Where players send money when they settle up by transfer.",
        required=False,
        widget=forms.TextInput({"autocapitalize": "none", "spellcheck": "false"}),
    )
    house_notes = forms.CharField(
        label="House notes for new events",
        help_text="On the players’ page and the structure sheet. Each event can change its own.",
        required=False,
        widget=forms.Textarea({"rows": 4}),
    )

    def __init__(self, *args: Any, venue: Venue | None = None, **options: Any) -> None:
        venue = venue or Venue.objects.current()
        options.setdefault("initial", {name: getattr(venue, name) for name in SETTINGS})
        super().__init__(*args, **options)
        self.initial.setdefault("tables", write_tables(venue_tables()))
        self.initial["colour"] = venue.colour or USUAL_COLOUR
        self.track([*SETTINGS, "tables"])

    def clean(self) -> dict[str, Any]:
        optional = {"tables", "payment_handle", "day_turns_at", "colour"}
        self.keep_changes(self.edited() - optional.difference(self.data))
        return self.cleaned_data

    def settings(self) -> dict[str, Any]:
        """What `change_venue` takes."""
        given = self.cleaned_data
        logo = given["logo"] or (b"" if given["remove_logo"] else None)
        return {name: given[name] for name in self.changes - {"tables"}} | {"logo": logo}

    def clean_tables(self) -> list[int]:
        with as_field_error():
            return read_tables(self.cleaned_data["tables"])

    def clean_logo(self) -> bytes | None:
        upload = self.cleaned_data["logo"]
        with as_field_error():
            return clean_logo(upload.read(MAX_LOGO_BYTES + 1)) if upload else None


class SecondFolderForm(forms.Form):
    folder = forms.CharField(
        label="Folder",
        max_length=1_000,
        help_text="On the computer that runs Final Table, such as E:\\ or /Volumes/STICK.",
        widget=forms.TextInput(attrs={"autocapitalize": "none", "spellcheck": "false"}),
    )
