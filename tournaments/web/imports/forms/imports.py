"""Uploading a table, and what the director corrects and decides in its preview."""

import re
from functools import cached_property
from typing import Any

from django import forms
from django.http import QueryDict

from tournaments.files.blind_lengths import USUAL_MINUTES
from tournaments.files.columns import UNSAID
from tournaments.files.decoding import ENCODINGS
from tournaments.files.delimited import SEPARATORS
from tournaments.files.reading import FileReading, check_size
from tournaments.files.worksheet import column_letter
from tournaments.models import Method, Tournament
from tournaments.rules.errors import invalid
from tournaments.rules.limits import MAX_FILE_BYTES, MAX_FILE_ROWS
from tournaments.rules.parsing import parse_minutes
from tournaments.web.core.forms import TextsField, TypedField, as_field_error

_KINDS = {"players": "Players", "blinds": "Blinds", "payouts": "Payouts"}
_ROWS = re.compile(r"(\d{1,7})(?:-(\d{1,7}))?")
_BLOCK = re.compile(r"([A-Z]{1,2})(\d{1,7}) ?[:-] ?([A-Z]{1,2})(\d{1,7})")
_MOST_RANGES = 100
_AS_GIVEN = ("encoding", "separator", "sheet", "header_row", "last_row", "keep_repeats")
ANSWER = "answer:"  # starts the name of the field that answers a question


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


def parse_rows(text: str) -> tuple[range, ...]:
    """Row numbers and ranges of them.

    >>> parse_rows("5, 9 - 12")
    (range(5, 6), range(9, 13))
    """
    parts = re.split(r"[,; ]+", re.sub(" ?[-–] ?", "-", " ".join(text.split())))
    if len(parts) > _MOST_RANGES:
        raise invalid("skip_rows", f"Give at most {_MOST_RANGES} rows or ranges of rows.")
    found = [_ROWS.fullmatch(part) for part in parts if part]
    ranges = tuple(range(int(m[1]), int(m[2] or m[1]) + 1) for m in found if m)
    if len(ranges) < len(found) or not all(rows and rows.start for rows in ranges):
        raise invalid("skip_rows", "Give the rows to leave out by number, like 5, 9-12.")
    return ranges


def parse_block(text: str) -> tuple[range, range] | None:
    """The row numbers and the columns between two corners, whichever comes first.

    >>> parse_block("c9:B3")
    (range(3, 10), range(1, 3))
    """
    if not text.strip():
        return None
    if not (corners := _BLOCK.fullmatch(text.strip().upper())):
        raise invalid("block", "Give the block by two of its corners, like B3:F20.")
    letters = [column_letter(column) for column in range(26 * 27)]
    top, bottom = sorted((int(corners[2]), int(corners[4])))
    left, right = sorted((letters.index(corners[1]), letters.index(corners[3])))
    return range(top, bottom + 1), range(left, right + 1)


def corrections_from(given: dict[str, Any]) -> dict[str, Any]:
    """The reader's options, from the command's arguments or the API's fields."""
    names = (*_AS_GIVEN, "decimal_mark", "swap")
    corrections = {name: given[name] for name in names if given.get(name) is not None}
    if given.get("columns") is not None:
        corrections["columns"] = tuple(name.strip() for name in given["columns"].split(","))
    return corrections | {
        "skip_rows": parse_rows(given.get("skip_rows") or ""),
        "block": parse_block(given.get("block") or ""),
        "answers": tuple(dict(given.get("answers") or ()).items()),
    }


class AskedForm(forms.Form):
    """What a link to the upload page asks for."""

    kind = forms.ChoiceField(choices=_KINDS, required=False)
    tournament = forms.ModelChoiceField(Tournament.objects.all(), required=False)
    method = forms.ChoiceField(choices=Method.choices, required=False)

    def asked(self, name: str) -> Any:
        self.is_valid()
        return self.cleaned_data.get(name)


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
        help_text="Excel (.xlsx or .xls), OpenDocument (.ods), CSV or text, "
        f"up to {MAX_FILE_BYTES >> 20} MB and {MAX_FILE_ROWS:,} rows.",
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
    """Corrections to how a file is read. The file reader works out whatever is left empty."""

    sheet = forms.CharField(required=False, strip=False, widget=forms.Select)
    encoding = forms.CharField(required=False, widget=forms.Select)
    separator = forms.CharField(required=False, widget=forms.Select)
    block = forms.CharField(
        label="Block to read",
        required=False,
        help_text="Such as B3:F20.",
        widget=forms.TextInput({"autocomplete": "off", "placeholder": "All"}),
    )
    swap = forms.TypedChoiceField(
        label="Rows and columns",
        required=False,
        choices=[("", "Work it out"), ("no", "As in the file"), ("yes", "Swapped")],
        coerce=lambda answer: answer == "yes",
        empty_value=None,
    )
    header_row = forms.IntegerField(required=False, min_value=0, help_text="0 if there is none.")
    last_row = forms.IntegerField(required=False, min_value=1)
    skip_rows = forms.CharField(
        label="Rows to leave out",
        required=False,
        help_text="Such as 5, 9-12.",
        widget=forms.TextInput({"autocomplete": "off"}),
    )
    decimal_mark = forms.ChoiceField(
        required=False,
        choices=[("", "Work it out"), (".", "Point: 1,500.50"), (",", "Comma: 1.500,50")],
    )
    keep_repeats = forms.BooleanField(
        label="Keep repeated names",
        required=False,
        help_text="Rows with the same name are different people.",
    )
    mapped = forms.BooleanField(required=False, widget=forms.HiddenInput)
    column = TextsField(required=False)  # counts only when `mapped`

    def clean_skip_rows(self) -> object:
        with as_field_error():
            return parse_rows(self.cleaned_data["skip_rows"])

    def clean_block(self) -> object:
        with as_field_error():
            return parse_block(self.cleaned_data["block"])

    def corrections(self) -> dict[str, Any]:
        self.is_valid()
        given = {name: value for name, value in self.cleaned_data.items() if value is not None}
        given["answers"] = tuple(
            (name.removeprefix(ANSWER), answer.strip())
            for name, answer in self.data.items()
            if name.startswith(ANSWER)
        )
        columns = tuple(given.pop("column", ()))
        return given | {"columns": columns} if given.pop("mapped") else given

    def offer(self, reading: FileReading) -> None:
        """Show what the reader chose, and only the fields that this sort of file has."""
        offered = {
            "sheet": (reading.sheet, {name: name for name in reading.sheets}),
            "encoding": (reading.encoding, ENCODINGS),
            "separator": (reading.separator, {name: name.capitalize() for name in SEPARATORS}),
        }
        is_text = not reading.sheets
        wanted = {
            "sheet": len(reading.sheets) > 1,
            "encoding": is_text,
            "separator": is_text,
            "decimal_mark": reading.kind in ("payouts", "history"),
            "keep_repeats": reading.repeats > 0,
        }
        for name, (found, choices) in offered.items():
            usual = "Work it out" if self.data.get(name) or not found else choices.get(found, found)
            self.fields[name].widget.choices = [("", usual), *choices.items()]
        self.fields["header_row"].widget.attrs["placeholder"] = reading.header_row or "None"
        self.fields["last_row"].widget.attrs["placeholder"] = reading.last_row or ""
        for name, is_wanted in wanted.items():
            if not is_wanted and not self.data.get(name):
                del self.fields[name]


