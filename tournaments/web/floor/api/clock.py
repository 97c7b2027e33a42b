"""The clock and the levels."""

from dataclasses import asdict
from functools import partial
from typing import Any

from rest_framework import serializers
from rest_framework.request import Request

from tournaments.models import Flight, Tournament
from tournaments.rules.blinds import (
    PRESET_NAMES,
    BlindLevel,
    chip_warnings,
    default_structure,
)
from tournaments.rules.blinds_generator import Plan, forecast_finish, generate
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.games import ANTE_FROM, BETTING, GAME_PRESETS
from tournaments.rules.stakes import game_name
from tournaments.services.core.roles import Duty
from tournaments.services.entries.registration_window import close_registration_if_due
from tournaments.services.floor import clock, finish_time, levels
from tournaments.services.floor.clock_buttons import MOVE_CLOCK
from tournaments.services.floor.levels import SET_LEVELS
from tournaments.services.payouts.figures import Figures
from tournaments.web.core.api.base import FLIGHT, Serializer, View, describe
from tournaments.web.core.api.routes import flight_route


class LevelSerializer(Serializer):
    is_break = serializers.BooleanField(default=False)
    small_blind = serializers.IntegerField(default=0)
    big_blind = serializers.IntegerField(default=0)
    ante = serializers.IntegerField(default=0)
    minutes = serializers.IntegerField()
    note = serializers.CharField(default="", allow_blank=True)
    colour_up = serializers.IntegerField(default=0, help_text="The largest chip that leaves play.")
    game = serializers.CharField(default="", allow_blank=True, help_text="Empty for the event’s.")
    betting = serializers.ChoiceField(list(BETTING), default="", allow_blank=True)
    ante_from = serializers.ChoiceField(list(ANTE_FROM), default="", allow_blank=True)
    bring_in = serializers.IntegerField(default=0)
    small_bet = serializers.IntegerField(default=0)
    big_bet = serializers.IntegerField(default=0)
    no_limit_small_blind = serializers.IntegerField(default=0)
    no_limit_big_blind = serializers.IntegerField(
        default=0, help_text="For the no-limit and pot-limit games of a mix such as 8-Game."
    )
    no_limit_ante = serializers.IntegerField(default=0)


class StakesSerializer(Serializer):
    small_blind = serializers.IntegerField()
    big_blind = serializers.IntegerField()
    ante = serializers.IntegerField()
    ante_from = serializers.CharField()
    bring_in = serializers.IntegerField()
    small_bet = serializers.IntegerField()
    big_bet = serializers.IntegerField()


class ClockSerializer(Serializer):
    running = serializers.BooleanField()
    level = serializers.IntegerField(help_text="From 1. On a break, the level just played.")
    seconds_left = serializers.IntegerField()
    players_left = serializers.IntegerField()
    on_break = serializers.BooleanField()
    blinds = LevelSerializer(help_text="On a break, the level that follows.")
    game = serializers.CharField(help_text="The game being dealt. Empty if nobody has said.")
    mix = serializers.CharField(allow_null=True, help_text="Null if the level has one game.")
    next_game = serializers.CharField(allow_null=True, help_text="The next game of the mix.")
    stepped = serializers.BooleanField(
        help_text="Whether the floor has stepped through this mix. Until then the screens lead "
        "with `mix`, and call `game` its first game."
    )
    stakes = StakesSerializer(help_text="Those of the level’s amounts that apply to `game`.")
    hand_for_hand = serializers.BooleanField()
    message = serializers.CharField()
    server_time = serializers.DateTimeField()


class SecondsSerializer(Serializer):
    seconds = serializers.IntegerField(help_text="Negative to take time off.")


class HandForHandSerializer(Serializer):
    on = serializers.BooleanField()


class ScreenMessageSerializer(Serializer):
    message = serializers.CharField(allow_blank=True)


def _reading(flight: Flight) -> dict[str, Any]:
    close_registration_if_due(flight.tournament)
    now = clock.read_clock(flight)
    following = now.playing.following
    return {
        "running": now.running,
        "level": now.level,
        "seconds_left": now.seconds_left,
        "players_left": flight.participants.active().count(),
        "on_break": now.current.is_break,
        "blinds": now.blinds,
        "game": now.playing.game.name if following else now.blinds.game or now.playing.game.name,
        "mix": game_name(now.blinds, now.event_game) if following else None,
        "next_game": following and following.name,
        "stepped": bool(following and now.game_turn),
        "stakes": now.playing.stakes,
        "hand_for_hand": now.hand_for_hand,
        "message": now.message,
        "server_time": now.at,
    }


class ClockView(View):
    writes = MOVE_CLOCK

    @describe("Read the clock", gives=ClockSerializer, parameters=[FLIGHT])
    def get(self, request: Request, event_id: int) -> object:
        return _reading(self.flight_in(event_id))


button = partial(flight_route, action=MOVE_CLOCK, gives=ClockSerializer, state_of=_reading)


class StructureSerializer(Serializer):
    levels = LevelSerializer(many=True)


