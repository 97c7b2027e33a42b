from decimal import Decimal
from itertools import groupby
from operator import itemgetter

from tournaments.models import Purchase, Tournament
from tournaments.models.entries import COUNTED
from tournaments.rules.bounties import Bounties, Pot, replay
from tournaments.services.payouts.mystery import mystery_bounties


def bounties_of(tournament: Tournament) -> Bounties:
    """Heads and winnings by entry id. At the end, whoever is still in collects their own."""
    if not tournament.bounty:
        return Bounties()
    bought = tournament.purchases.not_voided().filter(
        kind__in=[Purchase.Kind.ENTRY, Purchase.Kind.REENTRY],
        entry__status__in=COUNTED,
        bounty__gt=0,
    )
    if tournament.mystery:
        return mystery_bounties(tournament, bought)
    bounties = replay(
        dict(bought.order_by().values_list("entry", "bounty")),
        knockouts_of(tournament),
        tournament.bounty_cash_percent if tournament.progressive else Decimal(100),
    )
    if tournament.is_over:
        bounties.collect_own()
    return bounties


def knockouts_of(tournament: Tournament) -> list[Pot]:
    """By entry id, in the order that they were recorded."""
    rows = tournament.eliminations.order_by("id", "knockouts__by").values_list(
        "entry", "knockouts__by"
    )
    return [(out, [by for _, by in pot if by]) for out, pot in groupby(rows, itemgetter(0))]
