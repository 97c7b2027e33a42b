"""Entries, re-entries and the list of alternates."""

from collections.abc import Iterable
from typing import Any

from tournaments.models import Elimination, Entry, Method, Player, Purchase, Tournament
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.limits import MAX_ENTRIES
from tournaments.rules.names import counted
from tournaments.services import payouts, players
from tournaments.services.change import Actor, Change, Duty, changing
from tournaments.services.clock import has_passed
from tournaments.services.closing import catch_up
from tournaments.services.history import mention
from tournaments.services.purchases import next_number, write_purchase
from tournaments.services.seating import seat_entry


def register(
    actor: Actor, tournament: Tournament, player: Player, method: str = Method.CASH
) -> Entry:
    """For a player who is out, this is the re-entry."""
    with changing(actor, tournament, Duty.DESK) as change:
        catch_up(change)
        entry = enter(change, player, method)
        summary = f"{'Re-entered' if entry.previous_id else 'Registered'} {mention(player.pk)}"
        if entry.status == Entry.Status.WAITING:
            summary += " as an alternate"
        elif entry.table:
            summary += f", {entry.seat_label}"
        change.log("register", summary, undo={"entries": [entry.pk]})
        return entry


def register_new(
    actor: Actor, tournament: Tournament, method: str = Method.CASH, **details: Any
) -> Entry:
    """Create the player and register them, or do neither."""
    with changing(actor, tournament, Duty.DESK):
        return register(actor, tournament, players.create_player(actor, **details), method)


def enter(change: Change, player: Player, method: str) -> Entry:
    """One entry and its purchase, with no audit line."""
    tournament = change.tournament
    # Locked, so that a merge or an erasure cannot slip in before the entry is written.
    if not Player.objects.known().select_for_update().filter(pk=player.pk).exists():
        raise invalid("player", "That player's record was merged or erased. Search again.")
    earlier = list(entries_of(tournament, player))
    if refusal := entry_refusal(tournament, player, earlier):
        raise refusal
    number = next_number(tournament.entries.all())
    if number > MAX_ENTRIES:
        raise RuleError("event_full", f"An event can have at most {MAX_ENTRIES:,} entries.")
    entry = Entry.objects.create(
        tournament=tournament,
        player=player,
        number=number,
        previous=earlier[-1] if earlier else None,
        status=Entry.Status.WAITING,
    )
    kind = Purchase.Kind.REENTRY if earlier else Purchase.Kind.ENTRY
    write_purchase(change, entry, kind, tournament.entry_split, tournament.starting_stack, method)
    admit(change, entry)
    payouts.pool_changed(change, "Late entry")
    return entry


def entries_of(tournament: Tournament, player: Player) -> Iterable[Entry]:
    entries = tournament.entries.filter(player=player).exclude(status=Entry.Status.VOID)
    return entries.select_related("elimination")


def entry_refusal(tournament: Tournament, player: Player, earlier: list[Entry]) -> RuleError | None:
    """Why the player cannot enter now. The console shows it in place of the button."""
    if earlier and earlier[-1].status != Entry.Status.OUT:
        waiting = earlier[-1].status == Entry.Status.WAITING
        where = "on the list of alternates" if waiting else "in this event"
        return RuleError("already_entered", f"{player} is already {where}.")
    if not tournament.registration_open:
        return RuleError(
            "registration_closed", "Registration is closed. A director can reopen it with a reason."
        )
    if not earlier:
        return None
    limit, level = tournament.max_reentries, tournament.reentry_level
    if earlier[-1].elimination.kind == Elimination.Kind.DISQUALIFIED:
        return RuleError("disqualified", f"{player} was disqualified and cannot re-enter.")
    if limit == 0:
        return RuleError("reentry_limit", f"{player} is out, and this event has no re-entries.")
    if limit is not None and len(earlier) > limit:
        allowed = counted(limit, "re-entry", "re-entries")
        return RuleError(
            "reentry_limit", f"{player} has used the {allowed} that this event allows."
        )
    if has_passed(tournament, level, tournament.close_after_break):
        return RuleError("reentry_closed", f"Re-entries ended with level {level}.")
    return None


def seat_alternates(actor: Actor, tournament: Tournament, entries: Iterable[Entry]) -> None:
    """The director's decision, so it holds even beyond the capacity."""
    with changing(actor, tournament, Duty.DIRECT) as change:
        chosen = list(tournament.entries.waiting().filter(pk__in=[entry.pk for entry in entries]))
        if not chosen:
            raise RuleError("not_waiting", "Nobody chosen is on the list of alternates.")
        for entry in chosen:
            put_in_play(tournament, entry)
        payouts.pool_changed(change, "Alternates seated")
        change.log(
            "seat_alternates", f"Seated {seated(chosen)}", undo={"entries": [e.pk for e in chosen]}
        )


def admit(change: Change, entry: Entry) -> None:
    """Put a waiting entry in play if there is room and nobody is ahead of it."""
    tournament = change.tournament
    if tournament.capacity is None or (
        _room(tournament) > 0
        and not tournament.entries.waiting().filter(number__lt=entry.number).exists()
    ):
        put_in_play(tournament, entry)


def fill_seats(change: Change) -> list[Entry]:
    """Give free seats to alternates, in order, while registration is open."""
    tournament = change.tournament
    if not tournament.registration_open:
        return []
    waiting = tournament.entries.waiting()
    called = list(waiting if tournament.capacity is None else waiting[: _room(tournament)])
    for entry in called:
        put_in_play(tournament, entry)
    if called:
        payouts.pool_changed(change, "Alternates seated")
        change.log("alternate_called", f"Seated from the alternates: {seated(called)}")
    return called


def put_in_play(
    tournament: Tournament, entry: Entry, prefer: tuple[int, int] | None = None
) -> None:
    entry.status = Entry.Status.ACTIVE
    entry.save(update_fields=["status"])
    if tournament.started_at:
        seat_entry(tournament, entry, prefer)


def take_out_of_play(entry: Entry, status: str) -> None:
    entry.status, entry.table, entry.seat, entry.pinned = status, None, None, False
    entry.save(update_fields=["status", "table", "seat", "pinned"])


def send_back_to_wait(change: Change, entry_ids: list[int]) -> int:
    """Only those who have left no mark on the event since they were seated."""
    untouched = change.tournament.entries.active().filter(pk__in=entry_ids, knockouts=None)
    entries = [entry for entry in untouched if entry.purchases.standing().count() == 1]
    for entry in entries:
        take_out_of_play(entry, Entry.Status.WAITING)
    if entries:
        payouts.pool_changed(change, "Seating of alternates undone")
    return len(entries)


def seated(entries: list[Entry]) -> str:
    if len(entries) > 5:
        return f"{len(entries):,} players"
    return "; ".join(
        mention(e.player_id) + (f", {e.seat_label}" if e.table else "") for e in entries
    )


def _room(tournament: Tournament) -> int:
    return max((tournament.capacity or 0) - tournament.entries.active().count(), 0)


def _undo_seating(change: Change, data: dict[str, Any]) -> None:
    if send_back_to_wait(change, data["entries"]) != len(data["entries"]):
        raise RuleError("changed_since", "Some of those players have played since being seated.")
    if not change.tournament.entries.active().exists():
        raise RuleError("nobody_left", "That would leave nobody in the event.")


UNDO_DUTY = Duty.DIRECT
UNDOERS = {"seat_alternates": _undo_seating}
