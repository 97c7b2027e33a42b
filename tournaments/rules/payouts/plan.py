"""How a director wants the pool paid, and what is wrong with that whatever the pool."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import groupby, pairwise

from tournaments.rules.errors import invalid
from tournaments.rules.limits import MAX_AMOUNT, MAX_ENTRIES, MAX_PLACES

MODES = ("curve", "weights", "percentages", "amounts", "grid", "satellite")
CURVES = ("top-heavy", "balanced", "flat")
MAX_MIN_CASH_MULTIPLE = 1_000
# Exact arithmetic on 1E-999999999 would never end.
MAX_DECIMALS = 20
USUAL_SHARE = Decimal(15)
# With no share chosen, a field of at least this many is paid at least this many places.
_LEAST_PLACES = {5: 2, 8: 3}


@dataclass(frozen=True)
class GridRow:
    entries_from: int
    entries_to: int
    place_from: int
    place_to: int
    percent: Decimal  # for each place


@dataclass(frozen=True)
class PayoutPlan:
    mode: str = "curve"
    paid_places: int | None = None  # wins over paid_percent
    paid_percent: Decimal = USUAL_SHARE
    paid_of_players: bool = False
    curve: str = "balanced"
    weights: tuple[Decimal, ...] = ()
    percentages: tuple[Decimal, ...] = ()
    amounts: tuple[int, ...] = ()
    grid: tuple[GridRow, ...] = ()
    min_cash_multiple: Decimal = Decimal(0)
    first_prize: int | None = None
    last_prize: int | None = None
    seat_value: int = 0
    unit: int = 1
    table_size: int = 9
    min_first_prize: int | None = None
    paid_round_down: bool = False
    paid_as_usual: bool = False  # the usual share, with more places for a small field

    def __post_init__(self) -> None:
        # Any other share was chosen by somebody, so it means exactly what it says.
        if self.paid_as_usual and self.paid_percent != USUAL_SHARE:
            object.__setattr__(self, "paid_as_usual", False)

    def places_by_share(self, field_size: int, players: int) -> int:
        places = places_for_share(self.paid_percent, field_size, round_down=self.paid_round_down)
        if not self.paid_as_usual:
            return places
        least = max((n for size, n in _LEAST_PLACES.items() if field_size >= size), default=1)
        return max(places, min(least, players))

    @property
    def places(self) -> int | None:
        """How many places the plan pays, or None if that depends on the field or the pool."""
        return {
            "curve": self.paid_places,
            "weights": len(self.weights),
            "percentages": len(self.percentages),
            "amounts": len(self.amounts),
        }.get(self.mode)

    def min_cash(self, buy_in: int) -> int:
        return math.ceil(Fraction(self.min_cash_multiple) * buy_in)


@dataclass(frozen=True)
class Band:
    """The rows of a grid for one range of field sizes."""

    entries_from: int
    entries_to: int
    rows: tuple[GridRow, ...]

    @property
    def is_open_ended(self) -> bool:
        """A range such as "12+" is stored as running to the largest field that there can be."""
        return self.entries_to == MAX_ENTRIES

    @property
    def label(self) -> str:
        if self.is_open_ended:
            return f"{self.entries_from:,}+"
        return f"{self.entries_from:,} to {self.entries_to:,}"

    @property
    def percentages(self) -> list[Decimal]:
        return [row.percent for row in self.rows for _ in range(row.place_from, row.place_to + 1)]


def bands(grid: Iterable[GridRow]) -> list[Band]:
    rows = sorted(grid, key=lambda row: (row.entries_from, row.entries_to, row.place_from))
    return [
        Band(low, high, tuple(group))
        for (low, high), group in groupby(rows, lambda row: (row.entries_from, row.entries_to))
    ]


def band_for(grid: Iterable[GridRow], field_size: int) -> Band:
    """The grid's table for this field, or the nearest one if it has none."""
    fields = bands(grid)
    return next((one for one in fields if field_size <= one.entries_to), fields[-1])


def places_for_share(percent: Decimal, field_size: int, *, round_down: bool = False) -> int:
    share = Fraction(percent) / 100
    if not round_down:
        return max(math.ceil(share * field_size), 1)
    # 33.3% means a third, and a third of 12 is not 3.
    simple = share.limit_denominator(12)
    share = simple if 0 < simple - share < Fraction(1, 1_000) else share
    return max(math.floor(share * field_size), 1)


def check_plan(plan: PayoutPlan) -> None:
    if plan.mode not in MODES:
        raise invalid("mode", f"Choose how to pay: {', '.join(MODES)}.")
    if plan.curve not in CURVES:
        raise invalid("curve", "The curve must be top-heavy, balanced or flat.")
    _check_settings(plan)
    if plan.mode == "weights":
        _check_ladder(plan.weights, "weights", "weight", MAX_AMOUNT)
    elif plan.mode == "percentages":
        _check_ladder(plan.percentages, "percentages", "percentage", 100)
        _check_total(sum(plan.percentages, Decimal(0)), "percentages", "The percentages")
    elif plan.mode == "amounts":
        _check_ladder(plan.amounts, "amounts", "amount", MAX_AMOUNT)
    elif plan.mode == "grid":
        _check_grid(plan.grid)
    elif plan.mode == "satellite" and not 0 < plan.seat_value <= MAX_AMOUNT:
        raise invalid("seat_value", "A satellite needs the value of a seat, above zero.")


