"""Importing files and past results, and exporting."""

from typing import Any

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from tournaments.files.blind_lengths import USUAL_MINUTES
from tournaments.files.delimited import SEPARATORS
from tournaments.files.history.reading import with_spreadsheets
from tournaments.files.reading import KINDS, FileReading, read_file, row_as_json
from tournaments.files.writing import CONTENT_TYPES
from tournaments.models import Method, Tournament
from tournaments.rules.errors import invalid
from tournaments.rules.limits import MAX_LEVEL_MINUTES
from tournaments.services.core.roles import Duty, require
from tournaments.services.events.event_rules import stored_value
from tournaments.services.events.event_setup import CREATE_EVENT
from tournaments.services.imports import file_import, history_import
from tournaments.services.imports.event_from_file import event_from_tdt
from tournaments.web.core.api.base import Id, Money, Serializer, View, describe
from tournaments.web.events.api import StageSerializer, TournamentSerializer
from tournaments.web.imports.forms.history import read_upload
from tournaments.web.imports.forms.imports import content_of, corrections_from
from tournaments.web.imports.presenters.exports import EXPORTS
from tournaments.web.imports.presenters.reports import (
    check_for_api,
    outcome_as_json,
    question_as_json,
)
from tournaments.web.imports.views.import_pages import event_file, players_file

_KIND = OpenApiParameter("kind", str, "path", enum=list(KINDS))
_FORMAT = OpenApiParameter("file_format", str, "path", enum=list(CONTENT_TYPES))
_FILE = {(200, kind.partition(";")[0]): OpenApiTypes.BINARY for kind in CONTENT_TYPES.values()}


class CorrectionsSerializer(Serializer):
    """How a table is to be read. Whatever is left out is worked out."""

    encoding = serializers.CharField(required=False)
    separator = serializers.ChoiceField(list(SEPARATORS), required=False)
    sheet = serializers.CharField(required=False, trim_whitespace=False)
    header_row = serializers.IntegerField(required=False, min_value=0, help_text="0 for none.")
    last_row = serializers.IntegerField(required=False, min_value=1, help_text="Of the table.")
    skip_rows = serializers.CharField(
        required=False, allow_blank=True, help_text='To leave out, such as "5,9-12".'
    )
    keep_repeats = serializers.BooleanField(
        required=False, help_text="Rows with the same name are different people."
    )
    decimal_mark = serializers.ChoiceField([".", ","], required=False)
    columns = serializers.CharField(
        required=False, help_text='A field for each column, such as "name,,email".'
    )
    block = serializers.CharField(
        required=False, allow_blank=True, help_text='The part to read, such as "B3:F20".'
    )
    swap = serializers.BooleanField(
        required=False, allow_null=True, default=None, help_text="Swap rows and columns."
    )
    answers = serializers.JSONField(
        required=False, help_text='By the key of a question, such as {"date": "2026-01-13"}.'
    )

    def validate_answers(self, answers: Any) -> dict[str, str]:
        if not isinstance(answers, dict):
            raise serializers.ValidationError('Give them like {"date": "2026-01-13"}.')
        return {key: str(answer) for key, answer in answers.items()}


class FileToReadSerializer(CorrectionsSerializer):
    file = serializers.FileField(required=False, allow_empty_file=True)
    text = serializers.CharField(required=False, trim_whitespace=False, help_text="Or the rows.")
    tournament = Id(required=False, help_text="A player list is also registered into it.")
    choices = serializers.JSONField(
        required=False, help_text='By row number: "new", "skip" or the id of a candidate.'
    )

    def validate_choices(self, choices: Any) -> dict[int, str]:
        try:
            return {int(row): str(choice) for row, choice in choices.items()}
        except (AttributeError, ValueError):
            raise serializers.ValidationError('Give them like {"3": "skip"}.') from None


class FileToImportSerializer(FileToReadSerializer):
    method = serializers.ChoiceField(Method.choices, default=Method.CASH.value)
    minutes = serializers.IntegerField(
        min_value=1,
        max_value=MAX_LEVEL_MINUTES,
        default=USUAL_MINUTES,
        help_text="For levels that the file gives no length.",
    )
    fingerprint = serializers.CharField(
        required=False, help_text="From a preview's outcome. The import does that, or nothing."
    )


class FileColumnSerializer(Serializer):
    letter = serializers.CharField()
    header = serializers.CharField()
    field = serializers.CharField()
    samples = serializers.ListField(child=serializers.CharField())


