"""What the desk should know about players that it has just registered."""

from collections.abc import Sequence

from tournaments.models import Entry
from tournaments.services.floor.venue_tables import seated_elsewhere
from tournaments.services.players.exclusions import lookalike_warnings, note_warnings
from tournaments.services.tickets.holding import tickets_held


def desk_warnings(entries: Sequence[Entry], *, are_new: bool = False) -> list[str]:
    """For entries of one flight."""
    flight, players = entries[0].playing_in, {entry.player_id: entry.player for entry in entries}
    seats, tickets = seated_elsewhere(flight, players), tickets_held(flight.tournament, players)
    return [
        *(f"{players[pk]} also has a seat in {where}." for pk, where in seats.items()),
        *(f"{players[pk]} still holds ticket {ticket.pk}." for pk, ticket in tickets.items()),
        *note_warnings(players.values()),
        *(lookalike_warnings(*(player.name for player in players.values())) if are_new else []),
    ]
