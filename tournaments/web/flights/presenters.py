"""Flights and bags as rows and sentences."""

from dataclasses import dataclass

from tournaments.models import Bag, Flight, Tournament, Venue
from tournaments.rules.payouts.wording import format_percent
from tournaments.rules.words import tr, tr_count
from tournaments.services.flights.bagging import bags_wanted, is_time_to_bag
from tournaments.services.payouts.figures import Field, Figures
from tournaments.web.core.times import date_and_time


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
        share = format_percent(flight.advance_percent, locale)
        return tr("plays down to {share} of its entries", share=share)
    if flight.last_level:
        return tr("plays to the end of level {level}", level=flight.last_level)
    return tr("bags up for another day") if flight.bagging else tr("plays to a winner")


def flight_rules(event: Tournament, venue: Venue) -> list[tuple[str, str]]:
    """(label, sentence) for the sheet and the players' page."""
    if not event.has_flights:
        return []
    rules = []
    for flight in event.flight_list:
        when = f"{date_and_time(flight.start, venue)} · " if flight.start else ""
        said = f"{when}{ending_of(flight, venue.locale)}."
        if flight.entry_level:
            said += " " + tr("Late entry to the end of level {level}.", level=flight.entry_level)
        rules.append((str(flight), said[0].upper() + said[1:]))
    if sum(flight.day == 1 for flight in event.flight_list) == 1:
        return rules
    places = tr(
        "Day 2 starts at the earliest point at which a flight stopped. Those without a "
        "bag are placed by their place in their flight over its entries."
    )
    return [*rules, (tr("Bags"), _bag_rules(event)), (tr("Places"), places)]


def _bag_rules(event: Tournament) -> str:
    flights = tr("any flights")
    if event.max_flights:
        flights = tr_count("{count} flight", "{count} flights", event.max_flights)
    if event.bag_bars_entry:
        again = tr("Enter {flights}, until you have a bag.", flights=flights)
    else:
        again = tr("Enter {flights}, even with a bag.", flights=flights)
    if not event.surrendered_bags_are_placed:
        others = tr("Other bags leave play, and take no place.")
    else:
        others = tr("Other bags leave play, and tie behind those who play on.")
    return f"{again} {tr('Your best stack goes forward.')} {others}"


@dataclass(frozen=True)
class ChipCount:
    rank: int | None  # None for a bag that a larger one of theirs replaces
    bag: Bag


def counted_day(flight: Flight) -> list[Flight]:
    """The flights whose bags are counted: this one or, for a later day, the day before's."""
    if flight.bagging or flight.day == 1:
        return [flight]
    return [one for one in flight.tournament.flight_list if one.day == flight.day - 1]


def chip_counts(flight: Flight) -> list[ChipCount]:
    """Largest first."""
    flights = counted_day(flight)
    bags = Bag.objects.filter(flight__in=flights).select_related("entry__player", "flight")
    ranks: dict[int, int] = {}
    counts = []
    for bag in () if flight.tournament.cancelled else bags:
        is_best = bag.entry.player_id not in ranks
        rank = ranks.setdefault(bag.entry.player_id, len(ranks) + 1)
        counts.append(ChipCount(rank if is_best else None, bag))
    return counts
