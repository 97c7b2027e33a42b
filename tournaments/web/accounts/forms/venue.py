from decimal import Decimal
from functools import cache
from typing import Any

from babel import Locale, localedata
from django import forms
from django.utils.choices import CallableChoiceIterator

from tournaments.models import Venue
from tournaments.printing.logo import MAX_LOGO_BYTES, clean_logo
from tournaments.rules.colours import read_chips, write_chips
from tournaments.rules.errors import RuleError
from tournaments.rules.limits import MAX_NAME
from tournaments.rules.table_lists import read_tables, write_tables
from tournaments.services.accounts.venue import SETTINGS, current_venue, time_zones
from tournaments.services.floor.venue_tables import venue_tables
from tournaments.web.core.forms.changes import ChangesForm
from tournaments.web.core.forms.fields import PercentField


@cache
def locale_choices() -> list[tuple[str, str]]:
    """Named from English alone: loading each locale's own data would take seconds."""
    english, found = Locale("en"), []
    for code in localedata.locale_identifiers():
        language, *rest = code.split("_")
        if rest and rest[-1] in english.territories and language in english.languages:
            where = [english.scripts.get(part) or english.territories[part] for part in rest]
            found.append((code, f"{english.languages[language]} ({', '.join(where)})"))
    return sorted(found, key=lambda choice: choice[1])


def _zones() -> list[tuple[str, str]]:
    return [(zone, zone.replace("_", " ")) for zone in time_zones()]


USUAL_COLOUR = "#12402f"


class ChipColoursField(forms.CharField):
    def prepare_value(self, value: Any) -> Any:
        return write_chips(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[list[int | str]]:
        try:
            return read_chips(super().clean(value), current_venue().locale)
        except RuleError as error:
            raise forms.ValidationError(error.detail) from error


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
    chips = ChipColoursField(
        label="Chips, for the legend on the TVs",
        help_text="Such as 25 green, 100 black, 500 purple.",
        required=False,
    )
    has_public_page = forms.BooleanField(
        label="Have a public page for the venue",
        help_text="At /live/. Anyone who can reach the server can then find every published event.",
        required=False,
    )
    house_notes = forms.CharField(
        label="House notes for new events",
        help_text="Printed on the structure sheet. Each event can change its own.",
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
        optional = {"tables", "day_turns_at", "colour", "chips"}
        self.keep_changes(self.edited() - optional.difference(self.data))
        return self.cleaned_data

    def settings(self) -> dict[str, Any]:
        """What `change_venue` takes."""
        given = self.cleaned_data
        logo = given["logo"] or (b"" if given["remove_logo"] else None)
        return {name: given[name] for name in self.changes - {"tables"}} | {"logo": logo}

    def clean_tables(self) -> list[int]:
        try:
            return read_tables(self.cleaned_data["tables"])
        except RuleError as error:
            raise forms.ValidationError(error.detail) from error

    def clean_logo(self) -> bytes | None:
        upload = self.cleaned_data["logo"]
        try:
            return clean_logo(upload.read(MAX_LOGO_BYTES + 1)) if upload else None
        except RuleError as error:
            raise forms.ValidationError(error.detail) from error
