"""Applies a plan to a pool. It runs at every registration, so it warns and never refuses."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal

from tournaments.rules.limits import MAX_PLACES
from tournaments.rules.money import DEFAULT_LOCALE, format_money, share_evenly
from tournaments.rules.names import counted
from tournaments.rules.payouts.curves import Ladder, named_curve, pinned_curve
from tournaments.rules.payouts.plan import PayoutPlan, band_for
from tournaments.rules.payouts.rounding import Terms, round_ladder, round_shares, units_from


@dataclass(frozen=True)
class PayoutTable:
    prizes: tuple[int, ...]
    warnings: tuple[str, ...] = ()
    unassigned: int = 0  # the pool less the prizes: only typed amounts can miss it
    seats: int = 0
    for_bags: int = 0  # what surrendered bags win, which came out of the pool first


def payout_table(
    plan: PayoutPlan,
    *,
    pool: int,
    entries: int,
    players: int,
    buy_in: int,
    currency: str,
    locale: str = DEFAULT_LOCALE,
) -> PayoutTable:
    if pool <= 0:
        return PayoutTable(())
    draft = _Draft(plan, pool, entries, players, buy_in, currency, locale)
    seats = 0
    if plan.mode == "satellite":
        prizes, seats = draft.satellite()
    elif plan.mode == "amounts":
        prizes = draft.typed_amounts()
    else:
        prizes = draft.shared_out()
    draft.warn_of_ignored_pins()
    if prizes[0] < (plan.min_first_prize or 0):
        prizes = draft.with_least_first(prizes)
    return PayoutTable(tuple(prizes), tuple(draft.warnings), pool - sum(prizes), seats)


@dataclass
class _Draft:
    plan: PayoutPlan
    pool: int
    entries: int
    players: int
    buy_in: int
    currency: str
    locale: str
    warnings: list[str] = field(default_factory=list)
    exact: list[float] = field(default_factory=list)  # each place's amount before rounding
    unit_used: int = 0
    starts_at_second: bool = False

    def money(self, amount: int) -> str:
        return format_money(amount, self.currency, self.locale)

    @property
    def min_cash(self) -> int:
        return self.plan.min_cash(self.buy_in)

    @property
    def field_size(self) -> int:
        return self.players if self.plan.paid_of_players else self.entries

    def satellite(self) -> tuple[list[int], int]:
        value = self.plan.seat_value
        seats, rest = divmod(self.pool, value)
        room = min(max(self.players, 1), MAX_PLACES)
        if seats + bool(rest) > room:
            self.warnings.append(
                f"The pool buys {counted(seats, 'seat')} at {self.money(value)}, but only "
                f"{counted(room, 'place')} can be paid. What is left over is shared equally."
            )
            return share_evenly(self.pool, room), room
        if not seats:
            self.warnings.append(
                f"The pool is {self.money(value - rest)} short of one seat, so first takes it as "
                "cash. Add a guarantee to award a seat."
            )
        return [value] * seats + [rest] * bool(rest), seats

    def typed_amounts(self) -> list[int]:
        prizes = list(self.plan.amounts)
        typed = sum(prizes)
        places = self.within_field(len(prizes))
        if places < len(prizes):
            kept = sum(prizes[:places])
            prizes = [amount * typed // kept for amount in prizes[:places]]
            prizes[0] += typed - sum(prizes)
        if typed != self.pool:
            gap = self.money(abs(self.pool - typed))
            self.warnings.append(
                f"The typed prizes come to {self.money(typed)}, which is {gap} "
                f"{'less' if typed < self.pool else 'more'} than the pool of "
                f"{self.money(self.pool)}. Change them to match it before any deal or payment."
            )
        if prizes[-1] < self.min_cash:
            self.warnings.append(
                f"The last typed prize is under the minimum cash of {self.money(self.min_cash)}. "
                "Raise it, or lower the minimum."
            )
        return prizes

    def shared_out(self) -> list[int]:
        shares = self.shares()
        places = self.within_field(len(shares) or self.places_wanted())
        if places > self.pool:
            self.warnings.append(
                f"A pool of {self.money(self.pool)} is too small for {places:,} places, so it "
                f"pays {self.pool:,}. Pay fewer places."
            )
            places = self.pool
        terms = Terms(self.pool, places, self.funded_minimum(places))
        if self.plan.mode in ("curve", "weights"):
            terms = self.pinned(terms)
        if places == 1:
            return [self.pool]
        if places == 2 and terms.first:
            return [terms.first, self.pool - terms.first]
        if self.plan.mode in ("percentages", "grid"):
            return self.by_percent(Ladder.of_shares(shares[:places]), terms)
        terms, is_curve = self.on_a_unit(terms), self.plan.mode == "curve"
        if is_curve:
            ladder = self.curve(terms)
        else:
            ladder = self.weighted(Ladder.of_shares(shares[:places]), terms)
        self.exact = ladder.by_place()
        return round_ladder(ladder, terms, hold_first=is_curve)

    def warn_of_ignored_pins(self) -> None:
        pins = {"first": self.plan.first_prize, "last": self.plan.last_prize}
        for which, prize in pins.items():
            if prize and self.plan.mode not in ("curve", "weights"):
                self.warnings.append(
                    f"The {which} prize is pinned at {self.money(prize)}, but only a curve or "
                    "weights can be pinned, so that is ignored. Clear the pin."
                )

    def with_least_first(self, prizes: list[int]) -> list[int]:
        """First is raised, and the other places share the rest in their unrounded proportions."""
        least, total = self.plan.min_first_prize or 0, sum(prizes)
        if self.plan.mode == "satellite":
            self.warnings.append(
                f"A satellite pays equal seats, so first prize is not raised to "
                f"{self.money(least)}. Clear that minimum."
            )
            return prizes
        if total <= least:
            if total < least:
                self.warnings.append(
                    f"First prize takes all {self.money(total)}, which is still under its minimum "
                    f"of {self.money(least)}. Guarantee that much to make sure of it."
                )
            return [total]
        rest = self.below_first(total - least, self.exact[1:] or prizes[1:])
        floor = self.plan.last_prize if self.plan.mode in ("curve", "weights") else None
        if rest[-1] < min(floor or self.min_cash, prizes[-1]):
            self.warnings.append(
                f"With first prize raised to {self.money(least)}, the last falls to "
                f"{self.money(rest[-1])}. Pay fewer places, or lower one of the two."
            )
        # Where the top shares are close, the odd money can lift second above first.
        return sorted([total - sum(rest), *rest], reverse=True)

    def below_first(self, pool: int, shares: Sequence[float]) -> list[int]:
        """Shares out what a raised first prize leaves. Second gets odd money, up to one unit."""
        unit = self.plan.unit
        plan = PayoutPlan(
            mode="percentages",
            percentages=tuple(map(Decimal, filter(None, shares))),
            min_cash_multiple=self.plan.min_cash_multiple,
            unit=unit,
        )
        others = replace(self, plan=plan, pool=pool, warnings=[], exact=[], starts_at_second=True)
        prizes = others.shared_out()
        if not others.exact:
            return prizes
        if others.unit_used < (self.unit_used or unit):
            self.warn_of_finer_unit(others.unit_used)
        tied = others.exact.count(others.exact[0])
        most = max(math.ceil(others.exact[0] / unit) * unit, *prizes[tied : tied + 1], 0)
        if prizes[0] > others.exact[0] + unit:
            prizes[:tied] = [min(prize, most) for prize in prizes[:tied]]
        return prizes

    def shares(self) -> list[Decimal]:
        if self.plan.mode == "curve":
            return []
        if self.plan.mode != "grid":
            return list(self.plan.weights if self.plan.mode == "weights" else self.plan.percentages)
        band = band_for(self.plan.grid, self.field_size)
        if self.field_size and not band.entries_from <= self.field_size <= band.entries_to:
            self.warnings.append(
                f"The grid has no table for a field of {self.field_size:,}, so the one for "
                f"{band.label} is used. Extend it or use a curve."
            )
        return band.percentages

    def places_wanted(self) -> int:
        if self.plan.paid_places:
            return self.plan.paid_places
        places = self.plan.places_by_share(self.field_size, self.players)
        if places > MAX_PLACES:
            self.warnings.append(f"At most {MAX_PLACES:,} places are paid. Lower the percentage.")
        return min(places, MAX_PLACES)

    def within_field(self, places: int) -> int:
        room = max(self.players, 1)
        if places > room:
            self.warnings.append(
                f"{places:,} places are to be paid, but with {counted(self.players, 'player')} "
                f"the pool goes to {counted(room, 'place')}. Pay fewer unless more will enter."
            )
        return min(places, room)

    def funded_minimum(self, places: int) -> int:
        minimum = self.min_cash
        if minimum * places <= self.pool:
            return max(minimum, 1)
        self.warnings.append(
            f"The pool can fund a minimum cash of {self.money(minimum)} for "
            f"{counted(self.pool // minimum, 'place')}, not {places:,}, so it is not applied. "
            "Pay fewer places or lower the minimum cash."
        )
        return 1

    def pinned(self, terms: Terms) -> Terms:
        pool, others = self.pool, terms.places - 1
        if first := self.plan.first_prize:
            low, high = -(-pool // terms.places), pool - others * terms.minimum
            if self.pin_fits("first", first, low, high, terms.places):
                terms = replace(terms, first=first)
        if last := self.plan.last_prize:
            low, high = terms.minimum if others else pool, pool // terms.places
            if terms.first and others:
                low = max(low, pool - others * terms.first)
                high = (pool - terms.first) // others
            if self.pin_fits("last", last, low, high, terms.places):
                terms = replace(terms, last=last)
        return terms

    def pin_fits(self, which: str, prize: int, low: int, high: int, places: int) -> bool:
        if low <= prize <= high:
            return True
        choice = self.money(low)
        if low < high:
            choice = f"between {choice} and {self.money(high)}"
        self.warnings.append(
            f"A {which} prize of {self.money(prize)} does not fit {counted(places, 'place')} from "
            f"a pool of {self.money(self.pool)}, so it is not pinned. Make it {choice}."
        )
        return False

    def on_a_unit(self, terms: Terms, fits: Callable[[Terms], bool] = Terms.can_be_met) -> Terms:
        """The terms with the plan's rounding unit, or else the coarsest finer one that fits."""
        choices = [replace(terms, unit=unit) for unit in units_from(self.plan.unit)]
        terms = next((one for one in choices if one.can_be_met() and fits(one)), choices[-1])
        self.unit_used = terms.unit
        if terms.unit != self.plan.unit:
            self.warn_of_finer_unit(terms.unit)
        return terms

    def warn_of_finer_unit(self, unit: int) -> None:
        start = f"These prizes cannot all be multiples of {self.money(self.plan.unit)}"
        self.warnings = [warning for warning in self.warnings if not warning.startswith(start)]
        self.warnings.append(
            f"{start}, so they are rounded to {self.money(unit)}. Choose that as the rounding unit."
        )

    def curve(self, terms: Terms) -> Ladder:
        size = self.plan.table_size
        ladder = named_curve(self.plan.curve, terms.places, size).lifted_to(terms.floor, self.pool)
        if terms.last:
            first = terms.first or ladder.amounts[0]
            return pinned_curve(self.pool, first, terms.last, terms.places, size)
        return ladder.with_first(terms.first, terms.floor) if terms.first else ladder

    def weighted(self, ladder: Ladder, terms: Terms) -> Ladder:
        if terms.last:
            ladder = ladder.with_last(terms.last, self.pool)
        else:
            base = terms.minimum if terms.minimum > 1 else 0
            least = terms.floor if terms.first else terms.minimum
            ladder = ladder.on_top_of(base, self.pool).lifted_to(least, self.pool)
        if terms.first:
            return ladder.with_first(terms.first, terms.floor, keep_last=bool(terms.last))
        return ladder

    def by_percent(self, ladder: Ladder, terms: Terms) -> list[int]:
        if terms.minimum > 1 and ladder.on_top_of(0, self.pool).amounts[-1] < terms.minimum - 1e-6:
            self.warnings.append(
                f"The lowest percentages pay under the minimum cash of {self.money(terms.minimum)},"
                " so those prizes are lifted to it. Set no minimum cash to pay them as typed."
            )
        ladder = ladder.lifted_to(terms.minimum, self.pool)
        self.exact = ladder.by_place()
        # Under a raised first prize the top share is second's, which must be near its amount too.
        least_top = self.exact[0] - self.plan.unit if self.starts_at_second else 0

        def rounded(choice: Terms) -> list[int] | None:
            return round_shares(self.exact, self.pool, choice.unit, choice.floor, least_top)

        terms = self.on_a_unit(terms, lambda choice: rounded(choice) is not None)
        return rounded(terms) or round_ladder(ladder, terms, hold_first=False)
