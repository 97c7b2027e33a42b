"""What each entry has won in bounties, and who is due a mystery bounty's envelope."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from decimal import Decimal
from itertools import groupby
from operator import itemgetter
from typing import Any

from tournaments.models import Elimination, Entry, Envelope, Knockout, Purchase, Tournament
from tournaments.models.entries import COUNTED
from tournaments.rules.bounties import Bought, Bounties, Pot, replay
from tournaments.rules.money import share_evenly
from tournaments.services.core.together import for_each
from tournaments.services.payouts.saves import chips_at_the_deal


def claims_of(event: Tournament) -> dict[int, list[int]]:
    """The entry ids that have won each head, by the head's entry id, earliest first.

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
        chips = chips_at_the_deal(event)
        most = max((chips.get(pk, 0) for pk in survivors), default=0)
        chip_leaders = sorted(pk for pk in survivors if chips.get(pk, 0) == most)
        for head in (pk for pk in heads if pk not in claims):
            claims[head] = [head] if head in survivors else chip_leaders
    return dict(claims)


def won_and_left(event: Tournament) -> tuple[list[tuple[int, list[int], int]], list[int]]:
    """The envelopes won, as (head, winners, amount) in order, and the amounts not yet drawn."""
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


def bounties_of(tournament: Tournament) -> Bounties:
    """Heads and winnings by entry id. At the end, whoever is still in collects their own."""
    if not tournament.bounty:
        return Bounties()
    if tournament.mystery:
        return mystery_bounties(tournament, lambda: sum(row[1] for row in _bought(tournament)))
    bounties = replay_knockouts(tournament)
    if tournament.is_over:
        bounties.collect_own()
    return bounties


def replay_knockouts(event: Tournament) -> Bounties:
    """What the knockouts have paid, before anyone who is still in collects their own bounty."""
    rows = _bought(event)
    return replay(
        [Bought(entry, bounty, moment) for entry, bounty, moment, _ in rows],
        _pots(event, rows),
        event.bounty_cash_percent if event.progressive else Decimal(100),
        for_anyone=event.bounty_for_anyone,
    )


def own_bounties(event: Tournament) -> Counter[int]:
    """By entry id, the part of the bounties won that is only the entry's own, handed back.

    What a progressive head gained from other heads was won from others, so it is no part of this.
    """
    if not event.bounty:
        return Counter()
    if event.mystery:
        drawn = won_and_left(event)[0] if event.envelopes_sealed else []
        return Counter({head: amount for head, by, amount in drawn if by == [head]})
    rows = _bought(event)
    pots = _pots(event, rows)
    # When every knockout is paid wholly in cash, a head is never more than was bought for it.
    plain = replay([Bought(entry, bounty, moment) for entry, bounty, moment, _ in rows], pots)
    own = Counter(plain.heads if event.is_over else {})
    for pot in pots:
        if pot.by is not None and plain.paid_to.get(pot.key) == []:
            own[pot.out] += plain.taken[pot.key]
    return own


def pots_of(event: Tournament) -> list[Pot]:
    """Every pot that put a player out and still counts, in the order that they were recorded."""
    return _pots(event, _bought(event))


def _pots(event: Tournament, bought: list[Any]) -> list[Pot]:
    pots = _rebought(bought)
    for (out, kind, revision), rows in groupby(_knockouts(event), itemgetter(0, 1, 2)):
        by = [row[3] for row in rows if row[3]]
        # Nobody knocks out a player who qualifies, so they keep their own head.
        is_forfeited = kind in {Elimination.Kind.FORFEIT, Elimination.Kind.DISQUALIFIED}
        # An elimination from release 1.1.0 has no revision, and came before any rebuy's bounty.
        pots.append(Pot(out, None if is_forfeited else by, revision or 1))
    return sorted(pots, key=lambda pot: pot.moment)


def rebought_knockouts(tournament: Tournament) -> list[Pot]:
    """The knockouts that stand although the player came back, as their rebuy held a new bounty."""
    return [pot for pot in _rebought(_bought(tournament)) if pot.by] if tournament.bounty else []


def _rebought(rows: list[Any]) -> list[Pot]:
    return [
        Pot(entry, knockout["by"], knockout["row"]["revision"] or 1, rebought=moment)
        for entry, _, moment, knockout in rows
        if knockout
    ]


@for_each
def _bought(events: list[Tournament]) -> Iterable[Any]:
    bought = Purchase.objects.not_voided().filter(
        tournament__in=events, entry__status__in=COUNTED, bounty__gt=0
    )
    columns = ("tournament", "entry", "bounty", "head_from", "knockout")
    return bought.order_by().values_list(*columns)


@for_each
def _knockouts(events: list[Tournament]) -> Iterable[Any]:
    rows = Elimination.objects.filter(tournament__in=events).order_by("id", "knockouts__by")
    return rows.values_list("tournament", "entry", "kind", "revision", "knockouts__by")
