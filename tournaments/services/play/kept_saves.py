"""Asks before a change takes away a save that the players agreed. See `change.invariants`."""

from collections.abc import Iterator
from contextlib import contextmanager

from tournaments.models import Player, Tournament
from tournaments.rules.names import ordinal
from tournaments.services.core.change import Change
from tournaments.services.payouts.figures import Figures
from tournaments.services.payouts.saves import saves_in_force
from tournaments.services.play.results import prizes_by_player

_DROPS = "This drops the save that the players agreed"
_MOST_NAMED = 5


@contextmanager
def a_save_is_not_lost_unasked(change: Change) -> Iterator[None]:
    """New prizes can take a save away, and so can a late entry, which moves everyone down."""
    event = change.tournament
    takes_late_entries = event.started_at and event.registration_open
    may_lose_it = not change.cash_only and (takes_late_entries or not change.keeps_winnings)
    by_amounts = event.payout_mode == Tournament.PayoutMode.AMOUNTS
    if not (by_amounts and may_lose_it and (saves := saves_in_force(event))):
        yield
        return
    before = Figures(event)
    agreed, entries, won = before.table.prizes, before.field.entries, prizes_by_player(before)
    yield
    if event.cancelled or not agreed:
        return
    after = Figures(event)
    # Someone who undoes the save need not be told that it goes, only who loses a prize by it.
    is_undone = event.history.filter(pk=saves[0].pk).exclude(undone_at=None).exists()
    dropped = "" if is_undone else _dropped_place(agreed, after)
    # A correction of the finishing order only hands the saved prize to somebody else.
    has_moved = (agreed, entries) != (after.table.prizes, after.field.entries)
    losses = _losses(won, after) if has_moved else []
    if dropped or losses:
        change.ask(" ".join([dropped or f"{_DROPS}.", *losses]))


def _dropped_place(agreed: tuple[int, ...], after: Figures) -> str:
    """Says how the saved place, which is the last paid one, has lost money, or returns ""."""
    place = len(agreed)
    now = sum(after.table.prizes[place - 1 : place])
    if now < agreed[-1]:
        was = after.money(agreed[-1])
        return f"{_DROPS}: {ordinal(place)} place goes from {was} to {after.money(now)}."
    return "" if after.tournament.payout_mode == Tournament.PayoutMode.AMOUNTS else f"{_DROPS}."


def _losses(won: dict[int, int], after: Figures) -> list[str]:
    """Names the players who are out and now win less than in `won`, which is by player id."""
    now, playing = prizes_by_player(after), after.tournament.entries.still_in().values("player")
    losers = Player.objects.filter(pk__in=[pk for pk in won if now.get(pk, 0) < won[pk]])
    return [
        f"{player} is out, and goes from {after.money(won[player.pk])} "
        f"to {after.money(now.get(player.pk, 0))}."
        for player in losers.exclude(pk__in=playing)[:_MOST_NAMED]
    ]
