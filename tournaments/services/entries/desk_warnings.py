"""What the desk is asked before it registers players, and what it is told afterwards."""

from collections.abc import Iterator, Mapping, Sequence

from tournaments.models import Entry, Flight, Player, Purchase, Ticket
from tournaments.rules.names import counted
from tournaments.services.core.change import Change
from tournaments.services.floor.venue_tables import seated_elsewhere
from tournaments.services.payouts.figures import Figures
from tournaments.services.players.exclusions import is_only_noted

_MOST_NAMED = 5


def ask_about_notes(change: Change, players: Sequence[Player]) -> None:
    """A note that speaks of a ban blocks nothing by itself, so somebody has to read it."""
    change.ask(
        *(
            f"The note on {player} speaks of an exclusion: “{player.note}”."
            for player in players
            if is_only_noted(player)
        )
    )


def ask_about_tickets(
    change: Change,
    players: Mapping[int, Player],
    held: Mapping[int, Ticket],
    spent: Mapping[int, Ticket],
) -> None:
    """Each mapping is by player id. Nobody who holds a ticket is charged, or loses it, unasked."""
    for player_id, ticket in held.items():
        holds = f"{players[player_id]} holds ticket {ticket.pk} for this event"
        if player_id in spent:
            change.ask(f"{holds}, which will pay for their entry.")
        else:
            change.ask(f"{holds}, but will be charged in full and keep it.")


def say_how_they_stand(change: Change, entries: Sequence[Entry], sold: Sequence[Purchase]) -> None:
    """For entries of the change's flight, with their purchases."""
    flight, players = change.flight, {entry.player_id: entry.player for entry in entries}
    change.tell(*_alternates(flight, entries))
    if len(sold) == 1 and sold[0].chips != change.tournament.starting_stack:
        change.tell(f"Give {Figures(change.tournament).count(sold[0].chips)} chips.")
    seats = list(seated_elsewhere(flight, players).items())[:_MOST_NAMED]
    change.warn(*(f"{players[pk]} also has a seat in {where}." for pk, where in seats))


def _alternates(flight: Flight, entries: Sequence[Entry]) -> Iterator[str]:
    waiting = [entry for entry in entries if entry.status == Entry.Status.WAITING]
    if len(waiting) == 1:
        turn = flight.participants.waiting().count()
        yield f"{waiting[0].player} is alternate number {turn:,}."
    elif waiting:
        yield f"{counted(len(waiting), 'is an alternate', 'are alternates')}."
