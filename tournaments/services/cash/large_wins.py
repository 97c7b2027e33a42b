"""The accountant's list: the wins of a period that pass the venue's threshold.

No country's tax law is built in. The venue says how large a win must be, in each currency.
"""

from collections import Counter
from dataclasses import dataclass
from datetime import date
from typing import Any

from django.db.models import F, Q, QuerySet, Sum

from tournaments.models import NightResult, Payment, Player, Purchase, Tournament, Venue
from tournaments.models.purchases import TICKET
from tournaments.rules.errors import invalid
from tournaments.rules.money import check_currency, format_money
from tournaments.services.accounts.venue import current_venue
from tournaments.services.cash.takings import around_period, check_period, gaming_day
from tournaments.services.core import conversation, history
from tournaments.services.core.actions import Action
from tournaments.services.core.currencies import store_digits
from tournaments.services.core.roles import Actor, Duty, require
from tournaments.services.core.row_locks import locked
from tournaments.services.core.shown import refuse_unless_as_shown

SET_WIN_THRESHOLD = Action("win_threshold", Duty.DIRECT)

# An optional bounty is part of an entry's price, whenever it was bought.
_PART_OF_AN_ENTRY = {Purchase.Kind.ENTRY, Purchase.Kind.REENTRY, Purchase.Kind.LATE_BOUNTY}


@dataclass(frozen=True)
class Win:
    """What one player won in one event."""

    day: date  # the gaming day on which the event finished
    event_id: int
    event_name: str
    currency: str
    player: Player
    place: int
    prize: int  # with any seat or ticket at its face value
    bounties: int
    in_tickets: int  # how much of the prize was handed over as seats or tickets
    entry_price: int  # of the entry that won, with its fee and bounty
    extras_price: int  # of that entry's rebuys and add-ons, which are not taken off

    @property
    def net(self) -> int:
        return self.prize + self.bounties - self.entry_price


def thresholds() -> dict[str, int]:
    """By currency code, for every currency in use. It is 0 where the venue has set none."""
    venue = Venue.objects.current()
    used = Tournament.objects.order_by().values_list("currency", flat=True).distinct()
    codes = {venue.currency, *used, *venue.win_thresholds}
    return {code: venue.win_thresholds.get(code, 0) for code in sorted(codes)}


def set_threshold(actor: Actor, currency: str, amount: int) -> None:
    SET_WIN_THRESHOLD.check(actor)
    currency = check_currency(currency)
    if amount < 0:
        raise invalid("amount", "The threshold cannot be below zero.")
    with conversation.one_step():
        venue, _ = locked(Venue.objects.defer("logo")).get_or_create(pk=1)
        refuse_unless_as_shown(actor)
        above = format_money(amount, currency, venue.locale)
        conversation.tell(f"The list has the net wins above {above}.")
        if venue.win_thresholds.get(currency, 0) == amount:
            return
        store_digits(currency)
        venue.win_thresholds[currency] = amount
        venue.save(update_fields=["win_thresholds"])
        summary = f"Set the accountant’s list to wins above {above}"
        history.record(actor, None, SET_WIN_THRESHOLD, summary)


def large_wins(actor: Actor, first: date, last: date) -> list[Win]:
    """The wins above the threshold in events that finished on these gaming days, earliest first."""
    require(actor, Duty.DESK)
    check_period(first, last)
    venue, above = current_venue(), thresholds()
    events = Tournament.objects.filter(finished_at__range=around_period(first, last, venue))
    results = NightResult.objects.filter(night__tournament__in=events)
    results = results.alias(won=F("prize") + F("bounties"))
    # The price of the entry only lowers a win, so nothing smaller than this can pass.
    large = Q(pk=None)
    for currency, threshold in above.items():
        large |= Q(night__currency=currency, won__gt=threshold)
    results = results.filter(large)
    entry_prices, extras_prices = _prices(results)
    in_tickets = _paid_in_tickets(events)
    wins = []
    for row in _with_events(results):
        win = Win(
            day=gaming_day(row.finished_at, venue),
            event_id=row.event_id,
            event_name=row.event_name,
            currency=row.currency,
            player=row.player.merged_into or row.player,
            place=row.place,
            prize=row.prize,
            bounties=row.bounties,
            in_tickets=in_tickets[row.event_id, row.player_id],
            entry_price=entry_prices[row.entry_id],
            extras_price=extras_prices[row.entry_id],
        )
        if first <= win.day <= last and win.net > above[win.currency]:
            wins.append(win)
    return wins


def _with_events(results: QuerySet[NightResult]) -> QuerySet[Any]:
    """Whole events are not loaded, as a year can have thousands of wins."""
    rows = results.select_related("player__merged_into").annotate(
        event_id=F("night__tournament"),
        event_name=F("night__tournament__name"),
        finished_at=F("night__tournament__finished_at"),
        currency=F("night__currency"),
    )
    return rows.order_by("finished_at", "event_id", "place", "pk")


def _prices(results: QuerySet[NightResult]) -> tuple[Counter[int], Counter[int]]:
    """By entry id, what the entry itself cost, and what was bought for it afterwards."""
    entries: Counter[int] = Counter()
    extras: Counter[int] = Counter()
    bought = Purchase.objects.not_voided().filter(entry__in=results.values("entry")).order_by()
    for entry_id, kind, price in bought.values_list("entry", "kind").annotate(Sum("price")):
        (entries if kind in _PART_OF_AN_ENTRY else extras)[entry_id] += int(price)
    return entries, extras


def _paid_in_tickets(events: QuerySet[Tournament]) -> Counter[tuple[int, int]]:
    """By event id and player id."""
    paid: Counter[tuple[int, int]] = Counter()
    rows = Payment.objects.in_force().filter(tournament__in=events, method=TICKET)
    columns = ("tournament", "entry__player", "incoming", "amount")
    for event_id, player_id, incoming, amount in rows.winnings().values_list(*columns):
        paid[event_id, player_id] += -amount if incoming else amount
    return paid
