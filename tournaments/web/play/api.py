"""Eliminations and their corrections, stacks, envelopes, results and the history."""

from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from tournaments.models import AuditLine, Elimination, Envelope
from tournaments.rules.limits import MAX_OUT_IN_A_HAND, MAX_PLACES
from tournaments.services import undo
from tournaments.services.core import history
from tournaments.services.core.actions import UNDO
from tournaments.services.entries import purchases
from tournaments.services.payouts.figures import Figures
from tournaments.services.play import (
    corrections,
    eliminations,
    envelopes,
    milestones,
    pot_winners,
    stacks,
    winner_swap,
)
from tournaments.services.play.results import PagedResults
from tournaments.services.play.stacks import COUNT_STACKS
from tournaments.web.core.api.base import Id, Money, Serializer, StackSerializer, View, describe
from tournaments.web.core.api.routes import entry_route
from tournaments.web.entries.api import EntrySerializer


class OutSerializer(Serializer):
    entry = Id()
    stack = serializers.IntegerField(required=False, allow_null=True)
    by = serializers.ListField(child=Id(), required=False, max_length=MAX_OUT_IN_A_HAND)


class HandSerializer(Serializer):
    out = serializers.ListField(child=OutSerializer(), max_length=MAX_OUT_IN_A_HAND)


class EliminationSerializer(Serializer):
    entry = Id(source="entry_id")
    hand = serializers.IntegerField(source="hand.order")
    kind = serializers.CharField(help_text="knockout, forfeit, disqualified or qualified")
    stack = serializers.IntegerField(allow_null=True)
    by = serializers.SerializerMethodField()

    def get_by(self, elimination: Elimination) -> list[int]:
        return pot_winners.winner_ids(elimination)


class RecordedHandSerializer(Serializer):
    out = EliminationSerializer(many=True)
    status = serializers.CharField(help_text="Of the event, after this hand.")


class RemovalSerializer(Serializer):
    chips = serializers.IntegerField(required=False, help_text="Default: the last count.")
    reason = serializers.CharField(required=False, help_text="Needed to disqualify.")


class ReorderSerializer(Serializer):
    other = Id(help_text="Another entry that is out.")
    ahead = serializers.BooleanField(help_text="Finish just ahead of it, or else just behind.")


class StacksSerializer(Serializer):
    stacks = serializers.ListField(child=StackSerializer(), max_length=MAX_PLACES)


class ResultSerializer(Serializer):
    place = serializers.IntegerField(
        allow_null=True, help_text="Null in a deal that plays on, and for a paid bag."
    )
    tied = serializers.BooleanField()
    player = Id(source="entry.player_id")
    entry = Id(source="entry.pk")
    name = serializers.CharField(source="entry.player.name")
    status = serializers.CharField(
        source="entry.status", help_text="A surrendered bag has its own line."
    )
    prize = Money(help_text="After any deal.")
    ticket_prize = Money(source="ticket", help_text="The part of `prize` that is a ticket.")
    scheduled_prize = Money(source="scheduled")
    bounties = Money()
    extras = serializers.ListField(child=serializers.CharField())


class HistorySerializer(Serializer):
    id = Id(source="line.pk")
    at = serializers.DateTimeField(source="line.at")
    who = serializers.CharField()
    kind = serializers.CharField(source="line.kind")
    text = serializers.CharField()
    reason = serializers.CharField(source="line.reason")
    undoable = serializers.BooleanField()
    undone_at = serializers.DateTimeField(source="line.undone_at", allow_null=True)


class Eliminations(View):
    writes = eliminations.ELIMINATE

    @describe("List eliminations, first out first", gives=EliminationSerializer(many=True))
    def get(self, request: Request, event_id: int) -> object:
        rows = self.event(event_id).eliminations.order_by("hand__order", "id")
        return rows.select_related("hand").prefetch_related("knockouts")

    @describe("Record one hand", takes=HandSerializer, gives=RecordedHandSerializer, status=201)
    def post(self, request: Request, event_id: int) -> object:
        event = self.event(event_id)
        out = [eliminations.Out(**one) for one in self.read()["out"]]
        recorded = eliminations.eliminate(request.user, event, out)
        return {"out": recorded, "status": event.status}


def removal(kind: Elimination.Kind) -> Any:
    class Removal(View):
        writes = eliminations.ELIMINATE

        @describe(
            f"Take out of play: {kind.label.lower()}",
            takes=RemovalSerializer,
            gives=EntrySerializer,
        )
        def post(self, request: Request, entry_id: int) -> object:
            entry = self.entry(entry_id)
            eliminations.remove(request.user, entry, kind, **self.read())
            return self.entry(entry_id)

    return Removal.as_view()


class QualifySerializer(Serializer):
    chips = serializers.IntegerField(help_text="The whole stack, which leaves play.")
    same_hand = serializers.ListField(
        child=StackSerializer(),
        required=False,
        max_length=MAX_OUT_IN_A_HAND,
        help_text="Others who reached the target in this hand. The larger stack qualifies first.",
    )


