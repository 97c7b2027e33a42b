"""Correcting who won a pot, or the event."""

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from tournaments.rules.limits import MAX_OUT_IN_A_HAND
from tournaments.services.play import pot_winners, winner_swap
from tournaments.web.core.api.base import Id, Serializer, View, describe
from tournaments.web.entries.api import EntrySerializer
from tournaments.web.play.api.play import EliminationSerializer


class PotWinnersSerializer(Serializer):
    by = serializers.ListField(
        child=Id(), max_length=MAX_OUT_IN_A_HAND, help_text="The entries that split the pot."
    )
    seen = serializers.ListField(
        child=Id(),
        required=False,
        max_length=MAX_OUT_IN_A_HAND,
        help_text="The `by` that you last read. If it has changed since, nothing is stored.",
    )


class SwapSerializer(Serializer):
    winner = Id(required=False, help_text="The entry that was recorded as winning.")


class KnockedOutBy(View):
    writes = pot_winners.CHANGE_POT_WINNERS

    @describe(
        "Change who won the pot in which this entry went out",
        takes=PotWinnersSerializer,
        gives=EliminationSerializer,
    )
    def post(self, request: Request, entry_id: int) -> Response:
        entry, given = self.entry(entry_id), self.read(PotWinnersSerializer)
        elimination = pot_winners.change_pot_winners(request.user, entry, **given)
        return self.answer(EliminationSerializer, elimination)


class SwapWithWinner(View):
    writes = winner_swap.SWAP_WINNER

    @describe("Make the runner-up the winner", takes=SwapSerializer, gives=EntrySerializer)
    def post(self, request: Request, entry_id: int) -> Response:
        entry = self.entry(entry_id)
        winner_swap.swap_with_winner(request.user, entry, **self.read(SwapSerializer))
        return self.answer(EntrySerializer, entry)