def _is_between(number: Decimal | int, low: int, high: int) -> bool:
    if isinstance(number, Decimal) and (
        not number.is_finite() or int(number.as_tuple().exponent) < -MAX_DECIMALS
    ):
        return False
    return low <= number <= high


def _check_settings(plan: PayoutPlan) -> None:
    if plan.paid_places is not None and not 1 <= plan.paid_places <= MAX_PLACES:
        raise invalid("paid_places", f"Pay between 1 and {MAX_PLACES:,} places.")
    if not _is_between(plan.paid_percent, 0, 100) or not (plan.paid_percent or plan.paid_places):
        raise invalid("paid_percent", "The share paid must be above 0% and at most 100%.")
    if not _is_between(plan.min_cash_multiple, 0, MAX_MIN_CASH_MULTIPLE):
        raise invalid(
            "min_cash_multiple",
            f"The minimum cash must be between 0 and {MAX_MIN_CASH_MULTIPLE:,} buy-ins.",
        )
    if not 1 <= plan.unit <= MAX_AMOUNT:
        raise invalid("rounding_unit", "The rounding unit must be an amount above zero, such as 5.")
    if plan.table_size < 2:
        raise invalid("seats_per_table", "A table needs at least two seats.")
    for field, prize in (("first_prize", plan.first_prize), ("last_prize", plan.last_prize)):
        if prize is not None and not 0 < prize <= MAX_AMOUNT:
            raise invalid(field, "A pinned prize must be above zero. Leave it empty for no pin.")
    if not 0 <= (plan.min_first_prize or 0) <= MAX_AMOUNT:
        raise invalid("min_first_prize", "The least first prize is negative or too large.")
    if plan.first_prize and plan.first_prize < (plan.min_first_prize or 0):
        raise invalid("first_prize", "The pinned first prize is under its own minimum.")
    if plan.first_prize and plan.last_prize and plan.last_prize > plan.first_prize:
        raise invalid("last_prize", "The last prize cannot be more than the first.")


def _check_ladder(values: Sequence[Decimal | int], field: str, noun: str, largest: int) -> None:
    if not 1 <= len(values) <= MAX_PLACES:
        raise invalid(field, f"Give one {noun} for each paid place, from 1 to {MAX_PLACES:,}.")
    for place, value in enumerate(values, 1):
        if not _is_between(value, 0, largest) or not value:
            raise invalid(
                field, f"The {noun} for place {place} must be above 0 and at most {largest:,}."
            )
    for place, (above, below) in enumerate(pairwise(values), 2):
        if below > above:
            raise invalid(
                field, f"Place {place} would get more than place {place - 1}. Prizes cannot rise."
            )


def _check_total(total: Decimal, field: str, subject: str) -> None:
    if total != 100:
        gap = f"{abs(100 - total).normalize():f}"
        change = f"Add {gap}" if total < 100 else f"Take off {gap}"
        raise invalid(field, f"{subject} add up to {total.normalize():f}, not 100. {change}.")


def _check_grid(grid: Sequence[GridRow]) -> None:
    if not grid:
        raise invalid("grid", "The grid has no rows.")
    fields = bands(grid)
    for band in fields:
        _check_band(band)
    for lower, upper in pairwise(fields):
        if upper.entries_from <= lower.entries_to:
            raise invalid("grid", f"The grid has two tables for {upper.entries_from} entries.")
        if upper.entries_from > lower.entries_to + 1:
            raise invalid("grid", f"The grid has no table for {lower.entries_to + 1} entries.")


def _check_band(band: Band) -> None:
    where = f"For {band.label} entries,"
    if not 1 <= band.entries_from <= band.entries_to <= MAX_ENTRIES:
        raise invalid("grid", f"{where} the range must run upward, from 1 to {MAX_ENTRIES:,}.")
    place, above, total = 1, Decimal(100), Decimal(0)
    for row in band.rows:
        if not 1 <= row.place_from <= row.place_to <= MAX_PLACES:
            raise invalid("grid", f"{where} places must run upward, from 1 to {MAX_PLACES:,}.")
        if row.place_from > place:
            raise invalid("grid", f"{where} place {place} is missing.")
        if row.place_from < place:
            raise invalid("grid", f"{where} place {row.place_from} is given twice.")
        if not _is_between(row.percent, 0, 100) or not row.percent:
            raise invalid("grid", f"{where} place {place} needs a percentage above 0, up to 100.")
        if row.percent > above:
            raise invalid("grid", f"{where} place {place} gets more than place {place - 1}.")
        total += row.percent * (row.place_to - row.place_from + 1)
        place, above = row.place_to + 1, row.percent
    _check_total(total, "grid", f"{where} the percentages")
