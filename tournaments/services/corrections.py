"""Undoing an elimination, or moving it in the order."""

from typing import Any

from django.db.models import F
from django.utils import timezone

from tournaments.models import Elimination, Entry, Hand
from tournaments.rules.errors import RuleError, invalid
from tournaments.services import payouts, registration
from tournaments.services.change import Actor, Change, Duty, changing
from tournaments.services.history import mention


def restore(actor: Actor, entry: Entry) -> None:
    """Undo one player's elimination, leaving later ones as they are."""
    with changing(actor, entry.tournament, Duty.FLOOR) as change:
        elimination = _elimination_of(entry)
        _strike_from_history(change, elimination)
        _restore(change, elimination)
        change.log("restore", f"Put {mention(entry.player_id)} back in play")
    entry.refresh_from_db()


def move(actor: Actor, entry: Entry, other: Entry, *, ahead: bool) -> None:
    """Correct the order: `entry` finishes just ahead of `other`'s hand, or just behind it."""
    tournament = entry.tournament
    with changing(actor, tournament, Duty.FLOOR) as change:
        if other.tournament_id != tournament.pk or other == entry:
            raise invalid("other", "Choose another player who is out of this event.")
        moved, anchor = _elimination_of(entry), _elimination_of(other)
        _refuse_before_deal(moved)
        _refuse_before_deal(anchor)
        order, before = anchor.hand.order + ahead, moved.hand_id
        tournament.hands.filter(order__gte=order).update(order=F("order") + 1)
        # The old hand is kept even if it is now empty: an undo goes back to it.
        moved.hand = Hand.objects.create(tournament=tournament, order=order)
        moved.save(update_fields=["hand"])
        change.log(
            "move_elimination",
            f"Placed {mention(entry.player_id)} {'ahead of' if ahead else 'behind'} "
            f"{mention(other.player_id)}",
            undo={"elimination": moved.pk, "from": before, "to": moved.hand_id},
        )


def _elimination_of(entry: Entry) -> Elimination:
    found = Elimination.objects.select_related("hand", "entry__player").filter(entry=entry).first()
    if found is None:
        raise RuleError("not_out", f"{entry.player} is not out.")
    return found


def _refuse_before_deal(elimination: Elimination) -> None:
    entry = elimination.entry
    deal = entry.tournament.agreements.standing().last()
    if deal and not deal.prizes.filter(entry=entry).exists():
        raise RuleError(
            "deal_accepted", f"{entry.player} went out before the deal. Undo the deal first."
        )


def _restore(change: Change, elimination: Elimination) -> None:
    entry = elimination.entry
    _refuse_before_deal(elimination)
    if entry.reentries.exclude(status=Entry.Status.VOID).exists():
        raise RuleError(
            "has_reentered", f"{entry.player} has re-entered since. Void that re-entry first."
        )
    elimination.delete()
    table, seat = elimination.table, elimination.seat
    registration.put_in_play(change.tournament, entry, (table, seat) if table and seat else None)
    change.play_changed()
    if change.tournament.bounty:
        # Even a plain knockout can have fed a head that was later forfeited.
        payouts.bounty_forfeited(change, "An elimination was undone")


def _strike_from_history(change: Change, elimination: Elimination) -> None:
    """So that the line which recorded it offers no Undo for it any more."""
    named = mention(elimination.entry.player_id)
    line = change.tournament.history.filter(kind="eliminate", summary__contains=named).first()
    if line and line.undo and elimination.pk in line.undo["eliminations"]:
        line.undo["eliminations"].remove(elimination.pk)
        line.undone_at = None if line.undo["eliminations"] else timezone.now()
        line.save(update_fields=["undo", "undone_at"])


def _undo_hand(change: Change, data: dict[str, Any]) -> None:
    rows = list(change.tournament.eliminations.filter(pk__in=data["eliminations"]))
    if not rows:
        raise RuleError("not_out", "That elimination has already been undone.")
    if change.tournament.registration_open:
        registration.send_back_to_wait(change, data.get("called", []))
    for row in rows:
        _restore(change, row)


def _undo_move(change: Change, data: dict[str, Any]) -> None:
    moved = change.tournament.eliminations.filter(pk=data["elimination"], hand=data["to"]).first()
    if moved is None:
        raise RuleError("changed_since", "That player's place has changed again since.")
    _refuse_before_deal(moved)
    moved.hand_id = data["from"]
    moved.save(update_fields=["hand"])


UNDO_DUTY = Duty.FLOOR
UNDOERS = {"eliminate": _undo_hand, "move_elimination": _undo_move}
