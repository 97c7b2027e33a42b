"""One player's part in settling up, for their personal page."""

from collections import Counter
from typing import Any, NamedTuple

from django.db.models import F, Q, QuerySet

from tournaments.models import Method, NightResult, Payment, Player, Purchase, Tournament
from tournaments.models.cash import with_method
from tournaments.models.prepared import prepared
from tournaments.rules.transfers import HOUSE, Party
from tournaments.services.cash import netting
from tournaments.services.cash.settling import handle_of, host_of, plan_of, public_name_of
from tournaments.services.payouts.figures import Figures


class OwnTransfer(NamedTuple):
    outgoing: bool
    amount: int
    other: str  # the public name of the other party
    handle: str  # the payee's, and only for the player who has to pay them


class OwnSettlement(NamedTuple):
    balance: int  # positive when the player is owed money
    transfers: list[OwnTransfer]


def own_settlement(event: Tournament, player: Player) -> OwnSettlement:
    """What one player may be shown. There are no transfers until the event is over."""
    entries = event.entries.filter(Q(player=player) | Q(player__merged_into=player))
    records = {entry.player_id: entry for entry in entries}
    figures = Figures(event)
    nets = [netting.position_of(figures, entry).net for entry in records.values()]
    is_host = event.is_over and host_of(event) == player
    if not (is_host or (any(nets) and event.is_over)):
        return OwnSettlement(sum(nets), [])
    plan, own = plan_of(event), []
    parties: set[Party] = {HOUSE} if is_host else {player.pk}
    for payer, payee, amount in plan.transfers:
        if payer in parties:
            other = plan.player(payee)
            own.append(OwnTransfer(True, amount, public_name_of(other), handle_of(other)))
        if payee in parties:
            own.append(OwnTransfer(False, amount, public_name_of(plan.player(payer)), ""))
    return OwnSettlement(sum(-one.amount if one.outgoing else one.amount for one in own), own)


def events_to_settle(player: Player) -> list[Tournament]:
    """The events in which a player may owe or be owed something, the newest first."""
    unpaid: Counter[int] = Counter()
    for event_id, won in _won_by(player):
        unpaid[event_id] += won
    for payment in _paid_to(player):
        unpaid[payment.tournament_id] -= payment.paid_out
    ids = {*_owing_or_playing_in(player), *+unpaid, *-unpaid}
    return list(Tournament.objects.filter(pk__in=ids).order_by("-pk")) if ids else []


def _of_person(player_id: int) -> Q:
    return Q(entry__player=player_id) | Q(entry__player__merged_into=player_id)


@prepared
def _won_by(player_id: int) -> QuerySet[NightResult, Any]:
    results = NightResult.objects.filter(_of_person(player_id)).order_by()
    return results.values_list("entry__tournament", F("prize") + F("bounties"))


@prepared
def _paid_to(player_id: int) -> QuerySet[Payment]:
    return Payment.objects.in_force().winnings().filter(_of_person(player_id))


@prepared
def _owing_or_playing_in(player_id: int) -> QuerySet[Purchase, Any]:
    bought = with_method(Purchase.objects.not_voided().filter(_of_person(player_id)))
    owing = Q(paid_by=Method.OWED, price__gt=0) | Q(tournament__status=Tournament.Status.RUNNING)
    return bought.filter(owing).values_list("tournament", flat=True)
