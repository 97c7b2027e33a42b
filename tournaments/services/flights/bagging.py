"""Counting stacks into bags at the end of a flight, and correcting them.

If a bag is corrected once the next day has started, the bag that went forward stays the one in
play. The day's total of chips follows the correction, and so does the player's stack, unless it has
been counted since.
"""

from collections.abc import Iterable, Mapping
from typing import Any

from django.db.models import Sum

from tournaments.models import Bag, Elimination, Entry, Flight, Tournament
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.flights import bags_due
from tournaments.rules.limits import MAX_CHIPS
from tournaments.rules.names import counted
from tournaments.services.core.actions import Action
from tournaments.services.core.change import Actor, Change, Duty, changing, ended_by_deal
from tournaments.services.core.history import mention
from tournaments.services.entries import alternates
from tournaments.services.entries.flight_rules import (
    refuse_if_carried_on,
    refuse_if_playing_elsewhere,
)
from tournaments.services.entries.purchases import load_entries, not_in_play
from tournaments.services.entries.registration_window import catch_up, set_registration
from tournaments.services.flights import next_day
from tournaments.services.flights.flight_setup import keep_days
from tournaments.services.floor.clock import read_clock, stop_clock
from tournaments.services.payouts import prize_table
from tournaments.services.payouts.figures import Figures
from tournaments.services.play.stage import refuse_unless_in_play

BAG = Action("bag", Duty.FLOOR, undo_duty=Duty.FLOOR, of_flight=True)


def bag(
    actor: Actor,
    tournament: Tournament,
    stacks: Iterable[tuple[int, int]],
    *,
    seen: Mapping[int, int | None] | None = None,
    flight: Flight | None = None,
) -> list[str]:
    """Bags stacks, given as (entry id, chips). Naming an entry that has a bag corrects that bag.

    With no `flight`, it is the one that the first entry plays in.
    The first bag stops the clock and closes the flight's registration. Returns warnings.
    `seen` is, by entry id, the bag that the screen showed, or None if it showed no bag.
    """
    stacks = list(stacks)
    with changing(actor, tournament, BAG, flight=flight) as change:
        catch_up(change)
        entries = load_entries(tournament, (pk for pk, _ in stacks), "stacks")
        flight = change.flight if flight else change.follow(entries[0])
        if not flight.is_carried_on:
            refuse_unless_in_play(tournament)
        if not flight.started_at:
            raise RuleError("not_started", f"{flight} has not started. Start it first.")
        had = {one.entry_id: one for one in flight.bags.filter(entry__in=entries)}
        for entry, (_, chips) in zip(entries, stacks, strict=True):
            _check(flight, entry, chips, entry.pk in had)
        _refuse_if_stale(had, dict(stacks), seen or {})
        rows = [[pk, had[pk].chips if pk in had else None, chips] for pk, chips in stacks]
        rows = [row for row in rows if row[1] != row[2]]
        new = [entry for entry in entries if entry.pk not in had]
        undo = {"stacks": rows, "counts": [[entry.pk, entry.chips] for entry in new]}
        summary = _summary(new, [entry for entry in entries if entry.pk in had], len(rows))
        if new:
            undo |= _begin(change)
            _seal(change.flight, new, dict(stacks))
        _correct(change, {pk: chips for pk, before, chips in rows if before})  # type: ignore[misc]
        if rows:
            change.play_changed()
            change.log(BAG, summary, undo=undo)
    return bag_warnings(Figures(tournament), tournament.flight_by(flight.pk))


def _check(flight: Flight, entry: Entry, chips: int, has_bag: bool) -> None:
    if not 1 <= chips <= MAX_CHIPS:
        raise invalid(
            "stacks",
            f"The bag of {entry.player} must hold 1 to {MAX_CHIPS:,} chips. With none, put "
            "them out.",
        )
    if not has_bag and entry.playing_in_id != flight.pk:
        raise invalid("stacks", f"{entry.player} is not playing in {flight}.")
    if not has_bag and entry.status != Entry.Status.ACTIVE:
        raise not_in_play(entry)


def _refuse_if_stale(
    had: dict[int, Bag], typed: dict[int, int], seen: Mapping[int, int | None]
) -> None:
    for pk, one in had.items():
        if pk in seen and one.chips not in {seen[pk], typed[pk]}:
            raise RuleError(
                "stale",
                f"Someone else has just bagged {one.chips:,} for {one.entry.player}, so nothing "
                "was saved. Look at it again.",
            )


