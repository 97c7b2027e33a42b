"""What the players' page leads with before the start: when, for how much, and what is played."""

from dataclasses import dataclass

from tournaments.models import Flight, Venue
from tournaments.rules.money import format_count, format_money
from tournaments.rules.words import tr
from tournaments.services.floor.levels import levels_of
from tournaments.web.core.stakes_words import game_rule
from tournaments.web.core.times import day_in_words, time_of_day


@dataclass(frozen=True)
class Lead:
    day: str
    time: str
    figures: list[tuple[str, str]]  # (label, value)
    game: str


def lead_of(flight: Flight, venue: Venue) -> Lead | None:
    """None once play has started, when the clock leads."""
    event = flight.tournament
    if flight.started_at or event.is_over:
        return None
    day = time = ""
    if flight.start:
        day, time = day_in_words(flight.start, venue, "full"), time_of_day(flight.start, venue)
    game = game_rule(levels_of(event), event.game, event.hands_per_game)
    return Lead(day, time, _figures(flight, venue), game)


def _figures(flight: Flight, venue: Venue) -> list[tuple[str, str]]:
    event = flight.tournament

    def money(amount: int) -> str:
        return format_money(amount, event.currency, venue.locale)

    figures = []
    # Players come to a later day with their bags, unless it is open to new entries.
    if flight.day == 1 or flight.registration_open:
        figures.append((tr("Buy-in"), money(event.buy_in)))
        if not event.is_season_final:  # Each finalist has a stack of their own.
            figures.append((tr("Starting stack"), format_count(event.starting_stack, venue.locale)))
    if event.guarantee:
        figures.append((tr("Guaranteed"), money(event.guarantee)))
    if event.bounty:
        figures.append((tr("Bounty"), money(event.bounty)))
    if event.is_satellite:
        figures.append((tr("Value of a seat"), money(event.seat_value)))
    return figures
