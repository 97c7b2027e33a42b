"""Correcting who won the pot in which a player went out, and what that does to their winnings.

The finishing order does not move.
"""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import Any

from django.db.models import Q, QuerySet
from django.utils import timezone

from tournaments.models import Elimination, Entry, Knockout, Payment, Purchase
from tournaments.rules.bounties import has_circle
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.limits import MAX_OUT_IN_A_HAND
from tournaments.services.core.actions import Action
from tournaments.services.core.change import Actor, Change, Duty, changing
from tournaments.services.core.history import mention
from tournaments.services.entries.alternates import SEAT_ALTERNATES
from tournaments.services.entries.purchases import load_entries, not_in_play, refuse_unless_counted
from tournaments.services.entries.registration import REGISTER
from tournaments.services.payouts import prize_table
from tournaments.services.payouts.bounties import claims_of, pots_of
from tournaments.services.payouts.figures import Figures
from tournaments.services.play.eliminations import ELIMINATE, has_bounty
from tournaments.services.play.hand_order import elimination_of
from tournaments.services.play.results import result_of_player

CHANGE_POT_WINNERS = Action("pot_winners", Duty.FLOOR, undo_duty=Duty.FLOOR, of_flight=True)


def change_pot_winners(
    actor: Actor,
    entry: Entry,
    by: Collection[int],
    *,
    seen: Collection[int] | None = None,
    rebuy: int | None = None,
) -> Elimination:
    """Sets who split the pot. `by` is their entry ids, and `seen` the ids on the screen."""
    with changing(actor, entry.tournament, CHANGE_POT_WINNERS) as change:
        elimination = knockout_of(entry, rebuy)
        change.follow(elimination.entry)
        before = winner_ids(elimination)
        if seen is not None and sorted(seen) != before:
            raise RuleError(
                "stale",
                f"Someone has just changed who knocked {entry.player} out, so nothing was saved. "
                "Look at it again.",
            )
        if sorted(by) == before:
            change.tell("That is already recorded, so nothing was changed.")
            return elimination
        winners = _checked_winners(change, elimination, by)
        _store(change, elimination, by)
        undo = {
            "elimination": elimination.pk,
            "entry": entry.pk,
            "before": before,
            "after": sorted(by),
            "draws": ask_about_lost_envelopes(change),
        }
        names = " and ".join(mention(winner.player_id) for winner in winners) or "nobody on record"
        summary = f"Corrected: {mention(entry.player_id)} was knocked out by {names}"
        change.log(CHANGE_POT_WINNERS, summary, undo=undo)
        return elimination


def knockout_of(entry: Entry, rebuy: int | None = None) -> Elimination:
    """The entry's latest knockout, or the one before the rebuy with this purchase id.

    One that a rebuy followed is an unsaved copy of the deleted row.
    """
    rebuys = entry.purchases.after_knockouts().order_by("head_from")
    if rebuy or not Elimination.objects.filter(entry=entry).exists():
        for one in reversed(rebuys):
            if one.knockout and rebuy in (None, one.pk):
                return Elimination(tournament=entry.tournament, **one.knockout["row"])
    if rebuy:
        raise invalid("rebuy", f"No knockout of {entry.player} stands before that rebuy.")
    elimination = elimination_of(entry)
    if elimination.kind != Elimination.Kind.KNOCKOUT:
        raise RuleError(
            "not_knocked_out",
            f"{entry.player} did not go out in a hand, so nobody won a pot from them.",
        )
    return elimination


def _rebuy_after(entry_id: int, elimination_id: int) -> QuerySet[Purchase]:
    return Purchase.objects.not_voided().filter(entry=entry_id, knockout__row__id=elimination_id)


def winner_ids(elimination: Elimination) -> list[int]:
    if elimination._state.adding:
        rebuy = _rebuy_after(elimination.entry_id, elimination.pk)
        return list(rebuy.values_list("knockout__by", flat=True).get())
    return sorted(knockout.by_id for knockout in elimination.knockouts.all())


