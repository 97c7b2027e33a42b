from typing import Any

from django import forms

from tournaments.files.decoding import ENCODINGS
from tournaments.files.delimited import SEPARATORS
from tournaments.files.reading import Reading, check_size
from tournaments.models import Tournament
from tournaments.rules.errors import invalid
from tournaments.rules.limits import MAX_FILE_BYTES, MAX_FILE_ROWS

_KINDS = {"players": "Players", "blinds": "Blinds", "payouts": "Payouts"}


def content_of(given: dict[str, Any]) -> bytes:
    """From whichever of `file` and `text` was sent."""
    file, text = given.get("file"), given.get("text", "")
    if bool(file is not None) == bool(text.strip()):
        both = "Give a file or pasted text, not both." if text.strip() else ""
        raise invalid("file", both or "Choose a file, or paste the rows.")
    if file is None:
        return text.encode(errors="replace")
    check_size(file.size)
    return file.read()


class UploadForm(forms.Form):
    kind = forms.ChoiceField(label="What to import", widget=forms.RadioSelect)
    tournament = forms.ModelChoiceField(
        Tournament.objects.exclude(status=Tournament.Status.CLOSED),
        label="Into the event",
        required=False,
        empty_label="None: only add players",
    )
    file = forms.FileField(
        required=False,
        allow_empty_file=True,
        help_text=f"Excel (.xlsx), CSV or text, up to {MAX_FILE_BYTES >> 20} MB "
        f"and {MAX_FILE_ROWS:,} rows.",
        widget=forms.FileInput({"data-most-bytes": MAX_FILE_BYTES}),
    )
    text = forms.CharField(
        label="Or paste the rows",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 6, "spellcheck": "false", "wrap": "off"}),
    )

    def __init__(self, *args: Any, kinds: list[str], choose_event: bool, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["kind"].choices = [(kind, _KINDS[kind]) for kind in kinds]  # type: ignore[attr-defined]
        if not choose_event:
            del self.fields["tournament"]


class CorrectionsForm(forms.Form):
    """An empty field leaves that to the reader."""

    sheet = forms.CharField(required=False, strip=False, widget=forms.Select)
    encoding = forms.CharField(required=False, widget=forms.Select)
    separator = forms.CharField(required=False, widget=forms.Select)
    header_row = forms.IntegerField(required=False, min_value=0, help_text="0 if there is none.")
    decimal_mark = forms.ChoiceField(
        required=False,
        choices=[("", "Work it out"), (".", "Point: 1,500.50"), (",", "Comma: 1.500,50")],
    )

    def corrections(self) -> dict[str, Any]:
        self.is_valid()
        given = {name: value for name, value in self.cleaned_data.items() if value is not None}
        if self.data.get("mapped"):
            given["columns"] = tuple(self.data.getlist("column"))  # type: ignore[attr-defined]
        return given

    def offer(self, reading: Reading) -> None:
        """Show what the reader chose, and only the fields that this sort of file has."""
        offered = {
            "sheet": (reading.sheet, {name: name for name in reading.sheets}),
            "encoding": (reading.encoding, ENCODINGS),
            "separator": (reading.separator, {name: name.capitalize() for name in SEPARATORS}),
        }
        for name, (found, choices) in offered.items():
            usual = "Work it out" if self.data.get(name) else choices.get(found, found)
            self.fields[name].widget.choices = [("", usual), *choices.items()]
            if not found or len(choices) < 2:
                del self.fields[name]
        self.fields["header_row"].widget.attrs["placeholder"] = reading.header_row or "None"
        if reading.kind != "payouts":
            del self.fields["decimal_mark"]
