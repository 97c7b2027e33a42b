"""Milestone satellites: a player who reaches the target wins a seat, and leaves with their stack.

Leaving this way is stored as an `Elimination` of its own kind, so it has a hand, and is undone as
any other is. The entry's status is `QUALIFIED`, and these entries take the places from first down.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from tournaments.models import Elimination, Entry, Tournament
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.names import counted, ordinal
from tournaments.services.core import conversation
from tournaments.services.core.actions import Action
from tournaments.services.core.change import Actor, Change, Duty, changing, deal_in_force, lock
from tournaments.services.core.conversation import Instruction
from tournaments.services.core.history import mention
from tournaments.services.entries.registration_window import catch_up
from tournaments.services.floor.clock import clocks_of
from tournaments.services.payouts import prize_table
from tournaments.services.payouts.figures import Figures
from tournaments.services.play import corrections, eliminations
from tournaments.services.play.results import (
    Result,
    counts_add_up,
    last_stacks_matter,
    placings_of,
    results_of,
)
from tournaments.services.play.stacks import record_stacks
from tournaments.services.play.stage import ended_with_the_last_seat, refuse_unless_together
from tournaments.services.players.exclusions import refuse_if_excluded

QUALIFY = Action("qualify", Duty.FLOOR, undo_duty=Duty.FLOOR, of_flight=True)
QUALIFY.undone_by(corrections.undo_hand)


def qualify(actor: Actor, entry: Entry, chips: int) -> None:
    """The player has reached the target, and `chips` is their whole stack."""
    qualify_together(actor, entry.tournament, [(entry.pk, chips)])
    entry.refresh_from_db()


def qualify_together(
    actor: Actor,
    tournament: Tournament,
    stacks: Iterable[tuple[int, int]],
    *,
    seen_hand: int | None = None,
) -> None:
    """Records all who reached the target in one hand, given as (entry id, chips).

    The larger stack qualifies first. Anyone for whom no seat is left takes the next place.
    `seen_hand` is the screen's hand-for-hand hand.
    """
    stacks = sorted(stacks, key=lambda stack: -stack[1])
    with changing(actor, tournament, QUALIFY) as change:
        catch_up(change)
        figures = Figures(tournament)
        entries = _check(change, figures, stacks)
        (clock,) = clocks_of(change.flight)
        if seen_hand and not (clock.hand_for_hand and clock.hand_number == seen_hand):
            raise RuleError(
                "stale",
                "That hand has been ended since you opened this, so nothing was recorded. If they "
                "reached the target in it, undo Next hand first.",
            )
        hand = eliminations.current_hand(change.flight, clock)
        recorded, named = [], []
        for entry, (_, chips) in zip(entries, stacks, strict=True):
            details = {"stack": chips, "chips_removed": chips, "revision": tournament.revision}
            row = eliminations.put_out(hand, entry, kind=Elimination.Kind.QUALIFIED, **details)
            recorded.append(row.pk)
            named.append(f"{mention(entry.player_id)} with {figures.count(chips)}")
        change.play_changed()
        summary = f"Reached the target: {', '.join(named)}"
        change.log(QUALIFY, summary, undo={"eliminations": recorded})
    _say_what_follows(Figures(tournament), entries, sum(chips for _, chips in stacks))


def record_end_of_hand(
    actor: Actor,
    tournament: Tournament,
    stacks: Iterable[tuple[int, int]],
    *,
    seen_hand: int | None = None,
) -> None:
    """Takes the stacks after one hand. Those at the target qualify, and the others are counts."""
    stacks = list(stacks)
    with conversation.one_step():
        lock(tournament)
        _refuse_unless_milestone(tournament)
        target = tournament.milestone_chips or 0
        reached = [one for one in stacks if one[1] >= target and not tournament.is_over]
        if counts := [one for one in stacks if one not in reached]:
            record_stacks(actor, tournament, counts)
            conversation.tell(f"Recorded {counted(len(counts), 'stack')}.")
        if reached:
            qualify_together(actor, tournament, reached, seen_hand=seen_hand)


def _refuse_unless_milestone(event: Tournament) -> None:
    if not event.is_milestone:
        raise RuleError(
            "not_milestone",
            "This event is not a milestone satellite. Give it a stack that wins a seat first.",
        )


def _check(change: Change, figures: Figures, stacks: list[tuple[int, int]]) -> list[Entry]:
    event = change.tournament
    _refuse_unless_milestone(event)
    entries = eliminations.check_hand(change, figures, [eliminations.Out(pk) for pk, _ in stacks])
    if event.registration_open:
        raise RuleError(
            "registration_open",
            "The number of seats is not known while registration is open. Close it first.",
        )
    refuse_unless_together(event)
    prize_table.refuse_after_deal(event)
    refuse_if_excluded([entry.player_id for entry in entries])
    if not figures.table.seats:
        raise RuleError("no_seats", "The pool is short of one seat, so play on to a winner.")
    target, in_play = event.milestone_chips or 0, figures.chips_of(change.flight)
    for entry, (_, chips) in zip(entries, stacks, strict=True):
        if chips < target:
            raise invalid(
                "chips",
                f"{entry.player} has {figures.count(chips)} chips, and a seat takes "
                f"{figures.count(target)}.",
            )
    leaving = sum(chips for _, chips in stacks)
    if leaving > in_play:
        raise invalid("chips", f"Only {figures.count(in_play)} chips are in play.")
    if leaving == in_play and len(entries) < figures.seats_left < figures.field.left:
        raise invalid(
            "chips",
            "That is every chip in play, so the others could not play for the seats that are "
            "left. Check the count, or first record who went out in the hand.",
        )
    return entries


def _say_what_follows(figures: Figures, entries: list[Entry], chips: int) -> None:
    placings = placings_of(figures, entries)
    for entry in entries:
        placing = placings[entry.pk]
        if placing.prize >= figures.tournament.seat_value:
            sentence = f"{entry.player} wins a seat."
        else:
            won = f"wins {figures.money(placing.prize)}" if placing.prize else "wins nothing"
            place = f"{'ties for' if placing.tied else 'is'} {ordinal(placing.place)}"
            sentence = f"{entry.player} {place} and {won}, as too few seats were left."
        conversation.tell(Instruction(sentence))
    conversation.tell(Instruction(f"Take {figures.count(chips)} chips out of play."))
    if figures.seats_left:
        conversation.tell(f"That leaves {counted(figures.seats_left, 'seat')}.")
    if sentence := count_wanted(figures):
        conversation.warn(sentence)


def count_wanted(figures: Figures) -> str:
    """Asks for a count if the stacks left at the end decide money or points, or else is ""."""
    event = figures.tournament
    if event.status == Tournament.Status.CLOSED:
        return ""
    if not ended_with_the_last_seat(event) or figures.field.left < 2:
        return ""
    if not last_stacks_matter(figures):
        return ""
    if counts_add_up(figures, event.entries.active().values_list("chips", flat=True)):
        return ""
    odd_money = sum(figures.table.prizes[figures.qualified :])
    at_stake = f"who wins the last {figures.money(odd_money)}" if odd_money else "the points"
    return (
        f"The stacks that are left decide {at_stake}, and their last counts do not add up to the "
        f"{figures.count(figures.chips_in_play)} chips in play. Count them before you pay out."
    )


def results_to_announce(figures: Figures, best: int | None = None) -> list[Result]:
    """The results, in which those left in have no place or prize while `count_wanted` holds."""
    results = results_of(figures.tournament, best)
    if not count_wanted(figures):
        return results
    undecided: dict[str, Any] = {"place": None, "tied": False, "extras": ()}
    undecided |= {"scheduled": 0, "prize": 0, "ticket": 0}
    return [
        replace(one, **undecided) if one.entry.status == Entry.Status.ACTIVE else one
        for one in results
    ]


def ask_for_a_count(change: Change, paid: Iterable[Entry]) -> None:
    """Asks before a prize goes to anyone who was left in, while `count_wanted` holds."""
    if any(entry.status == Entry.Status.ACTIVE for entry in paid):
        change.ask(count_wanted(Figures(change.tournament)))


@contextmanager
def a_seat_won_stays_won(change: Change) -> Iterator[None]:
    """Once a player has left with a seat, the terms on which they left stand. An invariant."""
    event = change.tournament
    if change.cash_only or not event.is_milestone:
        yield
        return
    target, seats = event.milestone_chips, _seats_fixed(event)
    yield
    qualified = event.entries.filter(status=Entry.Status.QUALIFIED).count()
    if not qualified:
        return
    if event.registration_open or event.places_pending:
        refuse_entries_after_a_qualifier(event)
    if not event.is_milestone or event.milestone_chips != target:
        raise _has_qualifiers("how seats are won is fixed")
    now = _seats_fixed(event)
    if now < min(seats, qualified) and not deal_in_force(event):
        change.ask(
            f"The pool then buys {counted(now, 'seat')}, but {counted(qualified, 'player')} "
            "reached the target and left. The last to do so loses their seat."
        )


def refuse_entries_after_a_qualifier(event: Tournament) -> None:
    if event.is_milestone and event.entries.filter(status=Entry.Status.QUALIFIED).exists():
        raise _has_qualifiers("nobody else can enter")


def _has_qualifiers(so: str) -> RuleError:
    sentence = f"Players have reached the target and left, so {so}. Undo that first."
    return RuleError("has_qualifiers", sentence)


def _seats_fixed(event: Tournament) -> int:
    return event.payout_versions.values_list("seats", flat=True).last() or 0
