"""Who usually plays, so that the desk can tick them off."""

from typing import Any

from django.db.models import Count, QuerySet

from tournaments.models import Entry, Flight, Player, Tournament
from tournaments.services.players import exclusions

RECENT_EVENTS = 8
MOST_REGULARS = 300


def regulars_for(flight: Flight) -> list[Any]:
    """Players of the last few events who may still enter this one, by name. Each has `played`."""
    recent = Tournament.objects.exclude(pk=flight.tournament_id).exclude(started_at=None)
    entries = Entry.objects.counted().filter(tournament__in=list(recent[:RECENT_EVENTS]))
    here = flight.participants.exclude(status=Entry.Status.VOID).values("player")
    theirs = Player.objects.known().filter(entries__in=entries).exclude(pk__in=here)
    theirs = theirs.exclude(pk__in=exclusions.in_force().values("player"))
    players: QuerySet[Any] = theirs.annotate(played=Count("entries__tournament", distinct=True))
    most_often = players.order_by("-played", "folded")[:MOST_REGULARS]
    return sorted(most_often, key=lambda player: (player.folded, player.pk))
