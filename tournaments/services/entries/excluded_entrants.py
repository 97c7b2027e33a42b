"""A player who is excluded after entering gains no seat and no chips, whatever is done or undone.

One who already has a seat keeps it, and moves with their table, until they are voided or forfeited.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from tournaments.models import (
    AgreedPrize,
    Elimination,
    Entry,
    Exclusion,
    Flight,
    Knockout,
    Purchase,
    Tournament,
)
from tournaments.models.entries import STILL_IN
from tournaments.rules.errors import RuleError
from tournaments.services.core.change import Change
from tournaments.services.floor.seating_room import write_seats
from tournaments.services.payouts.figures import Figures
from tournaments.services.players.exclusions import exclusions_of, may_be_excluded_in, refusal_for

Status = Entry.Status
_NOT_IN_PLAY = {Status.OUT, Status.QUALIFIED, Status.WAITING, Status.VOID}
_SETTLE_FIRST = "Void or forfeit their entry first."


@dataclass(frozen=True)
class _Standing:
    """What the excluded players of an event have, at one moment."""

    statuses: dict[int, str]  # by entry id
    seated: set[tuple[int, int]]  # player id and flight id
    purchases: set[tuple[int, int]]  # entry id and purchase id
    winnings: set[tuple[int, str, int]]  # entry id, and a knockout or a share of a deal
    stages: dict[int, tuple[bool, bool]]  # by flight id: has seats, has started
    eliminations: int


@contextmanager
def excluded_players_gain_nothing(change: Change) -> Iterator[None]:
    """Refuses a change that gives an excluded player anything. With none, it costs one query."""
    event = change.tournament
    player_ids = may_be_excluded_in(event)
    if not player_ids:
        yield
        return
    before, was_over, was_cancelled = _standing(event, player_ids), event.is_over, event.cancelled
    yield
    after = _standing(event, player_ids)
    # Correcting a finished event's results puts nobody at a table.
    if after == before or (was_over and event.is_over):
        return
    for entry, exclusion in _with_exclusions(event, player_ids):
        if not was_cancelled:
            _refuse_a_return(entry, exclusion, before, after)
        _refuse_a_knockout(entry, exclusion, before)
        if entry.status != Status.ACTIVE:
            continue
        if _is_dealt_in(entry, before, after):
            write_seats({entry.pk: None})
            change.warn(_left_unseated(exclusion))
        elif entry.table is None:
            _keep_from_winning(change, entry, exclusion, before, after)
        elif (entry.player_id, entry.playing_in_id) not in before.seated:
            raise refusal_for(exclusion)


def excluded_entries(event: Tournament) -> list[tuple[Entry, Exclusion]]:
    """The entries that still have to be voided or forfeited."""
    player_ids = [] if event.is_over else may_be_excluded_in(event)
    found = _with_exclusions(event, player_ids) if player_ids else []
    return [pair for pair in found if pair[0].status in {*STILL_IN, Status.WAITING}]


def unseated_warnings(flight: Flight) -> list[str]:
    """A warning for each excluded player whom a start or a draw has left without a seat."""
    return [
        _left_unseated(exclusion)
        for entry, exclusion in excluded_entries(flight.tournament)
        if (entry.playing_in_id, entry.status, entry.table) == (flight.pk, Status.ACTIVE, None)
    ]


def _left_unseated(exclusion: Exclusion) -> str:
    return f"{refusal_for(exclusion).detail} They have no seat. Void or forfeit their entry."


def _with_exclusions(event: Tournament, player_ids: list[int]) -> list[tuple[Entry, Exclusion]]:
    entries = list(event.entries.filter(player__in=player_ids).select_related("player"))
    by_flight = {
        flight_id: exclusions_of(player_ids, event.flight_by(flight_id))
        for flight_id in {entry.playing_in_id for entry in entries}
    }
    return [
        (entry, exclusion)
        for entry in entries
        if (exclusion := by_flight[entry.playing_in_id].get(entry.player_id))
    ]


def _standing(event: Tournament, player_ids: list[int]) -> _Standing:
    entries = list(event.entries.filter(player__in=player_ids).order_by())
    bought = Purchase.objects.not_voided().filter(entry__in=entries)
    knockouts = Knockout.objects.filter(by__in=entries)
    shares = AgreedPrize.objects.filter(
        entry__in=entries, agreement__in=event.agreements.in_force()
    )
    return _Standing(
        statuses={entry.pk: entry.status for entry in entries},
        seated={(entry.player_id, entry.playing_in_id) for entry in entries if entry.table},
        purchases=set(bought.values_list("entry", "pk")),
        winnings={
            *((entry, "pot", pk) for entry, pk in knockouts.values_list("by", "elimination")),
            *((entry, "deal", pk) for entry, pk in shares.values_list("entry", "agreement")),
        },
        stages={one.pk: (one.has_seats, bool(one.started_at)) for one in event.flight_list},
        eliminations=event.eliminations.count(),
    )


def _refuse_a_return(
    entry: Entry, exclusion: Exclusion, before: _Standing, after: _Standing
) -> None:
    was = before.statuses.get(entry.pk, Status.VOID)
    is_back = was in _NOT_IN_PLAY and entry.status in STILL_IN
    has_bought = any(entry_id == entry.pk for entry_id, _ in after.purchases - before.purchases)
    if is_back or has_bought:
        raise refusal_for(exclusion)


def _refuse_a_knockout(entry: Entry, exclusion: Exclusion, before: _Standing) -> None:
    """Refuses the knockout of an excluded player with no seat: they played no hand to lose."""
    went_out = (before.statuses.get(entry.pk), entry.status) == (Status.ACTIVE, Status.OUT)
    had_seat = (entry.player_id, entry.playing_in_id) in before.seated
    if went_out and not had_seat and entry.elimination.kind == Elimination.Kind.KNOCKOUT:
        raise RuleError("excluded", _left_unseated(exclusion))


def _is_dealt_in(entry: Entry, before: _Standing, after: _Standing) -> bool:
    """Whether a start, a draw, or the undo of a bag or a cancellation would seat this entry."""
    had_seats, had_started = before.stages.get(entry.playing_in_id, (False, False))
    has_seats, has_started = after.stages[entry.playing_in_id]
    is_beginning = (has_seats and not had_seats) or (has_started and not had_started)
    is_back = before.statuses.get(entry.pk) in {Status.BAGGED, Status.VOID}
    return has_seats and (is_beginning or is_back)


def _keep_from_winning(
    change: Change, entry: Entry, exclusion: Exclusion, before: _Standing, after: _Standing
) -> None:
    """Stops an excluded player with no seat, who cannot go out, from outlasting the others."""
    event, why = change.tournament, refusal_for(exclusion).detail
    if any(entry_id == entry.pk for entry_id, *_ in after.winnings - before.winnings):
        raise RuleError("excluded", f"{why} {_SETTLE_FIRST}")
    gone = after.eliminations - before.eliminations
    if gone <= 0:
        return
    others = event.flight_by(entry.playing_in_id).participants.still_in()
    if not others.exclude(status=Status.ACTIVE, table=None).exists():
        raise RuleError("excluded", f"{why} {_SETTLE_FIRST}")
    figures = Figures(event)
    prizes, left = figures.table.prizes, figures.next_place
    worth_before = prizes[left + gone - 1] if left + gone <= len(prizes) else 0
    if not event.places_pending and figures.next_prize > worth_before:
        change.ask(
            f"{entry.player} may not play and has no seat, but is still in. This raises their "
            f"prize to {figures.money(figures.next_prize)}. To avoid that, forfeit them first."
        )
