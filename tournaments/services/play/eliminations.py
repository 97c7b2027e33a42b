"""Recording who went out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from tournaments.models import (
    Clock,
    Elimination,
    Entry,
    Flight,
    Hand,
    Knockout,
    Tournament,
)
from tournaments.models.entries import STILL_IN
from tournaments.models.prepared import prepared
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.limits import MAX_CHIPS, MAX_OUT_IN_A_HAND
from tournaments.rules.names import clean_reason, ordinal
from tournaments.rules.places import Finisher, missing_stacks
from tournaments.services.core import conversation
from tournaments.services.core.actions import Action
from tournaments.services.core.change import Actor, Change, Duty, changing
from tournaments.services.core.conversation import Instruction
from tournaments.services.core.history import mention
from tournaments.services.entries import alternates
from tournaments.services.entries.purchases import load_entries, not_in_play
from tournaments.services.entries.registration_window import catch_up
from tournaments.services.floor.clock import clocks_of
from tournaments.services.payouts import prize_table
from tournaments.services.payouts.figures import Figures
from tournaments.services.play.results import placings_of
from tournaments.services.play.stage import refuse_unless_in_play, refuse_unless_under_way

ELIMINATE = Action(
    "eliminate", Duty.FLOOR, undo_duty=Duty.FLOOR, of_flight=True, keeps_winnings=True
)

Kind = Elimination.Kind


@dataclass(frozen=True)
class Out:
    entry: int
    stack: int | None = None  # at the start of the hand
    by: Sequence[int] = ()


def eliminate(
    actor: Actor, tournament: Tournament, out: Sequence[Out], *, seen_hand: int | None = None
) -> list[Elimination]:
    """Records everyone who went out in one hand. `seen_hand` is the screen's hand-for-hand hand."""
    with changing(actor, tournament, ELIMINATE) as change:
        catch_up(change)
        figures = Figures(tournament)
        entries = check_hand(change, figures, out)
        flight = change.flight
        (clock,) = clocks_of(flight)
        if seen_hand and not (clock.hand_for_hand and clock.hand_number == seen_hand):
            raise RuleError(
                "stale",
                "That hand has been ended since you opened this, so nothing was recorded. If they "
                "went out in it, undo Next hand first. If not, close this and press Out again.",
            )
        place = figures.qualified + figures.field_of(flight).left - len(out) + 1
        hand = current_hand(flight, clock)
        recorded = []
        for entry, one in zip(entries, out, strict=True):
            winners = _winners(tournament, entry, one, entries)
            elimination = put_out(hand, entry, stack=one.stack, revision=tournament.revision)
            Knockout.objects.bulk_create(Knockout(elimination=elimination, by=w) for w in winners)
            recorded.append(elimination)
        _check_stacks(figures, hand, place, entries)
        if hand.hand_for_hand:
            # They may tie with someone from another table who has been paid already.
            conversation.winnings_may_fall(tournament)
        change.play_changed()
        summary = f"{', '.join(mention(entry.player_id) for entry in entries)} out"
        if len(out) == 1 and not hand.hand_for_hand:
            summary += f" in {ordinal(place)}"
        if len(out) == 1 and winners:
            summary += f", by {' and '.join(mention(w.player_id) for w in winners)}"
        _log(change, summary, recorded)
    # These messages need the event's status and envelopes, which are settled as the change ends.
    _say_places_and_prizes(tournament, entries)
    if tournament.envelopes_sealed and any(entry.has_envelope for entry in entries):
        conversation.tell(Instruction("An envelope is due."))
    return recorded


def remove(
    actor: Actor, entry: Entry, kind: str, *, chips: int | None = None, reason: str = ""
) -> Elimination:
    """A forfeit or a disqualification: the chips leave play and the bounty joins the pool."""
    if kind not in {Kind.FORFEIT, Kind.DISQUALIFIED}:
        raise invalid("kind", "Choose a forfeit or a disqualification.")
    reason = clean_reason(reason, required=kind == Kind.DISQUALIFIED)
    tournament = entry.tournament
    with changing(actor, tournament, ELIMINATE) as change:
        catch_up(change)
        figures = Figures(tournament)
        (entry,) = check_hand(change, figures, [Out(entry.pk, chips)])
        in_play = figures.chips_of(change.flight)
        if change.flight.hands.half_recorded().exists():
            raise RuleError(
                "mid_hand",
                "Record everyone who went out in this hand, and press Next hand first. Otherwise "
                "this player would finish above them.",
            )
        if chips is None:
            bought = sum(purchase.chips for purchase in entry.purchases.not_voided())
            chips = min(bought if entry.chips is None else entry.chips, in_play)
        if chips > in_play:
            raise invalid("chips", f"Only {figures.count(in_play)} chips are in play.")
        elimination = put_out(_new_hand(change.flight), entry, kind=kind, chips_removed=chips)
        change.play_changed()
        if tournament.bounty:
            prize_table.bounty_forfeited(change, "A forfeited bounty joined the pool")
        what = Kind(kind).label.lower()
        summary = f"{mention(entry.player_id)} {what}; {figures.count(chips)} chips left play"
        _log(change, summary, [elimination], reason)
        change.tell(Instruction(f"Take {figures.count(chips)} chips out of play."))
        return elimination


