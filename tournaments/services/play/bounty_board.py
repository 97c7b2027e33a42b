"""Who knocked out whom, and what each head is worth."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime

from tournaments.models import Entry, Knockout
from tournaments.rules.money import percent_of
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
    kept: bool = False  # nobody in `by` had paid for a bounty, so its owner keeps it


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
    winners: dict[int, list[Entry]] = defaultdict(list)
    knockouts: Counter[int] = Counter()
    rows = Knockout.objects.filter(elimination__tournament=event).order_by("by")
    for out, by in rows.values_list("elimination__entry", "by"):
        if by in entries:
            winners[out].append(entries[by])
            knockouts[entries[by].player_id] += 1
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

    def claim(at: datetime, out: int) -> Claim:
        paid = [e for e in winners[out] if event.mystery or e.pk in bounties.bought]
        kept = bool(winners[out]) and not paid
        return Claim(at, entries[out], paid or winners[out], bounties.taken[out], kept)

    gone = event.eliminations.order_by("-id").values_list("created_at", "entry")
    claims = [claim(at, out) for at, out in gone if out in bounties.taken and out in entries]
    on_heads = sum(bounties.heads.values()) + bounties.in_envelopes
    return Board(hunters, claims, on_heads, sum(won.values()), bounties.forfeited)
