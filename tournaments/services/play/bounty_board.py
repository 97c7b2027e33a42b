"""Who knocked out whom, and what each head is worth."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime

from tournaments.models import Entry
from tournaments.rules.money import percent_of
from tournaments.services.payouts.bounties import pots_of
from tournaments.services.payouts.figures import Figures


@dataclass(frozen=True)
class Hunter:
    entry: Entry  # the player's last
    head: int
    pays: int  # in cash, to one player who knocks them out
    knockouts: int
    won: int


@dataclass(frozen=True)
class Claim:
    at: datetime
    entry: Entry
    by: list[Entry]  # nobody after a forfeit: that bounty joined the prize pool
    head: int
    kept: bool = False  # its owner keeps the bounty, as nobody in `by` had paid for one


@dataclass(frozen=True)
class Board:
    hunters: list[Hunter]  # the largest head first, then the largest winner
    claims: list[Claim]  # the latest first
    on_heads: int
    won: int
    forfeited: int


def board_of(figures: Figures) -> Board:
    event, bounties = figures.tournament, figures.bounties
    entries = {entry.pk: entry for entry in event.entries.counted().select_related("player")}
    pots = pots_of(event)
    winners = {pot.key: [entries[by] for by in pot.by or () if by in entries] for pot in pots}
    knockouts = Counter(winner.player_id for pot in winners.values() for winner in pot)
    won: Counter[int] = Counter()
    for entry in entries.values():
        won[entry.player_id] += bounties.won[entry.pk]

    def hunter(entry: Entry) -> Hunter:
        head = bounties.heads.get(entry.pk, 0)
        pays = percent_of(head, event.bounty_cash_percent) if event.progressive else head
        return Hunter(entry, head, pays, knockouts[entry.player_id], won[entry.player_id])

    last_entries = {entry.player_id: entry for entry in entries.values()}
    last_entries |= {e.player_id: e for e in entries.values() if e.status == Entry.Status.ACTIVE}
    hunters = [one for one in map(hunter, last_entries.values()) if one.head or one.won]
    hunters.sort(key=lambda one: (-one.head, -one.won, one.entry.player.folded))

    times = {(out, 0): at for out, at in event.eliminations.values_list("entry", "created_at")}
    rebuys = event.purchases.filter(knockout__isnull=False)
    for out, moment, at in rebuys.values_list("entry", "head_from", "created_at"):
        times.setdefault((out, moment), at)

    def claim(key: tuple[int, int]) -> Claim:
        paid = [e for e in winners[key] if event.mystery or e.pk in bounties.paid_to[key]]
        kept = bool(winners[key]) and not paid
        return Claim(times[key], entries[key[0]], paid or winners[key], bounties.taken[key], kept)

    claims = [claim(pot.key) for pot in reversed(pots) if pot.key in bounties.taken]
    on_heads = sum(bounties.heads.values()) + bounties.in_envelopes
    return Board(hunters, claims, on_heads, sum(won.values()), bounties.forfeited)
