"""Importing past results, and setting an event up from a .tdt file."""

from drf_spectacular.types import OpenApiTypes
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from tournaments.files.history.reading import with_spreadsheets
from tournaments.rules.errors import invalid
from tournaments.services.events.event_rules import stored_value
from tournaments.services.events.event_setup import CREATE_EVENT
from tournaments.services.imports import file_import, history_import
from tournaments.services.imports.event_from_file import event_from_tdt
from tournaments.services.imports.history_import import IMPORT_HISTORY, TAKE_OUT_HISTORY
from tournaments.web.core.api.base import Id, Serializer, View, describe
from tournaments.web.events.api import StageSerializer, TournamentSerializer
from tournaments.web.imports.api.imports import CorrectionsSerializer
from tournaments.web.imports.forms.history import read_upload
from tournaments.web.imports.forms.imports import corrections_from
from tournaments.web.imports.presenters.history_json import outcome_as_json
from tournaments.web.imports.presenters.import_report import check_for_api, question_as_json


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
    writes = IMPORT_HISTORY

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
        given = self.read(HistoryFilesSerializer)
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
    writes = TAKE_OUT_HISTORY

    @describe("Take an import of past results out again", status=204)
    def delete(self, request: Request, row_id: int) -> Response:
        history_import.take_out(request.user, row_id)
        return Response(status=204)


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
        given = self.read(TdtFileSerializer)
        event, notes = event_from_tdt(request.user, *read_upload(given["file"]), given["currency"])
        return self.warn(self.answer(TournamentSerializer, event, 201), notes)
