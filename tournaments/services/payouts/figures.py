"""An event's figures, worked out from its stored rows."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from django.db.models import Count, QuerySet, Sum

from tournaments.models import Elimination, Entry, PayoutVersion, Purchase, Tournament, Venue
from tournaments.rules.bounties import Bounties
from tournaments.rules.money import format_count, format_money
from tournaments.rules.payouts import PayoutPlan, PayoutTable, payout_table
from tournaments.rules.pool import Pool, Split, work_out_pool
from tournaments.services.payouts.bounties import bounties_of
from tournaments.services.payouts.payout_plan import plan_of


@dataclass(frozen=True)
class Field:
    entries: int
    players: int
    left: int
    waiting: int

    @property
    def reentries(self) -> int:
        return self.entries - self.players


@dataclass(frozen=True)
class Sold:
    count: int = 0
    split: Split = Split()  # noqa: RUF009 (frozen)
    chips: int = 0

    def __add__(self, other: "Sold") -> "Sold":
        return Sold(self.count + other.count, self.split + other.split, self.chips + other.chips)

    def __neg__(self) -> "Sold":
        return Sold(-self.count, self.split * -1, -self.chips)


class Figures:
    """Each figure is read when first asked for and then kept: make a new one after a change."""

    def __init__(self, tournament: Tournament) -> None:
        self.tournament = tournament

    @cached_property
    def field(self) -> Field:
        rows = self.tournament.entries.order_by().values_list("status")
        counts = rows.annotate(total=Count("*"), again=Count("previous"))
        found = defaultdict(lambda: (0, 0), {status: (n, again) for status, n, again in counts})
        active, out = found[Entry.Status.ACTIVE], found[Entry.Status.OUT]
        entries = active[0] + out[0]
        players = entries - active[1] - out[1]
        return Field(entries, players, active[0], found[Entry.Status.WAITING][0])

    @cached_property
    def sales(self) -> dict[str, Sold]:
        """By kind, without voids and alternates."""
        event = self.tournament
        # Taking the few exceptions off the whole is far quicker than joining every purchase.
        sales = _by_kind(event.purchases.all())
        voided = Purchase.objects.filter(pk__in=event.voids.values("purchase"))
        held = Purchase.objects.not_voided().filter(entry__in=event.entries.waiting().values("pk"))
        for excluded in (voided, held):
            for kind, sold in _by_kind(excluded).items():
                sales[kind] += -sold
        return {kind: sales.get(kind, Sold()) for kind in Purchase.Kind.values}

    @cached_property
    def sold(self) -> Sold:
        return sum(self.sales.values(), Sold())

    @cached_property
    def bounties(self) -> Bounties:
        return bounties_of(self.tournament)

    @cached_property
    def _removed(self) -> list[int]:
        kinds = [Elimination.Kind.FORFEIT, Elimination.Kind.DISQUALIFIED]
        removed = self.tournament.eliminations.filter(kind__in=kinds)
        return list(removed.values_list("chips_removed", flat=True))

    @cached_property
    def chips_in_play(self) -> int:
        return max(self.sold.chips - sum(self._removed), 0)

    @property
    def average_stack(self) -> int:
        return self.chips_in_play // self.field.left if self.field.left else 0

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
        kept = self.tournament.donations.filter(reverses=None, reversal=None)
        return int(kept.aggregate(total=Sum("amount", default=0))["total"])

    @property
    def raised(self) -> int:
        return self.pool.charity + self.donated

    @cached_property
    def version(self) -> PayoutVersion | None:
        return self.tournament.payout_versions.last()

    @cached_property
    def locale(self) -> str:
        return Venue.objects.current().locale

    @cached_property
    def planned_table(self) -> PayoutTable:
        return self.table_by(plan_of(self.tournament))

    def table_by(self, plan: PayoutPlan) -> PayoutTable:
        """What a plan makes of the pool as it stands."""
        return payout_table(
            plan,
            pool=self.pool.prize_pool,
            entries=self.field.entries,
            players=self.field.players,
            buy_in=self.tournament.buy_in,
            currency=self.tournament.currency,
            locale=self.locale,
        )

    @cached_property
    def table(self) -> PayoutTable:
        """The table in force: a projection until registration closes, then the latest version."""
        if self.tournament.registration_open or self.version is None:
            return self.planned_table
        prizes = self.version.prizes
        return PayoutTable(
            prizes=prizes,
            warnings=tuple(self.version.warnings),
            unassigned=self.version.pool - sum(prizes),
            seats=self.version.seats,
        )

    @property
    def next_prize(self) -> int:
        """What the next player out wins by the table."""
        prizes, left = self.table.prizes, self.field.left
        return prizes[left - 1] if 0 < left <= len(prizes) else 0

    def count(self, number: int) -> str:
        return format_count(number, self.locale)

    def money(self, minor: int) -> str:
        return format_money(minor, self.tournament.currency, self.locale)


def _by_kind(purchases: QuerySet[Purchase]) -> dict[str, Sold]:
    sums = [Sum(name) for name in ("chips", "price", "fee", "bounty", "charity", "staff", "fund")]
    rows = purchases.order_by().values_list("kind").annotate(*sums, sold=Count("*"))
    return {kind: Sold(count, Split(*parts), chips) for kind, chips, *parts, count in rows}
