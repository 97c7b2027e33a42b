"""The order in which players went out, within a day and across the flights of Day 1.

Of those who did not play on from Day 1, surrendered bags are placed first, then everyone else.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from itertools import chain, groupby
from operator import itemgetter
from typing import Any

from django.db.models import Count, Exists, OuterRef, QuerySet

from tournaments.models import Bag, Elimination, Entry, Flight, Tournament
from tournaments.models.prepared import prepared
from tournaments.rules.errors import RuleError
from tournaments.rules.flights import FlightFinish, rank_finishes
from tournaments.rules.places import Finisher, Placing, award, rank_hand
from tournaments.services.core.together import for_each, total
from tournaments.services.payouts.figures import Figures

# For each hand, keyed by its order, the groups of players who tie in it, best first.
RankedHands = dict[int, list[list[Finisher]]]
_RANKED_BY = (
    *("hand__order", "hand__ranked_by_table", "hand__all_tie"),
    *("entry__number", "stack", "table"),
)


def elimination_of(entry: Entry) -> Elimination:
    found = Elimination.objects.select_related("hand", "entry__player").filter(entry=entry).first()
    if found is None:
        raise RuleError("not_out", f"{entry.player} is not out.")
    return found


def last_eliminations(among: Tournament | Flight) -> QuerySet[Elimination]:
    """The eliminations that give a place, best first. One followed by a re-entry gives none.

    For an event with a later day, Day 1 is left out: the functions for flights, below, order that.
    """
    return _last_eliminations(*_scope(among))


def _scope(among: Tournament | Flight) -> tuple[int | None, list[int] | None]:
    """(event id, None) if all the event's flights give places, or else (None, flight ids)."""
    flights = _flights_that_place(among)
    if isinstance(among, Tournament) and flights == among.flight_list:
        return among.pk, None
    return None, [flight.pk for flight in flights]


def _last_eliminations(event_id: int | None, flight_ids: list[int] | None) -> QuerySet[Elimination]:
    if flight_ids is None:
        return _not_entered_again().filter(hand__tournament=event_id)
    return _not_entered_again().filter(hand__flight__in=flight_ids)


def hands_with(among: Tournament | Flight, entry_ids: list[int]) -> RankedHands:
    """The ranked hands in which one of these entries went out for the last time."""
    return _ranked(_hands_with(*_scope(among), entry_ids))


@prepared
def _hands_with(event_id: Any, flight_ids: Any, entry_ids: list[int]) -> QuerySet[Any, Any]:
    theirs = Elimination.objects.filter(entry__in=entry_ids).values("hand")
    return _last_eliminations(event_id, flight_ids).filter(hand__in=theirs).values_list(*_RANKED_BY)


def placed_between(among: Tournament | Flight, after: int, before: int | None) -> int:
    """How many of `last_eliminations` are in the hands between these two, by their order."""
    return total(_placed_between(*_scope(among), after, before))


@prepared
def _placed_between(event_id: Any, flight_ids: Any, after: int, before: Any) -> QuerySet[Any, Any]:
    placed = _last_eliminations(event_id, flight_ids).filter(hand__order__gt=after).order_by()
    if before is not None:
        placed = placed.filter(hand__order__lt=before)
    return placed.values("hand__tournament").annotate(count=Count("*")).values_list("count")


def _flights_that_place(among: Tournament | Flight) -> list[Flight]:
    if isinstance(among, Flight):
        return [among]
    if among.places_pending:
        return []
    return [one for one in among.flight_list if one.day > 1 or among.current_day == 1]


def _not_entered_again() -> QuerySet[Elimination]:
    again = Entry.objects.counted().filter(previous=OuterRef("entry"))
    out = Elimination.objects.exclude(kind=Elimination.Kind.QUALIFIED)
    return out.filter(~Exists(again)).order_by("-hand__order", "-hand_id")


def ranked_hands(eliminations: QuerySet[Elimination]) -> RankedHands:
    return _ranked(eliminations.values_list(*_RANKED_BY))


