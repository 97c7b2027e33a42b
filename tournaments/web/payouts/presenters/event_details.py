"""What players are told of an event, in the same words on paper and on the public page."""

from tournaments.models import Flight, Tournament, Venue
from tournaments.rules.payouts import PayoutPlan
from tournaments.rules.payouts.wording import Grid
from tournaments.rules.words import tr, tr_count
from tournaments.services.events.event_setup import GUARANTEE_LOWERED
from tournaments.services.payouts.figures import Figures
from tournaments.services.payouts.payout_plan import plan_of
from tournaments.services.payouts.payout_projection import (
    is_as_published,
    table_by_field,
)
from tournaments.web.core.times import date_and_time
from tournaments.web.flights.presenters import flight_rules
from tournaments.web.payouts.presenters.house_rules import HouseRules, Pair, has_prize_money

__all__ = [
    "buy_in_split",
    "has_prize_money",
    "payout_status",
    "payouts_by_field",
    "pool_and_prize_rules",
    "rules_of",
]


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
    if not event.registration_open:
        return f"{tr('Final.')} {stamp}"
    if is_as_published(figures):
        return f"{tr('Projection.')} {stamp}"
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
    """It is stored in English, ahead of the director's own reason."""
    said, colon, reason = stored.partition(":")
    old, _, new = said.removeprefix(f"{GUARANTEE_LOWERED} from ").partition(" to ")
    return tr("Guarantee lowered from {old} to {new}", old=old, new=new) + colon + reason


def payouts_by_field(figures: Figures, venue: Venue, plan: PayoutPlan | None = None) -> Grid:
    """For the time before entries are known: the table as it stands, beside likely larger ones."""
    return table_by_field(figures, plan or plan_of(figures.tournament), venue.locale)


def pool_and_prize_rules(event: Tournament, venue: Venue) -> list[Pair]:
    """(label, sentence) for the rules that decide the prizes."""
    words = HouseRules(event, venue)
    return [*words.pool(), words.paid()]
