"""An event's figures, worked out from its stored rows."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import Count, Max, QuerySet, Sum

from tournaments.models import (
    Bag,
    Donation,
    Elimination,
    Entry,
    Flight,
    PayoutVersion,
    Purchase,
    Tournament,
    Void,
)
from tournaments.models.entries import COUNTED
from tournaments.models.prepared import prepared
from tournaments.rules.bounties import Bounties
from tournaments.rules.money import format_count, format_money
from tournaments.rules.payouts import PayoutPlan, PayoutTable
from tournaments.rules.pool import Pool, Split, work_out_pool
from tournaments.services.accounts.venue import current_venue
from tournaments.services.core.together import for_each, once, total
from tournaments.services.payouts.bounties import bounties_of
from tournaments.services.payouts.paid_bags import table_after_bags, warning_of_unpaid_bags
from tournaments.services.payouts.payout_plan import plan_of


@dataclass(frozen=True)
class Field:
    entries: int
    players: int
    left: int
    waiting: int
    bagged: int = 0  # of those left
    qualified: int = 0  # who have reached a milestone satellite's target, and are not among them

    @property
    def reentries(self) -> int:
        return self.entries - self.players

    @property
    def playing(self) -> int:
        return self.left - self.bagged


@dataclass(frozen=True)
class Sold:
    count: int = 0
    split: Split = Split()  # noqa: RUF009 (frozen)
    chips: int = 0

    def __add__(self, other: "Sold") -> "Sold":
        return Sold(self.count + other.count, self.split + other.split, self.chips + other.chips)

    def __neg__(self) -> "Sold":
        return Sold(-self.count, self.split * -1, -self.chips)


class _Tally(NamedTuple):
    status: str
    playing_in: int
    flight: int
    total: int
    again: int  # of those, the re-entries


class Figures:
    """An event's figures. Each is cached when first read, so make a new object after a change."""

    def __init__(self, tournament: Tournament, flight: Flight | None = None) -> None:
        self.tournament, self._flight = tournament, flight

    @property
    def flight(self) -> Flight:
        """The flight of `flight_field` and `average_stack`: the one given, or the current one."""
        return self._flight or self.tournament.current_flight

    @cached_property
    def _tallies(self) -> list[_Tally]:
        return [_Tally(*row) for row in _entries_tallied(self.tournament)]

    def entries_with(self, status: str) -> int:
        return sum(row.total for row in self._tallies if row.status == status)

    @cached_property
    def field(self) -> Field:
        """The whole event's field. Until flights merge, a player counts for each bag or seat."""
        having: Counter[str] = Counter()
        for row in self._tallies:
            having[row.status] += row.total
        bagged, players = having[Entry.Status.BAGGED], total(_players_counted(self.tournament))
        return Field(
            entries=sum(having[status] for status in COUNTED),
            players=players,
            left=having[Entry.Status.ACTIVE] + bagged,
            waiting=having[Entry.Status.WAITING],
            bagged=bagged,
            qualified=having[Entry.Status.QUALIFIED],
        )

    def field_of(self, flight: Flight) -> Field:
        """One flight's field. A later day has the event's entries, but only its own players."""
        if flight.awaits_draw:
            bags = len(self._best_bags)
            return Field(self.field.entries, bags, bags, 0, bags)
        having: Counter[str] = Counter()
        entered = again = 0
        for row in self._tallies:
            having[row.status] += row.total * (row.playing_in == flight.pk)
            if row.flight == flight.pk and row.status in COUNTED:
                entered, again = entered + row.total, again + row.again
        came = 0 if self.tournament.cancelled else flight.players_brought + entered
        left = came - having[Entry.Status.OUT] - having[Entry.Status.QUALIFIED]
        return Field(
            entries=entered if flight.day == 1 else self.field.entries,
            players=came - again,
            left=left,
            waiting=having[Entry.Status.WAITING],
            bagged=left - having[Entry.Status.ACTIVE],
            qualified=having[Entry.Status.QUALIFIED],
        )

    @cached_property
    def flight_field(self) -> Field:
        return self.field_of(self.flight)

    @cached_property
    def _best_bags(self) -> list[int]:
        """The stacks that would go forward if the next day were drawn now."""
        event = self.tournament
        bags = Bag.objects.filter(flight__tournament=event, flight__day=event.current_day)
        best = bags.order_by().values("entry__player").annotate(best=Max("chips"))
        return [] if event.cancelled else [row["best"] for row in best]

    @cached_property
    def _sales(self) -> dict[tuple[int, str], Sold]:
        """The sales by flight and kind, without voids and alternates."""
        # Taking the few exceptions off the whole is far quicker than joining every purchase.
        sales = _by_flight_and_kind(_all_sales(self.tournament))
        for excluded in (_by_flight_and_kind(_voided_sales(self.tournament)), self._held):
            for key, sold in excluded.items():
                sales[key] += -sold
        return sales

    @cached_property
    def _held(self) -> dict[tuple[int, str], Sold]:
        if not self.entries_with(Entry.Status.WAITING):
            return {}
        return _by_flight_and_kind(_sales_to_alternates(self.tournament))

    @property
    def held_for_alternates(self) -> int:
        return sum(sold.split.price for sold in self._held.values())

    @cached_property
    def sales(self) -> dict[str, Sold]:
        """The sales by kind, without voids and alternates."""
        sales = dict.fromkeys(Purchase.Kind.values, Sold())
        for (_, kind), sold in self._sales.items():
            sales[kind] += sold
        return sales

    def sold_in(self, flight: Flight) -> Sold:
        return sum((sold for (pk, _), sold in self._sales.items() if pk == flight.pk), Sold())

    @cached_property
    def sold(self) -> Sold:
        return sum(self.sales.values(), Sold())

    @cached_property
    def bounties(self) -> Bounties:
        return bounties_of(self.tournament)

    @cached_property
    def _removed(self) -> list[tuple[int, int]]:
        return _chips_removed(self.tournament)

    def chips_of(self, flight: Flight) -> int:
        """The chips that this flight's stacks and bags should add up to."""
        if flight.awaits_draw:
            return sum(self._best_bags)
        brought = 0 if self.tournament.cancelled else flight.chips_brought
        removed = sum(chips for pk, chips in self._removed if pk == flight.pk)
        return max(brought + self.sold_in(flight).chips - removed, 0)

    @cached_property
    def chips_in_play(self) -> int:
        event = self.tournament
        return sum(self.chips_of(one) for one in event.flight_list if one.day == event.current_day)

    @property
    def average_stack(self) -> int:
        left = self.flight_field.left
        return self.chips_of(self.flight) // left if left else 0

    @cached_property
    def pool(self) -> Pool:
        event = self.tournament
        return work_out_pool(
            self.sold.split,
            self.field.entries,
            rake_percent=event.rake_percent,
            staff_percent=event.staff_percent,
            guarantee=0 if event.cancelled else event.guarantee,
            added=0 if event.cancelled else event.added_money,
            expenses=event.total_expenses,
            from_fund=0 if event.cancelled else event.from_fund,
            forfeited_bounties=self.bounties.forfeited if event.bounty and self._removed else 0,
        )

    @cached_property
    def donated(self) -> int:
        """Donations and raffle sales, less those that were undone."""
        return total(_donated(self.tournament))

    @property
    def raised(self) -> int:
        return self.pool.charity + self.donated

    @cached_property
    def version(self) -> PayoutVersion | None:
        return next((version for (version,) in _last_version(self.tournament)), None)

    @cached_property
    def locale(self) -> str:
        return once(current_venue).locale

    @cached_property
    def plan(self) -> PayoutPlan:
        return plan_of(self.tournament)

    @cached_property
    def planned_table(self) -> PayoutTable:
        return self.table_by(self.plan)

    def table_by(self, plan: PayoutPlan) -> PayoutTable:
        """What a plan makes of the pool as it stands."""
        return table_after_bags(self, plan)

    @cached_property
    def table(self) -> PayoutTable:
        """The table in force: a projection until registration closes, then the latest version."""
        return warning_of_unpaid_bags(self, self._table_in_force())

    def _table_in_force(self) -> PayoutTable:
        if self.tournament.registration_open or self.version is None:
            return self.planned_table
        prizes = self.version.prizes
        return PayoutTable(
            prizes=prizes,
            warnings=tuple(self.version.warnings),
            unassigned=self.version.pool - self.version.for_bags - sum(prizes),
            seats=self.version.seats,
            for_bags=self.version.for_bags,
        )

    @property
    def qualified(self) -> int:
        """How many have reached a milestone satellite's target. They hold the best places."""
        return self.entries_with(Entry.Status.QUALIFIED)

    @property
    def seats_left(self) -> int:
        return max(self.table.seats - self.qualified, 0)

    @property
    def next_place(self) -> int:
        """The place of the next player out."""
        return self.qualified + self.field.left

    @property
    def next_prize(self) -> int:
        """What the next player out wins by the table."""
        prizes, place = self.table.prizes, self.next_place
        return prizes[place - 1] if 0 < place <= len(prizes) else 0

    def count(self, number: int) -> str:
        return format_count(number, self.locale)

    def money(self, minor: int) -> str:
        return format_money(minor, self.tournament.currency, self.locale)


