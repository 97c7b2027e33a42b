from collections.abc import Iterable
from decimal import Decimal
from itertools import groupby
from operator import itemgetter
from typing import Any

from tournaments.models import Elimination, Purchase, Tournament
from tournaments.models.entries import COUNTED
from tournaments.rules.bounties import Bought, Bounties, Pot, replay
from tournaments.services.core.together import for_each
from tournaments.services.payouts.mystery import mystery_bounties


def bounties_of(tournament: Tournament) -> Bounties:
    """Heads and winnings by entry id. At the end, whoever is still in collects their own."""
    if not tournament.bounty:
        return Bounties()
    if tournament.mystery:
        return mystery_bounties(tournament, lambda: sum(row[1] for row in _bought(tournament)))
    rows = _bought(tournament)
    bounties = replay(
        [Bought(entry, bounty, moment) for entry, bounty, moment, _ in rows],
        [*_rebought(rows), *knockouts_of(tournament)],
        tournament.bounty_cash_percent if tournament.progressive else Decimal(100),
    )
    if tournament.is_over:
        bounties.collect_own()
    return bounties


def knockouts_of(tournament: Tournament) -> list[Pot]:
    """By entry id, in the order that they were recorded."""
    pots = []
    for (out, kind, revision), rows in groupby(_knockouts(tournament), itemgetter(0, 1, 2)):
        by = [row[3] for row in rows if row[3]]
        # An elimination from release 1.1.0 has no revision, and came before any rebuy's bounty.
        pots.append(Pot(out, by if kind == Elimination.Kind.KNOCKOUT else None, revision or 1))
    return pots


def rebought_knockouts(tournament: Tournament) -> list[Pot]:
    """The knockouts that stand although the player came back, as their rebuy held a new bounty."""
    return _rebought(_bought(tournament)) if tournament.bounty else []


def _rebought(rows: list[Any]) -> list[Pot]:
    return [Pot(entry, by, moment, rebought=True) for entry, _, moment, by in rows if by]


@for_each
def _bought(events: list[Tournament]) -> Iterable[Any]:
    bought = Purchase.objects.not_voided().filter(
        tournament__in=events, entry__status__in=COUNTED, bounty__gt=0
    )
    columns = ("tournament", "entry", "bounty", "head_from", "knocked_out_by")
    return bought.order_by().values_list(*columns)


@for_each
def _knockouts(events: list[Tournament]) -> Iterable[Any]:
    rows = Elimination.objects.filter(tournament__in=events).order_by("id", "knockouts__by")
    return rows.values_list("tournament", "entry", "kind", "revision", "knockouts__by")
