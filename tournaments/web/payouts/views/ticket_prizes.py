"""Settling a prize that is smaller than its ticket, in the console, the admin and the API."""

from django.http import HttpRequest
from rest_framework import serializers
from rest_framework.request import Request

from tournaments.models import Tournament
from tournaments.services.payouts.figures import Figures
from tournaments.services.play import ticket_prizes
from tournaments.web.core.actions import event_action
from tournaments.web.core.api.base import Money, Serializer, View, describe
from tournaments.web.core.forms import ActionForm, ShownField, TextField


class SettlingForm(ActionForm):
    way = TextField()
    seen = ShownField(required=False)


@event_action(ticket_prizes.SETTLE_TICKET_PRIZES)
def settle(request: HttpRequest, event: Tournament) -> str:
    ticket_prizes.settle_ticket_prizes(request.user, event, **SettlingForm(request.POST).read())
    return "The ticket prizes are settled."


class TicketShortfallSerializer(Serializer):
    first_place = serializers.IntegerField()
    last_place = serializers.IntegerField()
    amount = Money(help_text="What their prizes lack, together.")
    ways = serializers.ListField(child=serializers.CharField(), source="prizes_by_way")


class TicketPrizesSerializer(Serializer):
    ticket_places = serializers.IntegerField()
    ticket_value = Money()
    to_settle = TicketShortfallSerializer(
        allow_null=True, help_text="While this is not null, no prize is paid."
    )


class SettlingTicketPrizesSerializer(Serializer):
    way = serializers.ChoiceField(
        ticket_prizes.WAYS,
        help_text="Those places take `cash`, or the higher `prizes` or the `house` make them up.",
    )
    seen = serializers.IntegerField(
        required=False, help_text="Refused unless this is still the payouts’ `version`."
    )


class TicketPrizes(View):
    writes = ticket_prizes.SETTLE_TICKET_PRIZES

    @describe("The prizes that include a ticket", gives=TicketPrizesSerializer)
    def get(self, request: Request, event_id: int) -> object:
        return _as_they_stand(self.event(event_id))

    @describe(
        "Settle prizes that are smaller than their tickets",
        takes=SettlingTicketPrizesSerializer,
        gives=TicketPrizesSerializer,
    )
    def post(self, request: Request, event_id: int) -> object:
        event = self.event(event_id)
        ticket_prizes.settle_ticket_prizes(request.user, event, **self.read())
        return _as_they_stand(event)


def _as_they_stand(event: Tournament) -> dict[str, object]:
    return {
        "ticket_places": event.ticket_places if event.prize_ticket_value else 0,
        "ticket_value": event.prize_ticket_value,
        "to_settle": ticket_prizes.shortfall_of(Figures(event)),
    }
