"""Calling an event off and refunding everyone, including those who are out."""

from collections import Counter
from typing import Any

from tournaments.models import Elimination, Entry, Knockout, Player, Tournament
from tournaments.rules.errors import RuleError
from tournaments.rules.limits import MAX_REASON
from tournaments.rules.names import clean_reason, counted
from tournaments.services.cash.money_sentences import money_sentences, overpayments
from tournaments.services.core.actions import Action
from tournaments.services.core.change import Actor, Change, Duty, changing
from tournaments.services.core.history import mention
from tournaments.services.entries import alternates, voids
from tournaments.services.entries.flight_rules import barred_players, in_two_flights
from tournaments.services.floor.seating_room import write_seats
from tournaments.services.floor.venue_tables import refuse_unless_free
from tournaments.services.payouts import prize_table
from tournaments.services.play.corrections import KEPT

CANCEL_EVENT = Action("cancel", Duty.DIRECT, undo_duty=Duty.DIRECT, if_cancelled=True)


def cancel_event(
    actor: Actor, tournament: Tournament, reason: str, *, seen: int | None = None
) -> list[str]:
    """Cancels, and returns what the cashier has to do. `seen` is the screen's play revision."""
    reason = clean_reason(reason)
    with changing(actor, tournament, CANCEL_EVENT) as change:
        if tournament.cancelled:
            raise RuleError("cancelled", "This event is already cancelled.")
        if seen not in {None, tournament.play_revision}:
            raise RuleError("stale", "The event has just changed. Look at the refunds again.")
        prize_table.refuse_after_deal(tournament)
        entries = list(tournament.entries.exclude(status=Entry.Status.VOID))
        undo = _as_it_stands(tournament, entries)
        refunds = voids.refund_all(change, tournament.purchases.not_voided(), reason)
        tournament.eliminations.all().delete()
        alternates.take_all_out_of_play(entries, Entry.Status.VOID)
        change.set(cancelled=True)
        for flight in tournament.flight_list:
            change.of(flight).set_flight(registration=Tournament.Registration.CLOSED)
        prize_table.pool_changed(change, f"Cancelled: {reason}"[:MAX_REASON])
        summary = f"Cancelled the event, and voided {counted(len(entries), 'entry', 'entries')}"
        undo["voids"] = [refund.pk for refund in refunds]
        change.log(CANCEL_EVENT, summary, reason=reason, undo=undo)
        if unspent := tournament.tickets.unspent().count():
            change.warn(f"Buy back the {counted(unspent, 'unspent ticket')} for this event.")
        return [*money_sentences(refunds), *overpayments(tournament)]


def _as_it_stands(event: Tournament, entries: list[Entry]) -> dict[str, Any]:
    knockouts = Knockout.objects.filter(elimination__tournament=event).order_by("pk")
    return {
        "registration": event.registration,
        "flights": {str(flight.pk): flight.registration for flight in event.flight_list},
        "standing": [[e.pk, e.status, e.chips, e.table, e.seat, e.pinned] for e in entries],
        "out": list(event.eliminations.order_by("pk").values(*KEPT)),
        "knockouts": list(knockouts.values("elimination_id", "by_id")),
    }


@CANCEL_EVENT.undone_by
def _undo(change: Change, data: dict[str, Any]) -> str:
    event, rows = change.tournament, data["standing"]
    entries = event.entries.select_related("player").in_bulk([row[0] for row in rows])
    first = Counter((e.player, e.flight_id) for e in entries.values() if not e.previous_id)
    for player in (player for (player, _), count in first.items() if count > 1):
        raise RuleError("changed_since", f"Two entries are now both {player}, after a merge.")
    refunds = event.voids.select_related("purchase__entry").filter(pk__in=data["voids"])
    voids.sell_again(change, list(refunds))
    for pk, status, chips, *_ in rows:
        entries[pk].status, entries[pk].chips = status, chips
    Entry.objects.bulk_update(entries.values(), ["status", "chips"], batch_size=250)
    for flight in event.flight_list:
        tables = {row[3] for row in rows if entries[row[0]].playing_in_id == flight.pk}
        refuse_unless_free(flight, tables - {None})
    write_seats({pk: seat for pk, _, _, *seat in rows if seat[0]})
    Elimination.objects.bulk_create(Elimination(tournament=event, **row) for row in data["out"])
    Knockout.objects.bulk_create(Knockout(**row) for row in data["knockouts"])
    change.set(cancelled=False)
    for flight in event.flight_list:
        state = data.get("flights", {}).get(str(flight.pk), data["registration"])
        change.of(flight).set_flight(registration=state)
    prize_table.plan_changed(change, "Cancelling undone")
    said: list[str] = []
    for flight in event.flight_list:
        said += barred_players(flight, _by_id) + in_two_flights(flight, _by_id)
    return " ".join(said)


def _by_id(player: Player) -> str:
    """Mentions a player by id, since an undo's text stays in the history after an erasure."""
    return mention(player.pk)
