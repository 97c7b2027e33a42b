"""The order in which players went out."""

from collections.abc import Iterable
from itertools import groupby
from operator import itemgetter
from typing import Any

from django.db.models import Count, Exists, OuterRef, QuerySet

from tournaments.models import Elimination, Entry, Flight, Tournament
from tournaments.models.prepared import prepared
from tournaments.rules.errors import RuleError
from tournaments.rules.places import Finisher, rank_hand
from tournaments.services.core.together import for_each, total

# By the order of the hand, best first: the groups that tie in it.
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
    """Those that give a place, best first: an elimination followed by a re-entry gives none.

    For an event with a later day, Day 1 is left out: `flight_places` orders that.
    """
    return _last_eliminations(*_scope(among))


def _scope(among: Tournament | Flight) -> tuple[int | None, list[int] | None]:
    """The id of a whole event, or else those of some flights."""
    flights = _flights_that_place(among)
    if isinstance(among, Tournament) and flights == among.flight_list:
        return among.pk, None
    return None, [flight.pk for flight in flights]


def _last_eliminations(event_id: int | None, flight_ids: list[int] | None) -> QuerySet[Elimination]:
    if flight_ids is None:
        return _not_entered_again().filter(hand__tournament=event_id)
    return _not_entered_again().filter(hand__flight__in=flight_ids)


def hands_with(among: Tournament | Flight, entry_ids: list[int]) -> RankedHands:
    """Those of `last_eliminations` in which one of these entries went out."""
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
    return Elimination.objects.filter(~Exists(again)).order_by("-hand__order", "-hand_id")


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
