"""The stage that an event must have reached for a knockout, a count or a deal."""

from tournaments.models import Flight, Tournament
from tournaments.rules.errors import RuleError
from tournaments.services.core.change import survivors_of


def refuse_unless_in_play(tournament: Tournament) -> None:
    if tournament.status == Tournament.Status.OPEN:
        raise RuleError("not_started", "The event has not started. Start it first.")
    if tournament.is_over:
        raise RuleError(
            "finished", "The event has finished. Undo its last elimination or its deal to resume."
        )


def refuse_unless_under_way(flight: Flight) -> None:
    """A later day is under way from its draw, so that an absent player's bag can be forfeited."""
    if not (flight.started_at or flight.drawn_at):
        raise RuleError("not_started", f"{flight} has not started. Start it first.")


def ended_with_the_last_seat(tournament: Tournament) -> bool:
    """Whether a milestone satellite is over as its seats are gone. Stacks then place the rest."""
    is_over = tournament.is_milestone and tournament.is_over and not tournament.cancelled
    return is_over and not survivors_of(tournament)


def refuse_unless_together(tournament: Tournament) -> None:
    """Refuses a deal, a save or a finish by chip count until the whole field is in one flight."""
    refuse_unless_in_play(tournament)
    if tournament.flights_unmerged:
        raise RuleError(
            "field_apart", "The players are not all in one room yet. Draw the next day first."
        )
