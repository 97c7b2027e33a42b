"""The chip case, and the stacks that can be made from one."""

from typing import Any

from rest_framework import serializers
from rest_framework.request import Request

from tournaments.models import Venue
from tournaments.rules.blinds import MAX_CHIP_VALUES
from tournaments.rules.chip_case import Chip, Night, plan_chips
from tournaments.services.accounts.venue import UPDATE_VENUE, current_venue
from tournaments.services.core.roles import Duty
from tournaments.services.floor.chip_case import chips_of, keep_chips
from tournaments.web.core.api.base import Serializer, View, describe


class ChipCountSerializer(Serializer):
    value = serializers.IntegerField()
    count = serializers.IntegerField()


class ChipSerializer(Serializer):
    value = serializers.IntegerField()
    colour = serializers.CharField(required=False, allow_blank=True)
    count = serializers.IntegerField(source="owned")


def _chips(**options: Any) -> serializers.ListSerializer[Any]:
    """A list that is too long is refused before its rows are read."""
    return serializers.ListSerializer(child=ChipSerializer(), max_length=MAX_CHIP_VALUES, **options)


class CaseSerializer(Serializer):
    chips = _chips()


class ChipNightSerializer(Serializer):
    chips = _chips(required=False, help_text="By default, the venue's.")
    players = serializers.IntegerField()
    stack = serializers.IntegerField()
    rebuys = serializers.IntegerField(
        required=False, help_text="Further stacks to keep in reserve."
    )
    addon_chips = serializers.IntegerField(required=False, help_text="That each player adds.")


class ChipPlanSerializer(Serializer):
    per_player = ChipCountSerializer(many=True)
    stacks = serializers.IntegerField(help_text="How many such stacks the case holds.")
    left_in_case = ChipCountSerializer(many=True)
    warnings = serializers.ListField(child=serializers.CharField(), help_text="What is short.")


class CaseView(View):
    writes = UPDATE_VENUE

    @describe("The venue's chips", gives=CaseSerializer)
    def get(self, request: Request) -> object:
        return {"chips": chips_of(current_venue())}

    @describe("Replace the venue's chips", takes=CaseSerializer, gives=CaseSerializer)
    def put(self, request: Request) -> object:
        keep_chips(request.user, [Chip(**row) for row in self.read()["chips"]])
        return {"chips": chips_of(Venue.objects.current())}


class PlanView(View):
    writes = Duty.VIEW
    stores_nothing = True

    @describe(
        "Work out the chips that each player gets, storing nothing",
        takes=ChipNightSerializer,
        gives=ChipPlanSerializer,
    )
    def post(self, request: Request) -> object:
        body = self.read()
        chips = chips_of(current_venue())
        if "chips" in body:
            chips = [Chip(**row) for row in body.pop("chips")]
        plan = plan_chips(chips, Night(**body))
        return {
            "per_player": _listed(plan.per_player),
            "stacks": plan.stacks,
            "left_in_case": _listed(plan.left_in_case),
            "warnings": plan.shortfalls,
        }


def _listed(counts: dict[int, int]) -> list[dict[str, int]]:
    return [{"value": value, "count": count} for value, count in counts.items()]
