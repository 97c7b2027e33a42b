"""Events: their settings and their stages."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from django.utils import timezone
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from tournaments.models import Tournament, Venue
from tournaments.models.fields import MoneyField, PercentField
from tournaments.models.prices import PRICE_SETTINGS, with_prices
from tournaments.rules.blinds import PRESET_NAMES
from tournaments.rules.errors import RuleError
from tournaments.rules.limits import MAX_LISTED
from tournaments.rules.local_time import in_zone
from tournaments.rules.money import check_currency
from tournaments.services.core.actions import Action
from tournaments.services.entries import registration_window
from tournaments.services.events import cancelling, event_setup, lifecycle
from tournaments.services.events.event_rules import EXTRAS, SETTINGS, stored_value
from tournaments.services.events.ignored_settings import ignored_by
from tournaments.services.payouts.milestone_target import target_for
from tournaments.services.play import early_finish
from tournaments.services.series.making import make_due_nights
from tournaments.web.core.api.base import Id, Money, ReasonSerializer, Serializer, View, describe
from tournaments.web.core.forms import to_id


class StartTime(serializers.DateTimeField):
    """With no offset, it is in the venue's time zone."""

    def enforce_timezone(self, value: datetime) -> datetime:
        try:
            return in_zone(value, timezone.get_current_timezone())
        except RuleError as error:  # A ValueError here would be reported as a wrong format.
            raise serializers.ValidationError(error.detail) from error

    def to_representation(self, value: datetime) -> Any:
        return serializers.DateTimeField().to_representation(value)


class ExpenseSerializer(Serializer):
    name = serializers.CharField()
    amount = Money()


class SizeSerializer(Serializer):
    price = Money()
    chips = serializers.IntegerField()
    from_purchase = serializers.IntegerField(
        required=False,
        help_text="2 for a size that replaces the earlier ones from an entry’s second purchase.",
    )


class Rows(serializers.ListField):
    """Each row is whole, even in a PATCH, where the framework would let its fields be left out."""

    def __init__(self, child: Serializer) -> None:
        super().__init__(child=child, required=False, max_length=MAX_LISTED)

    def to_internal_value(self, data: Any) -> list[Any]:
        rows, fields = super().to_internal_value(data), self.child.fields  # type: ignore[attr-defined]
        names = [name for name, field in fields.items() if field.required]
        if any(name not in row for row in rows for name in names):
            raise serializers.ValidationError(f"Give the {' and the '.join(names)} of each.")
        return rows


_AS_USUAL = {
    "paid_as_usual": "True until `paid_percent` is given: 15%, but at least two places from five "
    "entries and three from eight.",
    "seats_as_usual": "True until `seats_per_table` is given: the seats follow the game, and up to "
    "ten players share one table.",
}


class TournamentSerializer(serializers.ModelSerializer[Tournament]):
    public_url = serializers.SerializerMethodField()
    registration_open = serializers.BooleanField(read_only=True)
    suggested_milestone_chips = serializers.SerializerMethodField()
    starts_at = StartTime(required=False, allow_null=True)
    redraw_at = serializers.ListField(child=serializers.IntegerField(), required=False)
    season = Id(source="season_id", required=False, allow_null=True)
    ticket_for = Id(
        source="ticket_for_id",
        required=False,
        allow_null=True,
        help_text="The event that a satellite’s seats are tickets for.",
    )
    expenses = Rows(ExpenseSerializer())
    addon_sizes = Rows(SizeSerializer())
    rebuy_sizes = Rows(SizeSerializer())
    preset = serializers.ChoiceField(
        PRESET_NAMES, write_only=True, required=False, help_text="Blind levels of a new event."
    )

    class Meta:
        model = Tournament
        fields = [
            "id",
            "status",
            "public_url",
            "registration_open",
            "published_at",
            "seats_drawn",
            "cancelled",
            "is_season_final",
            "started_at",
            "finished_at",
            "suggested_milestone_chips",
            "preset",
            *(name for name in SETTINGS if name not in {"weights", "grid"}),
        ]
        read_only_fields = ["payout_mode"]

    def build_property_field(self, field_name: str, model_class: Any) -> tuple[Any, dict[str, Any]]:
        """The settings of the price list are read and written as if they were columns."""
        return self.build_standard_field(field_name, PRICE_SETTINGS[field_name])

    def build_standard_field(self, field_name: str, model_field: Any) -> tuple[Any, dict[str, Any]]:
        kind, options = super().build_standard_field(field_name, model_field)
        if field_name in EXTRAS:
            options |= {"allow_null": True, "help_text": "Null takes it off sale; 0 makes it free."}
        if field_name in _AS_USUAL:
            options |= {"help_text": _AS_USUAL[field_name]}
        if field_name == "ticket_places":
            options |= {"allow_null": True, "help_text": "How many top prizes include a ticket."}
        if field_name == "seat_value":
            options |= {
                "allow_null": True,
                "help_text": "Makes it a satellite; 0 or null ends that.",
            }
        if isinstance(model_field, MoneyField):
            return Money, {k: v for k, v in options.items() if k not in {"min_value", "max_value"}}
        if isinstance(model_field, PercentField):
            options["normalize_output"] = True
        return kind, options

    def get_suggested_milestone_chips(self, event: Tournament) -> int | None:
        return target_for(event) if event.is_satellite else None

    def get_public_url(self, event: Tournament) -> str:
        return self.context["request"].build_absolute_uri(event.public_path)

    def to_representation(self, event: Tournament) -> dict[str, Any]:
        self.context["currency"] = event.currency
        return super().to_representation(event)

    def validate(self, settings: dict[str, Any]) -> dict[str, Any]:
        for name in ("season", "ticket_for"):
            if f"{name}_id" in settings:
                settings[name] = settings.pop(f"{name}_id")
        return settings


