"""Undoing an elimination, or moving it in the order."""

from typing import Any

from django.db.models import F, Min

from tournaments.models import AuditLine, Elimination, Entry, Hand, Knockout
from tournaments.rules.errors import RuleError, invalid
from tournaments.services.core.actions import Action
from tournaments.services.core.change import Actor, Change, Duty, changing
from tournaments.services.core.history import mention
from tournaments.services.entries import alternates
from tournaments.services.entries.flight_rules import (
    refuse_if_carried_on,
    refuse_if_playing_elsewhere,
)
from tournaments.services.payouts import prize_table
from tournaments.services.payouts.bounties import rebought_knockouts
from tournaments.services.payouts.saves import latest_save, saves_since
from tournaments.services.play.eliminations import ELIMINATE
from tournaments.services.play.hand_order import elimination_of
from tournaments.services.play.stage import refuse_unless_in_play
from tournaments.services.play.winner_swap import swap_with_winner

RESTORE_ENTRY = Action("restore", Duty.FLOOR, undo_duty=Duty.FLOOR, of_flight=True)
MOVE_ELIMINATION = Action("move_elimination", Duty.FLOOR, undo_duty=Duty.FLOOR, of_flight=True)

KEPT = ["id", "entry_id", "hand_id", "kind", "stack", "chips_removed", "table", "seat", "revision"]


def restore(actor: Actor, entry: Entry) -> None:
    """Undo one player's elimination, leaving later ones as they are."""
    with changing(actor, entry.tournament, RESTORE_ENTRY) as change:
        undo = put_back(change, entry)
        change.log(RESTORE_ENTRY, f"Put {mention(entry.player_id)} back in play", undo=undo)
    entry.refresh_from_db()


def put_back(change: Change, entry: Entry) -> dict[str, Any]:
    """Undoes the entry's elimination. Returns the data with which `put_out_again` redoes it."""
    elimination = elimination_of(entry)
    _refuse_before_agreement(elimination)
    undo = {
        "elimination": change.tournament.eliminations.values(*KEPT).get(pk=elimination.pk),
        "by": list(elimination.knockouts.order_by("pk").values_list("by", flat=True)),
        "line": _strike_from_history(change, elimination),
    }
    _restore(change, elimination)
    return undo | {"state": _state_of(elimination.entry, elimination.hand_id)}


def move(actor: Actor, entry: Entry, other: Entry, *, ahead: bool) -> None:
    """Correct the order: `entry` finishes just ahead of `other`'s hand, or just behind it.

    Placing the runner-up ahead of the winner swaps the two.
    """
    tournament = entry.tournament
    with changing(actor, tournament, MOVE_ELIMINATION) as change:
        if other.tournament_id != tournament.pk or other == entry:
            raise invalid("other", "Choose another player who is out of this event.")
        better, worse = (entry, other) if ahead else (other, entry)
        if tournament.is_over and tournament.entries.active().filter(pk=worse.pk).exists():
            swap_with_winner(actor, better, worse.pk)
            entry.refresh_from_db()
            return
        moved, anchor = elimination_of(entry), elimination_of(other)
        for row in (moved, anchor):
            if row.kind == Elimination.Kind.QUALIFIED:
                raise invalid(
                    "other",
                    f"{row.entry.player} reached the target, and is placed by when. Put them back "
                    "in play to change that.",
                )
        flight = change.follow(moved.entry)
        if anchor.hand.flight_id != flight.pk:
            raise invalid("other", f"Choose another player who went out in {flight}.")
        refuse_if_carried_on(flight)
        _refuse_before_deal(moved)
        _refuse_before_deal(anchor)
        _refuse_across_agreement(moved, anchor)
        order, before = anchor.hand.order + ahead, moved.hand_id
        tournament.hands.filter(order__gte=order).update(order=F("order") + 1)
        # The old hand is kept even if it is now empty: an undo goes back to it.
        moved.hand = flight.hands.create(tournament=tournament, order=order)
        _save_order(moved)
        change.log(
            MOVE_ELIMINATION,
            f"Placed {mention(entry.player_id)} {'ahead of' if ahead else 'behind'} "
            f"{mention(other.player_id)}",
            undo={"elimination": moved.pk, "entry": entry.pk, "from": before, "to": moved.hand_id},
        )


def _save_order(moved: Elimination) -> None:
    """Saves a move, unless it mixes up who went out before and after the mystery draws began."""
    moved.save(update_fields=["hand"])
    if not moved.tournament.envelopes_sealed:
        return
    out = moved.tournament.eliminations.filter(hand__flight=moved.hand.flight_id)
    first = out.filter(entry__has_envelope=True).aggregate(order=Min("hand__order"))["order"]
    if first is not None and out.filter(entry__has_envelope=False, hand__order__gt=first).exists():
        raise RuleError(
            "envelopes_won",
            "That would change who went out before the mystery draws began. Undo the knockouts "
            "back to there, and record them in the right order.",
        )


def _refuse_before_deal(elimination: Elimination) -> None:
    entry = elimination.entry
    deal = entry.tournament.agreements.in_force().last()
    if deal and not deal.prizes.filter(entry=entry).exists():
        if deal.by_count:
            prize_table.refuse_after_deal(entry.tournament)
        raise RuleError(
            "deal_accepted", f"{entry.player} went out before the deal. Undo the deal first."
        )


def _refuse_before_agreement(elimination: Elimination) -> None:
    _refuse_before_deal(elimination)
    if saves_since(elimination):
        raise _before_save(elimination)


