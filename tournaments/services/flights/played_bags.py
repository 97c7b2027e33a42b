"""Correcting a bag once the next day has started.

The bag that went forward stays the one in play. The day's total of chips follows the correction,
and so does the player's stack, unless it has been counted since.
"""

from django.db.models import Sum

from tournaments.models import Bag, Elimination, Entry, Flight
from tournaments.services.core.change import Change
from tournaments.services.payouts.figures import Figures


def correct_played_bag(change: Change, day: Flight, bag: Bag, chips: int) -> None:
    """`day` is the one that was drawn from the bag's flight."""
    entry, difference = bag.entry, chips - bag.chips
    Bag.objects.filter(pk=bag.pk).update(chips=chips)
    if entry.playing_in_id == bag.flight_id:
        Entry.objects.filter(pk=entry.pk).update(chips=chips)
        return
    on_day = change.of(day)
    on_day.set_flight(chips_brought=on_day.flight.chips_brought + difference)
    if entry.playing_in_id != day.pk:
        return
    bought = entry.purchases.not_voided().filter(flight=day).aggregate(sum=Sum("chips", default=0))
    uncounted = bag.chips + bought["sum"]
    # A player who never came back was forfeited with the whole bag.
    forfeit = Elimination.objects.filter(entry=entry, chips_removed=uncounted)
    forfeit.update(chips_removed=uncounted + difference)
    if entry.chips == uncounted and entry.status != Entry.Status.BAGGED:
        Entry.objects.filter(pk=entry.pk).update(chips=uncounted + difference)
    elif entry.status == Entry.Status.ACTIVE:
        change.tell(f"The stack of {entry.player} has been counted since, and stays as it is.")


def ask_if_best_bag_left_play(change: Change, day: Flight, corrected: list[Bag]) -> None:
    count = Figures(change.tournament).count
    for player in dict.fromkeys(bag.entry.player for bag in corrected):
        theirs = Bag.objects.filter(
            flight__tournament=change.tournament, flight__day=day.day - 1, entry__player=player
        )
        best, *_ = theirs
        played = theirs.exclude(entry__status=Entry.Status.SURRENDERED).first()
        if played and best.chips > played.chips:
            change.ask(
                f"The best bag of {player} is now the {count(best.chips)} from {best.flight}, but "
                f"{day} started with their {count(played.chips)} from {played.flight}. That bag "
                "stays in play, and the larger one stays surrendered."
            )
