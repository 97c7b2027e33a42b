"""What the floor does to a running clock, and undoing it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from tournaments.models import Clock, Elimination, Flight, Tournament
from tournaments.rules import clock as rules
from tournaments.rules.blinds import level_numbers
from tournaments.rules.clock import MINUTE, Position, clock_face
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.limits import MAX_LEVEL_MINUTES, MAX_REASON
from tournaments.rules.names import clean_text
from tournaments.services.core.actions import Action
from tournaments.services.core.change import Actor, Change, Duty, changing
from tournaments.services.floor.clock import ClockState, state_of

MOVE_CLOCK = Action("clock", Duty.FLOOR, undo_duty=Duty.FLOOR, of_flight=True, keeps_winnings=True)
SET_MESSAGE = Action("message", Duty.FLOOR, of_flight=True, keeps_winnings=True)


@dataclass
class _Move:
    change: Change
    clock: Clock
    was: ClockState

    def to(self, position: Position, running: bool, summary: str, **also: Any) -> None:
        before = _state(self.clock)
        self.clock.stand_at(position, self.was.at if running else None)
        for name, value in also.items():
            setattr(self.clock, name, value)
        self.clock.save()
        self.change.log(MOVE_CLOCK, summary, undo={"before": before, "after": _state(self.clock)})

    def name(self, position: Position) -> str:
        levels = self.was.levels
        number = level_numbers(levels)[position.row]
        return "the break" if levels[position.row].is_break else f"level {number}"

    @property
    def where(self) -> str:
        return f"{self.was.face} left in {self.name(self.was.position)}"


@contextmanager
def _moving(
    actor: Actor, tournament: Tournament, flight: Flight | None, seen_row: int | None = None
) -> Iterator[_Move]:
    with changing(actor, tournament, Duty.FLOOR, flight=flight) as change:
        flight = change.flight
        if flight.started_at is None:
            raise RuleError("not_started", "The clock runs once the event is started.")
        if tournament.is_over:
            raise RuleError("finished", "This event has finished, so its clock has stopped.")
        if flight.ended_at:
            raise RuleError("flight_ended", f"{flight} has bagged, so its clock has stopped.")
        clock = Clock.objects.get(flight=flight)
        move = _Move(change, clock, state_of(flight, clock))
        if seen_row not in {None, move.was.position.row}:
            raise RuleError(
                "stale",
                f"The clock had already moved to {move.name(move.was.position)}, "
                "so it was left there.",
            )
        yield move


def pause(actor: Actor, tournament: Tournament, *, flight: Flight | None = None) -> None:
    """Two devices may both press it, so pausing a paused clock is no error."""
    with _moving(actor, tournament, flight) as move:
        if move.was.running:
            move.to(move.was.position, False, f"Paused the clock with {move.where}")


def resume(actor: Actor, tournament: Tournament, *, flight: Flight | None = None) -> None:
    with _moving(actor, tournament, flight) as move:
        if move.was.hand_for_hand and not move.was.current.is_break:
            raise RuleError(
                "hand_for_hand", "The clock moves by the hand now. End hand-for-hand to run it."
            )
        if not move.was.running:
            summary = f"Resumed the clock with {move.where}"
            move.to(move.was.position, True, summary, paused_before_hands=False)


def next_level(
    actor: Actor,
    tournament: Tournament,
    *,
    seen_row: int | None = None,
    flight: Flight | None = None,
) -> None:
    """Moves on one level. `seen_row` is the structure's row on the screen, counted from 0."""
    with _moving(actor, tournament, flight, seen_row) as move:
        if move.was.position.row == rules.last_row(move.was.levels):
            more = (
                "Bag the stacks" if move.change.flight.last_level else "Add more to the structure"
            )
            raise RuleError("last_level", f"This is the last level. {more}.")
        _jump(move, +1, "on")


def previous_level(
    actor: Actor,
    tournament: Tournament,
    *,
    seen_row: int | None = None,
    flight: Flight | None = None,
) -> None:
    """Goes back one level. In the first level, it starts that level again."""
    with _moving(actor, tournament, flight, seen_row) as move:
        _jump(move, -1, "back")


def _jump(move: _Move, rows: int, direction: str) -> None:
    position = rules.start_of(move.was.levels, max(move.was.position.row + rows, 0))
    running = move.clock.running_since is not None
    move.to(position, running, f"Moved the clock {direction} to the start of {move.name(position)}")


def add_time(
    actor: Actor,
    tournament: Tournament,
    seconds: int,
    *,
    seen_row: int | None = None,
    flight: Flight | None = None,
) -> None:
    """Adds time to this level. A negative number takes time off, at most to the level's end."""
    if not 0 < abs(seconds) <= MAX_LEVEL_MINUTES * 60:
        raise invalid("seconds", "Add or take off from one second to 24 hours.")
    with _moving(actor, tournament, flight, seen_row) as move:
        was = move.was.position
        ms_left = max(was.ms_left + seconds * 1000, 0)
        if ms_left > MAX_LEVEL_MINUTES * MINUTE:
            raise RuleError("too_long", "A level can have at most 24 hours left.")
        verb = "Added {} to" if seconds > 0 else "Took {} off"
        move.to(
            rules.advance(move.was.levels, Position(was.row, ms_left), 0),
            move.clock.running_since is not None,
            f"{verb.format(clock_face(abs(seconds)))} {move.name(was)}",
        )


