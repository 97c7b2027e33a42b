"""Locking a person's records, for a change that reaches into all their events."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.db.models import F, Q, QuerySet

from tournaments.models import Entry, Player, Tournament
from tournaments.rules.errors import RuleError
from tournaments.rules.limits import MAX_NAME
from tournaments.rules.names import one_line
from tournaments.services.core import conversation
from tournaments.services.core.row_locks import (
    lock_events_and_seasons,
    lock_tables_and_tickets,
    locked,
)
from tournaments.services.players.search import contact_matches, name_matches


def people_matching(text: str) -> QuerySet[Player]:
    """Searches by name or nickname, and by email or phone number if the text could be one."""
    text = one_line(text[:MAX_NAME])
    wanted = name_matches(text)
    if contact := contact_matches(text):
        wanted |= contact
    return Player.objects.known().filter(wanted)


def records_of(*players: Player) -> QuerySet[Player]:
    """These players' records, and the records that were merged into them."""
    ids = [player.pk for player in players]
    return Player.objects.filter(Q(pk__in=ids) | Q(merged_into__in=ids)).order_by("pk")


def refuse_if_gone(player: Player) -> None:
    if player.erased_at:
        raise RuleError("player_gone", "The details of that player have been erased.")
    if player.merged_into_id:
        raise RuleError("player_gone", f"The record of {player} was merged into another.")


@contextmanager
def changing_players(*players: Player) -> Iterator[Sequence[Tournament]]:
    """Reloads the players under the lock, and gives their events."""
    with conversation.one_step():
        lock_events_and_seasons()
        for player in sorted(players, key=lambda player: player.pk):
            player.refresh_from_db(from_queryset=locked(Player.objects.all()))
            refuse_if_gone(player)
        lock_tables_and_tickets()
        yield list(_events_of(players))
        refresh_screens_of(*players)


def refresh_screens_of(*players: Player) -> None:
    """Makes the screens of these players' events reload, as they may show an old name or notice."""
    _events_of(players).update(revision=F("revision") + 1)


def _events_of(players: Sequence[Player]) -> QuerySet[Tournament]:
    entries = Entry.objects.filter(player__in=list(records_of(*players)))
    return Tournament.objects.filter(pk__in=entries.values("tournament")).order_by("pk")
