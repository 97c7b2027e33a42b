from collections.abc import Iterable
from decimal import Decimal
from itertools import groupby
from operator import itemgetter
from typing import Any

from tournaments.models import Elimination, Purchase, Tournament
from tournaments.models.entries import COUNTED
from tournaments.rules.bounties import Bounties, Pot, replay
from tournaments.services.core.together import for_each
from tournaments.services.payouts.mystery import mystery_bounties


def bounties_of(tournament: Tournament) -> Bounties:
    """Heads and winnings by entry id. At the end, whoever is still in collects their own."""
    if not tournament.bounty:
        return Bounties()
    if tournament.mystery:
        return mystery_bounties(tournament, lambda: sum(b for _, b in _bought(tournament)))
    bounties = replay(
        dict(_bought(tournament)),
        knockouts_of(tournament),
        tournament.bounty_cash_percent if tournament.progressive else Decimal(100),
    )
    if tournament.is_over:
        bounties.collect_own()
    return bounties


def knockouts_of(tournament: Tournament) -> list[Pot]:
    """By entry id, in the order that they were recorded."""
    rows = _knockouts(tournament)
    return [(out, [by for _, by in pot if by]) for out, pot in groupby(rows, itemgetter(0))]


@for_each
def _bought(events: list[Tournament]) -> Iterable[Any]:
    bought = Purchase.objects.not_voided().filter(
        tournament__in=events,
        kind__in=[Purchase.Kind.ENTRY, Purchase.Kind.REENTRY],
        entry__status__in=COUNTED,
        bounty__gt=0,
    )
    return bought.order_by().values_list("tournament", "entry", "bounty")


@for_each
def _knockouts(events: list[Tournament]) -> Iterable[Any]:
    rows = Elimination.objects.filter(tournament__in=events).order_by("id", "knockouts__by")
    return rows.values_list("tournament", "entry", "knockouts__by")
