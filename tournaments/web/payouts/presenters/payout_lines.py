"""Payout tables as people read them, for pages, sheets and the terminal alike."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise

from tournaments.models import Tournament
from tournaments.rules.money import format_money
from tournaments.rules.parsing import decimal_mark
from tournaments.rules.payouts.tiering import span, tiers
from tournaments.rules.payouts.wording import has_cents
from tournaments.rules.words import grouped, tr
from tournaments.services.payouts.figures import Figures
from tournaments.services.payouts.mystery import won_and_left
from tournaments.services.play.envelopes import envelopes_of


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


def envelopes_left(figures: Figures) -> list[tuple[int, int]]:
    """(amount, how many), largest first."""
    event = figures.tournament
    if event.envelopes_sealed and not event.cancelled:
        return list(Counter(won_and_left(event)[1]).items())
    return list(Counter(one.amount for one in envelopes_of(figures)).items())


def draws_begin(event: Tournament) -> str:
    if event.mystery_on_day_two and event.has_flights:
        return tr("Draws begin with Day 2, and never before registration closes.")
    if not event.mystery_from:
        return tr("Draws begin in the money, and never before registration closes.")
    return tr(
        "Draws begin with {left} players left, and never before registration closes.",
        left=grouped(event.mystery_from),
    )
