"""An event's rules, a sentence or two for each."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from tournaments.models import Flight, Purchase, Tournament, Venue
from tournaments.rules.blinds import BlindLevel, level_numbers
from tournaments.rules.money import format_count, format_money, format_number
from tournaments.rules.payouts.wording import format_percent
from tournaments.rules.pool import Split
from tournaments.rules.words import grouped, later, ordinal, tr, tr_as
from tournaments.services.entries.offers import SHARE_A_LIMIT, Offer, offers_of, sizes_of
from tournaments.services.floor.finish_time import deadline_of
from tournaments.services.floor.levels import levels_of
from tournaments.services.floor.seating_room import most_sharing_a_table
from tournaments.services.payouts.figures import Figures
from tournaments.services.payouts.payout_plan import plan_of
from tournaments.services.payouts.payout_projection import payout_rule
from tournaments.web.core.labels import SALES
from tournaments.web.core.stakes_words import game_rule
from tournaments.web.core.times import time_of_day
from tournaments.web.payouts.presenters.ticket_prizes import ticket_rule

Pair = tuple[str, str]

_REENTRY = {  # by whether there is a limit, and whether there are flights
    (False, False): later("Unlimited, at {price}, {until}."),
    (False, True): later("Unlimited in each flight, at {price}, {until}."),
    (True, False): later("{most} per player, at {price}, {until}."),
    (True, True): later("{most} per player in each flight, at {price}, {until}."),
}
_EXTRA = {  # by whether there is a limit, and whether there is an end
    (False, False): later("{prices}, unlimited."),
    (False, True): later("{prices}, unlimited, {until}."),
    (True, False): later("{prices}, {most} per entry."),
    (True, True): later("{prices}, {most} per entry, {until}."),
}
_PARTS = {  # for one size, and for several
    "bounty": (later("{amount} is a bounty."), later("{amount} of each {price} is a bounty.")),
    "fee": (
        later("{amount} is the house’s fee."),
        later("{amount} of each {price} is the house’s fee."),
    ),
    "charity": (
        later("{amount} goes to {cause}."),
        later("{amount} goes to {cause} from each {price}."),
    ),
    "staff": (
        later("{amount} goes to the staff."),
        later("{amount} goes to the staff from each {price}."),
    ),
}


def has_prize_money(event: Tournament) -> bool:
    """False for a charity night that gives everything away, and for a cancelled event."""
    if event.cancelled:
        return False
    splits = [event.entry_split, *(offer.split for offer in offers_of(event).values())]
    put_in = event.guarantee or event.added_money or event.from_fund
    funded = put_in or any(split.to_prizes > 0 for split in splits)
    return not event.is_for_charity or bool(funded or Figures(event).pool.prize_pool)


@dataclass(frozen=True)
class HouseRules:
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
        return format_count(count, self.venue.locale)

    def reached(self, level: int | None) -> int | None:
        """None for a level past the structure's last: the clock never ends that one."""
        return level if level is not None and level <= level_numbers(self.levels)[-1] else None

    def until(self, level: int) -> str:
        numbered = zip(self.levels, level_numbers(self.levels), strict=True)
        has_break = any(row.is_break and number == level for row, number in numbered)
        if has_break and self.event.close_after_break:
            return tr("until the end of the break after level {level}", level=level)
        if level:
            return tr("until the end of level {level}", level=level)
        return tr("until play starts")

    def parts(self, split: Split) -> list[tuple[str, int]]:
        before = self.event.rake_percent or self.event.staff_percent
        parts = [
            (tr("Prize pool, before deductions") if before else tr("Prize pool"), split.to_prizes),
            (tr("Bounty"), split.bounty),
            (self.event.charity_name or tr("Charity"), split.charity),
            (tr("Staff"), split.staff),
            (tr("Season’s fund"), split.fund),
            (tr("House fee"), split.fee),
        ]
        return [part for part in parts if part[1]] or parts[:1]

    def entering(self, flight: Flight) -> Iterator[Pair]:
        event = self.event
        reopened = event.registration == Tournament.Registration.REOPENED
        level = None if reopened else self.reached(event.late_registration_level)
        if game := game_rule(self.levels, event.game, event.hands_per_game):
            yield tr("Game"), game
        yield tr("Registration"), self.registration(level)
        yield tr("Re-entry"), self.reentry(level)
        seats = tr("{seats}-handed.", seats=event.seats_per_table)
        if (most := most_sharing_a_table(event)) > event.seats_per_table:
            seats += " " + tr("A field of up to {count} shares one table.", count=most)
        if event.capacity:
            seats += " " + tr(
                "{seats} seats; later entries wait as alternates.", seats=self.chips(event.capacity)
            )
        yield tr("Tables"), seats
        if event.hands_share_alike:
            alike = tr("All who go out in one hand share their places’ prizes alike.")
            yield tr("Hand-for-hand"), alike
        if deadline := deadline_of(flight):
            time = time_of_day(deadline, self.venue)
            yield (
                tr("Finish"),
                tr("By {time}. Later levels may be shortened to meet it.", time=time),
            )

    def registration(self, level: int | None) -> str:
        if not self.event.registration_open:
            return tr("Closed.")
        ends = [one.last_level for one in self.event.flight_list if one.day == 1]
        if all(end and (level is None or end <= level) for end in ends):
            return tr("Open until each flight ends.")
        if level is None:
            return tr("Open until the director closes it.")
        if self.event.has_flights and level:
            return tr("Open {until} of each flight.", until=self.until(level))
        return tr("Open {until}.", until=self.until(level))

    def reentry(self, last_of_registration: int | None) -> str:
        event = self.event
        if event.max_reentries == 0:
            return tr("None.")
        last = self.reached(event.reentry_level)
        early = last is not None and (last_of_registration is None or last < last_of_registration)
        return tr(
            _REENTRY[event.max_reentries is not None, event.has_flights],
            most=event.max_reentries,
            price=self.money(event.buy_in),
            until=self.until(last or 0) if early else tr("while registration is open"),
        )

    def stacks(self) -> Iterator[Pair]:
        event = self.event
        if event.early_bonus_chips:
            yield (
                tr("Early bonus"),
                tr(
                    "{chips} chips more on a first entry, {until}.",
                    chips=self.chips(event.early_bonus_chips),
                    until=self.until(event.early_bonus_level or 0),
                ),
            )
        if event.late_stack:
            yield (
                tr("Late arrivals"),
                tr(
                    "A full stack {until}; then {chips} chips for a first entry.",
                    chips=self.chips(event.late_stack),
                    until=self.until(event.full_stack_level or 0),
                ),
            )

    def extras(self) -> Iterator[Pair]:
        event = self.event
        for offer in offers_of(event).values():
            if offer.kind != Purchase.Kind.LATE_BOUNTY:
                yield tr(SALES[offer.kind]), " ".join(self.offer(offer))
        if event.max_extras and offers_of(event).keys() >= set(SHARE_A_LIMIT):
            together = tr("Rebuys and add-ons together: {most} per entry.", most=event.max_extras)
            yield tr("Limit"), together
        if event.bounty or event.mystery:
            yield tr("Bounty"), self.bounty()
        if event.bounty_optional:
            yield tr("No bounty"), " ".join(self.without_bounty())

    def without_bounty(self) -> Iterator[str]:
        price = self.money(self.event.price_without_bounty)
        if self.event.bounty_for_anyone:
            yield tr(
                "You may enter for {price} without one. You can still win a bounty, and take all "
                "of it in cash.",
                price=price,
            )
        else:
            yield tr(
                "You may enter for {price} without one. Only those who paid can win a bounty. "
                "Put out by anyone else, they keep their own.",
                price=price,
            )
        yield tr(
            "You can buy yours for {price} while registration is open. It counts from then on.",
            price=self.money(self.event.bounty),
        )

    def bounty(self) -> str:
        event, amount = self.event, self.money(self.event.bounty)
        if event.progressive:
            return tr(
                "Progressive, from {amount} a head. A knockout pays {share} of it; "
                "the rest goes on the winner's own head.",
                amount=amount,
                share=self.percent(event.bounty_cash_percent),
            )
        if event.mystery:
            pool = tr(
                "Mystery. {amount} of each entry goes into the envelopes, "
                "one for each player left.",
                amount=amount,
            )
            return f"{pool} {draws_begin(event)} {tr('A knockout then draws one.')}"
        if any(row.bounty for row in event.price_list):
            return tr(
                "A knockout pays that player's bounty, which starts at {amount}.", amount=amount
            )
        return tr("{amount} for each player that you knock out.", amount=amount)

    def prices(self, sizes: list[Offer], from_purchase: int) -> str:
        prices = [
            tr(
                "{price} for {chips} chips",
                price=self.money(size.split.price),
                chips=self.chips(size.chips),
            )
            for size in sizes
            if size.from_purchase == from_purchase
        ]
        return f" {tr('or')} ".join(prices)

    def offer(self, offer: Offer) -> Iterator[str]:
        sizes = [size for size in sizes_of(self.event) if size.kind == offer.kind]
        until = ""
        if (last := self.reached(offer.last_level)) is not None:
            until = self.until(last)
        elif offer.last_level is not None:
            until = tr("at any time")
        elif offer.kind == Purchase.Kind.REBUY:
            until = tr("while registration is open")
        sentence = _EXTRA[offer.limit is not None, bool(until)]
        yield tr(sentence, prices=self.prices(sizes, 1), most=offer.limit, until=until)
        for number in sorted({size.from_purchase for size in sizes} - {1}):
            prices = self.prices(sizes, number)
            yield tr("From purchase no. {number}: {prices}.", number=number, prices=prices)
        price, cause = self.money(offer.split.price), self.event.charity_name or tr("charity")
        for part, sentences in _PARTS.items():
            if amount := getattr(offer.split, part):
                said = sentences[len(sizes) > 1]
                yield tr(said, amount=self.money(amount), price=price, cause=cause)
        if offer.kind == Purchase.Kind.REBUY and offer.split.bounty and not self.event.mystery:
            yield tr("A knockout pays its bounty even if the player rebuys.")

    def rake(self) -> str:
        event, share = self.event, self.percent(self.event.rake_percent)
        splits = [event.entry_split, *(offer.split for offer in offers_of(event).values())]
        if event.season_fund or event.season_fund_percent:
            return tr(
                "The house keeps {share} of all sales, less bounties, charity, staff and fund "
                "parts.",
                share=share,
            )
        if any(split.set_aside for split in splits):
            return tr(
                "The house keeps {share} of all sales, less bounties, charity and staff parts.",
                share=share,
            )
        return tr("The house keeps {share} of all sales.", share=share)

    def pool(self) -> Iterator[Pair]:
        event, money = self.event, self.money
        taken = [self.rake()] if event.rake_percent else []
        if event.staff_percent:
            share = self.percent(event.staff_percent)
            taken.append(tr("{share} of the pool goes to the staff.", share=share))
        if taken:
            yield tr("Deductions"), " ".join(taken)
        if event.expenses:
            costs = "; ".join(f"{one['name']} {money(one['amount'])}" for one in event.expenses)
            yield tr("Expenses"), tr("Off the top of the pool: {costs}.", costs=costs)
        for amount, label, sentence in (
            (event.charity_goal, later("Goal"), later("To raise {amount} for {cause}.")),
            (
                event.guarantee,
                later("Guarantee"),
                later("{amount} net prize pool, not counting any bounties."),
            ),
            (
                event.added_money,
                later("Added"),
                later("The house adds {amount} to the prize pool."),
            ),
            (
                event.from_fund,
                later("Fund"),
                later("The season’s fund adds {amount} to the prize pool."),
            ),
        ):
            if amount:
                cause = event.charity_name or tr("charity")
                yield tr(label), tr(sentence, amount=money(amount), cause=cause)

    def season(self) -> Iterator[Pair]:
        season, times = self.event.season, Decimal(self.event.points_multiplier)
        if season and self.event.is_season_final:
            yield tr("Season"), tr("The final of {season}, with stacks by standing.", season=season)
        elif season and times == 1:
            yield tr("Season"), tr("Counts for {season}.", season=season)
        elif season and times:
            factor = format_number(times, self.venue.locale)
            said = tr("Counts for {season}, with points × {factor}.", season=season, factor=factor)
            yield tr("Season"), said
        if share := self.event.season_fund_percent:
            said = tr("{share} of every entry, rebuy and add-on.", share=self.percent(share))
            yield tr("Season’s fund"), said

    def paid(self) -> Pair:
        label = tr("Satellite") if self.event.is_satellite else tr_as("places", "Paid")
        return label, payout_rule(self.event, plan_of(self.event), self.venue.locale)

    def ticket_prizes(self) -> Iterator[Pair]:
        if rule := ticket_rule(self.event, self.venue.locale):
            yield tr("Tickets"), rule

    def prizes(self) -> Iterator[Pair]:
        event = self.event
        if has_prize_money(event):
            yield self.paid()
        yield from self.ticket_prizes()
        if event.is_satellite and (target := event.ticket_for):
            # Players read this, so it must not name an event that is not published.
            named = tr("Each seat is a numbered ticket for {event}.", event=target)
            unnamed = tr("Each seat is a numbered ticket for another event.")
            yield tr("Tickets"), named if target.published_at else unnamed
        extras = [f"{ordinal(one.place)}: {one.description}" for one in event.extra_prizes.all()]
        if extras:
            yield (
                tr("Also won") if has_prize_money(event) else tr("Prizes"),
                "; ".join(extras) + ".",
            )


def draws_begin(event: Tournament) -> str:
    if event.mystery_on_day_two and event.has_flights:
        return tr("Draws begin with Day 2, and never before registration closes.")
    if not event.mystery_from:
        return tr("Draws begin in the money, and never before registration closes.")
    return tr(
        "Draws begin with {left} players left, and never before registration closes.",
        left=grouped(event.mystery_from),
    )
