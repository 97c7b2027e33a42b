"""An event's prices, prizes and deals, as the sheets, the TV and the players' pages give them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise

from tournaments.models import Flight, Tournament, Venue
from tournaments.rules.money import format_money
from tournaments.rules.parsing import decimal_mark
from tournaments.rules.payouts import PayoutPlan, PayoutTable, Tier
from tournaments.rules.payouts.tiering import span, tiers
from tournaments.rules.payouts.wording import Grid, has_cents
from tournaments.rules.words import tr, tr_count
from tournaments.services.events.event_setup import GUARANTEE_LOWERED
from tournaments.services.payouts.bounties import won_and_left
from tournaments.services.payouts.figures import Figures
from tournaments.services.payouts.payout_plan import plan_of
from tournaments.services.payouts.payout_projection import (
    expected_payouts,
    is_as_published,
    table_by_field,
)
from tournaments.services.play.agreements import deal_prizes, left_to_play_for
from tournaments.services.play.envelopes import envelopes_of
from tournaments.services.play.results import Result, results_of
from tournaments.web.core.times import date_and_time
from tournaments.web.flights.presenters import flight_rules
from tournaments.web.payouts.presenters.house_rules import HouseRules, Pair, has_prize_money
from tournaments.web.payouts.presenters.ticket_prizes import ticket_and_cash

__all__ = [
    "buy_in_split",
    "has_prize_money",
    "payout_status",
    "payouts_by_field",
    "pool_and_prize_rules",
    "rules_of",
]


@dataclass(frozen=True)
class PrizeLine:
    places: str
    prize: str
    percent: str  # of the pool, for each place
    jump: str  # over the next prize down
    total: str
    as_ticket: str = ""  # such as "Ticket + $280", if a ticket is part of the prize

    @property
    def as_paid(self) -> str:
        return self.as_ticket or self.prize


@dataclass(frozen=True)
class TicketsIn:
    """How many of a table's top prizes include a ticket, and what one is worth."""

    places: int
    value: int


NO_TICKETS = TicketsIn(0, 0)


def format_share(amount: int, whole: int, locale: str) -> str:
    percent = Decimal(amount * 100) / whole
    digits = f"{percent:.{2 if percent >= Decimal('0.1') else 3}f}"
    return digits.replace(".", decimal_mark(locale)) + "%"


def tiers_with_tickets(prizes: Sequence[int], ticket_places: int) -> list[Tier]:
    """Equal prizes share a tier, unless only some of them include a ticket."""
    rest = [
        Tier(tier.place_from + ticket_places, tier.place_to + ticket_places, tier.amount)
        for tier in tiers(prizes[ticket_places:])
    ]
    return [*tiers(prizes[:ticket_places]), *rest]


def tickets_in(event: Tournament, prizes: Sequence[int]) -> TicketsIn:
    """A prize that is smaller than a ticket does not include one, until a director raises it."""
    value = event.prize_ticket_value
    places = sum(prize >= value for prize in prizes[: event.ticket_places]) if value else 0
    return TicketsIn(places, value)


def table_lines(
    prizes: Sequence[int],
    pool: int,
    currency: str,
    locale: str,
    tickets: TicketsIn = NO_TICKETS,
) -> list[PrizeLine]:
    found = tiers_with_tickets(prizes, tickets.places)
    exact = has_cents([tier.amount for tier in found], currency)

    def money(amount: int) -> str:
        return format_money(amount, currency, locale, exact=exact)

    def as_ticket(tier: Tier) -> str:
        if tier.place_to > tickets.places:
            return ""
        return ticket_and_cash(tier.amount - tickets.value, currency, locale)

    rises = [above.amount - below.amount for above, below in pairwise(found)]
    jumps = [f"+{money(rise)}" if rise else "" for rise in rises]
    return [
        PrizeLine(
            span(tier.place_from, tier.place_to),
            money(tier.amount),
            format_share(tier.amount, pool, locale),
            jump,
            money(tier.amount * tier.places),
            as_ticket(tier),
        )
        for tier, jump in zip(found, [*jumps, ""], strict=False)
    ]


def lines_with_bags(
    prizes: Sequence[int],
    pool: int,
    for_bags: int,
    currency: str,
    locale: str,
    tickets: TicketsIn = NO_TICKETS,
) -> list[PrizeLine]:
    """The table's lines, and one for all that surrendered bags win, so that it makes the pool."""
    lines = table_lines(prizes, pool, currency, locale, tickets)
    if for_bags:
        amount, share = (
            format_money(for_bags, currency, locale),
            format_share(for_bags, pool, locale),
        )
        lines.append(PrizeLine(tr("All surrendered bags"), amount, share, "", amount))
    return lines


def lines_of(figures: Figures, table: PayoutTable) -> list[PrizeLine]:
    pool, currency = figures.pool.prize_pool, figures.tournament.currency
    tickets = tickets_in(figures.tournament, table.prizes)
    return lines_with_bags(table.prizes, pool, table.for_bags, currency, figures.locale, tickets)


@dataclass(frozen=True)
class ExpectedPrizes:
    entries: int
    title: str
    lines: list[PrizeLine]