def possible_winners(elimination: Elimination) -> QuerySet[Entry]:
    """The entries that were in that flight when the hand was dealt, and still in after it."""
    hand = elimination.hand
    in_flight = Q(playing_in=hand.flight_id) | Q(pk__in=hand.flight.bags.values("entry"))
    entries = elimination.tournament.entries.counted().filter(in_flight)
    entries = entries.exclude(elimination__hand__order__lte=hand.order)
    entries = entries.exclude(previous__elimination__hand__order__gte=hand.order)
    # These were out by then, and rebought only after this hand was recorded.
    earlier = set(hand.flight.hands.filter(order__lte=hand.order).values_list("pk", flat=True))
    rebuys = elimination.tournament.purchases.after_knockouts()
    rebuys = rebuys.filter(head_from__gt=elimination.revision or 1)
    rows = rebuys.values_list("entry", "knockout__row__hand_id")
    still_out = {entry for entry, out_in in rows if out_in in earlier}
    return entries.exclude(pk__in=still_out | _seated_after(elimination))


def _seated_after(elimination: Elimination) -> set[int]:
    """Ids of entries seated after this hand, by the history: the clock may have been set back."""
    kinds = [ELIMINATE.kind, REGISTER.kind, SEAT_ALTERNATES.kind]
    lines = elimination.tournament.history.filter(kind__in=kinds, undone_at=None).order_by("-pk")
    seated: set[int] = set()
    for undo in filter(None, lines.values_list("undo", flat=True)):
        seated.update(undo.get("entries", []), undo.get("called", []))
        if elimination.pk in undo.get("eliminations", []) + undo.get("rebought", []):
            return seated
    return set()


def _checked_winners(change: Change, elimination: Elimination, by: Collection[int]) -> list[Entry]:
    event, out = change.tournament, elimination.entry
    if not by:
        if has_bounty(event, out):
            raise RuleError(
                "bounty_needs_by", f"Say who knocked {out.player} out: a bounty is due."
            )
        return []
    if len(by) > MAX_OUT_IN_A_HAND:
        raise invalid("by", f"At most {MAX_OUT_IN_A_HAND} players can split a pot.")
    winners = load_entries(event, by, "by")
    possible = set(possible_winners(elimination).filter(pk__in=by).values_list("pk", flat=True))
    for winner in winners:
        if winner.pk not in possible:
            raise invalid("by", _why_not(winner, elimination))
    return winners


def _why_not(winner: Entry, elimination: Elimination) -> str:
    hand = elimination.hand
    if winner.player_id == elimination.entry.player_id:
        return f"{winner.player} cannot have knocked themselves out."
    if winner.status in {Entry.Status.VOID, Entry.Status.WAITING}:
        return not_in_play(winner).detail
    theirs = Elimination.objects.filter(entry=winner, hand__flight=hand.flight_id)
    if theirs.filter(hand=hand).exists():
        return f"{winner.player} went out in this hand, so cannot have won it."
    if theirs.filter(hand__order__lt=hand.order).exists():
        return (
            f"{winner.player} went out before {elimination.entry.player}. If that is wrong, "
            "correct the finishing order first."
        )
    where = f" in {hand.flight}" if elimination.tournament.has_flights else ""
    return f"{winner.player} was not playing{where} when {elimination.entry.player} went out."


def set_winners(elimination: Elimination, by: Iterable[int]) -> None:
    if elimination._state.adding:
        rebuy = _rebuy_after(elimination.entry_id, elimination.pk).get()
        rebuy.knockout = {**(rebuy.knockout or {}), "by": sorted(by)}
        Purchase.objects.filter(pk=rebuy.pk).update(knockout=rebuy.knockout)
        return
    elimination.knockouts.all().delete()
    Knockout.objects.bulk_create(Knockout(elimination=elimination, by_id=pk) for pk in sorted(by))


