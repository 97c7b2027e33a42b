"""One player's own nights, results and money, for their personal page."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from tournaments.models import Player
from tournaments.services.cash.own_settlement import events_to_settle, own_settlement
from tournaments.services.coming.answers import Invitation, invitations_for
from tournaments.services.records.player_history import PagedHistory, Played, PlayedElsewhere
from tournaments.services.seasons.dues import unpaid_dues
from tournaments.services.seasons.finalists import final_stacks

MOST_RESULTS = 12
NIGHTS_UNFOLDED = 3


@dataclass(frozen=True)
class OwnResult:
    name: str
    date: datetime
    players: int
    line: Played | PlayedElsewhere


def own_invitations(player: Player) -> list[Invitation]:
    """In a season's final, each player has a stack of their own."""
    return [
        replace(one, stack=final_stacks(one.event).get(one.entry.pk)) if one.entry else one
        for one in invitations_for(player)
    ]


def own_nights(player: Player, just_answered: str) -> dict[str, Any]:
    """Shows the next few nights, and any in which the player has an entry. The rest are folded.

    `just_answered` is the id of a flight. If it is among the folded ones, the fold stays open.
    """
    shown: list[Invitation] = []
    folded: list[Invitation] = []
    for one in own_invitations(player):
        if len(shown) < NIGHTS_UNFOLDED or one.entry:
            shown.append(one)
        else:
            folded.append(one)
    return {
        "invitations": shown,
        "later_invitations": folded,
        "later_are_open": any(str(one.flight.pk) == just_answered for one in folded),
    }


def own_figures(player: Player) -> dict[str, Any]:
    balances = [(event, own_settlement(event, player)) for event in events_to_settle(player)]
    return {
        "balances": [(event, own, abs(own.balance)) for event, own in balances if own.balance],
        "dues": unpaid_dues(player),
        "results": _results(player),
    }


def _results(player: Player) -> list[OwnResult]:
    results = []
    for line in PagedHistory(player)[:MOST_RESULTS]:
        if isinstance(line, PlayedElsewhere):
            night = line.night
            results.append(OwnResult(str(night), night.played_at, night.players, line))
        # A place can still change while registration is open.
        elif line.place and not line.tournament.registration_open:
            results.append(OwnResult(line.tournament.name, line.date, line.players, line))
    return results