class CopySerializer(Serializer):
    name = serializers.CharField(required=False)
    starts_at = StartTime(required=False)


class SettingsView(View):
    def read_settings(self, usual_currency: str, **options: Any) -> dict[str, Any]:
        data = self.request.data
        given = data.get("currency") if isinstance(data, Mapping) else None
        self.currency = check_currency(given) if isinstance(given, str) else usual_currency
        return self.read(**options)


class Tournaments(SettingsView):
    writes = event_setup.CREATE_EVENT

    def usual_currency(self) -> str:
        """The season's, if one is named, and otherwise the venue's."""
        given = self.request.data.get("season") if isinstance(self.request.data, Mapping) else None
        season = stored_value("season", to_id(str(given), "season")) if given else None
        return (season or Venue.objects.current()).currency

    @describe("List events", gives=TournamentSerializer(many=True), operation_id="tournaments_list")
    def get(self, request: Request) -> object:
        make_due_nights()
        return Tournament.objects.prefetch_related(with_prices())

    @describe("Create an event", takes=TournamentSerializer, gives=TournamentSerializer, status=201)
    def post(self, request: Request) -> object:
        settings = self.read_settings(self.usual_currency())
        return event_setup.create_event(request.user, **settings)


class TournamentChangeSerializer(TournamentSerializer):
    preset = None  # type: ignore[assignment]
    reason = serializers.CharField(write_only=True, required=False)

    class Meta(TournamentSerializer.Meta):
        fields = [
            *(name for name in TournamentSerializer.Meta.fields if name != "preset"),
            "reason",
        ]


class OneTournament(SettingsView):
    writes = {"PATCH": event_setup.CHANGE_SETTINGS, "DELETE": event_setup.DELETE_EVENT}

    @describe("Read an event", gives=TournamentSerializer)
    def get(self, request: Request, event_id: int) -> object:
        return self.event(event_id)

    @describe("Change settings", takes=TournamentChangeSerializer, gives=TournamentSerializer)
    def patch(self, request: Request, event_id: int) -> Response:
        event = self.event(event_id)
        settings = self.read_settings(event.currency, partial=True)
        reason = settings.pop("reason", "")
        by_share = "paid_percent" in settings or settings.get("paid_as_usual")
        if by_share and "paid_percent" not in ignored_by(event.payout_mode):
            settings.setdefault("paid_places", None)
        warnings = event_setup.update_event(request.user, event, settings, reason=reason)
        answer = self.answer(TournamentSerializer, event)
        return self.warn_if_any(answer, warnings)

    @describe("Delete an event that has sold nothing", status=204)
    def delete(self, request: Request, event_id: int) -> None:
        event_setup.delete_event(request.user, self.event(event_id))


class Copy(View):
    writes = event_setup.CREATE_EVENT

    @describe("Copy an event", takes=CopySerializer, gives=TournamentSerializer, status=201)
    def post(self, request: Request, event_id: int) -> object:
        return event_setup.copy_event(request.user, self.event(event_id), **self.read())


class StageSerializer(TournamentSerializer):
    warnings = serializers.ListField(
        child=serializers.CharField(), read_only=True, help_text="Advice, and what was confirmed."
    )

    class Meta(TournamentSerializer.Meta):
        fields = [*TournamentSerializer.Meta.fields, "warnings"]


def stage(summary: str, service: Any, action: Action, *, with_reason: bool = False) -> Any:
    """The view for a step that takes an event from one stage to the next."""
    takes = ReasonSerializer if with_reason else None

    class Stage(View):
        writes = action

        @describe(summary, takes=takes, gives=StageSerializer)
        def post(self, request: Request, event_id: int) -> Response:
            event, given = self.event(event_id), self.read()
            if action in (lifecycle.DRAW_SEATS, lifecycle.START_EVENT):
                given["flight"] = self.named_flight or event.current_flight
            elif action.of_flight:
                given["flight"] = self.named_flight
            warnings = service(request.user, event, **given)
            return self.warn(self.answer(TournamentSerializer, event), warnings or ())

    return Stage.as_view()


publish = stage("Publish the sheet and the public page", lifecycle.publish, lifecycle.PUBLISH)
draw_seats = stage(
    "Draw the seats, and leave the clock alone", lifecycle.draw_seats, lifecycle.DRAW_SEATS
)
finish_by_count = stage(
    "Finish now by chip count", early_finish.finish_by_count, early_finish.FINISH_BY_COUNT
)
cancel = stage(
    "Cancel and refund everyone", cancelling.cancel_event, cancelling.CANCEL_EVENT, with_reason=True
)
start = stage("Draw the seats and start the clock", lifecycle.start, lifecycle.START_EVENT)
close_registration = stage(
    "Close registration",
    registration_window.close_registration,
    registration_window.CLOSE_REGISTRATION,
)
reopen_registration = stage(
    "Reopen registration",
    registration_window.reopen_registration,
    registration_window.REOPEN_REGISTRATION,
    with_reason=True,
)
close_books = stage("Close the books", lifecycle.close_books, lifecycle.CLOSE_BOOKS)
reopen_books = stage(
    "Reopen the books", lifecycle.reopen_books, lifecycle.REOPEN_BOOKS, with_reason=True
)