def _say_places_and_prizes(tournament: Tournament, entries: list[Entry]) -> None:
    figures = Figures(tournament)
    placings = placings_of(figures, entries)
    for entry in entries:
        placing = placings.get(entry.pk)
        place = f" in {ordinal(placing.place)}" if placing else ""
        conversation.tell(f"{entry.player} is out{place}.")
        if tournament.registration_open:
            continue  # The prizes are still a projection.
        # The prize of a player who took a deal is the agreed one, which the deal has named.
        if placing and placing.prize and not entry.agreed_prizes.exists():
            conversation.tell(Instruction(f"{entry.player} wins {figures.money(placing.prize)}."))


def check_hand(change: Change, figures: Figures, out: Sequence[Out]) -> list[Entry]:
    if len(out) > MAX_OUT_IN_A_HAND:
        raise invalid("out", f"At most {MAX_OUT_IN_A_HAND} players can go out in one hand.")
    entries = load_entries(figures.tournament, [one.entry for one in out], "out")
    refuse_unless_in_play(figures.tournament)
    flight = change.follow(entries[0])
    for entry, one in zip(entries, out, strict=True):
        if one.stack is not None and not 0 <= one.stack <= MAX_CHIPS:
            raise invalid("stack", f"The stack of {entry.player} must be 0 to {MAX_CHIPS:,}.")
        if entry.status != Entry.Status.ACTIVE:
            raise not_in_play(entry)
        if entry.playing_in_id != flight.pk:
            raise invalid("out", f"{entry.player} is not playing in {flight}.")
    refuse_unless_under_way(flight)
    if len(entries) >= figures.field_of(flight).left:
        goal = "bag" if flight.qualifies else "win the event"
        raise RuleError("nobody_left", f"Someone has to be left to {goal}.")
    return entries


def has_bounty(tournament: Tournament, entry: Entry) -> bool:
    """Whether knocking them out wins a bounty."""
    if tournament.mystery:
        return entry.has_envelope
    return bool(tournament.bounty) and entry.purchases.not_voided().filter(bounty__gt=0).exists()


def _winners(tournament: Tournament, entry: Entry, one: Out, all_out: list[Entry]) -> list[Entry]:
    if not one.by:
        if has_bounty(tournament, entry):
            raise RuleError(
                "bounty_needs_by", f"Say who knocked {entry.player} out: a bounty is due."
            )
        return []
    winners = load_entries(tournament, one.by, "by")
    for winner in winners:
        if winner in all_out:
            raise invalid("by", f"{winner.player} went out in this hand, so cannot have won it.")
        if winner.playing_in_id != entry.playing_in_id:
            raise invalid("by", f"{winner.player} is in another flight.")
        # The last hand may be reported after its winner's stack has been bagged.
        if winner.status not in STILL_IN:
            raise not_in_play(winner)
    return winners


def current_hand(flight: Flight, clock: Clock) -> Hand:
    tournament = flight.tournament
    if not clock.hand_for_hand:
        return _new_hand(flight)
    # Tables report one by one, but it is the same hand until the next is called.
    return flight.hands.being_played().last() or _new_hand(
        flight,
        hand_for_hand=clock.hand_number,
        ranked_by_table=not tournament.rank_across_tables,
        all_tie=tournament.hands_share_alike,
    )


def _new_hand(flight: Flight, **details: Any) -> Hand:
    order = next(iter(_last_hand(flight.tournament_id)), 0) + 1
    return Hand.objects.create(tournament=flight.tournament, flight=flight, order=order, **details)


@prepared
def _last_hand(event_id: int) -> QuerySet[Hand, Any]:
    return Hand.objects.filter(tournament=event_id).reverse().values_list("order", flat=True)[:1]


def put_out(hand: Hand, entry: Entry, **details: Any) -> Elimination:
    elimination = Elimination.objects.create(
        tournament_id=hand.tournament_id,
        hand=hand,
        entry=entry,
        table=entry.table,
        seat=entry.seat,
        **details,
    )
    alternates.take_out_of_play(entry, elimination.entry_status)
    return elimination


def _check_stacks(figures: Figures, hand: Hand, best_place: int, now_out: list[Entry]) -> None:
    if hand.all_tie or (len(now_out) == 1 and not hand.hand_for_hand):
        return
    rows = hand.eliminations.exclude(kind=Kind.QUALIFIED).select_related("entry__player")
    out = {Finisher(row.entry.number, row.stack, row.table): row.entry.player for row in rows}
    if hand.hand_for_hand and not hand.ranked_by_table:
        # Another table may yet report a player, and then this stack decides.
        missing = [finisher for finisher in out if finisher.stack is None]
    elif figures.tournament.places_pending:
        missing = []
    elif len(out) > 1 and not figures.tournament.agreements.in_force().exists():
        prizes = figures.table.prizes
        missing = missing_stacks(list(out), best_place, prizes, by_table=hand.ranked_by_table)
    else:
        missing = []
    numbers = {entry.number for entry in now_out}
    if earlier := [finisher for finisher in missing if finisher.number not in numbers]:
        raise RuleError(
            "stacks_required",
            f"A prize depends on who had more chips, and {out[earlier[0]]} went out in this hand "
            "with no stack given. Undo that, and record them together with their stacks.",
        )
    if missing:
        raise RuleError(
            "stacks_required",
            "A prize depends on who had more chips. Give the stack at the start of the hand for "
            f"{' and '.join(str(out[finisher]) for finisher in missing)}.",
        )


def _log(change: Change, summary: str, recorded: list[Elimination], reason: str = "") -> None:
    line = change.log(
        ELIMINATE, summary, reason=reason, undo={"eliminations": [row.pk for row in recorded]}
    )
    if called := alternates.fill_seats(change):
        line.undo = {**(line.undo or {}), "called": [entry.pk for entry in called]}
        line.save(update_fields=["undo"])
