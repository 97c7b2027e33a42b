"""Flights, bags and envelopes as rows and sentences."""

from collections import Counter
from dataclasses import dataclass

from tournaments.models import Bag, Flight, Tournament, Venue
from tournaments.presenters.times import date_and_time
from tournaments.rules.names import counted
from tournaments.rules.payouts.wording import format_percent
from tournaments.services.flights.bagging import bags_wanted, is_time_to_bag
from tournaments.services.payouts.figures import Field, Figures
from tournaments.services.play.envelopes import envelopes_of


@dataclass(frozen=True)
class FlightRow:
    flight: Flight
    field: Field
    ending: str
    bags_wanted: int | None
    time_to_bag: bool
    chips: int
    sales: int


def flight_row(figures: Figures, flight: Flight) -> FlightRow:
    return FlightRow(
        flight=flight,
        field=figures.field_of(flight),
        ending=ending_of(flight, figures.locale),
        bags_wanted=bags_wanted(figures, flight),
        time_to_bag=is_time_to_bag(figures, flight),
        chips=figures.chips_of(flight),
        sales=figures.sold_in(flight).split.price,
    )


def ending_of(flight: Flight, locale: str) -> str:
    if flight.advance_percent is not None:
        return f"plays down to {format_percent(flight.advance_percent, locale)} of its entries"
    if flight.last_level:
        return f"plays to the end of level {flight.last_level}"
    return "bags up for another day" if flight.bagging else "plays to a winner"


def flight_rules(event: Tournament, venue: Venue) -> list[tuple[str, str]]:
    """(label, sentence) for the sheet and the players' page."""
    if not event.has_flights:
        return []
    rules = []
    for flight in event.flight_list:
        when = f"{date_and_time(flight.start, venue)}; " if flight.start else ""
        late = (
            f" Late entry to the end of level {flight.entry_level}." if flight.entry_level else ""
        )
        said = f"{when}{ending_of(flight, venue.locale)}."
        rules.append((str(flight), said[0].upper() + said[1:] + late))
    if sum(flight.day == 1 for flight in event.flight_list) == 1:
        return rules
    limit = counted(event.max_flights, "flight") if event.max_flights else "any flights"
    again = "until you have a bag" if event.bag_bars_entry else "even with a bag"
    surrendered = (
        "take no place" if event.surrendered_take_no_place else "tie behind those who play on"
    )
    return [
        *rules,
        (
            "Bags",
            f"Enter {limit}, {again}. Your best stack goes forward. "
            f"Other bags leave play, and {surrendered}.",
        ),
        (
            "Places",
            "Day 2 starts at the earliest point at which a flight stopped. Those without a "
            "bag are placed by their place in their flight over its entries.",
        ),
    ]


@dataclass(frozen=True)
class ChipCount:
    rank: int | None  # None for a bag that a larger one of theirs replaces
    bag: Bag


def counted_day(event: Tournament) -> list[Flight]:
    """Whose bags the chip counts show: the flight's, or for a later day those that lead to it."""
    flight = event.flight
    if flight.bagging or flight.day == 1:
        return [flight]
    return [one for one in event.flight_list if one.day == flight.day - 1]


def chip_counts(event: Tournament) -> list[ChipCount]:
    """Largest first."""
    bags = Bag.objects.filter(flight__in=counted_day(event)).select_related(
        "entry__player", "flight"
    )
    ranks: dict[int, int] = {}
    counts = []
    for bag in () if event.cancelled else bags:
        is_best = bag.entry.player_id not in ranks
        rank = ranks.setdefault(bag.entry.player_id, len(ranks) + 1)
        counts.append(ChipCount(rank if is_best else None, bag))
    return counts


def envelopes_left(figures: Figures) -> list[tuple[int, int]]:
    """(amount, how many), largest first."""
    return list(Counter(one.amount for one in envelopes_of(figures) if not one.drawn).items())


def draws_begin(event: Tournament) -> str:
    if event.mystery_on_day_two and event.has_flights:
        when = "with Day 2"
    else:
        when = f"with {event.mystery_from:,} players left" if event.mystery_from else "in the money"
    return f"Draws begin {when}, and never before registration closes."
