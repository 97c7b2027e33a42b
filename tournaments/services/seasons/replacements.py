"""Giving an absent finalist's place to the next in rank, with the stack that they earned."""

from typing import Any

from tournaments.models import Entry, Method, Player, Tournament
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.names import ordinal
from tournaments.services.core.change import Actor, Change, changing
from tournaments.services.core.history import mention
from tournaments.services.core.shown import stale
from tournaments.services.entries import voids
from tournaments.services.entries.registration import enter_many
from tournaments.services.entries.registration_window import catch_up
from tournaments.services.payouts.figures import Figures
from tournaments.services.seasons.finalists import (
    REPLACE_FINALIST,
    Roster,
    eligible_of,
    terms_of,
)
from tournaments.services.seasons.finals import Finalist, fingerprint

ABSENT = "Absent from the final"


def replaceable(final: Tournament) -> list[Entry]:
    """The finalists who are still in, and those whose entry was voided with nobody in its place."""
    roster = Roster(final)
    present = {entry.player_id for entry in roster.entries if entry.status != Entry.Status.VOID}
    latest = {entry.player_id: entry for entry in roster.entries}
    return [
        entry
        for entry in roster.entries
        if entry.status == Entry.Status.ACTIVE
        or (
            entry.player_id not in present
            and entry == latest[entry.player_id]
            and entry.pk not in roster.replaced
        )
    ]


def next_in_rank(final: Tournament) -> list[Finalist]:
    """Who is next for a place in the final: one player, or all who share that rank."""
    terms = terms_of(final)
    if not (final.is_season_final and final.season):
        raise RuleError("not_a_final", f"{final} is not the final of a season.")
    if terms is None:
        raise RuleError(
            "no_terms",
            "This final was set up by an earlier release, which did not keep how its stacks were "
            "worked out. Void the absent player’s entry, and register the next with their stack.",
        )
    nights = final.season.events.filter(status="running", points_multiplier__gt=0)
    if running := nights.exclude(pk=final.pk).first():
        raise RuleError("in_play", f"{running} is still in play, so the standings are not settled.")
    entered = Roster(final).players
    waiting = [line for line in eligible_of(final) if line.player_id not in entered]
    if not waiting:
        raise RuleError("nobody_next", "Every ranked player has had a place in the final.")
    rank = waiting[0].rank or 0
    return [
        Finalist(line.player, rank, line.score, terms.stack_for(rank, line.score))
        for line in waiting
        if line.rank == rank
    ]


def replace_finalist(
    actor: Actor, entry: Entry, player: Player | None = None, *, seen: str = ""
) -> Entry:
    """Voids the absent player's entry, and registers the next in rank in their seat.

    `player` chooses among several who share that rank. `seen` is the fingerprint of those whom a
    screen showed as next. A buy-in is recorded as still owed, as it was for the other finalists.
    """
    final = entry.tournament
    with changing(actor, final, REPLACE_FINALIST) as change:
        catch_up(change)
        candidates = next_in_rank(final)
        if seen and seen != fingerprint(candidates):
            raise stale("Who is next in rank, or their stack, has just changed")
        absent = next((one for one in replaceable(final) if one.pk == entry.pk), None)
        if absent is None:
            raise RuleError(
                "not_absent", f"{entry.player} is out of the final, or has already been replaced."
            )
        chosen, seat = _choose(candidates, player), (absent.table, absent.seat)
        change.follow(absent)
        refunds = []
        if absent.status != Entry.Status.VOID:
            refunds = voids.refund_entries(change, [absent], ABSENT)
        method = Method.OWED if final.buy_in else Method.CASH
        (new,) = enter_many(change, [chosen.player], method, chips=chosen.chips)
        _take_seat(new, *seat)
        summary = (
            f"Replaced {mention(absent.player_id)} with {mention(new.player_id)}, who is "
            f"{ordinal(chosen.rank)} and has {Figures(final).count(chosen.chips)} chips"
        )
        undo = {"absent": absent.pk, "entry": new.pk, "voids": [one.pk for one in refunds]}
        change.log(REPLACE_FINALIST, summary, undo=undo)
        return new


def _choose(candidates: list[Finalist], player: Player | None) -> Finalist:
    names = " or ".join(str(one.player) for one in candidates)
    if player is None and candidates[1:]:
        raise invalid("player", f"Several players share the next rank. Choose {names}.")
    for one in candidates:
        if player in {None, one.player}:
            return one
    raise invalid("player", f"{player} is not next in rank. That is {names}.")


def _take_seat(entry: Entry, table: int | None, seat: int | None) -> None:
    """Moves an entry that has just drawn a seat to the one that has just been left."""
    if entry.table and table:
        entry.table, entry.seat = table, seat
        entry.save(update_fields=["table", "seat"])


@REPLACE_FINALIST.undone_by
def _undo(change: Change, data: dict[str, Any]) -> None:
    final = change.tournament
    new = final.entries.get(pk=data["entry"])
    if new.pk in Roster(final).replaced:
        raise RuleError("changed_since", f"{new.player} has been replaced since. Undo that first.")
    seat = new.table, new.seat
    if new.status != Entry.Status.VOID:
        voids.refund_entries(change, [new], voids.UNDONE)
    if data["voids"]:
        voids.undo_void(change, {"voids": data["voids"]})
        _take_seat(final.entries.get(pk=data["absent"]), *seat)