def _refuse_across_agreement(one: Elimination, other: Elimination) -> None:
    """Players on either side of a save cannot change places."""
    if saves_since(one) != saves_since(other):
        raise _before_save(max(one, other, key=saves_since))


def _before_save(elimination: Elimination) -> RuleError:
    player = elimination.entry.player
    return RuleError("save_agreed", f"{player} went out before the save. Undo the save first.")


def _restore(change: Change, elimination: Elimination) -> None:
    entry = elimination.entry
    refuse_if_carried_on(change.follow(entry))
    _refuse_before_agreement(elimination)
    if entry.reentries.exclude(status=Entry.Status.VOID).exists():
        raise RuleError(
            "has_reentered", f"{entry.player} has re-entered since. Void that re-entry first."
        )
    refuse_if_playing_elsewhere(change.flight, [entry])
    elimination.delete()
    table, seat = elimination.table, elimination.seat
    alternates.put_in_play(change.tournament, entry, (table, seat) if table and seat else None)
    change.play_changed()
    if change.tournament.bounty:
        # Even a plain knockout can have fed a head that was later forfeited.
        prize_table.bounty_forfeited(change, "An elimination was undone")


def _strike_from_history(change: Change, elimination: Elimination) -> int | None:
    """Removes the elimination from its history line's undo data, and returns that line's id."""
    kind = "qualify" if elimination.kind == Elimination.Kind.QUALIFIED else ELIMINATE.kind
    for line in change.tournament.history.filter(kind=kind, undone_at=None).iterator(100):
        if line.undo and elimination.pk in line.undo["eliminations"]:
            line.undo["eliminations"].remove(elimination.pk)
            line.save_eliminations()
            return line.pk
    return None


def _state_of(entry: Entry, hand_id: int) -> dict[str, Any]:
    """What must be unchanged for a player who was put back in play to be put out as before."""
    event = entry.tournament
    save = latest_save(event)
    rebought = sum(entry.pk in (pot.by or ()) for pot in rebought_knockouts(event))
    return {
        "deals": list(event.agreements.in_force().values_list("pk", flat=True)),
        "save": save and save.pk,
        "knockouts": entry.knockouts.count() + rebought,
        "bought": list(entry.purchases.not_voided().values_list("kind", flat=True)),
        "hand": sorted(event.eliminations.filter(hand=hand_id).values_list("pk", flat=True)),
    }


@RESTORE_ENTRY.undone_by
def put_out_again(change: Change, data: dict[str, Any]) -> None:
    event, was = change.tournament, data["elimination"]
    entry = event.entries.get(pk=was["entry_id"])
    if entry.status != Entry.Status.ACTIVE:
        raise RuleError("changed_since", f"{entry.player} is no longer in play.")
    hand = Hand.objects.get(pk=was["hand_id"])
    refuse_if_carried_on(event.flight_by(hand.flight_id))
    change.follow(entry)
    refuse_unless_in_play(event)
    # Whoever knocked them out must have been in play for that hand.
    winners = event.entries.counted().filter(pk__in=data["by"])
    there = winners.exclude(elimination__hand__order__lt=hand.order).count() == len(data["by"])
    # A qualifier left on the terms of that moment, which may have changed while they were back.
    if was["kind"] == Elimination.Kind.QUALIFIED:
        there = event.is_milestone and was["stack"] >= event.milestone_chips
    if not there or _state_of(entry, hand.pk) != data["state"]:
        raise RuleError(
            "changed_since",
            f"Play has moved on since {entry.player} was put back. Put them out again, and "
            "correct the order if need be.",
        )
    elimination = Elimination.objects.create(tournament=event, **was)
    Knockout.objects.bulk_create(Knockout(elimination=elimination, by_id=pk) for pk in data["by"])
    alternates.take_out_of_play(entry, elimination.entry_status)
    alternates.refuse_if_nobody_left(change.flight)
    for line in AuditLine.objects.filter(pk=data["line"]):
        assert line.undo
        line.undo["eliminations"].append(elimination.pk)
        line.save_eliminations()
    change.play_changed()
    if event.bounty:
        prize_table.bounty_forfeited(change, "An elimination was put back")
    alternates.fill_seats(change)


@ELIMINATE.undone_by
def undo_hand(change: Change, data: dict[str, Any]) -> None:
    if "rebought" in data:
        raise RuleError("changed_since", "A rebuy has followed that hand. Undo the rebuy first.")
    rows = list(change.tournament.eliminations.filter(pk__in=data["eliminations"]))
    if not rows:
        raise RuleError("not_out", "That elimination has already been undone.")
    if change.flight.registration_open:
        alternates.send_back_to_wait(change, data.get("called", []))
    for row in rows:
        _restore(change, row)


@MOVE_ELIMINATION.undone_by
def _undo_move(change: Change, data: dict[str, Any]) -> None:
    moved = change.tournament.eliminations.filter(pk=data["elimination"], hand=data["to"]).first()
    # A swap with the winner gives the row to another entry. Lines of 1.1.0 name no entry.
    if moved is None or data.get("entry", moved.entry_id) != moved.entry_id:
        raise RuleError("changed_since", "That player's place has changed again since.")
    refuse_if_carried_on(change.flight)
    _refuse_before_deal(moved)
    orders = sorted(hand.order for hand in Hand.objects.filter(pk__in=[data["from"], data["to"]]))
    passed = change.tournament.eliminations.filter(hand__order__range=orders).order_by(
        "hand__order"
    )
    for other in {passed.first(), passed.last()}:
        if other:
            _refuse_before_deal(other)
            _refuse_across_agreement(moved, other)
    moved.hand_id = data["from"]
    _save_order(moved)