class EventStructureSerializer(StructureSerializer):
    game = serializers.CharField()
    chip_set = serializers.ListField(child=serializers.IntegerField())
    warnings = serializers.ListField(child=serializers.CharField())


class StructureChangeSerializer(Serializer):
    levels = LevelSerializer(many=True, required=False)
    preset = serializers.ChoiceField(PRESET_NAMES, required=False)
    game = serializers.CharField(
        required=False, allow_blank=True, help_text="The event’s game. Left out, it stays."
    )
    chip_set = serializers.ListField(
        child=serializers.IntegerField(),
        required=False,
        help_text="The chips' values. Left out, they stay; empty is the usual casino set.",
    )


class LevelsView(View):
    writes = SET_LEVELS

    def structure(self, event: Tournament) -> dict[str, Any]:
        rows, chips = levels.levels_of(event), event.chip_set
        warnings = [*chip_warnings(rows, chips), *levels.warnings_about_games(event, rows)]
        return {"levels": rows, "game": event.game, "chip_set": chips, "warnings": warnings}

    @describe("Read the blind structure", gives=EventStructureSerializer)
    def get(self, request: Request, event_id: int) -> object:
        return self.structure(self.event(event_id))

    @describe(
        "Replace the blind structure, the chip set or both",
        takes=StructureChangeSerializer,
        gives=EventStructureSerializer,
    )
    def put(self, request: Request, event_id: int) -> object:
        event, body = self.event(event_id), self.read()
        if not body or ("levels" in body and "preset" in body):
            raise invalid("levels", "Give either levels or a preset.")
        structure = [BlindLevel(**row) for row in body["levels"]] if "levels" in body else None
        game = body.get("game", GAME_PRESETS.get(body.get("preset", ""), event.game))
        if "preset" in body:
            chips = body.get("chip_set", event.chip_set)
            structure = default_structure(event.starting_stack, body["preset"], chips, game)
        levels.set_levels(request.user, event, structure, chip_set=body.get("chip_set"), game=game)
        return self.structure(event)


class BlindPlanSerializer(Serializer):
    players = serializers.IntegerField()
    stack = serializers.IntegerField()
    minutes = serializers.IntegerField(help_text="The wanted length, with breaks.")
    chips = serializers.ListField(child=serializers.IntegerField(), required=False)
    reentries = serializers.IntegerField(required=False)
    addons = serializers.IntegerField(required=False)
    addon_chips = serializers.IntegerField(required=False)
    big_blind_ante = serializers.BooleanField(default=True)
    level_minutes = serializers.IntegerField(required=False, allow_null=True)
    depth = serializers.IntegerField(required=False)
    break_every = serializers.IntegerField(required=False)
    break_minutes = serializers.IntegerField(required=False)
    game = serializers.CharField(required=False, allow_blank=True, help_text="Such as H.O.R.S.E.")


class MomentSerializer(Serializer):
    level = serializers.IntegerField()
    minutes = serializers.IntegerField()


class FinishSerializer(Serializer):
    early = MomentSerializer(allow_null=True)
    likely = MomentSerializer(allow_null=True)
    late = MomentSerializer(allow_null=True)


class GeneratedStructureSerializer(StructureSerializer):
    finish = FinishSerializer()
    warnings = serializers.ListField(child=serializers.CharField())


class GeneratorView(View):
    writes = Duty.VIEW
    stores_nothing = True

    @describe(
        "Generate a blind structure, storing nothing",
        takes=BlindPlanSerializer,
        gives=GeneratedStructureSerializer,
    )
    def post(self, request: Request) -> object:
        plan = Plan(**self.read())
        made = generate(plan)
        finish = forecast_finish(made.levels, plan.total_chips)
        return asdict(made) | {"finish": finish}


class EstimateSerializer(Serializer):
    likely_at = serializers.DateTimeField(help_text="An estimate, no more.")
    outlasts_levels = serializers.BooleanField(
        help_text="The levels run out first, and `likely_at` supposes that more are added."
    )
    deadline = serializers.DateTimeField(allow_null=True, help_text="From `finish_by`.")
    is_late = serializers.BooleanField()
    shorten_by = serializers.IntegerField(help_text="The minutes proposed off each later level.")
    finish_if_shortened = serializers.DateTimeField(allow_null=True)


class ShorteningSerializer(Serializer):
    minutes = serializers.IntegerField(min_value=1)


class FinishTime(View):
    writes = SET_LEVELS

    @describe("The likely finish, from the knockouts so far", gives=EstimateSerializer)
    def get(self, request: Request, event_id: int) -> object:
        return self.estimate(self.flight_in(event_id))

    @describe("Shorten each later level", takes=ShorteningSerializer, gives=EstimateSerializer)
    def post(self, request: Request, event_id: int) -> object:
        flight, given = self.flight_in(event_id), self.read()
        self.estimate(flight)  # Its refusal must come before the change.
        finish_time.shorten_levels(request.user, flight.tournament, flight=flight, **given)
        return self.estimate(flight)

    def estimate(self, flight: Flight) -> object:
        if estimate := finish_time.estimate_finish(Figures(flight.tournament, flight)):
            return estimate
        raise RuleError("not_in_play", "There is an estimate while two or more are in play.")