_ROW = re.compile(r"row-([0-9]{1,7})")
_CORRECTIONS = [name for name in CorrectionsForm.base_fields if name not in ("mapped", "column")]
_CUTS = {"sheet", "separator", "header_row", "block", "swap"}  # A change forgets chosen columns.
_OF_ONE_SHEET = ("header_row", "last_row", "skip_rows", "block", "page")


# What an import's preview holds besides its corrections. All that the director has chosen is kept
# in the preview's address, so it outlasts a correction, a reload and Back. The page is one form,
# and `next_query` folds what it sends into that address.
class MinutesField(TypedField):
    def parse(self, text: str, locale: str) -> int:
        return parse_minutes(text, locale)

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        return {"autocomplete": "off"}  # a full keyboard, for "1h30"


class DecisionsForm(forms.Form):
    """How the rows are to be imported. A row's choice is sent as "row-4"."""

    method = forms.ChoiceField(label="Paid by", choices=Method.choices)
    minutes = MinutesField(label="Minutes a level")
    page = forms.IntegerField(min_value=1, required=False)

    def __init__(self, query: QueryDict) -> None:
        super().__init__({"method": Method.CASH, "minutes": str(USUAL_MINUTES), **query.dict()})

    @cached_property
    def choices(self) -> dict[int, str]:
        rows = ((_ROW.fullmatch(name), choice) for name, choice in self.data.items())
        return {int(row[1]): choice for row, choice in rows if row and choice}

    @property
    def page_number(self) -> int:
        self.is_valid()
        return self.cleaned_data.get("page") or 1


class PressForm(forms.Form):
    """Which button was pressed, and what the page showed then."""

    cancel = forms.Field(required=False)
    again = forms.BooleanField(required=False)
    mapped = forms.BooleanField(required=False)
    page = forms.IntegerField(min_value=1, required=False)
    seen = forms.IntegerField(label="The event's revision", min_value=0, required=False)
    fingerprint = forms.CharField(required=False)

    @property
    def cancels(self) -> bool:
        return self["cancel"].data is not None

    @property
    def previews_again(self) -> bool:
        return any(self[name].data for name in ("again", "mapped", "page"))


def next_query(shown: QueryDict, sent: QueryDict, reading: FileReading) -> tuple[QueryDict, bool]:
    """The address's query with what was sent, and whether the file is now read another way.

    Whatever the page had no field for, such as the rows of another page, stays as it was.
    """
    query = shown.copy()
    changed = {name for name in _CORRECTIONS if name in sent and sent[name] != shown.get(name, "")}
    answers = {ANSWER + question.key: question.answer for question in reading.questions}
    changed |= {name for name in answers if name in sent and sent[name] != answers[name]}
    for name, value in sent.items():
        if name in changed or name in DecisionsForm.base_fields or (_ROW.fullmatch(name) and value):
            query[name] = str(value)
    if "swap" in changed or ("sheet" in changed and sent["sheet"] != reading.sheet):
        for name in list(query):
            of_one_sheet = name in _OF_ONE_SHEET or name.startswith(ANSWER)
            if _ROW.fullmatch(name) or (of_one_sheet and name not in changed):
                del query[name]
    columns = sent.getlist("column")
    remapped = bool(columns) and (
        "mapped" in sent or columns != [column.field for column in reading.columns]
    )
    if remapped:
        query["mapped"] = "1"
        # What the director left alone is still the reader's guess, and is not remembered.
        for at, column in enumerate(reading.columns[: len(columns)]):
            if columns[at] == column.field != UNSAID and not column.said:
                columns[at] += UNSAID
        query.setlist("column", columns)
    elif changed & _CUTS:
        query.pop("mapped", None)
        query.pop("column", None)
    for name in changed:
        if query.get(name) == "":
            del query[name]
    return query, bool(changed) or remapped
