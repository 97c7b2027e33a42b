"""Uploading past results, and what the director decides in their preview."""

from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.http import QueryDict

from tournaments.files.history.past_nights import PastNights
from tournaments.files.history.reading import File
from tournaments.models import Season
from tournaments.rules.errors import invalid
from tournaments.rules.limits import MAX_HISTORY_BYTES
from tournaments.services.imports.history_import import Decisions, key_of_night
from tournaments.web.core.forms import to_id

FROM_FILES, NO_SEASON = "files", "none"


class ManyFilesInput(forms.FileInput):
    allow_multiple_selected = True


class ManyFilesField(forms.Field):
    widget = ManyFilesInput
    default_error_messages = {"required": "Choose at least one file."}

    def to_python(self, value: Any) -> list[File]:
        return [read_upload(upload) for upload in value or ()]


def read_upload(upload: UploadedFile) -> File:
    return upload.name or "The file", upload.read(MAX_HISTORY_BYTES + 1)


class HistoryUploadForm(forms.Form):
    file = ManyFilesField(
        label="Files",
        help_text="One .tdt file, many, or a zip of their folder. Or your league’s spreadsheet, "
        "as you keep it.",
    )
    season = forms.ChoiceField(label="Into")
    currency = forms.CharField(
        max_length=3, required=False, help_text="Empty for the season’s, or the venue’s."
    )
    progress = forms.UUIDField(widget=forms.HiddenInput, required=False)

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["season"].choices = [  # type: ignore[attr-defined]
            (FROM_FILES, "A season for each that the files name, or for each year"),
            *Season.objects.values_list("pk", "name"),
            (NO_SEASON, "No season: only the players’ pages"),
        ]


class TdtUploadForm(forms.Form):
    file = forms.FileField(label="A .tdt file", allow_empty_file=True)
    currency = forms.CharField(max_length=3, help_text="The file does not say.")


def season_chosen(choice: str) -> Season | None:
    if choice in (FROM_FILES, NO_SEASON, ""):
        return None
    if season := Season.objects.filter(pk=to_id(choice, "season")).first():
        return season
    raise invalid("season", "That season has been deleted. Choose the files again.")


def decisions_from(posted: QueryDict, season: str, past: PastNights) -> Decisions:
    """A `who-KEY` box is for a person, and `place-KEY` boxes are for an unfinished night."""
    places = {}
    for night in past.nights:
        given = posted.getlist(f"place-{key_of_night(night)}")
        if any(given):
            places[key_of_night(night)] = [
                int(p) if p.isdecimal() and len(p) < 6 else 0 for p in given
            ]
    return Decisions(
        season=season_chosen(season),
        seasons_from_files=season == FROM_FILES,
        season_points="season_points" in posted,
        people={n[4:]: str(posted[n]) for n in posted if n.startswith("who-")},
        places=places,
    )
