"""When play is likely to end, and shortening later levels so that it ends in time."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from tournaments.models import Flight, Tournament
from tournaments.rules.blinds import BlindLevel
from tournaments.rules.blinds_generator import (
    LIKELY_FINISH,
    Finish,
    Moment,
    carried_on,
    forecast_finish,
    pace_of,
    shortened,
    start_minutes,
)
from tournaments.rules.errors import RuleError
from tournaments.rules.stakes import with_bets
from tournaments.services.accounts.venue import current_venue
from tournaments.services.core.change import Actor, changing
from tournaments.services.floor import levels
from tournaments.services.floor.clock import ClockState, read_clock
from tournaments.services.payouts.figures import Figures

_SHORTENED = "To finish on time"
_LATE_START = timedelta(hours=12)  # an event that starts later than this counts as postponed
_SOONEST = 10  # minutes from now, so that an overdue finish is not shown in the past


@dataclass(frozen=True)
class Estimate:
    finish: Finish
    began: datetime  # counted back from now, so that pauses and skipped levels move the finish
    deadline: datetime | None
    likely: Moment  # if the levels run out first, as though more were added at the usual pace
    ends_this_level: bool
    shorten_by: int = 0  # the minutes to take off each later level, if it is running late
    finish_if_shortened: datetime | None = None

    @property
    def outlasts_levels(self) -> bool:
        return self.finish.likely is None

    @property
    def likely_at(self) -> datetime:
        """The likely finish, rounded to five minutes since it is only an estimate."""
        seconds = self.began.timestamp() + 60 * self.likely.minutes
        return datetime.fromtimestamp(round(seconds / 300) * 300, UTC)

    @property
    def is_late(self) -> bool:
        return bool(self.deadline and self.likely_at > self.deadline)


def deadline_of(flight: Flight) -> datetime | None:
    """The first time after the start that the venue's clock shows `finish_by`."""
    event = flight.tournament
    due, began = event.starts_at, event.started_at
    if event.has_flights:
        due, began = flight.start, flight.started_at
    start = began or due
    if event.finish_by is None or start is None:
        return None
    if due and timedelta(0) < start - due < _LATE_START:
        start = due
    zone = ZoneInfo(current_venue().time_zone)
    day = start.astimezone(zone).date()
    ends = (datetime.combine(day + timedelta(days), event.finish_by, zone) for days in (0, 1))
    return next(end.astimezone(UTC) for end in ends if end > start)


def estimate_finish(figures: Figures) -> Estimate | None:
    """When play is likely to end. None unless two or more are in play on the last day."""
    flight, field = figures.flight, figures.field
    last_day = flight.in_play and not flight.next_day
    # The forecast needs every chip to stay in play, and a qualifier takes theirs away.
    if not last_day or field.qualified or field.left < 2 or not figures.chips_in_play:
        return None
    clock = read_clock(flight)
    clock = replace(clock, levels=with_bets(clock.levels, clock.event_game))
    row = clock.position.row
    played = start_minutes(clock.levels)[row] + clock.current.minutes - clock.seconds_left / 60
    pace = pace_of(clock.levels, row, field.entries, field.left, figures.chips_in_play)
    began, deadline = clock.at - timedelta(minutes=played), deadline_of(flight)

    chips = round(figures.chips_in_play / pace)

    def by(structure: list[BlindLevel]) -> Estimate:
        finish = _from_now(forecast_finish(structure, chips), clock, round(played))
        longer = carried_on(structure, chips / LIKELY_FINISH)
        likely = _from_now(forecast_finish(longer, chips), clock, round(played)).likely
        assert likely
        return Estimate(
            finish, began, deadline, likely, ends_this_level=likely.level <= clock.level
        )

    now = best = by(clock.levels)
    planned = levels.levels_before(flight.tournament, _SHORTENED) if now.is_late else []
    # One minute can gain nothing where two would, so each number is tried until one is enough.
    longest = max(level.minutes for level in planned or clock.levels)
    for minutes in range(1, longest // 3 + 1):
        if not best.is_late:
            break
        trial = by(shortened(clock.levels, row, minutes, planned))
        if trial.likely.minutes < best.likely.minutes:
            best = trial
            now = replace(now, shorten_by=minutes, finish_if_shortened=trial.likely_at)
    return now


def shorten_levels(
    actor: Actor,
    tournament: Tournament,
    minutes: int,
    *,
    seen: int | None = None,
    flight: Flight | None = None,
) -> None:
    """Takes up to `minutes` off each level still to come. `seen` is the setup revision."""
    with changing(actor, tournament, levels.SET_LEVELS, flight=flight) as change:
        if tournament.status != Tournament.Status.RUNNING:
            raise RuleError("not_in_play", "Levels are shortened during play. Edit them instead.")
        if seen not in {None, tournament.setup_revision}:
            raise RuleError("stale", "The levels or settings have just changed. Look again.")
        clock = read_clock(change.flight)
        planned = levels.levels_before(tournament, _SHORTENED)
        now = levels.levels_of(tournament)
        shorter = shortened(now, clock.position.row, max(minutes, 0), planned)
        if shorter == now:
            raise RuleError("unchanged", "No later level can be shortened by that.")
        levels.set_levels(actor, tournament, shorter, reason=_SHORTENED)


def _from_now(finish: Finish, clock: ClockState, played: int) -> Finish:
    def ahead(moment: Moment | None) -> Moment | None:
        if moment and moment.minutes < played + _SOONEST:
            return Moment(max(moment.level, clock.level), played + _SOONEST)
        return moment

    return Finish(ahead(finish.early), ahead(finish.likely), ahead(finish.late))
