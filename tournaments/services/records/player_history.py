"""What one person has played, spent and won."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Sum

from tournaments.models import Entry, Method, Payment, Player, Purchase, Tournament
from tournaments.services.cash.payments import with_method
from tournaments.services.payouts.figures import Figures
from tournaments.services.play.results import place_and_prize
from tournaments.services.players.player_records import records_of


@dataclass(frozen=True, kw_only=True)
class Money:
    currency: str
    spent: int  # without voids and comps, with what is still owed
    owes: int
    prize: int
    bounties: int
    paid: int

    @property
    def won(self) -> int:
        return self.prize + self.bounties

    @property
    def net(self) -> int:
        return self.won - self.spent

    @property
    def unpaid(self) -> int:
        return self.won - self.paid


@dataclass(frozen=True, kw_only=True)
class Played(Money):
    tournament: Tournament
    entry: Entry  # the last
    entries: int
    place: int | None
    players: int

    @property
    def date(self) -> datetime:
        event = self.tournament
        return event.started_at or event.starts_at or event.created_at


@dataclass(frozen=True, kw_only=True)
class Total(Money):
    events: int
    cashes: int


@dataclass(frozen=True)
class History:
    played: list[Played]  # the latest first
    totals: list[Total]  # one a currency: they are never converted


def history_of(player: Player) -> History:
    """A finished event that two merged records both played has a line for each."""
    records = list(records_of(player))
    runs: dict[tuple[int, int], list[Entry]] = defaultdict(list)
    for entry in Entry.objects.filter(player__in=records).select_related("tournament"):
        runs[entry.tournament_id, entry.player_id].append(entry)
    bought: dict[int, list[tuple[str, int]]] = defaultdict(list)
    purchases = with_method(Purchase.objects.not_voided().filter(entry__player__in=records))
    for entry_id, method, price in purchases.values_list("entry", "paid_by", "price"):
        bought[entry_id].append((method, price))
    paid: dict[int, int] = defaultdict(int)
    payments = Payment.objects.in_force().winnings().filter(entry__player__in=records).order_by()
    for entry_id, back, amount in payments.values_list("entry", "incoming").annotate(Sum("amount")):
        paid[entry_id] += -amount if back else amount
    played = [
        _played(run, [one for e in run for one in bought[e.pk]], sum(paid[e.pk] for e in run))
        for run in runs.values()
    ]
    played.sort(key=lambda one: (one.date, one.entry.pk), reverse=True)
    currencies = sorted({one.currency for one in played})
    return History(played, [_total([p for p in played if p.currency == c]) for c in currencies])


def _played(run: list[Entry], bought: list[tuple[str, int]], paid: int) -> Played:
    event = run[0].tournament
    figures = Figures(event)
    counted = [entry for entry in run if entry.status in {Entry.Status.ACTIVE, Entry.Status.OUT}]
    place, prize = place_and_prize(figures, counted[-1]) if counted else (None, 0)
    return Played(
        tournament=event,
        entry=([entry for entry in run if entry.status != Entry.Status.VOID] or run)[-1],
        entries=len(counted),
        place=place,
        players=figures.field.players,
        currency=event.currency,
        spent=sum(price for method, price in bought if method != Method.COMP),
        owes=sum(price for method, price in bought if method == Method.OWED),
        prize=0 if event.registration_open else prize,
        bounties=sum(figures.bounties.won[entry.pk] for entry in counted),
        paid=paid,
    )


def _total(played: list[Played]) -> Total:
    amounts: dict[str, Any] = {
        name: sum(getattr(one, name) for one in played)
        for name in ("spent", "owes", "prize", "bounties", "paid")
    }
    return Total(
        currency=played[0].currency,
        events=len({one.tournament.pk for one in played if one.entries}),
        cashes=sum(one.prize > 0 for one in played),
        **amounts,
    )
