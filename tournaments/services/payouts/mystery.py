"""Who is due a mystery bounty's envelope, and what the drawn ones have won."""

from collections import defaultdict

from django.db.models import QuerySet, Sum

from tournaments.models import AgreedPrize, Entry, Knockout, Purchase, Tournament
from tournaments.rules.bounties import Bounties
from tournaments.rules.money import share_evenly


def claims_of(event: Tournament) -> dict[int, list[int]]:
    """By the id of each head that has been won, earliest first: the entries that share it.

    At the end, whoever is still in has their own, and the winner has any that were forfeited.
    """
    if not event.envelopes_sealed or event.cancelled:
        return {}
    claims: dict[int, list[int]] = defaultdict(list)
    knockouts = Knockout.objects.filter(
        elimination__tournament=event, elimination__entry__has_envelope=True
    )
    for head, by in knockouts.order_by("elimination", "by").values_list("elimination__entry", "by"):
        claims[head].append(by)
    if event.is_over:
        heads = dict(event.entries.filter(has_envelope=True).values_list("pk", "status"))
        survivors = [pk for pk, status in heads.items() if status == Entry.Status.ACTIVE]
        winners = _chip_leaders(event, survivors)
        for head in (pk for pk in heads if pk not in claims):
            claims[head] = [head] if head in survivors else winners
    return dict(claims)


def _chip_leaders(event: Tournament, survivors: list[int]) -> list[int]:
    shares = AgreedPrize.objects.filter(agreement__in=event.agreements.in_force())
    chips = dict(shares.order_by("agreement").values_list("entry", "chips"))
    most = max((chips.get(pk, 0) for pk in survivors), default=0)
    return sorted(pk for pk in survivors if chips.get(pk, 0) == most)


def won_and_left(event: Tournament) -> tuple[list[tuple[int, list[int], int]], list[int]]:
    """Sealed envelopes: (head, its winners, amount) in the order won, and the amounts left."""
    envelopes = list(event.envelopes.all())
    drawn = sorted((one for one in envelopes if one.drawn), key=lambda one: one.line or 0)
    won = [(one.head_id or 0, one.drawn_by, one.amount) for one in drawn]
    undrawn = [one.amount for one in envelopes if not one.drawn]
    if event.is_over and len(undrawn) == 1:
        # The last envelope needs no draw.
        taken = {head for head, *_ in won}
        won += [(h, by, undrawn.pop()) for h, by in claims_of(event).items() if h not in taken]
    return won, undrawn


def mystery_bounties(event: Tournament, bought: QuerySet[Purchase]) -> Bounties:
    if not event.envelopes_sealed or event.cancelled:
        return Bounties(in_envelopes=bought.aggregate(sum=Sum("bounty", default=0))["sum"])
    won, undrawn = won_and_left(event)
    bounties = Bounties(in_envelopes=sum(undrawn))
    for head, by, amount in won:
        bounties.taken[head] = amount
        bounties.won.update(dict(zip(by, share_evenly(amount, len(by)), strict=True)))
    return bounties
