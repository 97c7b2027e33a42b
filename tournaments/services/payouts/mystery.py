"""Who is due a mystery bounty's envelope, and what the drawn ones have won."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

from tournaments.models import Entry, Envelope, Knockout, Tournament
from tournaments.rules.bounties import Bounties
from tournaments.rules.money import share_evenly
from tournaments.services.core.together import for_each
from tournaments.services.payouts.saves import chips_at_the_deal


def claims_of(event: Tournament) -> dict[int, list[int]]:
    """By the id of each head that has been won, earliest first: the entries that share it.

    At the end, whoever is still in has their own, and the winner has any that were forfeited.
    """
    if not event.envelopes_sealed or event.cancelled:
        return {}
    claims: dict[int, list[int]] = defaultdict(list)
    for head, by in _heads_won(event):
        claims[head].append(by)
    if event.is_over:
        heads = dict(_heads(event))
        survivors = [pk for pk, status in heads.items() if status == Entry.Status.ACTIVE]
        winners = _chip_leaders(event, survivors)
        for head in (pk for pk in heads if pk not in claims):
            claims[head] = [head] if head in survivors else winners
    return dict(claims)


def _chip_leaders(event: Tournament, survivors: list[int]) -> list[int]:
    chips = chips_at_the_deal(event)
    most = max((chips.get(pk, 0) for pk in survivors), default=0)
    return sorted(pk for pk in survivors if chips.get(pk, 0) == most)


def won_and_left(event: Tournament) -> tuple[list[tuple[int, list[int], int]], list[int]]:
    """Sealed envelopes: (head, its winners, amount) in the order won, and the amounts left."""
    envelopes = [envelope for (envelope,) in _envelopes(event)]
    drawn = sorted((one for one in envelopes if one.drawn), key=lambda one: one.line or 0)
    won = [(one.head_id or 0, one.drawn_by, one.amount) for one in drawn]
    undrawn = [one.amount for one in envelopes if not one.drawn]
    if event.is_over and len(undrawn) == 1:
        # The last envelope needs no draw.
        taken = {head for head, *_ in won}
        won += [(h, by, undrawn.pop()) for h, by in claims_of(event).items() if h not in taken]
    return won, undrawn


def mystery_bounties(event: Tournament, bought: Callable[[], int]) -> Bounties:
    if not event.envelopes_sealed or event.cancelled:
        return Bounties(in_envelopes=bought())
    won, undrawn = won_and_left(event)
    bounties = Bounties(in_envelopes=sum(undrawn))
    for head, by, amount in won:
        bounties.taken[head, 0] = amount
        bounties.won.update(dict(zip(by, share_evenly(amount, len(by)), strict=True)))
    return bounties


@for_each
def _heads_won(events: list[Tournament]) -> Iterable[Any]:
    knockouts = Knockout.objects.filter(
        elimination__tournament__in=events, elimination__entry__has_envelope=True
    )
    return knockouts.order_by("elimination", "by").values_list(
        "elimination__tournament", "elimination__entry", "by"
    )


@for_each
def _heads(events: list[Tournament]) -> Iterable[Any]:
    heads = Entry.objects.filter(tournament__in=events, has_envelope=True)
    return heads.values_list("tournament", "pk", "status")


@for_each
def _envelopes(events: list[Tournament]) -> Iterable[Any]:
    return [(one.tournament_id, one) for one in Envelope.objects.filter(tournament__in=events)]