def set_hand_for_hand(
    actor: Actor, tournament: Tournament, on: bool, *, flight: Flight | None = None
) -> None:
    """Starts or ends hand-for-hand. Afterwards the clock runs or is paused, as it was before."""
    with _moving(actor, tournament, flight) as move:
        was = move.was
        if on == was.hand_for_hand:
            return
        # Between hands the stored clock counts as running, so that a break starts by itself.
        running = on or not move.clock.paused_before_hands
        if was.current.is_break:
            running = was.running
        move.to(
            was.position,
            running,
            f"{'Started' if on else 'Ended'} hand-for-hand with {move.where}",
            hand_for_hand=on,
            hand_number=move.clock.hand_number + on,
            paused_before_hands=on and not was.running,
        )


def next_hand(
    actor: Actor,
    tournament: Tournament,
    *,
    seen_hand: int | None = None,
    flight: Flight | None = None,
) -> None:
    """Every table has finished its hand: later eliminations no longer tie with earlier ones.

    `seen_hand` is the number of the hand that the screen showed.
    """
    with _moving(actor, tournament, flight) as move:
        was = move.was
        if not was.hand_for_hand:
            raise RuleError("not_hand_for_hand", "Start hand-for-hand first.")
        if seen_hand not in {None, was.hand_number}:
            raise RuleError("stale", "The next hand had already been called, so nothing changed.")
        if not was.current.is_break:
            position, running = rules.after_hand(was.levels, was.position), True
        elif move.change.flight.hands.half_recorded().exists():
            position, running = was.position, was.running
        else:
            raise RuleError("on_break", "No hands are dealt on a break. Wait for it, or skip it.")
        summary = f"Finished a hand of hand-for-hand, begun with {move.where}"
        move.to(position, running, summary, hand_number=was.hand_number + 1)


def next_game(
    actor: Actor,
    tournament: Tournament,
    *,
    seen_turn: int | None = None,
    flight: Flight | None = None,
) -> None:
    """Steps to the next game of a mix. `seen_turn` is the `game_turn` that the screen showed."""
    with _moving(actor, tournament, flight) as move:
        was, now = move.was, move.was.playing
        if seen_turn not in {None, was.game_turn}:
            raise RuleError(
                "stale", f"The game had already moved to {now.game.name}, so it was left there."
            )
        if now.following is None:
            raise RuleError(
                "one_game", "This level has one game. Name a mix as its game to step through it."
            )
        move.to(
            was.position,
            move.clock.running_since is not None,
            f"Changed the game from {now.game.name} to {now.following.name}",
            game_turn=was.game_turn + 1,
        )


def set_message(
    actor: Actor, tournament: Tournament, message: str, *, flight: Flight | None = None
) -> None:
    message = clean_text(message, "message", MAX_REASON)
    with changing(actor, tournament, SET_MESSAGE, flight=flight) as change:
        clock = Clock.objects.get(flight=change.flight)
        if message != clock.message:
            Clock.objects.filter(pk=clock.pk).update(message=message)
            # The history omits the message, which may name a player who is later erased.
            change.log(
                SET_MESSAGE, "Put a message on the screens" if message else "Cleared the message"
            )


def _state(clock: Clock) -> dict[str, Any]:
    return {
        "position": clock.position,
        "remaining_ms": clock.remaining_ms,
        "running_since": clock.running_since and clock.running_since.isoformat(),
        "hand_for_hand": clock.hand_for_hand,
        "hand_number": clock.hand_number,
        "paused_before_hands": clock.paused_before_hands,
        "game_turn": clock.game_turn,
    }


@MOVE_CLOCK.undone_by
def _undo_move(change: Change, undo: dict[str, Any]) -> None:
    """The clock goes to where it would now be had the button never been pressed."""
    clock, before = Clock.objects.get(flight=change.flight), undo["before"]
    if change.flight.ended_at:
        raise RuleError("flight_ended", f"{change.flight} has bagged, so its clock has stopped.")
    if not undo["after"].items() <= _state(clock).items():
        raise RuleError(
            "changed_since", "The clock has been changed since. Undo the later change first."
        )
    hands = change.flight.hands
    if before["hand_number"] != clock.hand_number:
        called = hands.filter(hand_for_hand=clock.hand_number, ended=False)
        if called.filter(eliminations__isnull=False).exists():
            raise RuleError(
                "changed_since", "A player has gone out in this hand. Undo that elimination first."
            )
        called.update(ended=True)
    elif before["hand_for_hand"] and not clock.hand_for_hand:
        # The hand that was ended cannot go on once ordinary play has followed it.
        for hand in hands.filter(hand_for_hand=clock.hand_number):
            played = [Elimination.Kind.KNOCKOUT, Elimination.Kind.QUALIFIED]
            later = hands.filter(order__gt=hand.order, eliminations__kind__in=played)
            if later.exists():
                hands.filter(pk=hand.pk).update(ended=True)
    Clock.objects.filter(pk=clock.pk).update(**before)