class Qualify(View):
    writes = milestones.QUALIFY

    @describe(
        "Record that the player has reached a milestone satellite’s target",
        takes=QualifySerializer,
        gives=EntrySerializer,
    )
    def post(self, request: Request, entry_id: int) -> object:
        entry, given = self.entry(entry_id), self.read()
        others = [(one["entry"], one["chips"]) for one in given.get("same_hand", [])]
        everyone = [(entry.pk, given["chips"]), *others]
        milestones.qualify_together(request.user, entry.tournament, everyone)
        return self.entry(entry_id)


class Reorder(View):
    writes = corrections.MOVE_ELIMINATION

    @describe("Move an elimination in the order", takes=ReorderSerializer, gives=EntrySerializer)
    def post(self, request: Request, entry_id: int) -> object:
        entry, given = self.entry(entry_id), self.read()
        (other,) = purchases.load_entries(entry.tournament, [given["other"]], "other")
        corrections.move(request.user, entry, other, ahead=given["ahead"])
        return entry


class Stacks(View):
    writes = COUNT_STACKS

    @describe("Record chip counts", takes=StacksSerializer, gives=StacksSerializer)
    def post(self, request: Request, event_id: int) -> object:
        event, given = self.event(event_id), self.read()
        counts = [(stack["entry"], stack["chips"]) for stack in given["stacks"]]
        stacks.record_stacks(request.user, event, counts)
        return given


class Results(View):
    @describe("List places and winnings, best first", gives=ResultSerializer(many=True))
    def get(self, request: Request, event_id: int) -> object:
        return PagedResults(self.event(event_id), decided_only=True)


class History(View):
    @describe("List who did what, latest first", gives=HistorySerializer(many=True))
    def get(self, request: Request, event_id: int) -> Response:
        lines = self.paginate_queryset(self.event(event_id).history.select_related("actor"))
        rendered = HistorySerializer(history.render(lines or []), many=True)
        return self.get_paginated_response(rendered.data)


class Undo(View):
    writes = UNDO  # The service asks for the duty of the action that is undone.

    @describe("Undo a line of the history", gives=HistorySerializer)
    def post(self, request: Request, line_id: int) -> object:
        line = get_object_or_404(AuditLine, pk=line_id)
        undo.undo(request.user, line)
        line.refresh_from_db()
        return history.render([line])[0]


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
    rebuy = Id(required=False, help_text="For an earlier knockout: the purchase that followed it.")


class SwapSerializer(Serializer):
    winner = Id(required=False, help_text="The entry that was recorded as winning.")


class KnockedOutBy(View):
    writes = pot_winners.CHANGE_POT_WINNERS

    @describe(
        "Change who won the pot in which this entry went out",
        takes=PotWinnersSerializer,
        gives=EliminationSerializer,
    )
    def post(self, request: Request, entry_id: int) -> object:
        entry, given = self.entry(entry_id), self.read()
        return pot_winners.change_pot_winners(request.user, entry, **given)


class EnvelopeSerializer(Serializer):
    amount = Money()
    drawn = serializers.BooleanField()
    by = serializers.SerializerMethodField(help_text="The entries that share it.")

    def get_by(self, envelope: Envelope) -> list[int]:
        return envelope.drawn_by if envelope.drawn else []


class EnvelopeAmountsSerializer(Serializer):
    amounts = serializers.ListField(
        child=Money(), max_length=MAX_PLACES, help_text="Empty for the usual ones."
    )


class DrawSerializer(Serializer):
    amount = Money(required=False, help_text="Records a draw that was made on paper.")
    head = Id(required=False, help_text="The entry whose envelope it is. By default, the earliest.")


class DueSerializer(Serializer):
    head = Id()
    by = serializers.ListField(child=Id())


class Envelopes(View):
    writes = envelopes.TYPE_ENVELOPES

    @describe(
        "List the envelopes: a projection until the draws begin",
        gives=EnvelopeSerializer(many=True),
    )
    def get(self, request: Request, event_id: int) -> object:
        return envelopes.envelopes_of(Figures(self.event(event_id)))

    @describe(
        "Type the envelopes’ amounts",
        takes=EnvelopeAmountsSerializer,
        gives=EnvelopeAmountsSerializer,
    )
    def put(self, request: Request, event_id: int) -> object:
        event = self.event(event_id)
        envelopes.type_envelopes(request.user, event, **self.read())
        amounts = [envelope.amount for envelope in envelopes.envelopes_of(Figures(event))]
        return {"amounts": amounts}


class DrawsDue(View):
    @describe("List the envelopes that are won and not yet drawn", gives=DueSerializer(many=True))
    def get(self, request: Request, event_id: int) -> object:
        due = envelopes.draws_due(self.event(event_id))
        return [{"head": head, "by": by} for head, by in due.items()]


restore = entry_route(
    "Undo a player's elimination",
    corrections.restore,
    corrections.RESTORE_ENTRY,
    gives=EntrySerializer,
)
swap_with_winner = entry_route(
    "Make the runner-up the winner",
    winner_swap.swap_with_winner,
    winner_swap.SWAP_WINNER,
    SwapSerializer,
    gives=EntrySerializer,
)
draw = entry_route(
    "Draw one envelope that is due to this player",
    envelopes.draw_envelope,
    envelopes.DRAW_ENVELOPE,  # The desk and the floor both draw.
    DrawSerializer,
    gives=EnvelopeSerializer,
    creates=True,
)
