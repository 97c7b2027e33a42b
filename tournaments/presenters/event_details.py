"""What players are told of an event, in the same words on paper and on the public page."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from tournaments.models import Purchase, Tournament, Venue
from tournaments.presenters.flights import draws_begin, flight_rules
from tournaments.presenters.times import date_and_time, time_of_day
from tournaments.rules.blinds import BlindLevel, level_numbers
from tournaments.rules.money import format_count, format_money, format_number
from tournaments.rules.names import counted, ordinal
from tournaments.rules.payouts import PayoutPlan
from tournaments.rules.payouts.wording import Grid, format_percent
from tournaments.rules.pool import Split
from tournaments.services.entries.offers import Offer, offers_of, sizes_of
from tournaments.services.events.event_setup import GUARANTEE_LOWERED
from tournaments.services.floor.finish_time import deadline_of
from tournaments.services.floor.levels import levels_of
from tournaments.services.payouts.figures import Figures
from tournaments.services.payouts.payout_plan import plan_of
from tournaments.services.payouts.payout_projection import (
    is_as_published,
    payout_rule,
    table_by_field,
)

Pair = tuple[str, str]


def has_prize_money(event: Tournament) -> bool:
    """False for a charity night that gives everything away, and for a cancelled event."""
    if event.cancelled:
        return False
    splits = [event.entry_split, *(offer.split for offer in offers_of(event).values())]
    put_in = event.guarantee or event.added_money or event.from_fund
    funded = put_in or any(split.to_prizes for split in splits)
    return not event.is_for_charity or bool(funded or Figures(event).pool.prize_pool)


def buy_in_split(event: Tournament, venue: Venue) -> list[Pair]:
    """(label, amount): the parts that add up to the buy-in."""
    words = _Words(event, venue)
    return [(label, words.money(amount)) for label, amount in words.parts(event.entry_split)]


def rules_of(event: Tournament, venue: Venue) -> list[Pair]:
    """(label, sentence) for each rule that this event has."""
    if event.cancelled:
        return [("Cancelled", "This event was called off. Every entry is refunded.")]
    words = _Words(event, venue)
    return [
        *flight_rules(event, venue),
        *words.entering(),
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
        return "Cancelled. Every entry is refunded."
    if version is None:
        return "Projection, not yet published."
    stamp = f"Version {version.number}, {date_and_time(version.created_at, venue)}."
    lowered = event.payout_versions.filter(reason__startswith=GUARANTEE_LOWERED).last()
    if lowered and f" to {figures.money(event.guarantee)}:" in f"{lowered.reason}:":
        stamp += f" {lowered.reason.removesuffix('.')}."
    if not event.registration_open:
        return f"Final. {stamp}"
    if is_as_published(figures):
        return f"Projection. {stamp}"
    last_change = event.history.values_list("at", flat=True).first() or version.created_at
    return (
        f"Projection as of {date_and_time(last_change, venue)}, with "
        f"{counted(figures.field.entries, 'entry', 'entries')} and a pool of "
        f"{figures.money(figures.pool.prize_pool)}. It replaces version {version.number}."
    )


def payouts_by_field(figures: Figures, venue: Venue, plan: PayoutPlan | None = None) -> Grid:
    """For the time before entries are known: the table as it stands, beside likely larger ones."""
    return table_by_field(figures, plan or plan_of(figures.tournament), venue.locale)


def pool_and_prize_rules(event: Tournament, venue: Venue) -> list[Pair]:
    """(label, sentence) for the rules that decide the prizes."""
    words = _Words(event, venue)
    return [*words.pool(), words.paid()]


@dataclass(frozen=True)
class _Words:
    event: Tournament
    venue: Venue

    @cached_property
    def levels(self) -> list[BlindLevel]:
        return levels_of(self.event)

    def money(self, amount: int) -> str:
        return format_money(amount, self.event.currency, self.venue.locale)

    def percent(self, percent: Decimal) -> str:
        return format_percent(Decimal(percent), self.venue.locale)

    def chips(self, count: int) -> str:
        return f"{format_count(count, self.venue.locale)} chips"

    def reached(self, level: int | None) -> int | None:
        """None for a level past the structure's last: the clock never ends that one."""
        return level if level is not None and level <= level_numbers(self.levels)[-1] else None

    def until(self, level: int) -> str:
        numbered = zip(self.levels, level_numbers(self.levels), strict=True)
        has_break = any(row.is_break and number == level for row, number in numbered)
        if has_break and self.event.close_after_break:
            return f"until the end of the break after level {level}"
        return f"until the end of level {level}" if level else "until play starts"

    def parts(self, split: Split) -> list[tuple[str, int]]:
        before = self.event.rake_percent or self.event.staff_percent
        parts = [
            ("Prize pool, before deductions" if before else "Prize pool", split.to_prizes),
            ("Bounty", split.bounty),
            (self.event.charity_name or "Charity", split.charity),
            ("Staff", split.staff),
            ("Season’s fund", split.fund),
            ("House fee", split.fee),
        ]
        return [part for part in parts if part[1]] or parts[:1]

    def entering(self) -> Iterator[Pair]:
        event = self.event
        reopened = event.registration == Tournament.Registration.REOPENED
        level = None if reopened else self.reached(event.late_registration_level)
        until = "until the director closes it" if level is None else self.until(level)
        until += " of each flight" * bool(event.has_flights and level)
        yield "Registration", f"Open {until}." if event.registration_open else "Closed."
        if event.max_reentries == 0:
            yield "Re-entry", "None."
        else:
            limit = (
                "Unlimited" if event.max_reentries is None else f"{event.max_reentries} per player"
            )
            limit += " in each flight" * event.has_flights
            last = self.reached(event.reentry_level)
            early = last is not None and (level is None or last < level)
            until = self.until(last or 0) if early else "while registration is open"
            yield "Re-entry", f"{limit}, at {self.money(event.buy_in)}, {until}."
        seats = f"{event.seats_per_table}-handed."
        if event.capacity:
            seats += f" {event.capacity:,} seats; later entries wait as alternates."
        yield "Tables", seats
        if event.hands_share_alike:
            yield "Hand-for-hand", "All who go out in one hand share their places’ prizes alike."
        if deadline := deadline_of(event):
            finish = time_of_day(deadline, self.venue)
            yield "Finish", f"By {finish}. Later levels may be shortened to meet it."

    def stacks(self) -> Iterator[Pair]:
        event = self.event
        if event.early_bonus_chips:
            until = self.until(event.early_bonus_level or 0)
            yield (
                "Early bonus",
                f"{self.chips(event.early_bonus_chips)} more on a first entry, {until}.",
            )
        if event.late_stack:
            until = self.until(event.full_stack_level or 0)
            yield (
                "Late arrivals",
                f"A full stack {until}; then {self.chips(event.late_stack)} for a first entry.",
            )

    def extras(self) -> Iterator[Pair]:
        for offer in offers_of(self.event).values():
            yield offer.name.capitalize(), self.offer(offer)
        event = self.event
        if event.bounty and event.progressive:
            yield (
                "Bounty",
                f"Progressive, from {self.money(event.bounty)} a head. A knockout pays "
                f"{self.percent(event.bounty_cash_percent)} of it; the rest goes on the winner's "
                "own head.",
            )
        elif event.mystery:
            yield (
                "Bounty",
                f"Mystery. {self.money(event.bounty)} of each entry goes into the envelopes, one "
                f"for each player left. {draws_begin(event)} A knockout then draws one.",
            )
        elif event.bounty:
            yield "Bounty", f"{self.money(event.bounty)} for each player that you knock out."
        if event.bounty_optional:
            yield (
                "No bounty",
                f"You may enter for {self.money(event.price_without_bounty)} without one. Only "
                "those who paid can win a bounty. Put out by anyone else, they keep their own.",
            )

    def offer(self, offer: Offer) -> str:
        limit = "unlimited" if offer.limit is None else f"{offer.limit} per entry"
        sizes = [size for size in sizes_of(self.event) if size.kind == offer.kind]
        prices = (f"{self.money(size.split.price)} for {self.chips(size.chips)}" for size in sizes)
        sentence = f"{' or '.join(prices)}, {limit}"
        if (last := self.reached(offer.last_level)) is not None:
            sentence += f", {self.until(last)}"
        elif offer.last_level is not None:
            sentence += ", at any time"
        elif offer.kind == Purchase.Kind.REBUY:
            sentence += ", while registration is open"
        aside = [
            f"{self.money(amount)} goes to {to}"
            for to, amount in (
                (self.event.charity_name or "charity", offer.split.charity),
                ("the staff", offer.split.staff),
            )
            if amount
        ]
        if aside and sizes[1:]:
            aside[-1] += f" from each {self.money(offer.split.price)}"
        return f"{sentence}. {' and '.join(aside)}." if aside else f"{sentence}."

    def pool(self) -> Iterator[Pair]:
        event, taken = self.event, []
        if event.rake_percent:
            aside = any(offer.split.set_aside for offer in offers_of(event).values())
            aside = aside or bool(event.entry_split.set_aside)
            parts = "charity, staff and fund" if event.season_fund else "charity and staff"
            base = f", less bounties, {parts} parts" if aside else ""
            taken.append(f"The house keeps {self.percent(event.rake_percent)} of all sales{base}.")
        if event.staff_percent:
            taken.append(f"{self.percent(event.staff_percent)} of the pool goes to the staff.")
        if taken:
            yield "Deductions", " ".join(taken)
        if event.expenses:
            costs = (f"{one['name']} {self.money(one['amount'])}" for one in event.expenses)
            yield "Expenses", f"Off the top of the pool: {'; '.join(costs)}."
        if event.charity_goal:
            cause = event.charity_name or "charity"
            yield "Goal", f"To raise {self.money(event.charity_goal)} for {cause}."
        if event.guarantee:
            amount = self.money(event.guarantee)
            yield "Guarantee", f"{amount} net prize pool, not counting any bounties."
        if event.added_money:
            yield "Added", f"The house adds {self.money(event.added_money)} to the prize pool."
        if event.from_fund:
            yield "Fund", f"The season’s fund adds {self.money(event.from_fund)} to the prize pool."

    def season(self) -> Iterator[Pair]:
        event, times = self.event, Decimal(self.event.points_multiplier)
        if event.season and event.is_season_final:
            yield "Season", f"The final of {event.season}, with stacks by standing."
        elif event.season and times == 1:
            yield "Season", f"Counts for {event.season}."
        elif event.season and times:
            factor = format_number(times, self.venue.locale)
            yield "Season", f"Counts for {event.season}, with points × {factor}."

    def paid(self) -> Pair:
        label = "Satellite" if self.event.is_satellite else "Paid"
        return label, payout_rule(self.event, plan_of(self.event), self.venue.locale)

    def prizes(self) -> Iterator[Pair]:
        event = self.event
        if has_prize_money(event):
            yield self.paid()
        if event.is_satellite and event.ticket_for:
            yield "Tickets", f"Each seat is a numbered ticket for {event.ticket_for}."
        extras = [f"{ordinal(one.place)}: {one.description}" for one in event.extra_prizes.all()]
        if extras:
            yield "Also won" if has_prize_money(event) else "Prizes", "; ".join(extras) + "."
