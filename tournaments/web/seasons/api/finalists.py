"""A final's players and their stacks, and replacing one who is absent."""

from rest_framework import serializers
from rest_framework.request import Request

from tournaments.services.seasons import replacements
from tournaments.services.seasons.finalists import REPLACE_FINALIST, lineup_of
from tournaments.web.core.api.base import Id, Serializer, View, describe

Number = serializers.IntegerField


class FinalistSerializer(Serializer):
    entry = Number(source="entry.pk")
    player = Number(source="entry.player_id")
    name = serializers.CharField(source="entry.player")
    rank = Number(allow_null=True, help_text="In the season’s standings.")
    chips = Number(help_text="The stack that they start with.")
    table = Number(source="entry.table", allow_null=True)
    seat = Number(source="entry.seat", allow_null=True)


class ReplacementSerializer(Serializer):
    player = Id(required=False, help_text="Needed only when several share the next rank.")


class Finalists(View):
    @describe("A final’s players and their starting stacks", gives=FinalistSerializer(many=True))
    def get(self, request: Request, event_id: int) -> object:
        return lineup_of(self.event(event_id))


class ReplaceFinalist(View):
    writes = REPLACE_FINALIST

    @describe(
        "Give an absent finalist’s place to the next in rank",
        takes=ReplacementSerializer,
        gives=FinalistSerializer,
        status=201,
    )
    def post(self, request: Request, entry_id: int) -> object:
        absent, given = self.entry(entry_id), self.read()
        player = self.posted_player(given["player"]) if given else None
        new = replacements.replace_finalist(request.user, absent, player)
        return next(one for one in lineup_of(absent.tournament) if one.entry == new)