class FileQuestionSerializer(Serializer):
    key = serializers.CharField(help_text="Names it in `answers`.")
    text = serializers.CharField()
    choices = serializers.DictField(child=serializers.CharField(), help_text="With their labels.")
    typed = serializers.CharField(help_text="date, year or minutes, where there are no choices.")
    answer = serializers.CharField(help_text="Empty while it stops the import.")
    remembered = serializers.BooleanField(help_text="From an earlier file with this header.")


class PlayerMatchSerializer(Serializer):
    row = serializers.IntegerField(source="row.row")
    verdict = serializers.CharField(help_text="new, match, likely_duplicate or repeat")
    choice = serializers.CharField(help_text="What the import does unless told otherwise.")
    why = serializers.CharField()
    candidates = serializers.ListField(child=serializers.IntegerField(), source="candidate_ids")


class ImportOutcomeSerializer(Serializer):
    summary = serializers.CharField()
    created = serializers.IntegerField()
    updated = serializers.IntegerField()
    registered = serializers.IntegerField()
    alternates = serializers.IntegerField(help_text="Those of the registered who would wait.")
    left_out = serializers.IntegerField()
    total = Money(help_text="The price of the entries.")
    fingerprint = serializers.CharField()


class ImportPreviewSerializer(Serializer):
    rows = serializers.ListField(child=serializers.DictField())
    warnings = serializers.ListField(child=serializers.CharField())
    problems = serializers.ListField(child=serializers.CharField(), help_text="If any, no rows.")
    questions = FileQuestionSerializer(many=True)
    left_out = serializers.ListField(child=serializers.CharField())
    accented = serializers.ListField(
        child=serializers.CharField(), help_text="Cells to check, if the text is not Unicode."
    )
    swapped = serializers.BooleanField()
    refusal = serializers.CharField(help_text="Why the event could not take this now.")
    matches = PlayerMatchSerializer(many=True)
    outcome = ImportOutcomeSerializer(allow_null=True, help_text="Of a player list.")
    columns = FileColumnSerializer(many=True)
    header_row = serializers.IntegerField()
    last_row = serializers.IntegerField()
    repeats = serializers.IntegerField(help_text="Rows that repeat a name, kept or not.")
    encoding = serializers.CharField()
    separator = serializers.CharField()
    sheet = serializers.CharField()
    sheets = serializers.ListField(child=serializers.CharField())


class ImportedSerializer(Serializer):
    changed = serializers.BooleanField()
    summary = serializers.CharField()
    created = serializers.IntegerField()
    updated = serializers.IntegerField()
    registered = serializers.IntegerField()
    warnings = serializers.ListField(child=serializers.CharField())


class _Reads(View):
    writes = Duty.DESK

    def reading(self, kind: str, given: dict[str, Any]) -> tuple[FileReading, Tournament | None]:
        require(self.request.user, file_import.duty_to_import(kind))
        if (pk := given.get("tournament")) and not Tournament.objects.filter(pk=pk).exists():
            raise invalid("tournament", f"There is no event with the id {pk}.")
        event = self.event(pk) if pk else None
        options = file_import.options_for(event, **corrections_from(given))
        self.currency = options.currency
        return read_file(kind, content_of(given), options), event


class PreviewView(_Reads):
    stores_nothing = True

    @describe(
        "Read a file and say what importing it would do",
        takes=FileToReadSerializer,
        gives=ImportPreviewSerializer,
        parameters=[_KIND],
    )
    def post(self, request: Request, kind: str) -> object:
        given = self.read()
        reading, event = self.reading(kind, given)
        preview = file_import.preview(
            request.user, reading, event, given.get("choices"), flight=self.named_flight
        ).checked()
        found = {
            "rows": [row_as_json(row, self.currency) for row in reading.rows],
            "matches": preview.players.matches if preview.players else [],
            "problems": reading.problems,
            "refusal": preview.refusal,
            "outcome": preview.outcome,
            "warnings": [*reading.warnings, *preview.cautions],
        }
        return vars(reading) | found


class ImportView(_Reads):
    @describe(
        "Import a file, all or nothing",
        takes=FileToImportSerializer,
        gives=ImportedSerializer,
        parameters=[_KIND],
    )
    def post(self, request: Request, kind: str) -> object:
        given = self.read()
        reading, event = self.reading(kind, given)
        names = ("method", "minutes", "choices", "fingerprint")
        decisions = {name: given[name] for name in names if name in given}
        decisions["flight"] = self.named_flight
        imported = file_import.run_import(request.user, check_for_api(reading), event, **decisions)
        warnings = [*reading.warnings, *imported.cautions]
        return vars(imported) | {"warnings": warnings}