def every_ranked_hand(event: Tournament, flight: Flight | None = None) -> RankedHands:
    """All of `last_eliminations`, of the event or of one of its flights."""
    flights = {one.pk for one in _flights_that_place(flight or event)}
    rows = _every_last_elimination(event) if flights else []
    return _ranked(row[1:] for row in rows if row[0] in flights)


@for_each
def _every_last_elimination(events: list[Tournament]) -> Iterable[Any]:
    rows = _not_entered_again().filter(hand__tournament__in=events)
    return rows.values_list("hand__tournament", "hand__flight", *_RANKED_BY)


def _ranked(rows: Iterable[Any]) -> RankedHands:
    hands = {}
    for (order, by_table, all_tie), out in groupby(rows, itemgetter(0, 1, 2)):
        finishers = [Finisher(*row[3:]) for row in out]
        if all_tie or len(finishers) == 1:
            hands[order] = [finishers]
        else:
            hands[order] = rank_hand(finishers, by_table=by_table)
    return hands


def qualifier_placings(figures: Figures) -> list[Placing]:
    """Those who reached a milestone's target, from first place down. In one hand, by stack."""
    if not figures.qualified:
        return []
    groups = []
    for _, rows in groupby(_qualifiers(figures.tournament), itemgetter(0)):
        groups += rank_hand(Finisher(number, stack) for _, number, stack in rows)
    return list(award(groups, 1, figures.table.prizes))


@for_each
def _qualifiers(events: list[Tournament]) -> Iterable[Any]:
    rows = Elimination.objects.filter(tournament__in=events, kind=Elimination.Kind.QUALIFIED)
    return rows.order_by("hand__order").values_list(
        "tournament", "hand__order", "entry__number", "stack"
    )


def fixed_bag_prizes(figures: Figures) -> dict[int, int]:
    """What each surrendered bag wins instead of a place, by entry id. It needs Day 2's draw."""
    event = figures.tournament
    if not event.surrendered_bag_prize or event.current_day == 1:
        return {}
    ids = [pk for pk, _ in _surrendered(event)]
    return {pk: figures.table.for_bags // len(ids) for pk in ids}


def places_of(figures: Figures) -> int:
    """How many places there are: one for each player, and for each surrendered bag."""
    event = figures.tournament
    if event.current_day == 1 or not event.surrendered_bags_are_placed:
        return figures.field.players
    return figures.field.players + figures.entries_with(Entry.Status.SURRENDERED)


def day_one_placings(figures: Figures) -> Iterator[Placing]:
    """Day 1's placings, best first, worked out lazily. There are none until Day 2 is drawn."""
    event = figures.tournament
    if event.current_day == 1 or event.cancelled:
        return
    day_two = next(flight for flight in event.flight_list if flight.day == 2)
    surrendered = [n for _, n in _surrendered(event)] if event.surrendered_bags_are_placed else []
    replaced = {number for (number,) in _entered_on_day_two(event)}
    order = _day_one_order(_Draw(event.public_key, day_two.drawn_at, event))
    groups = chain([surrendered], ([n for n in group if n not in replaced] for group in order))
    finishers = ([Finisher(number) for number in group] for group in groups if group)
    played_on = figures.field_of(day_two)
    # Whoever reached a milestone's target before the bags is ahead of them too.
    ahead = played_on.players + sum(
        figures.field_of(flight).qualified for flight in event.flight_list if flight.day == 1
    )
    yield from award(finishers, ahead + 1, figures.table.prizes)


@dataclass(frozen=True)
class _Draw:
    """One draw of Day 2, as the key of a cache."""

    public_key: str
    drawn_at: datetime | None
    event: Tournament = field(compare=False)


@lru_cache(maxsize=8)
def _day_one_order(draw: _Draw) -> list[list[int]]:
    """The finishing order of those who did not bag. Cached, as Day 1 is fixed by the draw."""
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
    return entries.values_list("tournament", "pk", "number")


@for_each
def _entered_on_day_two(events: list[Tournament]) -> Iterable[Any]:
    """All entries of players who entered late on Day 2. That entry replaces their Day 1 finish."""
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
