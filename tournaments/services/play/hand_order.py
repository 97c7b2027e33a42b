"""The order in which players went out."""

from itertools import groupby
from operator import itemgetter

from django.db.models import Exists, OuterRef, QuerySet

from tournaments.models import Elimination, Entry, Flight, Sitting
from tournaments.rules.errors import RuleError
from tournaments.rules.places import Finisher, rank_hand


def elimination_of(entry: Entry) -> Elimination:
    found = Elimination.objects.select_related("hand", "entry__player").filter(entry=entry).first()
    if found is None:
        raise RuleError("not_out", f"{entry.player} is not out.")
    return found


def last_eliminations(tournament: Sitting) -> QuerySet[Elimination]:
    """Those that give a place, best first: an elimination followed by a re-entry gives none.

    For an event with a later day, Day 1 is left out: `flight_places` orders that.
    """
    again = Entry.objects.counted().filter(previous=OuterRef("entry"))
    rows = Elimination.objects.filter(~Exists(again)).order_by("-hand__order", "-hand_id")
    if isinstance(tournament, Flight):
        return rows.filter(hand__flight=tournament)
    if tournament.places_wait:
        return rows.none()
    if tournament.current_day > 1:
        return rows.filter(hand__flight__in=[one for one in tournament.flight_list if one.day > 1])
    return rows.filter(hand__tournament=tournament)


def ranked_hands(eliminations: QuerySet[Elimination]) -> dict[int, list[list[Finisher]]]:
    """By the order of the hand, best first: the groups that tie in it."""
    rows = eliminations.values_list(
        "hand__order", "hand__ranked_by_table", "hand__all_tie", "entry__number", "stack", "table"
    )
    hands = {}
    for (order, by_table, all_tie), out in groupby(rows, itemgetter(0, 1, 2)):
        finishers = [Finisher(*row[3:]) for row in out]
        hands[order] = [finishers] if all_tie else rank_hand(finishers, by_table=by_table)
    return hands
