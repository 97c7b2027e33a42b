"""Swapping the winner and the runner-up, when the last hand was recorded the wrong way round.

In a satellite, any winner of a seat can change places with the player who just missed one.
"""

from typing import Any

from tournaments.models import Elimination, Entry, Payment, Tournament
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.names import ordinal
from tournaments.services.core.actions import Action
from tournaments.services.core.change import Actor, Change, Duty, changing, ended_by_deal
from tournaments.services.core.history import mention
from tournaments.services.entries.purchases import load_entries
from tournaments.services.floor.seating_room import write_seats
from tournaments.services.payouts import prize_table
from tournaments.services.payouts.figures import Figures
from tournaments.services.play import pot_winners
from tournaments.services.play.eliminations import has_bounty
from tournaments.services.play.hand_order import last_eliminations, ranked_hands
from tournaments.services.play.pot_winners import set_winners, winner_ids
from tournaments.services.play.results import place_and_prize
from tournaments.services.play.stage import ended_with_the_last_seat
from tournaments.services.players.exclusions import refuse_if_excluded

SWAP_WINNER = Action("swap_winner", Duty.FLOOR, undo_duty=Duty.FLOOR, of_flight=True)


def swap_with_winner(actor: Actor, runner_up: Entry, winner: int | None = None) -> None:
    """Swaps the two places. `winner` is the winning entry's id, which only a satellite needs."""
    with changing(actor, runner_up.tournament, SWAP_WINNER) as change:
        event = change.tournament
        elimination = _last_knockout(event, runner_up)
        was_winner = _winner(event, winner)
        in_hand = list(elimination.hand.eliminations.all())
        before = [[row.pk, winner_ids(row)] for row in in_hand]
        _exchange(change, elimination, was_winner)
        for row in in_hand:
            by = {runner_up.pk if pk == was_winner.pk else pk for pk in winner_ids(row)}
            if row.pk == elimination.pk and _needs_pot_winner(event, was_winner, by):
                by = {runner_up.pk}
            set_winners(row, by)
        undo = {
            "elimination": elimination.pk,
            "winner": runner_up.pk,
            "runner_up": was_winner.pk,
            "before": before,
            "after": [[row.pk, winner_ids(row)] for row in in_hand],
            "draws": pot_winners.ask_about_lost_envelopes(change),
        }
        summary = f"Corrected: {mention(runner_up.player_id)} won, not "
        change.log(SWAP_WINNER, summary + mention(was_winner.player_id), undo=undo)
        _say_what_changed(change, [runner_up.pk, was_winner.pk])
    runner_up.refresh_from_db()


def runners_up(event: Tournament) -> list[Entry]:
    """The entries that could swap with a winner: several, if they tied in the last hand."""
    if not event.is_over or event.cancelled or ended_by_deal(event):
        return []
    if ended_with_the_last_seat(event):
        return []
    placed = last_eliminations(event)
    last = placed.first()
    if last is None or last.kind != Elimination.Kind.KNOCKOUT:
        return []
    (groups,) = ranked_hands(placed.filter(hand=last.hand_id)).values()
    best = [finisher.number for finisher in groups[0]]
    return list(event.entries.filter(number__in=best).select_related("player"))


def _last_knockout(event: Tournament, runner_up: Entry) -> Elimination:
    if not event.is_over:
        raise RuleError("not_finished", "The event is still being played, so it has no winner.")
    if ended_by_deal(event):
        prize_table.refuse_after_deal(event)
    if ended_with_the_last_seat(event):
        raise RuleError("not_runner_up", "The last seat was won at the target. Undo that instead.")
    found = event.eliminations.select_related("entry__player").filter(entry=runner_up).first()
    if found is None:
        raise RuleError(
            "not_out", f"{runner_up.player} is not out. The result may just have been corrected."
        )
    if found.kind != Elimination.Kind.KNOCKOUT:
        raise RuleError(
            "not_knocked_out",
            f"{runner_up.player} did not go out in a hand. Put them back in play instead.",
        )
    if runner_up not in runners_up(event):
        raise RuleError(
            "not_runner_up",
            f"{runner_up.player} was not the last to go out. Correct the finishing order first.",
        )
    return found


def _winner(event: Tournament, entry_id: int | None) -> Entry:
    if entry_id is None:
        winners = list(event.entries.active().select_related("player")[:2])
        if len(winners) > 1:
            raise invalid("winner", "Several players have won a seat. Say which of them went out.")
        return winners[0]
    (winner,) = load_entries(event, [entry_id], "winner")
    if winner.status != Entry.Status.ACTIVE:
        raise RuleError(
            "stale", f"{winner.player} is not a winner, so nothing was changed. Look again."
        )
    return winner


def _needs_pot_winner(event: Tournament, out: Entry, by: set[int]) -> bool:
    """Whether the swapped pot needs a new winner. A third player who is still in keeps it."""
    if not by:
        return has_bounty(event, out)
    return event.entries.active().filter(pk__in=by).count() < len(by)


def _exchange(change: Change, elimination: Elimination, goes_out: Entry) -> None:
    """The elimination keeps its hand and its stack, so every other place and tie stays."""
    event, comes_back = change.tournament, elimination.entry
    change.follow(comes_back)
    refuse_if_excluded([comes_back.player_id])
    write_seats({goes_out.pk: None})
    event.entries.filter(pk=goes_out.pk).update(
        status=Entry.Status.OUT, called_at=None, has_envelope=comes_back.has_envelope
    )
    event.entries.filter(pk=comes_back.pk).update(
        status=Entry.Status.ACTIVE,
        table=goes_out.table,
        seat=goes_out.seat,
        has_envelope=goes_out.has_envelope,
    )
    event.eliminations.filter(pk=elimination.pk).update(entry=goes_out)
    goes_out.refresh_from_db()
    comes_back.refresh_from_db()
    change.play_changed()


def _say_what_changed(change: Change, entry_ids: list[int]) -> None:
    figures = Figures(change.tournament)
    entries = load_entries(change.tournament, entry_ids, "entries")
    out = [entry for entry in entries if entry.status == Entry.Status.OUT]
    pot_winners.ask_if_paid(change, out, [Payment.Kind.PRIZE, Payment.Kind.BOUNTY])
    for entry in entries:
        place, prize = place_and_prize(figures, entry)
        won = f", for a prize of {figures.money(prize)}" if prize else ""
        change.tell(f"{entry.player} finishes {ordinal(place or 1)}{won}.")


@SWAP_WINNER.undone_by
def _undo(change: Change, data: dict[str, Any]) -> None:
    event = change.tournament
    runner_up, winner = load_entries(event, [data["runner_up"], data["winner"]], "entries")
    rows = event.eliminations.in_bulk(pk for pk, _ in data["after"])
    elimination = rows.get(data["elimination"])
    is_as_left = all(pk in rows and winner_ids(rows[pk]) == by for pk, by in data["after"])
    if not (
        elimination
        and is_as_left
        and elimination.entry == runner_up
        and winner.status == Entry.Status.ACTIVE
        and runner_up in runners_up(event)
    ):
        raise RuleError("changed_since", "The result has changed again since. Undo that first.")
    _exchange(change, elimination, winner)
    for pk, by in data["before"]:
        set_winners(rows[pk], by)
    pot_winners.ask_about_lost_envelopes(change)
    pot_winners.restore_draws(change, data["draws"])
    _say_what_changed(change, [runner_up.pk, winner.pk])
