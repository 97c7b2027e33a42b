"""What a host can expect of an event: its tables, its prizes and its length."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from tournaments.models import Flight, Tournament
from tournaments.rules.blinds import BlindLevel, level_numbers
from tournaments.rules.blinds_generator import LIKELY_FINISH, carried_on, forecast_finish
from tournaments.rules.payouts import PayoutTable
from tournaments.rules.planner import forecast
from tournaments.rules.seating import Room
from tournaments.rules.stakes import with_bets
from tournaments.services.accounts.venue import current_venue
from tournaments.services.events.event_setup import draft_event
from tournaments.services.events.first_levels import extra_chips_of, first_levels
from tournaments.services.floor.chip_case import HOME_FIELD
from tournaments.services.floor.seating_room import most_sharing_a_table
from tournaments.services.payouts.payout_plan import plan_of
from tournaments.services.payouts.payout_projection import scenario_of


@dataclass(frozen=True)
class Outlook:
    event: Tournament
    players: int
    tables: int
    payouts: PayoutTable  # from the buy-ins alone
    levels: list[BlindLevel]
    minutes: int

    @property
    def ends_at(self) -> datetime | None:
        start = self.event.starts_at
        if start is None:
            return None
        # Counted in seconds, so that a night on which the clocks change comes out right.
        return datetime.fromtimestamp(start.timestamp() + 60 * self.minutes, start.tzinfo)

    @property
    def antes_from(self) -> int | None:
        """The first level that has an ante."""
        numbered = zip(self.levels, level_numbers(self.levels), strict=True)
        return next((number for level, number in numbered if level.ante), None)


def outlook_of(preset: str = "", **settings: Any) -> Outlook:
    """Takes what `create_event` takes, and stores nothing. With no field given, it supposes ten."""
    event = draft_event(preset, **settings).with_flights([Flight()])
    players = event.expected_players or event.capacity or HOME_FIELD
    seated = min(players, event.capacity or players)
    room = Room(event.seats_per_table)
    tables = 1 if seated <= most_sharing_a_table(event) else len(room.tables_for(seated))
    scenario = scenario_of(event, plan_of(event), current_venue().locale)
    payouts = forecast(replace(scenario, entrants=players)).table
    levels = first_levels(event, preset)
    return Outlook(event, players, tables, payouts, levels, likely_minutes(event, levels, players))


def likely_minutes(event: Tournament, levels: Sequence[BlindLevel], players: int) -> int:
    """How long this many are likely to play, to the nearest five minutes."""
    chips = players * (event.starting_stack + extra_chips_of(event))
    enough = carried_on(with_bets(list(levels), event.game), chips / LIKELY_FINISH)
    likely = forecast_finish(enough, chips).likely
    assert likely  # The levels were carried on until they reach it.
    return max(round(likely.minutes / 5) * 5, 10)