@for_each
@prepared
def _entries_tallied(events: list[int]) -> QuerySet[Any, Any]:
    entries = Entry.objects.filter(tournament__in=events).order_by()
    groups = entries.values_list("tournament", "status", "playing_in", "flight")
    return groups.annotate(total=Count("*"), again=Count("previous"))


@for_each
@prepared
def _players_counted(events: list[int]) -> QuerySet[Any, Any]:
    entries = Entry.objects.counted().filter(tournament__in=events).order_by()
    return entries.values_list("tournament").annotate(Count("player", distinct=True))


@for_each
@prepared
def _all_sales(events: list[int]) -> QuerySet[Any, Any]:
    return _summed(Purchase.objects.filter(tournament__in=events))


@for_each
@prepared
def _voided_sales(events: list[int]) -> QuerySet[Any, Any]:
    voids = Void.objects.filter(tournament__in=events)
    return _summed(Purchase.objects.filter(pk__in=voids.values("purchase")))


@for_each
def _sales_to_alternates(events: list[Tournament]) -> Iterable[Any]:
    waiting = Entry.objects.waiting().filter(tournament__in=events)
    return _summed(Purchase.objects.not_voided().filter(entry__in=waiting.values("pk")))


def _summed(purchases: QuerySet[Purchase]) -> QuerySet[Any, Any]:
    sums = [Sum(name) for name in ("chips", "price", "fee", "bounty", "charity", "staff", "fund")]
    groups = purchases.order_by().values_list("tournament", "flight", "kind")
    return groups.annotate(*sums, sold=Count("*"))


def _by_flight_and_kind(rows: list[Any]) -> dict[tuple[int, str], Sold]:
    return {
        (flight, kind): Sold(count, Split(*parts), chips)
        for flight, kind, chips, *parts, count in rows
    }


@for_each
@prepared
def _chips_removed(events: list[int]) -> QuerySet[Any, Any]:
    kinds = [Elimination.Kind.FORFEIT, Elimination.Kind.DISQUALIFIED, Elimination.Kind.QUALIFIED]
    removed = Elimination.objects.filter(tournament__in=events, kind__in=kinds)
    return removed.values_list("tournament", "hand__flight", "chips_removed")


@for_each
def _donated(events: list[Tournament]) -> Iterable[Any]:
    kept = Donation.objects.filter(tournament__in=events, reverses=None, reversal=None)
    return kept.order_by().values_list("tournament").annotate(Sum("amount"))


@for_each
def _last_version(events: list[Tournament]) -> Iterable[Any]:
    versions = PayoutVersion.objects.filter(tournament__in=events).order_by()
    # Versions are numbered in the order of their ids.
    last = versions.values("tournament").annotate(last=Max("pk")).values("last")
    found = PayoutVersion.objects.filter(pk__in=last).order_by()
    return [(version.tournament_id, version) for version in found]