def expected_prizes(figures: Figures) -> ExpectedPrizes | None:
    """What a screen lists in place of the prizes so far, while few have entered."""
    if not (expected := expected_payouts(figures)):
        return None
    event, prizes, pool = figures.tournament, expected.prizes, expected.pool
    title = tr_count("Prizes with {count} entry", "Prizes with {count} entries", pool.entries)
    tickets = tickets_in(event, prizes)
    lines = table_lines(prizes, pool.prize_pool, event.currency, figures.locale, tickets)
    return ExpectedPrizes(pool.entries, title, lines)


def envelopes_left(figures: Figures) -> list[tuple[int, int]]:
    """(amount, how many), largest first."""
    event = figures.tournament
    if event.envelopes_sealed and not event.cancelled:
        return list(Counter(won_and_left(event)[1]).items())
    return list(Counter(one.amount for one in envelopes_of(figures)).items())


@dataclass(frozen=True)
class AgreedPayouts:
    results: list[Result]  # of the players in the deal, best first
    left_to_play_for: int  # nothing once it is won, when it is in the winner's prize
    qualified: int = 0  # who had left with a milestone's seats, and are placed above the deal

    @property
    def first_place_below(self) -> int:
        """From here down the payout table still holds."""
        return self.qualified + len(self.results) + 1

    @property
    def total(self) -> int:
        return sum(result.prize for result in self.results) + self.left_to_play_for


def agreed_payouts(figures: Figures) -> AgreedPayouts | None:
    """The prizes as the deals in force leave them, or None without a deal."""
    event = figures.tournament
    if not (players := len(deal_prizes(event))):
        return None
    left = 0 if event.is_over else left_to_play_for(figures) or 0
    best = results_of(event, figures.qualified + players)
    return AgreedPayouts([one for one in best if one.in_deal], left, figures.qualified)


def buy_in_split(event: Tournament, venue: Venue) -> list[Pair]:
    """(label, amount): the parts that add up to the buy-in."""
    words = HouseRules(event, venue)
    return [(label, words.money(amount)) for label, amount in words.parts(event.entry_split)]


def rules_of(flight: Flight, venue: Venue) -> list[Pair]:
    """(label, sentence) for each rule that this event has."""
    event = flight.tournament
    if event.cancelled:
        return [(tr("Cancelled"), tr("This event was called off. Every entry is refunded."))]
    words = HouseRules(event, venue)
    return [
        *flight_rules(event, venue),
        *words.entering(flight),
        *words.stacks(),
        *words.extras(),
        *words.pool(),
        *words.prizes(),
        *words.season(),
    ]


def payout_status(figures: Figures, venue: Venue) -> str:
    """Names the table on show. A version's number and time go only with what it stored."""
    event, version = figures.tournament, figures.version
    if event.cancelled:
        return tr("Cancelled. Every entry is refunded.")
    if version is None:
        return tr("Projection, not yet published.")
    when = date_and_time(version.created_at, venue)
    stamp = tr("Version {number}, {when}.", number=version.number, when=when)
    lowered = event.payout_versions.filter(reason__startswith=GUARANTEE_LOWERED).last()
    if lowered and f" to {figures.money(event.guarantee)}:" in f"{lowered.reason}:":
        stamp += f" {_lowering(lowered.reason.removesuffix('.'))}."
    if event.awaits_paid_bags and not event.registration_open:
        return f"{tr('Projection.')} {stamp}"
    if not event.registration_open:
        return f"{tr('Final.')} {stamp}"
    if is_as_published(figures):
        return f"{tr('Projection.')} {stamp}"
    if event.has_reservations and not figures.field.entries:
        # Only the reservations have moved it, so there is no pool to name.
        return tr("Projection.")
    last_change = event.history.values_list("at", flat=True).first() or version.created_at
    return tr_count(
        "Projection as of {when}, with {count} entry and a pool of {pool}. "
        "It replaces version {number}.",
        "Projection as of {when}, with {count} entries and a pool of {pool}. "
        "It replaces version {number}.",
        figures.field.entries,
        when=date_and_time(last_change, venue),
        pool=figures.money(figures.pool.prize_pool),
        number=version.number,
    )


def _lowering(stored: str) -> str:
    """The note of a lowering is stored in English, before the director's own reason."""
    said, colon, reason = stored.partition(":")
    old, _, new = said.removeprefix(f"{GUARANTEE_LOWERED} from ").partition(" to ")
    return tr("Guarantee lowered from {old} to {new}", old=old, new=new) + colon + reason


def payouts_by_field(figures: Figures, venue: Venue, plan: PayoutPlan | None = None) -> Grid:
    """For the time before entries are known: the tables of the likely fields, side by side."""
    return table_by_field(figures, plan or plan_of(figures.tournament), venue.locale)


def pool_and_prize_rules(event: Tournament, venue: Venue) -> list[Pair]:
    """(label, sentence) for the rules that decide the prizes."""
    words = HouseRules(event, venue)
    return [*words.pool(), words.paid(), *words.ticket_prizes()]
