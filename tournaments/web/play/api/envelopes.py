"""Mystery bounties."""

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from tournaments.models import Envelope
from tournaments.rules.limits import MAX_PLACES
from tournaments.services.payouts.figures import Figures
from tournaments.services.play import envelopes
from tournaments.services.play.envelopes import DRAW_ENVELOPE, TYPE_ENVELOPES
from tournaments.web.core.api.base import Id, Money, Serializer, View, describe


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
    writes = TYPE_ENVELOPES

    @describe(
        "List the envelopes: a projection until the draws begin",
        gives=EnvelopeSerializer(many=True),
    )
    def get(self, request: Request, event_id: int) -> Response:
        return self.answer_list(
            EnvelopeSerializer, envelopes.envelopes_of(Figures(self.event(event_id)))
        )

    @describe(
        "Type the envelopes’ amounts",
        takes=EnvelopeAmountsSerializer,
        gives=EnvelopeAmountsSerializer,
    )
    def put(self, request: Request, event_id: int) -> Response:
        event = self.event(event_id)
        envelopes.type_envelopes(request.user, event, **self.read(EnvelopeAmountsSerializer))
        amounts = [envelope.amount for envelope in envelopes.envelopes_of(Figures(event))]
        return self.answer(EnvelopeAmountsSerializer, {"amounts": amounts})


class DrawsDue(View):
    @describe("List the envelopes that are won and not yet drawn", gives=DueSerializer(many=True))
    def get(self, request: Request, event_id: int) -> Response:
        due = envelopes.draws_due(self.event(event_id))
        return self.answer_list(
            DueSerializer, [{"head": head, "by": by} for head, by in due.items()]
        )


class Draw(View):
    writes = DRAW_ENVELOPE  # The desk and the floor both draw.

    @describe(
        "Draw one envelope that is due to this player",
        takes=DrawSerializer,
        gives=EnvelopeSerializer,
        status=201,
    )
    def post(self, request: Request, entry_id: int) -> Response:
        envelope = envelopes.draw_envelope(
            request.user, self.entry(entry_id), **self.read(DrawSerializer)
        )
        return self.answer(EnvelopeSerializer, envelope, 201)