def _summary(new: list[Entry], others: list[Entry], changes: int) -> str:
    tables = {entry.table for entry in new}
    if not new:
        whose = f"the bag of {mention(others[0].player_id)}"
        return f"Corrected {whose if len(others) == 1 else counted(changes, 'bag')}"
    where = f" at table {tables.pop()}" if len(tables) == 1 else ""
    corrected = f", and corrected {changes - len(new):,}" if changes > len(new) else ""
    return f"Bagged {counted(len(new), 'stack')}{where}{corrected}"


def _begin(change: Change) -> dict[str, Any]:
    """Stops the clock and closes registration. Returns what an undo needs to reopen it."""
    flight = change.flight
    stop_clock(flight)
    if flight.bagging:
        return {}
    was = flight.registration if flight.registration_open else ""
    change.set_flight(bagging=True)
    if was:
        set_registration(change, Tournament.Registration.CLOSED)
    keep_days(change)
    return {"registration": was}


def _seal(flight: Flight, entries: list[Entry], chips: dict[int, int]) -> None:
    Bag.objects.bulk_create(
        Bag(flight=flight, entry=e, chips=chips[e.pk], table=e.table or 0, seat=e.seat or 0)
        for e in entries
    )
    alternates.take_all_out_of_play(entries, Entry.Status.BAGGED)
    next_day.stack_from_bags(flight.bags.filter(entry__in=entries))


def _correct(change: Change, chips: dict[int, int]) -> None:
    if not chips:
        return
    flight = change.flight
    bags = flight.bags.filter(entry__in=chips)
    day = flight.next_day if flight.is_carried_on else None
    if day and next_day.has_begun(day):
        played = list(bags.select_related("entry__player"))
        for one in played:
            correct_played_bag(change, day, one, chips[one.entry_id])
        ask_if_best_bag_left_play(change, day, played)
        return
    if day and ended_by_deal(change.tournament):
        # A deal that was made before the day began rests on the bags as they were counted.
        prize_table.refuse_after_deal(change.tournament)
    for one in bags:
        Bag.objects.filter(pk=one.pk).update(chips=chips[one.entry_id])
    next_day.stack_from_bags(bags)
    if day:
        next_day.choose_again(change.of(day), bags)


def bags_wanted(figures: Figures, flight: Flight) -> int | None:
    """How many players bag, or None unless the flight ends at a share of its entries."""
    percent = flight.advance_percent
    return None if percent is None else bags_due(figures.field_of(flight).entries, percent)


def is_time_to_bag(figures: Figures, flight: Flight) -> bool:
    if not flight.in_play:
        return False
    if flight.bagging:
        return True
    if flight.last_level:
        clock = read_clock(flight)
        return clock.has_passed(flight.last_level, through_break=False)
    wanted = bags_wanted(figures, flight) or 0
    return not flight.registration_open and figures.field_of(flight).left <= wanted


def bag_warnings(figures: Figures, flight: Flight) -> list[str]:
    warnings, field = next_day.bag_miscount(figures, flight), figures.field_of(flight)
    if (wanted := bags_wanted(figures, flight)) and field.left > wanted:
        warnings.append(f"{field.left:,} players are left, and {flight} ends at {wanted:,}.")
    return warnings


@BAG.undone_by
def _undo(change: Change, data: dict[str, Any]) -> None:
    event, flight = change.tournament, change.flight
    bags = flight.bags.filter(entry__in=[row[0] for row in data["stacks"]]).select_related("entry")
    found = {one.entry_id: one for one in bags}
    if any(pk not in found or found[pk].chips != after for pk, _, after in data["stacks"]):
        raise RuleError("changed_since", "One of those bags has changed since. Undo that first.")
    _correct(change, {pk: before for pk, before, _ in data["stacks"] if before})
    change.play_changed()
    if not data["counts"]:
        return
    refuse_if_carried_on(flight)
    refuse_if_playing_elsewhere(flight, [found[pk].entry for pk, _ in data["counts"]])
    for pk, chips in data["counts"]:
        one = found[pk]
        Entry.objects.filter(pk=pk).update(chips=chips)
        alternates.put_in_play(event, one.entry, (one.table, one.seat))
        one.delete()
    if not flight.bags.exists():
        change.set_flight(bagging=False)
        if data.get("registration"):
            set_registration(change, data["registration"])
        keep_days(change)


def correct_played_bag(change: Change, day: Flight, bag: Bag, chips: int) -> None:
    """Corrects a bag after `day`, which was drawn from the bag's flight, has started.

    The bag that went forward stays the one in play. The day's total of chips follows the
    correction, and so does the player's stack, unless it has been counted since.
    """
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
