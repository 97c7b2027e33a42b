"""Settling up."""

from typing import Any

from rest_framework import serializers
from rest_framework.request import Request

from tournaments.models import Method, Tournament
from tournaments.rules.limits import MAX_ENTRIES
from tournaments.rules.transfers import Transfer
from tournaments.services.accounts.venue import current_venue
from tournaments.services.cash import settling
from tournaments.services.cash.payments import MONEY_METHODS
from tournaments.services.core import conversation
from tournaments.services.core.roles import Duty
from tournaments.web.cash.presenters.settling import chat_text, open_lines
from tournaments.web.core.api.base import Id, Money, Serializer, View, describe

_HOST = "The id of the player who makes and receives the house’s transfers, or null."


class TransferSerializer(Serializer):
    def get_fields(self) -> dict[str, Any]:
        # `from` is a keyword, so the fields cannot be attributes of the class.
        party = {"allow_null": True, "help_text": "A player's id, or null for the house."}
        return {
            "from": Id(source="payer", **party),
            "to": Id(source="payee", **party),
            "amount": Money(),
        }


class SettlementSerializer(Serializer):
    transfers = TransferSerializer(many=True, help_text="Those not yet recorded.")
    text = serializers.CharField(help_text="For the players' chat, in the venue's language.")
    through_host = serializers.BooleanField()
    host = serializers.IntegerField(allow_null=True, help_text=_HOST)
    shown = serializers.CharField(help_text="Send it back to be refused if anything has changed.")


class RecordedSerializer(SettlementSerializer):
    recorded = TransferSerializer(many=True)


class RecordingSerializer(Serializer):
    method = serializers.CharField(
        default=Method.TRANSFER.value, help_text=f"One of: {', '.join(MONEY_METHODS)}."
    )
    transfers = serializers.ListField(
        child=TransferSerializer(),
        required=False,
        max_length=MAX_ENTRIES,
        help_text="Some of the transfers that GET gives. By default, all.",
    )
    shown = serializers.CharField(required=False)


class PlanningSerializer(Serializer):
    through_host = serializers.BooleanField(required=False)
    host = Id(required=False, allow_null=True, help_text=_HOST)
    sent = serializers.BooleanField(
        required=False, help_text="The players have the transfers, so keep them as they are."
    )


def _settlement(event: Tournament) -> dict[str, Any]:
    plan = settling.plan_of(event)
    return {
        "transfers": [line.transfer for line in open_lines(plan)],
        "text": chat_text(plan, current_venue().locale),
        "through_host": plan.through_host,
        "host": plan.host.pk if plan.host else None,
        "shown": plan.fingerprint,
    }


class EventSettlement(View):
    reads = Duty.DESK
    writes = {"POST": settling.SETTLE, "PATCH": settling.PLAN_TRANSFERS}

    @describe("The transfers that settle an event", gives=SettlementSerializer)
    def get(self, request: Request, event_id: int) -> object:
        return _settlement(self.event(event_id))

    @describe(
        "Record the transfers, or some of them",
        takes=RecordingSerializer,
        gives=RecordedSerializer,
        status=201,
    )
    def post(self, request: Request, event_id: int) -> object:
        event, given = self.event(event_id), self.read()
        if "transfers" in given:
            given["transfers"] = [Transfer(**one) for one in given["transfers"]]
        recorded = settling.settle(request.user, event, **given)
        return _settlement(event) | {"recorded": recorded}

    @describe(
        "Name the host, settle through them, or keep the transfers as they were sent",
        takes=PlanningSerializer,
        gives=SettlementSerializer,
    )
    def patch(self, request: Request, event_id: int) -> object:
        event, given = self.event(event_id), self.read()
        with conversation.one_step():
            if "host" in given:
                host = self.posted_player(given["host"], "host") if given["host"] else None
                settling.choose_host(request.user, event, host)
            if "through_host" in given:
                settling.choose_way(request.user, event, through_host=given["through_host"])
            if given.get("sent"):
                settling.keep_transfers(request.user, event)
        return _settlement(event)
