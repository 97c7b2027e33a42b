"""From what was sold to the prize pool."""

from dataclasses import dataclass
from decimal import Decimal

from tournaments.rules.errors import invalid
from tournaments.rules.money import percent_of


@dataclass(frozen=True)
class Split:
    """A price and its flat parts: of one purchase, or summed over many."""

    price: int = 0
    fee: int = 0
    bounty: int = 0
    charity: int = 0
    staff: int = 0
    fund: int = 0  # the season's

    @property
    def set_aside(self) -> int:
        return self.bounty + self.charity + self.staff + self.fund

    @property
    def to_prizes(self) -> int:
        """Before any percentage is taken."""
        return self.price - self.fee - self.set_aside

    def at_price(self, price: int) -> "Split":
        """Another size of the same thing, with each part in proportion, rounded down."""
        parts = (self.fee, self.bounty, self.charity, self.staff, self.fund)
        return Split(price, *(part * price // (self.price or 1) for part in parts))

    def __add__(self, other: "Split") -> "Split":
        return Split(
            self.price + other.price,
            self.fee + other.fee,
            self.bounty + other.bounty,
            self.charity + other.charity,
            self.staff + other.staff,
            self.fund + other.fund,
        )

    def __mul__(self, count: int) -> "Split":
        return Split(
            self.price * count,
            self.fee * count,
            self.bounty * count,
            self.charity * count,
            self.staff * count,
            self.fund * count,
        )


@dataclass(frozen=True)
class Pool:
    """gross + overlay + added + from_fund = prize_pool + set_aside + fees + staff + expenses."""

    entries: int
    gross: int
    bounties: int
    charity: int
    flat_staff: int
    fees: int
    staff: int
    net: int
    overlay: int
    added: int
    forfeited_bounties: int
    expenses: int = 0  # as far as the sales cover them
    to_fund: int = 0
    from_fund: int = 0

    @property
    def set_aside(self) -> int:
        return self.bounties + self.charity + self.flat_staff + self.to_fund

    @property
    def prize_pool(self) -> int:
        return self.net + self.overlay + self.added + self.from_fund + self.forfeited_bounties


def work_out_pool(
    sold: Split,
    entries: int,
    *,
    rake_percent: Decimal = Decimal(0),
    staff_percent: Decimal = Decimal(0),
    guarantee: int = 0,
    added: int = 0,
    forfeited_bounties: int = 0,
    expenses: int = 0,
    from_fund: int = 0,
) -> Pool:
    raked = sold.price - sold.set_aside
    fees = percent_of(raked, rake_percent) + sold.fee
    staff = percent_of(raked - fees, staff_percent)
    expenses = min(expenses, max(raked - fees - staff, 0))
    net = raked - fees - staff - expenses
    return Pool(
        entries=entries,
        gross=sold.price,
        bounties=sold.bounty - forfeited_bounties,
        charity=sold.charity,
        flat_staff=sold.staff,
        fees=fees,
        staff=staff,
        net=net,
        overlay=max(guarantee - net - from_fund, 0),
        added=added,
        forfeited_bounties=forfeited_bounties,
        expenses=expenses,
        to_fund=sold.fund,
        from_fund=from_fund,
    )


def check_percent(percent: Decimal, field: str, name: str) -> None:
    if not percent.is_finite() or not 0 <= percent <= 100:
        raise invalid(field, f"The {name} must be between 0% and 100%.")


def check_split(
    split: Split,
    rake_percent: Decimal,
    field: str,
    name: str = "buy-in",
    fee_field: str = "fixed_fee",
) -> None:
    """Refuse a price that its own parts would overdraw."""
    if split.fee > split.price:
        raise invalid(fee_field, f"The fee is more than the {name}, which includes it.")
    if split.to_prizes < 0:
        parts = "charity, staff and fund" if split.fund else "charity and staff"
        raise invalid(field, f"The fee, bounty, {parts} parts come to more than the {name}.")
    if (split.price - split.set_aside) * rake_percent > split.to_prizes * 100:
        raise invalid("rake_percent", f"The rake and the fee come to more than the {name}.")
