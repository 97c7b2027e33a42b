"""What the room's screens show, for the console's pages that show it too."""

from dataclasses import dataclass

from django import template

from tournaments.models import Flight, Player
from tournaments.services.core.change import survivors_of
from tournaments.web.core.links import Showing
from tournaments.web.room.poll_cache import Snapshot, clock_snapshots, snapshots

register = template.Library()


@dataclass(frozen=True)
class HandInPlay:
    number: int
    out: list[Player]
    is_last: bool  # a satellite has its winners once this hand is over


@register.simple_tag
def clock_for_page(flight: Flight) -> str:
    return clock_snapshots.get(Showing.of(flight)).as_json()


@register.simple_tag
def game_turn(flight: Flight) -> int | None:
    """How often the floor has stepped to the next game, or None if there is only one game."""
    clock = clock_snapshots.get(Showing.of(flight)).state["clock"]
    played = [row for row in clock["levels"] if not row["is_break"]]
    changes = any("next_game" in row or row["game"] != played[0]["game"] for row in played)
    return clock["turn"] if changes else None


@register.simple_tag
def hand_in_play(flight: Flight) -> HandInPlay | None:
    """None unless play is hand-for-hand."""
    event = flight.tournament
    clock = clock_snapshots.get(Showing.of(flight)).state["clock"]
    if not clock["hand_for_hand"]:
        return None
    rows = event.eliminations.filter(hand__in=flight.hands.being_played()).order_by("pk")
    out = [row.entry.player for row in rows.select_related("entry__player")]
    decided = bool(out) and not (event.registration_open or event.flights_unmerged)
    if not decided:
        return HandInPlay(clock["hand"], out, is_last=False)
    seats = survivors_of(event)
    return HandInPlay(clock["hand"], out, not seats or event.entries.active().count() <= seats)


@register.simple_tag
def screen_state(flight: Flight) -> Snapshot:
    return snapshots.get(Showing.of(flight))
