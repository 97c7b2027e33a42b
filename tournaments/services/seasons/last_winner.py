"""Who knocked out the winner of the night before, for the formulas that count it.

It is never stored with a night. It is read from the knockouts each time that the standings are
worked out, so it follows whatever happens to the earlier nights.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import groupby
from math import inf
from operator import itemgetter

from django.db.models.functions import Coalesce

from tournaments.models import Entry, Knockout, Night, NightResult, Purchase, Season
from tournaments.rules.seasons.points import counts_last_winner


def last_winner_hits(season: Season, nights: Iterable[Night]) -> dict[tuple[int, int], float]:
    """By event and player, how often they knocked out a winner of the season's previous night.

    A knockout that k players share counts 1/k for each. An imported night keeps no record of who
    knocked out whom, so nobody has any in it, though its winner counts for the night after.
    """
    wanted = {
        night.tournament_id: night
        for night in nights
        if night.tournament_id and counts_last_winner(night.formula or season.formula)
    }
    if not wanted:
        return {}
    winners = _winners(season)
    order, targets = sorted(winners), {}
    for event_id, night in wanted.items():
        # A night that is still in play has no id yet.
        earlier = bisect_left(order, (night.played_at, night.pk or inf))
        targets[event_id] = winners[order[earlier - 1]] if earlier else set()
    hits: dict[tuple[int, int], float] = defaultdict(float)
    for event_id, out, by in _knockouts(list(wanted)):
        if out in targets[event_id]:
            for player in by:
                hits[event_id, player] += 1 / len(by)
    return hits


def _person(player: str) -> Coalesce:
    """The id of the player's record, or of the one that it was merged into."""
    return Coalesce(f"{player}__merged_into", player)


def _winners(season: Season) -> dict[tuple[datetime, float], set[int]]:
    """The winners of each night that counts, by its date and id. A deal can leave several."""
    firsts = NightResult.objects.filter(night__season=season, night__multiplier__gt=0, place=1)
    winners: dict[tuple[datetime, float], set[int]] = defaultdict(set)
    for played_at, night, player in firsts.values_list(
        "night__played_at", "night", _person("player")
    ):
        winners[played_at, night].add(player)
    return winners


def _knockouts(event_ids: list[int]) -> Iterator[tuple[int, int, list[int]]]:
    """Each knockout in these events: the event, the player who went out, and those who won."""
    knockouts = Knockout.objects.filter(elimination__tournament__in=event_ids)
    rows = knockouts.order_by("elimination").values_list(
        "elimination",
        "elimination__tournament",
        _person("elimination__entry__player"),
        _person("by__player"),
    )
    for (_, event_id, out), pot in groupby(rows, itemgetter(0, 1, 2)):
        yield event_id, out, [row[3] for row in pot]
    # A knockout that was followed by a rebuy with a bounty is kept on that purchase.
    rebuys = list(Purchase.objects.after_knockouts().filter(tournament__in=event_ids))
    entries = Entry.objects.filter(tournament__in={rebuy.tournament_id for rebuy in rebuys})
    players = dict(entries.values_list("pk", _person("player")))
    for rebuy in rebuys:
        by = (rebuy.knockout or {}).get("by") or ()
        yield rebuy.tournament_id, players[rebuy.entry_id], [players[entry] for entry in by]
