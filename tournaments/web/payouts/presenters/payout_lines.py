"""Payout tables as people read them, for pages, sheets and the terminal alike."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise

from tournaments.rules.money import format_money
from tournaments.rules.parsing import decimal_mark
from tournaments.rules.payouts.tiering import span, tiers
from tournaments.rules.payouts.wording import has_cents


@dataclass(frozen=True)
class PrizeLine:
    places: str
    prize: str
    percent: str  # of the pool, for each place
    jump: str  # over the next prize down
    total: str


def format_share(amount: int, whole: int, locale: str) -> str:
    percent = Decimal(amount * 100) / whole
    digits = f"{percent:.{2 if percent >= Decimal('0.1') else 3}f}"
    return digits.replace(".", decimal_mark(locale)) + "%"


def table_lines(prizes: Sequence[int], pool: int, currency: str, locale: str) -> list[PrizeLine]:
    found = tiers(prizes)
    exact = has_cents([tier.amount for tier in found], currency)

    def money(amount: int) -> str:
        return format_money(amount, currency, locale, exact=exact)

    jumps = [f"+{money(above.amount - below.amount)}" for above, below in pairwise(found)]
    return [
        PrizeLine(
            span(tier.place_from, tier.place_to),
            money(tier.amount),
            format_share(tier.amount, pool, locale),
            jump,
            money(tier.amount * tier.places),
        )
        for tier, jump in zip(found, [*jumps, ""], strict=False)
    ]
