"""Warnings, and hands or rounds away from the table.

A penalty is the player's, not their seat's or their entry's. Until it is marked served, they are
sitting out whenever they are in play in that event: after a move, a rebuy, a re-entry or a bag.
"""

from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from tournaments.models import Entry, Flight, Penalty, Player, Tournament
from tournaments.models.entries import STILL_IN
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.names import clean_reason
from tournaments.services.core.actions import Action
from tournaments.services.core.change import Actor, Change, Duty, changing
from tournaments.services.core.history import mention
from tournaments.services.core.roles import account_of
from tournaments.services.entries.purchases import load_entries, not_in_play
from tournaments.services.players.player_records import records_of, refuse_if_gone

GIVE_PENALTY = Action(
    "penalty", Duty.FLOOR, undo_duty=Duty.FLOOR, of_flight=True, keeps_winnings=True
)
SERVE_PENALTY = Action("penalty_served", Duty.FLOOR, undo_duty=Duty.FLOOR, keeps_winnings=True)

Kind = Penalty.Kind
MAX_COUNT = 100


@dataclass(frozen=True)
class SittingOut:
    penalty: Penalty
    entry: Entry  # the one that they are playing now, which may not be the penalty's


def give_penalty(
    actor: Actor, entry: Entry, kind: str, count: int | None = None, reason: str = ""
) -> Penalty:
    """Gives a warning, or `count` hands or rounds, which is one unless it is given."""
    event = entry.tournament
    with changing(actor, event, GIVE_PENALTY) as change:
        count, reason = _checked_count(kind, count), clean_reason(reason, required=False)
        (entry,) = load_entries(event, [entry.pk], "entry")
        change.follow(entry)
        refuse_if_gone(entry.player)
        # A player can be warned on their way out, but only one who is still in can miss a hand.
        if entry.status == Entry.Status.VOID or (count and entry.status not in STILL_IN):
            raise not_in_play(entry)
        if count and event.is_over:
            raise RuleError("finished", "The event has finished, so there are no hands to miss.")
        hands = count
        if kind == Kind.ROUNDS:
            hands *= hands_in_a_round(entry)
            if not hands:
                raise RuleError(
                    "no_table",
                    f"{entry.player} is not at a table, so a round has no length. Give hands.",
                )
        penalty = Penalty.objects.create(
            tournament=event,
            entry=entry,
            kind=kind,
            count=count,
            hands_to_miss=hands,
            reason=reason,
            given_by=account_of(actor),
        )
        change.set(has_penalties=True)
        summary = describe(penalty, mention(entry.player_id))
        change.log(GIVE_PENALTY, summary, reason=reason, undo={"penalty": penalty.pk})
        return penalty


def describe(penalty: Penalty, player: str) -> str:
    if penalty.kind == Kind.WARNING:
        return f"{player} is warned"
    return f"{player} must miss {penalty}"


def _checked_count(kind: str, count: int | None) -> int:
    if kind not in Kind.values:
        raise invalid("kind", "Choose a warning, hands or rounds.")
    if kind == Kind.WARNING:
        if count not in {None, 0, 1}:
            raise invalid("count", "A warning costs no hands. Choose hands or rounds to give some.")
        return 0
    if count is None:
        return 1
    if not 1 <= count <= MAX_COUNT:
        raise invalid("count", f"Give from 1 to {MAX_COUNT} {kind}.")
    return count


def hands_in_a_round(entry: Entry) -> int:
    """One for each player at the entry's table now, including this one. It is 0 with no seat."""
    if entry.table is None:
        return 0
    at_the_table = {"playing_in": entry.playing_in_id, "table": entry.table}
    return Entry.objects.filter(tournament=entry.tournament_id, **at_the_table).count()


def mark_served(actor: Actor, penalty: Penalty) -> None:
    with changing(actor, penalty.tournament, SERVE_PENALTY) as change:
        stored = penalty_in(change.tournament, penalty.pk)
        if not stored.hands_to_miss:
            raise RuleError("nothing_to_serve", "A warning has no hands to serve.")
        if stored.served_at:
            raise RuleError("already_served", "That penalty is already marked as served.")
        penalty.served_at = timezone.now()
        penalty.save(update_fields=["served_at"])
        summary = f"{mention(stored.entry.player_id)} has served {stored}"
        change.log(SERVE_PENALTY, summary, undo={"penalty": stored.pk})


def penalty_in(event: Tournament, penalty_id: int) -> Penalty:
    if penalty := event.penalties.filter(pk=penalty_id).first():
        return penalty
    raise RuleError("changed_since", "That penalty has been undone.")


@GIVE_PENALTY.undone_by
def _undo_giving(change: Change, data: dict[str, Any]) -> None:
    """A penalty that was a mistake leaves the player's record. Its history line stays."""
    penalty_in(change.tournament, data["penalty"]).delete()
    change.set(has_penalties=change.tournament.penalties.exists())


@SERVE_PENALTY.undone_by
def _undo_serving(change: Change, data: dict[str, Any]) -> None:
    penalty = penalty_in(change.tournament, data["penalty"])
    penalty.served_at = None
    penalty.save(update_fields=["served_at"])


def sitting_out(flight: Flight) -> list[SittingOut]:
    """Each penalty that a player in this flight has still to serve, oldest first."""
    event = flight.tournament
    if not event.has_penalties or event.is_over:
        return []
    unserved = event.penalties.unserved()
    playing = flight.participants.active().filter(player__in=unserved.values("entry__player"))
    entries = {entry.player_id: entry for entry in playing.select_related("player")}
    theirs = unserved.filter(entry__player__in=entries).select_related("entry")
    return [SittingOut(penalty, entries[penalty.entry.player_id]) for penalty in theirs]


def penalties_of(player: Player) -> QuerySet[Penalty]:
    """The person's penalties in every event, oldest first, also those of merged records."""
    theirs = Penalty.objects.filter(entry__player__in=records_of(player.merged_into or player))
    return theirs.select_related("tournament", "entry", "given_by")
