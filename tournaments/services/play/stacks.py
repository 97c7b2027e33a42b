from collections.abc import Iterable
from typing import Any

from tournaments.models import Entry, Tournament
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.limits import MAX_CHIPS
from tournaments.rules.names import counted
from tournaments.services.core import conversation
from tournaments.services.core.actions import Action
from tournaments.services.core.change import Actor, Change, Duty, changing
from tournaments.services.entries.purchases import load_entries, not_in_play
from tournaments.services.play.stage import ended_with_the_last_seat, refuse_unless_in_play

COUNT_STACKS = Action("stacks", Duty.FLOOR, undo_duty=Duty.FLOOR, keeps_winnings=True)


def record_stacks(actor: Actor, tournament: Tournament, stacks: Iterable[tuple[int, int]]) -> None:
    """Records chip counts, given as (entry id, chips). Other players keep their last count."""
    stacks = list(stacks)
    with changing(actor, tournament, COUNT_STACKS) as change:
        entries = load_entries(tournament, (entry_id for entry_id, _ in stacks), "stacks")
        if ended_with_the_last_seat(tournament):
            conversation.winnings_may_fall(tournament)  # These counts give the last places.
        else:
            refuse_unless_in_play(tournament)
        changes = []
        for entry, (_, chips) in zip(entries, stacks, strict=True):
            if not 0 <= chips <= MAX_CHIPS:
                raise invalid("stacks", f"The stack of {entry.player} must be 0 to {MAX_CHIPS:,}.")
            if entry.status != Entry.Status.ACTIVE:
                raise not_in_play(entry)
            changes.append([entry.pk, entry.chips, chips])
            entry.chips = chips
        _store(change, entries)
        if not tournament.entries.active().exclude(chips=0).exists():
            raise invalid("stacks", "The stacks cannot all be zero.")
        change.log(
            COUNT_STACKS, f"Counted {counted(len(entries), 'stack')}", undo={"stacks": changes}
        )


def _store(change: Change, entries: list[Entry]) -> None:
    Entry.objects.bulk_update(entries, ["chips"], batch_size=250)
    change.play_changed()


@COUNT_STACKS.undone_by
def _undo(change: Change, data: dict[str, Any]) -> None:
    entries = load_entries(change.tournament, (row[0] for row in data["stacks"]), "stacks")
    for entry, (_, before, after) in zip(entries, data["stacks"], strict=True):
        if entry.chips != after or entry.status in {Entry.Status.BAGGED, Entry.Status.SURRENDERED}:
            raise RuleError("changed_since", f"The stack of {entry.player} has changed since.")
        entry.chips = before
    _store(change, entries)
