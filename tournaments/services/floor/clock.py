"""Reading a flight's clock, and starting and stopping it with play."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import DatabaseError, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from tournaments.models import Clock, Flight, Tournament
from tournaments.models.prepared import prepared
from tournaments.rules import clock as rules
from tournaments.rules.blinds import BlindLevel, level_numbers
from tournaments.rules.clock import Position, clock_face
from tournaments.rules.flights import levels_up_to, play_order, resuming_at
from tournaments.rules.stakes import Playing, playing
from tournaments.services.core.change import Change
from tournaments.services.core.row_locks import lock_rows, without_waiting
from tournaments.services.floor.levels import flight_levels, stopped_at

# At most this much of a level is played again when the computer's clock is set back.
_NOTE_TIME_EVERY = timedelta(minutes=1)
# Two servers on one database never agree exactly.
_DRIFT = timedelta(seconds=2)


@dataclass(frozen=True)
class ClockState:
    levels: list[BlindLevel]
    position: Position
    at: datetime
    started: bool
    running: bool
    hand_for_hand: bool
    message: str
    hand_number: int = 0
    resumes: bool = False  # true on a later day, where earlier levels count as passed
    event_game: str = ""
    game_turn: int = 0

    @property
    def level(self) -> int:
        """The level's number, from 1. On a break, it is the level just played."""
        return max(level_numbers(self.levels)[self.position.row], 1)

    @property
    def seconds_left(self) -> int:
        return -(-self.position.ms_left // 1000)

    @property
    def face(self) -> str:
        return clock_face(self.seconds_left)

    @property
    def current(self) -> BlindLevel:
        return self.levels[self.position.row]

    @property
    def blinds(self) -> BlindLevel:
        """The level in play or, on a break, the one that follows it."""
        return next(level for level in self.levels[self.position.row :] if not level.is_break)

    @property
    def playing(self) -> Playing:
        """The game being dealt and its stakes or, on a break, those that follow it."""
        return playing(self.blinds, self.event_game, self.game_turn)

    def has_passed(self, level: int | None, through_break: bool) -> bool:
        if level is None or not (self.started or self.resumes):
            return False
        return rules.has_passed(self.levels, self.position, level, through_break)


def read_clock(flight: Flight) -> ClockState:
    (clock,) = clocks_of(flight)
    clock_now = state_of(flight, clock)
    if clock_now.running:
        _keep_time(flight.tournament, clock, clock_now)
    return clock_now


def _keep_time(tournament: Tournament, clock: Clock, clock_now: ClockState) -> None:
    """Note how far the clock has run, and carry on from there if the time has gone back."""
    assert clock.running_since
    seen = max(clock.seen_at or clock.running_since, clock.running_since)
    went_back = seen - clock_now.at > _DRIFT
    new_level = clock.position_at(clock_now.levels, seen).row != clock_now.position.row
    if not (went_back or new_level or clock_now.at - seen >= _NOTE_TIME_EVERY):
        return
    since = clock.running_since - (seen - clock_now.at) if went_back else clock.running_since
    event = Tournament.objects.filter(pk=tournament.pk)
    as_read = Clock.objects.filter(
        pk=clock.pk, running_since=clock.running_since, seen_at=clock.seen_at
    )
    # The screens must go on showing the clock when the disk is full or the database is busy.
    with suppress(DatabaseError), without_waiting(), transaction.atomic():
        # The event's lock comes first, as in every change, or the two could deadlock.
        lock_rows(event)
        if as_read.update(running_since=since, seen_at=clock_now.at) and went_back:
            event.update(revision=F("revision") + 1)
            tournament.revision += 1


@prepared
def clocks_of(flight_id: int) -> QuerySet[Clock]:
    """The flight's clock, as a list that always holds exactly one."""
    return Clock.objects.filter(flight=flight_id)


def state_of(flight: Flight, clock: Clock) -> ClockState:
    levels, now = flight_levels(flight), timezone.now()
    started = flight.started_at is not None
    if started:
        position, turn = clock.position_at(levels, stopped_at(flight) or now), clock.game_turn
    else:
        position, turn = _opening(flight, levels)
    by_hand = clock.hand_for_hand and not levels[position.row].is_break
    running = flight.in_play and clock.running_since is not None and not by_hand
    hand_for_hand = flight.in_play and clock.hand_for_hand
    state = (started, running, hand_for_hand, clock.message, clock.hand_number)
    return ClockState(
        levels,
        position,
        now,
        *state,
        resumes=flight.day > 1,
        event_game=flight.tournament.game,
        game_turn=turn,
    )


def _opening(flight: Flight, levels: list[BlindLevel]) -> tuple[Position, int]:
    """Where the clock starts, and at which turn of a mix.

    A later day carries on from whichever flight before it stopped at the earliest point.
    """
    turn_at: dict[Position, int] = {}
    for one in flight.tournament.flight_list:
        if one.day == flight.day - 1 and one.ended_at:
            clock = Clock.objects.get(flight=one)
            stop = clock.position_at(levels_up_to(levels, one.last_level), one.ended_at)
            turn_at[stop] = min(clock.game_turn, turn_at.get(stop, clock.game_turn))
    if not turn_at:
        return rules.start_of(levels, 0), 0
    return resuming_at(levels, turn_at), turn_at[min(turn_at, key=play_order)]


def has_passed(flight: Flight, level: int | None, through_break: bool) -> bool:
    if level is None or not (flight.started_at or flight.drawn_at):
        return False
    return read_clock(flight).has_passed(level, through_break)


def start_clock(flight: Flight) -> None:
    """Starts the flight's clock. Call it inside an open change."""
    first, turn = _opening(flight, flight_levels(flight))
    Clock.objects.filter(flight=flight).update(
        position=first.row,
        remaining_ms=first.ms_left,
        running_since=timezone.now(),
        seen_at=None,
        game_turn=turn,
    )


def reset_clock(flight: Flight) -> None:
    """Sets the clock back to before the start. Call it inside an open change."""
    Clock.objects.filter(flight=flight).update(
        position=0, remaining_ms=0, running_since=None, hand_for_hand=False, game_turn=0
    )


def stop_clock(flight: Flight) -> None:
    """Pauses the clock and ends any hand-for-hand. Call it inside an open change."""
    clock = Clock.objects.get(flight=flight)
    clock.stand_at(state_of(flight, clock).position, None)
    clock.hand_for_hand = False
    clock.save()


def end_hand(change: Change) -> None:
    """Ends the hand-for-hand hand, so that later eliminations do not tie with earlier ones."""
    change.tournament.hands.filter(hand_for_hand__isnull=False, ended=False).update(ended=True)
