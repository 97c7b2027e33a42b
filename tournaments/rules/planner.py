"""What an event would pay, worked out before anything is sold."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal

from tournaments.rules.errors import invalid
from tournaments.rules.limits import MAX_AMOUNT, MAX_ENTRIES, MAX_PLACES
from tournaments.rules.money import DEFAULT_LOCALE, format_count, format_money
from tournaments.rules.payouts import PayoutPlan, PayoutTable, check_plan, payout_table
from tournaments.rules.pool import Pool, Split, check_percent, check_split, work_out_pool


@dataclass(frozen=True)
class Scenario:
    entrants: int = 0
    reentries: int = 0
    entry: Split = field(default_factory=Split)
    addons: int = 0
    addon: Split = field(default_factory=Split)
    rake_percent: Decimal = Decimal(0)
    staff_percent: Decimal = Decimal(0)
    guarantee: int = 0
    added: int = 0
    pool: int | None = None  # given outright, in place of what is sold
    plan: PayoutPlan = field(default_factory=PayoutPlan)
    currency: str = "USD"
    locale: str = DEFAULT_LOCALE
    rebuys: int = 0
    rebuy: Split = field(default_factory=Split)
    expenses: int = 0
    from_fund: int = 0

    @property
    def entries(self) -> int:
        return self.entrants + self.reentries

    def with_plan(self, **changes: object) -> "Scenario":
        return replace(self, plan=replace(self.plan, **changes))  # type: ignore[arg-type]

    def with_field(self, entries: int) -> "Scenario":
        """Re-entries, extras and a given pool keep their proportion to the entries."""
        now = max(self.entries, 1)
        reentries = self.reentries * entries // now
        return replace(
            self,
            entrants=entries - reentries,
            reentries=reentries,
            addons=self.addons * entries // now,
            rebuys=self.rebuys * entries // now,
            pool=self.pool and self.pool * entries // now,
        )

    def pool_at(self, entries: int) -> Pool:
        if self.pool is not None:
            return work_out_pool(Split(self.pool), entries)
        return work_out_pool(
            self.entry * entries + self.addon * self.addons + self.rebuy * self.rebuys,
            entries,
            rake_percent=self.rake_percent,
            staff_percent=self.staff_percent,
            guarantee=self.guarantee,
            added=self.added,
            expenses=self.expenses,
            from_fund=self.from_fund,
        )


@dataclass(frozen=True)
class Forecast:
    scenario: Scenario
    pool: Pool
    table: PayoutTable

    @property
    def prizes(self) -> tuple[int, ...]:
        return self.table.prizes

    @property
    def average_cash(self) -> int:
        return sum(self.prizes) // len(self.prizes) if self.prizes else 0

    @property
    def entries_for_guarantee(self) -> int | None:
        """The entries that meet the guarantee. None if there is none, or no field meets it."""
        fields = range(MAX_AMOUNT)
        needed = bisect_left(fields, True, key=lambda size: not self.scenario.pool_at(size).overlay)
        return needed if self.scenario.guarantee and needed in fields else None

    @property
    def advice(self) -> tuple[str, ...]:
        """Remarks on a table that is valid, but that players may not like."""
        scenario = self.scenario
        stake = scenario.entry.price - scenario.entry.bounty
        if scenario.plan.mode == "satellite" or not self.prizes or self.prizes[-1] >= stake:
            return ()
        last = format_money(self.prizes[-1], scenario.currency, scenario.locale)
        return (
            f"The last prize, {last}, does not return the buy-in. Pay fewer places or set a "
            "minimum cash.",
        )


def forecast(scenario: Scenario) -> Forecast:
    pool = scenario.pool_at(scenario.entries)
    table = payout_table(
        scenario.plan,
        pool=pool.prize_pool,
        entries=scenario.entries,
        players=scenario.entrants or MAX_PLACES,
        buy_in=scenario.entry.price,
        currency=scenario.currency,
        locale=scenario.locale,
    )
    return Forecast(scenario, pool, table)


def compare(scenario: Scenario, fields: Sequence[int], shares: Sequence[Decimal]) -> list[Forecast]:
    """A forecast for each field size at each paid percentage, or by the plan if none is given."""
    variants = [scenario]
    if shares and scenario.plan.mode == "curve":
        by_share = scenario.with_plan(paid_places=None, paid_as_usual=False)
        variants = [by_share.with_plan(paid_percent=share) for share in shares]
    return [forecast(variant.with_field(size)) for size in fields for variant in variants]


def check_scenario(scenario: Scenario) -> None:
    check_plan(scenario.plan)
    check_percent(scenario.rake_percent, "rake_percent", "rake")
    check_percent(scenario.staff_percent, "staff_percent", "staff share")
    if scenario.entries > MAX_ENTRIES:
        most = format_count(MAX_ENTRIES, scenario.locale)
        raise invalid("entrants", f"Plan for at most {most} entries.")
    if scenario.reentries and not scenario.entrants:
        raise invalid("entrants", "Re-entries need entrants. Say how many players enter.")
    if scenario.pool is None:
        _check_sales(scenario)
    else:
        _check_given_pool(scenario)


def _check_sales(scenario: Scenario) -> None:
    if not scenario.entrants:
        raise invalid("entrants", "Give the number of entrants and the buy-in, or a prize pool.")
    check_split(scenario.entry, scenario.rake_percent, "buy_in")
    if scenario.addons and not scenario.addon.price:
        raise invalid("addon_price", "Add-ons need a price.")
    if scenario.rebuys and not scenario.rebuy.price:
        raise invalid("rebuy_price", "Rebuys need a price.")
    pool = scenario.pool_at(scenario.entries)
    if not pool.prize_pool:
        raise invalid("buy_in", "Nothing is left for prizes. Raise the buy-in or add a guarantee.")
    if pool.gross > MAX_AMOUNT:
        largest = format_money(MAX_AMOUNT, scenario.currency, scenario.locale)
        raise invalid("buy_in", f"An event can take at most {largest} in all.")


def _check_given_pool(scenario: Scenario) -> None:
    plan = scenario.plan
    if not scenario.pool:
        raise invalid("pool", "The prize pool must be above zero.")
    taken = scenario.rake_percent or scenario.staff_percent or scenario.entry.fee
    taken = taken or scenario.expenses
    if taken or scenario.addons or scenario.rebuys or scenario.guarantee or scenario.added:
        raise invalid(
            "pool",
            "A given prize pool is final. Leave it out, or leave out the rake, fee, shares, "
            "expenses, extras, added money and guarantee.",
        )
    by_field = plan.mode == "grid" or (plan.mode == "curve" and not plan.paid_places)
    if by_field and not scenario.entrants:
        raise invalid("paid", "Give the number of places paid, or the number of entrants.")
    if plan.min_cash_multiple and not scenario.entry.price:
        raise invalid("buy_in", "The minimum cash is a multiple of the buy-in, so give that too.")
