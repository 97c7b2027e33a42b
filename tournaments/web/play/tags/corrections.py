from django import template

from tournaments.models import Entry, Tournament
from tournaments.services.play.winner_swap import runners_up

register = template.Library()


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
