"""What an import's preview holds besides its corrections.

All that the director has chosen is kept in the preview's address, so it outlasts a correction, a
reload and Back. The page is one form, and `next_query` folds what it sends into that address.
"""

import re
from functools import cached_property
from typing import Any

from django import forms
from django.http import QueryDict

from tournaments.files.blind_lengths import USUAL_MINUTES
from tournaments.files.columns import UNSAID
from tournaments.files.reading import FileReading
from tournaments.models import Method
from tournaments.rules.parsing import parse_minutes
from tournaments.web.core.forms.fields import TypedField
from tournaments.web.imports.forms.imports import ANSWER, CorrectionsForm

_ROW = re.compile(r"row-([0-9]{1,7})")
_CORRECTIONS = [name for name in CorrectionsForm.base_fields if name not in ("mapped", "column")]
_CUTS = {"sheet", "separator", "header_row", "block", "swap"}  # chosen columns then mean nothing
_OF_ONE_SHEET = ("header_row", "last_row", "skip_rows", "block", "page")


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
        # A column that the reader left out, and the director left alone, may still be asked about.
        for at, column in enumerate(reading.columns[: len(columns)]):
            if not (columns[at] or column.field or column.said):
                columns[at] = UNSAID
        query.setlist("column", columns)
    elif changed & _CUTS:
        query.pop("mapped", None)
        query.pop("column", None)
    for name in changed:
        if query.get(name) == "":
            del query[name]
    return query, bool(changed) or remapped
