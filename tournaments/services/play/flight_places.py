"""The places of those who did not play on from Day 1: surrendered bags, then everyone else."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from itertools import chain
from typing import Any

from django.db.models import Exists, OuterRef

from tournaments.models import Bag, Entry, Tournament
from tournaments.rules.flights import FlightFinish, rank_finishes
from tournaments.rules.places import Finisher, Placing, award
from tournaments.services.core.together import for_each
from tournaments.services.payouts.figures import Figures
from tournaments.services.play.hand_order import every_ranked_hand


def places_of(figures: Figures) -> int:
    """How many places there are: one for each player, and for each surrendered bag."""
    event = figures.tournament
    if event.current_day == 1 or event.surrendered_take_no_place:
        return figures.field.players
    return figures.field.players + figures.entries_with(Entry.Status.SURRENDERED)


def day_one_placings(figures: Figures) -> Iterator[Placing]:
    """Best first, and worked out only as far as they are read. None before Day 2 is drawn."""
    event = figures.tournament
    if event.current_day == 1 or event.cancelled:
        return
    day_two = next(flight for flight in event.flight_list if flight.day == 2)
    surrendered = [] if event.surrendered_take_no_place else [n for (n,) in _surrendered(event)]
    replaced = {number for (number,) in _entered_on_day_two(event)}
    order = _day_one_order(_Draw(event.public_key, day_two.drawn_at, event))
    groups = chain([surrendered], ([n for n in group if n not in replaced] for group in order))
    finishers = ([Finisher(number) for number in group] for group in groups if group)
    yield from award(finishers, figures.field_of(day_two).players + 1, figures.table.prizes)


@dataclass(frozen=True)
class _Draw:
    """One draw of Day 2, as the key of a cache."""

    public_key: str
    drawn_at: datetime | None
    event: Tournament = field(compare=False)


@lru_cache(maxsize=8)
def _day_one_order(draw: _Draw) -> list[list[int]]:
    """Kept, as Day 1 cannot change while that draw stands. A player who bagged is not in it."""
    event = draw.event
    figures, finishes = Figures(event), []
    players = dict(_players_by_number(event))
    bagged = {player for (player,) in _bagged_on_day_one(event)}
    for flight in (one for one in event.flight_list if one.day == 1):
        size, hands = figures.field_of(flight), every_ranked_hand(event, flight)
        finishes += [
            FlightFinish(one.number, players[one.number], one.place, size.entries)
            for one in award(chain.from_iterable(hands.values()), size.left + 1, ())
            if players[one.number] not in bagged
        ]
    return rank_finishes(finishes)


@for_each
def _surrendered(events: list[Tournament]) -> Iterable[Any]:
    entries = Entry.objects.filter(tournament__in=events, status=Entry.Status.SURRENDERED)
    return entries.order_by().values_list("tournament", "number")


@for_each
def _entered_on_day_two(events: list[Tournament]) -> Iterable[Any]:
    """Every entry of a player who entered late on Day 2, which takes the place of their Day 1."""
    days = [flight for event in events for flight in event.flight_list if flight.day == 2]
    late = Entry.objects.counted().filter(flight__in=days)
    entries = Entry.objects.filter(tournament__in=events, player__in=late.values("player"))
    here = late.filter(tournament=OuterRef("tournament"), player=OuterRef("player"))
    return entries.filter(Exists(here)).order_by().values_list("tournament", "number")


@for_each
def _players_by_number(events: list[Tournament]) -> Iterable[Any]:
    entries = Entry.objects.filter(tournament__in=[one for one in events if one.has_flights])
    return entries.order_by().values_list("tournament", "number", "player")


@for_each
def _bagged_on_day_one(events: list[Tournament]) -> Iterable[Any]:
    bags = Bag.objects.filter(flight__tournament__in=events, flight__day=1)
    return bags.order_by().values_list("flight__tournament", "entry__player")
