"""For an event's page: notices that stay until somebody decides, open swaps, and penalties."""

from typing import Any

from django import template

from tournaments.models import Entry, Flight, Penalty, Player, Tournament
from tournaments.models.entries import STILL_IN
from tournaments.services.entries.excluded_entrants import excluded_entries
from tournaments.services.payouts.figures import Figures
from tournaments.services.play import penalties
from tournaments.services.play.milestones import count_wanted
from tournaments.services.play.winner_swap import runners_up
from tournaments.services.players.exclusions import refusal_for
from tournaments.services.seasons.finalists import final_notices

register = template.Library()
_MOST = 10


@register.simple_tag
def excluded_entrants(event: Tournament) -> list[dict[str, Any]]:
    """Each entry with why its player may not play, and which ways out are open now."""
    found = []
    for entry, exclusion in excluded_entries(event)[:_MOST]:
        flight = event.flight_by(entry.playing_in_id)
        is_under_way = bool(flight.started_at or flight.drawn_at)
        found.append(
            {
                "entry": entry,
                "flight": flight,
                "why": refusal_for(exclusion).detail,
                "can_forfeit": entry.status == Entry.Status.ACTIVE and is_under_way,
                "can_void": entry.status != Entry.Status.BAGGED and entry.flight_id == flight.pk,
            }
        )
    return found


@register.simple_tag
def waiting_for_a_seat(flight: Flight, excluded: list[dict[str, Any]]) -> list[Entry]:
    """Players who were left out of a draw, and whose exclusion has ended since."""
    if flight.tournament.is_over or not flight.has_seats:
        return []
    unseated = flight.participants.active().filter(table=None).order_by()
    others = unseated.exclude(pk__in=[one["entry"].pk for one in excluded])
    return list(others.select_related("player")[:_MOST])


@register.simple_tag
def milestone_count_wanted(figures: Figures) -> str:
    return count_wanted(figures)


@register.simple_tag
def notices_for_final(season_id: int | None) -> list[str]:
    return final_notices(season_id)


@register.simple_tag
def swap_choices(event: Tournament, entry: Entry | None = None) -> dict[str, list[Entry]]:
    """Who could change places in a finished event. With `entry`, only swaps that include it."""
    losers = runners_up(event)
    if not losers:
        return {}
    winners = list(event.entries.active().select_related("player").order_by("player__folded"))
    if entry is None:
        return {"runners_up": losers, "winners": winners}
    if entry in losers:
        return {"runners_up": [entry], "winners": winners}
    if entry in winners:
        return {"runners_up": losers, "winners": [entry]}
    return {}


register.simple_tag(penalties.sitting_out)
register.simple_tag(penalties.hands_in_a_round)


@register.simple_tag
def entries_sitting_out(flight: Flight) -> set[int]:
    return {one.entry.pk for one in penalties.sitting_out(flight)}


@register.simple_tag
def earlier_penalties(player: Player) -> list[Penalty]:
    """The latest first."""
    return list(penalties.penalties_of(player).reverse())


@register.simple_tag
def can_miss_hands(event: Tournament, entry: Entry) -> bool:
    return entry.status in STILL_IN and not event.is_over