class PlayersExportView(View):
    reads = Duty.DESK

    @extend_schema(summary="Export all players", responses=_FILE, parameters=[_FORMAT])
    def get(self, request: Request, file_format: str) -> HttpResponse:
        return players_file(request.user, file_format)


class EventExportView(View):
    @extend_schema(
        summary="Export one of an event's tables",
        responses=_FILE,
        parameters=[OpenApiParameter("name", str, "path", enum=list(EXPORTS)), _FORMAT],
    )
    def get(self, request: Request, event_id: int, name: str, file_format: str) -> HttpResponse:
        return event_file(request.user, self.event(event_id), name, file_format)


class HistoryFilesSerializer(CorrectionsSerializer):
    file = serializers.ListField(
        child=serializers.FileField(allow_empty_file=True),
        allow_empty=False,
        help_text=".tdt files, zips of them, or spreadsheets.",
    )
    season = Id(required=False)
    seasons_from_files = serializers.BooleanField(default=False)
    season_points = serializers.BooleanField(default=False, help_text="Ignore the files’ formulas.")
    currency = serializers.CharField(default="")
    choices = serializers.JSONField(
        default=dict, help_text='{"key or name": "new", "same" or a player id}'
    )
    places = serializers.JSONField(
        default=dict, help_text='{"event key": [the place of each who was left]}'
    )
    fingerprint = serializers.CharField(
        default="", help_text="Do what that preview said, or nothing."
    )


class TdtFileSerializer(Serializer):
    file = serializers.FileField(allow_empty_file=True)
    currency = serializers.CharField(default="")


class ImportHistory(View):
    writes = history_import.IMPORT_HISTORY

    parser_classes = [MultiPartParser]
    previews = False

    @describe(
        "Import past results, or preview that",
        takes=HistoryFilesSerializer,
        gives=OpenApiTypes.OBJECT,
        description="Gives `summary`, `fingerprint`, `events`, `people`, `standings` and "
        "`warnings`. A preview also gives `questions` and `left_out`, and an import its `id`. "
        "While a spreadsheet’s question is open, both answer 400 and say how to answer it.",
    )
    def post(self, request: Request) -> Response:
        given = self.read()
        choices, places = given["choices"], given["places"]
        if not isinstance(choices, dict):
            raise invalid("choices", 'Give an object, such as {"Orla Venn": 17}.')
        lists = places.values() if isinstance(places, dict) else [None]
        if not all(isinstance(one, list) and {type(n) for n in one} == {int} for one in lists):
            raise invalid("places", "Give an object with a list of places for each event’s key.")
        season = stored_value("season", given.get("season"))
        files = [read_upload(upload) for upload in given["file"]]
        opened = history_import.open_history(files, season, given["currency"])
        options = file_import.options_for(None, **corrections_from(given))
        past, reading = with_spreadsheets(opened, options)
        check_for_api(reading)
        decisions = history_import.Decisions(
            season,
            given["seasons_from_files"] and not season,
            given["season_points"],
            {who: str(choice) for who, choice in choices.items()},
            places,
        )
        if self.previews:
            outcome = history_import.preview_history(request.user, past, decisions)
            questions = [question_as_json(question) for question in reading.questions]
            read = {"questions": questions, "left_out": reading.left_out}
            return Response(outcome_as_json(outcome, past.currency) | read)
        outcome = history_import.import_history(
            request.user, past, decisions, seen=given["fingerprint"]
        )
        made = {"id": outcome.batch.pk if outcome.batch else None}
        return Response(made | outcome_as_json(outcome, past.currency))


class OneHistoryImport(View):
    writes = history_import.TAKE_OUT_HISTORY

    @describe("Take an import of past results out again", status=204)
    def delete(self, request: Request, row_id: int) -> None:
        history_import.take_out(request.user, row_id)


class EventFromFile(View):
    writes = CREATE_EVENT

    parser_classes = [MultiPartParser]

    @describe(
        "Set up an event from a .tdt file",
        takes=TdtFileSerializer,
        gives=StageSerializer,
        status=201,
    )
    def post(self, request: Request) -> Response:
        given = self.read()
        event, notes = event_from_tdt(request.user, *read_upload(given["file"]), given["currency"])
        return self.warn(self.answer(TournamentSerializer, event, 201), notes)
