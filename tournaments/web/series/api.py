"""Series: their rules, their dates, and changes that reach the later nights."""

from django.db.models import Prefetch, Q
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request

from tournaments.models import Series, SeriesDate, Tournament
from tournaments.models.prices import with_prices
from tournaments.rules.errors import invalid
from tournaments.services.series import dates, later_nights, series_setup
from tournaments.services.series.making import make_due_nights
from tournaments.web.core.api.base import Id, Serializer, View, describe
from tournaments.web.events.api import StartTime, TournamentSerializer


class SeriesChangeSerializer(Serializer):
    rule = serializers.CharField(required=False, help_text="An RFC 5545 RRULE.")
    weeks_ahead = serializers.IntegerField(required=False, help_text="From 1 to 52. Usually 4.")
    publish = serializers.BooleanField(
        required=False, help_text="Publish each night as it is made. Usually as the event is."
    )


class NewSeriesSerializer(SeriesChangeSerializer):
    tournament = Id(help_text="The pattern, and the first date.")
    rule = serializers.CharField(help_text="An RFC 5545 RRULE.")


class SeriesSerializer(SeriesChangeSerializer):
    id = Id(read_only=True)
    description = serializers.CharField(source="__str__", read_only=True)
    last_date = serializers.DateField(read_only=True, allow_null=True)
    skipped = serializers.SerializerMethodField()
    fault = serializers.CharField(read_only=True, help_text="Why a night could not be made.")

    def get_skipped(self, series: Series) -> list[str]:
        return [row.date.isoformat() for row in series.dates.all() if row.is_skipped]


class DateSerializer(Serializer):
    date = serializers.DateField(help_text="In the venue’s time zone.")


class MoveSerializer(DateSerializer):
    starts_at = StartTime()


class DecisionSerializer(Serializer):
    later = serializers.BooleanField(
        write_only=True, help_text="True for this and later nights, false for this night only."
    )
    changed = serializers.ListField(
        child=serializers.CharField(),
        read_only=True,
        help_text="What has been changed on this night, and is still to be decided on.",
    )


_SKIPPED = Prefetch(
    "dates",
    SeriesDate.objects.filter(Q(tournament=None) | Q(tournament__cancelled=True)).select_related(
        "tournament"
    ),
)


def _series(series_id: int) -> Series:
    make_due_nights()
    return get_object_or_404(Series, pk=series_id)


def _to_show(series_id: int) -> Series:
    return get_object_or_404(Series.objects.prefetch_related(_SKIPPED), pk=series_id)


class AllSeries(View):
    writes = series_setup.START_SERIES

    @describe("List series", gives=SeriesSerializer(many=True), operation_id="series_list")
    def get(self, request: Request) -> object:
        make_due_nights()
        return Series.objects.prefetch_related(_SKIPPED)

    @describe("Repeat an event", takes=NewSeriesSerializer, gives=SeriesSerializer, status=201)
    def post(self, request: Request) -> object:
        given = self.read()
        event_id = given.pop("tournament")
        if not (event := Tournament.objects.filter(pk=event_id).first()):
            raise invalid("tournament", f"There is no event with the id {event_id}.")
        return _to_show(series_setup.start_series(request.user, event, **given).pk)


class OneSeries(View):
    writes = series_setup.CHANGE_SERIES

    @describe("Read a series", gives=SeriesSerializer)
    def get(self, request: Request, series_id: int) -> object:
        make_due_nights()
        return _to_show(series_id)

    @describe("Change a series", takes=SeriesChangeSerializer, gives=SeriesSerializer)
    def patch(self, request: Request, series_id: int) -> object:
        series_setup.change_series(request.user, _series(series_id), **self.read())
        return _to_show(series_id)


class Events(View):
    @describe("List its events, earliest first", gives=TournamentSerializer(many=True))
    def get(self, request: Request, series_id: int) -> object:
        return series_setup.nights_of(_series(series_id)).prefetch_related(with_prices())


class Skip(View):
    writes = dates.SKIP_DATE

    @describe("Skip a date", takes=DateSerializer, gives=SeriesSerializer)
    def post(self, request: Request, series_id: int) -> object:
        dates.skip_date(request.user, _series(series_id), self.read()["date"])
        return _to_show(series_id)


class Restore(View):
    writes = dates.RESTORE_DATE

    @describe("Bring a skipped date back", takes=DateSerializer, gives=TournamentSerializer)
    def post(self, request: Request, series_id: int) -> object:
        return dates.restore_date(request.user, _series(series_id), self.read()["date"])


class Move(View):
    writes = dates.MOVE_DATE

    @describe("Move one night", takes=MoveSerializer, gives=TournamentSerializer)
    def post(self, request: Request, series_id: int) -> object:
        series, given = _series(series_id), self.read()
        return dates.move_date(request.user, series, given["date"], given["starts_at"])


class End(View):
    writes = series_setup.END_SERIES

    @describe("End a series, and call off its nights after today", gives=SeriesSerializer)
    def post(self, request: Request, series_id: int) -> object:
        series_setup.end_series(request.user, _series(series_id))
        return _to_show(series_id)


class SeriesChange(View):
    writes = later_nights.DECIDE_CHANGE

    @describe("What has been changed on this night of a series", gives=DecisionSerializer)
    def get(self, request: Request, event_id: int) -> object:
        undecided = later_nights.undecided_changes(self.event(event_id))
        return {"changed": list(undecided.changes) if undecided else []}

    @describe(
        "Keep the changes to this night, or apply them to later nights too",
        takes=DecisionSerializer,
        gives=DecisionSerializer,
    )
    def post(self, request: Request, event_id: int) -> object:
        later_nights.decide_change(request.user, self.event(event_id), **self.read())
        return {"changed": []}