def _store(change: Change, elimination: Elimination, by: Collection[int]) -> None:
    event = change.tournament
    before = Figures(event)
    won_before, pool_before = before.bounties.won, before.pool.prize_pool
    set_winners(elimination, by)
    if has_circle(pots_of(event)):
        raise invalid(
            "by",
            f"{elimination.entry.player} is recorded as winning a pot that put that player out, or "
            "whoever beat them. Correct that knockout first.",
        )
    after = Figures(event)
    if after.bounties.heads != before.bounties.heads:
        change.play_changed()  # A proposed deal shows the bounty on each head.
    if after.pool.prize_pool != pool_before:
        # A progressive bounty fed a head that was later forfeited to the pool.
        change.ask(
            f"A forfeited bounty changes with this, so the prize pool goes from "
            f"{after.money(pool_before)} to {after.money(after.pool.prize_pool)}."
        )
        prize_table.pool_changed(change, "The winner of a pot was corrected")
    if event.mystery:
        # The envelope is still in the wrong hands here. It is returned as the change ends.
        return
    won = after.bounties.won
    moved = event.entries.filter(pk__in=[*(won - won_before), *(won_before - won)])
    for one in moved.select_related("player"):
        change.tell(
            f"{one.player} has now won {after.money(won[one.pk])} in bounties, not "
            f"{after.money(won_before[one.pk])}."
        )
    losers = [one for one in moved if won[one.pk] < won_before[one.pk]]
    ask_if_paid(change, losers, [Payment.Kind.BOUNTY])


@CHANGE_POT_WINNERS.undone_by
def _undo(change: Change, data: dict[str, Any]) -> None:
    event = change.tournament
    elimination = event.eliminations.filter(pk=data["elimination"], entry=data["entry"]).first()
    if rebuy := _rebuy_after(data["entry"], data["elimination"]).first():
        elimination = knockout_of(rebuy.entry, rebuy.pk)
    if elimination is None or winner_ids(elimination) != data["after"]:
        raise RuleError("changed_since", "That knockout has changed again since. Undo that first.")
    refuse_unless_counted(event, data["before"])
    _store(change, elimination, data["before"])
    ask_about_lost_envelopes(change)
    restore_draws(change, data["draws"])


def ask_if_paid(change: Change, losers: Iterable[Entry], kinds: list[str]) -> None:
    """Asks before a correction leaves winnings of these kinds below what has been handed over."""
    event, figures = change.tournament, Figures(change.tournament)
    for player in dict.fromkeys(entry.player for entry in losers):
        paid: Counter[str] = Counter()
        for payment in event.payments.filter(entry__player=player, kind__in=kinds):
            paid[payment.kind] += payment.paid_out
        if not paid:
            continue
        entries = list(event.entries.counted().filter(player=player))
        won: dict[str, int] = {
            Payment.Kind.PRIZE: result_of_player(figures, entries)[2],
            Payment.Kind.BOUNTY: sum(figures.bounties.won[entry.pk] for entry in entries),
        }
        if any(paid[kind] > won[kind] for kind in paid):
            change.ask(
                f"{player} has already been paid {figures.money(paid.total())}, and wins less "
                "after this correction."
            )


def ask_about_lost_envelopes(change: Change) -> list[dict[str, Any]]:
    """Asks before drawn envelopes go back in. Returns those draws, for `restore_draws`."""
    event = change.tournament
    claims, lost = claims_of(event), []
    for envelope in event.envelopes.exclude(drawn_at=None):
        if claims.get(envelope.head_id or 0) == envelope.drawn_by:
            continue
        drawers = event.entries.filter(pk__in=envelope.drawn_by).select_related("player")
        names = " and ".join(str(entry.player) for entry in drawers)
        change.ask(
            f"The envelope of {Figures(event).money(envelope.amount)} that {names} drew goes "
            "back in, to be drawn by whoever has now won it."
        )
        lost.append(
            {
                "envelope": envelope.pk,
                "head": envelope.head_id,
                "by": envelope.drawn_by,
                "line": envelope.line,
            }
        )
    return lost


def restore_draws(change: Change, draws: list[dict[str, Any]]) -> None:
    """Undoing a correction hands back the envelopes that it returned, unless drawn since."""
    event = change.tournament
    for draw in draws:
        if event.envelopes.filter(head=draw["head"]).exclude(drawn_at=None).exists():
            continue
        undrawn = event.envelopes.filter(pk=draw["envelope"], drawn_at=None)
        if undrawn.update(
            head=draw["head"], drawn_by=draw["by"], line=draw["line"], drawn_at=timezone.now()
        ):
            event.history.filter(pk=draw["line"]).update(undone_at=None)
